/* Reading a case. */
#include "ascsim/test/case.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define COMMON_KEYS "name products timeout inputs outputs diagnostics"
#define OPERATOR_KEYS "op params"
#define KERNEL_KEYS "kernel source defines includes flags type blocks args tiling tiling_key workspace"
#define CASE_KEYS COMMON_KEYS " " OPERATOR_KEYS " " KERNEL_KEYS

enum {
    DEFAULT_SECONDS = 300,
    MAX_BLOCKS = 65535,
    MAX_CASES = 10000
};

/* What a case does not say, the top of its file does. */
static const yaml_node_t *setting(const test_case *c, const char *key) {
    const yaml_node_t *own = node_find(c->doc, c->node, key);
    return own ? own : node_find(c->doc, c->doc->root, key);
}

size_t case_count(document *doc) {
    if (!read_keys(doc, doc->root, "a case file", "format cases " CASE_KEYS))
        return 0;
    const yaml_node_t *format = node_find(doc, doc->root, "format"),
                      *cases = node_find(doc, doc->root, "cases");
    if (format && (!node_text(format) || strcmp(node_text(format), "1") != 0))
        return document_fail(doc, format, "this ascsim reads case format 1");
    if (cases && (cases->type != YAML_SEQUENCE_NODE || !node_length(cases) || node_length(cases) > MAX_CASES))
        return document_fail(doc, cases, "cases must be a list of 1 to %d cases", MAX_CASES);
    return cases ? node_length(cases) : 1;
}

case_tensor *case_find(case_tensor *tensors, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(tensors[i].name, name) == 0)
            return &tensors[i];
    return NULL;
}

/* With `as_ids`, each product is named by its profile's id. */
static bool read_products(document *doc, const yaml_node_t *node, bool as_ids, words *products) {
    words names = {0};
    bool ok = read_list(doc, node, "products", &names) &&
              (!node || names.count || document_fail(doc, node, "products is empty"));
    for (size_t i = 0; ok && i < names.count; i++) {
        char *name =
            strpbrk(names.items[i], "/.") ? document_path(doc, names.items[i]) : text_copy(names.items[i]);
        ascsim_error cause;
        ascsim_profile *profile = ascsim_profile_load(name, &cause);
        ok = profile || document_fail(doc, node->type == YAML_SEQUENCE_NODE ? node_item(doc, node, i) : node,
                                      "%s", cause.message);
        if (ok)
            words_add(products, as_ids || strcasecmp(name, ascsim_profile_id(profile)) == 0
                                    ? ascsim_profile_id(profile)
                                    : name);
        ascsim_profile_free(profile);
        free(name);
    }
    words_free(&names);
    return ok;
}

static bool read_tensors(test_case *c, const char *key, case_tensor **tensors, size_t *count) {
    const yaml_node_t *node = setting(c, key);
    if (node && node->type != YAML_MAPPING_NODE)
        return document_fail(c->doc, node, "%s must map names to tensors", key);
    for (size_t i = 0; node && i < node_length(node); i++) {
        case_tensor *t = APPEND(*tensors, *count);
        t->name = node_text(node_key(c->doc, node, i));
        if (!read_tensor(c->doc, node_item(c->doc, node, i), tensors == &c->outputs, t))
            return false;
    }
    return true;
}

static bool read_diagnostic(document *doc, const yaml_node_t *node, expected_diagnostic *d) {
    bool detailed = !node_text(node);
    if ((detailed && !read_keys(doc, node, "an expected diagnostic", "rule line products")) ||
        !read_text(doc, detailed ? node_find(doc, node, "rule") : node, "rule", &d->rule) ||
        !read_count(doc, node_find(doc, node, "line"), "line", 1, &d->line) ||
        !read_products(doc, node_find(doc, node, "products"), true, &d->products))
        return false;
    if (!d->rule)
        return document_fail(doc, node, "an expected diagnostic needs its rule");
    suggestion nearest = {.wanted = d->rule};
    for (size_t i = 0; ascsim_rule_id(i); i++)
        suggestion_offer(&nearest, ascsim_rule_id(i));
    if (!nearest.best || nearest.distance)
        return document_fail(doc, node, "unknown rule '%s'%s", d->rule, suggestion_text(&nearest));
    d->rule = nearest.best;
    return true;
}

