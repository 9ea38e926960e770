/* The scalar pipe's cache of global memory: private to a core, written back by whole lines, and unaware of
 * copies and of other cores. */
#include "check/races/races.h"

enum {
    CACHE_SLOTS = 256,
    FEW_LINES = 16
};

/* The latest call that did something to a line. */
typedef struct line_use {
    uint64_t time;
    ascsim_site site;
    const char *name;
    uint16_t traits;
    uint8_t pipe;
} line_use;

typedef struct cache_line {
    uint64_t address; /* 0 in an empty slot */
    uint64_t dirty,
        outdated; /* bytes as bits: stored here, and overwritten in memory by this core's copies */
    knowledge *at_load, *at_store;
    line_use store, overwrite;
} cache_line;

struct scalar_cache {
    cache_line lines[CACHE_SLOTS];
    uint32_t used, dirty;
    uint64_t first, end;                 /* around every line that is in use */
    uint64_t cleaned_first, cleaned_end; /* what the last clean emptied */
    uint64_t last_load_time, last_load_address;
    uint64_t run_first, run_end; /* the latest stores that follow one another */
};

static cache_line *slot_of(scalar_cache *cache, uint64_t address) {
    return &cache->lines[spread(address / CACHE_LINE) % CACHE_SLOTS];
}

static uint64_t line_start(uint64_t address) {
    return address / CACHE_LINE * CACHE_LINE;
}

/* The bytes of the line from `address` on, `bytes` of them at most, as bits. */
static uint64_t byte_bits(uint64_t address, uint64_t bytes) {
    return (bytes < 64 ? ((uint64_t)1 << bytes) - 1 : UINT64_MAX) << address % CACHE_LINE;
}

static line_use use_of(const memory_access *a) {
    return (line_use){a->time, a->site, a->name, a->traits, a->pipe};
}

static memory_access access_of(const watched_core *w, line_use use, uint64_t address, uint64_t bytes) {
    memory_access a = {use.time,   use.site, use.name, (uint16_t)w->core->block,
                       use.traits, 0,        use.pipe, ASCSIM_GM};
    shape_set_range(&a.bytes, address, bytes);
    return a;
}

/* Takes the lowest run of bytes out of `*bits`. */
static memory_access next_stored_run(const watched_core *w, const cache_line *line, uint64_t *bits) {
    int start = __builtin_ctzll(*bits);
    uint64_t rest = *bits & (*bits + ((uint64_t)1 << start));
    memory_access run = access_of(w, line->store, line->address + start, __builtin_popcountll(*bits ^ rest));
    *bits = rest;
    return run;
}

static void write_back(watched_core *w, cache_line *line, bool cleaned) {
    if (!cleaned || line->store.time <= w->signalled) {
        line->store.time = ++w->now;
        line->store.traits = TRAIT_WRITE | TRAIT_UNCLEANED;
    }
    line->store.traits |= TRAIT_WRITE_BACK;
    for (uint64_t bits = line->dirty; bits;) {
        memory_access run = next_stored_run(w, line, &bits);
        ledger_add(w, &run, line->at_store);
    }
    memory_access whole = access_of(w, line->store, line->address, CACHE_LINE);
    whole.traits = TRAIT_WHOLE_LINE;
    ledger_add(w, &whole, line->at_load);
    w->cache->dirty--;
}

static void evict(watched_core *w, cache_line *line, bool cleaned) {
    if (!line->address)
        return;
    if (line->dirty)
        write_back(w, line, cleaned);
    knowledge_assign(&line->at_load, NULL);
    knowledge_assign(&line->at_store, NULL);
    line->address = line->dirty = line->outdated = 0;
    w->cache->used--;
}

static void load(watched_core *w, cache_line *line, uint64_t address) {
    scalar_cache *cache = w->cache;
    evict(w, line, true);
    line->address = address;
    line->at_load = knowledge_share(w->clocks[ASCSIM_PIPE_S].others);
    cache->first = cache->used ? MIN(cache->first, address) : address;
    cache->end = cache->used ? MAX(cache->end, address + CACHE_LINE) : address + CACHE_LINE;
    cache->used++;
}

static void report_outdated(watched_core *w, const cache_line *line, const memory_access *a, uint64_t bits) {
    memory_access overwrite = access_of(w, line->overwrite, line->address, CACHE_LINE);
    explain_own_cache(w, a, &overwrite, line->address + __builtin_ctzll(bits));
}

/* An integer that comes straight from memory may be a flag word. After a clean it is taken for one. */
static void note_fresh_read(watched_core *w, memory_access *a) {
    scalar_cache *cache = w->cache;
    uint64_t address = a->bytes.first;
    bool after_clean = cache->cleaned_first <= address && address < cache->cleaned_end;
    a->traits |= after_clean ? TRAIT_POLLS : TRAIT_MAY_POLL;
    w->pending_poll = (poll){address, a->bytes.end, after_clean};
    if (after_clean && cache->last_load_address == address)
        ledger_mark_polls(w, cache->last_load_time, address);
    cache->last_load_time = a->time;
    cache->last_load_address = address;
}

static void read_line(watched_core *w, cache_line *line, memory_access *a) {
    knowledge *known = w->clocks[ASCSIM_PIPE_S].others;
    uint64_t bits = byte_bits(a->bytes.first, a->bytes.run) & ~line->dirty;
    if (bits & line->outdated)
        report_outdated(w, line, a, bits & line->outdated);
    ledger_add(w, a, known);
    if (bits && line->at_load != known) {
        a->traits |= TRAIT_OLD_COPY;
        ledger_add(w, a, line->at_load);
    }
}

