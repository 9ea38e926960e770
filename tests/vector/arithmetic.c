#include "harness.h"

#include <math.h>
#include <string.h>

#define T(name) (1u << ASCSIM_##name)
#define REALS (T(HALF) | T(FLOAT))
#define SIGNED (T(INT8) | T(INT16) | T(INT32) | T(INT64))
#define UNSIGNED (T(UINT8) | T(UINT16) | T(UINT32) | T(UINT64))
#define EVERY (REALS | T(BFLOAT16) | SIGNED | UNSIGNED)
#define WIDE (T(INT64) | T(UINT64))
#define FOR_ADDS (EVERY & ~T(UINT16) & ~T(UINT32))
#define FOR_MULS (FOR_ADDS & ~T(INT8) & ~T(UINT8))

typedef enum shape {
    ONE,
    TWO,
    SCALAR,
    SCALAR_FIRST,
    POINT
} shape;

/* What ascend-950 takes. `result` is the source's type unless given. */
typedef struct row {
    ascsim_op op;
    shape shape;
    uint32_t types;
    ascsim_dtype result;
} row;

// clang-format off
static const row rows[] = {
    {ASCSIM_ABS, ONE, REALS | SIGNED}, {ASCSIM_NEG, ONE, REALS | SIGNED},
    {ASCSIM_RELU, ONE, REALS | T(INT32) | T(INT64)}, {ASCSIM_NOT, ONE, SIGNED | UNSIGNED},
    {ASCSIM_SQRT, ONE, REALS}, {ASCSIM_SQRT | ASCSIM_KEEP_SUBNORMALS, ONE, REALS}, {ASCSIM_RSQRT, ONE, REALS},
    {ASCSIM_RECIPROCAL, ONE, REALS | WIDE},
    {ASCSIM_ADD, TWO, EVERY}, {ASCSIM_SUB, TWO, EVERY}, {ASCSIM_MAX, TWO, EVERY}, {ASCSIM_MIN, TWO, EVERY},
    {ASCSIM_MUL, TWO, EVERY & ~T(INT8) & ~T(UINT8)}, {ASCSIM_DIV, TWO, REALS | T(INT16) | T(UINT16) | T(INT32) | T(UINT32) | WIDE},
    {ASCSIM_DIV | ASCSIM_KEEP_SUBNORMALS, TWO, REALS},
    {ASCSIM_AND, TWO, SIGNED | UNSIGNED}, {ASCSIM_OR, TWO, SIGNED | UNSIGNED},
    {ASCSIM_SHIFT_LEFT, TWO, SIGNED | UNSIGNED}, {ASCSIM_SHIFT_RIGHT, TWO, SIGNED | UNSIGNED},
    {ASCSIM_LEAKY_RELU, TWO, REALS}, {ASCSIM_ABS_SUB, TWO, REALS},
    {ASCSIM_ADD_RELU, TWO, REALS | T(INT16) | WIDE}, {ASCSIM_SUB_RELU, TWO, REALS | T(INT16) | WIDE},
    {ASCSIM_MUL_ADD_DST, TWO, REALS | WIDE}, {ASCSIM_MUL_ADD_DST, TWO, T(HALF), ASCSIM_FLOAT},
    {ASCSIM_FUSED_MUL_ADD, TWO, REALS | T(BFLOAT16) | WIDE}, {ASCSIM_MUL_ADD_RELU, TWO, REALS | WIDE},
    {ASCSIM_ADD_RELU_CAST, TWO, T(HALF) | T(INT16), ASCSIM_INT8}, {ASCSIM_SUB_RELU_CAST, TWO, T(INT16), ASCSIM_INT8},
    {ASCSIM_SUB_RELU_CAST, TWO, T(FLOAT), ASCSIM_HALF}, {ASCSIM_ADD_RELU_CAST, TWO, T(INT64), ASCSIM_FLOAT},
    {ASCSIM_MUL_CAST, TWO, T(HALF), ASCSIM_UINT8}, {ASCSIM_MUL_CAST, TWO, T(INT64), ASCSIM_INT32},
    {ASCSIM_ADD, SCALAR, FOR_ADDS}, {ASCSIM_MUL, SCALAR, FOR_MULS}, {ASCSIM_MAX, POINT, FOR_ADDS},
    {ASCSIM_MIN, SCALAR, FOR_ADDS}, {ASCSIM_SUB, SCALAR_FIRST, FOR_MULS}, {ASCSIM_DIV, SCALAR_FIRST, REALS},
    {ASCSIM_OR, POINT, T(UINT16) | WIDE}, {ASCSIM_LEAKY_RELU, SCALAR, REALS},
    {ASCSIM_MUL_ADD_DST, SCALAR, REALS | T(BFLOAT16)}, {ASCSIM_MUL_ADD_DST, SCALAR, T(HALF), ASCSIM_FLOAT},
    {ASCSIM_MUL_CAST, SCALAR, T(FLOAT), ASCSIM_HALF},
};
// clang-format on

