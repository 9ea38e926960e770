/* The structs that the vendor's build generates from BEGIN_TILING_DATA_DEF in the host's headers. Those
 * headers need the graph framework, so they are read as text: only the field macros and their constants are
 * taken. */
#include "cc/rewriter/rewrite.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEEPEST = 32
};

typedef struct generator {
    token_list headers;
    FILE *out;
    token **written; /* the names defined so far */
    size_t written_count;
} generator;

static token *find_call(const token_list *list, token *from, const char *macro) {
    return marker_next(&(marker_walk){from, list->end, macro});
}

static bool first_time(generator *g, token *name) {
    for (size_t i = 0; i < g->written_count; i++)
        if (token_same(g->written[i], name))
            return false;
    *APPEND(g->written, g->written_count) = name;
    return true;
}

static void write_range(generator *g, const token *from, const token *to) {
    char *text = tokens_spelling(from, to);
    fputs(text, g->out);
    free(text);
}

/* The tokens of the value in `NAME = value;` or `define NAME value`. */
static token *find_constant(const generator *g, const token *name, token **end) {
    for (token *t = g->headers.first; t < g->headers.end; t++) {
        bool macro = token_is(t - 1, "define");
        if (!token_same(t, name) || !(macro || (token_is(t + 1, "=") && !token_is(t + 2, "="))))
            continue;
        token *value = t + (macro ? 1 : 2);
        for (*end = value;
             (*end)->kind != TOKEN_END && (macro ? (*end)->line == t->line : !token_in(*end, "; , }"));)
            *end = token_skip(*end);
        return value;
    }
    return NULL;
}

static void define_constants(generator *g, token *from, const token *to, int depth) {
    for (token *t = from, *value, *end; t < to && depth < DEEPEST; t++) {
        if (t->kind != TOKEN_WORD || !(value = find_constant(g, t, &end)) || !first_time(g, t))
            continue;
        define_constants(g, value, end, depth + 1);
        fprintf(g->out, "constexpr long long %.*s = ", (int)t->length, t->text);
        write_range(g, value, end);
        fputs("; ", g->out);
    }
}

static token *find_struct(const generator *g, const token *name) {
    token *open = g->headers.first;
    while ((open = find_call(&g->headers, open, "BEGIN_TILING_DATA_DEF")) && !token_same(open + 1, name))
        continue;
    return open;
}

static bool is_field(const token *t) {
    return token_in(t, "TILING_DATA_FIELD_DEF TILING_DATA_FIELD_DEF_ARR TILING_DATA_FIELD_DEF_STRUCT") &&
           token_is(t + 1, "(") && t[1].partner;
}

static void write_field(generator *g, token *macro) {
    token *open = macro + 1, *second = argument_start(open, 1), *name = open->partner - 1;
    fputs(token_is(macro, "TILING_DATA_FIELD_DEF_STRUCT") ? "alignas(8) " : "", g->out);
    write_range(g, open + 1, second - 1);
    fprintf(g->out, " %.*s", (int)name->length, name->text);
    if (token_is(macro, "TILING_DATA_FIELD_DEF_ARR")) {
        fputs("[", g->out);
        write_range(g, second, name - 1);
        fputs("]", g->out);
    }
    fputs("; ", g->out);
}

static void define_struct(generator *g, token *open, int depth) {
    if (!open || depth > DEEPEST || !first_time(g, open + 1))
        return;
    token *end = open;
    for (; end->kind != TOKEN_END && !token_is(end, "END_TILING_DATA_DEF"); end++) {
        if (is_field(end) && token_is(end, "TILING_DATA_FIELD_DEF_ARR"))
            define_constants(g, argument_start(end + 1, 1), end[1].partner - 1, 0);
        else if (is_field(end))
            define_struct(g, find_struct(g, end + 2), depth + 1);
    }
    fprintf(g->out, "struct %.*s { ", (int)open[1].length, open[1].text);
    for (token *t = open; t < end; t++)
        if (is_field(t))
            write_field(g, t);
    fputs("}; ", g->out);
}

