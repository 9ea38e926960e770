/* The per-core registers of the cube instructions. */
#ifndef ISA_CUBE_STATE_H
#define ISA_CUBE_STATE_H

#include "isa/register.h"

typedef struct cube_state {
    int unused;
} cube_state;

#endif
