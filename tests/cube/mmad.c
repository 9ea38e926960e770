#include "cube/fixture.h"

#include <math.h>

typedef struct mmad_family {
    const char *product;
    ascsim_dtype a, b, c;
    ascsim_mmad_form form;
    int hf32_bits;
} mmad_family;

typedef struct mmad_case {
    mmad_family family;
    ascsim_mmad_params params;
    bool bias_operand, ties_to_zero;
    const mirror *mirror;
} mmad_case;

static bool is_product(const mmad_case *t, const char *id) {
    return strcmp(t->family.product, id) == 0;
}

static bool is_gemv(const mmad_case *t) {
    return t->params.m == 1 && t->family.form != ASCSIM_MMAD_SPARSE &&
           !(t->params.disable_gemv && is_product(t, "ascend-950"));
}

static size_t left_index(const mmad_case *t, uint32_t i, uint32_t d) {
    uint32_t c0 = 256 / ascsim_dtype_bits(t->family.a);
    bool padded = t->params.k_direction_align && c0 == 8 && is_product(t, "atlas-a2");
    if (is_gemv(t))
        return d;
    if (is_product(t, "ascend-950"))
        return (d / c0 * whole_units(t->params.m, 16) + i) * c0 + d % c0;
    return i / 16 * 16 * whole_units(t->params.k, padded ? 16 : c0) + (d / c0 * 16 + i % 16) * c0 + d % c0;
}

static size_t right_index(const mmad_case *t, uint32_t j, uint32_t d) {
    uint32_t c0 = 256 / ascsim_dtype_bits(t->family.b);
    return (d / c0 * whole_units(t->params.n, 16) + j) * c0 + d % c0;
}

static double hf32(const mmad_case *t, double value) {
    if (!isfinite(value) || value == 0)
        return value;
    int unit = (ilogb(value) < -126 ? -126 : ilogb(value)) - t->family.hf32_bits;
    double steps = ldexp(fabs(value), -unit);
    return copysign(ldexp(t->ties_to_zero ? ceil(steps - 0.5) : nearbyint(steps), unit), value);
}

static float factor(const mmad_case *t, bool left, uint32_t line, uint32_t d) {
    double value = left ? number_at(t->mirror->bytes[ASCSIM_L0A], t->family.a, left_index(t, line, d))
                        : number_at(t->mirror->bytes[ASCSIM_L0B], t->family.b, right_index(t, line, d));
    if (t->family.form == ASCSIM_MMAD_MX) {
        size_t index = left && is_gemv(t)
                           ? d / 32
                           : (line / 16 * (t->params.k / 64) + d / 64) * 32 + line % 16 * 2 + d / 32 % 2;
        value *= number_at(t->mirror->bytes[left ? ASCSIM_L0A_MX : ASCSIM_L0B_MX], ASCSIM_FP8_E8M0, index);
    }
    return (float)(t->family.hf32_bits ? hf32(t, value) : value);
}

static double sparse_sum(const mmad_case *t, uint32_t i, uint32_t j) {
    double sum = 0;
    for (uint32_t d = 0; d < t->params.k / 2; d++) {
        size_t at = right_index(t, j, d);
        uint32_t index = t->mirror->bytes[ASCSIM_L0B_MX][at / 4] >> (at % 4 * 2) & 3;
        sum += factor(t, true, i, d / 2 * 4 + d % 2 + index) * factor(t, false, j, d);
    }
    return sum;
}

