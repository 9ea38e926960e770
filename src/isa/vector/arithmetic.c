/* The arithmetic, logic and compound instructions, from one table. */
#include "isa/vector/map.h"

/* How a profile names the types of a call. */
typedef enum typing {
    ONE_TYPE,    /* every operand has the listed type */
    FROM_TO,     /* source>result */
    PAIR_TO,     /* source+source>result */
    FROM_SECOND, /* the source's type, with the result's under `second` */
    EITHER_TYPE  /* source and result are each a listed type */
} typing;

typedef struct form_info {
    const char *name; /* NULL if the operation has no such form */
    api_id api;
    typing typing;
} form_info;

enum {
    TRAIT_UNARY = 1,
    TRAIT_RELU = 2,
    TRAIT_FLUSHES = 4,     /* where the product flushes subnormals */
    TRAIT_ACCUMULATES = 8, /* its second source may be a destination that stays in place */
    TRAIT_ADDS_TO_DST = 16,
    TRAIT_SCALES_DST = 32,
    TRAIT_BITWISE = 64,
    TRAIT_SHIFT = 128
};

typedef struct op_info {
    element_operation operation;
    uint32_t types;
    unsigned traits;
    form_info tensors, scalar;
    api_id special; /* with a flexible scalar, or for a unary operation with ASCSIM_KEEP_SUBNORMALS */
} op_info;

