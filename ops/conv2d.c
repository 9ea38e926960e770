/* conv2d on the host: its tiling, its layouts and its reference. */
#include "conv2d.h"

#include <math.h>

enum { MAX_PAD = 255, MAX_FILTER = 255, MAX_STRIDE = 63, MAX_SIDE = 1 << 24, MAX_OUTPUT_PIXELS = 1 << 27 };

static uint32_t output_size(uint64_t padded, uint32_t filter, uint32_t stride, uint32_t dilation) {
    uint64_t reach = span(1, stride, filter, dilation);
    return !filter || !stride || !dilation || reach > padded ? 0 : (uint32_t)((padded - reach) / stride + 1);
}

uint32_t ascsim_output_height(const ascsim_fmatrix *map, const ascsim_window *w) {
    return output_size((uint64_t)map->top + map->height + map->bottom, w->height, w->stride_h, w->dilation_h);
}

uint32_t ascsim_output_width(const ascsim_fmatrix *map, const ascsim_window *w) {
    return output_size((uint64_t)map->left + map->width + map->right, w->width, w->stride_w, w->dilation_w);
}

/* How many planes of the input under a tile fit in L1; 0 if one load cannot describe it. */
static uint64_t planes_that_fit(const conv2d_job *job) {
    const ascsim_window *w = &job->window;
    const ascsim_fmatrix *map = &job->p.map;
    uint64_t height = span(job->rows, w->stride_h, w->height, w->dilation_h), width = span(job->columns, w->stride_w, w->width, w->dilation_w);
    uint64_t columns_a_plane = (uint64_t)w->height * w->width * c0_of(job->p.dtype);
    if (MAX(MAX(w->height, w->width), MAX(w->dilation_h, w->dilation_w)) > MAX_FILTER ||
        MIN(height, MAX(map->top, map->bottom)) > MAX_PAD || MIN(width, MAX(map->left, map->right)) > MAX_PAD)
        return 0;
    return MIN((job->plan.a1_bytes - FRACTAL) / (MIN(height, map->height) * MIN(width, map->width) * BLOCK), UINT16_MAX / columns_a_plane);
}

/* Starts from the tile that fills L0C, and halves it until its input fits. */
static bool choose_tile(conv2d_job *job) {
    bool far_w = job->window.stride_w > MAX_STRIDE, far_h = job->window.stride_h > MAX_STRIDE;
    job->window.stride_w = MIN(job->window.stride_w, MAX_STRIDE);
    job->window.stride_h = MIN(job->window.stride_h, MAX_STRIDE);
    job->columns = far_w ? 1 : MIN(job->out_width, job->plan.m);
    job->rows = far_h || job->columns < job->out_width ? 1 : MIN(job->out_height, job->plan.m / job->columns);
    while (!planes_that_fit(job) && job->rows * job->columns > 1)
        *(job->rows > 1 ? &job->rows : &job->columns) /= 2;
    job->planes_in_l1 = (uint32_t)MIN(planes_that_fit(job), job->planes);
    return job->planes_in_l1;
}

static bool check_shape(const ascsim_conv2d_params *p, ascsim_error *error) {
    const uint32_t sizes[] = {p->batch,         p->channels,        p->out_channels,    p->map.height,        p->map.width,        p->window.height,
                              p->window.width, p->window.stride_h, p->window.stride_w, p->window.dilation_h, p->window.dilation_w};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        if (!sizes[i] || sizes[i] > MAX_SIDE || MAX(MAX(p->map.top, p->map.bottom), MAX(p->map.left, p->map.right)) > MAX_SIDE)
            return fail(error, "conv2d needs every size, stride and dilation from 1 to %d, and pads up to that", MAX_SIDE);
    uint64_t pixels = (uint64_t)ascsim_output_height(&p->map, &p->window) * ascsim_output_width(&p->map, &p->window);
    if (!pixels)
        return fail(error, "the dilated filter is larger than the padded image");
    return pixels <= MAX_OUTPUT_PIXELS || fail(error, "conv2d gives at most %d pixels an image", MAX_OUTPUT_PIXELS);
}

static bool plan_conv2d(conv2d_job *job, const ascsim_profile *profile, const ascsim_conv2d_params *p, ascsim_error *error) {
    job->p = *p;
    job->out_height = ascsim_output_height(&p->map, &p->window);
    job->out_width = ascsim_output_width(&p->map, &p->window);
    job->v1 = ascsim_profile_supports(profile, "LoadData.3d-v1", &p->dtype, 1);
    job->with_stride = ascsim_profile_supports(profile, "LoadDataWithStride", &p->dtype, 1);
    if (!check_shape(p, error) || !cube_plan_start(&job->plan, profile, "conv2d", p->dtype, (uint64_t)job->out_height * job->out_width, p->out_channels, error))
        return false;
    if (!job->v1 && !ascsim_profile_supports(profile, "LoadData.3d-v2.l0a", &p->dtype, 1))
        return fail(error, "%s has no Load3D for %s, which conv2d needs [unsupported-api]", ascsim_profile_id(profile), ascsim_dtype_name(p->dtype));
    /* The ring pads the channels that only round up too, and infinity times their zero weights is NaN. */
    if (p->channels % c0_of(p->dtype) && isinf(ascsim_value_number((ascsim_value){p->dtype, p->pad_bits})))
        return fail(error, "with an infinite pad value, conv2d needs a multiple of %u channels", c0_of(p->dtype));
    job->planes = (uint32_t)ceil_div(p->channels, c0_of(p->dtype));
    job->padded_out_channels = (uint32_t)round_up(p->out_channels, FRACTAL_SIDE);
    job->window = p->window;
    if (!choose_tile(job)) {
        job->window = (ascsim_window){1, 1, p->window.stride_w, p->window.stride_h, 1, 1};
        if (!choose_tile(job))
            return fail(error, "L1 is too small for conv2d");
        job->planes_in_l1 = 1; /* so that the taps of a plane are still summed before the next plane */
    }
    job->plan.m = (uint32_t)round_up((uint64_t)job->rows * job->columns, FRACTAL_SIDE);
    cube_plan_depth(&job->plan, profile, (uint64_t)job->planes_in_l1 * job->window.height * job->window.width);
    return true;
}

