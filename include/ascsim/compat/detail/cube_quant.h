/* The quantisation modes, which the vendor's compiler declares for both of its APIs. */
#pragma once

#include <ascsim/cube_store.h>

enum QuantMode_t : uint32_t {
#define ASCSIM_MODE(name, value, ...) name = value,
    ASCSIM_QUANT_MODES(ASCSIM_MODE)
#undef ASCSIM_MODE
};

enum QuantMode_post : uint32_t {
    NoConv
};