static void reference(const mmad_case *t, uint8_t *c) {
    static float left[48][256], right[80][256];
    const ascsim_mmad_params *p = &t->params;
    bool saturate =
        is_product(t, "atlas-infer-aicore") || is_product(t, "atlas-train") || is_product(t, "atlas-200i-a2");
    for (uint32_t d = 0; d < p->k && p->form != ASCSIM_MMAD_SPARSE; d++) {
        for (uint32_t i = 0; i < p->m; i++)
            left[i][d] = factor(t, true, i, d);
        for (uint32_t j = 0; j < p->n; j++)
            right[j][d] = factor(t, false, j, d);
    }
    for (uint32_t i = 0; i < p->m; i++) {
        for (uint32_t j = 0; j < p->n; j++) {
            size_t at = (j / 16 * whole_units(p->m, 16) + i) * 16 + j % 16;
            const uint8_t *bias = t->mirror->bytes[ASCSIM_BIAS] + (t->bias_operand ? 64 : 0);
            double exact = p->start == ASCSIM_FROM_C      ? number_at(c, t->family.c, at)
                           : p->start == ASCSIM_FROM_BIAS ? number_at(bias, t->family.c, j)
                                                          : 0;
            float chain = (float)exact;
            for (uint32_t d = 0; d < p->k && p->form != ASCSIM_MMAD_SPARSE; d++) {
                exact += (double)left[i][d] * right[j][d];
                chain = fmaf(left[i][d], right[j][d], chain);
            }
            exact += p->form == ASCSIM_MMAD_SPARSE ? sparse_sum(t, i, j) : 0;
            ascsim_array_set(c, at,
                             ascsim_dtype_is_integer(t->family.c)
                                 ? ascsim_value_of(t->family.c, exact)
                                 : stored_float(t->family.c, chain, saturate));
        }
    }
}

static void multiply(void *argument) {
    const mmad_case *t = argument;
    ascsim_tensor a = mirrored(ASCSIM_L0A, t->family.a), b = mirrored(ASCSIM_L0B, t->family.b),
                  c = mirrored(ASCSIM_L0C, t->family.c);
    if (t->family.hf32_bits) {
        ascsim_set_hf32(HERE, true);
        ascsim_set_hf32_rounding(HERE, t->ties_to_zero);
    }
    if (t->bias_operand)
        ascsim_mmad_bias(HERE, c, a, b, ascsim_tensor_skip(mirrored(ASCSIM_BIAS, t->family.c), 64),
                         t->params);
    else
        ascsim_mmad(HERE, c, a, b, t->params);
}

static void use_numbers(test_rng *rng, ascsim_space space, ascsim_dtype dtype, uint32_t count, bool special) {
    fill_numbers(rng, mirror_use(rng, space, count * ascsim_dtype_bits(dtype) / 8), dtype, count, special);
}

static void use_side_buffers(test_rng *rng, const mmad_case *t, bool special) {
    for (ascsim_space space = ASCSIM_L0A_MX; t->family.form == ASCSIM_MMAD_MX && space <= ASCSIM_L0B_MX;
         space++) {
        uint8_t *scales = mirror_use(rng, space, 1024);
        for (int i = 0; i < 1024; i++)
            scales[i] = special && test_chance(rng, 16) ? -(scales[i] % 2) : 120 + scales[i] % 16;
    }
    if (t->family.form == ASCSIM_MMAD_SPARSE) {
        uint8_t *indexes = mirror_use(rng, ASCSIM_L0B_MX, 4096);
        for (int i = 0; i < 4096; i++)
            indexes[i] &= ~(indexes[i] >> 1 & 0x55);
    }
}

static mmad_case random_case(test_rng *rng, const mirror *m, mmad_family family) {
    mmad_case t = {family, .ties_to_zero = test_chance(rng, 2), .mirror = m};
    uint32_t bits = ascsim_dtype_bits(family.a);
    uint32_t unit = family.form == ASCSIM_MMAD_MX       ? 64
                    : family.form == ASCSIM_MMAD_SPARSE ? 4
                    : bits == 4                         ? 2
                                                        : 1;
    bool has_table = !is_product(&t, "atlas-infer-aicore") && !is_product(&t, "atlas-train");
    ascsim_mmad_params p = t.params = (ascsim_mmad_params){
        .m = test_chance(rng, 5) ? 1 : test_between(rng, 1, 40),
        .n = test_chance(rng, 3) ? 16 * test_between(rng, 1, 4) : test_between(rng, 1, 70),
        .k = whole_units(test_between(rng, 1, bits > 8 ? 50 : 150), unit),
        .start = test_between(rng, ASCSIM_FROM_ZERO, has_table ? ASCSIM_FROM_BIAS : ASCSIM_FROM_C),
        .form = family.form,
        .k_direction_align = test_chance(rng, 2),
        .disable_gemv = test_chance(rng, 2)};
    t.bias_operand = p.start == ASCSIM_FROM_BIAS && family.a != ASCSIM_INT4 && test_chance(rng, 2);
    bool special = test_chance(rng, 2);
    uint32_t rows = whole_units(p.m, 16), columns = whole_units(p.n, 16),
             depth = whole_units(p.k, 512 / bits);
    use_numbers(rng, ASCSIM_L0A, family.a, rows * depth, special);
    use_numbers(rng, ASCSIM_L0B, family.b, columns * depth, special);
    use_numbers(rng, ASCSIM_L0C, family.c, rows * columns, special);
    if (has_table)
        use_numbers(rng, ASCSIM_BIAS, family.c, 128, special);
    use_side_buffers(rng, &t, special);
    return t;
}

