/* Conversions, as a step into float and a step out of it wherever that loses nothing. */
#include "backend/cpu/simd/map_kernel.h"

#include <math.h>
#include <pthread.h>

#define SIGN_BIT INT32_MIN

ALWAYS_INLINE vfloat with_sign_of(float magnitude, vfloat x) {
    return (vfloat)((vint32)splat(magnitude) | ((vint32)x & SIGN_BIT));
}

ALWAYS_INLINE vfloat whole_numbers(vfloat x, ascsim_round mode) {
    if (mode <= ASCSIM_ROUND_RINT)
        return lanes_round(x, TO_NEAREST_INT);
    if (mode == ASCSIM_ROUND_FLOOR)
        return lanes_round(x, TO_NEG_INF);
    if (mode == ASCSIM_ROUND_CEIL)
        return lanes_round(x, TO_POS_INF);
    if (mode == ASCSIM_ROUND_TRUNC)
        return lanes_round(x, TO_ZERO);
    if (mode != ASCSIM_ROUND_ODD)
        return lanes_round(x + with_sign_of(0x1.fffffep-2f, x), TO_ZERO);
    return choose(lanes_round(x, TO_ZERO) == x, x,
                  lanes_round(x * 0.5f, TO_ZERO) * 2.0f + with_sign_of(1.0f, x));
}

/* Starts from the nearest float, whose error is exact, and steps to a neighbour where the mode says so. */
ALWAYS_INLINE vfloat floats_from_int32(vint32 x, ascsim_round mode) {
    vfloat nearest = floats_from_ints(x);
    if (mode <= ASCSIM_ROUND_RINT)
        return nearest;
    vfloat error = floats_from_ints(x & ~255) - nearest + floats_from_ints(x & 255);
    vint32 bits = (vint32)nearest, inexact = error != 0.0f;
    vint32 truncated = bits + (inexact & (((vint32)error ^ bits) >> 31));
    if (mode == ASCSIM_ROUND_FLOOR || mode == ASCSIM_ROUND_CEIL)
        return (vfloat)(truncated - (inexact & (mode == ASCSIM_ROUND_FLOOR ? x < 0 : x > 0)));
    if (mode == ASCSIM_ROUND_TRUNC || mode == ASCSIM_ROUND_ODD)
        return (vfloat)(truncated | (inexact & (mode == ASCSIM_ROUND_ODD)));
    return (vfloat)(bits - ((vfloat)(bits + 1) - nearest == error + error));
}

/* The 8-bit and 4-bit floats that have a float_format. */
ALWAYS_INLINE vfloat floats_from_small(ascsim_dtype dtype, vint32 bits) {
    float_format format = format_of(dtype);
    int32_t width = (int32_t)ascsim_dtype_bits(dtype), mantissa = format.mantissa_bits;
    vint32 body = bits & ((1 << (width - 1)) - 1);
    vfloat value = choose(body < 1 << mantissa,
                          floats_from_ints(body) * bits_float((uint32_t)(128 - format.bias - mantissa) << 23),
                          (vfloat)((body << (23 - mantissa)) + ((127 - format.bias) << 23)));
    vint32 special =
        choose_int(body == (int32_t)format.infinity, splat_int(0x7F800000), splat_int(0x7FFFFFFF));
    return (vfloat)(choose_int(body > (int32_t)format.largest, special, value) |
                    (vint32)((vuint32)bits >> (width - 1) << 31));
}

