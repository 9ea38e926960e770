/* Finding a product by name, and reading its YAML with whatever it extends. */
#include "profile/internal.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    FORMAT_VERSION = 1,
    MAX_EXTENDS = 8
};

static const struct shipped {
    const char *id, *path, *text;
} shipped[] = {
#include "shipped_profiles.inc"
};

const char *ascsim_product_id(size_t index) {
    return index < COUNT_OF(shipped) ? shipped[index].id : NULL;
}

static const struct shipped *find_shipped(const char *id) {
    for (size_t i = 0; i < COUNT_OF(shipped); i++)
        if (strcasecmp(shipped[i].id, id) == 0)
            return &shipped[i];
    return NULL;
}

static bool names_file(const char *product) {
    return strchr(product, '/') || text_ends_with(product, ".yaml") || text_ends_with(product, ".yml");
}

static bool unknown_product(const char *name, ascsim_error *error) {
    suggestion nearest = {.wanted = name};
    for (size_t i = 0; i < COUNT_OF(shipped); i++)
        suggestion_offer(&nearest, shipped[i].id);
    return fail(error, "unknown product '%s'%s (`ascsim products` lists them)", name,
                suggestion_text(&nearest));
}

char *node_words(document *doc, const yaml_node_t *node, const char *key) {
    if (node_text(node))
        return text_copy(node_text(node));
    char *words;
    size_t size;
    FILE *stream = must(open_memstream(&words, &size));
    bool ok = node->type == YAML_SEQUENCE_NODE;
    for (size_t i = 0; ok && i < node_length(node); i++) {
        const char *word = node_text(node_item(doc, node, i));
        ok = word && fprintf(stream, "%s%s", i ? " " : "", word) >= 0;
    }
    fclose(stream);
    if (ok)
        return words;
    free(words);
    document_fail(doc, node, "%s must be a value or a list of values", key);
    return NULL;
}

static bool read_apis(document *doc, const yaml_node_t *apis, ascsim_profile *profile) {
    if (apis->type != YAML_MAPPING_NODE)
        return document_fail(doc, apis, "apis must map API names to their types");
    for (size_t i = 0; i < node_length(apis); i++) {
        const char *key = node_text(node_key(doc, apis, i));
        int api = api_find(key);
        if (api < 0) {
            suggestion nearest = {.wanted = key};
            for (api = 0; api < API_COUNT; api++)
                suggestion_offer(&nearest, api_key(api));
            return document_fail(doc, node_key(doc, apis, i), "unknown API '%s'%s", key,
                                 suggestion_text(&nearest));
        }
        if (!api_read(doc, node_item(doc, apis, i), key, &profile->apis[api]))
            return false;
    }
    return true;
}

static bool read_field(document *doc, const yaml_node_t *key_node, const yaml_node_t *value, const char *key,
                       ascsim_profile *profile) {
    int index = field_find(key);
    if (index < 0) {
        suggestion nearest = {.wanted = key};
        suggestion_offer(&nearest, "extends");
        suggestion_offer(&nearest, "apis");
        for (int i = 0; i < FIELD_COUNT; i++)
            suggestion_offer(&nearest, profile_fields[i].key);
        return document_fail(doc, key_node, "unknown key '%s'%s", key, suggestion_text(&nearest));
    }
    char *text = node_words(doc, value, key);
    ascsim_error cause;
    bool ok =
        text && (field_set(profile, index, text, &cause) || document_fail(doc, value, "%s", cause.message));
    free(text);
    if (ok && strcmp(key, "cores.count") == 0 && !profile->cores)
        return document_fail(doc, value, "cores.count must be at least 1");
    return ok;
}

static bool read_mapping(document *doc, const yaml_node_t *mapping, const char *section,
                         ascsim_profile *profile) {
    bool ok = true;
    for (size_t i = 0; ok && i < node_length(mapping); i++) {
        const yaml_node_t *key_node = node_key(doc, mapping, i), *value = node_item(doc, mapping, i);
        char *key = text_format("%s%s%s", section, *section ? "." : "", node_text(key_node));
        if (strcmp(key, "apis") == 0)
            ok = read_apis(doc, value, profile);
        else if (value->type == YAML_MAPPING_NODE && !*section && node_length(value) && field_find(key) < 0)
            ok = read_mapping(doc, value, key, profile);
        else if (strcmp(key, "extends") != 0 && strcmp(key, "format") != 0)
            ok = read_field(doc, key_node, value, key, profile);
        free(key);
    }
    return ok;
}

static bool read_text(const char *name, const char *text, size_t size, int depth, ascsim_profile *profile,
                      ascsim_error *error);

static bool read_product(const char *product, int depth, ascsim_profile *profile, ascsim_error *error) {
    if (!names_file(product)) {
        const struct shipped *found = find_shipped(product);
        return found ? read_text(found->path, found->text, strlen(found->text), depth, profile, error)
                     : unknown_product(product, error);
    }
    size_t size;
    char *text = file_read(product, DOCUMENT_MAX_BYTES, &size, error);
    bool ok = text && read_text(product, text, size, depth, profile, error);
    free(text);
    return ok;
}

