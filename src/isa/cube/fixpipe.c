/* Fixpipe, and DataCopy from L0C on the products that have it. */
#include "isa/cube/cube.h"
#include "isa/move/move.h"
#include "isa/sync/pipes.h"
#include "uop/kinds/drain.h"

/* The scale keeps 10 bits of its mantissa. */
#define SCALE_BITS (~(uint64_t)0x1FFF)
#define SHIFT_BITS ((uint64_t)0x1F << 32)

typedef struct quant_mode {
    const char *name;
    uint8_t from, to, scaling;
} quant_mode;

enum {
    SCALES_NONE = DRAIN_UNSCALED,
    SCALES_ONE = DRAIN_ONE_WORD,
    SCALES_BY_COLUMN = DRAIN_WORD_BY_COLUMN
};

#define MODE(name, value, from, to, scales) [value] = {#name, ASCSIM_##from, ASCSIM_##to, SCALES_##scales},
static const quant_mode quant_modes[] = {ASCSIM_QUANT_MODES(MODE)};
#undef MODE

_Static_assert((int)ASCSIM_RELU_ONE_SLOPE == DRAIN_LEAKY_RELU, "the record takes the public values");

typedef struct store_form {
    const char *name;
    api_id to_gm, to_l1, to_ub;
} store_form;

typedef struct store {
    instruction in;
    ascsim_store_params params;
    const quant_mode *mode;
    ascsim_tensor operands[DRAIN_ADDEND + 1];
    uop_drain op;
} store;

static const char *type_name(uint8_t dtype) {
    return ascsim_dtype_name((ascsim_dtype)dtype);
}

static bool converts(const quant_mode *mode, uint8_t from, uint8_t to) {
    if (!mode->from)
        return from == to &&
               (from == ASCSIM_HALF || from == ASCSIM_FLOAT || from == ASCSIM_INT32 || from == ASCSIM_UINT32);
    return mode->from == from && mode->to == (to == ASCSIM_UINT8 ? ASCSIM_INT8 : to);
}

static __attribute__((noreturn)) void refuse_mode(const store *s, uint8_t from, uint8_t to) {
    finding *f = report_fault(s->in.core, RULE_UNSUPPORTED_DTYPE, s->in.site,
                              "%s: quantPre is %s, which does not turn %s into %s", s->in.name, s->mode->name,
                              type_name(from), type_name(to));
    const quant_mode *best = NULL;
    for (const quant_mode *mode = quant_modes; mode < quant_modes + COUNT_OF(quant_modes); mode++)
        if (mode->name && converts(mode, from, to) && (!best || mode->scaling < best->scaling))
            best = mode;
    if (best)
        finding_help(f, "set quantPre to QuantMode_t::%s; it is not deduced from the types", best->name);
    core_abort(s->in.core);
}

static void find_mode(store *s) {
    uint8_t from = s->operands[DRAIN_SRC].dtype, to = s->operands[DRAIN_DST].dtype;
    uint32_t quant = s->params.quant;
    if (quant >= COUNT_OF(quant_modes) || !quant_modes[quant].name)
        isa_fault(&s->in, RULE_PARAM_RANGE, "%s: quantPre is %u, which is no documented mode", s->in.name,
                  quant);
    s->mode = &quant_modes[quant];
    if (!converts(s->mode, from, to))
        refuse_mode(s, from, to);
    bool scales_floats = from == ASCSIM_FLOAT && s->mode->scaling && ascsim_dtype_bits(to) >= 16;
    if (scales_floats && !s->in.core->profile->scales_wide_floats)
        isa_fault(&s->in, RULE_UNSUPPORTED_API, "%s on %s has no quantPre %s", s->in.name,
                  s->in.core->profile->id, s->mode->name);
}

static void require_feature(const store *s, bool used, api_id api, const char *what) {
    const ascsim_profile *profile = s->in.core->profile;
    if (UNLIKELY(used && profile->apis[api].status == API_IS_ABSENT))
        isa_fault(&s->in, RULE_UNSUPPORTED_API, "%s on %s has no %s", s->in.name, profile->id, what);
}

