#include "isa/sync/pipes.h"

#include <stdlib.h>
#include <string.h>

/* The device's instruction queues are far shorter. Once one is full, scalar code stops. */
enum {
    MAX_BACKLOG = 1024
};

typedef struct held_work {
    instruction in;
    ascsim_tensor operands[UOP_OPERANDS];
    int count;
    uint64_t record[];
} held_work;

static __attribute__((noreturn)) void deadlock(core *c, ascsim_site at, const char *reason) {
    const sync_state *s = &c->isa.sync;
    const pipe_step *first = s->backlog;
    finding *f = report_fault(c, RULE_DEADLOCK, first->site, "%s holds up pipe %s for ever", first->name,
                              ascsim_pipe_name(first->pipe));
    uint32_t seen = 1u << first->pipe;
    first->explain(c, first, f);
    for (const pipe_step *step = first + 1; step < s->backlog + s->backlog_count; step++) {
        if (!(seen >> step->pipe & 1))
            finding_note(f, step->site, "pipe %s is stuck too, in %s", ascsim_pipe_name(step->pipe),
                         step->name);
        seen |= 1u << step->pipe;
    }
    if (reason)
        finding_note(f, at, "nothing later can release it: %s", reason);
    core_abort(c);
}

void pipes_stall(core *c, ascsim_site at, const char *reason) {
    const sync_state *s = &c->isa.sync;
    uint32_t seen = 0;
    for (const pipe_step *step = s->backlog; step < s->backlog + s->backlog_count; step++) {
        if (step->await && !(seen >> step->pipe & 1)) {
            step->await(c, step);
            pipes_drain(c);
            return;
        }
        seen |= 1u << step->pipe;
    }
    deadlock(c, at, reason);
}

void pipes_hold(core *c, const pipe_step *step) {
    sync_state *s = &c->isa.sync;
    if (!s->backlog)
        s->backlog = NEW(pipe_step, MAX_BACKLOG);
    s->backlog[s->backlog_count++] = *step;
    s->held_pipes |= 1u << step->pipe;
    while (s->held_pipes >> ASCSIM_PIPE_S & 1)
        pipes_stall(c, step->site, s->backlog_count > 1 ? "scalar code waits here" : NULL);
    while (s->backlog_count == MAX_BACKLOG)
        pipes_stall(c, step->site, "the instruction queues are full");
}

/* Runs the oldest step that can run. Returns false if there is none. */
static bool advance(core *c) {
    sync_state *s = &c->isa.sync;
    uint32_t stuck = 0;
    s->held_pipes = 0;
    for (size_t i = 0; i < s->backlog_count; i++) {
        pipe_step *step = &s->backlog[i];
        if (!(stuck >> step->pipe & 1) && step->run(c, step)) {
            free(step->work);
            memmove(step, step + 1, (--s->backlog_count - i) * sizeof *step);
            return true;
        }
        stuck |= 1u << step->pipe;
    }
    s->held_pipes = stuck;
    return false;
}

void pipes_drain(core *c) {
    while (advance(c))
        continue;
}

void pipes_discard_backlog(core *c) {
    sync_state *s = &c->isa.sync;
    for (size_t i = 0; i < s->backlog_count; i++)
        free(s->backlog[i].work);
    free(s->backlog);
    s->backlog = NULL;
    s->backlog_count = s->held_pipes = 0;
}

static bool run_work(core *c, const pipe_step *step) {
    (void)c;
    held_work *work = step->work;
    isa_issue(&work->in, (uop *)work->record, work->operands, work->count);
    return true;
}

void pipes_hold_work(const instruction *in, const uop *op, const ascsim_tensor *operands, int count) {
    held_work *work = new_array(1, sizeof *work + op->size);
    work->in = *in;
    work->count = count;
    memcpy(work->record, op, op->size);
    for (int i = 0; i < count; i++) {
        work->operands[i] = operands[i];
        if (operands[i].buffer != ASCSIM_BARE_POINTER)
            work->operands[i].buffer = 0; /* it may well be freed before the work runs */
    }
    pipes_hold(in->core, &(pipe_step){run_work, in->site, in->name, in->pipe, .work = work});
}

static bool holds_work(const sync_state *s) {
    for (size_t i = 0; i < s->backlog_count; i++)
        if (s->backlog[i].run == run_work)
            return true;
    return false;
}

void pipes_require_no_held_work(const instruction *in) {
    while (holds_work(&in->core->isa.sync))
        pipes_stall(in->core, in->site, "scalar code waits here for the work on UB");
}

static bool run_barrier(core *c, const pipe_step *step) {
    NOTIFY(c->device, EVENT_BARRIER, .pipe = step->pipe, .core = c, .site = step->site, .name = step->name);
    return true;
}

void pipes_barrier(core *c, ascsim_site at, const char *name, ascsim_pipe pipe) {
    if (pipe == ASCSIM_PIPE_ALL)
        pipes_require_idle(c, at, "every pipe must finish here");
    pipes_submit(c, &(pipe_step){run_barrier, at, name, pipe});
}

void pipes_require_one(const instruction *in, ascsim_pipe pipe) {
    if ((unsigned)pipe >= ASCSIM_PIPE_COUNT)
        isa_fault(in, RULE_PARAM_RANGE, "%s needs a single pipe, not %s", in->name, ascsim_pipe_name(pipe));
}

bool pipes_ignore(const core *c, ascsim_pipe pipe) {
    static const uint8_t lacking[] = {[ASCSIM_CORE_CUBE] = 1 << ASCSIM_PIPE_V | 1 << ASCSIM_PIPE_MTE3,
                                      [ASCSIM_CORE_VECTOR] =
                                          1 << ASCSIM_PIPE_M | 1 << ASCSIM_PIPE_MTE1 | 1 << ASCSIM_PIPE_FIX,
                                      [ASCSIM_CORE_BOTH] = 0};
    return c->profile->drops_foreign_events && lacking[c->kind] >> pipe & 1;
}

void ascsim_pipe_barrier(ascsim_site at, ascsim_pipe pipe) {
    instruction in;
    if (!isa_begin(&in, at, "PipeBarrier", API_PipeBarrier, ASCSIM_CORE_BOTH, pipe))
        return;
    isa_require_range(&in, "the pipe", pipe, ASCSIM_PIPE_S, ASCSIM_PIPE_ALL);
    if (pipe == ASCSIM_PIPE_S)
        report(in.core, RULE_UNLISTED_API, at, "PipeBarrier does not take PIPE_S, which is always in order");
    else
        pipes_barrier(in.core, at, in.name, pipe);
}

void ascsim_data_sync_barrier(ascsim_site at) {
    instruction in;
    if (isa_begin(&in, at, "DataSyncBarrier", API_DataSyncBarrier, ASCSIM_CORE_BOTH, ASCSIM_PIPE_S))
        pipes_barrier(in.core, at, in.name, ASCSIM_PIPE_ALL);
}
