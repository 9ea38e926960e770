/* The C++ spellings reach the C API with every field in its place. Each test multiplies the same matrices. */
#include "support/support.h"

#include <c_api/asc_simd.h>
#include <kernel_operator.h>

using namespace AscendC;

namespace {

constexpr uint16_t m = 32, n = 48, k = 64;
constexpr uint64_t times_two = 0x40000000;

int left(int i, int d) {
    return (i * 7 + d * 3) % 5 - 2;
}
int right(int d, int j) {
    return (d * 5 + j * j) % 7 - 3;
}

int product(int i, int j) {
    int sum = 0;
    for (int d = 0; d < k; d++)
        sum += left(i, d) * right(d, j);
    return sum;
}

void settle() {
    PipeBarrier<PIPE_ALL>();
}

template <typename T> T *pointer(const LocalTensor<T> &tensor) {
    return reinterpret_cast<T *>(tensor.raw().data);
}

/* L1 holds A and B as ND2NZ leaves them. The bias of column j is j. */
template <typename In, typename Sum, typename Out> struct Operands {
    static constexpr int c0 = 32 / sizeof(In);
    LocalTensor<In> a1{TPosition::A1, 0, m *k}, b1{TPosition::B1, 16384, 64 * k};
    LocalTensor<In> a2{TPosition::A2, 0, m *k}, b2{TPosition::B2, 0, 64 * k};
    LocalTensor<Sum> c{TPosition::CO1, 0, m * 64}, bias{TPosition::C2, 0, n};
    GlobalTensor<Out> out;

    explicit Operands(void *global) {
        In a[m * k], b[64 * k];
        Sum biases[n];
        for (int d = 0; d < k; d++) {
            for (int i = 0; i < m; i++)
                a[(d / c0 * m + i) * c0 + d % c0] = In(left(i, d));
            for (int j = 0; j < 64; j++)
                b[(j / c0 * k + d) * c0 + j % c0] = In(right(d, j));
        }
        for (int j = 0; j < n; j++)
            biases[j] = Sum(j);
        test_poke(a1.raw(), a, sizeof a);
        test_poke(b1.raw(), b, sizeof b);
        test_poke(bias.raw(), biases, sizeof biases);
        out.SetGlobalBuffer(static_cast<Out *>(global));
    }

    /* The result is `scale` times the product, with or without the bias, at these strides. */
    void expect(int scale, bool biased, int row, int column, int group, int line = __builtin_LINE()) {
        Out held[m * n], blank[m * n] = {};
        test_peek(held, out.raw(), sizeof held);
        test_poke(out.raw(), blank, sizeof blank);
        for (int i = 0; i < m * n; i++)
            cr_assert_eq(float(held[i / n * row + i % 16 * column + i % n / 16 * group]),
                         float(scale * (product(i / n, i % n) + (biased ? i % n : 0))), "line %d: element %d",
                         line, i);
    }
};

void run(const char *product_id, void (*kernel)(void *)) {
    ascsim_device *device = test_device(product_id);
    test_run(device, kernel, ascsim_malloc(HERE, device, sizeof(float[m * n])));
    expect_clean(device);
    ascsim_device_close(device);
}

} // namespace

Test(cube_overloads, the_first_loads_and_every_older_store) {
    run("atlas-a2", [](void *global) {
        Operands<half, float, float> t(global);
        for (int i = 0; i < m / 16; i++)
            LoadData(t.a2[i * 16 * k], t.a1, LoadData2dParams(i, k / 16, m / 16, 0, 0, false, 0));
        for (int j = 0; j < n / 16; j++)
            LoadData(t.b2[j * 256], t.b1, LoadData2DParams(j * k / 16, k / 16, 1, 0, n / 16 - 1, true, 0));
        settle();
        Mmad(t.c, t.a2, t.b2, t.bias, {m, n, k, 0, false, false});
        settle();
        Fixpipe(t.out, t.c, FixpipeParamsV220(n, m, m, n, false));
        t.expect(1, true, n, 1, 16);
        Fixpipe<float, float, CFG_NZ>(t.out, t.c, FixpipeParamsM300(n, m, m, 2 * m, false));
        t.expect(1, true, 16, 1, 16 * m);
        Mmad(t.c, t.a2, t.b2, {m, n, k, false, 0, false, false, false});
        settle();
        Mmad(t.c, t.a2, t.b2, {m, n, k, true, 0, false, false, false});
        settle();
        SetFixpipeNz2ndFlag(2, 1, 16 * n);
        DataCopy(t.out, t.c, DataCopyCO12DstParams(n, 16, n, m, QuantMode_t::NoQuant, 0, false, true));
        t.expect(2, false, n, 1, 16);
        FixpipeParams<float> retired(n / 16, 2 * m, 0, 0);
        Fixpipe(t.out, t.c, retired);
        t.expect(2, false, 16, 1, 16 * m);
        retired.dstStride = n;
        retired.nz2ndParams = {true, 1, 0, 0, n};
        Fixpipe(t.out, t.c, retired);
        t.expect(2, false, n, 1, 16);
    });
}

