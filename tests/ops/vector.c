/* Pooling, pad, add and softmax against their references. */
#include "harness.h"

#include <math.h>
#include <string.h>

static const ascsim_dtype floats[] = {ASCSIM_HALF, ASCSIM_FLOAT, ASCSIM_BFLOAT16, ASCSIM_NO_TYPE};
static const ascsim_dtype numbers[] = {ASCSIM_HALF,  ASCSIM_FLOAT, ASCSIM_BFLOAT16, ASCSIM_INT8,
                                       ASCSIM_INT16, ASCSIM_INT32, ASCSIM_INT64,    ASCSIM_NO_TYPE};

/* With and without DataCopyPad, reductions of float, and Cast. */
static const char *const kinds_of_core[] = {"atlas-a2", "atlas-train", "kirin-9030"};

static bool lacks(ascsim_device *device, const char *api) {
    return !ascsim_profile_supports(ascsim_device_profile(device), api, NULL, 0);
}

/* A product that saturates may give the lowest finite value for a window of padding alone. */
static void saturate(const trial *t, ascsim_array *array) {
    bool saturates =
        strcmp(ascsim_profile_text(ascsim_device_profile(t->device), "float.overflow"), "saturate") == 0;
    ascsim_value lowest;
    cr_assert(ascsim_value_parse(array->dtype, "lowest", &lowest, NULL));
    for (size_t i = 0; saturates && i < array->shape[0]; i++)
        if (ascsim_value_number(ascsim_array_get(array->data, array->dtype, i)) == -INFINITY)
            ascsim_array_set(array->data, i, lowest);
}

static bool check_pool(ascsim_device *device, test_rng *rng, ascsim_dtype dtype, ascsim_pooling pooling,
                       image_shape s) {
    ascsim_pool2d_params p = {dtype, pooling, s.batch, s.channels, s.map, s.window};
    trial t = trial_start(device, rng, dtype, output_pixels(&s) * s.batch * s.channels);
    void *x = trial_numbers(&t, dtype, input_count(&s), 60000);
    bool casts = dtype == (pooling == ASCSIM_POOL_MAX ? ASCSIM_INT8 : ASCSIM_HALF);
    bool ran = TRIAL_RAN(&t, ascsim_pool2d, &p, x);
    saturate(&t, &t.got);
    saturate(&t, &t.wanted);
    return trial_judge(&t, ran, lacks(device, casts ? "Cast" : "Max"));
}

static bool random_max_pool(ascsim_device *device, test_rng *rng, ascsim_dtype dtype) {
    return check_pool(device, rng, dtype, ASCSIM_POOL_MAX, random_image_shape(rng));
}

static bool random_average_pool(ascsim_device *device, test_rng *rng, ascsim_dtype dtype) {
    image_shape s = random_image_shape(rng);
    return check_pool(device, rng, dtype, ASCSIM_POOL_AVERAGE, s) &&
           check_pool(device, rng, dtype, ASCSIM_POOL_AVERAGE_INSIDE, s);
}

Test(pool2d, takes_maxima_on_every_product) {
    check_every_product(random_max_pool, numbers,
                        "yyyyyyy yyyyyy- yyyyyy- yyyyyy- yy-yyy- yy-yyy- yy-y-y- yy-yyy- yy-yyy-");
}

Test(pool2d, averages_on_every_product) {
    check_every_product(random_average_pool, floats, "yyy yyy yyy yyy yy- yy- yy- yy- yy-");
}

Test(pool2d, tiles_extreme_shapes) {
    test_rng rng = test_seed(5);
    for (size_t i = 0; i < COUNT_OF(kinds_of_core); i++) {
        ascsim_device *device = test_device(kinds_of_core[i]);
        for (size_t shape = 0; shape < extreme_shape_count; shape++)
            cr_assert(check_pool(device, &rng, shape % 2 ? ASCSIM_HALF : ASCSIM_FLOAT,
                                 (ascsim_pooling)((shape + i) % 3), extreme_shapes[shape]));
        ascsim_device_close(device);
    }
}

