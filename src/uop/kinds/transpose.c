#include "uop/kinds/transpose.h"

#include "uop/region.h"

static void extend(region *r, uint32_t count, int64_t stride) {
    if (stride == (int64_t)r->run)
        r->run *= count;
    else if (count > 1 && stride)
        region_repeat(r, count, stride);
}

/* One region for each stretch of evenly spaced rows. Any two rows are that, so there are at most eight. */
static region *row_regions(region *r, const uop_transpose *op, const tile_rows *rows, int operand,
                           int access) {
    for (uint32_t first = 0, end; first < TILE_ROWS; first = end, r++) {
        int32_t stride = first + 1 < TILE_ROWS ? rows->offset[first + 1] - rows->offset[first] : 0;
        end = first + 1;
        while (end < TILE_ROWS && rows->offset[end] - rows->offset[end - 1] == stride)
            end++;
        region_start(r, &op->head, operand, access, rows->offset[stride < 0 ? end - 1 : first],
                     transpose_row_bytes(op->size));
        stride = stride < 0 ? -stride : stride;
        bool tiles_inside = rows->step < (uint32_t)stride;
        extend(r, tiles_inside ? op->tiles : end - first, tiles_inside ? (int64_t)rows->step : stride);
        extend(r, tiles_inside ? end - first : op->tiles, tiles_inside ? stride : (int64_t)rows->step);
    }
    return r;
}

int transpose_footprint(const uop_transpose *op, region *regions) {
    if (!op->tiles)
        return 0;
    region *r = row_regions(regions, op, &op->dst, 0, ACCESS_WRITE);
    return (int)(row_regions(r, op, &op->src, 1, ACCESS_READ) - regions);
}
