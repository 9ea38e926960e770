/* Conversion between element types, in integer arithmetic, so that every machine gives the same bits.
 * A value is decoded exactly into a `real`, then rounded once into its new type. */
#ifndef NUMERIC_CONVERT_H
#define NUMERIC_CONVERT_H

#include "numeric/portable.h"

enum {
    REAL_FINITE,
    REAL_INFINITE,
    REAL_NAN
};

/* When finite, the value is significand * 2^exponent. */
typedef struct real {
    uint64_t significand;
    int32_t exponent;
    uint8_t negative, category;
} real;

/* A binary format with a hidden bit and subnormals. Patterns are without the sign; 0 means "has none". */
typedef struct float_format {
    int32_t mantissa_bits, bias;
    uint64_t largest, infinity, nan;
} float_format;

static inline float_format make_format(int32_t mantissa_bits, int32_t bias, uint64_t largest,
                                       uint64_t infinity, uint64_t nan) {
    float_format format = {mantissa_bits, bias, largest, infinity, nan};
    return format;
}

static inline float_format format_of(ascsim_dtype dtype) {
    switch (dtype) {
    case ASCSIM_HALF:
        return make_format(10, 15, 0x7BFF, 0x7C00, 0x7FFF);
    case ASCSIM_BFLOAT16:
        return make_format(7, 127, 0x7F7F, 0x7F80, 0x7FFF);
    case ASCSIM_DOUBLE:
        return make_format(52, 1023, 0x7FEFFFFFFFFFFFFF, 0x7FF0000000000000, 0x7FFFFFFFFFFFFFFF);
    case ASCSIM_FP8_E5M2:
        return make_format(2, 15, 0x7B, 0x7C, 0x7F);
    case ASCSIM_FP8_E4M3FN:
        return make_format(3, 7, 0x7E, 0, 0x7F);
    case ASCSIM_FP4_E2M1:
        return make_format(1, 1, 7, 0, 0);
    case ASCSIM_FP4_E1M2:
        return make_format(2, 1, 7, 0, 0);
    default:
        return make_format(23, 127, 0x7F7FFFFF, 0x7F800000, 0x7FFFFFFF);
    }
}

/* hifloat8 is tapered: a prefix says how many bits hold the exponent, which has a sign and a hidden top bit.
 */
static inline real decode_hifloat8(uint32_t bits) {
    uint32_t body = bits & 0x7F;
    real value = {0, 0, (uint8_t)(bits >> 7), REAL_FINITE};
    if (body < 8) {
        value.significand = body != 0;
        value.exponent = (int32_t)body - 23;
        value.category = bits == 0x80 ? REAL_NAN : REAL_FINITE;
        return value;
    }
    int32_t width = body >= 32 ? (int32_t)(body >> 5) + 1 : body >= 16;
    int32_t mantissa_bits = width <= 2 ? 3 : 5 - width;
    int32_t exponent = 0;
    if (width) {
        int32_t field = (int32_t)(body >> mantissa_bits), top = 1 << (width - 1);
        exponent = (top | (field & (top - 1))) * (field & top ? -1 : 1);
    }
    value.significand = (1u << mantissa_bits) | (body & ((1u << mantissa_bits) - 1));
    value.exponent = exponent - mantissa_bits;
    value.category = body == 0x6F ? REAL_INFINITE : REAL_FINITE;
    return value;
}

/* `dtype` is any type but the complex ones. */
static inline real decode(ascsim_dtype dtype, uint64_t bits) {
    uint32_t width = ascsim_dtype_bits(dtype);
    real value = {bits & low_bits(width), 0, 0, REAL_FINITE};
    if (ascsim_dtype_is_integer(dtype)) {
        if (ascsim_dtype_is_signed(dtype) && sign_extend(bits, width) < 0) {
            value.negative = 1;
            value.significand = 0 - (uint64_t)sign_extend(bits, width);
        }
        return value;
    }
    if (dtype == ASCSIM_HIFLOAT8)
        return decode_hifloat8((uint32_t)value.significand);
    if (dtype == ASCSIM_FP8_E8M0) {
        value.category = value.significand == 0xFF ? REAL_NAN : REAL_FINITE;
        value.exponent = (int32_t)value.significand - 127;
        value.significand = 1;
        return value;
    }
    float_format format = format_of(dtype);
    uint64_t body = bits & low_bits(width - 1), field = body >> format.mantissa_bits;
    value.negative = (bits >> (width - 1)) & 1;
    value.category = body <= format.largest    ? REAL_FINITE
                     : body == format.infinity ? REAL_INFINITE
                                               : REAL_NAN;
    value.significand = (body & low_bits(format.mantissa_bits)) | (uint64_t)(field != 0)
                                                                      << format.mantissa_bits;
    value.exponent = (int32_t)(field ? field : 1) - format.bias - format.mantissa_bits;
    return value;
}

