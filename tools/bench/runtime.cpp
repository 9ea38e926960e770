/* The runtime: a streaming kernel through queues, thread scaling, and the cost of a launch. */
#include "bench/bench.h"
#include "kernel_operator.h"

#include <omp.h>

#include <cstdio>
#include <cstring>
#include <vector>

using namespace AscendC;

namespace {

struct Job {
    ascsim_device *device;
    ascsim_kernel kernel;
    uint32_t blocks, tile, passes;
    size_t elements;
    half *x, *y, *z;
    bool ok;
};

void add_kernel(void *argument) {
    const Job &job = *static_cast<const Job *>(argument);
    size_t share = job.elements / GetBlockNum(), first = share * GetBlockIdx();
    GlobalTensor<half> x, y, z;
    x.SetGlobalBuffer(job.x + first, share);
    y.SetGlobalBuffer(job.y + first, share);
    z.SetGlobalBuffer(job.z + first, share);
    TPipe pipe;
    TQue<TPosition::VECIN, 2> in_x, in_y;
    TQue<TPosition::VECOUT, 2> out;
    pipe.InitBuffer(in_x, 2, job.tile * sizeof(half));
    pipe.InitBuffer(in_y, 2, job.tile * sizeof(half));
    pipe.InitBuffer(out, 2, job.tile * sizeof(half));
    for (uint32_t pass = 0; pass < job.passes; pass++) {
        for (size_t done = 0; done < share; done += job.tile) {
            LocalTensor<half> a = in_x.AllocTensor<half>(), b = in_y.AllocTensor<half>();
            DataCopy(a, x[done], job.tile);
            DataCopy(b, y[done], job.tile);
            in_x.EnQue(a);
            in_y.EnQue(b);

            a = in_x.DeQue<half>();
            b = in_y.DeQue<half>();
            LocalTensor<half> sum = out.AllocTensor<half>();
            Add(sum, a, b, job.tile);
            out.EnQue(sum);
            in_x.FreeTensor(a);
            in_y.FreeTensor(b);

            sum = out.DeQue<half>();
            DataCopy(z[done], sum, job.tile);
            out.FreeTensor(sum);
        }
        PipeBarrier<PIPE_ALL>();
    }
}

void launch(void *context) {
    Job &job = *static_cast<Job *>(context);
    job.ok &= ascsim_launch(ASCSIM_HERE, job.device, &job.kernel, job.blocks, &job);
}

struct Timing {
    double seconds;
    bool correct;
};

/* Seconds for one pass over the data, whose pattern repeats. */
Timing time_add(size_t elements, uint32_t tile, uint32_t blocks, uint32_t passes, int threads, bool checks) {
    constexpr size_t PERIOD = 4096;
    std::vector<half> x(PERIOD), y(PERIOD), z(PERIOD), expected(PERIOD);
    bench_fill(x.data(), ASCSIM_HALF, PERIOD, 1);
    bench_fill(y.data(), ASCSIM_HALF, PERIOD, 2);
    for (size_t i = 0; i < PERIOD; i++)
        expected[i] = static_cast<float>(x[i]) + static_cast<float>(y[i]);

    Job job = {bench_device("atlas-a2", nullptr, checks),
               {"add", add_kernel, ASCSIM_KERNEL_VECTOR},
               blocks,
               tile,
               passes,
               elements,
               nullptr,
               nullptr,
               nullptr,
               true};
    for (half **memory : {&job.x, &job.y, &job.z})
        *memory = static_cast<half *>(ascsim_malloc(ASCSIM_HERE, job.device, elements * sizeof(half)));
    for (size_t done = 0; done < elements; done += PERIOD) {
        ascsim_upload(ASCSIM_HERE, job.device, job.x + done, x.data(), PERIOD * sizeof(half));
        ascsim_upload(ASCSIM_HERE, job.device, job.y + done, y.data(), PERIOD * sizeof(half));
    }
    omp_set_num_threads(threads);
    double seconds = bench_best(launch, &job) / passes;
    omp_set_num_threads(1);
    for (size_t done = 0; done < elements; done += PERIOD) {
        ascsim_download(ASCSIM_HERE, job.device, z.data(), job.z + done, PERIOD * sizeof(half));
        job.ok &= memcmp(z.data(), expected.data(), PERIOD * sizeof(half)) == 0;
    }
    ascsim_device_close(job.device);
    return {seconds, job.ok};
}

void streaming_rows() {
    const size_t small = 32768, large = bench_quick() ? 1 << 18 : 1 << 26;
    const uint32_t passes = bench_quick() ? 2 : 64;
    /* The kernel reads two operands and writes one. */
    double in_cache = bench_memcpy(3 * small * sizeof(half));
    Timing t = time_add(small, 4096, 1, passes, 1, false);
    bench_row("TQue add, half, 8 KiB tiles, in cache", t.seconds, "memcpy of its traffic", in_cache, 0.35,
              t.correct);
    t = time_add(small, 256, 1, passes, 1, false);
    bench_row("TQue add, half, 512 B tiles, in cache", t.seconds, "memcpy of its traffic", in_cache, 0,
              t.correct);

    Timing plain = time_add(large, 4096, 32, 1, 1, false);
    bench_row("TQue add, half, out of cache", plain.seconds, "memcpy, read plus write",
              bench_memcpy(3 * large * sizeof(half) / 2), 0.5, plain.correct);
    t = time_add(large, 4096, 32, 1, 1, true);
    bench_row("TQue add, half, out of cache, checks on", t.seconds, "checks off", plain.seconds, 1 / 3.0,
              t.correct);

    int threads = bench_max_threads();
    if (threads == 1)
        return;
    char name[64];
    snprintf(name, sizeof name, "TQue add, half, in cache, %d threads", threads);
    Timing one = time_add(48 * small, 4096, 48, passes, 1, false),
           all = time_add(48 * small, 4096, 48, passes, threads, false);
    bench_row(name, all.seconds, "one thread", one.seconds, threads <= 2 ? 1.8 : threads * 11 / 16.0,
              all.correct);
}

void nothing(void *) {}

void barriers(void *) {
    for (int i = 0; i < 16; i++)
        SyncAll();
}

void launch_row(const char *name, void (*entry)(void *), uint32_t blocks, int count) {
    Job job = {bench_device("atlas-a2", nullptr, false), {name, entry, ASCSIM_KERNEL_VECTOR}, blocks};
    job.ok = true;
    double seconds = bench_best(launch, &job) / count;
    bench_row(name, seconds, "memcpy 64 KiB", bench_memcpy(65536), 0, job.ok);
    ascsim_device_close(job.device);
}

} // namespace

BENCH_SUITE(runtime) {
    streaming_rows();
    launch_row("empty launch, 1 block", nothing, 1, 1);
    launch_row("empty launch, 48 blocks", nothing, 48, 1);
    launch_row("SyncAll of 48 cores", barriers, 48, 16);
}
