#include "sync/harness.h"

enum {
    ROUNDS = 3,
    WORKSPACE = 8192
};

static void (*meet)(void *memory);

/* In each round every vector core adds its neighbour's word to its own. */
static void ring(void *memory) {
    int64_t count = ascsim_block_count * ascsim_sub_block_count(), index = ascsim_task_index();
    bool vector = ascsim_core_type != ASCSIM_CORE_CUBE;
    int32_t own = (int32_t)index;
    for (int64_t round = 0; round < ROUNDS; round++) {
        if (vector)
            store_block(memory, (round * count + index) * 8, own);
        meet(memory);
        if (vector)
            own += load_word(memory, (round * count + (index + 1) % count) * 8);
    }
}

static void expect_ring(const int32_t *result, int count) {
    for (int i = 0; i < count; i++)
        cr_assert_eq(result[(2 * count + i) * 8], i + 2 * ((i + 1) % count) + (i + 2) % count);
}

static void meet_vectors(void *memory) {
    (void)memory;
    ascsim_sync_all(HERE, true);
}

static void meet_everyone(void *memory) {
    (void)memory;
    ascsim_sync_all(HERE, false);
}

static void meet_in_software(void *memory) {
    ascsim_sync_all_soft(HERE, global_at(memory, WORKSPACE), ub_at(1024), 0, true);
}

static void meet_by_pipes(void *memory) {
    (void)memory;
    ascsim_sync_all_pipes(HERE, PIPE(MTE3), PIPE(MTE2));
}

static void meet_in_a_dirty_workspace(void *memory) {
    ascsim_sync_all_soft(HERE, global_at(memory, 0), ub_at(1024), 0, true);
}

static void meet_without_block_two(void *memory) {
    if (ascsim_block_index != 2)
        meet_vectors(memory);
}

Test(sync_all, every_form_orders_all_cores) {
    meet = meet_vectors;
    expect_ring(PLAY(ring, .blocks = 48, .type = ASCSIM_KERNEL_VECTOR), 48);
    meet = meet_everyone;
    expect_ring(PLAY(ring, .blocks = 5, .type = ASCSIM_KERNEL_MIX_1_2), 10);
    expect_ring(PLAY(ring, .blocks = 5), 5);
    meet = meet_in_software;
    expect_ring(PLAY(ring, .blocks = 9, .product = "atlas-train"), 9);
    meet = meet_by_pipes;
    expect_ring(PLAY(ring, .blocks = 4, .type = ASCSIM_KERNEL_VECTOR, .product = "ascend-950"), 4);
}

Test(sync_all, works_on_every_backend) {
    static int32_t result[WORDS];
    meet = meet_everyone;
    FOR_EACH_TARGET (device, "atlas-a2", "on") {
        free(play_on((scenario){ring, .blocks = 3, .type = ASCSIM_KERNEL_MIX_1_2}, device, result));
        expect_ring(result, 6);
    }
}

Test(sync_all, a_barrier_that_cannot_complete_is_one_deadlock) {
    meet = meet_without_block_two;
    PLAY(ring, "deadlock", "block 2 should have signalled, but has finished", 6, .checks = "off");
    meet = meet_vectors;
    PLAY(ring, "deadlock", "launch at most 48 blocks", 49);
    meet = meet_in_software;
    PLAY(ring, "deadlock", "launch at most 48 blocks", 49);
    meet = meet_everyone;
    PLAY(ring, "deadlock", "declare the kernel __mix__", 2, ASCSIM_KERNEL_VECTOR);
    meet = meet_in_a_dirty_workspace;
    PLAY(ring, "param-range", "must start as 0", 2);
}

static int signals, silent_core = -1, vector_waits = 1;

static void cube_signals(void *memory) {
    (void)memory;
    bool cube = ascsim_core_type == ASCSIM_CORE_CUBE;
    for (int i = 0; i < signals; i++)
        if (cube)
            ascsim_cross_core_set(HERE, ASCSIM_CROSS_BLOCK, PIPE(FIX), 19);
        else if (vector_waits)
            ascsim_cross_core_wait(HERE, ASCSIM_CROSS_ALL, PIPE(S), 3);
}

static void vectors_signal(void *memory) {
    (void)memory;
    if (ascsim_core_type == ASCSIM_CORE_CUBE)
        ascsim_cross_core_wait(HERE, ASCSIM_CROSS_BLOCK, PIPE(S), 3);
    else if ((int)ascsim_sub_block_index() != silent_core)
        ascsim_cross_core_set(HERE, ASCSIM_CROSS_BLOCK, PIPE(MTE3), 3);
}

Test(cross_core, a_flag_counts_to_fifteen_and_must_be_drained) {
    signals = 15;
    PLAY(cube_signals, .blocks = 2, .type = ASCSIM_KERNEL_MIX_1_2);
    signals = 16;
    PLAY(cube_signals, "unmatched-flag", "more than 15 ahead", 2, ASCSIM_KERNEL_MIX_1_2);
    signals = 1;
    vector_waits = 0;
    PLAY(cube_signals, "unmatched-flag", "1 more set than waits", 2, ASCSIM_KERNEL_MIX_1_2);
}

