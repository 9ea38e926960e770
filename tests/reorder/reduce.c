#include "reorder/model.h"

#include <math.h>
#include <string.h>

/* What the vendor's pages say of the product under test. */
static struct {
    bool saturates, fills_empty, sums_in_order, folds, integers, all_orders, keeps_extremum;
} product;

typedef struct reduction {
    model *m;
    ascsim_reduction kind;
    ascsim_dtype dtype;
    int size, per_repeat;
    ascsim_walk walk;
} reduction;

static double rounded(const reduction *r, double number) {
    if (ascsim_dtype_is_integer(r->dtype))
        return number;
    if (product.saturates && r->dtype == ASCSIM_HALF)
        number = isnan(number) ? 0 : fmax(fmin(number, 65504), -65504);
    return ascsim_value_number(ascsim_value_of(r->dtype, number));
}

static uint64_t bits_of(const reduction *r, double number) {
    return ascsim_value_of(r->dtype, rounded(r, number)).bits;
}

static bool element_at(const reduction *r, int repeat, int element, double *number) {
    *number = 0;
    if (repeat >= r->walk.repeats || !walk_selects(&r->walk, r->per_repeat, repeat, element))
        return false;
    int64_t at = AT_SRC + walk_offset(r->walk.strides[1], r->size, repeat, element);
    *number = ascsim_value_number((ascsim_value){r->dtype, model_get(r->m, at, r->size)});
    return true;
}

static double tree(const reduction *r, double *numbers, int count) {
    for (; count > 1; count = (count + 1) / 2)
        for (int i = 0; i < count; i += 2)
            numbers[i / 2] = i + 1 < count ? rounded(r, numbers[i] + numbers[i + 1]) : numbers[i];
    return numbers[0];
}

typedef struct outcome {
    bool any;
    double value;
    int index;
} outcome;

static bool beats(const reduction *r, double a, double b) {
    if (isnan(a) || isnan(b))
        return !isnan(b);
    bool greater = a == b ? signbit(b) && !signbit(a) : a > b,
         less = a == b ? signbit(a) && !signbit(b) : a < b;
    return r->kind == ASCSIM_REDUCE_MAX ? greater : less;
}

static outcome reduce_group(const reduction *r, int repeat, int first, int count) {
    outcome best = {.value = r->kind == ASCSIM_REDUCE_MAX ? -INFINITY : INFINITY};
    double numbers[128] = {0};
    for (int i = 0; i < count; i++)
        if (element_at(r, repeat, first + i, &numbers[i]) && (!best.any || beats(r, numbers[i], best.value)))
            best = (outcome){true, numbers[i], i};
    if (r->kind == ASCSIM_REDUCE_SUM)
        best.value = tree(r, numbers, count);
    return best;
}

static outcome extremum_of_all(const reduction *r) {
    outcome best = reduce_group(r, 0, 0, r->per_repeat);
    for (int repeat = 1; repeat < r->walk.repeats; repeat++) {
        outcome next = reduce_group(r, repeat, 0, r->per_repeat);
        next.index += repeat * (int)r->walk.strides[1].repeat * 32 / r->size;
        best = beats(r, next.value, best.value) ? next : best;
    }
    return best;
}

static double sum_of_all(const reduction *r) {
    double sums[128] = {0};
    bool counted = r->walk.form == ASCSIM_WALK_COUNT;
    if (product.folds && counted && r->walk.repeats > 1 && r->walk.repeats <= 4) {
        for (int element = 0; element < r->per_repeat; element++) {
            double lane[4];
            for (int repeat = 0; repeat < 4; repeat++)
                element_at(r, repeat, element, &lane[repeat]);
            sums[element] = tree(r, lane, 4);
        }
        return tree(r, sums, r->per_repeat);
    }
    for (int repeat = 0; repeat < r->walk.repeats; repeat++)
        sums[repeat] = reduce_group(r, repeat, 0, r->per_repeat).value;
    if (!product.sums_in_order || !counted)
        return tree(r, sums, (int)r->walk.repeats);
    for (int repeat = 1; repeat < r->walk.repeats; repeat++)
        sums[0] = rounded(r, sums[0] + sums[repeat]);
    return sums[0];
}

