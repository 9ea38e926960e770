/* Load3Dv2 in its four spellings: a tile of the matrix, perhaps repeated along one axis. */
#include "isa/load3d/load3d.h"

enum {
    LONG_FILTER = 256
};

static uint32_t field(uint64_t word, int first, int bits) {
    return (uint32_t)(word >> first & low_bits(bits));
}

static void check_ranges(const instruction *in, const ascsim_load3d_tile *tile) {
    isa_require_range(in, "channelSize", tile->channels, 0, UINT16_MAX);
    isa_require_range(in, "kExtension", tile->k_extent, 0, UINT16_MAX);
    isa_require_range(in, "mExtension", tile->m_extent, 0, UINT16_MAX);
    isa_require_range(in, "kStartPt", tile->k_start, 0, UINT16_MAX);
    isa_require_range(in, "mStartPt", tile->m_start, 0, INT16_MAX);
    isa_require_range(in, "the filter's width", tile->window.width, 0, 2 * LONG_FILTER - 1);
    isa_require_range(in, "the filter's height", tile->window.height, 0, 2 * LONG_FILTER - 1);
}

static ascsim_window product_window(const instruction *in, ascsim_window window) {
    if (!in->core->profile->long_filters && MAX(window.width, window.height) >= LONG_FILTER) {
        report(in->core, RULE_PARAM_RANGE, in->site,
               "%s: %s drops filterSizeW and filterSizeH, so the filter loses 256", in->name,
               in->core->profile->id);
        window.width %= LONG_FILTER;
        window.height %= LONG_FILTER;
    }
    return window;
}

static void split_channels(const instruction *in, uop_img2col *op, uint32_t channels) {
    uint32_t c0 = 256 / op->bits, smallest = op->bits == 4 ? 8 : 4;
    op->planes = channels / c0;
    op->remainder = channels % c0;
    if (op->remainder && (op->remainder < smallest || op->remainder & (op->remainder - 1)))
        isa_fault(in, RULE_PARAM_RANGE,
                  "%s: channelSize %u leaves %u past a multiple of %u; only 0 or a power of two from %u may "
                  "be left",
                  in->name, channels, op->remainder, c0, smallest);
    if (op->remainder && channels != 4)
        report(in->core, RULE_UNDOCUMENTED, in->site,
               "%s: the layout for channelSize %u is not documented; ascsim reads the last %u channels as "
               "one packed plane",
               in->name, channels, op->remainder);
    else if (!op->remainder && op->planes > 1 && in->core->profile->single_full_plane)
        report(in->core, RULE_UNLISTED_API, in->site,
               "%s: for %s the pages list channelSize %u, but not its multiple %u", in->name,
               in->core->profile->id, c0, channels);
    op->k.size = (uint32_t)MIN((uint64_t)channels * op->filter_h * op->filter_w, UINT32_MAX / 2 / c0 * c0);
}

/* The vendor's own kernels break the rules for the M axis, so those draw only a warning. */
static void check_alignment(const instruction *in, const uop_img2col *op, const ascsim_load3d_tile *tile,
                            ascsim_dtype dtype, bool debug_checked) {
    uint32_t c0 = 256 / op->bits, rule = in->core->profile->load3d_alignment;
    bool ragged_k = tile->k_extent % c0,
         covers_k = tile->k_start + round_up(tile->k_extent, c0) >= op->k.size;
    if (tile->k_start % c0 || (ragged_k && !covers_k)) {
        report(
            in->core, RULE_PARAM_RANGE, in->site,
            "%s: kStartPt %u and kExtension %u must be multiples of %u, but for a tile that ends the matrix",
            in->name, tile->k_start, tile->k_extent, c0);
        return;
    }
    bool all = rule == ALIGN_EVERYTHING,
         narrow = dtype == ASCSIM_HALF || dtype == ASCSIM_INT8 || dtype == ASCSIM_UINT8;
    const char *refused =
        ragged_k && (all || dtype != ASCSIM_BFLOAT16)                              ? "kExtension"
        : tile->m_extent % FRACTAL_ROWS && (all || narrow || dtype == ASCSIM_INT4) ? "mExtension"
        : tile->m_start % FRACTAL_ROWS && (rule >= ALIGN_START || (rule == ALIGN_NARROW_START && narrow))
            ? "mStartPt"
            : NULL;
    if (refused && debug_checked)
        finding_help(report(in->core, RULE_UNDOCUMENTED, in->site,
                            "%s: %s is no whole number of fractals, which the vendor's debug build refuses",
                            in->name, refused),
                     "round it up; what lies past the matrix is loaded as undefined filler");
}

