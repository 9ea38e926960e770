/* The instructions that have a shape of their own. */
#include "harness.h"

#include <string.h>

enum {
    DUPLICATE,
    DUPLICATE_FIRST,
    INDEX
};

static void issue_maker(const trial *t) {
    if (t->variant == DUPLICATE)
        ascsim_duplicate(HERE, operand(t, 0), t->scalar, &t->walk);
    else if (t->variant == DUPLICATE_FIRST)
        ascsim_duplicate_first(HERE, operand(t, 0), operand(t, 1), &t->walk);
    else
        ascsim_create_index(HERE, operand(t, 0), ascsim_value_of(t->types[0], -100), &t->walk);
}

Test(special, duplicate_and_index_match_a_plain_reference) {
    static const ascsim_dtype types[] = {ASCSIM_HALF, ASCSIM_FLOAT, ASCSIM_INT16, ASCSIM_INT32, ASCSIM_INT64};
    static trial t;
    FOR_EACH_TARGET (device, "ascend-950", "on") {
        test_rng rng = test_seed(10);
        for (int round = 0; round < 120; round++) {
            ascsim_dtype dtype = types[round % 5];
            t = (trial){issue_maker, {dtype, dtype}, .variant = round % 3};
            fill_areas(&t, &rng);
            choose_walk(&t, &rng, dtype == ASCSIM_INT64);
            for (uint32_t i = 0; i < element_limit(&t); i++)
                if (takes_part(&t, i))
                    expect_element(&t, i,
                                   t.variant == INDEX       ? ascsim_value_of(dtype, i - 100.0)
                                   : t.variant == DUPLICATE ? t.scalar
                                                            : element(&t, 1, 0));
            check_trial(device, &t);
        }
    }
}

static void issue_mul_wide(const trial *t) {
    ascsim_mul_wide(HERE, operand(t, 1), operand(t, 0), operand(t, 1), operand(t, 2), 100);
}

Test(special, mull_gives_both_words_even_in_place) {
    static trial t;
    FOR_EACH_TARGET (device, "ascend-950", "on") {
        test_rng rng = test_seed(11);
        for (ascsim_dtype dtype = ASCSIM_INT32; dtype <= ASCSIM_UINT32; dtype++) {
            t = (trial){issue_mul_wide, {dtype, dtype, dtype}};
            fill_areas(&t, &rng);
            for (uint32_t i = 0; i < 100; i++) {
                uint64_t product = (uint64_t)(int64_t)ascsim_value_number(element(&t, 1, i)) *
                                   (uint64_t)(int64_t)ascsim_value_number(element(&t, 2, i));
                ascsim_array_set(t.expected[1], i, (ascsim_value){dtype, product});
                ascsim_array_set(t.expected[0], i, (ascsim_value){dtype, product >> 32});
            }
            check_trial(device, &t);
        }
    }
}

/* A trial on the first elements of the areas. */
static trial *with_numbers(trial *t, const double *a, const double *b, const double *result, size_t count) {
    for (size_t i = 0; i < count; i++) {
        ascsim_array_set(t->memory[1], i, ascsim_value_of(t->types[3], a[i]));
        ascsim_array_set(t->memory[2], i, ascsim_value_of(t->types[3], b[i]));
    }
    memcpy(t->expected, t->memory, sizeof t->memory);
    for (size_t i = 0; i < count; i++)
        ascsim_array_set(t->expected[0], i, ascsim_value_of(t->types[3], result[i]));
    return t;
}

static void issue_plain(const trial *t) {
    if (t->variant == ASCSIM_ABS)
        ascsim_unary(HERE, t->variant, operand(t, 0), operand(t, 1), &t->walk);
    else if (t->variant == ASCSIM_SHIFT_RIGHT_ROUND || t->variant == ASCSIM_SHIFT_LEFT)
        ascsim_binary_scalar(HERE, t->variant, operand(t, 0), operand(t, 1), t->scalar, &t->walk);
    else
        ascsim_binary(HERE, t->variant, operand(t, 0), operand(t, 1), operand(t, 2), &t->walk);
}

