#include "uop/region.h"

#include "base/base.h"

/* Beyond any memory, yet small enough that a few such terms add up without overflow. */
#define FAR ((int64_t)1 << 56)

byte_span region_span_of_loops(const region *r) {
    byte_span span = {0, (int64_t)MIN(r->run, (uint64_t)FAR)};
    if (r->masked) {
        span = (byte_span){FAR, -FAR};
        for (uint32_t i = 0; i < r->loops.count[0]; i++)
            if (r->mask[i]) {
                span.first = MIN(span.first, i * r->stride[0] + __builtin_ctz(r->mask[i]));
                span.end = MAX(span.end, i * r->stride[0] + 32 - __builtin_clz(r->mask[i]));
            }
    }
    for (uint32_t d = r->masked; d < r->loops.dims; d++) {
        int64_t reach;
        if (__builtin_mul_overflow(r->stride[d], (int64_t)r->loops.count[d] - 1, &reach) || reach > FAR ||
            reach < -FAR)
            reach = FAR;
        *(reach < 0 ? &span.first : &span.end) += reach;
    }
    return span;
}