/* The steps of `encode`, for half and the small floats. */
ALWAYS_INLINE vint32 small_from_floats(ascsim_dtype dtype, vfloat x, element_rule rule) {
    float_format format = format_of(dtype);
    ascsim_round mode = (ascsim_round)rule.rounding;
    vint32 negative = (vint32)x >> 31, magnitude = (vint32)x & INT32_MAX;
    vint32 limited = lanes_min(magnitude, splat(0x1p20f));
    vint32 field = lanes_max(limited >> 23, splat_int(128 - format.bias));
    vfloat units =
        (vfloat)(limited | (negative & SIGN_BIT)) * (vfloat)((254 + format.mantissa_bits - field) << 23);
    vint32 body = ((field - (128 - format.bias)) << format.mantissa_bits) +
                  ints_from_floats((vfloat)((vint32)whole_numbers(units, mode) & INT32_MAX));
    bool saturate = rule.flags & FLAG_SATURATES;
    vint32 inward = (negative & -(mode == ASCSIM_ROUND_CEIL)) | (~negative & -(mode == ASCSIM_ROUND_FLOOR)) |
                    -(mode == ASCSIM_ROUND_TRUNC || mode == ASCSIM_ROUND_ODD);
    int32_t largest = (int32_t)format.largest, beyond = saturate || !format.nan ? largest : largest + 1;
    body =
        lanes_min(body, choose_int(inward & (magnitude < 0x7F800000), splat_int(largest), splat_int(beyond)));
    vint32 is_nan = nan_lanes(x), sign = negative & (1 << (ascsim_dtype_bits(dtype) - 1));
    if (format.nan && !format.infinity)
        sign &= body <= largest;
    return choose_int(is_nan, splat_int(saturate && !(rule.flags & FLAG_KEEPS_NAN) ? 0 : format.nan),
                      body | sign);
}

ALWAYS_INLINE vint32 bfloat16s_from_floats(vfloat x, element_rule rule) {
    vuint32 bits = (vuint32)x, negative = (vuint32)((vint32)x >> 31), odd = bits >> 16 & 1;
    ascsim_round mode = (ascsim_round)rule.rounding;
    vuint32 bias = (vuint32)splat_int(mode == ASCSIM_ROUND_TRUNC ? 0 : 0x8000);
    if (mode <= ASCSIM_ROUND_RINT)
        bias = odd + 0x7FFF;
    else if (mode == ASCSIM_ROUND_FLOOR || mode == ASCSIM_ROUND_CEIL)
        bias = (negative ^ (mode == ASCSIM_ROUND_CEIL ? UINT32_MAX : 0)) >> 16;
    else if (mode == ASCSIM_ROUND_ODD)
        bias = (odd - 1) >> 16;
    vint32 rounded = (vint32)((bits + bias) >> 16);
    if (rule.flags & FLAG_SATURATES)
        return (rounded + ((rounded & 0x7FFF) == 0x7F80)) & ~nan_lanes(x);
    return choose_int(nan_lanes(x), splat_int(0x7FFF), rounded);
}

ALWAYS_INLINE vint32 saturated_ints(ascsim_dtype dtype, vfloat whole) {
    if (dtype == ASCSIM_INT32)
        return ints_from_floats(bounded(whole, -0x1p31f, 0x1.fffffep30f)) | ((whole >= 0x1p31f) & INT32_MAX);
    bool has_sign = ascsim_dtype_is_signed(dtype);
    float highest = (float)low_bits(ascsim_dtype_bits(dtype) - has_sign);
    return ints_from_floats(bounded(whole, has_sign ? -highest - 1 : 0, highest));
}

/* The low 32 bits of a whole number, which are 0 once it is large. An infinity saturates as `dtype` does. */
ALWAYS_INLINE vint32 wrapped_ints(ascsim_dtype dtype, vfloat whole) {
    vfloat rest = whole - lanes_round(whole * 0x1p-32f, TO_NEAREST_INT) * 0x1p32f;
    return choose_int(nan_lanes(rest), saturated_ints(dtype, whole),
                      ints_from_floats(choose(rest < 0x1p31f, rest, splat(-0x1p31f))));
}

ALWAYS_INLINE void decode_loop(map_call call, ascsim_dtype dtype) {
    for (size_t i = 0; i < call.count; i += LANES) {
        const uint8_t *place = AT(call.x, dtype, i);
        vfloat value;
        if (dtype == ASCSIM_INT32)
            value = floats_from_int32(load_ints(dtype, place), (ascsim_round)call.rule.rounding);
        else if (dtype == ASCSIM_UINT32) /* only on the way to a narrower integer */
            value = floats_from_ints(load_ints(dtype, place) & INT32_MAX) +
                    floats_from_ints((vuint32)load_ints(dtype, place) >> 31 << 30);
        else if (ascsim_dtype_is_integer(dtype))
            value = floats_from_ints(load_ints(dtype, place));
        else
            value = canonical(dtype <= ASCSIM_FLOAT ? load_floats(dtype, place)
                                                    : floats_from_small(dtype, load_ints(dtype, place)));
        *(vfloat *)OUT(call, ASCSIM_FLOAT, i) = value;
    }
}

