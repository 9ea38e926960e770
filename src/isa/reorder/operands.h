/* What the reorder instructions share: operand checks, overlap, scratch space, and reading data that steers
 * an instruction. */
#ifndef ISA_REORDER_OPERANDS_H
#define ISA_REORDER_OPERANDS_H

#include "isa/vector/walk.h"

#include <ascsim/reorder.h>

static inline bool reorder_begin(instruction *in, ascsim_site at, const char *name, api_id api) {
    return isa_begin(in, at, name, api, ASCSIM_CORE_VECTOR, ASCSIM_PIPE_V);
}

/* For a call that reads or sets one of the vector unit's registers. */
static inline bool reorder_begin_register(instruction *in, ascsim_site at, const char *name, api_id api) {
    return isa_begin(in, at, name, api, ASCSIM_CORE_VECTOR, ASCSIM_PIPE_S);
}

/* Four-bit elements move in pairs. */
static inline uint32_t element_bytes(ascsim_tensor tensor) {
    return (tensor_bits(tensor) + 7) / 8;
}

static inline void require_blocks(const instruction *in, const char *role, ascsim_tensor tensor) {
    isa_require_place(in, role, tensor, ASCSIM_UB, BLOCK_BYTES);
}

static inline void require_type(const instruction *in, const char *role, ascsim_tensor tensor,
                                ascsim_dtype dtype) {
    if (UNLIKELY(tensor.dtype != dtype))
        isa_fault(in, RULE_UNSUPPORTED_DTYPE, "%s: %s must hold %s, but holds %s", in->name, role,
                  ascsim_dtype_name(dtype), ascsim_dtype_name((ascsim_dtype)tensor.dtype));
}

/* A destination and a source of one type that the product takes, each on a block boundary. */
static inline void require_operands(const instruction *in, ascsim_tensor dst, ascsim_tensor src) {
    isa_require_types(in, src.dtype);
    require_type(in, "the destination", dst, (ascsim_dtype)src.dtype);
    require_blocks(in, "the destination", dst);
    require_blocks(in, "the source", src);
}

void require_even_count(const instruction *in, int64_t count);

/* The lanes and steps of a destination that has no mask. A block stride of 0 counts as 1. Returns false if
 * there are no repeats. */
bool whole_blocks(const instruction *in, int64_t repeats, ascsim_strides strides, int64_t max_block_stride,
                  uint32_t per_repeat, vector_lanes *active, vector_steps *steps);

/* What a call leaves in the mask register, on products that have one. */
void leave_mask(const instruction *in, uint64_t high, uint64_t low);

/* How far `tensor` lies after `origin`, in bytes. */
static inline int64_t distance(ascsim_tensor origin, ascsim_tensor tensor) {
    return (int64_t)((uintptr_t)tensor.data - (uintptr_t)origin.data);
}

static inline bool tensors_overlap(ascsim_tensor a, uint64_t a_bytes, ascsim_tensor b, uint64_t b_bytes) {
    int64_t gap = distance(a, b);
    return a_bytes && b_bytes && (gap >= 0 ? (uint64_t)gap < a_bytes : (uint64_t)-gap < b_bytes);
}

/* An upper bound on the bytes that a walked operand spans. */
static inline uint64_t walked_bytes(const vector_lanes *active, vector_steps steps, uint32_t size) {
    if (steps_are_dense(active, steps, size * 8))
        return ((uint64_t)active->repeats * active->per_repeat + active->tail) * size;
    return lane_offset(steps, size * 8, lanes_repeats(active) - 1, active->per_repeat - 1) + BLOCK_BYTES;
}

/* Whether two repeats of a walked operand may share a block. */
bool repeats_may_collide(const vector_lanes *active, vector_steps steps);

/* Whether a repeat after `repeat` uses the element at byte `offset` of a walked operand. */
bool used_after(const vector_lanes *active, vector_steps steps, uint32_t size, uint32_t repeat,
                int64_t offset);

/* The faults of overlapping operands. The instruction still runs, a repeat at a time. */
void report_feedback(const instruction *in);
void report_shared_memory(const instruction *in);

/* For operands that the vendor's pages keep apart, where each repeat reads before it writes. */
void report_in_place(const instruction *in, bool feedback);

/* Whether a repeat writes what a later one reads, for a source that is read straight through. */
bool feeds_stream(ascsim_tensor dst, vector_steps dst_steps, ascsim_tensor src, uint32_t src_step,
                  uint32_t repeats);

/* Warns unless the running block has written the register. `setter` names the call that does. */
void require_fresh(const instruction *in, register_origin origin, const char *setter);

/* Leaves the first `bytes` of `scratch` undefined, but for what the result of `dst_bytes` covers. */
void spoil_scratch(const instruction *in, ascsim_tensor scratch, uint64_t bytes, ascsim_tensor dst,
                   uint64_t dst_bytes);

/* Reads data that decides what an instruction touches. Faults if it is not all in UB. Observers learn of the
 * read from the micro-operation that follows. */
void read_control(const instruction *in, ascsim_tensor tensor, uint64_t offset, void *host, uint64_t bytes);

/* Packs elements phase, phase + period and so on of the first `elements`. Returns whether the operands
 * overlap. */
bool pick_periodic(const instruction *in, ascsim_tensor dst, ascsim_tensor src, uint32_t elements,
                   uint32_t period, uint32_t phase);

#endif
