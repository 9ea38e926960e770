/* Instructions that pick, place or repeat elements. Fields are wider than the vendor's, so that a value out
 * of range is reported and not cut short. */
#pragma once

#include "tensor.h"
#include "vector_mask.h"

#include <ascsim/reorder_gather.h>

namespace ascsim {

/* Only the destination's strides are in use. */
struct BlockRepeatParams {
    constexpr BlockRepeatParams() = default;
    constexpr BlockRepeatParams(int32_t dst_block, int32_t dst_repeat)
        : dstRepStride(dst_repeat), dstBlkStride(dst_block) {}
    uint32_t blockNumber = 8;
    int32_t dstRepStride = 8, dstBlkStride = 1;
    uint8_t src0BlkStride = 1, src1BlkStride = 1, src0RepStride = 8, src1RepStride = 8;
    bool repeatStrideMode = false, strideSizeMode = false;
};

} // namespace ascsim

namespace AscendC {

struct BrcbRepeatParams : ascsim::BlockRepeatParams {
    using BlockRepeatParams::BlockRepeatParams;
};

struct GatherRepeatParams : ascsim::BlockRepeatParams {
    using BlockRepeatParams::BlockRepeatParams;
};

struct CopyRepeatParams {
    constexpr CopyRepeatParams() = default;
    constexpr CopyRepeatParams(int32_t dst_block, int32_t src_block, int32_t dst_repeat, int32_t src_repeat)
        : dstStride(dst_block), srcStride(src_block), dstRepeatSize(dst_repeat), srcRepeatSize(src_repeat) {}
    int32_t dstStride = 0, srcStride = 0, dstRepeatSize = 8, srcRepeatSize = 8;
};

struct GatherMaskParams {
    constexpr GatherMaskParams() = default;
    constexpr GatherMaskParams(int32_t src_block, int32_t times, int32_t src_repeat, int32_t pattern_repeat)
        : src0BlockStride(src_block), repeatTimes(times), src0RepeatStride(src_repeat),
          src1RepeatStride(pattern_repeat) {}
    ascsim_gather_mask_params raw(bool counted, uint32_t count) const {
        return {counted ? ASCSIM_GATHER_COUNTED : ASCSIM_GATHER_REPEATS,
                count,
                repeatTimes,
                {src0BlockStride, src0RepeatStride},
                src1RepeatStride};
    }
    int32_t src0BlockStride = 1, repeatTimes = 0, src0RepeatStride = 8, src1RepeatStride = 8;
};

/* Reserved: the product decides. */
enum class GatherMaskMode : uint8_t {
    VERSION_V1,
    VERSION_V2
};
constexpr GatherMaskMode defaultGatherMaskMode = GatherMaskMode::VERSION_V2;
constexpr GatherMaskMode defaultGahterMaskMode = defaultGatherMaskMode;

enum class SpecialPurposeReg {
    AR
};

#define ASCSIM_INDEXED_MOVE(Name, function)                                                                  \
    template <typename T>                                                                                    \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<uint32_t> &offsets,    \
              uint32_t baseAddr, int64_t count, ASCSIM_AT) {                                                 \
        function(at, dst.raw(), src.raw(), offsets.raw(), baseAddr, ascsim::Walk(count));                    \
    }                                                                                                        \
    template <typename T>                                                                                    \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<uint32_t> &offsets,    \
              uint32_t baseAddr, ascsim::Mask mask, int64_t repeatTime, int64_t repStride, ASCSIM_AT) {      \
        function(at, dst.raw(), src.raw(), offsets.raw(), baseAddr,                                          \
                 ascsim::Walk(true, mask, repeatTime, {1, repStride}, {1, repStride}));                      \
    }
ASCSIM_INDEXED_MOVE(Gather, ascsim_gather)
ASCSIM_INDEXED_MOVE(Scatter, ascsim_scatter)
#undef ASCSIM_INDEXED_MOVE

template <typename T>
void Gatherb(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<uint32_t> &offset,
             int64_t repeatTime, const GatherRepeatParams &params, ASCSIM_AT) {
    ascsim_gather_blocks(at, dst.raw(), src.raw(), offset.raw(), repeatTime,
                         {params.dstBlkStride, params.dstRepStride});
}

