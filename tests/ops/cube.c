/* conv2d and matmul against their references, on every product that can run them. */
#include "base/base.h"
#include "support/support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const ascsim_dtype types[] = {ASCSIM_HALF, ASCSIM_INT8, ASCSIM_BFLOAT16, ASCSIM_FLOAT};

static ascsim_value random_value(test_rng *rng, ascsim_dtype dtype) {
    return ascsim_value_of(dtype, (double)test_between(rng, -128, 127) / (dtype == ASCSIM_INT8 ? 1 : 100));
}

static void *random_array(test_rng *rng, ascsim_dtype dtype, size_t count) {
    void *array = NEW(uint32_t, count);
    for (size_t i = 0; i < count; i++)
        ascsim_array_set(array, i, random_value(rng, dtype));
    return array;
}

/* Exact, unless the product rounds its sums to half. Frees the arrays. */
static void expect_results(ascsim_device *device, ascsim_dtype dtype, float *got, float *wanted, size_t count) {
    const ascsim_profile *profile = ascsim_device_profile(device);
    bool rounded = ascsim_accumulator_type(profile, dtype) == ASCSIM_HALF;
    size_t i = 0;
    while (i < count && (rounded ? fabsf(got[i] - wanted[i]) < 0.1f + 0.01f * fabsf(wanted[i])
                                 : ascsim_array_get(got, ASCSIM_UINT32, i).bits == ascsim_array_get(wanted, ASCSIM_UINT32, i).bits))
        i++;
    expect_clean(device);
    cr_assert_eq(i, count, "%s, %s on %s: element %zu differs", ascsim_dtype_name(dtype), ascsim_profile_id(profile), ascsim_device_backend(device), i);
    free(got);
    free(wanted);
}

/* Returns false if the product cannot run it. */
static bool check_conv2d(ascsim_device *device, ascsim_conv2d_params p, test_rng *rng) {
    p.pad_bits = (uint32_t)random_value(rng, p.dtype).bits;
    void *x = random_array(rng, p.dtype, (size_t)p.batch * p.channels * p.map.height * p.map.width);
    void *w = random_array(rng, p.dtype, (size_t)p.out_channels * p.channels * p.window.height * p.window.width);
    size_t count = (size_t)p.batch * p.out_channels * ascsim_output_height(&p.map, &p.window) * ascsim_output_width(&p.map, &p.window);
    float *got = NEW(float, count), *wanted = NEW(float, count);
    ascsim_error error;
    bool ran = ascsim_conv2d(device, &p, x, w, got, &error);
    cr_assert(ran || strstr(error.message, "which conv2d needs"), "%s\n%s", error.message, test_diagnostics(device));
    if (ran)
        ascsim_conv2d_reference(&p, x, w, wanted);
    expect_results(device, p.dtype, got, wanted, count);
    free(x);
    free(w);
    return ran;
}

static ascsim_conv2d_params random_conv2d(test_rng *rng, ascsim_dtype dtype) {
    ascsim_conv2d_params p = {dtype};
    uint32_t *const fields[] = {&p.batch,          &p.channels,          &p.out_channels,    &p.map.height,    &p.map.width,      &p.map.left,
                                &p.map.right,      &p.map.top,           &p.map.bottom,      &p.window.width,  &p.window.height,  &p.window.stride_w,
                                &p.window.stride_h, &p.window.dilation_w, &p.window.dilation_h};
    static const int ranges[][2] = {{1, 2}, {1, 40}, {1, 20}, {5, 12}, {5, 20}, {0, 3}, {0, 3}, {0, 3}, {0, 3}, {1, 3}, {1, 3}, {1, 3}, {1, 3}, {1, 2}, {1, 2}};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        *fields[i] = (uint32_t)test_between(rng, ranges[i][0], ranges[i][1]);
    return p;
}

Test(conv2d, runs_on_every_product_with_load3d) {
    static const int types_run[] = {4, 4, 4, 4, 2, 0, 2, 2, 0};
    test_rng rng = test_seed(1);
    for (size_t product = 0; ascsim_product_id(product); product++) {
        ascsim_device *device = test_device(ascsim_product_id(product));
        int ran = 0;
        for (size_t round = 0; round < 3 * COUNT_OF(types); round++)
            ran += check_conv2d(device, random_conv2d(&rng, types[round % COUNT_OF(types)]), &rng);
        cr_assert_eq(ran, 3 * types_run[product], "%s", ascsim_product_id(product));
        ascsim_device_close(device);
    }
}

