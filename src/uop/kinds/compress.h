/* Packs the chosen elements of some rows, one after another. Operands: destination, source, pattern. */
#ifndef UOP_KINDS_COMPRESS_H
#define UOP_KINDS_COMPRESS_H

#include "uop/lanes.h"

typedef struct uop_compress {
    uop head;
    uint32_t size;               /* of an element, in bytes */
    uint32_t rows, length, tail; /* `rows` rows of `length` elements, then `tail` elements of one more */
    vector_steps steps;
    /* Elements phase, phase + period and so on of each row are chosen. With a period of 0, element i is
     * chosen if bit i of the row's pattern is set. */
    uint32_t period, phase, pattern_step;
    uint32_t overwrites_pattern; /* whether it may */
    uint64_t kept;               /* how many elements are chosen */
} uop_compress;

static inline uint32_t compress_row_length(const uop_compress *op, uint32_t row) {
    return row < op->rows ? op->length : op->tail;
}

/* How many of `length` elements a periodic pattern chooses. */
static inline uint32_t compress_periodic_count(const uop_compress *op, uint32_t length) {
    return (uint32_t)(((uint64_t)length + op->period - 1 - op->phase) / op->period);
}

static inline void compress_element(GLOBAL uint8_t *data, const uop_compress *op, uint64_t place,
                                    uint32_t row, uint32_t element) {
    uint32_t bits = op->size * 8;
    store_element(
        data + op->head.address[0], bits, place,
        load_element(data + op->head.address[1] + lane_offset(op->steps, bits, row, element), bits, 0));
}

/* Moves elements within `data` as the pattern in `control` says, so it can also move a shadow of memory. */
static inline void compress_move(GLOBAL const uint8_t *control, GLOBAL uint8_t *data, const uop_compress *op,
                                 uint32_t lane, uint32_t lanes) {
    if (op->period) {
        uint32_t per_row = compress_periodic_count(op, op->length);
        FOR_EACH_LANE (place, op->kept)
            compress_element(data, op, place, (uint32_t)place / per_row,
                             (uint32_t)place % per_row * op->period + op->phase);
        return;
    }
    uint64_t place = 0;
    for (uint32_t row = 0; lane == 0 && row <= op->rows; row++) {
        uint64_t pattern = op->head.address[2] + (uint64_t)row * op->pattern_step;
        for (uint32_t i = 0; i < compress_row_length(op, row) && place < op->kept; i++)
            if (control[pattern + i / 8] >> (i % 8) & 1)
                compress_element(data, op, place++, row, i);
    }
}

static inline void compress_run(GLOBAL uint8_t *memory, const uop_compress *op, uint32_t lane,
                                uint32_t lanes) {
    compress_move(memory, memory, op, lane, lanes);
}

#endif
