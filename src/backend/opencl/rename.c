/* Renaming: moves each web of local-buffer accesses to scratch memory of its own, as a compiler would give it
 * a register. Webs that see bytes from before the segment stay at home, and what is left at its end goes
 * home. */
#include "backend/opencl/segment.h"

#include "uop/kinds/copy.h"

enum {
    MIN_TASKS = 16, /* in fewer there is too little to gain */
    ALIGNMENT = 512 /* an operand keeps its address modulo this */
};

static uint32_t root(web *webs, uint32_t id) {
    while (webs[id].parent != id)
        id = webs[id].parent = webs[webs[id].parent].parent;
    return id;
}

/* Returns whether the two extents overlapped. */
static bool widen(range *extent, uint64_t first, uint64_t end) {
    bool overlapped = extent->first < end && first < extent->end;
    extent->first = MIN(extent->first, first);
    extent->end = MAX(extent->end, end);
    return overlapped;
}

/* The older web absorbs the other, so HOME_WEB absorbs all. */
static uint32_t join(web *webs, uint32_t a, uint32_t b) {
    b = root(webs, b);
    if (a == NO_WEB || (a = root(webs, a)) == b)
        return b;
    web *kept = &webs[MIN(a, b)], *gone = &webs[MAX(a, b)];
    gone->parent = kept->parent;
    kept->joined = true;
    kept->updated |= gone->updated;
    kept->overlaps |= widen(&kept->extent, gone->extent.first, gone->extent.end) | gone->overlaps;
    return kept->parent;
}

/* The access may depend on what its bytes hold, so it joins every web that is there. */
static void use(segment *s, const task_access *access, uint32_t *id) {
    const shape *bytes = &access->shape;
    web *webs = s->webs.items;
    range_run run = ranges_find(&s->areas.items[access->area].ranges, bytes->first, bytes->end);
    uint64_t at = bytes->first;
    for (const range *r = run.first; r != run.end; at = r++->end) {
        if (at < r->first && shape_meets(bytes, at, r->first))
            *id = join(webs, *id, HOME_WEB);
        if (r->first <= bytes->first || shape_meets(bytes, r->first, r->end))
            *id = join(webs, *id, r->facts.web);
    }
    if (at < bytes->end)
        *id = join(webs, *id, HOME_WEB);
    webs[*id].updated |= access->flags & ACCESS_WRITE;
}

static void define(segment *s, const task_access *access, uint32_t *id, bool also_read) {
    const shape *bytes = &access->shape;
    if (*id == NO_WEB) {
        *id = (uint32_t)s->webs.count;
        *EXTEND(s->webs, 1) = (web){*id, .extent = {bytes->first, bytes->end}};
    }
    web *w = &s->webs.items[root(s->webs.items, *id)];
    widen(&w->extent, bytes->first, bytes->end);
    w->overlaps |= also_read;
    ranges_assign(&s->areas.items[access->area].ranges, bytes->first, bytes->end, (range_facts){.web = *id});
}

static void find_webs(segment *s) {
    FOR_EACH_TASK (t, s) {
        unsigned used = 0;
        FOR_EACH_ACCESS (a, s, t)
            if (!(a->flags & ACCESS_WHOLE) && s->areas.items[a->area].on_chip) {
                use(s, a, &t->web[a->operand]);
                used |= 1u << a->operand;
            }
        FOR_EACH_ACCESS (a, s, t)
            if (a->flags & ACCESS_WHOLE)
                define(s, a, &t->web[a->operand], used >> a->operand & 1);
    }
}

/* Returns the scratch bytes needed. A parent precedes its children, so one pass points each at its root. */
static uint64_t place_webs(segment *s) {
    uint64_t used = 0;
    for (uint32_t id = HOME_WEB + 1; id < s->webs.count; id++) {
        web *w = &s->webs.items[id];
        if (w->parent != id) {
            w->parent = s->webs.items[w->parent].parent;
            continue;
        }
        uint64_t base = w->extent.first / ALIGNMENT * ALIGNMENT;
        w->shift = SCRATCH + used - base;
        used += round_up(w->extent.end - base, ALIGNMENT);
    }
    return used;
}

static void copy_home(segment *s, uint32_t area_index) {
    const range_map *left = &s->areas.items[area_index].ranges;
    for (const range *r = left->items; r != left->items + left->count; r++) {
        shape bytes = {r->first, r->end};
        uint32_t id = s->webs.items[r->facts.web].parent;
        while (r + 1 != left->items + left->count && r[1].first == bytes.end &&
               s->webs.items[r[1].facts.web].parent == id)
            bytes.end = (++r)->end;
        if (id == HOME_WEB)
            continue;
        uop_copy op = {UOP_HEAD(copy), .run = bytes.end - bytes.first};
        op.head.address[0] = op.head.address[1] = bytes.first;
        task *t = segment_add_task(s, &op.head, op.run);
        t->web[1] = id;
        segment_add_access(s, t, (task_access){bytes, area_index, 0, ACCESS_WRITE | ACCESS_WHOLE});
        segment_add_access(s, t, (task_access){bytes, area_index, 1, ACCESS_READ});
    }
}

void segment_rename(segment *s, uint64_t scratch_limit) {
    *EXTEND(s->webs, 1) = (web){NO_WEB};
    *EXTEND(s->webs, 1) = (web){HOME_WEB};
    if (s->tasks.count < MIN_TASKS)
        return;
    find_webs(s);
    uint64_t needed = place_webs(s);
    s->scratch_bytes = needed <= scratch_limit ? needed : 0;
    FOR_EACH_TASK (t, s)
        for (int i = 0; i < UOP_OPERANDS; i++)
            t->web[i] = s->scratch_bytes ? s->webs.items[t->web[i]].parent : NO_WEB;
    for (uint32_t i = 0; i < s->areas.count; i++) {
        if (s->scratch_bytes && s->areas.items[i].ranges.count)
            copy_home(s, i);
        s->areas.items[i].ranges.count = 0;
    }
}
