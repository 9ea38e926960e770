/* TPipe, TBufPool, TBuf and LocalMemAllocator: handing out on-chip addresses. */
#include "isa/sync/buffers.h"

enum {
    TPIPE_BUFFERS = 64,
    MAX_SLOTS = 4096
};

static core *begin(instruction *in, ascsim_site at, const char *name) {
    isa_begin(in, at, name, API_EVERYWHERE, ASCSIM_CORE_BOTH, ASCSIM_PIPE_S);
    return in->core;
}

static bool primes_flags(const core *c) {
    return c->profile->tpipe_primes_m_mte1 && (c->kind & ASCSIM_CORE_CUBE);
}

static void rewind_pool(const core *c, ascsim_pool *pool) {
    pool->buffers = 0;
    for (int space = 0; space < ASCSIM_SPACE_COUNT; space++) {
        pool->next[space] = pool->start[space];
        if (pool->is_tpipe)
            pool->end[space] = c->profile->buffer_bytes[space];
    }
}

static void release_buffers(const instruction *in, const ascsim_pool *pool) {
    sync_state *s = &in->core->isa.sync;
    if (!pool->buffers)
        return;
    buffers_report_leftovers(in->core, pool->serial);
    for (buffer_slot *slot = s->slots; slot < s->slots + s->slot_count; slot++)
        if (slot->pool == pool->serial) {
            slot_await(in->core, in->site, in->name, slot);
            slot->pool = 0;
        }
}

void ascsim_tpipe_open(ascsim_site at, ascsim_pool *tpipe) {
    instruction in;
    core *c = begin(&in, at, "TPipe");
    sync_state *s = &c->isa.sync;
    ascsim_tpipe_close(at, tpipe, false);
    *tpipe = (ascsim_pool){
        .serial = ++s->serials, .max_buffers = TPIPE_BUFFERS, .is_tpipe = true, .is_open = true};
    rewind_pool(c, tpipe);
    s->tpipe = tpipe;
    if (!primes_flags(c))
        return;
    for (uint32_t id = 0; !s->primed && id < PRIMED_FLAGS; id++) {
        flag_pair_of(c, ASCSIM_PIPE_M, ASCSIM_PIPE_MTE1)->reserved |= 1u << id;
        flag_set(c, at, in.name, ASCSIM_PIPE_M, ASCSIM_PIPE_MTE1, id);
    }
    s->primed++;
}

void ascsim_tpipe_close(ascsim_site at, ascsim_pool *tpipe, bool barrier) {
    instruction in;
    core *c = begin(&in, at, "TPipe's Destroy");
    sync_state *s = &c->isa.sync;
    if (!tpipe->is_open)
        return;
    tpipe->is_open = false;
    release_buffers(&in, tpipe);
    if (s->primed && --s->primed == 0)
        for (uint32_t id = 0; id < PRIMED_FLAGS; id++) {
            flag_wait(c, at, in.name, ASCSIM_PIPE_M, ASCSIM_PIPE_MTE1, id);
            flag_pair_of(c, ASCSIM_PIPE_M, ASCSIM_PIPE_MTE1)->reserved &= ~(uint64_t)(1u << id);
        }
    if (barrier)
        pipes_barrier(c, at, in.name, ASCSIM_PIPE_ALL);
    if (barrier && c->profile->tpipe_cleans_cache)
        NOTIFY(c->device, EVENT_CACHE_CLEAN, .core = c, .site = at, .name = in.name);
}

ascsim_pool *ascsim_this_tpipe(void) {
    return this_core(NO_SITE)->isa.sync.tpipe;
}

void ascsim_pool_reset(ascsim_site at, ascsim_pool *pool) {
    instruction in;
    core *c = begin(&in, at, "Reset");
    release_buffers(&in, pool);
    rewind_pool(c, pool);
    if (!pool->is_tpipe)
        return;
    ascsim_init_soc_state(at);
    for (size_t i = 0; i < COUNT_OF(c->isa.sync.flags); i++)
        c->isa.sync.flags[i].reserved = c->isa.sync.flags[i].queued;
    if (c->isa.sync.primed)
        flag_pair_of(c, ASCSIM_PIPE_M, ASCSIM_PIPE_MTE1)->reserved |= (1u << PRIMED_FLAGS) - 1;
}

