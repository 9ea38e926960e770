/* The floats narrower than 32 bits. Half and bfloat16 convert here, as constant expressions; the others ask
 * the library. */
#pragma once

#include "base.h"

namespace ascsim {

/* The nearest 16-bit float with `Mantissa` bits of mantissa, ties to even. */
template <int Mantissa> constexpr uint16_t round_to_16_bits(double number) {
    constexpr int64_t bias = (1 << (14 - Mantissa)) - 1, infinity = 0x7FFF >> Mantissa << Mantissa;
    if (number != number)
        return 0x7FFF;
    uint64_t bits = __builtin_bit_cast(uint64_t, number), hidden = uint64_t{1} << 52;
    int64_t field = static_cast<int64_t>(bits >> 52 & 0x7FF) - 1023 + bias;
    int64_t lost = 52 - Mantissa + (field < 1 ? 1 - field : 0), body = 0;
    if (lost < 54) {
        uint64_t whole = bits % hidden + hidden;
        whole = (whole + (uint64_t{1} << (lost - 1)) - 1 + (whole >> lost & 1)) >> lost;
        body = ((field < 1 ? 0 : field - 1) << Mantissa) + static_cast<int64_t>(whole);
    }
    return static_cast<uint16_t>(bits >> 63 << 15 | static_cast<uint64_t>(body < infinity ? body : infinity));
}

constexpr float widen_half(uint32_t bits) {
    uint32_t body = bits & 0x7FFF;
    uint32_t magnitude = body < 0x400 ? __builtin_bit_cast(uint32_t, static_cast<float>(body) * 0x1p-24f)
                                      : (body << 13) + ((body < 0x7C00 ? 112u : 224u) << 23);
    return __builtin_bit_cast(float, (bits & 0x8000) << 16 | magnitude);
}

template <typename T> inline constexpr bool is_whole = std::is_integral_v<T> || std::is_enum_v<T>;

/* It widens to float by itself. Arithmetic with its own type or an integer rounds back to its type; with any
 * other floating type it is that type's arithmetic. */
template <ascsim_dtype Type, typename Bits> struct Narrow {
    static constexpr ascsim_dtype dtype = Type;
    Bits bits;

    Narrow() = default;
    template <typename T, std::enable_if_t<is_whole<T> || std::is_floating_point_v<T>, int> = 0>
    constexpr Narrow(T number) : bits(encode(static_cast<double>(number))) {}
    template <ascsim_dtype Other, typename OtherBits, std::enable_if_t<Other != Type, int> = 0>
    constexpr Narrow(Narrow<Other, OtherBits> other) : bits(encode(static_cast<float>(other))) {}

    /* Templates, so that the type stays trivially copyable. */
    template <typename Self, std::enable_if_t<std::is_same_v<Self, Narrow>, int> = 0>
    Narrow(const volatile Self &other) : bits(other.bits) {}
    template <typename T, typename = std::enable_if_t<std::is_convertible_v<const T &, Narrow>>>
    void operator=(const T &value) volatile { // NOLINT(misc-unconventional-assign-operator)
        bits = Narrow(value).bits;
    }
    template <typename T, typename = std::enable_if_t<std::is_convertible_v<const T &, Narrow>>>
    constexpr Narrow &operator=(const T &value) {
        const Narrow converted = value;
        bits = converted.bits;
        return *this;
    }

    static constexpr Narrow from_bits(Bits pattern) {
        Narrow number{};
        number.bits = pattern;
        return number;
    }

    constexpr operator float() const { return decode(bits); }
    operator float() const volatile { return decode(bits); }

    constexpr Narrow operator+() const { return *this; }
    constexpr Narrow operator-() const {
        return sizeof(Bits) == 2 ? from_bits(static_cast<Bits>(bits ^ 0x8000)) : Narrow(-decode(bits));
    }
    constexpr Narrow &operator++() { return *this = decode(bits) + 1; }
    constexpr Narrow &operator--() { return *this = decode(bits) - 1; }
    constexpr Narrow operator++(int) {
        Narrow old = *this;
        ++*this;
        return old;
    }
    constexpr Narrow operator--(int) {
        Narrow old = *this;
        --*this;
        return old;
    }

private:
    static constexpr Bits encode(double number) {
        if constexpr (sizeof(Bits) == 2)
            return round_to_16_bits<(Type == ASCSIM_HALF ? 10 : 7)>(number);
        else
            return static_cast<Bits>(ascsim_value_of(Type, number).bits);
    }
    static constexpr float decode(Bits pattern) {
        if constexpr (Type == ASCSIM_HALF)
            return widen_half(pattern);
        else if constexpr (Type == ASCSIM_BFLOAT16)
            return __builtin_bit_cast(float, uint32_t{pattern} << 16);
        else
            return static_cast<float>(ascsim_value_number({Type, pattern}));
    }
};

template <typename T> inline constexpr bool is_narrow = false;
template <ascsim_dtype Type, typename Bits> inline constexpr bool is_narrow<Narrow<Type, Bits>> = true;

/* The narrow type that arithmetic on A and B rounds to, if there is one. */
template <typename A, typename B, typename X = std::remove_cv_t<A>, typename Y = std::remove_cv_t<B>>
using Rounded =
    std::enable_if_t<(is_narrow<X> && (std::is_same_v<X, Y> || is_whole<Y>)) || (is_whole<X> && is_narrow<Y>),
                     std::conditional_t<is_narrow<X>, X, Y>>;

#define ASCSIM_NARROW_OPERATOR(op)                                                                           \
    template <typename A, typename B> constexpr Rounded<A, B> operator op(const A &a, const B &b) {          \
        return static_cast<float>(a) op static_cast<float>(b);                                               \
    }                                                                                                        \
    template <ascsim_dtype Type, typename Bits, typename B>                                                  \
    constexpr Narrow<Type, Bits> &operator op##=(Narrow<Type, Bits> &a, const B &b) {                        \
        return a = a op b;                                                                                   \
    }
ASCSIM_NARROW_OPERATOR(+)
ASCSIM_NARROW_OPERATOR(-)
ASCSIM_NARROW_OPERATOR(*)
ASCSIM_NARROW_OPERATOR(/)
#undef ASCSIM_NARROW_OPERATOR

} // namespace ascsim

using half = ascsim::Narrow<ASCSIM_HALF, uint16_t>;
using bfloat16_t = ascsim::Narrow<ASCSIM_BFLOAT16, uint16_t>;
using hifloat8_t = ascsim::Narrow<ASCSIM_HIFLOAT8, uint8_t>;
using fp8_e5m2_t = ascsim::Narrow<ASCSIM_FP8_E5M2, uint8_t>;
using fp8_e4m3fn_t = ascsim::Narrow<ASCSIM_FP8_E4M3FN, uint8_t>;
using fp8_e8m0_t = ascsim::Narrow<ASCSIM_FP8_E8M0, uint8_t>;
using fp4x2_e2m1_t = ascsim::Narrow<ASCSIM_FP4_E2M1, uint8_t>;
using fp4x2_e1m2_t = ascsim::Narrow<ASCSIM_FP4_E1M2, uint8_t>;

/* The compiler's own spellings. */
using float16_t = half;
using float32_t = float;
using float8_e5m2_t = fp8_e5m2_t;
using float8_e4m3_t = fp8_e4m3fn_t;
using float8_e8m0_t = fp8_e8m0_t;
using float4_e2m1x2_t = fp4x2_e2m1_t;
using float4_e1m2x2_t = fp4x2_e1m2_t;
