/* Levels: a task comes after the last write of what it touches, and after every read of what it writes. */
#include "backend/opencl/segment.h"

/* Where the history of an access's bytes is kept. With neither, they are only read, and need no order. */
typedef struct history {
    range *whole_web; /* for a web whose writes cannot meet, one set of facts is enough */
    range_map *map;
    uint64_t first, end;
} history;

static inline history history_of(segment *s, const task *t, const task_access *access) {
    web *w = &s->webs.items[t->web[access->operand]];
    area *a = &s->areas.items[access->area];
    if (w->shift && !w->overlaps && !(w->joined && w->updated))
        return (history){&w->extent};
    return (history){NULL,
                     w->shift     ? &s->scratch_ranges
                     : a->written ? &a->ranges
                                  : NULL,
                     access->shape.first + w->shift, access->shape.end + w->shift};
}

static inline range_run earlier_accesses(segment *s, const task *t, const task_access *access) {
    history h = history_of(s, t, access);
    if (h.whole_web && !(access->flags & ACCESS_WHOLE))
        return (range_run){h.whole_web, h.whole_web + 1};
    return h.map ? ranges_find(h.map, h.first, h.end) : (range_run){NULL, NULL};
}

/* What a task must follow. Operand 0 is kept apart, since a continuation need not wait for it. */
typedef struct needs {
    uint32_t destination, others;
    task *writer; /* the one task that wrote operand 0, if nothing has touched it since */
} needs;

static needs needs_of(segment *s, const task *t) {
    needs n = {0};
    bool sole = true;
    FOR_EACH_ACCESS (a, s, t) {
        range_run run = earlier_accesses(s, t, a);
        for (const range *r = run.first; r != run.end; r++) {
            uint32_t level = MAX(r->facts.write_level, a->flags & ACCESS_WRITE ? r->facts.read_level : 0);
            if (a->operand) {
                n.others = MAX(n.others, level);
                continue;
            }
            task *writer = &s->tasks.items[r->facts.writer];
            sole = sole && r->facts.write_level && !r->facts.read_level && (!n.writer || n.writer == writer);
            n.writer = writer;
            n.destination = MAX(n.destination, level);
        }
    }
    n.writer = sole ? n.writer : NULL;
    return n;
}

static bool chain(segment *s, task *t, needs n) {
    if (!n.writer || n.others >= n.writer->level || n.writer->choice.routine != t->choice.routine ||
        n.writer->web[0] != t->web[0] ||
        !routine_continues(t->choice.routine, task_record(s, n.writer), task_record(s, t)))
        return false;
    ((task_link *)task_record(s, n.writer))[-1].next = t->record - n.writer->record;
    s->chained_count++;
    return true;
}

static void note_read(history h, uint32_t level) {
    range_run run = h.map ? ranges_cover(h.map, h.first, h.end) : (range_run){h.whole_web, h.whole_web + 1};
    for (range *r = run.first; r != run.end; r++)
        r->facts.read_level = MAX(r->facts.read_level, level);
}

static void note_write(history h, uint32_t writer, uint32_t level) {
    if (h.map)
        ranges_assign(h.map, h.first, h.end, (range_facts){.writer = writer, .write_level = level});
    else
        h.whole_web->facts =
            (range_facts){.writer = writer, .write_level = MAX(level, h.whole_web->facts.write_level)};
}

/* A task's reads of what it also writes may be noted in either order: both are at its own level. */
static void note_accesses(segment *s, const task *t) {
    FOR_EACH_ACCESS (a, s, t) {
        history h = history_of(s, t, a);
        if (a->flags & ACCESS_WRITE)
            note_write(h, (uint32_t)(t - s->tasks.items), t->level);
        else if (h.map || h.whole_web)
            note_read(h, t->level);
    }
}

void segment_assign_levels(segment *s) {
    FOR_EACH_TASK (t, s) {
        needs n = needs_of(s, t);
        t->chained = chain(s, t, n);
        t->level = t->chained ? n.writer->level : MAX(n.destination, n.others) + 1;
        s->levels = MAX(s->levels, t->level);
        note_accesses(s, t);
    }
}
