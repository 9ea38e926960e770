/* Element-wise map, conversion, comparison and selection. Operands: destination, x, y, z.
 *
 * Active element i of repeat r of the destination depends on that same element of each MAP_VECTOR source and
 * on the first element of each MAP_POINT source, and on nothing else in memory. ELEMENT_SELECT depends on z,
 * and on only one of x and y. A result of single bits is dense, with 0 for inactive elements up to a whole
 * byte. With UOP_SERIAL the repeats run in order, and each reads all its sources before it writes. */
#ifndef UOP_KINDS_MAP_H
#define UOP_KINDS_MAP_H

#include "numeric/element.h"
#include "uop/lanes.h"

enum {
    MAP_OPERANDS = 4
};

typedef enum map_form {
    MAP_ABSENT,  /* a source reads as 0; without a destination the record only announces its reads */
    MAP_VECTOR,  /* in memory, by its steps */
    MAP_POINT,   /* one element in memory */
    MAP_SCALAR,  /* scalar[0], or for single bits, bit i of `scalar` */
    MAP_POSITION /* the element's index among all repeats */
} map_form;

typedef struct map_operand {
    vector_steps steps;
    uint16_t form, bits;
} map_operand;

typedef struct uop_map {
    uop head;
    vector_lanes active;
    map_operand operand[MAP_OPERANDS];
    element_rule rule;
    uint64_t scalar[2];
    /* A short cut: the number of elements if all are active and every operand has them side by side; or 0. */
    uint64_t dense;
} uop_map;

static inline uint64_t map_fetch(GLOBAL const uint8_t *memory, const uop_map *op, int index, uint32_t repeat,
                                 uint32_t element) {
    map_operand source = op->operand[index];
    if (source.form == MAP_ABSENT)
        return 0;
    if (source.form == MAP_SCALAR)
        return source.bits == 1 ? op->scalar[element / 64 % 2] >> (element % 64) & 1 : op->scalar[0];
    if (source.form == MAP_POSITION)
        return repeat * op->active.per_repeat + element;
    if (source.form == MAP_POINT)
        repeat = element = 0;
    GLOBAL const uint8_t *place =
        memory + op->head.address[index] + lane_offset(source.steps, source.bits, repeat, element);
    return source.bits < 8 ? *place >> (element * source.bits % 8) & low_bits(source.bits)
                           : load_element(place, source.bits, 0);
}

static inline uint64_t map_element(GLOBAL const uint8_t *memory, const uop_map *op, uint32_t repeat,
                                   uint32_t element) {
    uint64_t value =
        element_result(op->rule, map_fetch(memory, op, 1, repeat, element),
                       map_fetch(memory, op, 2, repeat, element), map_fetch(memory, op, 3, repeat, element));
    return value & low_bits(op->operand[0].bits);
}

/* Whether the whole bytes that start with `element` are written. */
static inline bool map_writes(const uop_map *op, uint32_t repeat, uint32_t element) {
    return (op->operand[0].bits == 1 && repeat < op->active.repeats) ||
           lane_is_active(&op->active, repeat, element);
}

/* A lane takes a group of elements: enough for whole bytes, or a whole repeat. */
static inline void map_run(GLOBAL uint8_t *memory, const uop_map *op, uint32_t lane, uint32_t lanes) {
    if (op->operand[0].form == MAP_ABSENT)
        return;
    uint32_t bits = op->operand[0].bits, per_repeat = op->active.per_repeat, unit = bits < 8 ? 8 / bits : 1;
    uint32_t group = op->head.flags & UOP_SERIAL ? per_repeat : unit;
    FOR_EACH_LANE (g, lanes_repeats(&op->active) * (per_repeat / group)) {
        uint32_t repeat = (uint32_t)g * group / per_repeat, first = (uint32_t)g * group % per_repeat;
        uint64_t staged[REPEAT_BYTES / 8], word = 0;
        for (uint32_t i = 0; i < group; i++) {
            uint64_t value = lane_is_active(&op->active, repeat, first + i)
                                 ? map_element(memory, op, repeat, first + i)
                                 : 0;
            word = (i * bits % 64 ? word : 0) | value << (i * bits % 64);
            if (group > unit)
                staged[i * bits / 64] = word;
        }
        for (uint32_t i = 0; i < group; i += unit)
            if (map_writes(op, repeat, first + i))
                store_element(memory + op->head.address[0] +
                                  lane_offset(op->operand[0].steps, bits, repeat, first + i),
                              bits * unit, 0, group > unit ? staged[i * bits / 64] >> (i * bits % 64) : word);
    }
}

#endif
