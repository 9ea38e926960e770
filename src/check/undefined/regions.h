/* The shadow of a whole region. */
#ifndef UNDEFINED_REGIONS_H
#define UNDEFINED_REGIONS_H

#include "check/undefined/shadow.h"

typedef bool run_visitor(const void *context, uint64_t address, uint64_t bytes);

/* Visits the region's bytes in any order, until the visitor returns false. Returns whether it never did. */
bool region_visit(const region *r, run_visitor *visit, const void *context);

/* Visits whole granules that cover the region, some of them perhaps more than once. */
void region_visit_granules(const region *r, run_visitor *visit, const void *context);

bool region_runs_are_defined(const shadow *s, const region *r);
void region_set(const shadow *s, const region *r, tag value);

static inline bool region_is_defined(const shadow *s, const region *r) {
    return (!r->loops.dims && shadow_is_plain(s, r->address, r->run)) || region_runs_are_defined(s, r);
}

static inline void region_define(const shadow *s, const region *r) {
    if (r->loops.dims || !shadow_is_plain(s, r->address, r->run))
        region_set(s, r, TAG_DEFINED);
}

#endif
