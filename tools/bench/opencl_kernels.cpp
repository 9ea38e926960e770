#include "bench/opencl_kernels.h"

#include <kernel_operator.h>

using namespace AscendC;

namespace {

template <typename T> GlobalTensor<T> global(void *memory) {
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(static_cast<T *>(memory));
    return tensor;
}

/* Takes a buffer from the queue, has `fill` write it, and yields it to the next pipe. */
template <typename T, typename Queue, typename Fill> LocalTensor<T> pass(Queue &queue, Fill fill) {
    LocalTensor<T> tensor = queue.template AllocTensor<T>();
    fill(tensor);
    queue.EnQue(tensor);
    return queue.template DeQue<T>();
}

MmadParams product(uint16_t m, uint16_t n, uint16_t k, bool first) {
    MmadParams params;
    params.m = m, params.n = n, params.k = k;
    params.cmatrixInitVal = first;
    return params;
}

template <typename Compute> void stream(void *arguments, Compute compute) {
    const auto &args = *static_cast<kernel_arguments *>(arguments);
    auto x = global<half>(args.x), y = global<half>(args.y), out = global<half>(args.out);
    TPipe pipe;
    TQue<TPosition::VECIN, 2> xs, ys;
    TQue<TPosition::VECOUT, 2> sums;
    pipe.InitBuffer(xs, 2, STREAM_TILE * sizeof(half));
    pipe.InitBuffer(ys, 2, STREAM_TILE * sizeof(half));
    pipe.InitBuffer(sums, 2, STREAM_TILE * sizeof(half));
    const int64_t block = GetBlockIdx(), blocks = GetBlockNum();
    for (int64_t tile = args.size * block / blocks; tile < args.size * (block + 1) / blocks; tile++) {
        auto a = pass<half>(xs, [&](auto &to) { DataCopy(to, x[tile * STREAM_TILE], STREAM_TILE); });
        auto b = pass<half>(ys, [&](auto &to) { DataCopy(to, y[tile * STREAM_TILE], STREAM_TILE); });
        auto sum = pass<half>(sums, [&](auto &to) { compute(to, a, b); });
        DataCopy(out[tile * STREAM_TILE], sum, STREAM_TILE);
        xs.FreeTensor(a);
        ys.FreeTensor(b);
        sums.FreeTensor(sum);
    }
}

} // namespace

void stream_kernel(void *arguments) {
    stream(arguments, [](auto &to, auto &a, auto &b) { Add(to, a, b, STREAM_TILE); });
}

void read_back_kernel(void *arguments) {
    stream(arguments, [](auto &to, auto &a, auto &b) { Adds(to, a, b.GetValue(0), STREAM_TILE); });
}

/* It loads L0 one row of fractals at a time, as most hand-written kernels do: 15 instructions for each Mmad.
 */
