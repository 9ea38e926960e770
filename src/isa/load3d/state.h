/* The per-core registers of Load3D. Index 1 of a pair is the second register, which fMatrixCtrl selects. */
#ifndef ISA_LOAD3D_STATE_H
#define ISA_LOAD3D_STATE_H

#include "isa/register.h"

typedef struct load3d_register {
    uint64_t bits;
    register_origin origin;
} load3d_register;

typedef enum pad_writer {
    PAD_BY_NOBODY,
    PAD_BY_RESET,
    PAD_BY_SETTER,
    PAD_BY_PARAMS,
    PAD_BY_RAW_WRITE
} pad_writer;

/* One write of the pad register. */
typedef struct pad_write {
    uint64_t bits;
    register_origin origin;
    pad_writer writer;
    ascsim_value asked; /* by the setter or params.padValue */
} pad_write;

typedef struct pad_register {
    pad_write current;
    bool used;      /* a load has run with `current` */
    pad_write lost; /* the write, if any, that a padValue or a reset replaced before any load used it */
} pad_register;

typedef struct load3d_state {
    load3d_register fmatrix[2], repeat[2], boundary;
    load3d_register repeat_copy; /* what SetLoadDataRepeat sets where the register has a dstStride */
    pad_register padding[2];
} load3d_state;

#endif
