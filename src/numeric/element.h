/* What an element-wise operation makes of one element of each of its operands x, y and z. */
#ifndef NUMERIC_ELEMENT_H
#define NUMERIC_ELEMENT_H

#include "numeric/convert.h"

typedef enum element_operation {
    ELEMENT_MOVE,     /* x */
    ELEMENT_SELECT,   /* x if the bit z is set, else y */
    ELEMENT_COMPARE,  /* a bit: whether the order of x and y is among the rule's `outcomes` */
    ELEMENT_CONVERT,  /* x as the result type */
    ELEMENT_ROUND,    /* x as a whole number of its own type */
    ELEMENT_SCALE,    /* the int32 x + y, times the half z */
    ELEMENT_QUANTIZE, /* the int16 x as a byte, by the scale, offset and sign in the word y */
    ELEMENT_INDEX,    /* x + y, where y is a position */
    ELEMENT_ADD,
    ELEMENT_SUB,
    ELEMENT_MUL,
    ELEMENT_DIV,
    ELEMENT_MAX,
    ELEMENT_MIN,
    ELEMENT_LEAKY,   /* x * y if x is negative, else x */
    ELEMENT_MUL_ADD, /* x * y + z, with z of the result type, to which the product is rounded first */
    ELEMENT_ABS,
    ELEMENT_ABS_SUB,
    ELEMENT_NEG,
    ELEMENT_RELU,
    ELEMENT_EXP,
    ELEMENT_EXP_SUB,
    ELEMENT_LN,
    ELEMENT_SQRT,
    ELEMENT_RSQRT,
    ELEMENT_AND,
    ELEMENT_OR,
    ELEMENT_NOT,
    ELEMENT_SHIFT_LEFT,
    ELEMENT_SHIFT_RIGHT,
    ELEMENT_SHIFT_ROUND, /* right, adding the last bit shifted out */
    ELEMENT_MUL_HIGH,
    ELEMENT_OPERATIONS
} element_operation;

enum {
    FLAG_THEN_RELU = 1,
    FLAG_SATURATES =
        2, /* arithmetic and conversion to a float give the nearest finite value, and 0 for NaN */
    FLAG_KEEPS_NAN = 4, /* a conversion gives NaN even so */
    FLAG_WRAPS = 8,     /* a conversion to an integer keeps the low bits */
    FLAG_FLUSHES = 16   /* subnormal operands and results become zero */
};

enum {
    OUTCOME_LESS = 1,
    OUTCOME_EQUAL = 2,
    OUTCOME_GREATER = 4,
    OUTCOME_UNORDERED = 8
};

typedef struct element_rule {
    uint8_t operation;    /* an element_operation */
    uint8_t type, result; /* of x and y, and of the result */
    uint8_t rounding;     /* an ascsim_round */
    uint8_t flags, outcomes, unused[2];
} element_rule;

#define REAL float
#define WORD uint32_t
#define SIGNED int32_t
#define NAMED(name) float_##name
#define CHOOSE(test, a, b) ((test) ? (a) : (b))
#define CONSTANT(x) (x)
#define TO_WORD float_bits
#define TO_REAL bits_float
#define FROM_SIGNED(x) ((float)(x))
#define FMA fused_multiply_add
#define SQRT square_root
#include "numeric/float_ops.h"

static inline bool is_complex(ascsim_dtype dtype) {
    return dtype == ASCSIM_COMPLEX32 || dtype == ASCSIM_COMPLEX64;
}

/* The type of each part of a complex number; any other type itself. */
static inline ascsim_dtype part_type(ascsim_dtype dtype) {
    return dtype == ASCSIM_COMPLEX32 ? ASCSIM_HALF : dtype == ASCSIM_COMPLEX64 ? ASCSIM_FLOAT : dtype;
}

static inline float least_normal(ascsim_dtype dtype) {
    return dtype == ASCSIM_HALF ? 0x1p-14f : 0x1p-126f;
}

/* Half, bfloat16 or float, widened. */
static inline float widen(ascsim_dtype dtype, uint64_t bits) {
    return dtype == ASCSIM_HALF ? half_to_float((uint32_t)bits)
                                : bits_float((uint32_t)(dtype == ASCSIM_BFLOAT16 ? bits << 16 : bits));
}

