#include "backend/opencl/ranges.h"

#include <stdlib.h>
#include <string.h>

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

void ranges_assign(range_map *map, uint64_t first, uint64_t end, range_facts facts) {
    size_t low = ranges_search(map, first), high = low;
    if (low < map->count && map->items[low].first == first && map->items[low].end == end) {
        map->items[low].facts = facts;
        return;
    }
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
    size_t low = ranges_search(map, first);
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
