/* Cross-core flags, and the hardware SyncAll that is made of them. Each core counts what it has sent and
 * taken. */
#include "isa/sync/cross_core.h"

#include <stdlib.h>
#include <string.h>

enum {
    CROSS_IDS = 16,
    MAX_PENDING = 15,
    CHANNELS = (ASCSIM_CROSS_PAIR + 2) * CROSS_IDS, /* mode * CROSS_IDS + id, with 32 ids in the last mode */
    /* The ids that SyncAll uses. */
    ALL_CUBES = 11,
    VECTORS_TO_CUBE = 12,
    CUBE_TO_VECTORS = 13,
    ALL_VECTORS = 14
};

struct cross_flags {
    uint32_t sent[CHANNELS], taken[CHANNELS];
    ascsim_site sent_at[CHANNELS];
};

typedef struct flag_request {
    uint32_t channel; /* as asked for; once the wait is ready, the one that has the signal */
    bool granted;
} flag_request;

static const cross_flags no_flags;

static const cross_flags *flags_of(const core *c) {
    return c->isa.sync.cross ? c->isa.sync.cross : &no_flags;
}

static cross_flags *own_flags(core *c) {
    if (!c->isa.sync.cross)
        c->isa.sync.cross = NEW(cross_flags, 1);
    return c->isa.sync.cross;
}

static uint32_t mode_of(uint32_t channel) {
    return MIN(channel / CROSS_IDS, ASCSIM_CROSS_PAIR);
}

static uint32_t id_of(uint32_t channel) {
    return channel - mode_of(channel) * CROSS_IDS;
}

/* The cores at the other end of a channel, which it both signals and hears from. */
typedef struct peers {
    core *const *next, *const *end;
    ascsim_core_kind kind;
    uint32_t channel; /* as they call it */
} peers;

static peers peers_of(const core *c, uint32_t channel) {
    const launch *l = c->launch;
    core *const *team = core_team(c);
    bool cube = c->kind == ASCSIM_CORE_CUBE;
    peers p = {team, team + l->team_size, cube ? ASCSIM_CORE_VECTOR : ASCSIM_CORE_CUBE, channel};
    if (mode_of(channel) == ASCSIM_CROSS_ALL)
        return (peers){l->cores, l->cores + launch_core_count(l), c->kind, channel};
    if (mode_of(channel) == ASCSIM_CROSS_VECTORS)
        p.kind = cube ? 0 : c->kind;
    if (mode_of(channel) == ASCSIM_CROSS_PAIR && cube) {
        p.next = team + MIN(1 + id_of(channel) / CROSS_IDS, l->team_size);
        p.end = MIN(p.next + 1, p.end);
        p.channel -= id_of(channel) / CROSS_IDS * CROSS_IDS;
    } else if (mode_of(channel) == ASCSIM_CROSS_PAIR) {
        p.channel += c->sub_block * CROSS_IDS;
    }
    return p;
}

static core *next_peer(peers *p) {
    while (p->next < p->end)
        if ((*p->next++)->kind == p->kind)
            return p->next[-1];
    return NULL;
}

static uint32_t peer_count(peers p) {
    uint32_t count = 0;
    while (next_peer(&p))
        count++;
    return count;
}

/* The first sender whose signal `c` has yet to get, or NULL. */
static const core *missing_sender(const core *c, uint32_t channel) {
    peers p = peers_of(c, channel);
    const core *sender = next_peer(&p);
    while (sender && flags_of(sender)->sent[p.channel] > flags_of(c)->taken[channel])
        sender = next_peer(&p);
    return sender;
}

static bool has_signal(const core *c, uint32_t channel, bool settled) {
    if (mode_of(channel) == ASCSIM_CROSS_ALL && (!settled || c->launch->blocks > c->launch->teams))
        return false;
    peers p = peers_of(c, channel);
    return next_peer(&p) && !missing_sender(c, channel);
}

