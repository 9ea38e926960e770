/* Instructions that move elements in a fixed pattern: Brcb, Copy, VectorPadding and Interleave. */
#include "isa/reorder/operands.h"
#include "isa/vector/map.h"
#include "uop/kinds/gather.h"

enum {
    COPY_MAX_REPEAT_STRIDE = 4095
};

void ascsim_broadcast_blocks(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, int64_t repeats,
                             ascsim_strides dst_strides, bool reset_mask) {
    instruction in;
    if (!reorder_begin(&in, at, "Brcb", API_Brcb))
        return;
    require_operands(&in, dst, src);
    if (reset_mask)
        leave_mask(&in, UINT64_MAX, UINT64_MAX);
    uop_gather op = {UOP_HEAD(gather), .form = GATHER_BROADCAST, .size = element_bytes(src)};
    if (!whole_blocks(&in, repeats, dst_strides, UINT16_MAX, REPEAT_BYTES / op.size, &op.active, &op.steps))
        return;
    if (!dst_strides.block)
        report(in.core, RULE_UNDOCUMENTED, at, "Brcb: a dstBlkStride of 0 is undefined; here it counts as 1");
    uint32_t src_step = REPEAT_BLOCKS * op.size;
    op.in_place = tensors_overlap(dst, walked_bytes(&op.active, op.steps, op.size), src, repeats * src_step);
    if (op.in_place && feeds_stream(dst, op.steps, src, src_step, op.active.repeats))
        report_feedback(&in);
    op.head.flags = op.in_place || repeats_may_collide(&op.active, op.steps) ? UOP_SERIAL : 0;
    ISSUE(&in, &op, dst, src);
}

void ascsim_masked_copy(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, const ascsim_walk *walk) {
    /* The vendor's C API has a count form wherever the masked form exists. */
    bool counted = walk_is_count(walk) && dst.buffer != ASCSIM_BARE_POINTER;
    instruction in;
    if (!reorder_begin(&in, at, "Copy", counted ? API_Copy_ub_to_ub_count : API_Copy_ub_to_ub_masked))
        return;
    isa_require_types(&in, src.dtype);
    map_copy(&in, dst, src, walk, UINT16_MAX, COPY_MAX_REPEAT_STRIDE);
}

static bool padding_feeds_back(const uop_gather *op, int64_t dst_offset) {
    for (uint32_t repeat = 0; repeat + 1 < lanes_repeats(&op->active); repeat++)
        for (uint32_t element = 0; element < op->active.per_repeat; element++)
            if (lane_is_active(&op->active, repeat, element) &&
                used_after(&op->active, op->src_steps, op->size, repeat,
                           dst_offset + (int64_t)lane_offset(op->steps, op->size * 8, repeat, element)))
                return true;
    return false;
}

void ascsim_vector_padding(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, int mode, bool right,
                           const ascsim_walk *walk) {
    instruction in;
    if (!reorder_begin(&in, at, "VectorPadding", API_VectorPadding))
        return;
    require_operands(&in, dst, src);
    isa_require_range(&in, "padMode", mode, ASCSIM_PAD_EDGE, ASCSIM_PAD_REFLECT);
    uop_gather op = {UOP_HEAD(gather), .form = GATHER_IN_BLOCK, .size = element_bytes(src)};
    int32_t last = BLOCK_BYTES / (int32_t)op.size - 1;
    op.direction = mode == ASCSIM_PAD_EDGE ? 0 : -1;
    if (mode == ASCSIM_PAD_EDGE)
        op.first = right ? last : 0;
    else
        op.first = mode == ASCSIM_PAD_MIRROR ? last : right ? last - 1 : last + 1;
    if (!walk_resolve(&in, walk, op.size * 8, MAX_REPEATS, &op.active))
        return;
    op.steps = walk_steps(&in, walk, 0, &op.active, op.size * 8, UINT16_MAX, UINT8_MAX);
    op.src_steps = walk_steps(&in, walk, 1, &op.active, op.size * 8, UINT16_MAX, UINT8_MAX);
    op.in_place = tensors_overlap(dst, walked_bytes(&op.active, op.steps, op.size), src,
                                  walked_bytes(&op.active, op.src_steps, op.size));
    op.head.flags = op.in_place || repeats_may_collide(&op.active, op.steps) ? UOP_SERIAL : 0;
    ISSUE(&in, &op, dst, src);
    if (op.in_place && in.core->device->checks && padding_feeds_back(&op, distance(src, dst)))
        report_feedback(&in);
}

void ascsim_interleave(ascsim_site at, ascsim_tensor dst0, ascsim_tensor dst1, ascsim_tensor src0,
                       ascsim_tensor src1, int64_t count) {
    instruction in;
    if (!reorder_begin(&in, at, "Interleave", API_Interleave))
        return;
    require_operands(&in, dst0, src0);
    require_operands(&in, dst1, src1);
    require_type(&in, "the second source", src1, (ascsim_dtype)src0.dtype);
    require_even_count(&in, count);
    uop_gather op = {UOP_HEAD(gather), .steps = {BLOCK_BYTES, REPEAT_BYTES}, .form = GATHER_INTERLEAVE,
                     .size = element_bytes(src0)};
    lanes_of_count(&op.active, (uint32_t)count, REPEAT_BYTES / op.size);
    uint64_t bytes = (uint64_t)count * op.size;
    for (int half = 0; half < 2; half++) {
        ascsim_tensor dst = half ? dst1 : dst0;
        op.in_place = tensors_overlap(dst, bytes, src0, bytes) || tensors_overlap(dst, bytes, src1, bytes);
        if (op.in_place)
            report_shared_memory(&in);
        op.head.flags = op.in_place ? UOP_SERIAL : 0;
        op.head.address[1] = op.head.address[2] = half * bytes / 2;
        ISSUE(&in, &op, dst, src0, src1);
    }
}
