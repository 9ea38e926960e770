/* The per-core registers of the cube instructions. */
#ifndef ISA_CUBE_STATE_H
#define ISA_CUBE_STATE_H

#include "isa/register.h"

#include <ascsim/cube_store.h>

typedef enum fixpipe_register {
    FIXPIPE_MATRICES,
    FIXPIPE_ROW_STRIDE,
    FIXPIPE_SCALE,
    FIXPIPE_SLOPE,
    FIXPIPE_CONFIG,
    FIXPIPE_CLIP,
    FIXPIPE_ADDEND,
    FIXPIPE_REGISTER_COUNT
} fixpipe_register;

/* A kernel inherits none of these. */
typedef struct cube_state {
    bool hf32, hf32_ties_to_zero, hifloat8;

    uint32_t written; /* a mask of 1 << fixpipe_register */
    uint32_t matrices, src_matrix_stride, dst_matrix_stride, src_row_stride;
    uint64_t scale;
    float slope;
    ascsim_fixpipe_config config;
    uint16_t ceiling;
    ascsim_tensor addend;
    uint32_t addend_stride;
} cube_state;

#endif
