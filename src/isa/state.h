/* The registers of a core, by instruction family. They start as zeros and last as long as the device. */
#ifndef ISA_STATE_H
#define ISA_STATE_H

#include "isa/cube/state.h"
#include "isa/load3d/state.h"
#include "isa/move/state.h"
#include "isa/reorder/state.h"
#include "isa/sync/state.h"
#include "isa/vector/state.h"

#define ISA_FAMILIES(FAMILY)                                                                                 \
    FAMILY(move) FAMILY(vector) FAMILY(reorder) FAMILY(cube) FAMILY(load3d) FAMILY(sync)

typedef struct isa_state {
    /* CTRL bit 48, inverted: floating-point overflow gives the largest value, and NaN gives 0. */
    bool saturate;
#define FAMILY(name) name##_state name;
    ISA_FAMILIES(FAMILY)
#undef FAMILY
} isa_state;

/* Each family defines NAME_hooks. Any of them may be NULL. */
typedef struct isa_hooks {
    void (*block_begin)(core *c);
    void (*block_end)(core *c); /* not called after a fault */
    void (*init_soc_state)(core *c, ascsim_site at);
    void (*destroy)(core *c);
} isa_hooks;

#define FAMILY(name) extern const isa_hooks name##_hooks;
ISA_FAMILIES(FAMILY)
#undef FAMILY

void isa_block_begin(core *c);
void isa_block_end(core *c);
void isa_state_destroy(core *c);

#endif
