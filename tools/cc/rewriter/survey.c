/* What a kernel needs of its core. Starting from its body, this follows each name to the user's declarations
 * of it, so that unused helpers in shared headers do not count. */
#include "cc/rewriter/rewrite.h"

#include <stdlib.h>
#include <string.h>

/* LoadData is left out, being a common name for a method of a vector kernel. */
static const char cube_words[] = "Mmad MmadMx MmadWithSparse Fixpipe asc_mmad __cbuf__ __ca__ __cb__ __cc__";
static const char cube_places[] = "A1 A2 B1 B2 C1 C2 CO1 TSCM L1 L0A L0B L0C";
static const char vector_places[] = "VECIN VECOUT VECCALC LCM UB";
static const char core_kind_words[] = "g_coreType CrossCoreSetFlag CrossCoreWaitFlag "
                                      "GetSubBlockIdx asc_sync_block_arrive asc_sync_block_wait";

typedef struct declaration {
    token *name, *start, *end;
    bool reached;
} declaration;

typedef struct survey {
    declaration *all;
    size_t count;
    size_t *pending, pending_count;
    kernel_needs needs;
} survey;

/* The word before the first ( { : = or ; that follows any template header; for a typedef, the last word. */
static token *declared_name(token *start, const token *end) {
    token *name = NULL;
    int depth = 0;
    bool is_typedef = token_is(start, "typedef");
    for (token *t = start; t < end; t = token_skip(t)) {
        depth += token_is(t, "<") - token_is(t, ">");
        if (depth > 0 || token_is(t, "final") || token_in(t - 1, "__attribute__ alignas __mix__"))
            continue;
        if (!is_typedef && token_in(t, "( { : = ;"))
            break;
        name = t->kind == TOKEN_WORD ? t : name;
    }
    return name;
}

static void list_declarations(survey *s, const token_list *list) {
    token *start = list->first;
    for (token *t = start; t < list->end;) {
        bool brace = token_is(t, "{");
        bool scope = brace && (token_is(start, "namespace") || token_is(start + 1, "namespace") ||
                               t[-1].kind == TOKEN_LITERAL);
        bool last = brace || token_in(t, "; }");
        t = scope ? t + 1 : token_skip(t);
        if (!last)
            continue;
        token *name = scope || start->system ? NULL : declared_name(start, t);
        if (name)
            *APPEND(s->all, s->count) = (declaration){name, start, t};
        start = t;
    }
}

static int by_name(const void *a, const void *b) {
    const token *left = ((const declaration *)a)->name, *right = ((const declaration *)b)->name;
    return left->length != right->length ? (left->length < right->length ? -1 : 1)
                                         : memcmp(left->text, right->text, left->length);
}

static void reach(survey *s, token *name) {
    declaration *d = s->count ? bsearch(&(declaration){name}, s->all, s->count, sizeof *d, by_name) : NULL;
    if (!d || d->reached)
        return;
    while (d > s->all && token_same(d[-1].name, name))
        d--;
    for (; d < s->all + s->count && token_same(d->name, name); d++) {
        d->reached = true;
        *APPEND(s->pending, s->pending_count) = (size_t)(d - s->all);
    }
}

static void visit(survey *s, token *t, const token *end) {
    for (; t < end; t++) {
        if (t->kind != TOKEN_WORD)
            continue;
        bool place = token_is(t - 1, "::") && token_in(t - 2, "TPosition QuePosition Hardware");
        s->needs.cube |= token_in(t, place ? cube_places : cube_words);
        s->needs.vector |= token_in(t, place ? vector_places : "__ubuf__ TBuf");
        s->needs.core_kinds |= token_in(t, core_kind_words);
        reach(s, t);
    }
}

kernel_needs kernel_survey(const token_list *list, token *body) {
    survey s = {0};
    list_declarations(&s, list);
    if (s.all)
        qsort(s.all, s.count, sizeof *s.all, by_name);
    visit(&s, body, body->partner);
    for (size_t i = 0; s.all && i < s.pending_count; i++)
        visit(&s, s.all[s.pending[i]].start, s.all[s.pending[i]].end);
    free(s.all);
    free(s.pending);
    return s.needs;
}
