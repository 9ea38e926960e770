/* Transposes squares of elements that are made of whole fractals (16 rows of 32 bytes). Operands:
 * destination, source.
 *
 * A square of 4-, 8- or 16-bit elements is 4, 2 or 1 fractals, one above another. A square of 32-bit elements
 * is two fractals side by side. */
#ifndef UOP_KINDS_FRACTAL_TRANSPOSE_H
#define UOP_KINDS_FRACTAL_TRANSPOSE_H

#include "uop/uop.h"

typedef struct uop_fractal_transpose {
    uop head;
    uint32_t bits, unused;
    uint32_t count[2];                    /* of squares; the inner loop is first */
    int64_t dst_stride[2], src_stride[2]; /* between squares */
    int64_t dst_part, src_part;           /* between the fractals of one square */
} uop_fractal_transpose;

static inline uint32_t square_parts(uint32_t bits) {
    return bits == 32 ? 2 : 16 / bits;
}

static inline uint64_t square_element(GLOBAL const uint8_t *square, int64_t part, uint32_t bits, uint32_t row,
                                      uint32_t column) {
    if (bits == 32)
        return load_element(square + column / 8 * part + row * 32, 32, column % 8);
    return load_element(square + row / 16 * part + row % 16 * 32, bits, column);
}

/* One step writes four bytes. */
static inline void fractal_transpose_run(GLOBAL uint8_t *memory, const uop_fractal_transpose *op,
                                         uint32_t lane, uint32_t lanes) {
    uint32_t bits = op->bits, parts = square_parts(bits);
    FOR_EACH_LANE (step, op->count[0] * op->count[1] * parts * 128) {
        uint32_t word = (uint32_t)step % 128, part = (uint32_t)step / 128 % parts;
        uint32_t square = (uint32_t)step / 128 / parts, inner = square % op->count[0],
                 outer = square / op->count[0];
        uint32_t row = word / 8 + (bits == 32 ? 0 : part * 16);
        uint32_t column = word % 8 * (32 / bits) + (bits == 32 ? part * 8 : 0);
        GLOBAL const uint8_t *src =
            memory + op->head.address[1] + inner * op->src_stride[0] + outer * op->src_stride[1];
        GLOBAL uint8_t *dst =
            memory + op->head.address[0] + inner * op->dst_stride[0] + outer * op->dst_stride[1];
        uint64_t value = 0;
        for (uint32_t i = 0; i < 32 / bits; i++)
            value |= square_element(src, op->src_part, bits, column + i, row) << (i * bits);
        store_element(dst + part * op->dst_part, 32, word, value);
    }
}

#endif
