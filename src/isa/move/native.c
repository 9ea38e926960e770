/* The copies of the vendor's C API, where they differ from DataCopy and DataCopyPad. */
#include "isa/move/copy_pad.h"

#include <ascsim/move_native.h>

enum {
    LAST_SPREADING_MODE = 5,
    LAST_CHANNEL_MODE = 8,
    WIDE_FIXPIPE_UNIT = 64
};

static bool has_wide_fields(ascsim_site at) {
    return this_core(at)->profile->copy_wide_fields;
}

static void require_wide_fields(const instruction *in) {
    if (!in->core->profile->copy_wide_fields)
        isa_fault(in, RULE_UNSUPPORTED_API, "%s has no %s that takes pitches; its form takes gaps",
                  in->core->profile->id, in->name);
}

void ascsim_native_copy(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, uint64_t bytes) {
    bool with_ub = (src.space == ASCSIM_GM && dst.space == ASCSIM_UB) || dst.space == ASCSIM_GM;
    if (with_ub && has_wide_fields(at))
        ascsim_native_copy_bursts(at, dst, src, 1, (uint32_t)MIN(bytes, UINT32_MAX), 0, 0);
    else
        ascsim_data_copy(at, dst, src, bytes / (uint64_t)element_bytes(src));
}

void ascsim_native_copy_bursts(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, uint32_t count,
                               uint32_t length, uint32_t step1, uint32_t step2) {
    if (!has_wide_fields(at)) {
        ascsim_data_copy_bursts(at, dst, src, (ascsim_bursts){count, length, step1, step2});
        return;
    }
    instruction in;
    bool load = src.space == ASCSIM_GM;
    isa_begin(&in, at, load ? "asc_copy_gm2ub" : "asc_copy_ub2gm", API_EVERYWHERE, ASCSIM_CORE_BOTH,
              ASCSIM_PIPE_S);
    isa_require_range(&in, "len_burst", length, 0, UINT16_MAX);
    move_require_stride(&in, "a stride", count, MAX(step1, step2), 0, UINT16_MAX);
    ascsim_pitched_bursts bursts = {count, length, load ? step1 : step2, load ? step2 : step1, 0, 0, false};
    ascsim_native_copy_pitches(at, dst, src, &bursts);
}

void ascsim_native_copy_gaps(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_byte_bursts bursts,
                             uint32_t left, uint32_t right) {
    if (dst.space != ASCSIM_GM)
        ascsim_load_padded(at, dst, src, bursts, (ascsim_copy_padding){.left = left, .right = right});
    else if (left || right)
        ascsim_not_implemented(at, "padding in asc_copy_ub2gm_align");
    else
        ascsim_store_unaligned(at, dst, src, bursts);
}

void ascsim_native_copy_pitches(ascsim_site at, ascsim_tensor dst, ascsim_tensor src,
                                const ascsim_pitched_bursts *bursts) {
    transfer t;
    bool load = dst.space != ASCSIM_GM;
    const char *name = !load                    ? "asc_copy_ub2gm_align"
                       : dst.space == ASCSIM_L1 ? "asc_copy_gm2l1_align"
                                                : "asc_copy_gm2ub_align";
    if (!move_begin(&t, at, name, FORM_PAD, dst, src))
        return;
    require_wide_fields(&t.in);
    isa_require_place(&t.in, load ? "the source" : "the destination", load ? src : dst, ASCSIM_GM, 1);
    padded_bursts made = move_checked_bursts(&t, bursts->count, bursts->length, bursts->left, bursts->right);
    if (bursts->count > 1) {
        made.src_pitch = (int64_t)bursts->src_pitch;
        made.dst_pitch = (int64_t)bursts->dst_pitch;
        isa_require_range(&t.in, "src_stride", made.src_pitch, 0, load ? MAX_40_BITS : MAX_21_BITS);
        isa_require_range(&t.in, "dst_stride", made.dst_pitch, 0, load ? MAX_21_BITS : MAX_40_BITS);
        int64_t local = load ? made.dst_pitch : made.src_pitch;
        made.compact = local == made.length && !made.left && !made.right;
        if (!made.compact)
            move_require_multiple(&t.in, RULE_MISALIGNED, load ? "dst_stride" : "src_stride", local,
                                  BLOCK_BYTES);
    }
    made.filler = bursts->constant_filler   ? FILLER_REGISTER
                  : made.left || made.right ? FILLER_UNDEFINED
                                            : FILLER_FIRST_ELEMENT;
    if (load)
        move_load_padded(&t, &made);
    else
        move_store_unaligned(&t, &made);
}

void ascsim_native_set_pad_bits(ascsim_site at, ascsim_space space, uint32_t bits) {
    instruction in;
    bool l1 = space == ASCSIM_L1;
    if (isa_begin(&in, at, l1 ? "asc_set_gm2l1_pad" : "asc_set_gm2ub_pad",
                  l1 ? API_DataCopyPad_gm_to_l1 : API_SetPadValue, l1 ? ASCSIM_CORE_CUBE : ASCSIM_CORE_VECTOR,
                  ASCSIM_PIPE_S))
        in.core->isa.move.pad = (copy_pad_register){{ASCSIM_NO_TYPE, bits}, written_by(&in)};
}

