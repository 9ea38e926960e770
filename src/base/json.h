#ifndef BASE_JSON_H
#define BASE_JSON_H

#include <jansson.h>

/* Any bytes as a JSON string. If they are not UTF-8, each byte outside ASCII is spelt as \xNN. */
json_t *json_text(const char *text);

#endif
