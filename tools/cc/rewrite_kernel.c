/* The body of a __global__ function becomes a closure over its parameters, which each core copies and runs.
 * The host's call thus evaluates and converts the arguments once, and the type travels with the kernel. */
#include "cc/rewrite.h"

#include <stdlib.h>
#include <string.h>

typedef struct kernel {
    token *start, *name, *parameters, *body;
} kernel;

/* False for a declaration without a body. */
static bool find_parts(token *global, kernel *k) {
    *k = (kernel){.start = statement_start(global)};
    token *t = global;
    for (; t->kind != TOKEN_END && !token_in(t, "{ ; } )"); t = token_skip(t)) {
        if (t[1].kind == TOKEN_END || k->parameters)
            continue;
        if (t->kind == TOKEN_WORD && token_in(t + 1, "( <") &&
            !token_in(t, "__attribute__ __mix__ alignas") && !k->name)
            k->name = t;
        if (k->name && token_is(t, "("))
            k->parameters = t;
    }
    k->body = t;
    return token_is(t, "{") && t->partner && k->parameters;
}

static bool stated_type(rewrite *r, const kernel *k, const char **type) {
    static const char *const mixes[][2] = {{"1,2", "ASCSIM_KERNEL_MIX_1_2"},
                                           {"1,1", "ASCSIM_KERNEL_MIX_1_1"},
                                           {"1,0", "ASCSIM_KERNEL_MIX_1_0"},
                                           {"0,1", "ASCSIM_KERNEL_MIX_0_1"}};
    for (token *t = k->start; t < k->body; t++) {
        if (token_in(t, "__vector__ __cube__"))
            *type = token_is(t, "__cube__") ? "ASCSIM_KERNEL_CUBE" : "ASCSIM_KERNEL_VECTOR";
        if (!token_is(t, "__mix__"))
            continue;
        *type = NULL;
        for (size_t i = 0; t[1].partner == t + 5 && i < COUNT_OF(mixes); i++)
            if (t[2].length + t[4].length == 2 && *t[2].text == mixes[i][0][0] &&
                *t[4].text == mixes[i][0][2])
                *type = mixes[i][1];
        if (!*type)
            return token_fail(t, r->error, "__mix__ takes (1, 2), (1, 1), (1, 0) or (0, 1)");
    }
    return true;
}

bool rewrite_kernel(rewrite *r, token *global) {
    global->erased = true;
    kernel k;
    const char *type = r->default_type;
    if (!find_parts(global, &k))
        return true;
    if (!stated_type(r, &k, &type))
        return false;
    r->kernels++;
    int length = (int)k.name->length;
    token_append(k.body, " ::ascsim::kernel(\"%.*s\", %s, [=]() mutable -> void {", length, k.name->text,
                 type);
    token_prepend(k.body->partner, "}); ");
    for (token *t = k.body; t < k.body->partner; t++)
        if (!t->erased && token_in(t, "__func__ __FUNCTION__")) {
            t->erased = true;
            token_prepend(t, "\"%.*s\"", length, k.name->text);
        }
    return true;
}