#define FORM(name, ...)                                                                                      \
    { #name, API_##name, __VA_ARGS__ }
#define NO_FORM                                                                                              \
    { NULL }
#define UNARY(operation, types, name)                                                                        \
    { operation, types, TRAIT_UNARY, FORM(name, ONE_TYPE) }
#define FUNCTION(operation, types, name)                                                                     \
    { operation, types, TRAIT_UNARY | TRAIT_FLUSHES, FORM(name, ONE_TYPE), NO_FORM, API_##name##_config }
#define BINARY(operation, types, traits, name, scalar_api)                                                   \
    {                                                                                                        \
        operation, types, traits, FORM(name, ONE_TYPE), {#name "s", API_##scalar_api},                       \
            API_##name##s_flexible_scalar                                                                    \
    }
#define FIELD_TYPES (NUMBER_TYPES | COMPLEX_TYPES)

// clang-format off
static const op_info ops[ASCSIM_OP_COUNT] = {
    [ASCSIM_ABS] = UNARY(ELEMENT_ABS, FIELD_TYPES, Abs),
    [ASCSIM_NEG] = UNARY(ELEMENT_NEG, NUMBER_TYPES, Neg),
    [ASCSIM_RELU] = UNARY(ELEMENT_RELU, NUMBER_TYPES, Relu),
    [ASCSIM_EXP] = FUNCTION(ELEMENT_EXP, FLOAT_TYPES, Exp),
    [ASCSIM_LN] = FUNCTION(ELEMENT_LN, FLOAT_TYPES, Ln),
    [ASCSIM_SQRT] = FUNCTION(ELEMENT_SQRT, FLOAT_TYPES, Sqrt),
    [ASCSIM_RSQRT] = FUNCTION(ELEMENT_RSQRT, FLOAT_TYPES, Rsqrt),
    [ASCSIM_RECIPROCAL] = FUNCTION(ELEMENT_DIV, NUMBER_TYPES, Reciprocal),
    [ASCSIM_NOT] = {ELEMENT_NOT, NUMBER_TYPES, TRAIT_UNARY | TRAIT_BITWISE, FORM(Not, ONE_TYPE)},
    [ASCSIM_ADD] = BINARY(ELEMENT_ADD, FIELD_TYPES, TRAIT_ACCUMULATES, Add, Adds),
    [ASCSIM_SUB] = BINARY(ELEMENT_SUB, FIELD_TYPES, TRAIT_ACCUMULATES, Sub, Subs_flexible_scalar),
    [ASCSIM_MUL] = BINARY(ELEMENT_MUL, FIELD_TYPES, TRAIT_ACCUMULATES, Mul, Muls),
    [ASCSIM_DIV] = BINARY(ELEMENT_DIV, FIELD_TYPES, TRAIT_FLUSHES, Div, Divs_flexible_scalar),
    [ASCSIM_MAX] = BINARY(ELEMENT_MAX, NUMBER_TYPES, TRAIT_ACCUMULATES, Max, Maxs),
    [ASCSIM_MIN] = BINARY(ELEMENT_MIN, NUMBER_TYPES, TRAIT_ACCUMULATES, Min, Mins),
    [ASCSIM_AND] = {ELEMENT_AND, NUMBER_TYPES, TRAIT_BITWISE, FORM(And, ONE_TYPE), FORM(Ands, ONE_TYPE), API_Ands},
    [ASCSIM_OR] = {ELEMENT_OR, NUMBER_TYPES, TRAIT_BITWISE, FORM(Or, ONE_TYPE), FORM(Ors, ONE_TYPE), API_Ors},
    [ASCSIM_SHIFT_LEFT] = {ELEMENT_SHIFT_LEFT, INTEGER_TYPES, TRAIT_SHIFT, {"ShiftLeft", API_ShiftLeft_tensor_shift}, FORM(ShiftLeft, ONE_TYPE)},
    [ASCSIM_SHIFT_RIGHT] = {ELEMENT_SHIFT_RIGHT, INTEGER_TYPES, TRAIT_SHIFT, {"ShiftRight", API_ShiftRight_tensor_shift}, FORM(ShiftRight, ONE_TYPE)},
    [ASCSIM_SHIFT_RIGHT_ROUND] = {ELEMENT_SHIFT_ROUND, INTEGER_TYPES, TRAIT_SHIFT, NO_FORM, {"ShiftRight", API_ShiftRight_round}},
    [ASCSIM_LEAKY_RELU] = {ELEMENT_LEAKY, FLOAT_TYPES, 0, FORM(Prelu, ONE_TYPE), FORM(LeakyRelu, ONE_TYPE)},
    [ASCSIM_MUL_ADD_DST] = {ELEMENT_MUL_ADD, NUMBER_TYPES, TRAIT_ADDS_TO_DST, FORM(MulAddDst, PAIR_TO), FORM(Axpy, PAIR_TO)},
    [ASCSIM_MUL_CAST] = {ELEMENT_MUL, NUMBER_TYPES, 0, FORM(MulCast, FROM_TO), FORM(MulsCast, FROM_SECOND), API_MulsCast},
    [ASCSIM_FUSED_MUL_ADD] = {ELEMENT_MUL_ADD, NUMBER_TYPES, TRAIT_SCALES_DST, FORM(FusedMulAdd, ONE_TYPE)},
    [ASCSIM_MUL_ADD_RELU] = {ELEMENT_MUL_ADD, NUMBER_TYPES, TRAIT_SCALES_DST | TRAIT_RELU, FORM(MulAddRelu, ONE_TYPE)},
    [ASCSIM_ADD_RELU] = {ELEMENT_ADD, NUMBER_TYPES, TRAIT_RELU | TRAIT_ACCUMULATES, FORM(AddRelu, ONE_TYPE)},
    [ASCSIM_SUB_RELU] = {ELEMENT_SUB, NUMBER_TYPES, TRAIT_RELU | TRAIT_ACCUMULATES, FORM(SubRelu, ONE_TYPE)},
    [ASCSIM_ADD_RELU_CAST] = {ELEMENT_ADD, NUMBER_TYPES, TRAIT_RELU, FORM(AddReluCast, FROM_TO)},
    [ASCSIM_SUB_RELU_CAST] = {ELEMENT_SUB, NUMBER_TYPES, TRAIT_RELU, FORM(SubReluCast, FROM_TO)},
    [ASCSIM_ADD_DEQ_RELU] = {ELEMENT_SCALE, TYPE_BIT(INT32), TRAIT_RELU, FORM(AddDeqRelu, FROM_TO)},
    [ASCSIM_ABS_SUB] = {ELEMENT_ABS_SUB, FLOAT_TYPES, 0, FORM(AbsSub, ONE_TYPE)},
    [ASCSIM_EXP_SUB] = {ELEMENT_EXP_SUB, FLOAT_TYPES, TRAIT_FLUSHES, FORM(ExpSub, EITHER_TYPE)},
};
// clang-format on

static __attribute__((noreturn, cold)) void refuse_form(ascsim_site at, ascsim_op op, const char *function) {
    instruction in;
    isa_begin(&in, at, function, API_EVERYWHERE, ASCSIM_CORE_BOTH, ASCSIM_PIPE_S);
    isa_fault(&in, RULE_UNSUPPORTED_API, "%s does not take operation %u", function, (unsigned)op);
}

static inline const op_info *info_of(ascsim_op op) {
    static const op_info unknown;
    unsigned index = op & ~(unsigned)ASCSIM_KEEP_SUBNORMALS;
    return index < ASCSIM_OP_COUNT ? &ops[index] : &unknown;
}

static void require_mixed_types(const instruction *in, const op_info *info, typing how, ascsim_dtype from,
                                ascsim_dtype to) {
    uint32_t second = in->core->profile->apis[in->api].second;
    if (info->operation == ELEMENT_ABS && is_complex(from) && (!second || second >> from & 1)) {
        require_same_type(in, part_type(from), to);
        return;
    }
    if (how == ONE_TYPE)
        require_same_type(in, to, from);
    require_meaning(in, to, info->operation == ELEMENT_SCALE ? TYPE_BIT(HALF) : info->types);
    isa_require_types(in, how == FROM_TO   ? SIGNATURE(from, to)
                          : how == PAIR_TO ? SIGNATURE(from, from, to)
                                           : from);
    if (how == PAIR_TO && !(from == ASCSIM_HALF && to == ASCSIM_FLOAT))
        require_same_type(in, to, from);
    if (how == FROM_SECOND && second)
        require_meaning(in, to, second);
    if (how == EITHER_TYPE)
        isa_require_types(in, to);
}

HOT element_rule rule_of(const core *c, const op_info *info, ascsim_op op, ascsim_dtype from,
                         ascsim_dtype to) {
    element_rule rule = {info->operation, from, to, ASCSIM_ROUND_RINT};
    if (info->traits & (TRAIT_BITWISE | TRAIT_SHIFT)) {
        if (!ascsim_dtype_is_integer(from))
            rule.type = rule.result = from == ASCSIM_FLOAT ? ASCSIM_UINT32 : ASCSIM_UINT16;
        return rule;
    }
    if (ascsim_dtype_is_integer(to) ? ctrl_is_set(c, CTRL_SATURATE_INTEGERS) && from == to
                                    : c->isa.saturate && part_type(to) == ASCSIM_HALF)
        rule.flags |= FLAG_SATURATES;
    if (info->traits & TRAIT_RELU)
        rule.flags |= FLAG_THEN_RELU;
    if ((info->traits & TRAIT_FLUSHES) && c->profile->flush_subnormals && !(op & ASCSIM_KEEP_SUBNORMALS) &&
        !ascsim_dtype_is_integer(from) && (from == to || to == ASCSIM_HALF))
        rule.flags |= FLAG_FLUSHES;
    return rule;
}

/* Checks the types, resolves the walk and sets the destination. Returns false if nothing is selected. */
HOT bool start(map_builder *b, const instruction *in, ascsim_op op, typing how, ascsim_tensor dst,
               ascsim_dtype from, const ascsim_walk *walk, stride_limits limits) {
    const op_info *info = info_of(op);
    require_meaning(in, from, info->types);
    if (how == ONE_TYPE && from == dst.dtype)
        isa_require_types(in, from);
    else
        require_mixed_types(in, info, how, from, dst.dtype);
    if (!map_start(b, in, walk, limits, rule_of(in->core, info, op, from, dst.dtype)))
        return false;
    map_vector(b, SLOT_DST, dst, 0);
    if (info->traits & (TRAIT_ADDS_TO_DST | TRAIT_SCALES_DST))
        map_accumulator(b, info->traits & TRAIT_ADDS_TO_DST ? SLOT_Z : SLOT_Y);
    return true;
}

void ascsim_unary(ascsim_site at, ascsim_op op, ascsim_tensor dst, ascsim_tensor src,
                  const ascsim_walk *walk) {
    const op_info *info = info_of(op);
    if (UNLIKELY(!(info->traits & TRAIT_UNARY)))
        refuse_form(at, op, __func__);
    api_id api = (op & ASCSIM_KEEP_SUBNORMALS) && info->special ? info->special : info->tensors.api;
    instruction in;
    map_builder b;
    if (!isa_begin(&in, at, info->tensors.name, api, ASCSIM_CORE_VECTOR, ASCSIM_PIPE_V) ||
        !start(&b, &in, op, ONE_TYPE, dst, src.dtype, walk, UNARY_STRIDES(walk)))
        return;
    bool reciprocal = info->operation == ELEMENT_DIV;
    map_vector(&b, reciprocal ? SLOT_Y : SLOT_X, src, 1);
    if (reciprocal)
        map_constant(&b, SLOT_X, ascsim_value_of(src.dtype, 1));
    map_issue(&b);
}

/* The one overlap across repeats that is documented: a running result, held in the second source. */
static bool may_accumulate(const map_builder *b) {
    uint32_t types = TYPE_BIT(HALF) | TYPE_BIT(INT32) | TYPE_BIT(FLOAT);
    const map_operand *operand = b->op.operand;
    return (types >> b->op.rule.type & 1) && b->tensors[SLOT_Y].data == b->tensors[SLOT_DST].data &&
           operand[SLOT_Y].steps.block == operand[SLOT_DST].steps.block &&
           (!operand[SLOT_Y].steps.repeat || !operand[SLOT_DST].steps.repeat);
}

void ascsim_binary(ascsim_site at, ascsim_op op, ascsim_tensor dst, ascsim_tensor src0, ascsim_tensor src1,
                   const ascsim_walk *walk) {
    const op_info *info = info_of(op);
    if (UNLIKELY(!info->tensors.name || (info->traits & TRAIT_UNARY)))
        refuse_form(at, op, __func__);
    api_id api = op == (ASCSIM_DIV | ASCSIM_KEEP_SUBNORMALS) ? API_Div_config : info->tensors.api;
    instruction in;
    map_builder b;
    if (!isa_begin(&in, at, info->tensors.name, api, ASCSIM_CORE_VECTOR, ASCSIM_PIPE_V))
        return;
    if (!(info->traits & TRAIT_SHIFT) || !ascsim_dtype_is_integer(src1.dtype) ||
        tensor_bits(src0) != tensor_bits(src1))
        require_same_type(&in, src0.dtype, src1.dtype);
    if ((info->traits & TRAIT_BITWISE) && in.core->profile->wide_logic_counts_halves && walk_is_count(walk) &&
        dst.dtype == src0.dtype && (dst.dtype == ASCSIM_INT32 || dst.dtype == ASCSIM_UINT32))
        dst.dtype = src0.dtype = src1.dtype = ASCSIM_UINT16;
    if (!start(&b, &in, op, info->tensors.typing, dst, src0.dtype, walk, BINARY_STRIDES))
        return;
    map_vector(&b, SLOT_X, src0, 1);
    map_vector(&b, info->traits & TRAIT_SCALES_DST ? SLOT_Z : SLOT_Y, src1, 2);
    if (info->operation == ELEMENT_SCALE)
        map_constant(&b, SLOT_Z, deq_half_scale(&in));
    if (!b.op.dense && (info->traits & TRAIT_ACCUMULATES) && may_accumulate(&b))
        b.may_feed |= 1u << SLOT_Y;
    map_issue(&b);
}

/* A product that can shift by a tensor defines every distance; the others only those up to the width. */
static void check_distance(const instruction *in, const op_info *info, ascsim_value distance) {
    bool any = info->tensors.name && in->core->profile->apis[info->tensors.api].status == API_IS_LISTED;
    isa_require_range(in, "scalarValue", (int64_t)extend(distance.dtype, distance.bits), 0,
                      any ? INT64_MAX : ascsim_dtype_bits(distance.dtype));
}

void ascsim_binary_flexible(ascsim_site at, ascsim_op op, ascsim_tensor dst, ascsim_tensor src,
                            const ascsim_scalar *scalar, const ascsim_walk *walk) {
    const op_info *info = info_of(op);
    bool flexible = scalar->is_point || scalar->comes_first;
    if (UNLIKELY(!info->scalar.name || (flexible && !info->special)))
        refuse_form(at, op, __func__);
    instruction in;
    map_builder b;
    if (!isa_begin(&in, at, info->scalar.name, flexible ? info->special : info->scalar.api,
                   ASCSIM_CORE_VECTOR, ASCSIM_PIPE_V) ||
        !start(&b, &in, op, info->scalar.typing, dst, src.dtype, walk, UNARY_STRIDES(walk)))
        return;
    map_vector_and_scalar(&b, src, scalar);
    if (info->traits & TRAIT_SHIFT)
        check_distance(&in, info, scalar->value);
    if (op == ASCSIM_MUL_CAST)
        b.op.rule.rounding = ASCSIM_ROUND_AWAY;
    map_issue(&b);
}

void ascsim_binary_scalar(ascsim_site at, ascsim_op op, ascsim_tensor dst, ascsim_tensor src,
                          ascsim_value scalar, const ascsim_walk *walk) {
    ascsim_binary_flexible(at, op, dst, src, &(ascsim_scalar){.value = scalar}, walk);
}

/* The half that replaces a source is computed last. */
void ascsim_mul_wide(ascsim_site at, ascsim_tensor low, ascsim_tensor high, ascsim_tensor src0,
                     ascsim_tensor src1, int64_t count) {
    instruction in;
    if (!isa_begin(&in, at, "Mull", API_Mull, ASCSIM_CORE_VECTOR, ASCSIM_PIPE_V))
        return;
    require_meaning(&in, src0.dtype, TYPE_BIT(INT32) | TYPE_BIT(UINT32));
    isa_require_types(&in, src0.dtype);
    require_same_type(&in, src0.dtype, src1.dtype);
    bool low_in_place = low.data == src0.data || low.data == src1.data;
    if (low_in_place && (high.data == src0.data || high.data == src1.data))
        ascsim_not_implemented(at, "Mull with both results written over its sources");
    const ascsim_walk *walk = ASCSIM_COUNT(count);
    for (int turn = 0; turn < 2; turn++) {
        bool is_low = turn == low_in_place;
        ascsim_tensor dst = is_low ? low : high;
        require_same_type(&in, src0.dtype, dst.dtype);
        map_builder b;
        if (!map_start(&b, &in, walk, BINARY_STRIDES,
                       (element_rule){is_low ? ELEMENT_MUL : ELEMENT_MUL_HIGH, dst.dtype, dst.dtype}))
            return;
        map_vector(&b, SLOT_DST, dst, 0);
        map_vector(&b, SLOT_X, src0, 1);
        map_vector(&b, SLOT_Y, src1, 2);
        map_issue(&b);
    }
}
