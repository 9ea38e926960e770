/* The C++ spellings reach the C API with every field in its place. */
#include "support/support.h"

#include <c_api/asc_simd.h>
#include <kernel_operator.h>

#include <initializer_list>

using namespace AscendC;

namespace {

constexpr uint32_t elements = 1024;

/* GM holds 0, 1, 2 and so on; UB and L1 start as -1. */
struct Memories {
    GlobalTensor<int16_t> gm;
    LocalTensor<int16_t> ub, l1;
};

void expect_at(const LocalTensor<int16_t> &tensor, uint32_t first, std::initializer_list<int> wanted,
               int line = __builtin_LINE()) {
    int16_t held[elements];
    test_peek(held, tensor.raw(), sizeof held);
    for (int value : wanted) {
        cr_expect_eq(held[first], value, "line %d: element %u is %d, not %d", line, first, held[first],
                     value);
        first++;
    }
}

struct Call {
    void (*body)(Memories &);
    void *global;
};

void kernel(void *argument) {
    const Call *call = static_cast<const Call *>(argument);
    Memories m = {{}, {TPosition::VECIN, 0, elements}, {TPosition::A1, 0, elements}};
    m.gm.SetGlobalBuffer(static_cast<int16_t *>(call->global));
    int16_t blank[elements];
    __builtin_memset(blank, -1, sizeof blank);
    test_poke(m.ub.raw(), blank, sizeof blank);
    test_poke(m.l1.raw(), blank, sizeof blank);
    call->body(m);
}

void run(const char *product, void (*body)(Memories &), const char *rule = nullptr,
         const char *fragment = "") {
    int16_t numbers[elements];
    for (uint32_t i = 0; i < elements; i++)
        numbers[i] = static_cast<int16_t>(i);
    ascsim_device *device = test_device(product);
    Call call = {body, test_upload(device, numbers, sizeof numbers)};
    test_run(device, kernel, &call);
    if (rule)
        expect_rule(device, rule, fragment);
    expect_clean(device);
    ascsim_device_close(device);
}

constexpr NdDmaConfig nearest = {true, 1, NdDmaConfig::unsetPad, false};

int16_t *pointer(const ascsim_tensor &tensor) {
    return reinterpret_cast<int16_t *>(tensor.data);
}

} // namespace

Test(overloads, padded_copies) {
    run("ascend-950", [](Memories &m) {
        DataCopyPad(m.ub, m.gm, {2, 4, 2, 1, 0}, {true, 1, 2, 77});
        expect_at(m.ub, 0, {77, 0, 1, 77});
        expect_at(m.ub, 31, {-1, 77, 3, 4, 77});
        SetPadValue<int16_t>(5);
        DataCopyPad(m.ub, m.gm[9], DataCopyParams{1, 2, 0, 0}, DataCopyPadParams{false, 15, 0, 0});
        expect_at(m.ub, 14, {5, 9});
        SetLoopModePara({2, 1, 20, 64, 0, 0}, DataCopyMVType::OUT_TO_UB);
        DataCopyPad<int16_t, PaddingMode::Compact>(m.ub, m.gm, DataCopyExtParams{2, 2, 2, 0, 0},
                                                   {true, 0, 0, 8});
        ResetLoopModePara(DataCopyMVType::OUT_TO_UB);
        expect_at(m.ub, 32, {10, 12, 8});
    });
}

Test(overloads, layouts_and_fills) {
    run("ascend-950", [](Memories &m) {
        DataCopy(m.l1, m.gm, {2, 2, 17, 100, 20, 4, 2, 256});
        expect_at(m.l1, 256 + 96, {136, 0});
        DataCopy<int16_t, true>(m.l1, m.gm, Dn2NzParams{1, 2, 3, 0, 10, 0, 0, 0});
        expect_at(m.l1, 0, {0, 10, 20, 0, 1, 11, 21, 0});
        InitConstValue(m.l1[512], InitConstValueParams<int16_t>{2, 1, 3, 6});
        expect_at(m.l1, 512 + 63, {-1, 6});
        DataCopy<int16_t, 2, nearest>(m.ub, m.gm,
                                      NdDmaParams<int16_t, 2>{{{7, 1}, {1, 4}, {2, 2}, {0, 0}, {1, 0}}, 0});
        expect_at(m.ub, 0, {0, 0, 7, 7, 0, 0, 7, 7, 1, 1, 8, 8, -1});
        const SliceInfo to[] = {{0, 15, 0, 1}, {0, 1, 0, 1}}, from[] = {{3, 18, 0, 1, 50}, {1, 3, 1, 1, 4}};
        const uint32_t shape[] = {32, 2};
        m.ub.SetShapeInfo(ShapeInfo(2, shape));
        DataCopy(m.ub, m.gm, to, from, 2);
        expect_at(m.ub, 31, {-1, 153});
    });
}

