/* core-race, redundant-write and cache-line-race. */
#include "check/scene.h"

#define BLOCK ((size_t)ascsim_block_index)
#define CLEAN(offset) ascsim_clean_cache(HERE, s->global + (offset), false)
#define SYNC_ALL() ascsim_sync_all(HERE, true)
#define WORDS(offset) LOCAL(UB, INT32, offset, 8)

enum {
    FLAG = 1 << 16 /* where flag words start */
};

static void rounded_up_store(const stage *s) {
    if (s->legal)
        ascsim_store_unaligned(HERE, GM(HALF, 20 * BLOCK), UB(0), (ascsim_byte_bursts){1, 20});
    else
        COPY(GM(HALF, 20 * BLOCK), UB(0), 16);
}

static void columns_of_a_matrix(const stage *s) {
    uint32_t length = s->legal || BLOCK != 2 ? 2 : 3;
    ascsim_data_copy_bursts(HERE, GM(HALF, 64 * BLOCK), UB(0), (ascsim_bursts){4, length, 0, 8 - length});
}

static void accumulation(const stage *s) {
    COPY(UB(512), GM(HALF, 1024), 256);
    if (s->legal || BLOCK != 1)
        ascsim_set_atomic_add(HERE, ASCSIM_HALF);
    COPY(GM(HALF, 0), UB(0), 256);
    ascsim_set_atomic_none(HERE);
}

static void partial_sums(const stage *s) {
    COPY(GM(HALF, 32 * BLOCK), UB(0), 16);
    if (s->legal)
        SYNC_ALL();
    else
        BARRIER(ALL);
    COPY(UB(512), GM(HALF, 0), 16 * ascsim_block_count);
}

/* The race lies in one round of many, long before the end. */
static void one_round_of_many(const stage *s) {
    for (size_t round = 0; round < 40; round++) {
        for (size_t row = 0; row < 30; row++)
            COPY(GM(HALF, 1024 * BLOCK + 32 * row), UB(0), 16);
        if (s->legal || round != 20)
            SYNC_ALL();
        COPY(UB(512), GM(HALF, 1024 * ((BLOCK + 1) % 4)), 256);
        SYNC_ALL();
    }
}

/* Thousands of stores that cannot be joined, of which one strays. */
static void scattered_stores(const stage *s) {
    for (size_t i = 0; i < 2000; i++) {
        size_t row = i * 1237 % 2000, owner = !s->legal && BLOCK == 3 && i == 700 ? 0 : BLOCK;
        COPY(GM(HALF, 32 * (4 * row + owner)), UB(0), 16);
    }
}

/* Blocks 0 and 48 share a core, and so run one after the other. */
static void successive_blocks(const stage *s) {
    COPY(UB(0), GM(HALF, 8192), 16);
    ORDER(MTE2, MTE3);
    COPY(GM(HALF, 32 * (BLOCK % (s->legal ? 48 : 47))), UB(0), 16);
}

static void drain_to(ascsim_tensor dst) {
    ascsim_fixpipe(HERE, dst, LOCAL(L0C, FLOAT, 0, 256),
                   (ascsim_store_params){16, 16, 16, 16, ASCSIM_STORE_ND}, (ascsim_fixpipe_setup){1});
}

static void signal_block(ascsim_pipe pipe, uint32_t id) {
    ascsim_cross_core_set(HERE, ASCSIM_CROSS_BLOCK, pipe, id);
}

static void await_block(ascsim_pipe pipe, uint32_t id) {
    ascsim_cross_core_wait(HERE, ASCSIM_CROSS_BLOCK, pipe, id);
}

static void consume(const stage *s, ascsim_pipe held) {
    await_block(held, 1);
    COPY(UB(0), GM(HALF, 1024 * BLOCK + 512 * (size_t)ascsim_sub_block_index()), 256);
}

