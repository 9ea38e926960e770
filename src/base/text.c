#include "base/base.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

void *must(void *allocated) {
    if (!allocated) {
        fputs("ascsim: out of memory\n", stderr);
        _Exit(2);
    }
    return allocated;
}

void *new_array(size_t count, size_t size) {
    return must(calloc(count ? count : 1, size));
}

void *append_slot(void *array_address, size_t *count, size_t size) {
    char *array;
    memcpy(&array, array_address, sizeof array);
    if ((*count & (*count - 1)) == 0) { /* the capacity is at least the next power of two */
        array = must(reallocarray(array, *count ? *count * 2 : 1, size));
        memcpy(array_address, &array, sizeof array);
    }
    return memset(array + (*count)++ * size, 0, size);
}

char *text_copy(const char *text) {
    return text ? must(strdup(text)) : NULL;
}

char *text_vformat(const char *format, va_list arguments) {
    char *text;
    return must(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *text_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = text_vformat(format, arguments);
    va_end(arguments);
    return text;
}

bool text_ends_with(const char *text, const char *suffix) {
    size_t length = strlen(text), tail = strlen(suffix);
    return length >= tail && strcasecmp(text + length - tail, suffix) == 0;
}

bool text_to_bool(const char *text, bool *value) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strcasecmp(text, words[i]) == 0) {
            *value = i % 2;
            return true;
        }
    return false;
}

bool fail(ascsim_error *error, const char *format, ...) {
    if (error) {
        ascsim_error next; /* an argument may be the previous message */
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(next.message, sizeof next.message, format, arguments);
        va_end(arguments);
        *error = next;
    }
    return false;
}

enum {
    LONGEST_NAME = 96
};

static size_t edit_distance(const char *a, const char *b) {
    size_t row[LONGEST_NAME + 1], length = strnlen(b, LONGEST_NAME);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (size_t i = 0; a[i] && i < LONGEST_NAME; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replace = diagonal + (tolower((unsigned char)a[i]) != tolower((unsigned char)b[j - 1]));
            diagonal = row[j];
            row[j] = MIN(replace, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

void suggestion_offer(suggestion *search, const char *candidate) {
    size_t distance = edit_distance(search->wanted, candidate), length = strlen(search->wanted);
    bool close = distance <= MAX(2, length / 2) || (length > 1 && strcasestr(candidate, search->wanted));
    if (close && (!search->best || distance < search->distance)) {
        search->best = candidate;
        search->distance = distance;
        snprintf(search->text, sizeof search->text, "; did you mean '%s'?", candidate);
    }
}

const char *suggestion_text(suggestion *search) {
    return search->text;
}
