/* How a batch reaches a kernel. Valid C and OpenCL C.
 *
 * A batch holds records, each preceded by a task_link, and then a table of their offsets. One enqueued kernel
 * takes a run of that table, and gives each task `slices` work-groups of LANES work-items. */
#ifndef OPENCL_KERNELS_TASK_H
#define OPENCL_KERNELS_TASK_H

#include "uop/uop.h"

typedef struct task_link {
    uint64_t next; /* the distance in bytes to the record that continues this one; 0 for none */
} task_link;

#ifdef __OPENCL_VERSION__
#define ROUTINE                                                                                              \
    __kernel __attribute__((reqd_work_group_size(LANES, 1, 1))) void run(                                    \
        __global uchar *memory, __global const uchar *batch, uint first, uint slices)
#define THIS_TASK                                                                                            \
    ((__global const RECORD *)(batch +                                                                       \
                               ((__global const uint *)batch)[first + (uint)get_group_id(0) / slices]))
#define THIS_SLICE ((uint)get_group_id(0) % slices)
#define THIS_LANE (THIS_SLICE * LANES + (uint)get_local_id(0))
#endif

#endif