/* The magnitude of a finite value in units of 2^unit, rounded. The result must fit in 64 bits. */
static inline uint64_t round_to_unit(real value, int32_t unit, ascsim_round mode) {
    int32_t shift = unit - value.exponent;
    if (shift <= 0)
        return value.significand << -shift;
    uint64_t kept = shift < 64 ? value.significand >> shift : 0;
    uint64_t lost = shift <= 64 ? value.significand << (64 - shift) : value.significand != 0;
    uint64_t tie = (uint64_t)1 << 63;
    switch (mode) {
    case ASCSIM_ROUND_FLOOR:
        return kept + (lost && value.negative);
    case ASCSIM_ROUND_CEIL:
        return kept + (lost && !value.negative);
    case ASCSIM_ROUND_AWAY:
    case ASCSIM_ROUND_HYBRID:
        return kept + (lost >= tie);
    case ASCSIM_ROUND_TRUNC:
        return kept;
    case ASCSIM_ROUND_ODD:
        return kept | (lost != 0);
    default:
        return kept + (lost > tie || (lost == tie && (kept & 1)));
    }
}

/* floor(log2) of a finite value other than zero. */
static inline int32_t binade(real value) {
    return 63 - leading_zeros64(value.significand) + value.exponent;
}

static inline uint64_t encode_integer(ascsim_dtype dtype, real value, ascsim_round mode) {
    uint32_t width = ascsim_dtype_bits(dtype);
    uint64_t limit = ascsim_dtype_is_signed(dtype) ? low_bits(width - 1) + value.negative
                     : value.negative              ? 0
                     : dtype == ASCSIM_BOOL        ? 1
                                                   : low_bits(width);
    if (value.category == REAL_NAN || (value.category == REAL_FINITE && !value.significand))
        return 0;
    uint64_t magnitude =
        value.category == REAL_INFINITE || binade(value) > 63 ? limit : round_to_unit(value, 0, mode);
    magnitude = magnitude < limit ? magnitude : limit;
    return (value.negative ? 0 - magnitude : magnitude) & low_bits(width);
}

/* The exponent of the last place of the hifloat8 numbers in a binade. */
static inline int32_t hifloat8_unit(int32_t exponent) {
    int32_t size = exponent < 0 ? -exponent : exponent;
    return exponent < -22 ? -22 : exponent - (size <= 3 ? 3 : size <= 7 ? 2 : exponent >= -15);
}

/* What hybrid rounding to hifloat8 does with one float or half. Away from 1 it rounds up when the leading
 * lost bits reach a threshold made of the source's own last bits. */
static inline ascsim_round hybrid_rounding(ascsim_dtype from, uint64_t bits, real value) {
    if (value.category != REAL_FINITE || !value.significand || (binade(value) >= -3 && binade(value) <= 3))
        return ASCSIM_ROUND_AWAY;
    uint32_t width = from == ASCSIM_HALF ? 2 : 14;
    uint64_t threshold = from == ASCSIM_HALF ? (bits & 1) * 2 + 1 : bits & low_bits(width);
    uint64_t lost = round_to_unit(value, hifloat8_unit(binade(value)) - (int32_t)width, ASCSIM_ROUND_TRUNC);
    if (binade(value) < -23 || (lost & low_bits(width)) < threshold)
        return ASCSIM_ROUND_TRUNC;
    return value.negative ? ASCSIM_ROUND_FLOOR : ASCSIM_ROUND_CEIL;
}

static inline uint64_t encode_hifloat8(real value, ascsim_round mode, bool saturate) {
    uint32_t sign = (uint32_t)value.negative << 7, overflow = sign | (saturate ? 0x6E : 0x6F);
    if (value.category != REAL_FINITE)
        return value.category == REAL_INFINITE ? overflow : saturate ? 0 : 0x80;
    if (!value.significand)
        return 0;
    int32_t unit = hifloat8_unit(binade(value));
    value.significand = round_to_unit(value, unit, mode);
    value.exponent = unit;
    if (!value.significand)
        return 0;
    int32_t exponent = binade(value);
    if (exponent < -15)
        return sign | (uint32_t)(exponent + 23);
    if (exponent > 15)
        return overflow;
    int32_t size = exponent < 0 ? -exponent : exponent;
    int32_t width = size ? 64 - leading_zeros64((uint64_t)size) : 0,
            mantissa_bits = width <= 2 ? 3 : 5 - width;
    uint32_t top = width ? 1u << (width - 1) : 0, field = ((uint32_t)size - top) | (exponent < 0 ? top : 0);
    uint32_t mantissa =
        (uint32_t)(round_to_unit(value, exponent - mantissa_bits, mode) & low_bits(mantissa_bits));
    uint32_t body =
        (width >= 2 ? (uint32_t)(width - 1) << 5 : 8u << width) | field << mantissa_bits | mantissa;
    return body == 0x6F ? overflow : sign | body;
}