/* To the nearest half, bfloat16 or float. Only half saturates. */
static inline uint32_t narrow(ascsim_dtype dtype, float value, bool saturate) {
    if (dtype == ASCSIM_HALF)
        return float_to_half(value, saturate);
    uint32_t bits = float_bits(value);
    if (dtype == ASCSIM_BFLOAT16)
        return value != value ? 0x7FFF : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
    return value != value ? 0x7FFFFFFF : bits;
}

/* An integer of any type in 64 bits, with its sign. */
static inline uint64_t extend(ascsim_dtype dtype, uint64_t bits) {
    uint32_t width = ascsim_dtype_bits(dtype);
    return ascsim_dtype_is_signed(dtype) ? (uint64_t)sign_extend(bits, width) : bits & low_bits(width);
}

static inline bool integer_less(bool has_sign, uint64_t x, uint64_t y) {
    return has_sign ? (int64_t)x < (int64_t)y : x < y;
}

static inline uint64_t shift_right(bool has_sign, uint64_t x, uint64_t distance) {
    if (has_sign)
        return (uint64_t)((int64_t)x >> (distance < 63 ? distance : 63));
    return distance < 64 ? x >> distance : 0;
}

/* Division by zero gives all ones. */
static inline uint64_t integer_quotient(bool has_sign, uint64_t x, uint64_t y) {
    if (!y)
        return ~(uint64_t)0;
    return !has_sign ? x / y : (int64_t)y == -1 ? 0 - x : (uint64_t)((int64_t)x / (int64_t)y);
}

/* Operands and result are extended to 64 bits, so only a 64-bit type can overflow here. */
static inline __attribute__((always_inline)) uint64_t
integer_apply(element_operation operation, ascsim_dtype dtype, uint64_t x, uint64_t y, uint64_t z) {
    bool has_sign = ascsim_dtype_is_signed(dtype);
    switch (operation) {
    case ELEMENT_ADD:
    case ELEMENT_INDEX:
        return x + y;
    case ELEMENT_SUB:
        return x - y;
    case ELEMENT_MUL:
        return x * y;
    case ELEMENT_MUL_ADD:
        return x * y + z;
    case ELEMENT_MUL_HIGH:
        return shift_right(has_sign, x * y, 32);
    case ELEMENT_DIV:
        return integer_quotient(has_sign, x, y);
    case ELEMENT_MAX:
        return integer_less(has_sign, x, y) ? y : x;
    case ELEMENT_MIN:
        return integer_less(has_sign, x, y) ? x : y;
    case ELEMENT_ABS:
        return integer_less(has_sign, x, 0) ? 0 - x : x;
    case ELEMENT_NEG:
        return 0 - x;
    case ELEMENT_RELU:
        return integer_less(has_sign, x, 0) ? 0 : x;
    case ELEMENT_AND:
        return x & y;
    case ELEMENT_OR:
        return x | y;
    case ELEMENT_NOT:
        return ~x;
    case ELEMENT_SHIFT_LEFT:
        return y < 64 ? x << y : 0;
    case ELEMENT_SHIFT_RIGHT:
        return shift_right(has_sign, x, y);
    case ELEMENT_SHIFT_ROUND:
        return shift_right(has_sign, x, y) + (has_sign && y ? shift_right(true, x, y - 1) & 1 : 0);
    default:
        return x;
    }
}

/* The nearest value to x of a type narrower than 64 bits. */
static inline uint64_t integer_clamp(ascsim_dtype dtype, uint64_t x, bool x_has_sign) {
    bool has_sign = ascsim_dtype_is_signed(dtype);
    uint64_t highest = low_bits(ascsim_dtype_bits(dtype) - has_sign), lowest = has_sign ? ~highest : 0;
    if (x_has_sign && (int64_t)x < (int64_t)lowest)
        return lowest;
    return integer_less(x_has_sign, highest, x) ? highest : x;
}

