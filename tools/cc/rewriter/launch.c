/* kernel<<<configuration>>>(arguments) becomes (Launch(configuration), kernel(arguments)). */
#include "cc/rewriter/rewrite.h"

#include <stdlib.h>

/* The < that matches the > at `t`, or NULL. */
static token *template_start(token *t) {
    for (int depth = 0; t->kind != TOKEN_END && !token_in(t, "; { ( ["); t--) {
        depth += token_is(t, ">") - token_is(t, "<");
        if (!depth)
            return t;
        if (t->partner && t->partner < t)
            t = t->partner;
    }
    return NULL;
}

static bool is_name(const token *t) {
    return t->kind == TOKEN_WORD && !token_in(t, "return else do if constexpr for while switch");
}

/* The first token of the postfix expression that ends before `end`, or NULL. */
static token *callee_start(token *end) {
    for (token *t = end - 1;;) {
        if (token_in(t, ") ]") && t->partner) {
            t = t->partner;
            if (token_is(t, "(") && !is_name(t - 1) && !token_in(t - 1, "] >"))
                return t;
            t--;
        } else if (token_is(t, ">")) {
            t = template_start(t);
            if (!t)
                return NULL;
            t--;
        } else if (is_name(t)) {
            t -= token_is(t - 1, "template");
            if (!token_in(t - 1, ":: . ->"))
                return t;
            if (token_is(t - 1, "::") && !is_name(t - 2) && !token_is(t - 2, ">"))
                return t - 1;
            t -= 2;
        } else {
            return NULL;
        }
    }
}

/* The >>> that an argument list follows, or NULL. */
static token *configuration_end(token *t) {
    for (; t->kind != TOKEN_END && !token_in(t, "; ) ] }"); t = token_skip(t))
        if (token_is(t, ">") && t->text[1] == '>' && t->text[2] == '>' && token_is(t + 3, "(") &&
            t[3].partner)
            return t;
    return NULL;
}

/* A launch takes void * for any pointer. Arguments that could not pass through a function are left as they
 * are. */
static void loosen_arguments(token *open) {
    for (token *first = open + 1, *end; first < open->partner; first = end + 1) {
        for (end = first; end < open->partner && !token_is(end, ","); end = token_skip(end))
            if (token_is(end, "<"))
                return; /* a comma after this may be a template's */
        if (first->kind == TOKEN_WORD && !first->erased && !token_in(first, "__null nullptr") &&
            !token_is(end - 1, ".")) {
            token_prepend(first, " ::ascsim::loosen(");
            token_append(end - 1, ")");
        }
    }
}

bool rewrite_launch(rewrite *r, token *chevrons) {
    token *callee = callee_start(chevrons), *closing = configuration_end(chevrons + 3);
    if (!callee || !closing)
        return token_fail(chevrons, r->error, "a launch is written kernel<<<blocks, 0, stream>>>(arguments)");
    char *configuration = tokens_text(chevrons + 3, closing);
    token_prepend(callee, " (::ascsim::Launch(::ascsim_site_at(__builtin_FILE(), __builtin_LINE()), %s), ",
                  configuration);
    free(configuration);
    r->host_code = true;
    tokens_erase(chevrons, closing + 3);
    loosen_arguments(closing + 3);
    token_append(closing[3].partner, ")");
    return true;
}
