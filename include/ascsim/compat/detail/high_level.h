/* The small functions of the high-level API. ascsim needs none of the scratch tensors that they take. */
#pragma once

#include "reorder.h"
#include "toolchain_addresses.h"

#include <ascsim/high_level.h>

namespace ascsim {

using Scratch = const AscendC::LocalTensor<uint8_t> &;

/* A count that may be left out for the size of a tensor. */
class Count {
public:
    Count() = default;
    template <typename T, typename = std::enable_if_t<std::is_convertible_v<T, uint32_t>>>
    Count(T elements) : elements_(static_cast<uint32_t>(elements)) {}
    template <typename T> int64_t of(const AscendC::LocalTensor<T> &tensor) const {
        return elements_ < 0 ? tensor.GetSize() : elements_;
    }

private:
    int64_t elements_ = -1;
};

template <typename T>
void apply_scalar(ascsim_site at, ascsim_function function, const AscendC::LocalTensor<T> &dst,
                  const AscendC::LocalTensor<T> &src, ElementOf<T> value, Count count,
                  bool comes_first = false) {
    const ascsim_scalar scalar = {to_value(value), {}, false, comes_first};
    ascsim_apply_scalar(at, function, dst.raw(), src.raw(), &scalar, count.of(src));
}

} // namespace ascsim