ALWAYS_INLINE void encode_steps(map_call call, ascsim_dtype dtype, ascsim_round mode) {
    call.rule.rounding = mode;
    for (size_t i = 0; i < call.count; i += LANES) {
        vfloat x = *(const vfloat *)AT(call.x, ASCSIM_FLOAT, i);
        uint8_t *place = OUT(call, dtype, i);
        if (dtype == ASCSIM_FLOAT) /* adding zero turns -0 into +0 */
            store_floats(dtype, place, whole_numbers(x + 0.0f, mode), false);
        else if (dtype == ASCSIM_HALF && mode <= ASCSIM_ROUND_RINT)
            store_floats(dtype, place, x, call.rule.flags & FLAG_SATURATES);
        else if (ascsim_dtype_is_integer(dtype) && call.rule.flags & FLAG_WRAPS)
            store_ints(dtype, place, wrapped_ints(dtype, whole_numbers(x, mode)));
        else if (ascsim_dtype_is_integer(dtype))
            store_ints(dtype, place, saturated_ints(dtype, whole_numbers(x, mode)));
        else
            store_ints(dtype, place,
                       dtype == ASCSIM_BFLOAT16 ? bfloat16s_from_floats(x, call.rule)
                                                : small_from_floats(dtype, x, call.rule));
    }
}

/* The usual rule has a loop of its own. Float itself is "encoded" by rounding to whole numbers. */
ALWAYS_INLINE void encode_loop(map_call call, ascsim_dtype dtype) {
    if (call.rule.rounding <= ASCSIM_ROUND_RINT && !(call.rule.flags & FLAG_WRAPS))
        encode_steps(call, dtype, ASCSIM_ROUND_RINT);
    else
        encode_steps(call, dtype, (ascsim_round)call.rule.rounding);
}

typedef union wide_float {
    uint64_t bits;
    double number;
} wide_float;

/* The plain definition, made for one pair of types, with short cuts where C's own conversion is the same. */
ALWAYS_INLINE void pair_loop(map_call call, ascsim_dtype from, ascsim_dtype to) {
    ascsim_round mode = (ascsim_round)call.rule.rounding;
    for (size_t i = 0; i < call.count; i++) {
        uint64_t x = load_element(call.x.data, ascsim_dtype_bits(from), i);
        double wide = (wide_float){.bits = x}.number;
        if (ascsim_dtype_is_integer(from) && ascsim_dtype_is_integer(to))
            x = to == ASCSIM_INT64 || call.rule.flags & FLAG_WRAPS ? extend(from, x)
                                                                   : integer_clamp(to, x, true);
        else if (from == ASCSIM_INT64 && to == ASCSIM_FLOAT &&
                 (mode <= ASCSIM_ROUND_RINT || (x + (1 << 24)) >> 25 == 0))
            x = float_bits((float)(int64_t)x);
        else if (to == ASCSIM_DOUBLE && (mode <= ASCSIM_ROUND_RINT || (x + (1ull << 53)) >> 54 == 0))
            x = (wide_float){.number = (double)(int64_t)x}.bits;
        else if (from == ASCSIM_DOUBLE && to == ASCSIM_FLOAT && mode <= ASCSIM_ROUND_RINT && !isnan(wide))
            x = float_bits((float)wide);
        else if (from == ASCSIM_DOUBLE && to == ASCSIM_INT32 && mode == ASCSIM_ROUND_TRUNC &&
                 fabs(wide) < 0x1p31)
            x = (uint64_t)(int32_t)wide;
        else if (to == ASCSIM_INT64 && (x & INT32_MAX) < float_bits(0x1p63f))
            x = (uint64_t)(int64_t)bits_float((uint32_t)x);
        else
            x = convert_by_rule(call.rule, to, from, x);
        store_element(call.dst, ascsim_dtype_bits(to), i, x);
    }
}

