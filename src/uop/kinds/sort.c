#include "uop/kinds/sort.h"

#include "uop/region.h"

int sort_footprint(const uop_sort *op, region *regions) {
    uint64_t records = (uint64_t)op->repeats * sort_total(op);
    region *r = regions;
    if (!records)
        return 0;
    region_start(r++, &op->head, 0, ACCESS_WRITE, 0, records * op->record);
    if (op->form == SORT_PAIRS) {
        region_start(r++, &op->head, 1, ACCESS_READ, 0, records * op->score_bits / 8);
        region_start(r++, &op->head, 2, ACCESS_READ, 0, records * 4);
    } else if (op->form == SORT_RECORDS) {
        region_start(r++, &op->head, 1, ACCESS_READ, 0, records * op->record);
    } else {
        for (int list = 0; list < MERGE_LISTS; list++)
            if (op->length[list])
                region_repeat(
                    region_start(r++, &op->head, 1 + list, ACCESS_READ, 0, op->length[list] * op->record),
                    op->repeats, sort_total(op) * op->record);
    }
    return (int)(r - regions);
}
