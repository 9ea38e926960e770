#include "cube.h"

#include <string.h>

enum {
    MAX_M = 256,
    MAX_N = 128,
    MAX_FRACTALS_A_LOAD = 255,
    MAX_DEPTH = 63,
    BLOCK_MODE_MATRIX = 1
};

ascsim_dtype ascsim_accumulator_type(const ascsim_profile *profile, ascsim_dtype dtype) {
    static const ascsim_dtype candidates[] = {ASCSIM_FLOAT, ASCSIM_INT32, ASCSIM_HALF};
    for (size_t i = 0; i < COUNT_OF(candidates); i++)
        if (ascsim_profile_supports(profile, "Mmad", (ascsim_dtype[]){dtype, dtype, candidates[i]}, 3))
            return candidates[i];
    return ASCSIM_NO_TYPE;
}

bool cube_plan_start(cube_plan *plan, const ascsim_profile *profile, const char *name, ascsim_dtype dtype,
                     uint64_t m, uint32_t n, ascsim_error *error) {
    *plan = (cube_plan){.dtype = dtype,
                        .accumulator = ascsim_accumulator_type(profile, dtype),
                        .m = (uint32_t)MIN(round_up(m, FRACTAL_SIDE), MAX_M),
                        .n = (uint32_t)MIN(round_up(n, FRACTAL_SIDE), MAX_N),
                        .a1_bytes = ascsim_profile_buffer_bytes(profile, ASCSIM_L1) / 4,
                        .has_fixpipe = ascsim_profile_supports(profile, "Fixpipe.l0c-to-gm", NULL, 0),
                        .has_l1_copy = ascsim_profile_supports(profile, "DataCopy.gm-to-l1.strided", NULL, 0),
                        .l0a_is_nz = strcmp(ascsim_profile_text(profile, "cube.l0a_layout"), "nz") == 0};
    if (!is_usual_float(dtype) && dtype != ASCSIM_INT8)
        return fail(error, "%s takes half, bfloat16, float or int8, not %s", name, ascsim_dtype_name(dtype));
    if (!plan->accumulator)
        return fail(error, "%s has no Mmad for %s, which %s needs [unsupported-dtype]",
                    ascsim_profile_id(profile), ascsim_dtype_name(dtype), name);
    while (plan->m > FRACTAL_SIDE && plan->m * plan->n * element_bytes(plan->accumulator) >
                                         ascsim_profile_buffer_bytes(profile, ASCSIM_L0C))
        plan->m -= FRACTAL_SIDE;
    return true;
}

void cube_plan_depth(cube_plan *plan, const ascsim_profile *profile, uint64_t total_depth) {
    uint32_t by_a =
        MIN(ascsim_profile_buffer_bytes(profile, ASCSIM_L0A), plan->a1_bytes - FRACTAL) / (plan->m * BLOCK);
    uint32_t by_b = MIN(ascsim_profile_buffer_bytes(profile, ASCSIM_L0B), MAX_FRACTALS_A_LOAD * FRACTAL) /
                    (plan->n * BLOCK);
    uint32_t most = MAX(1, MIN(MIN(by_a, by_b), MAX_DEPTH));
    plan->depth = (uint32_t)ceil_div(total_depth, ceil_div(total_depth, most));
}

static void open_queue(cube_core *core, ascsim_queue *queue, ascsim_position position, int count,
                       int64_t bytes) {
    ascsim_queue_init(HERE, &core->tpipe, queue, ascsim_route_of(position, 1), count, bytes);
}

void cube_open(cube_core *core, const cube_plan *plan) {
    *core = (cube_core){plan};
    int64_t b_bytes = plan->depth * plan->n * BLOCK,
            c_bytes = plan->m * plan->n * element_bytes(plan->accumulator);
    ascsim_init_soc_state(HERE);
    ascsim_tpipe_open(HERE, &core->tpipe);
    open_queue(core, &core->a1, ASCSIM_AT_A1, 2, plan->a1_bytes);
    open_queue(core, &core->b1, ASCSIM_AT_B1, 2, b_bytes);
    open_queue(core, &core->a2, ASCSIM_AT_A2, 1, plan->depth * plan->m * BLOCK);
    open_queue(core, &core->b2, ASCSIM_AT_B2, 1, b_bytes);
    open_queue(core, &core->co1, ASCSIM_AT_CO1, 1, c_bytes);
    if (!plan->has_fixpipe)
        open_queue(core, &core->co2, ASCSIM_AT_CO2, 1, c_bytes);
}

void cube_close(cube_core *core) {
    ascsim_tpipe_close(HERE, &core->tpipe, true);
}

