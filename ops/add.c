/* c = a + b. The last tile is rounded up to a whole block, into the arrays' slack. */
#include "vector.h"

typedef struct add_job {
    vector_plan plan;
    int64_t count;
    const void *a, *b;
    void *c;
} add_job;

static void add_kernel(void *argument) {
    const add_job *job = argument;
    int64_t tile = job->plan.tile;
    ascsim_pool tpipe;
    vector_port a, b, c;
    vector_open(&tpipe);
    port_open(&a, &tpipe, &job->plan, ASCSIM_AT_VECIN);
    port_open(&b, &tpipe, &job->plan, ASCSIM_AT_VECIN);
    port_open(&c, &tpipe, &job->plan, ASCSIM_AT_VECOUT);
    for (int64_t first = ascsim_block_index * tile; first < job->count; first += ascsim_block_count * tile) {
        int64_t count = MIN(tile, job->count - first);
        ascsim_tensor left = port_load(&a, job->a, first, count), right = port_load(&b, job->b, first, count);
        ascsim_binary(HERE, ASCSIM_ADD, port_result(&c), left, right, ASCSIM_COUNT(count));
        port_release(&a);
        port_release(&b);
        port_store(&c, job->c, first, count);
    }
    vector_close(&tpipe);
}

static bool plan_add(add_job *job, const ascsim_profile *profile, const ascsim_add_params *p,
                     ascsim_error *error) {
    if (!is_usual_float(p->dtype) && !is_usual_integer(p->dtype))
        return fail(error, "add takes half, bfloat16, float or an integer of 8 bits or more, not %s",
                    ascsim_dtype_name(p->dtype));
    if (!p->count || p->count > (uint64_t)1 << 40)
        return fail(error, "add needs from 1 to 2^40 elements");
    job->count = (int64_t)round_up(p->count, c0_of(p->dtype));
    /* An integer would not wrap in a wider type. */
    vector_needs needs = {
        "add", {"Add"}, {p->dtype, is_usual_float(p->dtype) ? wider_type(p->dtype) : ASCSIM_NO_TYPE}};
    return vector_plan_start(&job->plan, profile, p->dtype, &needs, error);
}

bool ascsim_add_launch(ascsim_device *device, const ascsim_add_params *p, const void *a, const void *b,
                       void *c, ascsim_error *error) {
    add_job job = {.a = a, .b = b, .c = c};
    return plan_add(&job, ascsim_device_profile(device), p, error) &&
           vector_launch(device, "add", add_kernel, ceil_div(job.count, job.plan.tile), &job, error);
}

bool ascsim_add(ascsim_device *device, const ascsim_add_params *p, const void *a, const void *b, void *c,
                ascsim_error *error) {
    size_t bytes = p->count * element_bytes(p->dtype);
    add_job job = {0};
    host_call call = {device, error, plan_add(&job, ascsim_device_profile(device), p, error)};
    char *left = host_array(&call, (double)bytes, a), *right = host_array(&call, (double)bytes, b);
    call.ok = call.ok && ascsim_add_launch(device, p, left, right, left, error);
    host_fetch(&call, c, left, bytes);
    return host_finish(&call);
}
