/* Arithmetic, logic and compound instructions. Each has a count form and one form for both kinds of mask. */
#pragma once

#include "vector_scalar.h"

namespace AscendC {

/* ascsim is as exact under every algorithm; they differ only in whether subnormals are kept. */
#define ASCSIM_CONFIG(Name, NAME, keeping, ...)                                                              \
    enum class Name##Algo{INTRINSIC, __VA_ARGS__};                                                           \
    struct Name##Config {                                                                                    \
        Name##Algo algo = Name##Algo::INTRINSIC;                                                             \
        constexpr ascsim_op op() const {                                                                     \
            using Algo = Name##Algo;                                                                         \
            bool keep = algo == Algo::PRECISION_1ULP_FTZ_FALSE || (keeping);                                 \
            return static_cast<ascsim_op>(ASCSIM_##NAME | (keep ? ASCSIM_KEEP_SUBNORMALS : 0));              \
        }                                                                                                    \
    };                                                                                                       \
    inline constexpr Name##Config DEFAULT_##NAME##_CONFIG = {};
#define ASCSIM_PLAIN_CONFIG(Name, NAME)                                                                      \
    ASCSIM_CONFIG(Name, NAME, false, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE)
#define ASCSIM_ROOT_CONFIG(Name, NAME)                                                                       \
    ASCSIM_CONFIG(Name, NAME, algo == Algo::FAST_INVERSE || algo == Algo::PRECISION_0ULP_FTZ_FALSE,          \
                  FAST_INVERSE, PRECISION_1ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_FALSE, PRECISION_1ULP_FTZ_FALSE)
ASCSIM_PLAIN_CONFIG(Exp, EXP)
ASCSIM_PLAIN_CONFIG(Ln, LN)
ASCSIM_PLAIN_CONFIG(Reciprocal, RECIPROCAL)
ASCSIM_ROOT_CONFIG(Sqrt, SQRT)
ASCSIM_ROOT_CONFIG(Rsqrt, RSQRT)
ASCSIM_CONFIG(Div, DIV, algo == Algo::PRECISION_0ULP_FTZ_FALSE, DIFF_COMPENSATION, PRECISION_1ULP_FTZ_TRUE,
              PRECISION_0ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_FALSE, PRECISION_1ULP_FTZ_FALSE)
#undef ASCSIM_ROOT_CONFIG
#undef ASCSIM_PLAIN_CONFIG
#undef ASCSIM_CONFIG

/* In these tables, the last arguments are further template parameters, each after a comma. */
#define ASCSIM_UNARY(Name, op, ...)                                                                          \
    template <typename T __VA_ARGS__>                                                                        \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, int32_t count, ASCSIM_AT) {              \
        ascsim_unary(at, op, dst.raw(), src.raw(), ascsim::Walk(count));                                     \
    }                                                                                                        \
    template <typename T, bool isSetMask = true __VA_ARGS__>                                                 \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, ascsim::Mask mask, int32_t repeatTime,   \
              const UnaryRepeatParams &params, ASCSIM_AT) {                                                  \
        ascsim_unary(at, op, dst.raw(), src.raw(), ascsim::Walk(isSetMask, mask, repeatTime, params));       \
    }
