/* Reading the operator of a case: its name, its inputs and its parameters. */
#include "ascsim/test/operator.h"

#include <string.h>
#include <strings.h>

const ascsim_array *operator_input(const test_case *c, const char *name) {
    const case_tensor *t = case_find(c->inputs, c->input_count, name);
    return t ? &t->array : NULL;
}

bool require_input(const test_case *c, const char *name, const char *layout, ascsim_dtype dtype) {
    const ascsim_array *array = operator_input(c, name);
    if (layout && array->rank != strlen(layout))
        return input_fail(c, name, "%s has the shape %s, but %s takes %s", name,
                          ascsim_array_shape_text(array).text, c->op->name, layout);
    if (!ascsim_array_elements(array) || ascsim_array_elements(array) > UINT32_MAX)
        return input_fail(c, name, "%s has the shape %s, but %s takes from 1 to 2^32 - 1 elements", name,
                          ascsim_array_shape_text(array).text, c->op->name);
    return array->dtype == dtype || input_fail(c, name, "%s is %s, but must be %s", name,
                                               ascsim_dtype_name(array->dtype), ascsim_dtype_name(dtype));
}

static const yaml_node_t *param(const test_case *c, const yaml_node_t *params, const char *key) {
    return params ? node_find(c->doc, params, key) : NULL;
}

/* One number for all of `fields`, or a list with one for each. */
static bool read_counts(const test_case *c, const yaml_node_t *params, const char *key, const char *order,
                        uint32_t lowest, uint32_t *const *fields, size_t count) {
    const yaml_node_t *node = param(c, params, key);
    bool many = node && node->type == YAML_SEQUENCE_NODE;
    if (many && node_length(node) != count)
        return document_fail(c->doc, node, "%s must be one number or %s", key, order);
    for (size_t i = 0; i < count; i++)
        if (!read_count(c->doc, many ? node_item(c->doc, node, i) : node, key, lowest, fields[i]))
            return false;
    return true;
}

static bool read_pair(const test_case *c, const yaml_node_t *params, const char *key, uint32_t *height,
                      uint32_t *width) {
    return read_counts(c, params, key, "[height, width]", 1, (uint32_t *[]){height, width}, 2);
}

bool read_pads(const test_case *c, const yaml_node_t *params, ascsim_fmatrix *map) {
    return read_counts(c, params, "pads", "[left, right, top, bottom]", 0,
                       (uint32_t *[]){&map->left, &map->right, &map->top, &map->bottom}, 4);
}

bool read_pad_value(const test_case *c, const yaml_node_t *params, ascsim_value *value) {
    return read_value(c->doc, param(c, params, "pad_value"), "pad_value", value->dtype, value);
}

bool read_switch(const test_case *c, const yaml_node_t *params, const char *key, bool *on) {
    const yaml_node_t *node = param(c, params, key);
    return !node || (node_text(node) && text_to_bool(node_text(node), on)) ||
           document_fail(c->doc, node, "%s must be true or false", key);
}

bool read_kernel_size(const test_case *c, const yaml_node_t *params, ascsim_window *window) {
    if (!param(c, params, "kernel_size"))
        return document_fail(c->doc, params ? params : c->node, "%s needs kernel_size in its params",
                             c->op->name);
    return read_pair(c, params, "kernel_size", &window->height, &window->width);
}

bool read_window(const test_case *c, const yaml_node_t *params, ascsim_fmatrix *map, ascsim_window *window) {
    if (!read_pair(c, params, "stride", &window->stride_h, &window->stride_w) ||
        !read_pair(c, params, "dilation", &window->dilation_h, &window->dilation_w) ||
        !read_pads(c, params, map))
        return false;
    return (ascsim_output_height(map, window) && ascsim_output_width(map, window)) ||
           document_fail(c->doc, params ? params : c->node,
                         "the dilated filter is larger than the padded image");
}

static bool check_names(test_case *c) {
    words names = {0};
    words_split(&names, "", c->op->inputs);
    bool ok = true;
    for (size_t i = 0; ok && i < names.count; i++) {
        char *mark = strchr(names.items[i], '?');
        if (mark)
            *mark = 0;
        ok = mark || operator_input(c, names.items[i]) ||
             document_fail(c->doc, c->node, "%s needs the input %s; its inputs are: %s", c->op->name,
                           names.items[i], c->op->inputs);
    }
    for (size_t i = 0; ok && i < c->input_count; i++)
        ok = words_have(&names, c->inputs[i].name) ||
             document_fail(c->doc, c->inputs[i].node, "%s has no input %s; its inputs are: %s", c->op->name,
                           c->inputs[i].name, c->op->inputs);
    for (size_t i = 0; ok && i < c->output_count; i++)
        ok = strcmp(c->outputs[i].name, c->op->output) == 0 ||
             document_fail(c->doc, c->outputs[i].node, "the output of %s is called %s", c->op->name,
                           c->op->output);
    words_free(&names);
    return ok;
}

bool operator_read(test_case *c, const yaml_node_t *name_node, const yaml_node_t *params) {
    const char *name = NULL;
    if (!read_text(c->doc, name_node, "op", &name))
        return false;
    suggestion nearest = {.wanted = name};
    for (const case_operator *op = case_operators; op->name; op++) {
        suggestion_offer(&nearest, op->name);
        c->op = strcasecmp(op->name, name) == 0 ? op : c->op;
    }
    if (!c->op)
        return document_fail(c->doc, name_node, "unknown operator '%s'%s", name,
                             nearest.best ? suggestion_text(&nearest) : "; docs/cases.md lists them");
    if (params && !*c->op->params && (params->type != YAML_MAPPING_NODE || node_length(params)))
        return document_fail(c->doc, params, "%s has no parameters", c->op->name);
    c->op_params = new_array(1, c->op->params_size);
    if (!c->output_count)
        *APPEND(c->outputs, c->output_count) = (case_tensor){c->op->output, c->node, .rtol = -1, .atol = -1};
    return check_names(c) && (!params || read_keys(c->doc, params, "params", c->op->params)) &&
           c->op->prepare(c, params, &c->op_result);
}
