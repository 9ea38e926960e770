/* conv2d, matmul and img2col against their references. */
#include "harness.h"

static const ascsim_dtype types[] = {ASCSIM_HALF, ASCSIM_INT8, ASCSIM_BFLOAT16, ASCSIM_FLOAT, ASCSIM_NO_TYPE};

/* One of each way into and out of the cube unit. */
static const char *const kinds_of_cube[] = {"atlas-a2", "ascend-950", "atlas-train"};

/* Sums agree to the bit, unless the product rounds them to half. */
static trial cube_trial(ascsim_device *device, test_rng *rng, ascsim_dtype dtype, size_t count) {
    trial t = trial_start(device, rng, dtype == ASCSIM_INT8 ? ASCSIM_INT32 : ASCSIM_FLOAT, count);
    if (ascsim_accumulator_type(ascsim_device_profile(device), dtype) == ASCSIM_HALF)
        t.within = (ascsim_tolerance){0.01, 0.05};
    return t;
}

static bool check_conv2d(ascsim_device *device, test_rng *rng, ascsim_dtype dtype, image_shape s,
                         uint32_t filters, bool with_bias) {
    ascsim_value pad =
        ascsim_value_of(dtype, (double)test_between(rng, -128, 127) / (dtype == ASCSIM_INT8 ? 1 : 100));
    ascsim_conv2d_params p = {dtype, s.batch, s.channels, filters, s.map, s.window, (uint32_t)pad.bits};
    trial t = cube_trial(device, rng, dtype, output_pixels(&s) * s.batch * filters);
    void *x = trial_numbers(&t, dtype, input_count(&s), 1);
    void *w = trial_numbers(&t, dtype, (size_t)filters * s.channels * s.window.height * s.window.width, 1);
    void *bias = with_bias ? trial_numbers(&t, t.got.dtype, filters, 4) : NULL;
    return trial_judge(&t, TRIAL_RAN(&t, ascsim_conv2d, &p, x, w, bias), false);
}

static bool random_conv2d(ascsim_device *device, test_rng *rng, ascsim_dtype dtype) {
    image_shape s = random_image_shape(rng);
    uint32_t filters = (uint32_t)test_between(rng, 1, 20);
    return check_conv2d(device, rng, dtype, s, filters, test_between(rng, 0, 3));
}

Test(conv2d, runs_on_every_product_with_load3d) {
    check_every_product(random_conv2d, types, "yyyy yyyy yyyy yyyy yy-- ---- yy-- yy-- ----");
}

Test(conv2d, tiles_shapes_beyond_the_limits_of_one_load) {
    test_rng rng = test_seed(3);
    for (size_t i = 0; i < COUNT_OF(kinds_of_cube); i++) {
        ascsim_device *device = test_device(kinds_of_cube[i]);
        for (size_t shape = 0; shape < extreme_shape_count; shape++)
            cr_assert(check_conv2d(device, &rng, ASCSIM_HALF, extreme_shapes[shape], 2, true));
        cr_assert(check_conv2d(device, &rng, ASCSIM_HALF,
                               (image_shape){2, 100, {3, 3, 1, 1, 1, 1}, {3, 3, 2, 2, 1, 1}}, 140, true));
        ascsim_device_close(device);
    }
}

Test(conv2d, refuses_a_filter_that_does_not_fit) {
    ascsim_device *device = test_device("atlas-a2");
    ascsim_error error;
    cr_assert_not(ascsim_conv2d(device,
                                &(ascsim_conv2d_params){ASCSIM_HALF, 1, 1, 1, {2, 2}, {3, 3, 1, 1, 1, 1}},
                                NULL, NULL, NULL, NULL, &error));
    cr_assert_str_eq(error.message, "the dilated filter is larger than the padded image");
    ascsim_device_close(device);
}

static bool check_matmul(ascsim_device *device, test_rng *rng, ascsim_matmul_params p) {
    trial t = cube_trial(device, rng, p.dtype, (size_t)p.m * p.n);
    void *a = trial_numbers(&t, p.dtype, (size_t)p.m * p.k, 1),
         *b = trial_numbers(&t, p.dtype, (size_t)p.k * p.n, 1);
    return trial_judge(&t, TRIAL_RAN(&t, ascsim_matmul, &p, a, b), false);
}

static bool random_matmul(ascsim_device *device, test_rng *rng, ascsim_dtype dtype) {
    ascsim_matmul_params p = {dtype};
    uint32_t *const sizes[] = {&p.m, &p.n, &p.k};
    for (int64_t i = 0, longest = test_between(rng, 0, 2); i < 3; i++)
        *sizes[i] = (uint32_t)test_between(rng, 1, i == longest ? 1200 : 20);
    return check_matmul(device, rng, p);
}

Test(matmul, takes_sizes_of_one_and_beyond_16_bits) {
    static const ascsim_matmul_params shapes[] = {{ASCSIM_HALF, 1, 1, 1},
                                                  {ASCSIM_HALF, 70001, 1, 17},
                                                  {ASCSIM_INT8, 1, 70001, 33},
                                                  {ASCSIM_HALF, 2, 1, 70001}};
    test_rng rng = test_seed(9);
    for (size_t i = 0; i < COUNT_OF(kinds_of_cube); i++) {
        ascsim_device *device = test_device(kinds_of_cube[i]);
        for (size_t shape = 0; shape < COUNT_OF(shapes); shape++)
            cr_assert(check_matmul(device, &rng, shapes[shape]));
        ascsim_device_close(device);
    }
}

Test(matmul, runs_on_every_product_with_a_cube) {
    check_every_product(random_matmul, types, "yyyy yyyy yyyy yyyy yy-- ---- yy-- yy-- y---");
}

static bool check_img2col(ascsim_device *device, test_rng *rng, ascsim_dtype dtype, image_shape s) {
    ascsim_img2col_params p = {dtype,      s.batch,
                               s.channels, s.map,
                               s.window,   (uint32_t)(test_next(rng) >> (64 - ascsim_dtype_bits(dtype)))};
    trial t = trial_start(device, rng, dtype,
                          output_pixels(&s) * s.batch * s.channels * s.window.height * s.window.width);
    void *x = trial_bits(&t, dtype, input_count(&s));
    return trial_judge(&t, TRIAL_RAN(&t, ascsim_img2col, &p, x), false);
}

static bool random_img2col(ascsim_device *device, test_rng *rng, ascsim_dtype dtype) {
    return check_img2col(device, rng, dtype, random_image_shape(rng));
}

Test(img2col, keeps_every_bit_on_every_product_with_load3d) {
    check_every_product(random_img2col, types, "yyyy yyyy yyyy yyyy yyy- ---- yyy- yyy- ----");
}

Test(img2col, tiles_shapes_beyond_the_limits_of_one_load) {
    test_rng rng = test_seed(4);
    for (size_t i = 0; i < COUNT_OF(kinds_of_cube); i++) {
        ascsim_device *device = test_device(kinds_of_cube[i]);
        for (size_t shape = 0; shape < extreme_shape_count; shape++)
            cr_assert(check_img2col(device, &rng, ASCSIM_HALF, extreme_shapes[shape]));
        ascsim_device_close(device);
    }
}

static bool random_cube_operators(ascsim_device *device, test_rng *rng, ascsim_dtype dtype) {
    return random_conv2d(device, rng, dtype) && random_matmul(device, rng, dtype) &&
           random_img2col(device, rng, dtype);
}

Test(cube_operators, give_the_same_bytes_on_every_target) {
    check_every_target(random_cube_operators, types);
}