Test(special, complex_arithmetic) {
    static const struct {
        ascsim_op op;
        double result[2];
    } cases[] = {{ASCSIM_ADD, {4, 2}},
                 {ASCSIM_SUB, {2, 6}},
                 {ASCSIM_MUL, {11, -2}},
                 {ASCSIM_DIV, {-1, 2}},
                 {ASCSIM_ABS, {5, 0}}};
    static trial t;
    FOR_EACH_TARGET (device, "ascend-950", "on") {
        for (int round = 0; round < 10; round++) {
            ascsim_dtype dtype = round < 5 ? ASCSIM_COMPLEX32 : ASCSIM_COMPLEX64;
            ascsim_dtype part = round < 5 ? ASCSIM_HALF : ASCSIM_FLOAT;
            ascsim_op op = cases[round % 5].op;
            t = (trial){issue_plain,
                        {op == ASCSIM_ABS ? part : dtype, dtype, dtype, part},
                        *ASCSIM_COUNT(1),
                        .variant = op};
            check_trial(device,
                        with_numbers(&t, (double[]){3, 4}, (double[]){1, -2}, cases[round % 5].result, 2));
        }
    }
}

Test(special, shifts_round_and_reach_the_sign_bit) {
    static trial t;
    const ascsim_dtype s = ASCSIM_INT16;
    FOR_EACH_TARGET (device, "atlas-a2", "on") {
        t = (trial){issue_plain,
                    {s, s, s, s},
                    *ASCSIM_COUNT(4),
                    .variant = ASCSIM_SHIFT_RIGHT_ROUND,
                    .scalar = {s, 5}};
        const double *values = (double[]){17, 15, -17, -21846};
        check_trial(device, with_numbers(&t, values, values, (double[]){1, 0, -1, -683}, 4));
        t = (trial){
            issue_plain, {s, s, s, s}, *ASCSIM_COUNT(4), .variant = ASCSIM_SHIFT_LEFT, .scalar = {s, 1}};
        check_trial(device, with_numbers(&t, values, values, (double[]){34, 30, -34, 21844}, 4));
    }
}

Test(special, and_of_32_bit_integers_counts_halves_on_a2) {
    static trial t;
    const ascsim_dtype w = ASCSIM_INT32;
    ascsim_device *device = test_device("atlas-a2");
    t = (trial){issue_plain, {w, w, w, w}, *ASCSIM_COUNT(2), .variant = ASCSIM_AND};
    check_trial(device, with_numbers(&t, (double[]){-1, -1}, (double[]){70000, 5}, (double[]){70000, 0}, 2));
    ascsim_device_close(device);
}

static void issue_bilinear(const trial *t) {
    ascsim_bilinear_interpolation(HERE, operand(t, 0), operand(t, 1), operand(t, 3), operand(t, 2),
                                  &(ascsim_walk){ASCSIM_WALK_FIRST, {100}, .strides = {{2}}},
                                  (ascsim_bilinear){3, 2, 256, t->variant});
}

static double as_half(double x) {
    return ascsim_value_number(ascsim_value_of(ASCSIM_HALF, x));
}

Test(special, bilinear_interpolation_sums_weighted_blocks) {
    static trial t;
    FOR_EACH_TARGET (device, "atlas-a2", "on") {
        test_rng rng = test_seed(12);
        for (int per_block = 0; per_block < 2; per_block++) {
            t = (trial){
                issue_bilinear, {ASCSIM_HALF, ASCSIM_HALF, ASCSIM_HALF, ASCSIM_UINT32}, .variant = per_block};
            fill_areas(&t, &rng);
            uint32_t offsets[48];
            for (int i = 0; i < 48; i++)
                offsets[i] = 32 * test_between(&rng, 0, 200);
            memcpy(t.memory[3], offsets, sizeof offsets);
            memcpy(t.expected[3], offsets, sizeof offsets);
            for (uint32_t v = 0; v < 2; v++)
                for (uint32_t i = 0; i < 100; i++) {
                    double sum = -0.0;
                    for (uint32_t term = 3 * v; term < 3 * v + 3; term++) {
                        uint32_t block = term * 8 + i / 16;
                        sum = as_half(
                            sum + as_half(ascsim_value_number(element(&t, 1, offsets[block] / 2 + i % 16)) *
                                          ascsim_value_number(element(&t, 2, per_block ? block : term))));
                    }
                    expect_element(&t, v * 256 + i / 16 * 32 + i % 16, ascsim_value_of(ASCSIM_HALF, sum));
                }
            check_trial(device, &t);
        }
    }
}
