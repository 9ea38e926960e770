/* Max and average pooling. A pixel is one block, with a channel in each lane. For each tap of the window, a
 * strided copy brings the pixel that each output of a tile sees, and one vector instruction combines them. */
#include "vector.h"

enum {
    COLUMNS,
    ROWS,
    PLANES,
    AXES
};

/* How the window slides along one axis. Along the planes, it has one tap and no padding. */
typedef struct slide {
    int64_t inputs, outputs, taps, stride, dilation, before;
    int64_t tile; /* outputs */
} slide;

typedef struct pool_job {
    vector_plan plan;
    ascsim_pooling pooling;
    slide axes[AXES];
    const void *x;
    void *y;
} pool_job;

typedef struct range {
    int64_t first, count;
} range;

/* One loop of a copy. Steps count blocks. */
typedef struct copy_loop {
    int64_t count, dst_step, src_step;
} copy_loop;

/* Which of the places start, start + step and so on, `count` in all, lie between 0 and `size`. */
static range inside(int64_t start, int64_t step, int64_t count, int64_t size) {
    int64_t first = start < 0 ? (-start + step - 1) / step : 0;
    int64_t end = start + (count - 1) * step < size ? count : (MAX(size - start, 0) + step - 1) / step;
    return (range){first, MAX(end - first, 0)};
}

static int64_t input_place(const slide *s, int64_t output, int64_t tap) {
    return output * s->stride + tap * s->dilation - s->before;
}

/* DataCopy has one loop of its own, which takes the longest of these that it can. */
static void copy_box(ascsim_tensor dst, ascsim_tensor src, copy_loop loops[AXES]) {
    int64_t run = 1;
    if (loops[COLUMNS].src_step == 1) {
        run = loops[COLUMNS].count;
        loops[COLUMNS].count = 1;
    }
    copy_loop none = {1, run, run}, *own = &none;
    for (int axis = 0; axis < AXES; axis++)
        if (loops[axis].count > own->count && loops[axis].src_step - run <= UINT16_MAX)
            own = &loops[axis];
    ascsim_bursts bursts = {(uint32_t)own->count, (uint32_t)run, (uint32_t)(own->src_step - run),
                            (uint32_t)(own->dst_step - run)};
    own->count = 1;
    const copy_loop *planes = &loops[PLANES], *rows = &loops[ROWS], *columns = &loops[COLUMNS];
    for (int64_t p = 0; p < planes->count; p++)
        for (int64_t r = 0; r < rows->count; r++)
            for (int64_t c = 0; c < columns->count; c++)
                ascsim_data_copy_bursts(
                    HERE,
                    ascsim_tensor_skip(
                        dst, (p * planes->dst_step + r * rows->dst_step + c * columns->dst_step) * BLOCK),
                    ascsim_tensor_skip(
                        src, (p * planes->src_step + r * rows->src_step + c * columns->src_step) * BLOCK),
                    bursts);
}

/* What changes neither a maximum nor a sum. */
static ascsim_value neutral(const pool_job *job, ascsim_dtype dtype) {
    return job->pooling == ASCSIM_POOL_MAX ? lowest_value(dtype) : (ascsim_value){dtype, 0};
}

static int64_t tile_elements(const pool_job *job, const range tile[AXES]) {
    return tile[PLANES].count * tile[ROWS].count * tile[COLUMNS].count * c0_of(job->plan.dtype);
}

static void combine_tap(vector_port *in, const pool_job *job, ascsim_tensor result, const range tile[AXES],
                        const int64_t tap[AXES]) {
    copy_loop loops[AXES];
    int64_t dst_start = 0, src_start = 0, dst_step = 1, src_step = 1, count = tile_elements(job, tile);
    bool padded = false;
    for (int axis = 0; axis < AXES; axis++) {
        const slide *s = &job->axes[axis];
        int64_t place = input_place(s, tile[axis].first, tap[axis]);
        range real = inside(place, s->stride, tile[axis].count, s->inputs);
        if (!real.count)
            return;
        padded |= real.count < tile[axis].count;
        loops[axis] = (copy_loop){real.count, dst_step, src_step * s->stride};
        dst_start += real.first * dst_step;
        src_start += (place + real.first * s->stride) * src_step;
        dst_step *= tile[axis].count;
        src_step *= s->inputs;
    }
    ascsim_tensor pixels = port_take(in);
    if (padded) {
        vector_fill(&job->plan, pixels, neutral(job, job->plan.dtype), count);
        ascsim_order_pipes(HERE, ASCSIM_PIPE_V, ASCSIM_PIPE_MTE2);
    }
    copy_box(ascsim_tensor_skip(pixels, dst_start * BLOCK),
             ascsim_tensor_skip(ascsim_global_tensor(job->x, job->plan.dtype), src_start * BLOCK), loops);
    ascsim_binary(HERE, job->pooling == ASCSIM_POOL_MAX ? ASCSIM_MAX : ASCSIM_ADD, result, result,
                  port_receive(in, count), ASCSIM_COUNT(count));
    vector_barrier();
    port_release(in);
}