static void store_to_line(watched_core *w, cache_line *line, memory_access *a, bool integer) {
    scalar_cache *cache = w->cache;
    uint64_t bits = byte_bits(a->bytes.first, a->bytes.run);
    if (line->outdated & ~bits & ~line->dirty)
        report_outdated(w, line, a, line->outdated & ~bits & ~line->dirty);
    if (!line->dirty) {
        memory_access whole = access_of(w, use_of(a), line->address, CACHE_LINE);
        const memory_access *copy = pipes_unfinished_write(w, &whole);
        if (copy && w->reported != a->time)
            explain_own_cache(w, a, copy, access_common_byte(&whole, copy));
        cache->dirty++;
    }
    /* Stores that run on through an array, with no clean between, are data and not flags. */
    if (a->bytes.first != cache->run_end)
        cache->run_first = a->bytes.first;
    cache->run_end = a->bytes.end;
    if (integer && cache->run_end - cache->run_first <= FLAG_WORD_BYTES)
        polls_publish(w, a);
    line->dirty |= bits;
    line->store = use_of(a);
    knowledge_assign(&line->at_store, w->clocks[ASCSIM_PIPE_S].others);
}

static scalar_cache *cache_of(watched_core *w) {
    if (UNLIKELY(!w->cache))
        w->cache = NEW(scalar_cache, 1);
    return w->cache;
}

static void access_line(watched_core *w, memory_access *a, bool integer) {
    uint64_t address = line_start(a->bytes.first);
    cache_line *line = slot_of(cache_of(w), address);
    bool missed = line->address != address;
    if (missed)
        load(w, line, address);
    if (a->traits & TRAIT_WRITE) {
        store_to_line(w, line, a, integer);
        return;
    }
    if (missed && integer)
        note_fresh_read(w, a);
    read_line(w, line, a);
}

void cache_access(watched_core *w, memory_access *a, bool integer) {
    uint16_t traits = a->traits;
    for (uint64_t first = a->bytes.first, end = a->bytes.end; first < end; first = a->bytes.end) {
        shape_set_range(&a->bytes, first, MIN(end, line_start(first) + CACHE_LINE) - first);
        a->traits = traits;
        access_line(w, a, integer);
    }
}

static void check_line(watched_core *w, cache_line *line, const memory_access *a) {
    if (a->traits & TRAIT_WRITE) {
        memory_access whole = access_of(w, line->store, line->address, CACHE_LINE);
        uint64_t address = access_common_byte(a, &whole);
        if (address == NO_BYTE)
            return;
        if (line->dirty) {
            explain_own_cache(w, a, &whole, address);
            return;
        }
        uint64_t run_end =
            a->bytes.dims ? address + (address == line->address ? 1 : a->bytes.run) : a->bytes.end;
        line->outdated |= byte_bits(address, run_end - address);
        line->overwrite = use_of(a);
        return;
    }
    for (uint64_t bits = line->dirty; bits;) {
        memory_access run = next_stored_run(w, line, &bits);
        uint64_t address = access_common_byte(a, &run);
        if (address != NO_BYTE) {
            explain_own_cache(w, a, &run, address);
            return;
        }
    }
}

typedef void line_visitor(watched_core *w, cache_line *line, const memory_access *a);

/* Visits the cached lines that lie in the range of `a`. */
static void visit_lines(watched_core *w, const memory_access *a, line_visitor *visit) {
    scalar_cache *cache = w->cache;
    uint64_t first = MAX(line_start(a->bytes.first), cache->first), end = MIN(a->bytes.end, cache->end);
    if (end <= first + FEW_LINES * CACHE_LINE) {
        for (uint64_t address = first; address < end; address += CACHE_LINE)
            if (slot_of(cache, address)->address == address)
                visit(w, slot_of(cache, address), a);
        return;
    }
    for (cache_line *line = cache->lines; cache->used && line < cache->lines + CACHE_SLOTS; line++)
        if (first <= line->address && line->address < end)
            visit(w, line, a);
}

void cache_check_transfer(watched_core *w, const memory_access *a) {
    if (w->cache && (a->traits & TRAIT_WRITE ? w->cache->used : w->cache->dirty))
        visit_lines(w, a, check_line);
}

static void clean_line(watched_core *w, cache_line *line, const memory_access *clean) {
    (void)clean;
    evict(w, line, true);
}

void cache_clean(watched_core *w, const event *e) {
    scalar_cache *cache = cache_of(w);
    uint64_t bytes = e->memory.bytes, address = bytes ? e->memory.address : 0;
    memory_access clean = access_of(w, (line_use){++w->now}, address, bytes ? bytes : DEVICE_MEMORY_BYTES);
    /* Cleaning a line that no call has touched suggests a flag word behind a plain pointer. */
    if (bytes && bytes <= CACHE_LINE && slot_of(cache, address)->address != line_start(address)) {
        memory_access word = access_of(w, use_of(&clean), address, 1);
        polls_publish(w, &word);
        w->pending_poll = (poll){address, address + 1, .sure = true};
    }
    visit_lines(w, &clean, clean_line);
    cache->cleaned_first = line_start(address);
    cache->cleaned_end = round_up(clean.bytes.end, CACHE_LINE);
    cache->run_end = 0;
}

void cache_refresh(watched_core *w, uint64_t address) {
    cache_line *line = w->cache ? slot_of(w->cache, address) : NULL;
    if (line && line->address == line_start(address))
        knowledge_assign(&line->at_load, w->clocks[ASCSIM_PIPE_S].others);
}

void cache_end_block(watched_core *w) {
    scalar_cache *cache = w->cache;
    if (!cache)
        return;
    for (cache_line *line = cache->lines; cache->used; line++)
        evict(w, line, false);
    cache->cleaned_end = cache->run_end = 0;
}
