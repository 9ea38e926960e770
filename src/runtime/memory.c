/* Global memory: allocation, and the host's transfers. */
#include "runtime/device.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    HUGE_PAGE = 2 << 20,
    MEMSET_CHUNK = 1 << 20
};

/* How many live allocations start at or before `address`. */
static size_t rank(const ascsim_device *device, uint64_t address) {
    size_t low = 0, high = device->live_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (device->allocations[device->by_address[middle]].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const allocation *memory_before(const ascsim_device *device, uint64_t address) {
    size_t count = rank(device, address);
    return count && address < DEVICE_MEMORY_BYTES ? &device->allocations[device->by_address[count - 1]]
                                                  : NULL;
}

const allocation *memory_find(const ascsim_device *device, uint64_t address) {
    const allocation *a = memory_before(device, address);
    return a && !a->on_chip && address < allocation_end(a) ? a : NULL;
}

uint64_t memory_allocate(ascsim_site at, ascsim_device *device, uint64_t bytes, bool on_chip) {
    uint64_t mapped = round_up(MIN(bytes, DEVICE_MEMORY_BYTES), ALLOCATION_GRAIN), address = ALLOCATION_GRAIN;
    size_t place = 0;
    for (; place < device->live_count; place++) {
        const allocation *next = &device->allocations[device->by_address[place]];
        if (address + mapped + ALLOCATION_GRAIN <= next->address)
            break;
        address = next->address + round_up(next->bytes, ALLOCATION_GRAIN) + ALLOCATION_GRAIN;
    }
    ascsim_error cause = {"the simulated device has no such room"};
    backend *b = device->backend;
    bool ok = address + mapped + ALLOCATION_GRAIN <= DEVICE_MEMORY_BYTES;
    ok = ok && (mprotect(device->memory + address, mapped, PROT_READ | PROT_WRITE) == 0 ||
                fail(&cause, "%s", strerror(errno)));
    if (!ok || (b->allocated && !b->allocated(b, address, mapped, &cause)))
        return report_host(device, RULE_HOST_MISUSE, at, "cannot allocate %" PRIu64 " bytes: %s", bytes,
                           cause.message);
    if (!on_chip && mapped >= 2 * HUGE_PAGE)
        madvise(device->memory + address, mapped, MADV_HUGEPAGE);

    size_t slot = device->live_count == device->allocation_count ? device->allocation_count : 0;
    while (slot < device->allocation_count && device->allocations[slot].bytes)
        slot++;
    if (slot == device->allocation_count)
        APPEND(device->allocations, device->allocation_count);
    device->allocations[slot] = (allocation){address, bytes, at, on_chip};
    APPEND(device->by_address, device->live_count);
    memmove(device->by_address + place + 1, device->by_address + place,
            (device->live_count - 1 - place) * sizeof *device->by_address);
    device->by_address[place] = (uint32_t)slot;
    NOTIFY(device, EVENT_ALLOCATE, .site = at,
           .memory = {address, bytes, .space = on_chip ? ASCSIM_UB : ASCSIM_GM});
    return address;
}

void *ascsim_malloc(ascsim_site at, ascsim_device *device, size_t bytes) {
    uint64_t address = bytes ? memory_allocate(at, device, bytes, false)
                             : report_host(device, RULE_HOST_MISUSE, at, "cannot allocate 0 bytes");
    return address ? device->memory + address : NULL;
}

bool ascsim_free(ascsim_site at, ascsim_device *device, void *memory) {
    if (!memory)
        return true;
    uint64_t address = device_address(device, memory);
    allocation *a = (allocation *)memory_find(device, address);
    if (!a || a->address != address)
        return report_host(device, RULE_HOST_MISUSE, at,
                           "this is not the start of a live allocation of global memory");
    uint64_t mapped = round_up(a->bytes, ALLOCATION_GRAIN);
    NOTIFY(device, EVENT_FREE, .site = at, .memory = {address, a->bytes});
    if (device->backend->freed)
        device->backend->freed(device->backend, address, mapped);
    madvise(memory, mapped, MADV_DONTNEED);
    mprotect(memory, mapped, PROT_NONE);
    size_t after = rank(device, address);
    memmove(device->by_address + after - 1, device->by_address + after,
            (device->live_count-- - after) * sizeof *device->by_address);
    *a = (allocation){0};
    return true;
}

bool ascsim_is_global(const ascsim_device *device, const void *pointer) {
    return memory_find(device, device_address(device, pointer));
}

static bool check_transfer(ascsim_site at, ascsim_device *device, const void *memory, const void *host,
                           size_t bytes) {
    uint64_t address = device_address(device, memory);
    const allocation *a = memory_find(device, address);
    if (!a)
        return report_host(device, RULE_OUT_OF_BOUNDS, at,
                           "the device pointer is not in any allocation of global memory");
    if (bytes > allocation_end(a) - address)
        return report_host(device, RULE_OUT_OF_BOUNDS, at,
                           "%zu bytes at offset %" PRIu64 " do not fit in the %" PRIu64
                           " bytes allocated at %s:%d",
                           bytes, address - a->address, a->bytes, a->site.file, a->site.line);
    return host || report_host(device, RULE_HOST_MISUSE, at, "the host pointer is null");
}

bool ascsim_upload(ascsim_site at, ascsim_device *device, void *memory, const void *host, size_t bytes) {
    if (!bytes || !check_transfer(at, device, memory, host, bytes))
        return !bytes;
    uint64_t address = device_address(device, memory), source = 0;
    void *staged = NULL;
    if (ascsim_is_global(device, host)) {
        if (!check_transfer(at, device, host, host, bytes))
            return false;
        source = device_address(device, host);
        host = staged = must(malloc(bytes));
        device->backend->read(device->backend, NULL, source, staged, bytes);
    }
    NOTIFY(device, EVENT_HOST_WRITE, .site = at, .memory = {address, bytes, source});
    device->backend->write(device->backend, NULL, address, host, bytes);
    free(staged);
    return true;
}

bool ascsim_download(ascsim_site at, ascsim_device *device, void *host, const void *memory, size_t bytes) {
    if (!bytes || !check_transfer(at, device, memory, host, bytes))
        return !bytes;
    if (ascsim_is_global(device, host))
        return ascsim_upload(at, device, host, memory, bytes);
    NOTIFY(device, EVENT_HOST_READ, .site = at, .memory = {device_address(device, memory), bytes});
    device->backend->read(device->backend, NULL, device_address(device, memory), host, bytes);
    return true;
}

bool ascsim_memset(ascsim_site at, ascsim_device *device, void *memory, int byte, size_t bytes) {
    if (!bytes || !check_transfer(at, device, memory, memory, bytes))
        return !bytes;
    uint64_t address = device_address(device, memory);
    NOTIFY(device, EVENT_HOST_WRITE, .site = at, .memory = {address, bytes});
    void *chunk = memset(must(malloc(MIN(bytes, MEMSET_CHUNK))), byte, MIN(bytes, MEMSET_CHUNK));
    for (size_t done = 0; done < bytes; done += MEMSET_CHUNK)
        device->backend->write(device->backend, NULL, address + done, chunk, MIN(bytes - done, MEMSET_CHUNK));
    free(chunk);
    return true;
}
