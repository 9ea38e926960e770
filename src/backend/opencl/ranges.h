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

/* The index of the first range that ends after `address`. The search widens from the top. */
static inline size_t ranges_search(const range_map *map, uint64_t address) {
    size_t low = map->count, high = low;
    for (size_t step = 2; low && map->items[low - 1].end > address; step *= 4) {
        high = low - 1;
        low -= MIN(step, low);
    }
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (map->items[middle].end > address)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* The ranges that overlap [first, end). */
static inline range_run ranges_find(const range_map *map, uint64_t first, uint64_t end) {
    if (!map->count)
        return (range_run){NULL, NULL};
    size_t low = ranges_search(map, first), high = low;
    while (high < map->count && map->items[high].first < end)
        high++;
    return (range_run){map->items + low, map->items + high};
}

/* Makes [first, end) one range with these facts. */
void ranges_assign(range_map *map, uint64_t first, uint64_t end, range_facts facts);

/* The same as ranges_find, once ranges have been split at both ends and gaps filled with zero facts. */
range_run ranges_cover(range_map *map, uint64_t first, uint64_t end);

#endif
