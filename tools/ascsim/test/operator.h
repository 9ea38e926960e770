/* What the bindings of the operators share. Each `bool` function sets the document's error on failure. */
#ifndef ASCSIM_TEST_OPERATOR_H
#define ASCSIM_TEST_OPERATOR_H

#include "ascsim/test/case.h"

/* It ends with an entry that has no name. */
extern const case_operator case_operators[];

/* NULL for an optional input that is left out. */
const ascsim_array *operator_input(const test_case *c, const char *name);

/* `layout` names the axes, a letter each; NULL allows any shape. No input may be empty. */
bool require_input(const test_case *c, const char *name, const char *layout, ascsim_dtype dtype);

/* Blames the line of an input. */
#define input_fail(c, name, ...)                                                                             \
    document_fail((c)->doc, case_find((c)->inputs, (c)->input_count, name)->node, __VA_ARGS__)

/* These read parameters, and leave the result as it was for one that is not given. `params` may be NULL. */
bool read_pads(const test_case *c, const yaml_node_t *params, ascsim_fmatrix *map);
bool read_pad_value(const test_case *c, const yaml_node_t *params, ascsim_value *value);
bool read_switch(const test_case *c, const yaml_node_t *params, const char *key, bool *on);

/* The window's size, from `kernel_size`, which must be given. */
bool read_kernel_size(const test_case *c, const yaml_node_t *params, ascsim_window *window);

/* `stride`, `dilation` and `pads`, for a map and a window whose sizes are set. */
bool read_window(const test_case *c, const yaml_node_t *params, ascsim_fmatrix *map, ascsim_window *window);

#endif
