/* The OpenCL backend: records micro-operations (recorder.h), and shows scalar code their results (mirror.h).
 */
#include "backend/opencl/pager.h"
#include "runtime/core.h"
#include "uop/kinds/fill.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* A longer run of scalar stores is cheaper on the host, even if its page has to be fetched. */
    MAX_RECORDED_STORES = 64,
    /* The same for loads from a local buffer, each of which is a round trip. */
    MAX_DIRECT_LOADS = 2
};

typedef struct exposed_range {
    uint64_t address, bytes;
} exposed_range;

typedef struct opencl_backend {
    backend interface;
    ascsim_device *device;
    recorder recorder;
    mirror mirror;
    LIST(exposed_range) exposed;
} opencl_backend;

static stream *stream_of(opencl_backend *cl, const core *c) {
    return &cl->recorder.streams[c ? c->index / c->launch->team_size : 0];
}

static void record(opencl_backend *cl, stream *s, const uop *op, const region *regions, int region_count) {
    footprint f;
    footprint_describe(&f, regions, region_count);
    stream_lock(s);
    if (UNLIKELY(!mirror_allows(&cl->mirror, &f))) {
        stream_unlock(s);
        pthread_mutex_lock(&cl->mirror.lock);
        mirror_make_way(&cl->mirror, &f);
        stream_lock(s);
        pthread_mutex_unlock(&cl->mirror.lock);
    }
    recorder_add(&cl->recorder, s, op, &f);
    stream_unlock(s);
}

static void submit(backend *self, core *c, const uop *op, const region *regions, int region_count) {
    opencl_backend *cl = (opencl_backend *)self;
    stream *s = stream_of(cl, c);
    if (!c)
        recorder_flush(&cl->recorder);
    s->stores = s->loads = 0;
    record(cl, s, op, regions, region_count);
}

/* Reports a failure at once, since no launch may follow. */
static void transfer(opencl_backend *cl, uint64_t address, void *host, uint64_t bytes, unsigned access) {
    pthread_mutex_lock(&cl->mirror.lock);
    recorder_flush(&cl->recorder);
    mirror_restrict(&cl->mirror, address, bytes, access == ACCESS_WRITE ? PAGE_CLOSED : PAGE_READABLE);
    if (access == ACCESS_WRITE)
        recorder_write(&cl->recorder, address, host, bytes);
    else
        recorder_read(&cl->recorder, address, host, bytes);
    pthread_mutex_unlock(&cl->mirror.lock);
    ascsim_error cause;
    if (!cl->mirror.kernels_running && !engine_take_failure(&cl->recorder.engine, &cause))
        report_host(cl->device, RULE_BACKEND_FAILURE, NO_SITE, "%s", cause.message);
}

static bool is_exposed(const opencl_backend *cl, uint64_t address) {
    for (size_t i = 0; i < cl->exposed.count; i++)
        if (address - cl->exposed.items[i].address < cl->exposed.items[i].bytes)
            return true;
    return false;
}

/* A result that scalar code looks at is soon overwritten, so opening its page would seldom pay. */
static bool load_directly(opencl_backend *cl, stream *s, uint64_t address, void *host, uint64_t bytes) {
    if (mirror_state(&cl->mirror, address) != PAGE_CLOSED || address % MIRROR_PAGE + bytes > MIRROR_PAGE ||
        !memory_before(cl->device, address)->on_chip || s->loads++ >= MAX_DIRECT_LOADS)
        return false;
    recorder_flush(&cl->recorder);
    recorder_read(&cl->recorder, address, host, bytes);
    return true;
}

/* Should another team close the page again before the copy, the pager opens it. */
static void read_memory(backend *self, core *c, uint64_t address, void *host, uint64_t bytes) {
    opencl_backend *cl = (opencl_backend *)self;
    if (!bytes || (c && load_directly(cl, stream_of(cl, c), address, host, bytes)))
        return;
    if (c || is_exposed(cl, address)) {
        mirror_open(&cl->mirror, address, bytes, PAGE_READABLE);
        memmove(host, cl->mirror.view + address, bytes);
    } else {
        transfer(cl, address, host, bytes, ACCESS_READ);
    }
}

static bool record_store(opencl_backend *cl, stream *s, uint64_t address, const void *host, uint64_t bytes) {
    uop_fill op = {UOP_HEAD(fill), .run = bytes};
    if (bytes > sizeof op.pattern || mirror_state(&cl->mirror, address) != PAGE_CLOSED ||
        s->stores++ >= MAX_RECORDED_STORES)
        return false;
    op.head.address[0] = address;
    memcpy(&op.pattern, host, bytes);
    region written;
    record(cl, s, &op.head, &written, fill_footprint(&op, &written));
    return true;
}

