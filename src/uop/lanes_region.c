#include "uop/lanes_region.h"

#include "base/base.h"

uint32_t lanes_leading(const vector_lanes *active) {
    uint32_t word = 0;
    while (word < MASK_WORDS - 1 && active->mask[word] == UINT64_MAX)
        word++;
    uint64_t last = active->mask[word], gaps = last & (last + 1);
    for (uint32_t later = word + 1; later < MASK_WORDS; later++)
        gaps |= active->mask[later];
    return gaps ? 0 : word * 64 + (last ? 64 - (uint32_t)leading_zeros64(last) : 0);
}

static void make_masked(region *r, uint32_t blocks, vector_steps steps) {
    r->run = 32;
    r->masked = true;
    region_repeat(r, blocks, steps.block);
}

static void cover_first(region *r, uint32_t elements, vector_steps steps, uint32_t bits) {
    uint32_t bytes = (elements * bits + 7) / 8, blocks = (bytes + 31) / 32;
    if (steps.block == 32 || blocks == 1) {
        r->run = bytes;
    } else if (bytes % 32 == 0) {
        r->run = 32;
        region_repeat(r, blocks, steps.block);
    } else {
        make_masked(r, blocks, steps);
        for (uint32_t i = 0; i < blocks; i++)
            r->mask[i] = (uint32_t)low_bits(MIN(bytes - 32 * i, 32));
    }
}

/* Each of the low 32 / width bits, repeated `width` times. */
static uint32_t widen_bits(uint32_t value, uint32_t width) {
    for (; width > 1; width /= 2) {
        value = ((value & 0xFFFF) | (value & 0xFFFF) << 8) & 0x00FF00FF;
        value = (value | value << 4) & 0x0F0F0F0F;
        value = (value | value << 2) & 0x33333333;
        value = ((value | value << 1) & 0x55555555) * 3;
    }
    return value;
}

uint32_t lanes_block_bytes(const vector_lanes *active, uint32_t repeat, uint32_t block, uint32_t bits) {
    uint32_t first = block * 256 >> __builtin_ctz(bits), bytes = 0;
    if (active->full) {
        bytes = ((repeat < active->repeats ? active->per_repeat : active->tail) * bits + 7) / 8;
        return bytes > block * 32 ? (uint32_t)low_bits(MIN(bytes - block * 32, 32)) : 0;
    }
    if (bits >= 8)
        return widen_bits((uint32_t)(active->mask[first / 64] >> (first % 64)), bits / 8);
    for (uint32_t byte = 0, i = first; byte < 32 && i < active->per_repeat; byte++, i += 8 / bits)
        bytes |= (uint32_t)((active->mask[i / 64] >> (i % 64) & low_bits(8 / bits)) != 0) << byte;
    return bytes;
}

static bool cover_mask(region *r, const vector_lanes *active, vector_steps steps, uint32_t bits) {
    uint32_t elements = lanes_leading(active), blocks = (active->per_repeat * bits + 255) / 256, any = 0;
    if (elements) {
        cover_first(r, elements, steps, bits);
        return true;
    }
    make_masked(r, blocks, steps);
    for (uint32_t i = 0; i < blocks; i++)
        any |= r->mask[i] = lanes_block_bytes(active, 0, i, bits);
    return any;
}

int lanes_strided_regions(region *regions, const uop *op, int operand, int access, const vector_lanes *active,
                          vector_steps steps, uint32_t bits) {
    region *r = regions;
    if (active->repeats && cover_mask(region_start(r, op, operand, access, 0, 0), active, steps, bits)) {
        if (active->repeats > 1)
            region_repeat(r, active->repeats, steps.repeat);
        r++;
    }
    if (active->tail)
        cover_first(region_start(r++, op, operand, access, (int64_t)active->repeats * steps.repeat, 0),
                    active->tail, steps, bits);
    return (int)(r - regions);
}
