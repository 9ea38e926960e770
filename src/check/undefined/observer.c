/* Keeps the shadow up to date. An operation that reads only defined bytes just defines what it writes. */
#include "check/undefined/undefined.h"
#include "uop/kinds/fill.h"

#include <stdlib.h>
#include <string.h>

static const shadow *view_of(const undefined_checker *checker, unsigned space) {
    return space == ASCSIM_GM ? &checker->global : &checker->chip;
}

static void define_exposed(const undefined_checker *checker, const team_state *team) {
    for (const address_range *r = team->exposed; r < team->exposed + TEAM_CORES; r++)
        if (r->end)
            shadow_set(&checker->chip, r->first, r->end - r->first, TAG_DEFINED);
}

static __attribute__((noinline)) void follow(undefined_checker *checker, team_state *team, const event *e,
                                             unsigned tainted) {
    flow f = {checker, team, e, tainted};
    switch ((uop_kind)e->work.op->kind) {
#define KIND(name)                                                                                           \
    case UOP_##name:                                                                                         \
        follow_##name(&f, (const struct uop_##name *)e->work.op);                                            \
        break;
        UOP_KINDS(KIND)
#undef KIND
    default:
        break;
    }
    define_exposed(checker, team);
}

static bool makes_undefined(const uop *op) {
    return op->kind == UOP_fill ? ((const uop_fill *)op)->undefined != 0
                                : op->kind == UOP_img2col && img2col_overruns((const struct uop_img2col *)op);
}

static __attribute__((noinline)) void update(undefined_checker *checker, team_state *team, const event *e) {
    const region *regions = e->work.regions, *end = regions + e->work.region_count;
    unsigned tainted = 0, space = e->work.operands[0].space;
    /* Which bytes of an approximate region get written is for its kind to say. */
    for (const region *r = regions; r < end; r++)
        if (((r->access & ACCESS_READ) || r->approximate) && !region_is_defined(&checker->chip, r))
            tainted |= 1u << r->operand;
    if (UNLIKELY(tainted || makes_undefined(e->work.op))) {
        follow(checker, team, e, tainted);
        return;
    }
    for (const region *r = regions; r < end; r++)
        if (r->access == ACCESS_WRITE)
            region_define(view_of(checker, space), r);
}

/* Most operations touch a few ranges that are all defined already. */
static inline void on_uop(undefined_checker *checker, team_state *team, const event *e) {
    const region *r = e->work.regions, *end = r + e->work.region_count;
    team->written[e->core->kind] |= 1u << e->work.operands[0].space;
    while (r < end && !r->loops.dims && shadow_is_plain(&checker->chip, r->address, r->run))
        r++;
    if (r < end || e->work.op->kind == UOP_fill || e->work.op->kind == UOP_img2col)
        update(checker, team, e);
}

/* A structure may have holes, and scalar code may use only the low bits of an integer. */
static __attribute__((noinline)) void check_scalar_read(undefined_checker *checker, team_state *team,
                                                        const event *e) {
    flow f = {checker, team, e};
    ascsim_dtype dtype = e->memory.dtype;
    bool is_float = !ascsim_dtype_is_integer(dtype) && ascsim_dtype_bits(dtype) == e->memory.bytes * 8;
    tag found =
        flow_first(&f, e->memory.space == ASCSIM_GM, e->memory.address, is_float ? e->memory.bytes : 1);
    if (found)
        verdict_used(&f, found);
}

static __attribute__((noinline)) void on_scalar(undefined_checker *checker, team_state *team,
                                                const event *e) {
    unsigned access = e->memory.access;
    if (access & (ACCESS_WRITE | SCALAR_MAYBE_WRITE))
        team->written[e->core->kind] |= 1u << e->memory.space;
    if (!e->memory.bytes || shadow_is_plain(&checker->chip, e->memory.address, e->memory.bytes))
        return;
    if (access & (ACCESS_WRITE | SCALAR_MAYBE_WRITE))
        shadow_set(view_of(checker, e->memory.space), e->memory.address, e->memory.bytes, TAG_DEFINED);
    else
        check_scalar_read(checker, team, e);
}

