#include "common/diagnostic_lines.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool parse(const char *start, size_t length, diagnostic_line *found) {
    const char *error = memmem(start, length, ": error: ", 9),
               *warning = memmem(start, length, ": warning: ", 11);
    const char *severity = error && (!warning || error < warning) ? error : warning,
               *bracket = memrchr(start, '[', length);
    if (!severity || !bracket || bracket < severity)
        return false;
    size_t rule = strspn(bracket + 1, "abcdefghijklmnopqrstuvwxyz-");
    const char *number = severity;
    while (number > start && isdigit((unsigned char)number[-1]))
        number--;
    *found = (diagnostic_line){start, (int)length, (uint32_t)strtoul(number, NULL, 10), severity == error};
    snprintf(found->rule, sizeof found->rule, "%.*s", (int)rule, bracket + 1);
    return isalpha((unsigned char)bracket[1]) && bracket[rule + 1] == ']' &&
           bracket + rule + 2 == start + length;
}

bool diagnostic_line_next(const char **text, diagnostic_line *found) {
    while (**text) {
        const char *start = *text;
        size_t length = strcspn(start, "\n");
        *text += length + (start[length] == '\n');
        if (parse(start, length, found))
            return true;
    }
    return false;
}

bool diagnostic_line_is_unsupported(const diagnostic_line *found) {
    return strncmp(found->rule, "unsupported-", strlen("unsupported-")) == 0;
}
