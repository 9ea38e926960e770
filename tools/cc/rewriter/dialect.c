/* C++ that the vendor's compiler accepts and a host's may not. */
#include "cc/rewriter/rewrite.h"

#include <stdlib.h>

/* The vendor's compiler accepts `inline` twice, as __forceinline__ often makes it. */
static void erase_second_inline(token *second) {
    for (const token *t = second - 1; t->kind == TOKEN_WORD || token_is(t, ")");
         t = (t->partner ? t->partner : t) - 1)
        second->erased |= token_in(t, "inline __inline__ __inline");
}

/* g++ 12 crashes if a template passes its own static constant as a template argument. So in
 * `static constexpr Config name = {...};` the name becomes a reference to a constant at file scope. */
static void hoist_configuration(token *type) {
    static const char types[] =
        "IsResetLoad3dConfig FixpipeConfig NdDmaConfig MultiCopyConfig SyncAllConfig BinaryConfig DivConfig "
        "ExpConfig LnConfig SqrtConfig RsqrtConfig ReciprocalConfig";
    if (!token_in(type, types) || type[1].kind != TOKEN_WORD)
        return;
    token *start = token_is(type - 1, "::") && token_is(type - 2, "AscendC") ? type - 2 : type;
    token *open = type + 2 + token_is(type + 2, "=");
    if (!token_in(start - 1, "static constexpr") || !token_in(start - 2, "static constexpr") ||
        !token_is(open, "{") || !open->partner || !token_is(open->partner + 1, ";"))
        return;
    for (token *t = open + 1; t < open->partner; t = token_skip(t))
        if (token_in(t, "{ . > >=") || (token_is(t, ",") && t + 1 == open->partner))
            return;
    char *name = tokens_spelling(start, type + 1);
    token_append(type, " const &");
    tokens_erase(type + 2, open + 1);
    token_prepend(open + 1, " = ::ascsim::constant<%s%s", name, open + 1 < open->partner ? ", " : "");
    open->partner->erased = true;
    token_prepend(open->partner + 1, ">");
    free(name);
}

static bool starts_statement(const token *t) {
    return token_in(t - 1, "; { } ) else");
}

/* Whether only the API declares a function of this name. */
static bool is_instruction(const token_list *list, const token *name) {
    bool found = false;
    for (const token *t = list->first; t < list->end; t++) {
        if (!token_same(t, name))
            continue;
        if (!t->system && !starts_statement(t) && !(token_is(t - 1, "::") && token_is(t - 2, "AscendC")))
            return false;
        found |= t->system && token_is(t - 1, "void") && t->within && token_is(t->within - 1, "AscendC");
    }
    return found;
}

static bool opens_api(const token_list *list) {
    for (const token *t = list->first; t < list->end; t++)
        if (!t->system && token_is(t, "AscendC") && token_is(t - 1, "namespace") && token_is(t + 1, ";"))
            return true;
    return false;
}

void rewrite_dialect(token_list *list) {
    bool open = opens_api(list);
    for (token *t = list->first; t < list->end; t++) {
        if (t->system || t->kind != TOKEN_WORD)
            continue;
        if (token_in(t, "inline __inline__ __inline"))
            erase_second_inline(t);
        if (t->within)
            hoist_configuration(t);
        if (token_is(t, "address_") && token_is(t + 2, "logicPos") && token_is(t + 3, "=") &&
            token_in(t - 1, ". ->")) {
            t->erased = true;
            token_prepend(t, "address()");
        }
        /* Before C++20, g++ does not find `Name<T>(tensor)` through its arguments. */
        if (!open && token_is(t + 1, "<") && starts_statement(t) && is_instruction(list, t))
            token_prepend(t, " ::AscendC::");
    }
}
