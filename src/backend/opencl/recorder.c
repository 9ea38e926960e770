#include "backend/opencl/recorder.h"

#include "runtime/device.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_ENTRIES = STAGING_BYTES / sizeof(uop),
    SEGMENTS_IN_SCRATCH = 16,
    /* A batch with this much work on each level keeps a GPU busy, and need not wait for more. */
    AMPLE_LEVEL_BYTES = 128 << 20,
    /* More work-groups than this for each compute unit only add overhead. */
    GPU_GROUPS = 64,
    CPU_GROUPS = 2
};

bool recorder_open(recorder *r, const ascsim_device *device, const processor *p, ascsim_error *error) {
    pthread_mutex_init(&r->lock, NULL);
    r->stream_count = device->core_count;
    r->streams = must(aligned_alloc(_Alignof(stream), r->stream_count * sizeof(stream)));
    for (size_t i = 0; i < r->stream_count; i++)
        r->streams[i] = (stream){PTHREAD_MUTEX_INITIALIZER, {device}};
    r->entries = NEW(batch_entry, MAX_ENTRIES);
    r->sorted = NEW(batch_entry, MAX_ENTRIES);
    return engine_open(&r->engine, p, error);
}

void recorder_close(recorder *r) {
    engine_close(&r->engine);
    for (size_t i = 0; i < r->stream_count; i++)
        segment_destroy(&r->streams[i].segment);
    free(r->streams);
    free(r->entries);
    free(r->sorted);
    free(r->starts.items);
}

/* A stable sort by key, which also writes the batch's table. */
static void sort_entries(recorder *r, uint32_t *table) {
    size_t keys = (size_t)r->open.levels * ROUTINE_COUNT;
    r->starts.count = 0;
    uint32_t *starts = memset(EXTEND(r->starts, keys + 1), 0, (keys + 1) * sizeof *starts);
    for (size_t i = 0; i < r->open.entry_count; i++)
        starts[r->entries[i].key + 1]++;
    for (size_t key = 1; key < keys; key++)
        starts[key] += starts[key - 1];
    for (size_t i = 0; i < r->open.entry_count; i++) {
        uint32_t place = starts[r->entries[i].key]++;
        r->sorted[place] = r->entries[i];
        table[place] = r->entries[i].record;
    }
}

/* Enqueues as many tasks as can run together: one routine on one level, with the atomics of only one segment.
 * Returns where it stopped. */
static size_t run_from(recorder *r, size_t first) {
    const processor *p = r->engine.processor;
    uint32_t key = r->sorted[first].key, slices = 1, atomic = 0;
    size_t end = first;
    for (const batch_entry *e = r->sorted + first; end < r->open.entry_count && e->key == key; e++, end++) {
        if (atomic && e->atomic_segment && e->atomic_segment != atomic)
            break;
        atomic = MAX(atomic, e->atomic_segment);
        slices = MAX(slices, e->slices);
    }
    uint64_t groups = (uint64_t)MAX(p->about.compute_units, 1) * (p->is_cpu ? CPU_GROUPS : GPU_GROUPS);
    engine_run(&r->engine, key % ROUTINE_COUNT, (uint32_t)(r->open.bytes / sizeof(uint32_t) + first),
               (uint32_t)(end - first), (uint32_t)MIN(slices, ceil_div(groups, end - first)));
    return end;
}

static void dispatch(recorder *r) {
    while (r->fillers)
        sched_yield();
    if (r->open.entry_count) {
        sort_entries(r, (uint32_t *)(r->open.data + r->open.bytes));
        engine_send(&r->engine, r->open.bytes + r->open.entry_count * sizeof(uint32_t),
                    r->open.scratch_bytes);
        for (size_t done = 0; done < r->open.entry_count;)
            done = run_from(r, done);
        engine_start(&r->engine);
    }
    r->open = (batch){0};
    r->number++;
}

static bool has_room(const recorder *r, const segment *s) {
    size_t table = (r->open.entry_count + s->tasks.count) * sizeof(uint32_t);
    return r->open.bytes + s->records.count + table <= STAGING_BYTES && r->open.segments < UINT16_MAX &&
           r->open.scratch_bytes + s->scratch_bytes <= engine_scratch_limit(&r->engine);
}

