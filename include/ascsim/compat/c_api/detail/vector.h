/* Element-wise vector instructions. Each has a count form, a strided form under the mask register, and
 * `_sync` forms that end with a barrier on every pipe. */
#pragma once

#include "vector_walk.h"

#include <ascsim/vector.h>

namespace ascsim {

template <typename T> using Same = std::common_type_t<T>;

inline void mixed_or_same(Site at, ascsim_op same, ascsim_op mixed, ascsim_tensor dst, ascsim_tensor src0,
                          ascsim_tensor src1, const Walk &walk) {
    ascsim_binary(at, dst.dtype == src0.dtype ? same : mixed, dst, src0, src1, walk);
}

template <typename T> ascsim_value negated(T value) {
    if constexpr (std::is_integral_v<T>)
        return to_value(static_cast<T>(0 - static_cast<uint64_t>(value)));
    else
        return to_value<T>(0 - value);
}

} // namespace ascsim

#define ASCSIM_LIST(...) __VA_ARGS__

/* One form and its `_sync` twin. `parameters` is in parentheses, and the last arguments are a call that may
 * use `walk`. */
#define ASCSIM_FORM(name, types, parameters, make_walk, ...)                                                 \
    template <ASCSIM_LIST types> void name(ASCSIM_LIST parameters, ASCSIM_AT) {                              \
        const ascsim::Walk walk = ascsim::make_walk;                                                         \
        __VA_ARGS__;                                                                                         \
    }                                                                                                        \
    template <ASCSIM_LIST types> void name##_sync(ASCSIM_LIST parameters, ASCSIM_AT) {                       \
        const ascsim::Walk walk = ascsim::make_walk;                                                         \
        __VA_ARGS__;                                                                                         \
        ascsim_pipe_barrier(at, ASCSIM_PIPE_ALL);                                                            \
    }
#define ASCSIM_COUNTED(name, types, operands, ...)                                                           \
    ASCSIM_FORM(name, types, (ASCSIM_LIST operands, int32_t count), kept_count(count), __VA_ARGS__)
#define ASCSIM_ONE_SOURCE(name, types, operands, ...)                                                        \
    ASCSIM_FORM(name, types,                                                                                 \
                (ASCSIM_LIST operands, int32_t repeat, int32_t dst_block, int32_t src_block,                 \
                 int32_t dst_repeat, int32_t src_repeat),                                                    \
                by_register(repeat, {dst_block, dst_repeat}, {src_block, src_repeat}), __VA_ARGS__)
#define ASCSIM_TWO_SOURCES(name, types, operands, ...)                                                       \
    ASCSIM_FORM(                                                                                             \
        name, types,                                                                                         \
        (ASCSIM_LIST operands, int32_t repeat, int32_t dst_block, int32_t src0_block, int32_t src1_block,    \
         int32_t dst_repeat, int32_t src0_repeat, int32_t src1_repeat),                                      \
        by_register(repeat, {dst_block, dst_repeat}, {src0_block, src0_repeat}, {src1_block, src1_repeat}),  \
        __VA_ARGS__)
#define ASCSIM_BOTH(STRIDED, ...) ASCSIM_COUNTED(__VA_ARGS__) STRIDED(__VA_ARGS__)

// clang-format off
#define ASCSIM_UNARY(name, op) \
    ASCSIM_BOTH(ASCSIM_ONE_SOURCE, name, (typename T), (T *dst, const T *src), \
                ascsim_unary(at, op, ascsim::ub(dst), ascsim::ub(src), walk))
ASCSIM_UNARY(asc_abs, ASCSIM_ABS)
ASCSIM_UNARY(asc_relu, ASCSIM_RELU)
ASCSIM_UNARY(asc_exp, ASCSIM_EXP)
ASCSIM_UNARY(asc_log, ASCSIM_LN)
ASCSIM_UNARY(asc_sqrt, ASCSIM_SQRT)
ASCSIM_UNARY(asc_rsqrt, ASCSIM_RSQRT)
ASCSIM_UNARY(asc_rcp, ASCSIM_RECIPROCAL)
ASCSIM_UNARY(asc_not, ASCSIM_NOT)