static void join_repeats(img2col_axis *axis, uint32_t start, uint32_t extent, uint32_t times, uint32_t step) {
    axis->start = start;
    axis->extent = extent * times;
    axis->piece = step == extent ? axis->extent : extent;
    axis->step = times == 1 || step == extent ? axis->piece : step;
}

/* Chooses the distances between the destination's fractals. */
static void lay_out(const instruction *in, uop_img2col *op, ascsim_space space,
                    const load3d_register *repeat) {
    const ascsim_profile *profile = in->core->profile;
    uint32_t c0 = 256 / op->bits;
    img2col_axis *rows = op->transposed ? &op->k : &op->m, *columns = op->transposed ? &op->m : &op->k;
    /* A transposed block of 32-bit data is half a fractal high, and the other half keeps its old bytes. */
    rows->stored = (uint32_t)round_up(rows->extent, op->transposed ? MIN(c0, FRACTAL_ROWS) : FRACTAL_ROWS);
    columns->stored = (uint32_t)round_up(columns->extent, c0);
    uint32_t down = (uint32_t)ceil_div(rows->extent, FRACTAL_ROWS), across = columns->stored / c0;
    if (space != ASCSIM_L0B && !profile->l0a_is_nz) {
        op->row_stride = across * FRACTAL_BYTES;
        op->column_stride = FRACTAL_BYTES;
        return;
    }
    uint32_t stride = profile->repeat_has_dst_stride ? field(repeat->bits, 32, 16) : down;
    op->row_stride = FRACTAL_BYTES;
    op->column_stride = stride * FRACTAL_BYTES;
    if (across > 1 && stride < down) {
        op->head.flags |= UOP_SERIAL;
        finding *f = report(in->core, RULE_PARAM_RANGE, in->site,
                            "%s overwrites its own result: dstStride is %u, but the tile is %u fractals high",
                            in->name, stride, down);
        finding_help(
            f,
            "use SetLoadDataRepeatWithStride and LoadDataWithStride; plain LoadData takes dstStride from one "
            "repeat's mExtension, or its kExtension with enTranspose");
    }
}

static void load_tile(const instruction *in, ascsim_tensor dst, ascsim_tensor src,
                      const ascsim_load3d_setup *setup, const ascsim_load3d_tile *tile) {
    const ascsim_profile *profile = in->core->profile;
    if (setup)
        load3d_apply_setup(in, setup, src.dtype);
    check_ranges(in, tile);
    const api_entry *transposable = &profile->apis[API_LoadData_3d_v2_transposed];
    bool transposed = dst.space == ASCSIM_L0B || tile->transpose;
    if (transposed &&
        (tensor_bits(src) == 4 || (dst.space != ASCSIM_L0B && (transposable->status == API_IS_ABSENT ||
                                                               !api_accepts(transposable, src.dtype)))))
        isa_refuse_types(in, API_LoadData_3d_v2_transposed, src.dtype);

    load3d_facts facts = load3d_registers(in, src.dtype, tile->second_fmatrix);
    facts.set_padding = setup && setup->set_padding;
    ascsim_window window = product_window(in, tile->window);
    uint64_t fmatrix = facts.fmatrix->bits, repeat = facts.repeat->bits;
    uint32_t times = field(repeat, 16, 8), stride = field(repeat, 0, 16), along_k = field(repeat, 24, 1);
    if (!field(fmatrix, 0, 16) || !field(fmatrix, 16, 16) || !tile->channels || !tile->k_extent ||
        !tile->m_extent || !window.width || !window.height || !times) {
        load3d_finish(in, NULL, &facts, dst, src, 1);
        return;
    }
    if (repeat >> 48)
        ascsim_not_implemented(in->site, "a destination offset in bits 63:48 of the repeat register");

    uop_img2col op = {UOP_HEAD(img2col), .transposed = transposed};
    load3d_geometry(in, &op, &facts, &window);
    split_channels(in, &op, tile->channels);
    check_alignment(in, &op, tile, src.dtype, setup);
    join_repeats(&op.m, tile->m_start, tile->m_extent, along_k ? 1 : times, stride * FRACTAL_ROWS);
    join_repeats(&op.k, tile->k_start, tile->k_extent, along_k ? times : 1,
                 stride * profile->repeat_k_blocks * (256 / op.bits));
    lay_out(in, &op, dst.space, facts.repeat);
    load3d_finish(in, &op, &facts, dst, src, 1);
}

