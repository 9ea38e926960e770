/* The operations on LANES numbers that each SIMD level spells in its own way. */
#ifndef BACKEND_CPU_SIMD_MAP_LANES_H
#define BACKEND_CPU_SIMD_MAP_LANES_H

#include "backend/cpu/simd/simd.h"

/* `test` is the result of a vector comparison. The narrowing macros keep the low bits of each lane. */
#if defined(__AVX512F__)
#define lane_bits(test) ((uint32_t)_mm512_movepi32_mask((__m512i)(test)))
#define lanes_sqrt(x) ((vfloat)_mm512_sqrt_ps(x))
#define lanes_round(x, direction)                                                                            \
    ((vfloat)_mm512_roundscale_ps(x, _MM_FROUND_##direction | _MM_FROUND_NO_EXC))
#define lanes_max(a, b) ((vint32)_mm512_max_epi32((__m512i)(a), (__m512i)(b)))
#define lanes_min(a, b) ((vint32)_mm512_min_epi32((__m512i)(a), (__m512i)(b)))
#define widen_int8(p) ((vint32)_mm512_cvtepi8_epi32(_mm_loadu_si128((const __m128i *)(p))))
#define widen_uint8(p) ((vint32)_mm512_cvtepu8_epi32(_mm_loadu_si128((const __m128i *)(p))))
#define widen_int16(p) ((vint32)_mm512_cvtepi16_epi32(_mm256_loadu_si256((const __m256i *)(p))))
#define widen_uint16(p) ((vint32)_mm512_cvtepu16_epi32(_mm256_loadu_si256((const __m256i *)(p))))
#define narrow_to_8(x) ((vuint8)_mm512_cvtepi32_epi8((__m512i)(x)))
#define narrow_to_16(x) ((vuint16)_mm512_cvtepi32_epi16((__m512i)(x)))
#define LANE_NUMBERS ((vint32){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15})
#elif defined(__AVX2__)
#define lane_bits(test) ((uint32_t)_mm256_movemask_ps((__m256)(test)))
#define lanes_sqrt(x) ((vfloat)_mm256_sqrt_ps(x))
#define lanes_round(x, direction) ((vfloat)_mm256_round_ps(x, _MM_FROUND_##direction | _MM_FROUND_NO_EXC))
#define lanes_max(a, b) ((vint32)_mm256_max_epi32((__m256i)(a), (__m256i)(b)))
#define lanes_min(a, b) ((vint32)_mm256_min_epi32((__m256i)(a), (__m256i)(b)))
#define widen_int8(p) ((vint32)_mm256_cvtepi8_epi32(_mm_loadl_epi64((const __m128i *)(p))))
#define widen_uint8(p) ((vint32)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)(p))))
#define widen_int16(p) ((vint32)_mm256_cvtepi16_epi32(_mm_loadu_si128((const __m128i *)(p))))
#define widen_uint16(p) ((vint32)_mm256_cvtepu16_epi32(_mm_loadu_si128((const __m128i *)(p))))
#define LANE_NUMBERS ((vint32){0, 1, 2, 3, 4, 5, 6, 7})

ALWAYS_INLINE vuint8 narrow_to_8(vint32 x) {
    __m256i bytes = _mm256_shuffle_epi8((__m256i)x, _mm256_set1_epi32(0x0C080400));
    return (vuint8)_mm_cvtsi128_si64(
        _mm_unpacklo_epi32(_mm256_castsi256_si128(bytes), _mm256_extracti128_si256(bytes, 1)));
}

ALWAYS_INLINE vuint16 narrow_to_16(vint32 x) {
    __m256i pairs = _mm256_shuffle_epi8((__m256i)x, _mm256_set1_epi64x(0x0D0C090805040100));
    return (vuint16)_mm256_castsi256_si128(_mm256_permute4x64_epi64(pairs, 8));
}
#else
#define lane_bits(test) vaddvq_u32((uint32x4_t)(test) & (uint32x4_t){1, 2, 4, 8})
#define lanes_sqrt(x) ((vfloat)vsqrtq_f32((float32x4_t)(x)))
#define lanes_round(x, direction) ((vfloat)ROUND_##direction((float32x4_t)(x)))
#define ROUND_TO_NEAREST_INT vrndnq_f32
#define ROUND_TO_NEG_INF vrndmq_f32
#define ROUND_TO_POS_INF vrndpq_f32
#define ROUND_TO_ZERO vrndq_f32
#define lanes_max(a, b) ((vint32)vmaxq_s32((int32x4_t)(a), (int32x4_t)(b)))
#define lanes_min(a, b) ((vint32)vminq_s32((int32x4_t)(a), (int32x4_t)(b)))
#define four_bytes(p) vdup_n_u32(*(const mem32 *)(p))
#define widen_int8(p) ((vint32)vmovl_s16(vget_low_s16(vmovl_s8((int8x8_t)four_bytes(p)))))
#define widen_uint8(p) ((vint32)vmovl_u16(vget_low_u16(vmovl_u8((uint8x8_t)four_bytes(p)))))
#define widen_int16(p) ((vint32)vmovl_s16((int16x4_t)(*(const vint16 *)(p))))
#define widen_uint16(p) ((vint32)vmovl_u16((uint16x4_t)(*(const vuint16 *)(p))))
#define narrow_to_16(x) ((vuint16)vmovn_u32((uint32x4_t)(x)))
#define narrow_to_8(x)                                                                                       \
    ((vuint8)vget_lane_u32((uint32x2_t)vuzp1_u8((uint8x8_t)narrow_to_16(x), vdup_n_u8(0)), 0))
#define LANE_NUMBERS ((vint32){0, 1, 2, 3})
#endif

#define splat_int(value) ((vint32){0} + (int32_t)(value))
/* For gcc, the arms of `?:` must agree even in their attributes. */
#define either(condition, a, b) ((condition) ? (vint32)(a) : (vint32)(b))
#define choose(test, a, b) pick_float((vint32)(test), a, b)
#define choose_int(test, a, b) ((vint32)choose(test, (vfloat)(a), (vfloat)(b)))
#define floats_from_ints(x) __builtin_convertvector((vint32)(x), vfloat)
#define ints_from_floats(x) __builtin_convertvector(x, vint32)

ALWAYS_INLINE vint32 load_nibbles(const uint8_t *place) {
    uint32_t words[2] = {0, 0};
    memcpy(words, place, LANES / 2);
    vint32 word = either(LANES <= 8, splat_int(words[0]),
                         choose_int(LANE_NUMBERS < 8, splat_int(words[0]), splat_int(words[1])));
    return (vint32)((vuint32)word >> (vuint32)(LANE_NUMBERS * 4 & 31)) & 15;
}

ALWAYS_INLINE void store_nibbles(uint8_t *place, vint32 x) {
    vuint8 bytes = narrow_to_8(x & 15);
    uint64_t words[2] = {0, 0};
    memcpy(words, &bytes, LANES);
    for (int i = 0; i * 8 < LANES; i++) {
        uint64_t packed = (words[i] | words[i] >> 4) & 0x00FF00FF00FF00FF;
        packed = (packed | packed >> 8) & 0x0000FFFF0000FFFF;
        packed |= packed >> 16;
        memcpy(place + i * 4, &packed, MIN(LANES / 2, 4));
    }
}

/* The bits of elements up to 32 bits wide, with their sign if `dtype` is a signed integer. */
ALWAYS_INLINE vint32 load_ints(ascsim_dtype dtype, const uint8_t *place) {
    bool has_sign = ascsim_dtype_is_signed(dtype);
    switch (ascsim_dtype_bits(dtype)) {
    case 4:
        return either(has_sign, (load_nibbles(place) ^ 8) - 8, load_nibbles(place));
    case 8:
        return has_sign ? widen_int8(place) : widen_uint8(place);
    case 16:
        return has_sign ? widen_int16(place) : widen_uint16(place);
    default:
        return *(const vint32 *)place;
    }
}

ALWAYS_INLINE void store_ints(ascsim_dtype dtype, uint8_t *place, vint32 x) {
    switch (ascsim_dtype_bits(dtype)) {
    case 4:
        store_nibbles(place, x);
        break;
    case 8:
        *(vuint8 *)place = narrow_to_8(x);
        break;
    case 16:
        *(vuint16 *)place = narrow_to_16(x);
        break;
    default:
        *(vint32 *)place = x;
    }
}

/* Half, bfloat16 or float. */
ALWAYS_INLINE vfloat load_floats(ascsim_dtype dtype, const uint8_t *place) {
    if (dtype == ASCSIM_HALF)
        return floats_from_halves(*(const vuint16 *)place);
    return dtype == ASCSIM_BFLOAT16 ? (vfloat)((vuint32)widen_uint16(place) << 16) : *(const vfloat *)place;
}

/* The one NaN of float, which narrows to that of half. */
ALWAYS_INLINE vfloat canonical(vfloat x) {
    return choose(nan_lanes(x), (vfloat)splat_int(0x7FFFFFFF), x);
}

ALWAYS_INLINE vuint16 nearest_halves(vfloat x, bool saturate) {
    return halves_from_floats(saturate ? bounded(x, -65504.0f, 65504.0f) : canonical(x));
}

ALWAYS_INLINE vint32 nearest_bfloat16s(vfloat x) {
    vuint32 bits = (vuint32)x;
    return choose_int(nan_lanes(x), splat_int(0x7FFF), (bits + 0x7FFF + (bits >> 16 & 1)) >> 16);
}

/* As `narrow` does. */
ALWAYS_INLINE void store_floats(ascsim_dtype dtype, uint8_t *place, vfloat x, bool saturate) {
    if (dtype == ASCSIM_HALF)
        *(vuint16 *)place = nearest_halves(x, saturate);
    else if (dtype == ASCSIM_BFLOAT16)
        store_ints(dtype, place, nearest_bfloat16s(x));
    else
        *(vfloat *)place = canonical(x);
}

/* All ones in byte i if bit i is set. */
ALWAYS_INLINE void spread_bits(vblock *mask, uint32_t bits) {
    uint64_t words[4];
    for (int i = 0; i < 4; i++) {
        uint64_t picked = (uint64_t)(bits >> (i * 8) & 0xFF) * 0x0101010101010101 & 0x8040201008040201;
        words[i] = ((picked + 0x7F7F7F7F7F7F7F7F) >> 7 & 0x0101010101010101) * 0xFF;
    }
    *mask = (vblock){words[0], words[1], words[2], words[3]};
}

#endif
