/* From a call's count, mask and strides to the elements that it touches. */
#ifndef ISA_VECTOR_WALK_H
#define ISA_VECTOR_WALK_H

#include "isa/isa.h"
#include "uop/lanes.h"

#include <ascsim/vector_mask.h>

/* On the path of every vector instruction, where a call costs as much as the work. */
#define HOT static inline __attribute__((always_inline))

enum {
    MAX_REPEATS = 255
};

static inline bool walk_is_count(const ascsim_walk *walk) {
    return walk->form == ASCSIM_WALK_COUNT || walk->form >= ASCSIM_WALK_COUNT_REGISTER;
}

/* The first `count` elements. It touches no register. */
HOT void lanes_of_count(vector_lanes *active, uint32_t count, uint32_t per_repeat) {
    active->per_repeat = per_repeat;
    active->repeats = count >> __builtin_ctz(per_repeat);
    active->tail = count & (per_repeat - 1);
    active->full = true;
    active->mask[0] = low_bits(MIN(per_repeat, 64));
    active->mask[1] = per_repeat > 64 ? UINT64_MAX : 0;
    active->mask[2] = active->mask[3] = per_repeat > 128 ? UINT64_MAX : 0;
}

/* The elements of 16 bits that lie in one block of each repeat, as repeats of that block alone. Returns false
 * if there are none. */
bool lanes_of_block(vector_lanes *part, const vector_lanes *whole, uint32_t block);

/* The full mask and normal mode, as the vendor's count forms leave them where masks are in hardware. */
static inline void mask_restore(core *c, ascsim_site at) {
    vector_state *state = &c->isa.vector;
    state->mask[0] = state->mask[1] = UINT64_MAX;
    state->mask_source = MASK_FROM_CALL;
    state->counter_mode = false;
    state->mask_origin.run = state->mode_origin.run = c->runs;
    state->mask_origin.site.file = state->mode_origin.site.file = at.file;
    state->mask_origin.site.line = state->mode_origin.site.line = at.line;
}

bool walk_resolve_masked(const instruction *in, const ascsim_walk *walk, uint32_t per_repeat,
                         int64_t max_repeats, vector_lanes *active);

HOT bool walk_resolve_count(const instruction *in, uint64_t count, uint32_t per_repeat,
                            vector_lanes *active) {
    isa_require_range(in, "count", (int64_t)count, 0, INT32_MAX);
    lanes_of_count(active, (uint32_t)count, per_repeat);
    return count != 0;
}

/* Checks the walk, applies its effect on the mask register, and fills `active`. `bits` is the width of the
 * widest operand, at least 8. Returns false if no element is selected. */
HOT bool walk_resolve(const instruction *in, const ascsim_walk *walk, uint32_t bits, int64_t max_repeats,
                      vector_lanes *active) {
    uint32_t per_repeat = REPEAT_BYTES * 8 >> __builtin_ctz(bits);
    if (walk->form != ASCSIM_WALK_COUNT)
        return walk_resolve_masked(in, walk, per_repeat, max_repeats, active);
    if (!in->core->profile->software_mask)
        mask_restore(in->core, in->site);
    return walk_resolve_count(in, walk->mask[0], per_repeat, active);
}

/* The steps of operand `index` of the walk, which has elements of `bits` bits. `max_block` and `max_repeat`
 * are the largest strides that the instruction's parameters hold; one that is never used may be anything. */
HOT vector_steps walk_steps(const instruction *in, const ascsim_walk *walk, int index,
                            const vector_lanes *active, uint32_t bits, int64_t max_block,
                            int64_t max_repeat) {
    if (walk_is_count(walk))
        return (vector_steps){BLOCK_BYTES, active->per_repeat * bits / 8};
    ascsim_strides strides = walk->strides[index];
    if (lanes_repeats(active) <= 1 && (uint64_t)strides.repeat > (uint64_t)max_repeat)
        strides.repeat = 0;
    if (lanes_reach(active) * bits <= BLOCK_BYTES * 8)
        strides.block = 1;
    isa_require_range(in, index ? "a source's block stride" : "dstBlkStride", strides.block, 0, max_block);
    isa_require_range(in, index ? "a source's repeat stride" : "dstRepStride", strides.repeat, 0, max_repeat);
    return (vector_steps){(uint32_t)strides.block * BLOCK_BYTES, (uint32_t)strides.repeat * BLOCK_BYTES};
}

void walk_refuse_type(const instruction *in, ascsim_dtype dtype) __attribute__((noreturn));

/* Faults if the product takes `dtype` only in the count form, and this is another. */
static inline void walk_require_form(const instruction *in, const ascsim_walk *walk, ascsim_dtype dtype) {
    if (UNLIKELY(!walk_is_count(walk) && (in->core->profile->apis[in->api].count_only >> dtype & 1)))
        walk_refuse_type(in, dtype);
}

/* Reports a mask or counter mode that the block leaves behind. */
void mask_check_at_exit(core *c);

#endif
