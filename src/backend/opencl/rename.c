/* Renaming: moves each web of local-buffer accesses to scratch memory of its own, as a compiler would give it
 * a register. Webs that see bytes from before the segment stay at home, and what is left at its end goes
 * home. */
#include "backend/opencl/segment.h"

#include "uop/kinds/copy.h"

enum {
    NO_WEB,
    HOME,
    MIN_TASKS = 16, /* in fewer there is too little to gain */
    ALIGNMENT = 512 /* an operand keeps its address modulo this */
};

static uint32_t root(web *webs, uint32_t id) {
    while (webs[id].parent != id)
        id = webs[id].parent = webs[webs[id].parent].parent;
    return id;
}

/* The older web absorbs the other, so HOME absorbs all. */
static uint32_t join(web *webs, uint32_t a, uint32_t b) {
    b = root(webs, b);
    if (a == NO_WEB || (a = root(webs, a)) == b)
        return b;
    web *kept = &webs[MIN(a, b)], *gone = &webs[MAX(a, b)];
    gone->parent = kept->parent;
    kept->first = MIN(kept->first, gone->first);
    kept->end = MAX(kept->end, gone->end);
    return kept->parent;
}

/* The access may depend on what its bytes hold, so it joins every web that is there. */
static void use(segment *s, const task_access *access, uint32_t *id) {
    range_run run = ranges_find(&s->areas.items[access->area].ranges, access->first, access->end);
    uint64_t covered = access->first;
    for (const range *r = run.first; r != run.end; r++) {
        *id = join(s->webs.items, *id, r->facts.web);
        covered = r->first <= covered ? r->end : covered;
    }
    if (covered < access->end)
        *id = join(s->webs.items, *id, HOME);
}

static void define(segment *s, const task_access *access, uint32_t *id) {
    if (*id == NO_WEB) {
        *id = (uint32_t)s->webs.count;
        *EXTEND(s->webs, 1) = (web){*id, access->first, access->end};
    }
    web *w = &s->webs.items[root(s->webs.items, *id)];
    w->first = MIN(w->first, access->first);
    w->end = MAX(w->end, access->end);
    ranges_assign(&s->areas.items[access->area].ranges, access->first, access->end,
                  (range_facts){.web = *id});
}

static void find_webs(segment *s) {
    s->webs.count = 0;
    *EXTEND(s->webs, 1) = (web){NO_WEB};
    *EXTEND(s->webs, 1) = (web){HOME};
    for (task *t = s->tasks.items; t < s->tasks.items + s->tasks.count; t++) {
        const task_access *first = s->accesses.items + t->first_access,
                          *end = s->accesses.items + t->end_access;
        for (const task_access *a = first; a < end; a++)
            if (!(a->flags & ACCESS_WHOLE) && s->areas.items[a->area].on_chip)
                use(s, a, &t->web[a->operand]);
        for (const task_access *a = first; a < end; a++)
            if (a->flags & ACCESS_WHOLE)
                define(s, a, &t->web[a->operand]);
    }
}

/* Returns the scratch bytes needed. A parent precedes its children, so one pass gives every web its shift. */
static uint64_t place_webs(segment *s) {
    uint64_t used = 0;
    for (uint32_t id = HOME + 1; id < s->webs.count; id++) {
        web *w = &s->webs.items[id];
        if (w->parent != id) {
            w->shift = s->webs.items[w->parent].shift;
            continue;
        }
        uint64_t base = w->first / ALIGNMENT * ALIGNMENT;
        w->shift = SCRATCH + used - base;
        used += round_up(w->end - base, ALIGNMENT);
    }
    return used;
}

static void move_operands(segment *s) {
    const web *webs = s->webs.items;
    for (const task *t = s->tasks.items; t < s->tasks.items + s->tasks.count; t++) {
        uop *op = task_record(s, t);
        for (int i = 0; i < UOP_OPERANDS; i++)
            op->address[i] += webs[t->web[i]].shift;
        for (task_access *a = s->accesses.items + t->first_access; a < s->accesses.items + t->end_access;
             a++) {
            a->first += webs[t->web[a->operand]].shift;
            a->end += webs[t->web[a->operand]].shift;
        }
    }
}

static void copy_home(segment *s, uint32_t area_index) {
    const range_map *left = &s->areas.items[area_index].ranges;
    for (size_t i = 0; i < left->count; i++) {
        uint64_t first = left->items[i].first, shift = s->webs.items[left->items[i].facts.web].shift;
        while (i + 1 < left->count && left->items[i + 1].first == left->items[i].end &&
               s->webs.items[left->items[i + 1].facts.web].shift == shift)
            i++;
        uint64_t end = left->items[i].end;
        if (!shift)
            continue;
        uop_copy op = {UOP_HEAD(copy), .run = end - first};
        op.head.address[0] = first;
        op.head.address[1] = first + shift;
        segment_add_task(s, &op.head, op.run);
        segment_add_access(s, (task_access){first, end, area_index, 0, ACCESS_WRITE | ACCESS_WHOLE});
        segment_add_access(s, (task_access){first + shift, end + shift, area_index, 1, ACCESS_READ});
    }
}

void segment_rename(segment *s, uint64_t scratch_limit) {
    if (s->tasks.count < MIN_TASKS)
        return;
    find_webs(s);
    uint64_t needed = place_webs(s);
    if (needed <= scratch_limit) {
        s->scratch_bytes = needed;
        move_operands(s);
    }
    for (uint32_t i = 0; i < s->areas.count; i++) {
        if (s->scratch_bytes)
            copy_home(s, i);
        s->areas.items[i].ranges.count = 0;
    }
}
