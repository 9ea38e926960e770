#include "cube/fixture.h"

#include <math.h>

enum {
    NONE,
    ONE,
    BY_COLUMN,
    SCALES_AT = 256
};

typedef struct mode {
    ascsim_quant quant;
    ascsim_dtype from, to;
    int scales;
} mode;

#define MODE(name, value, from, to, scales) {ASCSIM_QUANT_##name, ASCSIM_##from, ASCSIM_##to, scales},
static const mode modes[] = {ASCSIM_QUANT_MODES(MODE)};

typedef struct store_case {
    mode mode;
    ascsim_space to;
    ascsim_store_params params;
    ascsim_fixpipe_setup setup;
    uint32_t matrix_unit, misalignment;
    bool through_registers, shifts, saturate, atomic;
    float slope;
} store_case;

static uint8_t expected[MIRROR_BYTES];

static uint64_t random_word(test_rng *rng) {
    double scale = (double)test_between(rng, -(1 << 20), 1 << 22) / (1 << test_between(rng, 18, 28));
    return test_next(rng) << 32 | ascsim_value_of(ASCSIM_FLOAT, scale).bits;
}

static double clamp(double value, double low, double high) {
    return isnan(value) ? 0 : fmin(fmax(value, low), high);
}

static double shifted(double value, uint64_t word) {
    return clamp(floor(ldexp(value, -(int)(word >> 32 & 15) - 1)), -32768, 32767);
}

static ascsim_value quantised_byte(float value, uint64_t word) {
    double offset = (double)(word >> 37 & 255) - (double)(word >> 37 & 256), low = word >> 46 & 1 ? -128 : 0;
    return (ascsim_value){ASCSIM_UINT8,
                          (uint8_t)(int)clamp(nearbyint(clamp(value, -256, 255)) + offset, low, low + 255)};
}

static float float_of(uint64_t bits) {
    return (float)ascsim_value_number((ascsim_value){ASCSIM_FLOAT, (uint32_t)bits});
}

static ascsim_value converted(const store_case *t, ascsim_value source, uint64_t word) {
    double exact = ascsim_value_number(source);
    if (!t->params.quant && (!t->params.relu || source.dtype == ASCSIM_INT32))
        return exact < 0 && t->params.relu ? ascsim_value_of(source.dtype, 0) : source;
    if (source.dtype == ASCSIM_INT32 && t->shifts && word >> 36 & 1)
        exact = shifted(exact, word);
    float value = (float)exact;
    if (value < 0 && t->params.relu)
        value = t->params.relu == ASCSIM_RELU_PLAIN ? 0 : value * t->slope;
    else if (t->mode.scales)
        value *= float_of(word & ~0x1FFF);
    if (ascsim_dtype_is_integer(t->mode.to))
        return quantised_byte(value, word);
    /* A nudge away from zero makes any tie round that way. */
    return stored_float(t->mode.to, t->mode.to == ASCSIM_HIFLOAT8 ? value * (1 + 0x1p-40) : value,
                        t->saturate && t->params.quant);
}

static size_t destination_index(const store_case *t, uint32_t matrix, uint32_t i, uint32_t j) {
    const ascsim_store_params *p = &t->params;
    uint32_t size = ascsim_dtype_bits(t->mode.to) / 8, width = p->channel_split ? 8 : size == 1 ? 32 : 16;
    if (p->layout != ASCSIM_STORE_NZ)
        return matrix * t->setup.dst_matrix_stride +
               (p->layout == ASCSIM_STORE_ND ? i * p->dst_stride + j : j * p->dst_stride + i);
    uint32_t left = p->n - j / width * width;
    return j / width * p->dst_stride * (p->stride_in_elements ? 1 : 32 / size) +
           i * (left < width ? left : width) + j % width;
}

