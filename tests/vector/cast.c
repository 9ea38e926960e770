#include "harness.h"

#include <math.h>
#include <string.h>

#define MODE(name) (1u << ASCSIM_ROUND_##name)
#define FIVE (MODE(RINT) | MODE(FLOOR) | MODE(CEIL) | MODE(AWAY) | MODE(TRUNC))
#define PAIR(from, to, modes)                                                                                \
    { ASCSIM_##from, ASCSIM_##to, modes }
#define EXACT(from, to) PAIR(from, to, MODE(NONE))

typedef struct pair {
    ascsim_dtype from, to;
    unsigned modes;
} pair;

// clang-format off
static const pair pairs[] = {
    EXACT(INT4, INT16), EXACT(INT4, HALF), EXACT(INT4, BFLOAT16), EXACT(INT8, INT16), EXACT(INT8, HALF),
    EXACT(INT8, INT32), EXACT(UINT8, UINT16), EXACT(UINT8, HALF), EXACT(UINT8, UINT32), EXACT(FP4_E2M1, BFLOAT16),
    EXACT(FP4_E1M2, BFLOAT16), EXACT(HIFLOAT8, HALF), EXACT(HIFLOAT8, FLOAT), EXACT(FP8_E5M2, FLOAT),
    EXACT(FP8_E4M3FN, FLOAT), EXACT(INT16, INT4), EXACT(INT16, UINT8), EXACT(INT16, INT32), EXACT(INT16, UINT32),
    EXACT(INT16, FLOAT), EXACT(UINT16, UINT8), EXACT(UINT16, UINT32), EXACT(HALF, FLOAT), EXACT(BFLOAT16, FLOAT),
    EXACT(INT32, UINT8), EXACT(INT32, INT16), EXACT(INT32, UINT16), EXACT(INT32, INT64), EXACT(UINT32, UINT8),
    EXACT(UINT32, INT16), EXACT(UINT32, UINT16), EXACT(INT64, INT32),
    PAIR(INT16, HALF, FIVE), PAIR(HALF, INT4, FIVE), PAIR(HALF, INT8, FIVE), PAIR(HALF, UINT8, FIVE),
    PAIR(HALF, HIFLOAT8, MODE(AWAY)), PAIR(HALF, INT16, FIVE), PAIR(HALF, BFLOAT16, FIVE), PAIR(HALF, INT32, FIVE),
    PAIR(BFLOAT16, FP4_E2M1, FIVE), PAIR(BFLOAT16, FP4_E1M2, FIVE), PAIR(BFLOAT16, HALF, FIVE),
    PAIR(BFLOAT16, INT32, FIVE), PAIR(INT32, FLOAT, FIVE), PAIR(FLOAT, HIFLOAT8, MODE(AWAY)),
    PAIR(FLOAT, FP8_E5M2, MODE(RINT)), PAIR(FLOAT, FP8_E4M3FN, MODE(RINT)), PAIR(FLOAT, INT16, FIVE),
    PAIR(FLOAT, HALF, FIVE | MODE(ODD) | MODE(NONE)), PAIR(FLOAT, BFLOAT16, FIVE), PAIR(FLOAT, INT32, FIVE),
    PAIR(FLOAT, INT64, FIVE), PAIR(INT64, FLOAT, FIVE), PAIR(INT64, DOUBLE, FIVE), PAIR(DOUBLE, FLOAT, FIVE),
    PAIR(DOUBLE, INT32, MODE(TRUNC)), PAIR(FLOAT, FLOAT, FIVE), PAIR(HALF, HALF, FIVE), PAIR(BFLOAT16, BFLOAT16, FIVE),
};
// clang-format on

static void issue_cast(const trial *t) {
    bool truncates = t->types[0] == t->types[1] && t->types[0] != ASCSIM_FLOAT;
    (truncates ? ascsim_truncate : ascsim_cast)(HERE, operand(t, 0), operand(t, 1), t->variant, &t->walk);
}

/* tests/numeric holds ascsim_value_cast against an independent reference. */
static ascsim_value reference(const trial *t, ascsim_value x) {
    ascsim_dtype to = t->types[0];
    if (x.dtype == to) {
        double (*const functions[])(double) = {rint, rint, floor, ceil, round, trunc};
        x = ascsim_value_of(ASCSIM_DOUBLE, functions[t->variant](ascsim_value_number(x) + 0.0));
    }
    ascsim_value result = ascsim_value_cast(x, to, t->variant);
    if (!t->saturation || ascsim_dtype_is_integer(to) || ascsim_dtype_bits(to) > 16)
        return result;
    double number = ascsim_value_number(x);
    if (isnan(number))
        return (ascsim_value){to, 0};
    if (!isfinite(ascsim_value_number(result)))
        cr_assert(ascsim_value_parse(to, number < 0 ? "lowest" : "highest", &result, NULL));
    return result;
}

static void check_cast(ascsim_device *device, trial *t) {
    for (uint32_t i = 0; i < element_limit(t); i++)
        if (takes_part(t, i))
            expect_element(t, i, reference(t, element(t, 1, i)));
    check_trial(device, t);
}

/* Runs its body for each pair and each of its modes. */
#define FOR_EACH_CAST(p, mode)                                                                               \
    for (const pair *p = pairs; p < pairs + sizeof pairs / sizeof *pairs; p++)                               \
        for (int mode = 0; mode < ASCSIM_ROUND_COUNT; mode++)                                                \
            if (p->modes >> mode & 1)

Test(cast, every_pair_and_mode_under_masks_and_strides) {
    static trial t;
    FOR_EACH_TARGET (device, "ascend-950", "on") {
        test_rng rng = test_seed(3);
        FOR_EACH_CAST(p, mode)
        for (unsigned round = 0; round < 6; round++) {
            t = (trial){issue_cast,
                        {p->to, p->from},
                        .variant = mode,
                        .saturation = (round % 3 == 2) << ASCSIM_SATURATE_FLOAT};
            fill_areas(&t, &rng);
            choose_walk(&t, &rng, false);
            check_cast(device, &t);
        }
    }
}

Test(cast, every_16_bit_source_value) {
    static trial t;
    FOR_EACH_TARGET (device, "ascend-950", "off") {
        FOR_EACH_CAST(p, mode)
        for (uint32_t first = 0; first <= UINT16_MAX && ascsim_dtype_bits(p->from) == 16; first += 2048) {
            t = (trial){issue_cast, {p->to, p->from}, *ASCSIM_COUNT(2048), .variant = mode};
            for (uint32_t i = 0; i < 2048; i++)
                ascsim_array_set(t.memory[1], i, (ascsim_value){p->from, first + i});
            memcpy(t.expected[1], t.memory[1], AREA_BYTES);
            check_cast(device, &t);
        }
    }
}

Test(cast, the_cast_switch_makes_integers_wrap) {
    static trial t;
    FOR_EACH_TARGET (device, "atlas-a2", "on") {
        t = (trial){issue_cast,
                    {ASCSIM_INT16, ASCSIM_FLOAT},
                    *ASCSIM_COUNT(2),
                    .variant = ASCSIM_ROUND_RINT,
                    .saturation = 1 << ASCSIM_SATURATE_CAST};
        memcpy(t.memory[1], (float[]){65537.4f, -40000}, 8);
        memcpy(t.expected, t.memory, sizeof t.memory);
        memcpy(t.expected[0], (int16_t[]){1, 25536}, 4);
        check_trial(device, &t);
    }
}

static void issue_wrapping(const trial *t) {
    enum {
        WRAP_BIT = 59
    };
    ascsim_set_ctrl_bits(HERE, WRAP_BIT, WRAP_BIT, 1);
    issue_cast(t);
    ascsim_set_ctrl_bits(HERE, WRAP_BIT, WRAP_BIT, 0);
}

Test(cast, wrapping_is_the_same_bits_on_every_target) {
    static trial t, first;
    ascsim_device *plain = test_device_with((ascsim_options){.product = "ascend-950", .simd = "plain"});
    FOR_EACH_TARGET (device, "ascend-950", "off") {
        test_rng rng = test_seed(6);
        FOR_EACH_CAST(p, mode)
        if (ascsim_dtype_is_integer(p->to)) {
            t = (trial){issue_wrapping, {p->to, p->from}, *ASCSIM_COUNT(1022), .variant = mode};
            fill_areas(&t, &rng);
            first = t;
            cr_assert(run_trial(plain, &first));
            memcpy(t.expected, first.memory, sizeof t.expected);
            check_trial(device, &t);
        }
    }
    ascsim_device_close(plain);
}

static void issue_scaled(const trial *t) {
    ascsim_set_deq_scale_half(HERE, ascsim_value_of(ASCSIM_HALF, 0.375));
    if (t->variant == 0)
        ascsim_cast(HERE, operand(t, 0), operand(t, 1), ASCSIM_ROUND_CEIL, &t->walk);
    else if (t->variant == 1)
        ascsim_cast_dequant(HERE, operand(t, 0), operand(t, 1), false, false, &t->walk);
    else
        ascsim_binary(HERE, ASCSIM_ADD_DEQ_RELU, operand(t, 0), operand(t, 1), operand(t, 2), &t->walk);
}

Test(cast, int32_to_half_applies_the_scale) {
    static trial t;
    FOR_EACH_TARGET (device, "atlas-a2", "on") {
        test_rng rng = test_seed(4);
        for (int round = 0; round < 30; round++) {
            t = (trial){issue_scaled, {ASCSIM_HALF, ASCSIM_INT32, ASCSIM_INT32}, .variant = round % 3};
            fill_areas(&t, &rng);
            choose_walk(&t, &rng, false);
            for (uint32_t i = 0; i < element_limit(&t); i++) {
                if (!takes_part(&t, i))
                    continue;
                int32_t sum =
                    (int32_t)(element(&t, 1, i).bits + (t.variant == 2 ? element(&t, 2, i).bits : 0));
                expect_element(&t, i,
                               ascsim_value_of(ASCSIM_HALF, t.variant == 2 && sum < 0 ? 0 : sum * 0.375));
            }
            check_trial(device, &t);
        }
    }
}

static float scale_of(const trial *t, uint32_t lane) {
    return t->variant & 1 ? (float)lane / 8 - 1 : 0.25f;
}

static void issue_quantize(const trial *t) {
    float scales[16];
    int16_t offsets[16];
    bool signs[16];
    for (uint32_t lane = 0; lane < 16; lane++) {
        scales[lane] = scale_of(t, lane);
        offsets[lane] = -7;
        signs[lane] = t->variant & 4;
    }
    ascsim_tensor table = ascsim_local_tensor(HERE, ASCSIM_UB, sizeof t->memory, ASCSIM_UINT64, 16);
    if (t->variant & 1)
        ascsim_set_deq_table(HERE, table, scales, offsets, signs);
    else
        ascsim_set_deq_scale(HERE, scales[0], offsets[0], signs[0]);
    ascsim_cast_dequant(HERE, ascsim_tensor_as(operand(t, 0), t->variant & 4 ? ASCSIM_INT8 : ASCSIM_UINT8),
                        operand(t, 1), t->variant & 1, t->variant & 2, &t->walk);
}

Test(cast, dequant_from_int16_fills_half_blocks) {
    static trial t;
    FOR_EACH_TARGET (device, "atlas-a2", "on") {
        test_rng rng = test_seed(5);
        for (int round = 0; round < 40; round++) {
            t = (trial){issue_quantize, {ASCSIM_INT16, ASCSIM_INT16}, .variant = round % 8};
            fill_areas(&t, &rng);
            choose_walk(&t, &rng, false);
            for (uint32_t i = 0; i < element_limit(&t); i++) {
                if (!takes_part(&t, i))
                    continue;
                double scaled = fmin(
                    fmax(rint(ascsim_value_number(element(&t, 1, i)) * scale_of(&t, i % 16)), -256), 255);
                t.expected[0][index_in(&t, 0, i) / 16 * 32 + (t.variant & 2 ? 16 : 0) + i % 16] =
                    ascsim_value_of(t.variant & 4 ? ASCSIM_INT8 : ASCSIM_UINT8, scaled - 7).bits;
            }
            check_trial(device, &t);
        }
    }
}
