/* The per-core registers of the sync instructions. */
#ifndef ISA_SYNC_STATE_H
#define ISA_SYNC_STATE_H

#include "isa/register.h"

typedef struct sync_state {
    int unused;
} sync_state;

#endif
