/* Races between the cores of a team, in the buffers that they share. They run on one thread, so each looks
 * straight into the histories of the others. */
#include "check/races/races.h"

#include <stdlib.h>
#include <string.h>

/* Both vector cores run the same code, and may well put the same bytes into the same place of L1. Then their
 * order does not matter. */
struct twin_write {
    clash clash;
    uint8_t *before;
};

static uint8_t *contents(watched_core *w, const shape *bytes) {
    uint8_t *copy = NEW(uint8_t, bytes->end - bytes->first);
    backend *b = w->checker->device->backend;
    b->read(b, w->core, bytes->first, copy, bytes->end - bytes->first);
    return copy;
}

static void note_clash(watched_core *w, const clash *found) {
    pthread_mutex_lock(&w->checker->lock);
    clashes_add(w->checker, found->blamed, found->other, found->address);
    pthread_mutex_unlock(&w->checker->lock);
}

void team_compare_twins(watched_core *w) {
    for (const twin_write *t = w->twins; t < w->twins + w->twin_count; t++) {
        const shape *bytes = &t->clash.blamed.access.bytes;
        uint8_t *after = contents(w, bytes);
        if (memcmp(t->before, after, bytes->end - bytes->first) != 0)
            note_clash(w, &t->clash);
        free(t->before);
        free(after);
    }
    free(w->twins);
    w->twins = NULL;
    w->twin_count = 0;
}

/* Every earlier line that clashes is noted, so the findings do not depend on which core came first. */
static void search_mate(watched_core *w, const core *mate, const history *h, ascsim_pipe pipe,
                        const memory_access *a) {
    uint64_t finished = knowledge_of(w->clocks[a->pipe].others, mate->index, pipe);
    if (!history_may_meet(h, finished, &a->bytes))
        return;
    const memory_access *other;
    for (uint32_t cursor = h->count; (other = history_previous(h, &cursor, finished, &a->bytes));) {
        uint64_t address = other->block == a->block ? access_common_byte(a, other) : NO_BYTE;
        if (address == NO_BYTE)
            continue;
        clash found = {{*a, w->core->index}, {*other, mate->index}, address};
        if (mate->kind == w->core->kind && same_origin(a, other) && shape_equal(&a->bytes, &other->bytes))
            *APPEND(w->twins, w->twin_count) = (twin_write){found, contents(w, &a->bytes)};
        else
            note_clash(w, &found);
    }
}

void team_check(watched_core *w, const memory_access *a) {
    for (uint32_t i = 0; i < w->checker->launch->team_size; i++) {
        const watched_core *mate = w->team[i];
        if (mate == w || (a->space == ASCSIM_UB && mate->core->kind == w->core->kind))
            continue;
        for (unsigned pipes = mate->users[a->space]; pipes; pipes &= pipes - 1) {
            ascsim_pipe pipe = (ascsim_pipe)__builtin_ctz(pipes);
            search_mate(w, mate->core, &mate->writes[a->space][pipe], pipe, a);
            if (a->traits & TRAIT_WRITE)
                search_mate(w, mate->core, &mate->reads[a->space][pipe], pipe, a);
        }
    }
}
