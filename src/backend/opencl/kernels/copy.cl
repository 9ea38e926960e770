#include "backend/opencl/kernels/strided.h"

#define MOVE(word) *(__global word *)(memory + dst) = *(__global const word *)(memory + src)

ROUTINE {
    const uop_copy op = *THIS_TASK;
    uint bits = (uint)(op.head.address[0] | op.head.address[1] | op.run), runs = 1;
    FOR_EACH_LOOP (d, op.loops) {
        bits |= (uint)(op.dst_stride[d] | op.src_stride[d]);
        runs *= op.loops.count[d];
    }
    const uint shift = word_shift(bits), words = (uint)op.run >> shift;
    FOR_EACH_STEP (step, runs * words) {
        uint rest = step, within = next_digit(&rest, words) << shift;
        ulong dst = op.head.address[0] + within, src = op.head.address[1] + within;
        FOR_EACH_LOOP (d, op.loops) {
            uint digit = next_digit(&rest, op.loops.count[d]);
            dst += digit * op.dst_stride[d];
            src += digit * op.src_stride[d];
        }
        WITH_WORD(shift, MOVE)
    }
}
