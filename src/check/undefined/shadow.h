/* Which bytes of the device's memory are undefined. Each byte has a tag, but the tags of a granule are kept
 * only while it is not wholly defined, so defined memory costs a bit for each granule. */
#ifndef UNDEFINED_SHADOW_H
#define UNDEFINED_SHADOW_H

#include "base/base.h"
#include "uop/region.h"

#include <pthread.h>

/* From TAG_NAMED on, a tag is a place in some table of origins. */
typedef uint8_t tag;
enum {
    TAG_DEFINED,
    TAG_FRESH, /* nothing has written the byte */
    TAG_NAMED,
    TAG_COUNT = 256
};

enum {
    GRANULE = 32,
    SHADOW_LOCKS = 61
};

/* A granule with neither bit is fresh. */
typedef struct shadow {
    tag *tags; /* at the addresses of the device's memory */
    uint64_t *defined, *tagged;
    pthread_mutex_t *locks; /* SHADOW_LOCKS of them, in a view that several threads write through */
} shadow;

bool shadow_create(shadow *s, ascsim_error *error);
void shadow_destroy(const shadow *s);

/* An allocation comes into use, fresh, or goes out of use. */
void shadow_add(const shadow *s, uint64_t address, uint64_t bytes);
void shadow_remove(const shadow *s, uint64_t address, uint64_t bytes);

/* Makes whole pages fresh. */
void shadow_reset(const shadow *s, uint64_t address, uint64_t bytes);

static inline uint64_t shadow_word(const uint64_t *bits, uint64_t word) {
    return __atomic_load_n(&bits[word], __ATOMIC_ACQUIRE);
}

/* Whether every granule that the bytes touch is wholly defined. */
static inline bool shadow_is_plain(const shadow *s, uint64_t address, uint64_t bytes) {
    uint64_t first = address / GRANULE, last = (address + bytes - 1) / GRANULE;
    uint64_t wanted = UINT64_MAX << first % 64;
    for (uint64_t word = first / 64; word < last / 64; word++, wanted = UINT64_MAX)
        if (~shadow_word(s->defined, word) & wanted)
            return false;
    return !(~shadow_word(s->defined, last / 64) & wanted & UINT64_MAX >> (63 - last % 64));
}

/* How many of the bytes come before the first undefined one. */
uint64_t shadow_defined_bytes(const shadow *s, uint64_t address, uint64_t bytes);

/* `out` may be the tags' own place, for a view of one thread. */
void shadow_read(const shadow *s, uint64_t address, uint64_t bytes, tag *out);
void shadow_write(const shadow *s, uint64_t address, uint64_t bytes, const tag *tags);
void shadow_set(const shadow *s, uint64_t address, uint64_t bytes, tag value);

/* Takes in changes that were made in place, to whole granules that shadow_read had put there. */
void shadow_settle(const shadow *s, uint64_t address, uint64_t bytes);

/* The first tag that is not TAG_DEFINED, if there is one. */
static inline tag first_undefined(const tag *tags, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (tags[i])
            return tags[i];
    return TAG_DEFINED;
}

static inline bool all_defined(const tag *tags, size_t count) {
    uint64_t any = 0;
    for (size_t word = 0; word < count / 8; word++)
        any |= load_element(tags, 64, word);
    return !any && !first_undefined(tags + count / 8 * 8, count % 8);
}

/* How many tags at the start equal the first. */
static inline uint64_t same_tags(const tag *tags, uint64_t most) {
    uint64_t count = 0;
    while (count + 8 <= most && load_element(tags + count, 64, 0) == tags[0] * 0x0101010101010101u)
        count += 8;
    while (count < most && tags[count] == tags[0])
        count++;
    return count;
}

#endif
