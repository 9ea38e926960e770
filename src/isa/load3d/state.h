/* The per-core registers of the load3d instructions. */
#ifndef ISA_LOAD3D_STATE_H
#define ISA_LOAD3D_STATE_H

#include "isa/register.h"

typedef struct load3d_state {
    int unused;
} load3d_state;

#endif
