#include "isa/vector/walk.h"

static void block_begin(core *c) {
    c->isa.vector.ctrl = CTRL_DEFAULT;
    c->isa.vector.compare_source.data = NULL;
}

static void init_soc_state(core *c, ascsim_site at) {
    if (!c->profile->init_resets_mask)
        return;
    mask_restore(c, at);
    if (c->profile->software_mask) {
        vector_state *state = &c->isa.vector;
        state->ctrl = CTRL_DEFAULT;
        state->deq_form = DEQ_HALF;
        state->deq_bits = ascsim_value_of(ASCSIM_HALF, 1).bits;
        state->deq_origin = (register_origin){at, c->runs};
    }
}

const isa_hooks vector_hooks = {
    .block_begin = block_begin, .block_end = mask_check_at_exit, .init_soc_state = init_soc_state};