static void issue(const trial *t) {
    const row *r = &rows[t->variant];
    ascsim_scalar scalar = {t->scalar, ascsim_tensor_at(operand(t, 2), 3), r->shape == POINT,
                            r->shape == SCALAR_FIRST};
    if (r->shape == ONE)
        ascsim_unary(HERE, r->op, operand(t, 0), operand(t, 1), &t->walk);
    else if (r->shape == TWO)
        ascsim_binary(HERE, r->op, operand(t, 0), operand(t, 1), operand(t, 2), &t->walk);
    else
        ascsim_binary_flexible(HERE, r->op, operand(t, 0), operand(t, 1), &scalar, &t->walk);
}

static double rounded(const trial *t, ascsim_dtype dtype, double x) {
    if (dtype == ASCSIM_HALF && (t->saturation >> ASCSIM_SATURATE_FLOAT & 1))
        x = isnan(x) ? 0 : fmax(fmin(x, 65504), -65504);
    return ascsim_value_number(ascsim_value_of(dtype, x));
}

static double flushed(ascsim_op op, ascsim_dtype dtype, double x) {
    bool flushes = op == ASCSIM_DIV || op == ASCSIM_SQRT || op == ASCSIM_RSQRT || op == ASCSIM_RECIPROCAL;
    return flushes && fabsf((float)x) < (dtype == ASCSIM_HALF ? 0x1p-14 : 0x1p-126) ? copysign(0, x) : x;
}

static double relu(double x) {
    return x <= 0 ? 0 : x;
}

static double real_reference(const trial *t, ascsim_op op, double a, double b, double old) {
    switch (op & ~ASCSIM_KEEP_SUBNORMALS) {
    case ASCSIM_ABS:
        return fabs(a);
    case ASCSIM_NEG:
        return -a;
    case ASCSIM_RELU:
        return relu(a);
    case ASCSIM_SQRT:
        return sqrt(a);
    case ASCSIM_RSQRT:
        return 1 / sqrtf((float)a);
    case ASCSIM_RECIPROCAL:
        return 1 / a;
    case ASCSIM_ADD:
        return a + b;
    case ASCSIM_SUB:
        return a - b;
    case ASCSIM_DIV:
        return a / b;
    case ASCSIM_MAX:
        return isnan(a) || isnan(b) ? NAN : a > b || (a == b && !signbit(a)) ? a : b;
    case ASCSIM_MIN:
        return isnan(a) || isnan(b) ? NAN : a < b || (a == b && signbit(a)) ? a : b;
    case ASCSIM_LEAKY_RELU:
        return signbit(a) ? a * b : a;
    case ASCSIM_ABS_SUB:
        return fabs(a - b);
    case ASCSIM_ADD_RELU:
    case ASCSIM_ADD_RELU_CAST:
        return relu(a + b);
    case ASCSIM_SUB_RELU:
    case ASCSIM_SUB_RELU_CAST:
        return relu(a - b);
    case ASCSIM_MUL_ADD_DST:
        return rounded(t, t->types[0], a * b) + old;
    case ASCSIM_FUSED_MUL_ADD:
        return rounded(t, t->types[0], a * old) + b;
    case ASCSIM_MUL_ADD_RELU:
        return relu(rounded(t, t->types[0], a * old) + b);
    default:
        return a * b;
    }
}

