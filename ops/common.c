#include "common.h"

#include <math.h>

enum {
    MAX_SIDE = 1 << 24,
    MAX_OUTPUT_PIXELS = 1 << 27
};

ascsim_value lowest_value(ascsim_dtype dtype) {
    return ascsim_value_of(dtype, -INFINITY);
}

static uint32_t output_size(uint64_t padded, uint32_t filter, uint32_t stride, uint32_t dilation) {
    uint64_t reach = span(1, stride, filter, dilation);
    return !filter || !stride || !dilation || reach > padded
               ? 0
               : (uint32_t)MIN((padded - reach) / stride + 1, UINT32_MAX);
}

uint32_t ascsim_output_height(const ascsim_fmatrix *map, const ascsim_window *window) {
    return output_size((uint64_t)map->top + map->height + map->bottom, window->height, window->stride_h,
                       window->dilation_h);
}

uint32_t ascsim_output_width(const ascsim_fmatrix *map, const ascsim_window *window) {
    return output_size((uint64_t)map->left + map->width + map->right, window->width, window->stride_w,
                       window->dilation_w);
}

bool check_window(const char *name, uint32_t batch, uint32_t channels, const ascsim_fmatrix *map,
                  const ascsim_window *window, ascsim_error *error) {
    const uint32_t sizes[] = {
        batch,         channels,         map->height,      map->width,         window->height,
        window->width, window->stride_h, window->stride_w, window->dilation_h, window->dilation_w};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        if (!sizes[i] || sizes[i] > MAX_SIDE)
            return fail(error, "%s needs every size, stride and dilation from 1 to %d", name, MAX_SIDE);
    if (MAX(MAX(map->top, map->bottom), MAX(map->left, map->right)) > MAX_SIDE)
        return fail(error, "%s takes pads of at most %d", name, MAX_SIDE);
    uint64_t pixels = (uint64_t)ascsim_output_height(map, window) * ascsim_output_width(map, window);
    if (!pixels)
        return fail(error, "the dilated filter is larger than the padded image");
    return pixels <= MAX_OUTPUT_PIXELS ||
           fail(error, "%s gives at most %d pixels an image", name, MAX_OUTPUT_PIXELS);
}
