/* The small readers that every part of a case uses. A NULL node leaves the result as it was. */
#include "ascsim/test/case.h"

#include <math.h>
#include <string.h>

bool read_keys(document *doc, const yaml_node_t *mapping, const char *what, const char *known) {
    if (mapping->type != YAML_MAPPING_NODE)
        return document_fail(doc, mapping, "%s must be a mapping; its keys are: %s", what, known);
    words keys = {0};
    words_split(&keys, "", known);
    bool ok = true;
    for (size_t i = 0; ok && i < node_length(mapping); i++) {
        const yaml_node_t *key = node_key(doc, mapping, i);
        suggestion nearest = {.wanted = node_text(key)};
        for (size_t k = 0; k < keys.count; k++)
            suggestion_offer(&nearest, keys.items[k]);
        ok = words_have(&keys, node_text(key)) ||
             document_fail(
                 doc, key, "unknown key '%s' in %s%s%s", node_text(key), what,
                 nearest.best ? suggestion_text(&nearest) : "; the keys are: ", nearest.best ? "" : known);
    }
    words_free(&keys);
    return ok;
}

bool read_text(document *doc, const yaml_node_t *node, const char *what, const char **text) {
    if (node && (!node_text(node) || !*node_text(node)))
        return document_fail(doc, node, "%s needs one value", what);
    *text = node ? node_text(node) : *text;
    return true;
}

bool read_list(document *doc, const yaml_node_t *node, const char *what, words *list) {
    bool many = node && node->type == YAML_SEQUENCE_NODE;
    for (size_t i = 0; node && i < (many ? node_length(node) : 1); i++) {
        const char *text = NULL;
        if (!read_text(doc, many ? node_item(doc, node, i) : node, what, &text))
            return false;
        words_add(list, text);
    }
    return true;
}

bool read_value(document *doc, const yaml_node_t *node, const char *what, ascsim_dtype dtype,
                ascsim_value *value) {
    const char *text = NULL;
    ascsim_error cause;
    return read_text(doc, node, what, &text) && (!node || ascsim_value_parse(dtype, text, value, &cause) ||
                                                 document_fail(doc, node, "%s: %s", what, cause.message));
}

bool read_count(document *doc, const yaml_node_t *node, const char *what, uint32_t lowest, uint32_t *count) {
    ascsim_value value = {ASCSIM_UINT32, *count};
    if (node && (!node_text(node) || !ascsim_value_parse(ASCSIM_UINT32, node_text(node), &value, NULL) ||
                 value.bits < lowest))
        return document_fail(doc, node, "%s must be a whole number from %u to %u", what, lowest, UINT32_MAX);
    *count = (uint32_t)value.bits;
    return true;
}

bool read_real(document *doc, const yaml_node_t *node, const char *what, double lowest, double *number) {
    ascsim_value value = ascsim_value_of(ASCSIM_DOUBLE, *number);
    if (!read_value(doc, node, what, ASCSIM_DOUBLE, &value))
        return false;
    *number = ascsim_value_number(value);
    return !node || (isfinite(*number) && *number >= lowest && !strpbrk(node_text(node), "xX")) ||
           document_fail(doc, node,
                         isfinite(lowest) ? "%s must be a decimal number of at least %g"
                                          : "%s must be a finite decimal number",
                         what, lowest);
}

bool read_dtype(document *doc, const yaml_node_t *node, ascsim_dtype *dtype) {
    const char *name = NULL;
    if (!node || !read_text(doc, node, "dtype", &name))
        return !node;
    *dtype = ascsim_dtype_from_name(name);
    suggestion nearest = {.wanted = name};
    for (int known = 1; known < ASCSIM_DTYPE_COUNT; known++)
        suggestion_offer(&nearest, ascsim_dtype_name(known));
    return *dtype || document_fail(doc, node, "unknown type '%s'%s", name, suggestion_text(&nearest));
}
