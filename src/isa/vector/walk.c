/* The mask register, and the forms in which a call selects its elements. */
#include "isa/vector/walk.h"

static void write_mask(const instruction *in, uint64_t high, uint64_t low, mask_source source) {
    vector_state *state = &in->core->isa.vector;
    state->mask[0] = low;
    state->mask[1] = high;
    state->mask_origin = written_by(in);
    state->mask_source = source;
}

/* Word `word` of a mask of the first `elements` elements. */
static uint64_t leading_mask(uint64_t elements, uint32_t word) {
    uint64_t before = (uint64_t)word * 64;
    return elements <= before ? 0 : low_bits((uint32_t)MIN(elements - before, 64));
}

static void require_contiguous_mask(const instruction *in, int64_t elements, uint32_t per_repeat) {
    isa_require_range(in, "mask", elements, 0, INT32_MAX);
    if (UNLIKELY(elements > per_repeat))
        finding_help(report(in->core, RULE_PARAM_RANGE, in->site,
                            "%s: mask is %" PRId64 ", but a repeat holds only %u elements of this type",
                            in->name, elements, per_repeat),
                     "the mask counts the elements of one repeat; add repeats, or use the count form");
}

static bool begin_register(instruction *in, ascsim_site at, const char *name, api_id api) {
    return isa_begin(in, at, name, api, ASCSIM_CORE_BOTH, ASCSIM_PIPE_S) &&
           (in->core->kind & ASCSIM_CORE_VECTOR);
}

void ascsim_set_vector_mask(ascsim_site at, uint64_t high, uint64_t low) {
    instruction in;
    if (begin_register(&in, at, "SetVectorMask", API_SetVectorMask))
        write_mask(&in, high, low, MASK_BY_HAND);
}

void ascsim_set_vector_mask_first(ascsim_site at, ascsim_dtype dtype, int64_t elements) {
    instruction in;
    if (!begin_register(&in, at, "SetVectorMask", API_SetVectorMask))
        return;
    /* Kernels often name another type here than the one they compute in, so only the register limits it. */
    uint32_t per_repeat = REPEAT_BYTES * 8 / MAX(ascsim_dtype_bits(dtype), 8);
    if (!in.core->isa.vector.counter_mode)
        require_contiguous_mask(&in, elements, MAX(per_repeat, 128));
    write_mask(&in, leading_mask((uint64_t)elements, 1), leading_mask((uint64_t)elements, 0), MASK_BY_HAND);
}

void ascsim_reset_mask(ascsim_site at) {
    instruction in;
    if (begin_register(&in, at, "ResetMask", API_ResetMask))
        write_mask(&in, UINT64_MAX, UINT64_MAX, MASK_FROM_CALL);
}

static void set_mode(ascsim_site at, const char *name, api_id api, bool counter) {
    instruction in;
    if (!begin_register(&in, at, name, api))
        return;
    in.core->isa.vector.counter_mode = counter;
    in.core->isa.vector.mode_origin = written_by(&in);
}

void ascsim_set_mask_count(ascsim_site at) {
    set_mode(at, "SetMaskCount", API_SetMaskCount, true);
}

void ascsim_set_mask_norm(ascsim_site at) {
    set_mode(at, "SetMaskNorm", API_SetMaskNorm, false);
}

void mask_check_at_exit(core *c) {
    const vector_state *state = &c->isa.vector;
    if (state->counter_mode && is_fresh(c, state->mode_origin))
        finding_help(report(c, RULE_STALE_STATE, state->mode_origin.site,
                            "counter mode is still on when the kernel ends"),
                     "call SetMaskNorm and ResetMask after the last instruction that needs it");
    else if (state->mask_source == MASK_BY_HAND && is_fresh(c, state->mask_origin) &&
             state->mask[0] != UINT64_MAX)
        finding_help(report(c, RULE_STALE_STATE, state->mask_origin.site,
                            "this vector mask is still set when the kernel ends"),
                     "call ResetMask after the last instruction that needs it");
}

void walk_refuse_type(const instruction *in, ascsim_dtype dtype) {
    isa_fault(in, RULE_UNSUPPORTED_DTYPE, "%s on %s takes %s only in its count form", in->name,
              in->core->profile->id, ascsim_dtype_name(dtype));
}

static void report_stale(const instruction *in, register_origin origin, const char *what, const char *cure) {
    finding *f = report(in->core, RULE_STALE_STATE, in->site, "%s uses %s", in->name, what);
    if (origin.run)
        finding_note(f, origin.site, "an earlier kernel or block set it here");
    finding_help(f, "call %s first", cure);
}