static int64_t counted_taps(const pool_job *job, int axis, int64_t output) {
    const slide *s = &job->axes[axis];
    return job->pooling == ASCSIM_POOL_AVERAGE
               ? s->taps
               : inside(input_place(s, output, 0), s->dilation, s->taps, s->inputs).count;
}

/* Fills `divisors` for each pixel of the tile, a run of equal ones at a time. */
static void find_divisors(const pool_job *job, ascsim_tensor divisors, const range tile[AXES]) {
    int64_t c0 = c0_of(job->plan.dtype), done = 0, run = 0, previous = 0;
    for (int64_t line = 0; line < tile[PLANES].count * tile[ROWS].count; line++) {
        int64_t rows = counted_taps(job, ROWS, tile[ROWS].first + line % tile[ROWS].count);
        for (int64_t column = 0; column < tile[COLUMNS].count; column++, run += c0) {
            int64_t divisor = MAX(rows * counted_taps(job, COLUMNS, tile[COLUMNS].first + column), 1);
            if (run && divisor != previous) {
                vector_fill(&job->plan, ascsim_tensor_at(divisors, done),
                            ascsim_value_of(ASCSIM_FLOAT, (double)previous), run);
                done += run;
                run = 0;
            }
            previous = divisor;
        }
    }
    vector_fill(&job->plan, ascsim_tensor_at(divisors, done), ascsim_value_of(ASCSIM_FLOAT, (double)previous),
                run);
}

/* The taps along one axis from the first to the last that some output of the tile has inside the image. */
static range live_taps(const slide *s, range outputs) {
    return inside(input_place(s, outputs.first + outputs.count - 1, 0), s->dilation, s->taps,
                  s->inputs + (outputs.count - 1) * s->stride);
}

static int64_t tiles_along(const slide *s) {
    return (int64_t)ceil_div(s->outputs, s->tile);
}

static int64_t tile_count(const pool_job *job) {
    return tiles_along(&job->axes[PLANES]) * tiles_along(&job->axes[ROWS]) * tiles_along(&job->axes[COLUMNS]);
}

/* Returns the tile's first pixel in the output, where its pixels follow one another. */
static int64_t find_tile(const pool_job *job, int64_t index, range tile[AXES]) {
    int64_t pixel = 0, step = 1;
    for (int axis = 0; axis < AXES; axis++) {
        const slide *s = &job->axes[axis];
        int64_t first = index % tiles_along(s) * s->tile;
        tile[axis] = (range){first, MIN(s->tile, s->outputs - first)};
        index /= tiles_along(s);
        pixel += first * step;
        step *= s->outputs;
    }
    return pixel;
}

