/* C = A x B. Each block takes tiles of C in turn, and sums each over the depth. */
#include "cube.h"

typedef struct matmul_job {
    cube_plan plan;
    uint32_t m, padded_m, padded_n, depth;
    const void *a, *b;
    void *c;
} matmul_job;

static void load_left(cube_core *core, ascsim_tensor a, uint32_t a_rows, uint32_t rows, uint32_t depth) {
    ascsim_dtype dtype = core->plan->dtype;
    ascsim_tensor a1 = ascsim_alloc_tensor(HERE, &core->a1, dtype);
    cube_copy_in(core, a1, a, depth, rows, a_rows);
    ascsim_enque(HERE, &core->a1, a1);
    a1 = ascsim_deque(HERE, &core->a1, dtype);
    ascsim_tensor a2 = ascsim_alloc_tensor(HERE, &core->a2, dtype);
    uint32_t down = rows / FRACTAL_SIDE;
    if (core->plan->l0a_is_nz)
        ascsim_load2d(HERE, a2, a1, (ascsim_load2d_params){.repeats = down * depth, .src_stride = 1});
    else /* Zz keeps the fractals of 16 rows together */
        for (uint32_t i = 0; i < down; i++)
            ascsim_load2d(HERE, ascsim_tensor_skip(a2, (int64_t)i * depth * FRACTAL), a1,
                          (ascsim_load2d_params){i, depth, down});
    ascsim_enque(HERE, &core->a2, a2);
    ascsim_free_tensor(HERE, &core->a1, a1);
}

static uint64_t tile_count(const matmul_job *job) {
    return ceil_div(job->m, job->plan.m) * ceil_div(job->padded_n, job->plan.n);
}

static void matmul_kernel(void *argument) {
    const matmul_job *job = argument;
    const cube_plan *plan = &job->plan;
    ascsim_tensor a = ascsim_global_tensor(job->a, plan->dtype),
                  b = ascsim_global_tensor(job->b, plan->dtype);
    ascsim_tensor c = ascsim_global_tensor(job->c, plan->accumulator);
    cube_core core;
    cube_open(&core, plan);
    int64_t across = (int64_t)ceil_div(job->padded_n, plan->n);
    for (int64_t tile = ascsim_block_index; tile < (int64_t)tile_count(job); tile += ascsim_block_count) {
        int64_t row = tile / across * plan->m, column = tile % across * plan->n;
        uint32_t m = (uint32_t)MIN(plan->m, job->m - row), n = (uint32_t)MIN(plan->n, job->padded_n - column);
        ascsim_tensor sum = ascsim_alloc_tensor(HERE, &core.co1, plan->accumulator);
        for (int64_t k = 0; k < job->depth; k += plan->depth) {
            uint32_t depth = (uint32_t)MIN(plan->depth, job->depth - k);
            load_left(&core, ascsim_tensor_skip(a, (k * job->padded_m + row) * BLOCK), job->padded_m,
                      (uint32_t)round_up(m, FRACTAL_SIDE), depth);
            cube_multiply(&core, sum, ascsim_tensor_skip(b, (k * job->padded_n + column) * BLOCK),
                          job->padded_n, m, n, depth, k == 0);
        }
        cube_store(&core, ascsim_tensor_at(c, column * job->m + row * FRACTAL_SIDE), job->m, sum, m, n);
    }
    cube_close(&core);
}

static bool plan_matmul(matmul_job *job, const ascsim_profile *profile, const ascsim_matmul_params *p,
                        ascsim_error *error) {
    if (!p->m || !p->n || !p->k || MAX(p->m, MAX(p->n, p->k)) > 1u << 27)
        return fail(error, "matmul needs m, n and k from 1 to 2^27");
    if (!cube_plan_start(&job->plan, profile, "matmul", p->dtype, p->m, p->n, error))
        return false;
    job->m = p->m;
    job->padded_m = (uint32_t)round_up(p->m, FRACTAL_SIDE);
    job->padded_n = (uint32_t)round_up(p->n, FRACTAL_SIDE);
    job->depth = (uint32_t)ceil_div(p->k, c0_of(p->dtype));
    cube_plan_depth(&job->plan, profile, job->depth);
    return true;
}

bool ascsim_matmul_launch(ascsim_device *device, const ascsim_matmul_params *p, const void *a, const void *b,
                          void *c, ascsim_error *error) {
    matmul_job job = {.a = a, .b = b, .c = c};
    return plan_matmul(&job, ascsim_device_profile(device), p, error) &&
           launch_tiles(device, (ascsim_kernel){"matmul", matmul_kernel, ASCSIM_KERNEL_CUBE},
                        tile_count(&job), &job, error);
}

bool ascsim_matmul(ascsim_device *device, const ascsim_matmul_params *p, const void *a, const void *b,
                   void *c, ascsim_error *error) {
    matmul_job job = {0};
    if (!plan_matmul(&job, ascsim_device_profile(device), p, error))
        return false;
    size_t c0 = c0_of(p->dtype);
    host_call call = {device, error, true};
    char *left = host_array(&call, (double)job.depth * job.padded_m * BLOCK, NULL);
    char *right = host_array(&call, (double)job.depth * job.padded_n * BLOCK, NULL);
    char *result = host_array(&call, (double)p->m * job.padded_n * element_bytes(job.plan.accumulator), NULL);
    host_pack(&call, left, a,
              (grouping){p->dtype, p->m, p->k, p->k, 1, c0, job.padded_m * c0, job.padded_m - p->m});
    host_pack(&call, right, b,
              (grouping){p->dtype, p->n, p->k, 1, p->n, c0, job.padded_n * c0, job.padded_n - p->n});
    call.ok = call.ok && ascsim_matmul_launch(device, p, left, right, result, error);
    host_unpack(
        &call, c, result,
        (grouping){job.plan.accumulator, p->m, p->n, p->n, 1, FRACTAL_SIDE, (size_t)p->m * FRACTAL_SIDE});
    if (call.ok)
        widen_sums(c, job.plan.accumulator, (size_t)p->m * p->n);
    return host_finish(&call);
}
