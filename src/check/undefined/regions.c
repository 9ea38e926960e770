#include "check/undefined/regions.h"

/* Testing this much of a span costs about as much as visiting one run. */
enum {
    SPAN_PER_RUN = 8192
};

/* Folds into the run the loops that continue it, and drops those that only repeat it. */
static region lengthened(const region *r) {
    region joined = *r;
    for (uint32_t d = r->masked; d < joined.loops.dims;) {
        bool continues = !r->masked && joined.stride[d] == (int64_t)joined.run;
        if (!continues && joined.stride[d] && joined.loops.count[d] > 1) {
            d++;
            continue;
        }
        joined.run *= continues ? joined.loops.count[d] : 1;
        joined.loops.dims--;
        joined.loops.count[d] = joined.loops.count[joined.loops.dims];
        joined.stride[d] = joined.stride[joined.loops.dims];
        d = r->masked;
    }
    return joined;
}

static bool visit_mask(uint64_t address, uint64_t mask, run_visitor *visit, const void *context) {
    while (mask) {
        int first = __builtin_ctzll(mask), count = __builtin_ctzll(~(mask >> first));
        if (!visit(context, address + (uint64_t)first, (uint64_t)count))
            return false;
        mask &= UINT64_MAX << (first + count);
    }
    return true;
}

static bool visit_loop(const region *r, uint32_t d, uint64_t address, run_visitor *visit,
                       const void *context) {
    bool going = true;
    for (uint32_t i = 0; going && i < r->loops.count[d]; i++, address += (uint64_t)r->stride[d])
        going = d           ? visit_loop(r, d - 1, address, visit, context)
                : r->masked ? visit_mask(address, r->mask[i], visit, context)
                            : visit(context, address, r->run);
    return going;
}

bool region_visit(const region *r, run_visitor *visit, const void *context) {
    if (!r->loops.dims)
        return visit(context, r->address, r->run);
    region joined = lengthened(r);
    return joined.loops.dims ? visit_loop(&joined, joined.loops.dims - 1, r->address, visit, context)
                             : visit(context, r->address, joined.run);
}

typedef struct widening {
    run_visitor *visit;
    const void *context;
} widening;

static bool visit_widened(const void *context, uint64_t address, uint64_t bytes) {
    const widening *w = context;
    uint64_t start = address - address % GRANULE;
    return w->visit(w->context, start, round_up(address + bytes, GRANULE) - start);
}

void region_visit_granules(const region *r, run_visitor *visit, const void *context) {
    widening w = {visit, context};
    byte_span span = region_span(r);
    uint64_t bytes = (uint64_t)(span.end - span.first);
    if (bytes <= loops_total(&r->loops) * MAX(r->run, 4 * GRANULE) * 2)
        visit_widened(&w, r->address + (uint64_t)span.first, bytes);
    else
        region_visit(r, visit_widened, &w);
}

static bool span_is_plain(const shadow *s, const region *r) {
    byte_span span = region_span(r);
    uint64_t bytes = (uint64_t)(span.end - span.first);
    return bytes <= loops_total(&r->loops) * (r->run + SPAN_PER_RUN) &&
           shadow_is_plain(s, r->address + (uint64_t)span.first, bytes);
}

static bool run_is_defined(const void *s, uint64_t address, uint64_t bytes) {
    return shadow_is_plain(s, address, bytes) || shadow_defined_bytes(s, address, bytes) == bytes;
}

bool region_runs_are_defined(const shadow *s, const region *r) {
    return (r->loops.dims && span_is_plain(s, r)) || region_visit(r, run_is_defined, s);
}

typedef struct setting {
    const shadow *shadow;
    tag value;
} setting;

static bool set_run(const void *context, uint64_t address, uint64_t bytes) {
    const setting *to = context;
    shadow_set(to->shadow, address, bytes, to->value);
    return true;
}

void region_set(const shadow *s, const region *r, tag value) {
    if (value != TAG_DEFINED || !r->loops.dims || !span_is_plain(s, r))
        region_visit(r, set_run, &(setting){s, value});
}
