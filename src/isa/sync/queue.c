/* TQue and TQueBind. EnQue and FreeTensor set a flag; DeQue and AllocTensor wait for it. */
#include "isa/sync/buffers.h"

enum {
    QUEUE_EVENT_IDS = FLAG_IDS - USER_FLAGS - 1
};

typedef struct pipe_pair {
    ascsim_pipe producer, consumer;
} pipe_pair;

ascsim_route ascsim_route_of(ascsim_position position, uint32_t depth) {
    ascsim_route route = {ASCSIM_AT_GM, position, depth};
    switch (position) {
    case ASCSIM_AT_A2:
    case ASCSIM_AT_B2:
    case ASCSIM_AT_C2PIPE2GM:
        route.src = ASCSIM_AT_A1;
        return route;
    case ASCSIM_AT_C2:
        route.src = ASCSIM_AT_C1;
        return route;
    case ASCSIM_AT_CO1:
        return (ascsim_route){position, ASCSIM_AT_CO2, depth};
    case ASCSIM_AT_CO2:
    case ASCSIM_AT_VECOUT:
        return (ascsim_route){position, ASCSIM_AT_GM, depth};
    case ASCSIM_AT_SPM:
        return (ascsim_route){ASCSIM_AT_VECOUT, ASCSIM_AT_GM, depth};
    case ASCSIM_AT_VECCALC:
        return (ascsim_route){position, position, depth};
    default:
        return route;
    }
}

ascsim_position ascsim_route_position(ascsim_position src, ascsim_position dst) {
    bool leaves = src == ASCSIM_AT_CO1 && dst == ASCSIM_AT_CO2;
    return leaves || ascsim_position_space(dst) == ASCSIM_GM ? src : dst;
}

/* The pipes follow from the memories alone, whatever instructions really touch the buffers. */
static pipe_pair pipes_of(const ascsim_profile *profile, ascsim_route route) {
    ascsim_space src = ascsim_position_space(route.src), dst = ascsim_position_space(route.dst);
    ascsim_pipe reader = dst == ASCSIM_GM        ? ASCSIM_PIPE_MTE3
                         : dst == ASCSIM_UB      ? ASCSIM_PIPE_V
                         : dst == ASCSIM_L1      ? ASCSIM_PIPE_MTE1
                         : dst == ASCSIM_FIXPIPE ? ASCSIM_PIPE_FIX
                                                 : ASCSIM_PIPE_M;
    switch (src) {
    case ASCSIM_GM:
        if (dst == ASCSIM_L1 && route.nd2nz && !profile->has_fix_pipe)
            return (pipe_pair){ASCSIM_PIPE_MTE3, reader};
        return (pipe_pair){ASCSIM_PIPE_MTE2, reader};
    case ASCSIM_UB:
        if (dst == ASCSIM_UB)
            return (pipe_pair){ASCSIM_PIPE_MTE2, ASCSIM_PIPE_MTE3};
        if (dst == ASCSIM_L1)
            return (pipe_pair){ASCSIM_PIPE_MTE3, reader};
        return (pipe_pair){ASCSIM_PIPE_V, dst == ASCSIM_GM ? reader : ASCSIM_PIPE_V};
    case ASCSIM_L1:
        return (pipe_pair){dst == ASCSIM_GM ? ASCSIM_PIPE_MTE2 : ASCSIM_PIPE_MTE1, reader};
    default:
        return (pipe_pair){ASCSIM_PIPE_M, profile->has_fix_pipe ? ASCSIM_PIPE_FIX : ASCSIM_PIPE_V};
    }
}

/* Where there are mutexes, the queues in UB use those and leave the event ids alone. */
static bool takes_event_id(const core *c, const buffer_slot *slot) {
    return !c->profile->mutex_ids || slot->tensor.space != ASCSIM_UB;
}

static __attribute__((cold)) void check_event_id(core *c, ascsim_site at, const char *name,
                                                 const buffer_slot *slot, const flag_pair *pair) {
    const char *from = ascsim_pipe_name(slot->from), *to = ascsim_pipe_name(slot->to);
    uint32_t limit = c->profile->event_ids;
    if (slot->event_id < limit)
        finding_help(report(c, RULE_EVENT_ID_CLASH, pair->set_at[slot->event_id],
                            "flag %s_%s id %u is still set when %s takes the same id at line %d", from, to,
                            slot->event_id, name, at.line),
                     "take the id from AllocEventID");
    else if ((uint32_t)__builtin_popcountll(pair->queued) > limit)
        finding_help(report(c, RULE_QUEUE_MISUSE, at,
                            "%s: more than %u buffers of this position each hold an event id of %s_%s", name,
                            limit, from, to),
                     "use fewer buffers, or call FreeAllEvent on queues that are done");
}