__extension__ typedef __int128 whole;

static whole whole_of(ascsim_dtype dtype, whole bits) {
    whole span = (whole)1 << ascsim_dtype_bits(dtype), value = bits & (span - 1);
    return ascsim_dtype_is_signed(dtype) && value >= span / 2 ? value - span : value;
}

static whole clamped(ascsim_dtype dtype, whole x) {
    whole span = (whole)1 << ascsim_dtype_bits(dtype), low = ascsim_dtype_is_signed(dtype) ? -span / 2 : 0;
    return x < low ? low : x >= low + span ? low + span - 1 : x;
}

static whole product(ascsim_dtype dtype, whole a, whole b) {
    return ascsim_dtype_bits(dtype) == 64 ? (whole)((uint64_t)a * (uint64_t)b) : a * b;
}

static whole whole_reference(ascsim_op op, ascsim_dtype dtype, whole a, whole b, whole old) {
    switch (op) {
    case ASCSIM_ABS:
        return a < 0 ? -a : a;
    case ASCSIM_NEG:
        return -a;
    case ASCSIM_RELU:
        return a;
    case ASCSIM_NOT:
        return whole_of(dtype, ~a);
    case ASCSIM_RECIPROCAL:
        return a ? 1 / a : -1;
    case ASCSIM_DIV:
        return b ? a / b : whole_of(dtype, -1);
    case ASCSIM_ADD:
    case ASCSIM_ADD_RELU:
    case ASCSIM_ADD_RELU_CAST:
        return a + b;
    case ASCSIM_SUB:
    case ASCSIM_SUB_RELU:
    case ASCSIM_SUB_RELU_CAST:
        return a - b;
    case ASCSIM_MAX:
        return a > b ? a : b;
    case ASCSIM_MIN:
        return a < b ? a : b;
    case ASCSIM_AND:
        return a & b;
    case ASCSIM_OR:
        return a | b;
    case ASCSIM_SHIFT_LEFT:
        return b < 0 || b > 63 ? 0 : whole_of(dtype, (uint64_t)a << b);
    case ASCSIM_SHIFT_RIGHT:
        return a >> (b < 0 || b > 64 ? 64 : b);
    case ASCSIM_MUL_ADD_DST:
        return product(dtype, a, b) + old;
    case ASCSIM_FUSED_MUL_ADD:
    case ASCSIM_MUL_ADD_RELU:
        return product(dtype, a, old) + b;
    default:
        return product(dtype, a, b);
    }
}

static ascsim_value reference(const trial *t, const row *r, ascsim_value a, ascsim_value b,
                              ascsim_value old) {
    ascsim_dtype from = a.dtype, to = old.dtype;
    if (ascsim_dtype_is_integer(from)) {
        whole x = whole_reference(r->op, from, whole_of(from, a.bits), whole_of(from, b.bits),
                                  whole_of(from, old.bits));
        bool saturates = from != to || (t->saturation >> ASCSIM_SATURATE_INTEGER & 1);
        x = saturates && ascsim_dtype_bits(from) < 64 ? clamped(from, x) : whole_of(from, x);
        bool relu_last =
            r->op == ASCSIM_RELU || (r->op >= ASCSIM_MUL_ADD_RELU && r->op <= ASCSIM_SUB_RELU_CAST);
        x = relu_last && x < 0 ? 0 : x;
        return to == ASCSIM_FLOAT ? ascsim_value_of(to, (float)(int64_t)x)
                                  : (ascsim_value){to, (uint64_t)clamped(to, x)};
    }
    double x = real_reference(t, r->op, flushed(r->op, from, ascsim_value_number(a)),
                              flushed(r->op, from, ascsim_value_number(b)), ascsim_value_number(old));
    x = flushed(r->op, from, x);
    x = to == ASCSIM_FLOAT ? x : rounded(t, from, x);
    if (r->op == ASCSIM_MUL_CAST && r->shape == SCALAR && x != 0)
        x = nextafter(x, 2 * x); /* ties go away from zero */
    return ascsim_value_of(to, rounded(t, to, x));
}

