/* Telling a core that spins on memory from one that works.
 *
 * Every read that scalar code could be spinning on is a poll. A poll is stale if the core has seen that value
 * at that address before, and it has not changed since. After a run of stale polls the core yields. */
#ifndef RUNTIME_POLL_H
#define RUNTIME_POLL_H

#include <ascsim/types.h>

typedef struct core core;
typedef struct poll_history poll_history;

enum {
    POLL_SLICE = 128, /* the stale polls in a row that make a core count as spinning */
    TICK_STATES = 32
};

typedef struct poll_state {
    poll_history *history;
    uint32_t stale, patience; /* it yields after POLL_SLICE + `patience` stale polls */
    bool news;                /* it has done more than spin since the scheduler last looked */
    ascsim_site site;         /* of the poll at which it yielded */
    uint64_t address;
    uint64_t last_scalar; /* the serial number of its latest scalar access */
    uint64_t clock_reads;

    /* The search for a proof that the loop is endless: the same state twice at the same poll. */
    uint32_t samples_left;
    bool has_sample, repeats;
    uint64_t sample_key, sample;

    /* The states seen at timer ticks since the latest instruction. */
    uint64_t tick_instructions, tick_states[TICK_STATES];
    uint32_t tick_count;
    bool ticked;    /* in this turn */
    uint64_t spins; /* yields at a tick */
} poll_state;

/* One poll. `frame` is the frame address of the function that the kernel called. */
typedef struct poll_read {
    ascsim_site site;
    uint64_t address, value;
    uint64_t previous; /* the core's `last_global` before the read, which moves while it streams data */
    const void *frame;
} poll_read;

void core_poll(core *c, const poll_read *read);

/* A timer has interrupted the core, whose whole state lies on its stack from `saved` upwards. */
void core_tick(core *c, const void *saved);

static inline void poll_news(poll_state *poll) {
    poll->stale = poll->patience = poll->samples_left = 0;
    poll->news = true;
    poll->repeats = false;
}

/* Starts a new search for a proof, which sets `repeats` if it succeeds. */
void poll_examine(poll_state *poll);
void poll_reset(poll_state *poll);

/* A hash that tells any two values of up to eight bytes apart. */
uint64_t fingerprint(const void *data, size_t bytes);

#endif