static void slot_signal(core *c, ascsim_site at, const char *name, buffer_slot *slot, ascsim_pipe from,
                        ascsim_pipe to) {
    flag_pair *pair = flag_pair_of(c, from, to);
    bool hardware = takes_event_id(c, slot);
    uint32_t id = (uint32_t)__builtin_ctzll(~(pair->reserved | (hardware ? 0 : (1u << USER_FLAGS) - 1)));
    if (UNLIKELY(id >= QUEUE_EVENT_IDS)) {
        report_fault(c, RULE_QUEUE_MISUSE, at, "%s: too many buffers of this position are in use", name);
        core_abort(c);
    }
    pair->reserved |= (uint64_t)1 << id;
    pair->queued |= (uint64_t)1 << id;
    slot->has_flag = true;
    slot->from = from;
    slot->to = to;
    slot->event_id = (uint8_t)id;
    if (UNLIKELY(hardware && (id >= c->profile->event_ids || pair->set >> id & 1)))
        check_event_id(c, at, name, slot, pair);
    flag_set(c, at, name, from, to, USER_FLAGS + id);
}

void slot_await(core *c, ascsim_site at, const char *name, buffer_slot *slot) {
    if (!slot->has_flag)
        return;
    flag_pair *pair = flag_pair_of(c, slot->from, slot->to);
    pair->reserved &= ~((uint64_t)1 << slot->event_id);
    pair->queued &= ~((uint64_t)1 << slot->event_id);
    slot->has_flag = false;
    flag_wait(c, at, name, slot->from, slot->to, USER_FLAGS + slot->event_id);
}

/* A tensor can outlive its buffer's place in the table, so the address must match too. */
static bool is_freed(const core *c, const buffer_slot *slot, uint64_t address) {
    return slot && slot->state == ASCSIM_BUFFER_FREE && slot->queue && slot->pool &&
           address - device_address(c->device, slot->tensor.data) < slot->tensor.bytes;
}

void buffers_require_live(const instruction *in, ascsim_tensor tensor) {
    core *c = in->core;
    const buffer_slot *slot = slot_of(c, tensor);
    if (!is_freed(c, slot, device_address(c->device, tensor.data)))
        return;
    finding *f = report(c, RULE_QUEUE_MISUSE, in->site, "%s uses a tensor after FreeTensor", in->name);
    finding_note(f, slot->changed_at, "it was freed here, so the queue no longer orders work on it");
    finding_help(f, "call FreeTensor after the last instruction that uses the tensor");
}

void buffers_report_leftovers(core *c, uint32_t pool) {
    const sync_state *s = &c->isa.sync;
    for (const buffer_slot *slot = s->slots; slot < s->slots + s->slot_count; slot++) {
        if (slot->state != ASCSIM_BUFFER_ENQUEUED || !slot->pool || (pool && slot->pool != pool) ||
            !takes_event_id(c, slot))
            continue;
        finding *f =
            report(c, RULE_QUEUE_MISUSE, slot->changed_at, "this tensor is enqueued but never dequeued");
        finding_note(f, NO_SITE, "its flag stays set, so a later wait on this core would not wait");
        finding_help(f, "match each EnQue with a DeQue");
    }
}

void ascsim_queue_init(ascsim_site at, ascsim_pool *pool, ascsim_queue *queue, ascsim_route route,
                       int64_t count, int64_t bytes) {
    instruction in;
    isa_begin(&in, at, "InitBuffer", API_EVERYWHERE, ASCSIM_CORE_BOTH, ASCSIM_PIPE_S);
    buffer_slot *slots = pool_take(&in, pool, route, count, bytes);
    pipe_pair pipes = pipes_of(in.core->profile, route);
    *queue = (ascsim_queue){.serial = ++in.core->isa.sync.serials,
                            .first = (uint16_t)(slots - in.core->isa.sync.slots),
                            .count = (uint8_t)count,
                            .depth = (uint8_t)MIN(route.depth, UINT8_MAX),
                            .producer = pipes.producer,
                            .consumer = pipes.consumer};
    for (int64_t i = 0; i < count; i++)
        slots[i].queue = queue->serial;
}

static __attribute__((noreturn, cold)) void misuse(core *c, ascsim_site at, const char *name,
                                                   const char *problem, const char *cure) {
    finding_help(report_fault(c, RULE_QUEUE_MISUSE, at, "%s: %s", name, problem), "%s", cure);
    core_abort(c);
}