/* A register that nothing ever wrote is taken to be full. */
static void read_mask(const instruction *in, uint64_t mask[2]) {
    const vector_state *state = &in->core->isa.vector;
    if (UNLIKELY(!is_fresh(in->core, state->mask_origin)))
        report_stale(in, state->mask_origin, "the mask register, which this kernel has not set",
                     "SetVectorMask or ResetMask");
    else if (UNLIKELY(state->mask_source == MASK_LEFT_BY_COUNT && !state->counter_mode)) {
        finding *f =
            report(in->core, RULE_STALE_STATE, in->site,
                   "%s uses as its mask the count that an earlier call left in the register", in->name);
        finding_note(f, state->mask_origin.site, "the count was left here");
        finding_help(f, "set the mask first, with SetVectorMask or asc_set_vector_mask");
    }
    for (int word = 0; word < 2; word++)
        mask[word] = state->mask_origin.run ? state->mask[word] : UINT64_MAX;
}

static bool resolve_counter(const instruction *in, uint64_t count, uint32_t per_repeat,
                            vector_lanes *active) {
    vector_state *state = &in->core->isa.vector;
    state->mask_source = MASK_LEFT_BY_COUNT;
    if (UNLIKELY(!is_fresh(in->core, state->mode_origin)))
        report_stale(in, state->mode_origin, "counter mode, which this kernel did not turn on",
                     "SetMaskNorm");
    if (UNLIKELY(count > INT32_MAX)) {
        finding *f =
            report_fault(in->core, RULE_STALE_STATE, in->site,
                         "%s runs in counter mode, which reads its mask as a count of %" PRIu64 " elements",
                         in->name, count);
        finding_note(f, state->mode_origin.site, "counter mode was turned on here");
        finding_help(f, "call SetMaskNorm first, or set the count with SetVectorMask<T, MaskMode::COUNTER>");
        core_abort(in->core);
    }
    return walk_resolve_count(in, count, per_repeat, active);
}

static bool resolve_mask(const uint64_t mask[MASK_WORDS], uint32_t repeats, uint32_t per_repeat,
                         vector_lanes *active) {
    lanes_of_count(active, 0, per_repeat);
    uint64_t any = 0, missing = 0;
    for (uint32_t word = 0; word < MASK_WORDS; word++) {
        missing |= active->mask[word] & ~mask[word];
        any |= active->mask[word] &= mask[word];
    }
    active->full = !missing;
    active->repeats = any ? repeats : 0;
    return active->repeats != 0;
}

bool walk_resolve_masked(const instruction *in, const ascsim_walk *walk, uint32_t per_repeat,
                         int64_t max_repeats, vector_lanes *active) {
    core *c = in->core;
    bool emulated = c->profile->software_mask, counter = c->isa.vector.counter_mode;
    if (walk->form == ASCSIM_WALK_COUNT_REGISTER && emulated)
        return walk_resolve_count(in, walk->mask[0], per_repeat, active);
    if (walk->form == ASCSIM_WALK_COUNT_KEPT) {
        mask_restore(c, in->site);
        write_mask(in, 0, walk->mask[0], MASK_LEFT_BY_COUNT);
        return walk_resolve_count(in, walk->mask[0], per_repeat, active);
    }
    isa_require_range(in, "the walk's form", walk->form, 0, ASCSIM_WALK_COUNT_REGISTER);
    uint64_t mask[MASK_WORDS] = {walk->mask[0], walk->mask[1]};
    if (walk->form == ASCSIM_WALK_FIRST) {
        if (counter && emulated)
            return resolve_counter(in, mask[0], per_repeat, active);
        if (!counter)
            require_contiguous_mask(in, (int64_t)mask[0], per_repeat);
        for (uint32_t word = 0; word < MASK_WORDS; word++)
            mask[word] = leading_mask(walk->mask[0], word);
        if (!emulated)
            write_mask(in, mask[1], mask[0], MASK_FROM_CALL);
    } else {
        if (walk->form == ASCSIM_WALK_BITS)
            write_mask(in, mask[1], mask[0], MASK_FROM_CALL);
        else
            read_mask(in, mask);
        /* The register has 128 bits; when it is full, so is a repeat of 8-bit elements. */
        mask[2] = mask[3] = (mask[0] & mask[1]) == UINT64_MAX ? UINT64_MAX : 0;
    }
    if (counter)
        return resolve_counter(in, mask[0], per_repeat, active);
    int64_t repeats = walk->form == ASCSIM_WALK_COUNT_REGISTER ? 1 : walk->repeats;
    isa_require_range(in, "repeatTime", repeats, 0, max_repeats);
    return resolve_mask(mask, (uint32_t)repeats, per_repeat, active);
}

bool lanes_of_block(vector_lanes *part, const vector_lanes *whole, uint32_t block) {
    const uint32_t per_block = BLOCK_BYTES / 2, first = block * per_block;
    if (whole->full) {
        uint32_t tail = whole->tail > first ? MIN(whole->tail - first, per_block) : 0;
        lanes_of_count(part, whole->repeats * per_block + tail, per_block);
        return lanes_repeats(part) != 0;
    }
    return resolve_mask((const uint64_t[MASK_WORDS]){whole->mask[first / 64] >> (first % 64)}, whole->repeats,
                        per_block, part);
}
