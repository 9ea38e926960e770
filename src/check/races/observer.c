/* Turns events into accesses and clock changes. */
#include "check/races/races.h"
#include "isa/isa.h"
#include "uop/kinds/fill.h"

#include <stdlib.h>
#include <string.h>

static void track_global(watched_core *w, const event *e, const region *r, memory_access *a) {
    cache_check_transfer(w, a);
    polls_note_copy(w, e, r, a);
    ledger_add(w, a, w->clocks[a->pipe].others);
}

static inline void track(watched_core *w, const event *e, const region *r, memory_access *a) {
    pipes_check(w, a);
    pipes_record(w, a);
    if (a->space == ASCSIM_GM)
        track_global(w, e, r, a);
    else if (UNLIKELY(a->traits & TRAIT_UNIT_WAITS) && a->space == ASCSIM_L0C)
        unit_flag_check(w, a);
}

static __attribute__((noinline)) void track_masked(watched_core *w, const event *e, const region *r,
                                                   memory_access *a) {
    shape pieces[SHAPES_PER_REGION];
    int count = shapes_of_masked(r, pieces);
    for (int i = 0; i < count; i++) {
        a->bytes = pieces[i];
        track(w, e, r, a);
    }
}

static unsigned instruction_traits(const instruction *in) {
    return (in->self_ordering ? TRAIT_SELF_ORDERING : 0) | (in->unit_flag >= 2 ? TRAIT_UNIT_WAITS : 0) |
           (in->unit_flag == 3 ? TRAIT_UNIT_FLIPS : 0);
}

static __attribute__((noinline)) void on_uop(watched_core *w, const event *e) {
    const instruction *in = e->work.instruction;
    w->now += in->serial != w->serial;
    w->serial = in->serial;
    likeness_note_uop(w, e);
    memory_access a;
    a.time = w->now;
    a.site = e->site;
    a.name = e->name;
    a.block = (uint16_t)w->core->block;
    a.fill =
        e->work.op->kind == UOP_fill ? (uint16_t)(spread(((const uop_fill *)e->work.op)->pattern) | 1) : 0;
    a.pipe = (uint8_t)e->pipe;
    unsigned shared = instruction_traits(in);
    for (const region *r = e->work.regions; r < e->work.regions + e->work.region_count; r++) {
        const ascsim_tensor *operand = &e->work.operands[r->operand];
        if (operand->space == ASCSIM_REGISTERS)
            continue;
        a.space = operand->space;
        a.traits = shared | (r->access & ACCESS_WRITE ? TRAIT_WRITE : 0) |
                   (e->work.op->flags & UOP_ATOMIC && r->operand == 0 ? TRAIT_ATOMIC : 0) |
                   (operand->buffer == ASCSIM_BARE_POINTER ? TRAIT_BY_HAND : 0) |
                   (r->approximate ? TRAIT_APPROXIMATE : 0);
        if (r->masked) {
            track_masked(w, e, r, &a);
            continue;
        }
        if (r->loops.dims)
            shape_set_region(&a.bytes, r);
        else
            shape_set_range(&a.bytes, r->address, r->run);
        track(w, e, r, &a);
    }
}

/* Atomics and the calls that bypass the cache are how flag words are meant to be used. */
static void track_uncached(watched_core *w, memory_access *a) {
    if (a->traits & TRAIT_WRITE) {
        pipes_record(w, a);
        polls_publish(w, a);
    }
    if (!(a->traits & TRAIT_WRITE) || a->traits & TRAIT_ATOMIC) {
        a->traits |= TRAIT_POLLS;
        w->pending_poll = (poll){a->bytes.first, a->bytes.end, .sure = true};
    }
    ledger_add(w, a, w->clocks[ASCSIM_PIPE_S].others);
}

static __attribute__((noinline)) void on_scalar(watched_core *w, const event *e) {
    unsigned how = e->memory.access;
    memory_access a;
    a.time = ++w->now;
    a.site = e->site;
    a.name = e->name;
    a.block = (uint16_t)w->core->block;
    a.fill = 0;
    a.pipe = ASCSIM_PIPE_S;
    a.space = (uint8_t)e->memory.space;
    a.traits = (how & ACCESS_WRITE ? TRAIT_WRITE : 0) | (how & SCALAR_ATOMIC ? TRAIT_ATOMIC : 0) |
               (how & (SCALAR_ATOMIC | SCALAR_BARE_POINTER) ? TRAIT_BY_HAND : 0);
    shape_set_range(&a.bytes, e->memory.address, e->memory.bytes);
    if (how & (ACCESS_WRITE | SCALAR_MAYBE_WRITE))
        likeness_note_scalar_store(w);
    pipes_check(w, &a);
    if (a.space != ASCSIM_GM) {
        if (how & ACCESS_WRITE || w->team)
            pipes_record(w, &a);
        if (!(how & ACCESS_WRITE))
            polls_note_local_read(w, &a);
    } else if (how & (SCALAR_ATOMIC | SCALAR_BYPASSES_CACHE)) {
        track_uncached(w, &a);
    } else {
        cache_access(w, &a, ascsim_dtype_is_integer(e->memory.dtype));
    }
}

