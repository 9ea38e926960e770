/* Vectors for the fast paths. Each file in this folder is compiled once for each SIMD level.
 *
 * NAME.c holds the entry for the micro-operation kind NAME. It returns false, having changed nothing, to
 * leave a record to the plain definition; otherwise it gives that definition's bytes exactly. Every other
 * name with external linkage goes through SIMD(). */
#ifndef BACKEND_CPU_SIMD_SIMD_H
#define BACKEND_CPU_SIMD_SIMD_H

#include "base/base.h"
#include "uop/uop.h"

#include <string.h>

#define SIMD_JOIN(name, level) name##_##level
#define SIMD_EXPAND(name, level) SIMD_JOIN(name, level)
#define SIMD(name) SIMD_EXPAND(name, SIMD_LEVEL)

#define FAST_PATH(kind)                                                                                      \
    bool SIMD(kind##_fast)(uint8_t * memory, const uop *head);                                               \
    bool SIMD(kind##_fast)(uint8_t * memory, const uop *head)

#define ALWAYS_INLINE static inline __attribute__((always_inline))

#if defined(__AVX512F__)
#include <immintrin.h>
enum {
    VECTOR_BYTES = 64
};
#elif defined(__AVX2__)
#include <immintrin.h>
enum {
    VECTOR_BYTES = 32
};
#else
#include <arm_neon.h>
enum {
    VECTOR_BYTES = 16
};
#endif

enum {
    LANES = VECTOR_BYTES / 4
};

/* LANES elements each. They may alias anything and need no alignment, so a cast and a `*` loads or stores. */
#define VECTOR_OF(type) type __attribute__((vector_size(LANES * sizeof(type)), aligned(1), may_alias))
typedef VECTOR_OF(float) vfloat;
typedef VECTOR_OF(int32_t) vint32;
typedef VECTOR_OF(uint32_t) vuint32;
typedef VECTOR_OF(int16_t) vint16;
typedef VECTOR_OF(uint16_t) vuint16;
typedef VECTOR_OF(int8_t) vint8;
typedef VECTOR_OF(uint8_t) vuint8;

/* One data block of 32 bytes. */
typedef uint64_t vblock __attribute__((vector_size(32), aligned(1), may_alias));

/* halves_from_floats rounds to nearest even, and does not make NaN canonical. */
#if defined(__AVX512F__)
#define splat(value) ((vfloat)_mm512_set1_ps(value))
#define vector_fma(a, b, c) ((vfloat)_mm512_fmadd_ps(a, b, c))
#define floats_from_halves(halves) ((vfloat)_mm512_cvtph_ps((__m256i)(halves)))
#define halves_from_floats(floats) ((vuint16)_mm512_cvtps_ph(floats, _MM_FROUND_TO_NEAREST_INT))
#define any_lane(mask) (_mm512_test_epi32_mask((__m512i)(mask), (__m512i)(mask)) != 0)
#elif defined(__AVX2__)
#define splat(value) ((vfloat)_mm256_set1_ps(value))
#define vector_fma(a, b, c) ((vfloat)_mm256_fmadd_ps(a, b, c))
#define floats_from_halves(halves) ((vfloat)_mm256_cvtph_ps((__m128i)(halves)))
#define halves_from_floats(floats) ((vuint16)_mm256_cvtps_ph(floats, _MM_FROUND_TO_NEAREST_INT))
#define any_lane(mask) (!_mm256_testz_si256((__m256i)(mask), (__m256i)(mask)))
#else
#define splat(value) ((vfloat)vdupq_n_f32(value))
#define vector_fma(a, b, c) ((vfloat)vfmaq_f32((float32x4_t)(c), (float32x4_t)(a), (float32x4_t)(b)))
#define floats_from_halves(halves) ((vfloat)vcvt_f32_f16((float16x4_t)(halves)))
#define halves_from_floats(floats) ((vuint16)vcvt_f16_f32((float32x4_t)(floats)))
#define any_lane(mask) (vmaxvq_u32((uint32x4_t)(mask)) != 0)
#endif

#endif
