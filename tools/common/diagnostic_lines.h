/* Finding the diagnostics in what a program printed. */
#ifndef COMMON_DIAGNOSTIC_LINES_H
#define COMMON_DIAGNOSTIC_LINES_H

#include "base/base.h"

/* FILE:LINE: error: MESSAGE [RULE] */
typedef struct diagnostic_line {
    const char *start;
    int length;
    uint32_t line;
    bool is_error;
    char rule[64];
} diagnostic_line;

/* Finds the next one, and moves `*text` past it. */
bool diagnostic_line_next(const char **text, diagnostic_line *found);

/* Whether it says that the product lacks something. */
bool diagnostic_line_is_unsupported(const diagnostic_line *found);

#endif
