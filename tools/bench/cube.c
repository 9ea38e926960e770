/* Load2D, Mmad and Fixpipe, each through the public API inside a kernel. */
#include "bench.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HERE ASCSIM_HERE

enum {
    LARGEST_BYTES = 256 << 10,
    SAMPLES = 64
};

static size_t bytes_of(ascsim_dtype dtype, size_t elements) {
    return elements * ascsim_dtype_bits(dtype) / 8;
}

static uint32_t round_to(uint32_t value, uint32_t unit) {
    return (value + unit - 1) / unit * unit;
}

/* A whole buffer of seeded values. */
static ascsim_tensor seeded(ascsim_space space, ascsim_dtype dtype, size_t bytes) {
    ascsim_tensor tensor = ascsim_local_tensor(HERE, space, 0, dtype, bytes * 8 / ascsim_dtype_bits(dtype));
    bench_fill(tensor.data, dtype, bytes * 8 / ascsim_dtype_bits(dtype), space);
    return tensor;
}

static double number(ascsim_tensor tensor, size_t index) {
    return ascsim_value_number(ascsim_array_get(tensor.data, (ascsim_dtype)tensor.dtype, index));
}

static bool close_to(double value, double expected, double tolerance) {
    return value - expected <= tolerance && expected - value <= tolerance;
}

static void run_kernel(const char *product, void (*kernel)(void *), void *argument, void **global) {
    ascsim_device *device = bench_device(product, NULL, false);
    if (global)
        *global = ascsim_malloc(HERE, device, LARGEST_BYTES);
    ascsim_launch(HERE, device, &(ascsim_kernel){.name = "cube", .entry = kernel, .type = ASCSIM_KERNEL_CUBE},
                  1, argument);
    ascsim_device_close(device);
}

typedef struct product_case {
    const char *product;
    ascsim_dtype input, result;
    uint32_t m, n, k;
    double target;
    ascsim_mmad_start start;
    ascsim_tensor a, b, c;
    double seconds;
    bool correct;
} product_case;

static void multiply(void *context) {
    product_case *t = context;
    ascsim_mmad(HERE, t->c, t->a, t->b, (ascsim_mmad_params){t->m, t->n, t->k, t->start});
}

static bool product_is_right(const product_case *t) {
    uint32_t c0 = 256 / ascsim_dtype_bits(t->input), rows = round_to(t->m, 16), columns = round_to(t->n, 16);
    bool nz = strcmp(t->product, "ascend-950") == 0;
    for (uint32_t sample = 0; sample < SAMPLES; sample++) {
        uint32_t i = sample * 37 % t->m, j = sample * 101 % t->n;
        double sum = 0;
        for (uint32_t d = 0; d < t->k; d++) {
            size_t left = t->m == 1 ? d
                          : nz      ? (d / c0 * rows + i) * c0 + d % c0
                                    : i / 16 * 16 * round_to(t->k, c0) + (d / c0 * 16 + i % 16) * c0 + d % c0;
            sum += number(t->a, left) * number(t->b, (d / c0 * columns + j) * c0 + d % c0);
        }
        if (!close_to(number(t->c, (j / 16 * rows + i) * 16 + j % 16), sum,
                      t->result == ASCSIM_HALF ? 0.02 : 0.001))
            return false;
    }
    return true;
}

static void time_product(void *context) {
    product_case *t = context;
    t->a = seeded(ASCSIM_L0A, t->input, 64 << 10);
    t->b = seeded(ASCSIM_L0B, t->input, 64 << 10);
    t->c =
        seeded(ASCSIM_L0C, t->result, bytes_of(t->result, (size_t)round_to(t->m, 16) * round_to(t->n, 16)));
    t->seconds = bench_best(multiply, t);
    t->start = ASCSIM_FROM_ZERO;
    multiply(t);
    t->correct = product_is_right(t);
}

