/* Whole cube operators, launch to finish, beside an sgemm of the same size. */
#include "base/base.h"
#include "bench/bench.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

typedef struct layer {
    const char *name, *product;
    ascsim_conv2d_params conv; /* a matmul if it has no batch */
    ascsim_matmul_params matmul;
    double target;
} layer;

typedef struct job {
    const layer *layer;
    ascsim_device *device;
    void *x, *w, *y;
    bool ok;
} job;

static void launch(void *context) {
    job *j = context;
    j->ok &= j->layer->conv.batch
                 ? ascsim_conv2d_launch(j->device, &j->layer->conv, j->x, j->w, j->y, NULL)
                 : ascsim_matmul_launch(j->device, &j->layer->matmul, j->x, j->w, j->y, NULL);
}

/* The layer as a matrix product. */
static ascsim_matmul_params product_of(const layer *l) {
    const ascsim_conv2d_params *p = &l->conv;
    if (!p->batch)
        return l->matmul;
    return (ascsim_matmul_params){p->dtype,
                                  p->batch * ascsim_output_height(&p->map, &p->window) *
                                      ascsim_output_width(&p->map, &p->window),
                                  p->out_channels, p->channels * p->window.height * p->window.width};
}

static void *filled(ascsim_device *device, ascsim_dtype dtype, size_t count) {
    size_t bytes = count * ascsim_dtype_bits(dtype) / 8 + ASCSIM_OP_SLACK;
    void *host = NEW(uint8_t, bytes), *memory = ascsim_malloc(ASCSIM_HERE, device, bytes);
    bench_fill(host, dtype, count, (uint32_t)count);
    ascsim_upload(ASCSIM_HERE, device, memory, host, bytes);
    free(host);
    return memory;
}

/* Seconds a launch. The result's bytes are left in `result`. */
static double time_layer(const layer *l, bool checks, int threads, void *result, size_t result_bytes) {
    ascsim_matmul_params size = product_of(l);
    size_t inputs = l->conv.batch
                        ? (size_t)l->conv.batch * l->conv.channels * l->conv.map.height * l->conv.map.width
                        : round_up(size.m, 16) * size.k;
    job j = {l, bench_device(l->product, NULL, checks), .ok = true};
    j.x = filled(j.device, size.dtype, inputs);
    j.w = filled(j.device, size.dtype, size.k * round_up(size.n, 16));
    j.y = ascsim_malloc(ASCSIM_HERE, j.device, result_bytes);
    omp_set_num_threads(threads);
    double seconds = bench_best(launch, &j);
    omp_set_num_threads(1);
    j.ok &= ascsim_download(ASCSIM_HERE, j.device, result, j.y, result_bytes);
    ascsim_device_close(j.device);
    return j.ok ? seconds : -1;
}

/* The plain reference is too slow for the whole layer, so it judges the same operator on a corner of it. */
static bool corner_is_right(const layer *l) {
    enum {
        ELEMENTS = 1 << 20
    };
    ascsim_conv2d_params conv = l->conv;
    ascsim_matmul_params matmul = {l->matmul.dtype, 40, 24, l->matmul.k};
    conv.batch = MIN(conv.batch, 1);
    conv.out_channels = 3;
    conv.map.height = 6;
    void *in = NEW(float, ELEMENTS), *got = NEW(float, ELEMENTS), *wanted = NEW(float, ELEMENTS);
    bench_fill(in, product_of(l).dtype, ELEMENTS, 1);
    ascsim_device *device = bench_device(l->product, NULL, false);
    bool ok = conv.batch ? ascsim_conv2d(device, &conv, in, in, got, NULL)
                         : ascsim_matmul(device, &matmul, in, in, got, NULL);
    conv.batch ? ascsim_conv2d_reference(&conv, in, in, wanted)
               : ascsim_matmul_reference(&matmul, in, in, wanted);
    ok = ok && memcmp(got, wanted, ELEMENTS * sizeof(float)) == 0;
    ascsim_device_close(device);
    free(in);
    free(got);
    free(wanted);
    return ok;
}

static void add_row(const layer *l, const char *suffix, double seconds, const char *ceiling,
                    double ceiling_seconds, double target, bool right) {
    char *name = text_format("%s%s", l->name, suffix);
    bench_row(name, seconds, ceiling, ceiling_seconds, target, right && seconds > 0);
    free(name);
}

static void measure(layer l, bool with_variants) {
    if (bench_quick()) {
        l.conv.batch = MIN(l.conv.batch, 1);
        l.matmul.m = MIN(l.matmul.m, 100);
    }
    ascsim_matmul_params size = product_of(&l);
    size_t bytes = size.m * round_up(size.n, 16) * sizeof(float);
    void *first = NEW(uint8_t, bytes), *again = NEW(uint8_t, bytes);
    double alone = time_layer(&l, false, 1, first, bytes);
    add_row(&l, "", alone, "sgemm of the same size", bench_sgemm((int)size.m, (int)size.n, (int)size.k),
            l.target, corner_is_right(&l));
    int threads = bench_max_threads();
    if (with_variants) {
        double checked = time_layer(&l, true, 1, again, bytes);
        add_row(&l, ", checks on", checked, "checks off", alone, 1 / 1.5, memcmp(first, again, bytes) == 0);
    }
    if (with_variants && threads > 1) {
        double spread = time_layer(&l, false, threads, again, bytes);
        add_row(&l, ", all threads", spread, "one thread", alone, threads * (threads > 2 ? 11.0 / 16 : 0.9),
                memcmp(first, again, bytes) == 0);
    }
    free(first);
    free(again);
}

#define SAME_3X3(side)                                                                                       \
    {side, side, 1, 1, 1, 1}, {                                                                              \
        3, 3, 1, 1, 1, 1                                                                                     \
    }

BENCH_SUITE(ops) {
    static const layer layers[] = {
        {"conv2d half 8 x 64>64 x 56x56, 3x3",
         "atlas-a2",
         {ASCSIM_HALF, 8, 64, 64, SAME_3X3(56)},
         .target = 0.65},
        {"matmul half 2048 x 1024 x 1024", "atlas-a2", .matmul = {ASCSIM_HALF, 2048, 1024, 1024}, 0.65},
        {"conv2d half 4 x 256>256 x 14x14, 3x3, Nz",
         "ascend-950",
         {ASCSIM_HALF, 4, 256, 256, SAME_3X3(14)},
         .target = 0.65},
        {"conv2d half 2 x 64>64 x 56x56, 3x3, Load3Dv1",
         "atlas-train",
         {ASCSIM_HALF, 2, 64, 64, SAME_3X3(56)},
         .target = 0.65},
        {"conv2d int8 4 x 96>80 x 37x41, 5x5 stride 2",
         "atlas-a2",
         {ASCSIM_INT8, 4, 96, 80, {37, 41, 2, 1, 2, 1}, {5, 5, 2, 2, 1, 1}, 0x80},
         .target = 0.65},
        {"conv2d float 2 x 40>48 x 75x75, 3x3",
         "atlas-a2",
         {ASCSIM_FLOAT, 2, 40, 48, SAME_3X3(75)},
         .target = 0.65},
        {"matmul bfloat16 777 x 333 x 1200", "ascend-950", .matmul = {ASCSIM_BFLOAT16, 777, 333, 1200}, 0.65},
    };
    for (size_t i = 0; i < COUNT_OF(layers); i++)
        measure(layers[i], i < 2);
}