static inline buffer_slot *slots_of(core *c, ascsim_site at, const char *name, const ascsim_queue *queue) {
    const sync_state *s = &c->isa.sync;
    if (UNLIKELY(!queue->serial || (size_t)queue->first + queue->count > s->slot_count ||
                 s->slots[queue->first].queue != queue->serial))
        misuse(c, at, name, "the queue has no buffers",
               "call InitBuffer for it first, and again after a Reset");
    return s->slots + queue->first;
}

/* The device follows the tensor to its buffer, even one of another queue, and so does this. */
static inline buffer_slot *slot_for(core *c, ascsim_site at, const char *name, const ascsim_queue *queue,
                                    ascsim_tensor tensor) {
    slots_of(c, at, name, queue);
    buffer_slot *slot = slot_of(c, tensor);
    if (UNLIKELY(!slot))
        misuse(c, at, name, "the tensor does not come from a queue", "take it from AllocTensor or DeQue");
    if (UNLIKELY(slot->queue != queue->serial))
        report(c, RULE_QUEUE_MISUSE, at, "%s: the tensor belongs to %s", name,
               slot->queue ? "another queue" : "a TBuf, not to this queue");
    return slot;
}

static __attribute__((cold)) void out_of_turn(core *c, ascsim_site at, const char *name,
                                              const buffer_slot *slot) {
    static const char *const states[] = {"is already free", "is not enqueued", "is still in the queue",
                                         "is already dequeued"};
    finding *f = report(c, RULE_QUEUE_MISUSE, at, "%s: the tensor %s", name, states[slot->state]);
    finding_note(f, slot->changed_at, "it has been so since this call");
}

static void set_state(buffer_slot *slot, ascsim_buffer_state state, ascsim_site at) {
    slot->state = state;
    slot->changed_at = at;
}

void ascsim_queue_place(ascsim_site at, ascsim_queue *queue, uint32_t index, uint32_t address,
                        uint32_t bytes) {
    instruction in;
    isa_begin(&in, at, "InitBuffer", API_EVERYWHERE, ASCSIM_CORE_BOTH, ASCSIM_PIPE_S);
    buffer_slot *slots = slots_of(in.core, at, in.name, queue);
    isa_require_range(&in, "the buffer's index", index, 0, queue->count - 1);
    ascsim_tensor old = slots[index].tensor;
    uint32_t size = in.core->profile->buffer_bytes[old.space];
    if ((uint64_t)address + bytes > size)
        isa_fault(&in, RULE_BUFFER_OVERFLOW, "InitBuffer: %u bytes at offset %u do not fit in the %u of %s",
                  bytes, address, size, ascsim_space_name(old.space));
    slots[index].tensor = ascsim_local_tensor(at, old.space, address, ASCSIM_UINT8, bytes);
    slots[index].tensor.buffer = old.buffer;
}

ascsim_tensor ascsim_alloc_tensor(ascsim_site at, ascsim_queue *queue, ascsim_dtype dtype) {
    core *c = this_core(at);
    buffer_slot *slots = slots_of(c, at, "AllocTensor", queue);
    for (int tries = 0; tries < queue->count; tries++) {
        buffer_slot *slot = &slots[queue->cursor];
        queue->cursor = queue->cursor + 1 < queue->count ? queue->cursor + 1 : 0;
        if (slot->state == ASCSIM_BUFFER_FREE) {
            slot_await(c, at, "AllocTensor", slot);
            set_state(slot, ASCSIM_BUFFER_ALLOCATED, at);
            return ascsim_tensor_as(slot->tensor, dtype);
        }
    }
    finding *f = report_fault(c, RULE_QUEUE_MISUSE, at,
                              "AllocTensor would spin for ever: the queue has %u buffer%s, and none is free",
                              queue->count, queue->count == 1 ? "" : "s");
    for (int i = 0; i < MIN(queue->count, USER_FLAGS); i++)
        finding_note(f, slots[i].changed_at, "buffer %d has not been freed since this call", i);
    finding_help(f, "call FreeTensor on every path, or give the queue more buffers in InitBuffer");
    core_abort(c);
}

