/* Softmax along rows: exp(x - max) / sum. A tile holds as many rows as fit. A longer row is read three times,
 * a tile at a time: for its maximum, for its sum and for the result. */
#include "vector.h"

#include <math.h>

enum {
    MAX_ROWS = 128
};

typedef struct softmax_job {
    vector_plan plan;
    int64_t rows, length, pitch, rows_a_tile;
    bool has_reductions;
    const void *x;
    void *y;
} softmax_job;

/* `partials` has a block for each row of a tile. */
typedef struct softmax_core {
    const softmax_job *job;
    vector_port in, out;
    ascsim_tensor partials, scratch;
} softmax_core;

/* `rows` rows of `length` elements, which take `count` elements with what rounds them up. */
typedef struct piece {
    int64_t first, rows, length, count;
} piece;

static ascsim_tensor row_of(const softmax_core *core, ascsim_tensor tile, int64_t row) {
    return ascsim_tensor_at(tile, row * core->job->pitch);
}

/* For products that cannot reduce the work type: folds the row onto itself until one block is left. */
static void fold(ascsim_op op, ascsim_tensor dst, ascsim_tensor row, ascsim_tensor scratch, int64_t length) {
    int64_t lanes = c0_of(row.dtype);
    ascsim_binary(HERE, ASCSIM_MAX, scratch, row, row, ASCSIM_COUNT(length));
    while (length > lanes) {
        int64_t kept = (int64_t)round_up(ceil_div(length, 2), lanes);
        vector_barrier();
        ascsim_binary(HERE, op, scratch, scratch, ascsim_tensor_at(scratch, kept),
                      ASCSIM_COUNT(length - kept));
        length = kept;
    }
    vector_barrier();
    ascsim_binary(HERE, ASCSIM_MAX, dst, scratch, scratch, ASCSIM_COUNT(length));
}

/* Joins the maximum or the sum of each row to `totals`. */
static void reduce_rows(softmax_core *core, ascsim_op op, ascsim_tensor tile, piece part, float *totals) {
    bool direct = core->job->has_reductions;
    ascsim_order_pipes(HERE, ASCSIM_PIPE_S, ASCSIM_PIPE_V);
    for (int64_t row = 0; row < part.rows; row++) {
        ascsim_tensor partial = ascsim_tensor_skip(core->partials, row * BLOCK);
        vector_barrier();
        if (direct)
            ascsim_reduce_all(HERE, op == ASCSIM_MAX ? ASCSIM_REDUCE_MAX : ASCSIM_REDUCE_SUM, partial,
                              row_of(core, tile, row), core->scratch, ASCSIM_COUNT(part.length), false);
        else
            fold(op, partial, row_of(core, tile, row), core->scratch, part.length);
    }
    vector_barrier();
    ascsim_order_pipes(HERE, ASCSIM_PIPE_V, ASCSIM_PIPE_S);
    int64_t lanes = c0_of(tile.dtype), used = direct ? 1 : MIN(part.length, lanes);
    for (int64_t row = 0; row < part.rows; row++)
        for (int64_t lane = 0; lane < used; lane++) {
            float value =
                (float)ascsim_value_number(ascsim_get_value(HERE, core->partials, row * lanes + lane));
            totals[row] = op == ASCSIM_MAX ? MAX(totals[row], value) : totals[row] + value;
        }
}

static ascsim_tensor load_piece(softmax_core *core, piece part) {
    return port_load(&core->in, core->job->x, part.first, part.count);
}

static void exponentiate(const softmax_core *core, ascsim_tensor tile, piece part, const float *maxima) {
    for (int64_t row = 0; row < part.rows; row++)
        ascsim_binary_scalar(HERE, ASCSIM_ADD, row_of(core, tile, row), row_of(core, tile, row),
                             ascsim_value_of(tile.dtype, -maxima[row]), ASCSIM_COUNT(part.length));
    vector_barrier();
    ascsim_unary(HERE, ASCSIM_EXP, tile, tile, ASCSIM_COUNT(part.count));
    vector_barrier();
}

/* Also releases the tile. */
static void store_scaled(softmax_core *core, ascsim_tensor tile, piece part, const float *sums) {
    ascsim_tensor result = port_result(&core->out);
    for (int64_t row = 0; row < part.rows; row++)
        ascsim_binary_scalar(HERE, ASCSIM_MUL, row_of(core, result, row), row_of(core, tile, row),
                             ascsim_value_of(tile.dtype, 1 / sums[row]),
                             ASCSIM_COUNT(part.count / part.rows));
    port_release(&core->in);
    port_store(&core->out, core->job->y, part.first, part.count);
}

static void short_rows(softmax_core *core, int64_t row) {
    const softmax_job *job = core->job;
    int64_t rows = MIN(job->rows_a_tile, job->rows - row);
    piece part = {row * job->pitch, rows, job->length, rows * job->pitch};
    float maxima[MAX_ROWS], sums[MAX_ROWS] = {0};
    for (int64_t i = 0; i < MAX_ROWS; i++)
        maxima[i] = -INFINITY;
    ascsim_tensor tile = load_piece(core, part);
    reduce_rows(core, ASCSIM_MAX, tile, part, maxima);
    exponentiate(core, tile, part, maxima);
    reduce_rows(core, ASCSIM_ADD, tile, part, sums);
    store_scaled(core, tile, part, sums);
}