static void spread_channels(const transfer *t, uint32_t count, int64_t bytes, int64_t dst_pitch) {
    uop_copy data, rest;
    copy_start(&data, 0, 0, bytes);
    copy_start(&rest, bytes, 0, BLOCK_BYTES - bytes);
    copy_repeat(&data, count, dst_pitch, bytes);
    copy_repeat(&rest, count, dst_pitch, 0);
    move_copy(t, &data);
    move_fill_undefined(&t->in, t->dst, &rest);
}

void ascsim_native_copy_channels(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_bursts bursts,
                                 uint32_t mode, bool pitches) {
    transfer t;
    if (!move_begin(&t, at, "asc_copy_gm2l1", FORM_BURSTS, dst, src))
        return;
    if (pitches)
        require_wide_fields(&t.in);
    bool spreads = mode && mode <= LAST_SPREADING_MODE;
    isa_require_range(&t.in, "pad_func_mode", mode, 0, LAST_CHANNEL_MODE);
    isa_require_range(&t.in, "n_burst", bursts.count, 0, pitches ? MAX_21_BITS : MAX_BURSTS);
    isa_require_range(&t.in, "len_burst", bursts.length, spreads, spreads ? 1 : UINT16_MAX);
    int64_t run = (int64_t)bursts.length * BLOCK_BYTES;
    int64_t src_pitch = (int64_t)bursts.src_gap * BLOCK_BYTES + (pitches ? 0 : run);
    int64_t dst_pitch = (int64_t)bursts.dst_gap * BLOCK_BYTES + (pitches ? 0 : run);
    if (spreads) {
        spread_channels(&t, bursts.count, 1 << (mode - 1), dst_pitch);
        return;
    }
    int64_t kept = mode ? 2 << (mode - LAST_SPREADING_MODE) : BLOCK_BYTES;
    uop_copy op;
    copy_start(&op, 0, 0, kept);
    copy_repeat(&op, bursts.length, kept, BLOCK_BYTES);
    copy_repeat(&op, bursts.count, mode ? kept * bursts.length : dst_pitch, src_pitch);
    move_copy(&t, &op);
}

ascsim_tensor ascsim_native_bias_table(ascsim_site at, uint64_t address) {
    uint64_t size = this_core(at)->profile->buffer_bytes[ASCSIM_BIAS];
    return ascsim_local_tensor(at, ASCSIM_BIAS, address, ASCSIM_FLOAT, (size - MIN(address, size)) / 4);
}

ascsim_tensor ascsim_native_bias_source(ascsim_tensor src, bool from_half) {
    return src.dtype == ASCSIM_BFLOAT16 ? src : ascsim_tensor_as(src, from_half ? ASCSIM_HALF : ASCSIM_FLOAT);
}

void ascsim_native_copy_to_fixpipe(ascsim_site at, ascsim_tensor dst, ascsim_tensor src,
                                   ascsim_bursts bursts) {
    transfer t;
    dst.dtype = src.dtype = ASCSIM_UINT64;
    if (!has_wide_fields(at))
        ascsim_data_copy_bursts(at, dst, src, bursts);
    else if (move_begin(&t, at, "asc_copy_l12fb", FORM_BURSTS, dst, src))
        move_copy_bursts(&t, bursts, WIDE_FIXPIPE_UNIT);
}

void ascsim_native_set_nz_register(ascsim_site at, uint64_t bits) {
    instruction in;
    if (isa_begin(&in, at, "asc_set_gm2l1_nz_para", API_DataCopy_gm_to_l1_dn2nz, ASCSIM_CORE_BOTH,
                  ASCSIM_PIPE_S))
        in.core->isa.move.nz = (bits_register){bits, written_by(&in)};
}

void ascsim_native_copy_to_nz(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_nz_source source) {
    instruction in;
    if (!isa_begin(&in, at, source.transposed ? "asc_copy_gm2l1_dn2nz" : "asc_copy_gm2l1_nd2nz",
                   API_DataCopy_gm_to_l1_dn2nz, ASCSIM_CORE_CUBE, ASCSIM_PIPE_MTE2))
        return;
    const bits_register *nz = &in.core->isa.move.nz;
    if (!nz->origin.run)
        isa_fault(&in, RULE_STALE_STATE, "%s has no layout: call asc_set_gm2l1_nz_para first", in.name);
    move_warn_if_stale(&in, nz->origin, "NZ layout");
    int64_t element = element_bytes(src);
    move_require_multiple(&in, RULE_MISALIGNED, "loop1_src_stride", (int64_t)source.pitch, element);
    move_require_multiple(&in, RULE_MISALIGNED, "loop4_src_stride", (int64_t)source.matrix_pitch, element);
    ascsim_nd2nz layout = {.matrices = (uint16_t)nz->bits,
                           .rows = source.rows,
                           .columns = source.columns,
                           .src_matrix_stride = source.matrix_pitch / (uint64_t)element,
                           .src_stride = source.pitch / (uint64_t)element,
                           .dst_row_stride = (uint16_t)(nz->bits >> 16),
                           .dst_block_stride = (uint16_t)(nz->bits >> 32),
                           .dst_matrix_stride =
                               (uint32_t)((nz->bits >> 48) * BLOCK_BYTES / (uint64_t)element),
                           .small_c0 = source.small_c0 && source.columns <= 4};
    src.dtype = dst.dtype = element == 1 ? ASCSIM_UINT8 : src.dtype;
    (source.transposed ? ascsim_dn_to_nz : ascsim_nd_to_nz)(at, dst, src, &layout);
}