static void pool_kernel(void *argument) {
    const pool_job *job = argument;
    const vector_plan *plan = &job->plan;
    ascsim_pool tpipe;
    vector_port in, out;
    vector_open(&tpipe);
    port_open(&in, &tpipe, plan, ASCSIM_AT_VECIN);
    port_open(&out, &tpipe, plan, ASCSIM_AT_VECOUT);
    ascsim_tensor divisors = vector_buffer(&tpipe, plan->work, plan->tile + REPEAT);
    for (int64_t index = ascsim_block_index; index < tile_count(job); index += ascsim_block_count) {
        range tile[AXES];
        int64_t pixel = find_tile(job, index, tile), count = tile_elements(job, tile);
        range rows = live_taps(&job->axes[ROWS], tile[ROWS]),
              columns = live_taps(&job->axes[COLUMNS], tile[COLUMNS]);
        ascsim_tensor result = port_result(&out);
        vector_fill(plan, result, neutral(job, plan->work), count);
        for (int64_t row = rows.first; row < rows.first + rows.count; row++)
            for (int64_t column = columns.first; column < columns.first + columns.count; column++)
                combine_tap(&in, job, result, tile, (int64_t[AXES]){[COLUMNS] = column, [ROWS] = row});
        if (job->pooling != ASCSIM_POOL_MAX) {
            find_divisors(job, divisors, tile);
            ascsim_binary(HERE, ASCSIM_DIV, result, result, divisors, ASCSIM_COUNT(count));
        }
        port_store(&out, job->y, pixel * c0_of(plan->dtype), count);
    }
    vector_close(&tpipe);
}

static bool plan_pool(pool_job *job, const ascsim_profile *profile, const ascsim_pool2d_params *p,
                      ascsim_error *error) {
    bool max = p->pooling == ASCSIM_POOL_MAX;
    vector_needs needs = max ? (vector_needs){"max_pool2d", {"Max"}, {p->dtype, wider_type(p->dtype)}}
                             : (vector_needs){"avg_pool2d", {"Add", "Div"}, {ASCSIM_FLOAT}};
    if (!is_usual_float(p->dtype) && !(max && is_usual_integer(p->dtype)))
        return fail(error, "%s takes half, bfloat16%s, not %s", needs.name,
                    max ? ", float or an integer of 8 bits or more" : " or float",
                    ascsim_dtype_name(p->dtype));
    if (!check_window(needs.name, p->batch, p->channels, &p->map, &p->window, error) ||
        !vector_plan_start(&job->plan, profile, p->dtype, &needs, error))
        return false;
    const ascsim_fmatrix *map = &p->map;
    const ascsim_window *w = &p->window;
    int64_t planes = (int64_t)(p->batch * ceil_div(p->channels, c0_of(p->dtype)));
    job->pooling = p->pooling;
    job->axes[COLUMNS] =
        (slide){map->width, ascsim_output_width(map, w), w->width, w->stride_w, w->dilation_w, map->left};
    job->axes[ROWS] =
        (slide){map->height, ascsim_output_height(map, w), w->height, w->stride_h, w->dilation_h, map->top};
    job->axes[PLANES] = (slide){planes, planes, 1, 1, 1, 0};
    int64_t room = job->plan.tile / c0_of(p->dtype);
    for (int axis = 0; axis < AXES; axis++) {
        job->axes[axis].tile = MIN(job->axes[axis].outputs, room);
        room /= job->axes[axis].tile;
    }
    return true;
}

bool ascsim_pool2d_launch(ascsim_device *device, const ascsim_pool2d_params *p, const void *x, void *y,
                          ascsim_error *error) {
    pool_job job = {.x = x, .y = y};
    return plan_pool(&job, ascsim_device_profile(device), p, error) &&
           vector_launch(device, "pool2d", pool_kernel, tile_count(&job), &job, error);
}

bool ascsim_pool2d(ascsim_device *device, const ascsim_pool2d_params *p, const void *x, void *y,
                   ascsim_error *error) {
    pool_job job = {0};
    if (!plan_pool(&job, ascsim_device_profile(device), p, error))
        return false;
    /* Channels do not interact, so those of all images are packed as one image's, which leaves few lanes
     * idle. */
    size_t channels = (size_t)p->batch * p->channels, c0 = c0_of(p->dtype),
           pixels = job.axes[ROWS].outputs * job.axes[COLUMNS].outputs;
    slide *planes = &job.axes[PLANES];
    planes->inputs = planes->outputs = (int64_t)ceil_div(channels, c0);
    host_call call = {device, error, true};
    job.y = host_array(&call, (double)planes->outputs * (double)pixels * BLOCK, NULL);
    job.x = host_images(&call, x, p->dtype, 1, channels, &p->map);
    call.ok = call.ok && vector_launch(device, "pool2d", pool_kernel, tile_count(&job), &job, error);
    host_unpack(&call, y, job.y, channel_planes(p->dtype, channels, pixels, c0));
    return host_finish(&call);
}
