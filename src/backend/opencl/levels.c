/* Levels: a task comes after the last write of what it touches, and after every read of what it writes. */
#include "backend/opencl/segment.h"

/* NULL where nothing is written, since reads alone need no order. */
static range_map *map_of(segment *s, const task_access *access) {
    area *a = &s->areas.items[access->area];
    return access->first >= SCRATCH ? &s->scratch_ranges : a->written ? &a->ranges : NULL;
}

/* What a task must follow. Operand 0 is kept apart, since a continuation need not wait for it. */
typedef struct needs {
    uint32_t destination, others;
    task *writer; /* the one task that wrote operand 0, if nothing has touched it since */
} needs;

static needs needs_of(segment *s, const task *t) {
    needs n = {0};
    bool sole = true;
    for (const task_access *a = s->accesses.items + t->first_access; a < s->accesses.items + t->end_access;
         a++) {
        const range_map *map = map_of(s, a);
        range_run run = map ? ranges_find(map, a->first, a->end) : (range_run){NULL, NULL};
        uint32_t *level = a->operand ? &n.others : &n.destination;
        for (const range *r = run.first; r != run.end; r++) {
            *level = MAX(*level, r->facts.write_level);
            if (a->flags & ACCESS_WRITE)
                *level = MAX(*level, r->facts.read_level);
            if (a->operand)
                continue;
            task *writer = &s->tasks.items[r->facts.writer];
            sole = sole && r->facts.write_level && !r->facts.read_level && (!n.writer || n.writer == writer);
            n.writer = writer;
        }
    }
    n.writer = sole ? n.writer : NULL;
    return n;
}

static bool chain(segment *s, task *t, needs n) {
    if (!n.writer || n.others >= n.writer->level || n.writer->choice.routine != t->choice.routine ||
        !routine_continues(t->choice.routine, task_record(s, n.writer), task_record(s, t)))
        return false;
    ((task_link *)task_record(s, n.writer))[-1].next = t->record - n.writer->record;
    return true;
}

static void note_accesses(segment *s, const task *t) {
    const task_access *first = s->accesses.items + t->first_access, *end = s->accesses.items + t->end_access;
    for (const task_access *a = first; a < end; a++) {
        range_map *map = map_of(s, a);
        if (!map || a->flags & ACCESS_WRITE)
            continue;
        range_run run = ranges_cover(map, a->first, a->end);
        for (range *r = run.first; r != run.end; r++)
            r->facts.read_level = MAX(r->facts.read_level, t->level);
    }
    range_facts written = {.writer = (uint32_t)(t - s->tasks.items), .write_level = t->level};
    for (const task_access *a = first; a < end; a++)
        if (a->flags & ACCESS_WRITE)
            ranges_assign(map_of(s, a), a->first, a->end, written);
}

void segment_assign_levels(segment *s) {
    for (task *t = s->tasks.items; t < s->tasks.items + s->tasks.count; t++) {
        needs n = needs_of(s, t);
        t->chained = chain(s, t, n);
        t->level = t->chained ? n.writer->level : MAX(n.destination, n.others) + 1;
        s->levels = MAX(s->levels, t->level);
        note_accesses(s, t);
    }
}
