/* Element-wise vector instructions. All their operands are in UB, and start on a 32-byte boundary.
 *
 * The operands' types say what is computed. Results are rounded to nearest even unless a mode is given, and
 * every NaN result has the same bits. In float, Exp and Ln are within 1 ULP and Rsqrt within 1.5. */
#ifndef ASCSIM_VECTOR_H
#define ASCSIM_VECTOR_H

#include <ascsim/vector_mask.h>

ASCSIM_BEGIN_API

typedef enum ascsim_op {
    /* Of one source. */
    ASCSIM_ABS,
    ASCSIM_NEG,
    ASCSIM_RELU,
    ASCSIM_EXP,
    ASCSIM_LN,
    ASCSIM_SQRT,
    ASCSIM_RSQRT,
    ASCSIM_RECIPROCAL,
    ASCSIM_NOT,
    /* Of two tensors, or of a tensor and a scalar: ASCSIM_ADD is Add and Adds. */
    ASCSIM_ADD,
    ASCSIM_SUB,
    ASCSIM_MUL,
    ASCSIM_DIV,
    ASCSIM_MAX,
    ASCSIM_MIN,
    ASCSIM_AND,
    ASCSIM_OR,
    ASCSIM_SHIFT_LEFT, /* it shifts into the sign bit, as the vendor's kernels expect and its page denies */
    ASCSIM_SHIFT_RIGHT,
    ASCSIM_LEAKY_RELU,  /* Prelu and LeakyRelu */
    ASCSIM_MUL_ADD_DST, /* a * b + dst: MulAddDst and Axpy */
    ASCSIM_MUL_CAST,    /* MulCast and MulsCast */
    /* Of a tensor and a scalar. */
    ASCSIM_SHIFT_RIGHT_ROUND, /* ShiftRight with roundEn */
    /* Of two tensors. */
    ASCSIM_FUSED_MUL_ADD, /* a * dst + b */
    ASCSIM_MUL_ADD_RELU,  /* the same, then Relu */
    ASCSIM_ADD_RELU,
    ASCSIM_SUB_RELU,
    ASCSIM_ADD_RELU_CAST,
    ASCSIM_SUB_RELU_CAST,
    ASCSIM_ADD_DEQ_RELU,
    ASCSIM_ABS_SUB,
    ASCSIM_EXP_SUB,
    ASCSIM_OP_COUNT,
    /* Add this to an operation for its FTZ_FALSE configuration. */
    ASCSIM_KEEP_SUBNORMALS = 64
} ascsim_op;

void ascsim_unary(ascsim_site at, ascsim_op op, ascsim_tensor dst, ascsim_tensor src,
                  const ascsim_walk *walk);
void ascsim_binary(ascsim_site at, ascsim_op op, ascsim_tensor dst, ascsim_tensor src0, ascsim_tensor src1,
                   const ascsim_walk *walk);

/* `scalar` has the type of `src`. */
void ascsim_binary_scalar(ascsim_site at, ascsim_op op, ascsim_tensor dst, ascsim_tensor src,
                          ascsim_value scalar, const ascsim_walk *walk);

/* The scalar of a flexible-scalar form: `value`, or the first element of `point` if `is_point`. */
typedef struct ascsim_scalar {
    ascsim_value value;
    ascsim_tensor point;
    bool is_point;
    bool comes_first; /* it is the left operand */
} ascsim_scalar;

void ascsim_binary_flexible(ascsim_site at, ascsim_op op, ascsim_tensor dst, ascsim_tensor src,
                            const ascsim_scalar *scalar, const ascsim_walk *walk);

/* Mull: the low and high words of each product. */
void ascsim_mul_wide(ascsim_site at, ascsim_tensor low, ascsim_tensor high, ascsim_tensor src0,
                     ascsim_tensor src1, int64_t count);

/* Duplicate, of a scalar or of the first element of `src`. A 4-bit type is filled, and counted, in bytes. */
void ascsim_duplicate(ascsim_site at, ascsim_tensor dst, ascsim_value scalar, const ascsim_walk *walk);
void ascsim_duplicate_first(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, const ascsim_walk *walk);

/* CreateVecIndex: first, first + 1, and so on. */
void ascsim_create_index(ascsim_site at, ascsim_tensor dst, ascsim_value first, const ascsim_walk *walk);

/* BilinearInterpolation. `mask` gives only the mask and the destination's block stride. */
typedef struct ascsim_bilinear {
    int64_t h_repeats, v_repeats;
    int64_t v_offset;      /* elements of the destination from one vertical repeat to the next */
    bool weight_per_block; /* repeatMode */
} ascsim_bilinear;

void ascsim_bilinear_interpolation(ascsim_site at, ascsim_tensor dst, ascsim_tensor src,
                                   ascsim_tensor offsets, ascsim_tensor weights, const ascsim_walk *mask,
                                   ascsim_bilinear shape);

