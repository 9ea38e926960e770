/* Hand-overs through words in global memory: one core writes a flag word, and another polls it.
 *
 * A poll that succeeds at once looks like any other read, so polls are told by their form and not by their
 * looping. Only a core that goes on without ever seeing the word shows that it was not waiting for it. */
#include "check/races/races.h"
#include "isa/isa.h"

#include <stdlib.h>

enum {
    POLLED_BYTES = 4096, /* enough for a word from every core */
    POLLED_LINES = 4096
};

/* What the writers of a line's flag words knew. Lines that fall into one slot share it. */
struct polled_line {
    _Atomic uint64_t line; /* the number of the first, plus one */
    atomic_bool shared;
    knowledge *known;
    bool hands_over;
};

static polled_line *slot_of(polled_line *table, uint64_t line) {
    return &table[spread(line) % POLLED_LINES];
}

static bool follows_a_store(const watched_core *w, const vector_clock *clock) {
    for (int pipe = 0; pipe < ASCSIM_PIPE_COUNT; pipe++)
        if (w->first_store[pipe] && clock->done[pipe] >= w->first_store[pipe])
            return true;
    return false;
}

void polls_publish(watched_core *w, memory_access *write) {
    race_checker *checker = w->checker;
    vector_clock clock = w->clocks[write->pipe];
    bool hands_over = follows_a_store(w, &clock);
    write->traits |= TRAIT_FLAG_WORD | (hands_over ? TRAIT_HANDS_OVER : 0);
    if (checker->core_count == 1)
        return;
    /* The word vouches for itself, unless that would vouch for data still under way on its pipe. */
    if (clock.done[write->pipe] >= w->last_payload[write->pipe])
        clock.done[write->pipe] = w->now;
    clock.done[ASCSIM_PIPE_S] = w->now;
    pthread_mutex_lock(&checker->lock);
    if (!checker->polled)
        checker->polled = NEW(polled_line, POLLED_LINES);
    for (uint64_t line = write->bytes.first / CACHE_LINE; line * CACHE_LINE < write->bytes.end; line++) {
        polled_line *slot = slot_of(checker->polled, line);
        if (!slot->line)
            slot->line = line + 1;
        else if (slot->line != line + 1)
            slot->shared = true;
        slot->hands_over |= hands_over;
        knowledge_learn(&slot->known, &clock, w->core->index, checker->core_count);
    }
    pthread_mutex_unlock(&checker->lock);
}

/* Runs at the core's next event: by then the read has its value, and the writer has published. */
void polls_complete(watched_core *w) {
    race_checker *checker = w->checker;
    poll p = w->pending_poll;
    w->pending_poll.end = 0;
    polled_line *table = checker->polled;
    for (uint64_t line = p.first / CACHE_LINE; table && line * CACHE_LINE < p.end; line++) {
        polled_line *slot = slot_of(table, line);
        if (slot->line != line + 1 && !(p.sure && slot->shared))
            continue;
        pthread_mutex_lock(&checker->lock);
        if (p.sure || slot->hands_over)
            knowledge_join(&w->news, slot->known);
        pthread_mutex_unlock(&checker->lock);
    }
    if (!w->news)
        return;
    knowledge_join(&w->polled, w->news);
    w->news_pipe = ASCSIM_PIPE_S;
    order_take_news(w);
    cache_refresh(w, p.first);
}

static bool holds_words(ascsim_tensor tensor) {
    return ascsim_dtype_is_integer((ascsim_dtype)tensor.dtype) && tensor_bits(tensor) >= 32;
}

void polls_note_copy(watched_core *w, const event *e, const region *r, memory_access *global) {
    uint64_t length = global->bytes.end - global->bytes.first;
    bool words = length <= POLLED_BYTES && holds_words(e->work.operands[r->operand]);
    if (global->traits & TRAIT_WRITE) {
        if (words && length <= FLAG_WORD_BYTES)
            polls_publish(w, global);
        else
            w->last_payload[global->pipe] = w->now;
        if (!w->first_store[global->pipe])
            w->first_store[global->pipe] = w->now;
    } else if (words && e->work.operands[0].space == ASCSIM_UB) {
        w->fetched.source = (poll){global->bytes.first, global->bytes.end, .sure = true};
        w->fetched.time = w->now;
        w->fetched.first = e->work.op->address[0];
        w->fetched.end = w->fetched.first + length;
    }
}

void polls_note_local_read(watched_core *w, const memory_access *read) {
    if (read->bytes.first < w->fetched.first || read->bytes.first >= w->fetched.end)
        return;
    ledger_mark_polls(w, w->fetched.time, w->fetched.source.first);
    w->pending_poll = w->fetched.source;
    w->fetched.end = 0;
}

void polls_reset(race_checker *checker) {
    polled_line *table = checker->polled;
    for (size_t i = 0; table && i < POLLED_LINES; i++)
        knowledge_drop(table[i].known);
    free(table);
    checker->polled = NULL;
    for (uint32_t i = 0; i < checker->core_count; i++)
        knowledge_assign(&checker->running[i]->polled, NULL);
}
