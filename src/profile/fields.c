/* Reading and reporting the fields of fields.def. */
#include "profile/internal.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const field profile_fields[FIELD_COUNT] = {
#define FIELD(kind, member, ...) {FIELD_##kind, offsetof(ascsim_profile, member), __VA_ARGS__},
#include "profile/fields.def"
#undef FIELD
};

int field_find(const char *key) {
    for (int i = 0; i < FIELD_COUNT; i++)
        if (strcmp(profile_fields[i].key, key) == 0)
            return i;
    return -1;
}

static bool parse_number(const field *f, const char *text, uint32_t *number, ascsim_error *error) {
    static const char *const units[] = {"B", "KiB", "MiB"};
    char *end;
    unsigned long long value = strtoull(text, &end, strncasecmp(text, "0x", 2) ? 10 : 16);
    unsigned long long limit = strtoull(f->choices, NULL, 10);
    end += strspn(end, " ");
    int shift = *end ? -1 : 0;
    for (int i = 0; f->kind != FIELD_NUMBER && i < (int)COUNT_OF(units); i++)
        if (strcasecmp(end, units[i]) == 0)
            shift = 10 * i;
    if (!isdigit((unsigned char)text[0]) || shift < 0)
        return fail(error, "%s is '%s', but must be %s", f->key, text,
                    f->kind == FIELD_NUMBER ? "a whole number" : "a size such as 65536, 64 KiB or 1 MiB");
    if (value > limit >> shift)
        return fail(error, "%s is %s, above the limit of %llu", f->key, text, limit);
    *number = (uint32_t)(value << shift);
    if (f->kind != FIELD_NUMBER && *number % 32)
        return fail(error, "%s is %s, which is no multiple of 32 bytes", f->key, text);
    return true;
}

/* The text comes back in one spelling, so that equal settings compare equal. */
static char *parse_field(const field *f, const char *text, uint32_t *number, ascsim_error *error) {
    bool truth;
    switch (f->kind) {
    case FIELD_TEXT:
        return text_copy(text);
    case FIELD_BOOL:
        if (text_to_bool(text, &truth)) {
            *number = truth;
            return text_copy(truth ? "true" : "false");
        }
        fail(error, "%s is '%s', but must be true or false", f->key, text);
        return NULL;
    case FIELD_CHOICE:
        for (const char *word = f->choices; *word; ++*number) {
            size_t length = strcspn(word, " ");
            if (strncasecmp(word, text, length) == 0 && !text[length])
                return text_format("%.*s", (int)length, word);
            word += length + (word[length] == ' ');
        }
        fail(error, "%s is '%s', but must be one of: %s", f->key, text, f->choices);
        return NULL;
    default:
        if (!parse_number(f, text, number, error))
            return NULL;
        return f->kind != FIELD_NUMBER && *number && *number % 1024 == 0
                   ? text_format("%u KiB", *number >> 10)
                   : text_format("%u", *number);
    }
}

bool field_set(ascsim_profile *profile, int index, const char *text, ascsim_error *error) {
    const field *f = &profile_fields[index];
    uint32_t number = 0;
    char *spelling = parse_field(f, text, &number, error);
    if (!spelling)
        return false;
    free(profile->field_text[index]);
    profile->field_text[index] = spelling;
    if (f->kind == FIELD_TEXT)
        memcpy((char *)profile + f->offset, &spelling, sizeof spelling);
    else
        memcpy((char *)profile + f->offset, &number, sizeof number);
    return true;
}

const char *ascsim_profile_key_help(const char *key) {
    int index = field_find(key);
    return index < 0 ? NULL : profile_fields[index].help;
}

const char *ascsim_profile_text(const ascsim_profile *profile, const char *key) {
    int index = field_find(key);
    if (index >= 0)
        return profile->field_text[index];
    index = strncmp(key, "apis.", 5) == 0 ? api_find(key + 5) : -1;
    return index < 0 ? NULL : profile->apis[index].text ? profile->apis[index].text : "no";
}

int64_t ascsim_profile_number(const ascsim_profile *profile, const char *key) {
    int index = field_find(key);
    if (index < 0 || profile_fields[index].kind == FIELD_TEXT || profile_fields[index].kind == FIELD_CHOICE)
        return -1;
    uint32_t number;
    memcpy(&number, (const char *)profile + profile_fields[index].offset, sizeof number);
    return number;
}

const char *ascsim_profile_id(const ascsim_profile *profile) {
    return profile->id;
}

const char *ascsim_profile_soc(const ascsim_profile *profile) {
    return profile->soc;
}

uint32_t ascsim_profile_buffer_bytes(const ascsim_profile *profile, ascsim_space space) {
    return (unsigned)space < ASCSIM_SPACE_COUNT ? profile->buffer_bytes[space] : 0;
}