template <typename T>
void Brcb(const LocalTensor<T> &dst, const LocalTensor<T> &src, int64_t repeatTime,
          const BrcbRepeatParams &params, ASCSIM_AT) {
    ascsim_broadcast_blocks(at, dst.raw(), src.raw(), repeatTime, {params.dstBlkStride, params.dstRepStride},
                            true);
}

template <typename T, bool isSetMask = true>
void Copy(const LocalTensor<T> &dst, const LocalTensor<T> &src, ascsim::Mask mask, int64_t repeatTime,
          const CopyRepeatParams &params, ASCSIM_AT) {
    ascsim_masked_copy(at, dst.raw(), src.raw(),
                       ascsim::Walk(isSetMask, mask, repeatTime, {params.dstStride, params.dstRepeatSize},
                                    {params.srcStride, params.srcRepeatSize}));
}

template <typename T, bool isSetMask = true>
void Copy(const LocalTensor<T> &dst, const LocalTensor<T> &src, int64_t count, ASCSIM_AT) {
    ascsim_masked_copy(at, dst.raw(), src.raw(), ascsim::Walk(count));
}

template <typename T, bool isSetMask = true>
void VectorPadding(const LocalTensor<T> &dst, const LocalTensor<T> &src, int padMode, bool padSide,
                   ascsim::Mask mask, int64_t repeatTime, const UnaryRepeatParams &params, ASCSIM_AT) {
    ascsim_vector_padding(at, dst.raw(), src.raw(), padMode, padSide,
                          ascsim::Walk(isSetMask, mask, repeatTime, params));
}

template <typename T>
void VectorPadding(const LocalTensor<T> &dst, const LocalTensor<T> &src, int padMode, bool padSide,
                   int64_t count, ASCSIM_AT) {
    ascsim_vector_padding(at, dst.raw(), src.raw(), padMode, padSide, ascsim::Walk(count));
}

template <typename T>
void Interleave(const LocalTensor<T> &dst0, const LocalTensor<T> &dst1, const LocalTensor<T> &src0,
                const LocalTensor<T> &src1, int64_t count, ASCSIM_AT) {
    ascsim_interleave(at, dst0.raw(), dst1.raw(), src0.raw(), src1.raw(), count);
}

template <typename T>
void DeInterleave(const LocalTensor<T> &dst0, const LocalTensor<T> &dst1, const LocalTensor<T> &src0,
                  const LocalTensor<T> &src1, int64_t count, ASCSIM_AT) {
    ascsim_deinterleave(at, dst0.raw(), dst1.raw(), src0.raw(), src1.raw(), count);
}

template <typename T>
void DeInterleave(const LocalTensor<T> &dst0, const LocalTensor<T> &dst1, const LocalTensor<T> &src,
                  int64_t srcCount, ASCSIM_AT) {
    ascsim_deinterleave_one(at, dst0.raw(), dst1.raw(), src.raw(), srcCount);
}

template <typename T, typename U, GatherMaskMode mode = defaultGatherMaskMode>
void GatherMask(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<U> &src1Pattern,
                bool reduceMode, uint32_t mask, const GatherMaskParams &params, uint64_t &rsvdCnt,
                ASCSIM_AT) {
    rsvdCnt = ascsim_gather_mask(at, dst.raw(), src0.raw(), src1Pattern.raw(), params.raw(reduceMode, mask));
}

template <typename T, GatherMaskMode mode = defaultGatherMaskMode>
void GatherMask(const LocalTensor<T> &dst, const LocalTensor<T> &src0, int64_t src1Pattern, bool reduceMode,
                uint32_t mask, const GatherMaskParams &params, uint64_t &rsvdCnt, ASCSIM_AT) {
    rsvdCnt =
        ascsim_gather_mask_builtin(at, dst.raw(), src0.raw(), src1Pattern, params.raw(reduceMode, mask));
}

inline int64_t GetGatherMaskRemainCount(ASCSIM_AT) {
    return static_cast<int64_t>(ascsim_last_kept_count(at));
}

template <SpecialPurposeReg spr> int64_t GetSpr(ASCSIM_AT) {
    return static_cast<int64_t>(ascsim_kept_bytes(at));
}

template <SpecialPurposeReg spr> void ClearSpr(ASCSIM_AT) {
    ascsim_clear_kept_bytes(at);
}

} // namespace AscendC
