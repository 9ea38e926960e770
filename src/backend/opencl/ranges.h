/* A map from disjoint byte ranges to a few numbers, fastest when accesses move upwards. */
#ifndef OPENCL_RANGES_H
#define OPENCL_RANGES_H

#include "base/base.h"

typedef struct range_facts {
    uint32_t web;         /* which value the bytes hold */
    uint32_t writer;      /* the task that wrote them last */
    uint32_t write_level; /* 0 if they have not been written */
    uint32_t read_level;  /* the highest of any read since; 0 for none */
} range_facts;

typedef struct range {
    uint64_t first, end;
    range_facts facts;
} range;

typedef struct range_map {
    range *items; /* in address order */
    size_t count, room;
} range_map;

/* Consecutive items of a map, valid until it changes. */
typedef struct range_run {
    range *first, *end;
} range_run;

/* The ranges that overlap [first, end). */
range_run ranges_find(const range_map *map, uint64_t first, uint64_t end);

/* Makes [first, end) one range with these facts. */
void ranges_assign(range_map *map, uint64_t first, uint64_t end, range_facts facts);

/* The same as ranges_find, once ranges have been split at both ends and gaps filled with zero facts. */
range_run ranges_cover(range_map *map, uint64_t first, uint64_t end);

#endif
