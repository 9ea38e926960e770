/* Each spelling must pass its arguments on in the right order. */
#include "support/support.h"

#include "c_api/asc_simd.h"
#include "kernel_operator.h"

using namespace AscendC;

namespace {

int failed_line;

#define CHECK(condition) (failed_line = failed_line || (condition) ? failed_line : __LINE__)

/* x[i] is i, y is 0, and offsets[i] is the byte of x[2 * i + 1]. */
struct Operands {
    LocalTensor<float> x{TPosition::VECCALC, 0, 1024}, y{TPosition::VECCALC, 4096, 1024},
        tmp{TPosition::VECCALC, 8192, 1024};
    LocalTensor<uint32_t> offsets{TPosition::VECCALC, 12288, 256};
    uint64_t odd[2] = {0xAAAAAAAAAAAAAAAA, 0};
    Operands() {
        for (uint32_t i = 0; i < 1024; i++) {
            x.SetValue(i, static_cast<float>(i));
            y.SetValue(i, 0);
            offsets.SetValue(i / 4, i / 4 * 8 + 4);
        }
    }
    float at(uint32_t i) const { return y.GetValue(i); }
    uint32_t bits(uint32_t i) const { return y.ReinterpretCast<uint32_t>().GetValue(i); }
};

void reductions(void *) {
    Operands o;
    ReduceDataBlock<ReduceType::MAX>(o.y, o.x, 60, 2, 3, 2, 16);
    CHECK(o.at(31) == 128 + 112 + 3);
    BlockReduceMin(o.y, o.x, 2, o.odd, 3, 2, 16);
    CHECK(o.at(31) == 128 + 112 + 1);
    BlockReduceSum<float>(o.y, o.x, 1, 3, 1, 1, 8);
    CHECK(o.at(0) == 3);
    PairReduceSum(o.y, o.x, 2, 4, 2, 1, 9);
    CHECK(o.at(65) == 74 + 75);
    ReducePairElem<ReduceType::SUM, float>(o.y, o.x, o.odd, 1, 1, 1, 8);
    CHECK(o.at(2) == 5);
    WholeReduceMax(o.y, o.x, 10, 2, 3, 2, 16, ReduceOrder::ORDER_INDEX_VALUE);
    CHECK(o.bits(6) == 9 && o.at(7) == 128 + 17);
    ReduceRepeat<ReduceType::MAX>(o.y, o.x, 64, 3, 1, 1, 8);
    float value, index;
    GetReduceMaxMinCount(value, index);
    CHECK(value == 191 && ascsim::to_value(index).bits == 191);
    uint32_t value_bits, plain_index;
    GetReduceRepeatMaxMinSpr<float>(value_bits, plain_index);
    CHECK(value_bits == ascsim::to_value(value).bits && plain_index == 191);
    RepeatReduceSum(o.y, o.x, 2, 9, 0, 2, 5, 16);
    CHECK(o.at(5) == 9 * 128 + 28 + 16);
    SetVectorMask<float>(3);
    WholeReduceSum<float, false>(o.y, o.x, MASK_PLACEHOLDER, 2, 5, 1, 1);
    CHECK(o.at(5) == 8 + 9 + 10);
    ReduceSum(o.y, o.x, o.tmp, 100);
    CHECK(o.at(0) == 4950 && GetAccVal<float>() == 4950 && GetAccVal() == o.bits(0));
    ReduceSum(o.y, o.x, o.tmp, 2, 3, 4);
    CHECK(o.at(0) == 1 + 65 + 129);
    ReduceMax(o.y, o.x, o.tmp, 100, true);
    CHECK(o.at(0) == 99 && o.bits(1) == 99);
    ReduceMin(o.y, o.x[8], o.tmp, o.odd, 3, 8, true);
    CHECK(o.at(0) == 9 && o.bits(1) == 1);
}

void gathers(void *) {
    Operands o;
    Gather(o.y, o.x, o.offsets, 8, 70);
    CHECK(o.at(69) == 141 && o.at(70) == 0);
    Gather(o.y, o.x, o.offsets, 0, o.odd, 2, 16);
    CHECK(o.at(129) == 131 && o.at(128) == 0);
    Scatter(o.y, o.x, o.offsets, 0, 2, 2, 3);
    CHECK(o.at(131) == 25);
    Brcb(o.y, o.x, 2, {2, 32});
    CHECK(o.at(256 + 16 + 7) == 9);
    Copy(o.y, o.x, 16, 2, {2, 3, 10, 20});
    CHECK(o.at(80 + 16) == 160 + 24);
    Copy(o.y, o.x[8], 3);
    CHECK(o.at(2) == 10);
    uint64_t kept;
    GatherMask(o.y, o.x, 2, true, 10, {2, 3, 8, 0}, kept);
    CHECK(kept == 15 && o.at(9) == 64 + 17 && GetSpr<SpecialPurposeReg::AR>() == 60);
    GatherMask(o.y, o.x, o.offsets, false, 0, {1, 1, 8, 0}, kept);
    CHECK(kept == 3 && o.at(2) == 35 && GetGatherMaskRemainCount() == 3);
    Interleave(o.y, o.y[64], o.x, o.x[64], 8);
    CHECK(o.at(1) == 64 && o.at(64) == 4);
    DeInterleave(o.y, o.y[64], o.x, o.x[64], 8);
    CHECK(o.at(4) == 64 && o.at(64) == 1);
    DeInterleave(o.y, o.y[64], o.x[8], 8);
    CHECK(o.at(67) == 15);
    Duplicate(o.offsets[8], 32u, 16);
    Gatherb(o.y, o.x, o.offsets[8], 2, {2, 32});
    CHECK(o.at(256 + 17) == 9);

    LocalTensor<float> to[NCHW_CONV_ADDR_LIST_SIZE], from[NCHW_CONV_ADDR_LIST_SIZE];
    uint64_t to_address[16], from_address[16];
    for (int i = 0; i < 16; i++) {
        to_address[i] = (to[i] = o.y[8 * i]).GetPhyAddr();
        from_address[i] = (from[i] = o.x[16 * i]).GetPhyAddr();
    }
    TransDataTo5HD(to, from, {false, false, 2, 16, 1});
    CHECK(o.at(128 + 16 + 2) == 32 + 9);
    TransDataTo5HD<float>(to_address, from_address, {false, false, 1, 32, 0});
    CHECK(o.at(256 + 3) == 48);
    Transpose(o.y, o.x, o.tmp.ReinterpretCast<uint8_t>(), {2, 3, 2, 4, TransposeType::TRANSPOSE_NCHW2NHWC});
    CHECK(o.at(24 + 4) == 24 + 9);
}

void sorts(void *) {
    Operands o;
    Sort32(o.tmp, o.x, o.offsets, 2);
    const uint16_t lengths[4] = {32, 20};
    MrgSort(o.y, MrgSortSrcList<float>(o.tmp, o.tmp[64], o.tmp, o.tmp), MrgSort4Info(lengths, true, 3, 1));
    uint16_t taken[4];
    GetMrgSortResult(taken[0], taken[1], taken[2], taken[3]);
    CHECK(o.at(2) == 62 && o.bits(3) == 62 * 8 + 4 && taken[0] == 0 && taken[1] == 20);
}

void proposals(void *) {
    Operands o;
    ProposalConcat(o.y, o.x, 2, 4);
    RpSort16(o.y, o.y, 2);
    const uint16_t lengths[4] = {16, 16};
    MrgSort4(o.tmp, {o.y, o.y[128], o.y, o.y}, {lengths, false, 3, 1});
    ProposalExtract(o.y, o.tmp, 2, 4);
    CHECK(o.at(0) == 31 && o.at(31) == 0);
    VectorPadding(o.y, o.x, 2, true, 16);
    CHECK(o.at(8) == 14 && o.at(15) == 0);
    VectorPadding(o.y, o.x, 0, false, o.odd, 2, {1, 2, 8, 16});
    CHECK(o.at(64 + 9) == 128 + 16);
}

/* Bare pointers get no ordering from the compiler. */
#define STEP(call, condition) (asc_sync(), call, asc_sync(), CHECK(condition))

void c_api(void *) {
    Operands o;
    auto *x = reinterpret_cast<float *>(o.x.GetPhyAddr()), *y = reinterpret_cast<float *>(o.y.GetPhyAddr());
    auto *offsets = reinterpret_cast<uint32_t *>(o.offsets.GetPhyAddr());
    auto *x32 = reinterpret_cast<uint32_t *>(x), *y32 = reinterpret_cast<uint32_t *>(y);
    float value;
    uint32_t index;
    STEP(asc_repeat_reduce_sum_sync(y, x, 66), o.at(1) == 64 + 65);
    STEP(asc_repeat_reduce_max_index_value(y, x, 2, 3, 2, 16), o.bits(6) == 63 && o.at(7) == 128 + 119);
    STEP(asc_repeat_reduce_min_only_value(y, x + 8, 100), o.at(1) == 72);
    STEP(asc_get_reduce_min_cnt(value, index), value == 8 && index == 0);
    STEP(asc_datablock_reduce_max(y, x, 20), o.at(2) == 19);
    STEP(asc_pair_reduce_sum(y, x, 2, 2, 1, 9), o.at(65) == 74 + 75);
    STEP(asc_gather(y, x, offsets, 16, 2), o.at(129) == 131);
    STEP(asc_brcb(y32, x32, 2, 32, 2), o.at(256 + 16 + 7) == 9);
    STEP(asc_copy(y32, x32, 2, 2, 3, 20, 30), o.at(160 + 16) == 240 + 24);
    STEP(asc_copy_sync(y32, x32 + 8, 3), o.at(2) == 10);
    STEP(asc_reduce(y32, x32, offsets, 36), o.at(2) == 35 && asc_get_rsvd_count() == 3);
    STEP(asc_reduce(y32, x32, nullptr, 2, 1, 4, 9, 0), o.at(16) == 73);
    STEP(asc_bitsort(y + 512, x, offsets, 2), o.at(512) == 31);
    float *lists[ASC_C_API_MRGSORT_ELEMENT_LEN] = {y + 512, y + 576};
    uint16_t taken[ASC_C_API_MRGSORT_ELEMENT_LEN];
    STEP(asc_mrgsort4(y, lists, 1, 32, 20, 0, 0, true, 3), o.at(2) == 62);
    STEP(asc_get_vms4_sr(taken), taken[1] == 20);
    float *rows[32];
    for (int i = 0; i < 16; i++) {
        rows[i] = y + 8 * i;
        rows[16 + i] = x + 16 * i;
    }
    for (ub_addr8_t number : {VA0, VA1, VA2, VA3})
        asc_set_va_reg(number, rows + 8 * number);
    STEP(asc_transto5hd_b32(VA0, VA2, 2, 16, 1), o.at(128 + 16 + 2) == 32 + 9);
}

void check(const char *product, void (*kernel)(void *)) {
    ascsim_device *device = test_device(product);
    test_run(device, kernel, nullptr);
    expect_clean(device);
    cr_assert(!failed_line, "the check at line %d failed", failed_line);
    ascsim_device_close(device);
}

} // namespace

Test(overloads, pass_their_arguments_on) {
    check("atlas-a2", reductions);
    check("ascend-950", gathers);
    check("atlas-a2", sorts);
    check("atlas-infer-aicore", proposals);
    check("atlas-a2", c_api);
}
