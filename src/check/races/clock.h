/* Vector clocks. Each core numbers its instructions; a clock says, for every pipe of every core, up to which
 * number that pipe's work is known to be finished. */
#ifndef CHECK_RACES_CLOCK_H
#define CHECK_RACES_CLOCK_H

#include <ascsim/types.h>

#include <stdatomic.h>

/* The part of a clock that concerns other cores. It is large and changes seldom, so clocks share it, and it
 * never changes once shared. NULL knows nothing. */
typedef struct knowledge {
    atomic_uint references;
    uint32_t cores;
    _Atomic uint64_t digest; /* of `done`, or 0 until it is asked for */
    uint64_t done[][ASCSIM_PIPE_COUNT];
} knowledge;

typedef struct vector_clock {
    uint64_t done[ASCSIM_PIPE_COUNT]; /* on its own core */
    knowledge *others;
} vector_clock;

static inline uint64_t knowledge_of(const knowledge *k, uint32_t core_index, ascsim_pipe pipe) {
    return k ? k->done[core_index][pipe] : 0;
}

static inline knowledge *knowledge_share(knowledge *k) {
    if (k)
        atomic_fetch_add_explicit(&k->references, 1, memory_order_relaxed);
    return k;
}

void knowledge_drop(knowledge *k);

/* Equal for equal knowledge, and 0 only for NULL. */
uint64_t knowledge_digest(knowledge *k);

/* Makes `*place` refer to `k`. */
void knowledge_assign(knowledge **place, knowledge *k);

/* Makes `*place` know all that `k` does. */
void knowledge_join(knowledge **place, knowledge *k);

/* Makes `*place` know all that a clock of core `owner` does, in a launch of `cores` cores. */
void knowledge_learn(knowledge **place, const vector_clock *clock, uint32_t owner, uint32_t cores);

static inline void clock_join(vector_clock *into, const vector_clock *from) {
#pragma GCC unroll 8
    for (int pipe = 0; pipe < ASCSIM_PIPE_COUNT; pipe++)
        into->done[pipe] = into->done[pipe] > from->done[pipe] ? into->done[pipe] : from->done[pipe];
    if (from->others && from->others != into->others)
        knowledge_join(&into->others, from->others);
}

#endif
