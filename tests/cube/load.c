#include "cube/fixture.h"

typedef struct load_case {
    ascsim_space to, from;
    ascsim_dtype dtype;
    ascsim_load2d_params v1;
    ascsim_load2d_v2_params v2;
    ascsim_load_transposed_params squares;
} load_case;

static uint8_t expected[MIRROR_BYTES];

static void load_v1(void *argument) {
    const load_case *t = argument;
    ascsim_load2d(HERE, mirrored(t->to, t->dtype), mirrored(t->from, t->dtype), t->v1);
}

static void load_v2(void *argument) {
    const load_case *t = argument;
    ascsim_load2d_v2(HERE, mirrored(t->to, t->dtype), mirrored(t->from, t->dtype), t->v2);
}

static void load_squares(void *argument) {
    const load_case *t = argument;
    ascsim_load_transposed(HERE, mirrored(t->to, t->dtype), mirrored(t->from, t->dtype), t->squares);
}

/* Fills both spaces, starts `expected` as the destination, and returns the source. */
static const uint8_t *prepare(test_rng *rng, const load_case *t) {
    memcpy(expected, mirror_use(rng, t->to, MIRROR_BYTES), MIRROR_BYTES);
    return mirror_use(rng, t->from, MIRROR_BYTES);
}

/* Element (row, column) of a matrix whose fractals are `down` and `across` fractals apart. */
static size_t element(ascsim_dtype dtype, int64_t first, int64_t down, int64_t across, uint32_t row,
                      uint32_t column) {
    uint32_t c0 = 256 / ascsim_dtype_bits(dtype);
    return ((first + row / 16 * down + column / c0 * across) * 16 + row % 16) * c0 + column % c0;
}

Test(load2d, fractals_match_a_plain_reference) {
    static const ascsim_space paths[][2] = {{ASCSIM_L0A, ASCSIM_L1},
                                            {ASCSIM_L0B, ASCSIM_L1},
                                            {ASCSIM_L0A, ASCSIM_GM},
                                            {ASCSIM_L0B, ASCSIM_GM},
                                            {ASCSIM_L1, ASCSIM_GM}};
    FOR_EACH_TARGET (device, "atlas-a2", "on") {
        test_rng rng = test_seed(1);
        mirror_start(device);
        for (int round = 0; round < 20; round++) {
            load_case t = {paths[round % 5][0], paths[round % 5][1], ASCSIM_HALF};
            ascsim_load2d_params p = t.v1 = (ascsim_load2d_params){
                test_between(&rng, 24, 30), test_between(&rng, 0, 8),          test_between(&rng, 0, 3),
                test_between(&rng, 0, 3),   t.from == ASCSIM_L1 && round >= 5, test_chance(&rng, 3)};
            const uint8_t *src = prepare(&rng, &t);
            for (uint32_t r = 0; r < p.repeats; r++) {
                const uint8_t *fractal = src + (p.start_index + (p.backwards ? -r : r) * p.src_stride) * 512;
                for (uint32_t i = 0; i < 256; i++)
                    memcpy(expected + r * (p.dst_gap + 1) * 512 + i * 2,
                           fractal + (p.transpose ? i % 16 * 16 + i / 16 : i) * 2, 2);
            }
            mirror_run(device, load_v1, &t);
            expect_bytes(device, t.to, expected, round);
        }
    }
}

Test(load2d, version_2_matches_a_plain_reference) {
    static const ascsim_dtype types[] = {ASCSIM_FP4_E2M1, ASCSIM_INT8, ASCSIM_HALF, ASCSIM_FLOAT};
    FOR_EACH_TARGET (device, "ascend-950", "on") {
        test_rng rng = test_seed(2);
        mirror_start(device);
        for (int round = 0; round < 24; round++) {
            bool global = round >= 20;
            load_case t = {global ? ASCSIM_L1 : ASCSIM_L0A + test_chance(&rng, 2),
                           global ? ASCSIM_GM : ASCSIM_L1, types[round % 4]};
            uint32_t bits = ascsim_dtype_bits(t.dtype), c0 = 256 / bits;
            ascsim_load2d_v2_params p = {test_between(&rng, 0, 3),
                                         test_between(&rng, 0, 2),
                                         whole_units(test_between(&rng, 1, 3), bits < 16 ? 16 / bits : 1),
                                         whole_units(test_between(&rng, 1, 3), bits == 32 ? 2 : 1),
                                         test_between(&rng, 0, 7),
                                         .transpose = round < 16,
                                         .bit_mode = !global && test_chance(&rng, 2)};
            uint32_t rows = p.m_step * 16, columns = p.k_step * c0;
            p.dst_stride = (p.transpose ? columns : rows) / 16 + test_between(&rng, 0, 2);
            t.v2 = p;
            const uint8_t *src = prepare(&rng, &t);
            for (uint32_t i = 0; i < rows; i++)
                for (uint32_t j = 0; j < columns; j++)
                    ascsim_array_set(
                        expected,
                        element(t.dtype, 0, 1, p.dst_stride, p.transpose ? j : i, p.transpose ? i : j),
                        ascsim_array_get(
                            src, t.dtype,
                            element(t.dtype, p.k_start * p.src_stride + p.m_start, 1, p.src_stride, i, j)));
            mirror_run(device, load_v2, &t);
            expect_bytes(device, t.to, expected, round);
        }
    }
}