static void check_shape(store *s) {
    const ascsim_store_params *p = &s->params;
    instruction *in = &s->in;
    ascsim_tensor dst = s->operands[DRAIN_DST];
    isa_require_range(in, "the layout", p->layout, ASCSIM_STORE_NZ, ASCSIM_STORE_DN);
    isa_require_range(in, "nSize", p->n, 0, 4095);
    isa_require_range(in, "mSize", p->m, 0, UINT16_MAX);
    isa_require_range(in, "srcStride", p->src_stride, 0, UINT16_MAX);
    isa_require_range(in, "reluPre", p->relu, ASCSIM_RELU_NONE, ASCSIM_RELU_SLOPE_BY_COLUMN);
    isa_require_range(in, "eltWiseOp", p->elementwise, 0, 2);
    cube_take_unit_flag(in, p->unit_flag);
    require_feature(s, p->layout == ASCSIM_STORE_DN, API_Fixpipe_nz2dn, "NZ2DN");
    require_feature(s, p->layout == ASCSIM_STORE_ND && dst.space == ASCSIM_L1, API_Fixpipe_nz2nd_to_l1,
                    "NZ2ND into L1");
    require_feature(s, p->clip, API_SetFixPipeClipRelu, "clipReluPre");
    require_feature(s, p->elementwise, API_SetFixPipeAddr, "eltWiseOp");
    if (p->channel_split &&
        (p->layout != ASCSIM_STORE_NZ || dst.dtype != ASCSIM_FLOAT || dst.space != ASCSIM_GM))
        isa_fault(in, RULE_PARAM_RANGE, "%s: channel split is only for float, in NZ, into global memory",
                  in->name);
    if (p->layout == ASCSIM_STORE_NZ)
        cube_require_multiple(in, "nSize, for NZ,", p->n, p->channel_split ? 8 : 16);
}

static bool begin_store(store *s, ascsim_site at, const store_form *form, ascsim_tensor dst,
                        ascsim_tensor src, ascsim_store_params params) {
    api_id api = dst.space == ASCSIM_GM ? form->to_gm : dst.space == ASCSIM_L1 ? form->to_l1 : form->to_ub;
    if (!isa_begin(&s->in, at, form->name, api, ASCSIM_CORE_CUBE, ASCSIM_PIPE_FIX))
        return false;
    if (api == form->to_ub && dst.space != ASCSIM_UB)
        cube_refuse_path(at, form->name, dst, src);
    isa_require_types(&s->in, SIGNATURE(src.dtype, dst.dtype));
    s->params = params;
    for (size_t i = 0; i < COUNT_OF(s->operands); i++)
        s->operands[i] = i == DRAIN_DST ? dst : src;
    find_mode(s);
    isa_require_place(&s->in, "the source", src, ASCSIM_L0C, FRACTAL_ROWS * tensor_bits(src) / 8);
    isa_require_place(&s->in, "the destination", dst, (ascsim_space)dst.space,
                      dst.space == ASCSIM_GM ? 1 : BLOCK_BYTES);
    check_shape(s);
    return true;
}

static const cube_state *use_register(const store *s, fixpipe_register which) {
    static const char *const setters[FIXPIPE_REGISTER_COUNT] = {
        [FIXPIPE_MATRICES] = "SetFixpipeNz2ndFlag", [FIXPIPE_ROW_STRIDE] = "asc_set_l0c2gm_channel_para",
        [FIXPIPE_SCALE] = "SetFixpipePreQuantFlag", [FIXPIPE_SLOPE] = "asc_set_l0c2gm_lrelu_alpha",
        [FIXPIPE_CONFIG] = "SetFixPipeConfig",      [FIXPIPE_CLIP] = "SetFixPipeClipRelu",
        [FIXPIPE_ADDEND] = "SetFixPipeAddr"};
    const cube_state *state = &s->in.core->isa.cube;
    if (UNLIKELY(!(state->written >> which & 1)))
        finding_help(report(s->in.core, RULE_STALE_STATE, s->in.site,
                            "%s uses a register that this kernel never set, and finds zeros there",
                            s->in.name),
                     "call %s first", setters[which]);
    return state;
}

static void lower_relu(store *s) {
    const ascsim_store_params *p = &s->params;
    uop_drain *op = &s->op;
    op->relu = p->relu;
    if (p->relu >= ASCSIM_RELU_ONE_SLOPE && ascsim_dtype_is_integer(op->dst.dtype) && !op->scaling)
        isa_fault(&s->in, RULE_PARAM_RANGE, "%s: a ReLU with a slope needs quantisation here", s->in.name);
    if (p->relu == ASCSIM_RELU_ONE_SLOPE)
        op->slope = float_bits(use_register(s, FIXPIPE_SLOPE)->slope) & (uint32_t)SCALE_BITS;
    if (p->relu == ASCSIM_RELU_SLOPE_BY_COLUMN)
        ascsim_not_implemented(s->in.site, "a ReLU with a slope for each column, on the way out of L0C");
    bool bytes = op->dst.dtype == ASCSIM_INT8 || op->dst.dtype == ASCSIM_UINT8;
    if (p->clip && op->dst.dtype != ASCSIM_HALF && !bytes)
        isa_fault(&s->in, RULE_PARAM_RANGE, "%s: clipReluPre needs a half or 8-bit result", s->in.name);
    if (p->clip)
        op->ceiling = use_register(s, FIXPIPE_CLIP)->ceiling;
}

