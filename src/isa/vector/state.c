#include "isa/vector/walk.h"

static void init_soc_state(core *c, ascsim_site at) {
    if (c->profile->init_resets_mask)
        mask_restore(c, at);
}

const isa_hooks vector_hooks = {.block_end = mask_check_at_exit, .init_soc_state = init_soc_state};
