/* The one report of a launch that can never finish. */
#include "runtime/core.h"

#include <inttypes.h>
#include <string.h>

enum {
    MAX_PLACES = 8
};

static ascsim_text core_name(const core *c) {
    ascsim_text name;
    if (c->launch->team_size == 1)
        snprintf(name.text, sizeof name.text, "block %u", c->block);
    else if (c->kind == ASCSIM_CORE_CUBE)
        snprintf(name.text, sizeof name.text, "the cube core of block %u", c->block);
    else
        snprintf(name.text, sizeof name.text, "vector core %u of block %u", c->sub_block, c->block);
    return name;
}

static ascsim_site place_of(const core *c) {
    return c->state == CORE_BLOCKED ? c->wait->site : c->poll.site.file ? c->poll.site : c->launch->site;
}

static bool at_same_place(const core *a, const core *b) {
    ascsim_site x = place_of(a), y = place_of(b);
    return a->state == b->state && a->kind == b->kind && x.line == y.line &&
           (x.file == y.file || (x.file && y.file && strcmp(x.file, y.file) == 0));
}

/* How many cores are stuck where core `index` is; 0 unless it is the first of them. */
static size_t crowd(const launch *l, size_t index) {
    size_t count = 0;
    for (size_t i = 0; l->cores[index]->state < CORE_DONE && i < launch_core_count(l); i++)
        if (at_same_place(l->cores[index], l->cores[i])) {
            if (i < index)
                return 0;
            count++;
        }
    return count;
}

void deadlock_blame(finding *f, const core *awaited) {
    if (awaited->state == CORE_DONE)
        finding_note(f, NO_SITE, "%s should have signalled, but has finished", core_name(awaited).text);
    else
        finding_note(f, place_of(awaited), "%s should have signalled, but is stuck here",
                     core_name(awaited).text);
}

static void explain_spin(const core *c, finding *f) {
    const allocation *a = memory_find(c->device, c->poll.address);
    if (a)
        finding_note(f, a->site,
                     "it reads byte %" PRIu64 " of the memory allocated here, which no core changes",
                     c->poll.address - a->address);
    if (!c->poll.repeats)
        finding_note(f, NO_SITE, "its variables still change, but ascsim has given up waiting for it to end");
    finding_help(f, "check that some core stores the awaited value on every path");
}

static void describe(const core *c, size_t count, finding *f) {
    char others[48] = "";
    if (count > 1)
        snprintf(others, sizeof others, ", with %zu more core%s,", count - 1, count == 2 ? "" : "s");
    if (c->state == CORE_BLOCKED) {
        finding_note(f, place_of(c), "%s%s waits in %s", core_name(c).text, others, c->wait->name);
        c->wait->explain(c, c->wait->context, f);
    } else {
        finding_note(f, place_of(c), "%s%s %s", core_name(c).text, others,
                     c->poll.site.file ? "keeps reading the same values"
                                       : "is in a loop that calls no instruction; gdb shows where");
        explain_spin(c, f);
    }
}

void deadlock_report(launch *l) {
    core *first = NULL;
    for (size_t i = 0; i < launch_core_count(l); i++) {
        if (l->cores[i]->state == CORE_ABORTED)
            return; /* cores left waiting by another's fault are no news */
        if (!first && l->cores[i]->state != CORE_DONE)
            first = l->cores[i];
    }
    if (!first)
        return;
    finding *f =
        report_fault(first, RULE_DEADLOCK, place_of(first), "the kernel can never finish: %s %s for ever",
                     first->state == CORE_BLOCKED ? first->wait->name : "a loop",
                     first->state == CORE_BLOCKED ? "waits" : "spins");
    for (size_t i = 0, places = 0; i < launch_core_count(l) && places < MAX_PLACES; i++) {
        size_t count = crowd(l, i);
        if (count)
            describe(l->cores[i], count, f);
        places += count > 0;
    }
    if (l->blocks > l->teams) {
        finding_note(f, l->site,
                     "the launch has %u blocks, but %s runs only %u at once; the rest wait for a core",
                     l->blocks, l->device->profile->id, l->teams);
        finding_help(f, "launch at most %u blocks if they wait for one another", l->teams);
    }
}
