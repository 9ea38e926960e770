/* Buffers of a core, mirrored on the host: a test fills the mirror, runs instructions, and compares. */
#ifndef TESTS_CUBE_FIXTURE_H
#define TESTS_CUBE_FIXTURE_H

#include "support/support.h"

#include <string.h>

enum {
    MIRROR_BYTES = 32 << 10
};

typedef struct mirror {
    uint8_t bytes[ASCSIM_SPACE_COUNT][MIRROR_BYTES];
    uint32_t sizes[ASCSIM_SPACE_COUNT]; /* how much of each space is mirrored */
    void *global;
} mirror;

/* The one mirror, with nothing mirrored yet. */
mirror *mirror_start(ascsim_device *device);

/* Mirrors the first `bytes` of a space, and returns them full of random bytes. */
uint8_t *mirror_use(test_rng *rng, ascsim_space space, uint32_t bytes);

/* Inside `body`: the mirrored part of a space. */
ascsim_tensor mirrored(ascsim_space space, ascsim_dtype dtype);

/* Copies the mirror in, runs `body` on a core with both units, and copies the mirror out. */
bool mirror_run(ascsim_device *device, void (*body)(void *), void *argument);

/* Fails the test at the first byte of the space that differs. */
void expect_bytes(ascsim_device *device, ascsim_space space, const uint8_t *expected, int round);

/* Elements of a host array. */
static inline double number_at(const void *array, ascsim_dtype dtype, size_t index) {
    return ascsim_value_number(ascsim_array_get(array, dtype, index));
}

static inline uint32_t whole_units(uint32_t value, uint32_t unit) {
    return (value + unit - 1) / unit * unit;
}

static inline bool test_chance(test_rng *rng, int one_in) {
    return test_between(rng, 1, one_in) == 1;
}

/* Mostly ordinary values. With `special`, a few are any bit pattern or an extreme. */
void fill_numbers(test_rng *rng, void *array, ascsim_dtype dtype, size_t count, bool special);

/* What a float result is stored as: NaN is canonical, and saturation leaves only finite values. */
ascsim_value stored_float(ascsim_dtype dtype, double value, bool saturate);

#endif