static void reference(const store_case *t, const mirror *m) {
    const uint8_t *words = m->bytes[t->through_registers ? ASCSIM_FIXPIPE : ASCSIM_L1] + SCALES_AT;
    for (uint32_t matrix = 0; matrix < t->setup.matrices; matrix++) {
        for (uint32_t i = 0; i < t->params.m; i++) {
            for (uint32_t j = 0; j < t->params.n; j++) {
                size_t row = matrix * t->setup.src_matrix_stride * t->matrix_unit +
                             j / 16 * t->params.src_stride + i * t->setup.src_row_stride;
                uint64_t word = t->mode.scales == BY_COLUMN ? ascsim_array_get(words, ASCSIM_UINT64, j).bits
                                                            : t->setup.scale;
                ascsim_value result = converted(
                    t, ascsim_array_get(m->bytes[ASCSIM_L0C], t->mode.from, row * 16 + j % 16), word);
                size_t at = destination_index(t, matrix, i, j);
                if (t->atomic)
                    result = ascsim_value_of(
                        result.dtype, (float)(ascsim_value_number(result) +
                                              number_at(expected + t->misalignment, result.dtype, at)));
                ascsim_array_set(expected + t->misalignment, at, result);
            }
        }
    }
}

static void store(void *argument) {
    const store_case *t = argument;
    ascsim_tensor dst = ascsim_tensor_skip(mirrored(t->to, t->mode.to), t->misalignment),
                  src = mirrored(ASCSIM_L0C, t->mode.from);
    ascsim_fixpipe_setup setup = t->setup;
    if (t->params.relu == ASCSIM_RELU_ONE_SLOPE)
        ascsim_set_fixpipe_slope(HERE, ascsim_value_of(ASCSIM_FLOAT, t->slope));
    if (t->atomic)
        ascsim_set_atomic_add(HERE, t->mode.to);
    if (t->through_registers) {
        ascsim_set_fixpipe_matrices(HERE, setup.matrices, setup.src_matrix_stride, setup.dst_matrix_stride);
        ascsim_set_fixpipe_scale(HERE, setup.scale);
        ascsim_set_fixpipe_tensors(HERE, (ascsim_tensor){0},
                                   ascsim_tensor_skip(mirrored(ASCSIM_FIXPIPE, ASCSIM_UINT64), SCALES_AT),
                                   false);
        ascsim_data_copy_l0c(HERE, dst, src, t->params);
    } else {
        if (t->mode.scales == BY_COLUMN)
            setup.scales = ascsim_tensor_skip(mirrored(ASCSIM_L1, ASCSIM_UINT64), SCALES_AT);
        ascsim_fixpipe(HERE, dst, src, t->params, setup);
    }
    if (t->atomic)
        ascsim_set_atomic_none(HERE);
}

static void choose_shape(test_rng *rng, store_case *t, bool newest) {
    ascsim_store_params *p = &t->params;
    uint32_t size = ascsim_dtype_bits(t->mode.to) / 8;
    p->layout = test_between(rng, ASCSIM_STORE_NZ, newest ? ASCSIM_STORE_DN : ASCSIM_STORE_ND);
    p->m = test_between(rng, 1, 24);
    p->n = test_between(rng, 1, 60);
    t->setup.src_row_stride = p->layout == ASCSIM_STORE_DN ? test_between(rng, 1, 2) : 1;
    p->src_stride = p->m * t->setup.src_row_stride + test_between(rng, 0, 4);
    t->setup.matrices = 1;
    if (p->layout == ASCSIM_STORE_NZ) {
        p->channel_split = t->mode.to == ASCSIM_FLOAT && t->to == ASCSIM_GM && test_chance(rng, 2);
        p->n = whole_units(p->n, p->channel_split ? 8 : 16);
        p->stride_in_elements = newest;
        p->dst_stride = (p->m + test_between(rng, 0, 2)) * (size == 4 ? 2 : 1) * (newest ? 32 / size : 1);
        return;
    }
    bool by_rows = p->layout == ASCSIM_STORE_ND;
    p->dst_stride = (by_rows ? p->n : p->m) + test_between(rng, 0, 9);
    t->setup.matrices = test_between(rng, 1, 2);
    t->setup.src_matrix_stride = test_between(rng, 0, 200 / t->matrix_unit);
    t->setup.dst_matrix_stride = (by_rows ? p->m : p->n) * p->dst_stride + test_between(rng, 0, 5);
    t->misalignment = t->to == ASCSIM_GM && test_chance(rng, 4);
}

