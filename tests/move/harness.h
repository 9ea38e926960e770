/* Runs one move between two memories of random bytes, and compares the whole destination with a reference. */
#ifndef TESTS_MOVE_HARNESS_H
#define TESTS_MOVE_HARNESS_H

#include "support/support.h"

#include <string.h>

enum {
    MOVE_BYTES = 16384,
    UNDEFINED_BYTE = 0 /* what the simulator stores where the device's bytes are unspecified */
};

typedef struct move_case move_case;
struct move_case {
    ascsim_device *device;
    test_rng rng;
    ascsim_space from, to;
    ascsim_dtype dtype;
    size_t size; /* of an element */
    uint8_t source[MOVE_BYTES], expected[MOVE_BYTES], result[MOVE_BYTES];
    void *global_source, *global_result;
    void (*call)(ascsim_tensor dst, ascsim_tensor src, const void *parameters);
    const void *parameters;
};

/* The one case of this process, on a new device, with a new source. */
move_case *move_open(ascsim_device *device, uint64_t seed);

/* Chooses the path and the type, and gives `expected` the destination's new random bytes. */
void move_prepare(move_case *t, ascsim_space from, ascsim_space to, ascsim_dtype dtype);

/* Runs `call` in a kernel. move_check also expects no diagnostic, and the bytes of `expected`. */
bool move_run(move_case *t, void (*call)(ascsim_tensor, ascsim_tensor, const void *), const void *parameters);
void move_check(move_case *t, void (*call)(ascsim_tensor, ascsim_tensor, const void *),
                const void *parameters);

static inline uint32_t pick(move_case *t, int64_t low, int64_t high) {
    return (uint32_t)test_between(&t->rng, low, high);
}

/* int8, half or float. */
ascsim_dtype pick_type(move_case *t);

/* Sets `bytes` bytes of `expected` to copies of an element. */
void expect_repeated(move_case *t, size_t offset, size_t bytes, const void *element, size_t size);

/* Runs `call` on a fresh device, and expects the rule. */
void expect_finding(const char *product, ascsim_space from, ascsim_space to, ascsim_dtype dtype,
                    void (*call)(ascsim_tensor, ascsim_tensor, const void *), const void *parameters,
                    const char *rule, const char *fragment);

#endif