static void hold_squares_against_reference(const char *product, bool v2) {
    static const ascsim_dtype types[] = {ASCSIM_INT8, ASCSIM_BFLOAT16, ASCSIM_INT32, ASCSIM_INT4};
    FOR_EACH_TARGET (device, product, "on") {
        test_rng rng = test_seed(3);
        mirror_start(device);
        for (int round = 0; round < 12; round++) {
            load_case t = {ASCSIM_L0B, ASCSIM_L1, types[round % (v2 ? 3 : 4)]};
            uint32_t bits = ascsim_dtype_bits(t.dtype), side = bits < 16 ? 256 / bits : 16,
                     parts = side * side * bits / 4096;
            bool interleaved = test_chance(&rng, 2);
            ascsim_load_transposed_params p = t.squares =
                (ascsim_load_transposed_params){test_between(&rng, 6, 8),
                                                test_between(&rng, 1, 4),
                                                test_between(&rng, 0, 2),
                                                interleaved ? 0 : parts + test_between(&rng, -1, 1),
                                                interleaved ? test_between(&rng, 3, 5) : 0,
                                                v2 ? test_between(&rng, 0, 3) : 0,
                                                test_chance(&rng, 3),
                                                v2};
            const uint8_t *src = prepare(&rng, &t);
            for (uint32_t r = 0; r < p.repeats; r++) {
                uint32_t first = (p.start_index + (p.backwards ? -r : r) * p.src_stride) * (v2 ? 1 : parts);
                for (uint32_t i = 0; i < side * side; i++)
                    ascsim_array_set(expected,
                                     element(t.dtype, r * (p.dst_gap + 1), p.dst_part_gap + 1,
                                             p.dst_part_gap + 1, i / side, i % side),
                                     ascsim_array_get(src, t.dtype,
                                                      element(t.dtype, first, p.src_part_gap + 1,
                                                              p.src_part_gap + 1, i % side, i / side)));
            }
            mirror_run(device, load_squares, &t);
            expect_bytes(device, t.to, expected, round);
        }
    }
}

Test(load_transposed, squares_match_a_plain_reference) {
    hold_squares_against_reference("atlas-a2", false);
}

Test(load_transposed, version_2_counts_fractals) {
    hold_squares_against_reference("ascend-950", true);
}

static void load_sparse(void *argument) {
    (void)argument;
    ascsim_tensor l1 = mirrored(ASCSIM_L1, ASCSIM_INT8);
    ascsim_load_sparse(HERE, ascsim_tensor_skip(mirrored(ASCSIM_L0B, ASCSIM_INT8), 1024), l1,
                       ascsim_tensor_as(ascsim_tensor_skip(l1, 4096), ASCSIM_UINT8), 1, 3);
}

Test(load_sparse, indexes_go_beside_their_fractals) {
    FOR_EACH_TARGET (device, "atlas-a2", "on") {
        test_rng rng = test_seed(4);
        const mirror *m = mirror_start(device);
        const uint8_t *src = prepare(&rng, &(load_case){ASCSIM_L0B, ASCSIM_L1});
        mirror_use(&rng, ASCSIM_L0B_MX, 1024);
        memcpy(expected + 1024, src + 512, 3 * 512);
        mirror_run(device, load_sparse, NULL);
        expect_bytes(device, ASCSIM_L0B, expected, 0);
        cr_assert_arr_eq(m->bytes[ASCSIM_L0B_MX] + 256, src + 4096 + 128, 3 * 128);
    }
}

static void load_scales(void *argument) {
    (void)argument;
    ascsim_load_mx_scales(HERE, ascsim_local_tensor(HERE, ASCSIM_L0A, 2048, ASCSIM_FP4_E2M1, 1024),
                          mirrored(ASCSIM_L1, ASCSIM_FP8_E8M0), (ascsim_mx_scale_params){1, 2, 3, 4, 7, 5});
}

