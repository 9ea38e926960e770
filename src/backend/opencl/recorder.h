/* Gathers the segments of all teams into batches, and enqueues each batch level by level.
 *
 * Segments in one batch run side by side, so a team's next segment goes into a later batch, as does whatever
 * follows an acquire. Locks are taken in this order: the mirror's, a stream's, the recorder's. */
#ifndef OPENCL_RECORDER_H
#define OPENCL_RECORDER_H

#include "backend/opencl/engine.h"
#include "backend/opencl/segment.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

/* What one team has submitted, and has not yet been put in a batch. */
typedef struct stream {
    _Alignas(128) atomic_bool busy; /* a lock that only a flush ever contends for */
    segment *segment;               /* NULL if nothing is waiting */
    uint64_t not_before;            /* the first batch that it may join */
    uint32_t loads, stores;         /* scalar ones, since its last other operation */
} stream;

static inline void stream_lock(stream *s) {
    while (atomic_exchange_explicit(&s->busy, true, memory_order_acquire))
        sched_yield();
}

static inline void stream_unlock(stream *s) {
    atomic_store_explicit(&s->busy, false, memory_order_release);
}

/* A task of the open batch. */
typedef struct batch_entry {
    uint32_t key; /* its level and routine */
    uint32_t record;
    uint16_t slices;
    uint16_t atomic_segment; /* from 1; 0 if it is not atomic */
} batch_entry;

typedef struct batch {
    uint8_t *data;
    size_t bytes, entry_count;
    uint64_t scratch_bytes, moved_bytes;
    uint32_t levels, segments;
} batch;

typedef struct recorder {
    const ascsim_device *device;
    stream *streams;

    pthread_mutex_t spares_lock;
    segment *spares; /* the last one used is first, since it is still in a cache */

    pthread_mutex_t lock; /* over the rest */
    engine engine;
    batch open;
    atomic_ulong number; /* of the open batch */
    atomic_uint fillers; /* threads that are still copying their segment into it */
    batch_entry *entries, *sorted;
    LIST(uint32_t) starts;
} recorder;

bool recorder_open(recorder *r, const ascsim_device *device, const processor *p, ascsim_error *error);
void recorder_close(recorder *r);

/* For these two, the caller holds the stream's lock. */
void recorder_add(recorder *r, stream *s, const uop *op, const footprint *f);
void recorder_release(recorder *r, stream *s);

void recorder_acquire(recorder *r, stream *s);

/* Enqueues all that any team has submitted. */
void recorder_flush(recorder *r);

/* Transfers, in order with what has been enqueued. */
void recorder_read(recorder *r, uint64_t address, void *host, uint64_t bytes);
void recorder_write(recorder *r, uint64_t address, const void *host, uint64_t bytes);

#endif
