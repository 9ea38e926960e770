#include "harness.h"

typedef struct image_call {
    ascsim_aipp aipp;
    ascsim_image_crop crop;
} image_call;

enum {
    CHROMA = 4096 /* where the UV plane starts in the source */
};

static void load_image(ascsim_tensor dst, ascsim_tensor src, const void *parameters) {
    image_call p = *(const image_call *)parameters;
    p.aipp.pixels = ascsim_tensor_as(src, ASCSIM_UINT8);
    p.aipp.chroma = ascsim_tensor_at(p.aipp.pixels, CHROMA);
    if (p.aipp.dtype)
        ascsim_set_aipp(HERE, &p.aipp);
    ascsim_load_image(HERE, dst, &p.crop);
}

static int clamp(int value, int low, int high) {
    return value < low ? low : value > high ? high : value;
}

static void swap(int *a, int *b) {
    int held = *a;
    *a = *b;
    *b = held;
}

static void read_pixel(const move_case *t, const image_call *p, size_t x, size_t y, int color[3]) {
    const ascsim_aipp *a = &p->aipp;
    size_t index = y * p->crop.image_width + x;
    const uint8_t *uv = t->source + CHROMA + y / 2 * p->crop.image_width + x / 2 * 2;
    const uint8_t *rgb =
        a->format == ASCSIM_RGB888 ? t->source + index * 3 : t->source + index * 4 + a->swap_ax;
    bool yuv = a->format == ASCSIM_YUV420SP || a->format == ASCSIM_YUV400;
    int in[3];
    for (int i = 0; i < 3; i++)
        in[i] = !yuv ? rgb[i] : !i ? t->source[index] : a->format == ASCSIM_YUV400 ? 0 : uv[i - 1];
    if (yuv ? a->swap_uv : a->swap_rb)
        swap(&in[yuv], &in[2]);
    for (int i = 0; i < 3; i++) {
        int sum = 128;
        for (int j = 0; j < 3; j++)
            sum += a->matrix[i][j] * (in[j] - yuv * a->bias_in[j]);
        color[i] = a->convert_colors ? clamp(sum / 256 + !yuv * a->bias_out[i], 0, 255) : in[i];
    }
}

static uint64_t normalize(const ascsim_aipp *a, size_t channel, int color) {
    if (a->dtype != ASCSIM_HALF)
        return (uint64_t)(a->dtype == ASCSIM_INT8 ? clamp(color - a->mean[channel], -128, 127) : color);
    ascsim_value min = {ASCSIM_HALF, a->min[channel]}, scale = {ASCSIM_HALF, a->scale[channel]};
    ascsim_value shifted = ascsim_value_of(ASCSIM_HALF, color - a->mean[channel] - ascsim_value_number(min));
    return ascsim_value_of(ASCSIM_HALF, ascsim_value_number(shifted) * ascsim_value_number(scale)).bits;
}

/* Lists the index in the crop of each place along one side, -1 for the constant, and returns how many. */
static size_t list_side(int *indexes, uint32_t mode, int before, int size, int after) {
    size_t count = 0;
    for (int i = 0; i < before; i++)
        indexes[count++] = (int[]){-1, 0, i, before - 1 - i}[mode];
    for (int i = 0; i < size; i++)
        indexes[count++] = i;
    for (int i = 0; i < after; i++)
        indexes[count++] = (int[]){-1, size - 1, size - after + i, size - 1 - i}[mode];
    return count;
}

static void expect_image(move_case *t, const image_call *p) {
    const ascsim_aipp *a = &p->aipp;
    const ascsim_image_crop *c = &p->crop;
    int xs[32], ys[32];
    size_t width = list_side(xs, a->pad_mode, (int)c->left, (int)c->width, (int)c->right);
    size_t height =
        list_side(ys, a->pad_mode, (int)c->top, a->single_line ? 1 : (int)c->height, (int)c->bottom);
    size_t padded = a->channel_pad_mode ? 4 : 32 / t->size;
    size_t channels = a->format == ASCSIM_YUV400 && !a->convert_colors ? 1 : 3;
    for (size_t pixel = 0; pixel < width * height; pixel++) {
        int x = xs[pixel % width], color[3];
        read_pixel(t, p, c->x + (size_t)(x < 0 ? 0 : x), c->y + (size_t)ys[pixel / width], color);
        for (size_t i = 0; i < padded; i++) {
            uint64_t bits = x < 0 && i < 4 ? a->pad_bits[i]
                            : i < channels ? normalize(a, i, color[i])
                                           : a->channel_pad_bits;
            memcpy(t->expected + (pixel * padded + i) * t->size, &bits, t->size);
        }
    }
}

