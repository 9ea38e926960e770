/* Typed values to and from names, numbers and text. */
#include "base/base.h"
#include "numeric/convert.h"

#include <ascsim/vector.h>

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *const dtype_names[ASCSIM_DTYPE_COUNT][3] = {
    [ASCSIM_NO_TYPE] = {"none"},
    [ASCSIM_BOOL] = {"bool"},
    [ASCSIM_INT4] = {"int4", "int4b"},
    [ASCSIM_INT8] = {"int8", "i8", "s8"},
    [ASCSIM_UINT8] = {"uint8", "u8"},
    [ASCSIM_INT16] = {"int16", "i16", "s16"},
    [ASCSIM_UINT16] = {"uint16", "u16"},
    [ASCSIM_INT32] = {"int32", "i32", "int"},
    [ASCSIM_UINT32] = {"uint32", "u32"},
    [ASCSIM_INT64] = {"int64", "i64"},
    [ASCSIM_UINT64] = {"uint64", "u64"},
    [ASCSIM_HALF] = {"half", "float16", "fp16"},
    [ASCSIM_BFLOAT16] = {"bfloat16", "bf16"},
    [ASCSIM_FLOAT] = {"float", "float32", "fp32"},
    [ASCSIM_DOUBLE] = {"double", "float64", "fp64"},
    [ASCSIM_HIFLOAT8] = {"hifloat8", "hif8"},
    [ASCSIM_FP8_E5M2] = {"fp8_e5m2", "float8_e5m2"},
    [ASCSIM_FP8_E4M3FN] = {"fp8_e4m3fn", "float8_e4m3fn"},
    [ASCSIM_FP8_E8M0] = {"fp8_e8m0", "float8_e8m0"},
    [ASCSIM_FP4_E2M1] = {"fp4_e2m1", "fp4x2_e2m1"},
    [ASCSIM_FP4_E1M2] = {"fp4_e1m2", "fp4x2_e1m2"},
    [ASCSIM_COMPLEX32] = {"complex32"},
    [ASCSIM_COMPLEX64] = {"complex64"},
};

const char *ascsim_dtype_name(ascsim_dtype dtype) {
    return dtype_names[(unsigned)dtype < ASCSIM_DTYPE_COUNT ? dtype : ASCSIM_NO_TYPE][0];
}

ascsim_dtype ascsim_dtype_from_name(const char *name) {
    size_t length = strlen(name) - (text_ends_with(name, "_t") ? 2 : 0);
    for (size_t spelling = 0; spelling < COUNT_OF(dtype_names[0]); spelling++)
        for (int dtype = 1; dtype < ASCSIM_DTYPE_COUNT; dtype++) {
            const char *known = dtype_names[dtype][spelling];
            if (known && known[0] == (name[0] | 0x20) && strncasecmp(known, name, length) == 0 &&
                !known[length])
                return (ascsim_dtype)dtype;
        }
    return ASCSIM_NO_TYPE;
}

static bool is_real(ascsim_dtype dtype) {
    return dtype > ASCSIM_NO_TYPE && dtype < ASCSIM_COMPLEX32;
}

/* An e8m0 scale is a number's exponent alone. */
static ascsim_round usual_rounding(ascsim_dtype dtype) {
    return dtype == ASCSIM_HIFLOAT8   ? ASCSIM_ROUND_AWAY
           : dtype == ASCSIM_FP8_E8M0 ? ASCSIM_ROUND_TRUNC
                                      : ASCSIM_ROUND_RINT;
}

ascsim_value ascsim_value_of(ascsim_dtype dtype, double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    ascsim_round mode = usual_rounding(dtype);
    return (ascsim_value){dtype, is_real(dtype) ? convert(dtype, ASCSIM_DOUBLE, bits, mode, false) : 0};
}