static address_range *exposed_range(team_state *team, const core *c) {
    return &team->exposed[c->index % c->launch->team_size];
}

/* Stores through the pointer cannot be seen, so its tensor counts as defined for the rest of the block. */
static __attribute__((noinline)) void on_pointer(const undefined_checker *checker, team_state *team,
                                                 const event *e) {
    const core *c = e->core;
    address_range *exposed = exposed_range(team, c);
    if (e->memory.space != ASCSIM_UB || (e->memory.bytes && e->memory.address >= exposed->first &&
                                         e->memory.address + e->memory.bytes <= exposed->end))
        return;
    address_range all = {c->base[ASCSIM_UB], c->base[ASCSIM_UB] + c->profile->buffer_bytes[ASCSIM_UB]},
                  more = all;
    const tensor_record *tensor = tensor_around(team, e->memory.address);
    if (tensor && e->memory.bytes && e->memory.address - all.first < all.end - all.first)
        more = (address_range){MAX(tensor->address, all.first),
                               MIN(e->memory.address + e->memory.bytes, all.end)};
    exposed->first = exposed->end ? MIN(exposed->first, more.first) : more.first;
    exposed->end = MAX(exposed->end, more.end);
    define_exposed(checker, team);
}

/* Stores through raw pointers reach other pipes and cores only after this. TPipe cleans in any kernel. */
static __attribute__((noinline)) void on_cache_clean(undefined_checker *checker, const event *e) {
    if (e->memory.bytes)
        shadow_set(&checker->global, e->memory.address, e->memory.bytes, TAG_DEFINED);
    else if (strstr(e->name, "TPipe") == NULL)
        areas_suspect_raw_stores(checker);
}

static void reset_buffers(const undefined_checker *checker, const core *c, unsigned kept) {
    for (int space = ASCSIM_UB; space < ASCSIM_SPACE_COUNT; space++)
        if (c->base[space] == c->own_base[space] && !(kept >> space & 1))
            shadow_reset(&checker->chip, c->base[space], c->profile->buffer_bytes[space]);
}

/* A core may write for another before that one has begun the block, so such buffers start afresh only with
 * the launch. */
static __attribute__((noinline)) void begin_block(const undefined_checker *checker, team_state *team,
                                                  const core *c) {
    const launch *l = c->launch;
    if (team->launch != checker->device->launches) {
        free(team->origins);
        tensor_record *tensors = team->tensors ? team->tensors : must(malloc(TENSORS_KEPT * sizeof *tensors));
        *team = (team_state){.launch = checker->device->launches, .tensors = tensors};
        for (uint32_t i = 0; i < l->team_size; i++)
            reset_buffers(checker, core_team(c)[i], 0);
    } else if (c->block >= l->teams) {
        reset_buffers(checker, c,
                      l->team_size > 1 ? team->written[c->kind ^ ASCSIM_CORE_BOTH] & ~(1u << ASCSIM_REGISTERS)
                                       : 0);
        *exposed_range(team, c) = (address_range){0};
    }
}

static void begin_launch(undefined_checker *checker, const launch *l) {
    for (size_t i = 0; i < launch_core_count(l); i++)
        checker->team_of[l->cores[i]->physical] = &checker->teams[core_team(l->cores[i])[0]->physical];
}

/* A kernel that seems to store nothing has used raw pointers. */
static void end_launch(undefined_checker *checker, const launch *l) {
    unsigned written = 0;
    for (core **cores = l->cores; cores < l->cores + launch_core_count(l); cores += l->team_size) {
        team_state *team = checker->team_of[cores[0]->physical];
        written |= team->written[cores[0]->kind] | team->written[ASCSIM_CORE_VECTOR];
        if (team->doubt_count)
            verdict_on_doubts(checker, team, cores, l->team_size);
    }
    if (!(written & 1u << ASCSIM_GM))
        areas_suspect_raw_stores(checker);
}

