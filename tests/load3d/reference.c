/* Seeded Load3D calls, held against an img2col matrix built here one element at a time. */
#include "base/base.h"
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

enum {
    L1_BYTES = 96 << 10,
    L0_BYTES = 64 << 10,
    SOURCE_AT = 1024,
    UNTOUCHED = 0xCD
};

typedef enum form {
    PLAIN,
    WITH_STRIDE,
    PRO,
    BIT_MODE
} form;

typedef struct trial {
    ascsim_dtype dtype;
    ascsim_space space;
    form form;
    bool v1, nz;
    uint32_t k_unit, dst_stride, boundary;
    ascsim_value pad;
    ascsim_fmatrix map;
    ascsim_load3d_tile tile;
    ascsim_load3d_walk walk;
    ascsim_load3d_repeat repeat;
    uint8_t l1[L1_BYTES], got[L0_BYTES], expected[L0_BYTES];
} trial;

static uint32_t c0_of(const trial *t) {
    return 256 / ascsim_dtype_bits(t->dtype);
}

static uint32_t out_width(const trial *t) {
    const ascsim_window *w = &t->tile.window;
    return (t->map.width + t->map.left + t->map.right - w->dilation_w * (w->width - 1) - 1) / w->stride_w + 1;
}

static uint32_t matrix_rows(const trial *t) {
    const ascsim_window *w = &t->tile.window;
    return out_width(t) *
           ((t->map.height + t->map.top + t->map.bottom - w->dilation_h * (w->height - 1) - 1) / w->stride_h +
            1);
}

static uint32_t matrix_columns(const trial *t) {
    return t->tile.channels * t->tile.window.width * t->tile.window.height;
}

static ascsim_value matrix_element(const trial *t, uint32_t m, uint32_t k) {
    if (k >= matrix_columns(t))
        return (ascsim_value){t->dtype, 0};
    const ascsim_window *w = &t->tile.window;
    uint32_t c0 = c0_of(t), taps = w->width * w->height, plane = k / (taps * c0);
    uint32_t depth = MIN(c0, t->tile.channels - plane * c0), tap = (k - plane * taps * c0) / depth;
    int y = (int)(m / out_width(t) * w->stride_h + tap / w->width * w->dilation_h) - (int)t->map.top;
    int x = (int)(m % out_width(t) * w->stride_w + tap % w->width * w->dilation_w) - (int)t->map.left;
    if (m >= matrix_rows(t) || y < 0 || x < 0 || y >= (int)t->map.height || x >= (int)t->map.width)
        return t->pad;
    size_t index = SOURCE_AT / 32 * c0 + plane * t->map.height * t->map.width * c0 +
                   (y * t->map.width + x) * depth + k % depth;
    return ascsim_array_get(t->l1, t->dtype, t->boundary ? index % (t->boundary / 32 * c0) : index);
}

static uint32_t repeated(uint32_t index, uint32_t start, uint32_t extent, uint32_t times, uint32_t step) {
    return index < extent * times ? start + index / extent * step + index % extent : UINT32_MAX / 2;
}

/* Returns false if the tile does not fit in L0. */
static bool expect_v2(trial *t) {
    uint32_t c0 = c0_of(t), m_times = t->repeat.mode ? 1 : t->repeat.times,
             k_times = t->repeat.mode ? t->repeat.times : 1;
    bool turned = t->space == ASCSIM_L0B || t->tile.transpose;
    uint32_t m = t->tile.m_extent * m_times, k = t->tile.k_extent * k_times;
    uint32_t rows = turned ? k : m, columns = turned ? m : k, down = ceil_div(rows, 16),
             across = ceil_div(columns, c0);
    t->dst_stride = down + (t->nz ? t->dst_stride : 0);
    if (t->dst_stride * across * 512 > L0_BYTES)
        return false;
    for (uint32_t r = 0; r < round_up(rows, turned && c0 == 8 ? 8 : 16); r++)
        for (uint32_t c = 0; c < across * c0; c++) {
            uint32_t fractal =
                t->nz || t->space == ASCSIM_L0B ? c / c0 * t->dst_stride + r / 16 : r / 16 * across + c / c0;
            ascsim_array_set(t->expected, fractal * 16 * c0 + r % 16 * c0 + c % c0,
                             matrix_element(t,
                                            repeated(turned ? c : r, t->tile.m_start, t->tile.m_extent,
                                                     m_times, t->repeat.stride * 16),
                                            repeated(turned ? r : c, t->tile.k_start, t->tile.k_extent,
                                                     k_times, t->repeat.stride * t->k_unit * c0)));
        }
    return true;
}

