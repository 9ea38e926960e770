/* Small kernels, each with the diagnostic that it must draw or none. */
#ifndef TESTS_SYNC_HARNESS_H
#define TESTS_SYNC_HARNESS_H

#include "support/support.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

#define PIPE(name) ASCSIM_PIPE_##name
#define SET(from, to, id) ascsim_set_flag(HERE, PIPE(from), PIPE(to), id)
#define WAIT(from, to, id) ascsim_wait_flag(HERE, PIPE(from), PIPE(to), id)
#define ORDER(from, to) ascsim_order_pipes(HERE, PIPE(from), PIPE(to))

enum {
    WORDS = 16384, /* of int32 in the global memory that each kernel is given, all zeros at first */
    LINE = 16      /* words in a cache line */
};

typedef struct scenario {
    void (*kernel)(void *memory);
    const char *rule, *fragment; /* NULL for a legal kernel */
    uint32_t blocks;             /* 1 if left out */
    ascsim_kernel_type type;
    const char *product, *checks;
} scenario;

static inline ascsim_tensor global_at(void *memory, int64_t word) {
    return ascsim_tensor_at(ascsim_global_tensor(memory, ASCSIM_INT32), word);
}

static inline ascsim_tensor ub_at(uint32_t word) {
    return ascsim_local_tensor(HERE, ASCSIM_UB, (uint64_t)word * 4, ASCSIM_INT32, 1024);
}

static inline ascsim_value int32_value(int64_t number) {
    return (ascsim_value){ASCSIM_INT32, (uint32_t)number};
}

/* Stores `number` in the eight words from `word` on, by MTE3. */
static inline void store_block(void *memory, int64_t word, int64_t number) {
    ORDER(MTE3, S);
    for (int i = 0; i < 8; i++)
        ascsim_set_value(HERE, ub_at(0), i, int32_value(number));
    ORDER(S, MTE3);
    ascsim_data_copy(HERE, global_at(memory, word), ub_at(0), 8);
}

/* Reads a word by MTE2. */
static inline int32_t load_word(void *memory, int64_t word) {
    ORDER(S, MTE2);
    ascsim_data_copy(HERE, ub_at(8), global_at(memory, word), 8);
    ORDER(MTE2, S);
    return (int32_t)ascsim_get_value(HERE, ub_at(8), 0).bits;
}

/* Runs the scenario and checks its diagnostics, which it returns for the caller to free. */
static inline char *play_on(scenario s, ascsim_device *device, int32_t result[WORDS]) {
    memset(result, 0, WORDS * sizeof *result);
    void *memory = test_upload(device, result, WORDS * sizeof *result);
    ascsim_launch(HERE, device, &(ascsim_kernel){"test", s.kernel, s.type}, s.blocks ? s.blocks : 1, memory);
    char *text = strdup(test_diagnostics(device));
    if (s.rule) {
        cr_assert_eq(ascsim_diagnostic_count(device, ASCSIM_WARNING), 1, "for '%s':\n%s", s.fragment, text);
        expect_rule(device, s.rule, s.fragment);
    }
    expect_clean(device);
    ascsim_download(HERE, device, result, memory, WORDS * sizeof *result);
    return text;
}

/* Plays the scenario on 1, 2 and 7 threads, which must agree. Returns global memory as the kernel left it. */
static inline const int32_t *play(scenario s) {
    static const int thread_counts[] = {1, 2, 7};
    static int32_t results[2][WORDS];
    char *texts[2] = {NULL, NULL};
    for (int i = 0; i < (s.blocks > 1 ? 3 : 1); i++) {
        ascsim_device *device = test_device_with((ascsim_options){.product = s.product, .checks = s.checks});
        omp_set_num_threads(thread_counts[i]);
        free(texts[i > 0]);
        texts[i > 0] = play_on(s, device, results[i > 0]);
        ascsim_device_close(device);
        cr_assert_str_eq(texts[i > 0], texts[0]);
        cr_assert(s.rule || memcmp(results[i > 0], results[0], sizeof results[0]) == 0, "on %d threads",
                  thread_counts[i]);
    }
    free(texts[0]);
    free(texts[1]);
    return results[0];
}

#define PLAY(...) play((scenario){__VA_ARGS__})

#endif
