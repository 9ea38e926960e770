/* Vector operations that the cube's fast paths share. */
#ifndef BACKEND_CPU_SIMD_CUBE_VECTORS_H
#define BACKEND_CPU_SIMD_CUBE_VECTORS_H

#include "backend/cpu/simd/simd.h"

/* A loop of at most 16 steps, whose count is a constant once inlined. */
#define FOR_EACH_UNROLLED(index, count)                                                                      \
    _Pragma("GCC unroll 16") for (size_t index = 0; index < (size_t)(count); index++)

/* Makes NaN canonical or, with `saturate`, bounds the value by the largest of the result's type. */
ALWAYS_INLINE vfloat settled(vfloat value, bool saturate, float largest) {
    return saturate ? bounded(value, -largest, largest)
                    : pick_float(nan_lanes(value), (vfloat)((vint32){0} + 0x7FFFFFFF), value);
}

#define LARGEST_HALF 65504.0f

ALWAYS_INLINE vfloat floats_from_bfloats(vuint16 bits) {
#if defined(__AVX512F__)
    return (vfloat)((vuint32)_mm512_cvtepu16_epi32((__m256i)bits) << 16);
#elif defined(__AVX2__)
    return (vfloat)((vuint32)_mm256_cvtepu16_epi32((__m128i)bits) << 16);
#else
    return (vfloat)vshll_n_u16((uint16x4_t)bits, 16);
#endif
}

/* The low 16 bits of lanes that hold no more. */
ALWAYS_INLINE vuint16 low_halves(vint32 lanes) {
#if defined(__AVX2__) && !defined(__AVX512F__)
    return (vuint16)_mm_packus_epi32(_mm256_castsi256_si128((__m256i)lanes),
                                     _mm256_extracti128_si256((__m256i)lanes, 1));
#else
    return __builtin_convertvector(lanes, vuint16);
#endif
}

/* The low 8 bits of lanes that hold no more. */
ALWAYS_INLINE vuint8 low_bytes(vint32 lanes) {
#if defined(__AVX2__) && !defined(__AVX512F__)
    __m128i halves = (__m128i)low_halves(lanes);
    return (vuint8)_mm_cvtsi128_si64(_mm_packus_epi16(halves, halves));
#else
    return __builtin_convertvector(lanes, vuint8);
#endif
}

#if defined(__AVX2__)
typedef __m256i zip_vector;

ALWAYS_INLINE void zip_pair(zip_vector *out, zip_vector a, zip_vector b, size_t size) {
    out[0] = size == 1   ? _mm256_unpacklo_epi8(a, b)
             : size == 2 ? _mm256_unpacklo_epi16(a, b)
                         : _mm256_unpacklo_epi32(a, b);
    out[1] = size == 1   ? _mm256_unpackhi_epi8(a, b)
             : size == 2 ? _mm256_unpackhi_epi16(a, b)
                         : _mm256_unpackhi_epi32(a, b);
}

ALWAYS_INLINE zip_vector load_two(const uint8_t *low, const uint8_t *high) {
    return _mm256_inserti128_si256(_mm256_castsi128_si256(_mm_loadu_si128((const void *)low)),
                                   _mm_loadu_si128((const void *)high), 1);
}
#else
typedef uint8x16x2_t zip_vector;

ALWAYS_INLINE void zip_pair(zip_vector *out, zip_vector a, zip_vector b, size_t size) {
    FOR_EACH_UNROLLED (i, 2) {
        uint8x16_t x = a.val[i], y = b.val[i];
        out[0].val[i] = size == 1 ? vzip1q_u8(x, y)
                        : size == 2 ? (uint8x16_t)vzip1q_u16((uint16x8_t)x, (uint16x8_t)y)
                                    : (uint8x16_t)vzip1q_u32((uint32x4_t)x, (uint32x4_t)y);
        out[1].val[i] = size == 1 ? vzip2q_u8(x, y)
                        : size == 2 ? (uint8x16_t)vzip2q_u16((uint16x8_t)x, (uint16x8_t)y)
                                    : (uint8x16_t)vzip2q_u32((uint32x4_t)x, (uint32x4_t)y);
    }
}

ALWAYS_INLINE zip_vector load_two(const uint8_t *low, const uint8_t *high) {
    return (zip_vector){{vld1q_u8(low), vld1q_u8(high)}};
}
#endif

/* Transposes two squares whose rows are 16 bytes of `size`-byte elements, and writes them side by side. */
ALWAYS_INLINE void transpose_two(uint8_t *dst, size_t dst_pitch, const uint8_t *left, const uint8_t *right,
                                 size_t src_pitch, size_t size) {
    const size_t side = 16 / size;
    zip_vector rows[16], next[16];
    FOR_EACH_UNROLLED (i, side)
        rows[i] = load_two(left + i * src_pitch, right + i * src_pitch);
    FOR_EACH_UNROLLED (round, __builtin_ctzl(side)) {
        FOR_EACH_UNROLLED (i, side / 2)
            zip_pair(&next[2 * i], rows[i], rows[i + side / 2], size);
        FOR_EACH_UNROLLED (i, side)
            rows[i] = next[i];
    }
    FOR_EACH_UNROLLED (i, side) {
        zip_vector row = rows[i];
        vblock block;
        memcpy(&block, &row, sizeof block);
        *(vblock *)(dst + i * dst_pitch) = block;
    }
}

#endif