#define ASCSIM_FUNCTION(Name, NAME)                                                                          \
    ASCSIM_UNARY(Name, config.op(), , const Name##Config &config = DEFAULT_##NAME##_CONFIG)
ASCSIM_UNARY(Abs, ASCSIM_ABS, )
ASCSIM_UNARY(Neg, ASCSIM_NEG, )
ASCSIM_UNARY(Relu, ASCSIM_RELU, )
ASCSIM_UNARY(Not, ASCSIM_NOT, )
ASCSIM_FUNCTION(Exp, EXP)
ASCSIM_FUNCTION(Ln, LN)
ASCSIM_FUNCTION(Sqrt, SQRT)
ASCSIM_FUNCTION(Rsqrt, RSQRT)
ASCSIM_FUNCTION(Reciprocal, RECIPROCAL)
#undef ASCSIM_FUNCTION
#undef ASCSIM_UNARY

/* The magnitude of complex numbers. */
template <typename T, typename U>
void Abs(const LocalTensor<T> &dst, const LocalTensor<U> &src, int32_t count, ASCSIM_AT) {
    ascsim_unary(at, ASCSIM_ABS, dst.raw(), src.raw(), ascsim::Walk(count));
}

#define ASCSIM_BINARY_OF(Name, op, types, Source, ...)                                                       \
    template <types __VA_ARGS__>                                                                             \
    void Name(const LocalTensor<T> &dst, const LocalTensor<Source> &src0, const LocalTensor<Source> &src1,   \
              int32_t count, ASCSIM_AT) {                                                                    \
        ascsim_binary(at, op, dst.raw(), src0.raw(), src1.raw(), ascsim::Walk(count));                       \
    }                                                                                                        \
    template <types, bool isSetMask = true __VA_ARGS__>                                                      \
    void Name(const LocalTensor<T> &dst, const LocalTensor<Source> &src0, const LocalTensor<Source> &src1,   \
              ascsim::Mask mask, int32_t repeatTime, const BinaryRepeatParams &params, ASCSIM_AT) {          \
        ascsim_binary(at, op, dst.raw(), src0.raw(), src1.raw(),                                             \
                      ascsim::Walk(isSetMask, mask, repeatTime, params));                                    \
    }
#define ASCSIM_TWO_TYPES typename T, typename U
#define ASCSIM_BINARY(Name, op) ASCSIM_BINARY_OF(Name, op, typename T, T, )
#define ASCSIM_MIXED(Name, op) ASCSIM_BINARY_OF(Name, op, ASCSIM_TWO_TYPES, U, )
ASCSIM_BINARY(Add, ASCSIM_ADD)
ASCSIM_BINARY(Sub, ASCSIM_SUB)
ASCSIM_BINARY(Mul, ASCSIM_MUL)
ASCSIM_BINARY_OF(Div, config.op(), typename T, T, , const DivConfig &config = DEFAULT_DIV_CONFIG)
ASCSIM_BINARY(Max, ASCSIM_MAX)
ASCSIM_BINARY(Min, ASCSIM_MIN)
ASCSIM_BINARY(And, ASCSIM_AND)
ASCSIM_BINARY(Or, ASCSIM_OR)
ASCSIM_BINARY(Prelu, ASCSIM_LEAKY_RELU)
ASCSIM_BINARY(AddRelu, ASCSIM_ADD_RELU)
ASCSIM_BINARY(SubRelu, ASCSIM_SUB_RELU)
ASCSIM_BINARY(FusedMulAdd, ASCSIM_FUSED_MUL_ADD)
ASCSIM_BINARY(MulAddRelu, ASCSIM_MUL_ADD_RELU)
ASCSIM_BINARY(FusedMulAddRelu, ASCSIM_MUL_ADD_RELU)
ASCSIM_BINARY(AbsSub, ASCSIM_ABS_SUB)
ASCSIM_BINARY(FusedAbsSub, ASCSIM_ABS_SUB)
ASCSIM_MIXED(ExpSub, ASCSIM_EXP_SUB)
ASCSIM_MIXED(FusedExpSub, ASCSIM_EXP_SUB)
ASCSIM_MIXED(MulAddDst, ASCSIM_MUL_ADD_DST)
ASCSIM_MIXED(MulCast, ASCSIM_MUL_CAST)
ASCSIM_MIXED(AddReluCast, ASCSIM_ADD_RELU_CAST)
ASCSIM_MIXED(SubReluCast, ASCSIM_SUB_RELU_CAST)
ASCSIM_MIXED(AddDeqRelu, ASCSIM_ADD_DEQ_RELU)
#undef ASCSIM_MIXED
#undef ASCSIM_BINARY
#undef ASCSIM_TWO_TYPES
#undef ASCSIM_BINARY_OF

template <bool isSetMask>
void AddDeqRelu(const LocalTensor<half> &dst, const LocalTensor<int32_t> &src0,
                const LocalTensor<int32_t> &src1, ascsim::Mask mask, int32_t repeatTime,
                const BinaryRepeatParams &params, ASCSIM_AT) {
    AddDeqRelu<half, int32_t, isSetMask>(dst, src0, src1, mask, repeatTime, params, at);
}

template <typename T>
void Mull(const LocalTensor<T> &dst0, const LocalTensor<T> &dst1, const LocalTensor<T> &src0,
          const LocalTensor<T> &src1, int32_t count, ASCSIM_AT) {
    ascsim_mul_wide(at, dst0.raw(), dst1.raw(), src0.raw(), src1.raw(), count);
}

/* A call may name no type, one or two before isSetMask; the operands say what the types are in any case.
 * The second pair of overloads serves only calls that name two. */
#define ASCSIM_SCALAR_FORMS(Name, op, ...)                                                                   \
    template <__VA_ARGS__, bool isSetMask = true, const BinaryConfig &config = DEFAULT_BINARY_CONFIG,        \
              typename D, typename A, typename B>                                                            \
    void Name(const LocalTensor<D> &dst, const A &src0, const B &src1, int32_t count, ASCSIM_AT) {           \
        ascsim::with_scalar(at, op, dst.raw(), {src0, src1, config.scalarTensorIndex},                       \
                            ascsim::Walk(count, isSetMask));                                                 \
    }                                                                                                        \
    template <__VA_ARGS__, bool isSetMask = true, const BinaryConfig &config = DEFAULT_BINARY_CONFIG,        \
              typename D, typename A, typename B>                                                            \
    void Name(const LocalTensor<D> &dst, const A &src0, const B &src1, ascsim::Mask mask,                    \
              int32_t repeatTime, const UnaryRepeatParams &params, ASCSIM_AT) {                              \
        ascsim::with_scalar(at, op, dst.raw(), {src0, src1, config.scalarTensorIndex},                       \
                            ascsim::Walk(isSetMask, mask, repeatTime, params));                              \
    }
#define ASCSIM_SCALAR(Name, op)                                                                              \
    ASCSIM_SCALAR_FORMS(Name, op, typename T = BinaryDefaultType)                                            \
    ASCSIM_SCALAR_FORMS(Name, op, typename T, typename U)
ASCSIM_SCALAR(Adds, ASCSIM_ADD)
ASCSIM_SCALAR(Subs, ASCSIM_SUB)
ASCSIM_SCALAR(Muls, ASCSIM_MUL)
ASCSIM_SCALAR(Divs, ASCSIM_DIV)
ASCSIM_SCALAR(Maxs, ASCSIM_MAX)
ASCSIM_SCALAR(Mins, ASCSIM_MIN)
ASCSIM_SCALAR(Ands, ASCSIM_AND)
ASCSIM_SCALAR(Ors, ASCSIM_OR)
ASCSIM_SCALAR(LeakyRelu, ASCSIM_LEAKY_RELU)
ASCSIM_SCALAR_FORMS(Axpy, ASCSIM_MUL_ADD_DST, typename T = void, typename U = void)
#undef ASCSIM_SCALAR
#undef ASCSIM_SCALAR_FORMS

#define ASCSIM_MULS_CAST(Name)                                                                               \
    template <typename T0 = BinaryDefaultType, typename T1 = BinaryDefaultType,                              \
              const BinaryConfig &config = DEFAULT_BINARY_CONFIG, typename D, typename A, typename B>        \
    void Name(const LocalTensor<D> &dst, const A &src0, const B &src1, int32_t count, ASCSIM_AT) {           \
        ascsim::with_scalar(at, ASCSIM_MUL_CAST, dst.raw(), {src0, src1, config.scalarTensorIndex},          \
                            ascsim::Walk(count));                                                            \
    }
ASCSIM_MULS_CAST(MulsCast)
ASCSIM_MULS_CAST(FusedMulsCast)
#undef ASCSIM_MULS_CAST

#define ASCSIM_SHIFT_BY_SCALAR(Name, op, rounding_op, ...)                                                   \
    template <__VA_ARGS__, bool isSetMask = true>                                                            \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, ascsim::ElementOf<T> distance,           \
              int32_t count, ASCSIM_AT) {                                                                    \
        ascsim_binary_scalar(at, op, dst.raw(), src.raw(), ascsim::to_value(distance),                       \
                             ascsim::Walk(count, isSetMask));                                                \
    }                                                                                                        \
    template <__VA_ARGS__, bool isSetMask = true>                                                            \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, ascsim::ElementOf<T> distance,           \
              ascsim::Mask mask, int32_t repeatTime, const UnaryRepeatParams &params, bool roundEn = false,  \
              ASCSIM_AT) {                                                                                   \
        ascsim_binary_scalar(at, roundEn ? rounding_op : op, dst.raw(), src.raw(),                           \
                             ascsim::to_value(distance), ascsim::Walk(isSetMask, mask, repeatTime, params)); \
    }
