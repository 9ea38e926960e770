/* Kernels often load a tile one row at a time. One record for all the rows costs far less to plan and send.
 */
#ifndef OPENCL_MERGE_H
#define OPENCL_MERGE_H

#include "uop/uop.h"

/* Makes `next` one more step of an outer loop of `last`, if it is the same move at the right distance.
 * `last` already stands for `members` records. The caller knows that the steps are independent. */
bool merge_records(uop *last, uint32_t members, const uop *next);

#endif
