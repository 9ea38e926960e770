/* Reductions, in their old and new spellings. */
#pragma once

#include "tensor.h"
#include "vector_mask.h"

#include <ascsim/reorder_reduce.h>

namespace AscendC {

enum class ReduceType {
    NONE = -1,
    SUM = ASCSIM_REDUCE_SUM,
    MAX = ASCSIM_REDUCE_MAX,
    MIN = ASCSIM_REDUCE_MIN
};

enum class ReduceOrder : uint8_t {
    ORDER_VALUE_INDEX = ASCSIM_VALUE_INDEX,
    ORDER_INDEX_VALUE = ASCSIM_INDEX_VALUE,
    ORDER_ONLY_VALUE = ASCSIM_ONLY_VALUE,
    ORDER_ONLY_INDEX = ASCSIM_ONLY_INDEX
};

#define ASCSIM_REDUCE_STRIDES int64_t dstRepStride, int64_t srcBlkStride, int64_t srcRepStride
#define ASCSIM_REDUCE_WALK                                                                                   \
    ascsim::Walk(isSetMask, mask, repeatTime, {1, dstRepStride}, {srcBlkStride, srcRepStride})

#define ASCSIM_GROUP_REDUCTION(Name, function)                                                               \
    template <ReduceType reduceType, typename T, typename U, bool isSetMask = true>                          \
    void Name(const LocalTensor<T> &dst, const LocalTensor<U> &src, ascsim::Mask mask, int64_t repeatTime,   \
              ASCSIM_REDUCE_STRIDES, ASCSIM_AT) {                                                            \
        function(at, static_cast<ascsim_reduction>(reduceType), dst.raw(), src.raw(), ASCSIM_REDUCE_WALK);   \
    }
ASCSIM_GROUP_REDUCTION(ReduceDataBlock, ascsim_reduce_blocks)
ASCSIM_GROUP_REDUCTION(ReducePairElem, ascsim_reduce_pairs)
#undef ASCSIM_GROUP_REDUCTION

/* The old spellings take the repeats before the mask. */
#define ASCSIM_OLD_GROUP_REDUCTION(Name, function, reduction)                                                \
    template <typename T, bool isSetMask = true>                                                             \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, int64_t repeatTime, ascsim::Mask mask,   \
              ASCSIM_REDUCE_STRIDES, ASCSIM_AT) {                                                            \
        function(at, reduction, dst.raw(), src.raw(), ASCSIM_REDUCE_WALK);                                   \
    }
ASCSIM_OLD_GROUP_REDUCTION(BlockReduceSum, ascsim_reduce_blocks, ASCSIM_REDUCE_SUM)
ASCSIM_OLD_GROUP_REDUCTION(BlockReduceMax, ascsim_reduce_blocks, ASCSIM_REDUCE_MAX)
ASCSIM_OLD_GROUP_REDUCTION(BlockReduceMin, ascsim_reduce_blocks, ASCSIM_REDUCE_MIN)
ASCSIM_OLD_GROUP_REDUCTION(PairReduceSum, ascsim_reduce_pairs, ASCSIM_REDUCE_SUM)
#undef ASCSIM_OLD_GROUP_REDUCTION

template <ReduceType reduceType, typename T, typename U, bool isSetMask = true>
void ReduceRepeat(const LocalTensor<T> &dst, const LocalTensor<U> &src, ascsim::Mask mask, int64_t repeatTime,
                  ASCSIM_REDUCE_STRIDES, ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, ASCSIM_AT) {
    ascsim_reduce_repeats(at, static_cast<ascsim_reduction>(reduceType), dst.raw(), src.raw(),
                          ASCSIM_REDUCE_WALK, static_cast<ascsim_reduce_order>(order));
}

template <typename T, bool isSetMask = true, typename U = T>
void WholeReduceSum(const LocalTensor<U> &dst, const LocalTensor<T> &src, ascsim::Mask mask,
                    int64_t repeatTime, ASCSIM_REDUCE_STRIDES, ASCSIM_AT) {
    ascsim_reduce_repeats(at, ASCSIM_REDUCE_SUM, dst.raw(), src.raw(), ASCSIM_REDUCE_WALK, ASCSIM_ONLY_VALUE);
}

template <typename T, bool isSetMask = true, typename U = T>
void RepeatReduceSum(const LocalTensor<U> &dst, const LocalTensor<T> &src, int64_t repeatTime,
                     ascsim::Mask mask, int64_t /* dstBlkStride */, int64_t srcBlkStride,
                     int64_t dstRepStride, int64_t srcRepStride, ASCSIM_AT) {
    ascsim_reduce_repeats(at, ASCSIM_REDUCE_SUM, dst.raw(), src.raw(), ASCSIM_REDUCE_WALK, ASCSIM_ONLY_VALUE);
}

