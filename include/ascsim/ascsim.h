/* The whole public API of ascsim. */
#ifndef ASCSIM_ASCSIM_H
#define ASCSIM_ASCSIM_H

#include <ascsim/array.h>
#include <ascsim/cube.h>
#include <ascsim/device.h>
#include <ascsim/diagnostics.h>
#include <ascsim/high_level.h>
#include <ascsim/kernel.h>
#include <ascsim/load3d.h>
#include <ascsim/move.h>
#include <ascsim/move_native.h>
#include <ascsim/opencl.h>
#include <ascsim/ops.h>
#include <ascsim/probe.h>
#include <ascsim/reorder.h>
#include <ascsim/sync.h>
#include <ascsim/vector.h>

#endif
