#include "runtime/core.h"
#include "runtime/fiber.h"

#include <stdlib.h>
#include <string.h>
#include <unwind.h>

enum {
    SEEN_BITS = 1 << 15,
    LATEST_VALUES = 128,
    SAMPLES = 8
};

struct poll_history {
    uint64_t seen[SEEN_BITS / 64]; /* a Bloom filter of polls, emptied when it is a quarter full */
    uint32_t seen_count;
    struct {
        uint64_t address, value;
    } latest[LATEST_VALUES];
};

static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15u;
    return hash ^ hash >> 32;
}

uint64_t fingerprint(const void *data, size_t bytes) {
    uint64_t hash = 0;
    for (size_t done = 0; done < bytes; done += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, (const char *)data + done, MIN(bytes - done, sizeof word));
        hash = mix(hash, word);
    }
    return hash;
}

static bool is_news(poll_history *history, const poll_read *read, uint64_t key) {
    size_t slot = mix(0, read->address) % LATEST_VALUES;
    bool changed =
        history->latest[slot].address == read->address && history->latest[slot].value != read->value;
    history->latest[slot].address = read->address;
    history->latest[slot].value = read->value;

    uint64_t *word = &history->seen[key / 64 % COUNT_OF(history->seen)], bit = (uint64_t)1 << key % 64;
    if (*word & bit)
        return changed;
    if (++history->seen_count % (SEEN_BITS / 4) == 0)
        memset(history->seen, 0, sizeof history->seen);
    *word |= bit;
    return true;
}

/* The registers that a call preserves, by their DWARF numbers. */
#if defined(__x86_64__)
static const int kept_registers[] = {3, 6, 12, 13, 14, 15, -1};
#elif defined(__aarch64__)
static const int kept_registers[] = {19, 20, 21, 22, 23, 24, 25, 26, 27, 28,
                                     29, 72, 73, 74, 75, 76, 77, 78, 79, -1};
#else
static const int kept_registers[] = {-1};
#endif

typedef struct caller_search {
    uintptr_t frame, stack; /* `stack` is where the kernel's own frames start, once found */
    uint64_t hash;
} caller_search;

static _Unwind_Reason_Code find_caller(struct _Unwind_Context *context, void *argument) {
    caller_search *search = argument;
    if (_Unwind_GetCFA(context) <= search->frame)
        return _URC_NO_REASON;
    search->stack = _Unwind_GetCFA(context);
    search->hash = _Unwind_GetIP(context);
    for (const int *number = kept_registers; *number >= 0; number++)
        search->hash = mix(search->hash, _Unwind_GetGR(context, *number));
    return _URC_END_OF_STACK;
}

__attribute__((no_sanitize_address)) static uint64_t hash_stack(const core *c, const uint64_t *word) {
    uint64_t hash = 0;
    for (; (const void *)word < fiber_stack_end(c->fiber); word++)
        hash = mix(hash, *word);
    return hash;
}

/* Hashes the kernel's registers, stack and UB. Returns false if they cannot be found. */
static bool hash_state(core *c, const void *frame, uint64_t *hash) {
    caller_search search = {.frame = (uintptr_t)frame};
    _Unwind_Backtrace(find_caller, &search);
    if (!search.stack || kept_registers[0] < 0)
        return false;
    *hash = mix(mix(search.hash, c->poll.clock_reads), hash_stack(c, (const uint64_t *)search.stack));
    uint32_t bytes = c->profile->buffer_bytes[ASCSIM_UB];
    void *ub = new_array(bytes, 1);
    c->device->backend->read(c->device->backend, c, c->base[ASCSIM_UB], ub, bytes);
    *hash = mix(*hash, fingerprint(ub, bytes));
    free(ub);
    return true;
}

static void take_sample(core *c, const void *frame, uint64_t key) {
    poll_state *poll = &c->poll;
    uint64_t hash;
    if (poll->has_sample && key != poll->sample_key)
        return;
    if (!hash_state(c, frame, &hash)) {
        poll->samples_left = 0;
    } else if (poll->has_sample) {
        poll->repeats = hash == poll->sample;
        poll->samples_left = poll->repeats ? 0 : poll->samples_left - 1;
    } else {
        poll->has_sample = true;
        poll->sample = hash;
        poll->sample_key = key;
    }
}

void core_poll(core *c, const poll_read *read) {
    poll_state *poll = &c->poll;
    if (UNLIKELY(!poll->history))
        poll->history = NEW(poll_history, 1);
    uint64_t key = mix(mix(mix(0, read->address), read->value), read->previous);
    if (is_news(poll->history, read, key)) {
        poll_news(poll);
        return;
    }
    if (UNLIKELY(poll->samples_left))
        take_sample(c, read->frame, key);
    if (++poll->stale >= POLL_SLICE + poll->patience) {
        poll->site = read->site;
        poll->address = read->address;
        poll->stale = 0;
        core_yield(c, CORE_POLLING);
    }
}

/* The first tick of a turn may come before the core has looked at memory again, so it does not count. */
void core_tick(core *c, const void *saved) {
    poll_state *poll = &c->poll;
    bool counts = poll->ticked && poll->tick_instructions == c->instructions;
    if (poll->tick_instructions != c->instructions)
        poll->tick_count = 0;
    poll->tick_instructions = c->instructions;
    poll->ticked = true;
    if (!counts)
        return;
    uint64_t state = hash_stack(c, saved);
    for (uint32_t i = 0; i < MIN(poll->tick_count, TICK_STATES); i++)
        if (poll->tick_states[i] == state) {
            poll->repeats = true;
            poll->site = NO_SITE;
            poll->address = 0;
            poll->spins++;
            core_yield(c, CORE_POLLING);
            return;
        }
    poll->tick_states[poll->tick_count++ % TICK_STATES] = state;
    poll_news(poll);
}

void poll_examine(poll_state *poll) {
    poll->samples_left = SAMPLES;
    poll->has_sample = poll->repeats = false;
}

void poll_reset(poll_state *poll) {
    free(poll->history);
    *poll = (poll_state){0};
}
