/* Matrix product: C = start + A x B, for m rows, n columns and a depth of k. C[i][j] depends only on its
 * start, row i of A and column j of B, with their scales or indexes. Nothing beyond m, n and k is touched.
 *
 * Floats are a chain of fused multiply-adds in float, in k order, rounded once more if C is half. Integer
 * products are summed exactly, then added to the start with saturation. */
#ifndef UOP_KINDS_MMAD_H
#define UOP_KINDS_MMAD_H

#include "numeric/convert.h"
#include "uop/uop.h"

/* Operands. The bias is an array of n elements of C's type. */
enum {
    MMAD_C,
    MMAD_A,
    MMAD_B,
    MMAD_BIAS,
    MMAD_A_SCALES,
    MMAD_B_SCALES,
    MMAD_B_INDEXES = MMAD_B_SCALES
};

enum {
    MMAD_FROM_ZERO,
    MMAD_FROM_C,
    MMAD_FROM_BIAS
};

enum {
    MMAD_PLAIN,
    MMAD_SCALED, /* every 32 elements along k share an fp8_e8m0 scale; k is a multiple of 64 */
    MMAD_SPARSE  /* B has k / 2 rows, and two bits for each element that say which column of A it meets */
};

/* Where the lines of a matrix are: the rows of A, or the columns of B. A line is cut into pieces of one size;
 * the pieces of 16 consecutive lines lie together. Strides are in bytes. */
typedef struct mmad_lines {
    uint32_t group_stride; /* from one group of 16 lines to the next */
    uint32_t piece_stride; /* from one piece of a line to the next */
} mmad_lines;

typedef struct uop_mmad {
    uop head;
    uint32_t m, n, k;
    uint32_t c_stride;             /* bytes from one group of 16 columns of C to the next */
    mmad_lines a, b;               /* pieces of 32 bytes */
    mmad_lines a_scales, b_scales; /* pieces of 2 bytes */
    uint8_t a_type, b_type, c_type, start, form;
    uint8_t saturate;
    uint8_t dropped_bits; /* HF32: float inputs are first rounded to lose this many bits */
    uint8_t ties_to_zero; /* in that rounding; otherwise they go to even */
} uop_mmad;

/* The offset of byte `byte` of a line. */
static inline uint32_t mmad_offset(mmad_lines lines, uint32_t piece, uint32_t line, uint32_t byte) {
    return line / 16 * lines.group_stride + line % 16 * piece + byte / piece * lines.piece_stride +
           byte % piece;
}

static inline uint32_t mmad_element(GLOBAL const uint8_t *matrix, mmad_lines lines, uint32_t bits,
                                    uint32_t line, uint32_t depth) {
    return (uint32_t)load_element(matrix + mmad_offset(lines, 32, line, depth * bits / 8), bits,
                                  bits == 4 ? depth % 2 : 0);
}

static inline int32_t mmad_integer(ascsim_dtype dtype, uint32_t bits) {
    return dtype == ASCSIM_UINT8 ? (int32_t)bits : (int32_t)sign_extend(bits, ascsim_dtype_bits(dtype));
}

/* Which column of A meets element `depth` of a column of a sparse B. */
static inline uint32_t mmad_sparse_depth(GLOBAL const uint8_t *indexes, mmad_lines b, uint32_t column,
                                         uint32_t depth) {
    uint32_t index = indexes[mmad_offset(b, 32, column, depth) / 4] >> (depth % 4 * 2) & 3;
    return depth / 2 * 4 + depth % 2 + (index < 2 ? index : 2);
}

static inline uint32_t mmad_round_hf32(const uop_mmad *op, uint32_t bits) {
    uint32_t unit = 1u << op->dropped_bits;
    if ((bits & 0x7FFFFFFF) > 0x7F800000)
        return bits;
    return (bits + unit / 2 - 1 + (!op->ties_to_zero && (bits & unit))) & -unit;
}

static inline float mmad_scale(GLOBAL const uint8_t *scales, mmad_lines lines, uint32_t line,
                               uint32_t depth) {
    uint32_t exponent = scales[mmad_offset(lines, 2, line, depth / 32)];
    return bits_float(exponent == 0xFF ? 0x7FFFFFFF : exponent ? exponent << 23 : 1u << 22);
}

