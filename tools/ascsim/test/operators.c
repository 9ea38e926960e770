/* The operators that a case can name. */
#include "ascsim/test/case.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const ascsim_array *input(const test_case *c, const char *name) {
    const case_tensor *t = case_find(c->inputs, c->input_count, name);
    return t ? &t->array : NULL;
}

/* `layout` names the axes, a letter each. */
static bool require_input(const test_case *c, const char *name, const char *layout, ascsim_dtype dtype) {
    const case_tensor *t = case_find(c->inputs, c->input_count, name);
    if (t->array.rank != strlen(layout) || ascsim_array_elements(&t->array) > UINT32_MAX)
        return document_fail(c->doc, t->node, "%s has the shape %s, but %s takes %s", name, ascsim_array_shape_text(&t->array).text, c->op->name, layout);
    return t->dtype == dtype || document_fail(c->doc, t->node, "%s is %s, but must be %s", name, ascsim_dtype_name(t->dtype), ascsim_dtype_name(dtype));
}

static const yaml_node_t *param(const test_case *c, const yaml_node_t *params, const char *key) {
    return params ? node_find(c->doc, params, key) : NULL;
}

/* One number for all of `fields`, or a list with one for each. */
static bool read_counts(const test_case *c, const yaml_node_t *params, const char *key, const char *order, uint32_t lowest,
                        uint32_t *const *fields, size_t count) {
    const yaml_node_t *node = param(c, params, key);
    bool many = node && node->type == YAML_SEQUENCE_NODE;
    if (many && node_length(node) != count)
        return document_fail(c->doc, node, "%s must be one number or %s", key, order);
    for (size_t i = 0; i < count; i++)
        if (!read_count(c->doc, many ? node_item(c->doc, node, i) : node, key, lowest, fields[i]))
            return false;
    return true;
}

/* stride, dilation, pads and pad_value, around a map and a filter whose sizes are set. */
static bool read_window(const test_case *c, const yaml_node_t *params, ascsim_fmatrix *map, ascsim_window *w, ascsim_value *pad) {
    w->stride_h = w->stride_w = w->dilation_h = w->dilation_w = 1;
    return read_counts(c, params, "stride", "[height, width]", 1, (uint32_t *[]){&w->stride_h, &w->stride_w}, 2) &&
           read_counts(c, params, "dilation", "[height, width]", 1, (uint32_t *[]){&w->dilation_h, &w->dilation_w}, 2) &&
           read_counts(c, params, "pads", "[left, right, top, bottom]", 0, (uint32_t *[]){&map->left, &map->right, &map->top, &map->bottom}, 4) &&
           read_value(c->doc, param(c, params, "pad_value"), "pad_value", pad->dtype, pad) &&
           ((ascsim_output_height(map, w) && ascsim_output_width(map, w)) || document_fail(c->doc, c->node, "the dilated filter is larger than the padded image"));
}

static ascsim_dtype sum_type(ascsim_dtype dtype) {
    return ascsim_dtype_is_integer(dtype) ? ASCSIM_INT32 : ASCSIM_FLOAT;
}

/* The reference sums in float. A product that sums in half rounds after each Mmad, at the size of the sums. */
static ascsim_tolerance cube_tolerance(const test_case *c, const ascsim_profile *profile) {
    ascsim_dtype dtype = c->inputs[0].dtype;
    if (ascsim_accumulator_type(profile, dtype) != ASCSIM_HALF)
        return ascsim_default_tolerance(sum_type(dtype));
    const ascsim_array *expected = &c->outputs[0].array;
    double largest = 0;
    for (uint64_t i = 0, count = ascsim_array_elements(expected); i < count; i++) {
        double size = fabs(ascsim_value_number(ascsim_array_get(expected->data, expected->dtype, i)));
        largest = isfinite(size) ? fmax(largest, size) : largest;
    }
    return (ascsim_tolerance){2e-3, 2e-3 * largest};
}