static void bench_products(void) {
    static const product_case cases[] = {
        {"atlas-a2", ASCSIM_HALF, ASCSIM_FLOAT, 128, 256, 64, 0.85},
        {"atlas-a2", ASCSIM_HALF, ASCSIM_FLOAT, 128, 256, 64, 0.85, ASCSIM_FROM_C},
        {"atlas-a2", ASCSIM_BFLOAT16, ASCSIM_FLOAT, 128, 256, 64, 0.85},
        {"atlas-a2", ASCSIM_FLOAT, ASCSIM_FLOAT, 128, 256, 64, 0.85},
        {"atlas-a2", ASCSIM_INT8, ASCSIM_INT32, 128, 256, 64, 1.1},
        {"atlas-a2", ASCSIM_INT8, ASCSIM_INT32, 128, 256, 128, 1.1, ASCSIM_FROM_C},
        {"atlas-a2", ASCSIM_INT4, ASCSIM_INT32, 128, 256, 256, 1.1},
        {"atlas-a2", ASCSIM_HALF, ASCSIM_FLOAT, 100, 90, 77, 0.85},
        {"atlas-a2", ASCSIM_HALF, ASCSIM_FLOAT, 64, 64, 512, 0.85},
        {"atlas-a2", ASCSIM_HALF, ASCSIM_FLOAT, 256, 128, 16, 0.85, ASCSIM_FROM_C},
        {"atlas-a2", ASCSIM_HALF, ASCSIM_FLOAT, 32, 32, 32},
        {"atlas-a2", ASCSIM_HALF, ASCSIM_FLOAT, 16, 16, 16},
        {"atlas-a2", ASCSIM_HALF, ASCSIM_FLOAT, 1, 256, 128},
        {"ascend-950", ASCSIM_HALF, ASCSIM_FLOAT, 256, 256, 128, 0.85},
        {"ascend-950", ASCSIM_FP8_E4M3FN, ASCSIM_FLOAT, 128, 256, 128},
        {"atlas-infer-aicore", ASCSIM_HALF, ASCSIM_FLOAT, 128, 256, 64, 0.85, ASCSIM_FROM_C},
        {"atlas-infer-aicore", ASCSIM_HALF, ASCSIM_HALF, 128, 256, 64, 0.85, ASCSIM_FROM_C},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        product_case t = cases[i];
        char name[128];
        snprintf(name, sizeof name, "Mmad %s>%s %ux%ux%u%s, %s", ascsim_dtype_name(t.input),
                 ascsim_dtype_name(t.result), t.m, t.n, t.k, t.start ? " onto C" : "", t.product);
        run_kernel(t.product, time_product, &t, NULL);
        bench_row(name, t.seconds, "sgemm", bench_sgemm((int)t.m, (int)t.n, (int)t.k), t.target, t.correct);
    }
}

static void bench_threads(void) {
    product_case t = {"atlas-infer-aicore", ASCSIM_HALF, ASCSIM_FLOAT, 256, 256, 128};
    run_kernel(t.product, time_product, &t, NULL);
    double alone = t.seconds;
    omp_set_num_threads(bench_max_threads());
    run_kernel(t.product, time_product, &t, NULL);
    omp_set_num_threads(1);
    bench_row("Mmad 256x256x128 on one core, all threads", t.seconds, "one thread", alone, 0, t.correct);
}

typedef struct load_case {
    const char *name;
    ascsim_dtype dtype;
    bool transpose;
    uint32_t src_stride;
    ascsim_tensor dst, src;
    double seconds;
    bool correct;
} load_case;

/* 32 KiB, in one call. */
static void load(void *context) {
    load_case *t = context;
    uint32_t bits = ascsim_dtype_bits((ascsim_dtype)t->src.dtype), parts = bits == 32 ? 2 : 16 / bits;
    if (t->transpose)
        ascsim_load_transposed(HERE, t->dst, t->src,
                               (ascsim_load_transposed_params){0, 64 / parts, t->src_stride, parts - 1});
    else
        ascsim_load2d(HERE, t->dst, t->src, (ascsim_load2d_params){0, 64, t->src_stride});
}

static void time_load(void *context) {
    load_case *t = context;
    t->src = seeded(ASCSIM_L1, t->dtype, LARGEST_BYTES);
    t->dst = seeded(ASCSIM_L0B, t->dtype, 32 << 10);
    t->seconds = bench_best(load, t);
    uint32_t c0 = 256 / ascsim_dtype_bits(t->dtype);
    t->correct = true;
    for (uint32_t i = 0; i < 64; i++)
        t->correct &= number(t->dst, i / 8 * c0 + i % 8) ==
                      number(t->src, t->transpose ? i % 8 * c0 + i / 8 : i / 8 * c0 + i % 8);
}

