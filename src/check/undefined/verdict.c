/* What is said about undefined bytes. */
#include "check/undefined/undefined.h"

#include <stdlib.h>

static void explain_buffer(finding *f, const origin *o) {
    const char *space = ascsim_space_name(o->space);
    if (o->space == ASCSIM_REGISTERS) {
        finding_note(f, NO_SITE, "they come from a result register that no reduction of this block has set");
        finding_help(f, "run the reduction first");
        return;
    }
    if (o->site.file)
        finding_note(f, o->site, "they come from bytes of this %s tensor that nothing had written", space);
    else
        finding_note(f, NO_SITE, "they come from bytes of %s that nothing had written", space);
    finding_help(f, "write those bytes first (%s), or leave them out with a smaller count or a mask",
                 o->space == ASCSIM_UB ? "with Duplicate: 0 times an undefined float can be NaN"
                                       : "load or fill all that is used");
}

static void explain(finding *f, const origin *o) {
    switch (o->kind) {
    case ORIGIN_BUFFER:
        explain_buffer(f, o);
        break;
    case ORIGIN_ALLOCATION:
        finding_note(f, o->site, "they come from bytes of this allocation that nothing had written");
        finding_help(f, "copy data there or clear it first, with aclrtMemset or InitGlobalMemory");
        break;
    case ORIGIN_UNCLEARED:
        finding_note(f, o->site,
                     "they come from an atomic update of this allocation, which nothing had cleared");
        finding_help(
            f, "clear it first, with aclrtMemset or InitGlobalMemory: fresh memory need not hold zeros");
        break;
    case ORIGIN_SLACK:
        finding_note(f, o->site,
                     "they come from past the end of this allocation, by a load rounded up to 32 bytes");
        finding_help(
            f, "leave them out with a smaller count or a mask, or load with DataCopyPad and a pad value");
        break;
    case ORIGIN_FILLER:
        finding_note(f, o->site, "they come from filler that this %s left undefined", o->name);
        finding_help(
            f, "give the filler a value (isPad, or SetPadValue), or leave it out with a count or a mask");
        break;
    case ORIGIN_SCRATCH:
        finding_note(f, o->site, "they come from the work tensor of this %s, which holds no result", o->name);
        finding_help(f, "give the call a work tensor of its own");
        break;
    case ORIGIN_PAST_ROWS:
    case ORIGIN_PAST_COLUMNS:
        finding_note(f, o->site, "they come from %s of this %s that lie past its tile or the img2col matrix",
                     o->kind == ORIGIN_PAST_ROWS ? "rows" : "columns", o->name);
        finding_help(f, "use only the %s that the load has",
                     o->kind == ORIGIN_PAST_ROWS ? "rows (m)" : "columns (k)");
        break;
    default:
        finding_help(f, "write every byte that the result depends on first");
    }
}

static void blame_blocks(finding *f, const sighting *s) {
    if (f) {
        f->block = s->block;
        f->last_block = s->last_block;
    }
}

sighting sighting_here(const flow *f, origin o) {
    const core *c = f->e->core;
    return (sighting){.origin = o,
                      .site = f->e->site,
                      .name = f->e->name,
                      .core = c->kind,
                      .block = c->block,
                      .last_block = c->block,
                      .blocks = c->launch->blocks,
                      .kernel = (char *)c->launch->kernel.name,
                      .is_offset = f->e->kind == EVENT_UOP};
}

typedef finding *reporter(core *c, rule_id rule, ascsim_site site, const char *format, ...) PRINTF_LIKE(4, 5);

/* The vendor's own examples add to fresh memory, which tends to hold zeros. */
static reporter *reporter_for(const origin *o) {
    return o->kind == ORIGIN_UNCLEARED ? report_warning : report;
}

static void report_use(core *c, const sighting *use) {
    finding *f = reporter_for(&use->origin)(c, RULE_UNINITIALIZED, use->site, "%s %s", use->name,
                                            use->is_offset ? "takes undefined bytes as offsets"
                                                           : "hands undefined bytes to scalar code");
    blame_blocks(f, use);
    explain(f, &use->origin);
}

/* Whether raw pointers have written an allocation is known only once all cores are done. */
void verdict_used(const flow *f, tag t) {
    team_state *team = f->team;
    sighting use = sighting_here(f, origin_of(team, t));
    if (!is_never_written_global(&use.origin)) {
        report_use(f->e->core, &use);
        return;
    }
    for (sighting *known = team->doubts; known < team->doubts + team->doubt_count; known++)
        if (same_site(known->site, use.site) && same_origin(&known->origin, &use.origin)) {
            known->last_block = MAX(known->last_block, use.block);
            return;
        }
    *APPEND(team->doubts, team->doubt_count) = use;
}

void verdict_on_doubts(const undefined_checker *checker, team_state *team, core **cores, uint32_t count) {
    for (const sighting *use = team->doubts; use < team->doubts + team->doubt_count; use++)
        if (origin_is_certain(checker, &use->origin))
            report_use(cores[cores[0]->kind == use->core ? 0 : count - 1], use);
    free(team->doubts);
    team->doubts = NULL;
    team->doubt_count = 0;
}

/* Padding that passes from one allocation to another is still padding, and a block is the usual way to store
 * one result. */
static bool is_harmless(const sighting *store) {
    origin_kind kind = store->origin.kind;
    return (store->tail && (kind == ORIGIN_ALLOCATION || kind == ORIGIN_SLACK)) ||
           (store->tail == TAIL_OF_RESULT && kind != ORIGIN_FILLER);
}

/* The launch is over by now, so a stand-in for the core makes the finding. */
void verdict_stored(const undefined_checker *checker, const global_area *area, const sighting *store,
                    ascsim_site reader, remnant left) {
    if (is_harmless(store) || !origin_is_certain(checker, &store->origin))
        return;
    launch then = {.device = checker->device, .kernel = {store->kernel}, .blocks = store->blocks};
    core *c = NEW(core, 1);
    c->device = checker->device;
    c->launch = &then;
    c->kind = store->core;
    bool only_tail = store->tail && store->origin.kind != ORIGIN_FILLER;
    finding *f = reporter_for(&store->origin)(c, only_tail ? RULE_UNINITIALIZED_TAIL : RULE_UNINITIALIZED,
                                              store->site, "%s leaves undefined bytes in global memory%s",
                                              store->name, only_tail ? ", after the end of its data" : "");
    blame_blocks(f, store);
    explain(f, &store->origin);
    finding_note(f, area->site,
                 "%" PRIu64 " bytes of this allocation are undefined, the first at offset %" PRIu64,
                 left.bytes, left.offset);
    if (reader.file)
        finding_note(f, reader, "the host reads them here");
    if (only_tail)
        finding_help(
            f,
            "if they are more than padding, compute them; if not, store the exact size, as DataCopyPad can");
    report_publish(checker->device, &c, 1);
    free(c);
}
