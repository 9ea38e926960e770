/* The spellings of the high-level functions, and the names beside the API that operators rely on. */
#include "support/support.h"

#include "kernel_operator.h"

#include <algorithm>
#include <cmath>

using namespace AscendC;

#define CHECK(condition) (failed_line = failed_line || (condition) ? failed_line : __LINE__)

static_assert(std::is_same_v<float16_t, half> && std::is_same_v<float32_t, float>);
static_assert(min(3, 4L) == 3 && max(-1, 2.5f) == 2.5f && max(half(1), half(2)) == 2 && abs(half(-2)) == 2);
static_assert(Ceil(int64_t{1} << 40, int64_t{3}) == 366503875926 && CeilAlign(9, 8) == 16 &&
              CeilDiv(9, 8) == 2);
static_assert(sbitset0(sbitset1(1, 48), 0) == uint64_t{1} << 48 && AscendCUtils::GetC0Count(2) == 16);

/* A kernel's own function is preferred to the built-in one, and so is the standard library's. */
template <typename A, typename B> constexpr std::enable_if_t<sizeof(A) == 1, int> min(A, B) {
    return 7;
}
static_assert(min('a', 1) == 7);
static_assert([] {
    using namespace std;
    return max(1, 2) == 2;
}());

namespace {

int failed_line;

using Tensor = LocalTensor<float>;

/* x[i] is i + 1. */
struct Operands {
    Tensor x{TPosition::VECCALC, 0, 64}, y{TPosition::VECCALC, 1024, 256}, z{TPosition::VECCALC, 2048, 256};
    LocalTensor<uint8_t> tmp{TPosition::VECCALC, 4096, 1024};
    Operands() { ArithProgression(x, 1, 1, 64); }
    bool gives(uint32_t i, double wanted) const {
        PipeBarrier<PIPE_ALL>();
        float got = y.GetValue(i);
        PipeBarrier<PIPE_ALL>();
        return std::fabs(got - wanted) <= 1e-6 * std::fabs(wanted);
    }
};

void element_wise() {
    Operands o;
    Log2(o.y, o.x);
    CHECK(o.gives(63, 6));
    Sigmoid<float, false>(o.y, o.x, o.tmp, 3);
    CHECK(o.gives(2, 1 / (1 + std::exp(-3))) && o.gives(3, 2));
    Power(o.y, o.x, 2, o.tmp);
    CHECK(o.gives(2, 9));
    Power<float>(o.y, 2.0f, o.x, 8);
    CHECK(o.gives(2, 8));
    Power(o.y, o.x[8], o.x, 2);
    CHECK(o.gives(1, 100));
    ClampMax(o.y, o.x, o.tmp, 2.5f, 8);
    CHECK(o.gives(0, 1) && o.gives(7, 2.5));
    ClampMin(o.y, o.x, 2.5f, 8);
    CHECK(o.gives(0, 2.5));
    Swish(o.y, o.x, 8, 0.5f);
    CHECK(o.gives(3, 4 / (1 + std::exp(-2))));
    SwiGLU(o.y, o.x[8], o.x, 0.5f, 8);
    CHECK(o.gives(3, 12 * 4 / (1 + std::exp(-2))));
}

void shapes() {
    Operands o;
    const uint32_t to[] = {3, 5}, from[] = {3, 1};
    BroadCast<float, 2, 1>(o.y, o.x, to, from, o.tmp);
    CHECK(o.gives(4, 1) && o.gives(5, 2));
    Sum(o.y, o.x, {2, 8, 3});
    CHECK(o.gives(1, 9 + 10 + 11));
    ReduceMax<float, Pattern::Reduce::AR>(o.y, o.x, o.tmp, to, true);
    CHECK(o.gives(2, 21));
    ReduceSum<float, Pattern::Reduce::RA, true>(o.y, o.x, to, true);
    CHECK(o.gives(4, 5 + 13 + 21));
}

void sorting() {
    Operands o;
    Tensor scores;
    auto indexes = o.tmp.ReinterpretCast<uint32_t>();
    Concat(scores, o.x, o.y, 4);
    Sort<float, true>(o.z, scores, o.x.ReinterpretCast<uint32_t>(), o.y, 2);
    Extract(o.y, indexes, o.z[GetSortOffset<float>(32)], 1);
    CHECK(o.gives(0, 32));
    const uint16_t lengths[] = {2, 4, 0, 0};
    uint32_t taken[4];
    MrgSort<float, true>(o.y, MrgSortSrcList<float>(o.z, o.z[8], o.z, o.z), lengths, taken, 3, 1);
    CHECK(taken[0] == 2 && taken[1] == 0 && o.gives(2, 63));
}

using Unary = void(const Tensor &, const Tensor &, const int32_t &);
using Binary = void(const Tensor &, const Tensor &, const Tensor &, uint64_t, const uint8_t,
                    const BinaryRepeatParams &);

template <Unary *first, Binary *second> void by_address() {
    Operands o;
    first(o.y, o.x, 64);
    second(o.y, o.x, o.y, 16, 1, {});
    CHECK(o.gives(8, 6) && o.gives(24, 5));
    void (*high_level)(const Tensor &, const Tensor &, uint32_t) = Tanh<float, false>;
    high_level(o.y, o.x, 1);
    CHECK(o.gives(0, std::tanh(1)));
}

void internals() {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> queue;
    pipe.InitBuffer(queue, 1, 256);
    Tensor x = queue.AllocTensor<float>();
    queue.EnQue(x);
    queue.DeQue();
    CHECK(!queue.HasTensorInQue());
    DuplicateImpl(reinterpret_cast<float *>(x.GetPhyAddr()), 1.0f, 64);
    PipeBarrier<PIPE_V>();
    AscendCUtils::SetMask<float>(5);
    WholeReduceSum<float, false>(x, x, MASK_PLACEHOLDER, 1, 1, 1, 8);
    AscendCUtils::ResetMask();
    PipeBarrier<PIPE_ALL>();
    CHECK(x.GetValue(0) == 5);
    queue.FreeTensor(x);
}

void by_pointer() {
    Operands o;
    half *from[16], *to[16];
    auto square = o.z.ReinterpretCast<half>(), turned = o.y.ReinterpretCast<half>();
    Arange<half>(square, 0, 1, 256);
    for (uint32_t row = 0; row < 16; row++) {
        from[row] = reinterpret_cast<half *>(square[row * 16].GetPhyAddr());
        to[row] = reinterpret_cast<half *>(turned[row * 16].GetPhyAddr());
    }
    PipeBarrier<PIPE_ALL>();
    TransDataTo5HDImpl(to, from, {false, false, 1, 0, 0});
    PipeBarrier<PIPE_ALL>();
    CHECK(turned.GetValue(1) == 16 && turned.GetValue(16) == 1);
}

void run(void *kernel) {
    reinterpret_cast<void (*)()>(kernel)();
}

} // namespace

Test(high_level, spellings_pass_their_arguments_on) {
    ascsim_device *device = test_device("atlas-a2");
    for (void (*kernel)() : {element_wise, shapes, sorting, by_address<Sqrt, Sub>, internals, by_pointer}) {
        test_run(device, run, reinterpret_cast<void *>(kernel));
        expect_clean(device);
        cr_assert_eq(failed_line, 0, "line %d fails", failed_line);
    }
    ascsim_device_close(device);
}
