/* The C++ spellings reach the C API with the right arguments. */
#include "support/support.h"

#include "c_api/asc_simd.h"
#include "kernel_operator.h"

#include <criterion/redirect.h>

using namespace AscendC;

namespace {

struct Pair {
    int64_t first, second;
};

class OwnPool {
public:
    template <typename Que> void InitBuffer(Que &que, uint32_t bytes) {
        que.InitStartBufHandle(GetBufHandle(0), 1, bytes);
        que.InitBufHandle(this, 0, GetBufHandle(0), GetCurAddr() + 64, bytes);
        SetCurAddr(GetCurAddr() + 64 + bytes);
    }
    EXTERN_IMPL_BUFPOOL(OwnPool, TPosition::VECCALC, 4);
};

template <typename T> uint64_t offset_of(const LocalTensor<T> &tensor) {
    return ascsim_tensor_address(tensor.raw());
}

void run(const char *product, ascsim_kernel_type type, uint32_t blocks, void (*entry)(void *),
         const char *rule = nullptr, const char *fragment = nullptr) {
    static const char zeros[8192] = {};
    ascsim_device *device = test_device(product);
    ascsim_kernel kernel = {"test", entry, type};
    ascsim_launch(HERE, device, &kernel, blocks, test_upload(device, zeros, sizeof zeros));
    if (rule)
        expect_rule(device, rule, fragment);
    expect_clean(device);
    ascsim_device_close(device);
}

void tensors(void *memory) {
    LocalMemAllocator<> allocator;
    LocalTensor<half> halves = allocator.Alloc<half, 48>();
    LocalTensor<int4b_t> nibbles = allocator.Alloc<TPosition::VECIN, int4b_t>(64);
    LocalTensor<Pair> pairs = allocator.Alloc<Pair>(2);
    cr_assert_eq(allocator.GetCurAddr(), 160);
    cr_assert_eq(halves[16].GetSize(), 32);
    cr_assert_eq(halves.ReinterpretCast<float>().GetSize(), 24);
    cr_assert_eq(nibbles[32].GetPhyAddr() - halves.GetPhyAddr(), 112);
    cr_assert_eq(nibbles.GetPosition(), static_cast<int>(TPosition::VECIN));

    halves.SetValue(1, 2);
    halves(2) = 0.5f;
    cr_assert_eq(static_cast<float>(halves(1)) + static_cast<float>(halves[2].GetValue(0)), 2.5f);
    nibbles.SetValue(2, 1);
    nibbles.SetValue(3, -2);
    cr_assert_eq(nibbles.ReinterpretCast<uint8_t>().GetValue(1), 0xE1);
    pairs.SetValue(1, Pair{3, 4});
    cr_assert_eq(pairs[1].GetValue(0).second, 4);
    cr_assert_eq(
        offset_of(LocalTensor<float>(TPosition::VECIN, static_cast<uint32_t>(pairs.GetPhyAddr()), 8)), 128);

    GlobalTensor<TensorTrait<int32_t>> global;
    global.SetGlobalBuffer(static_cast<int32_t *>(memory), 10);
    global[3](1) = 7;
    DataCacheCleanAndInvalid<TensorTrait<int32_t>, CacheLine::SINGLE_CACHE_LINE>(global);
    cr_assert_eq(*global.GetPhyAddr(4), 7);
    cr_assert_eq(global[3].GetSize(), 7);
}

void buffers(void *) {
    TPipe pipe;
    TBuf<> scratch;
    TQue<TPosition::VECIN, 0> in_place;
    TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> placed;
    TQue<TPosition::VECOUT, 1> custom;
    TQue<TPosition::CO1, 1> result;
    OwnPool pool;
    cr_assert_eq(GetTPipePtr(), &pipe);
    pipe.InitBuffer(scratch, 100);
    pipe.InitBuffer(in_place, 1, 32);
    pipe.InitBuffer(placed, Std::make_tuple(4096, 64), Std::make_tuple(8192, 64));
    pipe.InitBuffer(result, 1, 1024);
    pipe.InitBufPool(pool, 256);
    pool.InitBuffer(custom, 32);
    cr_assert_eq(scratch.Get<float>().GetSize(), 32);
    cr_assert_eq(offset_of(scratch.GetWithOffset<half>(16, 64)), 64);
    cr_assert_eq(offset_of(custom.AllocTensor<half>()), 160 + 64);
    cr_assert_eq(result.AllocTensor<float>().raw().space, ASCSIM_L0C);

    LocalTensor<float> tensor;
    in_place.AllocTensor(tensor);
    in_place.EnQue(tensor);
    cr_assert_eq(in_place.GetState(tensor), TBufState::ENQUE);
    in_place.DeQue(tensor);
    in_place.FreeTensor(tensor);

    placed.EnQue<TPosition::GM, TPosition::VECIN>(placed.AllocTensor<float>());
    cr_assert(placed.HasTensorInQue() && !placed.VacantInQue());
    cr_assert_eq(pipe.FetchEventID(HardEvent::MTE2_V), 1);
    tensor = placed.DeQue<TPosition::GM, TPosition::VECIN, float>();
    cr_assert_eq(offset_of(tensor), 4096);
    cr_assert_eq(offset_of(placed.AllocTensor<float>()), 8192);

    PopStackBuffer<float, TPosition::VECCALC>(tensor);
    cr_assert_eq(offset_of(tensor), 416);
}

void spill(void *memory) {
    TPipe pipe;
    GlobalTensor<int32_t> workspace;
    workspace.SetGlobalBuffer(static_cast<int32_t *>(memory));
    pipe.InitSpmBuffer(workspace, 256);
    LocalTensor<int32_t> first(TPosition::VECIN, 0, 8), second(TPosition::VECIN, 32, 8);
    Duplicate(first, 9, 8);
    pipe.WriteSpmBuffer(first, 8, 16);
    pipe.ReadSpmBuffer(second, DataCopyParams(1, 1, 0, 0), 16);
    cr_assert_eq(second.GetValue(7), 9);
}

void mixed(void *) {
    cr_assert_eq(GetBlockIdx(), block_idx * GetTaskRation() + GetSubBlockIdx());
    cr_assert_eq(block_num, 2);
    if ASCEND_IS_AIC {
        CrossCoreSetFlag<2, PIPE_FIX>(4);
        asc_sync_block_wait(PIPE_S, 5);
    } else {
        cr_assert_eq(g_coreType, AIV);
        CrossCoreWaitFlag(4);
        asc_sync_block_arrive(PIPE_MTE3, 5);
    }
    SyncAll<false>();
}

void talk(void *) {
    LocalTensor<int16_t> tensor(TPosition::VECIN, 64, 16);
    for (int i = 0; i < 5; i++)
        tensor.SetValue(i, -i);
    const uint32_t shape[] = {2, 3};
    printf("start ");
    printf("%5.2f %s %d ", half(1.25), "text", int64_t{1} << 40);
    AscendC::printf("%u%c", true, '\n');
    DumpTensor(tensor, 7, 5, ShapeInfo(2, shape));
}

void fail_check(void *) {
    ASSERT(GetBlockNum() == 1);
    ASCENDC_ASSERT(GetBlockIdx() > 0, { KERNEL_LOG(KERNEL_ERROR, "block %d", GetBlockIdx()); });
}

} // namespace

