#include "uop/kinds/gather.h"

#include "base/base.h"
#include "uop/lanes_region.h"

/* The offsets of one repeat can fill 16 blocks, which is twice what a masked region holds. */
static int offset_regions(const uop_gather *op, region *regions) {
    vector_steps steps = {32, op->active.per_repeat * 4};
    if (op->active.full || op->active.per_repeat <= 64)
        return lanes_regions(regions, &op->head, 2, ACCESS_READ, &op->active, steps, 32);
    int count = 0;
    for (uint32_t word = 0; word < op->active.per_repeat / 64; word++) {
        vector_lanes part = {64, op->active.repeats, .mask = {op->active.mask[word]}};
        if (lanes_regions(regions + count, &op->head, 2, ACCESS_READ, &part, steps, 32))
            regions[count++].address += word * REPEAT_BYTES;
    }
    return count;
}

/* The elements at both ends are certain to be touched; those between them may not be. */
static int picked_regions(const uop_gather *op, region *regions, int operand, int access) {
    region_start(&regions[0], &op->head, operand, access, op->lowest, op->size);
    if (op->highest == op->lowest)
        return 1;
    region_start(&regions[1], &op->head, operand, access, op->highest, op->size);
    region_start(&regions[2], &op->head, operand, access, op->lowest, op->highest - op->lowest)->approximate =
        true;
    return 3;
}

/* A block with one active element is read whole. */
static int in_block_regions(const uop_gather *op, region *regions) {
    uint32_t per_block = 32 / op->size, tail = (uint32_t)ceil_div(op->active.tail, per_block);
    vector_lanes blocks = {REPEAT_BLOCKS, op->active.repeats + tail / REPEAT_BLOCKS, tail % REPEAT_BLOCKS,
                           op->active.full};
    for (uint32_t block = 0, first = 0; block < REPEAT_BLOCKS; block++, first += per_block)
        blocks.mask[0] |= (uint64_t)((op->active.mask[first / 64] >> (first % 64) & low_bits(per_block)) != 0)
                          << block;
    return lanes_regions(regions, &op->head, 1, ACCESS_READ, &blocks, op->src_steps, 256);
}

int gather_footprint(const uop_gather *op, region *regions) {
    bool scatter = op->form == SCATTER_BY_OFFSETS;
    uint64_t elements = (uint64_t)op->active.repeats * op->active.per_repeat + op->active.tail;
    region *r = regions + lanes_regions(regions, &op->head, scatter, scatter ? ACCESS_READ : ACCESS_WRITE,
                                        &op->active, op->steps, op->size * 8);
    if (r == regions)
        return 0;
    switch (op->form) {
    case GATHER_BROADCAST:
        region_start(r++, &op->head, 1, ACCESS_READ, 0, op->active.repeats * REPEAT_BLOCKS * op->size);
        break;
    case GATHER_INTERLEAVE:
        region_start(r++, &op->head, 1, ACCESS_READ, 0, elements / 2 * op->size);
        region_start(r++, &op->head, 2, ACCESS_READ, 0, elements / 2 * op->size);
        break;
    case GATHER_IN_BLOCK:
        r += in_block_regions(op, r);
        break;
    default:
        r += offset_regions(op, r);
        r += picked_regions(op, r, !scatter, scatter ? ACCESS_WRITE : ACCESS_READ);
    }
    return (int)(r - regions);
}
