/* Convolution as a matrix product. For each tile of the output, the input under it goes to L1 as a small
 * feature map with a pad ring of its own, Load3D unfolds that into L0A, and Mmad multiplies by the weights. */
#include "conv2d.h"

typedef struct tile {
    int64_t image, y, x, channel;
    uint32_t rows, columns, n;
    ascsim_tensor sum;
    bool started;
} tile;

/* The part of one axis that lies in the image, and the padding on each side of it. */
typedef struct clipped {
    uint32_t start, size, before, after;
} clipped;

static clipped clip(int64_t first, int64_t length, int64_t image_size) {
    int64_t start = MAX(first, 0), end = MIN(first + length, image_size);
    if (end <= start) /* all padding: a map needs one pixel, so it gets one that no window reaches */
        return (clipped){0, 1, (uint32_t)length, 0};
    return (clipped){(uint32_t)start, (uint32_t)(end - start), (uint32_t)(start - first), (uint32_t)(first + length - end)};
}

static ascsim_tensor load_map(cube_core *core, const conv2d_job *job, ascsim_tensor planes, uint32_t count, clipped y, clipped x) {
    const ascsim_fmatrix *image = &job->p.map;
    int64_t plane_blocks = (int64_t)image->height * image->width;
    ascsim_tensor src = ascsim_tensor_skip(planes, ((int64_t)y.start * image->width + x.start) * BLOCK);
    ascsim_tensor map = ascsim_alloc_tensor(HERE, &core->a1, job->p.dtype);
    if (x.size == image->width)
        cube_copy_in(core, map, src, count, y.size * x.size, plane_blocks);
    else
        for (int64_t plane = 0; plane < count; plane++)
            cube_copy_in(core, ascsim_tensor_skip(map, plane * y.size * x.size * BLOCK), ascsim_tensor_skip(src, plane * plane_blocks * BLOCK), y.size, x.size, image->width);
    ascsim_enque(HERE, &core->a1, map);
    return ascsim_deque(HERE, &core->a1, job->p.dtype);
}

/* Load3Dv1 moves 16 rows a call, from the window of their first pixel. */
static void unfold_v1(const conv2d_job *job, const tile *t, ascsim_tensor dst, ascsim_tensor map, const ascsim_load3d_setup *setup,
                      uint32_t first, uint32_t depth) {
    const ascsim_window *w = &job->window;
    for (uint32_t m = 0; m < t->rows * t->columns; m += FRACTAL_SIDE) {
        ascsim_load3d_walk walk = {.window = *w,
                                   .c1_index = first / (w->width * w->height),
                                   .fetch_filter_w = first % w->width,
                                   .fetch_filter_h = first / w->width % w->height,
                                   .left_top_w = (int32_t)(m % t->columns * w->stride_w - setup->fmatrix.left),
                                   .left_top_h = (int32_t)(m / t->columns * w->stride_h - setup->fmatrix.top),
                                   .jump_stride = 1,
                                   .repeats = depth};
        ascsim_load3d_v1(HERE, ascsim_tensor_skip(dst, (int64_t)m * depth * BLOCK), map, setup, &walk);
    }
}

/* Puts blocks `first` onwards of the img2col matrix into the a2 queue. */
static void unfold(cube_core *core, const conv2d_job *job, const tile *t, ascsim_tensor map, ascsim_fmatrix shape, uint32_t planes,
                   uint32_t first, uint32_t depth) {
    uint32_t c0 = c0_of(job->p.dtype), m = (uint32_t)round_up((uint64_t)t->rows * t->columns, FRACTAL_SIDE);
    ascsim_load3d_setup setup = {.set_fmatrix = true, .set_padding = false, .fmatrix = shape};
    ascsim_load3d_tile part = {job->window, planes * c0, .m_extent = m, .k_start = first * c0, .k_extent = depth * c0};
    ascsim_tensor a2 = ascsim_alloc_tensor(HERE, &core->a2, job->p.dtype);
    if (job->v1) {
        unfold_v1(job, t, a2, map, &setup, first, depth);
    } else if (job->with_stride) {
        ascsim_set_load_data_repeat_with_stride(HERE, (ascsim_load3d_repeat){.times = 1}, m / FRACTAL_SIDE);
        ascsim_load3d_v2_with_stride(HERE, a2, map, &setup, &part);
    } else {
        ascsim_load3d_v2(HERE, a2, map, &setup, &part);
    }
    ascsim_enque(HERE, &core->a2, a2);
}

