#pragma once

#include "../../c_api/asc_simd.h"
#include "../../kernel_operator.h"