namespace AscendC {

/* The forms with and without a scratch tensor. `options` only trade speed against precision or scratch space.
 */
#define ASCSIM_FORMS(Name, call, ...)                                                                        \
    template <typename T, bool... options>                                                                   \
    void Name(const LocalTensor<T> &dst, __VA_ARGS__, ascsim::Count count = {}, ASCSIM_AT) {                 \
        call;                                                                                                \
    }                                                                                                        \
    template <typename T, bool... options>                                                                   \
    void Name(const LocalTensor<T> &dst, __VA_ARGS__, ascsim::Scratch, ascsim::Count count = {},             \
              ASCSIM_AT) {                                                                                   \
        call;                                                                                                \
    }
#define ASCSIM_OF_ONE(Name, NAME)                                                                            \
    ASCSIM_FORMS(Name, ascsim_apply(at, ASCSIM_##NAME, dst.raw(), src.raw(), count.of(src)),                 \
                 const LocalTensor<T> &src)                                                                  \
    ASCSIM_ADDRESSABLE(Name)
#define ASCSIM_OF_TWO(Name, NAME)                                                                            \
    ASCSIM_FORMS(Name,                                                                                       \
                 ascsim_apply_binary(at, ASCSIM_##NAME, dst.raw(), src0.raw(), src1.raw(), count.of(src0)),  \
                 const LocalTensor<T> &src0, const LocalTensor<T> &src1)                                     \
    ASCSIM_ADDRESSABLE(Name)
#define ASCSIM_CLAMP(Name, NAME)                                                                             \
    template <typename T, bool... options>                                                                   \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, ascsim::ElementOf<T> limit,              \
              uint32_t count, ASCSIM_AT) {                                                                   \
        ascsim::apply_scalar(at, ASCSIM_##NAME, dst, src, limit, count);                                     \
    }                                                                                                        \
    template <typename T, bool... options>                                                                   \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, ascsim::Scratch,                         \
              ascsim::ElementOf<T> limit, uint32_t count, ASCSIM_AT) {                                       \
        Name(dst, src, limit, count, at);                                                                    \
    }
// clang-format off
ASCSIM_OF_ONE(Floor, FLOOR) ASCSIM_OF_ONE(Ceil, CEIL) ASCSIM_OF_ONE(Round, ROUND) ASCSIM_OF_ONE(Trunc, TRUNC)
ASCSIM_OF_ONE(Frac, FRAC) ASCSIM_OF_ONE(Sign, SIGN) ASCSIM_OF_ONE(Erf, ERF) ASCSIM_OF_ONE(Erfc, ERFC)
ASCSIM_OF_ONE(Log, LOG) ASCSIM_OF_ONE(Log2, LOG2) ASCSIM_OF_ONE(Log10, LOG10)
ASCSIM_OF_ONE(Sin, SIN) ASCSIM_OF_ONE(Cos, COS) ASCSIM_OF_ONE(Tan, TAN)
ASCSIM_OF_ONE(Asin, ASIN) ASCSIM_OF_ONE(Acos, ACOS) ASCSIM_OF_ONE(Atan, ATAN)
ASCSIM_OF_ONE(Sinh, SINH) ASCSIM_OF_ONE(Cosh, COSH) ASCSIM_OF_ONE(Tanh, TANH)
ASCSIM_OF_ONE(Sigmoid, SIGMOID) ASCSIM_OF_ONE(Silu, SILU) ASCSIM_OF_ONE(Gelu, GELU)
ASCSIM_OF_TWO(Power, POWER) ASCSIM_OF_TWO(Xor, XOR)
ASCSIM_CLAMP(ClampMin, CLAMP_MIN) ASCSIM_CLAMP(ClampMax, CLAMP_MAX)
ASCSIM_FORMS(Power, ascsim::apply_scalar(at, ASCSIM_POWER, dst, src, exponent, count),
             const LocalTensor<T> &src, ascsim::ElementOf<T> exponent)
ASCSIM_FORMS(Power, ascsim::apply_scalar(at, ASCSIM_POWER, dst, src, base, count, true),
             ascsim::ElementOf<T> base, const LocalTensor<T> &src)
ASCSIM_FORMS(SwiGLU, ascsim_swiglu(at, dst.raw(), src0.raw(), src1.raw(), beta, count.of(src0)),
             const LocalTensor<T> &src0, const LocalTensor<T> &src1, float beta)
#undef ASCSIM_CLAMP
#undef ASCSIM_OF_TWO
#undef ASCSIM_OF_ONE
#undef ASCSIM_FORMS

template <typename T, bool... options>
void Swish(const LocalTensor<T> &dst, const LocalTensor<T> &src, uint32_t count, ascsim::ElementOf<T> beta,
           ASCSIM_AT) {
    // clang-format on
    ascsim::apply_scalar(at, ASCSIM_SWISH, dst, src, beta, count);
}

#define ASCSIM_ARANGE(Name)                                                                                  \
    template <typename T>                                                                                    \
    void Name(const LocalTensor<T> &dst, ascsim::ElementOf<T> first, ascsim::ElementOf<T> step,              \
              int32_t count, ASCSIM_AT) {                                                                    \
        ascsim_arange(at, dst.raw(), ascsim::to_value(first), ascsim::to_value(step), count);                \
    }
ASCSIM_ARANGE(Arange)
ASCSIM_ARANGE(ArithProgression)
#undef ASCSIM_ARANGE

#define ASCSIM_BROADCAST(Name)                                                                               \
    template <typename T, int32_t dim, int32_t axis, bool... options>                                        \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, const uint32_t *dstShape,                \
              const uint32_t *srcShape, ascsim::Scratch = {}, ASCSIM_AT) {                                   \
        ascsim_broadcast_shape(at, dst.raw(), src.raw(), dim, axis, dstShape, srcShape);                     \
    }
ASCSIM_BROADCAST(Broadcast)
ASCSIM_BROADCAST(BroadCast)
#undef ASCSIM_BROADCAST

struct SumParams {
    uint32_t outter = 1, inner, n;
};

template <typename T, int32_t reduceDim = -1, bool... options>
void Sum(const LocalTensor<T> &dst, const LocalTensor<T> &src, const SumParams &params, ASCSIM_AT) {
    ascsim_reduce_rows(at, ASCSIM_REDUCE_SUM, dst.raw(), src.raw(), {params.outter, params.n, params.inner});
}
template <typename T, int32_t reduceDim = -1, bool... options>
void Sum(const LocalTensor<T> &dst, const LocalTensor<T> &src, ascsim::Scratch, const SumParams &params,
         ASCSIM_AT) {
    Sum(dst, src, params, at);
}

/* Each letter is an axis: R is reduced, and A is kept. */
namespace Pattern::Reduce {
struct AR {
    static constexpr auto reduce = ascsim_reduce_rows;
};
struct RA {
    static constexpr auto reduce = ascsim_reduce_columns;
};
} // namespace Pattern::Reduce

#define ASCSIM_REDUCE_AXIS(Name, NAME)                                                                       \
    template <typename T, typename Axes, bool... options>                                                    \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, const uint32_t *srcShape,                \
              bool srcInnerPad, ASCSIM_AT) {                                                                 \
        int64_t pitch = srcInnerPad ? ascsim_padded_pitch(ascsim::dtype_of<T>, srcShape[1]) : srcShape[1];   \
        Axes::reduce(at, ASCSIM_REDUCE_##NAME, dst.raw(), src.raw(), {srcShape[0], srcShape[1], pitch});     \
    }                                                                                                        \
    template <typename T, typename Axes, bool... options>                                                    \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, ascsim::Scratch,                         \
              const uint32_t *srcShape, bool srcInnerPad, ASCSIM_AT) {                                       \
        Name<T, Axes>(dst, src, srcShape, srcInnerPad, at);                                                  \
    }
