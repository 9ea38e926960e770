/* Micro-operations: the plain records that every instruction is lowered to. Valid C and OpenCL C.
 *
 * A kind NAME lives in kinds/NAME.h as `uop_NAME`, a struct that starts with a `uop`, and `NAME_run`, which
 * defines its result. kinds/NAME.c has `NAME_footprint`. Records hold fixed-width integers only, so that they
 * have the same layout on every backend. */
#ifndef UOP_UOP_H
#define UOP_UOP_H

#include "numeric/portable.h"
#include "uop_kind_list.h"

typedef enum uop_kind {
#define KIND(name) UOP_##name,
    UOP_KINDS(KIND)
#undef KIND
    UOP_KIND_COUNT
} uop_kind;

enum {
    UOP_OPERANDS = 6,
    UOP_DIMS = 5
};

enum {
    UOP_SERIAL = 1, /* its steps depend on one another, so one lane must do them all, in order */
    UOP_ATOMIC = 2, /* it combines its result with what the destination holds, atomically between cores */
    /* Hints from isa_issue, which change no result: the memory is too large to be found, or kept, in a cache.
     */
    UOP_FAR_READ = 4,
    UOP_FAR_WRITE = 8,
    UOP_HINTS = UOP_FAR_READ | UOP_FAR_WRITE
};

typedef struct uop {
    uint16_t kind, flags;
    uint32_t size; /* of the whole record, a multiple of 8 */
    /* Where each operand starts, as an offset into the device's one memory. Operand 0 is the destination.
     * Lowering code leaves here a byte offset from the operand's tensor; isa_issue adds the rest. */
    uint64_t address[UOP_OPERANDS];
} uop;

#define UOP_HEAD(name)                                                                                       \
    { .kind = UOP_##name, .size = sizeof(uop_##name) }

/* A `_run` function does the share of `lane` out of `lanes`. Lanes run in any order and cannot wait for one
 * another. The CPU's plain path is lane 0 of 1. */
#define FOR_EACH_LANE(index, total) for (uint64_t index = lane; index < (uint64_t)(total); index += lanes)

/* Nested loops, innermost first. */
typedef struct uop_loops {
    uint32_t dims;
    uint32_t count[UOP_DIMS];
} uop_loops;

static inline uint64_t loops_total(const uop_loops *loops) {
    uint64_t total = 1;
    for (uint32_t d = 0; d < loops->dims; d++)
        total *= loops->count[d];
    return total;
}

/* The byte offset of iteration `index`. */
static inline int64_t loops_offset(const uop_loops *loops, const int64_t *stride, uint64_t index) {
    int64_t offset = 0;
    for (uint32_t d = 0; d < loops->dims; d++) {
        offset += (int64_t)(index % loops->count[d]) * stride[d];
        index /= loops->count[d];
    }
    return offset;
}

#endif
