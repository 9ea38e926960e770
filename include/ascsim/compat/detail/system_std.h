/* AscendC::Std, which is a small part of the standard library. */
#pragma once

#include "scalars.h"

#include <tuple>
#include <utility>

namespace AscendC::Std {

using std::add_const, std::add_const_t, std::add_cv, std::add_cv_t, std::add_lvalue_reference,
    std::add_lvalue_reference_t, std::add_pointer, std::add_pointer_t, std::add_rvalue_reference,
    std::add_rvalue_reference_t, std::add_volatile, std::add_volatile_t, std::conditional, std::conditional_t,
    std::decay, std::decay_t, std::enable_if, std::enable_if_t, std::remove_const, std::remove_const_t,
    std::remove_cv, std::remove_cv_t, std::remove_pointer, std::remove_pointer_t, std::remove_reference,
    std::remove_reference_t, std::remove_volatile, std::remove_volatile_t;
using std::declval, std::forward, std::move, std::integer_sequence, std::index_sequence,
    std::make_integer_sequence, std::make_index_sequence, std::index_sequence_for;
using std::integral_constant, std::bool_constant, std::true_type, std::false_type, std::void_t;
using std::is_array, std::is_array_v, std::is_base_of, std::is_base_of_v, std::is_const, std::is_const_v,
    std::is_convertible, std::is_convertible_v, std::is_integral, std::is_integral_v, std::is_pointer,
    std::is_pointer_v, std::is_reference, std::is_reference_v, std::is_same, std::is_same_v, std::is_void,
    std::is_void_v;
using std::tuple, std::tuple_element, std::tuple_size, std::tuple_size_v, std::make_tuple, std::tie,
    std::forward_as_tuple, std::get;

template <size_t number> using Int = integral_constant<size_t, number>;
template <typename T> using remove_cvref = remove_cv<remove_reference_t<T>>;
template <typename T> using remove_cvref_t = typename remove_cvref<T>::type;

template <typename T> struct is_tuple : false_type {};
template <typename... Types> struct is_tuple<tuple<Types...>> : true_type {};
template <typename T> inline constexpr bool is_tuple_v = is_tuple<T>::value;

template <typename T, typename... Types> inline constexpr bool is_one_of_v = (is_same_v<T, Types> || ...);
template <typename T>
inline constexpr bool is_floating_point_v = std::is_floating_point_v<T> || is_same_v<remove_cv_t<T>, half>;
template <typename T> struct is_floating_point : bool_constant<is_floating_point_v<T>> {};

template <typename T, typename U> constexpr T min(T a, U b) {
    return a < b ? a : static_cast<T>(b);
}
template <typename T, typename U> constexpr T max(T a, U b) {
    return a > b ? a : static_cast<T>(b);
}
template <typename T> constexpr T abs(T value) {
    return value <= T(0) ? static_cast<T>(T(0) - value) : value;
}
template <typename T> T sqrt(T value) {
    return static_cast<T>(__builtin_sqrt(static_cast<double>(value)));
}
template <typename T, typename U> constexpr auto ceil_division(T value, U unit) {
    return unit == 0 ? 0 : (value + unit - 1) / unit;
}
template <typename T, typename U> constexpr auto ceil_align(T value, U unit) {
    return ceil_division(value, unit) * unit;
}

} // namespace AscendC::Std

/* The vendor's compiler has these built in. */
#ifndef likely
#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif
