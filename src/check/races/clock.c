#include "check/races/clock.h"

#include "base/base.h"

#include <stdlib.h>
#include <string.h>

void knowledge_drop(knowledge *k) {
    if (k && atomic_fetch_sub_explicit(&k->references, 1, memory_order_acq_rel) == 1)
        free(k);
}

uint64_t knowledge_digest(knowledge *k) {
    uint64_t digest = k ? atomic_load(&k->digest) : 0;
    if (!k || digest)
        return digest;
    for (uint32_t c = 0; c < k->cores; c++)
        for (int pipe = 0; pipe < ASCSIM_PIPE_COUNT; pipe++)
            digest = (digest ^ digest >> 29 ^ k->done[c][pipe]) * 0x9E3779B97F4A7C15u + 1;
    atomic_store(&k->digest, digest | 1);
    return digest | 1;
}

void knowledge_assign(knowledge **place, knowledge *k) {
    if (*place == k)
        return;
    knowledge_drop(*place);
    *place = knowledge_share(k);
}

/* Gives `*place` a copy that nobody shares. */
static knowledge *writable(knowledge **place, uint32_t cores) {
    knowledge *old = *place;
    if (old && old->references == 1) {
        atomic_store_explicit(&old->digest, 0, memory_order_relaxed);
        return old;
    }
    knowledge *k = new_array(1, sizeof *k + cores * sizeof k->done[0]);
    k->references = 1;
    k->cores = cores;
    if (old)
        memcpy(k->done, old->done, cores * sizeof k->done[0]);
    knowledge_drop(old);
    return *place = k;
}

static bool covers(const knowledge *a, const knowledge *b) {
    if (!a || !b || a == b)
        return !b || a == b;
    /* Times stay below 2^63, so a difference has its top bit set exactly where `a` is behind. */
    uint64_t behind = 0;
    for (uint32_t c = 0; c < a->cores && !(behind >> 63); c++)
        for (int pipe = 0; pipe < ASCSIM_PIPE_COUNT; pipe++)
            behind |= a->done[c][pipe] - b->done[c][pipe];
    return !(behind >> 63);
}

static inline void raise_to(uint64_t *done, const uint64_t *other) {
#pragma GCC unroll 8
    for (int pipe = 0; pipe < ASCSIM_PIPE_COUNT; pipe++)
        done[pipe] = MAX(done[pipe], other[pipe]);
}

void knowledge_join(knowledge **place, knowledge *k) {
    /* To go on sharing is worth a comparison. One that is not shared is simply raised. */
    bool shared = !*place || (*place)->references > 1;
    if (!k || (shared && covers(*place, k)))
        return;
    if (shared && covers(k, *place)) {
        knowledge_assign(place, k);
        return;
    }
    knowledge *sum = writable(place, k->cores);
    for (uint32_t c = 0; c < k->cores; c++)
        raise_to(sum->done[c], k->done[c]);
}

void knowledge_learn(knowledge **place, const vector_clock *clock, uint32_t owner, uint32_t cores) {
    knowledge_join(place, clock->others);
    raise_to(writable(place, cores)->done[owner], clock->done);
}