static bool prepare_conv2d(test_case *c, const yaml_node_t *params, ascsim_array *result) {
    ascsim_conv2d_params *p = c->op_params;
    const ascsim_array *x = input(c, "x"), *w = input(c, "w");
    if (!require_input(c, "x", "NCHW", x->dtype) || !require_input(c, "w", "OCHW", x->dtype))
        return false;
    if (x->shape[1] != w->shape[1])
        return document_fail(c->doc, c->node, "x and w differ in their number of channels");
    *p = (ascsim_conv2d_params){x->dtype, x->shape[0], x->shape[1], w->shape[0], {x->shape[2], x->shape[3]}, {w->shape[3], w->shape[2]}};
    ascsim_value pad = {x->dtype, 0};
    bool ok = read_window(c, params, &p->map, &p->window, &pad);
    p->pad_bits = (uint32_t)pad.bits;
    *result = (ascsim_array){sum_type(x->dtype), 4, {p->batch, p->out_channels, ascsim_output_height(&p->map, &p->window), ascsim_output_width(&p->map, &p->window)}};
    return ok;
}

static bool run_conv2d(const test_case *c, ascsim_device *device, void *result, ascsim_error *error) {
    const void *x = input(c, "x")->data, *w = input(c, "w")->data;
    return device ? ascsim_conv2d(device, c->op_params, x, w, result, error) : (ascsim_conv2d_reference(c->op_params, x, w, result), true);
}

static bool prepare_matmul(test_case *c, const yaml_node_t *params, ascsim_array *result) {
    (void)params;
    const ascsim_array *a = input(c, "a"), *b = input(c, "b");
    if (!require_input(c, "a", "MK", a->dtype) || !require_input(c, "b", "KN", a->dtype))
        return false;
    *(ascsim_matmul_params *)c->op_params = (ascsim_matmul_params){a->dtype, a->shape[0], b->shape[1], a->shape[1]};
    *result = (ascsim_array){sum_type(a->dtype), 2, {a->shape[0], b->shape[1]}};
    return a->shape[1] == b->shape[0] || document_fail(c->doc, c->node, "a must have as many columns as b has rows");
}

static bool run_matmul(const test_case *c, ascsim_device *device, void *result, ascsim_error *error) {
    const void *a = input(c, "a")->data, *b = input(c, "b")->data;
    return device ? ascsim_matmul(device, c->op_params, a, b, result, error) : (ascsim_matmul_reference(c->op_params, a, b, result), true);
}

static const case_operator operators[] = {
    {"conv2d", "x w", "y", "stride dilation pads pad_value", sizeof(ascsim_conv2d_params), prepare_conv2d, run_conv2d, cube_tolerance},
    {"matmul", "a b", "c", "", sizeof(ascsim_matmul_params), prepare_matmul, run_matmul, cube_tolerance},
};

static bool check_names(test_case *c) {
    words names = {0};
    words_split(&names, "", c->op->inputs);
    bool ok = true;
    for (size_t i = 0; ok && i < names.count; i++) {
        char *mark = strchr(names.items[i], '?');
        if (mark)
            *mark = 0;
        ok = mark || input(c, names.items[i]) || document_fail(c->doc, c->node, "%s needs the input %s; its inputs are: %s", c->op->name, names.items[i], c->op->inputs);
    }
    for (size_t i = 0; ok && i < c->input_count; i++)
        ok = words_have(&names, c->inputs[i].name) ||
             document_fail(c->doc, c->inputs[i].node, "%s has no input %s; its inputs are: %s", c->op->name, c->inputs[i].name, c->op->inputs);
    for (size_t i = 0; ok && i < c->output_count; i++)
        ok = strcmp(c->outputs[i].name, c->op->output) == 0 || document_fail(c->doc, c->outputs[i].node, "the output of %s is called %s", c->op->name, c->op->output);
    words_free(&names);
    return ok;
}

bool operator_read(test_case *c, const yaml_node_t *name_node, const yaml_node_t *params) {
    const char *name = NULL;
    if (!read_text(c->doc, name_node, "op", &name))
        return false;
    suggestion nearest = {.wanted = name};
    for (size_t i = 0; i < COUNT_OF(operators); i++) {
        suggestion_offer(&nearest, operators[i].name);
        c->op = strcasecmp(operators[i].name, name) == 0 ? &operators[i] : c->op;
    }
    if (!c->op)
        return document_fail(c->doc, name_node, "unknown operator '%s'%s", name, suggestion_text(&nearest));
    c->op_params = new_array(1, c->op->params_size);
    if (!c->output_count)
        *APPEND(c->outputs, c->output_count) = (case_tensor){c->op->output, c->node, .rtol = -1, .atol = -1};
    return check_names(c) && (!params || read_keys(c->doc, params, "params", c->op->params)) && c->op->prepare(c, params, &c->op_result);
}