ASCSIM_REDUCE_AXIS(ReduceSum, SUM)
ASCSIM_REDUCE_AXIS(ReduceMax, MAX)
ASCSIM_REDUCE_AXIS(ReduceMin, MIN)
#undef ASCSIM_REDUCE_AXIS

template <typename T> uint32_t GetSortLen(uint32_t elemCount, ASCSIM_AT) {
    return ascsim_sorted_elements(at, ascsim::dtype_of<T>, elemCount);
}
template <typename T> uint32_t GetSortOffset(uint32_t elemOffset, ASCSIM_AT) {
    return GetSortLen<T>(elemOffset, at);
}

template <typename T>
void Concat(LocalTensor<T> &concat, const LocalTensor<T> &src, const LocalTensor<T> & /* tmp */,
            int32_t /* repeatTime */, ASCSIM_AT) {
    ascsim_require_sorted_pairs(at);
    concat = src;
}

template <typename T, bool isFullSort>
void Sort(const LocalTensor<T> &dst, const LocalTensor<T> &concat, const LocalTensor<uint32_t> &index,
          const LocalTensor<T> &tmp, int32_t repeatTime, ASCSIM_AT) {
    ascsim_sort(at, dst.raw(), concat.raw(), index.raw(), tmp.raw(), repeatTime, isFullSort);
}

template <typename T>
void Extract(const LocalTensor<T> &dstValue, const LocalTensor<uint32_t> &dstIndex,
             const LocalTensor<T> &sorted, int32_t repeatTime, ASCSIM_AT) {
    ascsim_sort_extract(at, dstValue.raw(), dstIndex.raw(), sorted.raw(), repeatTime);
}

template <typename T, bool isExhaustedSuspension = false>
void MrgSort(const LocalTensor<T> &dst, const MrgSortSrcList<T> &lists, const uint16_t *lengths,
             uint32_t *sortedNum, uint16_t validBit, int32_t repeatTime, ASCSIM_AT) {
    ascsim_require_sorted_pairs(at);
    MrgSort(dst, lists, MrgSort4Info(lengths, isExhaustedSuspension, validBit, repeatTime), at);
    if (isExhaustedSuspension) {
        const ascsim_merge_counts counts = ascsim_last_merge_counts(at);
        sortedNum[0] = counts.taken[0], sortedNum[1] = counts.taken[1];
        sortedNum[2] = counts.taken[2], sortedNum[3] = counts.taken[3];
    }
}

} // namespace AscendC