static void flag_before_the_store(const stage *s) {
    if (ascsim_this_core_kind() == ASCSIM_CORE_VECTOR)
        return consume(s, ASCSIM_PIPE_S);
    if (!s->legal)
        signal_block(ASCSIM_PIPE_FIX, 1);
    drain_to(GM(FLOAT, 1024 * BLOCK));
    if (s->legal)
        signal_block(ASCSIM_PIPE_FIX, 1);
}

static void flag_on_another_pipe(const stage *s) {
    if (ascsim_this_core_kind() == ASCSIM_CORE_VECTOR)
        return consume(s, ASCSIM_PIPE_S);
    drain_to(GM(FLOAT, 1024 * BLOCK));
    if (s->legal)
        ORDER(FIX, MTE2);
    signal_block(ASCSIM_PIPE_MTE2, 1);
}

static void wait_on_another_pipe(const stage *s) {
    if (ascsim_this_core_kind() == ASCSIM_CORE_VECTOR)
        return consume(s, s->legal ? ASCSIM_PIPE_MTE2 : ASCSIM_PIPE_V);
    drain_to(GM(FLOAT, 1024 * BLOCK));
    signal_block(ASCSIM_PIPE_FIX, 1);
}

static void shared_ub(const stage *s) {
    for (int tile = 0; tile < 3; tile++) {
        if (ascsim_this_core_kind() == ASCSIM_CORE_CUBE) {
            drain_to(LOCAL(UB, FLOAT, 0, 256));
            signal_block(ASCSIM_PIPE_FIX, 1);
            await_block(ASCSIM_PIPE_FIX, 2);
        } else {
            await_block(ASCSIM_PIPE_V, 1);
            ABS(UB(2048), UB(0), 256);
            signal_block(s->legal ? ASCSIM_PIPE_V : ASCSIM_PIPE_MTE3, 2);
        }
    }
}

static void shared_l1(const stage *s) {
    if (ascsim_this_core_kind() == ASCSIM_CORE_VECTOR) {
        COPY(LOCAL(L1, HALF, 512 * (size_t)ascsim_sub_block_index(), 256), UB(0), 256);
        signal_block(ASCSIM_PIPE_MTE3, 1);
        return;
    }
    await_block(s->legal ? ASCSIM_PIPE_MTE1 : ASCSIM_PIPE_M, 1);
    ascsim_load2d_v2(HERE, LOCAL(L0B, HALF, 0, 512), LOCAL(L1, HALF, 0, 512),
                     (ascsim_load2d_v2_params){0, 0, 2, 1, 2, 2});
}

static void twins_fill_l1(const stage *s) {
    if (ascsim_this_core_kind() == ASCSIM_CORE_CUBE)
        return;
    PUT(UB(0), 7, s->legal ? 5 : ascsim_sub_block_index());
    COPY(LOCAL(L1, HALF, 0, 256), UB(0), 256);
}

static void software_barrier(const stage *s) {
    COPY(GM(HALF, 32 * BLOCK), UB(0), 16);
    ascsim_sync_all_soft(HERE, GM(INT32, FLAG), LOCAL(UB, INT32, 4096, 64), 4, true);
    COPY(UB(512), GM(HALF, 0), 64);
    BARRIER(ALL);
    if (s->legal)
        ascsim_sync_all_soft(HERE, GM(INT32, FLAG), LOCAL(UB, INT32, 4096, 64), 4, true);
    COPY(GM(HALF, 32 * BLOCK), UB(0), 16);
}

/* Each block waits for a neighbour, reads its tile, and passes its own on: upwards or downwards. */
static void relay(const stage *s, int step, void (*raise)(const stage *, size_t),
                  void (*poll)(const stage *, size_t)) {
    size_t before = BLOCK - step;
    if (before < (size_t)ascsim_block_count) {
        poll(s, FLAG + 64 * before);
        COPY(UB(0), GM(HALF, 512 * before), 256);
        ORDER(MTE2, MTE3);
    }
    COPY(GM(HALF, 512 * BLOCK), UB(0), 256);
    if (s->legal)
        BARRIER(ALL);
    raise(s, FLAG + 64 * BLOCK);
}

static void raise_by_store(const stage *s, size_t word) {
    PUT(GM(INT32, word), 0, 1);
    CLEAN(word);
}

