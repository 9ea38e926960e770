/* The OpenCL backend beside the CPU backend on all its threads: launch to finish, with the data resident. A
 * result is correct if both give the same bytes. Small sizes show where the CPU wins. */
#include "base/base.h"
#include "bench/bench.h"
#include "bench/opencl_kernels.h"

#include <ascsim/ops.h>

#include <omp.h>
#include <stdlib.h>
#include <string.h>

enum {
    NOISE_ELEMENTS = 1000003
};

typedef struct workload {
    char *name;
    bool (*launch)(ascsim_device *device, kernel_arguments *arguments);
    uint32_t size;
    size_t x_bytes, y_bytes, out_bytes;
    double operations, target;
    uint32_t variant;
} workload;

typedef struct trial {
    const workload *workload;
    ascsim_device *device;
    kernel_arguments arguments;
    bool ok;
    double first_seconds, seconds, transfer_seconds;
    void *result;
} trial;

static bool launch_on_all(ascsim_device *device, ascsim_kernel kernel, kernel_arguments *arguments) {
    uint32_t blocks = ascsim_core_count(ascsim_device_profile(device), kernel.type);
    return ascsim_launch(ASCSIM_HERE, device, &kernel, blocks, arguments);
}

static bool launch_stream(ascsim_device *device, kernel_arguments *arguments) {
    return launch_on_all(device, (ascsim_kernel){"stream", stream_kernel, ASCSIM_KERNEL_VECTOR}, arguments);
}

static bool launch_read_back(ascsim_device *device, kernel_arguments *arguments) {
    return launch_on_all(device, (ascsim_kernel){"read_back", read_back_kernel, ASCSIM_KERNEL_VECTOR},
                         arguments);
}

static bool launch_unfold(ascsim_device *device, kernel_arguments *arguments) {
    return launch_on_all(device, (ascsim_kernel){"unfold", unfold_kernel, ASCSIM_KERNEL_CUBE}, arguments);
}

static bool launch_matmul(ascsim_device *device, kernel_arguments *arguments) {
    return launch_on_all(device, (ascsim_kernel){"matmul", matmul_kernel, ASCSIM_KERNEL_CUBE}, arguments);
}

static bool launch_matmul_operator(ascsim_device *device, kernel_arguments *a) {
    ascsim_matmul_params params = {ASCSIM_HALF, a->size, a->size, a->size};
    return ascsim_matmul_launch(device, &params, a->x, a->y, a->out, NULL);
}

static bool launch_conv2d(ascsim_device *device, kernel_arguments *a) {
    uint32_t side = 56 >> a->variant, channels = 64 << a->variant;
    ascsim_conv2d_params params = {ASCSIM_HALF,       a->size, channels, channels, {side, side, 1, 1, 1, 1},
                                   {3, 3, 1, 1, 1, 1}};
    return ascsim_conv2d_launch(device, &params, a->x, a->y, a->out, NULL);
}

static void launch_once(void *context) {
    trial *t = context;
    t->ok = t->ok && t->workload->launch(t->device, &t->arguments);
}

static void run_trial(trial *t, const char *backend, const uint8_t *noise) {
    const workload *w = t->workload;
    ascsim_device *device = t->device = bench_device("atlas-a2", backend, false);
    kernel_arguments *a = &t->arguments;
    *a = (kernel_arguments){ascsim_malloc(ASCSIM_HERE, device, w->x_bytes + ASCSIM_OP_SLACK),
                            ascsim_malloc(ASCSIM_HERE, device, w->y_bytes + ASCSIM_OP_SLACK),
                            ascsim_malloc(ASCSIM_HERE, device, w->out_bytes), w->size, w->variant};
    t->result = memset(must(malloc(w->out_bytes)), 1, w->out_bytes);
    double start = bench_now();
    t->ok = ascsim_upload(ASCSIM_HERE, device, a->x, noise, w->x_bytes) &&
            ascsim_upload(ASCSIM_HERE, device, a->y, noise + 64, w->y_bytes);
    t->transfer_seconds = bench_now() - start;
    start = bench_now();
    launch_once(t);
    t->first_seconds = bench_now() - start;
    t->seconds = bench_best(launch_once, t);
    start = bench_now();
    t->ok = t->ok && ascsim_download(ASCSIM_HERE, device, t->result, a->out, w->out_bytes);
    t->transfer_seconds += bench_now() - start;
    ascsim_device_close(device);
}

