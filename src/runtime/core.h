/* A simulated core and the launch that it is running. */
#ifndef RUNTIME_CORE_H
#define RUNTIME_CORE_H

#include "isa/state.h"
#include "runtime/device.h"
#include "runtime/output.h"
#include "runtime/poll.h"

typedef struct fiber fiber;
typedef struct mailbox mailbox;

struct launch {
    ascsim_device *device;
    ascsim_site site;
    ascsim_kernel kernel;
    void *argument;
    uint32_t blocks;
    /* A team is the cores that run one block: its cube core first, if it has one. Team t runs blocks t,
     * t + teams, and so on. Its cores are cores[t * team_size] onwards, and share one thread. */
    uint32_t teams, team_size;
    core **cores;
    mailbox *mailboxes; /* of the software barriers */
    size_t mailbox_count;
};

/* What a blocked core waits for. */
typedef struct core_wait {
    /* The core goes on once this returns true. It may look beyond the core's team only if `settled`, which
     * means that no core is running. */
    bool (*ready)(core *c, void *context, bool settled);
    /* For the deadlock report: adds what is missing, and who should have signalled. */
    void (*explain)(const core *c, const void *context, finding *f);
    void *context;
    ascsim_site site;
    const char *name;
    bool can_give_up; /* the core has other work to try before this wait counts as a deadlock */
} core_wait;

typedef enum core_state {
    CORE_READY,
    CORE_BLOCKED,  /* in core_block */
    CORE_POLLING,  /* it keeps reading the same values */
    CORE_IN_ORDER, /* in core_in_order */
    CORE_DONE,
    CORE_ABORTED
} core_state;

typedef void core_action(core *c, void *context);

enum {
    MAX_TENSOR_STARTS = 32
};

struct core {
    ascsim_device *device;
    const ascsim_profile *profile;
    uint32_t physical; /* its place in device->cores */

    /* Where each buffer starts. In a mixed team the cube core sees the first vector core's UB, and the vector
     * cores see the cube core's other buffers. */
    uint64_t base[ASCSIM_SPACE_COUNT], own_base[ASCSIM_SPACE_COUNT];

    launch *launch;
    uint32_t index; /* its place in launch->cores */
    ascsim_core_kind kind;
    uint32_t block, sub_block, sub_blocks;
    uint64_t runs;         /* blocks begun on this core, ever */
    uint64_t instructions; /* begun on this core in this launch */
    finding_list findings;

    fiber *fiber;
    core_state state;
    const core_wait *wait;
    core_action *action;
    void *action_context;
    uint64_t last_global; /* the address of its latest access to global memory */
    /* Where this block's tensors start, with checks on. A count past the array means that some are missing.
     */
    uint64_t tensor_starts[MAX_TENSOR_STARTS];
    uint32_t tensor_start_count;
    poll_state poll;
    core_output output;

    isa_state isa;
};

extern _Thread_local core *running_core __attribute__((tls_model("initial-exec")));

__attribute__((noreturn)) void no_running_core(ascsim_site at);

static inline core *this_core(ascsim_site at) {
    if (UNLIKELY(!running_core))
        no_running_core(at);
    return running_core;
}

/* The cores of `c`'s team. */
static inline core **core_team(const core *c) {
    return c->launch->cores + (size_t)c->index / c->launch->team_size * c->launch->team_size;
}

/* Whether a tensor of this block may start in the range. */
bool core_has_tensor_in(const core *c, uint64_t first, uint64_t end);

void core_destroy(core *c);

/* Ends this core's work, after a fault has been reported. */
__attribute__((noreturn)) void core_abort(core *c);

/* Lets other cores run until `wait` is ready. Returns false if it gave up. */
bool core_block(core *c, const core_wait *wait);

/* Has `action` called once no core can go on, for all such cores in turn: an order that does not depend on
 * timing. It may run on another thread, and must not block or fault. */
void core_in_order(core *c, core_action *action, void *context);

/* Returns to the scheduler, which resumes the core when `state` allows. */
void core_yield(core *c, core_state state);

static inline size_t launch_core_count(const launch *l) {
    return (size_t)l->teams * l->team_size;
}

/* Runs every core of the launch to its end, or to a deadlock. */
void scheduler_run(launch *l);

void deadlock_report(launch *l);

/* Adds to a deadlock report that `awaited` should have signalled, and what it is doing instead. */
void deadlock_blame(finding *f, const core *awaited);

/* Turns a crash in kernel code into a diagnostic: once for the process, and once for each thread. */
void crash_guard_process(void);
void crash_guard_thread(void);

/* The instruction at which a signal came, from its handler's third argument. */
uintptr_t interrupted_address(const void *context);

/* Between these, core_tick is called now and then on this thread while kernel code runs. */
void watchdog_start(void);
void watchdog_stop(void);

/* What a core's fiber executes: all of its blocks. */
void core_run_blocks(core *c);

#endif
