/* Mutex::Lock and Unlock, which order the pipes of one core. */
#include "isa/sync/pipes.h"

static bool run_lock(core *c, const pipe_step *step) {
    const mutex *m = &c->isa.sync.mutexes[step->id];
    if (m->unlocks_done != step->ticket)
        return false;
    if (m->token)
        NOTIFY(c->device, EVENT_AWAIT, .pipe = step->pipe, .core = c, .site = step->site, .name = step->name,
               .token = {m->token});
    return true;
}

static bool run_unlock(core *c, const pipe_step *step) {
    mutex *m = &c->isa.sync.mutexes[step->id];
    m->unlocks_done++;
    m->token = new_token(c);
    NOTIFY(c->device, EVENT_SIGNAL, .pipe = step->pipe, .core = c, .site = step->site, .name = step->name,
           .token = {m->token, 1, .stays_on_core = true});
    return true;
}

static void explain_lock(const core *c, const pipe_step *step, finding *f) {
    finding_note(f, c->isa.sync.mutexes[step->id].locked_at, "mutex %u was locked here", step->id);
    finding_help(f, "follow each Lock with an Unlock of the same id on the same pipe");
}

static mutex *begin(instruction *in, ascsim_site at, const char *name, api_id api, ascsim_pipe pipe,
                    int64_t id, bool any_id) {
    if (!isa_begin(in, at, name, api, ASCSIM_CORE_BOTH, pipe))
        return NULL;
    pipes_require_one(in, pipe);
    isa_require_range(in, "id", id, 0, (int64_t)(any_id ? MUTEX_IDS : in->core->profile->mutex_ids) - 1);
    in->core->isa.sync.used_mutexes |= 1u << id;
    return pipes_ignore(in->core, pipe) ? NULL : &in->core->isa.sync.mutexes[id];
}

void ascsim_mutex_lock(ascsim_site at, ascsim_pipe pipe, int64_t id, bool any_id) {
    instruction in;
    mutex *m = begin(&in, at, "Mutex::Lock", API_Mutex_Lock, pipe, id, any_id);
    if (!m)
        return;
    if (m->tickets == m->unlocks_issued)
        m->locked_at = at;
    pipes_submit(in.core, &(pipe_step){run_lock, at, in.name, pipe, .id = (uint32_t)id,
                                       .ticket = m->tickets++, .explain = explain_lock});
}

void ascsim_mutex_unlock(ascsim_site at, ascsim_pipe pipe, int64_t id, bool any_id) {
    instruction in;
    mutex *m = begin(&in, at, "Mutex::Unlock", API_Mutex_Unlock, pipe, id, any_id);
    if (m && m->tickets == m->unlocks_issued) {
        report(in.core, RULE_UNMATCHED_FLAG, at, "mutex %d is unlocked, but is not locked", (int)id);
    } else if (m) {
        m->unlocks_issued++;
        pipes_submit(in.core, &(pipe_step){run_unlock, at, in.name, pipe, .id = (uint32_t)id});
    }
}

void mutexes_report_leftovers(core *c) {
    for (uint32_t used = c->isa.sync.used_mutexes; used; used &= used - 1) {
        const mutex *m = &c->isa.sync.mutexes[__builtin_ctz(used)];
        if (m->tickets != m->unlocks_issued)
            report(c, RULE_UNMATCHED_FLAG, m->locked_at, "mutex %d is still locked when the kernel ends",
                   __builtin_ctz(used));
    }
}

int ascsim_alloc_mutex_id(ascsim_site at) {
    instruction in;
    isa_begin(&in, at, "AllocMutexID", API_AllocMutexID, ASCSIM_CORE_BOTH, ASCSIM_PIPE_S);
    uint32_t *reserved = &in.core->isa.sync.reserved_mutexes;
    uint32_t id = (uint32_t)__builtin_ctzll(~(uint64_t)*reserved);
    if (id >= in.core->profile->mutex_ids)
        isa_fault(&in, RULE_PARAM_RANGE, "AllocMutexID: all %u ids are taken; ReleaseMutexID gives one back",
                  in.core->profile->mutex_ids);
    *reserved |= 1u << id;
    return (int)id;
}

void ascsim_release_mutex_id(ascsim_site at, int64_t id) {
    instruction in;
    if (begin(&in, at, "ReleaseMutexID", API_ReleaseMutexID, ASCSIM_PIPE_S, id, false))
        in.core->isa.sync.reserved_mutexes &= ~(1u << id);
}
