#include "uop/kinds/compress.h"

#include "uop/region.h"

static region *repeat_rows(region *r, uint32_t rows, uint32_t step) {
    if (r->run == step && !r->loops.dims)
        r->run *= rows;
    else if (rows > 1)
        region_repeat(r, rows, step);
    return r + 1;
}

/* Every element of a row is read, chosen or not. Returns the end of the regions that it adds. */
static region *row_regions(region *r, const uop_compress *op, uint32_t first, uint32_t rows,
                           uint32_t length) {
    if (!rows || !length)
        return r;
    uint64_t bytes = (uint64_t)length * op->size;
    uint32_t blocks = op->steps.block == 32 ? 0 : (uint32_t)(bytes / 32);
    int64_t start = (int64_t)first * op->steps.repeat;
    if (blocks) {
        region_repeat(region_start(r, &op->head, 1, ACCESS_READ, start, 32), blocks, op->steps.block);
        r = repeat_rows(r, rows, op->steps.repeat);
    }
    if (bytes > (uint64_t)blocks * 32) {
        region_start(r, &op->head, 1, ACCESS_READ, start + (int64_t)blocks * op->steps.block,
                     bytes - (uint64_t)blocks * 32);
        r = repeat_rows(r, rows, op->steps.repeat);
    }
    if (op->period)
        return r;
    region_start(r, &op->head, 2, ACCESS_READ, (int64_t)first * op->pattern_step, (length + 7) / 8);
    return repeat_rows(r, rows, op->pattern_step);
}

int compress_footprint(const uop_compress *op, region *regions) {
    region *r = regions;
    if (op->kept)
        region_start(r++, &op->head, 0, ACCESS_WRITE, 0, op->kept * op->size);
    r = row_regions(r, op, 0, op->rows, op->length);
    return (int)(row_regions(r, op, op->rows, 1, op->tail) - regions);
}
