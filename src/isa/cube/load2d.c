/* Loads of whole fractals: Load2D in its two versions, and the transposing, sparse and MX loads. */
#include "isa/cube/cube.h"
#include "isa/move/move.h"
#include "uop/kinds/fractal_transpose.h"

#include <stdlib.h>

enum {
    INDEX_BYTES = FRACTAL_BYTES / 4
};

/* The profile's entry for each path; 0 where the call has no such path. */
typedef struct load_form {
    const char *name;
    api_id to_l0a, to_l0b, gm_to_l0, gm_to_l1;
} load_form;

_Static_assert(API_Abs == 0, "no load is listed under the first key");

void cube_refuse_path(ascsim_site at, const char *name, ascsim_tensor dst, ascsim_tensor src) {
    instruction in;
    isa_begin(&in, at, name, API_EVERYWHERE, ASCSIM_CORE_BOTH, ASCSIM_PIPE_S);
    if (!dst.data)
        isa_refuse_place(&in, "the destination", dst, (ascsim_space)dst.space, 1);
    if (!src.data)
        isa_refuse_place(&in, "the source", src, (ascsim_space)src.space, 1);
    isa_fault(&in, RULE_UNSUPPORTED_API, "this form of %s has no path from %s to %s", name,
              ascsim_space_name((ascsim_space)src.space), ascsim_space_name((ascsim_space)dst.space));
}

static api_id path_api(const load_form *form, ascsim_tensor dst, ascsim_tensor src) {
    bool to_l0 = dst.space == ASCSIM_L0A || dst.space == ASCSIM_L0B;
    if (src.space == ASCSIM_L1 && to_l0)
        return dst.space == ASCSIM_L0A ? form->to_l0a : form->to_l0b;
    if (src.space == ASCSIM_GM && (to_l0 || dst.space == ASCSIM_L1))
        return to_l0 ? form->gm_to_l0 : form->gm_to_l1;
    return 0;
}

static bool begin_load(instruction *in, ascsim_site at, const load_form *form, ascsim_tensor dst,
                       ascsim_tensor src) {
    api_id api = path_api(form, dst, src);
    bool global = src.space == ASCSIM_GM;
    if (!api && this_core(at)->kind & ASCSIM_CORE_CUBE)
        cube_refuse_path(at, form->name, dst, src);
    if (!isa_begin(in, at, form->name, api, ASCSIM_CORE_CUBE, global ? ASCSIM_PIPE_MTE2 : ASCSIM_PIPE_MTE1))
        return false;
    isa_require_place(in, "the destination", dst, (ascsim_space)dst.space,
                      dst.space == ASCSIM_L1 ? BLOCK_BYTES : FRACTAL_BYTES);
    isa_require_place(in, "the source", src, (ascsim_space)src.space, global ? 1 : BLOCK_BYTES);
    return true;
}

static int64_t fractals(int64_t count) {
    return count * FRACTAL_BYTES;
}

/* `count` runs of `run` bytes. */
static void copy_runs(const instruction *in, ascsim_tensor dst, ascsim_tensor src, int64_t start, int64_t run,
                      uint32_t count, int64_t dst_stride, int64_t src_stride) {
    uop_copy op;
    copy_start(&op, 0, start, run);
    if (dst_stride == run && src_stride == run)
        op.run *= count;
    else if (count != 1)
        copy_repeat(&op, count, dst_stride, src_stride);
    if (count > 1 && dst_stride < run)
        op.head.flags = move_order_writes(in, &op, false);
    ISSUE(in, &op, dst, src);
}

static void issue_transposition(const instruction *in, uop_fractal_transpose *op, ascsim_tensor dst,
                                ascsim_tensor src, int64_t start) {
    uop_copy written;
    copy_start(&written, 0, 0, FRACTAL_BYTES);
    copy_repeat(&written, square_parts(op->bits), op->dst_part, 0);
    copy_repeat(&written, op->count[0], op->dst_stride[0], 0);
    copy_repeat(&written, op->count[1], op->dst_stride[1], 0);
    op->head.flags = move_order_writes(in, &written, false);
    op->head.address[1] = start;
    ISSUE(in, op, dst, src);
}

static void transpose_squares(const instruction *in, ascsim_tensor dst, ascsim_tensor src, uint32_t bits,
                              int64_t start, ascsim_load_transposed_params p) {
    uop_fractal_transpose op = {UOP_HEAD(fractal_transpose),
                                .bits = bits,
                                .count = {p.repeats, 1},
                                .dst_stride = {fractals(p.dst_gap + 1)},
                                .src_stride = {fractals(p.backwards ? -(int64_t)p.src_stride : p.src_stride)},
                                .dst_part = fractals(p.dst_part_gap + 1),
                                .src_part = fractals(p.src_part_gap + 1)};
    issue_transposition(in, &op, dst, src, fractals(start));
}

