/* The paths between the memories, and the way from a copy's shape to micro-operations. */
#include "isa/move/move.h"
#include "isa/sync/pipes.h"
#include "uop/kinds/fill.h"

#include <math.h>

enum {
    MOST_REWRITTEN_BYTES = 1 << 24 /* no buffer is larger, so a copy that goes round in circles ends here */
};

typedef struct copy_path {
    ascsim_core_kind unit;
    ascsim_pipe pipe;
    uint32_t dst_alignment;
    struct {
        bool exists;
        api_id api;
    } forms[COPY_FORMS];
} copy_path;

#define FORM(form, api) [FORM_##form] = {true, API_##api}
#define PLAIN_FORMS(path) FORM(COUNT, DataCopy_##path##_count), FORM(BURSTS, DataCopy_##path##_strided)
#define ONE_PLAIN_FORM(api) FORM(COUNT, api), FORM(BURSTS, api)

// clang-format off
static const copy_path paths[ASCSIM_L1 + 1][ASCSIM_FIXPIPE + 1] = {
    [ASCSIM_GM][ASCSIM_UB] = {ASCSIM_CORE_VECTOR, ASCSIM_PIPE_MTE2, BLOCK_BYTES, {
        PLAIN_FORMS(gm_ub), FORM(PAD, DataCopyPad_gm_to_ub), FORM(PAD_COMPACT, DataCopyPad_gm_to_ub_padding_mode),
        FORM(ND2NZ, DataCopy_gm_to_ub_nd2nz), FORM(SLICE, DataCopy_gm_ub_slice),
        FORM(NDDMA, DataCopy_gm_to_ub_nddma)}},
    [ASCSIM_GM][ASCSIM_L1] = {ASCSIM_CORE_CUBE, ASCSIM_PIPE_MTE2, BLOCK_BYTES, {
        PLAIN_FORMS(gm_to_l1), FORM(PAD, DataCopyPad_gm_to_l1), FORM(PAD_COMPACT, DataCopyPad_gm_to_l1),
        FORM(ND2NZ, DataCopy_gm_to_l1_nd2nz), FORM(DN2NZ, DataCopy_gm_to_l1_dn2nz)}},
    [ASCSIM_UB][ASCSIM_GM] = {ASCSIM_CORE_VECTOR, ASCSIM_PIPE_MTE3, 1, {
        PLAIN_FORMS(gm_ub), FORM(PAD, DataCopyPad_ub_to_gm), FORM(PAD_COMPACT, DataCopyPad_ub_to_gm_padding_mode),
        FORM(NZ2ND, DataCopy_ub_to_gm_nz2nd), FORM(SLICE, DataCopy_gm_ub_slice)}},
    [ASCSIM_UB][ASCSIM_UB] = {ASCSIM_CORE_VECTOR, ASCSIM_PIPE_V, BLOCK_BYTES, {PLAIN_FORMS(ub_to_ub)}},
    [ASCSIM_UB][ASCSIM_L1] = {ASCSIM_CORE_VECTOR, ASCSIM_PIPE_MTE3, BLOCK_BYTES, {
        PLAIN_FORMS(ub_to_l1), FORM(PAD, DataCopyPad_ub_to_l1), FORM(ND2NZ, DataCopy_ub_to_l1_nd2nz)}},
    [ASCSIM_L1][ASCSIM_GM] = {ASCSIM_CORE_CUBE, ASCSIM_PIPE_MTE3, 1, {PLAIN_FORMS(l1_to_gm)}},
    [ASCSIM_L1][ASCSIM_UB] = {ASCSIM_CORE_CUBE, ASCSIM_PIPE_MTE1, BLOCK_BYTES, {
        ONE_PLAIN_FORM(DataCopyL1ToUB_l1_to_ub)}},
    [ASCSIM_L1][ASCSIM_BIAS] = {ASCSIM_CORE_CUBE, ASCSIM_PIPE_MTE1, 64, {
        ONE_PLAIN_FORM(DataCopy_l1_to_bias_table)}},
    [ASCSIM_L1][ASCSIM_FIXPIPE] = {ASCSIM_CORE_CUBE, ASCSIM_PIPE_FIX, 128, {
        ONE_PLAIN_FORM(DataCopy_l1_to_fixpipe_buffer)}},
};
// clang-format on

static __attribute__((noreturn, cold)) void refuse_path(transfer *t, ascsim_site at, const char *name) {
    isa_begin(&t->in, at, name, API_EVERYWHERE, ASCSIM_CORE_BOTH, ASCSIM_PIPE_S);
    if (!t->dst.data || !t->src.data)
        isa_fault(&t->in, RULE_OUT_OF_BOUNDS, "%s: the %s has no memory; it was never allocated or set", name,
                  t->dst.data ? "source" : "destination");
    isa_fault(&t->in, RULE_UNSUPPORTED_API, "this form of %s has no path from %s to %s", name,
              ascsim_space_name((ascsim_space)t->src.space), ascsim_space_name((ascsim_space)t->dst.space));
}

