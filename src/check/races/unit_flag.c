/* unitFlag: each block of L0C has a bit, for which Mmad waits to be empty and Fixpipe to be full.
 * Which blocks a ragged tile takes on the device is not documented, so a call counts as stuck only if none of
 * those in its range would let it pass. */
#include "check/races/races.h"
#include "isa/isa.h"

#include <stdlib.h>

enum {
    UNIT_BYTES = 512
};

struct unit_block {
    uint64_t flipped; /* when it last changed */
    bool full;
};

static bool lets_pass(const unit_block *block, const memory_access *a) {
    return block->flipped == a->time || block->full != is_write(a);
}

static void report_stuck(const watched_core *w, const memory_access *a) {
    finding *f = report(w->core, RULE_DEADLOCK, a->site, "%s with unitFlag waits for ever for L0C to be %s",
                        a->name, is_write(a) ? "emptied" : "filled");
    if (is_write(a))
        finding_note(f, w->units.filled_at, "it was last filled here");
    finding_help(f,
                 "give the last %s of each tile unitFlag 3, or turn unitFlag off on both sides and use flags",
                 is_write(a) ? "Fixpipe" : "Mmad");
}

void unit_flag_check(watched_core *w, const memory_access *a) {
    unit_flags *units = &w->units;
    if (!units->blocks)
        units->blocks = NEW(unit_block, ceil_div(w->core->profile->buffer_bytes[ASCSIM_L0C], UNIT_BYTES));
    uint64_t base = w->core->base[ASCSIM_L0C];
    bool passes = false;
    for (uint64_t start = (a->bytes.first - base) / UNIT_BYTES * UNIT_BYTES; base + start < a->bytes.end;
         start += UNIT_BYTES) {
        unit_block *block = &units->blocks[start / UNIT_BYTES];
        shape whole;
        shape_set_range(&whole, base + start, UNIT_BYTES);
        if (shape_common_byte(&a->bytes, &whole) == NO_BYTE)
            continue;
        passes |= lets_pass(block, a);
        if (a->traits & TRAIT_UNIT_FLIPS)
            *block = (unit_block){a->time, is_write(a)};
    }
    units->passed = passes ? a->time : units->passed;
    if (units->passed != a->time)
        report_stuck(w, a);
    if (a->traits & TRAIT_UNIT_FLIPS && is_write(a))
        units->filled_at = a->site;
    if (a->traits & TRAIT_UNIT_FLIPS)
        units->unread = is_write(a);
}

void unit_flag_end_block(watched_core *w) {
    if (w->units.unread && w->core->state != CORE_ABORTED)
        finding_help(
            report_warning(w->core, RULE_UNMATCHED_FLAG, w->units.filled_at,
                           "unitFlag marks this result as full, and it still is when the kernel ends"),
            "read it with a Fixpipe whose unitFlag is 3, or the next kernel's Mmad may hang");
    free(w->units.blocks);
    w->units = (unit_flags){0};
}
