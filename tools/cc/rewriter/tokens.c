#include "cc/rewriter/tokens.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool is_word_part(char c) {
    return isalnum((unsigned char)c) || c == '_' || c == '$' || (unsigned char)c >= 0x80;
}

static const char *quoted_end(const char *p) {
    char quote = *p++;
    for (; *p && *p != quote && *p != '\n'; p++)
        p += *p == '\\' && p[1] && p[1] != '\n';
    return p + (*p == quote);
}

static const char *raw_string_end(const char *p) {
    enum {
        LONGEST_DELIMITER = 16
    };
    int length = 0;
    while (length <= LONGEST_DELIMITER && !strchr("(\n", p[1 + length]))
        length++;
    if (length > LONGEST_DELIMITER || p[1 + length] != '(')
        return quoted_end(p);
    char closing[LONGEST_DELIMITER + 3];
    snprintf(closing, sizeof closing, ")%.*s\"", length, p + 1);
    const char *found = strstr(p + length + 2, closing);
    return found ? found + length + 2 : p + strlen(p);
}

static const char *number_end(const char *p) {
    while (is_word_part(*p) || *p == '.' || (*p == '\'' && is_word_part(p[1])) ||
           ((*p == '+' || *p == '-') && strchr("eEpP", p[-1])))
        p++;
    return p;
}

/* Sets the kind and length of the token that starts at t->text. */
static void measure(token *t) {
    const char *p = t->text;
    t->kind = TOKEN_LITERAL;
    if (isdigit((unsigned char)*p)) {
        p = number_end(p);
    } else if (*p == '"' || *p == '\'') {
        p = quoted_end(p);
    } else if (is_word_part(*p)) {
        while (is_word_part(*p))
            p++;
        t->length = (uint32_t)(p - t->text);
        if (*p == '"' && token_in(t, "R LR uR UR u8R"))
            p = raw_string_end(p);
        else
            t->kind = TOKEN_WORD;
    } else {
        t->kind = TOKEN_MARK;
        p += (p[0] == ':' && p[1] == ':') || (p[0] == '-' && p[1] == '>') ? 2 : 1;
    }
    t->length = (uint32_t)(p - t->text);
}

/* Passes a line that starts with #. A line marker moves `place`. */
static const char *pass_directive(const char *p, token *place) {
    const char *end = strchrnul(p, '\n');
    char *rest;
    if (p[1] == ' ' && isdigit((unsigned char)p[2])) {
        uint32_t line = (uint32_t)strtoul(p + 2, &rest, 10);
        if (rest[0] == ' ' && rest[1] == '"') {
            const char *flags = quoted_end(rest + 1);
            /* A system header's macro also draws the flag, without leaving the user's file. */
            bool same_file = strncmp(place->file, rest + 1, (size_t)(flags - rest - 1)) == 0;
            bool flagged = memchr(flags, '3', (size_t)(end - flags));
            place->system = same_file ? place->system || (flagged && line == 1) : flagged;
            place->line = line - 1;
            place->file = rest + 1;
        }
    }
    return end;
}

static const char *pass_comment(const char *p, token *place) {
    if (p[1] == '/')
        return strchrnul(p, '\n');
    for (p += 2; *p && !(p[0] == '*' && p[1] == '/'); p++)
        place->line += *p == '\n';
    return *p ? p + 2 : p;
}

static void match_brackets(token_list *list) {
    token *open = NULL;
    for (token *t = list->first; t < list->end; t++) {
        char c = t->kind == TOKEN_MARK ? t->text[0] : 0;
        if (open && c == (*open->text == '(' ? ')' : *open->text == '[' ? ']' : '}')) {
            t->partner = open;
            open->partner = t;
            open = open->within;
        }
        t->within = open;
        if (c == '(' || c == '[' || c == '{')
            open = t;
    }
}

