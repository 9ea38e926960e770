#include "sync/harness.h"

static void pipeline(void *memory, bool primed, bool drained) {
    if (primed)
        SET(MTE3, MTE2, 0);
    for (int tile = 0; tile < 4; tile++) {
        WAIT(MTE3, MTE2, 0);
        ascsim_data_copy(HERE, ub_at(0), global_at(memory, tile * 8), 8);
        SET(MTE2, MTE3, 0);
        WAIT(MTE2, MTE3, 0);
        ascsim_data_copy(HERE, global_at(memory, 64 + tile * 8), ub_at(0), 8);
        SET(MTE3, MTE2, 0);
    }
    if (drained)
        WAIT(MTE3, MTE2, 0);
}

static void primed_and_drained(void *memory) {
    pipeline(memory, true, true);
}

static void never_primed(void *memory) {
    pipeline(memory, false, true);
}

static void never_drained(void *memory) {
    pipeline(memory, true, false);
}

Test(flags, a_loop_flag_must_be_primed_and_drained) {
    PLAY(primed_and_drained);
    PLAY(never_primed, "deadlock", "flag MTE3_MTE2 id 0, which pipe MTE3 should set");
    PLAY(never_primed, "deadlock", "this would set it, but pipe MTE3 never gets that far", .checks = "off");
    PLAY(never_drained, "unmatched-flag", "flag MTE3_MTE2 id 0 is still set");
}

static void wait_first(void *memory) {
    store_block(memory, 0, 41);
    ORDER(MTE3, MTE2);
    WAIT(MTE2, MTE3, 1);
    ascsim_data_copy(HERE, global_at(memory, 8), ub_at(64), 8);
    ascsim_data_copy(HERE, ub_at(64), global_at(memory, 0), 8);
    SET(MTE2, MTE3, 1);
}

Test(flags, work_behind_an_early_wait_runs_after_the_set) {
    cr_assert_eq(PLAY(wait_first)[15], 41);
}

static void scalar_waits_first(void *memory) {
    (void)memory;
    WAIT(V, S, 0);
    SET(V, S, 0);
}

static void barrier_before_the_set(void *memory) {
    (void)memory;
    WAIT(V, MTE3, 0);
    ascsim_pipe_barrier(HERE, PIPE(ALL));
    SET(V, MTE3, 0);
}

static void endless_issue(void *memory) {
    WAIT(V, MTE2, 0);
    for (;;)
        ascsim_data_copy(HERE, ub_at(0), global_at(memory, 0), 8);
}

Test(flags, a_set_that_cannot_be_issued_is_a_deadlock) {
    PLAY(scalar_waits_first, "deadlock", "holds up pipe S");
    PLAY(barrier_before_the_set, "deadlock", "every pipe must finish here");
    PLAY(endless_issue, "deadlock", "the instruction queues are full");
}

static void set_twice(void *memory) {
    (void)memory;
    SET(V, MTE2, 3);
    SET(V, MTE2, 3);
    WAIT(V, MTE2, 3);
    WAIT(V, MTE2, 3);
}

static void one_id_on_two_pairs(void *memory) {
    (void)memory;
    SET(V, MTE2, 3);
    SET(V, MTE3, 3);
    SET(V, V, 3);
    WAIT(V, MTE2, 3);
    WAIT(V, MTE3, 3);
}

Test(flags, a_flag_is_named_by_both_pipes_and_its_id) {
    PLAY(set_twice, "unmatched-flag", "set twice");
    PLAY(one_id_on_two_pairs);
}

static void id_four(void *memory) {
    (void)memory;
    SET(V, MTE2, 4);
    WAIT(V, MTE2, 4);
}

static void event_ids(void *memory) {
    (void)memory;
    for (int id = 0; id < 8; id++) {
        cr_assert_eq(ascsim_fetch_event_id(HERE, PIPE(V), PIPE(S)), id);
        cr_assert_eq(ascsim_alloc_event_id(HERE, PIPE(V), PIPE(S)), id);
    }
    ascsim_release_event_id(HERE, PIPE(V), PIPE(S), 5);
    cr_assert_eq(ascsim_alloc_event_id(HERE, PIPE(V), PIPE(S)), 5);
    ascsim_alloc_event_id(HERE, PIPE(V), PIPE(S));
}

Test(flags, the_product_sets_the_number_of_ids) {
    PLAY(id_four);
    PLAY(id_four, "param-range", "eventID is 4", .product = "atlas-train");
    PLAY(event_ids, "param-range", "all 8 event ids of V_S are taken");
}

static void cube_flag(void *memory) {
    (void)memory;
    WAIT(M, FIX, 0);
}

Test(flags, some_products_drop_flags_of_the_other_core) {
    PLAY(cube_flag, .type = ASCSIM_KERNEL_VECTOR, .product = "ascend-950");
    PLAY(cube_flag, "deadlock", "M_FIX", .type = ASCSIM_KERNEL_CUBE, .product = "ascend-950");
}

static void locked_copies(void *memory, bool unlock) {
    int id = ascsim_alloc_mutex_id(HERE);
    for (int tile = 0; tile < 3; tile++) {
        ascsim_mutex_lock(HERE, PIPE(MTE2), id, false);
        ascsim_data_copy(HERE, ub_at(0), global_at(memory, 0), 8);
        if (unlock)
            ascsim_mutex_unlock(HERE, PIPE(MTE2), id, false);
        ascsim_mutex_lock(HERE, PIPE(MTE3), id, false);
        ascsim_data_copy(HERE, global_at(memory, 8 + tile * 8), ub_at(0), 8);
        if (unlock)
            ascsim_mutex_unlock(HERE, PIPE(MTE3), id, false);
    }
    ascsim_release_mutex_id(HERE, id);
}

static void with_unlocks(void *memory) {
    locked_copies(memory, true);
}

static void without_unlocks(void *memory) {
    locked_copies(memory, false);
}

static void reserved_mutex(void *memory) {
    (void)memory;
    ascsim_mutex_lock(HERE, PIPE(V), 28, false);
}

static void left_locked(void *memory) {
    (void)memory;
    ascsim_mutex_lock(HERE, PIPE(V), 28, true);
}

Test(mutex, orders_pipes_and_must_be_unlocked) {
    PLAY(with_unlocks, .product = "ascend-950");
    PLAY(without_unlocks, "deadlock", "mutex 0 was locked here", .product = "ascend-950");
    PLAY(reserved_mutex, "param-range", "id is 28", .product = "ascend-950");
    PLAY(left_locked, "unmatched-flag", "still locked", .product = "ascend-950");
    PLAY(with_unlocks, "unsupported-api", "AllocMutexID");
}