static void lower_addend(store *s) {
    if (s->op.dst.dtype != ASCSIM_HALF)
        ascsim_not_implemented(s->in.site, "eltWiseOp with a result that is not half");
    const cube_state *state = use_register(s, FIXPIPE_ADDEND);
    s->op.addend_sign = s->params.elementwise == 1 ? 1 : -1;
    s->op.addend_stride = state->addend_stride;
    s->operands[DRAIN_ADDEND] =
        state->addend.data ? state->addend : cube_buffer(s->in.core, ASCSIM_L1, 0, ASCSIM_HALF);
}

/* `scales` replaces the fixpipe buffer, if it is not NULL. */
static void lower_arithmetic(store *s, const ascsim_tensor *scales) {
    core *c = s->in.core;
    uop_drain *op = &s->op;
    op->scaling = s->mode->scaling;
    op->word_mask = c->profile->quant_shift ? SCALE_BITS : SCALE_BITS & ~SHIFT_BITS;
    op->saturate = c->isa.saturate && s->params.quant != ASCSIM_QUANT_NoQuant;
    op->round = op->dst.dtype == ASCSIM_HIFLOAT8 ? ASCSIM_ROUND_AWAY : ASCSIM_ROUND_RINT;
    if (s->params.quant == ASCSIM_QUANT_QF322HIF8_PRE_HYBRID ||
        s->params.quant == ASCSIM_QUANT_VQF322HIF8_PRE_HYBRID)
        report(c, RULE_UNDOCUMENTED, s->in.site,
               "%s: hybrid rounding is stochastic on the device; here it rounds to nearest, ties away",
               s->in.name);
    if (op->scaling == DRAIN_ONE_WORD)
        op->word = use_register(s, FIXPIPE_SCALE)->scale;
    if (op->scaling == DRAIN_WORD_BY_COLUMN)
        s->operands[DRAIN_SCALES] =
            scales ? *scales
                   : cube_buffer(c, ASCSIM_FIXPIPE, use_register(s, FIXPIPE_CONFIG)->config.scales * 128,
                                 ASCSIM_UINT64);
    lower_relu(s);
    if (s->params.elementwise)
        lower_addend(s);
}

static void lower_matrices(store *s, int64_t src_row, int64_t dst_size) {
    const cube_state *state = use_register(s, FIXPIPE_MATRICES);
    bool fine = s->in.core->profile->nd_stride_in_rows;
    s->op.matrices = state->matrices;
    if (state->matrices <= 1)
        return;
    isa_require_range(&s->in, "ndNum", state->matrices, 0, UINT16_MAX);
    isa_require_range(&s->in, "srcNdStride", state->src_matrix_stride, 0, fine ? UINT16_MAX : 512);
    isa_require_range(&s->in, "dstNdStride", state->dst_matrix_stride, 0, fine ? UINT32_MAX : UINT16_MAX);
    s->op.src.matrix = state->src_matrix_stride * (fine ? src_row : FRACTAL_ROWS * src_row);
    s->op.dst.matrix = state->dst_matrix_stride * dst_size;
}

static void lower_layout(store *s) {
    const ascsim_store_params *p = &s->params;
    uint8_t from = s->operands[DRAIN_SRC].dtype, to = s->operands[DRAIN_DST].dtype;
    int64_t src_size = ascsim_dtype_bits(from) / 8, size = ascsim_dtype_bits(to) / 8,
            src_row = FRACTAL_ROWS * src_size;
    s->op = (uop_drain){UOP_HEAD(drain),
                        .src = {0, p->src_stride * src_row, src_row, src_size, FRACTAL_ROWS, from},
                        .matrices = 1, .rows = p->m, .columns = p->n};
    if (p->layout == ASCSIM_STORE_NZ) {
        uint32_t width = p->channel_split ? 8 : size == 1 ? 32 : 16;
        s->op.dst = (drain_layout){
            0, p->dst_stride * (p->stride_in_elements ? size : BLOCK_BYTES), width * size, size, width, to};
        return;
    }
    if (p->layout == ASCSIM_STORE_ND) {
        s->op.dst = (drain_layout){0, 0, p->dst_stride * size, size, MAX(p->n, 1), to};
    } else {
        s->op.dst = (drain_layout){0, 0, size, p->dst_stride * size, MAX(p->n, 1), to};
        uint32_t rows = use_register(s, FIXPIPE_ROW_STRIDE)->src_row_stride;
        isa_require_range(&s->in, "srcNzC0Stride", rows, p->m > 1, UINT16_MAX);
        s->op.src.row *= rows;
    }
    lower_matrices(s, src_row, size);
}

