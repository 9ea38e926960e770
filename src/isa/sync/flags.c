/* SetFlag, WaitFlag and their event ids. */
#include "isa/sync/pipes.h"

enum {
    PASSING_FLAG = FLAG_IDS - 1
};

static ascsim_text event_name(ascsim_pipe from, ascsim_pipe to) {
    ascsim_text name;
    snprintf(name.text, sizeof name.text, "%s_%s", ascsim_pipe_name(from), ascsim_pipe_name(to));
    return name;
}

static bool is_primed(const core *c, ascsim_pipe from, ascsim_pipe to, uint32_t id) {
    return c->isa.sync.primed && from == ASCSIM_PIPE_M && to == ASCSIM_PIPE_MTE1 && id < PRIMED_FLAGS;
}

static __attribute__((cold)) void set_again(core *c, const pipe_step *step, flag_pair *pair) {
    ascsim_text kind = event_name(step->pipe, step->other);
    finding *f;
    if (is_primed(c, step->pipe, step->other, step->id) && !pair->surplus[step->id]) {
        f = report(c, RULE_EVENT_ID_CLASH, step->site, "flag %s id %u is already set by the TPipe", kind.text,
                   step->id);
        finding_help(f, "take the id from AllocEventID");
    } else {
        f = report(c, RULE_UNMATCHED_FLAG, step->site, "flag %s id %u is set twice with no wait between",
                   kind.text, step->id);
        finding_help(f, "put WaitFlag<HardEvent::%s>(%u) between the two, or give one of them another id",
                     kind.text, step->id);
    }
    finding_note(f, pair->set_at[step->id], "it was set here");
    pair->surplus[step->id] += pair->surplus[step->id] < UINT8_MAX;
}

static inline bool run_set(core *c, const pipe_step *step) {
    flag_pair *pair = flag_pair_of(c, step->pipe, step->other);
    if (step->id < USER_FLAGS) {
        if (UNLIKELY(pair->set >> step->id & 1))
            set_again(c, step, pair);
        pair->set_at[step->id] = step->site;
    } else if (UNLIKELY(pair->set >> step->id & 1)) {
        return false; /* its last wait is still in a backlog */
    }
    pair->set |= (uint64_t)1 << step->id;
    NOTIFY(c->device, EVENT_FLAG_SET, .pipe = step->pipe, .core = c, .site = step->site, .name = step->name,
           .flag = {step->pipe, step->other, step->id});
    return true;
}

static inline bool run_wait(core *c, const pipe_step *step) {
    flag_pair *pair = flag_pair_of(c, step->other, step->pipe);
    if (UNLIKELY(!(pair->set >> step->id & 1)))
        return false;
    if (UNLIKELY(step->id < USER_FLAGS && pair->surplus[step->id]))
        pair->surplus[step->id]--;
    else
        pair->set &= ~((uint64_t)1 << step->id);
    NOTIFY(c->device, EVENT_FLAG_WAIT, .pipe = step->pipe, .core = c, .site = step->site, .name = step->name,
           .flag = {step->other, step->pipe, step->id});
    return true;
}

/* Flags that are set, and that the wait may have meant: another id, or the same id the other way round. */
static void note_near_misses(const core *c, const pipe_step *wait, finding *f) {
    for (int reversed = 0; reversed < 2; reversed++) {
        ascsim_pipe from = reversed ? wait->pipe : wait->other, to = reversed ? wait->other : wait->pipe;
        const flag_pair *pair = &c->isa.sync.flags[from * ASCSIM_PIPE_COUNT + to];
        for (uint32_t id = 0; id < USER_FLAGS; id++)
            if (pair->set >> id & 1 && !is_primed(c, from, to, id) && (!reversed || id == wait->id))
                finding_note(f, pair->set_at[id], "flag %s id %u is set here, and still waits to be taken",
                             event_name(from, to).text, id);
    }
}

static void explain_wait(const core *c, const pipe_step *wait, finding *f) {
    const sync_state *s = &c->isa.sync;
    ascsim_text kind = event_name(wait->other, wait->pipe);
    const char *setter = ascsim_pipe_name(wait->other);
    if (wait->id >= USER_FLAGS) {
        finding_note(f, NO_SITE, "it waits for pipe %s", setter);
        return;
    }
    finding_note(f, NO_SITE, "it waits for flag %s id %u, which pipe %s should set", kind.text, wait->id,
                 setter);
    for (const pipe_step *set = s->backlog; set < s->backlog + s->backlog_count; set++)
        if (set->run == run_set && set->pipe == wait->other && set->other == wait->pipe &&
            set->id == wait->id) {
            finding_note(f, set->site, "this would set it, but pipe %s never gets that far", setter);
            break;
        }
    note_near_misses(c, wait, f);
    finding_help(f,
                 "put SetFlag<HardEvent::%s>(%u) before it on every path; a loop needs one before it starts",
                 kind.text, wait->id);
}

/* A flag from a pipe to itself is a barrier. */
void flag_set(core *c, ascsim_site at, const char *name, ascsim_pipe from, ascsim_pipe to, uint32_t id) {
    if (from == to)
        pipes_barrier(c, at, name, from);
    else
        pipes_submit(c, &(pipe_step){run_set, at, name, from, to, id, .explain = explain_wait});
}

void flag_wait(core *c, ascsim_site at, const char *name, ascsim_pipe from, ascsim_pipe to, uint32_t id) {
    if (from != to)
        pipes_submit(c, &(pipe_step){run_wait, at, name, to, from, id, .explain = explain_wait});
}

