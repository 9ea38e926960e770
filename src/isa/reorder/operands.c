#include "isa/reorder/operands.h"

#include "isa/vector/map.h"
#include "uop/kinds/fill.h"

void require_even_count(const instruction *in, int64_t count) {
    isa_require_range(in, "count", count, 0, in->core->profile->buffer_bytes[ASCSIM_UB]);
    if (count % 2)
        isa_fault(in, RULE_PARAM_RANGE, "%s: count is %" PRId64 ", but must be even", in->name, count);
}

bool whole_blocks(const instruction *in, int64_t repeats, ascsim_strides strides, int64_t max_block_stride,
                  uint32_t per_repeat, vector_lanes *active, vector_steps *steps) {
    isa_require_range(in, "repeatTime", repeats, 0, MAX_REPEATS);
    isa_require_range(in, "dstBlkStride", strides.block, 0, max_block_stride);
    isa_require_range(in, "dstRepStride", strides.repeat, 0, UINT16_MAX);
    lanes_of_count(active, (uint32_t)repeats * per_repeat, per_repeat);
    *steps =
        (vector_steps){(uint32_t)MAX(strides.block, 1) * BLOCK_BYTES, (uint32_t)strides.repeat * BLOCK_BYTES};
    return repeats != 0;
}

void leave_mask(const instruction *in, uint64_t high, uint64_t low) {
    vector_state *state = &in->core->isa.vector;
    if (in->core->profile->software_mask)
        return;
    state->mask[0] = low;
    state->mask[1] = high;
    state->mask_origin = written_by(in);
    state->mask_source = MASK_FROM_CALL;
}

bool repeats_may_collide(const vector_lanes *active, vector_steps steps) {
    uint64_t later = lanes_repeats(active) - 1;
    bool repeats_outside = steps.repeat > (uint64_t)steps.block * (REPEAT_BLOCKS - 1);
    bool blocks_outside = steps.repeat && steps.block > later * steps.repeat;
    return later && !repeats_outside && !blocks_outside;
}

bool used_after(const vector_lanes *active, vector_steps steps, uint32_t size, uint32_t repeat,
                int64_t offset) {
    for (uint32_t block = 0; block < REPEAT_BLOCKS && offset >= 0; block++, offset -= steps.block) {
        int64_t user = steps.repeat ? offset / steps.repeat : repeat + 1,
                within = offset - user * steps.repeat;
        if (user > repeat && user < lanes_repeats(active) && within < BLOCK_BYTES &&
            lane_is_active(active, (uint32_t)user, (block * BLOCK_BYTES + (uint32_t)within) / size))
            return true;
    }
    return false;
}

void report_feedback(const instruction *in) {
    finding_help(report(in->core, RULE_OPERAND_OVERLAP, in->site,
                        "%s: one repeat overwrites what a later repeat reads", in->name),
                 "give the destination memory of its own");
}

void report_shared_memory(const instruction *in) {
    finding_help(report(in->core, RULE_OPERAND_OVERLAP, in->site,
                        "%s: the destination overlaps a source, which this call does not allow", in->name),
                 "give the destination memory of its own");
}

void report_in_place(const instruction *in, bool feedback) {
    if (feedback)
        report_feedback(in);
    else
        report(in->core, RULE_UNDOCUMENTED, in->site,
               "%s: the vendor's pages keep the destination apart from the source; here each repeat reads "
               "before it writes",
               in->name);
}

bool feeds_stream(ascsim_tensor dst, vector_steps dst_steps, ascsim_tensor src, uint32_t src_step,
                  uint32_t repeats) {
    for (uint32_t repeat = 0; repeat + 1 < repeats; repeat++)
        for (uint32_t block = 0; block < REPEAT_BLOCKS; block++)
            if (tensors_overlap(ascsim_tensor_skip(dst, (int64_t)lane_offset(dst_steps, 256, repeat, block)),
                                BLOCK_BYTES, ascsim_tensor_skip(src, (int64_t)(repeat + 1) * src_step),
                                (uint64_t)(repeats - repeat - 1) * src_step))
                return true;
    return false;
}

void require_fresh(const instruction *in, register_origin origin, const char *setter) {
    if (is_fresh(in->core, origin))
        return;
    finding *f = report(in->core, RULE_STALE_STATE, in->site,
                        "%s reads a register that this kernel has not set", in->name);
    if (origin.run)
        finding_note(f, origin.site, "an earlier kernel or block set it here");
    finding_help(f, "call %s first", setter);
}

static void spoil(const instruction *in, ascsim_tensor scratch, int64_t first, int64_t end) {
    if (first >= end)
        return;
    uop_fill op = {UOP_HEAD(fill), .run = (uint64_t)(end - first), .undefined = true};
    op.head.address[0] = (uint64_t)first;
    ISSUE(in, &op, scratch);
}

void spoil_scratch(const instruction *in, ascsim_tensor scratch, uint64_t bytes, ascsim_tensor dst,
                   uint64_t dst_bytes) {
    int64_t result = distance(scratch, dst);
    spoil(in, scratch, 0, MIN(result, (int64_t)bytes));
    spoil(in, scratch, MAX(result + (int64_t)dst_bytes, 0), (int64_t)bytes);
}

void read_control(const instruction *in, ascsim_tensor tensor, uint64_t offset, void *host, uint64_t bytes) {
    core *c = in->core;
    uint64_t address = device_address(c->device, tensor.data) + offset;
    tensor.bytes = UINT32_MAX;
    isa_check_bounds(in, &tensor, address, (byte_span){0, (int64_t)bytes}, ACCESS_READ);
    vector_peek(in, tensor.data + offset, host, bytes);
}
