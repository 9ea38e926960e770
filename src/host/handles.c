/* Streams, contexts and events, and the latest error. */
#include "host/host.h"

#include <time.h>

/* A handle is an index into these, plus one. */
static double *moments;
static size_t handle_count;

static double *moment_of(const void *handle) {
    return (uintptr_t)handle - 1 < handle_count ? &moments[(uintptr_t)handle - 1] : NULL;
}

void *ascsim_host_handle(void) {
    host_lock();
    APPEND(moments, handle_count);
    void *handle = (void *)(uintptr_t)handle_count;
    host_unlock(true);
    return handle;
}

bool ascsim_host_mark_time(void *handle) {
    host_lock();
    double *moment = moment_of(handle);
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    if (moment)
        *moment = (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
    return host_unlock(moment);
}

bool ascsim_host_elapsed(const void *start, const void *end, float *milliseconds) {
    host_lock();
    const double *from = moment_of(start), *to = moment_of(end);
    bool ok = from && to && *from > 0 && *to > 0 && milliseconds;
    if (ok)
        *milliseconds = (float)(*to - *from);
    return host_unlock(ok);
}

const char *ascsim_host_last_error(void) {
    const ascsim_device *device = host_lock();
    const char *message = NULL;
    const ascsim_diagnostic *found;
    for (size_t i = 0; (found = ascsim_diagnostic_at(device, i)); i++)
        if (found->severity == ASCSIM_ERROR)
            message = found->message;
    host_unlock(true);
    return message;
}
