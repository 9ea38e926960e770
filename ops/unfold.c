#include "unfold.h"

enum {
    MAX_PAD = 255,
    MAX_FILTER = 255,
    MAX_STRIDE = 63
};

/* How many planes of the input under a tile fit in L1; 0 if one load cannot describe it. */
static uint64_t planes_that_fit(const unfolding *u, const cube_plan *plan) {
    const ascsim_window *w = &u->window;
    const ascsim_fmatrix *map = &u->p.map;
    uint64_t height = span(u->rows, w->stride_h, w->height, w->dilation_h),
             width = span(u->columns, w->stride_w, w->width, w->dilation_w);
    uint64_t columns_a_plane = (uint64_t)w->height * w->width * c0_of(u->p.dtype);
    if (MAX(MAX(w->height, w->width), MAX(w->dilation_h, w->dilation_w)) > MAX_FILTER ||
        MIN(height, MAX(map->top, map->bottom)) > MAX_PAD || MIN(width, MAX(map->left, map->right)) > MAX_PAD)
        return 0;
    return MIN((plan->a1_bytes - FRACTAL) / (MIN(height, map->height) * MIN(width, map->width) * BLOCK),
               UINT16_MAX / columns_a_plane);
}

/* Starts from the tile that fills L0C, and halves it until its input fits. */
static bool choose_tile(unfolding *u, const cube_plan *plan) {
    bool far_w = u->window.stride_w > MAX_STRIDE, far_h = u->window.stride_h > MAX_STRIDE;
    u->window.stride_w = MIN(u->window.stride_w, MAX_STRIDE);
    u->window.stride_h = MIN(u->window.stride_h, MAX_STRIDE);
    u->columns = far_w ? 1 : MIN(u->out_width, plan->m);
    u->rows = far_h || u->columns < u->out_width ? 1 : MIN(u->out_height, plan->m / u->columns);
    while (!planes_that_fit(u, plan) && u->rows * u->columns > 1)
        *(u->rows > 1 ? &u->rows : &u->columns) /= 2;
    u->planes_in_l1 = (uint32_t)MIN(planes_that_fit(u, plan), u->planes);
    return u->planes_in_l1;
}

bool unfold_plan(unfolding *u, cube_plan *plan, const ascsim_profile *profile, const char *name,
                 ascsim_error *error) {
    const ascsim_img2col_params *p = &u->p;
    u->v1 = ascsim_profile_supports(profile, "LoadData.3d-v1", &p->dtype, 1);
    u->with_stride = ascsim_profile_supports(profile, "LoadDataWithStride", &p->dtype, 1);
    if (!u->v1 && !ascsim_profile_supports(profile, "LoadData.3d-v2.l0a", &p->dtype, 1))
        return fail(error, "%s has no Load3D for %s, which %s needs [unsupported-api]",
                    ascsim_profile_id(profile), ascsim_dtype_name(p->dtype), name);
    u->out_height = ascsim_output_height(&p->map, &p->window);
    u->out_width = ascsim_output_width(&p->map, &p->window);
    u->planes = (uint32_t)ceil_div(p->channels, c0_of(p->dtype));
    u->window = p->window;
    if (!choose_tile(u, plan)) {
        u->window = (ascsim_window){1, 1, p->window.stride_w, p->window.stride_h, 1, 1};
        if (!choose_tile(u, plan))
            return fail(error, "L1 is too small for %s", name);
        u->planes_in_l1 = 1; /* so that the taps of a plane still come before the next plane */
    }
    plan->m = (uint32_t)round_up((uint64_t)u->rows * u->columns, FRACTAL_SIDE);
    return true;
}

void unfold_start(const unfolding *u) {
    /* The raw register keeps all 32 bits on every product; the typed setter does not. */
    ascsim_set_pad_register(HERE, ascsim_pad_register_for((ascsim_value){u->p.dtype, u->p.pad_bits}), false);
    if (ascsim_profile_supports(ascsim_this_profile(), "SetLoadDataRepeat", NULL, 0))
        ascsim_set_load_data_repeat(HERE, (ascsim_load3d_repeat){.times = 1});
    if (ascsim_profile_supports(ascsim_this_profile(), "SetLoadDataBoundary", NULL, 0))
        ascsim_set_load_data_boundary(HERE, 0);
}

int64_t unfold_tile_count(const unfolding *u) {
    return (int64_t)(u->p.batch * ceil_div(u->out_height, u->rows) * ceil_div(u->out_width, u->columns));
}

pixel_tile unfold_tile(const unfolding *u, int64_t index) {
    int64_t across = (int64_t)ceil_div(u->out_width, u->columns),
            down = (int64_t)ceil_div(u->out_height, u->rows);
    pixel_tile t = {.image = index / across / down,
                    .y = index / across % down * u->rows,
                    .x = index % across * u->columns};
    t.rows = (uint32_t)MIN(u->rows, u->out_height - t.y);
    t.columns = (uint32_t)MIN(u->columns, u->out_width - t.x);
    return t;
}

int64_t unfold_depth(const unfolding *u) {
    return (int64_t)u->planes * u->p.window.height * u->p.window.width;
}