/* The second operation is the one for a destination of another type. */
#define ASCSIM_BINARY(name, same, mixed) \
    ASCSIM_BOTH(ASCSIM_TWO_SOURCES, name, (typename D, typename T), (D *dst, const T *src0, const T *src1), \
                ascsim::mixed_or_same(at, same, mixed, ascsim::ub(dst), ascsim::ub(src0), ascsim::ub(src1), walk))
ASCSIM_BINARY(asc_add, ASCSIM_ADD, ASCSIM_ADD)
ASCSIM_BINARY(asc_sub, ASCSIM_SUB, ASCSIM_SUB)
ASCSIM_BINARY(asc_mul, ASCSIM_MUL, ASCSIM_MUL)
ASCSIM_BINARY(asc_div, ASCSIM_DIV, ASCSIM_DIV)
ASCSIM_BINARY(asc_max, ASCSIM_MAX, ASCSIM_MAX)
ASCSIM_BINARY(asc_min, ASCSIM_MIN, ASCSIM_MIN)
ASCSIM_BINARY(asc_and, ASCSIM_AND, ASCSIM_AND)
ASCSIM_BINARY(asc_or, ASCSIM_OR, ASCSIM_OR)
ASCSIM_BINARY(asc_fma, ASCSIM_MUL_ADD_DST, ASCSIM_MUL_ADD_DST)
ASCSIM_BINARY(asc_mul_add, ASCSIM_FUSED_MUL_ADD, ASCSIM_FUSED_MUL_ADD)
ASCSIM_BINARY(asc_mul_add_relu, ASCSIM_MUL_ADD_RELU, ASCSIM_MUL_ADD_RELU)
ASCSIM_BINARY(asc_add_relu, ASCSIM_ADD_RELU, ASCSIM_ADD_RELU_CAST)
ASCSIM_BINARY(asc_sub_relu, ASCSIM_SUB_RELU, ASCSIM_SUB_RELU_CAST)
ASCSIM_BINARY(asc_mul_cast_half2int8, ASCSIM_MUL_CAST, ASCSIM_MUL_CAST)
ASCSIM_BINARY(asc_mul_cast_half2uint8, ASCSIM_MUL_CAST, ASCSIM_MUL_CAST)

#define ASCSIM_SCALAR(name, op, encode) \
    ASCSIM_BOTH(ASCSIM_ONE_SOURCE, name, (typename D, typename T), (D *dst, const T *src, ascsim::Same<T> value), \
                ascsim_binary_scalar(at, op, ascsim::ub(dst), ascsim::ub(src), ascsim::encode(value), walk))
ASCSIM_SCALAR(asc_add_scalar, ASCSIM_ADD, to_value)
ASCSIM_SCALAR(asc_sub_scalar, ASCSIM_ADD, negated)
ASCSIM_SCALAR(asc_mul_scalar, ASCSIM_MUL, to_value)
ASCSIM_SCALAR(asc_max_scalar, ASCSIM_MAX, to_value)
ASCSIM_SCALAR(asc_min_scalar, ASCSIM_MIN, to_value)
ASCSIM_SCALAR(asc_leakyrelu, ASCSIM_LEAKY_RELU, to_value)
ASCSIM_SCALAR(asc_axpy, ASCSIM_MUL_ADD_DST, to_value)
ASCSIM_SCALAR(asc_shiftleft, ASCSIM_SHIFT_LEFT, to_value)
ASCSIM_SCALAR(asc_shiftright, ASCSIM_SHIFT_RIGHT, to_value)
ASCSIM_SCALAR(asc_shiftright_round, ASCSIM_SHIFT_RIGHT_ROUND, to_value)

ASCSIM_COUNTED(asc_duplicate, (typename T), (T *dst, ascsim::Same<T> value),
               ascsim_duplicate(at, ascsim::ub(dst), ascsim::to_value(value), walk))
ASCSIM_FORM(asc_duplicate, (typename T), (T *dst, ascsim::Same<T> value, int32_t repeat, int32_t block, int32_t stride),
            by_register(repeat, {block, stride}), ascsim_duplicate(at, ascsim::ub(dst), ascsim::to_value(value), walk))