static store_case random_case(test_rng *rng, mode chosen, const char *product) {
    bool newest = strcmp(product, "ascend-950") == 0;
    store_case t = {chosen,
                    newest && test_chance(rng, 3) ? ASCSIM_UB : ASCSIM_GM,
                    .params.quant = chosen.quant,
                    .setup.scale = random_word(rng),
                    .matrix_unit = newest ? 1 : 16,
                    .through_registers = !newest && test_chance(rng, 2),
                    .shifts = !newest,
                    .saturate = strcmp(product, "atlas-200i-a2") == 0,
                    .slope = 0.375f};
    if (!chosen.quant)
        t.mode.from = t.mode.to = test_chance(rng, 3) ? ASCSIM_INT32 : ASCSIM_FLOAT;
    t.params.relu =
        test_between(rng, ASCSIM_RELU_NONE, chosen.scales ? ASCSIM_RELU_ONE_SLOPE : ASCSIM_RELU_PLAIN);
    t.atomic = !t.saturate && t.to == ASCSIM_GM && !ascsim_dtype_is_integer(t.mode.to) &&
               ascsim_dtype_bits(t.mode.to) > 8 && test_chance(rng, 4);
    choose_shape(rng, &t, newest);
    fill_numbers(rng, mirror_use(rng, ASCSIM_L0C, MIRROR_BYTES), t.mode.from, MIRROR_BYTES / 4, true);
    uint8_t *words = mirror_use(rng, t.through_registers ? ASCSIM_FIXPIPE : ASCSIM_L1, 1024) + SCALES_AT;
    for (size_t j = 0; j < 64; j++)
        ascsim_array_set(words, j, (ascsim_value){ASCSIM_UINT64, random_word(rng)});
    if (!t.through_registers)
        mirror_use(rng, ASCSIM_FIXPIPE, 0);
    return t;
}

static bool has_mode(const char *product, mode m) {
    if (m.quant == ASCSIM_QUANT_QF322HIF8_PRE_HYBRID || m.quant == ASCSIM_QUANT_VQF322HIF8_PRE_HYBRID)
        return false;
    return strcmp(product, "ascend-950") == 0 || !m.scales || m.to == ASCSIM_INT8 ||
           (m.from == ASCSIM_INT32 && m.to == ASCSIM_HALF);
}

static void hold_against_reference(const char *product) {
    FOR_EACH_TARGET (device, product, "on") {
        test_rng rng = test_seed(7);
        const mirror *m = mirror_start(device);
        int round = 0;
        for (const mode *chosen = modes; chosen < modes + sizeof modes / sizeof *modes; chosen++) {
            for (int left = !has_mode(product, *chosen) ? 0
                            : !chosen->quant            ? 20
                            : chosen->scales            ? 4
                                                        : 8;
                 left > 0; left--) {
                store_case t = random_case(&rng, *chosen, product);
                memcpy(expected, mirror_use(&rng, t.to, MIRROR_BYTES), MIRROR_BYTES);
                reference(&t, m);
                mirror_run(device, store, &t);
                expect_bytes(device, t.to, expected, round++);
            }
        }
    }
}

Test(fixpipe, every_mode_and_layout_matches_a_plain_reference) {
    hold_against_reference("ascend-950");
}

Test(fixpipe, shifts_and_registers_match_a_plain_reference) {
    hold_against_reference("atlas-a2");
}

Test(fixpipe, saturation_matches_a_plain_reference) {
    hold_against_reference("atlas-200i-a2");
}

static void clip_and_subtract(void *argument) {
    (void)argument;
    ascsim_set_fixpipe_clip(HERE, ascsim_value_of(ASCSIM_HALF, 1.5).bits);
    ascsim_set_fixpipe_addend(HERE, mirrored(ASCSIM_L1, ASCSIM_HALF), 8);
    ascsim_data_copy_l0c(HERE, mirrored(ASCSIM_GM, ASCSIM_HALF), mirrored(ASCSIM_L0C, ASCSIM_FLOAT),
                         (ascsim_store_params){32, 8, 8, 8, .quant = ASCSIM_QUANT_F322F16, .relu = 1,
                                               .elementwise = 2, .clip = true});
}

