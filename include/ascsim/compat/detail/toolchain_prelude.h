/* What nearly every kernel's source includes. With a cache, ascsim-cc first tries the source after these,
 * precompiled; if that draws any message, it compiles the source on its own. */
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <iostream>
#include <iterator>
#include <string>
#include <vector>

#include "../acl/acl.h"
#include "../kernel_operator.h"
#include "toolchain_launch.h"

namespace ascsim_prelude_end {}
