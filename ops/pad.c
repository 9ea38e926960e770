/* Constant padding of row-major planes, whose rows may start and end at any byte.
 *
 * DataCopyPad moves exactly the bytes asked for. Without it a store is rounded up to whole blocks, so one
 * core writes the output from start to end, and each store corrects what the one before wrote too much. */
#include "vector.h"

/* Widths count bytes. */
typedef struct pad_job {
    ascsim_pad_params p;
    int64_t left, width, right, pitch;
    int64_t buffer_bytes, rows; /* of a tile */
    bool exact;
    const void *x;
    void *y;
} pad_job;

typedef struct pad_core {
    const pad_job *job;
    ascsim_queue queue;
    ascsim_tensor padding;
} pad_core;

static void load(const pad_job *job, ascsim_tensor dst, int64_t offset, int64_t rows, int64_t bytes) {
    ascsim_tensor src = ascsim_tensor_skip(ascsim_global_tensor(job->x, ASCSIM_UINT8), offset);
    if (job->exact)
        ascsim_load_padded(HERE, dst, src, (ascsim_byte_bursts){(uint32_t)rows, (uint32_t)bytes},
                           (ascsim_copy_padding){0});
    else
        ascsim_data_copy(HERE, dst, src, round_up(bytes, BLOCK));
}

static void store(const pad_job *job, int64_t offset, ascsim_tensor src, int64_t rows, int64_t bytes) {
    ascsim_tensor dst = ascsim_tensor_skip(ascsim_global_tensor(job->y, ASCSIM_UINT8), offset);
    if (job->exact) {
        ascsim_store_unaligned(HERE, dst, src,
                               (ascsim_byte_bursts){(uint32_t)rows, (uint32_t)bytes,
                                                    .dst_gap = rows > 1 ? job->pitch - bytes : 0});
    } else {
        ascsim_data_copy(HERE, dst, src, round_up(bytes, BLOCK));
        ascsim_pipe_barrier(HERE, ASCSIM_PIPE_MTE3);
    }
}

static void write_padding(const pad_core *core, int64_t offset, int64_t rows, int64_t bytes) {
    for (int64_t done = 0, most = core->job->buffer_bytes; done < bytes; done += most)
        store(core->job, offset + done, core->padding, rows, MIN(most, bytes - done));
}

static void copy_rows(pad_core *core, int64_t to, int64_t from, int64_t rows) {
    const pad_job *job = core->job;
    for (int64_t done = 0; done < job->width; done += job->buffer_bytes) {
        int64_t bytes = MIN(job->buffer_bytes, job->width - done);
        ascsim_tensor data = ascsim_alloc_tensor(HERE, &core->queue, ASCSIM_UINT8);
        load(job, data, from + done, rows, bytes);
        ascsim_enque(HERE, &core->queue, data);
        data = ascsim_deque(HERE, &core->queue, ASCSIM_UINT8);
        store(job, to + done, data, rows, bytes);
        ascsim_free_tensor(HERE, &core->queue, data);
    }
}

static void pad_tile(pad_core *core, int64_t plane, int64_t row) {
    const pad_job *job = core->job;
    const ascsim_fmatrix *map = &job->p.map;
    int64_t rows = MIN(job->rows, map->height - row);
    int64_t start = (plane * ((int64_t)map->top + map->height + map->bottom) + map->top + row) * job->pitch;
    if (row == 0)
        write_padding(core, start - map->top * job->pitch, 1, map->top * job->pitch);
    write_padding(core, start, rows, job->left);
    copy_rows(core, start + job->left, (plane * map->height + row) * job->width, rows);
    write_padding(core, start + job->left + job->width, rows, job->right);
    if (row + rows == map->height)
        write_padding(core, start + rows * job->pitch, 1, map->bottom * job->pitch);
}

static int64_t tiles_a_plane(const pad_job *job) {
    return (int64_t)ceil_div(job->p.map.height, job->rows);
}

static void pad_kernel(void *argument) {
    const pad_job *job = argument;
    ascsim_pool tpipe;
    vector_open(&tpipe);
    pad_core core = {job, .padding = vector_buffer(&tpipe, ASCSIM_UINT8, job->buffer_bytes)};
    ascsim_queue_init(HERE, &tpipe, &core.queue, (ascsim_route){ASCSIM_AT_VECIN, ASCSIM_AT_VECOUT, 1}, 2,
                      job->buffer_bytes);
    fill_by_halves(core.padding, job->p.value, job->buffer_bytes / element_bytes(job->p.value.dtype));
    ascsim_order_pipes(HERE, ASCSIM_PIPE_V, ASCSIM_PIPE_MTE3);
    int64_t down = tiles_a_plane(job);
    for (int64_t index = ascsim_block_index; index < job->p.planes * down; index += ascsim_block_count)
        pad_tile(&core, index / down, index % down * job->rows);
    vector_close(&tpipe);
}

static double output_bytes(const pad_job *job) {
    const ascsim_fmatrix *map = &job->p.map;
    return ((double)map->top + map->height + map->bottom) * job->p.planes * (double)job->pitch;
}

static bool plan_pad(pad_job *job, const ascsim_profile *profile, const ascsim_pad_params *p,
                     ascsim_error *error) {
    int64_t size = element_bytes(p->value.dtype);
    if (!size)
        return fail(error, "pad takes types of 8 bits or more, not %s", ascsim_dtype_name(p->value.dtype));
    job->p = *p;
    job->left = p->map.left * size;
    job->width = p->map.width * size;
    job->right = p->map.right * size;
    job->pitch = job->left + job->width + job->right;
    if (!p->planes || !p->map.height || !p->map.width || output_bytes(job) > 0x1p40)
        return fail(error, "pad needs an input that is not empty, and gives at most 2^40 bytes");
    const ascsim_dtype byte = ASCSIM_UINT8;
    job->exact = ascsim_profile_supports(profile, "DataCopyPad.gm-to-ub", &byte, 1) &&
                 ascsim_profile_supports(profile, "DataCopyPad.ub-to-gm", &byte, 1);
    job->buffer_bytes = vector_buffer_bytes(profile);
    int64_t widest = (int64_t)round_up(MAX(job->width, MAX(job->left, job->right)), BLOCK);
    job->rows = job->exact ? MAX(job->buffer_bytes / widest, 1) : 1;
    return true;
}

bool ascsim_pad_launch(ascsim_device *device, const ascsim_pad_params *p, const void *x, void *y,
                       ascsim_error *error) {
    pad_job job = {.x = x, .y = y};
    return plan_pad(&job, ascsim_device_profile(device), p, error) &&
           vector_launch(device, "pad", pad_kernel, job.exact ? p->planes * tiles_a_plane(&job) : 1, &job,
                         error);
}

bool ascsim_pad(ascsim_device *device, const ascsim_pad_params *p, const void *x, void *y,
                ascsim_error *error) {
    pad_job job = {0};
    if (!plan_pad(&job, ascsim_device_profile(device), p, error))
        return false;
    host_call call = {device, error, true};
    char *padded = host_array(&call, output_bytes(&job), NULL);
    char *planes = host_array(&call, (double)p->planes * p->map.height * (double)job.width, x);
    call.ok = call.ok && ascsim_pad_launch(device, p, planes, padded, error);
    host_fetch(&call, y, padded, (size_t)output_bytes(&job));
    return host_finish(&call);
}
