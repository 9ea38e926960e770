/* The element-wise functions of the high-level API, and Arange. */
#include "isa/sync/pipes.h"
#include "isa/vector/map.h"
#include "uop/kinds/function.h"

#include <ascsim/high_level.h>

typedef struct function_info {
    const char *name;
    function_name function; /* or else a map's operation does it */
    uint32_t types;         /* beyond the floats */
    element_operation operation;
    ascsim_round rounding;
} function_info;

#define OWN(NAME, Name, ...) [ASCSIM_##NAME] = {#Name, FUNCTION_##NAME, __VA_ARGS__}
#define ROUNDING(NAME, Name, mode) [ASCSIM_##NAME] = {#Name, .operation = ELEMENT_ROUND, ASCSIM_ROUND_##mode}

static const function_info functions[ASCSIM_FUNCTION_COUNT] = {
    ROUNDING(FLOOR, Floor, FLOOR),
    ROUNDING(CEIL, Ceil, CEIL),
    ROUNDING(ROUND, Round, RINT),
    ROUNDING(TRUNC, Trunc, TRUNC),
    [ASCSIM_LOG] = {"Log", .operation = ELEMENT_LN},
    [ASCSIM_CLAMP_MIN] = {"ClampMin", .operation = ELEMENT_MAX},
    [ASCSIM_CLAMP_MAX] = {"ClampMax", .operation = ELEMENT_MIN},
    OWN(FRAC, Frac, 0),
    OWN(SIGN, Sign, INTEGER_TYPES),
    OWN(LOG2, Log2, 0),
    OWN(LOG10, Log10, 0),
    OWN(SIN, Sin, 0),
    OWN(COS, Cos, 0),
    OWN(TAN, Tan, 0),
    OWN(ASIN, Asin, 0),
    OWN(ACOS, Acos, 0),
    OWN(ATAN, Atan, 0),
    OWN(SINH, Sinh, 0),
    OWN(COSH, Cosh, 0),
    OWN(TANH, Tanh, 0),
    OWN(ERF, Erf, 0),
    OWN(ERFC, Erfc, 0),
    OWN(SIGMOID, Sigmoid, 0),
    OWN(SILU, Silu, 0),
    OWN(GELU, Gelu, 0),
    OWN(POWER, Power, INTEGER_TYPES),
    OWN(XOR, Xor, INTEGER_TYPES),
    OWN(SWISH, Swish, 0),
};

typedef struct call {
    const function_info *info;
    instruction in;
    ascsim_walk walk;
    map_builder builder;
} call;

/* A product has a function for the types that it has the plainest instruction of that kind for. */
static bool begin(call *c, ascsim_site at, const function_info *info, ascsim_tensor dst) {
    bool bitwise = info->function == FUNCTION_XOR;
    c->info = info;
    if (!isa_begin(&c->in, at, info->name,
                   bitwise       ? API_And
                   : info->types ? API_Add
                                 : API_Exp,
                   ASCSIM_CORE_VECTOR, ASCSIM_PIPE_V))
        return false;
    require_meaning(&c->in, dst.dtype, info->types | (bitwise ? 0 : FLOAT_TYPES));
    isa_require_types(&c->in, dst.dtype);
    return true;
}

/* Returns false if there is nothing to do. */
static bool add_destination(call *c, ascsim_tensor dst, int64_t count) {
    const function_info *info = c->info;
    bool saturates = c->in.core->isa.saturate && dst.dtype == ASCSIM_HALF;
    element_rule rule = {info->function ? ELEMENT_ADD : info->operation, dst.dtype, dst.dtype, info->rounding,
                         saturates ? FLAG_SATURATES : 0};
    c->walk = (ascsim_walk){ASCSIM_WALK_COUNT, {(uint64_t)count}};
    if (!map_start(&c->builder, &c->in, &c->walk, BINARY_STRIDES, rule))
        return false;
    map_vector(&c->builder, SLOT_DST, dst, 0);
    return true;
}

