#include "backend/opencl/recorder.h"

#include "runtime/device.h"

enum {
    MAX_ENTRIES = STAGING_BYTES / sizeof(uop),
    /* A segment ends at any of these. */
    SEGMENT_RECORD_BYTES = 1 << 20,
    SEGMENT_ACCESSES = 1 << 15,
    SEGMENT_LEAST_LOCAL_BYTES = 1 << 20,
    SEGMENTS_IN_SCRATCH = 16,
    /* A batch with this much work on each level keeps a GPU busy, and need not wait for more. */
    AMPLE_LEVEL_BYTES = 32 << 20,
    /* More work-groups than this for each compute unit only add overhead. */
    GPU_GROUPS = 64,
    CPU_GROUPS = 2
};

bool recorder_open(recorder *r, const ascsim_device *device, const processor *p, ascsim_error *error) {
    size_t bytes = device->core_count * sizeof(stream);
    *r = (recorder){.device = device,
                    .streams = memset(must(aligned_alloc(_Alignof(stream), bytes)), 0, bytes),
                    .spares_lock = PTHREAD_MUTEX_INITIALIZER,
                    .lock = PTHREAD_MUTEX_INITIALIZER,
                    .entries = must(malloc(MAX_ENTRIES * sizeof(batch_entry))),
                    .sorted = must(malloc(MAX_ENTRIES * sizeof(batch_entry)))};
    return engine_open(&r->engine, p, error);
}

void recorder_close(recorder *r) {
    engine_close(&r->engine);
    for (segment *s = r->spares, *next; s; s = next) {
        next = s->next_spare;
        segment_destroy(s);
    }
    free(r->streams);
    free(r->entries);
    free(r->sorted);
    free(r->starts.items);
}

static segment *take_spare(recorder *r) {
    pthread_mutex_lock(&r->spares_lock);
    segment *s = r->spares ? r->spares : NEW(segment, 1);
    r->spares = s->next_spare;
    pthread_mutex_unlock(&r->spares_lock);
    s->device = r->device;
    return s;
}

static void keep_spare(recorder *r, segment *s) {
    segment_clear(s);
    pthread_mutex_lock(&r->spares_lock);
    s->next_spare = r->spares;
    r->spares = s;
    pthread_mutex_unlock(&r->spares_lock);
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
        engine_send(&r->engine, r->open.bytes + r->open.entry_count * sizeof(uint32_t));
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
           r->open.scratch_bytes + s->scratch_bytes <= r->engine.scratch_limit;
}

/* Copies a segment to its place: the ends of `before`, which is the batch as it was without it. */
static void fill(recorder *r, segment *s, const batch *before) {
    uint64_t scratch_start = r->engine.top + before->scratch_bytes;
    for (web *w = s->webs.items; w != s->webs.items + s->webs.count; w++)
        w->shift += w->shift ? scratch_start - SCRATCH : 0;
    batch_entry *entry = r->entries + before->entry_count;
    FOR_EACH_TASK (t, s) {
        uop *op = task_record(s, t);
        for (int i = 0; i < UOP_OPERANDS; i++)
            op->address[i] += s->webs.items[t->web[i]].shift;
        if (!t->chained)
            *entry++ = (batch_entry){(t->level - 1) * ROUTINE_COUNT + t->choice.routine,
                                     (uint32_t)before->bytes + t->record, t->choice.slices,
                                     op->flags & UOP_ATOMIC ? (uint16_t)(before->segments + 1) : 0};
    }
    memcpy(before->data + before->bytes, s->records.items, s->records.count);
}

/* Takes room for the segment in a batch that it may join. Returns that batch as it was before. */
static batch take_room(recorder *r, stream *from) {
    const segment *s = from->segment;
    pthread_mutex_lock(&r->lock);
    batch *b = &r->open;
    if (from->not_before > r->number || !has_room(r, s))
        dispatch(r);
    b->data = b->data ? b->data : engine_stage(&r->engine);
    batch before = *b;
    if (b->data) {
        b->bytes += s->records.count;
        b->entry_count += s->tasks.count - s->chained_count;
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

/* The longer a batch grows, the wider its levels are. So it starts early only on a device with nothing to do.
 */
static void dispatch_if_due(recorder *r) {
    if (pthread_mutex_trylock(&r->lock) != 0)
        return;
    if (r->open.moved_bytes > (uint64_t)r->open.levels * AMPLE_LEVEL_BYTES && engine_is_idle(&r->engine))
        dispatch(r);
    pthread_mutex_unlock(&r->lock);
}

void recorder_release(recorder *r, stream *s) {
    if (!s->segment)
        return;
    segment_rename(s->segment, r->engine.scratch_limit);
    segment_assign_levels(s->segment);
    batch before = take_room(r, s);
    if (before.data) {
        fill(r, s->segment, &before);
        r->fillers--;
        dispatch_if_due(r);
    }
    keep_spare(r, s->segment);
    s->segment = NULL;
}

void recorder_add(recorder *r, stream *s, const uop *op, const footprint *f) {
    segment *recorded = s->segment = s->segment ? s->segment : take_spare(r);
    segment_record(recorded, op, f);
    if (recorded->records.count > SEGMENT_RECORD_BYTES || recorded->accesses.count > SEGMENT_ACCESSES ||
        recorded->local_bytes > MAX(r->engine.scratch_limit / SEGMENTS_IN_SCRATCH, SEGMENT_LEAST_LOCAL_BYTES))
        recorder_release(r, s);
}

void recorder_acquire(recorder *r, stream *s) {
    stream_lock(s);
    s->not_before = r->number + 1;
    stream_unlock(s);
}

void recorder_flush(recorder *r) {
    for (stream *s = r->streams; s < r->streams + r->device->core_count; s++) {
        stream_lock(s);
        recorder_release(r, s);
        stream_unlock(s);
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
