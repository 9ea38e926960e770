/* A kernel function's parameters as data, for callers that do not see its declaration. */
#pragma once

#include <ascsim/host.h>

#include "scalars.h"

namespace ascsim {

template <typename T> constexpr ascsim_parameter parameter_of() {
    if constexpr (std::is_pointer_v<T>)
        return {true, ASCSIM_NO_TYPE, sizeof(T)};
    else
        return {false, std::is_class_v<T> || std::is_union_v<T> ? class_dtype<T> : dtype_of<T>, sizeof(T)};
}

template <typename... Parameters> void call_with_values(void (*function)(), void *const *values) {
    struct InOrder {
        InOrder(void (*callee)(Parameters...), Parameters &...arguments) { callee(arguments...); }
    };
    InOrder{reinterpret_cast<void (*)(Parameters...)>(function),
            *static_cast<std::decay_t<Parameters> *>(*values++)...};
}

template <typename... Parameters> ascsim_signature signature(void (*function)(Parameters...)) {
    static constexpr ascsim_parameter parameters[] = {parameter_of<std::decay_t<Parameters>>()..., {}};
    return {parameters, sizeof...(Parameters), reinterpret_cast<void (*)()>(function),
            call_with_values<Parameters...>};
}

} // namespace ascsim
