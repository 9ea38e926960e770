/* Whether all blocks of a launch do exactly the same work. If so they write the same values, and the order of
 * their writes does not matter. Each block keeps a digest of its work until two digests differ. */
#include "check/races/races.h"

#include <string.h>

static likeness *likeness_of(const watched_core *w) {
    return &w->checker->likeness[w->core->kind == ASCSIM_CORE_CUBE];
}

static void mix(watched_core *w, uint64_t word) {
    w->digest = (w->digest ^ w->digest >> 29 ^ word) * 0x9E3779B97F4A7C15u;
}

void likeness_note_uop(watched_core *w, const event *e) {
    if (likeness_of(w)->differs)
        return;
    const uop *op = e->work.op;
    mix(w, (uint64_t)e->site.line << 32 | (uint64_t)op->flags << 16 | op->kind);
    for (const region *r = e->work.regions; r < e->work.regions + e->work.region_count; r++)
        mix(w, r->address - w->core->base[e->work.operands[r->operand].space]);
    for (size_t offset = sizeof *op; offset < op->size; offset += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, (const uint8_t *)op + offset, sizeof word);
        mix(w, word);
    }
}

void likeness_note_scalar_store(watched_core *w) {
    if (!likeness_of(w)->differs)
        likeness_of(w)->differs = true;
}

void likeness_end_block(watched_core *w) {
    likeness *l = likeness_of(w);
    uint64_t known = 0, digest = w->digest | 1;
    if (!atomic_compare_exchange_strong(&l->digest, &known, digest) && known != digest)
        l->differs = true;
    w->digest = 0;
}

bool likeness_excuses(const race_checker *checker, const clash *x) {
    const watched_core *a = checker->running[x->blamed.core_index],
                       *b = checker->running[x->other.core_index];
    memory_access other = x->other.access;
    other.block = x->blamed.access.block;
    return likeness_of(a) == likeness_of(b) && !likeness_of(a)->differs && other.traits & TRAIT_WRITE &&
           same_origin(&x->blamed.access, &other);
}

void likeness_reset(race_checker *checker) {
    for (size_t i = 0; i < COUNT_OF(checker->likeness); i++) {
        checker->likeness[i].digest = 0;
        checker->likeness[i].differs = checker->core_count == 1;
    }
}
