#include "backend/opencl/shape.h"

#include "base/base.h"

typedef struct loop {
    uint64_t count, stride;
} loop;

/* Fills `loops` with those that matter, upwards and by rising stride, and moves `first` to suit. */
static uint32_t sort_loops(const region *r, loop *loops, uint64_t *first) {
    uint32_t count = 0;
    for (uint32_t d = 0; d < r->loops.dims; d++) {
        loop next = {r->loops.count[d], (uint64_t)(r->stride[d] < 0 ? -r->stride[d] : r->stride[d])};
        if (next.count == 1)
            continue;
        *first -= r->stride[d] < 0 ? (next.count - 1) * next.stride : 0;
        uint32_t place = count++;
        for (; place && loops[place - 1].stride > next.stride; place--)
            loops[place] = loops[place - 1];
        loops[place] = next;
    }
    return count;
}

/* Keeps the outermost gap, and returns whether that is the only one. */
static bool describe_loops(shape *s, const region *r) {
    loop loops[UOP_DIMS];
    uint64_t length = r->run, stride = 0, run = 0;
    bool exact = true;
    for (uint32_t d = 0, count = sort_loops(r, loops, &s->first); d < count; d++) {
        /* A loop that takes up the same stride where the last one stopped only lengthens it. */
        if (!stride || loops[d].stride != length - run + stride) {
            exact = exact && !stride;
            run = length;
            stride = loops[d].stride > length ? loops[d].stride : 0;
        }
        length += (loops[d].count - 1) * loops[d].stride;
    }
    s->end = s->first + length;
    if (stride && stride <= UINT32_MAX) {
        s->run = (uint32_t)run;
        s->stride = (uint32_t)stride;
    }
    return exact && stride <= UINT32_MAX;
}

void footprint_describe(footprint *f, const region *regions, int count) {
    f->regions = regions;
    f->count = count;
    f->largest = 1;
    for (int i = 0; i < count; i++) {
        const region *r = &regions[i];
        shape *s = &f->shapes[i];
        *s = (shape){r->address, r->address + r->run};
        f->exact[i] = !r->masked && !r->approximate;
        if (r->masked) {
            byte_span span = region_span(r);
            *s = (shape){r->address + (uint64_t)span.first, r->address + (uint64_t)span.end};
        } else if (r->loops.dims) {
            f->exact[i] &= describe_loops(s, r);
        }
        f->largest = MAX(f->largest, r->run * loops_total(&r->loops));
    }
}
