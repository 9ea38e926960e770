/* The wording of races. */
#include "check/races/races.h"

#include <inttypes.h>
#include <string.h>

static const char clean_help[] = "call DataCacheCleanAndInvalid";

void explain_note_tensor(watched_core *w, const event *e) {
    w->tensors[spread(e->memory.address + (e->memory.bytes << 24)) % TENSOR_NOTES] =
        (tensor_note){e->memory.address, e->memory.bytes, ++w->tensors_seen, e->site, e->memory.dtype};
}

/* Where a byte lies. Offsets in messages count from `start`. */
typedef struct place {
    uint64_t start;
    const char *noun;
    ascsim_site site;
    char description[160];
} place;

static place locate(const watched_core *w, ascsim_space space, uint64_t address) {
    const core *c = w->core;
    place p = {.start = c->base[space], .noun = ascsim_space_name(space)};
    const allocation *a = space == ASCSIM_GM ? memory_find(c->device, address) : NULL;
    if (a) {
        p = (place){a->address, "the allocation", a->site};
        snprintf(p.description, sizeof p.description, "the %" PRIu64 " bytes of GM were allocated here",
                 a->bytes);
    }
    const tensor_note *newest = NULL;
    for (const tensor_note *t = w->tensors; t < w->tensors + TENSOR_NOTES; t++)
        if (t->order > w->tensors_before && address - t->address < t->bytes &&
            (!newest || t->order > newest->order))
            newest = t;
    if (newest) {
        p = (place){newest->address, "the tensor", newest->site};
        bool untyped = newest->dtype == ASCSIM_UINT8 || newest->dtype == ASCSIM_NO_TYPE;
        snprintf(p.description, sizeof p.description,
                 "the tensor is %" PRIu64 " %s%s at %s offset 0x%" PRIx64 ", allocated here",
                 untyped ? newest->bytes : newest->bytes * 8 / ascsim_dtype_bits(newest->dtype),
                 untyped ? "bytes" : "x ", untyped ? "" : ascsim_dtype_name(newest->dtype),
                 ascsim_space_name(space), newest->address - c->base[space]);
    }
    return p;
}

static void note_place(finding *f, const place *p) {
    if (p->description[0])
        finding_note(f, p->site, "%s", p->description);
}

void explain_operand(const watched_core *w, const event *e) {
    place p = locate(w, e->operand.space, e->operand.address);
    note_place(e->operand.finding, &p);
}

/* How a cure names the line of `a`: with its file, if the other call is in another. */
static ascsim_text line_of(const memory_access *a, const memory_access *other) {
    ascsim_text text;
    const char *file = a->site.file;
    if (file && other->site.file && strcmp(file, other->site.file) != 0) {
        const char *slash = strrchr(file, '/');
        int length = snprintf(text.text, sizeof text.text, "%s:%d", slash ? slash + 1 : file, a->site.line);
        if ((size_t)length < sizeof text.text)
            return text;
    }
    snprintf(text.text, sizeof text.text, "line %d", a->site.line);
    return text;
}

static const char *role(const memory_access *a) {
    return is_write(a) ? "write" : "read ";
}

static const char *pipe_of(const memory_access *a) {
    return ascsim_pipe_name((ascsim_pipe)a->pipe);
}

static const char *space_of(const memory_access *a) {
    return ascsim_space_name((ascsim_space)a->space);
}

/* Within one core */

static void note_access(finding *f, const memory_access *a, const place *p) {
    finding_note(f, a->site, "%s by %s on pipe %s, %sbytes %" PRId64 "..%" PRId64 " of %s", role(a), a->name,
                 pipe_of(a), a->bytes.dims ? "within " : "", (int64_t)(a->bytes.first - p->start),
                 (int64_t)(a->bytes.end - 1 - p->start), p->noun);
}

/* The queue calls that make this flag, if there are any. */
static const char *queue_cure(const memory_access *later, const memory_access *earlier) {
    static const uint8_t queues[][2] = {{ASCSIM_PIPE_MTE2, ASCSIM_PIPE_V},
                                        {ASCSIM_PIPE_V, ASCSIM_PIPE_MTE3},
                                        {ASCSIM_PIPE_MTE2, ASCSIM_PIPE_MTE1},
                                        {ASCSIM_PIPE_MTE1, ASCSIM_PIPE_M},
                                        {ASCSIM_PIPE_M, ASCSIM_PIPE_FIX}};
    for (size_t i = 0; later->space != ASCSIM_GM && i < COUNT_OF(queues); i++) {
        if (is_write(earlier) && queues[i][0] == earlier->pipe && queues[i][1] == later->pipe)
            return "pass the tensor through EnQue and DeQue, or ";
        if (is_write(later) && queues[i][1] == earlier->pipe && queues[i][0] == later->pipe)
            return "reuse the buffer through FreeTensor and AllocTensor, or ";
    }
    return "";
}