Test(conv2d, tiles_shapes_beyond_the_limits_of_one_load) {
    static const ascsim_conv2d_params shapes[] = {
        {ASCSIM_HALF, 1, 2, 1, {2, 5000, 1, 1, 1, 1}, {3, 3, 1, 1, 1, 1}},       /* wider than a tile */
        {ASCSIM_HALF, 1, 300, 140, {3, 3, 1, 1, 1, 1}, {3, 3, 2, 2, 1, 1}},      /* many channels in and out */
        {ASCSIM_HALF, 1, 70, 2, {30, 120}, {3, 3, 9, 9, 5, 5}},                  /* more planes than L1 holds */
        {ASCSIM_HALF, 1, 17, 2, {130, 130, 2, 2, 2, 2}, {3, 3, 1, 1, 65, 65}},   /* a window larger than L1 */
        {ASCSIM_HALF, 1, 3, 2, {150, 150}, {2, 2, 70, 64, 1, 1}},                /* strides above 63 */
        {ASCSIM_HALF, 1, 1, 1, {2, 2, 300, 7, 9, 280}, {2, 2, 3, 3, 1, 1}},      /* pads above 255 */
        {ASCSIM_HALF, 1, 1, 2, {1, 400}, {300, 1, 9, 1, 1, 1}},                  /* a filter above 255 */
        {ASCSIM_HALF, 1, 1, 1, {1, 1, 3, 0, 0, 4}, {1, 1, 5, 2, 1, 1}},          /* windows of padding alone */
        {ASCSIM_HALF, 1, 1, 1, {1, 1}, {1, 1, 1, 1, 1, 1}},
    };
    static const char *const products[] = {"atlas-a2", "ascend-950", "atlas-200i-a2", "atlas-train"};
    test_rng rng = test_seed(2);
    for (size_t i = 0; i < COUNT_OF(products); i++) {
        ascsim_device *device = test_device(products[i]);
        for (size_t shape = 0; shape < COUNT_OF(shapes); shape++)
            cr_assert(check_conv2d(device, shapes[shape], &rng));
        ascsim_device_close(device);
    }
}

Test(conv2d, gives_the_same_bytes_on_every_backend) {
    FOR_EACH_TARGET(device, "atlas-a2", "on") {
        test_rng rng = test_seed(3);
        for (size_t i = 0; i < COUNT_OF(types); i++)
            cr_assert(check_conv2d(device, random_conv2d(&rng, types[i]), &rng));
    }
}

Test(conv2d, refuses_a_filter_that_does_not_fit) {
    ascsim_device *device = test_device("atlas-a2");
    ascsim_error error;
    cr_assert_not(ascsim_conv2d(device, &(ascsim_conv2d_params){ASCSIM_HALF, 1, 1, 1, {2, 2}, {3, 3, 1, 1, 1, 1}}, NULL, NULL, NULL, &error));
    cr_assert_str_eq(error.message, "the dilated filter is larger than the padded image");
    ascsim_device_close(device);
}

Test(matmul, runs_on_every_product_with_a_cube) {
    test_rng rng = test_seed(4);
    for (size_t product = 0; ascsim_product_id(product); product++) {
        ascsim_device *device = test_device(ascsim_product_id(product));
        for (size_t round = 0; round < 3 * COUNT_OF(types); round++) {
            ascsim_matmul_params p = {types[round % COUNT_OF(types)]};
            uint32_t *const sizes[] = {&p.m, &p.n, &p.k};
            for (size_t i = 0; i < COUNT_OF(sizes); i++)
                *sizes[i] = (uint32_t)test_between(&rng, 1, i == round % 3 ? 1200 : 20);
            void *a = random_array(&rng, p.dtype, (size_t)p.m * p.k), *b = random_array(&rng, p.dtype, (size_t)p.k * p.n);
            float *got = NEW(float, (size_t)p.m * p.n), *wanted = NEW(float, (size_t)p.m * p.n);
            bool ran = ascsim_matmul(device, &p, a, b, got, NULL);
            cr_assert_eq(ran, ascsim_accumulator_type(ascsim_device_profile(device), p.dtype) != ASCSIM_NO_TYPE, "%s", test_diagnostics(device));
            if (ran)
                ascsim_matmul_reference(&p, a, b, wanted);
            expect_results(device, p.dtype, got, wanted, (size_t)p.m * p.n);
            free(a);
            free(b);
        }
        ascsim_device_close(device);
    }
}
