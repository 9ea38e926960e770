/* DataCopyPad and the copy pad register. */
#include "isa/move/copy_pad.h"

enum {
    REGISTER_BYTES = 4 /* wider elements move, and are padded, as words of this size */
};

void ascsim_set_copy_pad_value(ascsim_site at, ascsim_value value) {
    instruction in;
    if (!isa_begin(&in, at, "SetPadValue", API_SetPadValue, ASCSIM_CORE_BOTH, ASCSIM_PIPE_S))
        return;
    isa_require_types(&in, value.dtype);
    if (in.core->kind & ASCSIM_CORE_VECTOR)
        in.core->isa.move.pad = (copy_pad_register){value, written_by(&in)};
}

static int64_t word_bytes(const transfer *t) {
    return MIN(element_bytes(t->src), REGISTER_BYTES);
}

/* An integer of the data's width, if it is unsigned or the data are integers, is a way to give raw bits. */
static void check_pad_type(const transfer *t, const copy_pad_register *pad) {
    ascsim_dtype set = pad->value.dtype, data = (ascsim_dtype)t->src.dtype;
    uint32_t word_bits = (uint32_t)word_bytes(t) * 8;
    if (!pad->value.bits || (element_bytes(t->src) <= REGISTER_BYTES && (!set || set == data)))
        return;
    if (element_bytes(t->src) > REGISTER_BYTES) {
        finding_note(report(t->in.core, RULE_PARAM_RANGE, t->in.site, "%s pads %s only with 0", t->in.name,
                            ascsim_dtype_name(data)),
                     pad->origin.site, "the pad value was set here");
        return;
    }
    bool raw_bits = ascsim_dtype_is_integer(set) && ascsim_dtype_bits(set) == word_bits &&
                    (word_bits == 8 || !ascsim_dtype_is_signed(set) || ascsim_dtype_is_integer(data));
    ascsim_value used = {data, pad->value.bits & low_bits(word_bits)};
    if (raw_bits || ascsim_value_number(used) == ascsim_value_number(pad->value))
        return;
    finding *f = report(t->in.core, RULE_PAD_TYPE_MISMATCH, t->in.site,
                        "%s pads %s data with %s, because the pad value %s was set as %s", t->in.name,
                        ascsim_dtype_name(data), ascsim_value_text(used).text,
                        ascsim_value_text(pad->value).text, ascsim_dtype_name(set));
    finding_note(f, pad->origin.site, "the pad value was set here");
    finding_help(f, "give SetPadValue a value of type %s", ascsim_dtype_name(data));
}

/* A value from an earlier isPad says nothing of what this kernel expects; one from SetPadValue does. */
static void fill_from_register(const transfer *t, uop_copy *shape) {
    const copy_pad_register *pad = &t->in.core->isa.move.pad;
    if (!shape->run || !loops_total(&shape->loops))
        return;
    if (is_fresh(t->in.core, pad->origin)) {
        check_pad_type(t, pad);
        move_fill(&t->in, t->dst, shape, pad->value.bits, (uint32_t)word_bytes(t) * 8);
        return;
    }
    if (pad->value.dtype)
        move_warn_if_stale(&t->in, pad->origin, "pad value");
    move_fill_undefined(&t->in, t->dst, shape);
}

/* Repeats `op` for `count` of the bursts, and under loop mode. */
static uop_copy *for_bursts(const transfer *t, const padded_bursts *bursts, uint32_t count, uop_copy *op) {
    if (count != 1)
        copy_repeat(op, count, bursts->dst_pitch, bursts->src_pitch);
    move_apply_loop_mode(t, op);
    return op;
}

static void write_filler(const transfer *t, const padded_bursts *bursts) {
    int64_t end =
        bursts->compact ? bursts->length * bursts->count : bursts->left + bursts->length + bursts->right;
    int64_t bytes = -end & (BLOCK_BYTES - 1), word = word_bytes(t);
    if (!bytes)
        return;
    bool repeats_element = bursts->filler == FILLER_FIRST_ELEMENT;
    uop_copy op;
    copy_start(&op, end, 0, repeats_element ? word : bytes);
    if (repeats_element)
        copy_repeat(&op, (uint32_t)bytes / (uint32_t)word, word, 0);
    for_bursts(t, bursts, bursts->compact ? 1 : bursts->count, &op);
    if (repeats_element)
        move_copy(t, &op);
    else if (bursts->filler == FILLER_REGISTER)
        fill_from_register(t, &op);
    else
        move_fill_undefined(&t->in, t->dst, &op);
}

static void write_side(const transfer *t, const padded_bursts *bursts, int64_t offset, int64_t bytes) {
    if (!bytes)
        return;
    uop_copy op;
    copy_start(&op, offset, 0, bytes);
    fill_from_register(t, for_bursts(t, bursts, bursts->count, &op));
}

