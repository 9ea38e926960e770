#include "isa/isa.h"

#define FAMILY(name) &name##_hooks,
static const isa_hooks *const families[] = {ISA_FAMILIES(FAMILY)};

void isa_block_begin(core *c) {
    c->isa.saturate = c->profile->saturates_at_start;
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (families[i]->block_begin)
            families[i]->block_begin(c);
}

void isa_block_end(core *c) {
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (families[i]->block_end)
            families[i]->block_end(c);
}

void isa_state_destroy(core *c) {
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (families[i]->destroy)
            families[i]->destroy(c);
}

void ascsim_init_soc_state(ascsim_site at) {
    core *c = this_core(at);
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (families[i]->init_soc_state)
            families[i]->init_soc_state(c, at);
}
