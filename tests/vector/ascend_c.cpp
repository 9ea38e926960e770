/* Kernels as users write them: every overload reaches its instruction, and every rule has a legal twin. */
#include "support/support.h"

#include <ascsim/compat/c_api/asc_simd.h>
#include <ascsim/compat/kernel_operator.h>

#include <string>

using namespace AscendC;

namespace {

constexpr uint32_t N = 512;
constexpr auto NONE = RoundMode::CAST_NONE;

template <typename T> LocalTensor<T> area(uint32_t index) {
    return {TPosition::VECCALC, index * N * 8, N * 8 / sizeof(T)};
}

/* a holds 0, 1, 2 and so on, and b holds 2. */
template <typename T> struct Operands {
    Operands() {
        Duplicate(d, T(0), N);
        CreateVecIndex(a, T(0), N);
        Duplicate(b, T(2), N);
    }
    LocalTensor<T> d = area<T>(0), a = area<T>(1), b = area<T>(2);
    LocalTensor<uint8_t> bits = area<uint8_t>(3);
};

template <typename T> void expect_at(const LocalTensor<T> &tensor, uint32_t index, double value, ASCSIM_AT) {
    T found;
    test_peek(&found, tensor[index].raw(), sizeof found);
    cr_assert_eq(static_cast<double>(found), value, "line %d: %g", at.line, static_cast<double>(found));
}

struct Device {
    explicit Device(const char *product) : device(test_device(product)) {}
    Device(const Device &) = delete;
    ~Device() { ascsim_device_close(device); }
    void run(void (*kernel)()) const {
        test_run(
            device, [](void *function) { (*static_cast<void (**)()>(function))(); }, &kernel);
    }
    void silent(void (*kernel)()) const {
        run(kernel);
        expect_clean(device);
    }
    void reports(const char *rule, const char *text, void (*kernel)()) const {
        run(kernel);
        expect_rule(device, rule, text);
    }
    ascsim_device *device;
};

constexpr BinaryConfig LEFT = {0};
constexpr ExpConfig KEEP = {ExpAlgo::PRECISION_1ULP_FTZ_FALSE};

void mask_forms() {
    Operands<half> o;
    uint64_t bits[2] = {2, 1};
    Add(o.d, o.a, o.b, bits, 2, {1, 1, 1, 8, 8, 8});
    expect_at(o.d, 192, 194);
    expect_at(o.d, 193, 0);
    Muls(o.d, o.a, half(3), 16, 2, {1, 1, 1, 8});
    expect_at(o.d, 17, 387);
    SetMaskCount();
    SetVectorMask<half, MaskMode::COUNTER>(300);
    Adds<half, false>(o.d, o.a, 1, 1);
    Sqrt<half, false>(o.d, o.d, MASK_PLACEHOLDER, 1, {});
    SetMaskNorm();
    ResetMask();
    expect_at(o.d, 288, 17);
    expect_at(o.d, 300, 0);
    Maxs<half, half, true>(o.d, o.a, 9, 16);
    Axpy<half, half>(o.d, o.b, 4, 16);
    expect_at(o.d, 1, 17);
}

void operators_and_selection() {
    Operands<float> o;
    o.a.SetSize(64);
    o.d.SetSize(64);
    o.d = o.a * o.b;
    expect_at(o.d, 63, 126);
    o.bits = o.a < o.b;
    expect_at(o.bits, 0, 3);
    CompareScalar(o.bits, o.a, 5.0f, CMPMODE::GE, 64);
    Select(o.d, o.bits, o.a, -1.0f, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);
    expect_at(o.d, 4, -1);
    Select<float, uint8_t>(o.d, o.bits, o.a, o.b, SELMODE::VSEL_CMPMASK_SPR, 64, 1, {});
    expect_at(o.d, 4, 2);
    Select<float, SELMODE::VSEL_CMPMASK_SPR>(o.d, o.b, o.a, 1, {});
    expect_at(o.d, 4, 4);
    Compare(o.a, o.b, CMPMODE::EQ, 64, {});
    GetCmpMask(o.bits);
    expect_at(o.bits, 0, 4);
}

void flexible_forms() {
    Operands<float> o;
    Subs(o.d, 10.0f, o.a, 8);
    expect_at(o.d, 3, 7);
    Divs<BinaryDefaultType, true, LEFT>(o.d, o.a[9], o.b, 8);
    expect_at(o.d, 3, 4.5);
    Compares(o.bits, 3.0f, o.a, CMPMODE::LT, 64);
    Select<BinaryDefaultType, uint8_t, LEFT>(o.d, o.bits, o.a[1], o.b, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);
    expect_at(o.d, 3, 2);
    expect_at(o.d, 4, 1);
    Muls(o.a, o.a, -1, N);
    Exp(o.d, o.a, 128);
    expect_at(o.d, 100, 0);
    Exp<float, KEEP>(o.d, o.a, 128);
    expect_at(o.d, 100, 27 * 0x1p-149);
    Operands<int16_t> whole;
    ShiftLeft(whole.d, whole.a, whole.b, 8);
    ShiftRight<int16_t>(whole.d, whole.d, 1, 8);
    expect_at(whole.d, 5, 10);
}

void c_functions() {
    Operands<float> o;
    auto *d = reinterpret_cast<float *>(o.d.GetPhyAddr()), *a = reinterpret_cast<float *>(o.a.GetPhyAddr());
    PipeBarrier<PIPE_ALL>();
    asc_add_sync(d, a, a, 100);
    asc_set_vector_mask(~0ull, ~0ull);
    asc_sub_scalar_sync(d, d, 0.5f, 1, 1, 1, 8, 8);
    expect_at(o.d, 3, 5.5);
    asc_float2int32_rd_sync(reinterpret_cast<int32_t *>(d), d, 8);
    expect_at(area<int32_t>(0), 3, 5);
}

void legal_overlaps() {
    Operands<float> o;
    Add(o.a, o.a, o.a, N);
    Add(o.a, o.a, o.a[64], 64);
    Adds(o.a, o.a[64], 0.0f, 128);
    Add(o.b, o.b, o.b[8], 8, 4, {1, 1, 1, 1, 8, 8});
    Abs(o.b, o.b, 64, 8, {8, 8, 1, 1});
    Operands<float> p;
    Add(p.b, p.a, p.b, 64, 4, {1, 1, 1, 0, 8, 0});
    expect_at(p.b, 1, 2 + 1 + 65 + 129 + 193);
    Cast(area<half>(1), p.a, NONE, N);
    expect_at(area<half>(1), N - 1, N - 1);
    Adds(area<half>(0)[N], area<half>(1), half(0), N);
    Cast(p.d, area<half>(0)[N], NONE, N);
    expect_at(p.d, N - 1, N - 1);
    Compare(area<uint8_t>(0), p.d, p.d, CMPMODE::EQ, N);
}

} // namespace