/* The first three modes share one counter for each id, so a wait takes a signal of any of them. */
static bool find_signal(core *c, void *context, bool settled) {
    flag_request *request = context;
    if (mode_of(request->channel) == ASCSIM_CROSS_PAIR)
        return has_signal(c, request->channel, settled);
    for (uint32_t mode = ASCSIM_CROSS_BLOCK + 1; mode-- > 0;)
        if (has_signal(c, mode * CROSS_IDS + id_of(request->channel), settled)) {
            request->channel = mode * CROSS_IDS + id_of(request->channel);
            return true;
        }
    return false;
}

/* The mode in which some sender has used the id tells whom the wait is meant for. */
static uint32_t likeliest_channel(const core *c, uint32_t channel) {
    if (mode_of(channel) == ASCSIM_CROSS_PAIR)
        return channel;
    for (uint32_t mode = ASCSIM_CROSS_BLOCK + 1; mode-- > 0;) {
        peers p = peers_of(c, mode * CROSS_IDS + id_of(channel));
        for (const core *sender = next_peer(&p); sender; sender = next_peer(&p))
            if (flags_of(sender)->sent[p.channel])
                return p.channel;
    }
    return c->launch->team_size > 1 ? ASCSIM_CROSS_BLOCK * CROSS_IDS + id_of(channel) : channel;
}

static void explain_request(const core *c, const void *context, finding *f) {
    uint32_t channel = likeliest_channel(c, ((const flag_request *)context)->channel);
    const core *sender = missing_sender(c, channel);
    finding_note(f, NO_SITE, "it needs signal number %u of flag %u, in mode %u",
                 flags_of(c)->taken[channel] + 1, id_of(channel), mode_of(channel));
    if (sender) {
        deadlock_blame(f, sender);
        finding_help(f, "every core that takes part must signal as often as the others wait, on every path");
    } else if (!peer_count(peers_of(c, channel))) {
        finding_note(f, NO_SITE, "this kernel has no core that could send it");
        finding_help(f, "declare the kernel __mix__, so that it has both cube and vector cores");
    }
}

static uint64_t token_of(const core *sender, uint32_t channel, uint32_t number) {
    return (uint64_t)sender->index << 48 | (uint64_t)(channel + 1) << 40 | number;
}

void hand_over_begin(core *c) {
    if (c->device->backend->release)
        c->device->backend->release(c->device->backend, c);
}

void hand_over_end(core *c) {
    if (c->device->backend->acquire)
        c->device->backend->acquire(c->device->backend, c);
}

/* In mode 0 only the core's own count can be read, and it is one of the receivers. */
static void check_overflow(core *c, const pipe_step *step, uint32_t sent) {
    peers p = peers_of(c, step->id);
    for (const core *receiver = next_peer(&p); receiver; receiver = next_peer(&p))
        if ((receiver == c || mode_of(step->id) != ASCSIM_CROSS_ALL) &&
            sent - flags_of(receiver)->taken[p.channel] == MAX_PENDING + 1) {
            finding_help(
                report(c, RULE_UNMATCHED_FLAG, step->site,
                       "cross-core flag %u can run more than %d ahead of its waits, which overflows it",
                       id_of(step->id), MAX_PENDING),
                "make the sender wait for a flag back at least once in %d signals", MAX_PENDING);
            return;
        }
}

/* `step->other` is the pipe that observers are told of, which may be all of them. */
static bool run_set(core *c, const pipe_step *step) {
    cross_flags *flags = own_flags(c);
    uint32_t number = flags->sent[step->id]++;
    flags->sent_at[step->id] = step->site;
    check_overflow(c, step, number + 1);
    NOTIFY(c->device, EVENT_SIGNAL, .pipe = step->other, .core = c, .site = step->site, .name = step->name,
           .token = {token_of(c, step->id, number), peer_count(peers_of(c, step->id))});
    if (mode_of(step->id) == ASCSIM_CROSS_ALL)
        hand_over_begin(c);
    return true;
}

static void take_signal(core *c, const pipe_step *step, uint32_t channel) {
    uint32_t number = own_flags(c)->taken[channel]++;
    peers p = peers_of(c, channel);
    for (const core *sender = next_peer(&p); sender; sender = next_peer(&p))
        NOTIFY(c->device, EVENT_AWAIT, .pipe = step->other, .core = c, .site = step->site, .name = step->name,
               .token = {token_of(sender, p.channel, number)});
    if (mode_of(channel) == ASCSIM_CROSS_ALL)
        hand_over_end(c);
}

