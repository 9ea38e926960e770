/* Tiling data, tiling keys and kernel types. ascsim-cc reads and removes the __ascsim_ markers. */
#pragma once

#include <ascsim/host.h>

#include "base.h"

// clang-format off
enum KernelMetaType : uint8_t {
    KERNEL_TYPE_AIV_ONLY, KERNEL_TYPE_AIC_ONLY, KERNEL_TYPE_MIX_AIV_1_0, KERNEL_TYPE_MIX_AIC_1_0,
    KERNEL_TYPE_MIX_AIC_1_1, KERNEL_TYPE_MIX_AIC_1_2, KERNEL_TYPE_AICORE, KERNEL_TYPE_VECTORCORE,
    KERNEL_TYPE_MIX_AICORE, KERNEL_TYPE_MIX_VECTOR_CORE, KERNEL_TYPE_MAX
};
// clang-format on

#define KERNEL_TASK_TYPE_DEFAULT(type) __ascsim_task_type(type)
#define KERNEL_TASK_TYPE(key, type) __ascsim_task_type(type, TILING_KEY_VAR == (key))

/* With --tiling-key the key is a constant, as it is in the vendor's build. */
#ifdef TILING_KEY_VAR
#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))
#else
#define TILING_KEY_VAR ascsim_tiling_key()
#define TILING_KEY_IS(key) (ascsim_tiling_key_is(key))
#endif
#define TILING_KEY_LIST(first, second) (TILING_KEY_IS(first) || TILING_KEY_IS(second))

#define REGISTER_TILING_DEFAULT(...) __ascsim_tiling(__VA_ARGS__)
#define REGISTER_TILING_FOR_TILINGKEY(condition, ...) __ascsim_keyed_tiling(condition, __VA_ARGS__)
#define REGISTER_NONE_TILING

/* Hints to the vendor's build, which change no result. */
#define ENABLE_DETERMINISTIC()
#define ENABLE_FEATURE_FOR_COMPILE(feature, value)
#define ENABLE_FEATURE_FOR_TILING(condition, value)

namespace ascsim {

template <typename T> using Plain = std::remove_cv_t<T>;

/* The COPY_TILING_ macros take a member, or a pointer to one. */
template <typename Source> const void *tiling_source(const Source &source) {
    if constexpr (std::is_pointer_v<Source>)
        return source;
    else
        return &source;
}

} // namespace ascsim

#define ASCSIM_TILING(type, name, tiling, offset)                                                            \
    ::ascsim::Plain<type> name;                                                                              \
    ::ascsim_read_tiling(ASCSIM_HERE, &name, tiling, offset, sizeof name);
#define GET_TILING_DATA_WITH_STRUCT(type, name, tiling) ASCSIM_TILING(type, name, tiling, 0)
#define GET_TILING_DATA(name, tiling) ASCSIM_TILING(__ascsim_tiling_type(TILING_KEY_VAR), name, tiling, 0)
#define GET_TILING_DATA_MEMBER(type, member, name, tiling)                                                   \
    ASCSIM_TILING(decltype(static_cast<type *>(nullptr)->member), name, tiling, offsetof(type, member))
#define GET_TILING_DATA_PTR_WITH_STRUCT(type, name, tiling)                                                  \
    ASCSIM_TILING(type, name##_ascsim_copy, tiling, 0) auto *name = &name##_ascsim_copy;

#define ASCSIM_TILING_COPY(type, source, name)                                                               \
    ::ascsim::Plain<type> name##_ascsim_copy;                                                                \
    __builtin_memcpy((void *)&name##_ascsim_copy, ::ascsim::tiling_source(source),                           \
                     sizeof name##_ascsim_copy);                                                             \
    auto *name = &name##_ascsim_copy;
#define COPY_TILING_WITH_STRUCT(type, source, name) ASCSIM_TILING_COPY(type, source, name)
#define COPY_TILING_WITH_ARRAY(type, count, source, name) ASCSIM_TILING_COPY(type[count], source, name)
