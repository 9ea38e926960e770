/* The race checker: pipe-race, core-race and cache-line-race. Two accesses race if they share a byte, one
 * writes it, and neither happens before the other.
 *
 * order.c     keeps the clocks: flags, barriers and signals between cores
 * polls.c     adds the hand-overs that kernels build from words in global memory
 * pipes.c     checks each access against the recent ones of its core
 * team.c      and against those of the cores that share its buffers
 * unit_flag.c follows the bits by which Mmad and Fixpipe hand over L0C
 * cache.c     follows the scalar pipe's cache
 * ledger.c    checks global memory between all cores
 * clashes.c   keeps one race for each pair of lines, whichever core came first
 * likeness.c  tells whether all blocks do the same work
 * explain.c   words the findings */
#ifndef CHECK_RACES_RACES_H
#define CHECK_RACES_RACES_H

#include "check/races/clock.h"
#include "check/races/history.h"
#include "runtime/core.h"

#include <pthread.h>

enum {
    CACHE_LINE = 64,
    FLAG_WORD_BYTES = 64,
    TENSOR_NOTES = 128
};

typedef struct race_checker race_checker;
typedef struct scalar_cache scalar_cache;
typedef struct ledger_entry ledger_entry;
typedef struct polled_line polled_line;
typedef struct twin_write twin_write;
typedef struct awaited_word awaited_word;
typedef struct unit_block unit_block;

typedef struct ledger {
    ledger_entry *entries;
    size_t count, capacity;
    size_t settled; /* the entries before this one have been dealt with */
} ledger;

typedef struct token {
    uint64_t id, time;
    uint32_t receivers;
    ascsim_pipe pipe;
    bool stays_on_core;
    vector_clock clock;
} token;

/* Where a local tensor came into being. */
typedef struct tensor_note {
    uint64_t address, bytes, order;
    ascsim_site site;
    ascsim_dtype dtype;
} tensor_note;

/* A read of global memory whose result may tell the core that others have finished. */
typedef struct poll {
    uint64_t first, end;
    bool sure; /* if not, only a word that hands something over counts */
} poll;

typedef struct unit_flags {
    unit_block *blocks;
    uint64_t passed;       /* the time of the last call that found a block as it needs it */
    ascsim_site filled_at; /* by the last Mmad with unitFlag 3 */
    bool unread;           /* no Fixpipe has emptied anything since */
} unit_flags;

/* What the checker knows of one core. Only the thread of its team touches it, but for `tokens`. */
typedef struct watched_core {
    race_checker *checker;
    core *core;
    struct watched_core **team;   /* NULL if the core is alone in it */
    uint64_t now, serial;         /* the time of the running instruction, and its serial number */
    uint64_t digest;              /* of the work of the running block */
    uint64_t reported, tolerated; /* the times of the last instructions that drew a pipe-race of each kind */

    vector_clock clocks[ASCSIM_PIPE_COUNT]; /* what has finished before a pipe starts its next instruction */
    vector_clock *flags[ASCSIM_PIPE_COUNT][ASCSIM_PIPE_COUNT];
    uint64_t scalar_sealed; /* when a clock last took the scalar pipe's time */
    uint64_t signalled;     /* when the core last signalled */
    uint32_t round;         /* how often it has heard from other teams */
    knowledge *news;        /* from awaits, not yet in the clocks */
    uint64_t news_basis;    /* the digest of what the last sender knew */
    ascsim_pipe news_pipe;
    bool news_from_afar;
    pthread_mutex_t token_lock;
    token *tokens;
    size_t token_count;

    history reads[ASCSIM_SPACE_COUNT][ASCSIM_PIPE_COUNT], writes[ASCSIM_SPACE_COUNT][ASCSIM_PIPE_COUNT];
    uint8_t users[ASCSIM_SPACE_COUNT]; /* the pipes that have a history there, as bits */
    uint64_t vector_by_hand;           /* when the vector pipe last ran an instruction on bare pointers */
    unit_flags units;
    twin_write *twins;
    size_t twin_count;
    tensor_note tensors[TENSOR_NOTES];
    uint64_t tensors_seen, tensors_before; /* in all, and before this launch */

    scalar_cache *cache;
    ledger journal; /* its accesses to global memory that the shared ledger does not have yet */
    uint64_t entries_made;

    poll pending_poll;
    knowledge *polled; /* all that its polls have told it */
    struct {
        poll source;
        uint64_t time, first, end;
    } fetched;                                /* the last small copy of integers from global memory to UB */
    uint64_t first_store[ASCSIM_PIPE_COUNT];  /* when a pipe first wrote to global memory */
    uint64_t last_payload[ASCSIM_PIPE_COUNT]; /* when it last wrote more than a flag word there */
} watched_core;

