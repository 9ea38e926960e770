/* Transposes tiles of 16 rows, each row at a place of its own. The columns, one after another, fill the 16
 * rows of the destination. Operands: destination, source. */
#ifndef UOP_KINDS_TRANSPOSE_H
#define UOP_KINDS_TRANSPOSE_H

#include "uop/uop.h"

enum {
    TILE_ROWS = 16
};

typedef struct tile_rows {
    int32_t offset[TILE_ROWS];
    uint32_t step; /* from one tile to the next */
} tile_rows;

typedef struct uop_transpose {
    uop head;
    tile_rows dst, src;
    uint32_t tiles;
    uint32_t size; /* of an element: 1, 2 or 4 bytes */
} uop_transpose;

static inline uint32_t transpose_row_bytes(uint32_t size) {
    return size == 1 ? 16 : 32;
}

/* A tile is read whole before it is written. */
static inline void transpose_run(GLOBAL uint8_t *memory, const uop_transpose *op, uint32_t lane,
                                 uint32_t lanes) {
    uint32_t width = transpose_row_bytes(op->size);
    uint8_t columns[TILE_ROWS * 32];
    FOR_EACH_LANE (tile, op->tiles) {
        GLOBAL const uint8_t *src = memory + op->head.address[1] + tile * op->src.step;
        GLOBAL uint8_t *dst = memory + op->head.address[0] + tile * op->dst.step;
        for (uint32_t row = 0; row < TILE_ROWS; row++)
            for (int32_t byte = 0; byte < (int32_t)width; byte++)
                columns[(byte / op->size * TILE_ROWS + row) * op->size + byte % op->size] =
                    src[op->src.offset[row] + byte];
        for (uint32_t row = 0; row < TILE_ROWS; row++)
            for (int32_t byte = 0; byte < (int32_t)width; byte++)
                dst[op->dst.offset[row] + byte] = columns[row * width + byte];
    }
}

#endif
