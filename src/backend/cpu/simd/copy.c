#include "uop/kinds/copy.h"
#include "backend/cpu/simd/simd.h"

ALWAYS_INLINE void copy_runs(uint8_t *dst, const uint8_t *src, const uop_copy *op, size_t run) {
    int64_t dst_stride = op->dst_stride[0], src_stride = op->src_stride[0];
    for (uint32_t i = op->loops.count[0]; i--; dst += dst_stride, src += src_stride)
        memmove(dst, src, run);
}

static void copy_loop(uint8_t *dst, const uint8_t *src, const uop_copy *op, uint32_t dim) {
    if (dim) {
        for (uint32_t i = 0; i < op->loops.count[dim]; i++)
            copy_loop(dst + i * op->dst_stride[dim], src + i * op->src_stride[dim], op, dim - 1);
    } else if (op->run == 32) {
        copy_runs(dst, src, op, 32);
    } else {
        copy_runs(dst, src, op, op->run);
    }
}

FAST_PATH(copy) {
    const uop_copy *op = (const uop_copy *)head;
    uint8_t *dst = memory + head->address[0], *src = memory + head->address[1];
    if (head->flags & UOP_SERIAL)
        return false;
    if (op->loops.dims)
        copy_loop(dst, src, op, op->loops.dims - 1);
    else
        memmove(dst, src, op->run);
    return true;
}