static bool block_for(core *c, const pipe_step *step, flag_request *request, bool can_give_up) {
    return core_block(
        c, &(core_wait){find_signal, explain_request, request, step->site, step->name, can_give_up});
}

/* A wait in a backlog keeps its request in `work`. */
static void await_held(core *c, const pipe_step *step) {
    flag_request *request = step->work;
    request->granted = block_for(c, step, request, false);
}

static bool run_held(core *c, const pipe_step *step) {
    flag_request *request = step->work;
    if (!request->granted && !find_signal(c, request, false))
        return false;
    take_signal(c, step, request->channel);
    return true;
}

static void send(const instruction *in, ascsim_cross_mode mode, ascsim_pipe pipe, uint32_t id) {
    pipes_submit(in->core,
                 &(pipe_step){run_set, in->site, in->name, pipe == ASCSIM_PIPE_ALL ? ASCSIM_PIPE_S : pipe,
                              pipe, mode * CROSS_IDS + id});
}

/* A wait that holds up one pipe first tries holding up the whole core, which is simpler and nearly always
 * works. */
static void receive(const instruction *in, ascsim_cross_mode mode, ascsim_pipe pipe, uint32_t id) {
    core *c = in->core;
    flag_request request = {mode * CROSS_IDS + id};
    pipe_step step = {run_held, in->site, in->name, pipe, pipe, .await = await_held};
    bool one_pipe = pipe != ASCSIM_PIPE_S && pipe != ASCSIM_PIPE_ALL;
    if (!(c->isa.sync.held_pipes >> pipe & 1) && block_for(c, &step, &request, one_pipe)) {
        take_signal(c, &step, request.channel);
    } else {
        step.work = memcpy(NEW(flag_request, 1), &request, sizeof request);
        pipes_hold(c, &step);
    }
}

static void require_mode(const instruction *in, ascsim_cross_mode mode) {
    const char *modes = in->core->profile->cross_core_modes;
    if (mode > ASCSIM_CROSS_PAIR || mode == ASCSIM_CROSS_PAIR - 1 ||
        (*modes && !strchr(modes, '0' + (int)mode)))
        isa_fault(in, RULE_PARAM_RANGE, "%s: %s has no mode %u; its modes are %s", in->name,
                  in->core->profile->id, mode, *modes ? modes : "unlisted");
}

static uint32_t wrap_id(const core *c, ascsim_cross_mode mode, uint32_t id) {
    return id % (mode == ASCSIM_CROSS_PAIR && c->kind == ASCSIM_CORE_CUBE ? 2 * CROSS_IDS : CROSS_IDS);
}

void ascsim_cross_core_set(ascsim_site at, ascsim_cross_mode mode, ascsim_pipe pipe, uint32_t id) {
    instruction in;
    if (!isa_begin(&in, at, "CrossCoreSetFlag", API_CrossCoreSetFlag, ASCSIM_CORE_BOTH, pipe))
        return;
    pipes_require_one(&in, pipe);
    require_mode(&in, mode);
    send(&in, mode, pipe, wrap_id(in.core, mode, id));
}

void ascsim_cross_core_wait(ascsim_site at, ascsim_cross_mode mode, ascsim_pipe pipe, uint32_t id) {
    instruction in;
    if (!isa_begin(&in, at, "CrossCoreWaitFlag", API_CrossCoreWaitFlag, ASCSIM_CORE_BOTH, pipe))
        return;
    if (in.core->profile->cross_core_wait_one_pipe) {
        isa_require_range(&in, "the pipe", pipe, ASCSIM_PIPE_S, ASCSIM_PIPE_ALL);
        require_mode(&in, mode);
    } else {
        pipe = ASCSIM_PIPE_S;
        mode = mode == ASCSIM_CROSS_BLOCK ? mode : ASCSIM_CROSS_ALL;
    }
    receive(&in, mode, pipe, wrap_id(in.core, mode, id));
}

