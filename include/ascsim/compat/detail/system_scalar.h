/* Scalar arithmetic, and scalar access to global memory through pointers. */
#pragma once

#include "scalars.h"
#include "system_pipes.h"

namespace ascsim {

template <typename T> struct Exactly { using type = T; };

template <typename T>
T atomic_update(ascsim_site at, ascsim_scalar_atomic op, T *memory, T value, T expected = T()) {
    return from_value<T>(ascsim_atomic_update(at, op, memory, to_value(value), to_value(expected)));
}

} // namespace ascsim

/* Defines a scalar atomic that takes an address and one value. */
#define ASCSIM_SCALAR_ATOMIC(Name, op)                                                                       \
    template <typename T> T Name(T *memory, typename ::ascsim::Exactly<T>::type value, ASCSIM_AT) {          \
        return ::ascsim::atomic_update(at, ASCSIM_SCALAR_##op, memory, value);                               \
    }

namespace AscendC {

ASCSIM_SCALAR_ATOMIC(AtomicAdd, ADD)
ASCSIM_SCALAR_ATOMIC(AtomicMax, MAX)
ASCSIM_SCALAR_ATOMIC(AtomicMin, MIN)
ASCSIM_SCALAR_ATOMIC(AtomicExch, EXCHANGE)

template <typename T>
T AtomicCas(T *memory, typename ascsim::Exactly<T>::type expected, typename ascsim::Exactly<T>::type value,
            ASCSIM_AT) {
    return ascsim::atomic_update(at, ASCSIM_SCALAR_CAS, memory, value, expected);
}

template <typename T> T ReadGmByPassDCache(T *memory, ASCSIM_AT) {
    return ascsim::from_value<T>(
        ascsim_read_uncached(at, const_cast<std::remove_cv_t<T> *>(memory), ascsim::dtype_of<T>));
}

template <typename T>
void WriteGmByPassDCache(T *memory, typename ascsim::Exactly<T>::type value, ASCSIM_AT) {
    ascsim_write_uncached(at, const_cast<std::remove_cv_t<T> *>(memory), ascsim::to_value(value));
}

template <int bit> int64_t GetBitCount(uint64_t value) {
    return __builtin_popcountll(bit ? value : ~value);
}
template <int bit> int64_t GetSFFValue(uint64_t value) {
    return __builtin_ffsll(bit ? value : ~value) - 1;
}
inline int64_t CountLeadingZero(uint64_t value) {
    return value ? __builtin_clzll(value) : 64;
}
inline int64_t CountBitsCntSameAsSignBit(int64_t value) {
    return value == 0 || value == -1 ? -1 : __builtin_clrsbll(value);
}

template <int bit> int64_t ScalarGetCountOfValue(uint64_t value) {
    return GetBitCount<bit>(value);
}
template <int bit> int64_t ScalarGetSFFValue(uint64_t value) {
    return GetSFFValue<bit>(value);
}
inline int64_t ScalarCountLeadingZero(uint64_t value) {
    return CountLeadingZero(value);
}

constexpr uint32_t DivCeil(uint32_t value, uint32_t unit) {
    return (value + unit - 1) / unit;
}
constexpr uint32_t ConstCeil(uint32_t value, uint32_t unit) {
    return DivCeil(value, unit);
}
constexpr uint32_t Ceil(uint32_t value, uint32_t unit) {
    return DivCeil(value, unit);
}
constexpr uint32_t AlignUp(uint32_t value, uint32_t unit) {
    return DivCeil(value, unit) * unit;
}
constexpr int32_t CeilDivision(int32_t value, int32_t unit) {
    return unit ? (value + unit - 1) / unit : 0;
}

} // namespace AscendC