/* Fractions that round, few values that tie, large ones that overflow, or mostly one extreme. */
static reduction start(model *m, ascsim_reduction kind, bool integers) {
    static const double special[] = {NAN, INFINITY, -INFINITY, -0.0, 0, 65504, -60000, 6e-8};
    reduction r = {m, kind, MODEL_PICK(m, ASCSIM_HALF, ASCSIM_FLOAT)};
    if (integers && product.integers && model_between(m, 0, 1))
        r.dtype = MODEL_PICK(m, ASCSIM_INT16, ASCSIM_UINT16, ASCSIM_INT32, ASCSIM_UINT32);
    r.size = size_of(r.dtype);
    r.per_repeat = 256 / r.size;
    r.walk = model_walk(m, r.per_repeat);
    int style = model_between(m, 0, 5), rarity = MODEL_PICK(m, 9, 300, 9999);
    uint64_t palette[61];
    for (int i = 0; i < 61; i++) {
        double number = style == 0   ? model_between(m, -2, 2)
                        : style == 1 ? model_between(m, -40000, 40000)
                        : style == 2 ? (kind == ASCSIM_REDUCE_MAX ? -INFINITY : INFINITY)
                                     : model_between(m, -99999, 99999) / 777.0;
        palette[i] = ascsim_value_of(r.dtype, i < 8 ? special[i] : number).bits;
    }
    for (int at = 0; at < AREA; at += r.size) {
        uint64_t draw = test_next(&m->rng);
        model_set(m, AT_SRC + at, r.size, palette[(draw >> 32) % rarity ? 8 + draw % 53 : draw % 8]);
    }
    model_start(m);
    return r;
}

static void groups_round(model *m) {
    bool pairs = model_between(m, 0, 2) == 0;
    reduction r = start(m, pairs ? ASCSIM_REDUCE_SUM : model_between(m, 0, 2), false);
    int group = pairs ? 2 : 32 / r.size, results = r.per_repeat / group;
    bool counted = r.walk.form == ASCSIM_WALK_COUNT;
    int64_t stride = r.walk.strides[0].repeat = counted ? 1 : model_between(m, 0, 3);
    int dst = stride == 1 && r.walk.strides[1].repeat == 8 && r.walk.strides[1].block == 1
                  ? MODEL_PICK(m, AT_DST, AT_SRC)
                  : AT_DST;
    (pairs ? ascsim_reduce_pairs : ascsim_reduce_blocks)(HERE, r.kind, ub_at(dst, r.dtype),
                                                         ub_at(AT_SRC, r.dtype), &r.walk);
    for (int repeat = 0; repeat < r.walk.repeats; repeat++)
        for (int i = 0; i < results; i++) {
            outcome result = reduce_group(&r, repeat, i * group, group);
            if (result.any || product.fills_empty)
                model_put(m, dst + (repeat * stride * results + i) * r.size, r.size,
                          bits_of(&r, result.value));
        }
}

static void check_extremum_register(const reduction *r, outcome expected) {
    uint32_t index;
    model_expect(r->m, "the extremum", ascsim_last_extremum(HERE, r->dtype, &index).bits,
                 bits_of(r, expected.value));
    model_expect(r->m, "its index", index, expected.index);
}