static void issue(const store *s, uop_drain op) {
    uop_copy written;
    copy_start(&written, 0, 0, ascsim_dtype_bits(op.dst.dtype) / 8);
    copy_repeat(&written, MIN(op.columns, op.dst.width), op.dst.column, 0);
    copy_repeat(&written, op.rows, op.dst.row, 0);
    copy_repeat(&written, ceil_div(op.columns, op.dst.width), op.dst.group, 0);
    copy_repeat(&written, op.matrices, op.dst.matrix, 0);
    op.head.flags |= move_order_writes(&s->in, &written, op.atomic);
    isa_issue(&s->in, &op.head, s->operands, COUNT_OF(s->operands));
}

/* 8-bit results merge their groups of columns in pairs. A last odd group stays 16 wide. */
static void issue_merged(const store *s, uop_drain op) {
    if (s->params.layout != ASCSIM_STORE_NZ || op.dst.width != 32 || op.columns % 32 == 0) {
        issue(s, op);
        return;
    }
    uint32_t paired = op.columns - FRACTAL_ROWS;
    op.columns = paired;
    issue(s, op);
    op.head.address[DRAIN_DST] += drain_offset(&op.dst, 0, 0, paired);
    op.head.address[DRAIN_SRC] += drain_offset(&op.src, 0, 0, paired);
    op.head.address[DRAIN_SCALES] += paired * sizeof(uint64_t);
    op.columns = op.dst.width = op.dst.row = FRACTAL_ROWS;
    issue(s, op);
}

/* Writes into the UB of one vector core of this block, at the destination's offset. */
static void issue_to_sub_block(store *s, uop_drain op, uint32_t sub_block) {
    core *c = s->in.core;
    if (!sub_block) {
        issue_merged(s, op);
        return;
    }
    if (c->launch->team_size <= 1 + sub_block)
        isa_fault(&s->in, RULE_PARAM_RANGE,
                  "%s writes the UB of a second vector core, which this kernel lacks; "
                  "declare it __mix__(1, 2)",
                  s->in.name);
    uint64_t first = c->base[ASCSIM_UB], other = core_team(c)[1 + sub_block]->own_base[ASCSIM_UB];
    s->operands[DRAIN_DST].data += (int64_t)(other - first);
    c->base[ASCSIM_UB] = other;
    issue_merged(s, op);
    c->base[ASCSIM_UB] = first;
}

static void issue_to_ub(store *s) {
    const ascsim_store_params *p = &s->params;
    uop_drain op = s->op;
    isa_require_range(&s->in, "dualDstCtl", p->dual_dst, 0, 2);
    isa_require_range(&s->in, "subBlockId", p->sub_block, 0, 1);
    if (s->in.core->kind == ASCSIM_CORE_CUBE && s->in.core->launch->team_size == 1)
        isa_fault(&s->in, RULE_UNSUPPORTED_API,
                  "%s writes UB, but this kernel has no vector core; declare it __mix__", s->in.name);
    if (!p->dual_dst) {
        issue_to_sub_block(s, op, p->sub_block);
        return;
    }
    if (p->layout == ASCSIM_STORE_DN || op.scaling || op.dst.dtype != op.src.dtype)
        isa_fault(&s->in, RULE_PARAM_RANGE, "%s: dualDstCtl works neither with NZ2DN nor with quantPre",
                  s->in.name);
    bool by_rows = p->dual_dst == 1;
    cube_require_multiple(&s->in, by_rows ? "mSize, with two destinations," : "nSize, with two destinations,",
                          by_rows ? p->m : p->n, by_rows ? 2 : 32);
    *(by_rows ? &op.rows : &op.columns) /= 2;
    issue_to_sub_block(s, op, 0);
    op.head.address[DRAIN_SRC] = drain_offset(&op.src, 0, by_rows ? op.rows : 0, by_rows ? 0 : op.columns);
    issue_to_sub_block(s, op, 1);
}

