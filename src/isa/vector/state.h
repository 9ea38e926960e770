/* The per-core registers of the vector instructions. */
#ifndef ISA_VECTOR_STATE_H
#define ISA_VECTOR_STATE_H

#include "isa/register.h"

typedef enum mask_source {
    MASK_FROM_CALL,    /* an instruction's own mask, or a reset */
    MASK_BY_HAND,      /* SetVectorMask */
    MASK_LEFT_BY_COUNT /* it has served as a number of elements */
} mask_source;

/* The three things that the dequantisation register may hold. */
typedef enum deq_form {
    DEQ_HALF,
    DEQ_WORD,
    DEQ_TABLE
} deq_form;

/* CTRL after a reset. */
#define CTRL_DEFAULT UINT64_C(0x1000000000000008)

typedef enum ctrl_bit {
    CTRL_ATOMIC_TYPE = 6,
    CTRL_ATOMIC_OP = 9,
    CTRL_HIFLOAT8 = 45,
    CTRL_HF32 = 46,
    CTRL_HF32_TIES_TO_ZERO = 47,
    CTRL_KEEP_INFINITY = 48,
    CTRL_KEEP_FLOAT8_NAN = 50,
    CTRL_SATURATE_INTEGERS = 53,
    CTRL_COUNTER_MODE = 56,
    CTRL_WRAP_CASTS = 59,
    CTRL_GLOBAL_SATURATION = 60
} ctrl_bit;

typedef struct vector_state {
    uint64_t mask[2];
    register_origin mask_origin;
    mask_source mask_source;

    bool counter_mode;
    register_origin mode_origin;

    uint64_t ctrl; /* without the bits that other state stands for */

    /* While `compare_source.data` is set, the register's value is still at that place in UB. */
    uint64_t compare_mask[2];
    ascsim_tensor compare_source;
    register_origin compare_origin;

    deq_form deq_form;
    uint64_t deq_bits;
    ascsim_tensor deq_table;
    register_origin deq_origin;
} vector_state;

#endif
