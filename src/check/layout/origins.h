/* Where the bytes of L1 came from. A copy that cuts the rows of a matrix into blocks, as ND2NZ does, shows
 * which fractals of L1 are neighbours in that matrix. */
#ifndef CHECK_LAYOUT_ORIGINS_H
#define CHECK_LAYOUT_ORIGINS_H

#include "uop/kinds/copy.h"
#include "uop/region.h"

enum {
    REMEMBERED_WRITES = 64
};

typedef struct l1_write {
    uint64_t first, end;
    uop_copy copy; /* its run is 0 unless the write is a copy from global memory */
} l1_write;

/* The latest writes to one L1. Its `count` of all writes so far serves as a clock. */
typedef struct l1_history {
    l1_write writes[REMEMBERED_WRITES];
    uint64_t count;
} l1_history;

/* `copy` is NULL if the bytes are not from global memory. */
void origins_record(l1_history *history, const region *written, const uop_copy *copy);

/* The address in global memory of what `address` held at `time`, or 0 if that is not known. */
uint64_t origins_find(const l1_history *history, uint64_t address, uint64_t time);

#endif