static __attribute__((noreturn)) void overflow(const instruction *in, const ascsim_pool *pool,
                                               ascsim_space space, uint64_t bytes) {
    core *c = in->core;
    uint32_t used = pool->next[space] - pool->start[space], size = pool->end[space] - pool->start[space];
    finding *f = report_fault(c, RULE_BUFFER_OVERFLOW, in->site,
                              "%s needs %" PRIu64
                              " bytes of %s, but only %u of the %u %s%s are free: %" PRIu64 " too many",
                              in->name, bytes, ascsim_space_name(space), size - used, size,
                              pool->is_tpipe ? "on " : "in its TBufPool",
                              pool->is_tpipe ? c->profile->id : "", used + bytes - size);
    finding_help(f, "use smaller tiles or fewer buffers, or share memory through a TBufPool");
    core_abort(c);
}

static void require_room(const instruction *in, const ascsim_pool *pool, ascsim_space space, uint64_t bytes) {
    if (!pool || !pool->serial)
        isa_fault(in, RULE_QUEUE_MISUSE, "%s: %s", in->name,
                  pool ? "this TBufPool has no memory; give it some with InitBufPool" : "there is no TPipe");
    if (bytes > pool->end[space] - pool->next[space])
        overflow(in, pool, space, bytes);
}

static uint64_t whole_blocks(const instruction *in, int64_t bytes) {
    isa_require_range(in, "len", bytes, 0, UINT32_MAX);
    return round_up((uint64_t)bytes, BLOCK_BYTES);
}

static uint32_t take_bytes(const instruction *in, ascsim_pool *pool, ascsim_space space, uint64_t bytes) {
    sync_state *s = &in->core->isa.sync;
    if (pool && pool->is_tpipe && pool->next[space] < s->arrays_end[space])
        pool->next[space] = MIN((uint32_t)round_up(s->arrays_end[space], BLOCK_BYTES), pool->end[space]);
    require_room(in, pool, space, bytes);
    pool->next[space] += (uint32_t)bytes;
    s->pools_end[space] = MAX(s->pools_end[space], pool->next[space]);
    return pool->next[space] - (uint32_t)bytes;
}

/* TSCM buffers grow down from the end of L1, with a set for each vector core unless they share one. */
static uint32_t take_tscm_bytes(const instruction *in, ascsim_pool *pool, uint64_t bytes, bool shared) {
    uint32_t sets = shared ? 1 : in->core->sub_blocks;
    require_room(in, pool, ASCSIM_L1, bytes * sets);
    pool->end[ASCSIM_L1] -= (uint32_t)bytes * sets;
    return pool->end[ASCSIM_L1] + (shared ? 0 : (uint32_t)bytes * in->core->sub_block);
}

static size_t find_slots(const instruction *in, size_t count) {
    sync_state *s = &in->core->isa.sync;
    size_t end = 0;
    for (size_t run = 0; run < count; end++) {
        if (end == MAX_SLOTS)
            isa_fault(in, RULE_BUFFER_OVERFLOW, "%s: the pools of this core hold over %d buffers", in->name,
                      MAX_SLOTS);
        if (end == s->slot_count)
            APPEND(s->slots, s->slot_count);
        run = s->slots[end].pool || s->slots[end].has_flag ? 0 : run + 1;
    }
    return end - count;
}

buffer_slot *pool_take(const instruction *in, ascsim_pool *pool, ascsim_route route, int64_t count,
                       int64_t bytes) {
    isa_require_range(in, "num", count, 1, UINT8_MAX);
    ascsim_space space = ascsim_position_space(ascsim_route_position(route.src, route.dst));
    /* A position that is in global memory on this product gets no memory, which only a use of it reports. */
    bool on_chip = space != ASCSIM_GM;
    uint64_t each = on_chip ? whole_blocks(in, bytes) : 0, total = each * (uint64_t)count;
    uint32_t address = route.dst == ASCSIM_AT_TSCM && route.src != route.dst
                           ? take_tscm_bytes(in, pool, total, route.block_group)
                           : take_bytes(in, pool, space, total);
    pool->buffers += (uint32_t)count;
    if (pool->buffers > pool->max_buffers)
        isa_fault(in, RULE_BUFFER_OVERFLOW, "%s: this makes %u buffers, but the %s holds at most %u",
                  in->name, pool->buffers, pool->is_tpipe ? "TPipe" : "TBufPool", pool->max_buffers);
    size_t first = find_slots(in, (size_t)count);
    buffer_slot *slots = in->core->isa.sync.slots + first;
    for (int64_t i = 0; i < count; i++) {
        slots[i] = (buffer_slot){
            .tensor = on_chip ? ascsim_local_tensor(in->site, space, address + each * (uint64_t)i,
                                                    ASCSIM_UINT8, each)
                              : (ascsim_tensor){.dtype = ASCSIM_UINT8, .space = ASCSIM_UB},
            .changed_at = in->site,
            .pool = pool->serial,
            .tag = -1};
        slots[i].tensor.buffer = (uint16_t)(first + (size_t)i + 1);
    }
    return slots;
}

