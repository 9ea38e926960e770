/* Convolution as a matrix product: Load3D unfolds the image, and Mmad multiplies that by the weights. */
#include "unfold.h"

#include <math.h>
#include <stdlib.h>

typedef struct conv2d_job {
    unfolding image;
    cube_plan plan;
    uint32_t filters; /* rounded up to 16 */
    const void *w;
    void *y;
} conv2d_job;

static int64_t filter_groups(const conv2d_job *job) {
    return (int64_t)ceil_div(job->filters, job->plan.n);
}

static int64_t tile_count(const conv2d_job *job) {
    return unfold_tile_count(&job->image) * filter_groups(job);
}

static void convolve_tile(cube_core *core, const conv2d_job *job, pixel_tile tile, int64_t filter) {
    const unfolding *u = &job->image;
    const cube_plan *plan = &job->plan;
    uint32_t m = tile.rows * tile.columns, n = (uint32_t)MIN(plan->n, job->filters - filter);
    ascsim_tensor weights = ascsim_tensor_skip(ascsim_global_tensor(job->w, plan->dtype), filter * BLOCK);
    ascsim_tensor sum = ascsim_alloc_tensor(HERE, &core->co1, plan->accumulator);
    for (int64_t start = 0; start < unfold_depth(u);) {
        patch from = unfold_load_patch(core, u, tile, start);
        for (uint32_t k = 0; k < from.depth; k += plan->depth) {
            uint32_t depth = MIN(plan->depth, from.depth - k);
            unfold_blocks(core, u, &from, k, depth);
            cube_multiply(core, sum, ascsim_tensor_skip(weights, (start + k) * job->filters * BLOCK),
                          job->filters, m, n, depth, start + k == 0);
        }
        ascsim_free_tensor(HERE, &core->a1, from.map);
        start += from.depth;
    }
    int64_t pixels = (int64_t)u->out_height * u->out_width;
    int64_t corner =
        (tile.image * job->filters + filter) * pixels + (tile.y * u->out_width + tile.x) * FRACTAL_SIDE;
    cube_store(core, ascsim_tensor_at(ascsim_global_tensor(job->y, plan->accumulator), corner), pixels, sum,
               m, n);
}

static void conv2d_kernel(void *argument) {
    const conv2d_job *job = argument;
    cube_core core;
    cube_open(&core, &job->plan);
    unfold_start(&job->image);
    int64_t groups = filter_groups(job);
    for (int64_t index = ascsim_block_index; index < tile_count(job); index += ascsim_block_count)
        convolve_tile(&core, job, unfold_tile(&job->image, index / groups), index % groups * job->plan.n);
    cube_close(&core);
}

static bool plan_conv2d(conv2d_job *job, const ascsim_profile *profile, const ascsim_conv2d_params *p,
                        ascsim_error *error) {
    unfolding *u = &job->image;
    u->p = (ascsim_img2col_params){p->dtype, p->batch, p->channels, p->map, p->window, p->pad_bits};
    uint64_t pixels =
        (uint64_t)ascsim_output_height(&p->map, &p->window) * ascsim_output_width(&p->map, &p->window);
    if (!check_window("conv2d", p->batch, p->channels, &p->map, &p->window, error) ||
        !check_window("conv2d", p->batch, p->out_channels, &p->map, &p->window, error) ||
        !cube_plan_start(&job->plan, profile, "conv2d", p->dtype, pixels, p->out_channels, error) ||
        !unfold_plan(u, &job->plan, profile, "conv2d", error))
        return false;
    /* The ring pads the channels that only round up too, and infinity times their zero weights is NaN. */
    if (p->channels % c0_of(p->dtype) && isinf(ascsim_value_number((ascsim_value){p->dtype, p->pad_bits})))
        return fail(error, "with an infinite pad value, conv2d needs a multiple of %u channels",
                    c0_of(p->dtype));
    job->filters = (uint32_t)round_up(p->out_channels, FRACTAL_SIDE);
    cube_plan_depth(&job->plan, profile, (uint64_t)u->planes_in_l1 * u->window.height * u->window.width);
    return true;
}

bool ascsim_conv2d_launch(ascsim_device *device, const ascsim_conv2d_params *p, const void *x, const void *w,
                          void *y, ascsim_error *error) {
    conv2d_job job = {.image.x = x, .w = w, .y = y};
    return plan_conv2d(&job, ascsim_device_profile(device), p, error) &&
           launch_tiles(device, (ascsim_kernel){"conv2d", conv2d_kernel, ASCSIM_KERNEL_CUBE},
                        tile_count(&job), &job, error);
}

static char *host_weights(host_call *call, const ascsim_conv2d_params *p, size_t filters, const char *w) {
    size_t c0 = c0_of(p->dtype), taps = (size_t)p->window.height * p->window.width;
    char *weights =
        host_array(call, (double)taps * (double)ceil_div(p->channels, c0) * (double)filters * BLOCK, NULL);
    grouping one_tap = {p->dtype,
                        p->out_channels,
                        p->channels,
                        p->channels * taps,
                        taps,
                        c0,
                        taps * filters * c0,
                        filters - p->out_channels};
    for (size_t tap = 0; call->ok && tap < taps; tap++)
        host_pack(call, weights + tap * filters * BLOCK, w + tap * element_bytes(p->dtype), one_tap);
    return weights;
}

static char *host_bias(host_call *call, const ascsim_conv2d_params *p, const conv2d_job *job,
                       const void *bias) {
    ascsim_dtype accumulator = job->plan.accumulator;
    void *converted = new_array(job->filters, element_bytes(accumulator));
    for (size_t i = 0; i < p->out_channels; i++)
        ascsim_array_set(converted, i,
                         ascsim_value_of(accumulator, ascsim_value_number(ascsim_array_get(
                                                          bias, host_result_type(p->dtype), i))));
    char *global = host_array(call, (double)job->filters * element_bytes(accumulator), converted);
    free(converted);
    return global;
}

bool ascsim_conv2d(ascsim_device *device, const ascsim_conv2d_params *p, const void *x, const void *w,
                   const void *bias, void *y, ascsim_error *error) {
    conv2d_job job = {0};
    if (!plan_conv2d(&job, ascsim_device_profile(device), p, error))
        return false;
    ascsim_dtype accumulator = job.plan.accumulator;
    size_t pixels = (size_t)job.image.out_height * job.image.out_width,
           channel_bytes = pixels * element_bytes(accumulator);
    host_call call = {device, error, true};
    char *result = host_array(&call, (double)p->batch * job.filters * (double)channel_bytes, NULL);
    char *images = host_images(&call, x, p->dtype, p->batch, p->channels, &p->map);
    char *weights = host_weights(&call, p, job.filters, w);
    char *biases = bias ? host_bias(&call, p, &job, bias) : NULL;
    call.ok = call.ok && ascsim_conv2d_launch(device, p, images, weights, result, error) &&
              (!bias || ascsim_conv2d_bias_launch(device, p, biases, result, error));
    for (size_t n = 0; call.ok && n < p->batch; n++)
        host_unpack(&call, (char *)y + n * p->out_channels * channel_bytes,
                    result + n * job.filters * channel_bytes,
                    channel_planes(accumulator, p->out_channels, pixels, FRACTAL_SIDE));
    if (call.ok)
        widen_sums(y, accumulator, pixels * p->out_channels * p->batch);
    return host_finish(&call);
}