static void hold_against_reference(mmad_family family, int rounds) {
    static uint8_t expected[MIRROR_BYTES];
    FOR_EACH_TARGET (device, family.product, "on") {
        test_rng rng = test_seed(family.a * 100 + family.c);
        const mirror *m = mirror_start(device);
        for (int round = 0; round < rounds; round++) {
            mmad_case t = random_case(&rng, m, family);
            memcpy(expected, m->bytes[ASCSIM_L0C], MIRROR_BYTES);
            reference(&t, expected);
            mirror_run(device, multiply, &t);
            expect_bytes(device, ASCSIM_L0C, expected, round);
        }
    }
}

#define FAMILY(name, product, a, b, c, ...)                                                                  \
    Test(mmad, name) {                                                                                       \
        hold_against_reference((mmad_family){product, ASCSIM_##a, ASCSIM_##b, ASCSIM_##c, __VA_ARGS__}, 14); \
    }
FAMILY(half_in_zz, "atlas-a2", HALF, HALF, FLOAT, ASCSIM_MMAD_PLAIN)
FAMILY(bfloat16_in_nz, "ascend-950", BFLOAT16, BFLOAT16, FLOAT, ASCSIM_MMAD_PLAIN)
FAMILY(float_with_k_direction_align, "atlas-a2", FLOAT, FLOAT, FLOAT, ASCSIM_MMAD_PLAIN)
FAMILY(hf32_of_11_bits, "atlas-a2", FLOAT, FLOAT, FLOAT, ASCSIM_MMAD_PLAIN, 11)
FAMILY(hf32_of_10_bits, "ascend-950", FLOAT, FLOAT, FLOAT, ASCSIM_MMAD_PLAIN, 10)
FAMILY(saturating_float, "atlas-200i-a2", BFLOAT16, BFLOAT16, FLOAT, ASCSIM_MMAD_PLAIN)
FAMILY(saturating_half_sums, "atlas-infer-aicore", HALF, HALF, HALF, ASCSIM_MMAD_PLAIN)
FAMILY(half_sums_with_bias, "kirin-x90", HALF, HALF, HALF, ASCSIM_MMAD_PLAIN)
FAMILY(int8, "ascend-950", INT8, INT8, INT32, ASCSIM_MMAD_PLAIN)
FAMILY(uint8_by_int8, "atlas-infer-aicore", UINT8, INT8, INT32, ASCSIM_MMAD_PLAIN)
FAMILY(uint8, "atlas-train", UINT8, UINT8, UINT32, ASCSIM_MMAD_PLAIN)
FAMILY(int4, "atlas-a2", INT4, INT4, INT32, ASCSIM_MMAD_PLAIN)
FAMILY(fp8, "ascend-950", FP8_E4M3FN, FP8_E5M2, FLOAT, ASCSIM_MMAD_PLAIN)
FAMILY(hifloat8, "ascend-950", HIFLOAT8, HIFLOAT8, FLOAT, ASCSIM_MMAD_PLAIN)
FAMILY(mx_fp8, "ascend-950", FP8_E5M2, FP8_E4M3FN, FLOAT, ASCSIM_MMAD_MX)
FAMILY(mx_fp4, "ascend-950", FP4_E2M1, FP4_E1M2, FLOAT, ASCSIM_MMAD_MX)
FAMILY(sparse, "atlas-a2", INT8, INT8, INT32, ASCSIM_MMAD_SPARSE)

static void multiply_large(void *argument) {
    ascsim_tensor c = ascsim_local_tensor(HERE, ASCSIM_L0C, 0, ASCSIM_FLOAT, 128 * 128);
    ascsim_mmad(HERE, c, mirrored(ASCSIM_L0A, ASCSIM_HALF), mirrored(ASCSIM_L0B, ASCSIM_HALF),
                (ascsim_mmad_params){128, 128, 128});
    test_peek(argument, c, sizeof(float[128 * 128]));
}

Test(mmad, a_product_large_enough_for_threads_is_the_same_everywhere) {
    static float first[128 * 128], result[128 * 128];
    bool have_first = false;
    FOR_EACH_TARGET (device, "atlas-a2", "on") {
        test_rng rng = test_seed(5);
        mirror_start(device);
        use_numbers(&rng, ASCSIM_L0A, ASCSIM_HALF, 128 * 128, false);
        use_numbers(&rng, ASCSIM_L0B, ASCSIM_HALF, 128 * 128, false);
        mirror_run(device, multiply_large, result);
        expect_clean(device);
        if (!have_first)
            memcpy(first, result, sizeof first);
        have_first = true;
        cr_assert_arr_eq(result, first, sizeof first, "on %s", ascsim_device_backend(device));
    }
}

static void expect_refusal(mmad_case t, const char *rule, const char *fragment) {
    ascsim_device *device = test_device(t.family.product);
    test_rng rng = test_seed(1);
    mirror_start(device);
    for (ascsim_space space = ASCSIM_L0A; space <= ASCSIM_L0C; space++)
        mirror_use(&rng, space, 2048);
    if (t.bias_operand)
        mirror_use(&rng, ASCSIM_BIAS, 256);
    mirror_run(device, multiply, &t);
    expect_rule(device, rule, fragment);
    ascsim_device_close(device);
}

Test(mmad, mistakes_are_named) {
    const mmad_family half = {"atlas-a2", ASCSIM_HALF, ASCSIM_HALF, ASCSIM_FLOAT};
    const mmad_family mx = {"ascend-950", ASCSIM_FP4_E2M1, ASCSIM_FP4_E2M1, ASCSIM_FLOAT};
    expect_refusal((mmad_case){half, {16, 16, 4096}}, "param-range", "k is 4096");
    expect_refusal((mmad_case){half, {16, 16, 16, .unit_flag = 1}}, "param-range", "unitFlag is 1");
    expect_refusal((mmad_case){half, {16, 16, 65}}, "out-of-bounds-spare",
                   "of a tensor that ends after 2048 bytes");
    expect_refusal((mmad_case){half, {4095, 4095, 4095}}, "out-of-bounds", "L0C, which has 131072 bytes");
    expect_refusal((mmad_case){half, {16, 16, 16}, .bias_operand = true}, "undocumented", "ignores its bias");
    expect_refusal((mmad_case){half, {16, 16, 64, .form = ASCSIM_MMAD_MX}}, "unsupported-api",
                   "has no MmadMx");
    expect_refusal((mmad_case){mx, {16, 16, 32, .form = ASCSIM_MMAD_MX}}, "param-range",
                   "not a multiple of 64");
    expect_refusal((mmad_case){{"ascend-950", ASCSIM_INT4, ASCSIM_INT4, ASCSIM_INT32}, {16, 16, 64}},
                   "unsupported-dtype", "int4+int4>int32");
    expect_refusal(
        (mmad_case){{"atlas-train", ASCSIM_HALF, ASCSIM_HALF, ASCSIM_FLOAT}, {16, 16, 16, ASCSIM_FROM_BIAS}},
        "unsupported-api", "no bias table");
}
