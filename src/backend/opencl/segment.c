/* Recording: each micro-operation becomes a task, and its regions become plain ranges of bytes. */
#include "backend/opencl/segment.h"

#include "runtime/device.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_EXACT_RUNS = 64
};

void *list_grow(void *items, size_t *room, size_t needed, size_t size) {
    uint8_t *grown = must(realloc(items, 2 * needed * size));
    memset(grown + *room * size, 0, (2 * needed - *room) * size);
    *room = 2 * needed;
    return grown;
}

static uint32_t area_of(segment *s, uint64_t address) {
    for (size_t i = s->areas.count; i--;)
        if (address - s->areas.items[i].first < s->areas.items[i].end - s->areas.items[i].first)
            return (uint32_t)i;
    const allocation *holder = memory_before(s->device, address);
    area *added = EXTEND(s->areas, 1);
    *added = (area){holder->address, allocation_end(holder), holder->on_chip, false, added->ranges};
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

void segment_add_access(segment *s, task_access access) {
    *EXTEND(s->accesses, 1) = access;
    s->tasks.items[s->tasks.count - 1].end_access++;
}

/* Folds into the run every loop that leaves no gap, and keeps the rest. */
static uint64_t fold_loops(const region *r, uop_loops *loops, int64_t *stride) {
    uint64_t run = r->run;
    uint32_t folded = 0;
    for (uint32_t d = 0; d < r->loops.dims; d++)
        if (!(folded >> d & 1) && (r->loops.count[d] == 1 || (uint64_t)r->stride[d] <= run)) {
            run += (r->loops.count[d] - 1) * (uint64_t)r->stride[d];
            folded |= 1u << d;
            d = UINT32_MAX;
        }
    loops->dims = 0;
    for (uint32_t d = 0; d < r->loops.dims; d++)
        if (!(folded >> d & 1)) {
            stride[loops->dims] = r->stride[d];
            loops->count[loops->dims++] = r->loops.count[d];
        }
    return run;
}

/* Adds a write as the ranges that it replaces, unless there are too many. */
static bool add_whole_write(segment *s, const region *r, uint32_t area_index) {
    uop_loops loops;
    int64_t stride[UOP_DIMS];
    uint64_t run = fold_loops(r, &loops, stride), runs = loops_total(&loops);
    if (runs > MAX_EXACT_RUNS)
        return false;
    for (uint64_t i = 0; i < runs; i++) {
        uint64_t first = r->address + (uint64_t)loops_offset(&loops, stride, i);
        segment_add_access(
            s, (task_access){first, first + run, area_index, r->operand, ACCESS_WRITE | ACCESS_WHOLE});
    }
    s->local_bytes += runs * run;
    return true;
}

void segment_record(segment *s, const uop *op, const region *regions, int region_count) {
    uint64_t largest = 1;
    for (const region *r = regions; r < regions + region_count; r++)
        largest = MAX(largest, r->run * loops_total(&r->loops));
    segment_add_task(s, op, largest);
    for (const region *r = regions; r < regions + region_count; r++) {
        byte_span span = region_span(r);
        uint64_t first = r->address + (uint64_t)span.first, end = r->address + (uint64_t)span.end;
        uint32_t index = area_of(s, first);
        area *a = &s->areas.items[index];
        a->written |= r->access & ACCESS_WRITE;
        /* A serial operation may read what it has just written, so its operands must stay together. */
        bool whole = a->on_chip && r->access == ACCESS_WRITE && !r->masked && !r->approximate &&
                     !(op->flags & UOP_SERIAL);
        if (!whole || !add_whole_write(s, r, index))
            segment_add_access(s, (task_access){first, end, index, r->operand, r->access});
    }
}

void segment_clear(segment *s) {
    for (size_t i = 0; i < s->areas.count; i++)
        s->areas.items[i].ranges.count = 0;
    s->records.count = s->tasks.count = s->accesses.count = s->areas.count = s->scratch_ranges.count = 0;
    s->local_bytes = s->moved_bytes = s->scratch_bytes = s->levels = 0;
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
}
