/* Judges a list of steps from the synchronisation rules alone: a matrix says which step finishes before which
 * starts. It shares no code and no method with the checker. */
#include "check/program.h"

typedef struct graph {
    uint64_t before[MAX_STEPS][MAX_STEPS / 64];
} graph;

static void add_link(graph *g, uint32_t from, uint32_t to) {
    g->before[from][to / 64] |= (uint64_t)1 << to % 64;
}

static bool linked(const graph *g, uint32_t from, uint32_t to) {
    return g->before[from][to / 64] >> to % 64 & 1;
}

static bool is_set(const step *s) {
    return s->kind == STEP_SET || s->kind == STEP_CROSS_SET;
}

static bool is_wait(const step *s) {
    return s->kind == STEP_WAIT || s->kind == STEP_CROSS_WAIT;
}

/* Core 0 of a mixed block is its cube core. */
static bool signals(const step *set, uint32_t core) {
    return set->kind == STEP_SET ? core == set->core : !core != !set->core;
}

static bool same_flag(const step *a, const step *b) {
    return a->kind == b->kind && a->core == b->core && a->id == b->id &&
           (a->kind == STEP_CROSS_SET || (a->pipe == b->pipe && a->peer == b->peer));
}

int program_wait_of(const program *p, uint32_t index, uint32_t waiting_core) {
    const step *set = &p->steps[index];
    step wait = set->kind == STEP_SET ? (step){STEP_WAIT, waiting_core, set->peer, set->pipe, set->id}
                                      : (step){STEP_CROSS_WAIT, waiting_core, .id = set->id};
    uint32_t earlier = 0;
    for (uint32_t i = 0; i < index; i++)
        earlier += same_flag(&p->steps[i], set);
    for (uint32_t i = 0; signals(set, waiting_core) && i < p->step_count; i++)
        if (same_flag(&p->steps[i], &wait) && !earlier--)
            return (int)i;
    return -1;
}

/* Returns false if a set or a wait lacks a partner, or a flag is set again before its wait. */
static bool link_flags(graph *g, const program *p) {
    uint32_t senders[MAX_STEPS] = {0};
    for (uint32_t i = 0; i < p->step_count; i++)
        for (uint32_t core = 0; is_set(&p->steps[i]) && core < p->blocks * p->cores_per_block; core++) {
            if (!signals(&p->steps[i], core))
                continue;
            int wait = program_wait_of(p, i, core);
            if (wait < 0)
                return false;
            for (int j = (int)i + 1; p->steps[i].kind == STEP_SET && j < wait; j++)
                if (same_flag(&p->steps[i], &p->steps[j]))
                    return false;
            add_link(g, i, wait);
            senders[wait]++;
        }
    for (uint32_t i = 0; i < p->step_count; i++)
        if (is_wait(&p->steps[i]) &&
            senders[i] != 1u + (p->steps[i].kind == STEP_CROSS_WAIT && !p->steps[i].core))
            return false;
    return true;
}

static void link_pipes(graph *g, const program *p) {
    for (uint32_t i = 0; i < p->step_count; i++)
        for (uint32_t j = i + 1; j < p->step_count; j++) {
            const step *a = &p->steps[i], *b = &p->steps[j];
            /* Fixpipe begins with a barrier of its own. */
            bool holds = is_wait(a) || a->kind == STEP_BARRIER;
            bool drains = is_set(b) || b->kind == STEP_BARRIER || b->kind == STEP_FIXPIPE;
            if (a->core == b->core &&
                (a->kind == STEP_CROSS_WAIT || (a->pipe == b->pipe && (holds || drains))))
                add_link(g, i, j);
        }
}

static void close_transitively(graph *g, uint32_t count) {
    for (uint32_t via = 0; via < count; via++)
        for (uint32_t from = 0; from < count; from++)
            for (size_t word = 0; linked(g, from, via) && word < COUNT_OF(g->before[0]); word++)
                g->before[from][word] |= g->before[via][word];
}

static bool in_place(const program *p, operand o) {
    static const uint32_t alignments[ASCSIM_SPACE_COUNT] = {
        [ASCSIM_GM] = 1,    [ASCSIM_UB] = 32,   [ASCSIM_L1] = 32,
        [ASCSIM_L0A] = 512, [ASCSIM_L0B] = 512, [ASCSIM_L0C] = 1024};
    const buffer *b = &p->buffers[o.buffer];
    return !o.bytes ||
           (o.offset + o.bytes <= b->bytes && (b->address + o.offset) % alignments[b->space] == 0);
}

static bool follows(const program *p, uint32_t index, step_kind kind) {
    for (uint32_t i = 0; i < index; i++)
        if (p->steps[i].kind == kind && p->steps[i].core == p->steps[index].core)
            return true;
    return false;
}

static bool is_well_formed(const program *p, uint32_t index) {
    const step *s = &p->steps[index];
    for (int i = 0; i < MAX_OPERANDS; i++)
        if (!in_place(p, s->operands[i]))
            return false;
    if (s->kind == STEP_LOAD3D)
        return follows(p, index, STEP_PAD) && follows(p, index, STEP_FMATRIX);
    return s->kind != STEP_ADD || follows(p, index, STEP_MASK);
}

static bool overlap(const program *p, operand a, operand b, bool same_core) {
    const buffer *x = &p->buffers[a.buffer], *y = &p->buffers[b.buffer];
    bool same_memory = x->space == ASCSIM_GM ? x == y : x->space == y->space && same_core;
    return a.bytes && b.bytes && same_memory && x->address + a.offset < y->address + b.offset + b.bytes &&
           y->address + b.offset < x->address + a.offset + a.bytes;
}

static bool disturbs(const program *p, const step *writer, const step *other) {
    for (int i = 0; i < MAX_OPERANDS; i++)
        if (overlap(p, writer->operands[0], other->operands[i], writer->core == other->core))
            return true;
    return false;
}

proof program_prove(const program *p) {
    graph g = {0};
    if (!link_flags(&g, p))
        return PROOF_BROKEN;
    link_pipes(&g, p);
    close_transitively(&g, p->step_count);
    for (uint32_t i = 0; i < p->step_count; i++)
        if (linked(&g, i, i) || !is_well_formed(p, i))
            return PROOF_BROKEN;
    for (uint32_t i = 0; i < p->step_count; i++)
        for (uint32_t j = 0; j < p->step_count; j++)
            if (i != j && disturbs(p, &p->steps[i], &p->steps[j]) && !linked(&g, i, j) && !linked(&g, j, i))
                return PROOF_RACY;
    return PROOF_SOUND;
}
