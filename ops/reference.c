/* What each operator computes, element by element. Sums keep the kernels' order, so that they agree to the
 * bit. */
#include "common.h"

#include <math.h>

static double number_at(const void *array, ascsim_dtype dtype, size_t index) {
    return ascsim_value_number(ascsim_array_get(array, dtype, index));
}

/* A sum of products as the cube unit forms it. */
typedef struct accumulator {
    float real;
    int64_t whole;
} accumulator;

static void accumulate(accumulator *sum, ascsim_value a, ascsim_value b) {
    if (ascsim_dtype_is_integer(a.dtype))
        sum->whole += (int64_t)(int8_t)a.bits * (int8_t)b.bits;
    else
        sum->real = fmaf((float)ascsim_value_number(a), (float)ascsim_value_number(b), sum->real);
}

static ascsim_value accumulated(const accumulator *sum, ascsim_dtype dtype) {
    return ascsim_value_of(host_result_type(dtype),
                           ascsim_dtype_is_integer(dtype) ? (double)sum->whole : sum->real);
}

static ascsim_value sum_of(ascsim_value a, ascsim_value b) {
    if (ascsim_dtype_is_integer(a.dtype))
        return (ascsim_value){a.dtype, (a.bits + b.bits) & UINT64_MAX >> (64 - ascsim_dtype_bits(a.dtype))};
    return ascsim_value_of(a.dtype, ascsim_value_number(a) + ascsim_value_number(b));
}

/* A window sliding over planes of pixels. */
typedef struct scene {
    const void *x;
    const ascsim_fmatrix *map;
    const ascsim_window *window;
    ascsim_value pad;
    size_t width, pixels, taps; /* of the output, and of the window */
} scene;

static scene scene_of(const void *x, const ascsim_fmatrix *map, const ascsim_window *window,
                      ascsim_value pad) {
    size_t width = ascsim_output_width(map, window);
    return (scene){x,
                   map,
                   window,
                   pad,
                   width,
                   width * ascsim_output_height(map, window),
                   (size_t)window->height * window->width};
}

/* The place in its plane that a tap of an output pixel sees, or -1 for padding. */
static int64_t place_seen(const scene *s, size_t pixel, size_t tap) {
    const ascsim_window *w = s->window;
    uint64_t row = pixel / s->width * w->stride_h + tap / w->width * w->dilation_h - s->map->top;
    uint64_t column = pixel % s->width * w->stride_w + tap % w->width * w->dilation_w - s->map->left;
    return row < s->map->height && column < s->map->width ? (int64_t)(row * s->map->width + column) : -1;
}

static ascsim_value value_at(const scene *s, size_t plane, int64_t place) {
    return place < 0 ? s->pad
                     : ascsim_array_get(s->x, s->pad.dtype, plane * s->map->height * s->map->width + place);
}

/* By group of C0 channels, then by tap, then by channel. */
static ascsim_value convolve(const ascsim_conv2d_params *p, const scene *s, const void *w, size_t image,
                             size_t filter, size_t pixel) {
    accumulator sum = {0};
    for (size_t first = 0, c0 = c0_of(p->dtype); first < p->channels; first += c0)
        for (size_t tap = 0; tap < s->taps; tap++) {
            int64_t place = place_seen(s, pixel, tap);
            for (size_t c = first; c < MIN(first + c0, p->channels); c++)
                accumulate(&sum, value_at(s, image * p->channels + c, place),
                           ascsim_array_get(w, p->dtype, (filter * p->channels + c) * s->taps + tap));
        }
    return accumulated(&sum, p->dtype);
}

void ascsim_conv2d_reference(const ascsim_conv2d_params *p, const void *x, const void *w, const void *bias,
                             void *y) {
    scene s = scene_of(x, &p->map, &p->window, (ascsim_value){p->dtype, p->pad_bits});
    for (size_t i = 0; i < s.pixels * p->out_channels * p->batch; i++) {
        size_t filter = i / s.pixels % p->out_channels;
        ascsim_value sum = convolve(p, &s, w, i / s.pixels / p->out_channels, filter, i % s.pixels);
        ascsim_array_set(y, i, bias ? sum_of(sum, ascsim_array_get(bias, sum.dtype, filter)) : sum);
    }
}