static void repeats_round(model *m) {
    reduction r = start(m, model_between(m, 0, 2), true);
    bool sum = r.kind == ASCSIM_REDUCE_SUM, wide = sum && ascsim_dtype_is_integer(r.dtype);
    ascsim_reduce_order order = sum                  ? ASCSIM_ONLY_VALUE
                                : product.all_orders ? model_between(m, 0, 3)
                                                     : ASCSIM_VALUE_INDEX;
    int64_t stride = r.walk.strides[0].repeat = r.walk.form == ASCSIM_WALK_COUNT ? 1 : model_between(m, 0, 3);
    ascsim_dtype dst_type = !wide ? r.dtype : ascsim_dtype_is_signed(r.dtype) ? ASCSIM_INT32 : ASCSIM_UINT32;
    ascsim_reduce_repeats(HERE, r.kind, ub_at(8, dst_type), ub_at(AT_SRC, r.dtype), &r.walk, order);
    int unit = wide || order == ASCSIM_ONLY_INDEX ? 4 : order == ASCSIM_ONLY_VALUE ? r.size : 2 * r.size;
    for (int repeat = 0; repeat < r.walk.repeats; repeat++) {
        outcome result = reduce_group(&r, repeat, 0, r.per_repeat);
        int64_t at = 8 + repeat * stride * unit;
        if (wide || order == ASCSIM_ONLY_INDEX)
            model_put(m, at, 4, wide ? (int64_t)result.value : result.index);
        else
            model_put(m, at + (order == ASCSIM_INDEX_VALUE) * r.size, r.size, bits_of(&r, result.value));
        if (order <= ASCSIM_INDEX_VALUE)
            model_put(m, at + (order == ASCSIM_VALUE_INDEX) * r.size, r.size, result.index);
    }
    if (!sum && product.keeps_extremum)
        check_extremum_register(&r, extremum_of_all(&r));
}

static void all_round(model *m) {
    ascsim_reduction kind = model_between(m, 0, 2);
    reduction r = start(m, kind, kind != ASCSIM_REDUCE_SUM);
    bool with_index = model_between(m, 0, 1);
    int dst = MODEL_PICK(m, 8, AT_THIRD, AT_THIRD + 8);
    ascsim_reduce_all(HERE, kind, ub_at(dst, r.dtype), ub_at(AT_SRC, r.dtype), ub_at(AT_THIRD, r.dtype),
                      &r.walk, with_index);
    outcome result = kind == ASCSIM_REDUCE_SUM ? (outcome){.value = sum_of_all(&r)} : extremum_of_all(&r);
    model_ignore(m, AT_THIRD, 2 * r.walk.repeats * r.size);
    for (int i = 0; i < (with_index && kind != ASCSIM_REDUCE_SUM ? 2 : 1); i++) {
        memset(m->used + dst + i * r.size, 0, r.size);
        model_put(m, dst + i * r.size, r.size, i ? (uint64_t)result.index : bits_of(&r, result.value));
    }
    if (kind != ASCSIM_REDUCE_SUM && product.keeps_extremum)
        check_extremum_register(&r, result);
    if (kind == ASCSIM_REDUCE_SUM && r.walk.form == ASCSIM_WALK_COUNT && product.all_orders)
        model_expect(m, "the sum", ascsim_last_sum(HERE, r.dtype).bits, bits_of(&r, result.value));
}

static void any_round(model *m) {
    static void (*const rounds[])(model *) = {groups_round, repeats_round, all_round};
    rounds[model_between(m, 0, 2)](m);
}

Test(reduce, atlas_a2_matches_a_plain_reference) {
    product.sums_in_order = product.all_orders = product.keeps_extremum = true;
    model_check("atlas-a2", 400, any_round);
}

Test(reduce, ascend_950_fills_empty_groups_and_takes_integers) {
    product.fills_empty = product.folds = product.integers = product.all_orders = true;
    model_check("ascend-950", 400, any_round);
}

Test(reduce, atlas_200i_saturates_each_step) {
    product.saturates = product.fills_empty = true;
    model_check("atlas-200i-a2", 200, any_round);
}