/* A core finishes one block before it starts the next. */
static void end_block(watched_core *w) {
    cache_end_block(w);
    unit_flag_end_block(w);
    likeness_end_block(w);
    order_barrier(w, ASCSIM_PIPE_ALL);
    ledger_flush(w);
    w->pending_poll.end = w->fetched.end = 0;
    memset(w->first_store, 0, sizeof w->first_store);
}

static __attribute__((noinline)) void begin_launch(race_checker *checker, const launch *l) {
    checker->base.wanted =
        EVENTS_OF_ORDER | 1u << EVENT_BAD_OPERAND | (l->team_size > 2 ? 1u << EVENT_UOP_DONE : 0);
    checker->launch = l;
    checker->core_count = l->teams * l->team_size;
    likeness_reset(checker);
    checker->running = NEW(watched_core *, checker->core_count);
    for (uint32_t i = 0; i < checker->core_count; i++) {
        watched_core **slot = &checker->cores[l->cores[i]->physical];
        if (!*slot) {
            *slot = NEW(watched_core, 1);
            pthread_mutex_init(&(*slot)->token_lock, NULL);
        }
        watched_core *w = checker->running[i] = *slot;
        w->checker = checker;
        w->core = l->cores[i];
        w->team = l->team_size > 1 ? checker->running + (i - i % l->team_size) : NULL;
        w->serial = 0;
        w->tensors_before = w->tensors_seen;
    }
}

static __attribute__((noinline)) void end_launch(race_checker *checker) {
    for (uint32_t i = 0; i < checker->core_count; i++)
        if (checker->running[i]->core->state != CORE_DONE)
            end_block(checker->running[i]);
    ledger_close(checker);
    clashes_report(checker);
    polls_reset(checker);
    for (uint32_t i = 0; i < checker->core_count; i++) {
        pipes_forget(checker->running[i]);
        order_reset(checker->running[i]);
    }
    free(checker->running);
}

static void on_core_event(watched_core *w, const event *e) {
    if (e->kind == EVENT_UOP_DONE) {
        if (UNLIKELY(w->twin_count))
            team_compare_twins(w);
        return;
    }
    if (UNLIKELY(w->news) && e->kind != EVENT_AWAIT)
        order_take_news(w);
    if (UNLIKELY(w->pending_poll.end))
        polls_complete(w);
    switch (e->kind) {
    case EVENT_UOP:
        on_uop(w, e);
        break;
    case EVENT_SCALAR:
        on_scalar(w, e);
        break;
    case EVENT_FLAG_SET:
        order_flag_set(w, e);
        break;
    case EVENT_FLAG_WAIT:
        order_flag_wait(w, e);
        break;
    case EVENT_BARRIER:
        order_barrier(w, e->pipe);
        break;
    case EVENT_SIGNAL:
        order_signal(w, e);
        break;
    case EVENT_AWAIT:
        order_await(w, e);
        break;
    case EVENT_CACHE_CLEAN:
        cache_clean(w, e);
        break;
    case EVENT_TENSOR:
        explain_note_tensor(w, e);
        break;
    case EVENT_BAD_OPERAND:
        explain_operand(w, e);
        break;
    default:
        end_block(w);
    }
}

static void notify(observer *self, const event *e) {
    race_checker *checker = (race_checker *)self;
    if (e->core)
        on_core_event(checker->running[e->core->index], e);
    else if (e->kind == EVENT_LAUNCH_BEGIN)
        begin_launch(checker, e->launch);
    else
        end_launch(checker);
}

static void destroy_core(watched_core *w) {
    for (int pipe = 0; pipe < ASCSIM_PIPE_COUNT; pipe++) {
        for (int to = 0; to < ASCSIM_PIPE_COUNT; to++)
            free(w->flags[pipe][to]);
        for (int space = 0; space < ASCSIM_SPACE_COUNT; space++) {
            free(w->reads[space][pipe].entries);
            free(w->writes[space][pipe].entries);
        }
    }
    pthread_mutex_destroy(&w->token_lock);
    free(w->tokens);
    free(w->cache);
    free(w->journal.entries);
    free(w);
}

static void destroy(observer *self) {
    race_checker *checker = (race_checker *)self;
    for (size_t i = 0; i < checker->device->core_count; i++)
        if (checker->cores[i])
            destroy_core(checker->cores[i]);
    pthread_mutex_destroy(&checker->lock);
    free(checker->cores);
    free(checker->ledger.entries);
    free(checker);
}

bool races_observer(ascsim_device *device, const ascsim_options *options, observer **made,
                    ascsim_error *error) {
    (void)options;
    (void)error;
    if (!device->levels[RULE_PIPE_RACE] && !device->levels[RULE_CORE_RACE] &&
        !device->levels[RULE_CACHE_LINE_RACE])
        return true;
    race_checker *checker = NEW(race_checker, 1);
    checker->base =
        (observer){EVENTS_OF_ORDER | 1u << EVENT_BAD_OPERAND | 1u << EVENT_UOP_DONE, notify, destroy};
    checker->device = device;
    checker->cores = NEW(watched_core *, device->core_count);
    pthread_mutex_init(&checker->lock, NULL);
    *made = &checker->base;
    return true;
}
