/* Load3Dv1: one fractal of the matrix an iteration. */
#include "isa/load3d/load3d.h"

static void check_walk(const instruction *in, const ascsim_load3d_walk *walk) {
    isa_require_range(in, "filterW", walk->window.width, 1, UINT8_MAX);
    isa_require_range(in, "filterH", walk->window.height, 1, UINT8_MAX);
    isa_require_range(in, "c1Index", walk->c1_index, 0, 4095);
    isa_require_range(in, "fetchFilterW", walk->fetch_filter_w, 0, 254);
    isa_require_range(in, "fetchFilterH", walk->fetch_filter_h, 0, 254);
    isa_require_range(in, "jumpStride", walk->jump_stride, 1, 127);
    isa_require_range(in, "repeatMode", walk->repeat_mode, 0, 1);
    isa_require_range(in, "repeatTime", walk->repeats, 1, UINT8_MAX);
    isa_require_range(in, "cSize", walk->c_size, 0, 1);
    const char *doubt =
        walk->fetch_filter_w >= walk->window.width || walk->fetch_filter_h >= walk->window.height
            ? "fetchFilter lies outside the filter; ascsim counts on into the next row or plane"
        : walk->repeat_mode == 0 && walk->jump_stride > 1
            ? "jumpStride has no documented effect in repeatMode 0; ascsim ignores it"
        : walk->c_size ? "the layout for cSize 1 is not documented; ascsim reads packed pixels of 8 bytes"
                       : NULL;
    if (doubt)
        report(in->core, RULE_UNDOCUMENTED, in->site, "%s: %s", in->name, doubt);
}

static uint32_t first_row(const instruction *in, const uop_img2col *op, const ascsim_load3d_walk *walk) {
    isa_require_range(in, "leftTopW", walk->left_top_w, -(int64_t)op->left, INT16_MAX);
    isa_require_range(in, "leftTopH", walk->left_top_h, -(int64_t)op->top, INT16_MAX);
    uint32_t y = (uint32_t)walk->left_top_h + op->top, x = (uint32_t)walk->left_top_w + op->left;
    if (y % op->stride_h || x % op->stride_w || x / op->stride_w >= op->out_width)
        report(in->core, RULE_UNDOCUMENTED, in->site,
               "%s: leftTop (%d, %d) is not the corner of a window; ascsim rounds down to one", in->name,
               walk->left_top_h, walk->left_top_w);
    return y / op->stride_h * op->out_width + x / op->stride_w;
}

static img2col_axis whole_axis(uint32_t start, uint32_t extent, uint32_t size) {
    return (img2col_axis){start, extent, extent, extent, size, extent};
}

void ascsim_load3d_v1(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, const ascsim_load3d_setup *setup,
                      const ascsim_load3d_walk *walk) {
    instruction in;
    if (!load3d_begin(&in, at, "LoadData", API_LoadData_3d_v1, dst, src))
        return;
    if (dst.space == ASCSIM_L0B && tensor_bits(src) != 16)
        isa_fault(&in, RULE_UNSUPPORTED_DTYPE,
                  "LoadData (3d-v1) into L0B has no documented layout for %s; it takes half",
                  ascsim_dtype_name(src.dtype));
    load3d_apply_setup(&in, setup, src.dtype);
    check_walk(&in, walk);
    load3d_facts facts = load3d_registers(&in, src.dtype, false);
    facts.set_padding = setup->set_padding;
    facts.repeat = NULL;
    if (!setup->set_fmatrix && !facts.fmatrix->bits) {
        load3d_finish(&in, NULL, &facts, dst, src, BLOCK_BYTES);
        return;
    }
    uop_img2col op = {UOP_HEAD(img2col), .transposed = dst.space == ASCSIM_L0B};
    load3d_geometry(&in, &op, &facts, &walk->window);

    /* There is no channel count, so the matrix has as many planes as can be numbered. */
    uint32_t c0 = 256 / op.bits, taps = op.filter_h * op.filter_w, depth = c0;
    uint32_t tap = walk->fetch_filter_h * op.filter_w + walk->fetch_filter_w;
    if (walk->c_size) {
        depth = op.remainder = c0 / 4;
        op.head.address[1] = (uint64_t)walk->c1_index * op.height * op.width * 8;
    } else {
        op.planes = UINT32_MAX / (taps * c0) - 1;
        isa_require_range(&in, "c1Index", walk->c1_index, 0, op.planes / 2);
        tap += walk->c1_index * taps;
    }
    bool along_m = walk->repeat_mode == 1;
    op.m = whole_axis(first_row(&in, &op, walk), FRACTAL_ROWS * (along_m ? walk->repeats : 1), op.m.size);
    op.k =
        whole_axis(tap * depth, c0 * (along_m ? 1 : walk->repeats), taps * (op.planes * c0 + op.remainder));
    op.row_stride = op.column_stride = FRACTAL_BYTES * (along_m ? walk->jump_stride : 1);
    load3d_finish(&in, &op, &facts, dst, src, BLOCK_BYTES);
}
