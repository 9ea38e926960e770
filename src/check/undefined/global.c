/* Undefined bytes in global memory. A kernel may park them there, or overwrite them later, so they are a
 * fault only once the host reads them. */
#include "check/undefined/undefined.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_STORES = TAG_COUNT - TAG_NAMED
};

static size_t slot_at(const undefined_checker *checker, uint64_t address) {
    return (size_t)(memory_before(checker->device, address) - checker->device->allocations);
}

static global_area *area_at(const undefined_checker *checker, uint64_t address) {
    return checker->areas[slot_at(checker, address)];
}

void area_add(undefined_checker *checker, const event *e) {
    while (checker->area_count < checker->device->allocation_count)
        APPEND(checker->areas, checker->area_count);
    global_area *area = checker->areas[slot_at(checker, e->memory.address)] = NEW(global_area, 1);
    *area = (global_area){e->memory.address, e->memory.bytes, ++checker->serials, e->site};
}

void area_destroy(global_area *area) {
    if (!area)
        return;
    for (size_t i = 0; i < area->store_count; i++)
        free(area->stores[i].kernel);
    free(area->stores);
    free(area);
}

void areas_suspect_raw_stores(undefined_checker *checker) {
    for (size_t i = 0; i < checker->area_count; i++)
        if (checker->areas[i])
            checker->areas[i]->written_unseen = true;
}

/* An allocation starts as zeros, so a fresh byte that is not 0 was written through a raw pointer. */
static bool shows_raw_store(const uint8_t *contents, const tag *tags, uint64_t bytes) {
    for (uint64_t i = 0; i < bytes; i++)
        if (tags[i] == TAG_FRESH && contents[i])
            return true;
    return false;
}

bool origin_is_certain(const undefined_checker *checker, const origin *o) {
    if (!is_never_written_global(o))
        return true;
    global_area *area = NULL;
    for (size_t i = 0; i < checker->area_count; i++)
        if (checker->areas[i] && checker->areas[i]->serial == o->allocation)
            area = checker->areas[i];
    if (!area)
        return false;
    enum {
        PIECE = 64 << 10
    };
    backend *b = checker->device->backend;
    uint8_t *contents = NEW(uint8_t, 2 * PIECE), *tags = contents + PIECE;
    for (uint64_t done = 0; done < area->bytes && !area->written_unseen; done += PIECE) {
        uint64_t address = area->address + done, bytes = MIN(area->bytes - done, PIECE);
        if (shadow_is_plain(&checker->global, address, bytes))
            continue;
        shadow_read(&checker->global, address, bytes, tags);
        b->read(b, NULL, address, contents, bytes);
        area->written_unseen = !all_defined(contents, bytes) && shows_raw_store(contents, tags, bytes);
    }
    free(contents);
    return !area->written_unseen;
}

static bool is_atomic(const flow *f) {
    return f->e->kind == EVENT_UOP ? f->e->work.op->flags & UOP_ATOMIC : f->e->memory.access & SCALAR_ATOMIC;
}

/* A read beyond the slack has been reported as out of bounds. */
static tag name_fresh(const flow *f, global_area *area, uint64_t address, uint64_t bytes, const tag *tags) {
    origin_kind kind = is_atomic(f) ? ORIGIN_UNCLEARED : ORIGIN_ALLOCATION;
    if (address + bytes > area->address + round_up(area->bytes, BLOCK_BYTES))
        return TAG_DEFINED;
    if (address >= area->address + area->bytes)
        return tag_for(f->team, (origin){.kind = ORIGIN_SLACK, .site = area->site});
    if (!shows_raw_store(f->checker->device->memory + address, tags, bytes))
        return tag_for(f->team, (origin){.kind = kind, .site = area->site, .allocation = area->serial});
    area->written_unseen = true;
    return TAG_DEFINED;
}

void global_read(const flow *f, uint64_t address, uint64_t bytes, tag *out) {
    global_area *area = area_at(f->checker, address);
    uint64_t slack = area->address + area->bytes;
    shadow_read(&f->checker->global, address, bytes, out);
    for (uint64_t i = 0, count; i < bytes; i += count) {
        count = same_tags(out + i, address + i < slack ? MIN(bytes - i, slack - address - i) : bytes - i);
        if (out[i] == TAG_FRESH) {
            memset(out + i, name_fresh(f, area, address + i, count, out + i), count);
        } else if (out[i]) {
            if (!area->read_back && !is_atomic(f))
                area->read_back = true;
            memset(out + i, tag_for(f->team, area->stores[out[i] - TAG_NAMED].origin), count);
        }
    }
}

