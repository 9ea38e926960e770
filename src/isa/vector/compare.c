/* Compare, Select and the compare register. */
#include "isa/vector/map.h"

enum {
    REGISTER_BYTES = 16
};

static element_rule compare_rule(const instruction *in, ascsim_dtype dtype, ascsim_comparison comparison) {
    static const uint8_t outcomes[] = {[ASCSIM_LT] = OUTCOME_LESS,
                                       [ASCSIM_GT] = OUTCOME_GREATER,
                                       [ASCSIM_EQ] = OUTCOME_EQUAL,
                                       [ASCSIM_LE] = OUTCOME_LESS | OUTCOME_EQUAL,
                                       [ASCSIM_GE] = OUTCOME_GREATER | OUTCOME_EQUAL,
                                       [ASCSIM_NE] = OUTCOME_LESS | OUTCOME_GREATER | OUTCOME_UNORDERED};
    require_meaning(in, dtype, NUMBER_TYPES | TYPE_BIT(DOUBLE));
    isa_require_types(in, dtype);
    isa_require_range(in, "cmpMode", comparison, 0, ASCSIM_NE);
    if (comparison != ASCSIM_EQ && (in->core->profile->apis[in->api].eq_only >> dtype & 1))
        isa_fault(in, RULE_UNSUPPORTED_DTYPE, "%s on %s compares %s only with CMPMODE::EQ", in->name,
                  in->core->profile->id, ascsim_dtype_name(dtype));
    return (element_rule){ELEMENT_COMPARE, dtype, ASCSIM_BOOL, .outcomes = outcomes[comparison]};
}

static void map_bits(map_builder *b, map_slot slot, ascsim_tensor bits, bool advance) {
    isa_require_place(b->in, slot == SLOT_DST ? "the destination" : "selMask", bits, ASCSIM_UB, BLOCK_BYTES);
    map_place(b, slot, bits, MAP_VECTOR, 1,
              (vector_steps){BLOCK_BYTES, advance ? b->op.active.per_repeat / 8 : 0});
}

/* Where the mask is ignored, so are the mask register and counter mode. */
static bool select_whole_repeats(map_builder *b) {
    const instruction *in = b->in;
    uint32_t per_repeat = REPEAT_BYTES * 8 / ascsim_dtype_bits(b->op.rule.type);
    int64_t count = (int64_t)b->walk->mask[0];
    if (walk_is_count(b->walk)) {
        isa_require_range(in, "count", count, 0, INT32_MAX);
    } else {
        isa_require_range(in, "repeatTime", b->walk->repeats, 0, MAX_REPEATS);
        count = b->walk->repeats * per_repeat;
    }
    uint32_t left_out = (uint32_t)count & (per_repeat - 1);
    if (left_out)
        finding_help(report(in->core, RULE_PARAM_RANGE, in->site,
                            "%s: count is %" PRId64 ", so its last %u elements are not compared", in->name,
                            count, left_out),
                     "round the count up to a multiple of %u, which is 256 bytes", per_repeat);
    b->op.dense = (uint32_t)count - left_out;
    lanes_of_count(&b->op.active, (uint32_t)b->op.dense, per_repeat);
    return b->op.active.repeats;
}

static bool start_compare(map_builder *b, const instruction *in, ascsim_tensor dst, ascsim_dtype dtype,
                          ascsim_comparison comparison, const ascsim_walk *walk, stride_limits limits) {
    element_rule rule = compare_rule(in, dtype, comparison);
    if (in->core->profile->compare_obeys_mask) {
        if (!map_start(b, in, walk, limits, rule))
            return false;
    } else {
        walk_require_form(in, walk, dtype);
        map_prepare(b, in, walk, limits, rule);
        if (!select_whole_repeats(b))
            return false;
    }
    map_bits(b, SLOT_DST, dst, true);
    return true;
}

void ascsim_compare(ascsim_site at, ascsim_tensor dst, ascsim_tensor src0, ascsim_tensor src1,
                    ascsim_comparison comparison, const ascsim_walk *walk) {
    instruction in;
    map_builder b;
    if (!isa_begin(&in, at, "Compare", API_Compare, ASCSIM_CORE_VECTOR, ASCSIM_PIPE_V) ||
        !start_compare(&b, &in, dst, src0.dtype, comparison, walk, BINARY_STRIDES))
        return;
    require_same_type(&in, src0.dtype, src1.dtype);
    map_vector(&b, SLOT_X, src0, 1);
    map_vector(&b, SLOT_Y, src1, 2);
    map_issue(&b);
}

void ascsim_compare_scalar(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, const ascsim_scalar *scalar,
                           ascsim_comparison comparison, const ascsim_walk *walk) {
    api_id api = scalar->is_point || scalar->comes_first ? API_Compares_flexible_scalar : API_Compares;
    instruction in;
    map_builder b;
    if (!isa_begin(&in, at, "Compares", api, ASCSIM_CORE_VECTOR, ASCSIM_PIPE_V) ||
        !start_compare(&b, &in, dst, src.dtype, comparison, walk, UNARY_STRIDES(walk)))
        return;
    map_vector_and_scalar(&b, src, scalar);
    map_issue(&b);
}

