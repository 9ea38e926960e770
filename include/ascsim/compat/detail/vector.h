/* Element-wise vector instructions. */
#pragma once

#include "vector_arithmetic.h"
#include "vector_cast.h"
#include "vector_compare.h"
#include "vector_control.h"
#include "vector_fill.h"
#include "vector_operators.h"
