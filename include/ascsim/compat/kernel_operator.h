/* Ascend C's basic API, as types and overloads that forward to ascsim's C API. */
#ifndef ASCSIM_COMPAT_KERNEL_OPERATOR_H
#define ASCSIM_COMPAT_KERNEL_OPERATOR_H

#include "detail/cube.h"
#include "detail/high_level.h"
#include "detail/load3d.h"
#include "detail/move.h"
#include "detail/reorder.h"
#include "detail/system.h"
#include "detail/toolchain.h"
#include "detail/vector.h"

#endif