static nddma_registers *nddma_registers_for(instruction *in, ascsim_site at, const char *name) {
    isa_begin(in, at, name, API_DataCopy_gm_to_ub_nddma, ASCSIM_CORE_BOTH, ASCSIM_PIPE_S);
    return &in->core->isa.move.nddma;
}

void ascsim_native_set_nddma_strides(ascsim_site at, uint32_t dim, uint64_t dst_stride, uint64_t src_stride) {
    instruction in;
    nddma_registers *registers = nddma_registers_for(&in, at, "asc_set_ndim_loop_stride");
    isa_require_range(&in, "the dimension", dim, 0, ASCSIM_NDDMA_DIMS - 1);
    registers->dst_stride[dim] = (uint32_t)MIN(dst_stride, UINT32_MAX);
    registers->src_stride[dim] = (bits_register){src_stride, written_by(&in)};
}

void ascsim_native_set_nddma_pad_counts(ascsim_site at, uint64_t counts) {
    instruction in;
    nddma_registers *registers = nddma_registers_for(&in, at, "asc_set_ndim_pad_count");
    registers->pad_counts = (bits_register){counts, written_by(&in)};
}

void ascsim_native_set_nddma_pad_bits(ascsim_site at, uint64_t bits) {
    instruction in;
    nddma_registers *registers = nddma_registers_for(&in, at, "asc_set_ndim_pad_value");
    registers->pad = (bits_register){bits, written_by(&in)};
}

/* A register that matters, and that this block has not written, draws a warning. */
static uint64_t read_register(const instruction *in, const bits_register *r, bool matters, const char *what) {
    if (matters && !r->origin.run)
        report(in->core, RULE_STALE_STATE, in->site, "%s uses the %s, which nothing has set", in->name, what);
    if (matters)
        move_warn_if_stale(in, r->origin, what);
    return r->bits;
}

void ascsim_native_copy_nddma(ascsim_site at, ascsim_tensor dst, ascsim_tensor src,
                              const ascsim_nddma_sizes *sizes) {
    instruction in;
    const nddma_registers *registers = nddma_registers_for(&in, at, "asc_ndim_copy_gm2ub");
    isa_require_range(&in, "loop0_lp_count", sizes->left, 0, UINT8_MAX);
    isa_require_range(&in, "loop0_rp_count", sizes->right, 0, UINT8_MAX);
    uint64_t counts = read_register(&in, &registers->pad_counts, registers->pad_counts.bits, "pad counts");
    bool constant = !sizes->nearest && (counts || sizes->left || sizes->right);
    ascsim_nddma layout = {.dims = ASCSIM_NDDMA_DIMS,
                           .all_left = ASCSIM_NDDMA_OWN_PADS,
                           .all_right = ASCSIM_NDDMA_OWN_PADS,
                           .nearest = sizes->nearest,
                           .pad_bits = read_register(&in, &registers->pad, constant, "pad value")};
    for (uint32_t d = 0; d < ASCSIM_NDDMA_DIMS; d++) {
        layout.size[d] = sizes->size[d];
        layout.src_stride[d] = read_register(&in, &registers->src_stride[d], sizes->size[d] > 1, "strides");
        layout.dst_stride[d] = registers->dst_stride[d];
        layout.left[d] = (uint8_t)(d ? counts >> (16 * d - 16) : sizes->left);
        layout.right[d] = (uint8_t)(d ? counts >> (16 * d - 8) : sizes->right);
    }
    src.dtype = dst.dtype = element_bytes(src) == 1 ? ASCSIM_UINT8 : src.dtype;
    ascsim_copy_nddma(at, dst, src, &layout);
}

void ascsim_native_set_store_atomic_v2(ascsim_site at, uint32_t type, uint32_t op) {
    instruction in;
    if (!isa_begin(&in, at, "asc_set_store_atomic_config_v2", API_SetStoreAtomicConfig, ASCSIM_CORE_BOTH,
                   ASCSIM_PIPE_S))
        return;
    isa_require_range(&in, "type", type, 0, 15);
    isa_require_range(&in, "op", op, 0, 7);
    in.core->isa.move.store_atomic_config = type | op << 4;
}
