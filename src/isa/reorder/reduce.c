/* Reductions, and the registers that keep their results. */
#include "uop/kinds/reduce.h"
#include "isa/reorder/operands.h"
#include "isa/sync/pipes.h"

_Static_assert((int)ASCSIM_REDUCE_MIN == REDUCE_MIN && (int)ASCSIM_ONLY_INDEX == RESULT_INDEX,
               "records hold the public enumerations");

/* Their places in ASCSIM_REGISTERS. */
enum {
    SUM_REGISTER = 0,
    EXTREMUM_REGISTER = RESULT_REGISTER_BYTES
};

enum {
    COUNT_SUM_TREE,
    COUNT_SUM_IN_ORDER,
    COUNT_SUM_FOLD_SHORT
};

static ascsim_tensor register_tensor(const core *c, bool sum, ascsim_dtype dtype) {
    uint64_t address = c->base[ASCSIM_REGISTERS] + (sum ? SUM_REGISTER : EXTREMUM_REGISTER);
    return (ascsim_tensor){.data = c->device->memory + address,
                           .bytes = RESULT_REGISTER_BYTES,
                           .dtype = dtype,
                           .space = ASCSIM_REGISTERS};
}

/* Keeps the result in its register, if this product can read it there. */
static void keep_result(const instruction *in, uop_reduce *op) {
    bool sum = op->operation == REDUCE_SUM;
    api_id getter = sum ? API_GetReduceRepeatSumSpr : API_GetReduceRepeatMaxMinSpr;
    if (in->core->profile->apis[getter].status == API_IS_ABSENT || reduce_bits(op) > 32)
        return;
    reorder_state *state = &in->core->isa.reorder;
    *(sum ? &state->sum : &state->extremum) = (result_register){written_by(in), (ascsim_dtype)op->dtype};
    op->sets_register = true;
}

/* Fills in what every reduction has. Returns false if no element is selected. */
static bool describe(const instruction *in, uop_reduce *op, ascsim_reduction reduction, ascsim_tensor src,
                     const ascsim_walk *walk, int64_t max_repeats) {
    isa_require_range(in, "reduceType", reduction, ASCSIM_REDUCE_SUM, ASCSIM_REDUCE_MIN);
    isa_require_types(in, src.dtype);
    walk_require_form(in, walk, (ascsim_dtype)src.dtype);
    uint32_t bits = tensor_bits(src);
    bool integer = ascsim_dtype_is_integer((ascsim_dtype)src.dtype);
    if (src.dtype != ASCSIM_HALF && src.dtype != ASCSIM_FLOAT &&
        (!integer || bits < 16 || (bits == 64 && op->join == JOIN_NONE)))
        isa_fault(in, RULE_NOT_IMPLEMENTED, "%s of %s is not implemented in ascsim yet", in->name,
                  ascsim_dtype_name((ascsim_dtype)src.dtype));
    require_blocks(in, "the source", src);
    if (!walk_resolve(in, walk, bits, max_repeats, &op->active))
        return false;
    op->steps = walk_steps(in, walk, 1, &op->active, bits, UINT16_MAX, UINT16_MAX);
    op->group = op->active.per_repeat;
    op->operation = reduction;
    op->dtype = src.dtype;
    op->saturate = in->core->isa.saturate && src.dtype == ASCSIM_HALF;
    return true;
}

static void issue(const instruction *in, uop_reduce *op, ascsim_tensor dst, ascsim_tensor src) {
    ISSUE(in, op, dst, src, register_tensor(in->core, op->operation == REDUCE_SUM, (ascsim_dtype)op->dtype));
}

static bool feeds_back(const uop_reduce *op, int64_t dst_offset) {
    if (dst_offset <= 0 && reduce_trails_source(op))
        return false;
    uint32_t size = reduce_bits(op) / 8, result = reduce_result_bytes(op);
    for (uint32_t repeat = 0; repeat + 1 < lanes_repeats(&op->active); repeat++)
        for (uint64_t written = reduce_written_groups(op, repeat); written; written &= written - 1)
            if (used_after(&op->active, op->steps, size, repeat,
                           dst_offset + (int64_t)repeat * op->dst_step + __builtin_ctzll(written) * result))
                return true;
    return false;
}

/* Runs a reduction that has results for each repeat. */
static void issue_groups(const instruction *in, uop_reduce *op, ascsim_tensor dst, ascsim_tensor src,
                         const ascsim_walk *walk) {
    uint32_t bytes = reduce_repeat_bytes(op);
    int64_t stride = walk_is_count(walk) ? 1 : walk->strides[0].repeat;
    isa_require_range(in, "dstRepStride", stride, 0, UINT16_MAX);
    isa_require_place(in, "the destination", dst, ASCSIM_UB, MIN(bytes, BLOCK_BYTES));
    op->dst_step = (uint32_t)stride * bytes;
    op->fills_empty = in->core->profile->fills_empty_groups;
    bool in_place = tensors_overlap(dst, (uint64_t)(lanes_repeats(&op->active) - 1) * op->dst_step + bytes,
                                    src, walked_bytes(&op->active, op->steps, element_bytes(src)));
    op->head.flags = in_place || !stride ? UOP_SERIAL : 0;
    issue(in, op, dst, src);
    if (in_place && in->core->device->checks && feeds_back(op, distance(src, dst)))
        report_feedback(in);
}

