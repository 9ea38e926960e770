/* The tiling key and the tiling data of an operator's kernel. */
#include "host/host.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

static uint64_t the_key;
static bool key_is_set;
static atomic_bool compared, matched;

static void read_environment(void) {
    const char *text = getenv("ASCSIM_TILING_KEY");
    ascsim_value value = {0};
    key_is_set = text && *text;
    if (key_is_set && !ascsim_value_parse(ASCSIM_UINT64, text, &value, NULL))
        host_refuse("ASCSIM_TILING_KEY is '%s', but must be a whole number", text);
    the_key = value.bits;
}

uint64_t ascsim_tiling_key(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_environment);
    return the_key;
}

void ascsim_host_set_tiling_key(uint64_t key) {
    ascsim_tiling_key();
    host_lock();
    the_key = key;
    key_is_set = host_unlock(true);
}

bool ascsim_tiling_key_is(uint64_t key) {
    bool same = ascsim_tiling_key() == key;
    if (!key_is_set)
        atomic_store_explicit(same ? &matched : &compared, true, memory_order_relaxed);
    return same;
}

bool host_check_tiling_key(ascsim_site at, ascsim_device *device, const char *kernel) {
    bool was_compared = atomic_exchange(&compared, false), has_matched = atomic_exchange(&matched, false);
    return !was_compared || has_matched ||
           report_host(device, RULE_HOST_MISUSE, at,
                       "%s took none of its TILING_KEY_IS branches, as no key is set; use --tiling-key or "
                       "ICPU_SET_TILING_KEY",
                       kernel);
}

void ascsim_read_tiling(ascsim_site at, void *to, const void *tiling, size_t offset, size_t bytes) {
    core *c = this_core(at);
    uint64_t address = device_address(c->device, tiling);
    const allocation *a = memory_find(c->device, address);
    if (!a || address + offset + bytes > allocation_end(a)) {
        finding *f =
            a ? report_fault(c, RULE_OUT_OF_BOUNDS, at,
                             "the tiling struct needs %zu bytes, but the tiling data has %" PRIu64,
                             offset + bytes, a->address + a->bytes - MIN(address, a->address + a->bytes))
              : report_fault(c, RULE_OUT_OF_BOUNDS, at, "the tiling data is not in global memory");
        if (a)
            finding_note(f, a->site, "allocated here");
        core_abort(c);
    }
    c->device->backend->read(c->device->backend, c, address + offset, to, bytes);
}
