#include "base/base.h"
#include "bench/ops.h"

enum {
    BLOCK = 32,
    SUM_BYTES = 4
};

#define UNARY call->arrays[OP_X], call->arrays[OP_Y]
#define BINARY call->arrays[OP_X], call->arrays[OP_W], call->arrays[OP_Y]

/* Defines the three ways to call an operator that takes `arrays`, and its kind. */
#define DEFINE_KIND(op, arrays, ...)                                                                         \
    static bool op##_launch(const op_call *call) {                                                           \
        return ascsim_##op##_launch(call->device, &call->p.op, arrays, NULL);                                \
    }                                                                                                        \
    static bool op##_on_host(const op_call *call) {                                                          \
        return ascsim_##op(call->device, &call->p.op, arrays, NULL);                                         \
    }                                                                                                        \
    static void op##_reference(const op_call *call) {                                                        \
        ascsim_##op##_reference(&call->p.op, arrays);                                                        \
    }                                                                                                        \
    const op_kind op##_kind = {op##_sizes, op##_launch, op##_on_host, op##_reference, op##_end, __VA_ARGS__}

static size_t bytes_of(const op_params *p, size_t elements) {
    return elements * ascsim_dtype_bits(p->dtype) / 8;
}

static size_t pixels_out(const ascsim_fmatrix *map, const ascsim_window *window) {
    return (size_t)ascsim_output_height(map, window) * ascsim_output_width(map, window);
}

/* For an operator that turns each plane into `outputs` elements. */
static op_sizes plane_sizes(const op_params *p, size_t batch, size_t channels, const ascsim_fmatrix *map,
                            size_t outputs) {
    size_t pixel = batch * bytes_of(p, channels), packed = batch * round_up(bytes_of(p, channels), BLOCK),
           inputs = (size_t)map->height * map->width;
    return (op_sizes){{[OP_X] = pixel * inputs, [OP_Y] = pixel * outputs},
                      {[OP_X] = packed * inputs, [OP_Y] = packed * outputs}};
}

static op_sizes conv2d_sizes(const op_params *p) {
    const ascsim_conv2d_params *c = &p->conv2d;
    size_t taps = (size_t)c->window.height * c->window.width,
           outputs = c->batch * pixels_out(&c->map, &c->window), filters = round_up(c->out_channels, 16);
    op_sizes s = plane_sizes(p, c->batch, c->channels, &c->map, 0);
    s.host[OP_W] = bytes_of(p, taps * c->channels * c->out_channels);
    s.device[OP_W] = round_up(bytes_of(p, c->channels), BLOCK) * taps * filters;
    s.host[OP_Y] = outputs * c->out_channels * SUM_BYTES;
    s.device[OP_Y] = outputs * filters * SUM_BYTES;
    s.product =
        (ascsim_matmul_params){c->dtype, (uint32_t)outputs, c->out_channels, (uint32_t)(taps * c->channels)};
    return s;
}

static op_sizes biased_conv2d_sizes(const op_params *p) {
    op_sizes s = conv2d_sizes(p);
    s.host[OP_BIAS] = (size_t)p->conv2d.out_channels * SUM_BYTES;
    s.device[OP_BIAS] = round_up(p->conv2d.out_channels, 16) * SUM_BYTES;
    return s;
}

static bool conv2d_launch(const op_call *call) {
    const char *bias = call->arrays[OP_BIAS];
    return ascsim_conv2d_launch(call->device, &call->p.conv2d, BINARY, NULL) &&
           (!bias ||
            ascsim_conv2d_bias_launch(call->device, &call->p.conv2d, bias, call->arrays[OP_Y], NULL));
}

static bool conv2d_on_host(const op_call *call) {
    return ascsim_conv2d(call->device, &call->p.conv2d, call->arrays[OP_X], call->arrays[OP_W],
                         call->arrays[OP_BIAS], call->arrays[OP_Y], NULL);
}

static void conv2d_reference(const op_call *call) {
    ascsim_conv2d_reference(&call->p.conv2d, call->arrays[OP_X], call->arrays[OP_W], call->arrays[OP_BIAS],
                            call->arrays[OP_Y]);
}

static void conv2d_end(op_params *p) {
    p->conv2d.batch = p->conv2d.out_channels = 1;
}

const op_kind conv2d_kind = {conv2d_sizes, conv2d_launch, conv2d_on_host, conv2d_reference, conv2d_end};
const op_kind biased_conv2d_kind = {biased_conv2d_sizes, conv2d_launch, conv2d_on_host, conv2d_reference,
                                    conv2d_end};

static op_sizes matmul_sizes(const op_params *p) {
    size_t m = p->matmul.m, n = p->matmul.n, line = bytes_of(p, p->matmul.k);
    return (op_sizes){{m * line, n * line, 0, m * n * SUM_BYTES},
                      {round_up(m, 16) * round_up(line, BLOCK), round_up(n, 16) * round_up(line, BLOCK), 0,
                       m * round_up(n, 16) * SUM_BYTES},
                      p->matmul};
}

static void matmul_end(op_params *p) {
    p->matmul.m = 1;
}

DEFINE_KIND(matmul, BINARY, false);

static op_sizes img2col_sizes(const op_params *p) {
    const ascsim_img2col_params *c = &p->img2col;
    return plane_sizes(p, c->batch, c->channels, &c->map,
                       pixels_out(&c->map, &c->window) * c->window.height * c->window.width);
}

static void img2col_end(op_params *p) {
    p->img2col.batch = 1;
    p->img2col.channels = 3;
}

DEFINE_KIND(img2col, UNARY, false);

static op_sizes pool2d_sizes(const op_params *p) {
    const ascsim_pool2d_params *c = &p->pool2d;
    return plane_sizes(p, c->batch, c->channels, &c->map, pixels_out(&c->map, &c->window));
}

static void pool2d_end(op_params *p) {
    p->pool2d.batch = 1;
    p->pool2d.channels = 3;
}

DEFINE_KIND(pool2d, UNARY, false);

static op_sizes same_on_both_sides(size_t x, size_t w, size_t y) {
    return (op_sizes){{x, w, 0, y}, {x, w, 0, y}};
}

static op_sizes pad_sizes(const op_params *p) {
    const ascsim_fmatrix *map = &p->pad.map;
    size_t pixel = bytes_of(p, p->pad.planes);
    return same_on_both_sides(pixel * map->height * map->width, 0,
                              pixel * pixels_out(map, &(ascsim_window){1, 1, 1, 1, 1, 1}));
}

static void pad_end(op_params *p) {
    p->pad.planes = 1;
}

DEFINE_KIND(pad, UNARY, false);

static op_sizes add_sizes(const op_params *p) {
    size_t bytes = bytes_of(p, p->add.count);
    return same_on_both_sides(bytes, bytes, bytes);
}

static void add_end(op_params *p) {
    p->add.count = MIN(p->add.count, 50000);
}

DEFINE_KIND(add, BINARY, false);

static op_sizes softmax_sizes(const op_params *p) {
    size_t row = bytes_of(p, p->softmax.length), host = p->softmax.rows * row,
           device = p->softmax.rows * round_up(row, BLOCK);
    return (op_sizes){{[OP_X] = host, [OP_Y] = host}, {[OP_X] = device, [OP_Y] = device}};
}

static void softmax_end(op_params *p) {
    p->softmax.rows = 2;
}

DEFINE_KIND(softmax, UNARY, true);