double ascsim_value_number(ascsim_value value) {
    if (value.dtype == ASCSIM_HALF || value.dtype == ASCSIM_FLOAT)
        return to_float(value.dtype, value.bits);
    if (!is_real(value.dtype))
        return NAN;
    uint64_t bits = convert(ASCSIM_DOUBLE, value.dtype, value.bits, ASCSIM_ROUND_RINT, false);
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

ascsim_value ascsim_value_cast(ascsim_value value, ascsim_dtype dtype, ascsim_round mode) {
    bool convertible = is_real(value.dtype) && is_real(dtype);
    return (ascsim_value){dtype, convertible ? convert(dtype, value.dtype, value.bits, mode, false) : 0};
}

static ascsim_value extreme(ascsim_dtype dtype, bool negative) {
    real infinity = {.negative = negative, .category = REAL_INFINITE};
    return (ascsim_value){dtype, encode(dtype, infinity, ASCSIM_ROUND_RINT, true)};
}

/* Whole numbers are read as integers, since a double would round those above 2^53. */
static bool parse_real(const char *text, real *value) {
    bool negative = text[0] == '-';
    const char *digits = text + (negative || text[0] == '+');
    char *end;
    errno = 0;
    if (*digits && !digits[strspn(digits, "0123456789")]) {
        *value = (real){.significand = strtoull(digits, NULL, 10), .negative = negative};
        if (!errno)
            return true;
    }
    bool yaml_word = strcasecmp(digits, ".inf") == 0 || strcasecmp(digits, ".nan") == 0;
    double number = strtod(digits + yaml_word, &end);
    if (end == digits || *end || *digits == '-' || *digits == '+' || (isinf(number) && errno))
        return false;
    *value = decode(ASCSIM_DOUBLE, ascsim_value_of(ASCSIM_DOUBLE, negative ? -number : number).bits);
    return true;
}

bool ascsim_value_parse(ascsim_dtype dtype, const char *text, ascsim_value *value, ascsim_error *error) {
    const char *name = ascsim_dtype_name(dtype);
    if (strncasecmp(text, "0x", 2) == 0 && ascsim_dtype_bits(dtype)) {
        char *end;
        errno = 0;
        *value = (ascsim_value){dtype, strtoull(text, &end, 16)};
        return (!*end && !errno && value->bits <= low_bits(ascsim_dtype_bits(dtype))) ||
               fail(error, "'%s' is not a bit pattern of %s, which has %u bits", text, name,
                    ascsim_dtype_bits(dtype));
    }
    if (!is_real(dtype))
        return fail(error, "a %s value must be a bit pattern such as 0x0", name);
    if (strcasecmp(text, "lowest") == 0 || strcasecmp(text, "highest") == 0) {
        *value = extreme(dtype, strcasecmp(text, "lowest") == 0);
        return true;
    }
    bool truth;
    if (dtype == ASCSIM_BOOL && text_to_bool(text, &truth))
        text = truth ? "1" : "0";
    real wanted;
    if (!parse_real(text, &wanted))
        return fail(error, "'%s' is not a number", text);
    ascsim_round mode = usual_rounding(dtype);
    *value = (ascsim_value){dtype, encode(dtype, wanted, mode, false)};
    real stored = decode(dtype, value->bits);
    bool fits = stored.category == wanted.category;
    if (ascsim_dtype_is_integer(dtype))
        fits = fits && (wanted.significand == 0 ||
                        (stored.negative == wanted.negative && binade(wanted) < 64 &&
                         round_to_unit(wanted, 0, ASCSIM_ROUND_FLOOR) == stored.significand &&
                         round_to_unit(wanted, 0, ASCSIM_ROUND_CEIL) == stored.significand));
    return fits ||
           fail(error, "%s cannot hold %s; its %s run from %s to %s", name, text,
                ascsim_dtype_is_integer(dtype) ? "whole numbers" : "finite values",
                ascsim_value_text(extreme(dtype, true)).text, ascsim_value_text(extreme(dtype, false)).text);
}

ascsim_text ascsim_value_text(ascsim_value value) {
    ascsim_text out;
    double number = ascsim_value_number(value);
    if (!is_real(value.dtype)) {
        snprintf(out.text, sizeof out.text, "0x%" PRIX64, value.bits);
    } else if (ascsim_dtype_is_integer(value.dtype)) {
        real whole = decode(value.dtype, value.bits);
        snprintf(out.text, sizeof out.text, "%s%" PRIu64, whole.negative ? "-" : "", whole.significand);
    } else if (isnan(number)) {
        snprintf(out.text, sizeof out.text, "nan");
    } else {
        int whole_digits = fabs(number) >= 1 && fabs(number) < 1e9 ? (int)log10(fabs(number)) + 1 : 1;
        for (int digits = whole_digits; digits <= 17; digits++) {
            snprintf(out.text, sizeof out.text, "%.*g", digits, number);
            if (ascsim_value_number(ascsim_value_of(value.dtype, strtod(out.text, NULL))) == number)
                break;
        }
    }
    return out;
}

ascsim_value ascsim_array_get(const void *array, ascsim_dtype dtype, size_t index) {
    return (ascsim_value){dtype, load_element(array, ascsim_dtype_bits(dtype), index)};
}

void ascsim_array_set(void *array, size_t index, ascsim_value value) {
    store_element(array, ascsim_dtype_bits(value.dtype), index, value.bits);
}
