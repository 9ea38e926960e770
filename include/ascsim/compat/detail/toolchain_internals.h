/* Undocumented helpers and constants of the vendor's headers, which its own operators use. */
#pragma once

#include "move.h"
#include "reorder_transpose.h"
#include "system.h"
#include "toolchain_builtins.h"
#include "vector.h"

/* A hint about speed only. */
#define PRELOAD(length) ::AscendC::ICachePreLoad(length)

namespace ascsim {

/* A parameter that loses to any overload of the kernel's own. */
struct Short {
    template <typename T, IfNumbers<1, T> = 0>
    constexpr Short(T value) : number(static_cast<uint16_t>(value)) {}
    uint16_t number;
};

template <typename T> AscendC::LocalTensor<T> local_at(T *pointer) {
    return AscendC::LocalTensor<T>(ascsim_pointer_tensor(pointer, dtype_of<T>));
}
template <typename T> AscendC::GlobalTensor<T> global_at(T *pointer) {
    return AscendC::GlobalTensor<T>(ascsim_pointer_tensor(pointer, dtype_of<T>));
}

template <typename T, size_t... row>
void transpose_pointers(Site at, T *const *dst, T *const *src, const AscendC::TransDataTo5HDParams &params,
                        std::index_sequence<row...>) {
    const AscendC::LocalTensor<T> to[] = {local_at(dst[row])...}, from[] = {local_at(src[row])...};
    AscendC::TransDataTo5HD(to, from, params, at);
}

} // namespace ascsim

namespace AscendC {

constexpr uint64_t FULL_MASK = ~uint64_t{0};
constexpr uint16_t SYNC_AIC_FLAG = 11, SYNC_AIV_FLAG = 12, SYNC_AIC_AIV_FLAG = 13, SYNC_AIV_ONLY_ALL = 14;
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

/* Instructions that take pointers in place of tensors. */
template <typename T> void DataCopyGM2UBImpl(T *dst, T *src, const DataCopyParams &params, ASCSIM_AT) {
    DataCopy(ascsim::local_at(dst), ascsim::global_at(src), params, at);
}
template <typename T> void DataCopyUB2GMImpl(T *dst, T *src, const DataCopyParams &params, ASCSIM_AT) {
    DataCopy(ascsim::global_at(dst), ascsim::local_at(src), params, at);
}
template <typename T, typename Params, typename Padding>
void DataCopyPadGm2UBImpl(T *dst, T *src, const Params &params, const Padding &padding, ASCSIM_AT) {
    DataCopyPad(ascsim::local_at(dst), ascsim::global_at(src), params, padding, at);
}
template <typename T, typename Params>
void DataCopyPadUB2GMImpl(T *dst, T *src, const Params &params, ASCSIM_AT) {
    DataCopyPad(ascsim::global_at(dst), ascsim::local_at(src), params, at);
}
template <typename T> void DuplicateImpl(T *dst, const T &scalar, int32_t count, ASCSIM_AT) {
    Duplicate(ascsim::local_at(dst), scalar, count, at);
}
template <typename T>
void TransDataTo5HDImpl(T *const *dstList, T *const *srcList, const TransDataTo5HDParams &params, ASCSIM_AT) {
    ascsim::transpose_pointers(at, dstList, srcList, params,
                               std::make_index_sequence<NCHW_CONV_ADDR_LIST_SIZE>());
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
constexpr uint16_t CeilDiv(ascsim::Short value, ascsim::Short unit) {
    return Ceil(value.number, unit.number);
}
constexpr uint16_t CeilAlign(ascsim::Short value, ascsim::Short unit) {
    return CeilAlign(value.number, unit.number);
}

} // namespace AscendC
