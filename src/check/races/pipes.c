/* Races between the pipes of one core. */
#include "check/races/races.h"

#define PIPE_BIT(name) (1u << ASCSIM_PIPE_##name)

/* What --cce-auto-sync orders: V after V, and the scalar pipe with V, MTE2 or MTE3. */
static bool compiler_orders(const watched_core *w, const memory_access *a, const memory_access *b) {
    unsigned pipes = 1u << a->pipe | 1u << b->pipe;
    if (!w->checker->device->auto_sync || (a->traits | b->traits) & TRAIT_BY_HAND ||
        w->core->kind == ASCSIM_CORE_CUBE)
        return false;
    return pipes == PIPE_BIT(V) ||
           (pipes & PIPE_BIT(S) && pipes & (PIPE_BIT(V) | PIPE_BIT(MTE2) | PIPE_BIT(MTE3)));
}

static bool hardware_orders(const memory_access *later, const memory_access *earlier) {
    if (later->space != ASCSIM_L0C)
        return false;
    if (later->pipe == earlier->pipe)
        return earlier->traits & TRAIT_SELF_ORDERING;
    return earlier->traits & TRAIT_UNIT_FLIPS && later->traits & TRAIT_UNIT_WAITS;
}

/* The pages ask for an order here too, but the vendor's kernels go without: loads over one another in L0, a
 * chain of small Mmads, the fixpipe buffer used straight after it is filled, and Fill of L1 taken for work of
 * MTE1. */
static bool is_tolerated(const watched_core *w, const memory_access *later, const memory_access *earlier) {
    if (later->pipe == earlier->pipe)
        return later->pipe == ASCSIM_PIPE_MTE1 || later->pipe == ASCSIM_PIPE_M ||
               later->space == ASCSIM_FIXPIPE;
    return earlier->fill && earlier->space == ASCSIM_L1 && later->pipe == ASCSIM_PIPE_MTE1 &&
           w->clocks[ASCSIM_PIPE_MTE1].done[ASCSIM_PIPE_MTE1] >= earlier->time;
}

/* Reports the race, if it is sure to be one. An instruction counts once. From then on the cure is taken as
 * made, so that one missing flag draws one finding. */
static void judge(watched_core *w, const memory_access *later, const memory_access *earlier) {
    bool tolerated = is_tolerated(w, later, earlier);
    uint64_t *reported = tolerated ? &w->tolerated : &w->reported;
    if (*reported == later->time || fill_alike(later, earlier))
        return;
    uint64_t address = access_common_byte(later, earlier);
    if (address == NO_BYTE)
        return;
    *reported = later->time;
    explain_pipe_race(w, tolerated, later, earlier, address);
    if (!tolerated)
        order_after(w, (ascsim_pipe)earlier->pipe, earlier->time, (ascsim_pipe)later->pipe);
}

static __attribute__((noinline)) void search(watched_core *w, const history *h, ascsim_pipe pipe,
                                             const memory_access *a) {
    const uint64_t *finished = &w->clocks[a->pipe].done[pipe];
    const memory_access *earlier;
    for (uint32_t cursor = h->count; (earlier = history_previous(h, &cursor, *finished, &a->bytes));) {
        if (earlier->time == a->time || a->traits & earlier->traits & TRAIT_ATOMIC ||
            shape_common_byte(&a->bytes, &earlier->bytes) == NO_BYTE)
            continue;
        if (compiler_orders(w, a, earlier))
            order_after(w, pipe, a->time - 1, (ascsim_pipe)a->pipe);
        else if (hardware_orders(a, earlier))
            order_after(w, pipe, earlier->time, (ascsim_pipe)a->pipe);
        else
            judge(w, a, earlier);
        if (w->reported == a->time)
            return;
    }
}

static inline void check_against(watched_core *w, ascsim_pipe pipe, const memory_access *a) {
    const uint64_t *finished = &w->clocks[a->pipe].done[pipe];
    const history *writes = &w->writes[a->space][pipe], *reads = &w->reads[a->space][pipe];
    if (history_may_meet(writes, *finished, &a->bytes))
        search(w, writes, pipe, a);
    /* A scalar read has its value before the next instruction is issued. */
    if (a->traits & TRAIT_WRITE && pipe != ASCSIM_PIPE_S && history_may_meet(reads, *finished, &a->bytes))
        search(w, reads, pipe, a);
}

/* Whether the pipe keeps `a` behind all its earlier work, by itself or through the compiler's barriers. */
static inline bool keeps_order(watched_core *w, const memory_access *a) {
    if (a->pipe != ASCSIM_PIPE_V)
        return a->pipe == ASCSIM_PIPE_S;
    uint64_t *finished = &w->clocks[ASCSIM_PIPE_V].done[ASCSIM_PIPE_V];
    if (a->traits & TRAIT_BY_HAND)
        w->vector_by_hand = a->time;
    if (!w->core->profile->vector_in_order &&
        (!w->checker->device->auto_sync || w->vector_by_hand > *finished))
        return false;
    *finished = MAX(*finished, a->time - 1);
    return true;
}

void pipes_check(watched_core *w, const memory_access *a) {
    /* Its own pipe comes last, since waiting for another may order that too. */
    for (unsigned pipes = w->users[a->space] & ~(1u << a->pipe); pipes; pipes &= pipes - 1)
        check_against(w, (ascsim_pipe)__builtin_ctz(pipes), a);
    if (!keeps_order(w, a))
        check_against(w, (ascsim_pipe)a->pipe, a);
    if (w->team && a->space != ASCSIM_GM)
        team_check(w, a);
}

void pipes_record(watched_core *w, const memory_access *a) {
    history *h = a->traits & TRAIT_WRITE ? &w->writes[a->space][a->pipe] : &w->reads[a->space][a->pipe];
    w->users[a->space] |= 1u << a->pipe;
    if (a->pipe == ASCSIM_PIPE_S)
        history_add_joined(h, a, MAX(w->scalar_sealed, w->signalled));
    else
        history_add(h, a);
}

const memory_access *pipes_unfinished_write(watched_core *w, const memory_access *a) {
    for (int pipe = ASCSIM_PIPE_S + 1; pipe < ASCSIM_PIPE_COUNT; pipe++) {
        const history *h = &w->writes[a->space][pipe];
        uint64_t finished = w->clocks[ASCSIM_PIPE_S].done[pipe];
        const memory_access *write;
        for (uint32_t cursor = h->count; (write = history_previous(h, &cursor, finished, &a->bytes));)
            if (access_common_byte(a, write) != NO_BYTE)
                return write;
    }
    return NULL;
}

void pipes_forget(watched_core *w) {
    for (int space = 0; space < ASCSIM_SPACE_COUNT; space++)
        for (; w->users[space]; w->users[space] &= w->users[space] - 1) {
            history_clear(&w->reads[space][__builtin_ctz(w->users[space])]);
            history_clear(&w->writes[space][__builtin_ctz(w->users[space])]);
        }
}
