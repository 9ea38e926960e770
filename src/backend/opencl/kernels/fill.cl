#include "backend/opencl/kernels/strided.h"

#define STORE(word) *(__global word *)(memory + dst) = pattern.word##_view

ROUTINE {
    const uop_fill op = *THIS_TASK;
    uint bits = (uint)(op.head.address[0] | op.run), runs = 1;
    FOR_EACH_LOOP (d, op.loops) {
        bits |= (uint)op.stride[d];
        runs *= op.loops.count[d];
    }
    const uint shift = word_shift(bits), words = (uint)op.run >> shift;
    FOR_EACH_STEP (step, runs * words) {
        uint rest = step, within = next_digit(&rest, words) << shift;
        ulong dst = op.head.address[0] + within;
        FOR_EACH_LOOP (d, op.loops)
            dst += next_digit(&rest, op.loops.count[d]) * op.stride[d];
        const union {
            uint4 uint4_view;
            ulong ulong_view;
            uint uint_view;
            ushort ushort_view;
            uchar uchar_view;
        } pattern = {as_uint4((ulong2)(op.pattern >> (within % 8 * 8)))};
        WITH_WORD(shift, STORE)
    }
}