static void write_register(const instruction *in, uint64_t low, uint64_t high) {
    vector_state *state = &in->core->isa.vector;
    state->compare_mask[0] = low;
    state->compare_mask[1] = high;
    state->compare_source.data = NULL;
    state->compare_origin = written_by(in);
}

/* Select copies its bits into the register, which few kernels then read; so they are fetched only now. */
static const uint64_t *register_value(const instruction *in) {
    vector_state *state = &in->core->isa.vector;
    if (state->compare_source.data)
        vector_peek(in, state->compare_source.data, state->compare_mask, REGISTER_BYTES);
    state->compare_source.data = NULL;
    return state->compare_mask;
}

static const uint64_t *read_register(const instruction *in) {
    if (!is_fresh(in->core, in->core->isa.vector.compare_origin))
        finding_help(report(in->core, RULE_STALE_STATE, in->site,
                            "%s uses the compare register, which this kernel has not set", in->name),
                     "call SetCmpMask, or Compare without a destination, first");
    return register_value(in);
}

/* Masked-off bits keep their value. */
void ascsim_compare_to_register(ascsim_site at, ascsim_tensor src0, ascsim_tensor src1,
                                ascsim_comparison comparison, const ascsim_walk *walk) {
    instruction in;
    if (!isa_begin(&in, at, "Compare", API_Compare_to_register, ASCSIM_CORE_VECTOR, ASCSIM_PIPE_V))
        return;
    require_meaning(&in, src0.dtype, FLOAT_TYPES | TYPE_BIT(INT32));
    require_same_type(&in, src0.dtype, src1.dtype);
    ascsim_walk once = *walk;
    once.repeats = 1;
    map_builder b;
    if (!map_start(&b, &in, &once, BINARY_STRIDES, compare_rule(&in, src0.dtype, comparison)))
        return;
    b.op.dense = 0;
    if (lanes_repeats(&b.op.active) > 1)
        lanes_of_count(&b.op.active, b.op.active.per_repeat, b.op.active.per_repeat);
    map_vector(&b, SLOT_X, src0, 1);
    map_vector(&b, SLOT_Y, src1, 2);
    isa_issue(&in, &b.op.head, b.tensors, MAP_OPERANDS);

    uint32_t bits = tensor_bits(src0), reach = lanes_reach(&b.op.active);
    uint8_t sources[2][REPEAT_BYTES];
    for (int i = 0; i < 2; i++)
        for (uint32_t block = 0; block * BLOCK_BYTES * 8 < reach * bits; block++)
            vector_peek(&in,
                        b.tensors[SLOT_X + i].data + (size_t)block * b.op.operand[SLOT_X + i].steps.block,
                        sources[i] + block * BLOCK_BYTES, BLOCK_BYTES);
    const uint64_t *old = register_value(&in);
    uint64_t mask[2] = {old[0], old[1]};
    for (uint32_t i = 0; i < reach; i++)
        if (lane_is_active(&b.op.active, 0, i)) {
            uint32_t outcome = compare_outcome(src0.dtype, load_element(sources[0], bits, i),
                                               load_element(sources[1], bits, i));
            uint64_t bit = (uint64_t)1 << (i % 64);
            mask[i / 64] = outcome & b.op.rule.outcomes ? mask[i / 64] | bit : mask[i / 64] & ~bit;
        }
    write_register(&in, mask[0], mask[1]);
}

void ascsim_get_compare_mask(ascsim_site at, ascsim_tensor dst) {
    instruction in;
    if (!isa_begin(&in, at, "GetCmpMask", API_GetCmpMask, ASCSIM_CORE_VECTOR, ASCSIM_PIPE_V))
        return;
    isa_require_place(&in, "the destination", dst, ASCSIM_UB, REGISTER_BYTES);
    const uint64_t *mask = read_register(&in);
    for (int word = 0; word < 2; word++)
        map_store_word(&in, ascsim_tensor_skip(dst, word * 8), mask[word]);
}

void ascsim_set_compare_mask(ascsim_site at, ascsim_tensor src) {
    instruction in;
    if (!isa_begin(&in, at, "SetCmpMask", API_SetCmpMask, ASCSIM_CORE_VECTOR, ASCSIM_PIPE_V))
        return;
    uint64_t mask[2];
    map_read_back(&in, "the source", src, REGISTER_BYTES, mask, REGISTER_BYTES);
    write_register(&in, mask[0], mask[1]);
}

static bool start_select(map_builder *b, const instruction *in, ascsim_tensor dst, ascsim_tensor src,
                         const ascsim_walk *walk) {
    require_meaning(in, dst.dtype, NUMBER_TYPES | COMPLEX_TYPES);
    isa_require_types(in, dst.dtype);
    require_same_type(in, dst.dtype, src.dtype);
    if (!map_start(b, in, walk, BINARY_STRIDES, (element_rule){ELEMENT_SELECT, dst.dtype, dst.dtype}))
        return false;
    map_vector(b, SLOT_DST, dst, 0);
    return true;
}