bool ascsim_conv2d_launch(ascsim_device *device, const ascsim_conv2d_params *p, const void *x, const void *w, void *y, ascsim_error *error) {
    conv2d_job job = {.x = x, .w = w, .y = y};
    return plan_conv2d(&job, ascsim_device_profile(device), p, error) &&
           launch_tiles(device, (ascsim_kernel){"conv2d", conv2d_kernel, ASCSIM_KERNEL_CUBE}, conv2d_tile_count(&job), &job, error);
}

bool ascsim_conv2d(ascsim_device *device, const ascsim_conv2d_params *p, const void *x, const void *w, void *y, ascsim_error *error) {
    conv2d_job job = {0};
    if (!plan_conv2d(&job, ascsim_device_profile(device), p, error))
        return false;
    size_t size = element_bytes(p->dtype), c0 = c0_of(p->dtype), out_size = element_bytes(job.plan.accumulator);
    size_t pixels = (size_t)p->map.height * p->map.width, taps = (size_t)p->window.height * p->window.width;
    size_t outputs = (size_t)job.out_height * job.out_width, filters = job.padded_out_channels;
    staged images = {0}, weights = {0}, result = {0};
    bool ok = (stage_open(&images, device, (double)pixels * job.planes * p->batch * BLOCK + ASCSIM_OP_SLACK) &&
               stage_open(&weights, device, (double)taps * job.planes * (double)filters * BLOCK + ASCSIM_OP_SLACK) &&
               stage_open(&result, device, (double)outputs * p->batch * (double)(filters * out_size))) ||
              fail_with_diagnostic(device, error);
    for (size_t n = 0; ok && n < p->batch; n++)
        pack(images.host + n * job.planes * pixels * BLOCK, (const char *)x + n * p->channels * pixels * size, p->dtype,
             (grouping){pixels, p->channels, 1, pixels, c0, pixels * c0});
    for (size_t tap = 0; ok && tap < taps; tap++)
        pack(weights.host + tap * filters * BLOCK, (const char *)w + tap * size, p->dtype,
             (grouping){p->out_channels, p->channels, p->channels * taps, taps, c0, taps * filters * c0});
    ok = ok && stage_upload(&images, device) && stage_upload(&weights, device) &&
         ascsim_conv2d_launch(device, p, images.global, weights.global, result.global, error) && stage_download(&result, device);
    for (size_t n = 0; ok && n < p->batch; n++)
        unpack((uint32_t *)y + n * p->out_channels * outputs, host_result_type(p->dtype), result.host + n * filters * outputs * out_size,
               job.plan.accumulator, (grouping){outputs, p->out_channels, 1, outputs, FRACTAL_SIDE, outputs * FRACTAL_SIDE});
    stage_close(&images, device);
    stage_close(&weights, device);
    stage_close(&result, device);
    return ok;
}

/* Sums in the kernel's order, so that floats agree to the bit: by plane, then by tap, then by channel. */
static ascsim_value output_at(const ascsim_conv2d_params *p, const void *x, const void *w, size_t image, size_t filter, int64_t row, int64_t column) {
    const ascsim_window *window = &p->window;
    size_t c0 = c0_of(p->dtype), taps = (size_t)window->height * window->width;
    accumulator sum = {0};
    for (size_t first = 0; first < p->channels; first += c0)
        for (size_t tap = 0; tap < taps; tap++) {
            uint64_t h = row * window->stride_h + tap / window->width * window->dilation_h - p->map.top;
            uint64_t v = column * window->stride_w + tap % window->width * window->dilation_w - p->map.left;
            for (size_t c = first; c < MIN(first + c0, p->channels); c++)
                accumulate(&sum,
                           h < p->map.height && v < p->map.width
                               ? ascsim_array_get(x, p->dtype, ((image * p->channels + c) * p->map.height + h) * p->map.width + v)
                               : (ascsim_value){p->dtype, p->pad_bits},
                           ascsim_array_get(w, p->dtype, (filter * p->channels + c) * taps + tap));
        }
    return accumulated(&sum, p->dtype);
}

void ascsim_conv2d_reference(const ascsim_conv2d_params *p, const void *x, const void *w, void *y) {
    size_t height = ascsim_output_height(&p->map, &p->window), width = ascsim_output_width(&p->map, &p->window);
    for (size_t i = 0; i < (size_t)p->batch * p->out_channels * height * width; i++)
        ascsim_array_set(y, i, output_at(p, x, w, i / width / height / p->out_channels, i / width / height % p->out_channels,
                                         (int64_t)(i / width % height), (int64_t)(i % width)));
}
