#include "uop/kinds/image.h"
#include "backend/cpu/simd/runs.h"
#include "uop/kinds/fill.h"

/* The first four channels of a pixel are worked out together, as the lanes of a vector. */
typedef int32_t channels __attribute__((vector_size(16)));
typedef float float_channels __attribute__((vector_size(16)));

typedef struct pixel_rule {
    channels mean, bias_out, matrix[3]; /* the matrix by column */
    float_channels min, scale;
    uint64_t kept, padding; /* the bits of the four that are channels of the image, and what the rest hold */
    uint64_t constant;
} pixel_rule;

#if defined(__AVX2__)
#define pack_halves(floats) ((uint64_t)_mm_cvtsi128_si64(_mm_cvtps_ph(floats, _MM_FROUND_TO_NEAREST_INT)))
#define unpack_halves(halves) ((float_channels)_mm_cvtph_ps(_mm_cvtsi64_si128((int64_t)(halves))))
#else
#define pack_halves(floats) vget_lane_u64(vreinterpret_u64_f16(vcvt_f16_f32(floats)), 0)
#define unpack_halves(halves) ((float_channels)vcvt_f32_f16(vcreate_f16(halves)))
#endif

ALWAYS_INLINE channels clamp_channels(channels value, int32_t low, int32_t high) {
    channels below = value<low, above = value> high;
    return (value & ~below & ~above) | (low & below) | (high & above);
}

ALWAYS_INLINE uint64_t convert_pixel(const uint8_t *memory, const uop_image *op, const pixel_rule *rule,
                                     uint32_t x, uint32_t y) {
    channels color = {image_read(memory, op, x, y, 0), image_read(memory, op, x, y, 1),
                      image_read(memory, op, x, y, 2)};
    if (op->convert_colors) {
        channels sum = 128 + (color[0] - op->bias_in[0]) * rule->matrix[0] +
                       (color[1] - op->bias_in[1]) * rule->matrix[1] +
                       (color[2] - op->bias_in[2]) * rule->matrix[2];
        color = clamp_channels(sum / 256 + rule->bias_out, 0, 255);
    }
    if (op->dtype == ASCSIM_HALF) {
        float_channels shifted = __builtin_convertvector(color - rule->mean, float_channels) - rule->min;
        return pack_halves(unpack_halves(pack_halves(shifted)) * rule->scale);
    }
    if (op->dtype == ASCSIM_INT8)
        color = clamp_channels(color - rule->mean, -128, 127) & 255;
    return (uint64_t)(color[0] | color[1] << 8 | color[2] << 16);
}

/* Returns false if the factors could make a NaN. */
static bool make_rule(pixel_rule *rule, const uop_image *op, uint32_t bits) {
    *rule = (pixel_rule){.kept = low_bits(op->channels * bits)};
    rule->padding = fill_pattern(op->channel_pad, bits) & ~rule->kept;
    for (uint32_t i = 0; i < 4; i++)
        rule->constant |= (op->pad[i] & low_bits(bits)) << (i * bits);
    for (int i = 0; i < 3; i++) {
        if ((op->min[i] & 0x7FFF) >= 0x7800 || (op->scale[i] & 0x7FFF) >= 0x7C00)
            return false;
        rule->mean[i] = op->mean[i];
        rule->bias_out[i] = op->bias_out[i];
        rule->min[i] = half_to_float(op->min[i]);
        rule->scale[i] = half_to_float(op->scale[i]);
        for (int column = 0; column < 3; column++)
            rule->matrix[column][i] = op->matrix[i * 3 + column];
    }
    return true;
}

FAST_PATH(image) {
    const uop_image op = *(const uop_image *)head;
    const uint32_t bits = ascsim_dtype_bits((ascsim_dtype)op.dtype), pitch = op.padded_channels * bits / 8;
    const int32_t width = (int32_t)image_extent(op.across), height = (int32_t)image_extent(op.down);
    uint8_t *dst = memory + head->address[0];
    pixel_rule rule;
    if (!make_rule(&rule, &op, bits))
        return false;
    if (op.padded_channels > 4)
        fill_bytes(dst, fill_pattern(op.channel_pad, bits), (size_t)width * height * pitch);
    for (int32_t row = 0; row < height; row++) {
        int32_t y = image_source_index(op.down, op.pad_mode, row);
        for (int32_t column = 0; column < width; column++, dst += pitch) {
            int32_t x = image_source_index(op.across, op.pad_mode, column);
            uint64_t pixel = rule.constant;
            if (x >= 0 && y >= 0)
                pixel =
                    (convert_pixel(memory, &op, &rule, (uint32_t)x, (uint32_t)y) & rule.kept) | rule.padding;
            store_element(dst, bits * 4, 0, pixel);
        }
    }
    return true;
}