static void poll_by_cleaning(const stage *s, size_t word) {
    do
        CLEAN(word);
    while (!GET(GM(INT32, word), 0));
}

static void poll_then_clean(const stage *s, size_t word) {
    while (!GET(GM(INT32, word), 0))
        CLEAN(word);
}

static void raise_by_copy(const stage *s, size_t word) {
    PUT(WORDS(1024), 0, 1);
    COPY(GM(INT32, word), WORDS(1024), 8);
}

static void poll_by_copy(const stage *s, size_t word) {
    do
        COPY(WORDS(2048), GM(INT32, word), 8);
    while (!GET(WORDS(2048), 0));
}

static void raise_uncached(const stage *s, size_t word) {
    ascsim_write_uncached(HERE, s->global + word, ascsim_value_of(ASCSIM_INT32, 1));
}

static void poll_uncached(const stage *s, size_t word) {
    while (!ascsim_read_uncached(HERE, s->global + word, ASCSIM_INT32).bits)
        continue;
}

static void scalar_flags_up(const stage *s) {
    relay(s, 1, raise_by_store, poll_by_cleaning);
}

static void scalar_flags_down(const stage *s) {
    relay(s, -1, raise_by_store, poll_by_cleaning);
}

static void copied_flags_up(const stage *s) {
    relay(s, 1, raise_by_copy, poll_by_copy);
}

static void copied_flags_down(const stage *s) {
    relay(s, -1, raise_by_copy, poll_by_copy);
}

static void uncached_flags(const stage *s) {
    relay(s, -1, raise_uncached, poll_uncached);
}

/* A first read with no clean before it counts as a poll only where the word hands data over. */
static void read_before_cleaning(const stage *s) {
    if (s->legal)
        relay(s, 1, raise_by_store, poll_then_clean);
    else if (BLOCK == 0)
        raise_by_store(s, 0);
    else
        (void)GET(GM(INT32, 0), 0);
}

/* Each block publishes a count and reads all of them: like polls, but nobody waits. */
static void counts_without_a_barrier(const stage *s) {
    raise_by_copy(s, 32 * BLOCK);
    if (s->legal)
        SYNC_ALL();
    else
        BARRIER(ALL);
    ascsim_tensor counts = LOCAL(UB, INT32, 4096, 8 * 16);
    COPY(counts, GM(INT32, 0), 8 * 16);
    (void)GET(counts, 0);
}

/* A barrier of the kernel's own making, used again and again. */
static void home_made_barrier(const stage *s) {
    for (uint64_t round = 1; round <= 6; round++) {
        if (round % 2)
            COPY(GM(HALF, 512 * BLOCK), UB(0), 256);
        else
            COPY(UB(512), GM(HALF, 512 * ((BLOCK + 1) % 4)), 256);
        if (s->legal || round < 6)
            BARRIER(ALL);
        PUT(WORDS(1024), 0, round);
        COPY(GM(INT32, FLAG + 32 * BLOCK), WORDS(1024), 8);
        BARRIER(MTE3);
        for (size_t other = 0; other < 4; other++)
            for (bool arrived = other == BLOCK; !arrived; arrived = GET(WORDS(2048), 0) >= round)
                COPY(WORDS(2048), GM(INT32, FLAG + 32 * other), 8);
    }
    COPY(GM(HALF, 512 * BLOCK), UB(0), 256);
}

static void clearing_together(const stage *s) {
    ascsim_fill_global(HERE, GM(INT32, 0), 64, ascsim_value_of(ASCSIM_INT32, s->legal ? 0 : BLOCK));
}

static void the_same_work(const stage *s) {
    ascsim_duplicate(HERE, UB(0), ascsim_value_of(ASCSIM_HALF, 1), ASCSIM_COUNT(256));
    ORDER(V, MTE3);
    COPY(GM(HALF, s->legal ? 512 * BLOCK : 0), UB(0), 256);
}

