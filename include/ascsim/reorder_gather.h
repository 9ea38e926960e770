/* Instructions that pick, place or repeat elements. */
#ifndef ASCSIM_REORDER_GATHER_H
#define ASCSIM_REORDER_GATHER_H

#include <ascsim/vector_mask.h>

ASCSIM_BEGIN_API

/* Gather: element i of `dst` comes from byte base + offsets[i] of `src`. Only the destination has strides. */
void ascsim_gather(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_tensor offsets, uint32_t base,
                   const ascsim_walk *walk);

/* Scatter: element i of `src` goes to byte base + offsets[i] of `dst`. Only the source has strides. */
void ascsim_scatter(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_tensor offsets,
                    uint32_t base, const ascsim_walk *walk);

/* Gatherb: block i of `dst` comes from byte offsets[i] of `src`, eight blocks a repeat. */
void ascsim_gather_blocks(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_tensor offsets,
                          int64_t repeats, ascsim_strides dst_strides);

/* Brcb: block i of `dst` repeats element i of `src`, eight blocks a repeat. Ascend C's call also resets the
 * mask register, and the vendor's C API does not. */
void ascsim_broadcast_blocks(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, int64_t repeats,
                             ascsim_strides dst_strides, bool reset_mask);

/* Copy. In counter mode the mask counts the elements of each repeat, which may be more than eight blocks. */
void ascsim_masked_copy(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, const ascsim_walk *walk);

typedef enum ascsim_padding_mode {
    ASCSIM_PAD_EDGE,    /* aaa|abc */
    ASCSIM_PAD_MIRROR,  /* cba|abc */
    ASCSIM_PAD_REFLECT, /* 0cb|abc */
} ascsim_padding_mode;

/* VectorPadding: each block of `dst` is what would pad that block of `src` on the left, or on the right.
 * `mode` is an ascsim_padding_mode. */
void ascsim_vector_padding(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, int mode, bool right,
                           const ascsim_walk *walk);

/* Interleave: the elements of the sources take turns, filling `dst0` and then `dst1`. Each operand has
 * `count` elements. */
void ascsim_interleave(ascsim_site at, ascsim_tensor dst0, ascsim_tensor dst1, ascsim_tensor src0,
                       ascsim_tensor src1, int64_t count);

/* DeInterleave, which undoes it; and its form with one source of `count` elements. */
void ascsim_deinterleave(ascsim_site at, ascsim_tensor dst0, ascsim_tensor dst1, ascsim_tensor src0,
                         ascsim_tensor src1, int64_t count);
void ascsim_deinterleave_one(ascsim_site at, ascsim_tensor dst0, ascsim_tensor dst1, ascsim_tensor src,
                             int64_t count);

typedef enum ascsim_gather_mask_mode {
    ASCSIM_GATHER_REPEATS,    /* 256 bytes a repeat */
    ASCSIM_GATHER_COUNTED,    /* `count` elements a repeat or, on some products, in all */
    ASCSIM_GATHER_BY_REGISTER /* one of those, as the mask mode and the mask register say */
} ascsim_gather_mask_mode;

typedef struct ascsim_gather_mask_params {
    ascsim_gather_mask_mode mode;
    int64_t count, repeats;
    ascsim_strides src_strides;
    int64_t pattern_stride; /* from one repeat's pattern to the next, in blocks */
} ascsim_gather_mask_params;

/* GatherMask: packs the elements whose bit is set in `pattern`, and returns how many. */
uint64_t ascsim_gather_mask(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_tensor pattern,
                            ascsim_gather_mask_params params);

/* The same with a built-in pattern: 1 and 2 keep one element in two, 3 to 6 one in four, and 7 all. */
uint64_t ascsim_gather_mask_builtin(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, int64_t pattern,
                                    ascsim_gather_mask_params params);

/* How many elements the last GatherMask kept. */
uint64_t ascsim_last_kept_count(ascsim_site at);

/* GetSpr<AR> and ClearSpr<AR>: how many bytes it kept. */
uint64_t ascsim_kept_bytes(ascsim_site at);
void ascsim_clear_kept_bytes(ascsim_site at);

ASCSIM_END_API

#endif
