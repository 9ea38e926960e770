/* Reductions.
 *
 * A sum adds neighbours as a binary tree, rounding at each step; an element outside the mask counts as 0.
 * A maximum or minimum is the first of the extreme elements, and NaN beats every number. */
#ifndef ASCSIM_REORDER_REDUCE_H
#define ASCSIM_REORDER_REDUCE_H

#include <ascsim/vector_mask.h>

ASCSIM_BEGIN_API

typedef enum ascsim_reduction {
    ASCSIM_REDUCE_SUM,
    ASCSIM_REDUCE_MAX,
    ASCSIM_REDUCE_MIN
} ascsim_reduction;

/* ReduceOrder. An index is an unsigned integer as wide as the value, or of 32 bits when on its own. */
typedef enum ascsim_reduce_order {
    ASCSIM_VALUE_INDEX,
    ASCSIM_INDEX_VALUE,
    ASCSIM_ONLY_VALUE,
    ASCSIM_ONLY_INDEX
} ascsim_reduce_order;

/* ReducePairElem, ReduceDataBlock and ReduceRepeat: one result for each two elements, each block or each
 * repeat. The destination's repeat stride counts in the results of one repeat, and it has no block stride.
 * A sum ignores `order`. */
void ascsim_reduce_pairs(ascsim_site at, ascsim_reduction reduction, ascsim_tensor dst, ascsim_tensor src,
                         const ascsim_walk *walk);
void ascsim_reduce_blocks(ascsim_site at, ascsim_reduction reduction, ascsim_tensor dst, ascsim_tensor src,
                          const ascsim_walk *walk);
void ascsim_reduce_repeats(ascsim_site at, ascsim_reduction reduction, ascsim_tensor dst, ascsim_tensor src,
                           const ascsim_walk *walk, ascsim_reduce_order order);

/* ReduceSum, ReduceMax and ReduceMin: one result in all. With `with_index`, the place of an extremum in `src`
 * follows its value. What the product uses of `scratch` is undefined afterwards; it may overlap both. */
void ascsim_reduce_all(ascsim_site at, ascsim_reduction reduction, ascsim_tensor dst, ascsim_tensor src,
                       ascsim_tensor scratch, const ascsim_walk *walk, bool with_index);

/* GetReduceRepeatSumSpr: the result of the last ReduceSum of a count. ASCSIM_NO_TYPE takes the type it had.
 */
ascsim_value ascsim_last_sum(ascsim_site at, ascsim_dtype dtype);

/* GetReduceRepeatMaxMinSpr: the extremum over all repeats of the last ReduceRepeat, ReduceMax or ReduceMin.
 * `index` may be NULL. */
ascsim_value ascsim_last_extremum(ascsim_site at, ascsim_dtype dtype, uint32_t *index);

ASCSIM_END_API

#endif
