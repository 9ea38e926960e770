#include "uop/kinds/accumulate.h"

#include "uop/region.h"

int accumulate_footprint(const uop_accumulate *op, region *regions) {
    int count = copy_footprint(&op->copy, regions);
    if (count)
        regions[0].access |= ACCESS_READ;
    return count;
}
