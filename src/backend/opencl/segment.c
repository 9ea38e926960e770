/* Recording: each micro-operation becomes a task, and its regions become accesses. */
#include "backend/opencl/segment.h"

#include "backend/opencl/merge.h"
#include "runtime/device.h"

enum {
    MAX_WHOLE_RUNS = 256
};

static bool holds(const area *a, uint64_t address) {
    return address - a->first < a->end - a->first;
}

/* The first area is nearly always a core's local buffers, where most operands are. */
static uint32_t area_of(segment *s, uint64_t address) {
    if (s->areas.count && holds(s->areas.items, address))
        return 0;
    for (size_t i = s->areas.count; i--;)
        if (holds(&s->areas.items[i], address))
            return (uint32_t)i;
    const allocation *holder = memory_before(s->device, address);
    area *added = EXTEND(s->areas, 1);
    *added = (area){holder->address, round_up(allocation_end(holder), ALLOCATION_GRAIN), holder->on_chip,
                    false, added->ranges};
    return (uint32_t)s->areas.count - 1;
}

task *segment_add_task(segment *s, const uop *op, uint64_t bytes) {
    uint8_t *place = EXTEND(s->records, sizeof(task_link) + op->size);
    *(task_link *)place = (task_link){0};
    memcpy(place + sizeof(task_link), op, op->size);
    task *t = EXTEND(s->tasks, 1);
    *t = (task){.record = (uint32_t)(s->records.count - op->size),
                .first_access = (uint32_t)s->accesses.count,
                .end_access = (uint32_t)s->accesses.count,
                .choice = routine_choose(op, bytes)};
    s->moved_bytes += bytes;
    return t;
}

/* Adds a write as the runs that it replaces, unless there are too many. */
static bool add_whole_write(segment *s, task *t, task_access write) {
    const shape all = write.shape;
    uint64_t run = all.stride ? all.run : all.end - all.first, stride = all.stride ? all.stride : run;
    if (all.end - all.first > MAX_WHOLE_RUNS * stride)
        return false;
    write.flags |= ACCESS_WHOLE;
    for (uint64_t first = all.first; first < all.end; first += stride) {
        write.shape = (shape){first, first + run};
        segment_add_access(s, t, write);
        s->local_bytes += run;
    }
    return true;
}

/* Whether the operation fills one stretch of a local buffer from one source. */
static bool is_load(const footprint *f) {
    return f->count == 2 && f->regions[0].access == ACCESS_WRITE && f->exact[0] && !f->shapes[0].stride &&
           f->regions[1].access == ACCESS_READ;
}

/* Joins a load to the last one, if it carries on its destination from the same source. */
static bool extend_last(segment *s, const uop *op, const footprint *f) {
    task *last = &s->tasks.items[s->tasks.count - 1];
    task_access *write = &s->accesses.items[last->first_access], *read = write + 1;
    const shape *to = &f->shapes[0], *from = &f->shapes[1];
    const area *source = &s->areas.items[read->area];
    shape reads = {MIN(read->shape.first, from->first), MAX(read->shape.end, from->end)};
    bool adjoins = from->first <= read->shape.end && read->shape.first <= from->end;
    if (to->first != write->shape.end || !holds(source, from->first) || (source->on_chip && !adjoins) ||
        (reads.first < to->end && write->shape.first < reads.end) ||
        !merge_records(task_record(s, last), s->last_members, op))
        return false;
    write->shape.end = to->end;
    read->shape = reads;
    s->local_bytes += to->end - to->first;
    s->moved_bytes += f->largest;
    last->choice = routine_choose(task_record(s, last), ++s->last_members * f->largest);
    return true;
}

void segment_record(segment *s, const uop *op, const footprint *f) {
    bool load = is_load(f);
    if (load && s->last_members && extend_last(s, op, f))
        return;
    task *t = segment_add_task(s, op, f->largest);
    for (int i = 0; i < f->count; i++) {
        const region *r = &f->regions[i];
        task_access access = {f->shapes[i], area_of(s, f->shapes[i].first), r->operand, r->access};
        area *a = &s->areas.items[access.area];
        a->written |= r->access & ACCESS_WRITE;
        /* A serial operation may read what it has just written, so its operands must stay together. */
        bool whole = a->on_chip && r->access == ACCESS_WRITE && f->exact[i] && !(op->flags & UOP_SERIAL);
        if (!whole || !add_whole_write(s, t, access))
            segment_add_access(s, t, access);
    }
    s->last_members = load && s->accesses.items[t->first_access].flags & ACCESS_WHOLE;
}

void segment_clear(segment *s) {
    for (size_t i = 0; i < s->areas.count; i++)
        s->areas.items[i].ranges.count = 0;
    s->records.count = s->tasks.count = s->accesses.count = s->areas.count = 0;
    s->webs.count = s->scratch_ranges.count = 0;
    s->local_bytes = s->moved_bytes = s->scratch_bytes = 0;
    s->last_members = s->levels = s->chained_count = 0;
}

void segment_destroy(segment *s) {
    for (size_t i = 0; i < s->areas.room; i++)
        free(s->areas.items[i].ranges.items);
    free(s->records.items);
    free(s->tasks.items);
    free(s->accesses.items);
    free(s->areas.items);
    free(s->webs.items);
    free(s->scratch_ranges.items);
    free(s);
}
