#include "check/races/history.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_CAPACITY = 32,
    LOCAL_CAPACITY = 4096,
    GLOBAL_CAPACITY = 256 /* a stream through global memory never repeats, so it fills any history */
};

static bool contains(const shape *outer, const shape *inner) {
    return !outer->dims && outer->first <= inner->first && inner->end <= outer->end;
}

uint64_t access_common_byte(const memory_access *a, const memory_access *b) {
    /* Of an upper bound, only this is sure: some byte of it is touched. */
    if ((a->traits & TRAIT_APPROXIMATE &&
         (b->traits & TRAIT_APPROXIMATE || !contains(&b->bytes, &a->bytes))) ||
        (b->traits & TRAIT_APPROXIMATE && !contains(&a->bytes, &b->bytes)))
        return NO_BYTE;
    return shape_common_byte(&a->bytes, &b->bytes);
}

/* Marks the entries that a later one repeats, by a time of 0, and returns how many others there are. */
static uint32_t mark_repeats(history *h) {
    uint16_t later[2 * LOCAL_CAPACITY];
    uint32_t slots = 2 * h->capacity, distinct = 0;
    memset(later, 0, slots * sizeof *later);
    for (uint32_t i = h->count; i-- > 0;) {
        memory_access *a = &h->entries[i].access;
        uint16_t *slot = &later[spread(a->bytes.first + (a->bytes.end << 20) + a->site.line) & (slots - 1)];
        const memory_access *other = *slot ? &h->entries[*slot - 1].access : NULL;
        if (other && same_origin(a, other) && shape_equal(&a->bytes, &other->bytes)) {
            a->time = 0;
        } else {
            *slot = (uint16_t)(i + 1);
            distinct++;
        }
    }
    return distinct;
}

void history_make_room(history *h, ascsim_space space) {
    uint32_t limit = space == ASCSIM_GM ? GLOBAL_CAPACITY : LOCAL_CAPACITY;
    uint32_t distinct = mark_repeats(h), kept = 0;
    uint32_t surplus = distinct > limit / 2 ? distinct - limit / 2 : 0;
    for (uint32_t i = 0; i < h->count; i++) {
        if (!h->entries[i].access.time)
            continue;
        if (surplus) {
            surplus--;
            continue;
        }
        access_copy(&h->entries[kept].access, &h->entries[i].access);
        history_enclose(h, kept++, &h->entries[i].access);
    }
    h->count = kept;
    if (h->capacity < limit && kept >= h->capacity / 4) {
        h->capacity = MAX(2 * h->capacity, FIRST_CAPACITY);
        h->entries = must(reallocarray(h->entries, h->capacity, sizeof *h->entries));
    }
}

void history_add_joined(history *h, const memory_access *a, uint64_t sealed) {
    memory_access *last = h->latest > sealed ? &h->entries[h->count - 1].access : NULL;
    if (last && same_origin(last, a) &&
        (shape_extend(&last->bytes, &a->bytes) ||
         (!last->bytes.dims && shape_pair(&last->bytes, &a->bytes)))) {
        last->time = a->time;
        history_enclose(h, h->count - 1, last);
    } else {
        history_add(h, a);
    }
}

const memory_access *history_previous(const history *h, uint32_t *cursor, uint64_t finished,
                                      const shape *bytes) {
    while (*cursor) {
        const history_entry *e = &h->entries[--*cursor];
        if (e->access.time <= finished)
            break;
        if (bytes->end <= e->group_first || e->group_end <= bytes->first)
            *cursor -= *cursor % HISTORY_GROUP;
        else if (bytes->first < e->access.bytes.end && e->access.bytes.first < bytes->end)
            return &e->access;
    }
    return NULL;
}
