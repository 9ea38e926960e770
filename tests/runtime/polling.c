#include "sync/harness.h"

typedef enum method {
    BY_GET_VALUE,
    BY_UNCACHED_READ,
    BY_COPY,
    BY_POINTER_AND_CLEAN,
    BY_POINTER_ALONE,
    METHOD_COUNT
} method;

static method polls;
static bool broken;

static int32_t look(void *memory, int64_t word) {
    int32_t *address = (int32_t *)memory + word;
    if (polls == BY_GET_VALUE || polls == BY_POINTER_AND_CLEAN)
        ascsim_clean_cache(HERE, address, false);
    switch (polls) {
    case BY_GET_VALUE:
        return (int32_t)ascsim_get_value(HERE, global_at(memory, word), 0).bits;
    case BY_UNCACHED_READ:
        return (int32_t)ascsim_read_uncached(HERE, address, ASCSIM_INT32).bits;
    case BY_COPY:
        return load_word(memory, word);
    default:
        return *(volatile int32_t *)address;
    }
}

/* Each block waits for the next, so no order of running them one by one can work. */
static void chain(void *memory) {
    int64_t block = ascsim_block_index;
    int32_t value = 0;
    if (block + 1 < ascsim_block_count)
        while (!(value = look(memory, (block + 1) * LINE)))
            continue;
    else if (broken)
        return;
    ascsim_write_uncached(HERE, (int32_t *)memory + block * LINE, int32_value(value + 1));
}

Test(polling, a_core_that_polls_lets_the_others_run) {
    for (polls = 0; polls < METHOD_COUNT; polls++)
        cr_assert_eq(PLAY(chain, .blocks = 3, .checks = polls < BY_POINTER_AND_CLEAN ? "on" : "off")[0], 3);
}

Test(polling, polling_for_ever_is_a_deadlock) {
    broken = true;
    for (polls = 0; polls < BY_POINTER_ALONE; polls++)
        PLAY(chain, "deadlock", "block 0, with 1 more core, keeps reading the same values", 3,
             .checks = "off");
    PLAY(chain, "deadlock", "a loop that calls no instruction", 2, .checks = "off");
}

static void long_loop(void *memory) {
    for (int i = 0; i < 5000000 && !look(memory, 0); i++)
        continue;
    ascsim_write_uncached(HERE, memory, int32_value(1));
}

Test(polling, a_long_loop_that_ends_is_no_deadlock) {
    polls = BY_UNCACHED_READ;
    cr_assert_eq(PLAY(long_loop, .checks = "off")[0], 1);
}

/* The flag only ever holds two values, and each core sees both again and again. */
static void ping_pong(void *memory) {
    for (int i = 0; i < 500; i++) {
        while (look(memory, 0) != ascsim_block_index)
            continue;
        ascsim_write_uncached(HERE, memory, int32_value(1 - ascsim_block_index));
    }
}

Test(polling, a_value_that_comes_back_is_still_progress) {
    polls = BY_UNCACHED_READ;
    cr_assert_eq(PLAY(ping_pong, .blocks = 2, .checks = "off")[0], 0);
}
