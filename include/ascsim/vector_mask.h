/* Which elements a vector instruction touches, and the mask register.
 *
 * An instruction works in repeats. One repeat covers 256 bytes of its widest operand, as 8 blocks of 32
 * bytes, and as many elements of the others. */
#ifndef ASCSIM_VECTOR_MASK_H
#define ASCSIM_VECTOR_MASK_H

#include <ascsim/kernel.h>

ASCSIM_BEGIN_API

typedef enum ascsim_walk_form {
    ASCSIM_WALK_COUNT,          /* the first mask[0] elements of each operand; no repeats or strides */
    ASCSIM_WALK_FIRST,          /* the first mask[0] elements of each repeat */
    ASCSIM_WALK_BITS,           /* element i of each repeat if bit i of mask is set */
    ASCSIM_WALK_REGISTER,       /* as the mask register says (isSetMask = false) */
    ASCSIM_WALK_COUNT_REGISTER, /* the count form with isSetMask = false */
    ASCSIM_WALK_COUNT_KEPT /* the count form of the vendor's C API, which leaves the count in the register */
} ascsim_walk_form;

/* From one block of a repeat to the next, and from one repeat to the next, in blocks of 32 bytes. */
typedef struct ascsim_strides {
    int64_t block, repeat;
} ascsim_strides;

/* After ascsim_set_mask_count, the mask is the total number of elements, and `repeats` is ignored. */
typedef struct ascsim_walk {
    ascsim_walk_form form;
    uint64_t mask[2];
    int64_t repeats;
    ascsim_strides strides[3]; /* the destination, then the sources in order */
    bool long_strides;         /* repeat strides may pass 255, as in the vendor's C API */
} ascsim_walk;

/* The count form, as an argument in C: ascsim_binary(ASCSIM_HERE, ASCSIM_ADD, dst, a, b, ASCSIM_COUNT(n)). */
#define ASCSIM_COUNT(elements)                                                                               \
    (&(const ascsim_walk){.form = ASCSIM_WALK_COUNT, .mask = {(uint64_t)(elements)}})

/* SetVectorMask(maskHigh, maskLow). In counter mode `low` is the count. */
void ascsim_set_vector_mask(ascsim_site at, uint64_t high, uint64_t low);

/* SetVectorMask(len) for normal mode: the first `elements` elements of each repeat. */
void ascsim_set_vector_mask_first(ascsim_site at, ascsim_dtype dtype, int64_t elements);

void ascsim_reset_mask(ascsim_site at);
void ascsim_set_mask_count(ascsim_site at);
void ascsim_set_mask_norm(ascsim_site at);

ASCSIM_END_API

#endif
