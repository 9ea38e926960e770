#include "uop/kinds/accumulate.h"

#include "uop/region.h"

int accumulate_footprint(const uop_accumulate *op, region *regions) {
    if (!op->run || !loops_total(&op->loops))
        return 0;
    region_nest(region_start(&regions[0], &op->head, 0, ACCESS_READ | ACCESS_WRITE, 0, op->run), &op->loops,
                op->dst_stride);
    region_nest(region_start(&regions[1], &op->head, 1, ACCESS_READ, 0, op->run), &op->loops, op->src_stride);
    return 2;
}