Test(pool2d, keeps_minus_infinity_and_nan_as_maxima) {
    const float x[] = {-INFINITY, -INFINITY, NAN, -3e38f},
                wanted[] = {-INFINITY, -INFINITY, NAN, NAN, -3e38f};
    float y[COUNT_OF(wanted)];
    ascsim_device *device = test_device("atlas-a2");
    cr_assert(ascsim_pool2d(
        device,
        &(ascsim_pool2d_params){ASCSIM_FLOAT, ASCSIM_POOL_MAX, 1, 1, {1, 4, 1, 1}, {2, 1, 1, 1, 1, 1}}, x, y,
        NULL));
    for (size_t i = 0; i < COUNT_OF(wanted); i++)
        cr_assert(isnan(wanted[i]) ? isnan(y[i]) : y[i] == wanted[i], "element %zu is %g", i, y[i]);
    ascsim_device_close(device);
}

static bool check_pad(ascsim_device *device, test_rng *rng, ascsim_dtype dtype, uint32_t planes,
                      ascsim_fmatrix map) {
    ascsim_pad_params p = {{dtype, test_next(rng) >> (64 - ascsim_dtype_bits(dtype))}, planes, map};
    trial t = trial_start(device, rng, dtype,
                          (size_t)planes * (map.top + map.height + map.bottom) *
                              (map.left + map.width + map.right));
    void *x = trial_bits(&t, dtype, (size_t)planes * map.height * map.width);
    return trial_judge(&t, TRIAL_RAN(&t, ascsim_pad, &p, x), lacks(device, "Duplicate"));
}

static bool random_pad(ascsim_device *device, test_rng *rng, ascsim_dtype dtype) {
    image_shape s = random_image_shape(rng);
    return check_pad(device, rng, dtype, s.channels, s.map);
}

Test(pad, keeps_every_bit_on_every_product) {
    check_every_product(random_pad, numbers,
                        "yyyyyyy yyyyyyy yyyyyyy yyyyyyy yyyyyyy yyyyyyy yyyyyyy yyyyyyy yyyyyyy");
}

Test(pad, tiles_extreme_shapes) {
    static const ascsim_fmatrix maps[] = {{1, 1},
                                          {2, 20001, 1, 0, 0, 1},
                                          {3, 1, 9001, 17000, 0, 0},
                                          {2000, 3, 1, 2, 0, 0},
                                          {1, 5, 0, 0, 3000, 7000}};
    test_rng rng = test_seed(6);
    for (size_t i = 0; i < COUNT_OF(kinds_of_core); i++) {
        ascsim_device *device = test_device(kinds_of_core[i]);
        for (size_t shape = 0; shape < COUNT_OF(maps); shape++)
            cr_assert(check_pad(device, &rng, shape % 2 ? ASCSIM_INT8 : ASCSIM_FLOAT, 2, maps[shape]));
        ascsim_device_close(device);
    }
}

/* Every order of magnitude is as likely. */
static uint32_t random_size(test_rng *rng, int bits) {
    return (uint32_t)test_between(rng, 1, (int64_t)1 << test_between(rng, 0, bits));
}

static bool check_add(ascsim_device *device, test_rng *rng, ascsim_add_params p) {
    trial t = trial_start(device, rng, p.dtype, p.count);
    void *a = trial_numbers(&t, p.dtype, p.count, 100), *b = trial_numbers(&t, p.dtype, p.count, 3);
    return trial_judge(&t, TRIAL_RAN(&t, ascsim_add, &p, a, b), lacks(device, "Add"));
}

static bool random_add(ascsim_device *device, test_rng *rng, ascsim_dtype dtype) {
    return check_add(device, rng, (ascsim_add_params){dtype, random_size(rng, 16)});
}

Test(add, runs_on_every_product) {
    check_every_product(random_add, numbers,
                        "yyyyyyy yyy-yy- yyy-yy- yyy-yy- yy--yy- yy--yy- yy---y- yy--yy- yy--yy-");
}

Test(add, shares_a_large_array_among_all_cores) {
    test_rng rng = test_seed(7);
    ascsim_device *device = test_device("atlas-a2");
    cr_assert(check_add(device, &rng, (ascsim_add_params){ASCSIM_INT32, 2000003}));
    ascsim_device_close(device);
}