static void reduce_within_repeats(const instruction *in, ascsim_reduction reduction, ascsim_tensor dst,
                                  ascsim_tensor src, const ascsim_walk *walk, bool pairs) {
    uop_reduce op = {UOP_HEAD(reduce), .layout = RESULT_VALUE};
    require_type(in, "the destination", dst, (ascsim_dtype)src.dtype);
    if (!describe(in, &op, reduction, src, walk, MAX_REPEATS))
        return;
    op.group = pairs ? 2 : op.active.per_repeat / REPEAT_BLOCKS;
    issue_groups(in, &op, dst, src, walk);
}

void ascsim_reduce_pairs(ascsim_site at, ascsim_reduction reduction, ascsim_tensor dst, ascsim_tensor src,
                         const ascsim_walk *walk) {
    instruction in;
    if (!reorder_begin(&in, at, "ReducePairElem", API_ReducePairElem))
        return;
    if (reduction != ASCSIM_REDUCE_SUM)
        isa_fault(&in, RULE_UNSUPPORTED_API, "ReducePairElem can only sum");
    reduce_within_repeats(&in, reduction, dst, src, walk, true);
}

void ascsim_reduce_blocks(ascsim_site at, ascsim_reduction reduction, ascsim_tensor dst, ascsim_tensor src,
                          const ascsim_walk *walk) {
    instruction in;
    if (reorder_begin(&in, at, "ReduceDataBlock", API_ReduceDataBlock))
        reduce_within_repeats(&in, reduction, dst, src, walk, false);
}

/* Some products lack some orders, so the profile lists each apart. */
static void require_order(const instruction *in, ascsim_reduce_order order) {
    static const api_id apis[] = {API_ReduceRepeat, API_ReduceRepeat_index_value, API_ReduceRepeat_only_value,
                                  API_ReduceRepeat_only_index};
    isa_require_range(in, "order", order, ASCSIM_VALUE_INDEX, ASCSIM_ONLY_INDEX);
    instruction form = *in;
    form.api = apis[order];
    if (form.api != in->api && in->core->profile->apis[form.api].status != API_IS_LISTED)
        isa_begin_unusual(&form, ASCSIM_CORE_VECTOR);
}

void ascsim_reduce_repeats(ascsim_site at, ascsim_reduction reduction, ascsim_tensor dst, ascsim_tensor src,
                           const ascsim_walk *walk, ascsim_reduce_order order) {
    instruction in;
    if (!reorder_begin(&in, at, "ReduceRepeat", API_ReduceRepeat))
        return;
    bool sum = reduction == ASCSIM_REDUCE_SUM, wide = sum && ascsim_dtype_is_integer((ascsim_dtype)src.dtype);
    if (wide)
        isa_require_types(&in, SIGNATURE(src.dtype, dst.dtype));
    else
        require_type(&in, "the destination", dst, (ascsim_dtype)src.dtype);
    if (!sum)
        require_order(&in, order);
    uop_reduce op = {UOP_HEAD(reduce), .layout = wide ? RESULT_WIDE_SUM : sum ? RESULT_VALUE : (int)order};
    if (!describe(&in, &op, reduction, src, walk, MAX_REPEATS))
        return;
    if (!sum)
        keep_result(&in, &op);
    issue_groups(&in, &op, dst, src, walk);
}

static uint8_t sum_join(const core *c, const ascsim_walk *walk, uint32_t repeats) {
    uint32_t order = c->profile->count_sum_order;
    if (order == COUNT_SUM_IN_ORDER && walk_is_count(walk))
        return JOIN_IN_ORDER;
    bool counted = walk_is_count(walk) || c->isa.vector.counter_mode;
    return order == COUNT_SUM_FOLD_SHORT && counted && repeats > 1 && repeats <= FOLDED_REPEATS ? JOIN_BY_LANE
                                                                                                : JOIN_TREE;
}

/* The results of the first round, which is the least that any product's routine leaves in the scratch. */
static uint64_t scratch_bytes(const core *c, const uop_reduce *op) {
    uint32_t repeats = op->active.repeats, size = reduce_bits(op) / 8;
    if (repeats <= 1 || size == 8)
        return 0;
    if (op->operation == REDUCE_SUM)
        return op->join == JOIN_TREE ? (uint64_t)repeats * size : 0;
    return c->profile->extremum_needs_scratch ? (uint64_t)repeats * 2 * size : 0;
}

