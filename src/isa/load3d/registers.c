/* The setters of Load3D's registers. */
#include "isa/load3d/load3d.h"
#include "uop/kinds/fill.h"

static void block_begin(core *c) {
    for (load3d_register *repeat = c->isa.load3d.repeat; repeat < c->isa.load3d.repeat + 2; repeat++)
        if (!repeat->origin.run)
            repeat->bits = REPEAT_ONCE;
}

/* A write that the author did not ask for in so many words. */
static void replace_pad(pad_register *pad, pad_write write) {
    bool by_hand = pad->current.writer == PAD_BY_SETTER || pad->current.writer == PAD_BY_RAW_WRITE;
    if (by_hand && !pad->used)
        pad->lost = pad->current;
    pad->current = write;
    pad->used = false;
}

static void init_soc_state(core *c, ascsim_site at) {
    register_origin origin = {at, c->runs};
    if (c->profile->init_resets_padding)
        replace_pad(&c->isa.load3d.padding[0], (pad_write){0, origin, PAD_BY_RESET});
    if (c->profile->init_resets_boundary)
        c->isa.load3d.boundary = (load3d_register){0, origin};
}

const isa_hooks load3d_hooks = {.block_begin = block_begin, .init_soc_state = init_soc_state};

/* A setter is harmless on a vector core, so it runs on any. Without `api`, it needs only a cube unit. */
static load3d_state *begin_setter(instruction *in, ascsim_site at, const char *name, api_id api) {
    isa_begin(in, at, name, api, ASCSIM_CORE_BOTH, ASCSIM_PIPE_S);
    if (!in->core->profile->buffer_bytes[ASCSIM_L1])
        isa_fault(in, RULE_UNSUPPORTED_API, "%s has no %s", in->core->profile->id, name);
    return &in->core->isa.load3d;
}

static void require_second(const instruction *in, bool second, bool present, const char *which) {
    if (second && !present)
        isa_fault(in, RULE_UNSUPPORTED_API, "%s: %s has no second %s register", in->name,
                  in->core->profile->id, which);
}

const char *pad_field_for(ascsim_dtype dtype) {
    unsigned bits = ascsim_dtype_bits(dtype);
    return bits == 16 ? NULL : bits == 32 ? "load3d.pad_word" : "load3d.pad_byte";
}

/* What the vendor's toolchain stores for a typed pad value. */
static uint32_t stored_pad_bits(const ascsim_profile *profile, ascsim_value value) {
    unsigned bits = ascsim_dtype_bits(value.dtype);
    uint32_t raw = (uint32_t)(value.bits & low_bits(bits));
    if (bits == 16)
        return raw;
    if (bits == 32)
        return profile->pad_word == PAD_WORD_ALL      ? raw
               : profile->pad_word == PAD_WORD_LOW_16 ? raw & 0xFFFF
                                                      : 0;
    uint32_t widened = ascsim_dtype_is_signed(value.dtype) ? (uint32_t)sign_extend(raw, bits) : raw;
    switch (profile->pad_byte) {
    case PAD_BYTE_REPLICATE:
        return (widened & 0xFF) * 0x0101;
    case PAD_BYTE_SIGN_FILLS:
        return (widened << 8 | widened) & 0xFFFF;
    default:
        return widened << 8 | (widened & 0xFF);
    }
}

uint32_t ascsim_pad_register_for(ascsim_value value) {
    return value.dtype ? (uint32_t)fill_pattern(value.bits, ascsim_dtype_bits(value.dtype)) : 0;
}

static pad_write typed_pad_write(const instruction *in, pad_writer writer, ascsim_value value) {
    value.bits &= low_bits(ascsim_dtype_bits(value.dtype));
    return (pad_write){stored_pad_bits(in->core->profile, value), written_by(in), writer, value};
}

void ascsim_set_load_data_padding_value(ascsim_site at, ascsim_value value) {
    instruction in;
    load3d_state *state = begin_setter(&in, at, "SetLoadDataPaddingValue", API_SetLoadDataPaddingValue);
    const ascsim_profile *profile = in.core->profile;
    if (value.bits || !ascsim_dtype_bits(value.dtype))
        isa_require_types(&in, ascsim_dtype_bits(value.dtype) ? value.dtype : ASCSIM_NO_TYPE);
    else if (!api_accepts(&profile->apis[in.api], value.dtype))
        report(in.core, RULE_UNLISTED_API, at,
               "SetLoadDataPaddingValue on %s does not list %s, though zero is stored correctly; it takes %s",
               profile->id, ascsim_dtype_name(value.dtype), profile->apis[in.api].text);
    state->padding[0] = (pad_register){.current = typed_pad_write(&in, PAD_BY_SETTER, value)};
}

void ascsim_set_pad_register(ascsim_site at, uint64_t bits, bool second) {
    instruction in;
    load3d_state *state = begin_setter(&in, at, "a write of the pad register", API_EVERYWHERE);
    require_second(&in, second, in.core->profile->second_padding, "pad");
    state->padding[second] = (pad_register){.current = {bits, written_by(&in), PAD_BY_RAW_WRITE}};
}