Test(ascend_c, overloads_reach_their_instructions) {
    Device a2("atlas-a2");
    a2.silent(mask_forms);
    a2.silent(operators_and_selection);
    a2.silent(c_functions);
    Device("ascend-950").silent(flexible_forms);
}

// clang-format off
Test(ascend_c, overlap) {
    Device a2("atlas-a2");
    a2.silent(legal_overlaps);
    a2.reports("operand-overlap", "overwrites", [] { Operands<float> o; Abs(o.b, o.b, 64, 9, {8, 8, 1, 1}); });
    a2.reports("operand-overlap", "overlap in part", [] { Operands<float> o; Abs(o.a, o.a[8], 64); });
    a2.reports("operand-overlap", "repeat 0 overwrites the source of repeat 1", [] { Operands<float> o; Abs(o.a[64], o.a, 128); });
    a2.reports("operand-overlap", "overwrites", [] { Operands<half> o; Cast(area<float>(1), o.a, NONE, N); });
    a2.reports("operand-overlap", "overwrites", [] { Operands<float> o; Add(o.b, o.b, o.a, 64, 2, {1, 1, 1, 0, 0, 8}); });
    a2.reports("operand-overlap", "overwrites", [] { Operands<int16_t> o; Add(o.b, o.a, o.b, 64, 2, {1, 1, 1, 0, 8, 0}); });
}

