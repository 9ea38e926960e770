#include "uop/kinds/drain.h"

#include "uop/fold.h"

/* Up to two regions: the whole groups of columns, and the rest. Returns their end. */
static region *touch(region *r, const uop_drain *op, int operand, int access, const drain_layout *layout) {
    uint32_t groups = op->columns / layout->width, size = ascsim_dtype_bits((ascsim_dtype)layout->dtype) / 8;
    for (int last = 0; last < 2; last++) {
        uint32_t width = last ? op->columns % layout->width : groups ? layout->width : 0;
        if (!width)
            continue;
        region_start(r, &op->head, operand, access, last ? groups * layout->group : 0, size);
        if (layout->column == size)
            region_fold(region_fold(r, width, size), op->rows, layout->row);
        else
            region_fold(region_fold(r, op->rows, layout->row), width, layout->column);
        region_fold(region_fold(r++, last ? 1 : groups, layout->group), op->matrices, layout->matrix);
    }
    return r;
}

int drain_footprint(const uop_drain *op, region *regions) {
    if (!op->matrices || !op->rows || !op->columns)
        return 0;
    region *r =
        touch(regions, op, DRAIN_DST, op->atomic ? ACCESS_READ | ACCESS_WRITE : ACCESS_WRITE, &op->dst);
    r = touch(r, op, DRAIN_SRC, ACCESS_READ, &op->src);
    if (op->scaling > DRAIN_ONE_WORD)
        region_start(r++, &op->head, DRAIN_SCALES, ACCESS_READ, 0,
                     op->columns * (op->scaling == DRAIN_WORD_BY_COLUMN ? 8 : 2));
    if (op->addend_sign)
        r = touch(r, op, DRAIN_ADDEND, ACCESS_READ,
                  &(drain_layout){0, op->addend_stride, 32, 2, 16, ASCSIM_HALF});
    return (int)(r - regions);
}