static uint64_t pack_fmatrix(const instruction *in, const ascsim_fmatrix *f) {
    isa_require_range(in, "l1H", f->height, 0, INT16_MAX);
    isa_require_range(in, "l1W", f->width, 0, INT16_MAX);
    isa_require_range(in, "an entry of padList", MAX(MAX(f->left, f->right), MAX(f->top, f->bottom)), 0,
                      UINT8_MAX);
    return f->width | f->height << 16 |
           (uint64_t)(f->left | f->right << 8 | f->top << 16 | f->bottom << 24) << 32;
}

static void write_fmatrix(const instruction *in, uint64_t bits, bool second) {
    require_second(in, second, in->core->profile->second_fmatrix, "feature-map");
    in->core->isa.load3d.fmatrix[second] = (load3d_register){bits, written_by(in)};
}

void ascsim_set_fmatrix(ascsim_site at, ascsim_fmatrix fmatrix, bool second) {
    instruction in;
    begin_setter(&in, at, "SetFmatrix", API_SetFmatrix);
    write_fmatrix(&in, pack_fmatrix(&in, &fmatrix), second);
    if (!fmatrix.height || !fmatrix.width)
        report(in.core, RULE_PARAM_RANGE, at,
               "SetFmatrix: l1H and l1W start at 1; with %u x %u, loads move nothing", fmatrix.height,
               fmatrix.width);
}

/* The vendor's structs for a whole word put the height lowest, and the register keeps the width there. */
static void write_fmatrix_word(const instruction *in, uint64_t bits, bool second) {
    unsigned low = bits & 0xFFFF, high = bits >> 16 & 0xFFFF;
    write_fmatrix(in, bits, second);
    if (low != high)
        finding_help(report(in->core, RULE_UNDOCUMENTED, in->site,
                            "%s: by the vendor's headers, height %u and width %u reach the register swapped, "
                            "so loads see height %u and width %u",
                            in->name, low, high, high, low),
                     "SetFmatrix with l1H, l1W and padList as separate arguments does not swap them");
}

void ascsim_set_fmatrix_bit_mode(ascsim_site at, uint64_t bits, bool second) {
    instruction in;
    begin_setter(&in, at, "SetFmatrix", API_SetFmatrixBitMode);
    write_fmatrix_word(&in, bits, second);
}

void ascsim_set_fmatrix_register(ascsim_site at, uint64_t bits, bool second) {
    instruction in;
    begin_setter(&in, at, "a write of the feature-map register", API_EVERYWHERE);
    write_fmatrix_word(&in, bits, second);
}

void load3d_apply_setup(const instruction *in, const ascsim_load3d_setup *setup, ascsim_dtype dtype) {
    if (setup->set_fmatrix)
        write_fmatrix(in, pack_fmatrix(in, &setup->fmatrix), false);
    if (setup->set_padding == in->core->profile->is_set_padding_reversed)
        return;
    replace_pad(&in->core->isa.load3d.padding[0],
                typed_pad_write(in, PAD_BY_PARAMS, (ascsim_value){dtype, setup->pad_bits}));
}

static load3d_register pack_repeat(const instruction *in, ascsim_load3d_repeat repeat, uint32_t dst_stride) {
    isa_require_range(in, "repeatStride", repeat.stride, 0, UINT16_MAX);
    isa_require_range(in, "repeatTime", repeat.times, 0, UINT8_MAX);
    isa_require_range(in, "repeatMode", repeat.mode, 0, 1);
    isa_require_range(in, "dstStride", dst_stride, 0, UINT16_MAX);
    return (load3d_register){
        repeat.stride | repeat.times << 16 | repeat.mode << 24 | (uint64_t)dst_stride << 32, written_by(in)};
}

void ascsim_set_load_data_repeat(ascsim_site at, ascsim_load3d_repeat repeat) {
    instruction in;
    load3d_state *state = begin_setter(&in, at, "SetLoadDataRepeat", API_SetLoadDataRepeat);
    *(in.core->profile->repeat_has_dst_stride ? &state->repeat_copy : &state->repeat[0]) =
        pack_repeat(&in, repeat, 0);
}

void ascsim_set_load_data_repeat_with_stride(ascsim_site at, ascsim_load3d_repeat repeat,
                                             uint32_t dst_stride) {
    instruction in;
    load3d_state *state =
        begin_setter(&in, at, "SetLoadDataRepeatWithStride", API_SetLoadDataRepeatWithStride);
    state->repeat[0] = pack_repeat(&in, repeat, dst_stride);
}

void ascsim_set_repeat_register(ascsim_site at, uint64_t bits, bool second) {
    instruction in;
    load3d_state *state = begin_setter(&in, at, "a write of the repeat register", API_SetLoadDataRepeat);
    require_second(&in, second, in.core->profile->second_padding, "repeat");
    state->repeat[second] = (load3d_register){bits, written_by(&in)};
}

void ascsim_set_load_data_boundary(ascsim_site at, uint32_t boundary) {
    instruction in;
    load3d_state *state = begin_setter(&in, at, "SetLoadDataBoundary", API_SetLoadDataBoundary);
    if (boundary && boundary < 1024)
        report(in.core, RULE_PARAM_RANGE, at,
               "SetLoadDataBoundary: the result of a boundary of %u is undefined; use 0, or 1024 and up",
               boundary);
    state->boundary = (load3d_register){boundary, written_by(&in)};
}
