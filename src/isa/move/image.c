/* AIPP: SetAippFunctions and LoadImageToLocal. */
#include "uop/kinds/image.h"
#include "isa/move/move.h"

#include <string.h>

enum {
    MAX_SIDE = 4095,
    MAX_PAD = 32
};

/* 0 for an unknown format. */
static uint32_t pixel_bytes(ascsim_image_format format) {
    switch (format) {
    case ASCSIM_XRGB8888:
        return 4;
    case ASCSIM_RGB888:
        return 3;
    case ASCSIM_YUV420SP:
    case ASCSIM_YUV400:
        return 1;
    default:
        return 0;
    }
}

void ascsim_set_aipp(ascsim_site at, const ascsim_aipp *aipp) {
    instruction in;
    if (!isa_begin(&in, at, "SetAippFunctions", API_SetAippFunctions, ASCSIM_CORE_BOTH, ASCSIM_PIPE_S))
        return;
    if (!pixel_bytes(aipp->format))
        isa_fault(&in, RULE_PARAM_RANGE, "%s: %d is no AippInputFormat", in.name, (int)aipp->format);
    isa_require_range(&in, "paddingMode", aipp->pad_mode, 0, ASCSIM_IMAGE_PAD_MIRROR);
    isa_require_range(&in, "cPaddingMode", aipp->channel_pad_mode, 0, 1);
    bool planar = aipp->format == ASCSIM_YUV420SP;
    isa_require_place(&in, "the image", aipp->pixels, ASCSIM_GM,
                      planar                            ? 2
                      : aipp->format == ASCSIM_XRGB8888 ? 4
                                                        : 1);
    if (planar && !aipp->chroma.data)
        isa_fault(&in, RULE_PARAM_RANGE, "%s: YUV420SP needs a second tensor, for the UV plane", in.name);
    if (planar)
        isa_require_place(&in, "the UV plane", aipp->chroma, ASCSIM_GM, 2);
    in.core->isa.move.aipp = (aipp_register){*aipp, written_by(&in)};
}

static void require_even(const instruction *in, const char *what, uint32_t value) {
    if (value % 2)
        isa_fault(in, RULE_PARAM_RANGE, "%s: %s is %u, but must be even", in->name, what, value);
}

static void check_crop(const instruction *in, const ascsim_aipp *aipp, const ascsim_image_crop *crop) {
    if (!aipp->single_line)
        isa_require_range(in, "vertSize", crop->height, 2, MAX_SIDE);
    isa_require_range(in, "horizSize", crop->width, 2, MAX_SIDE);
    isa_require_range(in, "srcHorizSize", crop->image_width, 2, MAX_SIDE);
    isa_require_range(in, "horizStartPos", crop->x, 0, MAX_SIDE);
    isa_require_range(in, "vertStartPos", crop->y, 0, MAX_SIDE);
    require_even(in, "horizStartPos", crop->x);
    if (aipp->format == ASCSIM_YUV420SP) {
        require_even(in, "vertStartPos", crop->y);
        require_even(in, "srcHorizSize", crop->image_width);
    }
}

static image_axis padded_axis(const instruction *in, uint32_t mode, const char *before_name, uint32_t before,
                              uint32_t size, const char *after_name, uint32_t after) {
    uint32_t most = mode >= ASCSIM_IMAGE_PAD_BLOCK ? MIN(size, MAX_PAD) : MAX_PAD;
    isa_require_range(in, before_name, before, 0, most);
    isa_require_range(in, after_name, after, 0, most);
    return (image_axis){(int32_t)before, (int32_t)size, (int32_t)after};
}

