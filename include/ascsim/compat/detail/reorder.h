/* Vector instructions that combine or rearrange lanes. */
#pragma once

#include "reorder_gather.h"
#include "reorder_reduce.h"
#include "reorder_sort.h"
#include "reorder_transpose.h"
