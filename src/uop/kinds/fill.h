/* Strided fill: each run repeats an 8-byte pattern from its start. Operand: destination. */
#ifndef UOP_KINDS_FILL_H
#define UOP_KINDS_FILL_H

#include "uop/words.h"

typedef struct uop_fill {
    uop head;
    uint64_t run, pattern;
    uint64_t undefined; /* not 0 if the device leaves unspecified bytes here */
    uop_loops loops;
    int64_t stride[UOP_DIMS];
} uop_fill;

/* Wraps the fill in one more loop. */
static inline void fill_repeat(uop_fill *op, uint32_t count, int64_t stride) {
    op->stride[op->loops.dims] = stride;
    op->loops.count[op->loops.dims++] = count;
}

/* The pattern that repeats one element of `bits` bits. */
static inline uint64_t fill_pattern(uint64_t element, uint32_t bits) {
    return (element & low_bits(bits)) * (~(uint64_t)0 / low_bits(bits));
}

static inline void fill_run(GLOBAL uint8_t *memory, const uop_fill *op, uint32_t lane, uint32_t lanes) {
    uint32_t word = aligned_word(op->head.address[0] | op->run | any_stride_bits(&op->loops, op->stride));
    uint64_t words = op->run / word;
    FOR_EACH_LANE (i, loops_total(&op->loops) * words) {
        uint64_t step = i / words, index = i - step * words;
        store_element(memory + op->head.address[0] + loops_offset(&op->loops, op->stride, step), word * 8,
                      index, op->pattern >> (index * word % 8 * 8));
    }
}

#endif
