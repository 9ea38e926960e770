/* The functions of the high-level API, in float. Each is within 8 ULP of the true value, except that the
 * error of a power, of Gelu and of Swish grows with the logarithm of the result. */
#ifndef NUMERIC_FUNCTIONS_H
#define NUMERIC_FUNCTIONS_H

#include "numeric/element.h"

typedef enum function_name {
    FUNCTION_NONE,
    FUNCTION_FRAC,
    FUNCTION_SIGN,
    FUNCTION_LOG2,
    FUNCTION_LOG10,
    FUNCTION_SIN,
    FUNCTION_COS,
    FUNCTION_TAN,
    FUNCTION_ASIN,
    FUNCTION_ACOS,
    FUNCTION_ATAN,
    FUNCTION_SINH,
    FUNCTION_COSH,
    FUNCTION_TANH,
    FUNCTION_ERF,
    FUNCTION_ERFC,
    FUNCTION_SIGMOID,
    FUNCTION_SILU,
    FUNCTION_GELU,
    FUNCTION_POWER,
    FUNCTION_XOR,
    FUNCTION_SWISH,
    FUNCTION_SWIGLU, /* x times the Swish of y and the parameter */
    FUNCTION_ARANGE  /* the parameter plus x times the position y */
} function_name;

#define HALF_PI 0x1.921fb6p0f
#define NOT_A_NUMBER bits_float(0x7FFFFFFFu)

/* `value`, negated if the sign bit of `sign` is set. */
static inline float times_sign(float value, float sign) {
    return bits_float(float_bits(value) ^ (float_bits(sign) & 0x80000000u));
}

static inline float fraction(float x) {
    return float_abs(x) < 0x1p23f ? x - (float)(int32_t)x : x - x;
}

/* x = quarters * pi / 2 + the result, for x of at least 0.5, by the 96 bits of 2 / pi that matter. */
static inline float quarter_turns(float x, uint32_t *quarters) {
    const uint32_t digits[] = {0,           0xA2F9836Eu, 0x4E441529u, 0xFC2757D1u,
                               0xF534DDC0u, 0xDB629599u, 0x3C439041u, 0xFE5163ABu};
    uint32_t start = (float_bits(x) >> 23) - 120;
    uint64_t significand = (float_bits(x) & 0x7FFFFFu) | 0x800000u, turns = 0;
    for (uint32_t i = 0; i < 3; i++) {
        uint64_t pair = (uint64_t)digits[start / 32 + i] << 32 | digits[start / 32 + i + 1];
        uint64_t product = significand * (pair << start % 32 >> 32);
        turns += i == 0 ? product << 32 : i == 1 ? product : product >> 32;
    }
    *quarters = (uint32_t)((turns + ((uint64_t)1 << 61)) >> 62);
    return (float)(int64_t)(turns - ((uint64_t)*quarters << 62)) * (HALF_PI * 0x1p-62f);
}

static inline float circular(function_name name, float x) {
    if (x - x != 0.0f)
        return NOT_A_NUMBER;
    uint32_t quarters = 0;
    float r = float_abs(x) < 0.5f ? float_abs(x) : quarter_turns(float_abs(x), &quarters);
    float sine = 1.0f, cosine = 1.0f;
    for (int k = 10; k > 0; k -= 2) {
        sine = 1.0f - sine * (r * r) / (float)(k * (k + 1));
        cosine = 1.0f - cosine * (r * r) / (float)(k * (k - 1));
    }
    sine *= r;
    if (name == FUNCTION_TAN)
        return times_sign(quarters % 2 ? -cosine / sine : sine / cosine, x);
    quarters += name == FUNCTION_COS;
    float value = quarters % 2 ? cosine : sine;
    return times_sign(quarters & 2 ? -value : value, name == FUNCTION_COS ? 1.0f : x);
}

/* The series converges quickly once the angle is within pi / 8 of 0, pi / 4 or pi / 2. */
static inline float arc_tangent(float x) {
    float size = float_abs(x), sum = 0.0f;
    float base = size > 2.4142135f ? HALF_PI : size > 0.41421357f ? HALF_PI / 2 : 0.0f;
    float t = base == HALF_PI ? -1.0f / size : base > 0.0f ? (size - 1.0f) / (size + 1.0f) : size;
    for (int k = 19; k > 0; k -= 2)
        sum = 1.0f / (float)k - sum * (t * t);
    return times_sign(base + t * sum, x);
}

static inline float inverse_circular(function_name name, float x) {
    float tangent = name == FUNCTION_ASIN   ? x / square_root((1.0f - x) * (1.0f + x))
                    : name == FUNCTION_ACOS ? square_root((1.0f - x) / (1.0f + x))
                                            : x;
    return arc_tangent(tangent) * (name == FUNCTION_ACOS ? 2.0f : 1.0f);
}