static bool start(call *c, ascsim_site at, ascsim_function function, int sources, ascsim_tensor dst,
                  int64_t count) {
    int first = sources == 1 ? 0 : ASCSIM_POWER, end = sources == 1 ? ASCSIM_POWER : ASCSIM_FUNCTION_COUNT;
    if ((int)function < first || (int)function >= end) {
        isa_begin(&c->in, at, "ascsim_apply", API_EVERYWHERE, ASCSIM_CORE_BOTH, ASCSIM_PIPE_V);
        isa_fault(&c->in, RULE_PARAM_RANGE, "there is no function %d of %d sources", (int)function, sources);
    }
    return begin(c, at, &functions[function], dst) && add_destination(c, dst, count);
}

static void add_source(call *c, map_slot slot, ascsim_tensor src) {
    require_same_type(&c->in, c->builder.op.rule.type, src.dtype);
    map_vector(&c->builder, slot, src, slot);
}

static void finish(call *c, uint64_t parameter) {
    map_builder *b = &c->builder;
    if (!c->info->function) {
        map_issue(b);
        return;
    }
    map_check_overlap(b);
    uop_function op = {{.map = b->op}, c->info->function, parameter};
    op.head.kind = UOP_function;
    op.head.size = sizeof op;
    isa_issue(&c->in, &op.head, b->tensors, MAP_OPERANDS);
}

void ascsim_apply(ascsim_site at, ascsim_function function, ascsim_tensor dst, ascsim_tensor src,
                  int64_t count) {
    call c;
    if (!start(&c, at, function, 1, dst, count))
        return;
    add_source(&c, SLOT_X, src);
    finish(&c, 0);
}

void ascsim_apply_binary(ascsim_site at, ascsim_function function, ascsim_tensor dst, ascsim_tensor src0,
                         ascsim_tensor src1, int64_t count) {
    call c;
    if (!start(&c, at, function, 2, dst, count))
        return;
    add_source(&c, SLOT_X, src0);
    add_source(&c, SLOT_Y, src1);
    finish(&c, 0);
}

void ascsim_apply_scalar(ascsim_site at, ascsim_function function, ascsim_tensor dst, ascsim_tensor src,
                         const ascsim_scalar *scalar, int64_t count) {
    call c;
    if (!start(&c, at, function, 2, dst, count))
        return;
    require_same_type(&c.in, dst.dtype, src.dtype);
    map_vector_and_scalar(&c.builder, src, scalar);
    finish(&c, 0);
}

void ascsim_swiglu(ascsim_site at, ascsim_tensor dst, ascsim_tensor src0, ascsim_tensor src1, float beta,
                   int64_t count) {
    static const function_info info = {"SwiGLU", FUNCTION_SWIGLU};
    call c;
    if (!begin(&c, at, &info, dst) || !add_destination(&c, dst, count))
        return;
    add_source(&c, SLOT_X, src0);
    add_source(&c, SLOT_Y, src1);
    finish(&c, float_bits(beta));
}

/* The scalar unit writes the first block, and the vector unit waits for it. */
void ascsim_arange(ascsim_site at, ascsim_tensor dst, ascsim_value first, ascsim_value step, int64_t count) {
    static const function_info info = {"Arange", FUNCTION_ARANGE, INTEGER_TYPES};
    ascsim_dtype dtype = (ascsim_dtype)dst.dtype;
    call c;
    if (!begin(&c, at, &info, dst))
        return;
    require_same_type(&c.in, dtype, first.dtype);
    require_same_type(&c.in, dtype, step.dtype);
    isa_require_range(&c.in, "count", count, 0, INT32_MAX);
    uint64_t origin = ascsim_dtype_is_integer(dtype) ? first.bits : float_bits(widen(dtype, first.bits));
    bool by_scalar = count <= ascsim_padded_pitch(dtype, 1);
    const uop_function alone = {
        {.map = {.operand[SLOT_Y].form = MAP_POSITION, .rule.type = dtype}}, FUNCTION_ARANGE, origin};
    for (int64_t i = 0; by_scalar && i < count; i++)
        ascsim_set_value(at, dst, i, (ascsim_value){dtype, function_element(&alone, step.bits, (uint64_t)i)});
    flag_pass(c.in.core, at, info.name, ASCSIM_PIPE_S, ASCSIM_PIPE_V);
    if (by_scalar || !add_destination(&c, dst, ascsim_padded_pitch(dtype, count)))
        return;
    map_constant(&c.builder, SLOT_X, step);
    c.builder.op.operand[SLOT_Y] = (map_operand){.form = MAP_POSITION, .bits = 32};
    finish(&c, origin);
}
