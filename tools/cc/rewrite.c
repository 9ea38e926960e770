/* Finds what needs rewriting. */
#include "cc/rewrite.h"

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

static bool rewrite_word(rewrite *r, token *t) {
    if (token_is(t, "__global__"))
        return rewrite_kernel(r, t);
    if (token_in(t, "__vector__ __cube__"))
        t->erased = true;
    if (token_is(t, "__mix__"))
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
    for (token *t = list->first; ok && t < list->end; t++) {
        if (t->erased)
            continue;
        if (t->kind == TOKEN_WORD && t->text[0] == '_' && t->text[1] == '_')
            ok = rewrite_word(r, t);
        else if (token_is(t, "["))
            erase_bracket_qualifier(t);
    }
    /* Launches move text, so they come once it is final. */
    for (token *t = list->first; ok && t < list->end; t++)
        if (!t->erased && token_is(t, "<") && t->text[1] == '<' && t->text[2] == '<' &&
            !token_is(t - 1, "operator"))
            ok = rewrite_launch(r, t);
    return ok;
}