static void describe_channels(uop_image *op, const ascsim_aipp *aipp) {
    bool yuv = op->pixel_bytes == 1;
    op->channels = aipp->format == ASCSIM_YUV400 && !aipp->convert_colors ? 1 : 3;
    op->padded_channels = aipp->channel_pad_mode ? 4 : BLOCK_BYTES * 8 / ascsim_dtype_bits(aipp->dtype);
    for (int32_t i = 0; i < 3; i++) {
        if (!yuv)
            op->place[i] = (aipp->swap_rb ? 2 - i : i) + (aipp->swap_ax && aipp->format == ASCSIM_XRGB8888);
        else if (i)
            op->place[i] = op->has_chroma ? (i == 1) == aipp->swap_uv : -1;
        op->bias_in[i] = yuv ? aipp->bias_in[i] : 0;
        op->bias_out[i] = yuv ? 0 : aipp->bias_out[i];
        op->mean[i] = aipp->mean[i];
    }
    memcpy(op->matrix, aipp->matrix, sizeof op->matrix);
    memcpy(op->min, aipp->min, sizeof op->min);
    memcpy(op->scale, aipp->scale, sizeof op->scale);
    memcpy(op->pad, aipp->pad_bits, sizeof op->pad);
    op->channel_pad = aipp->channel_pad_bits;
}

static const ascsim_aipp *settings_for(const instruction *in, ascsim_tensor dst) {
    const aipp_register *aipp = &in->core->isa.move.aipp;
    if (!aipp->origin.run)
        isa_fault(in, RULE_STALE_STATE, "%s has no image: call SetAippFunctions first", in->name);
    move_warn_if_stale(in, aipp->origin, "AIPP settings");
    if (dst.dtype != ASCSIM_HALF && dst.dtype != ASCSIM_INT8 && dst.dtype != ASCSIM_UINT8)
        isa_refuse_types(in, in->api, dst.dtype);
    if (dst.dtype != aipp->settings.dtype)
        isa_fault(in, RULE_UNSUPPORTED_DTYPE,
                  "%s: the destination holds %s, but SetAippFunctions produces %s", in->name,
                  ascsim_dtype_name((ascsim_dtype)dst.dtype), ascsim_dtype_name(aipp->settings.dtype));
    return &aipp->settings;
}

void ascsim_load_image(ascsim_site at, ascsim_tensor dst, const ascsim_image_crop *crop) {
    instruction in;
    ascsim_space space = (ascsim_space)this_core(at)->profile->aipp_space;
    if (!isa_begin(&in, at, "LoadImageToLocal", API_LoadImageToLocal,
                   space == ASCSIM_UB ? ASCSIM_CORE_VECTOR : ASCSIM_CORE_CUBE, ASCSIM_PIPE_MTE2))
        return;
    isa_require_types(&in, dst.dtype);
    isa_require_place(&in, "the destination", dst, space, BLOCK_BYTES);
    const ascsim_aipp *aipp = settings_for(&in, dst);
    check_crop(&in, aipp, crop);
    uop_image op = {UOP_HEAD(image),
                    .pixel_bytes = pixel_bytes(aipp->format),
                    .has_chroma = aipp->format == ASCSIM_YUV420SP,
                    .convert_colors = aipp->convert_colors,
                    .pad_mode = aipp->pad_mode,
                    .dtype = aipp->dtype};
    op.across =
        padded_axis(&in, op.pad_mode, "leftPadSize", crop->left, crop->width, "rightPadSize", crop->right);
    op.down = padded_axis(&in, op.pad_mode, "topPadSize", crop->top, aipp->single_line ? 1 : crop->height,
                          "botPadSize", crop->bottom);
    if (op.pad_mode == ASCSIM_IMAGE_PAD_CONSTANT && (crop->top || crop->bottom)) {
        report(
            in.core, RULE_UNDOCUMENTED, at,
            "%s: constant padding is only for the left and the right; topPadSize and botPadSize are ignored",
            in.name);
        op.down.before = op.down.after = 0;
    }
    describe_channels(&op, aipp);
    op.pitch = crop->image_width * op.pixel_bytes;
    op.head.address[1] = (uint64_t)crop->y * op.pitch + (uint64_t)crop->x * op.pixel_bytes;
    op.head.address[2] = (uint64_t)(crop->y / 2) * op.pitch + crop->x;
    ISSUE(&in, &op, dst, aipp->pixels, op.has_chroma ? aipp->chroma : aipp->pixels);
}
