/* The body of a __global__ function becomes a closure over its parameters, which each core copies and runs.
 * The host's call thus evaluates and converts the arguments once, and the type travels with the kernel. */
#include "cc/rewriter/rewrite.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <stdlib.h>
#include <string.h>

/* False for a declaration without a body. */
static bool find_parts(token *global, kernel_parts *k) {
    *k = (kernel_parts){.start = statement_start(global)};
    token *t = global;
    for (; t->kind != TOKEN_END && !token_in(t, "{ ; } )"); t = token_skip(t)) {
        if (!k->name && t->kind == TOKEN_WORD && token_in(t + 1, "( <") &&
            !token_in(t, "__attribute__ __mix__"))
            k->name = t;
        if (k->name && !k->parameters && token_is(t, "(") && t->partner)
            k->parameters = t;
    }
    k->body = t;
    return token_is(t, "{") && t->partner && k->parameters;
}

token *kernel_name_near(const rewrite *r, const token *t) {
    kernel_parts k = {0};
    size_t count = 0;
    for (token *word = r->list->first; word < r->list->end; word++) {
        kernel_parts next;
        if (!token_is(word, "__global__") || !find_parts(word, &next))
            continue;
        if (t > next.body && t < next.body->partner)
            return next.name;
        k = next;
        count++;
    }
    return count == 1 ? k.name : NULL;
}

static bool names_parameter(const token *t) {
    const token *type = t - 1;
    while (token_in(type, "const volatile __restrict __restrict__ __ubuf__"))
        type--;
    return t->kind == TOKEN_WORD && token_in(t + 1, ", ) = [ __attribute__") &&
           !token_in(
               t,
               "void bool char short int long float double unsigned signed const __restrict __restrict__") &&
           !token_in(type, "( , :: struct class enum typename");
}

/* Two versions of a kernel can share a closure only if both capture the same things in the same order. */
static void capture_parameters(const kernel_parts *k) {
    const char *separator = "";
    bool in_default = false;
    int depth = 0;
    for (token *t = k->parameters + 1; t < k->parameters->partner; t = token_skip(t)) {
        in_default = token_is(t, "=") || (in_default && !token_is(t, ","));
        depth += in_default ? 0 : token_is(t, "<") - token_is(t, ">");
        if (!depth && !in_default && names_parameter(t)) {
            token_append(k->body, "%s%.*s%s", separator, (int)t->length, t->text,
                         token_is(t - 1, ".") ? "..." : "");
            separator = ", ";
        }
    }
}

static bool at_file_scope(const token *t) {
    return !t->within || (!t->within->within && token_is(t->within - 1, "\"C\""));
}

/* Whether ::name means this kernel alone, so that ACLRT_LAUNCH_KERNEL can find it by name. */
static bool is_exportable(const rewrite *r, const kernel_parts *k) {
    bool has_c_linkage = k->name->within;
    for (const token *t = k->start; t < k->name; t++) {
        if (token_in(t, "template static ::"))
            return false;
        has_c_linkage |= token_is(t, "\"C\"");
    }
    bool has_headers = false;
    for (const token *t = r->list->first; t < r->list->end; t++) {
        if (t != k->name && token_same(t, k->name) && at_file_scope(t) && !has_c_linkage)
            return false;
        has_headers |= t < k->name && token_is(t, "call_with_values");
    }
    return has_headers && at_file_scope(k->name);
}

static bool is_in_c_library(const token *name) {
    char *text = tokens_spelling(name, name + 1);
    void *library = dlopen(LIBM_SO, RTLD_LAZY);
    bool found = library && dlsym(library, text);
    if (library)
        dlclose(library);
    free(text);
    return found;
}

/* With C linkage, a kernel called floor or select would replace the C library's function for the whole
 * process. */
static void avoid_c_library(const kernel_parts *k) {
    token *linkage = k->start;
    while (linkage < k->name && !token_is(linkage, "\"C\""))
        linkage++;
    bool own = linkage < k->name, inherited = k->name->within && at_file_scope(k->name);
    if (linkage->erased || k->start->before || !(own || inherited) || !is_in_c_library(k->name))
        return;
    if (own)
        linkage->erased = true;
    token_prepend(own ? linkage : k->start, own ? "\"C++\"" : "extern \"C++\" ");
}

bool rewrite_kernel(rewrite *r, token *global) {
    global->erased = true;
    kernel_parts k;
    bool defined = find_parts(global, &k);
    if (k.name)
        avoid_c_library(&k);
    if (!defined || k.body->after)
        return true;
    bool stated;
    char *type = kernel_type(r, &k, &stated);
    if (!type)
        return false;
    r->kernels++;
    int length = (int)k.name->length;
    token_append(k.body, " ::ascsim::%s(\"%.*s\", %s, %s, [", r->per_core ? "kernel_per_core" : "kernel",
                 length, k.name->text, type, stated ? "true" : "false");
    free(type);
    if (r->per_core)
        capture_parameters(&k);
    token_append(k.body, "%s]() mutable -> void {", r->per_core ? "" : "=");
    token_prepend(k.body->partner, "}); ");
    if (is_exportable(r, &k))
        token_append(
            k.body->partner,
            " extern \"C\" [[gnu::weak, gnu::visibility(\"default\")]] void ascsim_signature_of_%.*s("
            "::ascsim_signature *s) { *s = ::ascsim::signature(&::%.*s); }",
            length, k.name->text, length, k.name->text);
    for (token *t = k.body; t < k.body->partner; t++)
        if (!t->erased && token_in(t, "__func__ __FUNCTION__")) {
            t->erased = true;
            token_prepend(t, "\"%.*s\"", length, k.name->text);
        }
    return true;
}
