/* For 16-bit elements. A step turns 8 rows of 2 columns into 2 rows of 8. */
#include "backend/opencl/kernels/task.h"

ROUTINE {
    const uop_fractal_transpose op = *THIS_TASK;
    FOR_EACH_STEP (step, op.count[0] * op.count[1] * 16) {
        const uint pair = step % 8, side = step / 8 % 2, outer = step / 16 / op.count[0];
        const uint inner = step / 16 - outer * op.count[0];
        __global const uint *src =
            (__global const uint *)(memory + op.head.address[1] + inner * op.src_stride[0] +
                                    outer * op.src_stride[1]) +
            side * 64 + pair;
        __global ushort8 *dst = (__global ushort8 *)(memory + op.head.address[0] + inner * op.dst_stride[0] +
                                                     outer * op.dst_stride[1]) +
                                pair * 4 + side;
        const ushort16 both =
            as_ushort16((uint8)(src[0], src[8], src[16], src[24], src[32], src[40], src[48], src[56]));
        dst[0] = both.even;
        dst[2] = both.odd;
    }
}
