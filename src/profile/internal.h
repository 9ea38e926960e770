/* What the files of the profile loader share. */
#ifndef PROFILE_INTERNAL_H
#define PROFILE_INTERNAL_H

#include "base/document.h"
#include "profile/profile.h"

typedef enum field_kind {
    FIELD_TEXT,
    FIELD_NUMBER,
    FIELD_SIZE,
    FIELD_BUFFER,
    FIELD_CHOICE,
    FIELD_BOOL
} field_kind;

typedef struct field {
    field_kind kind;
    size_t offset;
    const char *key, *fallback, *choices, *help;
} field;

extern const field profile_fields[FIELD_COUNT];

/* The index of a key in profile_fields, or of a key under `apis:`; -1 if there is none. */
int field_find(const char *key);
int api_find(const char *key);

/* A scalar, or a list of scalars joined by spaces; NULL after an error. */
char *node_words(document *doc, const yaml_node_t *node, const char *key);

bool field_set(ascsim_profile *profile, int index, const char *text, ascsim_error *error);
bool api_read(document *doc, const yaml_node_t *node, const char *key, api_entry *entry);
void api_clear(api_entry *entry);

#endif
