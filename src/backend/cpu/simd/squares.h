/* Zipping and transposing in registers. A vector holds SQUARES squares side by side, whose rows have 16
 * bytes. */
#ifndef BACKEND_CPU_SIMD_SQUARES_H
#define BACKEND_CPU_SIMD_SQUARES_H

#include "backend/cpu/simd/simd.h"

#if defined(__AVX2__)
typedef __m256i square_row;
enum {
    SQUARES = 2
};

ALWAYS_INLINE square_row load_squares(const uint8_t *first, const uint8_t *last) {
    return _mm256_loadu2_m128i((const void *)last, (const void *)first);
}

ALWAYS_INLINE void store_squares(uint8_t *first, uint8_t *last, square_row row) {
    _mm256_storeu2_m128i((void *)last, (void *)first, row);
}

#define ZIP(half, a, b, size)                                                                                \
    ((size) == 1   ? _mm256_unpack##half##_epi8(a, b)                                                        \
     : (size) == 2 ? _mm256_unpack##half##_epi16(a, b)                                                       \
     : (size) == 4 ? _mm256_unpack##half##_epi32(a, b)                                                       \
                   : _mm256_unpack##half##_epi64(a, b))
#define ZIP_LOW(a, b, size) ZIP(lo, a, b, size)
#define ZIP_HIGH(a, b, size) ZIP(hi, a, b, size)
#else
typedef uint8x16_t square_row;
enum {
    SQUARES = 1
};

ALWAYS_INLINE square_row load_squares(const uint8_t *first, const uint8_t *last) {
    (void)last;
    return vld1q_u8(first);
}

ALWAYS_INLINE void store_squares(uint8_t *first, uint8_t *last, square_row row) {
    (void)last;
    vst1q_u8(first, row);
}

#define ZIP(half, a, b, size)                                                                                \
    ((size) == 1   ? vzip##half##q_u8(a, b)                                                                  \
     : (size) == 2 ? (square_row)vzip##half##q_u16((uint16x8_t)(a), (uint16x8_t)(b))                         \
     : (size) == 4 ? (square_row)vzip##half##q_u32((uint32x4_t)(a), (uint32x4_t)(b))                         \
                   : (square_row)vzip##half##q_u64((uint64x2_t)(a), (uint64x2_t)(b)))
#define ZIP_LOW(a, b, size) ZIP(1, a, b, size)
#define ZIP_HIGH(a, b, size) ZIP(2, a, b, size)
#endif

/* Zipping the upper half of the rows with the lower, once for each bit of an index, transposes a square of
 * 16 / size rows. */
ALWAYS_INLINE void transpose_square_rows(square_row *rows, int size) {
    const int64_t side = 16 / size;
    square_row zipped[16];
#pragma GCC unroll 4
    for (int64_t bit = 1; bit < side; bit *= 2) {
#pragma GCC unroll 8
        for (int64_t i = 0; i < side / 2; i++) {
            zipped[2 * i] = ZIP_LOW(rows[i], rows[i + side / 2], size);
            zipped[2 * i + 1] = ZIP_HIGH(rows[i], rows[i + side / 2], size);
        }
#pragma GCC unroll 16
        for (int64_t i = 0; i < side; i++)
            rows[i] = zipped[i];
    }
}

#endif