Test(fixpipe, clips_and_then_applies_the_addend) {
    FOR_EACH_TARGET (device, "atlas-200i-a2", "on") {
        test_rng rng = test_seed(8);
        mirror_start(device);
        uint8_t *src = mirror_use(&rng, ASCSIM_L0C, 1024), *addend = mirror_use(&rng, ASCSIM_L1, 512);
        fill_numbers(&rng, src, ASCSIM_FLOAT, 256, false);
        fill_numbers(&rng, addend, ASCSIM_HALF, 256, false);
        mirror_use(&rng, ASCSIM_GM, 512);
        for (size_t i = 0; i < 256; i++) {
            double clipped = ascsim_value_number(
                ascsim_value_of(ASCSIM_HALF, clamp(number_at(src, ASCSIM_FLOAT, i), 0, 1.5)));
            ascsim_array_set(expected, i,
                             ascsim_value_of(ASCSIM_HALF, clipped - number_at(addend, ASCSIM_HALF, i)));
        }
        mirror_run(device, clip_and_subtract, NULL);
        expect_bytes(device, ASCSIM_GM, expected, 0);
    }
}

typedef struct dual_case {
    uint8_t dual_dst, sub_block;
    float source[16 * 64], halves[2][16 * 32];
} dual_case;

static void share_between_vector_cores(void *argument) {
    dual_case *t = argument;
    ascsim_tensor ub = ascsim_local_tensor(HERE, ASCSIM_UB, 256, ASCSIM_FLOAT, 16 * 32);
    if (ascsim_this_core_kind() == ASCSIM_CORE_VECTOR) {
        ascsim_cross_core_wait(HERE, 2, ASCSIM_PIPE_S, 0);
        if (t->dual_dst || ascsim_sub_block_index() == t->sub_block)
            test_peek(t->halves[ascsim_sub_block_index()], ub, sizeof t->halves[0]);
        return;
    }
    ascsim_tensor c = ascsim_local_tensor(HERE, ASCSIM_L0C, 0, ASCSIM_FLOAT, 16 * 64);
    test_poke(c, t->source, sizeof t->source);
    ascsim_fixpipe(HERE, ub, c,
                   (ascsim_store_params){t->dual_dst ? 64 : 32, 16, 16, t->dual_dst == 1 ? 64 : 32,
                                         ASCSIM_STORE_ND, .dual_dst = t->dual_dst, .sub_block = t->sub_block},
                   (ascsim_fixpipe_setup){.matrices = 1});
    ascsim_cross_core_set(HERE, 2, ASCSIM_PIPE_FIX, 0);
}

Test(fixpipe, reaches_the_ub_of_each_vector_core) {
    FOR_EACH_TARGET (device, "ascend-950", "on") {
        for (uint8_t dual = 0; dual <= 2; dual++) {
            dual_case t = {dual, 1};
            for (int row = 0; row < 16; row++)
                for (int column = 0; column < 64; column++)
                    t.source[(column / 16 * 16 + row) * 16 + column % 16] = (float)(row * 100 + column);
            ascsim_launch(HERE, device,
                          &(ascsim_kernel){"share", share_between_vector_cores, ASCSIM_KERNEL_MIX_1_2}, 1,
                          &t);
            expect_clean(device);
            int width = dual == 1 ? 64 : 32;
            for (int half = !dual; half < 2; half++)
                for (int i = 0; i < 16 * 32; i++)
                    cr_assert_eq((int)t.halves[half][i], i / width * 100 + i % width +
                                                             half * (dual == 1   ? 800
                                                                     : dual == 2 ? 32
                                                                                 : 0));
        }
    }
}

typedef struct enhanced_case {
    ascsim_dtype from, to;
    ascsim_bursts bursts;
    ascsim_copy_enhanced enhanced;
} enhanced_case;

enum {
    DEQ = 1,
    VDEQ,
    DEQ8,
    VDEQ8,
    DEQ16,
    VDEQ16,
    DEQ_TENSOR_AT = 24 << 10
};

static void copy_enhanced(void *argument) {
    enhanced_case *t = argument;
    ascsim_tensor ub = mirrored(ASCSIM_UB, t->to);
    t->enhanced.deq_tensor_address = (uintptr_t)ub.data + DEQ_TENSOR_AT;
    ascsim_data_copy_enhanced(HERE, ub, mirrored(ASCSIM_L0C, t->from), t->bursts, &t->enhanced);
}

