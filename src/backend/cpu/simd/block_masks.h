/* The active elements of a repeat as bytes of ones, a block at a time, for elements of 2 or 4 bytes. */
#ifndef BACKEND_CPU_SIMD_BLOCK_MASKS_H
#define BACKEND_CPU_SIMD_BLOCK_MASKS_H

#include "backend/cpu/simd/simd.h"
#include "uop/lanes.h"

typedef uint16_t block16 __attribute__((vector_size(32), aligned(1), may_alias));
typedef uint32_t block32 __attribute__((vector_size(32), aligned(1), may_alias));

typedef struct block_masks {
    vblock bytes[REPEAT_BLOCKS];
    uint32_t used; /* bit i is set if block i has an active element */
} block_masks;

static inline void block_masks_of(block_masks *masks, const vector_lanes *active, uint32_t repeat,
                                  uint32_t size) {
    uint64_t words[2] = {active->mask[0], active->mask[1]};
    if (repeat >= active->repeats) {
        words[0] = low_bits(MIN(active->tail, 64));
        words[1] = active->tail > 64 ? low_bits(active->tail - 64) : 0;
    }
    const block16 bits16 = {1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    const block32 bits32 = {1, 2, 4, 8, 16, 32, 64, 128};
    masks->used = 0;
    for (uint32_t block = 0; block < REPEAT_BLOCKS; block++) {
        uint16_t bits =
            size == 2 ? (uint16_t)(words[block / 4] >> (block % 4 * 16)) : (uint8_t)(words[0] >> (block * 8));
        masks->bytes[block] =
            size == 2 ? (vblock)((bits16 & bits) == bits16) : (vblock)((bits32 & bits) == bits32);
        masks->used |= (uint32_t)(bits != 0) << block;
    }
}

#endif
