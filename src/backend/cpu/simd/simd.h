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

/* halves_from_floats rounds to nearest even, and does not make NaN canonical. store_past_caches needs
 * an aligned place, and finish_stores before another thread reads it. */
#if defined(__AVX512F__)
#define splat(value) ((vfloat)_mm512_set1_ps(value))
#define vector_fma(a, b, c) ((vfloat)_mm512_fmadd_ps(a, b, c))
#define floats_from_halves(halves) ((vfloat)_mm512_cvtph_ps((__m256i)(halves)))
#define halves_from_floats(floats) ((vuint16)_mm512_cvtps_ph(floats, _MM_FROUND_TO_NEAREST_INT))
#define store_past_caches(place, x) _mm512_stream_si512((void *)(place), (__m512i)(x))
#define finish_stores() _mm_sfence()
#define any_lane(mask) (_mm512_test_epi32_mask((__m512i)(mask), (__m512i)(mask)) != 0)
#elif defined(__AVX2__)
#define splat(value) ((vfloat)_mm256_set1_ps(value))
#define vector_fma(a, b, c) ((vfloat)_mm256_fmadd_ps(a, b, c))
#define floats_from_halves(halves) ((vfloat)_mm256_cvtph_ps((__m128i)(halves)))
#define halves_from_floats(floats) ((vuint16)_mm256_cvtps_ph(floats, _MM_FROUND_TO_NEAREST_INT))
#define store_past_caches(place, x) _mm256_stream_si256((void *)(place), (__m256i)(x))
#define finish_stores() _mm_sfence()
#define any_lane(mask) (!_mm256_testz_si256((__m256i)(mask), (__m256i)(mask)))
#else
#define splat(value) ((vfloat)vdupq_n_f32(value))
#define vector_fma(a, b, c) ((vfloat)vfmaq_f32((float32x4_t)(c), (float32x4_t)(a), (float32x4_t)(b)))
#define floats_from_halves(halves) ((vfloat)vcvt_f32_f16((float16x4_t)(halves)))
#define halves_from_floats(floats) ((vuint16)vcvt_f16_f32((float32x4_t)(floats)))
#define store_past_caches(place, x) (*(vuint32 *)(place) = (x))
#define finish_stores() ((void)0)
#define any_lane(mask) (vmaxvq_u32((uint32x4_t)(mask)) != 0)
#endif

/* EVEN and ODD split two vectors into their even and odd lanes, in an order that IN_ORDER puts right. */
#if defined(__AVX512F__)
#define EVEN(a, b) __builtin_shufflevector(a, b, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30)
#define ODD(a, b) __builtin_shufflevector(a, b, 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31)
#define IN_ORDER(v) (v)
#elif defined(__AVX2__)
#define EVEN(a, b) __builtin_shufflevector(a, b, 0, 2, 8, 10, 4, 6, 12, 14)
#define ODD(a, b) __builtin_shufflevector(a, b, 1, 3, 9, 11, 5, 7, 13, 15)
#define IN_ORDER(v) ((vfloat)_mm256_permute4x64_pd((__m256d)(v), 0xD8))
#else
#define EVEN(a, b) __builtin_shufflevector(a, b, 0, 2, 4, 6)
#define ODD(a, b) __builtin_shufflevector(a, b, 1, 3, 5, 7)
#define IN_ORDER(v) (v)
#endif

/* Each lane of `mask` is all ones or zero. With AVX-512 this form lets a comparison stay in a mask register.
 */
ALWAYS_INLINE vint32 pick_int(vint32 mask, vint32 yes, vint32 no) {
    return (mask & yes) | (~mask & no);
}

ALWAYS_INLINE vfloat pick_float(vint32 mask, vfloat yes, vfloat no) {
#if defined(__AVX2__) && !defined(__AVX512F__)
    return (vfloat)_mm256_blendv_ps(no, yes, (__m256)mask);
#else
    return (vfloat)pick_int(mask, (vint32)yes, (vint32)no);
#endif
}

ALWAYS_INLINE vint32 nan_lanes(vfloat x) {
    return x != x; // NOLINT(misc-redundant-expression)
}

/* Keeps a value that is not NaN within the bounds. */
ALWAYS_INLINE vfloat within(vfloat value, float low, float high) {
#if defined(__AVX512F__)
    return (vfloat)_mm512_min_ps(_mm512_max_ps(value, splat(low)), splat(high));
#elif defined(__AVX2__)
    return (vfloat)_mm256_min_ps(_mm256_max_ps(value, splat(low)), splat(high));
#else
    return (vfloat)vminq_f32(vmaxq_f32((float32x4_t)value, vdupq_n_f32(low)), vdupq_n_f32(high));
#endif
}

/* The same, with NaN turned into 0. */
ALWAYS_INLINE vfloat bounded(vfloat value, float low, float high) {
    return within((vfloat)((vint32)value & ~nan_lanes(value)), low, high);
}

#endif
