#include "base/json.h"

#include "base/base.h"

#include <stdlib.h>

json_t *json_text(const char *text) {
    json_t *string = json_string(text);
    if (string)
        return string;
    char *escaped;
    size_t size;
    FILE *out = must(open_memstream(&escaped, &size));
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++)
        fprintf(out, *byte < 0x80 ? "%c" : "\\x%02X", *byte);
    fclose(out);
    string = json_string(escaped);
    free(escaped);
    return string;
}
