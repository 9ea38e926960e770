/* The elements that a vector micro-operation touches. Valid C and OpenCL C. */
#ifndef UOP_LANES_H
#define UOP_LANES_H

#include "uop/uop.h"

enum {
    REPEAT_BLOCKS = 8,
    REPEAT_BYTES = 256,
    MASK_WORDS = 4
};

/* `repeats` repeats of the elements in `mask`, then the first `tail` elements of one more. */
typedef struct vector_lanes {
    uint32_t per_repeat; /* a power of two, at most 256 */
    uint32_t repeats;
    uint32_t tail; /* less than per_repeat; 0 unless `full` */
    uint32_t full; /* whether the mask has all per_repeat bits */
    uint64_t mask[MASK_WORDS];
} vector_lanes;

/* One operand's strides, in bytes. */
typedef struct vector_steps {
    uint32_t block, repeat;
} vector_steps;

/* Repeats, counting the tail as one. */
static inline uint32_t lanes_repeats(const vector_lanes *active) {
    return active->repeats + (active->tail != 0);
}

/* How many elements there are, active or not. */
static inline uint64_t lanes_span(const vector_lanes *active) {
    return (uint64_t)active->repeats * active->per_repeat + active->tail;
}

/* One past the last active element of any repeat. */
static inline uint32_t lanes_reach(const vector_lanes *active) {
    if (active->full)
        return active->repeats ? active->per_repeat : active->tail;
    for (uint32_t word = MASK_WORDS; word--;)
        if (active->mask[word])
            return word * 64 + 64 - (uint32_t)leading_zeros64(active->mask[word]);
    return 0;
}

static inline bool lane_is_active(const vector_lanes *active, uint32_t repeat, uint32_t element) {
    return repeat < active->repeats ? (active->mask[element / 64] >> (element % 64)) & 1
                                    : element < active->tail;
}

/* The offset of the byte in which an element of `bits` bits starts. */
static inline uint64_t lane_offset(vector_steps steps, uint32_t bits, uint32_t repeat, uint32_t element) {
    uint32_t byte = element * bits / 8;
    return (uint64_t)repeat * steps.repeat + (uint64_t)(byte / 32) * steps.block + byte % 32;
}

/* Whether the operand's elements follow one another without gaps, masks aside. */
static inline bool steps_are_dense(const vector_lanes *active, vector_steps steps, uint32_t bits) {
    uint32_t bytes = active->per_repeat * bits / 8;
    return (steps.block == 32 || bytes <= 32) && (steps.repeat == bytes || lanes_repeats(active) <= 1);
}

#endif
