/* The per-core registers of the vector instructions. */
#ifndef ISA_VECTOR_STATE_H
#define ISA_VECTOR_STATE_H

#include "isa/register.h"

typedef struct vector_state {
    int unused;
} vector_state;

#endif
