/* Compare, Select and the compare register. */
#pragma once

#include "vector_scalar.h"

namespace AscendC {

enum class CMPMODE : uint8_t {
    LT,
    GT,
    EQ,
    LE,
    GE,
    NE
};

enum class SELMODE : uint8_t {
    VSEL_CMPMASK_SPR,
    VSEL_TENSOR_SCALAR_MODE,
    VSEL_TENSOR_TENSOR_MODE
};

} // namespace AscendC

namespace ascsim {

inline void compare(Site at, ascsim_tensor dst, const Sources &sources, AscendC::CMPMODE mode,
                    const Walk &walk) {
    ascsim_compare_scalar(at, dst, sources.tensor, &sources.scalar, static_cast<ascsim_comparison>(mode),
                          walk);
}

/* Two tensors are a tensor and a scalar only in the scalar mode, and only if the call has a BinaryConfig. */
template <bool Configured, typename A, typename B>
void select(Site at, ascsim_tensor dst, ascsim_tensor bits, const A &src0, const B &src1,
            AscendC::SELMODE mode, int point, const Walk &walk) {
    auto raw_mode = static_cast<ascsim_select_mode>(mode);
    if constexpr (is_local_tensor<A> && is_local_tensor<B>)
        if (!Configured || raw_mode != ASCSIM_SELECT_SCALAR)
            return ascsim_select(at, dst, bits, src0.raw(), src1.raw(), raw_mode, walk);
    Sources sources(src0, src1, point);
    ascsim_select_scalar(at, dst, bits, sources.tensor, &sources.scalar, raw_mode, walk);
}

/* The default of Select's `config`, which tells it from any that a call gives. */
inline constexpr AscendC::BinaryConfig no_config = {-1};

} // namespace ascsim

namespace AscendC {

template <typename T, typename U>
void Compare(const LocalTensor<U> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1,
             CMPMODE cmpMode, int32_t count, ASCSIM_AT) {
    ascsim_compare(at, dst.raw(), src0.raw(), src1.raw(), static_cast<ascsim_comparison>(cmpMode),
                   ascsim::Walk(count));
}

template <typename T, typename U, bool isSetMask = true>
void Compare(const LocalTensor<U> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1,
             CMPMODE cmpMode, ascsim::Mask mask, int32_t repeatTime, const BinaryRepeatParams &params,
             ASCSIM_AT) {
    ascsim_compare(at, dst.raw(), src0.raw(), src1.raw(), static_cast<ascsim_comparison>(cmpMode),
                   ascsim::Walk(isSetMask, mask, repeatTime, params));
}

template <typename T, bool isSetMask = true>
void Compare(const LocalTensor<T> &src0, const LocalTensor<T> &src1, CMPMODE cmpMode, ascsim::Mask mask,
             const BinaryRepeatParams &params, ASCSIM_AT) {
    ascsim_compare_to_register(at, src0.raw(), src1.raw(), static_cast<ascsim_comparison>(cmpMode),
                               ascsim::Walk(isSetMask, mask, 1, params));
}

#define ASCSIM_COMPARE_SCALAR(Name)                                                                          \
    template <typename T = BinaryDefaultType, typename U = BinaryDefaultType, bool isSetMask = true,         \
              const BinaryConfig &config = DEFAULT_BINARY_CONFIG, typename D, typename A, typename B>        \
    void Name(const LocalTensor<D> &dst, const A &src0, const B &src1, CMPMODE cmpMode, int32_t count,       \
              ASCSIM_AT) {                                                                                   \
        ascsim::compare(at, dst.raw(), {src0, src1, config.scalarTensorIndex}, cmpMode,                      \
                        ascsim::Walk(count));                                                                \
    }                                                                                                        \
    template <typename T = BinaryDefaultType, typename U = BinaryDefaultType, bool isSetMask = true,         \
              const BinaryConfig &config = DEFAULT_BINARY_CONFIG, typename D, typename A, typename B>        \
    void Name(const LocalTensor<D> &dst, const A &src0, const B &src1, CMPMODE cmpMode, ascsim::Mask mask,   \
              int32_t repeatTime, const UnaryRepeatParams &params, ASCSIM_AT) {                              \
        ascsim::compare(at, dst.raw(), {src0, src1, config.scalarTensorIndex}, cmpMode,                      \
                        ascsim::Walk(isSetMask, mask, repeatTime, params));                                  \
    }
ASCSIM_COMPARE_SCALAR(Compares)
ASCSIM_COMPARE_SCALAR(CompareScalar)
#undef ASCSIM_COMPARE_SCALAR

template <typename T> void GetCmpMask(const LocalTensor<T> &dst, ASCSIM_AT) {
    ascsim_get_compare_mask(at, dst.raw());
}

template <typename T> void SetCmpMask(const LocalTensor<T> &src, ASCSIM_AT) {
    ascsim_set_compare_mask(at, src.raw());
}

template <typename T = BinaryDefaultType, typename U = BinaryDefaultType,
          const BinaryConfig &config = ascsim::no_config, typename D, typename M, typename A, typename B>
void Select(const LocalTensor<D> &dst, const LocalTensor<M> &selMask, const A &src0, const B &src1,
            SELMODE selMode, int32_t count, ASCSIM_AT) {
    ascsim::select<config.scalarTensorIndex >= 0>(at, dst.raw(), selMask.raw(), src0, src1, selMode,
                                                  config.scalarTensorIndex, ascsim::Walk(count));
}

template <typename T = BinaryDefaultType, typename U = BinaryDefaultType, bool isSetMask = true,
          const BinaryConfig &config = ascsim::no_config, typename D, typename M, typename A, typename B>
void Select(const LocalTensor<D> &dst, const LocalTensor<M> &selMask, const A &src0, const B &src1,
            SELMODE selMode, ascsim::Mask mask, int32_t repeatTime, const BinaryRepeatParams &params,
            ASCSIM_AT) {
    ascsim::select<config.scalarTensorIndex >= 0>(at, dst.raw(), selMask.raw(), src0, src1, selMode,
                                                  config.scalarTensorIndex,
                                                  ascsim::Walk(isSetMask, mask, repeatTime, params));
}

template <typename T, SELMODE selMode>
void Select(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1,
            int32_t repeatTime, const BinaryRepeatParams &params, ASCSIM_AT) {
    ascsim_select_by_register(at, dst.raw(), src0.raw(), src1.raw(), static_cast<ascsim_select_mode>(selMode),
                              ascsim::Walk(false, 0, repeatTime, params));
}

template <typename T, typename U>
void Select(const LocalTensor<T> &dst, const LocalTensor<U> &selMask, const LocalTensor<T> &src0,
            int32_t repeatTime, const BinaryRepeatParams &params, ASCSIM_AT) {
    ascsim_select_by_register(at, dst.raw(), src0.raw(), selMask.raw(), ASCSIM_SELECT_SCALAR,
                              ascsim::Walk(false, 0, repeatTime, params));
}

} // namespace AscendC
