/* The per-core registers of the reorder instructions. */
#ifndef ISA_REORDER_STATE_H
#define ISA_REORDER_STATE_H

#include "isa/register.h"

#include <ascsim/reorder.h>

/* The value is in ASCSIM_REGISTERS, so that a backend need not deliver it until someone asks. */
typedef struct result_register {
    register_origin origin;
    ascsim_dtype dtype;
} result_register;

typedef struct reorder_state {
    result_register sum, extremum;

    uint64_t kept_count, kept_bytes;
    register_origin kept_origin;

    ascsim_merge_counts merged;
    register_origin merged_origin;

    uint64_t addresses[ASCSIM_ADDRESS_REGISTERS * ASCSIM_ADDRESSES_PER_REGISTER];
    register_origin address_origins[ASCSIM_ADDRESS_REGISTERS];
} reorder_state;

#endif
