/* DataCopy by element count and by bursts. */
#include "isa/cube/l0c_copy.h"
#include "isa/move/move.h"

enum {
    FIXPIPE_UNIT = 128
};

/* The bytes in one unit of a burst's length, and of the gap in the destination. */
static int64_t burst_unit(const transfer *t) {
    switch (t->dst.space) {
    case ASCSIM_BIAS:
        return MAX(t->in.core->profile->bias_unit, BLOCK_BYTES);
    case ASCSIM_FIXPIPE:
        return FIXPIPE_UNIT;
    default:
        return BLOCK_BYTES;
    }
}

/* A copy within UB runs from its first byte to its last, so it may move data down but not up. */
static void check_overlap(const transfer *t, uop_copy *op) {
    uintptr_t dst = (uintptr_t)t->dst.data, src = (uintptr_t)t->src.data;
    uint64_t steps = op->loops.dims ? op->loops.count[0] : 1;
    if (!steps || dst >= src + (steps - 1) * (uint64_t)op->src_stride[0] + op->run ||
        src >= dst + (steps - 1) * (uint64_t)op->dst_stride[0] + op->run)
        return;
    op->head.flags |= UOP_SERIAL;
    if (dst > src && dst - src < op->run)
        finding_help(
            report(t->in.core, RULE_OPERAND_OVERLAP, t->in.site,
                   "%s overwrites source bytes that it has yet to read: the destination starts %" PRIuPTR
                   " bytes into the source",
                   t->in.name, dst - src),
            "copy to another buffer");
}

static void issue(const transfer *t, uop_copy *op) {
    if (UNLIKELY(t->dst.space == ASCSIM_BIAS)) {
        move_to_bias_table(t, op);
        return;
    }
    if (UNLIKELY(t->dst.dtype != t->src.dtype && tensor_bits(t->dst) != tensor_bits(t->src)))
        isa_fault(&t->in, RULE_UNSUPPORTED_DTYPE, "%s cannot turn %s into %s on this path", t->in.name,
                  ascsim_dtype_name((ascsim_dtype)t->src.dtype),
                  ascsim_dtype_name((ascsim_dtype)t->dst.dtype));
    if (t->dst.space == t->src.space)
        check_overlap(t, op);
    move_apply_loop_mode(t, op);
    move_copy(t, op);
}

static void copy_count(const transfer *t, uint64_t elements) {
    isa_require_range(&t->in, "count", (int64_t)elements, 0, UINT32_MAX);
    int64_t bits = (int64_t)elements * tensor_bits(t->src), unit = burst_unit(t);
    int64_t bytes = bits / 8 & -unit;
    if (UNLIKELY(bytes * 8 != bits))
        finding_help(report(t->in.core, RULE_COPY_TRUNCATED, t->in.site,
                            "%s moves only %" PRId64 " of the %" PRId64 " bytes asked for", t->in.name, bytes,
                            (bits + 7) / 8),
                     "round the count up to a multiple of %" PRId64 " bytes%s", unit,
                     t->dst.space == ASCSIM_GM || t->src.space == ASCSIM_GM ? ", or use DataCopyPad" : "");
    uop_copy op;
    copy_start(&op, 0, 0, bytes);
    issue(t, &op);
}

void move_copy_bursts(const transfer *t, ascsim_bursts bursts, int64_t unit) {
    const instruction *in = &t->in;
    isa_require_range(in, "blockCount", bursts.count, 0, MAX_BURSTS);
    isa_require_range(in, "blockLen", bursts.length, 0, UINT16_MAX);
    move_require_stride(in, "srcStride", bursts.count, bursts.src_gap, 0, UINT16_MAX);
    move_require_stride(in, "dstStride", bursts.count, bursts.dst_gap, 0, UINT16_MAX);
    int64_t run = bursts.length * unit;
    if (t->dst.space == ASCSIM_FIXPIPE && bursts.count > 1)
        report(in->core, RULE_UNDOCUMENTED, in->site,
               "the vendor's pages disagree on strides towards the fixpipe buffer; here they are gaps");
    uop_copy op;
    copy_start(&op, 0, 0, run);
    copy_repeat(&op, bursts.count, run + bursts.dst_gap * unit, run + (int64_t)bursts.src_gap * BLOCK_BYTES);
    issue(t, &op);
}

void ascsim_data_copy(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, uint64_t elements) {
    transfer t;
    if (move_begin(&t, at, "DataCopy", FORM_COUNT, dst, src))
        copy_count(&t, elements);
}

void ascsim_data_copy_bursts(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_bursts bursts) {
    transfer t;
    if (move_begin(&t, at, "DataCopy", FORM_BURSTS, dst, src))
        move_copy_bursts(&t, bursts, burst_unit(&t));
}

void ascsim_data_copy_enhanced(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_bursts bursts,
                               const ascsim_copy_enhanced *enhanced) {
    if (src.space == ASCSIM_L0C || dst.space == ASCSIM_L0C)
        cube_copy_l0c(at, dst, src, bursts, enhanced);
    else
        ascsim_data_copy_bursts(at, dst, src, bursts);
}

/* Starts DataCopyL1ToUB, and makes the cube core see the UB of vector core `sub_block` until end_l1_to_ub. */
static bool begin_l1_to_ub(transfer *t, ascsim_site at, copy_form form, ascsim_tensor dst, ascsim_tensor src,
                           uint32_t sub_block) {
    if (!move_begin(t, at, "DataCopyL1ToUB", form, dst, src))
        return false;
    core *c = t->in.core;
    isa_require_place(&t->in, "the destination", dst, ASCSIM_UB, BLOCK_BYTES);
    isa_require_place(&t->in, "the source", src, ASCSIM_L1, BLOCK_BYTES);
    if (c->kind == ASCSIM_CORE_CUBE && c->launch->team_size == 1)
        isa_fault(&t->in, RULE_UNSUPPORTED_API, "%s needs a __mix__ kernel: a cube core has no UB",
                  t->in.name);
    isa_require_range(&t->in, "subBlockId", sub_block, 0, MAX(c->launch->team_size, 2) - 2);
    if (sub_block) {
        uint64_t base = core_team(c)[1 + sub_block]->own_base[ASCSIM_UB];
        t->dst.data += (int64_t)(base - c->base[ASCSIM_UB]);
        c->base[ASCSIM_UB] = base;
    }
    return true;
}

static void end_l1_to_ub(const transfer *t, uint32_t sub_block) {
    core *c = t->in.core;
    if (sub_block)
        c->base[ASCSIM_UB] = core_team(c)[1]->own_base[ASCSIM_UB];
}

void ascsim_l1_to_ub(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, uint64_t elements,
                     uint32_t sub_block) {
    transfer t;
    if (!begin_l1_to_ub(&t, at, FORM_COUNT, dst, src, sub_block))
        return;
    copy_count(&t, elements);
    end_l1_to_ub(&t, sub_block);
}

void ascsim_l1_to_ub_bursts(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_bursts bursts,
                            uint32_t sub_block) {
    transfer t;
    if (!begin_l1_to_ub(&t, at, FORM_BURSTS, dst, src, sub_block))
        return;
    move_copy_bursts(&t, bursts, burst_unit(&t));
    end_l1_to_ub(&t, sub_block);
}
