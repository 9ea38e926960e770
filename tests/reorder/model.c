#include "reorder/model.h"

#include "isa/isa.h"

#include <string.h>

enum {
    MAY_BE = 2, /* the shift of an access that is only approximate */
    IGNORED = 128
};

typedef struct model_run {
    observer watcher;
    model m;
    int rounds;
    void (*round)(model *m);
} model_run;

static void claim(model *m, const region *r, uint64_t base) {
    for (uint64_t step = 0; step < loops_total(&r->loops); step++) {
        uint64_t first = r->address - base + (uint64_t)loops_offset(&r->loops, r->stride, step);
        for (uint64_t byte = 0; byte < r->run && first + byte < MODEL_BYTES; byte++)
            if (!r->masked || r->mask[step % r->loops.count[0]] >> byte & 1)
                m->claimed[first + byte] |= r->access << (r->approximate ? MAY_BE : 0);
    }
}

static void watch(observer *self, const event *e) {
    for (int i = 0; e->kind == EVENT_UOP && i < e->work.region_count; i++)
        claim(&((model_run *)self)->m, &e->work.regions[i], e->core->base[ASCSIM_UB]);
}

static void keep(observer *self) {
    (void)self;
}

static void compare(model *m) {
    static uint8_t actual[MODEL_BYTES];
    test_peek(actual, ub_at(0, ASCSIM_UINT8), MODEL_BYTES);
    if (memcmp(actual, m->bytes, MODEL_BYTES) == 0 && memcmp(m->used, m->claimed, MODEL_BYTES) == 0)
        return;
    for (int i = 0; i < MODEL_BYTES && !m->failure[0]; i++) {
        int exact = m->claimed[i] % (1 << MAY_BE), possible = exact | m->claimed[i] >> MAY_BE;
        if (m->used[i] & IGNORED)
            m->bytes[i] = actual[i];
        else if (actual[i] != m->bytes[i])
            snprintf(m->failure, sizeof m->failure, "byte %d is %02X, not %02X", i, actual[i], m->bytes[i]);
        else if (exact & ~m->used[i] || m->used[i] & ~possible)
            snprintf(m->failure, sizeof m->failure, "byte %d has footprint %d, not %d", i, m->claimed[i],
                     m->used[i]);
    }
}

static void run_rounds(void *argument) {
    model_run *run = argument;
    model *m = &run->m;
    static uint8_t noise[2 * MODEL_BYTES];
    test_random_bytes(&m->rng, noise, sizeof noise);
    for (; run->rounds && !m->failure[0]; run->rounds--) {
        memcpy(m->bytes, noise + model_between(m, 0, MODEL_BYTES), MODEL_BYTES);
        run->round(m);
        compare(m);
    }
}

void model_check(const char *product, int rounds, void (*round)(model *m)) {
    static model_run run;
    FOR_EACH_TARGET (device, product, "on") {
        run = (model_run){{1 << EVENT_UOP, watch, keep}, {test_seed(rounds)}, rounds, round};
        device->observers[device->observer_count++] = &run.watcher;
        device->wanted_events |= run.watcher.wanted;
        test_run(device, run_rounds, &run);
        expect_clean(device);
        cr_assert(!run.m.failure[0], "%s on %s, round %d: %s", product, ascsim_device_backend(device),
                  rounds - run.rounds, run.m.failure);
    }
}

void model_start(model *m) {
    memset(m->used, 0, MODEL_BYTES);
    memset(m->claimed, 0, MODEL_BYTES);
    test_poke(ub_at(0, ASCSIM_UINT8), m->bytes, MODEL_BYTES);
}

static void use(model *m, int64_t at, int64_t bytes, int access) {
    for (int64_t i = at; i < at + bytes; i++)
        m->used[i] |= access;
}

uint64_t model_get(model *m, int64_t at, int size) {
    uint64_t value = 0;
    memcpy(&value, m->bytes + at, size);
    use(m, at, size, ACCESS_READ);
    return value;
}