static inline void enque(core *c, ascsim_site at, ascsim_queue *queue, ascsim_tensor tensor,
                         pipe_pair pipes) {
    buffer_slot *slot = slot_for(c, at, "EnQue", queue, tensor);
    if (UNLIKELY(queue->depth && queue->waiting == queue->depth))
        misuse(c, at, "EnQue", "the queue is full", "call DeQue first, or give the TQue a greater depth");
    if (UNLIKELY(slot->state == ASCSIM_BUFFER_FREE || slot->state == ASCSIM_BUFFER_ENQUEUED) && slot->queue)
        out_of_turn(c, at, "EnQue", slot);
    slot_await(c, at, "EnQue", slot);
    set_state(slot, ASCSIM_BUFFER_ENQUEUED, at);
    slot_signal(c, at, "EnQue", slot, pipes.producer, pipes.consumer);
    if (!queue->depth)
        return;
    uint16_t index = (uint16_t)(tensor.buffer - 1);
    *(queue->waiting++ ? &c->isa.sync.slots[queue->tail].next : &queue->head) = index;
    queue->tail = index;
}

void ascsim_enque(ascsim_site at, ascsim_queue *queue, ascsim_tensor tensor) {
    enque(this_core(at), at, queue, tensor, (pipe_pair){queue->producer, queue->consumer});
}

void ascsim_enque_along(ascsim_site at, ascsim_queue *queue, ascsim_tensor tensor, ascsim_position src,
                        ascsim_position dst) {
    core *c = this_core(at);
    enque(c, at, queue, tensor, pipes_of(c->profile, (ascsim_route){src, dst}));
}

ascsim_tensor ascsim_deque(ascsim_site at, ascsim_queue *queue, ascsim_dtype dtype) {
    core *c = this_core(at);
    slots_of(c, at, "DeQue", queue);
    if (UNLIKELY(!queue->waiting))
        misuse(c, at, "DeQue", "the queue is empty", "call EnQue before it on every path");
    buffer_slot *slot = &c->isa.sync.slots[queue->head];
    queue->head = slot->next;
    queue->waiting--;
    slot_await(c, at, "DeQue", slot);
    set_state(slot, ASCSIM_BUFFER_DEQUEUED, at);
    return ascsim_tensor_as(slot->tensor, dtype);
}

void ascsim_deque_in_place(ascsim_site at, ascsim_queue *queue, ascsim_tensor tensor) {
    core *c = this_core(at);
    buffer_slot *slot = slot_for(c, at, "DeQue", queue, tensor);
    if (UNLIKELY(slot->state != ASCSIM_BUFFER_ENQUEUED))
        misuse(c, at, "DeQue", "the tensor is not enqueued", "call EnQue before it on every path");
    slot_await(c, at, "DeQue", slot);
    set_state(slot, ASCSIM_BUFFER_DEQUEUED, at);
}

void ascsim_free_tensor(ascsim_site at, ascsim_queue *queue, ascsim_tensor tensor) {
    core *c = this_core(at);
    buffer_slot *slot = slot_for(c, at, "FreeTensor", queue, tensor);
    if (UNLIKELY(slot->state == ASCSIM_BUFFER_FREE || slot->state == ASCSIM_BUFFER_ENQUEUED) && slot->queue)
        out_of_turn(c, at, "FreeTensor", slot);
    slot_await(c, at, "FreeTensor", slot);
    set_state(slot, ASCSIM_BUFFER_FREE, at);
    slot_signal(c, at, "FreeTensor", slot, queue->consumer, queue->producer);
}

void ascsim_queue_free_events(ascsim_site at, ascsim_queue *queue) {
    core *c = this_core(at);
    buffer_slot *slots = queue->count ? slots_of(c, at, "FreeAllEvent", queue) : NULL;
    for (int i = 0; i < queue->count; i++)
        if (slots[i].state == ASCSIM_BUFFER_FREE)
            slot_await(c, at, "FreeAllEvent", &slots[i]);
}

bool ascsim_queue_has_idle_buffer(ascsim_site at, const ascsim_queue *queue) {
    const buffer_slot *slots = queue->count ? slots_of(this_core(at), at, "HasIdleBuffer", queue) : NULL;
    for (int i = 0; i < queue->count; i++)
        if (slots[i].state == ASCSIM_BUFFER_FREE)
            return true;
    return false;
}

ascsim_buffer_state ascsim_tensor_state(ascsim_site at, ascsim_tensor tensor) {
    const buffer_slot *slot = slot_of(this_core(at), tensor);
    return slot ? slot->state : ASCSIM_BUFFER_FREE;
}

int32_t *ascsim_tensor_tag(ascsim_site at, ascsim_tensor tensor) {
    core *c = this_core(at);
    buffer_slot *slot = slot_of(c, tensor);
    if (!slot)
        misuse(c, at, "the user tag", "the tensor does not come from a queue or a TBuf",
               "only those buffers have a tag");
    return &slot->tag;
}
