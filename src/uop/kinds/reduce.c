#include "uop/kinds/reduce.h"

#include "uop/lanes_region.h"

/* The results that get written, as the lanes of a shorter repeat. */
static vector_lanes written_results(const uop_reduce *op) {
    uint32_t shift = (uint32_t)__builtin_ctz(op->group), groups = op->active.per_repeat >> shift;
    vector_lanes results = {groups, lanes_repeats(&op->active), .full = true, .mask = {low_bits(groups)}};
    if (op->fills_empty || groups == 1)
        return results;
    if (op->active.full) {
        uint32_t tail = (op->active.tail + op->group - 1) >> shift;
        results.tail = tail & (groups - 1);
        results.repeats -= results.tail != 0;
        return results;
    }
    for (uint32_t i = 0; i < groups; i++)
        results.mask[0] ^= (uint64_t)!reduce_writes(op, 0, i << shift) << i;
    results.full = results.mask[0] == low_bits(groups);
    return results;
}

int reduce_footprint(const uop_reduce *op, region *regions) {
    int count = 1;
    if (op->join == JOIN_NONE) {
        vector_lanes results = written_results(op);
        count = lanes_regions(regions, &op->head, 0, ACCESS_WRITE, &results, (vector_steps){32, op->dst_step},
                              reduce_result_bytes(op) * 8);
    } else {
        region_start(regions, &op->head, 0, ACCESS_WRITE, 0, reduce_result_bytes(op));
    }
    count +=
        lanes_regions(regions + count, &op->head, 1, ACCESS_READ, &op->active, op->steps, reduce_bits(op));
    if (op->sets_register)
        region_start(&regions[count++], &op->head, 2, ACCESS_WRITE, 0, RESULT_REGISTER_BYTES);
    return count;
}
