/* Readers take no lock: a writer makes a granule's tags valid before it changes the bits, and never touches
 * the tags of bytes that are not its own after that. */
#include "check/undefined/shadow.h"

#include "runtime/device.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

enum {
    BYTES_PER_BITMAP_BYTE = GRANULE * 8
};

#define BITMAP_BYTES (DEVICE_MEMORY_BYTES / BYTES_PER_BITMAP_BYTE)
#define SHADOW_BYTES (DEVICE_MEMORY_BYTES + 2 * BITMAP_BYTES)

bool shadow_create(shadow *s, ascsim_error *error) {
    uint8_t *all = mmap(NULL, SHADOW_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (all == MAP_FAILED)
        return fail(error, "cannot reserve address space for the checks: %s; lift `ulimit -v`",
                    strerror(errno));
    madvise(all, SHADOW_BYTES, MADV_NOHUGEPAGE);
    uint64_t *bitmaps = (uint64_t *)(all + DEVICE_MEMORY_BYTES);
    *s = (shadow){all, bitmaps, bitmaps + BITMAP_BYTES / sizeof *bitmaps};
    return true;
}

void shadow_destroy(const shadow *s) {
    munmap(s->tags, SHADOW_BYTES);
}

static void make_usable(void *map, uint64_t first, uint64_t end) {
    first -= first % ALLOCATION_GRAIN;
    uint8_t *start = (uint8_t *)map + first;
    must(mprotect(start, round_up(end, ALLOCATION_GRAIN) - first, PROT_READ | PROT_WRITE) == 0 ? start
                                                                                               : NULL);
}

void shadow_add(const shadow *s, uint64_t address, uint64_t bytes) {
    uint64_t first = address / BYTES_PER_BITMAP_BYTE, end = ceil_div(address + bytes, BYTES_PER_BITMAP_BYTE);
    make_usable(s->tags, address, address + bytes);
    make_usable(s->defined, first, end);
    make_usable(s->tagged, first, end);
}

void shadow_remove(const shadow *s, uint64_t address, uint64_t bytes) {
    shadow_reset(s, address, bytes);
    madvise(s->tags + address, round_up(bytes, ALLOCATION_GRAIN), MADV_DONTNEED);
}

/* Words that are clear stay untouched, and so take no memory. */
static void clear_words(uint64_t *bits, uint64_t first, uint64_t end) {
    for (uint64_t word = first; word < end; word++)
        if (bits[word])
            bits[word] = 0;
}

void shadow_reset(const shadow *s, uint64_t address, uint64_t bytes) {
    uint64_t first = address / GRANULE / 64, end = ceil_div(address + bytes, (uint64_t)GRANULE * 64);
    clear_words(s->defined, first, end);
    clear_words(s->tagged, first, end);
}

static inline bool bit_at(const uint64_t *bits, uint64_t address) {
    return shadow_word(bits, address / GRANULE / 64) >> (address / GRANULE % 64) & 1;
}

/* The first address from `address` on whose granule's bit is not `value`, or else `end`. */
static inline uint64_t stretch_end(const uint64_t *bits, bool value, uint64_t address, uint64_t end) {
    for (uint64_t granule = address / GRANULE; granule * GRANULE < end; granule += 64 - granule % 64) {
        uint64_t word = shadow_word(bits, granule / 64), others = (value ? ~word : word) >> granule % 64;
        if (others)
            return MIN(MAX((granule + (uint64_t)__builtin_ctzll(others)) * GRANULE, address), end);
    }
    return end;
}

static inline void change_word(const shadow *s, uint64_t *bits, uint64_t word, uint64_t mask, bool value) {
    uint64_t old = shadow_word(bits, word), changed = value ? old | mask : old & ~mask;
    if (changed == old)
        return;
    if (!s->locks || mask == UINT64_MAX)
        __atomic_store_n(&bits[word], changed, __ATOMIC_RELEASE);
    else if (value)
        __atomic_fetch_or(&bits[word], mask, __ATOMIC_RELEASE);
    else
        __atomic_fetch_and(&bits[word], ~mask, __ATOMIC_RELEASE);
}

static inline void change_bits(const shadow *s, uint64_t *bits, uint64_t address, uint64_t bytes,
                               bool value) {
    uint64_t first = address / GRANULE, last = (address + bytes - 1) / GRANULE,
             mask = UINT64_MAX << first % 64;
    for (uint64_t word = first / 64; word < last / 64; word++, mask = UINT64_MAX)
        change_word(s, bits, word, mask, value);
    change_word(s, bits, last / 64, mask & UINT64_MAX >> (63 - last % 64), value);
}

uint64_t shadow_defined_bytes(const shadow *s, uint64_t address, uint64_t bytes) {
    uint64_t at = address, end = address + bytes;
    while ((at = stretch_end(s->defined, true, at, end)) < end && bit_at(s->tagged, at)) {
        uint64_t stop = MIN(round_up(at + 1, GRANULE), end);
        if (!all_defined(s->tags + at, stop - at)) {
            while (at + 1 < stop && !s->tags[at])
                at++;
            break;
        }
        at = stop;
    }
    return at - address;
}

void shadow_read(const shadow *s, uint64_t address, uint64_t bytes, tag *out) {
    for (uint64_t at = address, end = address + bytes, stop; at < end; at = stop) {
        bool defined = bit_at(s->defined, at), tagged = bit_at(s->tagged, at);
        tag *to = out + (at - address);
        stop = stretch_end(s->defined, defined, at, end);
        if (!defined)
            stop = stretch_end(s->tagged, tagged, at, stop);
        if (defined || !tagged)
            memset(to, defined ? TAG_DEFINED : TAG_FRESH, stop - at);
        else if (to != s->tags + at)
            memcpy(to, s->tags + at, stop - at);
    }
}

void shadow_settle(const shadow *s, uint64_t address, uint64_t bytes) {
    for (uint64_t granule = address / GRANULE, end = (address + bytes) / GRANULE; granule < end;) {
        uint64_t word = granule / 64, defined = 0, seen = 0;
        for (; granule < end && granule / 64 == word; granule++) {
            const mem64 *tags = (const mem64 *)(s->tags + granule * GRANULE);
            uint64_t bit = (uint64_t)1 << granule % 64;
            defined |= tags[0] | tags[1] | tags[2] | tags[3] ? 0 : bit;
            seen |= bit;
        }
        change_word(s, s->tagged, word, seen & ~defined, true);
        change_word(s, s->defined, word, seen & ~defined, false);
        change_word(s, s->defined, word, defined, true);
    }
}

/* Changes part of one granule, to `tags` or, without them, to `value`. */
static void patch(const shadow *s, uint64_t address, uint64_t bytes, const tag *tags, tag value) {
    uint64_t start = address - address % GRANULE;
    if (!bytes || (!tags && value == TAG_DEFINED && bit_at(s->defined, start)))
        return;
    pthread_mutex_t *lock = s->locks ? &s->locks[start / GRANULE % SHADOW_LOCKS] : NULL;
    if (lock)
        pthread_mutex_lock(lock);
    bool defined = bit_at(s->defined, start);
    if (defined || !bit_at(s->tagged, start))
        memset(s->tags + start, defined ? TAG_DEFINED : TAG_FRESH, GRANULE);
    if (tags)
        memcpy(s->tags + address, tags, bytes);
    else
        memset(s->tags + address, value, bytes);
    shadow_settle(s, start, GRANULE);
    if (lock)
        pthread_mutex_unlock(lock);
}

static inline void change(const shadow *s, uint64_t address, uint64_t bytes, const tag *tags, tag value) {
    uint64_t head = MIN(-address % GRANULE, bytes), tail = (bytes - head) % GRANULE,
             whole = bytes - head - tail;
    if (head)
        patch(s, address, head, tags, value);
    if (tail)
        patch(s, address + bytes - tail, tail, tags ? tags + bytes - tail : NULL, value);
    if (!whole)
        return;
    address += head;
    if (!tags && value == TAG_DEFINED) {
        change_bits(s, s->defined, address, whole, true);
        return;
    }
    if (tags)
        memcpy(s->tags + address, tags + head, whole);
    else
        memset(s->tags + address, value, whole);
    shadow_settle(s, address, whole);
}

void shadow_write(const shadow *s, uint64_t address, uint64_t bytes, const tag *tags) {
    change(s, address, bytes, tags, TAG_DEFINED);
}

void shadow_set(const shadow *s, uint64_t address, uint64_t bytes, tag value) {
    change(s, address, bytes, NULL, value);
}
