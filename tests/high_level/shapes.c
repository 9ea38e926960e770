#include "support/support.h"

#include <ascsim/high_level.h>

#include <math.h>

enum {
    MOST = 4096
};

static float values[MOST], got[MOST];

static ascsim_tensor place(int index, ascsim_dtype dtype) {
    return ascsim_local_tensor(HERE, ASCSIM_UB, (uint64_t)index * 2 * sizeof values, dtype, 2 * MOST);
}

/* Whole numbers, whose sums are exact in any order. */
static ascsim_tensor random_source(test_rng *rng) {
    for (int i = 0; i < MOST; i++)
        values[i] = (float)test_between(rng, -500, 500);
    test_poke(place(1, ASCSIM_FLOAT), values, sizeof values);
    return place(1, ASCSIM_FLOAT);
}

static void broadcast(void *rng) {
    uint32_t axis = (uint32_t)test_between(rng, 0, 1), columns = (uint32_t)test_between(rng, 1, 70);
    const uint32_t to[] = {(uint32_t)test_between(rng, 1, 50), axis ? columns : (columns + 7) / 8 * 8};
    const uint32_t from[] = {axis ? to[0] : 1, axis ? 1 : to[1]};
    ascsim_broadcast_shape(HERE, place(0, ASCSIM_FLOAT), random_source(rng), 2, axis, to, from);
    test_peek(got, place(0, ASCSIM_FLOAT), sizeof got);
    for (uint32_t i = 0; i < to[0] * to[1]; i++)
        cr_assert_eq(got[i], values[axis ? i / to[1] : i % to[1]]);
}

static void reduce(void *rng) {
    ascsim_reduction reduction = (ascsim_reduction)test_between(rng, 0, 2);
    ascsim_rows shape = {test_between(rng, 1, 12), test_between(rng, 1, 300)};
    shape.pitch = (shape.columns + 7) / 8 * 8;
    bool by_rows = test_between(rng, 0, 1);
    (by_rows ? ascsim_reduce_rows : ascsim_reduce_columns)(HERE, reduction, place(0, ASCSIM_FLOAT),
                                                           random_source(rng), shape);
    test_peek(got, place(0, ASCSIM_FLOAT), sizeof got);
    for (int64_t i = 0; i < (by_rows ? shape.rows : shape.columns); i++) {
        float all[] = {0, -INFINITY, INFINITY};
        for (int64_t k = 0; k < (by_rows ? shape.columns : shape.rows); k++) {
            float value = values[by_rows ? i * shape.pitch + k : k * shape.pitch + i];
            all[0] += value;
            all[1] = fmaxf(all[1], value);
            all[2] = fminf(all[2], value);
        }
        cr_assert_eq(got[i], all[reduction]);
    }
}

static void sort(void *rng) {
    static uint32_t order[MOST];
    int64_t repeats = test_between(rng, 1, 70), count = repeats * 32;
    ascsim_tensor scores = random_source(rng), indexes = place(2, ASCSIM_UINT32),
                  sorted = place(0, ASCSIM_FLOAT);
    for (uint32_t i = 0; i < MOST; i++)
        order[i] = i;
    test_poke(indexes, order, sizeof order);
    ascsim_sort(HERE, sorted, scores, indexes, place(3, ASCSIM_FLOAT), repeats, true);
    ascsim_sort_extract(HERE, scores, indexes, sorted, repeats);
    test_peek(got, scores, sizeof got);
    test_peek(order, indexes, sizeof order);
    for (int64_t i = 0; i < count; i++)
        cr_assert(order[i] < count && got[i] == values[order[i]] &&
                  (!i || got[i] < got[i - 1] || (got[i] == got[i - 1] && order[i] > order[i - 1])));
}

Test(high_level, random_shapes_match_plain_loops) {
    void (*const kernels[])(void *) = {broadcast, reduce, sort};
    FOR_EACH_TARGET (device, "atlas-a2", "on") {
        test_rng rng = test_seed(1);
        for (int round = 0; round < 36; round++) {
            test_run(device, kernels[round % 3], &rng);
            expect_clean(device);
        }
    }
}

static void broadcast_wrongly(void *from) {
    ascsim_broadcast_shape(HERE, place(0, ASCSIM_FLOAT), place(1, ASCSIM_FLOAT), 2, 1,
                           (const uint32_t[]){4, 8}, from);
}

Test(high_level, shapes_that_do_not_fit_are_reported) {
    ascsim_device *device = test_device("atlas-a2");
    test_run(device, broadcast_wrongly, (uint32_t[]){4, 2});
    expect_rule(device, "param-range", "srcShape[1] is 2");
    test_run(device, broadcast_wrongly, (uint32_t[]){1, 8});
    expect_rule(device, "param-range", "axis is 1");
    ascsim_device_close(device);
}

Test(high_level, sorting_proposals_says_that_it_is_not_implemented) {
    ascsim_device *device = test_device("dav-2002");
    test_rng rng = test_seed(1);
    test_run(device, sort, &rng);
    expect_rule(device, "not-implemented", "Sort of proposals");
    ascsim_device_close(device);
}
