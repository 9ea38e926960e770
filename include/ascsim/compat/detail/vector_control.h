/* The control register and its saturation switches. */
#pragma once

#include "base.h"

#include <ascsim/vector.h>

namespace AscendC {

enum class SaturationMode : uint8_t {
    FLOAT,
    FLOAT8,
    INT,
    CAST
};

enum class OverrideStrategy : uint8_t {
    USE_API,
    USE_GLOBAL
};

template <int8_t startBit, int8_t endBit> void SetCtrlSpr(int64_t value, ASCSIM_AT) {
    ascsim_set_ctrl_bits(at, startBit, endBit, value);
}

template <int8_t startBit, int8_t endBit> int64_t GetCtrlSpr(ASCSIM_AT) {
    return ascsim_get_ctrl_bits(at, startBit, endBit);
}

template <int8_t startBit, int8_t endBit> void ResetCtrlSpr(ASCSIM_AT) {
    ascsim_reset_ctrl_bits(at, startBit, endBit);
}

template <SaturationMode mode> void SetSaturationFlag(bool enableSat, ASCSIM_AT) {
    ascsim_set_saturation(at, static_cast<ascsim_saturation>(mode), enableSat);
}

template <SaturationMode mode> bool GetSaturationFlag(ASCSIM_AT) {
    return ascsim_get_saturation(at, static_cast<ascsim_saturation>(mode));
}

template <OverrideStrategy strategy> void SetSaturationStrategy(ASCSIM_AT) {
    SetCtrlSpr<60, 60>(static_cast<int64_t>(strategy), at);
}

inline OverrideStrategy GetSaturationStrategy(ASCSIM_AT) {
    return static_cast<OverrideStrategy>(GetCtrlSpr<60, 60>(at));
}

} // namespace AscendC

/* The compiler's own spellings. */
inline int64_t get_ctrl(ASCSIM_AT) {
    return static_cast<int64_t>(ascsim_get_ctrl(at));
}

inline void set_ctrl(uint64_t value, ASCSIM_AT) {
    ascsim_set_ctrl(at, value);
}