Test(load_mx_scales, scales_go_to_a_sixteenth_of_the_address) {
    FOR_EACH_TARGET (device, "ascend-950", "on") {
        test_rng rng = test_seed(5);
        mirror_start(device);
        const uint8_t *src = mirror_use(&rng, ASCSIM_L1, 2048);
        memcpy(expected, mirror_use(&rng, ASCSIM_L0A_MX, 1024), 1024);
        for (int x = 0; x < 3; x++)
            memcpy(expected + 128 + x * 5 * 32, src + ((1 + x) * 7 + 2) * 32, 4 * 32);
        mirror_run(device, load_scales, NULL);
        expect_bytes(device, ASCSIM_L0A_MX, expected, 0);
    }
}

static void broadcast(void *argument) {
    (void)argument;
    ascsim_broadcast_to_l0c(HERE, mirrored(ASCSIM_L0C, ASCSIM_FLOAT), mirrored(ASCSIM_UB, ASCSIM_FLOAT), 2, 3,
                            1, 2);
}

Test(broadcast_to_l0c, each_16_elements_fill_a_fractal) {
    FOR_EACH_TARGET (device, "atlas-infer-aicore", "on") {
        test_rng rng = test_seed(6);
        mirror_start(device);
        const uint8_t *src = prepare(&rng, &(load_case){ASCSIM_L0C, ASCSIM_UB});
        for (int burst = 0; burst < 2; burst++)
            for (int row = 0; row < 3 * 16; row++)
                memcpy(expected + burst * 5 * 1024 + row * 64, src + burst * (3 * 64 + 32) + row / 16 * 64,
                       64);
        mirror_run(device, broadcast, NULL);
        expect_bytes(device, ASCSIM_L0C, expected, 0);
    }
}

static void expect_refusal(const char *product, void (*load)(void *), load_case t, const char *rule,
                           const char *fragment) {
    ascsim_device *device = test_device(product);
    test_rng rng = test_seed(1);
    mirror_start(device);
    prepare(&rng, &t);
    mirror_run(device, load, &t);
    expect_rule(device, rule, fragment);
    ascsim_device_close(device);
}

Test(load2d, mistakes_are_named) {
    const char *a2 = "atlas-a2", *nz = "ascend-950";
    expect_refusal(a2, load_v1, (load_case){ASCSIM_L0A, ASCSIM_L1, ASCSIM_HALF, {0, 256, 1}}, "param-range",
                   "repeatTimes is 256");
    expect_refusal(a2, load_v1, (load_case){ASCSIM_L0A, ASCSIM_L1, ASCSIM_INT8, {0, 1, 1, 0, true}},
                   "unsupported-dtype", "16-bit");
    expect_refusal(a2, load_v1, (load_case){ASCSIM_L0A, ASCSIM_GM, ASCSIM_HALF, {0, 1, 1, 0, true}},
                   "unsupported-api", "cannot transpose");
    expect_refusal(a2, load_v1, (load_case){ASCSIM_L0A, ASCSIM_UB, ASCSIM_HALF, {0, 1}}, "unsupported-api",
                   "no path from UB to L0A");
    expect_refusal(a2, load_v1, (load_case){ASCSIM_L1, ASCSIM_GM, ASCSIM_HALF, {1, 3, 1, .backwards = true}},
                   "out-of-bounds", "reads bytes -512..");
    expect_refusal(a2, load_v2, (load_case){ASCSIM_L0A, ASCSIM_L1, ASCSIM_HALF}, "unsupported-api", "2d-v2");
    expect_refusal(nz, load_v1, (load_case){ASCSIM_L0A, ASCSIM_GM, ASCSIM_HALF, {0, 1}}, "unsupported-api",
                   "gm-to-l0");
    expect_refusal(nz, load_v1, (load_case){ASCSIM_L0A, ASCSIM_L1, ASCSIM_HALF, {2, 2, 3}}, "undocumented",
                   "from fractal 6");
    expect_refusal(nz, load_v2,
                   (load_case){ASCSIM_L0A, ASCSIM_L1, ASCSIM_INT8, .v2 = {0, 0, 3, 1, .transpose = true}},
                   "param-range", "not a multiple of 2");
    expect_refusal(nz, load_squares, (load_case){ASCSIM_L0A, ASCSIM_L1, ASCSIM_HALF}, "unsupported-api",
                   "l0a");
}
