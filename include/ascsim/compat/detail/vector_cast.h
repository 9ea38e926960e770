/* Conversion of tensors and of single numbers. */
#pragma once

#include "vector_scalar.h"

namespace AscendC {

enum class RoundMode : uint8_t {
    CAST_NONE,
    CAST_RINT,
    CAST_FLOOR,
    CAST_CEIL,
    CAST_ROUND,
    CAST_TRUNC,
    CAST_ODD,
    CAST_HYBRID
};

template <typename T, typename U>
void Cast(const LocalTensor<T> &dst, const LocalTensor<U> &src, RoundMode roundMode, int32_t count,
          ASCSIM_AT) {
    ascsim_cast(at, dst.raw(), src.raw(), static_cast<ascsim_round>(roundMode), ascsim::Walk(count));
}

template <typename T, typename U, bool isSetMask = true>
void Cast(const LocalTensor<T> &dst, const LocalTensor<U> &src, RoundMode roundMode, ascsim::Mask mask,
          int32_t repeatTime, const UnaryRepeatParams &params, ASCSIM_AT) {
    ascsim_cast(at, dst.raw(), src.raw(), static_cast<ascsim_round>(roundMode),
                ascsim::Walk(isSetMask, mask, repeatTime, params));
}

template <typename T, RoundMode roundMode>
void Truncate(const LocalTensor<T> &dst, const LocalTensor<T> &src, int32_t count, ASCSIM_AT) {
    ascsim_truncate(at, dst.raw(), src.raw(), static_cast<ascsim_round>(roundMode), ascsim::Walk(count));
}

#define ASCSIM_DEQUANT(Name)                                                                                 \
    template <typename T, typename U, bool isVecDeq = true, bool halfBlock = true>                           \
    void Name(const LocalTensor<T> &dst, const LocalTensor<U> &src, int32_t count, ASCSIM_AT) {              \
        ascsim_cast_dequant(at, dst.raw(), src.raw(), isVecDeq, halfBlock, ascsim::Walk(count));             \
    }                                                                                                        \
    template <typename T, typename U, bool isSetMask = true, bool isVecDeq = true, bool halfBlock = true>    \
    void Name(const LocalTensor<T> &dst, const LocalTensor<U> &src, ascsim::Mask mask, int32_t repeatTime,   \
              const UnaryRepeatParams &params, ASCSIM_AT) {                                                  \
        ascsim_cast_dequant(at, dst.raw(), src.raw(), isVecDeq, halfBlock,                                   \
                            ascsim::Walk(isSetMask, mask, repeatTime, params));                              \
    }
ASCSIM_DEQUANT(CastDequant)
ASCSIM_DEQUANT(CastDeq)
#undef ASCSIM_DEQUANT

constexpr int32_t VDEQ_TENSOR_SIZE = 16;

struct VdeqInfo {
    VdeqInfo() = default;
    VdeqInfo(const float scales[], const int16_t offsets[], const bool signModes[]) {
        __builtin_memcpy(vdeqScale, scales, sizeof vdeqScale);
        __builtin_memcpy(vdeqOffset, offsets, sizeof vdeqOffset);
        __builtin_memcpy(vdeqSignMode, signModes, sizeof vdeqSignMode);
    }
    float vdeqScale[VDEQ_TENSOR_SIZE] = {};
    int16_t vdeqOffset[VDEQ_TENSOR_SIZE] = {};
    bool vdeqSignMode[VDEQ_TENSOR_SIZE] = {};
};

inline void SetDeqScale(half scale, ASCSIM_AT) {
    ascsim_set_deq_scale_half(at, ascsim::to_value(scale));
}

inline void SetDeqScale(float scale, int16_t offset, bool signMode, ASCSIM_AT) {
    ascsim_set_deq_scale(at, scale, offset, signMode);
}

template <typename T> void SetDeqScale(const LocalTensor<T> &vdeq, const VdeqInfo &info, ASCSIM_AT) {
    ascsim_set_deq_table(at, vdeq.raw(), info.vdeqScale, info.vdeqOffset, info.vdeqSignMode);
}

template <typename T, typename U, RoundMode roundMode> U Cast(T valueIn) {
    return ascsim::from_value<U>(ascsim_value_cast(ascsim::to_value(valueIn), ascsim::dtype_of<U>,
                                                   static_cast<ascsim_round>(roundMode)));
}

template <typename T, typename U, RoundMode roundMode> U ScalarCast(T valueIn) {
    return Cast<T, U, roundMode>(valueIn);
}

constexpr bfloat16_t Cast(float value) {
    return value;
}

template <typename T, typename U = float, typename = std::enable_if_t<ascsim::is_narrow<T>>>
constexpr U Cast(T value) {
    return value;
}

constexpr bfloat16_t ToBfloat16(float value) {
    return value;
}

template <typename T> constexpr float ToFloat(const T &value) {
    return static_cast<float>(value);
}

/* The bits of a number, and the number that has them. */
template <typename T> uint64_t GetScalarBitcodeValue(T value) {
    return ascsim::to_value(value).bits;
}

template <typename T, typename U> U GetScalarBitcodeValue(T value) {
    return ascsim::from_value<U>(ascsim::to_value(value));
}

} // namespace AscendC
