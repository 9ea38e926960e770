#include "uop/kinds/map.h"

#include "uop/lanes_region.h"

int map_footprint(const uop_map *op, region *regions) {
    const vector_lanes *active = &op->active;
    if (!lanes_repeats(active))
        return 0;
    region *r = regions;
    for (int i = 0; i < MAP_OPERANDS; i++) {
        const map_operand *operand = &op->operand[i];
        if (operand->form == MAP_POINT)
            region_start(r++, &op->head, i, ACCESS_READ, 0, (operand->bits + 7) / 8);
        else if (operand->form == MAP_VECTOR && !i && operand->bits == 1)
            region_start(r++, &op->head, i, ACCESS_WRITE, 0, (lanes_span(active) + 7) / 8);
        else if (operand->form == MAP_VECTOR)
            r += lanes_regions(r, &op->head, i, i ? ACCESS_READ : ACCESS_WRITE, active, operand->steps,
                               operand->bits);
    }
    return (int)(r - regions);
}
