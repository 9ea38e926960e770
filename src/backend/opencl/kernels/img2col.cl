/* A step moves one 32-byte pixel, so the tile's columns must fall in whole pixels. */
#include "backend/opencl/kernels/task.h"

ROUTINE {
    const uop_img2col op = *THIS_TASK;
    const uint depth = 256 / op.bits;
    __global uchar *dst = memory + op.head.address[0];
    FOR_EACH_STEP (step, op.m.stored * (op.k.stored / depth)) {
        const uint i = step % op.m.stored, j = step / op.m.stored * depth;
        const long source = img2col_source(&op, i, j);
        const ulong target = img2col_target(&op, i, j);
        __global const uchar *pixel = memory + op.head.address[1] + max(source, 0L) * op.bits / 8;
        const uint pad = source == IMG2COL_PAST_COLUMNS ? 0 : op.pad;
        if (!op.transposed) {
            *(__global uint8 *)(dst + target * op.bits / 8) =
                source < 0 ? (uint8)pad : *(__global const uint8 *)pixel;
            continue;
        }
        for (uint n = 0; n < depth; n++)
            store_element(dst + n / 16 * op.row_stride + n % 16 * 32, op.bits, target,
                          source < 0 ? pad >> (n * op.bits % 32) : load_element(pixel, op.bits, n));
    }
}
