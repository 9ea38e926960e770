/* Moves each active element of a repeat between its place in a walked operand and a place that `form` picks.
 * Operands: destination, source, and the offsets or a second source. */
#ifndef UOP_KINDS_GATHER_H
#define UOP_KINDS_GATHER_H

#include "uop/lanes.h"

enum {
    GATHER_BY_OFFSETS,
    SCATTER_BY_OFFSETS, /* the only form that walks the source */
    GATHER_BROADCAST,   /* block i repeats element i of the source */
    GATHER_INTERLEAVE,  /* the two sources take turns */
    GATHER_IN_BLOCK     /* from the same block of the source; a place outside that block gives 0 */
};

typedef struct uop_gather {
    uop head;
    vector_lanes active;
    vector_steps steps;
    uint32_t form;
    uint32_t size;     /* of an element: 1, 2, 4, 8 or 32 bytes */
    uint32_t in_place; /* whether the destination may overlap another operand */
    /* By offsets: what is added to each, modulo 2^32, and the range of those sums before the move starts. */
    uint32_t base, lowest, highest;
    /* In a block: element i comes from element first + i * direction. */
    vector_steps src_steps;
    int32_t first, direction;
} uop_gather;

/* An offset that the move itself has overwritten is kept within the footprint. */
static inline uint32_t gather_offset(GLOBAL const uint8_t *control, const uop_gather *op, uint32_t index) {
    uint32_t offset =
        (op->base + (uint32_t)load_element(control + op->head.address[2], 32, index)) & -op->size;
    return offset < op->lowest ? op->lowest : offset > op->highest ? op->highest : offset;
}

/* The address that an element comes from, or 0 if it is zero. */
static inline uint64_t gather_source(GLOBAL const uint8_t *control, const uop_gather *op, uint32_t repeat,
                                     uint32_t element) {
    uint32_t index = repeat * op->active.per_repeat + element, per_block = 32 / op->size;
    uint32_t picked = (uint32_t)(op->first + (int32_t)(element % per_block) * op->direction);
    switch (op->form) {
    case GATHER_BY_OFFSETS:
        return op->head.address[1] + gather_offset(control, op, index);
    case SCATTER_BY_OFFSETS:
        return op->head.address[1] + lane_offset(op->steps, op->size * 8, repeat, element);
    case GATHER_BROADCAST:
        return op->head.address[1] + index / per_block * op->size;
    case GATHER_INTERLEAVE:
        return op->head.address[1 + index % 2] + index / 2 * op->size;
    default:
        element += picked - element % per_block;
        return picked < per_block
                   ? op->head.address[1] + lane_offset(op->src_steps, op->size * 8, repeat, element)
                   : 0;
    }
}

static inline uint64_t gather_target(GLOBAL const uint8_t *control, const uop_gather *op, uint32_t repeat,
                                     uint32_t element) {
    return op->head.address[0] + (op->form == SCATTER_BY_OFFSETS
                                      ? gather_offset(control, op, repeat * op->active.per_repeat + element)
                                      : lane_offset(op->steps, op->size * 8, repeat, element));
}

/* Moves bytes within `data` as the offsets in `control` say, so it can also move a shadow of memory. A repeat
 * reads all its elements before it writes. */
static inline void gather_move(GLOBAL const uint8_t *control, GLOBAL uint8_t *data, const uop_gather *op,
                               uint32_t repeat) {
    uint8_t held[REPEAT_BYTES] = {0};
    for (uint32_t element = 0; element < op->active.per_repeat; element++) {
        uint64_t from =
            lane_is_active(&op->active, repeat, element) ? gather_source(control, op, repeat, element) : 0;
        for (uint32_t byte = 0; from && byte < op->size; byte++)
            held[element * op->size + byte] = data[from + byte];
    }
    for (uint32_t element = 0; element < op->active.per_repeat; element++) {
        uint64_t to =
            lane_is_active(&op->active, repeat, element) ? gather_target(control, op, repeat, element) : 0;
        for (uint32_t byte = 0; to && byte < op->size; byte++)
            data[to + byte] = held[element * op->size + byte];
    }
}

static inline void gather_run(GLOBAL uint8_t *memory, const uop_gather *op, uint32_t lane, uint32_t lanes) {
    FOR_EACH_LANE (repeat, lanes_repeats(&op->active))
        gather_move(memory, memory, op, (uint32_t)repeat);
}

#endif
