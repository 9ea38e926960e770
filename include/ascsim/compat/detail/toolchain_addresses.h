/* Kernels pass instructions as function pointers, whose types have no room for the call site. */
#pragma once

#include "vector.h"

/* Only taking an address deduces a reference here, so no call ever chooses this overload. */
#define ASCSIM_ADDRESSABLE(Name)                                                                             \
    template <typename T = void, bool option = true, typename... Operands,                                   \
              std::enable_if_t<(std::is_reference_v<Operands> || ...), int> = 0>                             \
    void Name(Operands... operands) {                                                                        \
        if constexpr (option)                                                                                \
            Name(operands...);                                                                               \
        else                                                                                                 \
            Name<T, option>(operands...);                                                                    \
    }

namespace AscendC {

// clang-format off
ASCSIM_ADDRESSABLE(Abs) ASCSIM_ADDRESSABLE(Relu) ASCSIM_ADDRESSABLE(Not) ASCSIM_ADDRESSABLE(Exp)
ASCSIM_ADDRESSABLE(Ln) ASCSIM_ADDRESSABLE(Sqrt) ASCSIM_ADDRESSABLE(Rsqrt) ASCSIM_ADDRESSABLE(Reciprocal)
ASCSIM_ADDRESSABLE(Add) ASCSIM_ADDRESSABLE(Sub) ASCSIM_ADDRESSABLE(Mul) ASCSIM_ADDRESSABLE(Div)
ASCSIM_ADDRESSABLE(Max) ASCSIM_ADDRESSABLE(Min) ASCSIM_ADDRESSABLE(And) ASCSIM_ADDRESSABLE(Or)
ASCSIM_ADDRESSABLE(Adds) ASCSIM_ADDRESSABLE(Muls) ASCSIM_ADDRESSABLE(Maxs) ASCSIM_ADDRESSABLE(Mins)
ASCSIM_ADDRESSABLE(LeakyRelu) ASCSIM_ADDRESSABLE(Axpy)
// clang-format on

} // namespace AscendC
