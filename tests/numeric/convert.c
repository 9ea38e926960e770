/* Conversions against each format's definition. */
#include "support/support.h"

#include <math.h>

static double value_of(ascsim_dtype dtype, uint64_t bits) {
    return ascsim_value_number((ascsim_value){dtype, bits});
}

typedef struct format {
    ascsim_dtype dtype;
    int mantissa_bits, bias;
    uint32_t largest;
} format;

static const format formats[] = {
    {ASCSIM_HALF, 10, 15, 0x7BFF},   {ASCSIM_BFLOAT16, 7, 127, 0x7F7F}, {ASCSIM_FP8_E5M2, 2, 15, 0x7B},
    {ASCSIM_FP8_E4M3FN, 3, 7, 0x7E}, {ASCSIM_FP4_E2M1, 1, 1, 7},        {ASCSIM_FP4_E1M2, 2, 1, 7},
};

static double by_definition(const format *f, uint32_t body) {
    int field = (int)(body >> f->mantissa_bits), fraction = (int)(body & ((1 << f->mantissa_bits) - 1));
    return field ? ldexp((1 << f->mantissa_bits) + fraction, field - f->bias - f->mantissa_bits)
                 : ldexp(fraction, 1 - f->bias - f->mantissa_bits);
}

/* Whether a magnitude `quarters` of the way from one value to the next becomes the next. */
static bool goes_up(ascsim_round mode, int quarters, bool odd, bool negative) {
    switch (mode) {
    case ASCSIM_ROUND_FLOOR:
    case ASCSIM_ROUND_CEIL:
        return quarters && negative == (mode == ASCSIM_ROUND_FLOOR);
    case ASCSIM_ROUND_AWAY:
        return quarters >= 2;
    case ASCSIM_ROUND_TRUNC:
        return false;
    case ASCSIM_ROUND_ODD:
        return quarters && !odd;
    default:
        return quarters > 2 || (quarters == 2 && odd);
    }
}

static void check_gap(const format *f, uint32_t body, bool negative) {
    uint32_t sign = (uint32_t)negative << (ascsim_dtype_bits(f->dtype) - 1);
    double low = by_definition(f, body), gap = by_definition(f, body + 1) - low;
    if (value_of(f->dtype, sign | body) != (negative ? -low : low))
        cr_assert_fail("0x%x as %s", sign | body, ascsim_dtype_name(f->dtype));
    for (int quarters = 0; quarters < 4; quarters++) {
        ascsim_value x = ascsim_value_of(ASCSIM_FLOAT, (negative ? -1 : 1) * (low + gap * quarters / 4));
        for (ascsim_round mode = ASCSIM_ROUND_NONE; mode <= ASCSIM_ROUND_ODD; mode++) {
            uint32_t expected = body + goes_up(mode, quarters, body & 1, negative);
            if (expected > f->largest && (ascsim_dtype_bits(f->dtype) == 4 || mode == ASCSIM_ROUND_ODD))
                expected = f->largest;
            uint64_t got = ascsim_value_cast(x, f->dtype, mode).bits;
            if (got != (sign | expected) &&
                !(isnan(value_of(f->dtype, got)) && isnan(value_of(f->dtype, expected))))
                cr_assert_fail("%a to %s in mode %d", ascsim_value_number(x), ascsim_dtype_name(f->dtype),
                               mode);
        }
    }
}

Test(convert, every_value_and_gap_of_each_narrow_float) {
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        for (uint32_t body = 0; body <= formats[i].largest; body++) {
            check_gap(&formats[i], body, false);
            check_gap(&formats[i], body, true);
        }
    cr_assert(isinf(value_of(ASCSIM_HALF, 0x7C00)) && isnan(value_of(ASCSIM_HALF, 0xFC01)));
    cr_assert_eq(ascsim_value_cast((ascsim_value){ASCSIM_FLOAT, 0xFFC01234}, ASCSIM_HALF, 0).bits, 0x7FFF);
}

Test(convert, every_half_to_integers) {
    double (*const functions[])(double) = {rint, rint, floor, ceil, round, trunc};
    for (uint32_t bits = 0; bits <= UINT16_MAX; bits++)
        for (ascsim_round mode = ASCSIM_ROUND_RINT; mode <= ASCSIM_ROUND_TRUNC; mode++) {
            ascsim_value x = {ASCSIM_HALF, bits};
            double whole = isnan(ascsim_value_number(x)) ? 0 : functions[mode](ascsim_value_number(x));
            if (ascsim_value_number(ascsim_value_cast(x, ASCSIM_INT16, mode)) !=
                    fmin(fmax(whole, -32768), 32767) ||
                ascsim_value_number(ascsim_value_cast(x, ASCSIM_UINT8, mode)) != fmin(fmax(whole, 0), 255))
                cr_assert_fail("0x%x in mode %d", bits, mode);
        }
    cr_assert_eq(ascsim_value_cast(ascsim_value_of(ASCSIM_FLOAT, 1e30), ASCSIM_INT64, 0).bits, INT64_MAX);
}

Test(convert, wide_integers_round_by_mode) {
    static const double expected[] = {0x1p25 + 4, 0x1p25 + 4, 0x1p25, 0x1p25 + 4, 0x1p25 + 4, 0x1p25};
    for (ascsim_round mode = ASCSIM_ROUND_NONE; mode <= ASCSIM_ROUND_TRUNC; mode++)
        cr_assert_eq(ascsim_value_number(
                         ascsim_value_cast((ascsim_value){ASCSIM_INT32, (1 << 25) + 3}, ASCSIM_FLOAT, mode)),
                     expected[mode]);
}

Test(convert, hifloat8_and_e8m0) {
    cr_assert_eq(value_of(ASCSIM_HIFLOAT8, 0x2E), 14);
    cr_assert_eq(value_of(ASCSIM_HIFLOAT8, 0x01), 0x1p-22);
    cr_assert_eq(value_of(ASCSIM_HIFLOAT8, 0x6E), 0x1p15);
    cr_assert(isinf(value_of(ASCSIM_HIFLOAT8, 0xEF)) && isnan(value_of(ASCSIM_HIFLOAT8, 0x80)));
    cr_assert_eq(ascsim_value_of(ASCSIM_HIFLOAT8, 0x1p-23).bits, 1);
    cr_assert_eq(ascsim_value_of(ASCSIM_HIFLOAT8, 18).bits, ascsim_value_of(ASCSIM_HIFLOAT8, 20).bits);
    cr_assert_eq(ascsim_value_of(ASCSIM_FP8_E8M0, 1.9).bits, 127);
    for (uint32_t bits = 0; bits < 255; bits++) {
        cr_assert_eq(ascsim_value_of(ASCSIM_HIFLOAT8, value_of(ASCSIM_HIFLOAT8, bits)).bits, bits);
        cr_assert_eq(value_of(ASCSIM_FP8_E8M0, bits), ldexp(1, (int)bits - 127));
    }
}
