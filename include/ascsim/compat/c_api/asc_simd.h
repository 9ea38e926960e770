/* The vendor's C API, as functions that forward to ascsim's. */
#pragma once

#include "detail/cube.h"
#include "detail/load3d.h"
#include "detail/move.h"
#include "detail/reorder.h"
#include "detail/system.h"
#include "detail/vector.h"
