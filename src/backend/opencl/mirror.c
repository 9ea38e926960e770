#include "backend/opencl/mirror.h"

#include "runtime/device.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

_Static_assert(ALLOCATION_GRAIN % MIRROR_PAGE == 0, "allocations are whole pages");

enum {
    /* Each open page can split a mapping in three, and Linux allows a process 65,530 of them. */
    MAX_OPENED = 8192
};

typedef struct page_span {
    uint64_t first, end;
} page_span;

static page_span pages_of(uint64_t address, uint64_t bytes) {
    return (page_span){address / MIRROR_PAGE, ceil_div(address + bytes, MIRROR_PAGE)};
}

static page_state state_of(const mirror *m, uint64_t page) {
    return mirror_state(m, page * MIRROR_PAGE);
}

/* The pages from `first` on that are in its state. */
static page_span alike(const mirror *m, uint64_t first, uint64_t end) {
    uint64_t page = first + 1;
    while (page < end && state_of(m, page) == state_of(m, first))
        page++;
    return (page_span){first, page};
}

static void mark(mirror *m, page_span pages, page_state state) {
    for (uint64_t page = pages.first; page < pages.end; page++)
        m->states[page] = (unsigned char)state;
}

static void protect(mirror *m, page_span pages, page_state state) {
    int rights = state == PAGE_WRITABLE   ? PROT_READ | PROT_WRITE
                 : state == PAGE_READABLE ? PROT_READ
                                          : PROT_NONE;
    bool done =
        mprotect(m->view + pages.first * MIRROR_PAGE, (pages.end - pages.first) * MIRROR_PAGE, rights) == 0;
    must(done ? m : NULL);
}

bool mirror_create(mirror *m, const ascsim_device *device, recorder *r, ascsim_error *error) {
    *m = (mirror){.device = device, .recorder = r, .view = device->memory, .lock = PTHREAD_MUTEX_INITIALIZER};
    m->states = NEW(atomic_uchar, DEVICE_MEMORY_BYTES / MIRROR_PAGE);
    m->file = memfd_create("ascsim", MFD_CLOEXEC);
    void *alias = MAP_FAILED;
    if (m->file >= 0 && ftruncate(m->file, DEVICE_MEMORY_BYTES) == 0)
        alias =
            mmap(NULL, DEVICE_MEMORY_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE, m->file, 0);
    if (alias == MAP_FAILED)
        return fail(error, "cannot map the host's view of the OpenCL device: %s", strerror(errno));
    m->alias = alias;
    madvise(alias, DEVICE_MEMORY_BYTES, MADV_DONTDUMP);
    return true;
}

void mirror_destroy(mirror *m) {
    if (m->alias)
        munmap(m->alias, DEVICE_MEMORY_BYTES);
    if (m->states && m->file >= 0)
        close(m->file);
    free(m->states);
    free(m->changed.items);
}

bool mirror_add(mirror *m, uint64_t address, uint64_t bytes, ascsim_error *error) {
    if (mmap(m->view + address, bytes, PROT_NONE, MAP_SHARED | MAP_FIXED | MAP_NORESERVE, m->file,
             (off_t)address) == MAP_FAILED)
        return fail(error, "%s", strerror(errno));
    mark(m, pages_of(address, bytes), PAGE_CLOSED);
    return true;
}

void mirror_remove(mirror *m, uint64_t address, uint64_t bytes) {
    mark(m, pages_of(address, bytes), PAGE_UNUSED);
    protect(m, pages_of(address, bytes), PAGE_WRITABLE);
    madvise(m->alias + address, bytes, MADV_REMOVE);
}

void mirror_restrict(mirror *m, uint64_t address, uint64_t bytes, page_state state) {
    page_span all = pages_of(address, bytes);
    for (page_span run = {0, all.first}; run.end < all.end;) {
        run = alike(m, run.end, all.end);
        page_state was = state_of(m, run.first);
        if (was <= state)
            continue;
        protect(m, run, state);
        if (was == PAGE_WRITABLE)
            recorder_write(m->recorder, run.first * MIRROR_PAGE, m->alias + run.first * MIRROR_PAGE,
                           (run.end - run.first) * MIRROR_PAGE);
        mark(m, run, state);
    }
}

/* Each state is set before the flush, so a racing operation either sees it or is part of the flush. */
static void open_run(mirror *m, page_span run, page_state state) {
    uint64_t address = run.first * MIRROR_PAGE;
    bool closed = state_of(m, run.first) == PAGE_CLOSED;
    if (state == PAGE_WRITABLE && !memory_before(m->device, address)->on_chip) {
        for (uint64_t page = run.first; page < run.end; page++)
            *EXTEND(m->changed, 1) = (uint32_t)page;
        m->global_changed = true;
    }
    mark(m, run, state == PAGE_WRITABLE ? state : PAGE_OPENING);
    recorder_flush(m->recorder);
    if (closed)
        recorder_read(m->recorder, address, m->alias + address, (run.end - run.first) * MIRROR_PAGE);
    protect(m, run, state);
    mark(m, run, state);
}

static bool any_between(const mirror *m, page_span pages, page_state low, page_state high) {
    for (uint64_t page = pages.first; page < pages.end; page++)
        if (state_of(m, page) >= low && state_of(m, page) <= high)
            return true;
    return false;
}

void mirror_open(mirror *m, uint64_t address, uint64_t bytes, page_state state) {
    page_span all = pages_of(address, bytes);
    if (!any_between(m, all, PAGE_CLOSED, state - 1))
        return;
    pthread_mutex_lock(&m->lock);
    if (m->kernels_running && ++m->opened > MAX_OPENED) {
        m->opened = 0;
        mirror_restrict(m, 0, m->recorder->engine.top, PAGE_CLOSED);
    }
    for (page_span run = {0, all.first}; run.end < all.end;) {
        run = alike(m, run.end, all.end);
        if (state_of(m, run.first) != PAGE_UNUSED && state_of(m, run.first) < state)
            open_run(m, run, state);
    }
    pthread_mutex_unlock(&m->lock);
}

/* The most that the host may be allowed on a region's pages. */
static page_state limit_of(const region *r) {
    return r->access & ACCESS_WRITE ? PAGE_CLOSED : PAGE_READABLE;
}

/* A store to a page of global memory that is already writable could signal another core unseen, ahead of the
 * work that it announces. So no operation is recorded while there is such a page. */
bool mirror_allows(const mirror *m, const footprint *f) {
    if (atomic_load_explicit(&m->global_changed, memory_order_relaxed))
        return false;
    for (int i = 0; i < f->count; i++) {
        page_span pages = pages_of(f->shapes[i].first, f->shapes[i].end - f->shapes[i].first);
        if (any_between(m, pages, limit_of(&f->regions[i]) + 1, PAGE_WRITABLE))
            return false;
    }
    return true;
}

void mirror_make_way(mirror *m, const footprint *f) {
    const uint32_t *pages = m->changed.items;
    for (size_t first = 0, end = 1; first < m->changed.count; first = end++) {
        while (end < m->changed.count && pages[end] == pages[end - 1] + 1)
            end++;
        mirror_restrict(m, (uint64_t)pages[first] * MIRROR_PAGE, (end - first) * MIRROR_PAGE, PAGE_READABLE);
    }
    m->changed.count = 0;
    m->global_changed = false;
    for (int i = 0; i < f->count; i++)
        mirror_restrict(m, f->shapes[i].first, f->shapes[i].end - f->shapes[i].first,
                        limit_of(&f->regions[i]));
}