static bool check_softmax(ascsim_device *device, test_rng *rng, ascsim_softmax_params p) {
    trial t = trial_start(device, rng, p.dtype, (size_t)p.rows * p.length);
    ascsim_tolerance usual = ascsim_default_tolerance(p.dtype);
    t.within = (ascsim_tolerance){4 * usual.rtol, usual.atol / 1000};
    void *x = trial_numbers(&t, p.dtype, (size_t)p.rows * p.length, 6);
    if (p.length > 1)
        ascsim_array_set(x, 1, ascsim_value_of(p.dtype, -INFINITY));
    return trial_judge(&t, TRIAL_RAN(&t, ascsim_softmax, &p, x), lacks(device, "Exp"));
}

static bool random_softmax(ascsim_device *device, test_rng *rng, ascsim_dtype dtype) {
    uint32_t length = random_size(rng, 14);
    return check_softmax(
        device, rng,
        (ascsim_softmax_params){dtype, (uint32_t)test_between(rng, 1, MIN(20000 / length, 300)), length});
}

Test(softmax, runs_on_every_product) {
    check_every_product(random_softmax, floats, "yyy yyy yyy yyy yy- yy- yy- yy- yy-");
}

Test(softmax, takes_rows_longer_than_ub_and_many_short_ones) {
    static const ascsim_softmax_params shapes[] = {
        {ASCSIM_FLOAT, 2, 70001}, {ASCSIM_HALF, 1, 140003}, {ASCSIM_FLOAT, 3, 4097}, {ASCSIM_HALF, 3000, 1}};
    test_rng rng = test_seed(8);
    for (size_t i = 0; i < COUNT_OF(kinds_of_core); i++) {
        ascsim_device *device = test_device(kinds_of_core[i]);
        for (size_t shape = 0; shape < COUNT_OF(shapes); shape++)
            cr_assert(check_softmax(device, &rng, shapes[shape]));
        ascsim_device_close(device);
    }
}

Test(softmax, does_not_overflow_on_large_inputs) {
    const float x[] = {1e30f, -1e30f, 1e30f};
    float y[COUNT_OF(x)];
    ascsim_device *device = test_device("atlas-a2");
    cr_assert(ascsim_softmax(device, &(ascsim_softmax_params){ASCSIM_FLOAT, 1, COUNT_OF(x)}, x, y, NULL));
    cr_assert(y[0] == 0.5f && y[1] == 0 && y[2] == 0.5f);
    ascsim_device_close(device);
}

static bool random_vector_operators(ascsim_device *device, test_rng *rng, ascsim_dtype dtype) {
    return random_max_pool(device, rng, dtype) && random_average_pool(device, rng, dtype) &&
           random_pad(device, rng, dtype) && random_add(device, rng, dtype) &&
           random_softmax(device, rng, dtype);
}

Test(vector_operators, agree_with_their_references_on_every_target) {
    check_every_target(random_vector_operators, floats);
}

Test(vector_operators, refuse_what_they_cannot_compute) {
    ascsim_device *device = test_device("atlas-train");
    ascsim_error error;
    cr_assert_not(ascsim_add(device, &(ascsim_add_params){ASCSIM_BFLOAT16, 1}, NULL, NULL, NULL, &error));
    cr_assert_str_eq(error.message,
                     "atlas-train has no Cast for bfloat16, which add needs [unsupported-dtype]");
    cr_assert_not(ascsim_softmax(device, &(ascsim_softmax_params){ASCSIM_NO_TYPE, 1, 1}, NULL, NULL, &error));
    cr_assert_str_eq(error.message, "softmax takes half, bfloat16 or float, not none");
    cr_assert_not(ascsim_pad(device,
                             &(ascsim_pad_params){{ASCSIM_HALF}, 1, {1, 1, UINT32_MAX, 0, UINT32_MAX}}, NULL,
                             NULL, &error));
    cr_assert(strstr(error.message, "at most 2^40 bytes"));
    expect_clean(device);
    ascsim_device_close(device);
}
