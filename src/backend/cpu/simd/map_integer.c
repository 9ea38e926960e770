/* Arithmetic, logic and shifts on integers. Those up to 32 bits are worked on in lanes of 32. */
#include "backend/cpu/simd/map_kernel.h"

ALWAYS_INLINE vuint32 shifted_right(bool has_sign, vuint32 x, vuint32 distance) {
    if (has_sign)
        return (vuint32)((vint32)x >> (((vint32)distance | (distance > 31)) & 31));
    return x >> (distance & 31) & (vuint32)(distance < 32);
}

/* Two 32-bit integers divide closely enough in double to truncate. A divisor of 0 or -1 is done apart. */
ALWAYS_INLINE vuint32 quotients(vint32 x, vint32 y) {
    typedef double vdouble __attribute__((vector_size(LANES * 8)));
    vint32 apart = (y == 0) | (y == -1), divisor = choose_int(apart, splat_int(1), y);
    vdouble exact = __builtin_convertvector(x, vdouble) / __builtin_convertvector(divisor, vdouble);
    return (vuint32)(choose_int(apart, -(vuint32)x, __builtin_convertvector(exact, vint32)) | (y == 0));
}

ALWAYS_INLINE vuint32 integers_apply(element_operation operation, ascsim_dtype dtype, vuint32 x, vuint32 y,
                                     vuint32 z) {
    bool has_sign = ascsim_dtype_is_signed(dtype);
    uint32_t bias = dtype == ASCSIM_UINT32 ? 0x80000000 : 0;
    vuint32 negative = (vuint32)((vint32)x >> 31) & (has_sign ? UINT32_MAX : 0);
    switch (operation) {
    case ELEMENT_SUB:
        return x - y;
    case ELEMENT_MUL:
        return x * y;
    case ELEMENT_DIV:
        return quotients((vint32)x, (vint32)y);
    case ELEMENT_MUL_ADD:
        return x * y + z;
    case ELEMENT_MAX:
        return (vuint32)lanes_max(x ^ bias, y ^ bias) ^ bias;
    case ELEMENT_MIN:
        return (vuint32)lanes_min(x ^ bias, y ^ bias) ^ bias;
    case ELEMENT_ABS:
        return (x ^ negative) - negative;
    case ELEMENT_NEG:
        return -x;
    case ELEMENT_RELU:
        return x & ~negative;
    case ELEMENT_SHIFT_LEFT:
        return x << (y & 31) & (vuint32)(y < 32);
    case ELEMENT_SHIFT_RIGHT:
        return shifted_right(has_sign, x, y);
    case ELEMENT_SHIFT_ROUND:
        return shifted_right(has_sign, x, y) +
               (shifted_right(true, x, y - 1) & (vuint32)(y != 0) & (uint32_t)has_sign);
    default:
        return x + y;
    }
}

ALWAYS_INLINE void narrow_loop(map_call call, element_operation operation, ascsim_dtype dtype) {
    for (size_t i = 0; i < call.count; i += LANES) {
        vint32 y = either(operation == ELEMENT_INDEX, LANE_NUMBERS + (int32_t)(call.position + i),
                          load_ints(dtype, AT(call.y, dtype, i)));
        vuint32 value = integers_apply(operation, dtype, (vuint32)load_ints(dtype, AT(call.x, dtype, i)),
                                       (vuint32)y, (vuint32)load_ints(dtype, AT(call.z, dtype, i)));
        store_ints(dtype, OUT(call, dtype, i), (vint32)value);
    }
}

/* AddRelu and SubRelu of int16, which saturate if a conversion follows. */
ALWAYS_INLINE void relu_loop(map_call call, element_operation operation, ascsim_dtype dtype) {
    bool saturate = (call.rule.flags & FLAG_SATURATES) || call.rule.result != dtype;
    for (size_t i = 0; i < call.count; i += LANES) {
        vint32 x = load_ints(dtype, AT(call.x, dtype, i)), y = load_ints(dtype, AT(call.y, dtype, i));
        vint32 value = operation == ELEMENT_ADD ? x + y : x - y;
        value = saturate ? lanes_min(value, splat_int(INT16_MAX)) : (vint32)((vuint32)value << 16) >> 16;
        store_ints(dtype, OUT(call, dtype, i), lanes_max(value, splat_int(0)));
    }
}

