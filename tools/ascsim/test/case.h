/* A test case, as docs/cases.md describes it. */
#ifndef ASCSIM_TEST_CASE_H
#define ASCSIM_TEST_CASE_H

#include "ascsim/cli.h"
#include "base/document.h"
#include "common/words.h"

typedef struct case_tensor {
    const char *name;
    const yaml_node_t *node;
    /* An input's data, or what an output is expected to hold: none, if the case does not say. */
    ascsim_array array;
    ascsim_dtype dtype; /* of an output; what is expected may be of a wider type */
    double rtol, atol;  /* negative if not given */
} case_tensor;

typedef struct expected_diagnostic {
    const char *rule;
    uint32_t line;  /* 0 for any */
    words products; /* ids; none for all */
} expected_diagnostic;

typedef struct case_operator case_operator;

/* The texts point into the document. */
typedef struct test_case {
    document *doc;
    const yaml_node_t *node;
    char *name;
    words products;
    bool all_products; /* so those that lack what the case needs are skipped */
    double seconds;
    case_tensor *inputs, *outputs;
    expected_diagnostic *diagnostics;
    size_t input_count, output_count, diagnostic_count;

    const case_operator *op;
    void *op_params;
    ascsim_array op_result; /* its type and shape */

    const char *kernel;
    words sources, flags, arguments;
    uint32_t blocks, workspace;
    ascsim_array tiling;
} test_case;

/* How many cases a file holds; 0 after an error. */
size_t case_count(document *doc);

/* Reads and checks case `index`, with its data. Call case_free in any case. */
bool case_read(document *doc, size_t index, test_case *c);
void case_free(test_case *c);
case_tensor *case_find(case_tensor *tensors, size_t count, const char *name);

/* Reading the parts of a case. Each sets the document's error and returns false on failure. */
bool read_keys(document *doc, const yaml_node_t *mapping, const char *what, const char *known);
bool read_text(document *doc, const yaml_node_t *node, const char *what, const char **text);
bool read_list(document *doc, const yaml_node_t *node, const char *what, words *list);
bool read_value(document *doc, const yaml_node_t *node, const char *what, ascsim_dtype dtype,
                ascsim_value *value);
bool read_count(document *doc, const yaml_node_t *node, const char *what, uint32_t lowest, uint32_t *count);
bool read_real(document *doc, const yaml_node_t *node, const char *what, double lowest, double *number);
bool read_dtype(document *doc, const yaml_node_t *node, ascsim_dtype *dtype);
bool read_tensor(document *doc, const yaml_node_t *node, bool is_output, case_tensor *tensor);
bool read_tiling(document *doc, const yaml_node_t *node, ascsim_array *bytes);

/* An operator of ops/. */
struct case_operator {
    const char *name, *inputs, *output,
        *params; /* the lists are separated by spaces; `?` marks an optional input */
    size_t params_size;
    /* Fills `c->op_params` from the inputs and `params`, which may be NULL, and gives the result's type and
     * shape. */
    bool (*prepare)(test_case *c, const yaml_node_t *params, ascsim_array *result);
    /* Without a device, computes the reference. */
    bool (*run)(const test_case *c, ascsim_device *device, void *result, ascsim_error *error);
    /* How far the product's result may lie from the reference; NULL for the default of its type. */
    ascsim_tolerance (*tolerance)(const test_case *c, const ascsim_profile *profile);
};

bool operator_read(test_case *c, const yaml_node_t *name, const yaml_node_t *params);

/* Runs a case in this process on ASCSIM_PRODUCT, printing what is wrong. `save` is a folder, or NULL. */
enum {
    EXIT_UNSUPPORTED = 3
};
int case_run(test_case *c, const char *save);

#endif
