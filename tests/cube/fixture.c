#include "cube/fixture.h"

#include <math.h>

static mirror the_mirror;

typedef struct mirror_call {
    void (*body)(void *);
    void *argument;
} mirror_call;

mirror *mirror_start(ascsim_device *device) {
    memset(the_mirror.sizes, 0, sizeof the_mirror.sizes);
    the_mirror.global = test_upload(device, the_mirror.bytes[ASCSIM_GM], MIRROR_BYTES);
    return &the_mirror;
}

uint8_t *mirror_use(test_rng *rng, ascsim_space space, uint32_t bytes) {
    cr_assert_leq(bytes, MIRROR_BYTES);
    the_mirror.sizes[space] = whole_units(bytes, 64);
    test_random_bytes(rng, the_mirror.bytes[space], the_mirror.sizes[space]);
    return the_mirror.bytes[space];
}

ascsim_tensor mirrored(ascsim_space space, ascsim_dtype dtype) {
    ascsim_tensor bytes = space == ASCSIM_GM
                              ? ascsim_global_tensor(the_mirror.global, ASCSIM_UINT8)
                              : ascsim_local_tensor(HERE, space, 0, ASCSIM_UINT8, the_mirror.sizes[space]);
    return ascsim_tensor_as(bytes, dtype);
}

static void mirrored_kernel(void *argument) {
    const mirror_call *call = argument;
    for (ascsim_space space = 0; space < ASCSIM_SPACE_COUNT; space++)
        if (the_mirror.sizes[space])
            test_poke(mirrored(space, ASCSIM_UINT8), the_mirror.bytes[space], the_mirror.sizes[space]);
    call->body(call->argument);
    for (ascsim_space space = 0; space < ASCSIM_SPACE_COUNT; space++)
        if (the_mirror.sizes[space])
            test_peek(the_mirror.bytes[space], mirrored(space, ASCSIM_UINT8), the_mirror.sizes[space]);
}

bool mirror_run(ascsim_device *device, void (*body)(void *), void *argument) {
    return test_run(device, mirrored_kernel, &(mirror_call){body, argument});
}

void expect_bytes(ascsim_device *device, ascsim_space space, const uint8_t *expected, int round) {
    expect_clean(device);
    const uint8_t *got = the_mirror.bytes[space];
    for (uint32_t i = 0; i < the_mirror.sizes[space]; i++)
        if (got[i] != expected[i])
            cr_assert_fail("round %d on %s: byte %u of %s is 0x%02x, not 0x%02x", round,
                           ascsim_device_backend(device), i, ascsim_space_name(space), got[i], expected[i]);
}

void fill_numbers(test_rng *rng, void *array, ascsim_dtype dtype, size_t count, bool special) {
    static const double extremes[] = {INFINITY, -INFINITY, NAN,  65504, -65520,     3.4e38,
                                      -3e38,    1e-40,     6e-8, -0.0,  2147483000, -2147483000};
    for (size_t i = 0; i < count; i++) {
        double number = (double)test_between(rng, -(1 << 22), 1 << 22) / (1 << 20);
        if (ascsim_dtype_is_integer(dtype))
            number = (double)test_between(rng, -300, 300) * (double)(1 << test_between(rng, 0, 8));
        if (special && test_chance(rng, 64))
            number = extremes[test_between(rng, 0, sizeof extremes / sizeof *extremes - 1)];
        if (ascsim_dtype_bits(dtype) <= 8 && (special || ascsim_dtype_is_integer(dtype)))
            continue;
        if (!special || !test_chance(rng, 64))
            ascsim_array_set(array, i, ascsim_value_of(dtype, number));
    }
}

ascsim_value stored_float(ascsim_dtype dtype, double value, bool saturate) {
    ascsim_value result = ascsim_value_of(dtype, value);
    double stored = ascsim_value_number(result);
    if (saturate && isnan(value))
        result.bits = 0;
    else if (saturate && !isfinite(stored))
        cr_assert(ascsim_value_parse(dtype, value < 0 ? "lowest" : "highest", &result, NULL));
    return result;
}
