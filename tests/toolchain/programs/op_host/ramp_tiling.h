// The host's side of ramp.cpp. Its framework header does not exist here.
#include "register/op_def_registry.h"

#define STEP_COUNT (PAIR + 0)

namespace optiling {
constexpr int PAIR = 2;

BEGIN_TILING_DATA_DEF(Line)
TILING_DATA_FIELD_DEF_ARR(int16_t, STEP_COUNT, steps);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(LineOp, Line)

BEGIN_TILING_DATA_DEF(RampTilingData)
TILING_DATA_FIELD_DEF(uint8_t, count);
TILING_DATA_FIELD_DEF_STRUCT(Line, line);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Ramp, RampTilingData)
} // namespace optiling
