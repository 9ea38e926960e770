#include "support/support.h"

#include <ascsim/compat/kernel_operator.h>

#include <algorithm>
#include <cmath>
#include <sstream>

using AscendC::NumericLimits;
using AscendC::RoundMode;

static_assert(sizeof(half) == 2 && std::is_trivially_copyable_v<half> && std::is_trivial_v<bfloat16_t>);
static_assert(sizeof(complex32) == 4 && sizeof(complex64) == 8);
static_assert(half(1.5f).bits == 0x3E00 && bfloat16_t(-2).bits == 0xC000 && half(0.25) * 8 == 2.0f);
static_assert(half(2048) + half(1) + half(0.75) == 2048, "each step rounds to half");
static_assert(half(2048) + 1.0f == 2049, "a float operand makes it float arithmetic");
static_assert(std::is_same_v<decltype(half() * 2), half>);
static_assert(std::is_same_v<decltype(2u / half()), half>);
static_assert(std::is_same_v<decltype(half() * 2.0), double>);
static_assert(std::is_same_v<decltype(half() + bfloat16_t()), float>);
static_assert(std::is_same_v<decltype(true ? half() : -half()), half>);
static_assert(NumericLimits<half>::Max() == 65504 && NumericLimits<float>::Min() == 0x1p-126f);
static_assert(NumericLimits<int16_t>::Lowest() == INT16_MIN && NumericLimits<uint32_t>::Max() == UINT32_MAX);

template <typename T> static void expect_as_the_library(double number) {
    if (T(number).bits != ascsim_value_of(T::dtype, number).bits)
        cr_assert_fail("%a as %s", number, ascsim_dtype_name(T::dtype));
}

template <typename T> static void expect_every_value_and_tie() {
    for (uint32_t bits = 0; bits <= UINT16_MAX; bits++) {
        double number = T::from_bits(bits), tie = (number + T::from_bits(bits + 1)) / 2;
        if (!std::isnan(number) && number != ascsim_value_number({T::dtype, bits}))
            cr_assert_fail("0x%x as %s", bits, ascsim_dtype_name(T::dtype));
        for (double near :
             {number, tie, std::nextafter(tie, 0.0), std::nextafter(tie, 2 * tie), number * 1.001})
            expect_as_the_library<T>(near);
    }
}

Test(scalars, sixteen_bit_types_convert_as_the_library_does) {
    expect_every_value_and_tie<half>();
    expect_every_value_and_tie<bfloat16_t>();
    cr_assert_eq(half(65520.0).bits, 0x7C00);
    cr_assert_eq(half(1e-300).bits, 0);
}

Test(scalars, half_works_where_a_built_in_type_would) {
    half value = 1;
    value += 0.5f;
    value *= value;
    value++;
    volatile half shared = value;
    shared = shared + half(1);
    half copy = shared;
    copy = shared;
    float sum = 0;
    sum += copy;
    bfloat16_t other = copy;
    other = value;
    half array[3] = {1, 2.5, copy};
    std::ostringstream text;
    text << sum << ' ' << other << ' ' << static_cast<int>(array[1]) << ' ' << std::max(array[0], array[2])
         << ' ' << std::fabs(-value) << ' ' << (value < 4 && value != copy && !half(0)) << ' '
         << fp8_e4m3fn_t(2.6f) << ' ' << int4b_t(-3);
    const std::string printed = text.str();
    cr_assert_str_eq(printed.c_str(), "4.25 3.25 2 4.25 3.25 1 2.5 -3");
}

Test(scalars, casts_round_as_asked) {
    cr_assert_eq((AscendC::ScalarCast<float, int32_t, RoundMode::CAST_ROUND>(2.5f)), 3);
    cr_assert_eq((AscendC::Cast<float, int32_t, RoundMode::CAST_RINT>(2.5f)), 2);
    cr_assert_eq((AscendC::Cast<float, half, RoundMode::CAST_ODD>(2048.5f)), 2050);
    cr_assert_eq(AscendC::ToFloat(AscendC::ToBfloat16(257.0f)), 256.0f);
    cr_assert_eq(AscendC::Cast(AscendC::Cast(259.0f)), 260.0f);
}
