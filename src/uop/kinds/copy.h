/* Strided copy: runs of bytes under nested loops. Short runs make it a transposition, and a source stride of
 * 0 a broadcast. Operands: destination, source. */
#ifndef UOP_KINDS_COPY_H
#define UOP_KINDS_COPY_H

#include "uop/words.h"

typedef struct uop_copy {
    uop head;
    uint64_t run;
    uop_loops loops;
    int64_t dst_stride[UOP_DIMS], src_stride[UOP_DIMS];
} uop_copy;

/* Wraps the copy in one more loop. */
static inline void copy_repeat(uop_copy *op, uint32_t count, int64_t dst_stride, int64_t src_stride) {
    op->dst_stride[op->loops.dims] = dst_stride;
    op->src_stride[op->loops.dims] = src_stride;
    op->loops.count[op->loops.dims++] = count;
}

static inline void copy_run(GLOBAL uint8_t *memory, const uop_copy *op, uint32_t lane, uint32_t lanes) {
    uint32_t word = aligned_word(op->head.address[0] | op->head.address[1] | op->run |
                                 any_stride_bits(&op->loops, op->dst_stride) |
                                 any_stride_bits(&op->loops, op->src_stride));
    uint64_t words = op->run / word;
    FOR_EACH_LANE (i, loops_total(&op->loops) * words) {
        uint64_t step = i / words, index = i - step * words;
        GLOBAL uint8_t *dst = memory + op->head.address[0] + loops_offset(&op->loops, op->dst_stride, step);
        GLOBAL uint8_t *src = memory + op->head.address[1] + loops_offset(&op->loops, op->src_stride, step);
        store_element(dst, word * 8, index, load_element(src, word * 8, index));
    }
}

#ifndef __OPENCL_VERSION__
/* Drops loops of one step and merges loops that continue one another. The order of the bytes stays. */
static inline void copy_simplify(uop_copy *op) {
    uint32_t dims = op->loops.dims;
    op->loops.dims = 0;
    for (uint32_t d = 0; d < dims; d++) {
        uint64_t count = op->loops.count[d];
        uint64_t dst_stride = (uint64_t)op->dst_stride[d], src_stride = (uint64_t)op->src_stride[d];
        uint32_t last = op->loops.dims - 1;
        if (count == 1)
            continue;
        if (!op->loops.dims && dst_stride == op->run && src_stride == op->run && op->run <= UINT32_MAX)
            op->run *= count;
        else if (op->loops.dims && count * op->loops.count[last] <= UINT32_MAX &&
                 dst_stride == (uint64_t)op->dst_stride[last] * op->loops.count[last] &&
                 src_stride == (uint64_t)op->src_stride[last] * op->loops.count[last])
            op->loops.count[last] *= (uint32_t)count;
        else
            copy_repeat(op, (uint32_t)count, (int64_t)dst_stride, (int64_t)src_stride);
    }
}

/* False only if no two steps write the same byte. */
bool copy_may_rewrite(const uop_copy *op);
#endif

#endif