static api_id api_for(ascsim_tensor dst) {
    return dst.space == ASCSIM_L0B ? API_LoadData_3d_v2_l0b : API_LoadData_3d_v2_l0a;
}

void ascsim_load3d_v2(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, const ascsim_load3d_setup *setup,
                      const ascsim_load3d_tile *tile) {
    instruction in;
    if (!load3d_begin(&in, at, "LoadData", api_for(dst), dst, src))
        return;
    if (in.core->profile->repeat_has_dst_stride) {
        load3d_state *state = &in.core->isa.load3d;
        state->repeat[0] = state->repeat_copy;
        state->repeat[0].bits |=
            ceil_div((tile->transpose ? tile->k_extent : tile->m_extent) & 0xFFFF, FRACTAL_ROWS) << 32;
    }
    load_tile(&in, dst, src, setup, tile);
}

void ascsim_load3d_v2_with_stride(ascsim_site at, ascsim_tensor dst, ascsim_tensor src,
                                  const ascsim_load3d_setup *setup, const ascsim_load3d_tile *tile) {
    instruction in;
    if (load3d_begin(&in, at, "LoadDataWithStride", API_LoadDataWithStride, dst, src))
        load_tile(&in, dst, src, setup, tile);
}

void ascsim_load3d_v2_pro(ascsim_site at, ascsim_tensor dst, ascsim_tensor src,
                          const ascsim_load3d_tile *tile) {
    instruction in;
    if (load3d_begin(&in, at, "LoadData", api_for(dst), dst, src))
        load_tile(&in, dst, src, NULL, tile);
}

static ascsim_load3d_tile unpack_extents(uint64_t word) {
    return (ascsim_load3d_tile){.k_extent = field(word, 0, 16),
                                .m_extent = field(word, 16, 16),
                                .k_start = field(word, 32, 16),
                                .m_start = field(word, 48, 16)};
}

/* The strides come first and have `stride_bits` each; four bytes follow. */
static ascsim_window unpack_window(uint64_t word, int stride_bits) {
    uint64_t rest = word >> 2 * stride_bits;
    return (ascsim_window){.stride_w = field(word, 0, stride_bits),
                           .stride_h = field(word, stride_bits, stride_bits),
                           .width = field(rest, 0, 8),
                           .height = field(rest, 8, 8),
                           .dilation_w = field(rest, 16, 8),
                           .dilation_h = field(rest, 24, 8)};
}

ascsim_load3d_tile ascsim_load3d_unpack_pro(uint64_t ext_config, uint64_t filter_config) {
    ascsim_load3d_tile tile = unpack_extents(ext_config);
    tile.window = unpack_window(filter_config, 8);
    return tile;
}

void ascsim_load3d_bit_mode(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, uint64_t config0,
                            uint64_t config1) {
    ascsim_load3d_tile tile = unpack_extents(config0);
    tile.window = unpack_window(config1, 6);
    tile.window.width += field(config1, 44, 1) * LONG_FILTER;
    tile.window.height += field(config1, 45, 1) * LONG_FILTER;
    tile.transpose = field(config1, 46, 1);
    tile.second_fmatrix = field(config1, 47, 1);
    tile.channels = field(config1, 48, 16);
    instruction in;
    if (load3d_begin(&in, at, "LoadData", API_LoadData_3d_bitmode, dst, src))
        load_tile(&in, dst, src, NULL, &tile);
}