void ascsim_pool_open(ascsim_site at, ascsim_pool *parent, ascsim_pool *pool, ascsim_position position,
                      int64_t bytes, uint32_t max_buffers, const ascsim_pool *shared) {
    instruction in;
    core *c = begin(&in, at, "InitBufPool");
    ascsim_space space = ascsim_position_space(position);
    uint64_t size = whole_blocks(&in, bytes);
    ascsim_pool source = {0};
    if (shared) {
        source = *shared;
        rewind_pool(c, &source);
        size = MAX(size, source.end[space] - source.start[space]);
    }
    uint32_t address = take_bytes(&in, shared ? &source : parent, space, size);
    release_buffers(&in, pool);
    *pool = (ascsim_pool){.serial = ++c->isa.sync.serials, .max_buffers = max_buffers};
    pool->start[space] = pool->next[space] = address;
    pool->end[space] = address + (uint32_t)size;
}

void ascsim_pool_seek(ascsim_site at, ascsim_pool *pool, ascsim_position position, uint32_t address) {
    instruction in;
    begin(&in, at, "SetCurAddr");
    ascsim_space space = ascsim_position_space(position);
    isa_require_range(&in, "curAddr", address, pool->start[space], UINT32_MAX);
    require_room(&in, pool, space, address - MIN(address, pool->next[space]));
    pool->next[space] = address;
}

ascsim_tensor ascsim_pool_buffer(ascsim_site at, ascsim_pool *pool, ascsim_position position, int64_t bytes) {
    instruction in;
    begin(&in, at, "InitBuffer");
    return pool_take(&in, pool, (ascsim_route){position, position}, 1, bytes)->tensor;
}

ascsim_tensor ascsim_buffer_part(ascsim_site at, ascsim_tensor buffer, uint64_t offset, ascsim_dtype dtype,
                                 uint64_t elements) {
    instruction in;
    core *c = begin(&in, at, "GetWithOffset");
    uint64_t bytes = round_up(ceil_div(MIN(elements, UINT32_MAX) * ascsim_dtype_bits(dtype), 8), BLOCK_BYTES);
    if (buffer.data && offset % BLOCK_BYTES)
        report(c, RULE_MISALIGNED, at, "GetWithOffset: bufOffset is %" PRIu64 ", which is no multiple of 32",
               offset);
    ascsim_tensor part =
        ascsim_tensor_skip(ascsim_tensor_as(buffer, dtype), buffer.data ? (int64_t)offset : 0);
    part.bytes = (uint32_t)MIN(part.bytes, bytes);
    return part;
}

ascsim_tensor ascsim_stack_buffer(ascsim_site at, ascsim_position position) {
    instruction in;
    const ascsim_pool *tpipe = begin(&in, at, "PopStackBuffer")->isa.sync.tpipe;
    ascsim_space space = ascsim_position_space(position);
    require_room(&in, tpipe && tpipe->is_open ? tpipe : NULL, space, 0);
    return ascsim_local_tensor(at, space, tpipe->next[space], ASCSIM_UINT8,
                               tpipe->end[space] - tpipe->next[space]);
}

ascsim_tensor ascsim_bump_tensor(ascsim_site at, ascsim_space space, uint32_t *next, ascsim_dtype dtype,
                                 uint64_t elements) {
    instruction in;
    core *c = begin(&in, at, "Alloc");
    isa_require_range(&in, "the memory", space, ASCSIM_UB, ASCSIM_SPACE_COUNT - 1);
    ascsim_pool all = {.serial = 1, .is_tpipe = true};
    rewind_pool(c, &all);
    all.next[space] = MIN(*next, all.end[space]);
    uint32_t address = take_bytes(&in, &all, space, MIN(elements, UINT32_MAX) * ascsim_dtype_bits(dtype) / 8);
    *next = all.next[space];
    return ascsim_local_tensor(at, space, address, dtype, elements);
}
