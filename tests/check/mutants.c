/* Seeded single faults in pipelined kernels. The checker must report each one that the proof does not find
 * sound, and no race in any that it does. Run with --verbose for the figures. */
#include "check/program.h"

#include <omp.h>

enum {
    TRIES = 40 /* for each kernel and kind of mutation */
};

typedef bool step_filter(const step *s);

static bool orders(const step *s) {
    return s->kind >= STEP_SET && s->kind <= STEP_CROSS_WAIT;
}

static bool names_a_flag(const step *s) {
    return orders(s) && s->kind != STEP_BARRIER;
}

static bool sets_a_flag(const step *s) {
    return s->kind == STEP_SET || s->kind == STEP_CROSS_SET;
}

static bool works(const step *s) {
    return s->operands[0].bytes;
}

static bool writes_a_register(const step *s) {
    return s->kind >= STEP_MASK;
}

static step *pick(program *p, test_rng *rng, step_filter *wanted) {
    for (;;) {
        step *s = &p->steps[test_between(rng, 0, p->step_count - 1)];
        if (wanted(s))
            return s;
    }
}

static void drop_order(program *p, test_rng *rng) {
    pick(p, rng, orders)->kind = STEP_NONE;
}

/* The flags still balance afterwards, so only the race shows. */
static void drop_pair(program *p, test_rng *rng) {
    step *set = pick(p, rng, sets_a_flag);
    for (uint32_t core = 0; core < p->blocks * p->cores_per_block; core++) {
        int wait = program_wait_of(p, (uint32_t)(set - p->steps), core);
        if (wait >= 0)
            p->steps[wait].kind = STEP_NONE;
    }
    set->kind = STEP_NONE;
}

static void change_id(program *p, test_rng *rng) {
    pick(p, rng, names_a_flag)->id ^= 1;
}

/* Moves one end of a flag to another pipe of its core, on an id of its own. */
static void change_pipe(program *p, test_rng *rng) {
    step *set = pick(p, rng, sets_a_flag), *other;
    do
        other = pick(p, rng, works);
    while (other->core != set->core);
    if (set->kind == STEP_CROSS_SET) {
        set->pipe = other->pipe;
    } else if (other->pipe != set->pipe && other->pipe != set->peer) {
        step *wait = &p->steps[program_wait_of(p, (uint32_t)(set - p->steps), set->core)];
        if (test_next(rng) % 2)
            set->pipe = wait->peer = other->pipe;
        else
            set->peer = wait->pipe = other->pipe;
        set->id = wait->id = 5;
    }
}

static uint32_t some_bytes(test_rng *rng) {
    static const uint32_t choices[] = {2, 32, 512, 1024};
    return choices[test_next(rng) % COUNT_OF(choices)];
}

static operand *pick_operand(program *p, test_rng *rng, bool global) {
    for (;;) {
        operand *o = &pick(p, rng, works)->operands[test_next(rng) % MAX_OPERANDS];
        if (o->bytes && (p->buffers[o->buffer].space == ASCSIM_GM) == global)
            return o;
    }
}

static void shift_local(program *p, test_rng *rng) {
    pick_operand(p, rng, false)->offset += some_bytes(rng);
}

static void shift_global(program *p, test_rng *rng) {
    pick_operand(p, rng, true)->offset += (uint32_t)round_up(some_bytes(rng), 32);
}

static void shift_buffer(program *p, test_rng *rng) {
    buffer *b = &p->buffers[test_between(rng, 0, p->buffer_count - 1)];
    b->address += b->space == ASCSIM_GM ? 0 : some_bytes(rng);
}

static void shrink_buffer(program *p, test_rng *rng) {
    p->buffers[test_between(rng, 0, p->buffer_count - 1)].bytes -= 32 * test_between(rng, 1, 2);
}

static void drop_register(program *p, test_rng *rng) {
    pick(p, rng, writes_a_register)->kind = STEP_NONE;
}

typedef struct tally {
    int mutants, reported, racy, harmless, different;
} tally;

