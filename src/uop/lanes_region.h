/* The regions of one operand of a vector micro-operation. */
#ifndef UOP_LANES_REGION_H
#define UOP_LANES_REGION_H

#include "uop/lanes.h"
#include "uop/region.h"

/* The number of elements in the mask if they are the first ones of a repeat, or else 0. */
uint32_t lanes_leading(const vector_lanes *active);

/* Which of the 32 bytes of one block hold active elements. */
uint32_t lanes_block_bytes(const vector_lanes *active, uint32_t repeat, uint32_t block, uint32_t bits);

int lanes_strided_regions(region *regions, const uop *op, int operand, int access, const vector_lanes *active,
                          vector_steps steps, uint32_t bits);

/* Fills at most two regions, the whole repeats and then the tail, and returns how many. `bits` may be below
 * 8; a byte then counts if any of its elements does. */
static inline int lanes_regions(region *regions, const uop *op, int operand, int access,
                                const vector_lanes *active, vector_steps steps, uint32_t bits) {
    if (!active->full || !steps_are_dense(active, steps, bits))
        return lanes_strided_regions(regions, op, operand, access, active, steps, bits);
    uint64_t elements = lanes_span(active);
    region_start(regions, op, operand, access, 0, (elements * bits + 7) / 8);
    return elements != 0;
}

#endif