void cube_copy_in(const cube_core *core, ascsim_tensor dst, ascsim_tensor src, uint32_t count,
                  uint32_t blocks, uint64_t src_stride) {
    if (core->plan->has_l1_copy && count <= MAX_BURSTS && src_stride - blocks <= UINT16_MAX) {
        ascsim_data_copy_bursts(HERE, dst, src,
                                (ascsim_bursts){count, blocks, (uint32_t)(src_stride - blocks), 0});
        return;
    }
    for (int64_t run = 0; run < count; run++) {
        ascsim_tensor to = ascsim_tensor_skip(dst, run * blocks * BLOCK),
                      from = ascsim_tensor_skip(src, run * (int64_t)src_stride * BLOCK);
        if (core->plan->has_l1_copy) {
            ascsim_data_copy_bursts(HERE, to, from, (ascsim_bursts){1, blocks, 0, 0});
            continue;
        }
        /* Load2D moves whole fractals. What a run brings too much, the next one overwrites. */
        int64_t fractals = (int64_t)ceil_div((uint64_t)blocks * BLOCK, FRACTAL);
        for (int64_t done = 0; done < fractals; done += MAX_FRACTALS_A_LOAD)
            ascsim_load2d(
                HERE, ascsim_tensor_skip(to, done * FRACTAL), ascsim_tensor_skip(from, done * FRACTAL),
                (ascsim_load2d_params){.repeats = (uint32_t)MIN(fractals - done, MAX_FRACTALS_A_LOAD),
                                       .src_stride = 1});
        ascsim_pipe_barrier(HERE, ASCSIM_PIPE_MTE2);
    }
}

static ascsim_tensor load_right(cube_core *core, ascsim_tensor b, uint32_t b_columns, uint32_t n,
                                uint32_t depth) {
    ascsim_dtype dtype = core->plan->dtype;
    ascsim_tensor b1 = ascsim_alloc_tensor(HERE, &core->b1, dtype);
    cube_copy_in(core, b1, b, depth, n, b_columns);
    ascsim_enque(HERE, &core->b1, b1);
    b1 = ascsim_deque(HERE, &core->b1, dtype);
    ascsim_tensor b2 = ascsim_alloc_tensor(HERE, &core->b2, dtype);
    ascsim_load2d(HERE, b2, b1, (ascsim_load2d_params){.repeats = depth * n / FRACTAL_SIDE, .src_stride = 1});
    ascsim_enque(HERE, &core->b2, b2);
    ascsim_free_tensor(HERE, &core->b1, b1);
    return ascsim_deque(HERE, &core->b2, dtype);
}

void cube_multiply(cube_core *core, ascsim_tensor c, ascsim_tensor b, uint32_t b_columns, uint32_t m,
                   uint32_t n, uint32_t depth, bool first) {
    ascsim_tensor b2 = load_right(core, b, b_columns, n, depth),
                  a2 = ascsim_deque(HERE, &core->a2, core->plan->dtype);
    /* With m of 1, Mmad would read A as a plain row. The second row's result is never stored. */
    ascsim_mmad(HERE, c, a2, b2,
                (ascsim_mmad_params){MAX(m, 2), n, depth * c0_of(core->plan->dtype),
                                     first ? ASCSIM_FROM_ZERO : ASCSIM_FROM_C});
    ascsim_pipe_barrier(HERE, ASCSIM_PIPE_M); /* the hardware does not order small products */
    ascsim_free_tensor(HERE, &core->a2, a2);
    ascsim_free_tensor(HERE, &core->b2, b2);
}

ascsim_tensor cube_to_ub(cube_core *core, ascsim_tensor c, uint32_t m, uint32_t n) {
    uint32_t rows = (uint32_t)round_up(m, FRACTAL_SIDE);
    ascsim_tensor ub = ascsim_alloc_tensor(HERE, &core->co2, core->plan->accumulator);
    ascsim_data_copy_enhanced(HERE, ub, c, (ascsim_bursts){1, rows * n / (FRACTAL_SIDE * FRACTAL_SIDE)},
                              &(ascsim_copy_enhanced){.block_mode = BLOCK_MODE_MATRIX});
    return ub;
}

static void store_through_ub(cube_core *core, ascsim_tensor dst, uint64_t dst_rows, ascsim_tensor c,
                             uint32_t m, uint32_t n) {
    uint32_t rows = (uint32_t)round_up(m, FRACTAL_SIDE);
    ascsim_tensor ub = cube_to_ub(core, c, m, n);
    ascsim_enque(HERE, &core->co2, ub);
    ub = ascsim_deque(HERE, &core->co2, core->plan->accumulator);
    for (int64_t column = 0; column < n; column += FRACTAL_SIDE)
        ascsim_data_copy(HERE, ascsim_tensor_at(dst, column * (int64_t)dst_rows),
                         ascsim_tensor_at(ub, column * rows), (uint64_t)m * FRACTAL_SIDE);
    ascsim_free_tensor(HERE, &core->co2, ub);
}

void cube_store(cube_core *core, ascsim_tensor dst, uint64_t dst_rows, ascsim_tensor c, uint32_t m,
                uint32_t n) {
    ascsim_enque(HERE, &core->co1, c);
    c = ascsim_deque(HERE, &core->co1, core->plan->accumulator);
    ascsim_store_params groups = {n,
                                  m,
                                  (uint32_t)round_up(m, FRACTAL_SIDE),
                                  (uint32_t)(dst_rows * FRACTAL_SIDE),
                                  ASCSIM_STORE_NZ,
                                  .stride_in_elements = true};
    if (core->plan->has_fixpipe)
        ascsim_fixpipe(HERE, dst, c, groups, (ascsim_fixpipe_setup){.matrices = 1});
    else
        store_through_ub(core, dst, dst_rows, c, m, n);
    ascsim_free_tensor(HERE, &core->co1, c);
}