#define ASCSIM_CAST(name, From, To, mode) \
    ASCSIM_BOTH(ASCSIM_ONE_SOURCE, name, (typename = void), (To *dst, const From *src), \
                ascsim_cast(at, ascsim::ub(dst), ascsim::ub(src), ASCSIM_ROUND_##mode, walk))
#define ASCSIM_ROUNDING_CASTS(name, From, To) \
    ASCSIM_CAST(name##_rn, From, To, RINT) ASCSIM_CAST(name##_rna, From, To, AWAY) \
    ASCSIM_CAST(name##_rd, From, To, FLOOR) ASCSIM_CAST(name##_ru, From, To, CEIL) \
    ASCSIM_CAST(name##_rz, From, To, TRUNC)
#define ASCSIM_ALL_CASTS(name, From, To) ASCSIM_CAST(name, From, To, NONE) ASCSIM_ROUNDING_CASTS(name, From, To)
ASCSIM_CAST(asc_int42half, int4b_t, half, NONE)
ASCSIM_CAST(asc_int82half, int8_t, half, NONE)
ASCSIM_CAST(asc_uint82half, uint8_t, half, NONE)
ASCSIM_CAST(asc_int162float, int16_t, float, NONE)
ASCSIM_CAST(asc_int322int16, int32_t, int16_t, NONE)
ASCSIM_CAST(asc_int322int64, int32_t, int64_t, NONE)
ASCSIM_CAST(asc_int642int32, int64_t, int32_t, NONE)
ASCSIM_CAST(asc_half2float, half, float, NONE)
ASCSIM_CAST(asc_bfloat162float, bfloat16_t, float, NONE)
ASCSIM_CAST(asc_float2half_ro, float, half, ODD)
ASCSIM_CAST(asc_deq_int322half, int32_t, half, NONE)
ASCSIM_ALL_CASTS(asc_int162half, int16_t, half)
ASCSIM_ALL_CASTS(asc_int322float, int32_t, float)
ASCSIM_ALL_CASTS(asc_half2int4, half, int4b_t)
ASCSIM_ALL_CASTS(asc_half2int8, half, int8_t)
ASCSIM_ALL_CASTS(asc_half2uint8, half, uint8_t)
ASCSIM_ALL_CASTS(asc_float2half, float, half)
ASCSIM_ROUNDING_CASTS(asc_int642float, int64_t, float)
ASCSIM_ROUNDING_CASTS(asc_half2int16, half, int16_t)
ASCSIM_ROUNDING_CASTS(asc_half2int32, half, int32_t)
ASCSIM_ROUNDING_CASTS(asc_bfloat162int32, bfloat16_t, int32_t)
ASCSIM_ROUNDING_CASTS(asc_float2bfloat16, float, bfloat16_t)
ASCSIM_ROUNDING_CASTS(asc_float2float, float, float)
ASCSIM_ROUNDING_CASTS(asc_float2int16, float, int16_t)
ASCSIM_ROUNDING_CASTS(asc_float2int32, float, int32_t)
ASCSIM_ROUNDING_CASTS(asc_float2int64, float, int64_t)

#define ASCSIM_DEQUANT(name, by_table, second_half) \
    ASCSIM_BOTH(ASCSIM_ONE_SOURCE, name, (typename D), (D *dst, const int16_t *src), \
                ascsim_cast_dequant(at, ascsim::ub(dst), ascsim::ub(src), by_table, second_half, walk))
ASCSIM_DEQUANT(asc_deq_int162b8_l, false, false)
ASCSIM_DEQUANT(asc_deq_int162b8_h, false, true)
ASCSIM_DEQUANT(asc_vdeq_int162b8_l, true, false)
ASCSIM_DEQUANT(asc_vdeq_int162b8_h, true, true)

#define ASCSIM_COMPARE(name, comparison) \
    ASCSIM_TWO_SOURCES(name, (typename T), (uint8_t *dst, const T *src0, const T *src1), \
                       ascsim_compare(at, ascsim::ub(dst), ascsim::ub(src0), ascsim::ub(src1), comparison, walk)) \
    ASCSIM_TWO_SOURCES(name, (typename T), (const T *src0, const T *src1), \
                       ascsim_compare_to_register(at, ascsim::ub(src0), ascsim::ub(src1), comparison, walk)) \
    ASCSIM_ONE_SOURCE(name##_scalar, (typename T), (uint8_t *dst, const T *src, ascsim::Same<T> value), \
                      const ascsim_scalar scalar = {ascsim::to_value(value), {}, false, false}; \
                      ascsim_compare_scalar(at, ascsim::ub(dst), ascsim::ub(src), &scalar, comparison, walk))
ASCSIM_COMPARE(asc_lt, ASCSIM_LT)
ASCSIM_COMPARE(asc_gt, ASCSIM_GT)
ASCSIM_COMPARE(asc_eq, ASCSIM_EQ)
ASCSIM_COMPARE(asc_le, ASCSIM_LE)
ASCSIM_COMPARE(asc_ge, ASCSIM_GE)
ASCSIM_COMPARE(asc_ne, ASCSIM_NE)

ASCSIM_BOTH(ASCSIM_TWO_SOURCES, asc_select, (typename T), (T *dst, const T *src0, const T *src1),
            ascsim_select_by_register(at, ascsim::ub(dst), ascsim::ub(src0), ascsim::ub(src1), ASCSIM_SELECT_SAME_BITS, walk))
// clang-format on

#undef ASCSIM_COMPARE
#undef ASCSIM_DEQUANT
#undef ASCSIM_ALL_CASTS
#undef ASCSIM_ROUNDING_CASTS
#undef ASCSIM_CAST
#undef ASCSIM_SCALAR
#undef ASCSIM_BINARY
#undef ASCSIM_UNARY
#undef ASCSIM_BOTH
#undef ASCSIM_TWO_SOURCES
#undef ASCSIM_ONE_SOURCE
#undef ASCSIM_COUNTED
#undef ASCSIM_FORM
#undef ASCSIM_LIST

inline void asc_set_vector_mask(uint64_t high, uint64_t low, ASCSIM_AT) {
    ascsim_set_vector_mask(at, high, low);
}

inline void asc_set_mask_count(ASCSIM_AT) {
    ascsim_set_mask_count(at);
}

inline void asc_set_mask_norm(ASCSIM_AT) {
    ascsim_set_mask_norm(at);
}

inline void asc_get_cmp_mask(void *dst, ASCSIM_AT) {
    ascsim_get_compare_mask(at, ascsim_pointer_tensor(dst, ASCSIM_UINT8));
}

inline void asc_set_cmp_mask(const void *src, ASCSIM_AT) {
    ascsim_set_compare_mask(at, ascsim_pointer_tensor(src, ASCSIM_UINT8));
}

constexpr int ASC_VDEQ_SIZE = 16;

inline void asc_set_deq_scale(half scale, ASCSIM_AT) {
    ascsim_set_deq_scale_half(at, ascsim::to_value(scale));
}

inline void asc_set_deq_scale(float scale, int16_t offset, bool sign_mode, ASCSIM_AT) {
    ascsim_set_deq_scale(at, scale, offset, sign_mode);
}

inline void asc_set_deq_scale(uint64_t *table, const float scales[], const int16_t offsets[],
                              const bool sign_modes[], ASCSIM_AT) {
    ascsim_set_deq_table(at, ascsim::ub(table), scales, offsets, sign_modes);
}

inline int64_t asc_get_ctrl(ASCSIM_AT) {
    return static_cast<int64_t>(ascsim_get_ctrl(at));
}

inline void asc_set_ctrl(uint64_t value, ASCSIM_AT) {
    ascsim_set_ctrl(at, value);
}

/* The scalar conversions. */
#define ASCSIM_SCALAR_CAST(suffix, mode)                                                                     \
    inline int32_t asc_float2int32_##suffix(float value) {                                                   \
        return ascsim::from_value<int32_t>(ascsim_value_cast(ascsim::to_value(value), ASCSIM_INT32, mode));  \
    }
ASCSIM_SCALAR_CAST(rn, ASCSIM_ROUND_RINT)
ASCSIM_SCALAR_CAST(rna, ASCSIM_ROUND_AWAY)
ASCSIM_SCALAR_CAST(rd, ASCSIM_ROUND_FLOOR)
ASCSIM_SCALAR_CAST(ru, ASCSIM_ROUND_CEIL)
#undef ASCSIM_SCALAR_CAST
