/* What the tests share: devices on every backend, seeded data, and assertions on diagnostics. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <ascsim/ascsim.h>

#include <criterion/criterion.h>

#ifdef __cplusplus
extern "C" {
#endif

#define HERE ASCSIM_HERE

/* A quiet device on the CPU, with checks on unless `options` says otherwise. Fails the test if it cannot
 * open. */
ascsim_device *test_device(const char *product);
ascsim_device *test_device_with(ascsim_options options);

/* Closes `previous` and opens the next way to execute: plain C, each SIMD level that this CPU has, and
 * OpenCL. ASCSIM_TEST_TARGETS (such as "plain,opencl") narrows them. */
ascsim_device *test_next_target(ascsim_device *previous, const char *product, const char *checks);

/* Runs its body once on each target, with a fresh `device`. `checks` is "on" or "off". */
#define FOR_EACH_TARGET(device, product, checks)                                                             \
    for (ascsim_device *device = test_next_target(NULL, product, checks); device;                            \
         device = test_next_target(device, product, checks))

/* Runs one block on a core that has both units. Returns false if it drew an error. */
bool test_run(ascsim_device *device, void (*kernel)(void *), void *argument);

/* Global memory holding a copy of `host`. */
void *test_upload(ascsim_device *device, const void *host, size_t bytes);

/* Inside a kernel: set or read the bytes of any memory directly, in order with every pipe. */
#define test_poke(...) ascsim_probe_write(HERE, __VA_ARGS__)
#define test_peek(...) ascsim_probe_read(HERE, __VA_ARGS__)

/* A generator that gives the same numbers everywhere. ASCSIM_TEST_SEED shifts every seed. */
typedef struct test_rng {
    uint64_t state;
} test_rng;

test_rng test_seed(uint64_t seed);
uint64_t test_next(test_rng *rng);
int64_t test_between(test_rng *rng, int64_t low, int64_t high); /* both included */
void test_random_bytes(test_rng *rng, void *out, size_t bytes);

/* Every diagnostic of the device, as text that lasts until the next call. */
const char *test_diagnostics(const ascsim_device *device);

#define expect_clean(device)                                                                                 \
    cr_assert(ascsim_diagnostic_count(device, ASCSIM_WARNING) == 0, "on %s:\n%s",                            \
              ascsim_device_backend(device), test_diagnostics(device))

/* The rule was reported, with `fragment` somewhere in the text. Clears the diagnostics. */
#define expect_rule(device, rule, fragment)                                                                  \
    cr_assert(test_take_rule(device, rule, fragment), "expected [%s] with '%s' on %s, got:\n%s", rule,       \
              fragment, ascsim_device_backend(device), test_diagnostics(device))
bool test_take_rule(ascsim_device *device, const char *rule, const char *fragment);

#ifdef __cplusplus
}
#endif

#endif
