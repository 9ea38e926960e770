/* Routines: the OpenCL kernels that execute micro-operations. The first UOP_KIND_COUNT run each kind's plain
 * definition; the rest are tuned for common cases, and give the same bytes. */
#ifndef OPENCL_ROUTINE_H
#define OPENCL_ROUTINE_H

#include "backend/opencl/platform.h"
#include "uop/uop.h"

enum {
    ROUTINE_COUNT = UOP_KIND_COUNT,
    MAX_SLICES = 4096
};

typedef struct routine_choice {
    uint16_t routine;
    uint16_t slices; /* how many work-groups the operation can keep busy */
} routine_choice;

/* `bytes` is the size of the operation's largest region. */
routine_choice routine_choose(const uop *op, uint64_t bytes);

/* Whether `next` carries on the sum that `previous` left in operand 0, so that one task can do both. */
bool routine_continues(uint32_t routine, const uop *previous, const uop *next);

/* The size of the routine's work-groups. */
size_t routine_lanes(const processor *p, uint32_t routine);

/* The routine's source, to be freed. Its kernel is named `run`. */
char *routine_text(const processor *p, uint32_t routine);

#endif
