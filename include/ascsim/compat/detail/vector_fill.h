/* Duplicate, CreateVecIndex and NumericLimits. */
#pragma once

#include "vector_scalar.h"

namespace AscendC {

#define ASCSIM_MAKER(Name, function)                                                                         \
    template <typename T>                                                                                    \
    void Name(const LocalTensor<T> &dst, ascsim::ElementOf<T> value, int32_t count, ASCSIM_AT) {             \
        function(at, dst.raw(), ascsim::to_value(value), ascsim::Walk(count));                               \
    }                                                                                                        \
    template <typename T, bool isSetMask = true>                                                             \
    void Name(const LocalTensor<T> &dst, ascsim::ElementOf<T> value, ascsim::Mask mask, int32_t repeatTime,  \
              int32_t dstBlkStride, int32_t dstRepStride, ASCSIM_AT) {                                       \
        function(at, dst.raw(), ascsim::to_value(value),                                                     \
                 ascsim::Walk(isSetMask, mask, repeatTime, ascsim_strides{dstBlkStride, dstRepStride}));     \
    }
ASCSIM_MAKER(Duplicate, ascsim_duplicate)
ASCSIM_MAKER(CreateVecIndex, ascsim_create_index)
#undef ASCSIM_MAKER

template <typename T>
void Duplicate(const LocalTensor<T> &dst, const LocalTensor<T> &src, int32_t count, ASCSIM_AT) {
    ascsim_duplicate_first(at, dst.raw(), src.raw(), ascsim::Walk(count));
}

template <typename T> struct NumericLimits {
/* The limit of an integer type, then its bits in half, bfloat16 and float. */
#define ASCSIM_LIMIT(Name, whole, half_bits, bfloat16_bits, float_bits)                                      \
    static constexpr T Name() {                                                                              \
        if constexpr (std::is_integral_v<T>)                                                                 \
            return static_cast<T>(whole);                                                                    \
        else if constexpr (std::is_same_v<T, float>)                                                         \
            return __builtin_bit_cast(T, uint32_t{float_bits});                                              \
        else                                                                                                 \
            return __builtin_bit_cast(T, uint16_t{std::is_same_v<T, half> ? half_bits : bfloat16_bits});     \
    }                                                                                                        \
    static void Name(const LocalTensor<T> &dst, int32_t count, ASCSIM_AT) {                                  \
        Duplicate(dst, Name(), count, at);                                                                   \
    }
    ASCSIM_LIMIT(Max, ~Lowest(), 0x7BFF, 0x7F7F, 0x7F7FFFFF)
    ASCSIM_LIMIT(Lowest, uint64_t{std::is_signed_v<T>} << (8 * sizeof(T) - 1), 0xFBFF, 0xFF7F, 0xFF7FFFFF)
    ASCSIM_LIMIT(Min, Lowest(), 0x0400, 0x0080, 0x00800000)
    ASCSIM_LIMIT(Infinity, 0, 0x7C00, 0x7F80, 0x7F800000)
    ASCSIM_LIMIT(NegativeInfinity, 0, 0xFC00, 0xFF80, 0xFF800000)
    ASCSIM_LIMIT(QuietNaN, 0, 0x7E00, 0x7FC0, 0x7FC00000)
    ASCSIM_LIMIT(SignalingNaN, 0, 0x7D00, 0x7FA0, 0x7FA00000)
    ASCSIM_LIMIT(DeNormMin, 0, 1, 1, 1)
#undef ASCSIM_LIMIT
};

} // namespace AscendC
