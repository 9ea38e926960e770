#include "support/support.h"

#include <ascsim/high_level.h>

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    COUNT = 2003,
    SPACING = 8192
};

static ascsim_tensor place(int index, ascsim_dtype dtype) {
    return ascsim_local_tensor(HERE, ASCSIM_UB, (uint64_t)index * SPACING, dtype,
                               SPACING * 8 / ascsim_dtype_bits(dtype));
}

static double fraction(double x, double y) {
    return x - trunc(x) + 0 * y;
}
static double sign(double x, double y) {
    return (x > 0) - (x < 0) + 0 * y;
}
static double sigmoid(double x, double y) {
    return 1 / (1 + exp(-x)) + 0 * y;
}
static double swish(double x, double y) {
    return x / (1 + exp(-x * y));
}
static double silu(double x, double y) {
    return swish(x, 1) + 0 * y;
}
static double gelu(double x, double y) {
    return swish(x, 2 * sqrt(2 / M_PI) * (1 + 0.044715 * x * x)) + 0 * y;
}

typedef struct reference {
    ascsim_function function;
    double reach, ulps;
    double (*of_one)(double);
    double (*of_two)(double, double);
} reference;

static const reference references[] = {
    {ASCSIM_FLOOR, 1e9, 0, floor},
    {ASCSIM_CEIL, 1e9, 0, ceil},
    {ASCSIM_ROUND, 1e9, 0, rint},
    {ASCSIM_TRUNC, 1e9, 0, trunc},
    {ASCSIM_FRAC, 1e9, 0, NULL, fraction},
    {ASCSIM_SIGN, 9, 0, NULL, sign},
    {ASCSIM_LOG, 1e38, 1, log},
    {ASCSIM_LOG2, 1e38, 3, log2},
    {ASCSIM_LOG10, 1e38, 3, log10},
    {ASCSIM_SIN, 1e38, 4, sin},
    {ASCSIM_COS, 1e38, 4, cos},
    {ASCSIM_TAN, 1e38, 8, tan},
    {ASCSIM_ASIN, 1, 4, asin},
    {ASCSIM_ACOS, 1, 4, acos},
    {ASCSIM_ATAN, 1e9, 4, atan},
    {ASCSIM_SINH, 95, 8, sinh},
    {ASCSIM_COSH, 95, 8, cosh},
    {ASCSIM_TANH, 95, 8, tanh},
    {ASCSIM_ERF, 12, 4, erf},
    {ASCSIM_ERFC, 12, 8, erfc},
    {ASCSIM_SIGMOID, 80, 4, NULL, sigmoid},
    {ASCSIM_SILU, 80, 4, NULL, silu},
    {ASCSIM_GELU, 5, 64, NULL, gelu},
    {ASCSIM_POWER, 100, 64, NULL, pow},
    {ASCSIM_SWISH, 10, 32, NULL, swish},
};

typedef struct trial {
    const reference *reference;
    ascsim_dtype dtype;
    float x[COUNT], y[COUNT], result[COUNT];
} trial;

static void apply(void *argument) {
    trial *t = argument;
    test_poke(place(1, t->dtype), t->x, sizeof t->x);
    test_poke(place(2, t->dtype), t->y, sizeof t->y);
    if (t->reference->function < ASCSIM_POWER)
        ascsim_apply(HERE, t->reference->function, place(0, t->dtype), place(1, t->dtype), COUNT);
    else
        ascsim_apply_binary(HERE, t->reference->function, place(0, t->dtype), place(1, t->dtype),
                            place(2, t->dtype), COUNT);
    test_peek(t->result, place(0, t->dtype), COUNT * ascsim_dtype_bits(t->dtype) / 8);
}

/* Special values, then magnitudes of every size up to `reach`. */
static void choose_operands(trial *t) {
    static const double special[] = {0, -0.0, 1, -1, 0.5, -2.5, 3, INFINITY, -INFINITY, NAN};
    test_rng rng = test_seed(t->reference->function);
    for (int i = 0; i < COUNT; i++) {
        double unit = (double)test_between(&rng, -1000000, 1000000) / 1e6, reach = t->reference->reach;
        double x = i < 100 ? special[i % 10] : unit * pow(reach * 1e3, (double)(i % 16) / 15) / 1e3;
        double y = i < 100 ? special[i / 10] : (double)test_between(&rng, -16, 16) / 4;
        ascsim_array_set(t->x, (size_t)i, ascsim_value_of(t->dtype, x));
        ascsim_array_set(t->y, (size_t)i,
                         ascsim_value_of(t->dtype, t->reference->function < ASCSIM_POWER ? 0 : y));
    }
}

