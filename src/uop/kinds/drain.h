/* Moves matrices out of the accumulator's layout, or into it, with ReLU, scaling and conversion on the way.
 * A result depends only on the same element of the source and the addend, and on its column's parameters. */
#ifndef UOP_KINDS_DRAIN_H
#define UOP_KINDS_DRAIN_H

#include "uop/kinds/accumulate.h"

/* Operands. */
enum {
    DRAIN_DST,
    DRAIN_SRC,
    DRAIN_SCALES, /* one for each column */
    DRAIN_ADDEND  /* halves, in groups of 16 columns */
};

/* A quantisation word holds a float scale in bits 0 to 31, a shift less one in 32 to 35, whether to shift in
 * 36, a signed offset for 8-bit results in 37 to 45, and whether those have a sign in 46. */
enum {
    QUANT_SHIFT_BIT = 36,
    QUANT_SIGN_BIT = 46
};

enum {
    DRAIN_UNSCALED,
    DRAIN_ONE_WORD,
    DRAIN_WORD_BY_COLUMN,
    DRAIN_HALF_BY_COLUMN
};

enum {
    DRAIN_NO_RELU,
    DRAIN_RELU,       /* a negative source counts as zero */
    DRAIN_LEAKY_RELU, /* a negative source is multiplied by `slope`, in place of any scale */
    DRAIN_RELU_AFTER_SCALE
};

/* Element (matrix, row, column) is at the sum of these strides, in bytes, with the columns taken in groups.
 */
typedef struct drain_layout {
    int64_t matrix, group, row, column;
    uint32_t width, dtype; /* `width` columns make a group */
} drain_layout;

typedef struct uop_drain {
    uop head;
    drain_layout dst, src;
    uint32_t matrices, rows, columns;
    uint32_t slope;
    uint64_t word, word_mask; /* a word has only the bits of the mask */
    uint32_t addend_stride;   /* bytes between groups */
    uint16_t ceiling;         /* if not 0, the highest result, in the destination's type */
    int8_t addend_sign;       /* 0 without an addend; with one, the result is half */
    uint8_t scaling, relu, round, saturate;
    uint8_t atomic; /* an atomic_op */
} uop_drain;

static inline int64_t drain_offset(const drain_layout *layout, uint32_t matrix, uint32_t row,
                                   uint32_t column) {
    return matrix * layout->matrix + row * layout->row + column / layout->width * layout->group +
           column % layout->width * layout->column;
}

static inline uint64_t drain_word(GLOBAL const uint8_t *memory, const uop_drain *op, uint32_t column) {
    GLOBAL const uint8_t *scales = memory + op->head.address[DRAIN_SCALES];
    if (op->scaling == DRAIN_HALF_BY_COLUMN)
        return float_bits(half_to_float((uint32_t)load_element(scales, 16, column)));
    return (op->scaling == DRAIN_WORD_BY_COLUMN ? load_element(scales, 64, column) : op->word) &
           op->word_mask;
}

static inline int32_t drain_clamp(int32_t value, int32_t low, int32_t high) {
    return value < low ? low : value > high ? high : value;
}

/* The source as a float, after any shift, ReLU and scale. */
static inline float drain_value(const uop_drain *op, uint32_t bits, uint64_t word) {
    float value = op->src.dtype == ASCSIM_HALF ? half_to_float(bits) : bits_float(bits);
    bool shift_only = op->dst.dtype == ASCSIM_INT16;
    if (op->src.dtype == ASCSIM_INT32) {
        int32_t whole = (int32_t)bits;
        if (shift_only || (word >> QUANT_SHIFT_BIT & 1))
            whole = drain_clamp(whole >> ((word >> 32 & 15) + 1), -32768, 32767);
        value = (float)whole;
    }
    if (value < 0 && op->relu == DRAIN_RELU)
        return 0;
    if (value < 0 && op->relu == DRAIN_LEAKY_RELU)
        return value * bits_float(op->slope);
    if (op->scaling != DRAIN_UNSCALED && !shift_only)
        value *= bits_float((uint32_t)word);
    return value < 0 && op->relu == DRAIN_RELU_AFTER_SCALE ? 0 : value;
}

