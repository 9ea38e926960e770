/* Finds what needs rewriting. */
#include "cc/rewriter/rewrite.h"

#include <stdlib.h>

static const struct {
    const char *qualifier, *space;
} spaces[] = {{"__ubuf__", "ASCSIM_UB"},     {"__cbuf__", "ASCSIM_L1"}, {"__ca__", "ASCSIM_L0A"},
              {"__cb__", "ASCSIM_L0B"},      {"__cc__", "ASCSIM_L0C"},  {"__biasbuf__", "ASCSIM_BIAS"},
              {"__fbuf__", "ASCSIM_FIXPIPE"}};

token *statement_start(token *t) {
    while (t[-1].kind != TOKEN_END && t - 1 != t->within && !token_in(t - 1, "; }"))
        t = t[-1].partner && t[-1].partner < t ? t[-1].partner : t - 1;
    return t;
}

token *outermost(token *t) {
    while (t->within)
        t = t->within;
    return t;
}

token *argument_start(token *open, int index) {
    token *t = open + 1;
    for (; index && t < open->partner; t = token_skip(t))
        index -= token_is(t, ",");
    return MIN(t, open->partner);
}

static bool is_kernel_body(token *brace) {
    for (const token *t = statement_start(brace); t < brace; t++)
        if (token_is(t, "__global__"))
            return token_is(brace, "{") && brace->partner;
    return false;
}

static token *kernel_body_round(token *t) {
    while (t && !is_kernel_body(t))
        t = t->within;
    return t;
}

token *marker_next(marker_walk *walk) {
    for (token *t = walk->next; t < walk->end; t++)
        if (token_is(t, walk->word) && token_is(t + 1, "(") && t[1].partner &&
            !(walk->outside_kernels && kernel_body_round(t)))
            return walk->next = t + 1;
    return NULL;
}

marker_walk markers_near(const rewrite *r, token *t, const char *word) {
    t = kernel_body_round(t);
    marker_walk own = {t, t ? t->partner : NULL, word}, trial = own;
    return t && marker_next(&trial) ? own : (marker_walk){r->list->first, r->list->end, word, t != NULL};
}

static bool rewrite_word(rewrite *r, token *t) {
    if (token_is(t, "__global__"))
        return rewrite_kernel(r, t);
    if (token_in(t, "__vector__ __cube__"))
        t->erased = true;
    if (token_is(t, "__bf16") && !t->system) {
        t->erased = true;
        token_prepend(t, " bfloat16_t ");
    }
    if (token_is(t, "__BLOCK_LOCAL__"))
        return rewrite_block_local(r, t);
    if (token_is(t, "__ascsim_tiling_type"))
        return rewrite_tiling_type(r, t);
    if (token_in(t, "__mix__ __ascsim_task_type __ascsim_selection __ascsim_tiling __ascsim_keyed_tiling"))
        tokens_erase(t, token_is(t + 1, "(") ? token_skip(t + 1) : t + 1);
    for (size_t i = 0; i < COUNT_OF(spaces); i++)
        if (token_is(t, spaces[i].qualifier))
            return rewrite_array(r, t, spaces[i].space);
    return true;
}

/* [aicore] and [host, aicore], unless it is a subscript. */
static void erase_bracket_qualifier(token *open) {
    if (!open->partner || !token_in(open + 1, "aicore host") ||
        (open->partner[1].kind != TOKEN_WORD && !token_in(open->partner + 1, "~ ::")))
        return;
    for (const token *t = open + 1; t < open->partner; t++)
        if (!token_in(t, "aicore host ,"))
            return;
    tokens_erase(open, open->partner + 1);
}

bool rewrite_tokens(rewrite *r, token_list *list) {
    bool ok = true;
    r->list = list;
    rewrite_dialect(list);
    for (token *t = list->first; ok && t < list->end; t++) {
        if (t->erased)
            continue;
        r->host_code |= !t->within && token_is(t, "main");
        if (t->kind == TOKEN_WORD && t->text[0] == '_' && t->text[1] == '_')
            ok = rewrite_word(r, t);
        else if (token_is(t, "["))
            erase_bracket_qualifier(t);
    }
    if (ok && r->host_tiling)
        rewrite_host_tiling(r);
    free(r->chosen_struct);
    r->chosen_struct = NULL;
    /* Launches move text, so they come once it is final. */
    for (token *t = list->first; ok && t < list->end; t++)
        if (!t->erased && token_is(t, "<") && t->text[1] == '<' && t->text[2] == '<' &&
            !token_is(t - 1, "operator"))
            ok = rewrite_launch(r, t);
    return ok;
}