Test(ascend_c, parameters) {
    Device a2("atlas-a2");
    a2.silent([] { Operands<float> o; Abs(o.d, o.a, 64, 255, {1, 1, 0, 0}); Abs(o.d, o.a, 0); Abs(o.d, o.a, 8, 1, {0, 0, 999, 999}); });
    a2.reports("param-range", "repeatTime is 256", [] { Operands<float> o; Abs(o.d, o.a, 64, 256, {1, 1, 0, 0}); });
    a2.reports("param-range", "dstRepStride is 256", [] { Operands<float> o; Abs(o.d, o.a, 64, 2, {1, 1, 256, 8}); });
    a2.reports("param-range", "mask is 128", [] { Operands<float> o; Abs(o.d, o.a, 128, 1, {}); });
    a2.reports("param-range", "count is -1", [] { Operands<float> o; Abs(o.d, o.a, -1); });
    a2.reports("param-range", "last 36 elements", [] { Operands<float> o; Compare(o.bits, o.a, o.b, CMPMODE::LT, 100); });
    a2.reports("param-range", "scalarValue is 17", [] { Operands<int16_t> o; ShiftLeft(o.d, o.a, 17, 8); });
    a2.reports("param-range", "even", [] { Operands<half> o; Cast(o.d.ReinterpretCast<int4b_t>(), o.a, NONE, 7); });
    a2.reports("misaligned", "second source starts 4 bytes", [] { Operands<float> o; Add(o.d, o.a, o.b[1], 8); });
    a2.reports("out-of-bounds", "of UB", [] { Operands<float> o; Abs(o.d, o.a, 1 << 30); });
    std::string line = "ascend_c.cpp:" + std::to_string(__LINE__ + 1);
    a2.reports("misaligned", line.c_str(), [] { Operands<float> o; o.d = o.a[1] + o.b; });
}

Test(ascend_c, products) {
    Device a2("atlas-a2"), n950("ascend-950");
    a2.reports("unsupported-dtype", "bfloat16", [] { Add(area<bfloat16_t>(0), area<bfloat16_t>(1), area<bfloat16_t>(2), 8); });
    a2.reports("unsupported-dtype", "it takes CAST_NONE", [] { Cast(area<float>(0), area<half>(1), RoundMode::CAST_RINT, 8); });
    a2.reports("unsupported-dtype", "CMPMODE::EQ", [] { Operands<int32_t> o; Compare(o.bits, o.a, o.b, CMPMODE::LT, 64); });
    a2.reports("unsupported-api", "Subs", [] { Operands<float> o; Subs(o.d, o.a, 1.0f, 8); });
    a2.reports("unsupported-api", "SetCtrlSpr", [] { SetCtrlSpr<53, 53>(1); });
    n950.reports("unsupported-dtype", "count form", [] { Operands<int64_t> o; Add(o.d, o.a, o.b, 32, 1, {}); });
    Device("atlas-infer-aicore").silent([] { Operands<half> o; Muls(o.d, o.a, half(1000), N); expect_at(o.d, 99, 65504); });
    n950.silent([] { SetAtomicMax<half>(); cr_assert_eq((GetCtrlSpr<6, 10>()), 10); SetCtrlSpr<6, 8>(0); });
    n950.reports("stale-state", "atomic", [] { SetCtrlSpr<6, 8>(1); });
    n950.silent([] { Operands<half> o; ResetCtrlSpr<48, 48>(); Div(o.d, o.b, o.a, 8); expect_at(o.d, 0, 65504); });
}

Test(ascend_c, stale_registers) {
    Device a2("atlas-a2");
    a2.reports("stale-state", "has not set", [] { Duplicate<float, false>(area<float>(0), 1, MASK_PLACEHOLDER, 1, 1, 8); });
    a2.silent([] { InitSocState(); Duplicate<float, false>(area<float>(0), 1, MASK_PLACEHOLDER, 1, 1, 8); });
    a2.silent([] { Duplicate(area<float>(0), 1, 3, 1, 1, 8); });
    a2.silent([] { SetMaskCount(); SetVectorMask<float, MaskMode::COUNTER>(9); Duplicate<float, false>(area<float>(0), 1, 0, 1, 1, 8); SetMaskNorm(); });
    a2.reports("stale-state", "mask is still set", [] { SetVectorMask<float>(3); });
    a2.reports("stale-state", "counter mode is still on", [] { SetMaskCount(); });
    a2.reports("stale-state", "did not turn on", [] { Duplicate(area<float>(0), 1, 3, 1, 1, 8); });
    a2.reports("stale-state", "as a count", [] { SetMaskCount(); Duplicate(area<float>(0), 1, 64, 1, 1, 8); });
    a2.reports("stale-state", "SetDeqScale(half)", [] { Operands<int32_t> o; Cast(area<half>(0), o.a, NONE, 8); });
    a2.reports("stale-state", "compare register", [] { GetCmpMask(area<uint8_t>(0)); });
    a2.reports("stale-state", "the count that an earlier call left", [] {
        auto *d = reinterpret_cast<float *>(area<float>(0).GetPhyAddr());
        asc_duplicate_sync(d, 1.0f, 100);
        asc_duplicate_sync(d, 1.0f, 1, 1, 8);
    });
}
// clang-format on
