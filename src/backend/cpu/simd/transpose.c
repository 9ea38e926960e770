#include "uop/kinds/transpose.h"
#include "backend/cpu/simd/squares.h"

/* Squares side by side in a vector are one above the other in the tile, so each row of the result is a
 * stretch of one column. */
ALWAYS_INLINE void transpose_tile(uint8_t *dst, const uint8_t *src, const uop_transpose *op, int size) {
    const int side = 16 / size, width = (int)transpose_row_bytes(size),
              height = MIN(SQUARES * side, TILE_ROWS);
    uint8_t columns[TILE_ROWS * 32] __attribute__((aligned(32)));
#pragma GCC unroll 2
    for (int byte = 0; byte < width; byte += 16)
#pragma GCC unroll 4
        for (int top = 0; top < TILE_ROWS; top += height) {
            square_row rows[16];
#pragma GCC unroll 16
            for (int i = 0; i < side; i++)
                rows[i] = load_squares(src + op->src.offset[top + i] + byte,
                                       src + op->src.offset[top + height - side + i] + byte);
            transpose_square_rows(rows, size);
#pragma GCC unroll 16
            for (int i = 0; i < side; i++)
                memcpy(columns + ((byte / size + i) * TILE_ROWS + top) * size, &rows[i], height * size);
        }
#pragma GCC unroll 16
    for (int row = 0; row < TILE_ROWS; row++)
        memcpy(dst + op->dst.offset[row], columns + row * width, width);
}

ALWAYS_INLINE void transpose_tiles(uint8_t *dst, const uint8_t *src, const uop_transpose *op, int size) {
    for (uint32_t tile = 0; tile < op->tiles; tile++, dst += op->dst.step, src += op->src.step)
        transpose_tile(dst, src, op, size);
}

FAST_PATH(transpose) {
    const uop_transpose *op = (const uop_transpose *)head;
    uint8_t *dst = memory + head->address[0], *src = memory + head->address[1];
    if (op->size == 1)
        transpose_tiles(dst, src, op, 1);
    else if (op->size == 2)
        transpose_tiles(dst, src, op, 2);
    else
        transpose_tiles(dst, src, op, 4);
    return true;
}
