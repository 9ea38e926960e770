/* The types and scalar functions that the vendor's compiler has built in. */
#pragma once

#include "system_scalar.h"

#include <ascsim/reorder_gather.h>

using float16_t = half;
using float32_t = float;

namespace ascsim {

template <size_t count, typename... T>
using IfNumbers = std::enable_if_t<
    sizeof...(T) == count && ((is_whole<T> || is_narrow<T> || std::is_floating_point_v<T>)&&...), int>;

/* A narrow float meets another type as a float. */
template <typename A, typename B>
using Common = std::conditional_t<std::is_same_v<A, B>, A,
                                  std::common_type_t<std::conditional_t<is_narrow<A>, float, A>,
                                                     std::conditional_t<is_narrow<B>, float, B>>>;

template <typename A, typename B> constexpr Common<A, B> extreme(bool greatest, A a, B b) {
    const Common<A, B> first = a, second = b;
    return (greatest ? first < second : second < first) ? second : first;
}

template <typename T> constexpr auto magnitude(T number) {
    if constexpr (is_whole<T>)
        return number < 0 ? -number : +number;
    else
        return static_cast<T>(__builtin_fabs(number));
}

template <typename T> auto root(T number) {
    return static_cast<std::conditional_t<is_whole<T>, double, T>>(__builtin_sqrt(number));
}

/* Each takes a pack, so that a function of that name from the user or the standard library is preferred. */
namespace builtins {

template <typename... T, IfNumbers<2, T...> = 0> constexpr auto min(T... pair) {
    return extreme(false, pair...);
}
template <typename... T, IfNumbers<2, T...> = 0> constexpr auto max(T... pair) {
    return extreme(true, pair...);
}
template <typename... T, IfNumbers<1, T...> = 0> constexpr auto abs(T... number) {
    return magnitude(number...);
}
template <typename... T, IfNumbers<1, T...> = 0> auto sqrt(T... number) {
    return root(number...);
}

constexpr uint64_t sbitset0(uint64_t bits, int64_t index) {
    return bits & ~(uint64_t{1} << (index & 63));
}
constexpr uint64_t sbitset1(uint64_t bits, int64_t index) {
    return bits | uint64_t{1} << (index & 63);
}

inline int64_t clz(uint64_t bits) {
    return AscendC::CountLeadingZero(bits);
}
inline int64_t sff0(uint64_t bits) {
    return AscendC::GetSFFValue<0>(bits);
}
inline int64_t sff1(uint64_t bits) {
    return AscendC::GetSFFValue<1>(bits);
}

inline int64_t get_rsvd_cnt(ASCSIM_AT) {
    return static_cast<int64_t>(ascsim_last_kept_count(at));
}

} // namespace builtins
} // namespace ascsim

using namespace ascsim::builtins;