/* Once the table is full, its last entry stands for all further stores. */
static tag record_store(global_area *area, sighting store) {
    if (!area->stores)
        area->stores = NEW(sighting, MAX_STORES);
    sighting *known = area->stores, *end = known + area->store_count;
    while (known < end && !(same_site(known->site, store.site) && known->tail == store.tail &&
                            same_origin(&known->origin, &store.origin)))
        known++;
    if (known == area->stores + MAX_STORES) {
        known--;
    } else if (known == end) {
        *known = store;
        known->kernel = text_copy(store.kernel);
        if (++area->store_count == MAX_STORES)
            known->origin = (origin){ORIGIN_UNKNOWN};
    }
    known->block = MIN(known->block, store.block);
    known->last_block = MAX(known->last_block, store.block);
    area->awaits_host = true;
    return (tag)(TAG_NAMED + (known - area->stores));
}

static tag tag_of_store(flow *f, uint64_t address, tag from, tail_kind tail) {
    if (f->last_store.from != from || f->last_store.tail != tail) {
        sighting store = sighting_here(f, origin_of(f->team, from));
        store.tail = f->last_store.tail = tail;
        f->last_store.from = from;
        pthread_mutex_lock(&f->checker->stores_lock);
        f->last_store.to = record_store(area_at(f->checker, address), store);
        pthread_mutex_unlock(&f->checker->stores_lock);
    }
    return f->last_store.to;
}

void global_write(flow *f, uint64_t address, uint64_t bytes, const tag *tags, const tail_kind *tails) {
    tag stored[TAG_CHUNK];
    for (uint64_t i = 0, count; i < bytes; i += count) {
        count = same_tags(tags + i, bytes - i);
        if (tags[i])
            count = same_tags(tails + i, count);
        memset(stored + i, tags[i] ? tag_of_store(f, address, tags[i], tails[i]) : TAG_DEFINED, count);
    }
    shadow_write(&f->checker->global, address, bytes, stored);
}

/* A store that leaves more than tails undefined makes one finding, which counts them too. */
static void fold_tail(const global_area *area, tag t, remnant *remains) {
    const sighting *tail = &area->stores[t - TAG_NAMED];
    for (size_t i = 0; tail->tail && i < area->store_count; i++) {
        const sighting *store = &area->stores[i];
        remnant *whole = &remains[TAG_NAMED + i];
        if (!store->tail && whole->bytes && same_site(store->site, tail->site) &&
            same_origin(&store->origin, &tail->origin)) {
            *whole = (remnant){MIN(whole->offset, remains[t].offset), whole->bytes + remains[t].bytes};
            remains[t].bytes = 0;
        }
    }
}

/* Reports each store of which bytes remain in the range, in the order of their addresses. */
static void report_stores(const undefined_checker *checker, const global_area *area, uint64_t address,
                          uint64_t end, ascsim_site reader) {
    remnant remains[TAG_COUNT] = {0};
    tag order[TAG_COUNT], tags[TAG_CHUNK];
    size_t found = 0;
    end = MIN(end, area->address + area->bytes);
    for (; address < end; address += TAG_CHUNK) {
        uint64_t bytes = MIN(end - address, TAG_CHUNK);
        if (shadow_is_plain(&checker->global, address, bytes))
            continue;
        shadow_read(&checker->global, address, bytes, tags);
        for (uint64_t i = 0, same; i < bytes; i += same) {
            same = same_tags(tags + i, bytes - i);
            if (tags[i] >= TAG_NAMED && !remains[tags[i]].bytes) {
                remains[tags[i]].offset = address + i - area->address;
                order[found++] = tags[i];
            }
            remains[tags[i]].bytes += same;
        }
    }
    for (size_t i = 0; i < found; i++)
        fold_tail(area, order[i], remains);
    for (size_t i = 0; i < found; i++)
        if (remains[order[i]].bytes)
            verdict_stored(checker, area, &area->stores[order[i] - TAG_NAMED], reader, remains[order[i]]);
}

/* Of memory that the host shares, all counts as read after a launch, but for what has served as a workspace.
 */
void global_host_read(undefined_checker *checker, const event *e) {
    const global_area *area = area_at(checker, e->memory.address);
    bool presumed = e->memory.access & SCALAR_BARE_POINTER;
    if (area->store_count && !(presumed && area->read_back))
        report_stores(checker, area, e->memory.address, e->memory.address + e->memory.bytes,
                      presumed ? NO_SITE : e->site);
    for (size_t i = 0; i < checker->area_count; i++)
        if (checker->areas[i])
            checker->areas[i]->awaits_host = false;
}

/* If the host has read no result at all, any allocation that was no workspace may have been one. */
void area_remove(undefined_checker *checker, const event *e) {
    global_area **area = &checker->areas[slot_at(checker, e->memory.address)];
    if ((*area)->awaits_host && !(*area)->read_back)
        report_stores(checker, *area, (*area)->address, UINT64_MAX, NO_SITE);
    area_destroy(*area);
    *area = NULL;
}