static uint64_t fingerprint(const program *p) {
    uint64_t hash = 0;
    for (size_t i = 0; i < p->step_count * sizeof(step); i++)
        hash = (hash + ((const uint8_t *)p->steps)[i]) * 0x100000001B3u;
    for (size_t i = 0; i < p->buffer_count * sizeof(buffer); i++)
        hash = (hash + ((const uint8_t *)p->buffers)[i]) * 0x100000001B3u;
    return hash;
}

static bool is_new(uint64_t **seen, size_t *count, const program *p) {
    uint64_t print = fingerprint(p);
    for (size_t i = 0; i < *count; i++)
        if ((*seen)[i] == print)
            return false;
    *APPEND(*seen, *count) = print;
    return true;
}

static void judge(const program *mutant, const char *label, ascsim_device *device, uint64_t right, tally *t) {
    uint64_t result = program_run(mutant, device);
    proof verdict = program_prove(mutant);
    bool reported = ascsim_diagnostic_count(device, ASCSIM_WARNING);
    bool race = ascsim_diagnostic_find(device, "pipe-race") || ascsim_diagnostic_find(device, "core-race");
    cr_expect(verdict == PROOF_BROKEN ? reported : race == (verdict == PROOF_RACY),
              "%s: proof %d, but got:\n%s", label, verdict, test_diagnostics(device));
    t->mutants++;
    t->reported += reported;
    t->racy += verdict == PROOF_RACY;
    /* A sound kernel that reads other input than was meant is beyond any checker: only its result tells. */
    if (!reported)
        ++*(result == right ? &t->harmless : &t->different);
    ascsim_diagnostics_clear(device);
}

static void add_tally(const char *name, tally t, tally *total) {
    cr_log_info(
        "%-14s %4d mutants: %4d reported (%3d only race), %3d harmless, %2d sound with another result", name,
        t.mutants, t.reported, t.racy, t.harmless, t.different);
    *total = (tally){total->mutants + t.mutants, total->reported + t.reported, total->racy + t.racy,
                     total->harmless + t.harmless, total->different + t.different};
}

Test(mutants, every_one_that_is_not_sound_is_reported) {
    static const struct {
        const char *name;
        void (*apply)(program *, test_rng *);
        bool may_stay_sound; /* yet change the result */
    } mutations[] = {{"drop order", drop_order},      {"drop pair", drop_pair},
                     {"change id", change_id},        {"change pipe", change_pipe},
                     {"shift local", shift_local},    {"shift global", shift_global, true},
                     {"shift buffer", shift_buffer},  {"shrink buffer", shrink_buffer},
                     {"drop register", drop_register}};
    omp_set_num_threads(1);
    const program programs[] = {vector_program(), cube_program(), mixed_program()};
    ascsim_device *device = test_device_with((ascsim_options){.product = "atlas-a2", .auto_sync = "off"});
    uint64_t right[COUNT_OF(programs)], *seen = NULL;
    size_t seen_count = 0;
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        right[i] = program_run(&programs[i], device);
        expect_clean(device);
        cr_assert(program_prove(&programs[i]) == PROOF_SOUND && is_new(&seen, &seen_count, &programs[i]));
    }
    test_rng rng = test_seed(4);
    tally total = {0};
    for (size_t m = 0; m < COUNT_OF(mutations); m++) {
        tally t = {0};
        for (size_t i = 0; i < COUNT_OF(programs) * TRIES; i++) {
            program mutant = programs[i / TRIES];
            char label[64];
            snprintf(label, sizeof label, "%s, %s %zu", mutant.name, mutations[m].name, i % TRIES);
            mutations[m].apply(&mutant, &rng);
            if (is_new(&seen, &seen_count, &mutant))
                judge(&mutant, label, device, right[i / TRIES], &t);
        }
        cr_expect(mutations[m].may_stay_sound || !t.different, "%s changed a result in silence",
                  mutations[m].name);
        add_tally(mutations[m].name, t, &total);
    }
    add_tally("all", total, &(tally){0});
    cr_assert(total.mutants >= 400 && total.racy >= 100 && total.harmless >= 10);
    free(seen);
    ascsim_device_close(device);
}
