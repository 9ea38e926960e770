/* Strided copy: runs of bytes under nested loops. Short runs make it a transposition, and a source stride of
 * 0 a broadcast. Operands: destination, source. */
#ifndef UOP_KINDS_COPY_H
#define UOP_KINDS_COPY_H

#include "uop/uop.h"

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
    FOR_EACH_LANE (i, loops_total(&op->loops) * op->run) {
        uint64_t step = i / op->run, byte = i % op->run;
        memory[op->head.address[0] + loops_offset(&op->loops, op->dst_stride, step) + byte] =
            memory[op->head.address[1] + loops_offset(&op->loops, op->src_stride, step) + byte];
    }
}

#endif