Test(overloads, stores_and_the_atomic_mode) {
    run("atlas-a2", [](Memories &m) {
        DataCopy(m.ub, m.gm, DataCopyParams{1, 4, 0, 0}, DataCopyEnhancedParams{});
        PipeBarrier<PIPE_ALL>();
        InitGlobalMemory(m.gm, 256, int16_t{1000});
        SetAtomicAdd<int16_t>();
        DataCopy(m.gm, m.ub, Nz2NdParamsFull{1, 2, 32, 1, 2, 40, 1});
        SetAtomicNone();
        PipeBarrier<PIPE_ALL>();
        DataCopy(m.ub, m.gm, 256);
        expect_at(m.ub, 55, {1031, 1048});
        uint16_t type = 0, op = 1;
        SetStoreAtomicConfig<AtomicDtype::ATOMIC_S16, AtomicOp::ATOMIC_SUM>();
        GetStoreAtomicConfig(type, op);
        cr_expect(type == 3 && op == 0);
    });
}

Test(overloads, images) {
    run("atlas-a2", [](Memories &m) {
        GlobalTensor<uint8_t> image;
        image.SetGlobalBuffer(m.gm.raw().data);
        AippParams<int8_t> config;
        config.paddingParams = {0, 1, 2, 3, 4};
        config.dtcParams.dtcMeanCh0 = 1;
        config.cPaddingParams = {1, 9};
        SetAippFunctions(image, AippInputFormat::YUV400_U8, config);
        LoadImageToLocal(m.l1.ReinterpretCast<int8_t>(), {2, 2, 4, 1, 10, 0, 0, 1, 0});
        expect_at(m.l1, 0, {0x0201, 0x0403, 0x0906, 0x0909});
    });
}

Test(overloads, a_value_too_wide_for_its_field_is_not_narrowed) {
    run(
        "atlas-a2",
        [](Memories &m) {
            DataCopyParams params;
            params.blockLen = 65536;
            DataCopyPad(m.gm, m.ub, params);
        },
        "param-range", "overloads.cpp");
}

Test(overloads, the_c_api) {
    run("atlas-a2", [](Memories &m) {
        int16_t *ub = pointer(m.ub.raw()), *l1 = pointer(m.l1.raw()), *gm = pointer(m.gm.raw());
        asc_copy_gm2ub_sync(ub, gm + 3, 32);
        expect_at(m.ub, 15, {18, -1});
        asc_set_copy_pad_val(int16_t{4});
        asc_copy_gm2ub_align(ub, gm, 2, 4, 1, 0, 6, 0);
        expect_at(m.ub, 16, {4, 5, 6, 4});
        asc_fill_value_config runs;
        runs.repeat = 2;
        runs.blk_num = 1;
        runs.dst_gap = 1;
        asc_fill_l1(l1, 0x00020001, runs);
        expect_at(m.l1, 31, {-1, 1, 2});
    });
    run("ascend-950", [](Memories &m) {
        asc_ndim_pad_count_config counts;
        counts.loop1_lp_count = 1;
        asc_set_ndim_pad_count(counts);
        asc_set_ndim_pad_value(int16_t{9});
        asc_set_ndim_loop0_stride(1, 5);
        asc_set_ndim_loop1_stride(3, 1);
        asc_ndim_copy_gm2ub(pointer(m.ub.raw()), pointer(m.gm.raw()), 2, 2, 1, 1, 1, 0, 1, true,
                            asc_load_l2_cache_mode::NORMAL_FIRST_VICTIM);
        expect_at(m.ub, 0, {9, 9, 9, 0, 5, 9, 1, 6, 9, -1});
    });
}
