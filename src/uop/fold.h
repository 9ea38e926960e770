/* Builds a region with as few loops as its strides allow. */
#ifndef UOP_FOLD_H
#define UOP_FOLD_H

#include "uop/region.h"

/* As region_repeat, but steps that follow on without a gap lengthen the run or the outermost loop. */
static inline region *region_fold(region *r, uint32_t count, int64_t stride) {
    uint32_t dims = r->loops.dims;
    if (count == 1)
        return r;
    if (!dims && stride == (int64_t)r->run)
        r->run *= count;
    else if (dims && stride == r->stride[dims - 1] * r->loops.count[dims - 1])
        r->loops.count[dims - 1] *= count;
    else
        region_repeat(r, count, stride);
    return r;
}

#endif