template <typename T, bool isSetMask = true>
void ReduceSum(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<T> &sharedTmpBuffer,
               int64_t count, ASCSIM_AT) {
    ascsim_reduce_all(at, ASCSIM_REDUCE_SUM, dst.raw(), src.raw(), sharedTmpBuffer.raw(),
                      ascsim::Walk(count, isSetMask), false);
}

template <typename T>
void ReduceSum(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<T> &sharedTmpBuffer,
               ascsim::Mask mask, int64_t repeatTime, int64_t srcRepStride, ASCSIM_AT) {
    ascsim_reduce_all(at, ASCSIM_REDUCE_SUM, dst.raw(), src.raw(), sharedTmpBuffer.raw(),
                      ascsim::Walk(true, mask, repeatTime, {1, 1}, {1, srcRepStride}), false);
}

#define ASCSIM_EXTREMUM(Name, TYPE)                                                                          \
    template <typename T, bool isSetMask = true>                                                             \
    void Whole##Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, ascsim::Mask mask,                \
                     int64_t repeatTime, ASCSIM_REDUCE_STRIDES,                                              \
                     ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, ASCSIM_AT) {                        \
        ascsim_reduce_repeats(at, TYPE, dst.raw(), src.raw(), ASCSIM_REDUCE_WALK,                            \
                              static_cast<ascsim_reduce_order>(order));                                      \
    }                                                                                                        \
    template <typename T>                                                                                    \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<T> &sharedTmpBuffer,   \
              int64_t count, bool calIndex = false, ASCSIM_AT) {                                             \
        ascsim_reduce_all(at, TYPE, dst.raw(), src.raw(), sharedTmpBuffer.raw(), ascsim::Walk(count),        \
                          calIndex);                                                                         \
    }                                                                                                        \
    template <typename T>                                                                                    \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<T> &sharedTmpBuffer,   \
              ascsim::Mask mask, int64_t repeatTime, int64_t srcRepStride, bool calIndex = false,            \
              ASCSIM_AT) {                                                                                   \
        ascsim_reduce_all(at, TYPE, dst.raw(), src.raw(), sharedTmpBuffer.raw(),                             \
                          ascsim::Walk(true, mask, repeatTime, {1, 1}, {1, srcRepStride}), calIndex);        \
    }
ASCSIM_EXTREMUM(ReduceMax, ASCSIM_REDUCE_MAX)
ASCSIM_EXTREMUM(ReduceMin, ASCSIM_REDUCE_MIN)
#undef ASCSIM_EXTREMUM
#undef ASCSIM_REDUCE_WALK
#undef ASCSIM_REDUCE_STRIDES

/* The outputs are of type T or uint32_t, and take the register's bits. */
#define ASCSIM_RESULT_REGISTERS(GetSum, GetExtremum)                                                         \
    template <typename T> T GetSum(ASCSIM_AT) {                                                              \
        return ascsim::from_value<T>(ascsim_last_sum(at, ascsim::dtype_of<T>));                              \
    }                                                                                                        \
    inline int64_t GetSum(ASCSIM_AT) {                                                                       \
        return static_cast<int64_t>(ascsim_last_sum(at, ASCSIM_NO_TYPE).bits);                               \
    }                                                                                                        \
    template <typename T = void, typename Out> void GetExtremum(Out &maxMinValue, ASCSIM_AT) {               \
        using Value = std::conditional_t<std::is_void_v<T>, Out, T>;                                         \
        maxMinValue = ascsim::from_value<Out>(ascsim_last_extremum(at, ascsim::dtype_of<Value>, nullptr));   \
    }                                                                                                        \
    template <typename T = void, typename Out>                                                               \
    void GetExtremum(Out &maxMinValue, Out &maxMinIndex, ASCSIM_AT) {                                        \
        using Value = std::conditional_t<std::is_void_v<T>, Out, T>;                                         \
        uint32_t index;                                                                                      \
        maxMinValue = ascsim::from_value<Out>(ascsim_last_extremum(at, ascsim::dtype_of<Value>, &index));    \
        maxMinIndex = ascsim::from_value<Out>({ASCSIM_UINT32, index});                                       \
    }
ASCSIM_RESULT_REGISTERS(GetReduceRepeatSumSpr, GetReduceRepeatMaxMinSpr)
ASCSIM_RESULT_REGISTERS(GetAccVal, GetReduceMaxMinCount)
#undef ASCSIM_RESULT_REGISTERS

} // namespace AscendC
