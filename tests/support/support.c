#include "support/support.h"

#include "base/base.h"

#include <stdlib.h>
#include <string.h>

ascsim_device *test_device_with(ascsim_options options) {
    ascsim_error error;
    options.quiet = true;
    ascsim_device *device = ascsim_device_open(&options, &error);
    cr_assert(device, "%s", error.message);
    return device;
}

ascsim_device *test_device(const char *product) {
    return test_device_with((ascsim_options){.product = product});
}

ascsim_device *test_next_target(ascsim_device *previous, const char *product, const char *checks) {
    static const char *const targets[] = {"plain", "avx2", "avx512", "neon", "opencl"};
    size_t next = 0;
    if (previous) {
        while (next < COUNT_OF(targets) - 1 && !strstr(ascsim_device_backend(previous), targets[next]))
            next++;
        next = strncmp(ascsim_device_backend(previous), "cpu (", 5) == 0 ? next + 1 : COUNT_OF(targets);
    }
    ascsim_device_close(previous);
    const char *wanted = getenv("ASCSIM_TEST_TARGETS");
    for (; next < COUNT_OF(targets); next++) {
        ascsim_options options = {
            .product = product, .backend = "cpu", .simd = targets[next], .checks = checks, .quiet = true};
        bool opencl = next == COUNT_OF(targets) - 1;
        if ((wanted && !strstr(wanted, targets[next])) || (opencl && !ASCSIM_HAVE_OPENCL))
            continue;
        if (opencl)
            options.backend = "opencl";
        ascsim_device *device =
            opencl || next == 0 ? test_device_with(options) : ascsim_device_open(&options, NULL);
        if (device)
            return device;
    }
    cr_assert(previous, "ASCSIM_TEST_TARGETS selects nothing that can run here");
    return NULL;
}

bool test_run(ascsim_device *device, void (*kernel)(void *), void *argument) {
    return ascsim_launch(HERE, device, &(ascsim_kernel){"test", kernel, ASCSIM_KERNEL_ANY}, 1, argument);
}

void *test_upload(ascsim_device *device, const void *host, size_t bytes) {
    void *memory = ascsim_malloc(HERE, device, bytes);
    cr_assert(memory && ascsim_upload(HERE, device, memory, host, bytes), "%s", test_diagnostics(device));
    return memory;
}

test_rng test_seed(uint64_t seed) {
    const char *shift = getenv("ASCSIM_TEST_SEED");
    return (test_rng){seed + (shift ? strtoull(shift, NULL, 10) << 32 : 0)};
}

/* SplitMix64 */
uint64_t test_next(test_rng *rng) {
    uint64_t z = rng->state += 0x9E3779B97F4A7C15u;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9u;
    z = (z ^ z >> 27) * 0x94D049BB133111EBu;
    return z ^ z >> 31;
}

int64_t test_between(test_rng *rng, int64_t low, int64_t high) {
    return low + (int64_t)(test_next(rng) % (uint64_t)(high - low + 1));
}

void test_random_bytes(test_rng *rng, void *out, size_t bytes) {
    for (size_t i = 0; i < bytes; i += 8) {
        uint64_t word = test_next(rng);
        memcpy((char *)out + i, &word, MIN(8, bytes - i));
    }
}

const char *test_diagnostics(const ascsim_device *device) {
    static char all[8192];
    size_t used = 0;
    all[0] = 0;
    for (size_t i = 0; ascsim_diagnostic_at(device, i) && used < sizeof all; i++) {
        char *text = ascsim_diagnostic_text(ascsim_diagnostic_at(device, i));
        used += snprintf(all + used, sizeof all - used, "%s", text);
        free(text);
    }
    return all;
}

bool test_take_rule(ascsim_device *device, const char *rule, const char *fragment) {
    bool found = false;
    for (size_t i = 0; !found && ascsim_diagnostic_at(device, i); i++) {
        char *text = ascsim_diagnostic_text(ascsim_diagnostic_at(device, i));
        found = strcmp(ascsim_diagnostic_at(device, i)->rule, rule) == 0 && strstr(text, fragment);
        free(text);
    }
    if (found)
        ascsim_diagnostics_clear(device);
    return found;
}
