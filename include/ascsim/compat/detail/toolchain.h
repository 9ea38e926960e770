/* What the vendor's build gives to the kernel of an operator. */
#pragma once

#include "../kernel_tiling/kernel_tiling.h"
#include "toolchain_addresses.h"
#include "toolchain_internals.h"
#include "toolchain_signature.h"
#include "toolchain_tiling.h"
#include "toolchain_types.h"

#ifdef ASCSIM_HOST_CODE
#include "toolchain_standard.h"
#endif

/* Sources open these without using them. ascsim-cc explains any use as not implemented. */
namespace matmul {
using namespace AscendC;
}
namespace matmul_tiling {}
