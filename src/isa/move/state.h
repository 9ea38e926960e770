/* The per-core registers of the move instructions. */
#ifndef ISA_MOVE_STATE_H
#define ISA_MOVE_STATE_H

#include "isa/register.h"

typedef struct move_state {
    int unused;
} move_state;

#endif