static image_call pick_image(move_case *t) {
    static const ascsim_image_format formats[] = {ASCSIM_YUV420SP, ASCSIM_XRGB8888, ASCSIM_RGB888,
                                                  ASCSIM_YUV400};
    ascsim_aipp a = {.format = formats[pick(t, 0, 3)],
                     .dtype = t->dtype,
                     .pad_mode = pick(t, 0, 3),
                     .channel_pad_mode = pick(t, 0, 1),
                     .channel_pad_bits = (uint16_t)pick(t, 0, 0xFFFF),
                     .swap_rb = pick(t, 0, 1),
                     .swap_uv = pick(t, 0, 1),
                     .swap_ax = pick(t, 0, 1),
                     .single_line = !pick(t, 0, 5),
                     .convert_colors = pick(t, 0, 1)};
    test_random_bytes(&t->rng, a.pad_bits, sizeof a.pad_bits);
    test_random_bytes(&t->rng, a.mean, 3);
    test_random_bytes(&t->rng, a.bias_in, 3);
    test_random_bytes(&t->rng, a.bias_out, 3);
    for (int i = 0; i < 9; i++) {
        a.matrix[i / 3][i % 3] = (int16_t)test_between(&t->rng, -150, 300);
        a.min[i % 3] = (uint16_t)pick(t, 0x3000, 0x5000);
        a.scale[i % 3] = (uint16_t)pick(t, 0x1C00, 0x4000);
    }
    uint32_t rows = !a.pad_mode ? 0 : a.single_line ? 1 : 3;
    return (image_call){a,
                        {pick(t, 3, 9), pick(t, 3, 9), 2 * pick(t, 0, 3), 2 * pick(t, 0, 3), 18,
                         pick(t, 0, rows), pick(t, 0, rows), pick(t, 0, 3), pick(t, 0, 3)}};
}

Test(image, formats_and_paddings_match_a_reference) {
    static const ascsim_dtype types[] = {ASCSIM_UINT8, ASCSIM_INT8, ASCSIM_HALF};
    FOR_EACH_TARGET (device, "atlas-infer-aicore", "on") {
        move_case *t = move_open(device, 50);
        for (int round = 0; round < 90; round++) {
            move_prepare(t, ASCSIM_GM, ASCSIM_L1, types[round % 3]);
            image_call p = pick_image(t);
            expect_image(t, &p);
            move_check(t, load_image, &p);
        }
    }
}

Test(image, bad_calls_are_named) {
    image_call p = {{.format = ASCSIM_RGB888, .dtype = ASCSIM_INT8}, {4, 4, 0, 0, 4, 1, 0, 5, 0}};
    expect_finding("ascend-950", ASCSIM_GM, ASCSIM_L1, ASCSIM_INT8, load_image, &p, "unsupported-api",
                   "must be in UB");
    expect_finding("ascend-950", ASCSIM_GM, ASCSIM_UB, ASCSIM_INT8, load_image, &p, "undocumented",
                   "topPadSize");
    expect_finding("atlas-a2", ASCSIM_GM, ASCSIM_L1, ASCSIM_HALF, load_image, &p, "unsupported-dtype",
                   "produces int8");
    p.aipp.pad_mode = ASCSIM_IMAGE_PAD_MIRROR;
    expect_finding("atlas-a2", ASCSIM_GM, ASCSIM_L1, ASCSIM_INT8, load_image, &p, "param-range",
                   "leftPadSize is 5");
    p.aipp.dtype = ASCSIM_NO_TYPE;
    expect_finding("atlas-a2", ASCSIM_GM, ASCSIM_L1, ASCSIM_INT8, load_image, &p, "stale-state",
                   "SetAippFunctions");
}
