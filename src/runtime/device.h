/* A simulated device. */
#ifndef RUNTIME_DEVICE_H
#define RUNTIME_DEVICE_H

#include "backend/backend.h"
#include "check/observer.h"
#include "memory_size.h"
#include "profile/profile.h"
#include "report/report.h"

enum {
    PAGE_BYTES = 4096,
    /* Allocations are mapped in these units, a page on any host. A gap of one keeps a pointer that has run
     * off an allocation out of the next. */
    ALLOCATION_GRAIN = 64 << 10,
    MAX_OBSERVERS = 16
};

/* How much address space a device reserves. Address 0 is never used. */
#define DEVICE_MEMORY_BYTES ((uint64_t)ASCSIM_MEMORY_GIB << 30)

typedef struct allocation {
    uint64_t address, bytes; /* `bytes` is as asked for; 0 in a free slot */
    ascsim_site site;
    bool on_chip; /* a core's buffers, which no kernel may use as global memory */
} allocation;

struct ascsim_device {
    ascsim_profile *profile;
    backend *backend;
    uint8_t *memory;

    allocation *allocations; /* a tensor's `allocation` is an index plus one */
    size_t allocation_count;
    uint32_t *by_address; /* indexes of the live allocations, in address order */
    size_t live_count;

    /* Group g has its cube core at g * (1 + vectors_per_cube), then its vector cores. NULL until first used.
     */
    core **cores;
    size_t core_count;
    uint64_t launches;
    void (*on_switch)(core *c, bool entering); /* if set, called round each turn that a core gets */

    bool checks, auto_sync, quiet;
    ascsim_severity levels[RULE_COUNT];
    finding_list findings;
    observer *observers[MAX_OBSERVERS];
    size_t observer_count;
    uint32_t wanted_events;
};

static inline bool device_wants(const ascsim_device *device, event_kind kind) {
    return device->wanted_events >> kind & 1;
}

void device_notify(ascsim_device *device, const event *e);

/* Builds the event only if someone listens: NOTIFY(device, EVENT_BARRIER, .core = c, ...). */
#define NOTIFY(device, event_kind, ...)                                                                      \
    do {                                                                                                     \
        if (device_wants(device, event_kind))                                                                \
            device_notify(device, &(event){.kind = (event_kind), __VA_ARGS__});                              \
    } while (0)

static inline uint64_t device_address(const ascsim_device *device, const void *pointer) {
    return (uintptr_t)pointer - (uintptr_t)device->memory;
}

/* Returns the address, or 0 after reporting why not. */
uint64_t memory_allocate(ascsim_site at, ascsim_device *device, uint64_t bytes, bool on_chip);

/* The allocation that starts at or most closely before `address`, or NULL. */
const allocation *memory_before(const ascsim_device *device, uint64_t address);

/* The allocation of global memory that holds `address`, or NULL. */
const allocation *memory_find(const ascsim_device *device, uint64_t address);

/* One past the last byte that a kernel may touch. */
static inline uint64_t allocation_end(const allocation *a) {
    return a->address + round_up(a->bytes, 32);
}

#endif
