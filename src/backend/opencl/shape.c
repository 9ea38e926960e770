#include "backend/opencl/shape.h"

#include "base/base.h"

static uint64_t step_of(const region *r, uint32_t d) {
    return (uint64_t)(r->stride[d] < 0 ? -r->stride[d] : r->stride[d]);
}

/* Lists the loops that have several steps, by rising size of step. */
static uint32_t sort_loops(const region *r, uint32_t *order) {
    uint32_t count = 0;
    for (uint32_t d = 0; d < r->loops.dims; d++) {
        if (r->loops.count[d] == 1)
            continue;
        uint32_t place = count++;
        for (; place && step_of(r, order[place - 1]) > step_of(r, d); place--)
            order[place] = order[place - 1];
        order[place] = d;
    }
    return count;
}

/* Keeps the outermost gap, and returns whether that is the only one. */
static bool describe_loops(shape *s, const region *r) {
    uint32_t order[UOP_DIMS];
    uint64_t length = r->run, stride = 0, run = 0;
    bool exact = true;
    for (uint32_t i = 0, count = sort_loops(r, order); i < count; i++) {
        uint64_t step = step_of(r, order[i]), reach = (r->loops.count[order[i]] - 1) * step;
        /* A loop that takes up the same stride where the last one stopped only lengthens it. */
        if (!stride || step != length - run + stride) {
            exact = exact && !stride;
            run = length;
            stride = step > length ? step : 0;
        }
        length += reach;
        s->first -= r->stride[order[i]] < 0 ? reach : 0;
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