void move_load_padded(const transfer *t, const padded_bursts *bursts) {
    if (!bursts->count || !bursts->length)
        return;
    uop_copy op;
    copy_start(&op, bursts->left, 0, bursts->length);
    move_copy(t, for_bursts(t, bursts, bursts->count, &op));
    write_side(t, bursts, 0, bursts->left);
    write_side(t, bursts, bursts->left + bursts->length, bursts->right);
    write_filler(t, bursts);
}

void move_store_unaligned(const transfer *t, const padded_bursts *bursts) {
    uop_copy op;
    copy_start(&op, 0, 0, bursts->length);
    move_copy(t, for_bursts(t, bursts, bursts->count, &op));
}

padded_bursts move_checked_bursts(const transfer *t, uint32_t count, uint32_t length, uint32_t left,
                                  uint32_t right) {
    int64_t size = element_bytes(t->src);
    isa_require_range(&t->in, "blockCount", count, 0, MAX_BURSTS);
    isa_require_range(&t->in, "blockLen", length, 0, MAX_21_BITS);
    if (UNLIKELY(length & (size - 1)))
        move_require_multiple(&t->in, RULE_PARAM_RANGE, "blockLen", length, size);
    if (left | right) {
        isa_require_range(&t->in, "leftPadding", left, 0, BLOCK_BYTES / size);
        isa_require_range(&t->in, "rightPadding", right, 0, BLOCK_BYTES / size);
    }
    return (padded_bursts){.count = count, .length = length, .left = left * size, .right = right * size};
}

/* Turns the gaps into pitches. `load` says which side is global memory. */
static void set_pitches(const transfer *t, padded_bursts *made, const ascsim_byte_bursts *given, bool load) {
    const instruction *in = &t->in;
    bool wide = in->core->profile->copy_wide_fields && !given->short_fields;
    int64_t limit = given->short_fields ? UINT16_MAX : UINT32_MAX;
    if (given->short_fields)
        isa_require_range(in, "blockLen of DataCopyParams", given->length, 0, limit);
    made->compact = given->compact;
    if (given->count < 2)
        return;
    int64_t global = load ? given->src_gap : given->dst_gap, local = load ? given->dst_gap : given->src_gap;
    isa_require_range(in, load ? "srcStride" : "dstStride", global, wide && load ? -made->length : 0,
                      wide ? MAX_40_BITS : limit);
    global += made->length;
    if (given->compact) {
        local = made->length;
    } else {
        isa_require_range(in, load ? "dstStride" : "srcStride", local, 0, wide ? UINT16_MAX : limit);
        local = local * BLOCK_BYTES + (int64_t)round_up(made->left + made->length + made->right, BLOCK_BYTES);
    }
    made->src_pitch = load ? global : local;
    made->dst_pitch = load ? local : global;
}

padded_bursts move_bursts_from_ub(const transfer *t, ascsim_byte_bursts bursts) {
    padded_bursts made = move_checked_bursts(t, bursts.count, bursts.length, 0, 0);
    set_pitches(t, &made, &bursts, false);
    return made;
}

static filler_source choose_filler(const transfer *t, bool is_pad, bool has_sides) {
    if (!t->in.core->profile->copy_pad_constant_filler)
        return has_sides ? FILLER_REGISTER : FILLER_FIRST_ELEMENT;
    if (is_pad || t->dst.space == ASCSIM_L1)
        return FILLER_REGISTER;
    return has_sides ? FILLER_UNDEFINED : FILLER_FIRST_ELEMENT;
}

void ascsim_load_padded(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_byte_bursts bursts,
                        ascsim_copy_padding padding) {
    transfer t;
    if (!move_begin(&t, at, "DataCopyPad", bursts.compact ? FORM_PAD_COMPACT : FORM_PAD, dst, src))
        return;
    isa_require_place(&t.in, "the source", src, ASCSIM_GM, 1);
    if (bursts.compact)
        padding.left = padding.right = 0;
    padded_bursts made = move_checked_bursts(&t, bursts.count, bursts.length, padding.left, padding.right);
    set_pitches(&t, &made, &bursts, true);
    made.filler = choose_filler(&t, padding.set_value, padding.left || padding.right);
    if (padding.set_value)
        t.in.core->isa.move.pad = (copy_pad_register){{ASCSIM_NO_TYPE, padding.bits}, written_by(&t.in)};
    move_load_padded(&t, &made);
}

void ascsim_store_unaligned(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_byte_bursts bursts) {
    transfer t;
    if (!move_begin(&t, at, "DataCopyPad", bursts.compact ? FORM_PAD_COMPACT : FORM_PAD, dst, src))
        return;
    isa_require_place(&t.in, "the destination", dst, ASCSIM_GM, 1);
    padded_bursts made = move_bursts_from_ub(&t, bursts);
    move_store_unaligned(&t, &made);
}
