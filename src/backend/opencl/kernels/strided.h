/* Strided moves in words of up to 16 bytes, with 32-bit counting. */
#include "backend/opencl/kernels/task.h"

/* The base-2 logarithm of the most bytes, up to 16, that divide every number whose bits are in `bits`. */
static inline uint word_shift(uint bits) {
    bits |= 16;
    return 31 - clz(bits & -bits);
}

/* Takes the lowest digit off `*index`. Division is slow, and most bases are powers of two. */
static inline uint next_digit(uint *index, uint base) {
    uint rest = base & (base - 1) ? *index / base : *index >> (31 - clz(base)), digit = *index - rest * base;
    *index = rest;
    return digit;
}

#define FOR_EACH_LOOP(d, loops)                                                                              \
    UNROLLED (uint d = 0; d < UOP_DIMS; d++)                                                                 \
        if (d < (loops).dims)

#define WITH_WORD(shift, DO)                                                                                 \
    switch (shift) {                                                                                         \
    case 4:                                                                                                  \
        DO(uint4);                                                                                           \
        break;                                                                                               \
    case 3:                                                                                                  \
        DO(ulong);                                                                                           \
        break;                                                                                               \
    case 2:                                                                                                  \
        DO(uint);                                                                                            \
        break;                                                                                               \
    case 1:                                                                                                  \
        DO(ushort);                                                                                          \
        break;                                                                                               \
    default:                                                                                                 \
        DO(uchar);                                                                                           \
    }