static void compare(workload w) {
    size_t bytes = round_up(MAX(w.x_bytes, w.y_bytes + 64), 2 * NOISE_ELEMENTS);
    uint8_t *noise = must(malloc(bytes));
    bench_fill(noise, ASCSIM_HALF, NOISE_ELEMENTS, w.size);
    for (size_t done = 2 * NOISE_ELEMENTS; done < bytes; done += 2 * NOISE_ELEMENTS)
        memcpy(noise + done, noise, 2 * NOISE_ELEMENTS);
    trial cpu = {&w}, opencl = {&w};
    run_trial(&cpu, "cpu", noise);
    run_trial(&opencl, "opencl", noise);
    bool same = cpu.ok && opencl.ok && memcmp(cpu.result, opencl.result, w.out_bytes) == 0;
    bench_row(w.name, opencl.seconds, "cpu backend, all threads", cpu.seconds, w.target, same);
    printf("%s: transfers %.1f ms; first launch %.1f ms", w.name, opencl.transfer_seconds * 1e3,
           opencl.first_seconds * 1e3);
    printf(w.operations ? "; %.2f TFLOP/s\n" : "\n", w.operations / opencl.seconds / 1e12);
    free(cpu.result);
    free(opencl.result);
    free(noise);
    free(w.name);
}

/* Each step of `level` is several times the work; the targets are for the last. */
static void compare_at(int level, bool last) {
    static const uint32_t sides[] = {256, 1024, 2048, 8192}, batches[] = {1, 8, 32, 256};
    static const uint32_t mebibytes[] = {1, 16, 128, 1024};
    size_t side = sides[level], batch = batches[level], bytes = (size_t)mebibytes[level] << 20;
    size_t image = UNFOLD_SIDE * UNFOLD_SIDE * UNFOLD_CHANNELS * 2, square = side * side;
    compare((workload){text_format("matmul in Ascend C, half, %zu cubed", side), launch_matmul, side,
                       2 * square, 2 * square, 4 * square, 2.0 * square * side, last * 5});
    compare((workload){text_format("matmul operator, half, %zu cubed", side), launch_matmul_operator, side,
                       2 * square, 2 * square, 4 * square, 2.0 * square * side, last * 5});
    for (uint32_t stage = 0; stage < (last ? 4 : 1); stage++)
        compare((workload){text_format("conv2d operator, half, %dx%dx%d 3x3, batch %zu", 64 << stage,
                                       56 >> stage, 56 >> stage, batch),
                           launch_conv2d, batch, batch * image >> stage, (size_t)9 * 64 * 64 * 2 << 2 * stage,
                           2 * batch * image >> stage, 9.0 * 64 * batch * image, last * 5, stage});
    for (uint32_t rows = 112; rows <= 224; rows *= 2)
        compare(
            (workload){text_format("Load3D 3x3 in Ascend C, %ux144 tiles, over %zu MiB", rows, bytes >> 20),
                       launch_unfold, bytes / image, bytes, 512, bytes / image * UNFOLD_RESULT_BYTES, 0,
                       last * 3, rows});
    compare((workload){text_format("Add in Ascend C, half, %zu MiB an operand", bytes >> 20), launch_stream,
                       bytes / 2 / STREAM_TILE, bytes, bytes, bytes, 0, last * 3});
    if (level <= 1)
        compare((workload){text_format("Adds with a GetValue a tile, %zu MiB an operand", bytes >> 20),
                           launch_read_back, bytes / 2 / STREAM_TILE, bytes, bytes, bytes});
}

BENCH_EXTRA_SUITE(opencl) {
    ascsim_device *device = bench_device("atlas-a2", "opencl", false);
    printf("%s\n", ascsim_device_backend(device));
    ascsim_device_close(device);
    omp_set_num_threads(bench_max_threads());
    for (int level = 0; level < (bench_quick() ? 1 : 4); level++)
        compare_at(level, level == 3);
}