static void write_memory(backend *self, core *c, uint64_t address, const void *host, uint64_t bytes) {
    opencl_backend *cl = (opencl_backend *)self;
    if (!bytes || (c && record_store(cl, stream_of(cl, c), address, host, bytes)))
        return;
    if (c || is_exposed(cl, address)) {
        mirror_open(&cl->mirror, address, bytes, PAGE_WRITABLE);
        memmove(cl->mirror.view + address, host, bytes);
    } else {
        transfer(cl, address, (void *)host, bytes, ACCESS_WRITE);
    }
}

static bool allocated(backend *self, uint64_t address, uint64_t bytes, ascsim_error *error) {
    opencl_backend *cl = (opencl_backend *)self;
    pthread_mutex_lock(&cl->mirror.lock);
    bool ok = engine_allocate(&cl->recorder.engine, address, bytes, error) &&
              mirror_add(&cl->mirror, address, bytes, error);
    pthread_mutex_unlock(&cl->mirror.lock);
    return ok;
}

static void freed(backend *self, uint64_t address, uint64_t bytes) {
    opencl_backend *cl = (opencl_backend *)self;
    for (size_t i = cl->exposed.count; i--;)
        if (cl->exposed.items[i].address - address < bytes)
            cl->exposed.items[i] = cl->exposed.items[--cl->exposed.count];
    pthread_mutex_lock(&cl->mirror.lock);
    mirror_remove(&cl->mirror, address, bytes);
    pthread_mutex_unlock(&cl->mirror.lock);
}

static void expose(backend *self, uint64_t address, uint64_t bytes) {
    opencl_backend *cl = (opencl_backend *)self;
    *EXTEND(cl->exposed, 1) = (exposed_range){address, bytes};
    mirror_open(&cl->mirror, address, bytes, PAGE_WRITABLE);
}

static void begin(backend *self, const launch *l) {
    opencl_backend *cl = (opencl_backend *)self;
    (void)l;
    pager_claim_signal();
    cl->mirror.kernels_running = true;
}

static bool end(backend *self, const launch *l, ascsim_error *error) {
    opencl_backend *cl = (opencl_backend *)self;
    (void)l;
    recorder_flush(&cl->recorder);
    engine_finish(&cl->recorder.engine);
    cl->mirror.kernels_running = false;
    for (size_t i = 0; i < cl->exposed.count; i++)
        mirror_open(&cl->mirror, cl->exposed.items[i].address, cl->exposed.items[i].bytes, PAGE_WRITABLE);
    pager_claim_signal();
    return engine_take_failure(&cl->recorder.engine, error);
}

static void release(backend *self, core *c) {
    opencl_backend *cl = (opencl_backend *)self;
    stream *s = stream_of(cl, c);
    stream_lock(s);
    recorder_release(&cl->recorder, s);
    stream_unlock(s);
}

static void acquire(backend *self, core *c) {
    opencl_backend *cl = (opencl_backend *)self;
    recorder_acquire(&cl->recorder, stream_of(cl, c));
}

static void destroy(backend *self) {
    opencl_backend *cl = (opencl_backend *)self;
    pager_forget(&cl->mirror);
    mirror_destroy(&cl->mirror);
    recorder_close(&cl->recorder);
    free(cl->exposed.items);
    free((char *)self->name);
    free(cl);
}

backend *opencl_backend_open(ascsim_device *device, const char *wanted, ascsim_error *error) {
    const processor *p = processor_choose(wanted, error);
    if (!p)
        return NULL;
    opencl_backend *cl = NEW(opencl_backend, 1);
    cl->device = device;
    cl->interface = (backend){.name = text_format("opencl (%s)", p->about.name),
                              .submit = submit,
                              .read = read_memory,
                              .write = write_memory,
                              .destroy = destroy,
                              .allocated = allocated,
                              .freed = freed,
                              .expose = expose,
                              .begin = begin,
                              .end = end,
                              .release = release,
                              .acquire = acquire};
    if (recorder_open(&cl->recorder, device, p, error) &&
        mirror_create(&cl->mirror, device, &cl->recorder, error) && pager_watch(&cl->mirror, error))
        return &cl->interface;
    destroy(&cl->interface);
    return NULL;
}
