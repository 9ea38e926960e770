/* The parameters of the copies. Fields are wider than the vendor's, so that an excess can be reported. */
#pragma once

#include "scalars.h"

#include <ascsim/move.h>

enum pad_t {
    PAD_NONE,
    PAD_MODE1,
    PAD_MODE2,
    PAD_MODE3,
    PAD_MODE4,
    PAD_MODE5,
    PAD_MODE6,
    PAD_MODE7,
    PAD_MODE8
};

namespace AscendC {

enum class BlockMode : uint8_t {
    BLOCK_MODE_NORMAL,
    BLOCK_MODE_MATRIX,
    BLOCK_MODE_VECTOR,
    BLOCK_MODE_SMALL_CHANNEL,
    BLOCK_MODE_DEPTHWISE
};

enum class DeqScale : uint8_t {
    DEQ_NONE,
    DEQ,
    VDEQ,
    DEQ8,
    VDEQ8,
    DEQ16,
    VDEQ16
};

enum class PaddingMode : uint8_t {
    Normal,
    Compact
};

enum class DataCopyMVType : uint8_t {
    UB_TO_OUT = ASCSIM_LOOP_UB_TO_GM,
    OUT_TO_UB = ASCSIM_LOOP_GM_TO_UB
};

struct DataCopyParams {
    DataCopyParams() {}
    DataCopyParams(int64_t count, int64_t length, int64_t src_gap, int64_t dst_gap)
        : blockCount(count), blockLen(length), srcStride(src_gap), dstStride(dst_gap) {}
    uint32_t blockCount = 1, blockLen = 0;
    union {
        uint32_t srcStride = 0, srcGap;
    };
    union {
        uint32_t dstStride = 0, dstGap;
    };

    ascsim_bursts raw() const { return {blockCount, blockLen, srcStride, dstStride}; }
    ascsim_byte_bursts raw(PaddingMode mode) const {
        return {blockCount, blockLen, srcStride, dstStride, mode == PaddingMode::Compact, true};
    }
};

struct DataCopyExtParams {
    DataCopyExtParams() {}
    DataCopyExtParams(int64_t count, int64_t length, int64_t src_gap, int64_t dst_gap, uint32_t reserved)
        : blockCount(count), blockLen(length), srcStride(src_gap), dstStride(dst_gap), rsv(reserved) {}
    uint32_t blockCount = 1, blockLen = 0;
    int64_t srcStride = 0, dstStride = 0;
    uint32_t rsv = 0;

    ascsim_byte_bursts raw(PaddingMode mode) const {
        return {blockCount, blockLen, srcStride, dstStride, mode == PaddingMode::Compact, false};
    }
};

struct DataCopyEnhancedParams {
    DataCopyEnhancedParams() {}
    DataCopyEnhancedParams(BlockMode block, DeqScale scale, uint64_t deq, uint8_t sid_store, bool relu,
                           pad_t pad, uint64_t pad_value)
        : blockMode(block), deqScale(scale), deqValue(deq), sidStoreMode(sid_store), isRelu(relu),
          padMode(pad), padValue(pad_value) {}
    BlockMode blockMode = BlockMode::BLOCK_MODE_NORMAL;
    DeqScale deqScale = DeqScale::DEQ_NONE;
    uint64_t deqValue = 0;
    uint8_t sidStoreMode = 0;
    bool isRelu = false;
    pad_t padMode = PAD_NONE;
    uint64_t padValue = 0, deqTensorAddr = 0;

    ascsim_copy_enhanced raw() const {
        return {uint8_t(blockMode), uint8_t(deqScale), sidStoreMode, uint8_t(padMode), isRelu,
                deqValue,           padValue,          deqTensorAddr};
    }
};

template <typename T> struct DataCopyPadExtParams {
    DataCopyPadExtParams() {}
    DataCopyPadExtParams(bool set_value, int64_t left, int64_t right, T value)
        : isPad(set_value), leftPadding(left), rightPadding(right), paddingValue(value) {}
    bool isPad = false;
    uint32_t leftPadding = 0, rightPadding = 0;
    T paddingValue{};

    ascsim_copy_padding raw() const {
        return {isPad, leftPadding, rightPadding, ascsim::to_value(paddingValue).bits};
    }
};

/* The older form, whose value is raw bits. */
struct DataCopyPadParams : DataCopyPadExtParams<uint64_t> {
    using DataCopyPadExtParams::DataCopyPadExtParams;
};

struct Nd2NzParams {
    Nd2NzParams() {}
    Nd2NzParams(int64_t matrices, int64_t rows, int64_t columns, int64_t src_matrix, int64_t src_row,
                int64_t dst_block, int64_t dst_row, int64_t dst_matrix)
        : ndNum(matrices), nValue(rows), dValue(columns), srcNdMatrixStride(src_matrix), srcDValue(src_row),
          dstNzC0Stride(dst_block), dstNzNStride(dst_row), dstNzMatrixStride(dst_matrix) {}
    uint32_t ndNum = 0, nValue = 0, dValue = 0;
    uint64_t srcNdMatrixStride = 0, srcDValue = 0;
    uint32_t dstNzC0Stride = 0, dstNzNStride = 0, dstNzMatrixStride = 0;

