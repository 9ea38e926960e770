/* Modes that outlive a kernel. */
#include "isa/move/move.h"

static void warn_left_on(core *c, register_origin origin, const char *mode, const char *cure) {
    if (is_fresh(c, origin))
        finding_help(report(c, RULE_STALE_STATE, origin.site,
                            "the %s set here is still on when the kernel ends", mode),
                     "call %s after the last copy that needs it, or the next kernel inherits it", cure);
}

static void block_end(core *c) {
    const move_state *state = &c->isa.move;
    if (state->atomic.dtype)
        warn_left_on(c, state->atomic.origin, "atomic mode", "DisableDmaAtomic");
    for (int path = 0; path < ASCSIM_LOOP_PATH_COUNT; path++)
        if (state->loops[path].on)
            warn_left_on(c, state->loops[path].origin, "loop mode", "ResetLoopModePara");
}

static void init_soc_state(core *c, ascsim_site at) {
    (void)at;
    move_state *state = &c->isa.move;
    state->atomic = (atomic_register){0};
    state->loops[ASCSIM_LOOP_GM_TO_UB].on = state->loops[ASCSIM_LOOP_UB_TO_GM].on = false;
}

const isa_hooks move_hooks = {.block_end = block_end, .init_soc_state = init_soc_state};

void move_warn_if_stale(const instruction *in, register_origin origin, const char *what) {
    if (origin.run && !is_fresh(in->core, origin))
        finding_note(report(in->core, RULE_STALE_STATE, in->site,
                            "%s uses the %s that an earlier kernel or block left behind", in->name, what),
                     origin.site, "it was set here");
}