static inline uint32_t drain_byte(const uop_drain *op, float value, uint64_t word) {
    real exact = decode(ASCSIM_FLOAT, float_bits(value));
    int32_t whole = (int16_t)encode_integer(ASCSIM_INT16, exact, ASCSIM_ROUND_RINT);
    int32_t low = word >> QUANT_SIGN_BIT & 1 ? -128 : 0, high = low + 255;
    if (op->ceiling && op->ceiling < high)
        high = op->ceiling;
    return (uint32_t)drain_clamp(drain_clamp(whole, -256, 255) + (int32_t)sign_extend(word >> 37, 9), low,
                                 high);
}

/* Whether elements only move, apart from a ReLU. */
static inline bool drain_keeps_bits(const uop_drain *op) {
    return op->dst.dtype == op->src.dtype && op->scaling == DRAIN_UNSCALED && op->relu <= DRAIN_RELU &&
           !op->ceiling && !op->addend_sign;
}

static inline uint32_t drain_result(GLOBAL const uint8_t *memory, const uop_drain *op, uint32_t bits,
                                    uint32_t row, uint32_t column) {
    ascsim_dtype dtype = (ascsim_dtype)op->dst.dtype;
    if (drain_keeps_bits(op) && (!op->relu || dtype == ASCSIM_UINT32))
        return bits;
    if (dtype == ASCSIM_INT32)
        return (int32_t)bits < 0 ? 0 : bits;
    uint64_t word = drain_word(memory, op, column);
    float value = drain_value(op, bits, word);
    if (dtype == ASCSIM_INT8 || dtype == ASCSIM_UINT8)
        return drain_byte(op, value, word);
    if (op->ceiling && value > half_to_float(op->ceiling))
        value = half_to_float(op->ceiling);
    uint32_t result = (uint32_t)from_float(dtype, value, (ascsim_round)op->round, op->saturate);
    if (!op->addend_sign)
        return result;
    GLOBAL const uint8_t *group =
        memory + op->head.address[DRAIN_ADDEND] + (uint64_t)(column / 16) * op->addend_stride;
    float addend = half_to_float((uint32_t)load_element(group, 16, row * 16 + column % 16));
    return (uint32_t)from_float(ASCSIM_HALF, half_to_float(result) + (float)op->addend_sign * addend,
                                ASCSIM_ROUND_RINT, op->saturate);
}

/* Global memory may be off the element's alignment. */
static inline void drain_store(GLOBAL uint8_t *memory, const uop_drain *op, uint64_t address,
                               uint32_t result) {
    uint32_t size = ascsim_dtype_bits((ascsim_dtype)op->dst.dtype) / 8;
    if (op->atomic) {
        uint32_t held = 0;
        for (uint32_t byte = 0; byte < size; byte++)
            held |= (uint32_t)memory[address + byte] << (byte * 8);
        result = (uint32_t)accumulate_element(op->atomic, (ascsim_dtype)op->dst.dtype, held, result);
    }
    if (address % size == 0) {
        store_element(memory + address, size * 8, 0, result);
        return;
    }
    for (uint32_t byte = 0; byte < size; byte++)
        memory[address + byte] = (uint8_t)(result >> (byte * 8));
}

static inline void drain_run(GLOBAL uint8_t *memory, const uop_drain *op, uint32_t lane, uint32_t lanes) {
    uint32_t src_bits = ascsim_dtype_bits((ascsim_dtype)op->src.dtype);
    FOR_EACH_LANE (step, (uint64_t)op->matrices * op->rows * op->columns) {
        uint32_t line = (uint32_t)(step / op->columns), column = (uint32_t)step - line * op->columns;
        uint32_t row = line % op->rows, matrix = line / op->rows;
        GLOBAL const uint8_t *src =
            memory + op->head.address[DRAIN_SRC] + drain_offset(&op->src, matrix, row, column);
        drain_store(memory, op, op->head.address[DRAIN_DST] + drain_offset(&op->dst, matrix, row, column),
                    drain_result(memory, op, (uint32_t)load_element(src, src_bits, 0), row, column));
    }
}

#endif
