/* The host's view of memory that lives on the device, for scalar code and raw pointers.
 *
 * A page is closed, so that touching it faults, until the host needs it. Opening it first enqueues all that
 * any team has submitted. An operation closes the pages that it writes, and has the host's changes to the
 * pages that it touches sent back. So the host and the device see one memory, in the order of submission. */
#ifndef OPENCL_MIRROR_H
#define OPENCL_MIRROR_H

#include "backend/opencl/recorder.h"

enum {
    MIRROR_PAGE = 64 << 10
};

typedef enum page_state {
    PAGE_UNUSED,
    PAGE_CLOSED,
    PAGE_OPENING,
    PAGE_READABLE,
    PAGE_WRITABLE /* and so newer than the device's copy */
} page_state;

typedef struct mirror {
    const ascsim_device *device;
    recorder *recorder;
    uint8_t *view;
    uint8_t *alias; /* the same pages, never protected, so that no thread sees one half filled */
    int file;
    atomic_uchar *states;
    atomic_bool global_changed; /* whether `changed` lists any page */

    pthread_mutex_t lock;   /* over changes of state, and the rest */
    LIST(uint32_t) changed; /* pages of global memory that kernels have made writable */
    size_t opened;          /* by kernels, since all pages were last closed */
    bool kernels_running;
} mirror;

bool mirror_create(mirror *m, const ascsim_device *device, recorder *r, ascsim_error *error);
void mirror_destroy(mirror *m);

static inline page_state mirror_state(const mirror *m, uint64_t address) {
    return (page_state)atomic_load_explicit(&m->states[address / MIRROR_PAGE], memory_order_relaxed);
}

/* Whether an operation with this footprint can be recorded as things are. Call it under the stream's lock. */
bool mirror_allows(const mirror *m, const footprint *f);

/* Brings every page of the range to at least `state`. It takes the lock if it has to. */
void mirror_open(mirror *m, uint64_t address, uint64_t bytes, page_state state);

/* For the rest, the caller holds the lock. */

/* Makes mirror_allows true for this footprint. */
void mirror_make_way(mirror *m, const footprint *f);

/* Brings every page of the range down to at most `state`, sending back the host's changes. */
void mirror_restrict(mirror *m, uint64_t address, uint64_t bytes, page_state state);

bool mirror_add(mirror *m, uint64_t address, uint64_t bytes, ascsim_error *error);
void mirror_remove(mirror *m, uint64_t address, uint64_t bytes);

#endif
