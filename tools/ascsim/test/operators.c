/* The operators that a case can name. */
#include "ascsim/test/operator.h"

#include <math.h>
#include <string.h>

/* Calls an operator or, without a device, its reference. */
#define RUN(name, ...)                                                                                       \
    (device ? name(device, c->op_params, __VA_ARGS__, error)                                                 \
            : (name##_reference(c->op_params, __VA_ARGS__), true))

static const ascsim_window single_steps = {1, 1, 1, 1, 1, 1};

static const void *data(const test_case *c, const char *name) {
    const ascsim_array *array = operator_input(c, name);
    return array ? array->data : NULL;
}

static ascsim_array shaped_like(const ascsim_array *array) {
    ascsim_array result = *array;
    result.data = NULL;
    return result;
}

static ascsim_array images_of(ascsim_dtype dtype, uint32_t batch, uint32_t channels,
                              const ascsim_fmatrix *map, const ascsim_window *window) {
    return (ascsim_array){
        dtype, 4, {batch, channels, ascsim_output_height(map, window), ascsim_output_width(map, window)}};
}

static ascsim_dtype sum_type(ascsim_dtype dtype) {
    return ascsim_dtype_is_integer(dtype) ? ASCSIM_INT32 : ASCSIM_FLOAT;
}

/* A sum is rounded at the size of its partial sums, even where it ends near 0. Some products sum in half. */
static ascsim_tolerance cube_tolerance(const test_case *c, const ascsim_profile *profile) {
    ascsim_dtype factors = operator_input(c, operator_input(c, "w") ? "w" : "b")->dtype;
    bool in_half = ascsim_accumulator_type(profile, factors) == ASCSIM_HALF;
    double share = in_half ? 2e-3 : ascsim_default_tolerance(c->op_result.dtype).rtol;
    const ascsim_array *expected = &c->outputs[0].array;
    double largest = 1;
    for (uint64_t i = 0, count = ascsim_array_elements(expected); i < count; i++) {
        double size = fabs(ascsim_value_number(ascsim_array_get(expected->data, expected->dtype, i)));
        largest = isfinite(size) ? fmax(largest, size) : largest;
    }
    return (ascsim_tolerance){share, share * largest};
}

static bool check_bias(const test_case *c, const ascsim_conv2d_params *p) {
    const ascsim_array *bias = operator_input(c, "bias");
    return !bias || (require_input(c, "bias", "O", sum_type(p->dtype)) &&
                     (bias->shape[0] == p->out_channels ||
                      input_fail(c, "bias", "bias has the shape %s, but w has %u filters",
                                 ascsim_array_shape_text(bias).text, p->out_channels)));
}

static bool prepare_conv2d(test_case *c, const yaml_node_t *params, ascsim_array *result) {
    ascsim_conv2d_params *p = c->op_params;
    const ascsim_array *x = operator_input(c, "x"), *w = operator_input(c, "w");
    if (!require_input(c, "x", "NCHW", x->dtype) || !require_input(c, "w", "OCHW", x->dtype))
        return false;
    if (x->shape[1] != w->shape[1])
        return input_fail(c, "w", "w has %u channels, but x has %u", (unsigned)w->shape[1],
                          (unsigned)x->shape[1]);
    *p = (ascsim_conv2d_params){x->dtype,
                                x->shape[0],
                                x->shape[1],
                                w->shape[0],
                                {x->shape[2], x->shape[3]},
                                {w->shape[3], w->shape[2], 1, 1, 1, 1}};
    ascsim_value pad = {x->dtype, 0};
    if (!check_bias(c, p) || !read_window(c, params, &p->map, &p->window) || !read_pad_value(c, params, &pad))
        return false;
    p->pad_bits = (uint32_t)pad.bits;
    *result = images_of(sum_type(x->dtype), p->batch, p->out_channels, &p->map, &p->window);
    return true;
}

static bool run_conv2d(const test_case *c, ascsim_device *device, void *result, ascsim_error *error) {
    return RUN(ascsim_conv2d, data(c, "x"), data(c, "w"), data(c, "bias"), result);
}

static bool prepare_matmul(test_case *c, const yaml_node_t *params, ascsim_array *result) {
    (void)params;
    const ascsim_array *a = operator_input(c, "a"), *b = operator_input(c, "b");
    if (!require_input(c, "a", "MK", a->dtype) || !require_input(c, "b", "KN", a->dtype))
        return false;
    *(ascsim_matmul_params *)c->op_params =
        (ascsim_matmul_params){a->dtype, a->shape[0], b->shape[1], a->shape[1]};
    *result = (ascsim_array){sum_type(a->dtype), 2, {a->shape[0], b->shape[1]}};
    return a->shape[1] == b->shape[0] || input_fail(c, "b", "b has %u rows, but a has %u columns",
                                                    (unsigned)b->shape[0], (unsigned)a->shape[1]);
}

static bool run_matmul(const test_case *c, ascsim_device *device, void *result, ascsim_error *error) {
    return RUN(ascsim_matmul, data(c, "a"), data(c, "b"), result);
}

static bool prepare_img2col(test_case *c, const yaml_node_t *params, ascsim_array *result) {
    ascsim_img2col_params *p = c->op_params;
    const ascsim_array *x = operator_input(c, "x");
    *p =
        (ascsim_img2col_params){x->dtype, x->shape[0], x->shape[1], {x->shape[2], x->shape[3]}, single_steps};
    ascsim_value pad = {x->dtype, 0};
    if (!require_input(c, "x", "NCHW", x->dtype) || !read_kernel_size(c, params, &p->window) ||
        !read_window(c, params, &p->map, &p->window) || !read_pad_value(c, params, &pad))
        return false;
    p->pad_bits = (uint32_t)pad.bits;
    uint64_t rows =
        ascsim_array_elements(&(ascsim_array){x->dtype, 3, {p->channels, p->window.height, p->window.width}});
    *result = (ascsim_array){
        x->dtype,
        3,
        {p->batch, rows,
         (uint64_t)ascsim_output_height(&p->map, &p->window) * ascsim_output_width(&p->map, &p->window)}};
    return true;
}

static bool run_img2col(const test_case *c, ascsim_device *device, void *result, ascsim_error *error) {
    return RUN(ascsim_img2col, data(c, "x"), result);
}

static bool prepare_pool(test_case *c, const yaml_node_t *params, ascsim_pooling pooling,
                         ascsim_array *result) {
    ascsim_pool2d_params *p = c->op_params;
    const ascsim_array *x = operator_input(c, "x");
    *p = (ascsim_pool2d_params){x->dtype,    pooling, x->shape[0], x->shape[1], {x->shape[2], x->shape[3]},
                                single_steps};
    if (!require_input(c, "x", "NCHW", x->dtype) || !read_kernel_size(c, params, &p->window))
        return false;
    p->window.stride_h = p->window.height;
    p->window.stride_w = p->window.width;
    if (!read_window(c, params, &p->map, &p->window))
        return false;
    *result = images_of(x->dtype, p->batch, p->channels, &p->map, &p->window);
    return true;
}

static bool prepare_max_pool(test_case *c, const yaml_node_t *params, ascsim_array *result) {
    return prepare_pool(c, params, ASCSIM_POOL_MAX, result);
}

static bool prepare_avg_pool(test_case *c, const yaml_node_t *params, ascsim_array *result) {
    bool count_padding = true;
    return read_switch(c, params, "count_include_pad", &count_padding) &&
           prepare_pool(c, params, count_padding ? ASCSIM_POOL_AVERAGE : ASCSIM_POOL_AVERAGE_INSIDE, result);
}

static bool run_pool(const test_case *c, ascsim_device *device, void *result, ascsim_error *error) {
    return RUN(ascsim_pool2d, data(c, "x"), result);
}

/* The size of an axis, counted from the last; 1 if there is none. */
static uint32_t size_from_end(const ascsim_array *array, uint32_t axis) {
    return axis < array->rank ? (uint32_t)array->shape[array->rank - 1 - axis] : 1;
}

static bool prepare_pad(test_case *c, const yaml_node_t *params, ascsim_array *result) {
    ascsim_pad_params *p = c->op_params;
    const ascsim_array *x = operator_input(c, "x");
    *p = (ascsim_pad_params){{x->dtype, 0}, .map = {size_from_end(x, 1), size_from_end(x, 0)}};
    if (!require_input(c, "x", NULL, x->dtype) || !read_pads(c, params, &p->map) ||
        !read_pad_value(c, params, &p->value))
        return false;
    if (!x->rank || (x->rank == 1 && (p->map.top || p->map.bottom)))
        return input_fail(c, "x", "x has the shape %s, so it has no axis for the %s pads",
                          ascsim_array_shape_text(x).text, x->rank ? "top and bottom" : "left and right");
    p->planes = (uint32_t)(ascsim_array_elements(x) / p->map.height / p->map.width);
    *result = shaped_like(x);
    if (x->rank > 1)
        result->shape[x->rank - 2] += (uint64_t)p->map.top + p->map.bottom;
    result->shape[x->rank - 1] += (uint64_t)p->map.left + p->map.right;
    return true;
}

static bool run_pad(const test_case *c, ascsim_device *device, void *result, ascsim_error *error) {
    return RUN(ascsim_pad, data(c, "x"), result);
}

static bool prepare_add(test_case *c, const yaml_node_t *params, ascsim_array *result) {
    (void)params;
    const ascsim_array *a = operator_input(c, "a"), *b = operator_input(c, "b");
    if (!require_input(c, "a", NULL, a->dtype) || !require_input(c, "b", NULL, a->dtype))
        return false;
    if (a->rank != b->rank || memcmp(a->shape, b->shape, a->rank * sizeof *a->shape) != 0)
        return input_fail(c, "b", "b has the shape %s, but a has %s; add does not broadcast",
                          ascsim_array_shape_text(b).text, ascsim_array_shape_text(a).text);
    *(ascsim_add_params *)c->op_params = (ascsim_add_params){a->dtype, ascsim_array_elements(a)};
    *result = shaped_like(a);
    return true;
}

static bool run_add(const test_case *c, ascsim_device *device, void *result, ascsim_error *error) {
    return RUN(ascsim_add, data(c, "a"), data(c, "b"), result);
}

static bool prepare_softmax(test_case *c, const yaml_node_t *params, ascsim_array *result) {
    (void)params;
    const ascsim_array *x = operator_input(c, "x");
    if (!require_input(c, "x", NULL, x->dtype))
        return false;
    uint32_t length = size_from_end(x, 0);
    *(ascsim_softmax_params *)c->op_params =
        (ascsim_softmax_params){x->dtype, (uint32_t)(ascsim_array_elements(x) / length), length};
    *result = shaped_like(x);
    return true;
}

static bool run_softmax(const test_case *c, ascsim_device *device, void *result, ascsim_error *error) {
    return RUN(ascsim_softmax, data(c, "x"), result);
}

/* A long row's results are all far below the usual absolute tolerance, which would accept anything. */
static ascsim_tolerance softmax_tolerance(const test_case *c, const ascsim_profile *profile) {
    (void)profile;
    ascsim_tolerance usual = ascsim_default_tolerance(c->op_result.dtype);
    return (ascsim_tolerance){4 * usual.rtol, usual.atol / 1000};
}

const case_operator case_operators[] = {
    {"conv2d", "x w bias?", "y", "stride dilation pads pad_value", sizeof(ascsim_conv2d_params),
     prepare_conv2d, run_conv2d, cube_tolerance},
    {"matmul", "a b", "c", "", sizeof(ascsim_matmul_params), prepare_matmul, run_matmul, cube_tolerance},
    {"img2col", "x", "y", "kernel_size stride dilation pads pad_value", sizeof(ascsim_img2col_params),
     prepare_img2col, run_img2col},
    {"max_pool2d", "x", "y", "kernel_size stride dilation pads", sizeof(ascsim_pool2d_params),
     prepare_max_pool, run_pool},
    {"avg_pool2d", "x", "y", "kernel_size stride pads count_include_pad", sizeof(ascsim_pool2d_params),
     prepare_avg_pool, run_pool},
    {"pad", "x", "y", "pads pad_value", sizeof(ascsim_pad_params), prepare_pad, run_pad},
    {"add", "a b", "c", "", sizeof(ascsim_add_params), prepare_add, run_add},
    {"softmax", "x", "y", "", sizeof(ascsim_softmax_params), prepare_softmax, run_softmax, softmax_tolerance},
    {NULL},
};