Test(compat, tensors_know_their_size_and_place) {
    run("atlas-a2", ASCSIM_KERNEL_VECTOR, 1, tensors);
}

Test(compat, every_kind_of_buffer) {
    run("atlas-a2", ASCSIM_KERNEL_ANY, 1, buffers);
    run("atlas-a2", ASCSIM_KERNEL_ANY, 1, spill);
}

Test(compat, mixed_cores_know_who_they_are) {
    run("atlas-a2", ASCSIM_KERNEL_MIX_1_2, 2, mixed);
    run("ascend-950", ASCSIM_KERNEL_MIX_1_2, 2, mixed);
}

Test(compat, printing_follows_the_types) {
    cr_redirect_stdout();
    run("atlas-a2", ASCSIM_KERNEL_VECTOR, 1, talk);
    run("atlas-a2", ASCSIM_KERNEL_VECTOR, 1, fail_check, "kernel-assert", "'GetBlockIdx() > 0' failed");
    fflush(stdout);
    cr_assert_stdout_eq_str("start  1.25 text 1099511627776 1\n"
                            "DumpTensor: desc=7, addr=40, data_type=int16, position=UB, dump_size=5\n"
                            "[[0, -1, -2],\n[-3, -4, -]]\n"
                            "[KERNEL_ERROR] block 0\n");
}

Test(compat, scalar_functions) {
    cr_assert_eq(GetSFFValue<1>(0x100), 8);
    cr_assert_eq(GetSFFValue<0>(~uint64_t{0}), -1);
    cr_assert_eq(GetBitCount<0>(0xFF), 56);
    cr_assert_eq(CountLeadingZero(0), 64);
    cr_assert_eq(CountBitsCntSameAsSignBit(int64_t{1} << 56), 6);
    cr_assert_eq(CountBitsCntSameAsSignBit(-1), -1);
    cr_assert_eq(AlignUp(33, 32), 64);
    cr_assert_eq(CeilDivision(5, 0), 0);
    cr_assert_eq(Std::max(2, Std::abs(-3)), 3);
}