static __attribute__((noinline)) void on_host_event(undefined_checker *checker, const event *e) {
    switch (e->kind) {
    case EVENT_ALLOCATE:
        shadow_add(&checker->chip, e->memory.address, e->memory.bytes);
        if (e->memory.space == ASCSIM_GM)
            area_add(checker, e);
        break;
    case EVENT_FREE:
        area_remove(checker, e);
        shadow_remove(&checker->chip, e->memory.address, e->memory.bytes);
        break;
    case EVENT_HOST_WRITE:
        shadow_set(&checker->global, e->memory.address, e->memory.bytes, TAG_DEFINED);
        break;
    case EVENT_HOST_READ:
        global_host_read(checker, e);
        break;
    case EVENT_LAUNCH_BEGIN:
        begin_launch(checker, e->launch);
        break;
    default:
        end_launch(checker, e->launch);
    }
}

static void notify(observer *self, const event *e) {
    undefined_checker *checker = (undefined_checker *)self;
    team_state *team = e->core ? checker->team_of[e->core->physical] : NULL;
    if (!team)
        on_host_event(checker, e);
    else if (e->kind == EVENT_UOP)
        on_uop(checker, team, e);
    else if (e->kind == EVENT_SCALAR)
        on_scalar(checker, team, e);
    else if (e->kind == EVENT_TENSOR)
        tensors_note(team, e);
    else if (e->kind == EVENT_POINTER)
        on_pointer(checker, team, e);
    else if (e->kind == EVENT_CACHE_CLEAN)
        on_cache_clean(checker, e);
    else
        begin_block(checker, team, e->core);
}

static void destroy(observer *self) {
    undefined_checker *checker = (undefined_checker *)self;
    for (size_t i = 0; i < checker->device->core_count; i++) {
        free(checker->teams[i].origins);
        free(checker->teams[i].tensors);
    }
    for (size_t i = 0; i < checker->area_count; i++)
        area_destroy(checker->areas[i]);
    for (int i = 0; i < SHADOW_LOCKS; i++)
        pthread_mutex_destroy(&checker->granule_locks[i]);
    pthread_mutex_destroy(&checker->stores_lock);
    pthread_mutex_destroy(&checker->atomics_lock);
    checker->mover->destroy(checker->mover);
    shadow_destroy(&checker->chip);
    free(checker->areas);
    free(checker->teams);
    free(checker->team_of);
    free(checker);
}

observer_factory undefined_observer;

bool undefined_observer(ascsim_device *device, const ascsim_options *options, observer **made,
                        ascsim_error *error) {
    (void)options;
    shadow s;
    if (!device->levels[RULE_UNINITIALIZED])
        return true;
    if (!shadow_create(&s, error))
        return false;
    uint32_t wanted = 1u << EVENT_ALLOCATE | 1u << EVENT_FREE | 1u << EVENT_HOST_WRITE |
                      1u << EVENT_HOST_READ | 1u << EVENT_LAUNCH_BEGIN | 1u << EVENT_LAUNCH_END |
                      1u << EVENT_BLOCK_BEGIN | 1u << EVENT_UOP | 1u << EVENT_SCALAR |
                      1u << EVENT_CACHE_CLEAN | 1u << EVENT_TENSOR | 1u << EVENT_POINTER;
    undefined_checker *checker = NEW(undefined_checker, 1);
    *checker = (undefined_checker){.interface = {wanted, notify, destroy},
                                   .device = device,
                                   .chip = s,
                                   .global = {s.tags, s.defined, s.tagged, checker->granule_locks},
                                   .mover = cpu_backend_open(s.tags, "", NULL),
                                   .teams = NEW(team_state, device->core_count),
                                   .team_of = NEW(team_state *, device->core_count)};
    for (int i = 0; i < SHADOW_LOCKS; i++)
        pthread_mutex_init(&checker->granule_locks[i], NULL);
    pthread_mutex_init(&checker->stores_lock, NULL);
    pthread_mutex_init(&checker->atomics_lock, NULL);
    *made = &checker->interface;
    return true;
}
