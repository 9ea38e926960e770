/* Whole operators: the launch beside sgemm or memcpy, and the call on host arrays beside the launch. */
#include "bench/ops.h"
#include "base/base.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

enum {
    LARGE = 1,
    CHECKS_AND_THREADS = 2,
    IN_ASCEND_C = 4
};

typedef struct layer {
    const char *name, *product;
    const op_kind *kind;
    op_params p;
    int traits;
} layer;

typedef struct job {
    op_call call;
    bool (*run)(const op_call *call);
    bool ok;
} job;

static void run_job(void *context) {
    job *j = context;
    j->ok &= j->run(&j->call);
}

static ascsim_dtype type_of(const layer *l, int array) {
    if (array < OP_BIAS || !l->kind->sizes(&l->p).product.m)
        return l->p.dtype;
    return ascsim_dtype_is_integer(l->p.dtype) ? ASCSIM_INT32 : ASCSIM_FLOAT;
}

/* Repeats a seeded pattern, whose length is a prime so that it fits no tile. */
static char *filled(ascsim_dtype dtype, size_t bytes) {
    size_t size = ascsim_dtype_bits(dtype) / 8, period = MIN(10007 * size, bytes);
    char *array = NEW(char, bytes);
    bench_fill(array, dtype, period / size, (uint32_t)bytes);
    for (size_t done = period; done < bytes; done += period)
        memcpy(array + done, array, MIN(period, bytes - done));
    return array;
}

typedef struct timing {
    double seconds;
    bool ok;
    char *result; /* for the caller to free */
} timing;

static timing time_launch(const layer *l, bool (*launch)(const op_call *), bool checks, int threads) {
    op_sizes sizes = l->kind->sizes(&l->p);
    job j = {{l->p, bench_device(l->product, NULL, checks)}, launch, true};
    for (int i = 0; i < OP_ARRAYS; i++) {
        if (!sizes.device[i])
            continue;
        size_t bytes = sizes.device[i] + ASCSIM_OP_SLACK;
        char *host = filled(type_of(l, i), bytes);
        j.call.arrays[i] = ascsim_malloc(ASCSIM_HERE, j.call.device, bytes);
        j.ok &= ascsim_upload(ASCSIM_HERE, j.call.device, j.call.arrays[i], host, bytes);
        free(host);
    }
    omp_set_num_threads(threads);
    timing t = {bench_best(run_job, &j), .result = NEW(char, sizes.device[OP_Y])};
    omp_set_num_threads(1);
    t.ok = j.ok &&
           ascsim_download(ASCSIM_HERE, j.call.device, t.result, j.call.arrays[OP_Y], sizes.device[OP_Y]);
    ascsim_device_close(j.call.device);
    return t;
}

static bool end_is_right(const layer *l, op_call call) {
    op_sizes whole = l->kind->sizes(&call.p);
    l->kind->keep_end(&call.p);
    op_sizes end = l->kind->sizes(&call.p);
    for (int i = 0; i < OP_ARRAYS; i++)
        if (whole.host[i])
            call.arrays[i] += whole.host[i] - end.host[i];
    ascsim_dtype dtype = type_of(l, OP_Y);
    ascsim_array got = {dtype, 1, {end.host[OP_Y] * 8 / ascsim_dtype_bits(dtype)}, call.arrays[OP_Y]},
                 wanted = got;
    wanted.data = call.arrays[OP_Y] = NEW(char, end.host[OP_Y]);
    l->kind->reference(&call);
    bool right = ascsim_arrays_match(
        &got, &wanted, (ascsim_tolerance){l->kind->rounds ? ascsim_default_tolerance(dtype).rtol : 0}, 1,
        NULL);
    free(wanted.data);
    return right;
}

static timing time_on_host(const layer *l) {
    op_sizes sizes = l->kind->sizes(&l->p);
    job j = {{l->p, bench_device(l->product, NULL, false)}, l->kind->on_host, true};
    for (int i = 0; i < OP_ARRAYS; i++)
        j.call.arrays[i] = sizes.host[i] ? filled(type_of(l, i), sizes.host[i]) : NULL;
    timing t = {bench_best(run_job, &j)};
    t.ok = j.ok && end_is_right(l, j.call);
    for (int i = 0; i < OP_ARRAYS; i++)
        free(j.call.arrays[i]);
    ascsim_device_close(j.call.device);
    return t;
}