static void judge(const trial *t) {
    const reference *r = t->reference;
    bool half = t->dtype == ASCSIM_HALF;
    for (size_t i = 0; i < COUNT; i++) {
        double x = ascsim_value_number(ascsim_array_get(t->x, t->dtype, i)),
               y = ascsim_value_number(ascsim_array_get(t->y, t->dtype, i));
        double got = ascsim_value_number(ascsim_array_get(t->result, t->dtype, i)),
               exact = r->of_one ? r->of_one(x) : r->of_two(x, y);
        double rounded = ascsim_value_number(ascsim_value_of(t->dtype, exact));
        double ulp =
            fmax(ldexp(1, ilogb(fmax(fabs(rounded), FLT_MIN)) - (half ? 10 : 23)), half ? 0x1p-24 : 0);
        if (!(got == rounded || (isnan(got) && isnan(exact)) ||
              fabs(got - exact) <= (half ? fmin(r->ulps, 1) : r->ulps) * ulp))
            cr_assert_fail("function %d of %a and %a is %a, not %a", r->function, x, y, got, exact);
    }
}

Test(high_level, functions_match_the_c_library_with_the_same_bytes_everywhere) {
    static trial t, first[2][sizeof references / sizeof *references];
    FOR_EACH_TARGET (device, "atlas-a2", "on") {
        for (size_t i = 0; i < 2 * sizeof references / sizeof *references; i++) {
            t = (trial){&references[i / 2], i % 2 ? ASCSIM_HALF : ASCSIM_FLOAT};
            choose_operands(&t);
            test_run(device, apply, &t);
            expect_clean(device);
            trial *earlier = &first[i % 2][i / 2];
            if (!earlier->reference) {
                judge(&t);
                *earlier = t;
            }
            cr_assert_arr_eq(t.result, earlier->result, sizeof t.result, "function %d on %s",
                             t.reference->function, ascsim_device_backend(device));
        }
    }
}

static void integers(void *unused) {
    (void)unused;
    const int32_t bases[8] = {3, -2, 0, -1, 1, 7, 2, -5}, exponents[8] = {4, 5, 0, -3, -9, -1, 32, 1};
    int32_t got[16];
    ascsim_tensor dst = place(0, ASCSIM_INT32), x = place(1, ASCSIM_INT32), y = place(2, ASCSIM_INT32);
    test_poke(x, bases, sizeof bases);
    test_poke(y, exponents, sizeof exponents);
    ascsim_apply_binary(HERE, ASCSIM_POWER, dst, x, y, 8);
    test_peek(got, dst, sizeof bases);
    cr_expect_arr_eq(got, ((int32_t[]){81, -32, 1, -1, 1, 0, 0, -5}), sizeof bases);
    ascsim_apply(HERE, ASCSIM_SIGN, dst, x, 8);
    test_peek(got, dst, sizeof bases);
    cr_expect_arr_eq(got, ((int32_t[]){1, -1, 0, -1, 1, 1, 1, -1}), sizeof bases);
    ascsim_apply_binary(HERE, ASCSIM_XOR, place(0, ASCSIM_INT16), place(1, ASCSIM_INT16),
                        place(2, ASCSIM_INT16), 16);
    test_peek(got, dst, sizeof bases);
    for (int i = 0; i < 8; i++)
        cr_expect_eq(got[i], bases[i] ^ exponents[i]);
    for (int count = 5; count < 16; count += 6) {
        ascsim_arange(HERE, dst, ascsim_value_of(ASCSIM_INT32, count), ascsim_value_of(ASCSIM_INT32, -3),
                      count);
        test_peek(got, dst, sizeof got);
        for (int i = 0; i < (count < 8 ? count : 16); i++)
            cr_expect_eq(got[i], count - 3 * i);
    }
}

Test(high_level, integer_functions) {
    FOR_EACH_TARGET (device, "atlas-a2", "on") {
        test_run(device, integers, NULL);
        expect_clean(device);
    }
}

static void misuse(void *which) {
    ascsim_dtype dtype = *(int *)which == 0   ? ASCSIM_INT32
                         : *(int *)which == 1 ? ASCSIM_BFLOAT16
                                              : ASCSIM_FLOAT;
    ascsim_apply(HERE, *(int *)which == 3 ? ASCSIM_POWER : ASCSIM_TANH, place(0, dtype), place(1, dtype),
                 1 << 20);
}

Test(high_level, misuse_is_reported_under_the_name_of_the_function) {
    static const char *const expected[][2] = {{"unsupported-dtype", "Tanh"},
                                              {"unsupported-dtype", "Tanh"},
                                              {"out-of-bounds", "Tanh"},
                                              {"param-range", "of 1 sources"}};
    ascsim_device *device = test_device("atlas-a2");
    for (int which = 0; which < 4; which++) {
        test_run(device, misuse, &which);
        expect_rule(device, expected[which][0], expected[which][1]);
    }
    ascsim_device_close(device);
}
