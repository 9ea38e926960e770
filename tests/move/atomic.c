#include "harness.h"

#include <math.h>
#include <omp.h>

typedef void atomic_setter(ascsim_site at, ascsim_dtype dtype);

typedef struct atomic_store {
    atomic_setter *set;
    ascsim_byte_bursts bursts;
    bool stays_on;
} atomic_store;

static void store(ascsim_tensor dst, ascsim_tensor src, const void *parameters) {
    const atomic_store *p = parameters;
    if (p->set)
        p->set(HERE, (ascsim_dtype)dst.dtype);
    ascsim_store_unaligned(HERE, dst, src, p->bursts);
    if (!p->stays_on)
        ascsim_set_atomic_none(HERE);
}

static ascsim_value combine(atomic_setter *set, ascsim_value held, ascsim_value stored) {
    double a = ascsim_value_number(held), b = ascsim_value_number(stored);
    if (set == ascsim_set_atomic_add && ascsim_dtype_is_integer(held.dtype))
        return (ascsim_value){held.dtype, held.bits + stored.bits};
    if (set == ascsim_set_atomic_add || isnan(a) || isnan(b))
        return ascsim_value_of(held.dtype, a + b);
    bool held_is_greater = a > b || (a == b && signbit(b));
    return held_is_greater == (set == ascsim_set_atomic_max) ? held : stored;
}

Test(atomic, every_operation_and_type_matches_a_reference) {
    static atomic_setter *const setters[] = {ascsim_set_atomic_add, ascsim_set_atomic_max,
                                             ascsim_set_atomic_min};
    static const ascsim_dtype types[] = {ASCSIM_INT8, ASCSIM_INT16,    ASCSIM_INT32,
                                         ASCSIM_HALF, ASCSIM_BFLOAT16, ASCSIM_FLOAT};
    FOR_EACH_TARGET (device, "atlas-a2", "on") {
        move_case *t = move_open(device, 60);
        for (int round = 0; round < 54; round++) {
            move_prepare(t, ASCSIM_UB, ASCSIM_GM, types[round % 6]);
            size_t length = pick(t, 1, 300), gap = pick(t, 0, 3), blocks = (length * t->size + 31) / 32;
            atomic_store p = {
                setters[round / 6 % 3],
                {pick(t, 1, 8), (uint32_t)(length * t->size), 0, (int64_t)(gap * t->size), false, false},
                false};
            for (size_t burst = 0; burst < p.bursts.count; burst++)
                for (size_t i = 0, to = burst * (length + gap); i < length; i++, to++)
                    ascsim_array_set(t->expected, to,
                                     combine(p.set, ascsim_array_get(t->expected, t->dtype, to),
                                             ascsim_array_get(t->source + burst * blocks * 32, t->dtype, i)));
            move_check(t, store, &p);
        }
    }
}

static void store_after_init(ascsim_tensor dst, ascsim_tensor src, const void *parameters) {
    ascsim_init_soc_state(HERE);
    store(dst, src, parameters);
}

Test(atomic, a_mode_left_on_reaches_the_next_kernel_unless_that_resets_it) {
    move_case *t = move_open(test_device("atlas-a2"), 61);
    atomic_store leaves = {ascsim_set_atomic_add, {.count = 1, .length = 1}, true},
                 plain = {NULL, leaves.bursts, true};
    move_prepare(t, ASCSIM_UB, ASCSIM_GM, ASCSIM_INT8);
    move_run(t, store, &leaves);
    expect_rule(t->device, "stale-state", "still on when the kernel ends");
    move_run(t, store, &plain);
    expect_rule(t->device, "stale-state", "an earlier kernel");
    cr_assert_eq(t->result[0], (uint8_t)(t->expected[0] + 2 * t->source[0]));
    t->expected[0] = t->source[0];
    move_check(t, store_after_init, &plain);
    ascsim_device_close(t->device);
}