static piece piece_of_row(const softmax_job *job, int64_t row, int64_t done) {
    return (piece){row * job->pitch + done, 1, MIN(job->plan.tile, job->length - done),
                   MIN(job->plan.tile, job->pitch - done)};
}

static void long_row(softmax_core *core, int64_t row) {
    const softmax_job *job = core->job;
    float max = -INFINITY, sum = 0, lost = 0;
    for (int64_t done = 0; done < job->length; done += job->plan.tile) {
        piece part = piece_of_row(job, row, done);
        reduce_rows(core, ASCSIM_MAX, load_piece(core, part), part, &max);
        port_release(&core->in);
    }
    for (int64_t done = 0; done < job->length; done += job->plan.tile) {
        piece part = piece_of_row(job, row, done);
        ascsim_tensor tile = load_piece(core, part);
        exponentiate(core, tile, part, &max);
        reduce_rows(core, ASCSIM_ADD, tile, part, &lost);
        port_release(&core->in);
        float next = sum + lost; /* Kahan's summation, so that the error does not grow with the row */
        lost -= next - sum;
        sum = next;
    }
    for (int64_t done = 0; done < job->length; done += job->plan.tile) {
        piece part = piece_of_row(job, row, done);
        ascsim_tensor tile = load_piece(core, part);
        exponentiate(core, tile, part, &max);
        store_scaled(core, tile, part, &sum);
    }
}

static void softmax_kernel(void *argument) {
    const softmax_job *job = argument;
    const vector_plan *plan = &job->plan;
    ascsim_pool tpipe;
    softmax_core core = {job};
    vector_open(&tpipe);
    port_open(&core.in, &tpipe, plan, ASCSIM_AT_VECIN);
    port_open(&core.out, &tpipe, plan, ASCSIM_AT_VECOUT);
    core.partials = vector_buffer(&tpipe, plan->work, job->rows_a_tile * c0_of(plan->work));
    core.scratch = vector_buffer(&tpipe, plan->work, plan->tile);
    for (int64_t row = ascsim_block_index * job->rows_a_tile; row < job->rows;
         row += ascsim_block_count * job->rows_a_tile)
        (job->pitch <= plan->tile ? short_rows : long_row)(&core, row);
    vector_close(&tpipe);
}

static bool plan_softmax(softmax_job *job, const ascsim_profile *profile, const ascsim_softmax_params *p,
                         ascsim_error *error) {
    if (!is_usual_float(p->dtype))
        return fail(error, "softmax takes half, bfloat16 or float, not %s", ascsim_dtype_name(p->dtype));
    if (!p->rows || !p->length)
        return fail(error, "softmax needs an input that is not empty");
    vector_needs needs = {"softmax",
                          {"Exp", "Max", "Add", "Adds", "Muls"},
                          {ASCSIM_FLOAT, p->dtype == ASCSIM_HALF ? ASCSIM_HALF : ASCSIM_NO_TYPE}};
    if (!vector_plan_start(&job->plan, profile, p->dtype, &needs, error))
        return false;
    job->rows = p->rows;
    job->length = p->length;
    job->pitch = (int64_t)round_up(p->length, c0_of(p->dtype));
    job->rows_a_tile = MAX(MIN(job->plan.tile / job->pitch, MAX_ROWS), 1);
    job->has_reductions = ascsim_profile_supports(profile, "ReduceMax", &job->plan.work, 1) &&
                          ascsim_profile_supports(profile, "ReduceSum", &job->plan.work, 1);
    return true;
}

bool ascsim_softmax_launch(ascsim_device *device, const ascsim_softmax_params *p, const void *x, void *y,
                           ascsim_error *error) {
    softmax_job job = {.x = x, .y = y};
    if (!plan_softmax(&job, ascsim_device_profile(device), p, error))
        return false;
    uint64_t tiles = ceil_div(job.rows, job.rows_a_tile);
    return vector_launch(device, "softmax", softmax_kernel,
                         tiles * MIN(ceil_div(job.pitch, job.plan.tile), TILES_A_BLOCK), &job, error);
}

bool ascsim_softmax(ascsim_device *device, const ascsim_softmax_params *p, const void *x, void *y,
                    ascsim_error *error) {
    softmax_job job = {0};
    host_call call = {device, error, plan_softmax(&job, ascsim_device_profile(device), p, error)};
    grouping rows = {p->dtype, p->rows, p->length, p->length, 1, job.pitch};
    char *array = host_array(&call, (double)p->rows * (double)job.pitch * element_bytes(p->dtype), NULL);
    host_pack(&call, array, x, rows);
    call.ok = call.ok && ascsim_softmax_launch(device, p, array, array, error);
    host_unpack(&call, y, array, rows);
    return host_finish(&call);
}