static void meet_all(const instruction *in, ascsim_pipe trigger, ascsim_pipe wait, uint32_t id) {
    send(in, ASCSIM_CROSS_ALL, trigger, id);
    receive(in, ASCSIM_CROSS_ALL, wait, id);
}

void ascsim_sync_all(ascsim_site at, bool vectors_only) {
    const ascsim_pipe all = ASCSIM_PIPE_ALL;
    instruction in;
    if (!isa_begin(&in, at, "SyncAll", API_SyncAll_hard, ASCSIM_CORE_BOTH, all))
        return;
    pipes_barrier(in.core, at, in.name, all);
    if (!*in.core->profile->cross_core_modes)
        return;
    if (vectors_only || in.core->kind == ASCSIM_CORE_BOTH) {
        meet_all(&in, all, all, ALL_VECTORS);
    } else if (in.core->kind == ASCSIM_CORE_CUBE) {
        receive(&in, ASCSIM_CROSS_BLOCK, all, VECTORS_TO_CUBE);
        meet_all(&in, all, all, ALL_CUBES);
        send(&in, ASCSIM_CROSS_BLOCK, all, CUBE_TO_VECTORS);
    } else {
        send(&in, ASCSIM_CROSS_BLOCK, all, VECTORS_TO_CUBE);
        receive(&in, ASCSIM_CROSS_BLOCK, all, CUBE_TO_VECTORS);
    }
}

void ascsim_sync_all_pipes(ascsim_site at, ascsim_pipe trigger, ascsim_pipe wait) {
    instruction in;
    if (!isa_begin(&in, at, "SyncAll", API_SyncAll_hard_config, ASCSIM_CORE_BOTH, trigger))
        return;
    isa_require_range(&in, "triggerPipe", trigger, ASCSIM_PIPE_S, ASCSIM_PIPE_ALL);
    isa_require_range(&in, "waitPipe", wait, ASCSIM_PIPE_S, ASCSIM_PIPE_ALL);
    if (trigger == ASCSIM_PIPE_ALL)
        pipes_barrier(in.core, at, in.name, trigger);
    meet_all(&in, trigger, wait, ALL_VECTORS);
}

static void report_leftover(core *c, uint32_t channel) {
    peers p = peers_of(c, channel);
    uint32_t sent = flags_of(c)->sent[channel], taken = peer_count(p) ? sent : 0;
    for (const core *receiver = next_peer(&p); receiver; receiver = next_peer(&p))
        taken = MIN(taken, flags_of(receiver)->taken[p.channel]);
    if (taken == sent)
        return;
    finding *f =
        report_warning(c, RULE_UNMATCHED_FLAG, flags_of(c)->sent_at[channel],
                       "cross-core flag %u (mode %u) has %u more set%s than waits when the kernel ends",
                       id_of(channel), mode_of(channel), sent - taken, sent - taken == 1 ? "" : "s");
    finding_note(f, NO_SITE, "the next kernel on these cores would find it set, and not wait");
    finding_help(f, "give each set a CrossCoreWaitFlag on every core that receives it");
}

void sync_launch_end(launch *l) {
    bool finished = true;
    for (size_t i = 0; i < launch_core_count(l); i++)
        finished &= l->cores[i]->state == CORE_DONE;
    for (size_t i = 0; finished && i < launch_core_count(l); i++)
        for (uint32_t channel = 0; l->cores[i]->isa.sync.cross && channel < CHANNELS; channel++)
            if (flags_of(l->cores[i])->sent[channel])
                report_leftover(l->cores[i], channel);
    for (size_t i = 0; i < launch_core_count(l); i++) {
        free(l->cores[i]->isa.sync.cross);
        l->cores[i]->isa.sync.cross = NULL;
    }
    free(l->mailboxes);
}

void ascsim_set_next_task_start(ascsim_site at) {
    instruction in;
    isa_begin(&in, at, "SetNextTaskStart", API_SetNextTaskStart, ASCSIM_CORE_BOTH, ASCSIM_PIPE_S);
}

void ascsim_wait_pre_task_end(ascsim_site at) {
    instruction in;
    isa_begin(&in, at, "WaitPreTaskEnd", API_WaitPreTaskEnd, ASCSIM_CORE_BOTH, ASCSIM_PIPE_S);
}
