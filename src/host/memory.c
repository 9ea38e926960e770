/* The host's allocations and copies. */
#include "host/host.h"

#include <stdlib.h>
#include <string.h>

enum {
    HOST_ALIGNMENT = 64
};

/* Host or shared memory. The device keeps its own record of the rest. */
typedef struct block {
    uint8_t *start;
    size_t bytes;
    ascsim_memory_kind kind;
    ascsim_site site;
    struct block *next;
} block;

static block *blocks;

static block **find_block(const void *pointer) {
    block **link = &blocks;
    while (*link && (uintptr_t)pointer - (uintptr_t)(*link)->start >= (*link)->bytes)
        link = &(*link)->next;
    return link;
}

static void *allocate_on_host(ascsim_site at, ascsim_device *device, size_t bytes) {
    void *memory = NULL;
    if (!bytes || bytes > DEVICE_MEMORY_BYTES || posix_memalign(&memory, HOST_ALIGNMENT, bytes) != 0)
        report_host(device, RULE_HOST_MISUSE, at, "cannot allocate %zu bytes on the host", bytes);
    return memory;
}

bool ascsim_host_allocate(ascsim_site at, ascsim_memory_kind kind, size_t bytes, void **memory) {
    ascsim_device *device = host_lock();
    if (!memory)
        return host_unlock(report_host(device, RULE_HOST_MISUSE, at, "the place for the result is null"));
    *memory =
        kind == ASCSIM_MEMORY_HOST ? allocate_on_host(at, device, bytes) : ascsim_malloc(at, device, bytes);
    if (*memory && kind != ASCSIM_MEMORY_DEVICE) {
        block *made = NEW(block, 1);
        *made = (block){*memory, bytes, kind, at, blocks};
        blocks = made;
    }
    if (*memory && kind == ASCSIM_MEMORY_SHARED && device->backend->expose)
        device->backend->expose(device->backend, device_address(device, *memory), bytes);
    return host_unlock(*memory);
}

bool ascsim_host_release(ascsim_site at, ascsim_memory_kind kind, void *memory) {
    ascsim_device *device = host_lock();
    block **link = find_block(memory), *found = *link;
    bool known = found && found->start == memory &&
                 (found->kind == ASCSIM_MEMORY_HOST) == (kind == ASCSIM_MEMORY_HOST);
    if (known) {
        *link = found->next;
        free(found);
    }
    if (kind != ASCSIM_MEMORY_HOST)
        return host_unlock(ascsim_free(at, device, memory));
    if (known)
        free(memory);
    return host_unlock(known || !memory ||
                       report_host(device, RULE_HOST_MISUSE, at,
                                   "this is not the start of a live allocation of host memory"));
}

static bool fits(ascsim_site at, ascsim_device *device, size_t room, size_t bytes) {
    return bytes <= room || report_host(device, RULE_HOST_MISUSE, at,
                                        "%zu bytes do not fit in a destination of %zu", bytes, room);
}

/* Global memory has its bounds checked by the transfer itself. */
static bool check_host_side(ascsim_site at, ascsim_device *device, const void *pointer, size_t bytes) {
    if (!pointer)
        return report_host(device, RULE_HOST_MISUSE, at, "a pointer is null");
    if (device_address(device, pointer) < DEVICE_MEMORY_BYTES)
        return ascsim_is_global(device, pointer) ||
               report_host(device, RULE_OUT_OF_BOUNDS, at, "a device pointer is not in any live allocation");
    const block *b = *find_block(pointer);
    size_t offset = b ? (size_t)((const uint8_t *)pointer - b->start) : 0;
    return !b || bytes <= b->bytes - offset ||
           report_host(
               device, RULE_OUT_OF_BOUNDS, at,
               "%zu bytes at offset %zu do not fit in the %zu bytes of host memory allocated at %s:%d", bytes,
               offset, b->bytes, b->site.file, b->site.line);
}

/* Shared memory is the host's between launches. */
static bool on_device(const ascsim_device *device, const void *pointer) {
    return ascsim_is_global(device, pointer) && !*find_block(pointer);
}

static bool copy(ascsim_site at, ascsim_device *device, void *to, const void *from, size_t bytes,
                 ascsim_direction direction) {
    static const char *const names[] = {"host to host", "host to device", "device to host",
                                        "device to device"};
    unsigned actual = 2 * on_device(device, from) + on_device(device, to);
    /* Some of the vendor's examples name the wrong direction, so only a copy that misses the device fails. */
    bool crosses = direction == ASCSIM_HOST_TO_DEVICE || direction == ASCSIM_DEVICE_TO_HOST;
    if (crosses && actual == ASCSIM_HOST_TO_HOST && !ascsim_is_global(device, to) &&
        !ascsim_is_global(device, from))
        return report_host(device, RULE_HOST_MISUSE, at, "this copy is declared %s, but its pointers go %s",
                           names[direction], names[actual]);
    if (actual == ASCSIM_HOST_TO_HOST)
        return memmove(to, from, bytes);
    return actual == ASCSIM_DEVICE_TO_HOST ? ascsim_download(at, device, to, from, bytes)
                                           : ascsim_upload(at, device, to, from, bytes);
}

bool ascsim_host_copy(ascsim_site at, void *to, size_t room, const void *from, size_t bytes,
                      ascsim_direction direction) {
    ascsim_device *device = host_lock();
    return host_unlock(!bytes || (fits(at, device, room, bytes) && check_host_side(at, device, to, bytes) &&
                                  check_host_side(at, device, from, bytes) &&
                                  copy(at, device, to, from, bytes, direction)));
}

bool ascsim_host_fill(ascsim_site at, void *to, size_t room, int byte, size_t bytes) {
    ascsim_device *device = host_lock();
    if (!bytes || !fits(at, device, room, bytes) || !check_host_side(at, device, to, bytes))
        return host_unlock(!bytes);
    return host_unlock(on_device(device, to) ? ascsim_memset(at, device, to, byte, bytes)
                                             : memset(to, byte, bytes) != NULL);
}

void host_publish_shared(ascsim_site at, ascsim_device *device, event_kind access) {
    for (const block *b = blocks; b; b = b->next)
        if (b->kind == ASCSIM_MEMORY_SHARED)
            NOTIFY(device, access, .site = at,
                   .memory = {device_address(device, b->start), b->bytes, .access = SCALAR_BARE_POINTER});
}