static void expect_v1(trial *t) {
    uint32_t c0 = c0_of(t), along_m = t->walk.repeat_mode;
    for (uint32_t r = 0; r < t->walk.repeats; r++)
        for (uint32_t i = 0; i < 16; i++)
            for (uint32_t j = 0; j < c0; j++)
                ascsim_array_set(t->expected,
                                 r * t->walk.jump_stride * 16 * c0 +
                                     (t->space == ASCSIM_L0B ? j * 16 + i : i * c0 + j),
                                 matrix_element(t, t->tile.m_start + (along_m ? 16 * r : 0) + i,
                                                t->tile.k_start + (along_m ? 0 : c0 * r) + j));
}

static void load(void *argument) {
    trial *t = argument;
    ascsim_tensor l1 = ascsim_local_tensor(HERE, ASCSIM_L1, 0, ASCSIM_UINT8, L1_BYTES);
    ascsim_tensor dst =
        ascsim_tensor_as(ascsim_local_tensor(HERE, t->space, 0, ASCSIM_UINT8, L0_BYTES), t->dtype);
    ascsim_tensor src = ascsim_tensor_as(ascsim_tensor_skip(l1, SOURCE_AT), t->dtype);
    ascsim_probe_reset_registers();
    test_poke(l1, t->l1, L1_BYTES);
    test_poke(dst, t->got, L0_BYTES);
    ascsim_set_pad_register(HERE, ascsim_pad_register_for(t->pad), false);
    if (t->boundary)
        ascsim_set_load_data_boundary(HERE, t->v1 ? t->boundary / 32 : t->boundary);
    if (t->nz)
        ascsim_set_load_data_repeat_with_stride(HERE, t->repeat, t->dst_stride);
    else if (t->repeat.times != 1)
        ascsim_set_load_data_repeat(HERE, t->repeat);
    ascsim_load3d_setup setup = {.set_fmatrix = true, .fmatrix = t->map};
    const ascsim_load3d_tile *tile = &t->tile;
    const ascsim_window *w = &tile->window;
    uint64_t extents =
        tile->k_extent | tile->m_extent << 16 | (uint64_t)(tile->k_start | tile->m_start << 16) << 32;
    uint64_t filter = w->width | w->height << 8 | w->dilation_w << 16 | w->dilation_h << 24;
    if (t->form >= PRO)
        ascsim_set_fmatrix(HERE, t->map, false);
    if (t->v1) {
        ascsim_load3d_v1(HERE, dst, src, &setup, &t->walk);
    } else if (t->form == PRO) {
        ascsim_load3d_tile unpacked =
            ascsim_load3d_unpack_pro(extents, w->stride_w | w->stride_h << 8 | filter << 16);
        unpacked.channels = tile->channels;
        unpacked.transpose = tile->transpose;
        ascsim_load3d_v2_pro(HERE, dst, src, &unpacked);
    } else if (t->form == BIT_MODE) {
        ascsim_load3d_bit_mode(HERE, dst, src, extents,
                               w->stride_w | w->stride_h << 6 | filter << 12 |
                                   (uint64_t)tile->transpose << 46 | (uint64_t)tile->channels << 48);
    } else {
        (t->form == PLAIN ? ascsim_load3d_v2 : ascsim_load3d_v2_with_stride)(HERE, dst, src, &setup, tile);
    }
    test_peek(t->got, dst, L0_BYTES);
}

static bool supports(const ascsim_profile *p, const char *api, ascsim_dtype dtype) {
    return ascsim_profile_supports(p, api, &dtype, dtype != ASCSIM_NO_TYPE);
}

static void draw_geometry(trial *t, test_rng *rng) {
    ascsim_window *w = &t->tile.window;
    uint32_t *const small[] = {&w->width,    &w->height,     &w->stride_w,
                               &w->stride_h, &w->dilation_w, &w->dilation_h};
    for (size_t i = 0; i < COUNT_OF(small); i++)
        *small[i] = i >= 2 && test_next(rng) % 2 ? 1 : test_between(rng, 1, 3);
    uint32_t *const pads[] = {&t->map.left, &t->map.right, &t->map.top, &t->map.bottom};
    for (size_t i = 0; i < COUNT_OF(pads); i++)
        *pads[i] = test_between(rng, 0, 3);
    t->map.height = test_between(rng, 7, 12);
    t->map.width = test_between(rng, 7, 40);
    uint32_t c0 = c0_of(t), remainder = (c0 == 64 ? 8 : 4) << test_between(rng, 0, 8);
    remainder = remainder < c0 && !t->v1 ? remainder : 0;
    t->tile.channels = c0 * test_between(rng, !remainder, 3) + remainder;
    t->tile.m_start = test_between(rng, 0, matrix_rows(t) - 1);
    t->tile.k_start = test_between(rng, 0, matrix_columns(t) - 1) / c0 * c0;
    t->tile.m_extent = test_next(rng) % 2 ? 16 * test_between(rng, 1, 5) : test_between(rng, 1, 70);
    t->tile.k_extent =
        test_next(rng) % 4 ? c0 * test_between(rng, 1, 7) : matrix_columns(t) - t->tile.k_start;
}