/* Adds what `planes` planes give through the window, which starts at filter tap `tap`. */
static void add_planes(cube_core *core, const conv2d_job *job, tile *t, int64_t plane, uint32_t planes, int64_t tap) {
    const ascsim_conv2d_params *p = &job->p;
    const ascsim_window *w = &job->window, *filter = &p->window;
    clipped y = clip(t->y * filter->stride_h + tap / filter->width * filter->dilation_h - p->map.top,
                     (int64_t)span(t->rows, w->stride_h, w->height, w->dilation_h), p->map.height);
    clipped x = clip(t->x * filter->stride_w + tap % filter->width * filter->dilation_w - p->map.left,
                     (int64_t)span(t->columns, w->stride_w, w->width, w->dilation_w), p->map.width);
    int64_t first_pixel = (t->image * job->planes + plane) * p->map.height * p->map.width;
    ascsim_tensor map = load_map(core, job, ascsim_tensor_skip(ascsim_global_tensor(job->x, p->dtype), first_pixel * BLOCK), planes, y, x);
    ascsim_fmatrix shape = {y.size, x.size, x.before, x.after, y.before, y.after};
    ascsim_tensor weights = ascsim_global_tensor(job->w, p->dtype);
    for (uint32_t k = 0, total = planes * w->height * w->width; k < total; k += job->plan.depth) {
        uint32_t depth = MIN(job->plan.depth, total - k);
        int64_t block = plane * filter->height * filter->width + tap + k;
        unfold(core, job, t, map, shape, planes, k, depth);
        cube_multiply(core, t->sum, ascsim_tensor_skip(weights, (block * job->padded_out_channels + t->channel) * BLOCK),
                      job->padded_out_channels, t->rows * t->columns, t->n, depth, !t->started);
        t->started = true;
    }
    ascsim_free_tensor(HERE, &core->a1, map);
}

static tile find_tile(const conv2d_job *job, int64_t index) {
    int64_t groups = (int64_t)ceil_div(job->padded_out_channels, job->plan.n);
    int64_t across = (int64_t)ceil_div(job->out_width, job->columns), down = (int64_t)ceil_div(job->out_height, job->rows);
    tile t = {.image = index / groups / across / down,
              .y = index / groups / across % down * job->rows,
              .x = index / groups % across * job->columns,
              .channel = index % groups * job->plan.n};
    t.rows = (uint32_t)MIN(job->rows, job->out_height - t.y);
    t.columns = (uint32_t)MIN(job->columns, job->out_width - t.x);
    t.n = (uint32_t)MIN(job->plan.n, job->padded_out_channels - t.channel);
    return t;
}

void conv2d_kernel(void *argument) {
    const conv2d_job *job = argument;
    const ascsim_conv2d_params *p = &job->p;
    cube_core core;
    cube_open(&core, &job->plan);
    /* The raw register keeps all 32 bits on every product; the typed setter does not. */
    ascsim_set_pad_register(HERE, ascsim_pad_register_for((ascsim_value){p->dtype, p->pad_bits}), false);
    if (ascsim_profile_supports(ascsim_this_profile(), "SetLoadDataRepeat", NULL, 0))
        ascsim_set_load_data_repeat(HERE, (ascsim_load3d_repeat){.times = 1});
    if (ascsim_profile_supports(ascsim_this_profile(), "SetLoadDataBoundary", NULL, 0))
        ascsim_set_load_data_boundary(HERE, 0);

    int64_t pixels = (int64_t)job->out_height * job->out_width, taps = (int64_t)p->window.height * p->window.width;
    for (int64_t index = ascsim_block_index; index < (int64_t)conv2d_tile_count(job); index += ascsim_block_count) {
        tile t = find_tile(job, index);
        t.sum = ascsim_alloc_tensor(HERE, &core.co1, job->plan.accumulator);
        for (int64_t plane = 0; plane < job->planes; plane += job->planes_in_l1)
            for (int64_t tap = 0; tap < taps; tap += (int64_t)job->window.height * job->window.width)
                add_planes(&core, job, &t, plane, (uint32_t)MIN(job->planes_in_l1, job->planes - plane), tap);
        int64_t corner = (t.image * job->padded_out_channels + t.channel) * pixels + (t.y * job->out_width + t.x) * FRACTAL_SIDE;
        cube_store(&core, ascsim_tensor_at(ascsim_global_tensor(job->y, job->plan.accumulator), corner), pixels, t.sum, t.rows * t.columns, t.n);
    }
    cube_close(&core);
}