static inline float hyperbolic(function_name name, float x) {
    float size = float_abs(x), root = float_exp(size / 2), sine = 1.0f;
    float rising = root / 2 * root, falling = 0.5f / root / root;
    if (name == FUNCTION_COSH)
        return rising + falling;
    for (int k = 10; k > 0; k -= 2)
        sine = 1.0f + sine * (x * x) / (float)(k * (k + 1));
    sine = size < 1.0f ? sine * size : rising - falling;
    return times_sign(name == FUNCTION_SINH ? sine : size > 10.0f ? 1.0f : sine / (rising + falling), x);
}

/* By the series near 0, and elsewhere by the continued fraction of the complement. */
static inline float error_function(bool complement, float x) {
    const float inverse_root_of_pi = 0x1.20dd76p-1f;
    float size = float_min(float_abs(x), 11.0f), square = size * size;
    if (size < 0.75f) {
        float sum = 0.0f;
        for (int k = 9; k >= 0; k--)
            sum = 1.0f / (float)(2 * k + 1) - sum * square / (float)(k + 1);
        sum *= 2 * inverse_root_of_pi * x;
        return complement ? 1.0f - sum : sum;
    }
    float divisor = size;
    for (int k = 80; k > 0; k--)
        divisor = size + (float)k / 2 / divisor;
    float tail =
        float_exp(-square) * (1.0f - fused_multiply_add(size, size, -square)) * inverse_root_of_pi / divisor;
    return !complement ? times_sign(1.0f - tail, x) : x < 0.0f ? 2.0f - tail : tail;
}

static inline float power(float x, float y) {
    bool whole = !(float_abs(fraction(y)) > 0.0f), odd = float_abs(fraction(y / 2)) == 0.5f;
    if (y == 0.0f || x == 1.0f || (x == -1.0f && y - y != 0.0f && y == y))
        return 1.0f;
    if (x < 0.0f && x - x == 0.0f && !whole)
        return NOT_A_NUMBER;
    return times_sign(float_exp(y * float_ln(float_abs(x))), odd ? x : 1.0f);
}

/* Each is a value times a sigmoid. */
static inline float gated(function_name name, float x, float y, float parameter) {
    float value = name == FUNCTION_SIGMOID ? 1.0f : name == FUNCTION_SWIGLU ? y : x;
    float gate = name == FUNCTION_GELU     ? 1.5957691f * (x + 0.044715f * x * x * x)
                 : name == FUNCTION_SWISH  ? x * y
                 : name == FUNCTION_SWIGLU ? y * parameter
                                           : x;
    value /= 1.0f + float_exp(-gate);
    return name == FUNCTION_SWIGLU ? x * value : value;
}

static inline float real_function(function_name name, float x, float y, float parameter) {
    switch (name) {
    case FUNCTION_FRAC:
        return fraction(x);
    case FUNCTION_SIGN:
        return (float)((x > 0.0f) - (x < 0.0f));
    case FUNCTION_LOG2:
    case FUNCTION_LOG10:
        return float_ln(x) / (name == FUNCTION_LOG2 ? 0x1.62e43p-1f : 0x1.26bb1cp1f);
    case FUNCTION_SIN:
    case FUNCTION_COS:
    case FUNCTION_TAN:
        return circular(name, x);
    case FUNCTION_ASIN:
    case FUNCTION_ACOS:
    case FUNCTION_ATAN:
        return inverse_circular(name, x);
    case FUNCTION_SINH:
    case FUNCTION_COSH:
    case FUNCTION_TANH:
        return hyperbolic(name, x);
    case FUNCTION_ERF:
    case FUNCTION_ERFC:
        return error_function(name == FUNCTION_ERFC, x);
    case FUNCTION_POWER:
        return power(x, y);
    case FUNCTION_ARANGE:
        return parameter + x * y;
    default:
        return gated(name, x, y, parameter);
    }
}

/* Operands are extended to 64 bits, and the result wraps. A negative power is rounded towards zero. */
static inline uint64_t whole_function(function_name name, bool has_sign, uint64_t x, uint64_t y,
                                      uint64_t parameter) {
    if (name == FUNCTION_XOR)
        return x ^ y;
    if (name == FUNCTION_ARANGE)
        return parameter + x * y;
    if (name == FUNCTION_SIGN)
        return integer_less(has_sign, x, 0) ? ~(uint64_t)0 : x != 0;
    uint64_t product = !integer_less(has_sign, y, 0) || x == 1 || !~x;
    for (; y; y >>= 1, x *= x)
        product *= y & 1 ? x : 1;
    return product;
}

#undef HALF_PI
#undef NOT_A_NUMBER

#endif