token_list tokens_read(const char *text, size_t size) {
    size_t count = 1, room = size / 4 + 4;
    token place = {.text = text, .file = "\"<input>\"", .line = 1};
    token *all = must(malloc(room * sizeof *all));
    all[0] = place;
    bool line_start = true;
    for (const char *p = text; p < text + size;) {
        if (!*p || isspace((unsigned char)*p)) {
            line_start |= *p == '\n';
            place.line += *p++ == '\n';
        } else if (*p == '#' && line_start && strncmp(p, "#define ", 8) != 0) {
            p = pass_directive(p, &place);
        } else if (*p == '/' && (p[1] == '/' || p[1] == '*')) {
            p = pass_comment(p, &place);
        } else {
            if (count + 2 > room)
                all = must(realloc(all, (room *= 2) * sizeof *all));
            token *t = &all[count++];
            *t = place;
            t->text = p;
            measure(t);
            for (; p < t->text + t->length; p++)
                place.line += *p == '\n';
            line_start = false;
        }
    }
    all[count] = place;
    all[count].text = text + size;
    token_list list = {text, size, all + 1, all + count};
    match_brackets(&list);
    return list;
}

static void write_token(const token *t, FILE *out) {
    fputs(t->before ? t->before : "", out);
    for (uint32_t i = 0; i < t->length; i++)
        putc(t->erased && t->text[i] != '\n' ? ' ' : t->text[i], out);
    fputs(t->after ? t->after : "", out);
}

void tokens_write(const token_list *list, FILE *out) {
    const char *done = list->text;
    for (const token *t = list->first; t < list->end; t++)
        if (t->erased || t->before || t->after) {
            fwrite(done, 1, (size_t)(t->text - done), out);
            write_token(t, out);
            done = t->text + t->length;
        }
    fwrite(done, 1, (size_t)(list->text + list->size - done), out);
}

void tokens_free(token_list *list) {
    for (token *t = list->first - 1; t <= list->end; t++) {
        free(t->before);
        free(t->after);
    }
    free(list->first - 1);
}

bool token_is(const token *t, const char *text) {
    return t->length && *t->text == *text && strlen(text) == t->length && !memcmp(t->text, text, t->length);
}

bool token_same(const token *a, const token *b) {
    return a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
}

bool token_in(const token *t, const char *choices) {
    for (size_t length; *choices; choices += length + (choices[length] == ' ')) {
        length = strcspn(choices, " ");
        if (length == t->length && memcmp(choices, t->text, length) == 0)
            return true;
    }
    return false;
}

token *token_skip(token *t) {
    return (t->partner && t->partner > t ? t->partner : t) + 1;
}

static char *join(const token *from, const token *to, bool changed) {
    char *text;
    size_t size;
    FILE *out = must(open_memstream(&text, &size));
    for (const token *t = from; t < to; t++) {
        if (t > from && t[-1].text + t[-1].length != t->text)
            putc(' ', out);
        write_token(changed ? t : &(token){t->text, t->length}, out);
    }
    fclose(out);
    for (char *newline = text; (newline = strchr(newline, '\n'));)
        *newline = ' ';
    return text;
}

char *tokens_text(const token *from, const token *to) {
    return join(from, to, true);
}

char *tokens_spelling(const token *from, const token *to) {
    return join(from, to, false);
}

void tokens_erase(token *from, const token *to) {
    for (; from < to; from++) {
        free(from->before);
        free(from->after);
        from->before = from->after = NULL;
        from->erased = true;
    }
}

static void extend(char **text, const char *format, va_list arguments) {
    char *more = text_vformat(format, arguments), *both = text_format("%s%s", *text ? *text : "", more);
    free(more);
    free(*text);
    *text = both;
}

void token_prepend(token *t, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    extend(&t->before, format, arguments);
    va_end(arguments);
}

void token_append(token *t, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    extend(&t->after, format, arguments);
    va_end(arguments);
}

char *marker_path(const char *quoted) {
    const char *end = quoted_end(quoted) - 1;
    char *path = NEW(char, (size_t)(end - quoted) + 1), *next = path;
    for (const char *p = quoted + 1; p < end; p++) {
        bool escaped = *p == '\\';
        p += escaped;
        if (escaped && strspn(p, "01234567") >= 3) {
            *next++ = (char)((p[0] - '0') << 6 | (p[1] - '0') << 3 | (p[2] - '0'));
            p += 2;
        } else {
            *next++ = *p;
        }
    }
    return path;
}

bool token_fail(const token *t, ascsim_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *path = marker_path(t->file), *message = text_vformat(format, arguments);
    va_end(arguments);
    fail(error, "%s:%u: error: %s", path, t->line, message);
    free(path);
    free(message);
    return false;
}
