/* Happens-before: flags, barriers, and signals between cores. */
#include "check/races/races.h"

#include <stdlib.h>
#include <string.h>

/* What has finished once `pipe` has done the work that it was given up to `time`. */
static inline void take_snapshot(watched_core *w, vector_clock *into, ascsim_pipe pipe, uint64_t time) {
    const vector_clock *clock = &w->clocks[pipe];
    memcpy(into->done, clock->done, sizeof into->done);
    into->done[pipe] = MAX(clock->done[pipe], time);
    if (into->others != clock->others)
        knowledge_assign(&into->others, clock->others);
    if (pipe == ASCSIM_PIPE_S)
        w->scalar_sealed = w->now;
}

/* The same, where `pipe` may be all of them. The caller drops the knowledge. */
static vector_clock snapshot_of(watched_core *w, ascsim_pipe pipe, uint64_t time) {
    vector_clock finished = {0};
    take_snapshot(w, &finished, pipe == ASCSIM_PIPE_ALL ? ASCSIM_PIPE_S : pipe, time);
    for (int each = 0; pipe == ASCSIM_PIPE_ALL && each < ASCSIM_PIPE_COUNT; each++) {
        finished.done[each] = time;
        if (w->clocks[each].others != finished.others)
            knowledge_join(&finished.others, w->clocks[each].others);
    }
    return finished;
}

static void hold_all(watched_core *w, const vector_clock *until) {
    vector_clock *scalar = &w->clocks[ASCSIM_PIPE_S];
    knowledge *before = knowledge_share(scalar->others);
    clock_join(scalar, until);
    for (int each = ASCSIM_PIPE_S + 1; each < ASCSIM_PIPE_COUNT; each++) {
        if (w->clocks[each].others == before)
            knowledge_assign(&w->clocks[each].others, scalar->others);
        clock_join(&w->clocks[each], scalar);
    }
    knowledge_drop(before);
}

/* The scalar pipe issues every instruction, so to hold it up is to hold up all. */
static inline void hold(watched_core *w, ascsim_pipe pipe, const vector_clock *until) {
    if (pipe == ASCSIM_PIPE_S || pipe == ASCSIM_PIPE_ALL)
        hold_all(w, until);
    else
        clock_join(&w->clocks[pipe], until);
}

void order_after(watched_core *w, ascsim_pipe from, uint64_t time, ascsim_pipe to) {
    vector_clock finished = snapshot_of(w, from, time);
    hold(w, to, &finished);
    knowledge_drop(finished.others);
}

static inline vector_clock *flag_of(watched_core *w, const event *e) {
    vector_clock **ids = &w->flags[e->flag.from][e->flag.to];
    if (UNLIKELY(!*ids))
        *ids = NEW(vector_clock, FLAG_IDS);
    return *ids + e->flag.id % FLAG_IDS;
}

void order_flag_set(watched_core *w, const event *e) {
    take_snapshot(w, flag_of(w, e), e->flag.from, w->now);
}

void order_flag_wait(watched_core *w, const event *e) {
    hold(w, e->flag.to, flag_of(w, e));
}

void order_barrier(watched_core *w, ascsim_pipe pipe) {
    if (pipe != ASCSIM_PIPE_ALL && pipe != ASCSIM_PIPE_S) {
        w->clocks[pipe].done[pipe] = w->now;
        return;
    }
    order_after(w, pipe, w->now, pipe);
    /* The cores of a team still have to check their accesses against these. */
    if (pipe == ASCSIM_PIPE_ALL && w->checker->launch->team_size == 1)
        pipes_forget(w);
}

void order_signal(watched_core *w, const event *e) {
    token t = {.id = e->token.id, .time = w->now, .receivers = e->token.receivers, .pipe = e->pipe};
    t.stays_on_core = e->token.stays_on_core;
    if (!t.receivers)
        return;
    t.clock = snapshot_of(w, e->pipe, w->now);
    if (!t.stays_on_core) {
        w->signalled = w->now;
        ledger_flush(w);
    }
    pthread_mutex_lock(&w->token_lock);
    *APPEND(w->tokens, w->token_count) = t;
    pthread_mutex_unlock(&w->token_lock);
}

/* A copy of the sender's token, whose knowledge the caller drops. */
static token take_token(watched_core *sender, uint64_t id) {
    token copy = {0};
    pthread_mutex_lock(&sender->token_lock);
    for (size_t i = sender->token_count; i-- > 0;) {
        token *t = &sender->tokens[i];
        if (t->id != id)
            continue;
        copy = *t;
        if (--t->receivers)
            knowledge_share(t->clock.others);
        else
            *t = sender->tokens[--sender->token_count];
        break;
    }
    pthread_mutex_unlock(&sender->token_lock);
    return copy;
}

/* A barrier brings a token from every core. They reach the clocks together, and after the previous barrier
 * their senders all know the same. */
static void add_news(watched_core *w, const core *sender, token t, ascsim_pipe pipe) {
    if (w->news && w->news_pipe != pipe)
        order_take_news(w);
    uint64_t basis = w->news ? knowledge_digest(t.clock.others) : 0;
    if (basis && basis == w->news_basis)
        t.clock.others = NULL;
    /* The sender issued the signal after its earlier scalar work, whatever the pipe. */
    t.clock.done[ASCSIM_PIPE_S] = t.time;
    knowledge_learn(&w->news, &t.clock, sender->index, w->checker->core_count);
    w->news_basis = basis;
    w->news_pipe = pipe;
    w->news_from_afar |= core_team(sender) != core_team(w->core);
}

void order_await(watched_core *w, const event *e) {
    const race_checker *checker = w->checker;
    const core *sender = checker->launch->cores[e->token.id >> 48];
    token t = take_token(checker->running[sender->index], e->token.id);
    if (!t.stays_on_core)
        add_news(w, sender, t, e->pipe);
    else if (t.pipe != e->pipe) /* a mutex does not order two sections on one pipe */
        hold(w, e->pipe, &t.clock);
    knowledge_drop(t.clock.others);
}

void order_take_news(watched_core *w) {
    vector_clock heard = {.others = w->news};
    /* Others may know of this core's own work: order also holds by way of another core. */
    for (int pipe = ASCSIM_PIPE_S + 1; pipe < ASCSIM_PIPE_COUNT; pipe++)
        heard.done[pipe] = w->news->done[w->core->index][pipe];
    hold(w, w->news_pipe, &heard);
    knowledge_assign(&w->news, NULL);
    w->round += w->news_from_afar;
    w->news_from_afar = false;
}

void order_reset(watched_core *w) {
    for (int from = 0; from < ASCSIM_PIPE_COUNT; from++) {
        if (!w->clocks[from].others)
            continue;
        knowledge_assign(&w->clocks[from].others, NULL);
        for (int to = 0; to < ASCSIM_PIPE_COUNT; to++)
            for (int id = 0; w->flags[from][to] && id < FLAG_IDS; id++)
                knowledge_assign(&w->flags[from][to][id].others, NULL);
    }
    while (w->token_count)
        knowledge_drop(w->tokens[--w->token_count].clock.others);
    knowledge_assign(&w->news, NULL);
    w->round = 0;
}
