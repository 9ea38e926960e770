#include "harness.h"

#include <stdlib.h>
#include <string.h>

enum {
    ROUNDS = 3
};

trial trial_start(ascsim_device *device, test_rng *rng, ascsim_dtype result, size_t count) {
    trial t = {device, rng, .got = {result, 1, {count}}, .wanted = {result, 1, {count}}};
    cr_assert(ascsim_array_allocate(&t.got, NULL) && ascsim_array_allocate(&t.wanted, NULL));
    return t;
}

void *trial_bits(trial *t, ascsim_dtype dtype, size_t count) {
    size_t bytes = count * ascsim_dtype_bits(dtype) / 8;
    void *array = t->inputs[t->input_count++] = NEW(uint8_t, bytes);
    test_random_bytes(t->rng, array, bytes);
    return array;
}

void *trial_numbers(trial *t, ascsim_dtype dtype, size_t count, double size) {
    void *array = trial_bits(t, dtype, count);
    if (ascsim_dtype_is_integer(dtype))
        return array;
    ascsim_value values[255];
    for (int i = 0; i < (int)COUNT_OF(values); i++)
        values[i] = ascsim_value_of(dtype, (i - 127) * size / 127);
    for (size_t i = 0; i < count; i++)
        ascsim_array_set(array, i, values[ascsim_array_get(array, dtype, i).bits % COUNT_OF(values)]);
    return array;
}

bool trial_judge(trial *t, bool ran, bool may_be_unlisted) {
    const char *product = ascsim_profile_id(ascsim_device_profile(t->device)),
               *type = ascsim_dtype_name(t->got.dtype);
    for (size_t i = 0; ascsim_diagnostic_at(t->device, i); i++)
        cr_assert(may_be_unlisted && strcmp(ascsim_diagnostic_at(t->device, i)->rule, "unlisted-api") == 0,
                  "%s on %s:\n%s", type, product, test_diagnostics(t->device));
    ascsim_diagnostics_clear(t->device);
    cr_assert(ran || text_ends_with(t->error.message, "[unsupported-api]") ||
                  text_ends_with(t->error.message, "[unsupported-dtype]"),
              "%s on %s: %s", type, product, t->error.message);
    if (memcmp(t->got.data, t->wanted.data, ascsim_array_bytes(&t->got)) != 0) {
        ascsim_error why = {"the numbers agree, but not their bits"};
        cr_assert(ascsim_arrays_match(&t->got, &t->wanted, t->within, 1, &why) && t->within.rtol > 0,
                  "%s on %s, %s: %s", type, product, ascsim_device_backend(t->device), why.message);
    }
    free(t->got.data);
    free(t->wanted.data);
    while (t->input_count)
        free(t->inputs[--t->input_count]);
    return ran;
}

image_shape random_image_shape(test_rng *rng) {
    image_shape s;
    const struct {
        uint32_t *field;
        int low, high;
    } ranges[] = {{&s.batch, 1, 2},
                  {&s.channels, 1, 40},
                  {&s.map.height, 1, 12},
                  {&s.map.width, 1, 20},
                  {&s.map.left, 0, 3},
                  {&s.map.right, 0, 3},
                  {&s.map.top, 0, 3},
                  {&s.map.bottom, 0, 3},
                  {&s.window.width, 1, 4},
                  {&s.window.height, 1, 3},
                  {&s.window.stride_w, 1, 3},
                  {&s.window.stride_h, 1, 3},
                  {&s.window.dilation_w, 1, 2},
                  {&s.window.dilation_h, 1, 2}};
    do {
        for (size_t i = 0; i < COUNT_OF(ranges); i++)
            *ranges[i].field = (uint32_t)test_between(rng, ranges[i].low, ranges[i].high);
    } while (!output_pixels(&s));
    return s;
}

size_t input_count(const image_shape *s) {
    return (size_t)s->batch * s->channels * s->map.height * s->map.width;
}

size_t output_pixels(const image_shape *s) {
    return (size_t)ascsim_output_height(&s->map, &s->window) * ascsim_output_width(&s->map, &s->window);
}

const image_shape extreme_shapes[] = {
    {1, 1, {1, 1}, {1, 1, 1, 1, 1, 1}},
    {1, 2, {2, 5000, 1, 1, 1, 1}, {3, 2, 1, 1, 1, 1}},     /* wider than a tile */
    {1, 1, {3000, 2, 0, 1, 1, 0}, {2, 2, 1, 1, 1, 1}},     /* higher than a tile */
    {3, 3000, {2, 2}, {2, 2, 1, 1, 1, 1}},                 /* many planes of one output */
    {1, 70, {30, 120}, {3, 3, 9, 9, 5, 5}},                /* more planes than L1 holds */
    {1, 17, {130, 130, 2, 2, 2, 2}, {3, 3, 1, 1, 65, 65}}, /* a window larger than L1 */
    {1, 3, {150, 150}, {2, 2, 70, 64, 1, 1}},              /* strides above 63 */
    {1, 1, {2, 70000}, {1, 1, 66000, 1, 1, 1}},            /* gaps above 65535 */
    {1, 1, {257, 256}, {1, 1, 1, 1, 1, 1}},                /* more than 65535 outputs */
    {1, 1, {2, 2, 300, 7, 9, 280}, {2, 2, 3, 3, 1, 1}},    /* pads above 255 */
    {1, 1, {1, 400}, {300, 1, 9, 1, 1, 1}},                /* a window above 255 */
    {1, 1, {1, 1, 3, 0, 0, 4}, {1, 1, 5, 2, 1, 1}},        /* windows of padding alone */
};
const size_t extreme_shape_count = COUNT_OF(extreme_shapes);

void check_every_product(random_check *check, const ascsim_dtype *types, const char *support) {
    test_rng rng = test_seed(1);
    char found[256] = "", *next = found;
    for (size_t product = 0; ascsim_product_id(product); product++) {
        ascsim_device *device =
            test_device_with((ascsim_options){.product = ascsim_product_id(product), .auto_sync = "off"});
        if (product)
            *next++ = ' ';
        for (const ascsim_dtype *type = types; *type; type++) {
            int rounds = 0;
            while (rounds < ROUNDS && check(device, &rng, *type))
                rounds++;
            *next++ = rounds == ROUNDS ? 'y' : '-';
        }
        ascsim_device_close(device);
    }
    cr_assert_str_eq(found, support);
}

void check_every_target(random_check *check, const ascsim_dtype *types) {
    FOR_EACH_TARGET (device, "atlas-a2", "on") {
        test_rng rng = test_seed(2);
        for (const ascsim_dtype *type = types; *type; type++)
            cr_assert(check(device, &rng, *type));
    }
}
