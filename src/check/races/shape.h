/* Sets of bytes in a normal form, which can be intersected exactly and joined. */
#ifndef CHECK_RACES_SHAPE_H
#define CHECK_RACES_SHAPE_H

#include "uop/region.h"

enum {
    SHAPES_PER_REGION = 8 * 16 /* every other byte of a masked region */
};

#define NO_BYTE UINT64_MAX

/* `run` bytes at `first` plus each combination of strides. Strides rise and exceed `run`; counts exceed 1. */
typedef struct shape {
    uint64_t first, end, run;
    uint32_t dims, count[UOP_DIMS];
    uint64_t stride[UOP_DIMS];
} shape;

static inline void shape_set_range(shape *s, uint64_t first, uint64_t bytes) {
    s->first = first;
    s->end = first + bytes;
    s->run = bytes;
    s->dims = 0;
}

/* The bytes of a region without a mask. */
void shape_set_region(shape *s, const region *r);

/* The bytes of a masked region. Returns how many shapes they take. */
int shapes_of_masked(const region *r, shape pieces[SHAPES_PER_REGION]);

bool shape_equal(const shape *a, const shape *b);

/* The lowest byte in both, or NO_BYTE. */
uint64_t shape_common_byte(const shape *a, const shape *b);

/* Each adds the bytes of `next` if it can, and otherwise changes nothing and returns false. To extend is to
 * continue the runs or the outer loop, at either end. To pair is to start a new loop over two equal shapes.
 */
bool shape_extend(shape *s, const shape *next);
bool shape_pair(shape *s, const shape *next);

#endif