static void finish_store(store *s, const ascsim_tensor *scales) {
    lower_layout(s);
    lower_arithmetic(s, scales);
    s->op.atomic = move_atomic_op(&s->in, &s->op.head, s->operands[DRAIN_DST]);
    if (s->operands[DRAIN_DST].space == ASCSIM_UB)
        issue_to_ub(s);
    else
        issue_merged(s, s->op);
}

static void write_registers(const store *s, const ascsim_fixpipe_setup *setup) {
    cube_state *state = &s->in.core->isa.cube;
    if (s->params.layout != ASCSIM_STORE_NZ) {
        state->matrices = setup->matrices;
        state->src_matrix_stride = setup->src_matrix_stride;
        state->dst_matrix_stride = setup->dst_matrix_stride;
        state->written |= 1u << FIXPIPE_MATRICES;
    }
    if (s->params.layout == ASCSIM_STORE_DN) {
        state->src_row_stride = setup->src_row_stride;
        state->written |= 1u << FIXPIPE_ROW_STRIDE;
    }
    if (s->mode->scaling == DRAIN_ONE_WORD) {
        state->scale = setup->scale;
        state->written |= 1u << FIXPIPE_SCALE;
    }
}

void ascsim_fixpipe(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_store_params params,
                    ascsim_fixpipe_setup setup) {
    static const store_form form = {"Fixpipe", API_Fixpipe_l0c_to_gm, API_Fixpipe_l0c_to_l1,
                                    API_Fixpipe_l0c_to_ub};
    store s;
    if (!begin_store(&s, at, &form, dst, src, params))
        return;
    if (setup.scales.data) {
        isa_require_place(&s.in, "cbufWorkspace", setup.scales, ASCSIM_L1, BLOCK_BYTES);
        if (s.mode->scaling != DRAIN_WORD_BY_COLUMN)
            isa_fault(
                &s.in, RULE_PARAM_RANGE,
                "Fixpipe with cbufWorkspace moves nothing when quantPre is %s; it needs a mode with a scale "
                "for each column",
                s.mode->name);
    }
    write_registers(&s, &setup);
    if (params.layout == ASCSIM_STORE_NZ && !params.stride_in_elements &&
        s.in.core->profile->nz_stride_in_elements) {
        s.params.stride_in_elements = true;
        if (params.n > FRACTAL_ROWS)
            finding_help(report(s.in.core, RULE_UNDOCUMENTED, at,
                                "on %s Fixpipe takes this dstStride in elements, not in blocks of 32 bytes",
                                s.in.core->profile->id),
                         "use FixpipeParamsArch3510, whose dstStride counts elements");
    }
    pipes_barrier(s.in.core, at, form.name, ASCSIM_PIPE_FIX);
    finish_store(&s, setup.scales.data ? &setup.scales : NULL);
}

void ascsim_data_copy_l0c(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_store_params params) {
    static const store_form form = {"DataCopy", API_DataCopy_l0c_to_gm, API_DataCopy_l0c_to_l1,
                                    API_Fixpipe_l0c_to_ub};
    store s;
    if (begin_store(&s, at, &form, dst, src, params))
        finish_store(&s, NULL);
}

void ascsim_store_l0c(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_store_params params) {
    const store_form form = {dst.space == ASCSIM_GM   ? "asc_copy_l0c2gm"
                             : dst.space == ASCSIM_L1 ? "asc_copy_l0c2l1"
                                                      : "asc_copy_l0c2ub",
                             API_Fixpipe_l0c_to_gm, API_Fixpipe_l0c_to_l1, API_Fixpipe_l0c_to_ub};
    store s;
    if (begin_store(&s, at, &form, dst, src, params))
        finish_store(&s, NULL);
}

ascsim_store_params ascsim_store_of_bursts(ascsim_dtype result, uint32_t count, uint32_t length,
                                           uint32_t src_gap, uint32_t dst_gap, bool nd, uint32_t nd_columns) {
    uint32_t rows = length / 2;
    return (ascsim_store_params){.n = nd ? nd_columns : count * FRACTAL_ROWS,
                                 .m = rows,
                                 .src_stride = round_up(rows, FRACTAL_ROWS) + src_gap * FRACTAL_ROWS,
                                 .dst_stride =
                                     nd ? dst_gap : dst_gap + length * ascsim_dtype_bits(result) / 32,
                                 .layout = nd ? ASCSIM_STORE_ND : ASCSIM_STORE_NZ};
}
