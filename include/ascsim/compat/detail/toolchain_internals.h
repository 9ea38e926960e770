/* Undocumented helpers and constants of the vendor's headers, which its own operators use. */
#pragma once

#include "system_constants.h"
#include "toolchain_builtins.h"
#include "vector_control.h"
#include "vector_mask.h"

namespace AscendC {

constexpr uint64_t FULL_MASK = ~uint64_t{0};
constexpr int32_t MAX_BLOCK_COUNT = 4095, MAX_BLOCK_LEN = 65535;

/* Kernels for earlier architectures define this name themselves. */
#if defined(__NPU_ARCH__) && __NPU_ARCH__ >= 3000
constexpr uint32_t VECTOR_REG_WIDTH = 256;
#endif

struct AscendCUtils {
    static constexpr int32_t GetBitSize(int32_t bytes) { return bytes * ONE_BYTE_BIT_SIZE; }
    static constexpr int32_t GetC0Size() { return DEFAULT_C0_SIZE; }
    static constexpr int32_t GetC0Count(int32_t element_bytes) { return DEFAULT_C0_SIZE / element_bytes; }
    static constexpr int32_t GetDefaultBlockNum() { return DEFAULT_BLK_NUM; }
    static int64_t GetRsvdCnt(ASCSIM_AT) { return get_rsvd_cnt(at); }

    template <typename T, bool isSetMask = true> static void SetMask(uint64_t high, uint64_t low, ASCSIM_AT) {
        if (isSetMask)
            SetVectorMask<T>(high, low, at);
    }
    template <typename T, bool isSetMask = true> static void SetMask(int32_t len, ASCSIM_AT) {
        if (isSetMask)
            SetVectorMask<T>(len, at);
    }
    template <bool isSetMask = true> static void ResetMask(ASCSIM_AT) {
        if (isSetMask)
            AscendC::ResetMask(at);
    }
    template <typename T> static void SetMaskCount(ASCSIM_AT) { AscendC::SetMaskCount(at); }
    template <typename T> static void SetMaskNorm(ASCSIM_AT) { AscendC::SetMaskNorm(at); }
    static void SetOverflow(uint64_t to_infinity, ASCSIM_AT) {
        SetSaturationFlag<SaturationMode::FLOAT>(to_infinity != 1, at);
    }
};

inline int64_t GetRsvdCnt(ASCSIM_AT) {
    return get_rsvd_cnt(at);
}

/* It orders the compiler's code and no pipe. */
inline void Barrier() {
    __asm__ __volatile__("" ::: "memory");
}

template <bool truth> struct BoolInst : std::bool_constant<truth> { using Type = BoolInst; };
using TrueType = BoolInst<true>;
using FalseType = BoolInst<false>;
template <typename T, typename U> inline constexpr bool IsSameTypeV = std::is_same_v<T, U>;

template <typename T, ascsim::IfNumbers<1, T> = 0> constexpr T Ceil(T value, T unit) {
    return (value + unit - 1) / unit;
}
template <typename T> constexpr T CeilAlign(T value, T unit) {
    return Ceil<T>(value, unit) * unit;
}
template <typename T> constexpr T AlignDown(T value, T unit) {
    return unit ? value / unit * unit : 0;
}

/* These two are 16 bits wide on the device too. */
constexpr uint16_t CeilDiv(uint16_t value, uint16_t unit) {
    return Ceil(value, unit);
}
constexpr uint16_t CeilAlign(uint16_t value, uint16_t unit) {
    return CeilAlign<uint16_t>(value, unit);
}

} // namespace AscendC
