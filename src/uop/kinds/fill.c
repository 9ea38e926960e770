#include "uop/kinds/fill.h"

#include "uop/region.h"

int fill_footprint(const uop_fill *op, region *regions) {
    if (!op->run || !loops_total(&op->loops))
        return 0;
    region_nest(region_start(regions, &op->head, 0, ACCESS_WRITE, 0, op->run), &op->loops, op->stride);
    return 1;
}
