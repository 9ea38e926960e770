/* What a block starts with, and what it must not leave behind. */
#include "isa/sync/buffers.h"

#include <stdlib.h>
#include <string.h>

static void block_begin(core *c) {
    sync_state *s = &c->isa.sync;
    pipes_discard_backlog(c);
    for (; s->used_pairs; s->used_pairs &= s->used_pairs - 1)
        s->flags[__builtin_ctzll(s->used_pairs)] = (flag_pair){0};
    if (s->used_mutexes)
        memset(s->mutexes, 0, sizeof s->mutexes);
    s->used_mutexes = s->reserved_mutexes = s->primed = 0;
    memset(s->arrays_end, 0, sizeof s->arrays_end);
    memset(s->pools_end, 0, sizeof s->pools_end);
    s->tpipe = NULL;
    s->system_workspace = NULL;
    if (s->slot_count)
        memset(s->slots, 0, s->slot_count * sizeof *s->slots);
}

static void block_end(core *c) {
    pipes_require_idle(c, c->launch->site, "the kernel ends");
    flags_report_leftovers(c);
    mutexes_report_leftovers(c);
    buffers_report_leftovers(c, 0);
}

static void destroy(core *c) {
    pipes_discard_backlog(c);
    free(c->isa.sync.slots);
}

const isa_hooks sync_hooks = {.block_begin = block_begin, .block_end = block_end, .destroy = destroy};
