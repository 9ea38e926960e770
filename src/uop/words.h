/* Moving strided bytes a whole word at a time. Valid C and OpenCL C. */
#ifndef UOP_WORDS_H
#define UOP_WORDS_H

#include "uop/uop.h"

/* The bits that are set in any stride. */
static inline uint64_t any_stride_bits(const uop_loops *loops, const int64_t *stride) {
    uint64_t bits = 0;
    for (uint32_t d = 0; d < loops->dims; d++)
        bits |= (uint64_t)stride[d];
    return bits;
}

/* The most bytes, up to 8, that divide every address, length and stride whose bits are in `bits`. */
static inline uint32_t aligned_word(uint64_t bits) {
    uint32_t low = (uint32_t)bits | 8;
    return low & (0 - low);
}

#endif