static void add_row(const layer *l, const char *suffix, timing t, const char *ceiling, double ceiling_seconds,
                    double target) {
    char *name = text_format("%s%s", l->name, suffix);
    bench_row(name, t.seconds, ceiling, ceiling_seconds, target, t.ok);
    free(name);
}

/* Another way to launch, which must give the same bytes. */
static timing time_variant(const layer *l, const timing *first, bool (*launch)(const op_call *), bool checks,
                           int threads) {
    timing t = time_launch(l, launch, checks, threads);
    t.ok &= memcmp(t.result, first->result, l->kind->sizes(&l->p).device[OP_Y]) == 0;
    free(t.result);
    t.result = NULL;
    return t;
}

static void add_checks_and_threads(const layer *l, const timing *first, bool is_cube) {
    add_row(l, ", checks on", time_variant(l, first, l->kind->launch, true, 1), "checks off", first->seconds,
            is_cube ? 1 / 1.5 : 1 / 3.0);
    int threads = bench_max_threads();
    if (threads > 1)
        add_row(l, ", all threads", time_variant(l, first, l->kind->launch, false, threads), "one thread",
                first->seconds, is_cube && l->traits & LARGE ? threads * (threads > 2 ? 11.0 / 16 : 0.9) : 0);
}

static bool launch_ascend_c(const op_call *call) {
    ascsim_kernel kernel = {"conv2d", ascend_c_conv2d, ASCSIM_KERNEL_CUBE};
    return ascsim_launch(ASCSIM_HERE, call->device, &kernel, call->p.conv2d.batch, (void *)call);
}

/* The call on host arrays makes the same launch, so its check against the reference stands for both. */
static void measure(const layer *l) {
    op_sizes sizes = l->kind->sizes(&l->p);
    size_t traffic = sizes.host[OP_X] + sizes.host[OP_W] + sizes.host[OP_Y];
    ascsim_matmul_params product = sizes.product;
    const char *ceiling = product.m ? "sgemm of the same size" : "memcpy, read plus write";
    double copy = bench_memcpy(traffic / 2), target = product.m && l->traits & LARGE ? 0.65 : 0;
    double best = product.m ? bench_sgemm((int)product.m, (int)product.n, (int)product.k) : copy;
    timing launch = time_launch(l, l->kind->launch, false, 1), on_host = time_on_host(l);
    launch.ok &= on_host.ok;
    add_row(l, "", launch, ceiling, best, target);
    add_row(l, ", host arrays", on_host, "launch and a copy of each", launch.seconds + 2 * copy,
            target ? 0.5 : 0);
    if (l->traits & IN_ASCEND_C)
        add_row(l, ", in Ascend C", time_variant(l, &launch, launch_ascend_c, false, 1), ceiling, best,
                target);
    if (l->traits & CHECKS_AND_THREADS)
        add_checks_and_threads(l, &launch, product.m);
    free(launch.result);
}

// clang-format off
#define SAME_3X3(side) {side, side, 1, 1, 1, 1}, {3, 3, 1, 1, 1, 1}
#define ROW(name, product, op, traits, ...) {name, product, &op##_kind, {.op = {__VA_ARGS__}}, traits}

