/* The bytes that a micro-operation touches. Bounds checks, checkers and backends all work from these. */
#ifndef UOP_REGION_H
#define UOP_REGION_H

#include "uop/uop.h"

enum {
    ACCESS_READ = 1,
    ACCESS_WRITE = 2,
    UOP_MAX_REGIONS = 20
};

/* `run` bytes at `address` plus each combination of strides. Only the first `loops.dims` strides are set. */
typedef struct region {
    uint64_t address, run;
    uint8_t operand, access;
    /* If set, loop 0 has at most 8 steps, `run` is at most 32, and step i touches only the bytes in mask[i].
     * At least one bit is set. */
    bool masked;
    /* If set, the region is an upper bound: some of its bytes may not be touched. */
    bool approximate;
    uop_loops loops;
    int64_t stride[UOP_DIMS];
    uint32_t mask[8];
} region;

static inline region *region_start(region *r, const uop *op, int operand, int access, int64_t offset,
                                   uint64_t run) {
    r->address = op->address[operand] + (uint64_t)offset;
    r->run = run;
    r->operand = (uint8_t)operand;
    r->access = (uint8_t)access;
    r->masked = r->approximate = false;
    r->loops.dims = 0;
    return r;
}

/* Wraps the region in one more loop, of at least one step. */
static inline region *region_repeat(region *r, uint32_t count, int64_t stride) {
    r->loops.count[r->loops.dims] = count;
    r->stride[r->loops.dims++] = stride;
    return r;
}

static inline region *region_nest(region *r, const uop_loops *loops, const int64_t *stride) {
    for (uint32_t d = 0; d < loops->dims; d++)
        region_repeat(r, loops->count[d], stride[d]);
    return r;
}

/* The first byte and one past the last, relative to the region's address. */
typedef struct byte_span {
    int64_t first, end;
} byte_span;

byte_span region_span_of_loops(const region *r);

static inline byte_span region_span(const region *r) {
    return r->loops.dims || r->run >> 48 ? region_span_of_loops(r) : (byte_span){0, (int64_t)r->run};
}

/* Each kind fills at most UOP_MAX_REGIONS regions, none of them empty, and returns how many. */
#define KIND(name)                                                                                           \
    struct uop_##name;                                                                                       \
    int name##_footprint(const struct uop_##name *op, region *regions);
UOP_KINDS(KIND)
#undef KIND

static inline int uop_footprint(const uop *op, region *regions) {
    switch ((uop_kind)op->kind) {
#define KIND(name)                                                                                           \
    case UOP_##name:                                                                                         \
        return name##_footprint((const struct uop_##name *)op, regions);
        UOP_KINDS(KIND)
#undef KIND
    default:
        return 0;
    }
}

#endif