static void wide_round(model *m) {
    ascsim_dtype dtype = MODEL_PICK(m, ASCSIM_INT64, ASCSIM_UINT64);
    ascsim_reduction kind = model_between(m, 0, 2);
    int count = model_between(m, 1, 300);
    model_start(m);
    ascsim_reduce_all(HERE, kind, ub_at(AT_DST, dtype), ub_at(AT_SRC, dtype), ub_at(AT_THIRD, dtype),
                      ASCSIM_COUNT(count), true);
    uint64_t result = model_get(m, AT_SRC, 8), index = 0,
             flip = dtype == ASCSIM_INT64 ? (uint64_t)1 << 63 : 0;
    for (int i = 1; i < count; i++) {
        uint64_t next = model_get(m, AT_SRC + 8 * i, 8);
        if (kind == ASCSIM_REDUCE_SUM)
            result += next;
        else if (((next ^ flip) > (result ^ flip)) == (kind == ASCSIM_REDUCE_MAX))
            result = next, index = i;
    }
    model_put(m, AT_DST, 8, result);
    if (kind != ASCSIM_REDUCE_SUM)
        model_put(m, AT_DST + 8, 8, index);
}

Test(reduce, integers_of_64_bits_are_exact) {
    model_check("ascend-950", 30, wide_round);
}

enum {
    SMALL_SCRATCH,
    TOO_MANY_REPEATS,
    ODD_PLACE,
    ONLY_VALUE,
    FEEDBACK,
    ROWS_IN_PLACE,
    UNSET_REGISTER
};

static void misuse(void *argument) {
    ascsim_tensor dst = ub_at(AT_DST, ASCSIM_FLOAT), src = ub_at(AT_SRC, ASCSIM_FLOAT);
    ascsim_walk walk = {ASCSIM_WALK_FIRST, {64}, 16, {{1, 1}, {1, 8}}};
    switch (*(int *)argument) {
    case SMALL_SCRATCH:
        ascsim_reduce_all(HERE, ASCSIM_REDUCE_MAX, dst, src,
                          ascsim_local_tensor(HERE, ASCSIM_UB, AT_THIRD, ASCSIM_FLOAT, 8), &walk, false);
        return;
    case TOO_MANY_REPEATS:
        walk.repeats = 256;
        break;
    case ODD_PLACE:
        dst = ascsim_tensor_skip(dst, 2);
        break;
    case FEEDBACK:
        dst = ascsim_tensor_at(src, 64);
        break;
    case ROWS_IN_PLACE:
        dst = ascsim_tensor_at(src, 8);
        walk.strides[0].repeat = 64;
        break;
    case UNSET_REGISTER:
        ascsim_last_sum(HERE, ASCSIM_FLOAT);
        return;
    default:
        break;
    }
    ascsim_reduce_repeats(HERE, ASCSIM_REDUCE_MAX, dst, src, &walk, ASCSIM_ONLY_VALUE);
}

Test(reduce, misuse_is_named_and_its_twins_are_silent) {
    expect_from("atlas-a2", misuse, SMALL_SCRATCH, "out-of-bounds",
                "writes bytes 0..127 of a tensor that ends after 32");
    expect_from("ascend-950", misuse, SMALL_SCRATCH, NULL, NULL);
    expect_from("atlas-a2", misuse, TOO_MANY_REPEATS, "param-range", "repeatTime is 256");
    expect_from("atlas-a2", misuse, ODD_PLACE, "misaligned", "4-byte boundary");
    expect_from("atlas-infer-aicore", misuse, ONLY_VALUE, "unsupported-api", "only-value");
    expect_from("atlas-a2", misuse, ONLY_VALUE, NULL, NULL);
    expect_from("atlas-a2", misuse, FEEDBACK, "operand-overlap", "a later repeat");
    expect_from("atlas-a2", misuse, ROWS_IN_PLACE, NULL, NULL);
    expect_from("atlas-a2", misuse, UNSET_REGISTER, "stale-state", "ReduceSum");
}