Test(atomic, products_have_their_own_operations_and_types) {
    atomic_store add = {ascsim_set_atomic_add, {.count = 1, .length = 32}, false},
                 max = {ascsim_set_atomic_max, add.bursts, false};
    expect_finding("atlas-train", ASCSIM_UB, ASCSIM_GM, ASCSIM_HALF, store, &add, "unsupported-dtype",
                   "it takes float");
    expect_finding("atlas-200i-a2", ASCSIM_UB, ASCSIM_GM, ASCSIM_HALF, store, &max, "unsupported-api",
                   "SetAtomicMax");
    add.bursts = (ascsim_byte_bursts){.count = 2, .length = 4, .dst_gap = 2};
    expect_finding("atlas-a2", ASCSIM_UB, ASCSIM_GM, ASCSIM_FLOAT, store, &add, "misaligned",
                   "aligned elements");
}

enum {
    BLOCKS = 11,
    WIDTH = 64,
    STORES = 5
};

typedef struct shared_sum {
    float *terms, *sum, *seen;
} shared_sum;

/* Blocks add different numbers of rows to one sum, wait for one another, and each take a copy of it. */
static void add_rows(void *argument) {
    const shared_sum *p = argument;
    ascsim_tensor row = ascsim_local_tensor(HERE, ASCSIM_UB, 0, ASCSIM_FLOAT, WIDTH);
    ascsim_tensor sum = ascsim_global_tensor(p->sum, ASCSIM_FLOAT);
    int64_t block = ascsim_block_index;
    ascsim_set_atomic_add(HERE, ASCSIM_FLOAT);
    for (int64_t i = 0; i <= block % STORES; i++) {
        ascsim_data_copy(HERE, row,
                         ascsim_global_tensor(p->terms + (block * STORES + i) * WIDTH, ASCSIM_FLOAT), WIDTH);
        ascsim_pipe_barrier(HERE, ASCSIM_PIPE_ALL);
        ascsim_data_copy(HERE, sum, row, WIDTH);
        ascsim_pipe_barrier(HERE, ASCSIM_PIPE_ALL);
    }
    ascsim_set_atomic_none(HERE);
    ascsim_sync_all(HERE, true);
    ascsim_data_copy(HERE, row, sum, WIDTH);
    ascsim_pipe_barrier(HERE, ASCSIM_PIPE_ALL);
    ascsim_data_copy(HERE, ascsim_global_tensor(p->seen + block * WIDTH, ASCSIM_FLOAT), row, WIDTH);
}

Test(atomic, float_sums_have_one_order_on_any_number_of_threads) {
    static float terms[BLOCKS][STORES][WIDTH], expected[WIDTH], seen[BLOCKS][WIDTH];
    test_rng rng = test_seed(62);
    for (int i = 0; i < STORES; i++)
        for (int block = 0; block < BLOCKS; block++)
            for (int x = 0; x < WIDTH && i <= block % STORES; x++)
                expected[x] += terms[block][i][x] =
                    ldexpf((float)test_between(&rng, -9999999, 9999999), (int)test_between(&rng, -9, 9));
    FOR_EACH_TARGET (device, "atlas-a2", "on") {
        shared_sum p = {test_upload(device, terms, sizeof terms),
                        ascsim_malloc(HERE, device, sizeof expected),
                        ascsim_malloc(HERE, device, sizeof seen)};
        for (int run = 0; run < 6; run++) {
            omp_set_num_threads((int[]){1, 2, 7}[run % 3]);
            ascsim_memset(HERE, device, p.sum, 0, sizeof expected);
            ascsim_launch(HERE, device, &(ascsim_kernel){"add_rows", add_rows, ASCSIM_KERNEL_MIX_0_1}, BLOCKS,
                          &p);
            expect_clean(device);
            ascsim_download(HERE, device, seen, p.seen, sizeof seen);
            for (int block = 0; block < BLOCKS; block++)
                cr_assert_arr_eq(seen[block], expected, sizeof expected, "run %d on %s", run,
                                 ascsim_device_backend(device));
        }
    }
}
