/* Exp, Ln and Rsqrt against libm, through the instructions. */
#include "support/support.h"

#include <math.h>

enum {
    COUNT = 16384
};

typedef struct sweep {
    ascsim_op op;
    ascsim_dtype dtype;
    uint32_t x[COUNT], y[COUNT];
} sweep;

static void kernel(void *argument) {
    sweep *s = argument;
    ascsim_tensor data = ascsim_local_tensor(HERE, ASCSIM_UB, 0, s->dtype, 2 * COUNT);
    test_poke(data, s->x, sizeof s->x);
    ascsim_unary(HERE, s->op, data, data, ASCSIM_COUNT(COUNT));
    test_peek(s->y, data, sizeof s->y);
}

static double inverse_root(double x) {
    return 1 / sqrt(x);
}

static double error_in_ulp(ascsim_value got, double exact) {
    double number = ascsim_value_number(got),
           nearest = ascsim_value_number(ascsim_value_of(got.dtype, exact));
    if (!isfinite(nearest) || !isfinite(number))
        return number == nearest || (isnan(number) && isnan(nearest)) ? 0 : INFINITY;
    bool is_half = got.dtype == ASCSIM_HALF;
    return ldexp(fabs(number - exact), (is_half ? 10 : 23) - (int)fmax(logb(exact), is_half ? -14 : -126));
}

/* Every half, or every 4099th float. */
static void expect_within(ascsim_op op, double (*exact)(double), ascsim_dtype dtype, double bound) {
    static sweep s;
    s.op = op;
    s.dtype = dtype;
    uint32_t step = dtype == ASCSIM_HALF ? 1 : 4099;
    ascsim_device *device = test_device("atlas-a2");
    for (uint32_t first = 0; first < (dtype == ASCSIM_HALF ? 1u << 16 : 1u << 20); first += COUNT) {
        for (uint32_t i = 0; i < COUNT; i++)
            ascsim_array_set(s.x, i, (ascsim_value){dtype, (first + i) * step});
        cr_assert(test_run(device, kernel, &s));
        for (uint32_t i = 0; i < COUNT; i++) {
            double x = ascsim_value_number(ascsim_array_get(s.x, dtype, i));
            double error = error_in_ulp(ascsim_array_get(s.y, dtype, i), exact(x));
            if (error > bound)
                cr_assert_fail("at %a the error is %g ULP", x, error);
        }
    }
    ascsim_device_close(device);
}

Test(functions, exp_is_within_1_ulp) {
    expect_within(ASCSIM_EXP, exp, ASCSIM_FLOAT, 1);
    expect_within(ASCSIM_EXP, exp, ASCSIM_HALF, 0.501);
}

Test(functions, ln_is_within_1_ulp) {
    expect_within(ASCSIM_LN, log, ASCSIM_FLOAT, 1);
    expect_within(ASCSIM_LN, log, ASCSIM_HALF, 0.501);
}

Test(functions, rsqrt_is_within_one_and_a_half_ulp) {
    expect_within(ASCSIM_RSQRT, inverse_root, ASCSIM_FLOAT, 1.5);
    expect_within(ASCSIM_RSQRT, inverse_root, ASCSIM_HALF, 0.501);
}
