/* A convolution as its author would write it for atlas-a2, with one image for each block. */
#include "bench/ops.h"
#include "kernel_operator.h"

using namespace AscendC;

namespace {

constexpr uint32_t C0 = 16, TILE_M = 192, TILE_K = 144;

class Convolution {
public:
    explicit Convolution(const op_call &call)
        : p(call.p.conv2d),
          pixels(ascsim_output_height(&p.map, &p.window) * ascsim_output_width(&p.map, &p.window)),
          depth(p.channels * p.window.height * p.window.width),
          inputs(p.channels * p.map.height * p.map.width) {
        x.SetGlobalBuffer(reinterpret_cast<half *>(call.arrays[OP_X]) + GetBlockIdx() * inputs);
        w.SetGlobalBuffer(reinterpret_cast<half *>(call.arrays[OP_W]));
        y.SetGlobalBuffer(reinterpret_cast<float *>(call.arrays[OP_Y]) +
                          GetBlockIdx() * pixels * p.out_channels);
        pipe.InitBuffer(a1, 1, inputs * sizeof(half));
        pipe.InitBuffer(b1, 1, depth * sizeof(half) * p.out_channels);
        pipe.InitBuffer(a2, 1, sizeof(half) * TILE_M * TILE_K);
        pipe.InitBuffer(b2, 2, sizeof(half) * TILE_K * p.out_channels);
        pipe.InitBuffer(co1, 2, sizeof(float) * TILE_M * p.out_channels);
    }

    void run() {
        LocalTensor<half> image = a1.AllocTensor<half>(), weights = b1.AllocTensor<half>();
        DataCopy(image, x, inputs);
        DataCopy(weights, w, depth * p.out_channels);
        a1.EnQue(image);
        b1.EnQue(weights);
        image = a1.DeQue<half>();
        weights = b1.DeQue<half>();
        for (uint32_t row = 0; row < pixels; row += TILE_M) {
            uint32_t m = pixels - row < TILE_M ? pixels - row : TILE_M;
            LocalTensor<float> sum = co1.AllocTensor<float>();
            for (uint32_t k = 0; k < depth; k += TILE_K) {
                unfold(image, row, m, k);
                multiply(sum, weights, m, k);
            }
            store(sum, row, m);
        }
        a1.FreeTensor(image);
        b1.FreeTensor(weights);
    }

private:
    static uint32_t whole_fractals(uint32_t rows) { return (rows + C0 - 1) / C0 * C0; }

    void unfold(const LocalTensor<half> &image, uint32_t row, uint32_t m, uint32_t k) {
        LoadData3DParamsV2<half> load;
        load.padList[0] = p.map.left, load.padList[1] = p.map.right;
        load.padList[2] = p.map.top, load.padList[3] = p.map.bottom;
        load.l1H = p.map.height, load.l1W = p.map.width, load.channelSize = p.channels;
        load.filterH = p.window.height, load.filterW = p.window.width;
        load.mStartPt = row, load.mExtension = whole_fractals(m);
        load.kStartPt = k, load.kExtension = TILE_K;
        LocalTensor<half> left = a2.AllocTensor<half>();
        LoadData(left, image, load);
        a2.EnQue(left);
    }

    void multiply(const LocalTensor<float> &sum, const LocalTensor<half> &weights, uint32_t m, uint32_t k) {
        LocalTensor<half> right = b2.AllocTensor<half>();
        LoadData(right, weights[k * p.out_channels],
                 LoadData2DParams(0, TILE_K / C0 * p.out_channels / C0, 1, 0, 0, false, 0));
        b2.EnQue(right);
        right = b2.DeQue<half>();
        LocalTensor<half> left = a2.DeQue<half>();
        MmadParams product;
        product.m = m, product.n = p.out_channels, product.k = TILE_K;
        product.cmatrixInitVal = k == 0;
        Mmad(sum, left, right, product);
        PipeBarrier<PIPE_M>();
        a2.FreeTensor(left);
        b2.FreeTensor(right);
    }

    void store(LocalTensor<float> sum, uint32_t row, uint32_t m) {
        co1.EnQue(sum);
        sum = co1.DeQue<float>();
        Fixpipe<float, float, CFG_NZ>(
            y[row * C0], sum, FixpipeParamsV220(p.out_channels, m, whole_fractals(m), pixels * 2, false));
        co1.FreeTensor(sum);
    }

    const ascsim_conv2d_params &p;
    const uint32_t pixels, depth, inputs;
    GlobalTensor<half> x, w;
    GlobalTensor<float> y;
    TPipe pipe;
    TQue<TPosition::A1, 1> a1;
    TQue<TPosition::B1, 1> b1;
    TQue<TPosition::A2, 1> a2;
    TQue<TPosition::B2, 1> b2;
    TQue<TPosition::CO1, 1> co1;
};

} // namespace

void ascend_c_conv2d(void *call) {
    Convolution(*static_cast<const op_call *>(call)).run();
}