Test(cross_core, the_cube_needs_both_vector_cores) {
    PLAY(vectors_signal, .blocks = 60, .type = ASCSIM_KERNEL_MIX_1_2);
    silent_core = 1;
    PLAY(vectors_signal, "deadlock", "vector core 1 of block 0 should have signalled", 3,
         ASCSIM_KERNEL_MIX_1_2);
    PLAY(vectors_signal, .type = ASCSIM_KERNEL_MIX_1_1);
}

static void siblings_swap(void *memory) {
    if (ascsim_core_type == ASCSIM_CORE_CUBE)
        return;
    int64_t index = ascsim_task_index();
    store_block(memory, index * 8, index);
    ascsim_cross_core_set(HERE, ASCSIM_CROSS_VECTORS, PIPE(MTE3), 0);
    ascsim_cross_core_wait(HERE, ASCSIM_CROSS_VECTORS, PIPE(S), 0);
    store_block(memory, 512 + index * 8, load_word(memory, (index ^ 1) * 8));
}

Test(cross_core, mode_one_joins_the_vector_cores_of_a_block) {
    const int32_t *result = PLAY(siblings_swap, .blocks = 3, .type = ASCSIM_KERNEL_MIX_1_2);
    for (int i = 0; i < 6; i++)
        cr_assert_eq(result[512 + i * 8], i ^ 1);
}

/* Each side waits before it signals, which works only because a wait holds up one pipe. */
static void waits_cross(void *memory) {
    if (ascsim_core_type == ASCSIM_CORE_CUBE) {
        ascsim_cross_core_wait(HERE, ASCSIM_CROSS_PAIR, PIPE(FIX), 16 + 1);
        ascsim_cross_core_set(HERE, ASCSIM_CROSS_PAIR, PIPE(MTE2), 16 + 2);
    } else if (ascsim_sub_block_index() == 1) {
        ascsim_cross_core_wait(HERE, ASCSIM_CROSS_PAIR, PIPE(MTE3), 2);
        store_block(memory, ascsim_block_index * 8, 7);
        ascsim_cross_core_set(HERE, ASCSIM_CROSS_PAIR, PIPE(MTE3), 1);
    }
}

Test(cross_core, mode_four_pairs_cores_and_holds_up_one_pipe) {
    cr_assert_eq(PLAY(waits_cross, .blocks = 2, .type = ASCSIM_KERNEL_MIX_1_2, .product = "ascend-950")[8],
                 7);
}

static void mode_four(void *memory) {
    (void)memory;
    ascsim_cross_core_set(HERE, ASCSIM_CROSS_PAIR, PIPE(MTE3), 1);
}

Test(cross_core, the_product_sets_the_modes) {
    PLAY(mode_four, "param-range", "has no mode 4");
}

static void relay(void *memory) {
    int32_t block = (int32_t)ascsim_block_index, value = 0;
    ascsim_tensor workspace = global_at(memory, WORKSPACE);
    if (block + 1 < ascsim_block_count || silent_core >= 0) {
        ascsim_ib_wait(HERE, workspace, ub_at(1024), (block + 1) % (int32_t)ascsim_block_count, 1, true);
        value = load_word(memory, (block + 1) * 8);
    }
    store_block(memory, block * 8, value + block);
    ascsim_ib_set(HERE, workspace, ub_at(1024), block, 1, true);
}

Test(software, ib_signals_pass_from_later_blocks_to_earlier) {
    cr_assert_eq(PLAY(relay, .blocks = 10)[0], 45);
    silent_core = 0;
    PLAY(relay, "deadlock", "block 1 should have signalled, but is stuck here", 10);
}

static void take_turns(void *memory) {
    ascsim_tensor workspace = global_at(memory, WORKSPACE);
    ascsim_turns_init(HERE, workspace, ub_at(1024));
    for (int round = 0; round < 2; round++) {
        ascsim_turn_wait(HERE, workspace, ub_at(1024));
        store_block(memory, 0, load_word(memory, 0) * 10 + ascsim_block_index + 1);
        ascsim_turn_pass(HERE, workspace, ub_at(1024));
    }
}

Test(software, blocks_take_turns_in_order) {
    cr_assert_eq(PLAY(take_turns, .blocks = 4)[0], 12341234);
}

static void groups(void *memory) {
    ascsim_group_barrier barrier = {(int32_t *)memory + WORKSPACE, 2, 3};
    uint32_t block = (uint32_t)ascsim_block_index;
    for (int round = 0; round < ROUNDS; round++)
        if (block >= 3) {
            store_block(memory, round * 16 + (block - 3) * 8, round + block);
            ascsim_group_arrive(HERE, &barrier, block - 3);
        } else {
            ascsim_group_wait(HERE, &barrier, block);
            store_block(memory, 512 + (round * 3 + block) * 8,
                        load_word(memory, round * 16) + load_word(memory, round * 16 + 8));
        }
}

Test(software, a_group_waits_for_all_who_arrive) {
    cr_assert_eq(PLAY(groups, .blocks = 5)[512 + 8 * 8], 2 + 3 + 2 + 4);
    PLAY(groups, "deadlock", "no core has called Arrive with index 1", 4);
}
