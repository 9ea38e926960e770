/* Element-wise vector instructions. */
#pragma once

#include "vector_mask.h"