/* One side of a race between cores. */
typedef struct party {
    memory_access access;
    uint32_t core_index;
} party;

/* The first race between two lines, by block, core and address: the same whichever core ran first. */
typedef struct clash {
    party blamed, other;
    uint64_t address;
    uint32_t last_block;
    bool excused; /* it looks like a poll and its flag word */
} clash;

typedef struct likeness {
    _Atomic uint64_t digest; /* of the first block that ended, or 0 */
    atomic_bool differs;
} likeness;

struct race_checker {
    observer base;
    ascsim_device *device;
    watched_core **cores; /* by physical core */
    const launch *launch;
    watched_core **running; /* the cores of the launch, in its order */
    uint32_t core_count;
    likeness likeness[2]; /* of the other cores, and of the cube cores */

    pthread_mutex_t lock; /* for what follows */
    ledger ledger;
    clash *clashes;
    size_t clash_count;
    awaited_word *awaited; /* for each reader and writer */
    _Atomic(polled_line *) polled;
};

/* A step of a comparison for qsort. */
#define ORDER_BY(a, b, member)                                                                               \
    if ((a)->member != (b)->member)                                                                          \
    return (a)->member < (b)->member ? -1 : 1

/* order.c. A `pipe` may be ASCSIM_PIPE_ALL. */
void order_flag_set(watched_core *w, const event *e);
void order_flag_wait(watched_core *w, const event *e);
void order_barrier(watched_core *w, ascsim_pipe pipe);
void order_signal(watched_core *w, const event *e);
void order_await(watched_core *w, const event *e);
void order_take_news(watched_core *w);
/* From now on `to` starts only after the work that `from` was given up to `time`. */
void order_after(watched_core *w, ascsim_pipe from, uint64_t time, ascsim_pipe to);
void order_reset(watched_core *w);

/* polls.c */
void polls_note_copy(watched_core *w, const event *e, const region *r, memory_access *global);
void polls_note_local_read(watched_core *w, const memory_access *read);
/* Lets whoever polls the bytes of `write` learn what its pipe knows. */
void polls_publish(watched_core *w, memory_access *write);
void polls_complete(watched_core *w);
void polls_reset(race_checker *checker);

/* pipes.c */
void pipes_check(watched_core *w, const memory_access *a);
void pipes_record(watched_core *w, const memory_access *a);
/* A write of another pipe to these bytes that the scalar pipe has not waited for, or NULL. */
const memory_access *pipes_unfinished_write(watched_core *w, const memory_access *a);
void pipes_forget(watched_core *w);

/* team.c */
void team_check(watched_core *w, const memory_access *a);
/* After a micro-operation for which team_check has left `twins`. */
void team_compare_twins(watched_core *w);

/* unit_flag.c. `a` is an access to L0C with unitFlag 2 or 3. */
void unit_flag_check(watched_core *w, const memory_access *a);
void unit_flag_end_block(watched_core *w);

/* cache.c */
void cache_access(watched_core *w, memory_access *a, bool integer);
void cache_check_transfer(watched_core *w, const memory_access *a);
void cache_clean(watched_core *w, const event *e);
/* The cached line at `address` is no older than what the core knows now. */
void cache_refresh(watched_core *w, uint64_t address);
void cache_end_block(watched_core *w);

/* ledger.c. `known` is what had finished on other cores when the access began. */
void ledger_add(watched_core *w, const memory_access *a, knowledge *known);
/* The core's recent read of `address` at `time` turns out to be a poll. */
void ledger_mark_polls(watched_core *w, uint64_t time, uint64_t address);
void ledger_flush(watched_core *w);
void ledger_close(race_checker *checker);

/* clashes.c */
void clashes_add(race_checker *checker, party a, party b, uint64_t address); /* under the checker's lock */
void clashes_report(race_checker *checker);

/* likeness.c */
void likeness_reset(race_checker *checker);
void likeness_note_uop(watched_core *w, const event *e);
/* The value is not known, so the blocks count as different. */
void likeness_note_scalar_store(watched_core *w);
void likeness_end_block(watched_core *w);
bool likeness_excuses(const race_checker *checker, const clash *x);

/* explain.c */
void explain_note_tensor(watched_core *w, const event *e);
void explain_operand(const watched_core *w, const event *e);
void explain_pipe_race(watched_core *w, bool tolerated, const memory_access *later,
                       const memory_access *earlier, uint64_t address);
void explain_own_cache(watched_core *w, const memory_access *later, const memory_access *earlier,
                       uint64_t address);
void explain_clash(race_checker *checker, const clash *x);

#endif
