/* LocalTensor and GlobalTensor. Each wraps one ascsim_tensor, which `raw()` gives. */
#pragma once

#include "scalars.h"

namespace AscendC {

enum class TPosition : int32_t {
    GM,
    A1,
    A2,
    B1,
    B2,
    C1,
    C2,
    CO1,
    CO2,
    VECIN,
    VECOUT,
    VECCALC,
    LCM = VECCALC,
    SPM,
    SHM = SPM,
    TSCM,
    C2PIPE2GM,
    C2PIPE2LOCAL,
    MAX
};

} // namespace AscendC

namespace ascsim {

constexpr ascsim_space space_of(AscendC::TPosition position) {
    constexpr ascsim_space spaces[] = {ASCSIM_GM,      ASCSIM_L1,   ASCSIM_L0A, ASCSIM_L1, ASCSIM_L0B,
                                       ASCSIM_L1,      ASCSIM_BIAS, ASCSIM_L0C, ASCSIM_UB, ASCSIM_UB,
                                       ASCSIM_UB,      ASCSIM_UB,   ASCSIM_L1,  ASCSIM_L1, ASCSIM_FIXPIPE,
                                       ASCSIM_FIXPIPE, ASCSIM_UB};
    return spaces[static_cast<int>(position)];
}

} // namespace ascsim

namespace AscendC {

template <typename T> class LocalTensor {
public:
    using PrimType = T;
    LocalTensor() = default;
    LocalTensor(TPosition position, uint32_t address, uint32_t elements, ASCSIM_AT)
        : raw_(ascsim_local_tensor(at, ascsim::space_of(position), address, ascsim::dtype_of<T>, elements)) {}

    ascsim_tensor raw() const { return raw_; }
    LocalTensor operator[](uint32_t offset) const {
        LocalTensor rest = *this;
        rest.raw_ = ascsim_tensor_at(raw_, offset);
        return rest;
    }
    T GetValue(uint32_t index, ASCSIM_AT) const {
        return ascsim::from_value<T>(ascsim_get_value(at, raw_, index));
    }

private:
    ascsim_tensor raw_ = {nullptr, {0}, ascsim::dtype_of<T>, ASCSIM_UB, 0};
};

template <typename T> class GlobalTensor {
public:
    using PrimType = T;
    void SetGlobalBuffer(T *memory, uint64_t = 0) {
        raw_ = ascsim_global_tensor(memory, ascsim::dtype_of<T>);
    }

    ascsim_tensor raw() const { return raw_; }
    GlobalTensor operator[](uint64_t offset) const {
        GlobalTensor rest = *this;
        rest.raw_ = ascsim_tensor_at(raw_, static_cast<int64_t>(offset));
        return rest;
    }

private:
    ascsim_tensor raw_ = {nullptr, {0}, ascsim::dtype_of<T>, ASCSIM_GM, 0};
};

} // namespace AscendC