/* Arithmetic that ends in a conversion gives a value of the source type, saturated first. */
static inline __attribute__((always_inline)) uint64_t integer_result(element_rule rule, uint64_t x,
                                                                     uint64_t y, uint64_t z) {
    ascsim_dtype dtype = (ascsim_dtype)rule.type;
    element_operation operation = (element_operation)rule.operation;
    bool has_sign = ascsim_dtype_is_signed(dtype);
    uint64_t value = integer_apply(operation, dtype, extend(dtype, x),
                                   operation == ELEMENT_INDEX ? y : extend(dtype, y), extend(dtype, z));
    if (((rule.flags & FLAG_SATURATES) || rule.result != rule.type) && ascsim_dtype_bits(dtype) < 64)
        value = integer_clamp(dtype, value, has_sign || operation == ELEMENT_SUB);
    return (rule.flags & FLAG_THEN_RELU) && integer_less(has_sign, extend(dtype, value), 0) ? 0 : value;
}

static inline float float_result(element_rule rule, uint64_t x, uint64_t y, uint64_t z) {
    ascsim_dtype dtype = (ascsim_dtype)rule.type, result = (ascsim_dtype)rule.result;
    float least = rule.flags & FLAG_FLUSHES ? least_normal(dtype) : 0.0f;
    float second = rule.operation == ELEMENT_INDEX ? (float)(uint32_t)y : widen(dtype, y);
    float value = float_apply((element_operation)rule.operation, float_flush(widen(dtype, x), least),
                              float_flush(second, least));
    if (rule.operation == ELEMENT_MUL_ADD)
        value = widen(result, narrow(result, value, rule.flags & FLAG_SATURATES)) + widen(result, z);
    return float_flush(rule.flags & FLAG_THEN_RELU ? float_relu(value) : value, least);
}

/* The parts are computed in float, and each is rounded once at the end. */
static inline uint64_t complex_result(element_rule rule, uint64_t x, uint64_t y) {
    ascsim_dtype part = part_type((ascsim_dtype)rule.type);
    uint32_t width = ascsim_dtype_bits(part);
    float a = widen(part, x), b = widen(part, x >> width), c = widen(part, y), d = widen(part, y >> width);
    float re = a + c, im = b + d;
    if (rule.operation == ELEMENT_SUB) {
        re = a - c;
        im = b - d;
    } else if (rule.operation == ELEMENT_MUL) {
        re = a * c - b * d;
        im = a * d + b * c;
    } else if (rule.operation == ELEMENT_DIV) {
        re = (a * c + b * d) / (c * c + d * d);
        im = (b * c - a * d) / (c * c + d * d);
    } else if (rule.operation == ELEMENT_ABS) {
        re = square_root(a * a + b * b);
    }
    bool saturate = rule.flags & FLAG_SATURATES;
    return narrow(part, re, saturate) | (uint64_t)narrow(part, im, saturate) << width;
}

/* The bits of any real type as a signed integer of the same order, with both zeros equal. */
static inline int64_t order_key(ascsim_dtype dtype, uint64_t bits) {
    uint32_t width = ascsim_dtype_bits(dtype);
    if (ascsim_dtype_is_integer(dtype))
        return (int64_t)(extend(dtype, bits) ^ (uint64_t)!ascsim_dtype_is_signed(dtype) << 63);
    int64_t magnitude = (int64_t)(bits & low_bits(width - 1));
    return bits >> (width - 1) & 1 ? -magnitude : magnitude;
}

static inline uint32_t compare_outcome(ascsim_dtype dtype, uint64_t x, uint64_t y) {
    int64_t a = order_key(dtype, x), b = order_key(dtype, y), limit = (int64_t)format_of(dtype).infinity;
    if (!ascsim_dtype_is_integer(dtype) && (a > limit || a < -limit || b > limit || b < -limit))
        return OUTCOME_UNORDERED;
    return a < b ? OUTCOME_LESS : a == b ? OUTCOME_EQUAL : OUTCOME_GREATER;
}

enum {
    DEQ_OFFSET_BIT = 37,
    DEQ_SIGNED_BIT = 46
};

