/* A growing list of strings, such as a command line. */
#ifndef COMMON_WORDS_H
#define COMMON_WORDS_H

#include "base/base.h"

/* Start from {0}. The list owns its strings, and once it has any, `items[count]` is NULL. */
typedef struct words {
    char **items;
    size_t count;
} words;

void words_add(words *list, const char *word);
void words_format(words *list, const char *format, ...) PRINTF_LIKE(2, 3);
void words_extend(words *list, const words *more);
#define WORDS_ADD(list, ...) words_add_all(list, (const char *const[]){__VA_ARGS__, NULL})
void words_add_all(words *list, const char *const *until_null);

/* Adds `prefix` joined to each blank-separated word of `text`. */
void words_split(words *list, const char *prefix, const char *text);

bool words_have(const words *list, const char *word);
void words_free(words *list);

/* Whether the word fits one of the blank-separated shell patterns. */
bool word_matches(const char *word, const char *patterns);

#endif
