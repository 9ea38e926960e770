/* What following undefined bytes costs: launches with and without lanes of junk, beside the same with no
 * checks. */
#include "base/base.h"
#include "bench/bench.h"

#include <stdlib.h>
#include <string.h>

#define HERE ASCSIM_HERE

enum {
    ROW = 128, /* floats, in UB */
    ROWS = 32,
    SIDE = 128 /* of the matrices */
};

typedef struct job {
    ascsim_kernel kernel;
    ascsim_device *device;
    uint8_t *x, *z;
    uint32_t used, tiles; /* the columns of a tile, or the rows of a matrix, that hold data */
    bool ok;
} job;

static void barrier(void) {
    ascsim_pipe_barrier(HERE, ASCSIM_PIPE_ALL);
}

/* z = exp(x + x), computed on whole rows. */
static void padded_rows(void *argument) {
    const job *j = argument;
    ascsim_tensor x = ascsim_local_tensor(HERE, ASCSIM_UB, 0, ASCSIM_FLOAT, ROWS * ROW);
    ascsim_tensor y = ascsim_local_tensor(HERE, ASCSIM_UB, x.bytes, ASCSIM_FLOAT, ROWS * ROW);
    uint32_t bytes = j->used * 4, gap = (ROW * 4 - bytes) / 32;
    for (uint32_t tile = 0; tile < j->tiles; tile++) {
        size_t offset = (size_t)tile * ROWS * bytes;
        ascsim_data_copy_bursts(HERE, x, ascsim_global_tensor(j->x + offset, ASCSIM_FLOAT),
                                (ascsim_bursts){ROWS, bytes / 32, 0, gap});
        barrier();
        ascsim_binary(HERE, ASCSIM_ADD, y, x, x, ASCSIM_COUNT(ROWS * ROW));
        ascsim_unary(HERE, ASCSIM_EXP, y, y, ASCSIM_COUNT(ROWS * ROW));
        barrier();
        ascsim_data_copy_bursts(HERE, ascsim_global_tensor(j->z + offset, ASCSIM_FLOAT), y,
                                (ascsim_bursts){ROWS, bytes / 32, gap, 0});
        barrier();
    }
}

/* Products of whole fractals, of which only the rows with data are stored. */
static void padded_matrices(void *argument) {
    const job *j = argument;
    ascsim_tensor l1 = ascsim_local_tensor(HERE, ASCSIM_L1, 0, ASCSIM_HALF, SIDE * SIDE);
    ascsim_tensor a = ascsim_local_tensor(HERE, ASCSIM_L0A, 0, ASCSIM_HALF, SIDE * SIDE);
    ascsim_tensor b = ascsim_local_tensor(HERE, ASCSIM_L0B, 0, ASCSIM_HALF, SIDE * SIDE);
    ascsim_tensor c = ascsim_local_tensor(HERE, ASCSIM_L0C, 0, ASCSIM_FLOAT, SIDE * SIDE);
    ascsim_tensor x = ascsim_global_tensor(j->x, ASCSIM_HALF);
    ascsim_load2d_params whole = {.repeats = SIDE * SIDE / 256, .src_stride = 1};
    ascsim_load2d(HERE, b, x, whole);
    for (uint32_t tile = 0; tile < j->tiles / 4; tile++) {
        for (uint32_t row = 0; row < j->used; row += 16) {
            uint32_t lines = MIN(j->used - row, 16);
            ascsim_data_copy_bursts(HERE, ascsim_tensor_at(l1, (int64_t)row * SIDE), x,
                                    (ascsim_bursts){SIDE / 16, lines, 0, 16 - lines});
        }
        barrier();
        ascsim_load2d(HERE, a, l1, whole);
        barrier();
        ascsim_mmad(HERE, c, a, b, (ascsim_mmad_params){SIDE, SIDE, SIDE});
        barrier();
        ascsim_fixpipe(HERE, ascsim_global_tensor(j->z + (size_t)tile * SIDE * SIDE * 4, ASCSIM_FLOAT), c,
                       (ascsim_store_params){SIDE, j->used, SIDE, SIDE, ASCSIM_STORE_ND},
                       (ascsim_fixpipe_setup){.matrices = 1});
        barrier();
    }
}

static void launch(void *context) {
    job *j = context;
    j->ok &= ascsim_launch(HERE, j->device, &j->kernel, 1, j);
}

/* Leaves the output in `result`, which starts as the input. */
static double measure(job *j, bool checks, uint8_t *result, size_t bytes) {
    j->device = bench_device("atlas-a2", NULL, checks);
    j->x = ascsim_malloc(HERE, j->device, bytes);
    j->z = ascsim_malloc(HERE, j->device, bytes);
    bench_fill(result, ASCSIM_HALF, bytes / 2, 1);
    j->ok &= ascsim_upload(HERE, j->device, j->x, result, bytes);
    double seconds = bench_best(launch, j);
    j->ok &= ascsim_download(HERE, j->device, result, j->z, bytes) &&
             !ascsim_diagnostic_count(j->device, ASCSIM_WARNING);
    ascsim_device_close(j->device);
    return seconds;
}

static void compare_time(const char *name, void (*entry)(void *), uint32_t used, double target) {
    job j = {{"padded", entry}, .used = used, .tiles = bench_quick() ? 4 : 64, .ok = true};
    size_t bytes = (size_t)j.tiles * ROWS * ROW * 4;
    uint8_t *results = NEW(uint8_t, 2 * bytes);
    double unchecked = measure(&j, false, results, bytes),
           checked = measure(&j, true, results + bytes, bytes);
    bench_row(name, checked, "checks off", unchecked, target,
              j.ok && memcmp(results, results + bytes, bytes) == 0);
    free(results);
}

BENCH_SUITE(undefined) {
    compare_time("add and exp, all lanes defined", padded_rows, ROW, 1.0 / 3);
    compare_time("add and exp, 24 of 128 lanes undefined", padded_rows, ROW - 24, 1.0 / 3);
    compare_time("matmul, all rows defined", padded_matrices, SIDE, 1 / 1.5);
    compare_time("matmul, 11 of 128 rows undefined", padded_matrices, SIDE - 11, 1 / 1.5);
}
