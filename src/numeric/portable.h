/* The few spellings that differ between C11 and OpenCL C 1.2, for code that both compile.
 * Such code uses no double, no function pointer, no library call and no file-scope variable. */
#ifndef NUMERIC_PORTABLE_H
#define NUMERIC_PORTABLE_H

#include <ascsim/dtype.h>

#ifdef __OPENCL_VERSION__
typedef char int8_t;
typedef uchar uint8_t;
typedef short int16_t;
typedef ushort uint16_t;
typedef int int32_t;
typedef uint uint32_t;
typedef long int64_t;
typedef ulong uint64_t;
#define GLOBAL __global
#define float_bits(value) as_uint(value)
#define bits_float(bits) as_float((uint)(bits))
#define leading_zeros64(value) ((int)clz((ulong)(value)))
#define fused_multiply_add(a, b, c) fma(a, b, c)
#define square_root(value) sqrt(value)
#define MAY_ALIAS
#else
#include <stdbool.h>
#include <stdint.h>
#define GLOBAL
#define leading_zeros64(value) __builtin_clzll(value)
#define fused_multiply_add(a, b, c) __builtin_fmaf(a, b, c)
#define square_root(value) __builtin_sqrtf(value)
#define MAY_ALIAS __attribute__((may_alias, aligned(1)))

typedef union float_pun {
    float value;
    uint32_t bits;
} float_pun;

static inline uint32_t float_bits(float value) {
    return (float_pun){.value = value}.bits;
}

static inline float bits_float(uint32_t bits) {
    return (float_pun){.bits = bits}.value;
}
#endif

/* Views of simulated memory. A GPU needs each access aligned to its size. */
typedef uint16_t MAY_ALIAS mem16;
typedef uint32_t MAY_ALIAS mem32;
typedef uint64_t MAY_ALIAS mem64;

/* Element `index` of an array of `bits`-bit elements (4, 8, 16, 32 or 64). */
static inline uint64_t load_element(GLOBAL const uint8_t *array, uint32_t bits, uint64_t index) {
    switch (bits) {
    case 4:
        return (array[index / 2] >> (index % 2 * 4)) & 15;
    case 8:
        return array[index];
    case 16:
        return ((GLOBAL const mem16 *)array)[index];
    case 32:
        return ((GLOBAL const mem32 *)array)[index];
    default:
        return ((GLOBAL const mem64 *)array)[index];
    }
}

/* The two 4-bit elements of one byte must be stored by the same lane. */
static inline void store_element(GLOBAL uint8_t *array, uint32_t bits, uint64_t index, uint64_t value) {
    switch (bits) {
    case 4:
        array[index / 2] =
            (uint8_t)((array[index / 2] & (0xF0 >> (index % 2 * 4))) | (value & 15) << (index % 2 * 4));
        break;
    case 8:
        array[index] = (uint8_t)value;
        break;
    case 16:
        ((GLOBAL mem16 *)array)[index] = (uint16_t)value;
        break;
    case 32:
        ((GLOBAL mem32 *)array)[index] = (uint32_t)value;
        break;
    default:
        ((GLOBAL mem64 *)array)[index] = value;
    }
}

/* A word with its low `bits` bits set, for 1 to 64. */
static inline uint64_t low_bits(uint32_t bits) {
    return ~(uint64_t)0 >> (64 - bits);
}

static inline int64_t sign_extend(uint64_t value, uint32_t bits) {
    return (int64_t)(value << (64 - bits)) >> (64 - bits);
}

#endif
