#include "uop/kinds/reduce.h"

#include "uop/lanes_region.h"

/* The results that get written, as the lanes of a shorter repeat. */
static vector_lanes written_results(const uop_reduce *op) {
    uint32_t groups = op->active.per_repeat >> __builtin_ctz(op->group), repeats = lanes_repeats(&op->active);
    uint64_t last = reduce_written_groups(op, repeats - 1), all = low_bits(groups);
    if (op->active.tail && last != all)
        return (vector_lanes){groups, repeats - 1, 64 - leading_zeros64(last), .full = true, .mask = {all}};
    return (vector_lanes){groups, repeats, .full = last == all, .mask = {last}};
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