/* The part of one axis that lies in the image, and the padding on each side of it. */
typedef struct clipped {
    uint32_t start, size, before, after;
} clipped;

static clipped clip(int64_t first, int64_t length, int64_t image_size) {
    int64_t start = MAX(first, 0), end = MIN(first + length, image_size);
    if (end <= start) /* all padding: a map needs one pixel, so it gets one that no window reaches */
        return (clipped){0, 1, (uint32_t)length, 0};
    return (clipped){(uint32_t)start, (uint32_t)(end - start), (uint32_t)(start - first),
                     (uint32_t)(first + length - end)};
}

static ascsim_tensor load_map(cube_core *core, const unfolding *u, int64_t first_plane, uint32_t count,
                              clipped y, clipped x) {
    const ascsim_fmatrix *image = &u->p.map;
    int64_t plane_blocks = (int64_t)image->height * image->width;
    ascsim_tensor src =
        ascsim_tensor_skip(ascsim_global_tensor(u->x, u->p.dtype),
                           (first_plane * plane_blocks + (int64_t)y.start * image->width + x.start) * BLOCK);
    ascsim_tensor map = ascsim_alloc_tensor(HERE, &core->a1, u->p.dtype);
    if (x.size == image->width)
        cube_copy_in(core, map, src, count, y.size * x.size, plane_blocks);
    else
        for (int64_t plane = 0; plane < count; plane++)
            cube_copy_in(core, ascsim_tensor_skip(map, plane * y.size * x.size * BLOCK),
                         ascsim_tensor_skip(src, plane * plane_blocks * BLOCK), y.size, x.size, image->width);
    ascsim_enque(HERE, &core->a1, map);
    return ascsim_deque(HERE, &core->a1, u->p.dtype);
}

patch unfold_load_patch(cube_core *core, const unfolding *u, pixel_tile tile, int64_t start) {
    const ascsim_window *w = &u->window, *filter = &u->p.window;
    const ascsim_fmatrix *image = &u->p.map;
    int64_t taps = (int64_t)filter->height * filter->width, plane = start / taps, tap = start % taps;
    clipped y = clip(tile.y * filter->stride_h + tap / filter->width * filter->dilation_h - image->top,
                     (int64_t)span(tile.rows, w->stride_h, w->height, w->dilation_h), image->height);
    clipped x = clip(tile.x * filter->stride_w + tap % filter->width * filter->dilation_w - image->left,
                     (int64_t)span(tile.columns, w->stride_w, w->width, w->dilation_w), image->width);
    uint32_t planes = (uint32_t)MIN(u->planes_in_l1, u->planes - plane);
    return (patch){.tile = tile,
                   .map = load_map(core, u, tile.image * u->planes + plane, planes, y, x),
                   .shape = {y.size, x.size, x.before, x.after, y.before, y.after},
                   .planes = planes,
                   .depth = planes * w->height * w->width,
                   .start = start};
}

/* Load3Dv1 moves 16 rows a call, from the window of their first pixel. */
static void unfold_v1(const unfolding *u, const patch *from, ascsim_tensor dst,
                      const ascsim_load3d_setup *setup, uint32_t first, uint32_t depth) {
    const ascsim_window *w = &u->window;
    const pixel_tile *t = &from->tile;
    for (uint32_t m = 0; m < t->rows * t->columns; m += FRACTAL_SIDE) {
        ascsim_load3d_walk walk = {.window = *w,
                                   .c1_index = first / (w->width * w->height),
                                   .fetch_filter_w = first % w->width,
                                   .fetch_filter_h = first / w->width % w->height,
                                   .left_top_w =
                                       (int32_t)(m % t->columns * w->stride_w - setup->fmatrix.left),
                                   .left_top_h = (int32_t)(m / t->columns * w->stride_h - setup->fmatrix.top),
                                   .jump_stride = 1,
                                   .repeats = depth};
        ascsim_load3d_v1(HERE, ascsim_tensor_skip(dst, (int64_t)m * depth * BLOCK), from->map, setup, &walk);
    }
}

void unfold_blocks(cube_core *core, const unfolding *u, const patch *from, uint32_t first, uint32_t depth) {
    uint32_t c0 = c0_of(u->p.dtype),
             m = (uint32_t)round_up((uint64_t)from->tile.rows * from->tile.columns, FRACTAL_SIDE);
    ascsim_load3d_setup setup = {.set_fmatrix = true, .set_padding = false, .fmatrix = from->shape};
    ascsim_load3d_tile part = {u->window, from->planes * c0, .m_extent = m, .k_start = first * c0,
                               .k_extent = depth * c0};
    ascsim_tensor a2 = ascsim_alloc_tensor(HERE, &core->a2, u->p.dtype);
    if (u->v1) {
        unfold_v1(u, from, a2, &setup, first, depth);
    } else if (u->with_stride) {
        ascsim_set_load_data_repeat_with_stride(HERE, (ascsim_load3d_repeat){.times = 1}, m / FRACTAL_SIDE);
        ascsim_load3d_v2_with_stride(HERE, a2, from->map, &setup, &part);
    } else {
        ascsim_load3d_v2(HERE, a2, from->map, &setup, &part);
    }
    ascsim_enque(HERE, &core->a2, a2);
}