static void bench_loads(void) {
    static const load_case cases[] = {
        {"Load2D 32 KiB", ASCSIM_HALF, false, 1},
        {"Load2D 32 KiB, strided", ASCSIM_HALF, false, 5},
        {"Load2D 32 KiB, transposing half", ASCSIM_HALF, true, 1},
        {"Load2D 32 KiB, transposing int8", ASCSIM_INT8, true, 1},
        {"Load2D 32 KiB, transposing float", ASCSIM_FLOAT, true, 1},
        {"Load2D 32 KiB, transposing int4", ASCSIM_INT4, true, 1},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        load_case t = cases[i];
        run_kernel("atlas-a2", time_load, &t, NULL);
        bench_row(t.name, t.seconds, "memcpy", bench_memcpy(32 << 10), t.transpose ? 0.25 : 0.7, t.correct);
    }
}

typedef struct store_case {
    const char *name;
    ascsim_dtype from, to;
    ascsim_store_params params;
    double target;
    void *global;
    ascsim_tensor dst, src;
    double seconds;
    bool correct;
} store_case;

/* A scale of 1, and signed bytes. */
static void store(void *context) {
    store_case *t = context;
    ascsim_fixpipe(HERE, t->dst, t->src, t->params,
                   (ascsim_fixpipe_setup){.matrices = 1, .src_row_stride = 1, .scale = 0x40003F800000});
}

static void time_store(void *context) {
    store_case *t = context;
    const ascsim_store_params *p = &t->params;
    t->src = seeded(ASCSIM_L0C, t->from, 128 << 10);
    t->dst = ascsim_global_tensor(t->global, t->to);
    t->seconds = bench_best(store, t);
    t->correct = true;
    for (uint32_t sample = 0; sample < SAMPLES; sample++) {
        uint32_t i = sample * 37 % p->m, j = sample * 101 % p->n;
        size_t at = p->layout == ASCSIM_STORE_ND   ? i * p->dst_stride + j
                    : p->layout == ASCSIM_STORE_DN ? j * p->dst_stride + i
                                                   : j / 16 * p->dst_stride + i * 16 + j % 16;
        double expected = number(t->src, (j / 16 * p->src_stride + i) * 16 + j % 16);
        t->correct &= close_to(number(t->dst, at), p->relu && expected < 0 ? 0 : expected,
                               t->to == ASCSIM_INT8 ? 0.5 : 0.005);
    }
}

static void bench_stores(void) {
#define SHAPE(layout, stride) 256, 128, 128, stride, ASCSIM_STORE_##layout
    static const store_case cases[] = {
        {"Fixpipe 128x256 float, ND", ASCSIM_FLOAT, ASCSIM_FLOAT, {SHAPE(ND, 256)}, 0.5},
        {"Fixpipe 128x256 float, NZ",
         ASCSIM_FLOAT,
         ASCSIM_FLOAT,
         {SHAPE(NZ, 2048), .stride_in_elements = true},
         0.5},
        {"Fixpipe 128x256 float, DN", ASCSIM_FLOAT, ASCSIM_FLOAT, {SHAPE(DN, 128)}, 0.25},
        {"Fixpipe 128x256 float>half, ND",
         ASCSIM_FLOAT,
         ASCSIM_HALF,
         {SHAPE(ND, 256), ASCSIM_QUANT_F322F16},
         0.5},
        {"Fixpipe 128x256 float>bfloat16, ND",
         ASCSIM_FLOAT,
         ASCSIM_BFLOAT16,
         {SHAPE(ND, 256), ASCSIM_QUANT_F322BF16},
         0.25},
        {"Fixpipe 128x256 float>half, ReLU, ND",
         ASCSIM_FLOAT,
         ASCSIM_HALF,
         {SHAPE(ND, 256), ASCSIM_QUANT_F322F16, 1},
         0.25},
        {"Fixpipe 128x256 int32>half, ND",
         ASCSIM_INT32,
         ASCSIM_HALF,
         {SHAPE(ND, 256), ASCSIM_QUANT_DEQF16},
         0.25},
        {"Fixpipe 128x256 float>int8, ND",
         ASCSIM_FLOAT,
         ASCSIM_INT8,
         {SHAPE(ND, 256), ASCSIM_QUANT_QF322B8_PRE},
         0.25},
        {"Fixpipe 100x90 float, ND", ASCSIM_FLOAT, ASCSIM_FLOAT, {90, 100, 112, 90, ASCSIM_STORE_ND}, 0.25},
    };
#undef SHAPE
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        store_case t = cases[i];
        run_kernel("ascend-950", time_store, &t, &t.global);
        bench_row(t.name, t.seconds, "memcpy",
                  bench_memcpy(bytes_of(t.from, (size_t)t.params.m * t.params.n)), t.target, t.correct);
    }
}

BENCH_SUITE(cube) {
    bench_products();
    bench_threads();
    bench_loads();
    bench_stores();
}