void flag_pass(core *c, ascsim_site at, const char *name, ascsim_pipe from, ascsim_pipe to) {
    flag_set(c, at, name, from, to, PASSING_FLAG);
    flag_wait(c, at, name, from, to, PASSING_FLAG);
}

void flags_report_leftovers(core *c) {
    const sync_state *s = &c->isa.sync;
    for (uint64_t pairs = s->used_pairs; pairs; pairs &= pairs - 1) {
        int index = __builtin_ctzll(pairs);
        ascsim_pipe from = index / ASCSIM_PIPE_COUNT, to = index % ASCSIM_PIPE_COUNT;
        for (uint32_t id = 0; id < USER_FLAGS; id++) {
            if (!(s->flags[index].set >> id & 1) || is_primed(c, from, to, id))
                continue;
            ascsim_text kind = event_name(from, to);
            finding *f = report(c, RULE_UNMATCHED_FLAG, s->flags[index].set_at[id],
                                "flag %s id %u is still set when the kernel ends", kind.text, id);
            finding_note(f, NO_SITE, "the next kernel on this core would find it set, and not wait");
            finding_help(f, "add WaitFlag<HardEvent::%s>(%u) before the kernel ends", kind.text, id);
        }
    }
}

static bool begin_pair(instruction *in, ascsim_site at, const char *name, api_id api, ascsim_pipe from,
                       ascsim_pipe to) {
    bool runs = isa_begin(in, at, name, api, ASCSIM_CORE_BOTH, ASCSIM_PIPE_S);
    pipes_require_one(in, from);
    pipes_require_one(in, to);
    return runs;
}

static bool begin_flag(instruction *in, ascsim_site at, const char *name, api_id api, ascsim_pipe from,
                       ascsim_pipe to, int64_t id) {
    if (!begin_pair(in, at, name, api, from, to) || pipes_ignore(in->core, from) ||
        pipes_ignore(in->core, to))
        return false;
    isa_require_range(in, "eventID", id, 0, in->core->profile->event_ids - 1);
    return true;
}

void ascsim_set_flag(ascsim_site at, ascsim_pipe from, ascsim_pipe to, int64_t id) {
    instruction in;
    if (!begin_flag(&in, at, "SetFlag", API_SetFlag, from, to, id))
        return;
    if (UNLIKELY(flag_pair_of(in.core, from, to)->queued >> id & 1) && from != to)
        finding_help(report(in.core, RULE_EVENT_ID_CLASH, at,
                            "a queue holds flag %s id %d, so on the device the wait may take the queue's set",
                            event_name(from, to).text, (int)id),
                     "take the id from FetchEventID or AllocEventID");
    flag_set(in.core, at, in.name, from, to, (uint32_t)id);
}

void ascsim_wait_flag(ascsim_site at, ascsim_pipe from, ascsim_pipe to, int64_t id) {
    instruction in;
    if (begin_flag(&in, at, "WaitFlag", API_WaitFlag, from, to, id))
        flag_wait(in.core, at, in.name, from, to, (uint32_t)id);
}

void ascsim_order_pipes(ascsim_site at, ascsim_pipe from, ascsim_pipe to) {
    instruction in;
    if (begin_pair(&in, at, "SetFlag", API_EVERYWHERE, from, to))
        flag_pass(in.core, at, in.name, from, to);
}

void ascsim_finish_transfers(ascsim_site at, ascsim_pipe pipe, int64_t id) {
    static const ascsim_pipe waiters[] = {ASCSIM_PIPE_V, ASCSIM_PIPE_MTE2, ASCSIM_PIPE_MTE3};
    for (size_t i = 0; i < COUNT_OF(waiters); i++) {
        ascsim_set_flag(at, pipe, waiters[i], id);
        ascsim_wait_flag(at, pipe, waiters[i], id);
    }
}

static int lowest_event_id(ascsim_site at, const char *name, ascsim_pipe from, ascsim_pipe to, bool reserve) {
    instruction in;
    begin_pair(&in, at, name, API_EVERYWHERE, from, to);
    flag_pair *pair = flag_pair_of(in.core, from, to);
    uint32_t id = (uint32_t)__builtin_ctzll(~pair->reserved);
    if (id >= in.core->profile->event_ids)
        isa_fault(&in, RULE_PARAM_RANGE,
                  "%s: all %u event ids of %s are taken; ReleaseEventID gives one back", name,
                  in.core->profile->event_ids, event_name(from, to).text);
    pair->reserved |= (uint64_t)reserve << id;
    return (int)id;
}

int ascsim_alloc_event_id(ascsim_site at, ascsim_pipe from, ascsim_pipe to) {
    return lowest_event_id(at, "AllocEventID", from, to, true);
}

int ascsim_fetch_event_id(ascsim_site at, ascsim_pipe from, ascsim_pipe to) {
    return lowest_event_id(at, "FetchEventID", from, to, false);
}

void ascsim_release_event_id(ascsim_site at, ascsim_pipe from, ascsim_pipe to, int64_t id) {
    instruction in;
    begin_pair(&in, at, "ReleaseEventID", API_EVERYWHERE, from, to);
    isa_require_range(&in, "id", id, 0, in.core->profile->event_ids - 1);
    flag_pair *pair = flag_pair_of(in.core, from, to);
    pair->reserved = (pair->reserved & ~((uint64_t)1 << id)) | pair->queued;
}
