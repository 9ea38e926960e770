/* The small functions of Ascend C's high-level API. All their operands are in UB, and start on a 32-byte
 * boundary.
 *
 * They give the mathematical result, computed in float and rounded once; a device's last bits may differ.
 * They need no scratch space. */
#ifndef ASCSIM_HIGH_LEVEL_H
#define ASCSIM_HIGH_LEVEL_H

#include <ascsim/reorder_reduce.h>
#include <ascsim/reorder_sort.h>
#include <ascsim/vector.h>

ASCSIM_BEGIN_API

typedef enum ascsim_function {
    /* Of one source. */
    ASCSIM_FLOOR,
    ASCSIM_CEIL,
    ASCSIM_ROUND, /* ties to even */
    ASCSIM_TRUNC,
    ASCSIM_FRAC,
    ASCSIM_SIGN,
    ASCSIM_LOG,
    ASCSIM_LOG2,
    ASCSIM_LOG10,
    ASCSIM_SIN,
    ASCSIM_COS,
    ASCSIM_TAN,
    ASCSIM_ASIN,
    ASCSIM_ACOS,
    ASCSIM_ATAN,
    ASCSIM_SINH,
    ASCSIM_COSH,
    ASCSIM_TANH,
    ASCSIM_ERF,
    ASCSIM_ERFC,
    ASCSIM_SIGMOID,
    ASCSIM_SILU,
    ASCSIM_GELU, /* the tanh form */
    /* Of two tensors, or of a tensor and a scalar. */
    ASCSIM_POWER,
    ASCSIM_XOR,
    ASCSIM_CLAMP_MIN,
    ASCSIM_CLAMP_MAX,
    ASCSIM_SWISH, /* a * sigmoid(a * b) */
    ASCSIM_FUNCTION_COUNT
} ascsim_function;

void ascsim_apply(ascsim_site at, ascsim_function function, ascsim_tensor dst, ascsim_tensor src,
                  int64_t count);
void ascsim_apply_binary(ascsim_site at, ascsim_function function, ascsim_tensor dst, ascsim_tensor src0,
                         ascsim_tensor src1, int64_t count);
void ascsim_apply_scalar(ascsim_site at, ascsim_function function, ascsim_tensor dst, ascsim_tensor src,
                         const ascsim_scalar *scalar, int64_t count);

/* SwiGLU: src0 * src1 * sigmoid(beta * src1). */
void ascsim_swiglu(ascsim_site at, ascsim_tensor dst, ascsim_tensor src0, ascsim_tensor src1, float beta,
                   int64_t count);

/* Arange: first, first + step, and so on. More than one block is continued to the end of its last block. */
void ascsim_arange(ascsim_site at, ascsim_tensor dst, ascsim_value first, ascsim_value step, int64_t count);

/* Broadcast, in one or two dimensions. Each size of the source is 1 or the destination's. */
void ascsim_broadcast_shape(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, int64_t rank, int64_t axis,
                            const uint32_t *dst_shape, const uint32_t *src_shape);

/* A matrix whose rows start `pitch` elements apart, which must be whole blocks. */
typedef struct ascsim_rows {
    int64_t rows, columns, pitch;
} ascsim_rows;

/* One result for each row: Sum, and ReduceSum and its kin with the pattern AR. Or for each column: RA. */
void ascsim_reduce_rows(ascsim_site at, ascsim_reduction reduction, ascsim_tensor dst, ascsim_tensor src,
                        ascsim_rows shape);
void ascsim_reduce_columns(ascsim_site at, ascsim_reduction reduction, ascsim_tensor dst, ascsim_tensor src,
                           ascsim_rows shape);

/* The pitch that pads a row to whole blocks. */
int64_t ascsim_padded_pitch(ascsim_dtype dtype, int64_t columns);

/* Ends the kernel on a product that sorts proposals: the calls below are implemented only for pairs. */
void ascsim_require_sorted_pairs(ascsim_site at);

/* GetSortLen and GetSortOffset: the elements that `records` sorted records fill. */
uint32_t ascsim_sorted_elements(ascsim_site at, ascsim_dtype dtype, uint32_t records);

/* Sort of 32 scores a repeat. With `fully`, the groups are merged into one, through `scratch`. */
void ascsim_sort(ascsim_site at, ascsim_tensor dst, ascsim_tensor scores, ascsim_tensor indexes,
                 ascsim_tensor scratch, int64_t repeats, bool fully);

/* Extract: the scores and the indexes of 32 pairs a repeat. */
void ascsim_sort_extract(ascsim_site at, ascsim_tensor scores, ascsim_tensor indexes, ascsim_tensor sorted,
                         int64_t repeats);

ASCSIM_END_API

#endif
