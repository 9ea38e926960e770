/* Strided copy of elements that combines each with what the destination holds.
 * Operands: destination, source. */
#ifndef UOP_KINDS_ACCUMULATE_H
#define UOP_KINDS_ACCUMULATE_H

#include "numeric/convert.h"
#include "uop/uop.h"

typedef enum atomic_op {
    ATOMIC_NONE,
    ATOMIC_ADD,
    ATOMIC_MAX,
    ATOMIC_MIN
} atomic_op;

typedef struct uop_accumulate {
    uop head;
    uint64_t run; /* in bytes, of whole elements */
    uop_loops loops;
    int64_t dst_stride[UOP_DIMS], src_stride[UOP_DIMS];
    uint32_t op, dtype;
} uop_accumulate;

/* Integer sums wrap. A NaN operand gives NaN, and -0 is less than +0, so that only sums depend on order. */
static inline uint64_t accumulate_element(uint32_t op, ascsim_dtype dtype, uint64_t held, uint64_t stored) {
    uint32_t bits = ascsim_dtype_bits(dtype);
    int64_t a = sign_extend(held, bits), b = sign_extend(stored, bits);
    if (ascsim_dtype_is_integer(dtype))
        return op == ATOMIC_ADD                ? (held + stored) & low_bits(bits)
               : (a > b) == (op == ATOMIC_MAX) ? held
                                               : stored;
    float x = to_float(dtype, held), y = to_float(dtype, stored);
    if (op == ATOMIC_ADD || x != x || y != y)
        return from_float(dtype, x + y, ASCSIM_ROUND_RINT, false);
    return (x == y ? a > b : x > y) == (op == ATOMIC_MAX) ? held : stored;
}

static inline void accumulate_run(GLOBAL uint8_t *memory, const uop_accumulate *op, uint32_t lane,
                                  uint32_t lanes) {
    uint32_t bits = ascsim_dtype_bits((ascsim_dtype)op->dtype);
    uint64_t elements = op->run * 8 / bits;
    FOR_EACH_LANE (i, loops_total(&op->loops) * elements) {
        uint64_t step = i / elements, index = i - step * elements;
        GLOBAL uint8_t *dst = memory + op->head.address[0] + loops_offset(&op->loops, op->dst_stride, step);
        GLOBAL uint8_t *src = memory + op->head.address[1] + loops_offset(&op->loops, op->src_stride, step);
        store_element(dst, bits, index,
                      accumulate_element(op->op, (ascsim_dtype)op->dtype, load_element(dst, bits, index),
                                         load_element(src, bits, index)));
    }
}

#endif