static bool read_diagnostics(test_case *c) {
    const yaml_node_t *node = setting(c, "diagnostics");
    bool many = node && node->type == YAML_SEQUENCE_NODE;
    for (size_t i = 0; node && i < (many ? node_length(node) : 1); i++)
        if (!read_diagnostic(c->doc, many ? node_item(c->doc, node, i) : node,
                             APPEND(c->diagnostics, c->diagnostic_count)))
            return false;
    return true;
}

/* Adds each item of a list setting to `list`, after `prefix`. */
static bool read_prefixed(test_case *c, const char *key, const char *prefix, bool paths, words *list) {
    words items = {0};
    bool ok = read_list(c->doc, setting(c, key), key, &items);
    for (size_t i = 0; ok && i < items.count; i++) {
        char *item = paths ? document_path(c->doc, items.items[i]) : text_copy(items.items[i]);
        ok = !paths || access(item, R_OK) == 0 ||
             document_fail(c->doc, setting(c, key), "%s: cannot read it", item);
        words_format(list, "%s%s", prefix, item);
        free(item);
    }
    words_free(&items);
    return ok;
}

static bool read_defines(test_case *c) {
    const yaml_node_t *node = setting(c, "defines");
    if (!node || node->type != YAML_MAPPING_NODE)
        return read_prefixed(c, "defines", "-D", false, &c->flags);
    for (size_t i = 0; i < node_length(node); i++) {
        const char *value = NULL;
        if (!read_text(c->doc, node_item(c->doc, node, i), "a define", &value))
            return false;
        words_format(&c->flags, "-D%s=%s", node_text(node_key(c->doc, node, i)), value);
    }
    return true;
}

/* Every argument must be something, and everything must be an argument. */
static bool check_arguments(test_case *c) {
    const yaml_node_t *node = setting(c, "args");
    words names = {0};
    for (size_t i = 0; i < c->input_count; i++)
        words_add(&names, c->inputs[i].name);
    for (size_t i = 0; i < c->output_count; i++)
        if (!words_have(&names, c->outputs[i].name))
            words_add(&names, c->outputs[i].name);
    if (setting(c, "workspace"))
        words_add(&names, "workspace");
    if (c->tiling.data)
        words_add(&names, "tiling");
    if (!node)
        words_extend(&c->arguments, &names);
    bool ok = read_list(c->doc, node, "args", &c->arguments);
    for (size_t i = 0; ok && i < c->arguments.count; i++) {
        const char *word = c->arguments.items[i];
        suggestion nearest = {.wanted = word};
        for (size_t n = 0; n < names.count; n++)
            suggestion_offer(&nearest, names.items[n]);
        ascsim_value unused;
        ok = words_have(&names, word) || strcmp(word, "null") == 0 || strcmp(word, "workspace") == 0 ||
             text_to_bool(word, &(bool){0}) || ascsim_value_parse(ASCSIM_DOUBLE, word, &unused, NULL) ||
             document_fail(c->doc, node,
                           "the argument '%s' is no input, output, number, tiling, workspace or null%s", word,
                           suggestion_text(&nearest));
    }
    for (size_t i = 0; ok && i < names.count; i++)
        ok = words_have(&c->arguments, names.items[i]) ||
             document_fail(c->doc, node, "args does not pass '%s' to the kernel", names.items[i]);
    words_free(&names);
    return ok;
}

static bool check_kernel_outputs(test_case *c) {
    for (case_tensor *t = c->outputs; t < c->outputs + c->output_count; t++) {
        const case_tensor *input = case_find(c->inputs, c->input_count, t->name);
        if (input)
            t->dtype = input->dtype;
        else if (!t->dtype || (!t->array.data && !t->array.rank))
            return document_fail(c->doc, t->node,
                                 "the output %s needs expected data, or its dtype and shape; a kernel has no "
                                 "built-in reference",
                                 t->name);
    }
    return true;
}

