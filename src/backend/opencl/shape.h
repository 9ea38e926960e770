/* A region, simplified to what planning needs. */
#ifndef OPENCL_SHAPE_H
#define OPENCL_SHAPE_H

#include "uop/region.h"

/* The touched bytes lie in [first, end), within the first `run` bytes of each `stride`. */
typedef struct shape {
    uint64_t first, end;
    uint32_t run, stride; /* both 0 if no gap is known */
} shape;

/* The regions of one micro-operation, with their shapes. */
typedef struct footprint {
    const region *regions;
    int count;
    shape shapes[UOP_MAX_REGIONS];
    bool exact[UOP_MAX_REGIONS]; /* every byte of the shape is touched */
    uint64_t largest;            /* the bytes of the largest region */
} footprint;

void footprint_describe(footprint *f, const region *regions, int count);

/* Whether the shape has a byte in [first, end), a part of its own extent that is not empty. */
static inline bool shape_meets(const shape *s, uint64_t first, uint64_t end) {
    uint64_t phase = s->stride ? (first - s->first) % s->stride : 0;
    return !s->stride || phase < s->run || s->stride - phase < end - first;
}

#endif