/* Where the source first names the struct; NULL if it never does, or defines its own. */
static token *first_use(const rewrite *r, const token *name) {
    token *first = r->chosen_struct && token_is(name, r->chosen_struct) ? r->first_tiling_use : NULL;
    for (token *t = r->list->first; t < r->list->end; t++) {
        if (!token_same(t, name))
            continue;
        if ((token_in(t - 1, "struct class using") && token_in(t + 1, "{ : = final")) ||
            (token_is(t - 1, "}") && token_is(t + 1, ";")))
            return NULL;
        first = first && first < t ? first : t;
    }
    return first;
}

void rewrite_host_tiling(rewrite *r) {
    generator g = {tokens_read(r->host_tiling, strlen(r->host_tiling))};
    char *text;
    size_t size;
    g.out = must(open_memstream(&text, &size));
    token *place = NULL, *open = g.headers.first;
    while ((open = find_call(&g.headers, open, "BEGIN_TILING_DATA_DEF"))) {
        token *use = first_use(r, open + 1);
        if (!use)
            continue;
        place = place && place < use ? place : use;
        fputs(" namespace ascsim::tiling { ", g.out);
        define_struct(&g, open, 0);
        fprintf(g.out, "} using ascsim::tiling::%.*s; ", (int)open[1].length, open[1].text);
    }
    fclose(g.out);
    if (place) {
        token *start = statement_start(outermost(place));
        char *later = start->before;
        start->before = text_format("%s%s", text, later ? later : "");
        free(later);
    }
    free(text);
    free(g.written);
    tokens_free(&g.headers);
}

/* The digits that end Op_7, or the end of a name that has none. */
static const char *key_digits(const token *op) {
    const char *end = op->text + op->length, *digits = end;
    while (digits > op->text && isdigit((unsigned char)digits[-1]))
        digits--;
    return digits > op->text && digits[-1] == '_' ? digits : end;
}

/* Whether the kernel is add_rms_norm for the operator AddRmsNorm. */
static bool is_kernel_of(const token *kernel, const token *op) {
    const char *a = kernel->text, *a_end = a + kernel->length, *b = op->text, *b_end = key_digits(op);
    while (a < a_end || b < b_end) {
        if (a < a_end && *a == '_')
            a++;
        else if (b < b_end && *b == '_')
            b++;
        else if (a == a_end || b == b_end || tolower((unsigned char)*a++) != tolower((unsigned char)*b++))
            return false;
    }
    return true;
}

/* REGISTER_TILING_DATA_CLASS(Op, S) is the default, (Op_7, S) is for key 7, and (SOp, S) only nests S. With a
 * `kernel`, only its operator counts. */
static char *registered_in(const char *text, size_t size, const token *kernel, const token *key,
                           bool *depends_on_key) {
    token_list list = tokens_read(text, size);
    const token *plain = NULL, *keyed = NULL;
    bool ambiguous = false;
    *depends_on_key = false;
    for (token *open = list.first; (open = find_call(&list, open, "REGISTER_TILING_DATA_CLASS"));) {
        const token *op = open + 1, *name = open->partner - 1;
        const char *end = op->text + op->length, *digits = key_digits(op);
        if (kernel && !is_kernel_of(kernel, op))
            continue;
        if (digits < end) {
            *depends_on_key = true;
            keyed = key && strtoull(digits, NULL, 10) == strtoull(key->text, NULL, 0) ? name : keyed;
        } else if (op->length != name->length + 2 || memcmp(op->text, name->text, name->length) != 0 ||
                   memcmp(end - 2, "Op", 2) != 0) {
            ambiguous |= plain && !token_same(plain, name);
            plain = name;
        }
    }
    const token *chosen = keyed ? keyed : ambiguous ? NULL : plain;
    char *name = chosen ? tokens_spelling(chosen, chosen + 1) : NULL;
    tokens_free(&list);
    return name;
}

char *host_tiling_struct(const rewrite *r, const token *kernel, const token *key, bool *depends_on_key) {
    size_t size = strlen(r->host_tiling),
           own = r->borrowed_tiling ? (size_t)(r->borrowed_tiling - r->host_tiling) : size;
    char *name = kernel ? registered_in(r->host_tiling, size, kernel, key, depends_on_key) : NULL;
    return name ? name : registered_in(r->host_tiling, own, NULL, key, depends_on_key);
}
