/* The steps that Load3Dv1 and Load3Dv2 share. */
#include "isa/load3d/load3d.h"

bool load3d_begin(instruction *in, ascsim_site at, const char *name, api_id api, ascsim_tensor dst,
                  ascsim_tensor src) {
    if (!isa_begin(in, at, name, api, ASCSIM_CORE_CUBE, ASCSIM_PIPE_MTE1))
        return false;
    isa_require_types(in, src.dtype);
    if (tensor_bits(dst) != tensor_bits(src) || tensor_bits(src) > 32)
        isa_fault(in, RULE_UNSUPPORTED_DTYPE, "%s cannot load %s into %s", name, ascsim_dtype_name(src.dtype),
                  ascsim_dtype_name(dst.dtype));
    isa_require_place(in, "the source", src, ASCSIM_L1, BLOCK_BYTES);
    isa_check_bounds(in, &(ascsim_tensor){src.data, {BLOCK_BYTES}, src.dtype, src.space},
                     device_address(in->core->device, src.data), (byte_span){0, BLOCK_BYTES}, ACCESS_READ);
    if (dst.space == ASCSIM_UB && in->core->profile->load3d_to_ub) {
        isa_require_place(in, "the destination", dst, ASCSIM_UB, BLOCK_BYTES);
        report(in->core, RULE_UNDOCUMENTED, at, "%s into UB is not documented; ascsim lays it out as in L0A",
               name);
    } else {
        isa_require_place(in, "the destination", dst, dst.space == ASCSIM_L0B ? ASCSIM_L0B : ASCSIM_L0A,
                          FRACTAL_BYTES);
    }
    return true;
}

load3d_facts load3d_registers(const instruction *in, ascsim_dtype dtype, bool second) {
    const ascsim_profile *profile = in->core->profile;
    const load3d_state *state = &in->core->isa.load3d;
    return (load3d_facts){.dtype = dtype,
                          .fmatrix = &state->fmatrix[second && profile->second_fmatrix],
                          .boundary = &state->boundary,
                          .repeat = &state->repeat[second && profile->second_padding],
                          .padding = &state->padding[second && profile->second_padding]};
}

static uint32_t output_size(const instruction *in, const char *axis, uint32_t padded, uint32_t filter,
                            uint32_t dilation, uint32_t stride) {
    uint32_t reach = dilation * (filter - 1) + 1;
    if (reach > padded)
        isa_fault(in, RULE_PARAM_RANGE,
                  "%s: the dilated filter's %s is %u, but the padded feature map's is only %u", in->name,
                  axis, reach, padded);
    return (padded - reach) / stride + 1;
}

void load3d_geometry(const instruction *in, uop_img2col *op, const load3d_facts *facts,
                     const ascsim_window *window) {
    isa_require_range(in, "strideW", window->stride_w, 1, 63);
    isa_require_range(in, "strideH", window->stride_h, 1, 63);
    isa_require_range(in, "dilationFilterW", window->dilation_w, 1, UINT8_MAX);
    isa_require_range(in, "dilationFilterH", window->dilation_h, 1, UINT8_MAX);
    uint64_t fmatrix = facts->fmatrix->bits;
    op->width = fmatrix & 0xFFFF;
    op->height = fmatrix >> 16 & 0xFFFF;
    isa_require_range(in, "l1W", op->width, 1, INT16_MAX);
    isa_require_range(in, "l1H", op->height, 1, INT16_MAX);
    op->left = fmatrix >> 32 & 0xFF;
    op->top = fmatrix >> 48 & 0xFF;
    op->bits = ascsim_dtype_bits(facts->dtype);
    op->filter_w = window->width;
    op->filter_h = window->height;
    op->stride_w = window->stride_w;
    op->stride_h = window->stride_h;
    op->dilation_w = window->dilation_w;
    op->dilation_h = window->dilation_h;
    op->out_width = output_size(in, "width", op->left + op->width + (fmatrix >> 40 & 0xFF), op->filter_w,
                                op->dilation_w, op->stride_w);
    op->m.size = op->out_width * output_size(in, "height", op->top + op->height + (fmatrix >> 56),
                                             op->filter_h, op->dilation_h, op->stride_h);
    op->pad = pad_pattern(facts->padding->current.bits, op->bits);
}

static void apply_boundary(const instruction *in, uop_img2col *op, uint64_t boundary, ascsim_tensor src) {
    uint64_t start = ascsim_tensor_address(src);
    if (start >= boundary)
        isa_fault(in, RULE_PARAM_RANGE,
                  "%s: the source starts at byte %" PRIu64 " of L1, outside the boundary of %" PRIu64
                  " bytes",
                  in->name, start, boundary);
    if (boundary % BLOCK_BYTES)
        isa_fault(in, RULE_MISALIGNED, "%s: the boundary of %" PRIu64 " bytes splits a 32-byte block",
                  in->name, boundary);
    op->wrap = (uint32_t)MIN(boundary, 1u << 31);
    op->wrap_offset = (uint32_t)start;
}

void load3d_finish(const instruction *in, uop_img2col *op, load3d_facts *facts, ascsim_tensor dst,
                   ascsim_tensor src, uint32_t boundary_unit) {
    facts->op = op;
    NOTIFY(in->core->device, EVENT_LOAD3D, .pipe = in->pipe, .core = in->core, .site = in->site,
           .name = in->name, .load3d = facts);
    if (!op)
        return;
    pad_register *padding = (pad_register *)facts->padding;
    if (padding->current.bits >> 32 & 3)
        ascsim_not_implemented(in->site, "per-channel padding (bits 33:32 of the pad register)");
    padding->used = true;
    if (facts->boundary->bits)
        apply_boundary(in, op, facts->boundary->bits * boundary_unit, src);
    ISSUE(in, op, dst, src);
}

bool load3d_emits_padding(const uop_img2col *op) {
    uint32_t last_row = (op->m.size / op->out_width - 1) * op->stride_h + (op->filter_h - 1) * op->dilation_h;
    uint32_t last_column = (op->out_width - 1) * op->stride_w + (op->filter_w - 1) * op->dilation_w;
    if (!op->top && !op->left && last_row < op->height && last_column < op->width)
        return false;
    uint32_t step = op->remainder ? op->remainder : 256 / op->bits;
    for (uint32_t i = 0; i < MIN(op->m.extent, UINT16_MAX); i++)
        for (uint32_t j = 0; j < MIN(op->k.extent, UINT16_MAX); j += step)
            if (img2col_source(op, i, j) == IMG2COL_PAD)
                return true;
    return false;
}