static void draw_walk(trial *t, test_rng *rng) {
    const ascsim_window *w = &t->tile.window;
    uint32_t block = t->tile.k_start / c0_of(t), taps = w->width * w->height, mode = test_next(rng) % 2;
    t->walk = (ascsim_load3d_walk){
        .window = *w,
        .c1_index = block / taps,
        .fetch_filter_w = block % w->width,
        .fetch_filter_h = block % taps / w->width,
        .left_top_w = (int)(t->tile.m_start % out_width(t) * w->stride_w) - (int)t->map.left,
        .left_top_h = (int)(t->tile.m_start / out_width(t) * w->stride_h) - (int)t->map.top,
        .repeat_mode = mode};
    t->walk.jump_stride = mode ? test_between(rng, 1, 4) : 1;
    t->walk.repeats = test_between(rng, 1, mode ? 9 : matrix_columns(t) / c0_of(t) - block);
}

/* Returns false if the product has no such load. */
static bool draw(trial *t, const ascsim_profile *p, bool v1, test_rng *rng) {
    static const ascsim_dtype types[] = {ASCSIM_INT4, ASCSIM_INT8, ASCSIM_HALF, ASCSIM_FLOAT};
    t->dtype = types[test_next(rng) % COUNT_OF(types)];
    t->space = test_next(rng) % 3 ? ASCSIM_L0A : ASCSIM_L0B;
    t->v1 = v1;
    if (!supports(p,
                  v1                       ? "LoadData.3d-v1"
                  : t->space == ASCSIM_L0A ? "LoadData.3d-v2.l0a"
                                           : "LoadData.3d-v2.l0b",
                  t->dtype) ||
        (v1 && t->space == ASCSIM_L0B && t->dtype != ASCSIM_HALF))
        return false;
    t->nz = supports(p, "LoadDataWithStride", t->dtype);
    t->form = v1                   ? PLAIN
              : t->nz              ? (form)test_between(rng, WITH_STRIDE, BIT_MODE)
              : test_next(rng) % 2 ? PLAIN
                                   : PRO;
    t->k_unit = ascsim_profile_number(p, "load3d.repeat_k_blocks");
    t->pad = (ascsim_value){t->dtype, test_next(rng) >> (64 - ascsim_dtype_bits(t->dtype))};
    t->tile.transpose = test_next(rng) % 3 == 0 && supports(p, "LoadData.3d-v2.transposed", t->dtype);
    t->boundary = supports(p, "SetLoadDataBoundary", 0) && test_next(rng) % 5 == 0
                      ? 32 * test_between(rng, 1024, 1100) / (v1 ? 1 : 8) / 32 * 32
                      : 0;
    t->repeat = (ascsim_load3d_repeat){.times = 1};
    if (supports(p, "SetLoadDataRepeat", 0) && test_next(rng) % 2) {
        t->repeat.stride = test_between(rng, 0, 3);
        t->repeat.times = test_between(rng, 1, 3);
        t->repeat.mode = test_next(rng) % 2;
    }
    t->dst_stride = test_between(rng, 0, 2);
    draw_geometry(t, rng);
    memset(t->expected, UNTOUCHED, L0_BYTES);
    if (!v1)
        return expect_v2(t);
    draw_walk(t, rng);
    expect_v1(t);
    return true;
}

static void hold_against_reference(const char *product, bool v1, int rounds) {
    trial *t = NEW(trial, 1);
    FOR_EACH_TARGET (device, product, "off") {
        test_rng rng = test_seed(strlen(product) + v1);
        test_random_bytes(&rng, t->l1, L1_BYTES);
        for (int round = 0; round < rounds; round++) {
            while (!draw(t, ascsim_device_profile(device), v1, &rng))
                ;
            memset(t->got, UNTOUCHED, L0_BYTES);
            test_run(device, load, t);
            expect_clean(device);
            cr_assert(memcmp(t->got, t->expected, L0_BYTES) == 0, "%s, round %d on %s", product, round,
                      ascsim_device_backend(device));
        }
    }
    free(t);
}

Test(load3d, v2_in_every_form_matches_the_reference) {
    hold_against_reference("atlas-a2", false, 300);
    hold_against_reference("ascend-950", false, 300);
    hold_against_reference("atlas-200i-a2", false, 60);
    hold_against_reference("atlas-infer-aicore", false, 40);
    hold_against_reference("kirin-x90", false, 40);
}

Test(load3d, v1_matches_the_reference) {
    hold_against_reference("atlas-infer-aicore", true, 120);
    hold_against_reference("atlas-train", true, 60);
}