static void map_two_sources(map_builder *b, ascsim_tensor src0, ascsim_tensor src1) {
    require_same_type(b->in, src0.dtype, src1.dtype);
    map_vector(b, SLOT_X, src0, 1);
    map_vector(b, SLOT_Y, src1, 2);
}

void ascsim_select(ascsim_site at, ascsim_tensor dst, ascsim_tensor bits, ascsim_tensor src0,
                   ascsim_tensor src1, ascsim_select_mode mode, const ascsim_walk *walk) {
    instruction in;
    map_builder b;
    if (!isa_begin(&in, at, "Select", API_Select, ASCSIM_CORE_VECTOR, ASCSIM_PIPE_V) ||
        !start_select(&b, &in, dst, src0, walk))
        return;
    if (mode != ASCSIM_SELECT_SAME_BITS && mode != ASCSIM_SELECT_TENSORS)
        isa_fault(&in, RULE_PARAM_RANGE,
                  "Select between two tensors needs VSEL_CMPMASK_SPR or VSEL_TENSOR_TENSOR_MODE");
    map_two_sources(&b, src0, src1);
    map_bits(&b, SLOT_Z, bits, mode == ASCSIM_SELECT_TENSORS);
    map_issue(&b);
    if (in.core->profile->software_mask)
        return;
    write_register(&in, (uintptr_t)bits.data, 0);
    if (mode == ASCSIM_SELECT_SAME_BITS)
        in.core->isa.vector.compare_source = bits;
}

void ascsim_select_scalar(ascsim_site at, ascsim_tensor dst, ascsim_tensor bits, ascsim_tensor src,
                          const ascsim_scalar *scalar, ascsim_select_mode mode, const ascsim_walk *walk) {
    api_id api = scalar->is_point || scalar->comes_first ? API_Select_flexible_scalar : API_Select;
    instruction in;
    map_builder b;
    if (!isa_begin(&in, at, "Select", api, ASCSIM_CORE_VECTOR, ASCSIM_PIPE_V) ||
        !start_select(&b, &in, dst, src, walk))
        return;
    if (mode != ASCSIM_SELECT_SCALAR)
        isa_fault(&in, RULE_PARAM_RANGE,
                  "Select between a tensor and a scalar needs VSEL_TENSOR_SCALAR_MODE");
    map_vector_and_scalar(&b, src, scalar);
    if (scalar->comes_first)
        map_vector(&b, SLOT_Y, src, 2);
    map_bits(&b, SLOT_Z, bits, true);
    map_issue(&b);
    if (!in.core->profile->software_mask)
        write_register(&in, b.op.scalar[0], 0);
}

/* The register holds the low 32 bits of a pointer, or an offset into UB. */
static ascsim_tensor bits_at_register(const instruction *in, ascsim_tensor in_ub, uint32_t address) {
    uint32_t size = in->core->profile->buffer_bytes[ASCSIM_UB];
    uint32_t offset = address - (uint32_t)((uintptr_t)in_ub.data - ascsim_tensor_address(in_ub));
    offset = offset < size ? offset : address;
    if (offset >= size)
        isa_fault(in, RULE_OUT_OF_BOUNDS,
                  "Select: the compare register holds 0x%x, which is no address in UB", address);
    ascsim_tensor bits = ascsim_tensor_skip(in_ub, (int64_t)offset - (int64_t)ascsim_tensor_address(in_ub));
    return (ascsim_tensor){bits.data, {size - offset}, ASCSIM_UINT8, ASCSIM_UB};
}

void ascsim_select_by_register(ascsim_site at, ascsim_tensor dst, ascsim_tensor src0, ascsim_tensor src1,
                               ascsim_select_mode mode, const ascsim_walk *walk) {
    instruction in;
    map_builder b;
    if (!isa_begin(&in, at, "Select", API_Select, ASCSIM_CORE_VECTOR, ASCSIM_PIPE_V) ||
        !start_select(&b, &in, dst, src0, walk))
        return;
    isa_require_range(&in, "selMode", mode, 0, ASCSIM_SELECT_TENSORS);
    const uint64_t *value = read_register(&in);
    if (mode == ASCSIM_SELECT_SCALAR) {
        map_vector_and_scalar(&b, src0, &(ascsim_scalar){.value = {src0.dtype, value[0]}});
        map_bits(&b, SLOT_Z, src1, true);
    } else if (mode == ASCSIM_SELECT_TENSORS) {
        map_two_sources(&b, src0, src1);
        map_bits(&b, SLOT_Z, bits_at_register(&in, dst, (uint32_t)value[0]), true);
    } else {
        map_two_sources(&b, src0, src1);
        b.op.operand[SLOT_Z] = (map_operand){.form = MAP_SCALAR, .bits = 1};
        b.op.scalar[0] = value[0];
        b.op.scalar[1] = value[1];
    }
    map_issue(&b);
}
