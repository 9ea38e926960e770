/* Launching a kernel as the vendor's CPU debug library does. */
#pragma once

#include "detail/toolchain_launch.h"
#include "kernel_operator.h"

enum class KernelMode {
    MIX_MODE,
    AIC_MODE,
    AIV_MODE,
    MIX_AIC_1_1
};

namespace AscendC {

using ::KernelMode;

inline void *GmAlloc(size_t bytes, ASCSIM_AT) {
    void *memory = nullptr;
    ascsim_host_allocate(at, ASCSIM_MEMORY_SHARED, bytes ? bytes : 1, &memory);
    return memory;
}

inline void GmFree(void *memory, ASCSIM_AT) {
    ascsim_host_release(at, ASCSIM_MEMORY_SHARED, memory);
}

inline void SetKernelMode(KernelMode mode) {
    constexpr ascsim_kernel_type types[] = {ASCSIM_KERNEL_MIX_1_2, ASCSIM_KERNEL_CUBE, ASCSIM_KERNEL_VECTOR,
                                            ASCSIM_KERNEL_MIX_1_1};
    ascsim_host_set_kernel_type(types[static_cast<int>(mode)]);
}

} // namespace AscendC

#define ICPU_SET_TILING_KEY(key) ::ascsim_host_set_tiling_key(key)
#define ICPU_RUN_KF(kernel, blocks, ...) (::ascsim::Launch(ASCSIM_HERE, blocks), kernel(__VA_ARGS__))