/* The low bits of a 32-bit integer. */
ALWAYS_INLINE void truncate_loop(map_call call, ascsim_dtype to) {
    for (size_t i = 0; i < call.count; i += LANES)
        store_ints(to, OUT(call, to, i), *(const vint32 *)AT(call.x, ASCSIM_INT32, i));
}

/* hifloat8 has no regular layout, so it goes by tables. Rounding ties away looks at 13 bits of a float. */
static uint32_t hifloat8_values[256];
static uint8_t hifloat8_codes[2][1 << 13];

static void make_hifloat8_tables(void) {
    for (uint32_t code = 0; code < COUNT_OF(hifloat8_values); code++)
        hifloat8_values[code] =
            (uint32_t)convert(ASCSIM_FLOAT, ASCSIM_HIFLOAT8, code, ASCSIM_ROUND_RINT, false);
    for (int saturate = 0; saturate < 2; saturate++)
        for (uint32_t top = 0; top < COUNT_OF(hifloat8_codes[0]); top++)
            hifloat8_codes[saturate][top] =
                (uint8_t)convert(ASCSIM_HIFLOAT8, ASCSIM_FLOAT, top << 19, ASCSIM_ROUND_AWAY, saturate);
}

static void need_hifloat8_tables(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_hifloat8_tables);
}

static void decode_HIFLOAT8(const map_call *given) {
    map_call call = *given;
    need_hifloat8_tables();
    for (size_t i = 0; i < call.count; i++)
        store_element(call.dst, 32, i, hifloat8_values[call.x.data[i]]);
}

static void encode_HIFLOAT8(const map_call *given) {
    map_call call = *given;
    need_hifloat8_tables();
    const uint8_t *codes = hifloat8_codes[(call.rule.flags & FLAG_SATURATES) != 0];
    for (size_t i = 0; i < call.count; i += LANES) {
        vuint32 tops = (vuint32)canonical(*(const vfloat *)AT(call.x, ASCSIM_FLOAT, i)) >> 19;
        for (int lane = 0; lane < LANES; lane++)
            call.dst[i + lane] = codes[tops[lane]];
    }
}

// clang-format off
#define BOTH_WAYS(X) \
    X(INT4) X(INT8) X(UINT8) X(INT16) X(UINT16) X(INT32) X(HALF) X(BFLOAT16) \
    X(FP8_E5M2) X(FP8_E4M3FN) X(FP4_E2M1) X(FP4_E1M2)
#define DECODER(type) KERNEL(decode_##type, decode_loop, ASCSIM_##type)
#define ENCODER(type) KERNEL(encode_##type, encode_loop, ASCSIM_##type)
BOTH_WAYS(DECODER) DECODER(UINT32)
BOTH_WAYS(ENCODER) ENCODER(FLOAT)
KERNEL(decode_INT64, pair_loop, ASCSIM_INT64, ASCSIM_FLOAT)
KERNEL(encode_INT64, pair_loop, ASCSIM_FLOAT, ASCSIM_INT64) /* of whole numbers */
KERNEL(truncate_to_8, truncate_loop, ASCSIM_INT8)
KERNEL(truncate_to_16, truncate_loop, ASCSIM_INT16)
KERNEL(double_from_int64, pair_loop, ASCSIM_INT64, ASCSIM_DOUBLE)
KERNEL(float_from_double, pair_loop, ASCSIM_DOUBLE, ASCSIM_FLOAT)
KERNEL(int32_from_double, pair_loop, ASCSIM_DOUBLE, ASCSIM_INT32)
KERNEL(widen_int32, pair_loop, ASCSIM_INT32, ASCSIM_INT64)
KERNEL(narrow_int64, pair_loop, ASCSIM_INT64, ASCSIM_INT32)

#define DECODE_ENTRY(type) [ASCSIM_##type] = decode_##type,
#define ENCODE_ENTRY(type) [ASCSIM_##type] = encode_##type,
static map_kernel *const decoders[ASCSIM_DTYPE_COUNT] = {
    BOTH_WAYS(DECODE_ENTRY) DECODE_ENTRY(UINT32) DECODE_ENTRY(INT64) DECODE_ENTRY(HIFLOAT8)};
