/* `__ubuf__ T a[N];` becomes a reference to an array in the simulated buffer. */
#include "cc/rewrite.h"

/* The name that the declaration's first declarator gives to an array of values, or NULL. */
static token *first_array(token *t) {
    for (int depth = 0; t->kind != TOKEN_END && !token_in(t, "; { } ) ]"); t = token_skip(t)) {
        depth += token_is(t, "<") - token_is(t, ">");
        if (depth < 0 || (!depth && token_in(t, "* & = ,")))
            break;
        if (!depth && t->kind == TOKEN_WORD && !t->erased && token_is(t + 1, "["))
            return t;
    }
    return NULL;
}

bool rewrite_array(rewrite *r, token *qualifier, const char *space) {
    qualifier->erased = true;
    token *name = first_array(qualifier + 1);
    if (!name || (qualifier->within && !token_is(qualifier->within, "{")))
        return true;
    token *start = statement_start(qualifier);
    bool dynamic = false;
    for (token *t = start; t < name; t++) {
        if (token_in(t, "typedef using"))
            return true;
        dynamic |= token_is(t, "extern");
        t->erased |= token_in(t, "static extern");
    }
    for (;;) {
        token *end = name + 1;
        while (end->kind != TOKEN_END && !token_in(end, ", ; = { }"))
            end = token_skip(end);
        if (!token_in(end, ", ;"))
            return token_fail(name, r->error, "an array in an on-chip buffer cannot have an initializer");
        token_prepend(name, "(&");
        token_append(name, ")");
        if (dynamic && name[1].partner == name + 2)
            token_append(name + 1, "1");
        token_prepend(end, " = ::ascsim::OnChip(%s, %s)", space,
                      dynamic ? "nullptr" : "[] { static char identity; return &identity; }()");
        if (token_is(end, ";"))
            return true;
        name = end + 1;
        if (name->kind != TOKEN_WORD || !token_is(name + 1, "["))
            return token_fail(name, r->error, "declare this apart from the on-chip array before it");
    }
}