/* Bare pointers are the operands of the vendor's C API, which has its own names for flags and barriers. */
static bool uses_pointers(const memory_access *a) {
    return (a->traits & (TRAIT_BY_HAND | TRAIT_ATOMIC)) == TRAIT_BY_HAND;
}

static void advise_one_pipe(finding *f, const memory_access *later) {
    if (later->pipe == ASCSIM_PIPE_M)
        finding_note(f, NO_SITE, "the hardware orders two Mmads only if (m / 16) * (n / 16) is 10 or more");
    else
        finding_note(f, NO_SITE, "an instruction can start before the previous one on its pipe has finished");
    finding_help(f,
                 uses_pointers(later) ? "put asc_sync_pipe(PIPE_%s) before line %d"
                                      : "put PipeBarrier<PIPE_%s> before line %d",
                 pipe_of(later), later->site.line);
}

static void advise_two_pipes(finding *f, const memory_access *later, const memory_access *earlier) {
    const char *from = pipe_of(earlier), *to = pipe_of(later);
    ascsim_text first = line_of(earlier, later), second = line_of(later, earlier);
    finding_note(f, NO_SITE,
                 "the pipes run independently, and nothing orders %s before %s between these calls", from,
                 to);
    if (later->space == ASCSIM_L0C && (later->traits | earlier->traits) & TRAIT_UNIT_WAITS)
        finding_note(f, NO_SITE, "unitFlag orders them only if it is 3 at %s, and 2 or 3 at %s", first.text,
                     second.text);
    if (uses_pointers(later))
        finding_help(
            f, "put asc_sync_notify(PIPE_%s, PIPE_%s, id) after %s and the matching asc_sync_wait before %s",
            from, to, first.text, second.text);
    else
        finding_help(f, "%sput SetFlag<HardEvent::%s_%s> after %s and the matching WaitFlag before %s",
                     earlier->traits & TRAIT_BY_HAND ? "" : queue_cure(later, earlier), from, to, first.text,
                     second.text);
}

void explain_pipe_race(watched_core *w, bool tolerated, const memory_access *later,
                       const memory_access *earlier, uint64_t address) {
    finding *f = (tolerated ? report_warning : report)(
        w->core, RULE_PIPE_RACE, later->site, "%s may %s %s before %s has finished %s it", later->name,
        is_write(later) ? "overwrite" : "read", space_of(later), earlier->name,
        is_write(earlier) ? "writing" : "reading");
    if (!f)
        return;
    place p = locate(w, (ascsim_space)later->space, address);
    note_access(f, later, &p);
    note_access(f, earlier, &p);
    note_place(f, &p);
    if (tolerated)
        finding_note(f, NO_SITE, "the vendor's pages ask for an order here, but its own kernels go without");
    if (later->pipe == earlier->pipe)
        advise_one_pipe(f, later);
    else
        advise_two_pipes(f, later, earlier);
}

void explain_own_cache(watched_core *w, const memory_access *later, const memory_access *earlier,
                       uint64_t address) {
    bool scalar_last = later->pipe == ASCSIM_PIPE_S;
    const char *harm = scalar_last       ? is_write(later) ? "may write its whole cache line back over what"
                                                           : "may read a cached copy of GM from before"
                       : is_write(later) ? "may be undone by the write-back of the cache line that"
                                         : "may read GM while the cache still holds what";
    finding *f = report(w->core, RULE_CACHE_LINE_RACE, later->site, "%s %s %s wrote", later->name, harm,
                        earlier->name);
    if (!f)
        return;
    place p = locate(w, ASCSIM_GM, address);
    note_access(f, later, &p);
    finding_note(f, earlier->site, "write by %s on pipe %s, in the %d-byte line at byte %" PRIu64 " of %s",
                 earlier->name, pipe_of(earlier), CACHE_LINE, address / CACHE_LINE * CACHE_LINE - p.start,
                 p.noun);
    note_place(f, &p);
    finding_note(f, NO_SITE, "scalar access to GM goes through a write-back cache, which copies bypass");
    if (scalar_last)
        finding_help(f, "wait for pipe %s and %s before line %d", pipe_of(earlier), clean_help,
                     later->site.line);
    else
        finding_help(f, "%s after %s, before %s", clean_help, line_of(earlier, later).text,
                     line_of(later, earlier).text);
}

/* Between cores */

