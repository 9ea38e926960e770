/* One Load3D through the public API, beside a memcpy of the bytes that it writes. */
#include "base/base.h"
#include "bench/bench.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAP_BYTES = 448 << 10,
    TILE_BYTES = 64 << 10
};

typedef struct shape {
    const char *name, *product;
    ascsim_dtype dtype;
    ascsim_space space;
    uint32_t side, planes, filter, stride, m, blocks; /* `planes` 0 stands for four packed channels */
    double target;
    bool v1;
} shape;

typedef struct job {
    const shape *shape;
    ascsim_tensor dst, src;
    ascsim_load3d_setup setup;
    ascsim_load3d_tile tile;
    ascsim_load3d_walk walk;
    const uint8_t *map;
    uint8_t result[TILE_BYTES];
    bool timed, with_stride;
    double seconds;
} job;

static void load(void *context) {
    job *j = context;
    if (j->shape->v1)
        ascsim_load3d_v1(ASCSIM_HERE, j->dst, j->src, &j->setup, &j->walk);
    else if (j->with_stride)
        ascsim_load3d_v2_with_stride(ASCSIM_HERE, j->dst, j->src, &j->setup, &j->tile);
    else
        ascsim_load3d_v2(ASCSIM_HERE, j->dst, j->src, &j->setup, &j->tile);
}

static void kernel(void *context) {
    job *j = context;
    const shape *s = j->shape;
    uint32_t c0 = 256 / ascsim_dtype_bits(s->dtype), pad = s->filter / 2;
    j->src = ascsim_local_tensor(ASCSIM_HERE, ASCSIM_L1, 0, s->dtype, MAP_BYTES / 32 * c0);
    j->dst = ascsim_local_tensor(ASCSIM_HERE, s->space, 0, s->dtype, TILE_BYTES / 32 * c0);
    ascsim_window window = {s->filter, s->filter, s->stride, s->stride, 1, 1};
    j->setup = (ascsim_load3d_setup){true, true, {s->side, s->side, pad, pad, pad, pad}};
    j->tile = (ascsim_load3d_tile){window, s->planes ? s->planes * c0 : 4, 0, s->m, 0, s->blocks * c0};
    j->walk = (ascsim_load3d_walk){window,           .left_top_w = -(int)pad, .left_top_h = -(int)pad,
                                   .jump_stride = 1, .repeat_mode = 1,        .repeats = s->m / 16};
    j->with_stride = ascsim_profile_supports(ascsim_this_profile(), "LoadDataWithStride", NULL, 0);
    if (j->with_stride)
        ascsim_set_load_data_repeat_with_stride(ASCSIM_HERE, (ascsim_load3d_repeat){0, 1, 0},
                                                (s->space == ASCSIM_L0B ? s->blocks * c0 : s->m) / 16);
    ascsim_probe_write(ASCSIM_HERE, j->src, j->map, MAP_BYTES);
    load(j);
    j->seconds = j->timed ? bench_best(load, j) : 0;
    ascsim_probe_read(ASCSIM_HERE, j->result, j->dst, TILE_BYTES);
}

static bool run(job *j, const char *simd) {
    ascsim_device *device = ascsim_device_open(
        &(ascsim_options){.product = j->shape->product, .backend = "cpu", .simd = simd, .checks = "off"},
        NULL);
    bool ok = device && ascsim_launch(ASCSIM_HERE, device,
                                      &(ascsim_kernel){"load3d", kernel, ASCSIM_KERNEL_CUBE}, 1, j);
    ascsim_device_close(device);
    return ok;
}

BENCH_SUITE(load3d) {
    static const shape shapes[] = {
        {"Load3D half 56x56 3x3, 64 KiB", "atlas-a2", ASCSIM_HALF, ASCSIM_L0A, 56, 4, 3, 1, 128, 16, 0.7},
        {"Load3D half 13x13 3x3, 32 KiB", "atlas-a2", ASCSIM_HALF, ASCSIM_L0A, 13, 8, 3, 1, 64, 16, 0.7},
        {"Load3D half 57x57 5x5 stride 2, 63 KiB", "atlas-a2", ASCSIM_HALF, ASCSIM_L0A, 57, 2, 5, 2, 224, 9,
         0.7},
        {"Load3D int8 28x28 3x3, 64 KiB", "atlas-a2", ASCSIM_INT8, ASCSIM_L0A, 28, 4, 3, 1, 64, 32, 0.7},
        {"Load3D int4 28x28 3x3, 64 KiB", "atlas-a2", ASCSIM_INT4, ASCSIM_L0A, 28, 4, 3, 1, 64, 32, 0.7},
        {"Load3D float 56x56 3x3 Nz, 64 KiB", "ascend-950", ASCSIM_FLOAT, ASCSIM_L0A, 56, 4, 3, 1, 128, 16,
         0.7},
        {"Load3D half 4 channels 7x7 stride 2, 52 KiB", "atlas-a2", ASCSIM_HALF, ASCSIM_L0A, 224, 0, 7, 2,
         128, 13, 0.7},
        {"Load3Dv1 half 56x56 3x3, 64 KiB", "atlas-train", ASCSIM_HALF, ASCSIM_L0A, 56, 1, 3, 1, 2048, 1, 0.7,
         true},
        {"Load3D half transposed, 64 KiB", "atlas-a2", ASCSIM_HALF, ASCSIM_L0B, 56, 4, 3, 1, 128, 16, 0.25},
        {"Load3D float transposed, 64 KiB", "atlas-a2", ASCSIM_FLOAT, ASCSIM_L0B, 56, 4, 3, 1, 128, 16, 0.25},
        {"Load3D int8 transposed, 64 KiB", "ascend-950", ASCSIM_INT8, ASCSIM_L0B, 56, 4, 3, 1, 128, 16, 0.25},
    };
    uint8_t *map = NEW(uint8_t, MAP_BYTES);
    bench_fill(map, ASCSIM_HALF, MAP_BYTES / 2, 1);
    job *jobs = NEW(job, 2);
    for (const shape *s = shapes; s < shapes + COUNT_OF(shapes); s++) {
        jobs[0] = (job){s, .map = map, .timed = true};
        jobs[1] = (job){s, .map = map};
        bool correct = run(&jobs[0], NULL) && run(&jobs[1], "plain") &&
                       memcmp(jobs[0].result, jobs[1].result, TILE_BYTES) == 0;
        bench_row(s->name, jobs[0].seconds, "memcpy of the same bytes",
                  bench_memcpy((size_t)s->m * s->blocks * 32), s->target, correct);
    }
    free(jobs);
    free(map);
}