static ascsim_value dequantised(const enhanced_case *t, ascsim_value source, uint32_t column) {
    int scale = t->enhanced.deq_scale;
    double exact = ascsim_value_number(source);
    uint64_t word = scale % 2 ? t->enhanced.deq_value
                              : ascsim_array_get(expected + DEQ_TENSOR_AT,
                                                 scale == VDEQ ? ASCSIM_UINT16 : ASCSIM_UINT64, column)
                                    .bits;
    if (!scale && t->from == t->to && !t->enhanced.relu)
        return source;
    if (t->to == ASCSIM_INT16 || (scale >= DEQ8 && word >> 36 & 1))
        exact = shifted(exact, word);
    if (scale && t->to != ASCSIM_INT16)
        exact = (float)exact * (scale <= VDEQ
                                    ? (float)ascsim_value_number((ascsim_value){ASCSIM_HALF, (uint16_t)word})
                                    : float_of(word));
    if (exact < 0 && (t->enhanced.relu || ((scale == DEQ8 || scale == DEQ16) && word >> 47 & 1)))
        exact = 0;
    if (ascsim_dtype_bits(t->to) == 8)
        return quantised_byte((float)exact, word | (uint64_t)(scale == DEQ8 && t->to == ASCSIM_INT8) << 46);
    return ascsim_dtype_is_integer(t->to) ? ascsim_value_of(t->to, exact)
                                          : stored_float(t->to, exact, t->to == ASCSIM_HALF);
}

static void enhanced_reference(const enhanced_case *t, const uint8_t *l0c) {
    bool matrix = t->enhanced.block_mode == 1, bytes = ascsim_dtype_bits(t->to) == 8;
    uint32_t rows = t->bursts.length * (matrix ? 16 : 1), mode_of_store = t->enhanced.sid_store_mode;
    uint32_t row_bytes = bytes && mode_of_store != 2 ? 32 : 2 * ascsim_dtype_bits(t->to);
    for (uint32_t burst = 0; burst < t->bursts.count; burst++) {
        uint8_t *dst = expected + burst * (whole_units(rows * row_bytes, 32) + t->bursts.dst_gap * 32) +
                       (bytes && mode_of_store == 1 ? 16 : 0);
        for (uint32_t i = 0; i < rows * 16; i++) {
            size_t at =
                burst * (t->bursts.length + t->bursts.src_gap) * 256 + i / 16 * (matrix ? 16 : 256) + i % 16;
            ascsim_array_set(dst + i / 16 * row_bytes, i % 16,
                             dequantised(t, ascsim_array_get(l0c, t->from, at), burst * 16 + i % 16));
        }
    }
}

Test(data_copy_enhanced, every_scale_matches_a_plain_reference) {
    static const struct {
        ascsim_dtype from, to;
        uint8_t scale;
    } forms[] = {{ASCSIM_FLOAT, ASCSIM_FLOAT},        {ASCSIM_HALF, ASCSIM_HALF},
                 {ASCSIM_INT32, ASCSIM_INT32},        {ASCSIM_FLOAT, ASCSIM_HALF},
                 {ASCSIM_HALF, ASCSIM_HALF, DEQ},     {ASCSIM_INT32, ASCSIM_HALF, DEQ},
                 {ASCSIM_INT32, ASCSIM_HALF, VDEQ},   {ASCSIM_INT32, ASCSIM_INT8, DEQ8},
                 {ASCSIM_INT32, ASCSIM_UINT8, VDEQ8}, {ASCSIM_INT32, ASCSIM_HALF, DEQ16},
                 {ASCSIM_INT32, ASCSIM_HALF, VDEQ16}, {ASCSIM_INT32, ASCSIM_INT16, DEQ16},
                 {ASCSIM_INT32, ASCSIM_INT16, VDEQ16}};
    FOR_EACH_TARGET (device, "atlas-infer-aicore", "on") {
        test_rng rng = test_seed(9);
        mirror_start(device);
        for (int round = 0; round < 39; round++) {
            enhanced_case t = {forms[round % 13].from,
                               forms[round % 13].to,
                               {test_between(&rng, 1, 3), test_between(&rng, 1, 3), test_between(&rng, 0, 2),
                                test_between(&rng, 0, 3)},
                               {test_between(&rng, 1, 2), forms[round % 13].scale, round / 13, 0,
                                round / 13 == 1, random_word(&rng)}};
            uint8_t *l0c = mirror_use(&rng, ASCSIM_L0C, 16 << 10),
                    *ub = mirror_use(&rng, ASCSIM_UB, MIRROR_BYTES);
            fill_numbers(&rng, l0c, t.from, 4096, true);
            for (size_t j = 0; j < 48; j++)
                ascsim_array_set(ub + DEQ_TENSOR_AT, j, (ascsim_value){ASCSIM_UINT64, random_word(&rng)});
            memcpy(expected, ub, MIRROR_BYTES);
            enhanced_reference(&t, l0c);
            mirror_run(device, copy_enhanced, &t);
            expect_bytes(device, ASCSIM_UB, expected, round);
        }
    }
}