void matmul_kernel(void *arguments) {
    constexpr uint16_t M = 128, N = 256, K = 64;
    const auto &args = *static_cast<kernel_arguments *>(arguments);
    const uint16_t side = args.size;
    auto a = global<half>(args.x), b = global<half>(args.y);
    auto c = global<float>(args.out);
    TPipe pipe;
    TQue<TPosition::A1, 2> a1;
    TQue<TPosition::B1, 2> b1;
    TQue<TPosition::A2, 2> a2;
    TQue<TPosition::B2, 2> b2;
    TQue<TPosition::CO1, 1> co1;
    pipe.InitBuffer(a1, 2, M * K * sizeof(half));
    pipe.InitBuffer(b1, 2, K * N * sizeof(half));
    pipe.InitBuffer(a2, 2, M * K * sizeof(half));
    pipe.InitBuffer(b2, 2, K * N * sizeof(half));
    pipe.InitBuffer(co1, 1, M * N * sizeof(float));
    for (int64_t tile = GetBlockIdx(); tile < side / M * (side / N); tile += GetBlockNum()) {
        const int64_t row = tile / (side / N) * M, column = tile % (side / N) * N;
        auto step = [&](LocalTensor<float> &sum, int64_t depth) {
            auto a_nz = pass<half>(a1, [&](auto &to) {
                DataCopy(to, a[row * side + depth], Nd2NzParams(1, M, K, 0, side, M, 1, 0));
            });
            auto b_nz = pass<half>(b1, [&](auto &to) {
                DataCopy(to, b[depth * side + column], Nd2NzParams(1, K, N, 0, side, K, 1, 0));
            });
            auto left = pass<half>(a2, [&](auto &to) {
                for (int i = 0; i < M / 16; i++)
                    LoadData(to[i * 16 * K], a_nz, LoadData2DParams(i, K / 16, M / 16, 0, 0, false, 0));
            });
            auto right = pass<half>(b2, [&](auto &to) {
                for (int i = 0; i < K / 16; i++)
                    LoadData(to[i * 16 * N], b_nz, LoadData2DParams(i, N / 16, K / 16, 0, 0, true, 0));
            });
            Mmad(sum, left, right, product(M, N, K, depth == 0));
            a1.FreeTensor(a_nz);
            b1.FreeTensor(b_nz);
            a2.FreeTensor(left);
            b2.FreeTensor(right);
        };
        auto sum = pass<float>(co1, [&](auto &to) {
            for (int64_t depth = 0; depth < side; depth += K)
                step(to, depth);
        });
        Fixpipe(c[row * side + column], sum, FixpipeParamsV220(N, M, M, side, false));
        co1.FreeTensor(sum);
    }
}

void unfold_kernel(void *arguments) {
    constexpr int PIXELS = UNFOLD_SIDE * UNFOLD_SIDE, IMAGE = PIXELS * UNFOLD_CHANNELS, K = 144;
    const auto &args = *static_cast<kernel_arguments *>(arguments);
    const int rows = args.variant;
    TPipe pipe;
    TQue<TPosition::A1, 1> a1;
    TQue<TPosition::A2, 2> a2;
    TQue<TPosition::B2, 1> b2;
    TQue<TPosition::CO1, 1> co1;
    pipe.InitBuffer(a1, 1, IMAGE * sizeof(half));
    pipe.InitBuffer(a2, 224 / rows, rows * K * sizeof(half));
    pipe.InitBuffer(b2, 1, 512);
    pipe.InitBuffer(co1, 1, UNFOLD_RESULT_BYTES);
    auto weights = pass<half>(
        b2, [&](auto &to) { LoadData(to, global<half>(args.y), LoadData2DParams(0, 1, 1, 0, 0, false, 0)); });
    LoadData3DParamsV2<half> load;
    for (auto &pad : load.padList)
        pad = 1;
    load.l1H = load.l1W = UNFOLD_SIDE, load.channelSize = UNFOLD_CHANNELS;
    load.filterH = load.filterW = 3, load.mExtension = rows, load.kExtension = K;
    for (int64_t image = GetBlockIdx(); image < args.size; image += GetBlockNum()) {
        auto map =
            pass<half>(a1, [&](auto &to) { DataCopy(to, global<half>(args.x)[image * IMAGE], IMAGE); });
        auto sum = pass<float>(co1, [&](auto &result) {
            for (load.mStartPt = 0; load.mStartPt < PIXELS; load.mStartPt += rows)
                for (load.kStartPt = 0; load.kStartPt < 9 * UNFOLD_CHANNELS; load.kStartPt += K) {
                    auto tile = pass<half>(a2, [&](auto &to) { LoadData(to, map, load); });
                    if (load.mStartPt + rows == PIXELS && load.kStartPt + K == 9 * UNFOLD_CHANNELS)
                        Mmad(result, tile, weights, product(16, 16, 16, true));
                    a2.FreeTensor(tile);
                }
        });
        Fixpipe(global<float>(args.out)[image * 256], sum, FixpipeParamsV220(16, 16, 16, 16, false));
        a1.FreeTensor(map);
        co1.FreeTensor(sum);
    }
    b2.FreeTensor(weights);
}