/* An element of A or B as it enters the chain. */
static inline float mmad_factor(GLOBAL const uint8_t *memory, const uop_mmad *op, bool left, uint32_t line,
                                uint32_t depth) {
    ascsim_dtype dtype = (ascsim_dtype)(left ? op->a_type : op->b_type);
    uint32_t bits = mmad_element(memory + op->head.address[left ? MMAD_A : MMAD_B], left ? op->a : op->b,
                                 ascsim_dtype_bits(dtype), line, depth);
    float value = to_float(dtype, op->dropped_bits ? mmad_round_hf32(op, bits) : bits);
    if (op->form != MMAD_SCALED)
        return value;
    return value * mmad_scale(memory + op->head.address[left ? MMAD_A_SCALES : MMAD_B_SCALES],
                              left ? op->a_scales : op->b_scales, line, depth);
}

static inline uint32_t mmad_float_result(const uop_mmad *op, float sum) {
    return (uint32_t)from_float((ascsim_dtype)op->c_type, sum, ASCSIM_ROUND_RINT, op->saturate);
}

static inline uint32_t mmad_float_chain(GLOBAL const uint8_t *memory, const uop_mmad *op, uint32_t row,
                                        uint32_t column, uint32_t start) {
    float sum = op->c_type == ASCSIM_HALF ? half_to_float(start) : bits_float(start);
    for (uint32_t depth = 0; depth < op->k; depth++)
        sum = fused_multiply_add(mmad_factor(memory, op, true, row, depth),
                                 mmad_factor(memory, op, false, column, depth), sum);
    return mmad_float_result(op, sum);
}

static inline uint32_t mmad_integer_sum(GLOBAL const uint8_t *memory, const uop_mmad *op, uint32_t row,
                                        uint32_t column, uint32_t start) {
    ascsim_dtype a_type = (ascsim_dtype)op->a_type, b_type = (ascsim_dtype)op->b_type;
    uint32_t bits = ascsim_dtype_bits(a_type);
    bool sparse = op->form == MMAD_SPARSE, is_signed = op->c_type == ASCSIM_INT32;
    int64_t sum = is_signed ? (int64_t)(int32_t)start : (int64_t)start;
    for (uint32_t depth = 0; depth < (sparse ? op->k / 2 : op->k); depth++) {
        uint32_t a_depth =
            sparse ? mmad_sparse_depth(memory + op->head.address[MMAD_B_INDEXES], op->b, column, depth)
                   : depth;
        sum +=
            mmad_integer(a_type, mmad_element(memory + op->head.address[MMAD_A], op->a, bits, row, a_depth)) *
            mmad_integer(b_type, mmad_element(memory + op->head.address[MMAD_B], op->b, bits, column, depth));
    }
    int64_t highest = (int64_t)low_bits(is_signed ? 31 : 32), lowest = is_signed ? -highest - 1 : 0;
    return (uint32_t)(sum > highest ? highest : sum < lowest ? lowest : sum);
}

static inline void mmad_run(GLOBAL uint8_t *memory, const uop_mmad *op, uint32_t lane, uint32_t lanes) {
    uint32_t bits = ascsim_dtype_bits((ascsim_dtype)op->c_type);
    FOR_EACH_LANE (step, op->m * op->n) {
        uint32_t row = (uint32_t)step / op->n, column = (uint32_t)step % op->n,
                 index = row * 16 + column % 16;
        GLOBAL uint8_t *group = memory + op->head.address[MMAD_C] + (uint64_t)(column / 16) * op->c_stride;
        uint32_t start = 0;
        if (op->start == MMAD_FROM_C)
            start = (uint32_t)load_element(group, bits, index);
        if (op->start == MMAD_FROM_BIAS)
            start = (uint32_t)load_element(memory + op->head.address[MMAD_BIAS], bits, column);
        store_element(group, bits, index,
                      ascsim_dtype_is_integer((ascsim_dtype)op->c_type)
                          ? mmad_integer_sum(memory, op, row, column, start)
                          : mmad_float_chain(memory, op, row, column, start));
    }
}

#endif
