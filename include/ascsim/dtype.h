/* Element types and rounding modes. This header is also valid OpenCL C. */
#ifndef ASCSIM_DTYPE_H
#define ASCSIM_DTYPE_H

/* Four-bit types pack two elements in a byte, the first in the low nibble. */
typedef enum ascsim_dtype {
    ASCSIM_NO_TYPE,
    ASCSIM_BOOL,
    ASCSIM_INT4,
    ASCSIM_INT8,
    ASCSIM_UINT8,
    ASCSIM_INT16,
    ASCSIM_UINT16,
    ASCSIM_INT32,
    ASCSIM_UINT32,
    ASCSIM_INT64,
    ASCSIM_UINT64,
    ASCSIM_HALF,
    ASCSIM_BFLOAT16,
    ASCSIM_FLOAT,
    ASCSIM_DOUBLE,
    ASCSIM_HIFLOAT8,
    ASCSIM_FP8_E5M2,
    ASCSIM_FP8_E4M3FN,
    ASCSIM_FP8_E8M0,
    ASCSIM_FP4_E2M1,
    ASCSIM_FP4_E1M2,
    ASCSIM_COMPLEX32,
    ASCSIM_COMPLEX64,
    ASCSIM_DTYPE_COUNT
} ascsim_dtype;

/* In the order of Ascend C's RoundMode. */
typedef enum ascsim_round {
    ASCSIM_ROUND_NONE,  /* as RINT where the result is inexact */
    ASCSIM_ROUND_RINT,  /* nearest, ties to even */
    ASCSIM_ROUND_FLOOR, /* towards minus infinity */
    ASCSIM_ROUND_CEIL,  /* towards plus infinity */
    ASCSIM_ROUND_AWAY,  /* nearest, ties away from zero (CAST_ROUND) */
    ASCSIM_ROUND_TRUNC, /* towards zero */
    ASCSIM_ROUND_ODD,   /* to the odd neighbour when inexact */
    ASCSIM_ROUND_HYBRID,
    ASCSIM_ROUND_COUNT
} ascsim_round;

/* The width of one element, or 0 for ASCSIM_NO_TYPE. */
static inline unsigned ascsim_dtype_bits(ascsim_dtype dtype) {
    switch (dtype) {
    case ASCSIM_INT4:
    case ASCSIM_FP4_E2M1:
    case ASCSIM_FP4_E1M2:
        return 4;
    case ASCSIM_BOOL:
    case ASCSIM_INT8:
    case ASCSIM_UINT8:
    case ASCSIM_HIFLOAT8:
    case ASCSIM_FP8_E5M2:
    case ASCSIM_FP8_E4M3FN:
    case ASCSIM_FP8_E8M0:
        return 8;
    case ASCSIM_INT16:
    case ASCSIM_UINT16:
    case ASCSIM_HALF:
    case ASCSIM_BFLOAT16:
        return 16;
    case ASCSIM_INT32:
    case ASCSIM_UINT32:
    case ASCSIM_FLOAT:
    case ASCSIM_COMPLEX32:
        return 32;
    case ASCSIM_INT64:
    case ASCSIM_UINT64:
    case ASCSIM_DOUBLE:
    case ASCSIM_COMPLEX64:
        return 64;
    default:
        return 0;
    }
}

static inline int ascsim_dtype_is_integer(ascsim_dtype dtype) {
    return dtype >= ASCSIM_BOOL && dtype <= ASCSIM_UINT64;
}

/* True for the integer types that have a sign. */
static inline int ascsim_dtype_is_signed(ascsim_dtype dtype) {
    return dtype == ASCSIM_INT4 || dtype == ASCSIM_INT8 || dtype == ASCSIM_INT16 || dtype == ASCSIM_INT32 ||
           dtype == ASCSIM_INT64;
}

#endif
