/* The pipes of a core. Work is done in program order, except that a pipe which stands at a wait collects a
 * backlog until the matching set comes. */
#ifndef ISA_SYNC_PIPES_H
#define ISA_SYNC_PIPES_H

#include "isa/isa.h"

#include <ascsim/sync.h>

enum {
    PRIMED_FLAGS = 3 /* the M_MTE1 ids that a TPipe sets */
};

struct pipe_step {
    bool (*run)(core *c, const pipe_step *step); /* false if it must wait, and has done nothing */
    ascsim_site site;
    const char *name;
    ascsim_pipe pipe, other;
    uint32_t id, ticket;
    /* For a step that can wait: adds what it waits for to a deadlock report. */
    void (*explain)(const core *c, const pipe_step *step, finding *f);
    /* For a step that waits for another core: blocks this core until the step can run. */
    void (*await)(core *c, const pipe_step *step);
    void *work; /* freed with the step */
};

void pipes_hold(core *c, const pipe_step *step);
void pipes_hold_work(const instruction *in, const uop *op, const ascsim_tensor *operands, int count);
void pipes_drain(core *c);
void pipes_discard_backlog(core *c);

static inline void pipes_submit(core *c, const pipe_step *step) {
    if (UNLIKELY(c->isa.sync.held_pipes >> step->pipe & 1) || UNLIKELY(!step->run(c, step)))
        pipes_hold(c, step);
    else if (UNLIKELY(c->isa.sync.held_pipes))
        pipes_drain(c);
}

/* Nothing more can be issued, for `reason`. Returns once another core has released some of the backlog, and
 * reports a deadlock if none can. */
void pipes_stall(core *c, ascsim_site at, const char *reason);

static inline void pipes_require_idle(core *c, ascsim_site at, const char *reason) {
    while (UNLIKELY(c->isa.sync.held_pipes))
        pipes_stall(c, at, reason);
}

/* Scalar code that uses UB waits for the work on it. */
void pipes_require_no_held_work(const instruction *in);

/* A barrier on one pipe, or on ASCSIM_PIPE_ALL. */
void pipes_barrier(core *c, ascsim_site at, const char *name, ascsim_pipe pipe);

/* Faults unless `pipe` is a single pipe. */
void pipes_require_one(const instruction *in, ascsim_pipe pipe);

/* Whether the product ignores a flag or a mutex on this pipe, because the core lacks it. */
bool pipes_ignore(const core *c, ascsim_pipe pipe);

/* The id of a new EVENT_SIGNAL. */
static inline uint64_t new_token(core *c) {
    return (uint64_t)c->index << 48 | ++c->isa.sync.tokens;
}

static inline flag_pair *flag_pair_of(core *c, ascsim_pipe from, ascsim_pipe to) {
    unsigned index = from * ASCSIM_PIPE_COUNT + to;
    c->isa.sync.used_pairs |= (uint64_t)1 << index;
    return &c->isa.sync.flags[index];
}

/* Flags without the checks of the public calls. `id` may be one of the library's. */
void flag_set(core *c, ascsim_site at, const char *name, ascsim_pipe from, ascsim_pipe to, uint32_t id);
void flag_wait(core *c, ascsim_site at, const char *name, ascsim_pipe from, ascsim_pipe to, uint32_t id);

/* A set and its wait. */
void flag_pass(core *c, ascsim_site at, const char *name, ascsim_pipe from, ascsim_pipe to);

void flags_report_leftovers(core *c);
void mutexes_report_leftovers(core *c);

#endif
