/* A simulated core and the launch that it is running. */
#ifndef RUNTIME_CORE_H
#define RUNTIME_CORE_H

#include "isa/state.h"
#include "runtime/device.h"

typedef struct fiber fiber;
typedef struct scheduler scheduler;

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
    scheduler *scheduler;
};

/* What a blocked core waits for. */
typedef struct core_wait {
    bool (*ready)(core *c, void *context); /* called on the core's thread, without a lock */
    void *context;
    ascsim_site site;
    const char *what; /* for the deadlock report */
} core_wait;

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
    const core_wait *wait;
    bool done, aborted;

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

void core_destroy(core *c);

/* Ends this core's work, after a fault has been reported. */
__attribute__((noreturn)) void core_abort(core *c);

/* Lets other cores run until `wait` is ready. Whoever may have made it so calls launch_progress. */
void core_block(core *c, const core_wait *wait);
void launch_progress(launch *l);

/* Runs every core of the launch to its end, or to a deadlock. */
void scheduler_run(launch *l);

/* What a core's fiber executes: all of its blocks. */
void core_run_blocks(core *c);

#endif
