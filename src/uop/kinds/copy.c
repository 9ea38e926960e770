#include "uop/kinds/copy.h"

#include "uop/region.h"

#include <stdlib.h>

int copy_footprint(const uop_copy *op, region *regions) {
    if (!op->run || !loops_total(&op->loops))
        return 0;
    region_nest(region_start(&regions[0], &op->head, 0, ACCESS_WRITE, 0, op->run), &op->loops,
                op->dst_stride);
    region_nest(region_start(&regions[1], &op->head, 1, ACCESS_READ, 0, op->run), &op->loops, op->src_stride);
    return 2;
}

/* Steps are apart if each loop's stride clears all that the loops with smaller strides reach. */
bool copy_may_rewrite(const uop_copy *op) {
    for (uint32_t d = 0; d < op->loops.dims; d++) {
        uint64_t stride = (uint64_t)llabs(op->dst_stride[d]), reach = op->run;
        for (uint32_t other = 0; other < op->loops.dims; other++) {
            uint64_t smaller = (uint64_t)llabs(op->dst_stride[other]);
            if (other != d && smaller <= stride)
                reach += smaller * (op->loops.count[other] - 1);
        }
        if (op->loops.count[d] > 1 && stride < reach)
            return true;
    }
    return false;
}