void model_set(model *m, int64_t at, int size, uint64_t value) {
    memcpy(m->bytes + at, &value, size);
}

void model_put(model *m, int64_t at, int size, uint64_t value) {
    model_set(m, at, size, value);
    use(m, at, size, ACCESS_WRITE);
}

void model_move(model *m, int64_t to, int64_t from, int size) {
    memmove(m->bytes + to, m->bytes + from, size);
    use(m, from, size, ACCESS_READ);
    use(m, to, size, ACCESS_WRITE);
}

void model_ignore(model *m, int64_t at, int64_t bytes) {
    use(m, at, bytes, IGNORED);
}

void model_expect(model *m, const char *what, uint64_t actual, uint64_t expected) {
    if (actual != expected)
        snprintf(m->failure, sizeof m->failure, "%s is 0x%" PRIX64 ", not 0x%" PRIX64, what, actual,
                 expected);
}

int model_between(model *m, int low, int high) {
    return (int)test_between(&m->rng, low, high);
}

ascsim_tensor ub_at(int64_t at, ascsim_dtype dtype) {
    return ascsim_local_tensor(HERE, ASCSIM_UB, at, dtype, (MODEL_BYTES - at) / size_of(dtype));
}

ascsim_walk model_walk(model *m, int per_repeat) {
    ascsim_walk walk = {MODEL_PICK(m, ASCSIM_WALK_COUNT, ASCSIM_WALK_FIRST, ASCSIM_WALK_BITS),
                        .repeats = model_between(m, 0, 3) ? model_between(m, 1, 6) : model_between(m, 30, 40),
                        .strides = {{1, 8}, {1, 8}, {1, 8}}};
    int first = model_between(m, 0, 2) ? model_between(m, 1, per_repeat) : per_repeat;
    if (walk.form == ASCSIM_WALK_COUNT) {
        walk.mask[0] = (walk.repeats - 1) * per_repeat + first;
        return walk;
    }
    walk.mask[0] = first;
    if (walk.form == ASCSIM_WALK_BITS) {
        walk.mask[0] = walk.mask[1] = 0;
        for (int i = MODEL_PICK(m, 1, 4, 200); i--;) {
            int element = model_between(m, 0, per_repeat - 1);
            walk.mask[element / 64] |= (uint64_t)1 << (element % 64);
        }
    }
    for (int operand = 0; operand < 2; operand++)
        if (model_between(m, 0, 1)) {
            walk.strides[operand].block = model_between(m, 1, 3);
            walk.strides[operand].repeat = model_between(m, 0, 11);
        }
    return walk;
}

bool walk_selects(const ascsim_walk *walk, int per_repeat, int repeat, int element) {
    if (walk->form == ASCSIM_WALK_BITS)
        return walk->mask[element / 64] >> (element % 64) & 1;
    return (uint64_t)(walk->form == ASCSIM_WALK_COUNT ? repeat * per_repeat + element : element) <
           walk->mask[0];
}

int64_t walk_offset(ascsim_strides strides, int size, int repeat, int element) {
    return (repeat * strides.repeat + element * size / 32 * strides.block) * 32 + element * size % 32;
}

typedef struct placed_call {
    void (*kernel)(void *);
    int argument;
} placed_call;

/* With a tensor after all the operands, leaving one of them is an error. */
static void call_before_a_tensor(void *argument) {
    placed_call *call = argument;
    ub_at(AT_FOURTH, ASCSIM_UINT8);
    call->kernel(&call->argument);
}

void expect_from(const char *product, void (*kernel)(void *), int argument, const char *rule,
                 const char *fragment) {
    ascsim_device *device = test_device(product);
    test_run(device, call_before_a_tensor, &(placed_call){kernel, argument});
    if (rule)
        expect_rule(device, rule, fragment);
    else
        expect_clean(device);
    ascsim_device_close(device);
}
