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

enum {
    /* A work-group of the matrix product computes this much of C at a time, tall or wide. */
    PRODUCT_LONG_SIDE = 128,
    PRODUCT_SHORT_SIDE = 64,
    PRODUCT_LANES = 128,

    REDUCE_REPEATS = 512 /* the most that the tuned reduction takes */
};

#ifdef __OPENCL_VERSION__
/* Unrolling keeps arrays in a GPU's registers. On a CPU it would mainly cost compile time. */
#if ON_CPU
#define UNROLLED _Pragma("nounroll") for
#else
#define UNROLLED _Pragma("unroll") for
#endif

#define ROUTINE                                                                                              \
    __kernel __attribute__((reqd_work_group_size(LANES, 1, 1))) void run(                                    \
        __global uchar *memory, __global const uchar *batch, uint first, uint slices)
#define THIS_TASK                                                                                            \
    ((__global const RECORD *)(batch +                                                                       \
                               ((__global const uint *)batch)[first + (uint)get_group_id(0) / slices]))
#define THIS_SLICE ((uint)get_group_id(0) % slices)
#define THIS_LANE (THIS_SLICE * LANES + (uint)get_local_id(0))

/* This work-item's part of `total` steps, fewer than 2^31. Each slice takes consecutive ones. */
#define FOR_EACH_STEP(index, total)                                                                          \
    for (uint all = (total), share = ((all - 1) / (slices * LANES) + 1) * LANES,                             \
              index = THIS_SLICE * share + (uint)get_local_id(0), end = min(all, (THIS_SLICE + 1) * share);  \
         index < end; index += LANES)
#endif

#endif
