/* The cube's modes, which the vendor's two APIs share. */
#pragma once

#include <ascsim/cube.h>

enum QuantMode_t : uint32_t {
#define ASCSIM_MODE(name, value, ...) name = value,
    ASCSIM_QUANT_MODES(ASCSIM_MODE)
#undef ASCSIM_MODE
};

enum QuantMode_post : uint32_t {
    NoConv
};

namespace ascsim {

/* From cmatrixInitVal and cmatrixSource. */
constexpr ascsim_mmad_start mmad_start(bool from_zero, bool from_bias) {
    return from_zero ? ASCSIM_FROM_ZERO : from_bias ? ASCSIM_FROM_BIAS : ASCSIM_FROM_C;
}

} // namespace ascsim
