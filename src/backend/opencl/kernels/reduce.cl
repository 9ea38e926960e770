/* For a result over several whole repeats. One work-group reduces the repeats side by side, and then joins
 * their results in the order of the plain definition. */
#include "backend/opencl/kernels/task.h"

static inline reduce_result join_sums(const uop_reduce *op, __local reduce_result *parts, uint count) {
    if (op->join == JOIN_IN_ORDER)
        for (uint i = 1; i < count; i++)
            parts[0].value = reduce_add(op, parts[0].value, parts[i].value);
    else
        for (uint width = 1; width < count; width *= 2)
            for (uint i = 0; i + width < count; i += 2 * width)
                parts[i].value = reduce_add(op, parts[i].value, parts[i + width].value);
    return parts[0];
}

static inline reduce_result join_extrema(const uop_reduce *op, __local const reduce_result *parts,
                                         __local const ulong *keys, uint count) {
    uint best = 0;
    for (uint i = 1; i < count; i++)
        best = keys[i] > keys[best] ? i : best;
    return (reduce_result){parts[best].value,
                           best * (op->steps.repeat * 8 / reduce_bits(op)) + parts[best].index};
}

ROUTINE {
    __local reduce_result parts[REDUCE_REPEATS];
    __local ulong keys[REDUCE_REPEATS];
    const uop_reduce op = *THIS_TASK;
    const uint count = THIS_SLICE ? 0 : lanes_repeats(&op.active);
    for (uint repeat = get_local_id(0); repeat < count; repeat += LANES) {
        const reduce_result part = reduce_group(memory, &op, repeat, 1, 0);
        parts[repeat] = part;
        keys[repeat] = reduce_key(&op, reduce_element(memory, &op, repeat, part.index));
        if (op.join == JOIN_NONE)
            reduce_store(memory + op.head.address[0] + (ulong)repeat * op.dst_step, &op, part);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (count && get_local_id(0) == 0)
        reduce_store_total(memory, &op,
                           op.operation == REDUCE_SUM ? join_sums(&op, parts, count)
                                                      : join_extrema(&op, parts, keys, count));
}
