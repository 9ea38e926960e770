/* The per-core state of flags, mutexes, pools and queues. */
#ifndef ISA_SYNC_STATE_H
#define ISA_SYNC_STATE_H

#include "isa/register.h"

#include <ascsim/queue.h>

enum {
    /* Ids below USER_FLAGS are the hardware's. The library's own flags follow them, so that a hand-written
     * wait never takes a queue's set. */
    USER_FLAGS = 8,
    FLAG_IDS = 64,
    MUTEX_IDS = 32
};

/* The flags from one pipe to another. Each mask has a bit for each id. */
typedef struct flag_pair {
    uint64_t set;                /* by flag id */
    uint64_t reserved;           /* by event id: AllocEventID, TPipe and queues */
    uint64_t queued;             /* by event id: those of `reserved` that queues hold */
    uint8_t surplus[USER_FLAGS]; /* further sets of a flag that was set already */
    ascsim_site set_at[USER_FLAGS];
} flag_pair;

/* Locks are served in program order, by ticket. */
typedef struct mutex {
    uint32_t tickets, unlocks_issued, unlocks_done;
    uint64_t token;
    ascsim_site locked_at;
} mutex;

/* One buffer of a queue, or a TBuf. A tensor's `buffer` is its index plus one. */
typedef struct buffer_slot {
    ascsim_tensor tensor;
    ascsim_site changed_at; /* the call that gave it its state */
    uint32_t pool, queue;   /* serial numbers; `pool` is 0 once released, and `queue` is 0 for a TBuf */
    int32_t tag;
    uint16_t next; /* behind it in its queue */
    uint8_t state; /* an ascsim_buffer_state */
    bool has_flag; /* EnQue or FreeTensor has set this flag, and nothing has waited for it yet */
    uint8_t from, to, event_id;
} buffer_slot;

typedef struct pipe_step pipe_step;
typedef struct cross_flags cross_flags;
typedef struct launch launch;

typedef struct sync_state {
    uint32_t held_pipes; /* a mask of the pipes that stand at a wait */
    pipe_step *backlog;  /* what those pipes have yet to do, in program order */
    size_t backlog_count;

    uint64_t used_pairs; /* a mask of the entries of `flags` that this block has touched */
    flag_pair flags[ASCSIM_PIPE_COUNT * ASCSIM_PIPE_COUNT];
    uint32_t primed; /* how many open TPipes have set the M_MTE1 flags */

    uint32_t used_mutexes, reserved_mutexes;
    mutex mutexes[MUTEX_IDS];
    uint64_t tokens;

    /* In each memory: where the kernel's own arrays end, and the furthest that a TPipe or an allocator has
     * got. Each keeps clear of the other. */
    uint32_t arrays_end[ASCSIM_SPACE_COUNT], pools_end[ASCSIM_SPACE_COUNT];
    ascsim_pool *tpipe;
    buffer_slot *slots;
    size_t slot_count;
    uint32_t serials;

    void *system_workspace;
    cross_flags *cross; /* from its first use to the end of the launch */
} sync_state;

/* Reports the cross-core signals that nobody waited for, and forgets them. */
void sync_launch_end(launch *l);

#endif
