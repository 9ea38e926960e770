/* Image preprocessing: each pixel of the padded result comes from one pixel of an 8-bit crop.
 * Operands: destination, the crop's first pixel, and its first pair of chroma bytes. */
#ifndef UOP_KINDS_IMAGE_H
#define UOP_KINDS_IMAGE_H

#include "numeric/convert.h"
#include "uop/uop.h"

enum {
    IMAGE_PAD_CONSTANT,
    IMAGE_PAD_EDGE,
    IMAGE_PAD_BLOCK,
    IMAGE_PAD_MIRROR
};

typedef struct image_axis {
    int32_t before, size, after;
} image_axis;

typedef struct uop_image {
    uop head;
    image_axis across, down;
    uint32_t pitch, pixel_bytes; /* of the source; a row of chroma has the same pitch, and serves two rows */
    uint32_t has_chroma, convert_colors, pad_mode, dtype;
    uint32_t channels, padded_channels; /* of the result */
    int32_t place[3];                   /* of each channel in its pixel or chroma pair; -1 if it is absent */
    int32_t bias_in[3], bias_out[3], mean[3];
    int16_t matrix[9];
    uint16_t min[3], scale[3], pad[4], channel_pad;
} uop_image;

/* The index in the crop that position `at` of the result shows, or -1 for the constant. */
static inline int32_t image_source_index(image_axis axis, uint32_t mode, int32_t at) {
    int32_t index = at - axis.before;
    if (index >= 0 && index < axis.size)
        return index;
    switch (mode) {
    case IMAGE_PAD_EDGE:
        return index < 0 ? 0 : axis.size - 1;
    case IMAGE_PAD_BLOCK:
        return index < 0 ? at : index - axis.after;
    case IMAGE_PAD_MIRROR:
        return index < 0 ? -1 - index : 2 * axis.size - 1 - index;
    default:
        return -1;
    }
}

static inline int32_t image_clamp(int32_t value, int32_t low, int32_t high) {
    return value < low ? low : value > high ? high : value;
}

static inline int32_t image_read(GLOBAL const uint8_t *memory, const uop_image *op, uint32_t x, uint32_t y,
                                 uint32_t channel) {
    if (op->place[channel] < 0)
        return 0;
    if (channel && op->has_chroma)
        return memory[op->head.address[2] + (uint64_t)(y / 2) * op->pitch + (x & ~1U) + op->place[channel]];
    return memory[op->head.address[1] + (uint64_t)y * op->pitch + (uint64_t)x * op->pixel_bytes +
                  op->place[channel]];
}

static inline int32_t image_color(GLOBAL const uint8_t *memory, const uop_image *op, uint32_t x, uint32_t y,
                                  uint32_t channel) {
    if (!op->convert_colors)
        return image_read(memory, op, x, y, channel);
    int32_t sum = 128;
    for (uint32_t i = 0; i < 3; i++)
        sum += (image_read(memory, op, x, y, i) - op->bias_in[i]) * op->matrix[channel * 3 + i];
    return image_clamp(sum / 256 + op->bias_out[channel], 0, 255);
}

static inline uint32_t image_normalize(const uop_image *op, uint32_t channel, int32_t color) {
    int32_t centered = color - op->mean[channel];
    if (op->dtype != ASCSIM_HALF)
        return (uint32_t)(op->dtype == ASCSIM_INT8 ? image_clamp(centered, -128, 127) : color);
    uint32_t shifted = (uint32_t)from_float(ASCSIM_HALF, (float)centered - half_to_float(op->min[channel]),
                                            ASCSIM_ROUND_RINT, false);
    return (uint32_t)from_float(ASCSIM_HALF, half_to_float(shifted) * half_to_float(op->scale[channel]),
                                ASCSIM_ROUND_RINT, false);
}

static inline uint32_t image_extent(image_axis axis) {
    return (uint32_t)(axis.before + axis.size + axis.after);
}

static inline void image_run(GLOBAL uint8_t *memory, const uop_image *op, uint32_t lane, uint32_t lanes) {
    uint32_t width = image_extent(op->across), bits = ascsim_dtype_bits((ascsim_dtype)op->dtype);
    FOR_EACH_LANE (pixel, (uint64_t)width * image_extent(op->down)) {
        int32_t x = image_source_index(op->across, op->pad_mode, (int32_t)(pixel % width));
        int32_t y = image_source_index(op->down, op->pad_mode, (int32_t)(pixel / width));
        for (uint32_t channel = 0; channel < op->padded_channels; channel++) {
            uint32_t value = op->channel_pad;
            if (x < 0 || y < 0)
                value = channel < 4 ? op->pad[channel] : value;
            else if (channel < op->channels)
                value =
                    image_normalize(op, channel, image_color(memory, op, (uint32_t)x, (uint32_t)y, channel));
            store_element(memory + op->head.address[0], bits, pixel * op->padded_channels + channel, value);
        }
    }
}

#endif
