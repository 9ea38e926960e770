#include "common/words.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

void words_format(words *list, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    list->items = must(realloc(list->items, (list->count + 2) * sizeof *list->items));
    list->items[list->count++] = text_vformat(format, arguments);
    list->items[list->count] = NULL;
    va_end(arguments);
}

void words_add(words *list, const char *word) {
    words_format(list, "%s", word);
}

void words_add_all(words *list, const char *const *until_null) {
    for (; until_null && *until_null; until_null++)
        words_add(list, *until_null);
}

void words_extend(words *list, const words *more) {
    words_add_all(list, (const char *const *)more->items);
}

void words_split(words *list, const char *prefix, const char *text) {
    while (*(text += strspn(text, " \n"))) {
        int length = (int)strcspn(text, " \n");
        words_format(list, "%s%.*s", prefix, length, text);
        text += length;
    }
}

bool words_have(const words *list, const char *word) {
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i], word) == 0)
            return true;
    return false;
}

void words_free(words *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (words){0};
}

bool word_matches(const char *word, const char *patterns) {
    words list = {0};
    words_split(&list, "", patterns);
    bool found = false;
    for (size_t i = 0; i < list.count && !found; i++)
        found = fnmatch(list.items[i], word, 0) == 0;
    words_free(&list);
    return found;
}
