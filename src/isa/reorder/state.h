/* The per-core registers of the reorder instructions. */
#ifndef ISA_REORDER_STATE_H
#define ISA_REORDER_STATE_H

#include "isa/register.h"

typedef struct reorder_state {
    int unused;
} reorder_state;

#endif
