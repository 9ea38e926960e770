/* ACLRT_LAUNCH_KERNEL. Each generated aclrtlaunch_NAME.h is this and ASCSIM_LAUNCHER(NAME). */
#pragma once

#include "../acl/acl.h"

#include <type_traits>

namespace ascsim {

template <typename T> ascsim_argument argument_of(const T &value) {
    ascsim_argument argument = {};
    if constexpr (std::is_floating_point_v<T>)
        argument.number = ascsim_value_of(ASCSIM_DOUBLE, value);
    else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>)
        argument.number = {std::is_unsigned_v<T> ? ASCSIM_UINT64 : ASCSIM_INT64,
                           static_cast<uint64_t>(value)};
    else if constexpr (std::is_convertible_v<T, const void *>)
        argument.pointer = value;
    else
        argument = {{}, &value, sizeof value};
    return argument;
}

struct Launcher {
    void (*describe)(ascsim_signature *);
    ascsim_site site;

    template <typename... Arguments>
    uint32_t operator()(uint32_t blocks, aclrtStream, const Arguments &...values) const {
        ascsim_signature kernel;
        describe(&kernel);
        const ascsim_argument arguments[] = {argument_of(values)..., {}};
        return ascsim_acl_status(ascsim_host_call(site, &kernel, blocks, arguments, sizeof...(values)));
    }
};

} // namespace ascsim

#define ASCSIM_LAUNCHER(name)                                                                                \
    extern "C" void ascsim_signature_of_##name(ascsim_signature *);                                          \
    constexpr ascsim::Launcher aclrtlaunch_##name = {ascsim_signature_of_##name, {__FILE__, __LINE__}};
#define ACLRT_LAUNCH_KERNEL(name) (ascsim::Launcher{aclrtlaunch_##name.describe, ASCSIM_HERE})