static void store_without_setters(void *argument) {
    const store_case *t = argument;
    ascsim_data_copy_l0c(HERE, mirrored(t->to, t->mode.to), mirrored(ASCSIM_L0C, ASCSIM_FLOAT), t->params);
}

static void expect_refusal(const char *product, ascsim_space space, ascsim_dtype to,
                           ascsim_store_params params, const char *rule, const char *fragment) {
    ascsim_device *device = test_device(product);
    test_rng rng = test_seed(1);
    mirror_start(device);
    mirror_use(&rng, ASCSIM_L0C, 4096);
    mirror_use(&rng, space, 4096);
    store_case t = {{.from = ASCSIM_FLOAT, .to = to}, space, params, {1}};
    mirror_run(device, strcmp(rule, "stale-state") == 0 ? store_without_setters : store, &t);
    expect_rule(device, rule, fragment);
    ascsim_device_close(device);
}

Test(fixpipe, mistakes_are_named) {
    const char *a2 = "atlas-a2";
    const ascsim_store_params nd = {16, 16, 16, 16, ASCSIM_STORE_ND};
    expect_refusal(a2, ASCSIM_GM, ASCSIM_HALF, nd, "unsupported-dtype",
                   "set quantPre to QuantMode_t::F322F16");
    expect_refusal(a2, ASCSIM_UB, ASCSIM_FLOAT, nd, "unsupported-api", "l0c-to-ub");
    expect_refusal(a2, ASCSIM_GM, ASCSIM_FLOAT, nd, "stale-state", "call SetFixpipeNz2ndFlag first");
    expect_refusal(a2, ASCSIM_GM, ASCSIM_FLOAT, (ascsim_store_params){24, 16, 16, 32}, "param-range",
                   "not a multiple of 16");
    expect_refusal(a2, ASCSIM_GM, ASCSIM_FLOAT, (ascsim_store_params){16, 16, 16, 16, ASCSIM_STORE_DN},
                   "unsupported-api", "NZ2DN");
    expect_refusal(a2, ASCSIM_GM, ASCSIM_FLOAT, (ascsim_store_params){16, 16, 16, 4096, ASCSIM_STORE_ND},
                   "out-of-bounds", "GM allocation");
    expect_refusal(a2, ASCSIM_GM, ASCSIM_HALF,
                   (ascsim_store_params){16, 16, .quant = ASCSIM_QUANT_QF322F16_PRE}, "unsupported-api",
                   "QF322F16_PRE");
    expect_refusal(a2, ASCSIM_GM, ASCSIM_HALF, (ascsim_store_params){16, 16, .quant = 99}, "param-range",
                   "quantPre is 99");
    expect_refusal("ascend-950", ASCSIM_GM, ASCSIM_FLOAT, (ascsim_store_params){32, 16, 16, 256},
                   "undocumented", "in elements");
    expect_refusal(a2, ASCSIM_GM, ASCSIM_FLOAT, (ascsim_store_params){32, 16, 16, 16, ASCSIM_STORE_ND},
                   "undocumented", "more than once");
    expect_refusal("atlas-train", ASCSIM_GM, ASCSIM_FLOAT, nd, "unsupported-api", "has no Fixpipe");
}
