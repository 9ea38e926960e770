#include "backend/opencl/ranges.h"

#include <stdlib.h>
#include <string.h>

/* The index of the first range that ends after `address`. The search widens from the top. */
static size_t first_after(const range_map *map, uint64_t address) {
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

/* Puts `added` unset items where `removed` items were, from index `at`. */
static range *splice(range_map *map, size_t at, size_t removed, size_t added) {
    if (map->count + added > map->room) {
        map->room = 2 * (map->count + added);
        map->items = must(realloc(map->items, map->room * sizeof *map->items));
    }
    if (added != removed && at + removed < map->count)
        memmove(map->items + at + added, map->items + at + removed,
                (map->count - at - removed) * sizeof(range));
    map->count += added - removed;
    return map->items + at;
}

range_run ranges_find(const range_map *map, uint64_t first, uint64_t end) {
    if (!map->count)
        return (range_run){NULL, NULL};
    size_t low = first_after(map, first), high = low;
    while (high < map->count && map->items[high].first < end)
        high++;
    return (range_run){map->items + low, map->items + high};
}

void ranges_assign(range_map *map, uint64_t first, uint64_t end, range_facts facts) {
    size_t low = first_after(map, first), high = low;
    while (high < map->count && map->items[high].first < end)
        high++;
    range parts[3];
    size_t count = 0;
    if (low < high && map->items[low].first < first)
        parts[count++] = (range){map->items[low].first, first, map->items[low].facts};
    parts[count++] = (range){first, end, facts};
    if (low < high && map->items[high - 1].end > end)
        parts[count++] = (range){end, map->items[high - 1].end, map->items[high - 1].facts};
    range *place = splice(map, low, high - low, count);
    for (size_t i = 0; i < count; i++)
        place[i] = parts[i];
}

static void split(range_map *map, size_t index, uint64_t address) {
    range *lower = splice(map, index, 0, 1);
    lower[0] = lower[1];
    lower[0].end = lower[1].first = address;
}

range_run ranges_cover(range_map *map, uint64_t first, uint64_t end) {
    size_t low = first_after(map, first);
    if (low < map->count && map->items[low].first < first)
        split(map, low++, first);
    size_t i = low;
    for (uint64_t at = first; at < end; at = map->items[i++].end) {
        uint64_t next = i < map->count ? map->items[i].first : end;
        if (next > at)
            *splice(map, i, 0, 1) = (range){at, MIN(next, end)};
        else if (map->items[i].end > end)
            split(map, i, end);
    }
    return (range_run){map->items + low, map->items + i};
}
