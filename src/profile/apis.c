/* The `apis:` table: which calls a product has, and for which types. */
#include "profile/internal.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *const api_keys[API_COUNT] = {
#define API(id, key) "apis." key,
#include "profile/apis.def"
#undef API
};

const char *api_key(api_id api) {
    return api_keys[api] + strlen("apis.");
}

const char *ascsim_profile_key(size_t index) {
    if (index < FIELD_COUNT)
        return profile_fields[index].key;
    return index - FIELD_COUNT < API_COUNT ? api_keys[index - FIELD_COUNT] : NULL;
}

int api_find(const char *key) {
    for (int api = 0; api < API_COUNT; api++)
        if (api_key(api)[0] == key[0] && strcmp(api_key(api), key) == 0)
            return api;
    return -1;
}

const api_signature *api_find_signature(const api_entry *entry, uint32_t types) {
    for (size_t i = 0; i < entry->signature_count; i++)
        if (entry->signatures[i].types == types)
            return &entry->signatures[i];
    return NULL;
}

bool ascsim_profile_supports(const ascsim_profile *profile, const char *api, const ascsim_dtype *types,
                             size_t count) {
    int index = api_find(api);
    if (index < 0 || count > SIGNATURE_MAX_TYPES || profile->apis[index].status != API_IS_LISTED)
        return false;
    uint32_t signature = 0;
    for (size_t i = 0; i < count; i++)
        signature |= (uint32_t)types[i] << (SIGNATURE_TYPE_BITS * i);
    return !count || api_accepts(&profile->apis[index], signature);
}

/* One type, or with a name such as `b16` every type of that width. */
static bool parse_types(const char *word, uint32_t *types, ascsim_error *error) {
    ascsim_dtype named = ascsim_dtype_from_name(word);
    *types = named ? 1u << named : 0;
    char *end;
    unsigned long bits = word[0] == 'b' ? strtoul(word + 1, &end, 10) : 0;
    for (int dtype = 1; bits && !*end && dtype < ASCSIM_DTYPE_COUNT; dtype++)
        *types |= (uint32_t)(ascsim_dtype_bits(dtype) == bits) << dtype;
    if (*types)
        return true;
    suggestion nearest = {.wanted = word};
    for (int dtype = 1; dtype < ASCSIM_DTYPE_COUNT; dtype++)
        suggestion_offer(&nearest, ascsim_dtype_name(dtype));
    return fail(error, "unknown type '%s'%s", word, suggestion_text(&nearest));
}

/* As in `half+half>float` or `float>half/rint/odd`. */
static bool parse_signature(char *word, api_signature *signature, ascsim_error *error) {
    static const char *const modes[ASCSIM_ROUND_COUNT] = {"none",  "rint",  "floor", "ceil",
                                                          "round", "trunc", "odd",   "hybrid"};
    char *types = strsep(&word, "/");
    for (int count = 0; types; count++) {
        const char *name = strsep(&types, "+>");
        uint32_t mask;
        if (!parse_types(name, &mask, error))
            return false;
        if (count == SIGNATURE_MAX_TYPES || (mask & (mask - 1)))
            return fail(error, "a combination names up to %d single types", SIGNATURE_MAX_TYPES);
        signature->types |= (uint32_t)__builtin_ctz(mask) << (SIGNATURE_TYPE_BITS * count);
    }
    while (word) {
        const char *name = strsep(&word, "/");
        int mode = 0;
        while (mode < ASCSIM_ROUND_COUNT && strcasecmp(modes[mode], name) != 0)
            mode++;
        if (mode == ASCSIM_ROUND_COUNT)
            return fail(error, "unknown rounding mode '%s'", name);
        signature->modes |= 1u << mode;
    }
    return true;
}

static bool read_types(document *doc, const yaml_node_t *node, const char *key, const char *label,
                       api_entry *entry, uint32_t *types) {
    char *words = node_words(doc, node, key), *rest;
    if (!words)
        return false;
    char *before = entry->text;
    entry->text =
        text_format("%s%s%s%s%s", before ? before : "", before ? "; " : "", label, *label ? ": " : "", words);
    free(before);
    ascsim_error cause = {"give yes, no, no-op, unlisted or a list of types"};
    bool ok = false;
    for (char *word = strtok_r(words, " ,\n", &rest); word; word = strtok_r(NULL, " ,\n", &rest)) {
        uint32_t mask = 0;
        ok = strchr(word, '>')
                 ? parse_signature(word, APPEND(entry->signatures, entry->signature_count), &cause)
                 : parse_types(word, &mask, &cause);
        if (!ok)
            break;
        *types |= mask;
    }
    free(words);
    return ok || document_fail(doc, node, "apis.%s: %s", key, cause.message);
}

void api_clear(api_entry *entry) {
    free(entry->signatures);
    free(entry->text);
    *entry = (api_entry){0};
}

bool api_read(document *doc, const yaml_node_t *node, const char *key, api_entry *entry) {
    static const char *const statuses[] = {"no", "yes", "unlisted", "no-op"};
    api_clear(entry);
    const char *text = node_text(node);
    bool listed;
    if (text && text_to_bool(text, &listed))
        text = statuses[listed];
    for (size_t status = 0; text && status < COUNT_OF(statuses); status++)
        if (strcasecmp(text, statuses[status]) == 0) {
            *entry = (api_entry){.status = (api_status)status, .text = text_copy(statuses[status])};
            return true;
        }
    entry->status = API_IS_LISTED;
    if (node->type != YAML_MAPPING_NODE)
        return read_types(doc, node, key, "", entry, &entry->types);
    static const char *const groups[] = {"types", "count-only", "eq-only", "second"};
    uint32_t *const sets[] = {&entry->types, &entry->count_only, &entry->eq_only, &entry->second};
    size_t found = 0;
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        const yaml_node_t *group = node_find(doc, node, groups[i]);
        found += group != NULL;
        if (group && !read_types(doc, group, key, i ? groups[i] : "", entry, sets[i]))
            return false;
    }
    return (found && found == node_length(node)) ||
           document_fail(doc, node, "apis.%s: the keys here are types, count-only, eq-only and second", key);
}