static void other_values_to_one_place(const stage *s) {
    ascsim_duplicate(HERE, UB(0), ascsim_value_of(ASCSIM_HALF, BLOCK == 3), ASCSIM_COUNT(256));
    ORDER(V, MTE3);
    COPY(GM(HALF, s->legal ? 512 * BLOCK : 0), UB(0), 256);
}

#define VECTOR ASCSIM_KERNEL_VECTOR
#define MIXED ASCSIM_KERNEL_MIX_1_2

Test(core_race, in_global_memory) {
    static const scene scenes[] = {
        SCENE(rounded_up_store, "core-race", "of block 0, from byte 20 of the allocation", VECTOR, 5),
        SCENE(columns_of_a_matrix, "core-race", "of block 2, from byte 192", VECTOR, 4),
        SCENE(accumulation, "core-race", "either write can win", VECTOR, 4),
        SCENE(partial_sums, "core-race", "may read GM while DataCopy on another core writes it", VECTOR, 8),
        SCENE(one_round_of_many, "core-race", "of block 1, from byte 1024", VECTOR, 4),
        SCENE(scattered_stores, "core-race", "block 3 of 4", VECTOR, 4),
        SCENE(successive_blocks, "core-race", "block 47 of 100", VECTOR, 100),
        SCENE(flag_before_the_store, "core-race", "pipe FIX of block 0 (cube core)", MIXED, 3),
        SCENE(flag_on_another_pipe, "core-race", "PIPE_FIX", MIXED, 3),
        SCENE(wait_on_another_pipe, "core-race", "(vector core 0)", MIXED, 3, "ascend-950"),
        SCENE(clearing_together, "core-race", "either write can win", VECTOR, 4),
        SCENE(the_same_work, "redundant-write", "warning: every block does the same work", VECTOR, 4),
        SCENE(other_values_to_one_place, "core-race", "either write can win", VECTOR, 4),
        SCENE(software_barrier, "core-race", "may read GM", VECTOR, 4)};
    play(scenes, COUNT_OF(scenes));
}

Test(core_race, in_the_buffers_of_a_team) {
    static const scene scenes[] = {
        SCENE(shared_ub, "core-race", "Abs may read UB while Fixpipe on another core", MIXED, 2,
              "ascend-950"),
        SCENE(twins_fill_l1, "core-race", "may write L1", MIXED, 2, "ascend-950"),
        SCENE(shared_l1, "core-race", "may read L1 while DataCopy on another core", MIXED, 2, "ascend-950")};
    play(scenes, COUNT_OF(scenes));
}

Test(core_race, with_polled_words) {
    static const char unfinished[] = "pipe MTE3 of block";
    static const scene scenes[] = {SCENE(scalar_flags_up, "core-race", unfinished, VECTOR, 4),
                                   SCENE(scalar_flags_down, "core-race", unfinished, VECTOR, 4),
                                   SCENE(copied_flags_up, "core-race", unfinished, VECTOR, 4),
                                   SCENE(copied_flags_down, "core-race", unfinished, VECTOR, 4),
                                   SCENE(uncached_flags, "core-race", unfinished, VECTOR, 4),
                                   SCENE(counts_without_a_barrier, "core-race", "may read GM", VECTOR, 16),
                                   SCENE(home_made_barrier, "core-race", "may read GM", VECTOR, 4),
                                   SCENE(read_before_cleaning, "core-race", "GetValue may read", VECTOR, 4)};
    play(scenes, COUNT_OF(scenes));
}

static void rotate(void *argument) {
    stage *s = argument;
    COPY(UB(0), GM(HALF, 512 * ((BLOCK + 1) % 4) + (s->legal ? 2048 : 0)), 256);
    ORDER(MTE2, MTE3);
    COPY(GM(HALF, 512 * BLOCK + (s->legal ? 0 : 2048)), UB(0), 256);
}

Test(core_race, successive_launches_are_in_order) {
    ascsim_device *device = test_device("atlas-a2");
    stage s = {test_upload(device, (uint8_t[4096]){0}, 4096)};
    for (int launch = 0; launch < 4; launch++, s.legal = !s.legal)
        ascsim_launch(HERE, device, &(ascsim_kernel){"rotate", rotate, VECTOR}, 4, &s);
    expect_clean(device);
    ascsim_device_close(device);
}