static void check_index_width(const instruction *in, const uop_reduce *op) {
    uint64_t last = (uint64_t)(lanes_repeats(&op->active) - 1) * op->steps.repeat / 2;
    if (op->layout == RESULT_VALUE_INDEX && reduce_bits(op) == 16 && last > UINT16_MAX)
        finding_help(report(in->core, RULE_PARAM_RANGE, in->site,
                            "%s: the source reaches past element 65535, which a 16-bit index cannot name",
                            in->name),
                     "reduce it in parts");
}

void ascsim_reduce_all(ascsim_site at, ascsim_reduction reduction, ascsim_tensor dst, ascsim_tensor src,
                       ascsim_tensor scratch, const ascsim_walk *walk, bool with_index) {
    bool sum = reduction == ASCSIM_REDUCE_SUM, max = reduction == ASCSIM_REDUCE_MAX;
    instruction in;
    if (!reorder_begin(&in, at,
                       sum   ? "ReduceSum"
                       : max ? "ReduceMax"
                             : "ReduceMin",
                       sum   ? API_ReduceSum
                       : max ? API_ReduceMax
                             : API_ReduceMin))
        return;
    core *c = in.core;
    const ascsim_walk counted = {ASCSIM_WALK_COUNT, {walk->mask[0]}};
    if (walk_is_count(walk) && c->profile->count_sum_order != COUNT_SUM_IN_ORDER)
        walk = &counted;
    require_type(&in, "the destination", dst, (ascsim_dtype)src.dtype);
    uop_reduce op = {UOP_HEAD(reduce), .join = JOIN_TREE,
                     .layout = with_index && !sum ? RESULT_VALUE_INDEX : RESULT_VALUE};
    if (!describe(&in, &op, reduction, src, walk, MAX_JOINED_REPEATS))
        return;
    isa_require_range(&in, "the number of repeats", lanes_repeats(&op.active), 0, MAX_JOINED_REPEATS);
    isa_require_place(&in, "the destination", dst, ASCSIM_UB, element_bytes(dst));
    check_index_width(&in, &op);
    if (sum)
        op.join = sum_join(c, walk, lanes_repeats(&op.active));
    if (!sum || walk_is_count(walk))
        keep_result(&in, &op);
    issue(&in, &op, dst, src);

    uint64_t used = scratch_bytes(c, &op);
    if (used) {
        require_blocks(&in, "sharedTmpBuffer", scratch);
        spoil_scratch(&in, scratch, used, dst, reduce_result_bytes(&op));
    }
    /* These routines end in scalar code, which waits for the vector pipe. */
    if (c->profile->extremum_needs_scratch || (sum && walk_is_count(walk)))
        flag_pass(c, at, in.name, ASCSIM_PIPE_V, ASCSIM_PIPE_S);
}

static uint64_t read_result(const instruction *in, bool sum, ascsim_dtype dtype) {
    const result_register *kept = sum ? &in->core->isa.reorder.sum : &in->core->isa.reorder.extremum;
    isa_require_types(in, dtype);
    require_fresh(in, kept->origin, sum ? "ReduceSum with a count" : "ReduceRepeat, ReduceMax or ReduceMin");
    if (!kept->origin.run)
        return 0;
    if (kept->dtype != dtype)
        finding_note(report(in->core, RULE_STALE_STATE, in->site, "%s reads %s from a register that holds %s",
                            in->name, ascsim_dtype_name(dtype), ascsim_dtype_name(kept->dtype)),
                     kept->origin.site, "the register was set here");
    uint64_t bits;
    flag_pass(in->core, in->site, in->name, ASCSIM_PIPE_V, ASCSIM_PIPE_S);
    isa_scalar_access(in, register_tensor(in->core, sum, dtype), &bits, sizeof bits, ACCESS_READ);
    return bits;
}

static ascsim_value value_in(uint64_t bits, ascsim_dtype dtype) {
    return (ascsim_value){dtype, bits & low_bits(MAX(ascsim_dtype_bits(dtype), 1))};
}

ascsim_value ascsim_last_sum(ascsim_site at, ascsim_dtype dtype) {
    instruction in;
    bool runs = reorder_begin_register(&in, at, "GetReduceRepeatSumSpr", API_GetReduceRepeatSumSpr);
    if (dtype == ASCSIM_NO_TYPE)
        dtype = in.core->isa.reorder.sum.origin.run ? in.core->isa.reorder.sum.dtype : ASCSIM_FLOAT;
    return value_in(runs ? read_result(&in, true, dtype) : 0, dtype);
}

ascsim_value ascsim_last_extremum(ascsim_site at, ascsim_dtype dtype, uint32_t *index) {
    instruction in;
    bool runs =
        reorder_begin_register(&in, at, "GetReduceRepeatMaxMinSpr",
                               index ? API_GetReduceRepeatMaxMinSpr_index : API_GetReduceRepeatMaxMinSpr);
    uint64_t bits = runs ? read_result(&in, false, dtype) : 0;
    if (index)
        *index = (uint32_t)(bits >> 32);
    return value_in(bits, dtype);
}
