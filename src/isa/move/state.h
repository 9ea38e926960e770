/* The per-core registers of the move instructions. */
#ifndef ISA_MOVE_STATE_H
#define ISA_MOVE_STATE_H

#include "isa/register.h"

#include <ascsim/move.h>

typedef struct copy_pad_register {
    ascsim_value value; /* without a type if it came as bits */
    register_origin origin;
} copy_pad_register;

typedef struct loop_register {
    bool on;
    uint32_t size[2];
    int64_t src_stride[2], dst_stride[2];
    register_origin origin;
} loop_register;

typedef struct atomic_register {
    uint32_t op;        /* an atomic_op; it stays when the mode is turned off */
    ascsim_dtype dtype; /* none while the mode is off */
    register_origin origin;
} atomic_register;

typedef struct aipp_register {
    ascsim_aipp settings;
    register_origin origin;
} aipp_register;

typedef struct bits_register {
    uint64_t bits;
    register_origin origin;
} bits_register;

typedef struct nddma_registers {
    bits_register src_stride[ASCSIM_NDDMA_DIMS], pad_counts, pad;
    uint32_t dst_stride[ASCSIM_NDDMA_DIMS]; /* written together with the source's */
} nddma_registers;

typedef struct move_state {
    copy_pad_register pad;
    loop_register loops[ASCSIM_LOOP_PATH_COUNT];
    atomic_register atomic;
    uint64_t store_atomic_config;
    aipp_register aipp;
    bits_register nz;
    nddma_registers nddma;
} move_state;

#endif