/* Copies a segment to its place: the ends of `before`, which is the batch as it was without it. */
static void fill(recorder *r, const segment *s, const batch *before) {
    uint64_t shift = r->engine.top + before->scratch_bytes - SCRATCH;
    batch_entry *entry = r->entries + before->entry_count;
    for (const task *t = s->tasks.items; t < s->tasks.items + s->tasks.count; t++) {
        uop *op = task_record(s, t);
        for (int i = 0; s->scratch_bytes && i < UOP_OPERANDS; i++)
            op->address[i] += op->address[i] - SCRATCH / 2 < SCRATCH ? shift : 0;
        if (!t->chained)
            *entry++ = (batch_entry){(t->level - 1) * ROUTINE_COUNT + t->choice.routine,
                                     (uint32_t)before->bytes + t->record, t->choice.slices,
                                     op->flags & UOP_ATOMIC ? (uint16_t)(before->segments + 1) : 0};
    }
    memcpy(before->data + before->bytes, s->records.items, s->records.count);
}

/* Takes room for the segment in a batch that it may join. Returns that batch as it was before. */
static batch take_room(recorder *r, stream *from) {
    const segment *s = &from->segment;
    size_t entries = 0;
    for (size_t i = 0; i < s->tasks.count; i++)
        entries += !s->tasks.items[i].chained;
    pthread_mutex_lock(&r->lock);
    batch *b = &r->open;
    if (from->not_before > r->number || !has_room(r, s))
        dispatch(r);
    b->data = b->data ? b->data : engine_stage(&r->engine);
    batch before = *b;
    if (b->data) {
        b->bytes += s->records.count;
        b->entry_count += entries;
        b->scratch_bytes += s->scratch_bytes;
        b->moved_bytes += s->moved_bytes;
        b->levels = MAX(b->levels, s->levels);
        b->segments++;
        r->fillers++;
    }
    from->not_before = r->number + 1;
    pthread_mutex_unlock(&r->lock);
    return before;
}

static void dispatch_if_ample(recorder *r) {
    pthread_mutex_lock(&r->lock);
    if (r->open.moved_bytes > (uint64_t)r->open.levels * AMPLE_LEVEL_BYTES)
        dispatch(r);
    pthread_mutex_unlock(&r->lock);
}

void recorder_release(recorder *r, stream *s) {
    if (!s->segment.tasks.count)
        return;
    segment_rename(&s->segment, engine_scratch_limit(&r->engine));
    segment_assign_levels(&s->segment);
    batch before = take_room(r, s);
    if (before.data) {
        fill(r, &s->segment, &before);
        r->fillers--;
        dispatch_if_ample(r);
    }
    segment_clear(&s->segment);
}

void recorder_add(recorder *r, stream *s, const uop *op, const region *regions, int region_count) {
    segment *recorded = &s->segment;
    segment_record(recorded, op, regions, region_count);
    if (recorded->records.count > SEGMENT_RECORD_BYTES || recorded->accesses.count > SEGMENT_ACCESSES ||
        recorded->local_bytes > MAX(engine_scratch_limit(&r->engine) / SEGMENTS_IN_SCRATCH, 1 << 20))
        recorder_release(r, s);
}

void recorder_acquire(recorder *r, stream *s) {
    pthread_mutex_lock(&s->lock);
    s->not_before = r->number + 1;
    pthread_mutex_unlock(&s->lock);
}

void recorder_flush(recorder *r) {
    for (stream *s = r->streams; s < r->streams + r->stream_count; s++) {
        pthread_mutex_lock(&s->lock);
        recorder_release(r, s);
        pthread_mutex_unlock(&s->lock);
    }
    pthread_mutex_lock(&r->lock);
    dispatch(r);
    pthread_mutex_unlock(&r->lock);
}

void recorder_read(recorder *r, uint64_t address, void *host, uint64_t bytes) {
    pthread_mutex_lock(&r->lock);
    engine_read(&r->engine, address, host, bytes);
    pthread_mutex_unlock(&r->lock);
}

void recorder_write(recorder *r, uint64_t address, const void *host, uint64_t bytes) {
    pthread_mutex_lock(&r->lock);
    engine_write(&r->engine, address, host, bytes);
    pthread_mutex_unlock(&r->lock);
}
