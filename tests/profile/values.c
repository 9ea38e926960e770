/* Typed values as people write them. */
#include "base/base.h"
#include "support/support.h"

Test(values, read_numbers_words_and_bit_patterns) {
    static const struct {
        const char *type, *text;
        uint64_t bits;
        const char *printed;
    } good[] = {{"FP16", "-inf", 0xFC00, "-inf"},
                {"half", "-.inf", 0xFC00, "-inf"},
                {"float16", "0.1", 0x2E66, "0.1"},
                {"half", "lowest", 0xFBFF, "-65504"},
                {"half", "0x3c00", 0x3C00, "1"},
                {"bf16", "1e2", 0x42C8, "100"},
                {"int8_t", "-128", 0x80, "-128"},
                {"int8", "0xFE", 0xFE, "-2"},
                {"int4", "-8", 8, "-8"},
                {"int32", "3.0", 3, "3"},
                {"uint64", "18446744073709551615", UINT64_MAX, "18446744073709551615"},
                {"float32", "NaN", 0x7FFFFFFF, "nan"}};
    for (size_t i = 0; i < COUNT_OF(good); i++) {
        ascsim_value value;
        ascsim_error error;
        cr_assert(ascsim_value_parse(ascsim_dtype_from_name(good[i].type), good[i].text, &value, &error),
                  "%s", error.message);
        cr_assert_eq(value.bits, good[i].bits, "%s", good[i].text);
        ascsim_text printed = ascsim_value_text(value);
        cr_assert_str_eq(printed.text, good[i].printed);
    }
}

Test(values, refuse_what_the_type_cannot_hold) {
    static const char *const bad[][2] = {
        {"int8", "128"},     {"uint8", "-1"}, {"int32", "1.5"},   {"int8", "-inf"}, {"half", "70000"},
        {"half", "0x10000"}, {"half", "1,5"}, {"float", "1e999"}, {"float", ""},    {"half", "0x"}};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        ascsim_value value;
        cr_assert_not(ascsim_value_parse(ascsim_dtype_from_name(bad[i][0]), bad[i][1], &value, NULL), "%s",
                      bad[i][1]);
    }
}