Test(cube_overloads, version_2_and_bit_mode) {
    run("ascend-950", [](void *global) {
        Operands<half, float, float> t(global);
        LoadData(t.a2, t.a1, LoadData2DParamsV2(0, 0, m / 16, k / 16, m / 16, m / 16, false, 0));
        Load2DBitModeParam packed(LoadData2DParamsV2(0, 0, k / 16, n / 16, k / 16, n / 16, true, 0));
        cr_assert_eq(packed.GetConfig0(), 0x030400000000);
        LoadData<TPosition::B2, TPosition::B1>(t.b2, t.b1, packed);
        settle();
        MmadBitModeParams params(MmadParams(m, n, k, 0, false, true));
        cr_assert_eq(params.GetConfig0(), 0x8000000030040020);
        Mmad(t.c, t.a2, t.b2, t.bias, params);
        settle();
        FixpipeParamsArch3510<CO2Layout::COLUMN_MAJOR> by_columns(n, m, m, m);
        by_columns.params = {1, 0, 0, 1};
        by_columns.quantPre = QF322F32_PRE;
        by_columns.deqScalar = times_two;
        Fixpipe<float, float, CFG_COLUMN_MAJOR>(t.out, t.c, by_columns);
        t.expect(2, true, 1, m, 16 * m);
        Fixpipe<float, float, CFG_NZ>(t.out, t.c, FixpipeParamsC310<CO2Layout::NZ>(n, m, m, 16 * m));
        t.expect(1, true, 16, 1, 16 * m);
    });
}

Test(cube_overloads, the_c_api_of_the_zz_products) {
    run("atlas-a2", [](void *global) {
        Operands<int8_t, int32_t, half> t(global);
        for (int i = 0; i < m / 16; i++)
            asc_copy_l12l0a(pointer(t.a2) + i * 16 * k, pointer(t.a1), i, k / 32, m / 16, 0);
        for (int d = 0; d < k / 32; d++)
            asc_copy_l12l0b_trans_sync(pointer(t.b2) + d * 32 * 64, pointer(t.b1), d, 2, k / 32, 1, false, 0);
        asc_mmad_sync(pointer(t.c), pointer(t.a2), pointer(t.b2), m, k, 64, 0, false, false, true);
        asc_set_l0c_copy_params(1, 0, 0);
        asc_set_l0c_copy_prequant(times_two);
        asc_copy_l0c2gm(static_cast<half *>(global), pointer(t.c), n, m, n, m, 0, DEQF16, 0, false, true);
        t.expect(2, false, n, 1, 16);
    });
}

Test(cube_overloads, the_c_api_with_mx_scales_and_a_scale_for_each_column) {
    run("ascend-950", [](void *global) {
        Operands<fp8_e4m3fn_t, float, float> t(global);
        LocalTensor<fp8_e8m0_t> scales(TPosition::A1, 32768, 128);
        LocalTensor<uint64_t> words(TPosition::C2PIPE2GM, 256, n);
        uint8_t twos[128];
        uint64_t doublings[n];
        __builtin_memset(twos, 128, sizeof twos);
        for (uint64_t &word : doublings)
            word = times_two;
        test_poke(scales.raw(), twos, sizeof twos);
        test_poke(words.raw(), doublings, sizeof doublings);
        asc_copy_l12l0a(pointer(t.a2), pointer(t.a1), 0, 0, m / 16, k / 32, m / 16, m / 16);
        asc_copy_l12l0b_transpose(pointer(t.b2), pointer(t.b1), 0, 0, k / 16, 2, k / 16, 4);
        asc_copy_l12l0a_mx(reinterpret_cast<uintptr_t>(pointer(t.a2)) / 16, pointer(scales), 0, 0, m / 16, 1,
                           1, 1);
        asc_copy_l12l0b_mx_sync(0, pointer(scales), 0, 0, 4, 1, 1, 1);
        asc_mmad_mx_sync(pointer(t.c), pointer(t.a2), pointer(t.b2), m, k, 64, 0, false, false, true);
        asc_set_l0c2gm_config(0, reinterpret_cast<uintptr_t>(pointer(words)) / 128, false);
        cr_assert_eq(asc_get_l0c2gm_prequant(), 2);
        asc_copy_l0c2gm(static_cast<float *>(global), pointer(t.c), n, m, 16 * m, m, 0, 0, 0, VQF322F32_PRE,
                        0, false, false, NoConv, 0, false, 0, false, false, false, false);
        t.expect(8, false, 16, 1, 16 * m);
    });
}