void ascsim_matmul_reference(const ascsim_matmul_params *p, const void *a, const void *b, void *c) {
    for (size_t i = 0; i < p->m; i++)
        for (size_t j = 0; j < p->n; j++) {
            accumulator sum = {0};
            for (size_t k = 0; k < p->k; k++)
                accumulate(&sum, ascsim_array_get(a, p->dtype, i * p->k + k),
                           ascsim_array_get(b, p->dtype, k * p->n + j));
            ascsim_array_set(c, i * p->n + j, accumulated(&sum, p->dtype));
        }
}

void ascsim_img2col_reference(const ascsim_img2col_params *p, const void *x, void *y) {
    scene s = scene_of(x, &p->map, &p->window, (ascsim_value){p->dtype, p->pad_bits});
    for (size_t row = 0; row < s.taps * p->channels * p->batch; row++)
        for (size_t pixel = 0; pixel < s.pixels; pixel++)
            ascsim_array_set(y, row * s.pixels + pixel,
                             value_at(&s, row / s.taps, place_seen(&s, pixel, row % s.taps)));
}

/* Integers are compared as bits, since a double would round the widest. NaN wins, and +0 is above -0. */
static bool is_above(ascsim_value a, ascsim_value b) {
    if (ascsim_dtype_is_integer(a.dtype)) {
        uint64_t sign = (uint64_t)ascsim_dtype_is_signed(a.dtype) << (ascsim_dtype_bits(a.dtype) - 1);
        return (a.bits ^ sign) > (b.bits ^ sign);
    }
    double x = ascsim_value_number(a), y = ascsim_value_number(b);
    return isnan(x) || x > y || (x == y && !signbit(x));
}

static ascsim_value maximum(const scene *s, size_t plane, size_t pixel) {
    ascsim_value highest = s->pad;
    for (size_t tap = 0; tap < s->taps; tap++) {
        ascsim_value value = value_at(s, plane, place_seen(s, pixel, tap));
        highest = is_above(value, highest) ? value : highest;
    }
    return highest;
}

static ascsim_value average(const scene *s, size_t plane, size_t pixel, bool count_padding) {
    float sum = 0;
    size_t count = 0;
    for (size_t tap = 0; tap < s->taps; tap++) {
        int64_t place = place_seen(s, pixel, tap);
        sum += (float)ascsim_value_number(value_at(s, plane, place));
        count += count_padding || place >= 0;
    }
    return ascsim_value_of(s->pad.dtype, sum / (float)MAX(count, 1));
}

void ascsim_pool2d_reference(const ascsim_pool2d_params *p, const void *x, void *y) {
    bool max = p->pooling == ASCSIM_POOL_MAX;
    scene s = scene_of(x, &p->map, &p->window, max ? lowest_value(p->dtype) : (ascsim_value){p->dtype, 0});
    for (size_t plane = 0; plane < (size_t)p->batch * p->channels; plane++)
        for (size_t pixel = 0; pixel < s.pixels; pixel++)
            ascsim_array_set(y, plane * s.pixels + pixel,
                             max ? maximum(&s, plane, pixel)
                                 : average(&s, plane, pixel, p->pooling == ASCSIM_POOL_AVERAGE));
}

void ascsim_pad_reference(const ascsim_pad_params *p, const void *x, void *y) {
    scene s = scene_of(x, &p->map, &(ascsim_window){1, 1, 1, 1, 1, 1}, p->value);
    for (size_t plane = 0; plane < p->planes; plane++)
        for (size_t pixel = 0; pixel < s.pixels; pixel++)
            ascsim_array_set(y, plane * s.pixels + pixel, value_at(&s, plane, place_seen(&s, pixel, 0)));
}

void ascsim_add_reference(const ascsim_add_params *p, const void *a, const void *b, void *c) {
    for (size_t i = 0; i < p->count; i++)
        ascsim_array_set(c, i, sum_of(ascsim_array_get(a, p->dtype, i), ascsim_array_get(b, p->dtype, i)));
}

/* In double, so the kernel agrees only within rounding. */
void ascsim_softmax_reference(const ascsim_softmax_params *p, const void *x, void *y) {
    for (size_t row = 0; row < p->rows; row++) {
        size_t first = row * p->length, end = first + p->length;
        double max = -INFINITY, sum = 0;
        for (size_t i = first; i < end; i++)
            max = fmax(max, number_at(x, p->dtype, i));
        for (size_t i = first; i < end; i++)
            sum += exp(number_at(x, p->dtype, i) - max);
        for (size_t i = first; i < end; i++)
            ascsim_array_set(y, i, ascsim_value_of(p->dtype, exp(number_at(x, p->dtype, i) - max) / sum));
    }
}