/* Conversion. Cast from int32 to half applies the half scale and ignores `mode`. Cast to the same type rounds
 * to whole numbers, as Truncate does. */
void ascsim_cast(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_round mode,
                 const ascsim_walk *walk);
void ascsim_truncate(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_round mode,
                     const ascsim_walk *walk);

/* CastDequant. From int16, each block of the source fills the first or the second half of a block. */
void ascsim_cast_dequant(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, bool by_table,
                         bool second_half, const ascsim_walk *walk);

/* The three forms of SetDeqScale. The last writes 16 words to `table`. */
void ascsim_set_deq_scale_half(ascsim_site at, ascsim_value scale);
void ascsim_set_deq_scale(ascsim_site at, float scale, int64_t offset, bool to_signed);
void ascsim_set_deq_table(ascsim_site at, ascsim_tensor table, const float scales[16],
                          const int16_t offsets[16], const bool to_signed[16]);

/* One number as another type. Integers saturate. It also works outside a kernel. */
ascsim_value ascsim_value_cast(ascsim_value value, ascsim_dtype dtype, ascsim_round mode);

/* In the order of Ascend C's CMPMODE. */
typedef enum ascsim_comparison {
    ASCSIM_LT,
    ASCSIM_GT,
    ASCSIM_EQ,
    ASCSIM_LE,
    ASCSIM_GE,
    ASCSIM_NE
} ascsim_comparison;

/* Compare and Compares. The result bits follow one another whatever the destination's strides are. Most
 * products ignore the mask, and need a count of whole repeats. */
void ascsim_compare(ascsim_site at, ascsim_tensor dst, ascsim_tensor src0, ascsim_tensor src1,
                    ascsim_comparison comparison, const ascsim_walk *walk);
void ascsim_compare_scalar(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, const ascsim_scalar *scalar,
                           ascsim_comparison comparison, const ascsim_walk *walk);

/* One repeat of Compare into the 128-bit compare register, and the register's moves from and to UB. */
void ascsim_compare_to_register(ascsim_site at, ascsim_tensor src0, ascsim_tensor src1,
                                ascsim_comparison comparison, const ascsim_walk *walk);
void ascsim_get_compare_mask(ascsim_site at, ascsim_tensor dst);
void ascsim_set_compare_mask(ascsim_site at, ascsim_tensor src);

/* In the order of Ascend C's SELMODE. */
typedef enum ascsim_select_mode {
    ASCSIM_SELECT_SAME_BITS, /* every repeat uses the first repeat's bits */
    ASCSIM_SELECT_SCALAR,
    ASCSIM_SELECT_TENSORS
} ascsim_select_mode;

/* Select: the first source where the bit is set, else the second. */
void ascsim_select(ascsim_site at, ascsim_tensor dst, ascsim_tensor bits, ascsim_tensor src0,
                   ascsim_tensor src1, ascsim_select_mode mode, const ascsim_walk *walk);
void ascsim_select_scalar(ascsim_site at, ascsim_tensor dst, ascsim_tensor bits, ascsim_tensor src,
                          const ascsim_scalar *scalar, ascsim_select_mode mode, const ascsim_walk *walk);

/* Select with one operand in the compare register. By mode, the register holds the bits; the scalar, and then
 * `src1` holds the bits; or the address of the bits. */
void ascsim_select_by_register(ascsim_site at, ascsim_tensor dst, ascsim_tensor src0, ascsim_tensor src1,
                               ascsim_select_mode mode, const ascsim_walk *walk);

/* The control register, whole, and as SetCtrlSpr, GetCtrlSpr and ResetCtrlSpr see bits `first` to `last`. */
uint64_t ascsim_get_ctrl(ascsim_site at);
void ascsim_set_ctrl(ascsim_site at, uint64_t value);
int64_t ascsim_get_ctrl_bits(ascsim_site at, int first, int last);
void ascsim_set_ctrl_bits(ascsim_site at, int first, int last, int64_t value);
void ascsim_reset_ctrl_bits(ascsim_site at, int first, int last);

/* In the order of Ascend C's SaturationMode. */
typedef enum ascsim_saturation {
    ASCSIM_SATURATE_FLOAT,      /* results of 16 and 8 bits */
    ASCSIM_SATURATE_FLOAT8_NAN, /* NaN in a conversion to an 8-bit float */
    ASCSIM_SATURATE_INTEGER,    /* integer arithmetic */
    ASCSIM_SATURATE_CAST        /* conversion to an integer */
} ascsim_saturation;

void ascsim_set_saturation(ascsim_site at, ascsim_saturation which, bool on);
bool ascsim_get_saturation(ascsim_site at, ascsim_saturation which);

ASCSIM_END_API

#endif