/* The plain definition, made for one operation and type. */
ALWAYS_INLINE void scalar_loop(map_call call, element_operation operation, ascsim_dtype dtype) {
    uint32_t bits = ascsim_dtype_bits(dtype);
    element_rule rule = {operation, dtype, dtype, .flags = call.rule.flags & FLAG_THEN_RELU};
    for (size_t i = 0; i < call.count; i++) {
        uint64_t y =
            operation == ELEMENT_INDEX ? call.position + i : load_element(AT(call.y, dtype, i), bits, 0);
        store_element(call.dst, bits, i,
                      integer_result(rule, load_element(AT(call.x, dtype, i), bits, 0), y,
                                     load_element(AT(call.z, dtype, i), bits, 0)));
    }
}

/* Bitwise operations, which do not care where elements begin. */
ALWAYS_INLINE void logic_loop(map_call call, element_operation operation) {
    size_t bytes = call.count * ascsim_dtype_bits((ascsim_dtype)call.rule.type) / 8;
    for (size_t i = 0; i < bytes; i += VECTOR_BYTES) {
        vint32 x = *(const vint32 *)AT(call.x, ASCSIM_UINT8, i),
               y = *(const vint32 *)AT(call.y, ASCSIM_UINT8, i);
        *(vint32 *)(call.dst + i) =
            either(operation == ELEMENT_NOT, ~x, operation == ELEMENT_AND ? x & y : x | y);
    }
}

// clang-format off
#define LANE_OPERATIONS(X) \
    X(INDEX) X(ADD) X(SUB) X(MUL) X(MUL_ADD) X(MAX) X(MIN) X(ABS) X(NEG) X(RELU) X(SHIFT_LEFT) X(SHIFT_RIGHT) X(SHIFT_ROUND)
#define LOGIC_OPERATIONS(X) X(AND) X(OR) X(NOT)

#define OF_TYPE(loop, name, type) KERNEL(name##_##type, loop, ELEMENT_##name, ASCSIM_##type)
#define SIGNED_AND_NOT(loop, name, bits) OF_TYPE(loop, name, INT##bits) OF_TYPE(loop, name, UINT##bits)
#define IN_LANES(name) \
    SIGNED_AND_NOT(narrow_loop, name, 8) SIGNED_AND_NOT(narrow_loop, name, 16) \
    SIGNED_AND_NOT(narrow_loop, name, 32) SIGNED_AND_NOT(scalar_loop, name, 64)
#define LOGIC(name) KERNEL(name##_bits, logic_loop, ELEMENT_##name)
LANE_OPERATIONS(IN_LANES)
LOGIC_OPERATIONS(LOGIC)
SIGNED_AND_NOT(narrow_loop, DIV, 8) SIGNED_AND_NOT(narrow_loop, DIV, 16) OF_TYPE(narrow_loop, DIV, INT32)
OF_TYPE(scalar_loop, DIV, UINT32) SIGNED_AND_NOT(scalar_loop, DIV, 64)
SIGNED_AND_NOT(scalar_loop, MUL_HIGH, 32)
KERNEL(add_relu, relu_loop, ELEMENT_ADD, ASCSIM_INT16)
KERNEL(sub_relu, relu_loop, ELEMENT_SUB, ASCSIM_INT16)

#define PAIR(name, bits) name##_INT##bits, name##_UINT##bits
#define ROW(name) [ELEMENT_##name] = {PAIR(name, 8), PAIR(name, 16), PAIR(name, 32), PAIR(name, 64)},
#define LOGIC_CASE(name) case ELEMENT_##name: return name##_bits;
static map_kernel *const kernels[ELEMENT_OPERATIONS][8] = {
    LANE_OPERATIONS(ROW) ROW(DIV) [ELEMENT_MUL_HIGH] = {[ASCSIM_INT32 - ASCSIM_INT8] = PAIR(MUL_HIGH, 32)}};
// clang-format on

map_kernel *SIMD(integer_kernel)(element_rule rule) {
    switch (rule.operation) {
        LOGIC_OPERATIONS(LOGIC_CASE)
    default:
        break;
    }
    if (rule.type == ASCSIM_INT16 && (rule.flags & FLAG_THEN_RELU))
        return rule.operation == ELEMENT_ADD ? add_relu : rule.operation == ELEMENT_SUB ? sub_relu : NULL;
    bool plain = rule.type >= ASCSIM_INT64 || (!rule.flags && rule.type == rule.result);
    return plain && rule.type >= ASCSIM_INT8 ? kernels[rule.operation][rule.type - ASCSIM_INT8] : NULL;
}