static void one_word_each(const stage *s) {
    PUT(GM(INT32, (s->legal ? 64 : 32) * BLOCK), 0, 1);
    CLEAN((s->legal ? 64 : 32) * BLOCK);
}

static void beside_a_copy(const stage *s) {
    if (BLOCK == 0 && !s->legal)
        PUT(GM(HALF, 0), 0, 1);
    else
        COPY(GM(HALF, 32 * BLOCK), UB(0), 16);
}

static void taking_turns(const stage *s) {
    for (size_t turn = 0; turn < 2; turn++) {
        if (turn == BLOCK)
            PUT(GM(INT32, 0), turn, 1);
        if (s->legal)
            CLEAN(0);
        SYNC_ALL();
    }
}

static void never_cleaned(const stage *s) {
    if (BLOCK == 0)
        PUT(GM(INT32, 0), 0, 1);
    if (s->legal)
        ascsim_clean_cache(HERE, NULL, true);
    SYNC_ALL();
    CLEAN(0);
    (void)GET(GM(INT32, 0), 0);
}

static void cleaned_too_late(const stage *s) {
    if (BLOCK == 0)
        PUT(GM(HALF, 0), 0, 1);
    if (s->legal)
        CLEAN(0);
    SYNC_ALL();
    CLEAN(0);
    COPY(UB(0), GM(HALF, 0), 16);
}

static void outdated_copy(const stage *s) {
    (void)GET(GM(HALF, 0), 0);
    SYNC_ALL();
    if (BLOCK == 0)
        COPY(GM(HALF, 0), UB(0), 16);
    SYNC_ALL();
    if (s->legal)
        CLEAN(0);
    if (BLOCK == 1)
        (void)GET(GM(HALF, 0), 1);
}

static void own_load_of_a_store(const stage *s) {
    PUT(GM(HALF, 0), 3, 1);
    COPY(UB(0), GM(HALF, s->legal ? 32 : 0), 16);
}

static void own_store_over_a_dirty_line(const stage *s) {
    PUT(GM(HALF, 0), 0, 1);
    if (s->legal)
        CLEAN(0);
    COPY(GM(HALF, 32), UB(0), 16);
}

static void own_store_under_way(const stage *s) {
    COPY(GM(HALF, 0), UB(0), 16);
    if (s->legal)
        ORDER(MTE3, S);
    PUT(GM(HALF, 32), 0, 1);
}

static void own_outdated_copy(const stage *s) {
    (void)GET(GM(HALF, 0), 0);
    COPY(GM(HALF, 32), UB(0), 16);
    BARRIER(ALL);
    (void)GET(GM(HALF, s->legal ? 0 : 32), 0);
}

Test(cache_line_race, between_cores_and_within_one) {
    static const char rule[] = "cache-line-race";
    static const scene scenes[] = {
        SCENE(one_word_each, rule, "SetValue shares a cache line of GM with SetValue", VECTOR, 4),
        SCENE(beside_a_copy, rule, "SetValue shares a cache line of GM with DataCopy", VECTOR, 2),
        SCENE(taking_turns, rule, "shares a cache line", VECTOR, 2),
        SCENE(never_cleaned, rule, "still in the cache of SetValue", VECTOR, 3),
        SCENE(cleaned_too_late, rule, "only then signal the reader", VECTOR, 3),
        SCENE(outdated_copy, rule, "an outdated cached copy", VECTOR, 2),
        SCENE(own_load_of_a_store, rule, "while the cache still holds what SetValue wrote"),
        SCENE(own_store_over_a_dirty_line, rule, "may be undone by the write-back"),
        SCENE(own_store_under_way, rule, "may write its whole cache line back"),
        SCENE(own_outdated_copy, rule, "may read a cached copy of GM from before DataCopy wrote")};
    play(scenes, COUNT_OF(scenes));
}
