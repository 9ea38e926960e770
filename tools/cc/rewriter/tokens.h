/* Preprocessed C++ as tokens, and changes to it that leave every line where it was. */
#ifndef CC_TOKENS_H
#define CC_TOKENS_H

#include "base/base.h"

typedef enum token_kind {
    TOKEN_END,
    TOKEN_WORD,
    TOKEN_LITERAL,
    TOKEN_MARK /* one character of punctuation, or :: or -> */
} token_kind;

typedef struct token {
    const char *text;
    uint32_t length;
    token_kind kind;
    const char *file; /* as the last line marker spells it, from its opening quote */
    uint32_t line;
    bool system;           /* from a system header, as ascsim's own are */
    struct token *partner; /* for a bracket: the one that matches it, if any */
    struct token *within;  /* the innermost bracket that is open here */

    bool erased;
    char *before, *after;
} token;

/* `first` up to `end` are the tokens. first[-1] and `end` are of kind TOKEN_END, which stops every walk. */
typedef struct token_list {
    const char *text;
    size_t size;
    token *first, *end;
} token_list;

/* `text` must outlive the list, and have a NUL at `size`. Directives other than #define give no tokens. */
token_list tokens_read(const char *text, size_t size);
void tokens_write(const token_list *list, FILE *out);
void tokens_free(token_list *list);

bool token_is(const token *t, const char *text);
bool token_same(const token *a, const token *b);

/* Whether the token is one of the blank-separated words of `choices`. */
bool token_in(const token *t, const char *choices);

/* The token after `t`, or after its partner if it opens a bracket. */
token *token_skip(token *t);

/* The text of `from` up to `to` on one line, with its changes or as it was. The caller frees it. */
char *tokens_text(const token *from, const token *to);
char *tokens_spelling(const token *from, const token *to);

void tokens_erase(token *from, const token *to);
void token_prepend(token *t, const char *format, ...) PRINTF_LIKE(2, 3);
void token_append(token *t, const char *format, ...) PRINTF_LIKE(2, 3);

/* The path in a line marker, from its opening quote. The caller frees it. */
char *marker_path(const char *quoted);

/* Fills `error` with FILE:LINE: error: ..., and returns false. */
bool token_fail(const token *t, ascsim_error *error, const char *format, ...) PRINTF_LIKE(3, 4);

#endif
