/* Accesses, and the recent ones of one pipe in the order of their issue. */
#ifndef CHECK_RACES_HISTORY_H
#define CHECK_RACES_HISTORY_H

#include "base/base.h"
#include "check/races/shape.h"

typedef enum access_trait {
    TRAIT_WRITE = 1 << 0,
    TRAIT_ATOMIC = 1 << 1,
    TRAIT_BY_HAND = 1 << 2, /* the vendor's compiler adds no ordering for it */
    TRAIT_APPROXIMATE = 1 << 3,
    TRAIT_SELF_ORDERING = 1 << 4,
    TRAIT_UNIT_WAITS = 1 << 5, /* unitFlag 2 or 3 */
    TRAIT_UNIT_FLIPS = 1 << 6, /* unitFlag 3 */
    /* Hand-overs through words in global memory. */
    TRAIT_FLAG_WORD = 1 << 7,  /* a write of a few integers */
    TRAIT_HANDS_OVER = 1 << 8, /* such a write that follows a finished store */
    TRAIT_MAY_POLL = 1 << 9,   /* a scalar read of an integer that is not in the cache yet */
    TRAIT_POLLS = 1 << 10,     /* a read of integers that takes care to see fresh values */
    TRAITS_OF_POLLS = TRAIT_MAY_POLL | TRAIT_POLLS,
    /* The scalar cache. */
    TRAIT_WRITE_BACK = 1 << 11, /* the stored bytes of a line, from the store until they reach memory */
    TRAIT_UNCLEANED = 1 << 12,  /* such bytes that were not cleaned before the core signalled or ended */
    TRAIT_WHOLE_LINE = 1 << 13, /* a dirty line, which undoes other writes made since it was loaded */
    TRAIT_OLD_COPY = 1 << 14    /* a read that the cache serves, as of when the line was loaded */
} access_trait;

typedef struct memory_access {
    uint64_t time;
    ascsim_site site;
    const char *name;
    uint16_t block, traits;
    uint16_t fill; /* for a fill, a digest of its pattern that is not 0 */
    uint8_t pipe, space;
    shape bytes;
} memory_access;

/* A hash for tables. */
static inline uint32_t spread(uint64_t key) {
    return (uint32_t)((key ^ key >> 32) * 0x9E3779B97F4A7C15u >> 32);
}

/* Most accesses have no loops, and so are copied in half the bytes. */
static inline void access_copy(memory_access *to, const memory_access *from) {
    to->time = from->time;
    to->site.file = from->site.file;
    to->site.line = from->site.line;
    to->name = from->name;
    to->block = from->block;
    to->traits = from->traits;
    to->fill = from->fill;
    to->pipe = from->pipe;
    to->space = from->space;
    if (from->bytes.dims)
        to->bytes = from->bytes;
    else
        shape_set_range(&to->bytes, from->bytes.first, from->bytes.run);
}

/* Whether two accesses come from the same call in the same block, in the same role. */
static inline bool same_origin(const memory_access *a, const memory_access *b) {
    return a->site.line == b->site.line && a->site.file == b->site.file && a->name == b->name &&
           a->traits == b->traits && a->pipe == b->pipe && a->block == b->block && a->fill == b->fill;
}

static inline bool is_write(const memory_access *a) {
    return a->traits & (TRAIT_WRITE | TRAIT_WHOLE_LINE);
}

/* Two such fills leave the same bytes in any order, as when all cores clear one output. */
static inline bool fill_alike(const memory_access *a, const memory_access *b) {
    return a->fill && a->fill == b->fill;
}

/* The lowest byte that both are sure to touch, or NO_BYTE. */
uint64_t access_common_byte(const memory_access *a, const memory_access *b);

enum {
    HISTORY_GROUP = 16
};

typedef struct history_entry {
    uint64_t group_first, group_end; /* around the entries from the start of its group up to itself */
    memory_access access;
} history_entry;

/* Of equal accesses only the latest is kept, and of different ones a bounded number: far more than the queue
 * of a pipe holds, so the older ones have finished. */
typedef struct history {
    history_entry *entries;
    uint32_t count, capacity;
    uint64_t latest, first, end; /* the time of the last entry, and the range around all of them */
} history;

void history_make_room(history *h, ascsim_space space);

/* Brings the ranges up to date with entry `index`, which is the last and holds `a`. */
static inline void history_enclose(history *h, uint32_t index, const memory_access *a) {
    history_entry *e = &h->entries[index];
    uint64_t first = a->bytes.first, end = a->bytes.end;
    e->group_first = index % HISTORY_GROUP ? MIN(e[-1].group_first, first) : first;
    e->group_end = index % HISTORY_GROUP ? MAX(e[-1].group_end, end) : end;
    h->first = index ? MIN(h->first, first) : first;
    h->end = index ? MAX(h->end, end) : end;
    h->latest = a->time;
}

static inline void history_add(history *h, const memory_access *a) {
    if (UNLIKELY(h->count == h->capacity))
        history_make_room(h, (ascsim_space)a->space);
    access_copy(&h->entries[h->count].access, a);
    history_enclose(h, h->count++, a);
}

/* As history_add, but joins `a` to the last entry if that is later than `sealed` and they fit together. */
void history_add_joined(history *h, const memory_access *a, uint64_t sealed);

static inline void history_clear(history *h) {
    h->count = 0;
    h->latest = 0;
}

/* False if history_previous would find nothing. */
static inline bool history_may_meet(const history *h, uint64_t finished, const shape *bytes) {
    return h->latest > finished && bytes->first < h->end && h->first < bytes->end;
}

/* The next access below `*cursor` that is later than `finished` and whose range meets that of `bytes`, or
 * NULL. Start the cursor at `count`. */
const memory_access *history_previous(const history *h, uint32_t *cursor, uint64_t finished,
                                      const shape *bytes);

#endif
