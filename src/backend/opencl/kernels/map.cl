/* For unmasked operands without gaps, from TYPE to RESULT, four elements a step. Knowing the types leaves
 * little of element_result. */
#include "backend/opencl/kernels/task.h"

static inline uint4 fetch(__global const uchar *memory, const uop_map *op, int index, ascsim_dtype dtype,
                          uint step) {
    __global const uchar *source = memory + op->head.address[index];
    if (op->operand[index].form != MAP_VECTOR)
        return op->operand[index].form == MAP_SCALAR ? (uint)op->scalar[0] : 0;
    return dtype == ASCSIM_FLOAT ? ((__global const uint4 *)source)[step]
                                 : convert_uint4(((__global const ushort4 *)source)[step]);
}

ROUTINE {
    uop_map op = *THIS_TASK;
    op.rule.type = TYPE;
    op.rule.result = RESULT;
    __global uchar *dst = memory + op.head.address[0];
    FOR_EACH_STEP (step, (op.active.repeats * op.active.per_repeat + op.active.tail) / 4) {
        const uint4 x = fetch(memory, &op, 1, TYPE, step), y = fetch(memory, &op, 2, TYPE, step);
        const uint4 z = fetch(memory, &op, 3, RESULT, step);
        uint4 results;
        UNROLLED (int i = 0; i < 4; i++)
            ((uint *)&results)[i] =
                element_result(op.rule, ((uint *)&x)[i], ((uint *)&y)[i], ((uint *)&z)[i]);
        if (RESULT == ASCSIM_FLOAT)
            ((__global uint4 *)dst)[step] = results;
        else
            ((__global ushort4 *)dst)[step] = convert_ushort4(results);
    }
}