static void require_steps(const instruction *in, uint32_t start, uint32_t repeats, uint32_t stride,
                          uint32_t gap) {
    isa_require_range(in, "startIndex", start, 0, UINT16_MAX);
    isa_require_range(in, "repeatTimes", repeats, 0, UINT8_MAX);
    isa_require_range(in, "srcStride", stride, 0, UINT16_MAX);
    isa_require_range(in, "dstGap", gap, 0, UINT16_MAX);
}

/* Where the vendor's library rewrites Load2D as Load2Dv2, some parameters change their meaning. Returns the
 * fractals that one repeat moves. */
static uint32_t rewrite_through_v2(const instruction *in, ascsim_load2d_params *p, ascsim_space to) {
    ascsim_load2d_params asked = *p;
    uint32_t run = to == ASCSIM_L1 ? p->src_stride % 256 : 1;
    p->start_index = p->transpose && to == ASCSIM_L0B ? 0 : p->start_index * p->src_stride;
    p->dst_gap = p->transpose && to == ASCSIM_L0A && p->repeats > 1 ? 0 : p->dst_gap;
    p->backwards = false;
    if (p->repeats &&
        (run != 1 || p->start_index != asked.start_index || p->dst_gap != asked.dst_gap || asked.backwards))
        finding_help(
            report(in->core, RULE_UNDOCUMENTED, in->site,
                   "on %s the vendor's library makes this LoadData move %u fractal(s) a repeat, upwards "
                   "from fractal %u, with a dstGap of %u, which is not what its page says",
                   in->core->profile->id, run, p->start_index, p->dst_gap),
            "use LoadData2DParamsV2");
    return run;
}

void ascsim_load2d(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_load2d_params p) {
    static const load_form form = {"LoadData", API_LoadData_2d, API_LoadData_2d, API_LoadData_2d_gm_to_l0,
                                   API_LoadData_2d_gm_to_l1};
    instruction in;
    if (!begin_load(&in, at, &form, dst, src))
        return;
    isa_require_types(&in, src.dtype);
    require_steps(&in, p.start_index, p.repeats, p.src_stride, p.dst_gap);
    p.transpose &= dst.space != ASCSIM_L1;
    if (p.transpose && src.space == ASCSIM_GM)
        isa_fault(&in, RULE_UNSUPPORTED_API, "LoadData cannot transpose on the way from global memory");
    if (p.transpose && src.dtype == ASCSIM_INT4)
        ascsim_not_implemented(at, "LoadData with ifTranspose for int4");
    if (p.transpose && tensor_bits(src) != 16)
        isa_fault(&in, RULE_UNSUPPORTED_DTYPE,
                  "LoadData with ifTranspose takes 16-bit types, not %s; LoadDataWithTranspose takes others",
                  ascsim_dtype_name((ascsim_dtype)src.dtype));
    uint32_t run = in.core->profile->load2d_through_v2 ? rewrite_through_v2(&in, &p, dst.space) : 1;
    if (p.transpose)
        transpose_squares(&in, dst, src, 16, p.start_index,
                          (ascsim_load_transposed_params){.repeats = p.repeats,
                                                          .src_stride = p.src_stride,
                                                          .dst_gap = p.dst_gap,
                                                          .backwards = p.backwards});
    else
        copy_runs(&in, dst, src, fractals(p.start_index), fractals(run), p.repeats, fractals(p.dst_gap + 1),
                  fractals(p.backwards ? -(int64_t)p.src_stride : p.src_stride));
}

/* The source's k becomes the destination's m, and its m the destination's k. */
static void transpose_block(const instruction *in, ascsim_tensor dst, ascsim_tensor src, int64_t start,
                            ascsim_load2d_v2_params p) {
    uint32_t bits = tensor_bits(src), high = bits == 32 ? 1 : square_parts(bits), wide = bits == 32 ? 2 : 1;
    cube_require_multiple(in, "mStep, when transposing,", p.m_step, high);
    cube_require_multiple(in, "kStep, when transposing,", p.k_step, wide);
    uop_fractal_transpose op = {UOP_HEAD(fractal_transpose),
                                .bits = bits,
                                .count = {p.k_step / wide, p.m_step / high},
                                .dst_stride = {fractals(high), fractals((int64_t)wide * p.dst_stride)},
                                .src_stride = {fractals((int64_t)wide * p.src_stride), fractals(high)},
                                .dst_part = fractals(bits == 32 ? p.dst_stride : 1),
                                .src_part = fractals(bits == 32 ? p.src_stride : 1)};
    issue_transposition(in, &op, dst, src, start);
}

void ascsim_load2d_v2(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_load2d_v2_params p) {
    static const load_form forms[] = {
        {"LoadData", API_LoadData_2d_v2, API_LoadData_2d_v2, 0, API_LoadData_2d_v2_gm_to_l1},
        {"LoadData", API_LoadData_2d_bitmode, API_LoadData_2d_bitmode, 0, 0}};
    instruction in;
    if (!begin_load(&in, at, &forms[p.bit_mode], dst, src))
        return;
    isa_require_types(&in, src.dtype);
    int64_t step_limit = src.space == ASCSIM_GM ? 4095 : UINT8_MAX;
    isa_require_range(&in, "mStep", p.m_step, 0, step_limit);
    isa_require_range(&in, "kStep", p.k_step, 0, step_limit);
    isa_require_range(&in, "srcStride", p.src_stride, -(1 << 20), 1 << 20);
    isa_require_range(&in, "dstStride", p.dst_stride, 0, UINT16_MAX);
    int64_t start = fractals(p.k_start * llabs(p.src_stride) + p.m_start);
    if (p.transpose && src.space == ASCSIM_L1)
        transpose_block(&in, dst, src, start, p);
    else
        copy_runs(&in, dst, src, start, fractals(p.m_step), p.k_step, fractals(p.dst_stride),
                  fractals(p.src_stride));
}

