/* What nearly every kernel's source includes. With a cache, ascsim-cc first tries the source after these,
 * precompiled; if that draws any message, it compiles the source on its own. */
#pragma once

#include "toolchain_standard.h"

#include <fstream>
#include <iterator>

#include "../acl/acl.h"
#include "../kernel_operator.h"
#include "toolchain_launch.h"

namespace ascsim_prelude_end {}
