/* The element types that C++ lacks, and the dtype of each C++ type. */
#pragma once

#include "scalars_float.h"

namespace ascsim {

template <typename T, typename = void> inline constexpr ascsim_dtype class_dtype = ASCSIM_NO_TYPE;
template <typename T>
inline constexpr ascsim_dtype class_dtype<T, std::void_t<decltype(T::dtype)>> = T::dtype;

/* A type that ascsim does not know moves as unsigned integers of its size. */
template <typename T> constexpr ascsim_dtype find_dtype() {
    constexpr bool sign = std::is_integral_v<T> && std::is_signed_v<T>;
    if (class_dtype<T> != ASCSIM_NO_TYPE)
        return class_dtype<T>;
    if (std::is_same_v<T, bool>)
        return ASCSIM_BOOL;
    if (std::is_floating_point_v<T>)
        return sizeof(T) == 4 ? ASCSIM_FLOAT : ASCSIM_DOUBLE;
    return sizeof(T) == 1   ? (sign ? ASCSIM_INT8 : ASCSIM_UINT8)
           : sizeof(T) == 2 ? (sign ? ASCSIM_INT16 : ASCSIM_UINT16)
           : sizeof(T) == 4 ? (sign ? ASCSIM_INT32 : ASCSIM_UINT32)
           : sizeof(T) == 8 ? (sign ? ASCSIM_INT64 : ASCSIM_UINT64)
                            : ASCSIM_NO_TYPE;
}

template <typename T> inline constexpr ascsim_dtype dtype_of = find_dtype<std::remove_cv_t<T>>();

template <typename T> ascsim_value to_value(const T &scalar) {
    static_assert(sizeof(T) <= 8, "a scalar operand has at most 8 bytes");
    ascsim_value value = {dtype_of<T>, 0};
    __builtin_memcpy(&value.bits, const_cast<const std::remove_cv_t<T> *>(&scalar), sizeof(T));
    return value;
}

template <typename T> T from_value(ascsim_value value) {
    std::remove_cv_t<T> scalar;
    __builtin_memcpy(static_cast<void *>(&scalar), &value.bits, sizeof(T));
    return scalar;
}

/* Four bits, held in a byte when on their own. */
struct Int4 {
    static constexpr ascsim_dtype dtype = ASCSIM_INT4;
    uint8_t bits;

    Int4() = default;
    constexpr Int4(int number) : bits(number & 15) {}
    constexpr operator int() const { return (bits & 7) - (bits & 8); }
};

} // namespace ascsim

/* Two int4b_t in a byte. */
struct int4x2_t {
    static constexpr ascsim_dtype dtype = ASCSIM_INT4;
    uint8_t data;
};

using int4b_t = ascsim::Int4;

namespace AscendC {

using ::bfloat16_t;
using ::fp4x2_e1m2_t;
using ::fp4x2_e2m1_t;
using ::fp8_e4m3fn_t;
using ::fp8_e5m2_t;
using ::fp8_e8m0_t;
using ::half;
using ::hifloat8_t;
using ::int4b_t;

template <typename T> struct Complex {
    static constexpr ascsim_dtype dtype = sizeof(T) == 2 ? ASCSIM_COMPLEX32 : ASCSIM_COMPLEX64;
    using EleType = T;

    constexpr Complex() : real(0), imag(0) {}
    constexpr Complex(T re, T im) : real(re), imag(im) {}
    template <typename U, typename = std::enable_if_t<std::is_convertible_v<U, T>>>
    constexpr Complex(U re) : real(re), imag(0) {}
    constexpr bool operator==(const Complex &other) const { return real == other.real && imag == other.imag; }
    constexpr bool operator!=(const Complex &other) const { return !(*this == other); }

    T real, imag;
};

} // namespace AscendC

/* Kernels for earlier architectures define these names themselves. */
#if !defined(__NPU_ARCH__) || __NPU_ARCH__ >= 3510
using complex32 = AscendC::Complex<half>;
using complex64 = AscendC::Complex<float>;
#endif
