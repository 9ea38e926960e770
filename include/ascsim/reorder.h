/* Vector instructions that combine or rearrange lanes. Every operand is in UB. */
#ifndef ASCSIM_REORDER_H
#define ASCSIM_REORDER_H

#include <ascsim/reorder_gather.h>
#include <ascsim/reorder_reduce.h>
#include <ascsim/reorder_sort.h>
#include <ascsim/reorder_transpose.h>

#endif
