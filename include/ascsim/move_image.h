/* AIPP: loading part of an 8-bit image, with colour conversion, normalisation and padding on the way. */
#ifndef ASCSIM_MOVE_IMAGE_H
#define ASCSIM_MOVE_IMAGE_H

#include <ascsim/kernel.h>

ASCSIM_BEGIN_API

typedef enum ascsim_image_format {
    ASCSIM_YUV420SP = 0,
    ASCSIM_XRGB8888 = 1,
    ASCSIM_RGB888 = 4,
    ASCSIM_YUV400 = 9
} ascsim_image_format;

typedef enum ascsim_image_padding {
    ASCSIM_IMAGE_PAD_CONSTANT, /* left and right only */
    ASCSIM_IMAGE_PAD_EDGE,     /* aa|abc */
    ASCSIM_IMAGE_PAD_BLOCK,    /* ab|abc */
    ASCSIM_IMAGE_PAD_MIRROR    /* ba|abc */
} ascsim_image_padding;

/* AippParams, with the image. Values that go into the result are bit patterns of `dtype`. */
typedef struct ascsim_aipp {
    ascsim_tensor pixels, chroma; /* `chroma` is the UV plane of YUV420SP */
    ascsim_image_format format;
    ascsim_dtype dtype;
    uint32_t pad_mode; /* an ascsim_image_padding */
    uint16_t pad_bits[4];
    uint32_t channel_pad_mode; /* 0 fills each pixel up to 32 bytes, 1 to four channels */
    uint16_t channel_pad_bits;
    bool swap_rb, swap_uv, swap_ax, single_line;

    /* int8 is the value less `mean`; half is (value - mean - min) * scale, the last two as bits of half. */
    uint8_t mean[3];
    uint16_t min[3], scale[3];

    /* The matrix is in 256ths. YUV is lessened by `bias_in` before it; RGB gains `bias_out` after it. */
    bool convert_colors;
    int16_t matrix[3][3];
    uint8_t bias_in[3], bias_out[3];
} ascsim_aipp;

/* SetAippFunctions. */
void ascsim_set_aipp(ascsim_site at, const ascsim_aipp *aipp);

/* LoadImageToLocalParams, in pixels. */
typedef struct ascsim_image_crop {
    uint32_t width, height, x, y, image_width;
    uint32_t top, bottom, left, right;
} ascsim_image_crop;

/* LoadImageToLocal: writes the padded crop row by row, each pixel's channels together. */
void ascsim_load_image(ascsim_site at, ascsim_tensor dst, const ascsim_image_crop *crop);

ASCSIM_END_API

#endif