static bool has_v2(const core *c) {
    return c->profile->apis[API_LoadData_2d_v2].status != API_IS_ABSENT;
}

void ascsim_load_transposed(ascsim_site at, ascsim_tensor dst, ascsim_tensor src,
                            ascsim_load_transposed_params p) {
    static const load_form form = {"LoadDataWithTranspose", API_LoadDataWithTranspose_l0a,
                                   API_LoadDataWithTranspose, 0, 0};
    instruction in;
    if (!begin_load(&in, at, &form, dst, src))
        return;
    isa_require_types(&in, src.dtype);
    isa_require_range(&in, "the element's width", tensor_bits(src), 4, 32);
    require_steps(&in, p.start_index, p.repeats, p.src_stride, p.dst_gap);
    uint32_t parts = square_parts(tensor_bits(src)), unit = p.v2 ? 1 : parts;
    if (parts > 1) {
        isa_require_range(&in, "dstFracGap", p.dst_part_gap, 0, UINT16_MAX);
        isa_require_range(&in, "srcFracGap", p.src_part_gap, 0, UINT16_MAX);
    }
    if (p.v2 && !has_v2(in.core))
        isa_fault(&in, RULE_UNSUPPORTED_API,
                  "%s has no LoadDataWithTranspose with LoadData2dTransposeParamsV2", in.core->profile->id);
    p.src_stride *= unit;
    transpose_squares(&in, dst, src, tensor_bits(src), (int64_t)p.start_index * unit, p);
}

void ascsim_load_transposed_native(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, uint32_t start_index,
                                   uint32_t repeats, uint32_t src_stride, uint32_t dst_gap, uint32_t fifth,
                                   uint32_t sixth) {
    bool v2 = has_v2(this_core(at));
    ascsim_load_transposed(at, dst, src,
                           (ascsim_load_transposed_params){start_index, repeats, src_stride, dst_gap,
                                                           v2 ? fifth : sixth, v2 ? sixth : 0, !v2 && fifth,
                                                           v2});
}

void ascsim_load_sparse(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_tensor indexes,
                        uint32_t start_index, uint32_t repeats) {
    static const load_form form = {"LoadDataWithSparse", 0, API_LoadDataWithSparse, 0, 0};
    instruction in;
    if (!begin_load(&in, at, &form, dst, src))
        return;
    isa_require_types(&in, src.dtype);
    isa_require_place(&in, "idx", indexes, ASCSIM_L1, BLOCK_BYTES);
    require_steps(&in, start_index, repeats, 0, 0);
    copy_runs(&in, dst, src, fractals(start_index), fractals(repeats), 1, 0, 0);
    copy_runs(&in, cube_indexes_of(in.core, dst), indexes, (int64_t)start_index * INDEX_BYTES,
              (int64_t)repeats * INDEX_BYTES, 1, 0, 0);
}

void ascsim_load_mx_scales(ascsim_site at, ascsim_tensor matrix, ascsim_tensor scales,
                           ascsim_mx_scale_params p) {
    static const load_form form = {"LoadData", API_LoadData_2d_mx, API_LoadData_2d_mx, 0, 0};
    instruction in;
    if (!begin_load(&in, at, &form, matrix, scales))
        return;
    isa_require_types(&in, matrix.dtype);
    isa_require_range(&in, "xStartPosition", p.x_start, 0, UINT16_MAX);
    isa_require_range(&in, "xStep", p.x_step, 0, UINT8_MAX);
    isa_require_range(&in, "yStep", p.y_step, 0, UINT8_MAX);
    isa_require_range(&in, "srcStride", p.src_stride, 0, UINT16_MAX);
    isa_require_range(&in, "dstStride", p.dst_stride, 0, UINT16_MAX);
    int64_t block = BLOCK_BYTES;
    copy_runs(&in, cube_scales_of(in.core, matrix), scales,
              ((int64_t)p.x_start * p.src_stride + p.y_start) * block, p.y_step * block, p.x_step,
              p.dst_stride * block, p.src_stride * block);
}

ascsim_tensor ascsim_matrix_of_scales(ascsim_site at, ascsim_space space, uint64_t address) {
    const core *c = this_core(at);
    if (address < c->profile->buffer_bytes[space] / 16)
        return cube_buffer(c, space, address * 16, ASCSIM_FP8_E4M3FN);
    return ascsim_pointer_tensor((const void *)(uintptr_t)(address * 16), ASCSIM_FP8_E4M3FN);
}
