/* Routines: the OpenCL kernels that execute micro-operations. The first UOP_KIND_COUNT run each kind's plain
 * definition; the rest are tuned for common cases, and give the same bytes. */
#ifndef OPENCL_ROUTINE_H
#define OPENCL_ROUTINE_H

#include "backend/opencl/platform.h"
#include "uop/uop.h"

/* The source and result types that have a tuned map. */
#define MAP_TYPES(PAIR, argument)                                                                            \
    PAIR(argument, HALF, HALF)                                                                               \
    PAIR(argument, FLOAT, FLOAT)                                                                             \
    PAIR(argument, HALF, FLOAT)                                                                              \
    PAIR(argument, FLOAT, HALF) PAIR(argument, BFLOAT16, FLOAT) PAIR(argument, FLOAT, BFLOAT16)
#define TUNED_MAP(TUNED, type, result)                                                                       \
    TUNED(map_##type##_##result, map, "#define TYPE ASCSIM_" #type "\n#define RESULT ASCSIM_" #result)

/* TUNED(name, kind, definitions): kernels/KIND.cl, compiled after the definitions. */
#define TUNED_ROUTINES(TUNED)                                                                                \
    TUNED(copy, copy, "")                                                                                    \
    TUNED(fill, fill, "")                                                                                    \
    TUNED(pixels, img2col, "")                                                                               \
    TUNED(transpose16, fractal_transpose, "")                                                                \
    MAP_TYPES(TUNED_MAP, TUNED)                                                                              \
    TUNED(total, reduce, "")                                                                                 \
    TUNED(product8, mmad, "#define BITS 8")                                                                  \
    TUNED(product16, mmad, "#define BITS 16")                                                                \
    TUNED(wide_product16, mmad, "#define BITS 16\n#define WIDE")                                             \
    TUNED(product32, mmad, "#define BITS 32")

enum {
    LAST_PLAIN_ROUTINE = UOP_KIND_COUNT - 1,
#define TUNED(name, kind, definitions) ROUTINE_##name,
    TUNED_ROUTINES(TUNED)
#undef TUNED
    ROUTINE_COUNT
};

enum {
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