static const layer layers[] = {
    ROW("conv2d half 8 x 64>64 x 56x56, 3x3", "atlas-a2", conv2d, LARGE | CHECKS_AND_THREADS | IN_ASCEND_C, ASCSIM_HALF, 8, 64, 64, SAME_3X3(56)),
    ROW("conv2d half 1 x 32>48 x 23x23, 3x3", "atlas-a2", conv2d, CHECKS_AND_THREADS | IN_ASCEND_C, ASCSIM_HALF, 1, 32, 48, SAME_3X3(23)),
    ROW("conv2d half 4 x 256>256 x 14x14, 3x3, Nz", "ascend-950", conv2d, LARGE, ASCSIM_HALF, 4, 256, 256, SAME_3X3(14)),
    ROW("conv2d half 2 x 64>64 x 56x56, Load3Dv1", "atlas-train", conv2d, LARGE, ASCSIM_HALF, 2, 64, 64, SAME_3X3(56)),
    ROW("conv2d int8 4 x 96>80 x 37x41, 5x5 by 2", "atlas-a2", conv2d, LARGE, ASCSIM_INT8, 4, 96, 80, {37, 41, 2, 1, 2, 1}, {5, 5, 2, 2, 1, 1}, 0x80),
    {"conv2d float 2 x 40>48 x 75x75, bias", "atlas-a2", &biased_conv2d_kind, {.conv2d = {ASCSIM_FLOAT, 2, 40, 48, SAME_3X3(75)}}, LARGE},
    ROW("matmul half 1024 x 1024 x 1024", "atlas-a2", matmul, LARGE | CHECKS_AND_THREADS, ASCSIM_HALF, 1024, 1024, 1024),
    ROW("matmul bfloat16 777 x 333 x 1200", "ascend-950", matmul, LARGE, ASCSIM_BFLOAT16, 777, 333, 1200),
    ROW("matmul half 70 x 50 x 90", "atlas-a2", matmul, 0, ASCSIM_HALF, 70, 50, 90),
    ROW("img2col half 2 x 64 x 56x56, 3x3", "atlas-a2", img2col, LARGE, ASCSIM_HALF, 2, 64, SAME_3X3(56), 0xFC00),
    ROW("img2col int8 1 x 40 x 19x17, 2x3 by 2", "atlas-train", img2col, 0, ASCSIM_INT8, 1, 40, {19, 17, 1, 0, 0, 1}, {3, 2, 2, 2, 1, 1}, 0x80),
    ROW("max pool half 4 x 64 x 112x112, 3x3 by 2", "atlas-a2", pool2d, LARGE | CHECKS_AND_THREADS, ASCSIM_HALF, ASCSIM_POOL_MAX, 4, 64, {112, 112, 1, 1, 1, 1}, {3, 3, 2, 2, 1, 1}),
    ROW("max pool int8 1 x 50 x 27x31, 2x2 by 2", "atlas-a2", pool2d, 0, ASCSIM_INT8, ASCSIM_POOL_MAX, 1, 50, {27, 31}, {2, 2, 2, 2, 1, 1}),
    ROW("avg pool float 2 x 190 x 35x35, 3x3", "ascend-950", pool2d, LARGE, ASCSIM_FLOAT, ASCSIM_POOL_AVERAGE_INSIDE, 2, 190, SAME_3X3(35)),
    ROW("avg pool half 2 x 2048 x 7x7, global", "atlas-a2", pool2d, 0, ASCSIM_HALF, ASCSIM_POOL_AVERAGE, 2, 2048, {7, 7}, {7, 7, 1, 1, 1, 1}),
    ROW("pad float 48 x 225x223", "atlas-a2", pad, LARGE, {ASCSIM_FLOAT, 0x3F800000}, 48, {225, 223, 3, 2, 3, 2}),
    ROW("pad half 64 x 28x28, whole blocks", "atlas-train", pad, 0, {ASCSIM_HALF, 0xFC00}, 64, {28, 28, 1, 1, 1, 1}),
    ROW("add half 10000019", "atlas-a2", add, LARGE, ASCSIM_HALF, 10000019),
    ROW("add bfloat16 30001, through float", "atlas-a2", add, 0, ASCSIM_BFLOAT16, 30001),
    ROW("softmax half 4096 x 1000", "atlas-a2", softmax, LARGE | CHECKS_AND_THREADS, ASCSIM_HALF, 4096, 1000),
    ROW("softmax float 8 x 151936", "ascend-950", softmax, LARGE, ASCSIM_FLOAT, 8, 151936),
    ROW("softmax float 600 x 77", "atlas-a2", softmax, 0, ASCSIM_FLOAT, 600, 77),
};
// clang-format on

BENCH_SUITE(ops) {
    for (size_t i = 0; i < COUNT_OF(layers); i++)
        if (!bench_quick() || !(layers[i].traits & LARGE))
            measure(&layers[i]);
}
