/* Variables that each core has its own of. `__ubuf__ T a[N];` becomes a reference into the simulated buffer.
 */
#include "cc/rewriter/rewrite.h"

#include <stdlib.h>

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

/* The variable becomes thread-local, and the library exchanges its bytes as cores take turns on a thread. */
bool rewrite_block_local(rewrite *r, token *qualifier) {
    qualifier->erased = true;
    token_prepend(qualifier, "thread_local");
    token *t = statement_start(qualifier), *name = NULL;
    for (const token *word = t; word < qualifier + 3 && word->kind != TOKEN_END; word++)
        if (token_is(word, "extern"))
            return true;
    char *calls = text_copy("");
    bool named = false;
    for (int depth = 0; t->kind != TOKEN_END && !token_is(t, "}"); t = token_skip(t)) {
        depth += named ? 0 : token_is(t, "<") - token_is(t, ">");
        if (!depth && !named && t->kind == TOKEN_WORD && !token_in(t, "__attribute__ alignas"))
            name = t;
        named |= !depth && token_in(t, "= {");
        if (depth || !name || !token_in(t, ", ;"))
            continue;
        char *more = text_format(
            "%s::ascsim_host_block_local([]() -> void * { return (void *)&%.*s; }, sizeof %.*s), ", calls,
            (int)name->length, name->text, (int)name->length, name->text);
        free(calls);
        calls = more;
        named = false;
        if (token_is(t, ";"))
            break;
    }
    bool ok = token_is(t, ";") && name;
    if (ok)
        token_append(t, " [[maybe_unused]] static const bool ascsim_block_local_%td = (%strue);",
                     t - r->list->first, calls);
    free(calls);
    return ok ||
           token_fail(qualifier, r->error, "__BLOCK_LOCAL__ must qualify the declaration of a variable");
}