/* No page lists bool or int4 for most copies, but the vendor's headers move them as bytes. */
static __attribute__((cold, noinline)) void check_unlisted_type(const instruction *in, ascsim_dtype dtype) {
    const api_entry *entry = &in->core->profile->apis[in->api];
    if ((dtype != ASCSIM_BOOL && dtype != ASCSIM_INT4) || !api_accepts(entry, ASCSIM_INT8))
        isa_refuse_types(in, in->api, dtype);
    report(in->core, RULE_UNLISTED_API, in->site,
           "the vendor's pages do not list %s for %s on %s; it moves here as bytes", ascsim_dtype_name(dtype),
           in->name, in->core->profile->id);
}

/* Such a copy from UB to L1 first waits for the vector pipe. */
static bool runs_in_software(const instruction *in, copy_form form) {
    return form == FORM_PAD || form == FORM_ND2NZ || in->core->profile->ub_to_l1_through_gm;
}

bool move_begin_transfer(transfer *t, ascsim_site at, const char *name, copy_form form) {
    const ascsim_tensor *dst = &t->dst, *src = &t->src;
    if (UNLIKELY(src->space >= COUNT_OF(paths) || dst->space >= COUNT_OF(paths[0]) ||
                 !paths[src->space][dst->space].forms[form].exists))
        refuse_path(t, at, name);
    const copy_path *path = &paths[src->space][dst->space];
    instruction *in = &t->in;
    if (!isa_begin(in, at, name, path->forms[form].api, path->unit, path->pipe))
        return false;
    if (UNLIKELY(!src->dtype || !api_accepts(&in->core->profile->apis[in->api], src->dtype)))
        check_unlisted_type(in, (ascsim_dtype)src->dtype);
    isa_require_place(in, "the destination", *dst, (ascsim_space)dst->space, path->dst_alignment);
    isa_require_place(in, "the source", *src, (ascsim_space)src->space,
                      src->space == ASCSIM_GM ? 1 : BLOCK_BYTES);
    if (UNLIKELY(src->space == ASCSIM_UB && dst->space == ASCSIM_L1 && runs_in_software(in, form)))
        flag_pass(in->core, at, name, ASCSIM_PIPE_V, ASCSIM_PIPE_MTE3);
    return true;
}

void move_require_multiple(const instruction *in, rule_id rule, const char *what, int64_t bytes,
                           int64_t unit) {
    if (bytes % unit)
        isa_fault(in, rule, "%s: %s is %" PRId64 " bytes, which is not a multiple of %" PRId64, in->name,
                  what, bytes, unit);
}

/* The flags of a copy whose steps may meet. If it writes more bytes than it spans, they surely do. */
static __attribute__((cold)) uint16_t check_rewrites(const instruction *in, const uop_copy *op, bool atomic) {
    double written = (double)op->run, span = written;
    for (uint32_t d = 0; d < op->loops.dims; d++) {
        written *= op->loops.count[d];
        span += fabs((double)op->dst_stride[d]) * (op->loops.count[d] - 1.0);
    }
    if (written > MAX(span, MOST_REWRITTEN_BYTES))
        isa_fault(in, RULE_PARAM_RANGE, "%s would write %.3g bytes into a span of %.0f", in->name, written,
                  span);
    if (written && written > span && !atomic)
        finding_help(report(in->core, RULE_UNDOCUMENTED, in->site,
                            "%s writes some bytes more than once, and the device promises no order",
                            in->name),
                     "make each destination stride at least as long as what it steps over");
    return UOP_SERIAL;
}

uint16_t move_order_writes(const instruction *in, const uop_copy *shape, bool atomic) {
    return copy_may_rewrite(shape) ? check_rewrites(in, shape, atomic) : 0;
}

void move_copy(const transfer *t, uop_copy *op) {
    bool atomic = t->dst.space == ASCSIM_GM && t->in.core->isa.move.atomic.dtype;
    if (op->loops.dims) {
        copy_simplify(op);
        op->head.flags |= move_order_writes(&t->in, op, atomic);
    }
    if (atomic)
        move_accumulate(t, op);
    else
        isa_issue(&t->in, &op->head, t->operands, 2);
}

static void fill_shape(const instruction *in, ascsim_tensor dst, uop_copy *shape, uint64_t pattern,
                       bool undefined) {
    if (!shape->run)
        return;
    for (uint32_t d = 0; d < shape->loops.dims; d++)
        shape->src_stride[d] = shape->dst_stride[d];
    copy_simplify(shape);
    uop_fill op;
    op.head = (uop)UOP_HEAD(fill);
    op.head.address[0] = shape->head.address[0];
    op.head.flags = copy_may_rewrite(shape) ? check_rewrites(in, shape, false) : 0;
    op.run = shape->run;
    op.pattern = pattern;
    op.undefined = undefined;
    op.loops = (uop_loops){0};
    memset(op.stride, 0, sizeof op.stride);
    for (uint32_t d = 0; d < shape->loops.dims; d++)
        fill_repeat(&op, shape->loops.count[d], shape->dst_stride[d]);
    ISSUE(in, &op, dst);
}

void move_fill(const instruction *in, ascsim_tensor dst, uop_copy *shape, uint64_t element, uint32_t bits) {
    fill_shape(in, dst, shape, fill_pattern(element, bits), false);
}

void move_fill_undefined(const instruction *in, ascsim_tensor dst, uop_copy *shape) {
    fill_shape(in, dst, shape, 0, true);
}
