#include "uop/kinds/map.h"

#include "uop/lanes_region.h"

static int strided_footprint(const uop_map *op, int index, region *regions) {
    const map_operand *operand = &op->operand[index];
    if (index || operand->bits > 1)
        return lanes_regions(regions, &op->head, index, index ? ACCESS_READ : ACCESS_WRITE, &op->active,
                             operand->steps, operand->bits);
    region_start(regions, &op->head, index, ACCESS_WRITE, 0, (lanes_span(&op->active) + 7) / 8);
    return 1;
}

int map_footprint(const uop_map *op, region *regions) {
    if (!op->dense && !lanes_repeats(&op->active))
        return 0;
    int count = 0;
#pragma GCC unroll 4
    for (int i = 0; i < MAP_OPERANDS; i++) {
        uint32_t form = op->operand[i].form, bits = op->operand[i].bits;
        if (form == MAP_VECTOR && op->dense)
            region_start(&regions[count++], &op->head, i, i ? ACCESS_READ : ACCESS_WRITE, 0,
                         (op->dense * bits + 7) / 8);
        else if (form == MAP_VECTOR)
            count += strided_footprint(op, i, &regions[count]);
        else if (form == MAP_POINT)
            region_start(&regions[count++], &op->head, i, ACCESS_READ, 0, (bits + 7) / 8);
    }
    return count;
}
