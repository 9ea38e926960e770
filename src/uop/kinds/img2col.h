/* A tile of the img2col matrix, stored as fractals of 16 rows by 32 bytes. Operands: destination, feature
 * map. */
#ifndef UOP_KINDS_IMG2COL_H
#define UOP_KINDS_IMG2COL_H

#include "uop/uop.h"

/* One axis of the tile: `extent` places, in pieces of `piece` that lie `step` apart in the matrix. */
typedef struct img2col_axis {
    uint32_t start, extent, piece, step;
    uint32_t size;   /* of the matrix */
    uint32_t stored; /* `extent`, rounded up as far as the destination is written */
} img2col_axis;

typedef struct uop_img2col {
    uop head;
    img2col_axis m, k;
    uint32_t bits; /* of an element */
    uint32_t height, width, top, left, out_width;
    uint32_t filter_h, filter_w, stride_h, stride_w, dilation_h, dilation_w;
    /* The map is `planes` planes of 32-byte pixels, then one whose pixels have `remainder` elements. */
    uint32_t planes, remainder;
    uint32_t pad; /* repeats along a row of the matrix */
    uint32_t transposed;
    uint32_t row_stride, column_stride; /* in bytes, between the fractals of the destination */
    /* If `wrap` is not 0, the map starts `wrap_offset` bytes into a ring of that many bytes. */
    uint32_t wrap, wrap_offset;
} uop_img2col;

/* What img2col_source yields instead of an element. The device leaves the last two undefined. */
enum {
    IMG2COL_PAD = -1,
    IMG2COL_PAST_ROWS = -2,
    IMG2COL_PAST_COLUMNS = -3
};

/* The matrix row or column of place `index` on the axis, or `size` if there is none. */
static inline uint32_t img2col_place(const img2col_axis *axis, uint32_t index) {
    if (index >= axis->extent)
        return axis->size;
    uint32_t place = axis->start + index;
    if (index >= axis->piece)
        place += index / axis->piece * (axis->step - axis->piece);
    return place < axis->size ? place : axis->size;
}

/* Which element of the map, before any wrapping, is at row `i` and column `j` of the tile. */
static inline int64_t img2col_source(const uop_img2col *op, uint32_t i, uint32_t j) {
    uint32_t m = img2col_place(&op->m, i), k = img2col_place(&op->k, j);
    if (k == op->k.size)
        return IMG2COL_PAST_COLUMNS;
    if (m == op->m.size)
        return IMG2COL_PAST_ROWS;
    uint32_t c0 = 256 / op->bits, plane_columns = op->filter_h * op->filter_w * c0;
    uint32_t plane = k / plane_columns, depth = plane < op->planes ? c0 : op->remainder;
    uint32_t tap = k % plane_columns / depth;
    uint32_t y = m / op->out_width * op->stride_h + tap / op->filter_w * op->dilation_h - op->top;
    uint32_t x = m % op->out_width * op->stride_w + tap % op->filter_w * op->dilation_w - op->left;
    if (y >= op->height || x >= op->width)
        return IMG2COL_PAD;
    return (int64_t)plane * op->height * op->width * c0 + ((int64_t)y * op->width + x) * depth + k % depth;
}

static inline uint64_t img2col_element(GLOBAL const uint8_t *memory, const uop_img2col *op, uint32_t i,
                                       uint32_t j) {
    int64_t source = img2col_source(op, i, j);
    if (source < 0)
        return source == IMG2COL_PAST_COLUMNS ? 0 : op->pad >> (j * op->bits % 32);
    GLOBAL const uint8_t *map = memory + op->head.address[1];
    if (!op->wrap)
        return load_element(map, op->bits, (uint64_t)source);
    uint64_t before = (uint64_t)op->wrap_offset * 8 / op->bits, ring = (uint64_t)op->wrap * 8 / op->bits;
    return load_element(map - op->wrap_offset, op->bits, (before + (uint64_t)source) % ring);
}

/* Where row `i`, column `j` of the tile goes, in elements from the destination's start. */
static inline uint64_t img2col_target(const uop_img2col *op, uint32_t i, uint32_t j) {
    uint32_t c0 = 256 / op->bits, row = op->transposed ? j : i, column = op->transposed ? i : j;
    uint64_t fractal = (uint64_t)(row / 16) * op->row_stride + (uint64_t)(column / c0) * op->column_stride;
    return fractal * 8 / op->bits + (uint64_t)(row % 16 * c0 + column % c0);
}

static inline void img2col_run(GLOBAL uint8_t *memory, const uop_img2col *op, uint32_t lane, uint32_t lanes) {
    uint32_t together =
        op->bits == 4 ? 2 : 1; /* the two halves of a byte; 4-bit tiles are never transposed */
    FOR_EACH_LANE (index, (uint64_t)op->m.stored * op->k.stored / together) {
        uint32_t first = (uint32_t)index * together, i = first / op->k.stored;
        for (uint32_t j = first % op->k.stored, n = 0; n < together; n++, j++)
            store_element(memory + op->head.address[0], op->bits, img2col_target(op, i, j),
                          img2col_element(memory, op, i, j));
    }
}

#endif