static bool read_parent(document *doc, const yaml_node_t *extends, int depth, ascsim_profile *profile) {
    const char *parent = node_text(extends);
    if (!parent)
        return document_fail(doc, extends, "extends must name one product or file");
    if (depth == MAX_EXTENDS)
        return document_fail(doc, extends, "extends forms a loop, or a chain of more than %d files",
                             MAX_EXTENDS);
    char *product = names_file(parent) ? document_path(doc, parent) : text_copy(parent);
    ascsim_error cause;
    bool ok = read_product(product, depth + 1, profile, &cause);
    free(product);
    return ok || (depth ? fail(doc->error, "%s", cause.message)
                        : document_fail(doc, extends, "extends: %s", cause.message));
}

static bool read_text(const char *name, const char *text, size_t size, int depth, ascsim_profile *profile,
                      ascsim_error *error) {
    document doc;
    if (!document_parse(&doc, name, text, size, error))
        return false;
    const yaml_node_t *format = node_find(&doc, doc.root, "format"),
                      *extends = node_find(&doc, doc.root, "extends");
    bool ok = doc.root->type == YAML_MAPPING_NODE ||
              document_fail(&doc, doc.root, "a profile is a mapping of keys to values");
    if (ok && format && (!node_text(format) || strcmp(node_text(format), "1") != 0))
        ok = document_fail(&doc, format, "this ascsim reads profile format %d", FORMAT_VERSION);
    ok = ok && (!extends || read_parent(&doc, extends, depth, profile));
    if (ok && extends) {
        /* A file with no id of its own must not pass for the product that it changes. */
        const char *file = basename(name);
        char *stem = text_format("%.*s", (int)strcspn(file, "."), file);
        field_set(profile, field_find("id"), stem, NULL);
        free(stem);
    }
    ok = ok && read_mapping(&doc, doc.root, "", profile);
    for (int i = 0; ok && !depth && i < FIELD_COUNT; i++)
        if (!profile->field_text[i])
            ok =
                profile_fields[i].fallback
                    ? field_set(profile, i, profile_fields[i].fallback, error)
                    : document_fail(&doc, doc.root,
                                    "%s is missing; set it, or start from a product with `extends: atlas-a2`",
                                    profile_fields[i].key);
    document_free(&doc);
    return ok;
}

static ascsim_profile *finish(ascsim_profile *profile, bool ok) {
    if (ok) {
        profile->buffer_bytes[ASCSIM_REGISTERS] = REGISTER_SPACE_BYTES;
        profile->soc = text_format("%.*s", (int)strcspn(profile->socs, " ="), profile->socs);
        return profile;
    }
    ascsim_profile_free(profile);
    return NULL;
}

ascsim_profile *profile_parse(const char *name, const char *text, size_t size, ascsim_error *error) {
    ascsim_profile *profile = NEW(ascsim_profile, 1);
    return finish(profile, read_text(name, text, size, 0, profile, error));
}

static ascsim_profile *load_product(const char *product, ascsim_error *error) {
    ascsim_profile *profile = NEW(ascsim_profile, 1);
    return finish(profile, read_product(product, 0, profile, error));
}

/* Whether `name` is one of the patterns in `list`. A match written NAME=N also sets the number of cores. */
static bool select_by_name(ascsim_profile *profile, const char *list, const char *name) {
    char *patterns = text_copy(list), *rest;
    bool found = false;
    for (char *cores = strtok_r(patterns, " \n", &rest); cores && !found;
         cores = strtok_r(NULL, " \n", &rest)) {
        const char *pattern = strsep(&cores, "=");
        found = fnmatch(pattern, name, FNM_CASEFOLD) == 0;
        if (found && cores)
            field_set(profile, field_find("cores.count"), cores, NULL);
        if (found && list == profile->socs) {
            free(profile->soc);
            profile->soc = text_copy(strcasecmp(pattern, name) == 0 ? pattern : name);
        }
    }
    free(patterns);
    return found;
}

ascsim_profile *ascsim_profile_load(const char *product, ascsim_error *error) {
    if (names_file(product) || find_shipped(product))
        return load_product(product, error);
    for (size_t i = 0; i < COUNT_OF(shipped); i++) {
        ascsim_profile *profile = load_product(shipped[i].id, error);
        if (!profile || select_by_name(profile, profile->aliases, product) ||
            select_by_name(profile, profile->socs, product))
            return profile;
        ascsim_profile_free(profile);
    }
    unknown_product(product, error);
    return NULL;
}

void ascsim_profile_free(ascsim_profile *profile) {
    if (!profile)
        return;
    for (int i = 0; i < FIELD_COUNT; i++)
        free(profile->field_text[i]);
    for (int i = 0; i < API_COUNT; i++)
        api_clear(&profile->apis[i]);
    free(profile->soc);
    free(profile);
}
