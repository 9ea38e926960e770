#include "harness.h"

#include <string.h>

static const ascsim_dtype types[] = {ASCSIM_HALF,   ASCSIM_FLOAT, ASCSIM_BFLOAT16, ASCSIM_INT16,
                                     ASCSIM_UINT16, ASCSIM_INT32, ASCSIM_UINT32,   ASCSIM_INT8,
                                     ASCSIM_UINT8,  ASCSIM_INT64, ASCSIM_UINT64};

static bool is_count_only(ascsim_dtype dtype) {
    return ascsim_dtype_bits(dtype) == 8 || ascsim_dtype_bits(dtype) == 64;
}

static bool holds(ascsim_comparison comparison, ascsim_value left, ascsim_value right) {
    double a = ascsim_value_number(left), b = ascsim_value_number(right);
    if (a == b && ascsim_dtype_is_integer(left.dtype)) { /* a double cannot tell all of them apart */
        a = (double)(int64_t)(left.bits - right.bits);
        b = 0;
    }
    return (const bool[]){a<b, a> b, a == b, a <= b, a >= b, a != b}[comparison];
}

static bool bit_at(const uint8_t *bits, uint32_t i) {
    return bits[i / 8] >> i % 8 & 1;
}

static void set_bit(uint8_t *bits, uint32_t i, bool value) {
    bits[i / 8] = (uint8_t)((bits[i / 8] & ~(1 << i % 8)) | value << i % 8);
}

static void issue_compare(const trial *t) {
    if (t->types[2])
        ascsim_compare(HERE, operand(t, 0), operand(t, 1), operand(t, 2), t->variant, &t->walk);
    else
        ascsim_compare_scalar(HERE, operand(t, 0), operand(t, 1), &(ascsim_scalar){t->scalar}, t->variant,
                              &t->walk);
}

static void check_compare(ascsim_device *device, test_rng *rng, ascsim_dtype dtype, int round, bool masks) {
    static trial t;
    t = (trial){
        issue_compare, {ASCSIM_UINT8, dtype, round / 6 % 2 ? dtype : ASCSIM_NO_TYPE}, .variant = round % 6};
    fill_areas(&t, rng);
    t.types[0] = dtype;
    choose_walk(&t, rng, is_count_only(dtype));
    if (!masks) {
        t.counter_mode = false;
        t.walk.mask[0] -= t.walk.form == ASCSIM_WALK_COUNT ? t.walk.mask[0] % elements_per_repeat(&t) : 0;
    }
    bool any = false;
    for (uint32_t i = 0; i < element_limit(&t); i++)
        any |= !masks || takes_part(&t, i);
    for (uint32_t i = 0; any && i < (element_limit(&t) + 7) / 8 * 8; i++)
        set_bit(t.expected[0], i,
                i < element_limit(&t) && (!masks || takes_part(&t, i)) &&
                    holds(t.variant, element(&t, 1, i), t.types[2] ? element(&t, 2, i) : t.scalar));
    check_trial(device, &t);
}

Test(compare, obeys_the_mask_where_the_product_does) {
    FOR_EACH_TARGET (device, "ascend-950", "on") {
        test_rng rng = test_seed(6);
        for (size_t i = 0; i < sizeof types / sizeof *types; i++)
            for (int round = 0; round < 24; round++)
                check_compare(device, &rng, types[i], round, true);
    }
}

Test(compare, ignores_the_mask_elsewhere) {
    FOR_EACH_TARGET (device, "atlas-a2", "on") {
        test_rng rng = test_seed(7);
        for (int round = 0; round < 48; round++)
            check_compare(device, &rng, types[round / 24], round, false);
    }
}

enum {
    BY_REGISTER = 3 /* added to the mode */
};

static void issue_select(const trial *t) {
    ascsim_select_mode mode = t->variant % BY_REGISTER;
    ascsim_tensor dst = operand(t, 0), a = operand(t, 1), b = operand(t, 2), bits = operand(t, 3);
    if (t->variant == ASCSIM_SELECT_SCALAR) {
        ascsim_select_scalar(HERE, dst, bits, a, &(ascsim_scalar){t->scalar}, mode, &t->walk);
    } else if (t->variant < BY_REGISTER) {
        ascsim_select(HERE, dst, bits, a, b, mode, &t->walk);
    } else {
        ascsim_tensor room = ascsim_local_tensor(HERE, ASCSIM_UB, sizeof t->memory, ASCSIM_UINT64, 4);
        uint64_t words[2] = {mode == ASCSIM_SELECT_SCALAR ? t->scalar.bits : (uint32_t)(uintptr_t)bits.data};
        test_poke(room, words, sizeof words);
        ascsim_set_compare_mask(HERE, mode == ASCSIM_SELECT_SAME_BITS ? bits : room);
        ascsim_select_by_register(HERE, dst, a, mode == ASCSIM_SELECT_SCALAR ? bits : b, mode, &t->walk);
    }
}

Test(select, every_mode_and_width_matches_a_plain_reference) {
    static trial t;
    FOR_EACH_TARGET (device, "ascend-950", "on") {
        test_rng rng = test_seed(8);
        for (int round = 0; round < 330; round++) {
            ascsim_dtype dtype = types[round % 11];
            t = (trial){
                issue_select, {dtype, dtype, dtype}, .variant = round % (is_count_only(dtype) ? 3 : 6)};
            fill_areas(&t, &rng);
            choose_walk(&t, &rng, is_count_only(dtype));
            ascsim_select_mode mode = t.variant % BY_REGISTER;
            for (uint32_t i = 0; i < element_limit(&t); i++)
                if (takes_part(&t, i))
                    expect_element(&t, i,
                                   bit_at(t.memory[3], mode ? i : i % elements_per_repeat(&t))
                                       ? element(&t, 1, i)
                                   : mode == ASCSIM_SELECT_SCALAR ? t.scalar
                                                                  : element(&t, 2, i));
            check_trial(device, &t);
        }
    }
}

static void issue_through_register(const trial *t) {
    ascsim_set_compare_mask(HERE, operand(t, 3));
    ascsim_compare_to_register(HERE, operand(t, 1), operand(t, 2), t->variant, &t->walk);
    ascsim_get_compare_mask(HERE, operand(t, 0));
}

Test(compare, into_the_register_keeps_masked_bits) {
    static trial t;
    FOR_EACH_TARGET (device, "atlas-a2", "on") {
        test_rng rng = test_seed(9);
        for (int round = 0; round < 12; round++) {
            ascsim_dtype dtype = types[round / 6];
            t = (trial){issue_through_register,
                        {dtype, dtype, dtype},
                        {ASCSIM_WALK_BITS, {test_next(&rng), test_next(&rng)}, 1, {{1, 8}, {2, 8}, {0, 8}}},
                        .variant = round % 6};
            fill_areas(&t, &rng);
            memcpy(t.expected[0], t.memory[3], 16);
            for (uint32_t i = 0; i < element_limit(&t); i++)
                if (takes_part(&t, i))
                    set_bit(t.expected[0], i, holds(t.variant, element(&t, 1, i), element(&t, 2, i)));
            check_trial(device, &t);
        }
    }
}
