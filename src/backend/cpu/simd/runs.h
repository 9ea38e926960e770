/* Writing one run of any length, and stepping through the loops around it. */
#ifndef BACKEND_CPU_SIMD_RUNS_H
#define BACKEND_CPU_SIMD_RUNS_H

#include "backend/cpu/simd/simd.h"

enum {
    LIBRARY_RUN = 512 /* from here on, memcpy and memset repay their call */
};

/* The first and the last `width` bytes, which cover a run of up to twice that. */
ALWAYS_INLINE void copy_ends(uint8_t *dst, const uint8_t *src, size_t run, size_t width) {
    uint8_t first[16], last[16];
    memcpy(first, src, width);
    memcpy(last, src + run - width, width);
    memcpy(dst, first, width);
    memcpy(dst + run - width, last, width);
}

/* The operands are the same or do not overlap. */
ALWAYS_INLINE void copy_bytes(uint8_t *dst, const uint8_t *src, size_t run) {
    if (run >= LIBRARY_RUN) {
        memmove(dst, src, run);
    } else if (run >= 32) {
        for (size_t i = 0; i + 32 < run; i += 32)
            *(vblock *)(dst + i) = *(const vblock *)(src + i);
        *(vblock *)(dst + run - 32) = *(const vblock *)(src + run - 32);
    } else if (run >= 16) {
        copy_ends(dst, src, run, 16);
    } else if (run >= 8) {
        copy_ends(dst, src, run, 8);
    } else if (run >= 4) {
        copy_ends(dst, src, run, 4);
    } else if (run >= 2) {
        copy_ends(dst, src, run, 2);
    } else {
        *dst = *src;
    }
}

/* The pattern as it reads from byte `offset` of a run. */
ALWAYS_INLINE uint64_t pattern_at(uint64_t pattern, size_t offset) {
    return pattern >> (offset * 8 & 63) | pattern << (-offset * 8 & 63);
}

ALWAYS_INLINE void fill_ends(uint8_t *dst, uint64_t pattern, size_t run, size_t width) {
    uint64_t tail = pattern_at(pattern, run - width);
    for (size_t i = 0; i < width; i += 8) {
        memcpy(dst + i, &pattern, MIN(width, 8));
        memcpy(dst + run - width + i, &tail, MIN(width, 8));
    }
}

ALWAYS_INLINE void fill_bytes(uint8_t *dst, uint64_t pattern, size_t run) {
    if (run >= LIBRARY_RUN && pattern == pattern_at(pattern, 1)) {
        memset(dst, (uint8_t)pattern, run);
    } else if (run >= 32) {
#pragma GCC unroll 4
        for (size_t i = 0; i < run - 32; i += 32)
            *(vblock *)(dst + i) = (vblock){0} + pattern;
        *(vblock *)(dst + run - 32) = (vblock){0} + pattern_at(pattern, run);
    } else if (run >= 16) {
        fill_ends(dst, pattern, run, 16);
    } else if (run >= 8) {
        fill_ends(dst, pattern, run, 8);
    } else if (run >= 4) {
        fill_ends(dst, pattern, run, 4);
    } else if (run >= 2) {
        fill_ends(dst, pattern, run, 2);
    } else {
        *dst = (uint8_t)pattern;
    }
}

/* A place in the outer loops, and the byte offsets of two operands there. */
typedef struct odometer {
    uint32_t index[UOP_DIMS];
    int64_t dst, src;
} odometer;

/* Moves one step through the loops from `first` outwards. Returns false after the last. */
ALWAYS_INLINE bool odometer_step(odometer *at, const uop_loops *loops, uint32_t first,
                                 const int64_t *dst_stride, const int64_t *src_stride) {
    for (uint32_t d = first; d < loops->dims; d++) {
        if (++at->index[d] < loops->count[d]) {
            at->dst += dst_stride[d];
            at->src += src_stride[d];
            return true;
        }
        at->dst -= dst_stride[d] * (loops->count[d] - 1);
        at->src -= src_stride[d] * (loops->count[d] - 1);
        at->index[d] = 0;
    }
    return false;
}

#endif