/* The scale keeps 10 mantissa bits. The product is rounded to 9 bits before the 9-bit offset is added. */
static inline uint64_t quantize(uint64_t x, uint64_t word) {
    float product = (float)(int32_t)sign_extend(x, 16) * bits_float((uint32_t)word & 0xFFFFE000u);
    product = product != product ? 0.0f : product < -256.0f ? -256.0f : product > 255.0f ? 255.0f : product;
    int64_t sum = (int32_t)(product + 0x1.8p23f - 0x1.8p23f) + sign_extend(word >> DEQ_OFFSET_BIT, 9);
    return integer_clamp(word >> DEQ_SIGNED_BIT & 1 ? ASCSIM_INT8 : ASCSIM_UINT8, (uint64_t)sum, true);
}

/* One real number from `from` to `to`, or with ELEMENT_ROUND to a whole number, where -0 becomes +0. */
static inline uint64_t convert_by_rule(element_rule rule, ascsim_dtype to, ascsim_dtype from, uint64_t bits) {
    ascsim_round mode = (ascsim_round)rule.rounding;
    real value = decode(from, bits);
    if (rule.operation == ELEMENT_ROUND && value.category == REAL_FINITE && value.exponent < 0) {
        value.negative = value.negative && value.significand;
        value.significand = round_to_unit(value, 0, mode);
        value.exponent = 0;
    }
    if (mode == ASCSIM_ROUND_HYBRID && to == ASCSIM_HIFLOAT8)
        mode = hybrid_rounding(from, bits, value);
    bool wraps = (rule.flags & FLAG_WRAPS) && ascsim_dtype_is_integer(to) && value.category == REAL_FINITE;
    if (wraps) {
        uint64_t magnitude = value.exponent < 64 ? round_to_unit(value, 0, mode) : 0;
        return value.negative ? 0 - magnitude : magnitude;
    }
    bool keeps_nan = (rule.flags & FLAG_KEEPS_NAN) && value.category == REAL_NAN;
    return encode(to, value, mode, (rule.flags & FLAG_SATURATES) && !keeps_nan);
}

static inline uint64_t converted(element_rule rule, ascsim_dtype from, uint64_t x) {
    ascsim_dtype from_part = part_type(from), to_part = part_type((ascsim_dtype)rule.result);
    uint32_t parts = is_complex(from) ? 2 : 1;
    uint64_t result = 0;
    for (uint32_t part = 0; part < parts; part++)
        result |= convert_by_rule(rule, to_part, from_part, x >> (part * ascsim_dtype_bits(from_part)))
                  << (part * ascsim_dtype_bits(to_part));
    return result;
}

/* Only as many low bits as the result type has are meant. */
static inline uint64_t element_result(element_rule rule, uint64_t x, uint64_t y, uint64_t z) {
    ascsim_dtype dtype = (ascsim_dtype)rule.type, result = (ascsim_dtype)rule.result;
    bool saturate = rule.flags & FLAG_SATURATES;
    switch (rule.operation) {
    case ELEMENT_MOVE:
        return x;
    case ELEMENT_SELECT:
        return z ? x : y;
    case ELEMENT_COMPARE:
        return (compare_outcome(dtype, x, y) & rule.outcomes) != 0;
    case ELEMENT_QUANTIZE:
        return quantize(x, y);
    case ELEMENT_SCALE: {
        float value = (float)(int32_t)(x + y) * half_to_float((uint32_t)z);
        return float_to_half(rule.flags & FLAG_THEN_RELU ? float_relu(value) : value, saturate);
    }
    case ELEMENT_CONVERT:
    case ELEMENT_ROUND:
        break;
    default:
        if (is_complex(dtype))
            return complex_result(rule, x, y);
        if (ascsim_dtype_is_integer(dtype)) {
            x = integer_result(rule, x, y, z);
        } else {
            /* A wider result is exact so far, and a narrower one is rounded to the source type first. */
            float value = float_result(rule, x, y, z);
            dtype = result == ASCSIM_FLOAT ? result : dtype;
            x = narrow(dtype, value, saturate);
        }
        if (dtype == result)
            return x;
    }
    return converted(rule, dtype, x);
}

#endif
