/* conv2d's bias. Few products document a way into Mmad's bias table, so the vector unit adds it to the
 * result. */
#include "vector.h"

/* y is `planes` times [pixels][16], and the planes take the bias's `groups` groups of 16 in turn. */
typedef struct bias_job {
    vector_plan plan;
    int64_t planes, groups, plane_elements;
    const void *bias;
    void *y;
} bias_job;

static int64_t tiles_a_plane(const bias_job *job) {
    return (int64_t)ceil_div(job->plane_elements, job->plan.tile);
}

static void bias_kernel(void *argument) {
    const bias_job *job = argument;
    const vector_plan *plan = &job->plan;
    int64_t per_repeat = REPEAT / element_bytes(plan->dtype);
    ascsim_pool tpipe;
    vector_port bias, in, out;
    vector_open(&tpipe);
    port_open(&bias, &tpipe, plan, ASCSIM_AT_VECIN);
    port_open(&in, &tpipe, plan, ASCSIM_AT_VECIN);
    port_open(&out, &tpipe, plan, ASCSIM_AT_VECOUT);
    for (int64_t index = ascsim_block_index; index < job->planes * tiles_a_plane(job);
         index += ascsim_block_count) {
        int64_t plane = index / tiles_a_plane(job), done = index % tiles_a_plane(job) * plan->tile;
        int64_t first = plane * job->plane_elements + done,
                count = MIN(plan->tile, job->plane_elements - done);
        ascsim_tensor group = ascsim_tensor_at(ascsim_global_tensor(job->bias, plan->dtype),
                                               plane % job->groups * FRACTAL_SIDE);
        ascsim_tensor copies = port_take(&bias);
        for (int64_t i = 0; i < per_repeat; i += FRACTAL_SIDE)
            ascsim_data_copy(HERE, ascsim_tensor_at(copies, i), group, FRACTAL_SIDE);
        copies = port_receive(&bias, per_repeat);
        ascsim_tensor sums = port_load(&in, job->y, first, count);
        ascsim_walk one_repeat_of_bias = {
            ASCSIM_WALK_FIRST, {per_repeat}, (int64_t)ceil_div(count, per_repeat), {{1, 8}, {1, 8}, {1, 0}}};
        ascsim_binary(HERE, ASCSIM_ADD, port_result(&out), sums, copies, &one_repeat_of_bias);
        port_release(&bias);
        port_release(&in);
        port_store(&out, job->y, first, count);
    }
    vector_close(&tpipe);
}

bool ascsim_conv2d_bias_launch(ascsim_device *device, const ascsim_conv2d_params *p, const void *bias,
                               void *y, ascsim_error *error) {
    const ascsim_profile *profile = ascsim_device_profile(device);
    ascsim_dtype dtype = ascsim_accumulator_type(profile, p->dtype);
    if (!dtype)
        return fail(error, "%s has no Mmad for %s, which conv2d needs [unsupported-dtype]",
                    ascsim_profile_id(profile), ascsim_dtype_name(p->dtype));
    bias_job job = {.groups = (int64_t)ceil_div(p->out_channels, FRACTAL_SIDE), .bias = bias, .y = y};
    if (!check_window("conv2d", p->batch, p->out_channels, &p->map, &p->window, error) ||
        !vector_plan_start(&job.plan, profile, dtype, &(vector_needs){"conv2d's bias", {"Add"}, {dtype}},
                           error))
        return false;
    job.planes = p->batch * job.groups;
    job.plane_elements = (int64_t)ascsim_output_height(&p->map, &p->window) *
                         ascsim_output_width(&p->map, &p->window) * FRACTAL_SIDE;
    return vector_launch(device, "conv2d_bias", bias_kernel, job.planes * tiles_a_plane(&job), &job, error);
}