static map_kernel *const encoders[ASCSIM_DTYPE_COUNT] = {
    BOTH_WAYS(ENCODE_ENTRY) ENCODE_ENTRY(INT64) ENCODE_ENTRY(HIFLOAT8)};
// clang-format on

static bool is_wide_integer(ascsim_dtype dtype) {
    return ascsim_dtype_is_integer(dtype) && ascsim_dtype_bits(dtype) >= 32;
}

/* A wide integer is rounded on its way into float. A narrow integer result cannot tell, as it saturates. */
static bool passes_through_float(ascsim_dtype from, ascsim_dtype to) {
    if (!is_wide_integer(from))
        return true;
    return ascsim_dtype_is_integer(to) ? ascsim_dtype_bits(to) < 32
                                       : to == ASCSIM_FLOAT && from != ASCSIM_UINT32;
}

static map_kernel *direct_kernel(ascsim_dtype from, ascsim_dtype to) {
    switch (from) {
    case ASCSIM_INT32:
        return to == ASCSIM_INT64 ? widen_int32 : NULL;
    case ASCSIM_INT64:
        return to == ASCSIM_INT32 ? narrow_int64 : to == ASCSIM_DOUBLE ? double_from_int64 : NULL;
    case ASCSIM_DOUBLE:
        return to == ASCSIM_INT32 ? int32_from_double : to == ASCSIM_FLOAT ? float_from_double : NULL;
    default:
        return NULL;
    }
}

bool SIMD(add_conversion)(map_chain *chain, element_rule rule, ascsim_dtype from) {
    ascsim_dtype to = (ascsim_dtype)rule.result;
    if (to == ASCSIM_HIFLOAT8 && rule.rounding != ASCSIM_ROUND_AWAY)
        return false;
    if (direct_kernel(from, to))
        return chain_add(chain, direct_kernel(from, to));
    if (rule.flags & FLAG_WRAPS && is_wide_integer(from))
        return ascsim_dtype_bits(from) == 32 &&
               chain_add(chain, ascsim_dtype_bits(to) == 8    ? truncate_to_8
                                : ascsim_dtype_bits(to) == 16 ? truncate_to_16
                                                              : NULL);
    if (!passes_through_float(from, to) || (rule.operation == ELEMENT_ROUND && to > ASCSIM_FLOAT) ||
        (from != ASCSIM_FLOAT && !chain_add(chain, decoders[from])))
        return false;
    if (rule.operation == ELEMENT_ROUND || to == ASCSIM_INT64)
        chain_add(chain, encode_FLOAT);
    return to == ASCSIM_FLOAT ? chain->length : chain_add(chain, encoders[to]);
}

/* A lane's parameters are the same in every block, so they are taken apart once. */
void SIMD(quantize_kernel)(const map_call *given) {
    map_call call = *given;
    for (size_t lane = 0; lane < MIN(call.count, QUANTIZE_GROUP); lane += LANES) {
        const vfloat *words = (const vfloat *)AT(call.y, ASCSIM_UINT64, lane);
        vfloat scale = (vfloat)((vint32)IN_ORDER(EVEN(words[0], words[1])) & ~0x1FFF);
        vint32 high = (vint32)IN_ORDER(ODD(words[0], words[1]));
        vint32 offset = ((high >> (DEQ_OFFSET_BIT - 32) & 511) ^ 256) - 256;
        vint32 lowest = (high >> (DEQ_SIGNED_BIT - 32) & 1) * -128;
        for (size_t i = lane; i < call.count; i += QUANTIZE_GROUP) {
            vfloat product = floats_from_ints(load_ints(ASCSIM_INT16, AT(call.x, ASCSIM_INT16, i))) * scale;
            vint32 sum = ints_from_floats(lanes_round(bounded(product, -256, 255), TO_NEAREST_INT)) + offset;
            store_ints(ASCSIM_INT8, call.dst + 2 * i - lane, lanes_min(lanes_max(sum, lowest), lowest + 255));
        }
    }
}
