/* The per-core registers of the vector instructions. */
#ifndef ISA_VECTOR_STATE_H
#define ISA_VECTOR_STATE_H

#include "isa/register.h"

typedef struct vector_state {
    uint64_t mask[2];
    register_origin mask_origin;
    bool mask_set_by_hand; /* by SetVectorMask, and not as part of an instruction */

    bool counter_mode;
    register_origin mode_origin;
} vector_state;

#endif