static void check_row(ascsim_device *device, test_rng *rng, int variant, ascsim_dtype dtype) {
    static trial t;
    const row *r = &rows[variant];
    t.issue = issue;
    t.variant = variant;
    t.types[0] = r->result ? r->result : dtype;
    t.types[1] = t.types[2] = dtype;
    t.saturation = test_next(rng) % 3 ? 0 : 1 << ASCSIM_SATURATE_FLOAT | 1 << ASCSIM_SATURATE_INTEGER;
    fill_areas(&t, rng);
    choose_walk(&t, rng, ascsim_dtype_bits(dtype) % 56 == 8);
    for (uint32_t i = 0; i < element_limit(&t); i++) {
        if (!takes_part(&t, i))
            continue;
        ascsim_value a = element(&t, 1, i);
        ascsim_value b = r->shape == TWO     ? element(&t, 2, i)
                         : r->shape == POINT ? ascsim_array_get(t.memory[2], dtype, 3)
                                             : t.scalar;
        bool swap = r->shape == SCALAR_FIRST;
        expect_element(&t, i, reference(&t, r, swap ? b : a, swap ? a : b, element(&t, 0, i)));
    }
    check_trial(device, &t);
}

Test(arithmetic, every_operation_and_type_matches_a_plain_reference) {
    FOR_EACH_TARGET (device, "ascend-950", "on") {
        test_rng rng = test_seed(1);
        for (size_t variant = 0; variant < sizeof rows / sizeof *rows; variant++)
            for (ascsim_dtype dtype = 0; dtype < ASCSIM_DTYPE_COUNT; dtype++)
                for (int round = 0; round < 8 && (rows[variant].types >> dtype & 1); round++)
                    check_row(device, &rng, (int)variant, dtype);
    }
}

static void issue_function(const trial *t) {
    if (t->variant == ASCSIM_EXP_SUB || t->types[0] >= ASCSIM_COMPLEX32)
        ascsim_binary(HERE, t->variant, operand(t, 0), operand(t, 1), operand(t, 2), &t->walk);
    else
        ascsim_unary(HERE, t->variant, operand(t, 0), operand(t, 1), &t->walk);
}

/* tests/numeric holds the plain definitions against libm. */
Test(arithmetic, exp_ln_and_complex_are_the_same_bits_on_every_target) {
    static const ascsim_op functions[] = {ASCSIM_EXP,
                                          ASCSIM_LN,
                                          ASCSIM_EXP | ASCSIM_KEEP_SUBNORMALS,
                                          ASCSIM_LN | ASCSIM_KEEP_SUBNORMALS,
                                          ASCSIM_EXP_SUB,
                                          ASCSIM_EXP_SUB};
    static trial t, first;
    ascsim_device *plain = test_device_with((ascsim_options){.product = "ascend-950", .simd = "plain"});
    FOR_EACH_TARGET (device, "ascend-950", "on") {
        test_rng rng = test_seed(2);
        for (int round = 0; round < 32; round++) {
            ascsim_dtype dtype = round / 6 % 2 ? ASCSIM_HALF : ASCSIM_FLOAT;
            t = (trial){issue_function,
                        {round % 6 == 5 ? ASCSIM_FLOAT : dtype, dtype, dtype},
                        *ASCSIM_COUNT(2041),
                        .variant = functions[round % 6]};
            if (round >= 24) {
                dtype = round < 28 ? ASCSIM_COMPLEX32 : ASCSIM_COMPLEX64;
                t = (trial){issue_function,
                            {dtype, dtype, dtype},
                            *ASCSIM_COUNT(1001),
                            .variant = ASCSIM_ADD + round % 4};
            }
            fill_areas(&t, &rng);
            first = t;
            cr_assert(run_trial(plain, &first));
            memcpy(t.expected, first.memory, sizeof t.expected);
            check_trial(device, &t);
        }
    }
    ascsim_device_close(plain);
}