static inline uint64_t encode_e8m0(real value, ascsim_round mode) {
    if (value.category != REAL_FINITE)
        return 0xFF;
    if (!value.significand)
        return 0;
    int32_t field = binade(value) + 127 + (round_to_unit(value, binade(value), mode) > 1);
    return field < 0 ? 0 : field > 0xFF ? 0xFF : (uint64_t)field;
}

/* Integers always saturate. With `saturate`, so do floats, and NaN becomes 0. NaN has one pattern a type. */
static inline uint64_t encode(ascsim_dtype dtype, real value, ascsim_round mode, bool saturate) {
    if (ascsim_dtype_is_integer(dtype))
        return encode_integer(dtype, value, mode);
    if (dtype == ASCSIM_HIFLOAT8)
        return encode_hifloat8(value, mode, saturate);
    if (dtype == ASCSIM_FP8_E8M0)
        return encode_e8m0(value, mode);
    float_format format = format_of(dtype);
    uint64_t sign = (uint64_t)value.negative << (ascsim_dtype_bits(dtype) - 1);
    uint64_t overflow = saturate || !format.nan ? sign | format.largest
                        : format.infinity       ? sign | format.infinity
                                                : format.nan;
    if (value.category != REAL_FINITE)
        return value.category == REAL_INFINITE ? overflow : saturate ? 0 : format.nan;
    if (!value.significand)
        return sign;
    int32_t field = binade(value) + format.bias;
    field = field < 1 ? 1 : field;
    uint64_t body = ((uint64_t)(field - 1) << format.mantissa_bits) +
                    round_to_unit(value, field - format.bias - format.mantissa_bits, mode);
    if (body <= format.largest)
        return sign | body;
    bool inward = mode == ASCSIM_ROUND_TRUNC || mode == ASCSIM_ROUND_ODD ||
                  mode == (value.negative ? ASCSIM_ROUND_CEIL : ASCSIM_ROUND_FLOOR);
    return inward ? sign | format.largest : overflow;
}

static inline uint64_t convert(ascsim_dtype to, ascsim_dtype from, uint64_t bits, ascsim_round mode,
                               bool saturate) {
    return encode(to, decode(from, bits), mode, saturate);
}

static inline float half_to_float(uint32_t bits) {
    uint32_t body = bits & 0x7FFF, sign = (bits & 0x8000) << 16;
    if (body < 0x400)
        return bits_float(sign | float_bits((float)body * 0x1p-24f));
    return bits_float(sign | ((body << 13) + (body < 0x7C00 ? 112u << 23 : 224u << 23)));
}

/* from_float for half and ties to even, in fewer steps. Adding 0.5 leaves a subnormal in the last bits. */
static inline uint32_t float_to_half(float value, bool saturate) {
    uint32_t body = float_bits(value) & 0x7FFFFFFF, sign = (float_bits(value) >> 16) & 0x8000;
    if (body > 0x7F800000)
        return saturate ? 0 : 0x7FFF;
    if (body < 113u << 23)
        return sign | (float_bits(bits_float(body) + 0.5f) - float_bits(0.5f));
    uint32_t rounded = (body - (112u << 23) + 0xFFF + (body >> 13 & 1)) >> 13;
    return sign | (rounded < 0x7C00 ? rounded : saturate ? 0x7BFF : 0x7C00);
}

/* Exact for every type that is no wider than float. */
static inline float to_float(ascsim_dtype dtype, uint64_t bits) {
    if (dtype == ASCSIM_HALF)
        return half_to_float((uint32_t)bits);
    return bits_float((uint32_t)(dtype == ASCSIM_FLOAT ? bits
                                 : dtype == ASCSIM_BFLOAT16
                                     ? bits << 16
                                     : convert(ASCSIM_FLOAT, dtype, bits, ASCSIM_ROUND_RINT, false)));
}

static inline uint64_t from_float(ascsim_dtype dtype, float value, ascsim_round mode, bool saturate) {
    if (dtype == ASCSIM_HALF && mode <= ASCSIM_ROUND_RINT)
        return float_to_half(value, saturate);
    return convert(dtype, ASCSIM_FLOAT, float_bits(value), mode, saturate);
}

#endif