static void note_party(finding *f, const launch *l, const party *by, uint64_t offset, const place *p) {
    const core *c = l->cores[by->core_index];
    char which[32] = "";
    if (l->team_size > 1 && c->kind == ASCSIM_CORE_CUBE)
        strcpy(which, " (cube core)");
    else if (l->team_size > 1)
        snprintf(which, sizeof which, " (vector core %u)", c->sub_block);
    finding_note(f, by->access.site, "%s by %s on pipe %s of block %u%s, %s byte %" PRIu64 " of %s",
                 role(&by->access), by->access.name, pipe_of(&by->access), by->access.block, which,
                 by->access.traits & TRAIT_WHOLE_LINE ? "in the cache line that holds" : "from", offset,
                 p->noun);
}

static bool has(const core *c, api_id api) {
    return c->profile->apis[api].status != API_IS_ABSENT;
}

static void advise_hand_over(finding *f, const core *c, const memory_access *read,
                             const memory_access *write) {
    finding_note(f, NO_SITE, "nothing orders the two cores between these calls");
    if (!has(c, API_SyncAll_hard))
        finding_help(f, "put SyncAll with a workspace between them, or IBSet and IBWait");
    else if (read->pipe == ASCSIM_PIPE_S || write->pipe == ASCSIM_PIPE_S)
        finding_help(f, "put SyncAll between them");
    else
        finding_help(f,
                     "put SyncAll between them, or CrossCoreSetFlag after the one that should come first "
                     "(on PIPE_%s after %s, or on PIPE_%s after %s) and CrossCoreWaitFlag before the other",
                     pipe_of(write), line_of(write, read).text, pipe_of(read), line_of(read, write).text);
}

static void advise_cores(finding *f, const core *c, const memory_access *blamed, const memory_access *other) {
    bool exact_stores = has(c, API_DataCopyPad_ub_to_gm);
    if (blamed->traits & TRAIT_WHOLE_LINE) {
        finding_note(f, NO_SITE, "a core writes back all %d bytes of a line, so the other store can vanish",
                     CACHE_LINE);
        finding_help(f, "give each core whole %d-byte lines, or store through UB with %s", CACHE_LINE,
                     exact_stores ? "DataCopyPad" : "DataCopy");
    } else if (blamed->traits & TRAIT_OLD_COPY) {
        finding_note(f, NO_SITE, "this core had the line in its cache before that write was finished");
        finding_help(f, "%s after the wait, before line %d", clean_help, blamed->site.line);
    } else if (other->traits & TRAIT_UNCLEANED) {
        finding_note(f, NO_SITE, "a scalar store stays in the cache of its core until the line is cleaned");
        finding_help(f, "%s after %s, and only then signal the reader", clean_help,
                     line_of(other, blamed).text);
    } else if (is_write(blamed)) {
        finding_note(f, NO_SITE, "nothing orders the two cores between these calls, so either write can win");
        finding_help(f, "give each core its own %s, accumulate atomically, or order the cores with SyncAll%s",
                     exact_stores ? "bytes (DataCopyPad stores a tail without rounding it up)"
                                  : "32-byte blocks",
                     has(c, API_SyncAll_hard) ? " or a cross-core flag" : "");
    } else {
        advise_hand_over(f, c, blamed, other);
    }
}

static finding *report_clash(core *c, const memory_access *blamed, const memory_access *other) {
    const char *harm = blamed->traits & TRAIT_WHOLE_LINE ? "shares a cache line of GM with"
                       : blamed->traits & TRAIT_OLD_COPY ? "may read an outdated cached copy of GM written by"
                       : other->traits & TRAIT_UNCLEANED ? "may read GM that is still in the cache of"
                                                         : NULL;
    if (harm)
        return report(c, RULE_CACHE_LINE_RACE, blamed->site, "%s %s %s on another core", blamed->name, harm,
                      other->name);
    return report(c, RULE_CORE_RACE, blamed->site, "%s may %s %s while %s on another core writes it",
                  blamed->name, is_write(blamed) ? "write" : "read", space_of(blamed), other->name);
}

void explain_clash(race_checker *checker, const clash *x) {
    const launch *l = checker->launch;
    const memory_access *blamed = &x->blamed.access, *other = &x->other.access;
    core *c = l->cores[x->blamed.core_index];
    bool redundant = likeness_excuses(checker, x);
    finding *f = redundant
                     ? report(c, RULE_REDUNDANT_WRITE, blamed->site,
                              "every block does the same work, and %s writes the same bytes of %s in each",
                              blamed->name, space_of(blamed))
                     : report_clash(c, blamed, other);
    if (!f)
        return;
    f->block = blamed->block;
    f->last_block = x->last_block;
    place p = locate(checker->running[c->index], (ascsim_space)blamed->space, x->address);
    note_party(f, l, &x->blamed, x->address - p.start, &p);
    note_party(f, l, &x->other, x->address - p.start, &p);
    note_place(f, &p);
    if (redundant)
        finding_help(f, "launch one block, or offset each by GetBlockIdx; if their values ever differ, this "
                        "is a core-race");
    else
        advise_cores(f, c, blamed, other);
}