#define ASCSIM_SHIFT(Name, op, rounding_op)                                                                  \
    ASCSIM_SHIFT_BY_SCALAR(Name, op, rounding_op, typename T)                                                \
    ASCSIM_SHIFT_BY_SCALAR(Name, op, rounding_op, typename T, typename U)                                    \
    template <typename T, typename U>                                                                        \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<U> &src1,             \
              int32_t count, ASCSIM_AT) {                                                                    \
        ascsim_binary(at, op, dst.raw(), src0.raw(), src1.raw(), ascsim::Walk(count));                       \
    }
ASCSIM_SHIFT(ShiftLeft, ASCSIM_SHIFT_LEFT, ASCSIM_SHIFT_LEFT)
ASCSIM_SHIFT(ShiftRight, ASCSIM_SHIFT_RIGHT, ASCSIM_SHIFT_RIGHT_ROUND)
#undef ASCSIM_SHIFT
#undef ASCSIM_SHIFT_BY_SCALAR

template <typename T>
void BilinearInterpolation(const LocalTensor<T> &dst, const LocalTensor<T> &src0,
                           const LocalTensor<uint32_t> &src0Offset, const LocalTensor<T> &src1,
                           ascsim::Mask mask, int32_t hRepeat, bool repeatMode, int32_t dstBlkStride,
                           int32_t vROffset, int32_t vRepeat,
                           const LocalTensor<uint8_t> & /* sharedTmpBuffer */, ASCSIM_AT) {
    ascsim_bilinear_interpolation(at, dst.raw(), src0.raw(), src0Offset.raw(), src1.raw(),
                                  ascsim::Walk(true, mask, 1, ascsim_strides{dstBlkStride, 0}),
                                  {hRepeat, vRepeat, vROffset, repeatMode});
}

} // namespace AscendC
