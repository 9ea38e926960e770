/* Which struct GET_TILING_DATA reads. The marker is __ascsim_tiling_type(TILING_KEY_VAR). */
#include "cc/rewriter/rewrite.h"

#include <stdlib.h>
#include <string.h>

/* REGISTER_TILING_FOR_TILINGKEY's condition is a string that names TILING_KEY_VAR. */
static void write_condition(token *marker, const token *string, const token *key) {
    static const char variable[] = "TILING_KEY_VAR";
    const char *p = string->text + 1, *end = string->text + string->length - 1;
    for (const char *found; p < end && (found = memmem(p, (size_t)(end - p), variable, strlen(variable)));
         p = found + strlen(variable))
        token_prepend(marker, "%.*s%.*s", (int)(found - p), p, (int)key->length, key->text);
    token_prepend(marker, "%.*s", (int)MAX(end - p, 0), p);
}

static char *registered_struct(const rewrite *r, token *marker, const token *key, bool *depends_on_key) {
    marker_walk walk = markers_near(r, marker, "__ascsim_tiling");
    token *open = marker_next(&walk);
    return open             ? tokens_spelling(open + 1, open->partner)
           : r->host_tiling ? host_tiling_struct(r, kernel_name_near(r, marker), key, depends_on_key)
                            : NULL;
}

bool rewrite_tiling_type(rewrite *r, token *marker) {
    if (!token_is(marker + 1, "(") || !marker[1].partner)
        return true;
    const token *key = marker[2].kind == TOKEN_LITERAL ? marker + 2 : NULL;
    bool depends_on_key = false;
    char *name =
        r->tiling_struct ? text_copy(r->tiling_struct) : registered_struct(r, marker, key, &depends_on_key);
    if (!name)
        return token_fail(
            marker, r->error,
            "GET_TILING_DATA has no struct; add REGISTER_TILING_DEFAULT to the kernel, or name the "
            "struct or the host's tiling header with --tiling");
    tokens_erase(marker, marker[1].partner + 1);
    size_t choices = 0;
    marker_walk walk = markers_near(r, marker, "__ascsim_keyed_tiling");
    for (token *open; !r->tiling_struct && (open = marker_next(&walk)); choices++) {
        char *other = tokens_spelling(argument_start(open, 1), open->partner);
        token_prepend(marker, "::std::conditional_t<(bool)(");
        write_condition(marker, open + 1, key ? key : open);
        token_prepend(marker, "), %s, ", other);
        free(other);
    }
    depends_on_key |= choices;
    token_prepend(marker, "%s", name);
    while (choices--)
        token_prepend(marker, ">");
    token_prepend(marker, " ");
    free(r->chosen_struct);
    r->chosen_struct = name;
    r->first_tiling_use = r->first_tiling_use ? r->first_tiling_use : marker;
    return key || !depends_on_key ||
           token_fail(marker, r->error,
                      "the struct of GET_TILING_DATA depends on the tiling key; give it with --tiling-key");
}