    ascsim_nd2nz raw(bool small_c0) const {
        return {ndNum,     nValue,        dValue,       srcNdMatrixStride,
                srcDValue, dstNzC0Stride, dstNzNStride, dstNzMatrixStride,
                small_c0};
    }
};

struct Dn2NzParams {
    Dn2NzParams() {}
    Dn2NzParams(int64_t matrices, int64_t rows, int64_t columns, int64_t src_matrix, int64_t src_column,
                int64_t dst_block, int64_t dst_row, int64_t dst_matrix)
        : dnNum(matrices), nValue(rows), dValue(columns), srcDnMatrixStride(src_matrix),
          srcDValue(src_column), dstNzC0Stride(dst_block), dstNzNStride(dst_row),
          dstNzMatrixStride(dst_matrix) {}
    uint32_t dnNum = 0, nValue = 0, dValue = 0;
    uint64_t srcDnMatrixStride = 0, srcDValue = 0;
    uint32_t dstNzC0Stride = 0, dstNzNStride = 0, dstNzMatrixStride = 0;

    ascsim_nd2nz raw(bool small_c0) const {
        return {dnNum,     nValue,        dValue,       srcDnMatrixStride,
                srcDValue, dstNzC0Stride, dstNzNStride, dstNzMatrixStride,
                small_c0};
    }
};

struct Nz2NdParamsFull {
    Nz2NdParamsFull() {}
    Nz2NdParamsFull(int64_t matrices, int64_t rows, int64_t columns, int64_t src_matrix, int64_t src_strip,
                    int64_t dst_row, int64_t dst_matrix)
        : ndNum(matrices), nValue(rows), dValue(columns), srcNdMatrixStride(src_matrix),
          srcNStride(src_strip), dstDStride(dst_row), dstNdMatrixStride(dst_matrix) {}
    uint32_t ndNum = 1, nValue = 0, dValue = 0, srcNdMatrixStride = 1, srcNStride = 0, dstDStride = 0,
             dstNdMatrixStride = 1;

    ascsim_nz2nd raw() const {
        return {ndNum, nValue, dValue, srcNdMatrixStride, srcNStride, dstDStride, dstNdMatrixStride};
    }
};

constexpr int32_t K_MAX_DIM = ASCSIM_SLICE_DIMS;

/* Laid out as an ascsim_slice. */
struct SliceInfo {
    SliceInfo() {}
    SliceInfo(uint32_t first, uint32_t last, uint32_t gap, uint32_t blocks, uint32_t size = 0)
        : startIndex(first), endIndex(last), stride(gap), burstLen(blocks), shapeValue(size) {}
    uint32_t startIndex = 0, endIndex = 31, stride = 0, burstLen = 32, shapeValue = 0;
};

struct LoopModeParams {
    LoopModeParams() {}
    LoopModeParams(uint32_t size1, uint32_t size2, uint64_t src1, uint64_t dst1, uint64_t src2, uint64_t dst2)
        : loop1Size(size1), loop2Size(size2), loop1SrcStride(src1), loop1DstStride(dst1),
          loop2SrcStride(src2), loop2DstStride(dst2) {}
    uint32_t loop1Size = 0, loop2Size = 0;
    uint64_t loop1SrcStride = 0, loop1DstStride = 0, loop2SrcStride = 0, loop2DstStride = 0;
};

struct NdDmaConfig {
    static constexpr uint16_t unsetPad = ASCSIM_NDDMA_OWN_PADS;
    bool isNearestValueMode = false;
    uint16_t loopLpSize = unsetPad, loopRpSize = unsetPad;
    bool ascOptimize = false;
};

template <uint8_t dim> struct MultiCopyLoopInfo {
    static_assert(dim >= 1 && dim <= ASCSIM_NDDMA_DIMS, "NDDMA has 1 to 5 dimensions");
    uint64_t loopSrcStride[dim] = {};
    uint32_t loopDstStride[dim] = {}, loopSize[dim] = {};
    uint8_t loopLpSize[dim] = {}, loopRpSize[dim] = {};
};

template <typename T, uint8_t dim> struct MultiCopyParams {
    MultiCopyLoopInfo<dim> loopInfo;
    T constantValue;
};

using MultiCopyConfig = NdDmaConfig;
template <uint8_t dim> using NdDmaLoopInfo = MultiCopyLoopInfo<dim>;
template <typename T, uint8_t dim> using NdDmaParams = MultiCopyParams<T, dim>;
inline constexpr NdDmaConfig kDefaultNdDmaConfig{}, kDefaultMultiCopyConfig{};

template <typename T> struct InitConstValueParams {
    InitConstValueParams() {}
    InitConstValueParams(int64_t repeats, int64_t blocks, int64_t gap, T value)
        : repeatTimes(repeats), blockNum(blocks), dstGap(gap), initValue(value) {}
    InitConstValueParams(int64_t repeats, T value) : repeatTimes(repeats), initValue(value) {}
    uint32_t repeatTimes = 0, blockNum = 0, dstGap = 0;
    T initValue{};
};

} // namespace AscendC
