/* What the checks cost: time beside the same launch without them, and memory at ten times the work. */
#include "base/base.h"
#include "bench/bench.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#define HERE ASCSIM_HERE

enum {
    BLOCKS = 8,
    SLOTS = 2
};

typedef struct job {
    ascsim_kernel kernel;
    ascsim_device *device;
    uint8_t *x, *z;
    uint32_t tile, tiles; /* the bytes of a tile, and the tiles of a block */
    size_t peak;          /* of the heap, in the course of a launch */
    bool weigh, ok;
} job;

static size_t heap_bytes(void) {
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

static ascsim_tensor tile_of(const job *j, const uint8_t *memory, uint32_t tile) {
    return ascsim_global_tensor(memory + ((size_t)ascsim_block_index * j->tiles + tile) * j->tile,
                                ASCSIM_HALF);
}

static void weigh(job *j, uint32_t tile) {
    if (j->weigh && tile % 16 == 0)
        j->peak = MAX(j->peak, heap_bytes());
}

/* z = x + x backwards, through double-buffered queues. With `handshake`, each tile also passes a barrier of
 * all cores. */
static void add_tiles(job *j, bool handshake) {
    ascsim_pool tpipe = {0};
    ascsim_queue queues[3] = {0};
    uint32_t count = j->tile / 2;
    ascsim_tpipe_open(HERE, &tpipe);
    for (int i = 0; i < 3; i++)
        ascsim_queue_init(HERE, &tpipe, &queues[i],
                          ascsim_route_of(i < 2 ? ASCSIM_AT_VECIN : ASCSIM_AT_VECOUT, 1), SLOTS, j->tile);
    for (uint32_t tile = 0; tile < j->tiles; tile++) {
        for (int i = 0; i < 2; i++) {
            ascsim_tensor in = ascsim_alloc_tensor(HERE, &queues[i], ASCSIM_HALF);
            ascsim_data_copy(HERE, in, tile_of(j, j->x, i ? j->tiles - 1 - tile : tile), count);
            ascsim_enque(HERE, &queues[i], in);
        }
        ascsim_tensor a = ascsim_deque(HERE, &queues[0], ASCSIM_HALF),
                      b = ascsim_deque(HERE, &queues[1], ASCSIM_HALF);
        ascsim_tensor sum = ascsim_alloc_tensor(HERE, &queues[2], ASCSIM_HALF);
        ascsim_binary(HERE, ASCSIM_ADD, sum, a, b, ASCSIM_COUNT(count));
        ascsim_enque(HERE, &queues[2], sum);
        ascsim_free_tensor(HERE, &queues[0], a);
        ascsim_free_tensor(HERE, &queues[1], b);
        sum = ascsim_deque(HERE, &queues[2], ASCSIM_HALF);
        ascsim_data_copy(HERE, tile_of(j, j->z, tile), sum, count);
        ascsim_free_tensor(HERE, &queues[2], sum);
        if (handshake)
            ascsim_sync_all(HERE, true);
        weigh(j, tile);
    }
    ascsim_tpipe_close(HERE, &tpipe, true);
}

static void stream(void *argument) {
    add_tiles(argument, false);
}

static void stream_in_step(void *argument) {
    add_tiles(argument, true);
}

/* z = x, element by element through the scalar pipe. */
static void scalar_loop(void *argument) {
    const job *j = argument;
    ascsim_tensor local = ascsim_local_tensor(HERE, ASCSIM_UB, 0, ASCSIM_HALF, j->tile / 2);
    for (uint32_t tile = 0; tile < j->tiles; tile++) {
        ascsim_tensor x = tile_of(j, j->x, tile);
        for (uint32_t i = 0; i < j->tile / 2; i++)
            ascsim_set_value(HERE, local, i, ascsim_get_value(HERE, x, i));
        ascsim_data_copy(HERE, tile_of(j, j->z, tile), local, j->tile / 2);
    }
}

static void launch(void *context) {
    job *j = context;
    j->ok &= ascsim_launch(HERE, j->device, &j->kernel, BLOCKS, j);
}

static size_t bytes_of(const job *j) {
    return (size_t)BLOCKS * j->tiles * j->tile;
}

static job start(void (*entry)(void *), uint32_t tile, uint32_t tiles, bool checks) {
    job j = {{"add", entry, ASCSIM_KERNEL_VECTOR},
             bench_device("atlas-a2", NULL, checks),
             .tile = tile,
             .tiles = bench_quick() ? 4 : tiles,
             .ok = true};
    void *host = NEW(uint8_t, bytes_of(&j));
    bench_fill(host, ASCSIM_HALF, bytes_of(&j) / 2, 1);
    j.x = ascsim_malloc(HERE, j.device, bytes_of(&j));
    j.z = ascsim_malloc(HERE, j.device, bytes_of(&j));
    j.ok = ascsim_upload(HERE, j.device, j.x, host, bytes_of(&j));
    free(host);
    return j;
}

/* Closes both. Returns whether they ran clean and left the same result. */
static bool agree(job *a, job *b) {
    size_t bytes = bytes_of(a);
    uint8_t *results = NEW(uint8_t, 2 * bytes);
    bool same = a->ok && b->ok && ascsim_download(HERE, a->device, results, a->z, bytes) &&
                ascsim_download(HERE, b->device, results + bytes, b->z, bytes) &&
                memcmp(results, results + bytes, bytes) == 0;
    free(results);
    ascsim_device_close(a->device);
    ascsim_device_close(b->device);
    return same;
}

static void compare_time(const char *name, void (*entry)(void *), uint32_t tile, uint32_t tiles,
                         double target) {
    job off = start(entry, tile, tiles, false), on = start(entry, tile, tiles, true);
    double unchecked = bench_best(launch, &off), checked = bench_best(launch, &on);
    bench_row(name, checked, "checks off", unchecked, target, agree(&off, &on));
}

/* How far the heap grows in the course of a first launch, in KiB. Leaves the time that it took. */
static size_t growth(job j, double *seconds) {
    size_t before = j.peak = heap_bytes();
    double started = bench_now();
    j.weigh = true;
    launch(&j);
    *seconds = bench_now() - started;
    ascsim_device_close(j.device);
    return j.ok ? (j.peak - before) >> 10 : SIZE_MAX;
}

/* The row is wrong if the heap grows with the work. */
static void compare_memory(const char *name, void (*entry)(void *), uint32_t tiles) {
    double once, tenfold;
    size_t usual = growth(start(entry, 256, tiles, true), &once);
    size_t larger = growth(start(entry, 256, 10 * tiles, true), &tenfold);
    char *title = text_format("%s, 10 x the tiles: heap %zu KiB, from %zu", name, larger, usual);
    bench_row(title, tenfold, "10 x the usual size", 10 * once, 0,
              usual != SIZE_MAX && larger <= usual + usual / 10 + 64);
    free(title);
}

BENCH_SUITE(checker) {
    compare_time("add, 16 KiB tiles, checks on", stream, 16 << 10, 24, 1.0 / 3);
    compare_time("add, 2 KiB tiles, checks on", stream, 2 << 10, 64, 1.0 / 3);
    compare_time("add, 256 B tiles, checks on", stream, 256, 96, 1.0 / 3);
    compare_time("add with SyncAll, 16 KiB tiles, checks on", stream_in_step, 16 << 10, 16, 0);
    compare_time("GetValue and SetValue, checks on", scalar_loop, 2 << 10, 1, 0);
    compare_memory("add", stream, 1024);
    compare_memory("add with SyncAll", stream_in_step, 1024);
}