static bool read_kernel(test_case *c) {
    c->blocks = 1;
    if (!setting(c, "source"))
        return document_fail(c->doc, setting(c, "kernel"), "a kernel needs its source file");
    bool ok = read_text(c->doc, setting(c, "kernel"), "kernel", &c->kernel) &&
              read_prefixed(c, "source", "", true, &c->sources) && read_defines(c) &&
              read_prefixed(c, "includes", "-I", true, &c->flags) &&
              read_prefixed(c, "flags", "", false, &c->flags) &&
              read_prefixed(c, "type", "--kernel-type=", false, &c->flags) &&
              read_prefixed(c, "tiling_key", "--tiling-key=", false, &c->flags) &&
              read_count(c->doc, setting(c, "blocks"), "blocks", 1, &c->blocks) &&
              read_count(c->doc, setting(c, "workspace"), "workspace", 0, &c->workspace) &&
              (!setting(c, "tiling") || read_tiling(c->doc, setting(c, "tiling"), &c->tiling));
    if (ok && (c->blocks > MAX_BLOCKS || !c->sources.count))
        return document_fail(c->doc, c->node, "a kernel needs a source file, and at most %d blocks",
                             MAX_BLOCKS);
    return ok && check_arguments(c) && check_kernel_outputs(c);
}

static bool refuse_keys(test_case *c, const char *keys, const char *kind) {
    words list = {0};
    words_split(&list, "", keys);
    bool ok = true;
    for (size_t i = 0; ok && i < list.count; i++)
        ok = !setting(c, list.items[i]) ||
             document_fail(c->doc, setting(c, list.items[i]), "%s does not apply to a case with %s",
                           list.items[i], kind);
    words_free(&list);
    return ok;
}

static bool read_name(test_case *c, size_t index) {
    const char *name = NULL, *file = basename(c->doc->name), *ending = strrchr(file, '.');
    if (!read_text(c->doc, node_find(c->doc, c->node, "name"), "name", &name))
        return false;
    int stem = (int)(ending ? (size_t)(ending - file) : strlen(file));
    c->name = name                      ? text_copy(name)
              : c->node == c->doc->root ? text_format("%.*s", stem, file)
                                        : text_format("%.*s %zu", stem, file, index + 1);
    return true;
}

bool case_read(document *doc, size_t index, test_case *c) {
    const yaml_node_t *cases = node_find(doc, doc->root, "cases");
    *c = (test_case){doc, cases ? node_item(doc, cases, index) : doc->root, .seconds = DEFAULT_SECONDS};
    if (cases && !read_keys(doc, c->node, "a case", CASE_KEYS))
        return false;
    const yaml_node_t *products = setting(c, "products"), *op = setting(c, "op");
    c->all_products = node_text(products) && strcasecmp(node_text(products), "all") == 0;
    for (size_t i = 0; c->all_products && ascsim_product_id(i); i++)
        words_add(&c->products, ascsim_product_id(i));
    if (!op && !setting(c, "kernel"))
        return document_fail(doc, c->node,
                             "a case needs `op`, an operator of ascsim, or `kernel`, a function of yours");
    return read_name(c, index) && refuse_keys(c, op ? KERNEL_KEYS : OPERATOR_KEYS, op ? "op" : "kernel") &&
           (c->all_products || read_products(doc, products, false, &c->products)) &&
           read_real(doc, setting(c, "timeout"), "timeout", 0.001, &c->seconds) && read_diagnostics(c) &&
           read_tensors(c, "inputs", &c->inputs, &c->input_count) &&
           read_tensors(c, "outputs", &c->outputs, &c->output_count) &&
           (op ? operator_read(c, op, setting(c, "params")) : read_kernel(c));
}

void case_free(test_case *c) {
    for (size_t i = 0; i < c->input_count; i++)
        free(c->inputs[i].array.data);
    for (size_t i = 0; i < c->output_count; i++)
        free(c->outputs[i].array.data);
    for (size_t i = 0; i < c->diagnostic_count; i++)
        words_free(&c->diagnostics[i].products);
    words *const lists[] = {&c->products, &c->sources, &c->flags, &c->arguments};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        words_free(lists[i]);
    free(c->name);
    free(c->inputs);
    free(c->outputs);
    free(c->diagnostics);
    free(c->op_params);
    free(c->tiling.data);
}
