/* Where a case's data comes from: files, inline values or a seeded generator. */
#include "ascsim/test/case.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_TILING_BYTES = 1 << 20
};

static bool allocate(document *doc, const yaml_node_t *node, ascsim_array *array) {
    ascsim_error cause;
    return ascsim_array_allocate(array, &cause) || document_fail(doc, node, "%s", cause.message);
}

static bool read_shape(document *doc, const yaml_node_t *node, ascsim_array *array) {
    bool many = node->type == YAML_SEQUENCE_NODE;
    array->rank = many ? (uint32_t)MIN(node_length(node), ASCSIM_MAX_RANK + 1) : 1;
    if (array->rank > ASCSIM_MAX_RANK)
        return document_fail(doc, node, "a shape has at most %d dimensions", ASCSIM_MAX_RANK);
    for (uint32_t d = 0, size = 0; d < array->rank; array->shape[d++] = size)
        if (!read_count(doc, many ? node_item(doc, node, d) : node, "each size in a shape such as [2, 3]", 1,
                        &size))
            return false;
    return true;
}

/* Gives the data that was read the shape that the case states, if it states one. */
static bool reshape(document *doc, const yaml_node_t *node, ascsim_array *array, const ascsim_array *stated) {
    if (!stated)
        return true;
    bool flat = array->rank <= 1 || stated->rank <= 1;
    bool same = array->rank == stated->rank && memcmp(array->shape, stated->shape, sizeof array->shape) == 0;
    if (!same && !(flat && ascsim_array_elements(array) == ascsim_array_elements(stated)))
        return document_fail(doc, node, "the data has the shape %s, but the case says %s",
                             ascsim_array_shape_text(array).text, ascsim_array_shape_text(stated).text);
    array->rank = stated->rank;
    memcpy(array->shape, stated->shape, sizeof array->shape);
    return true;
}

static bool load_raw(const char *path, ascsim_dtype dtype, ascsim_array *array, ascsim_error *error) {
    size_t size = 0;
    *array = (ascsim_array){dtype, 1, .data = file_read(path, ASCSIM_MAX_ARRAY_BYTES, &size, error)};
    if (!array->data)
        return false;
    if (!dtype)
        return fail(error, "%s: a raw file needs its dtype stated", path);
    if (size > 6 && memcmp(array->data, "\x93NUMPY", 6) == 0)
        return fail(error, "%s: this is a .npy file; give it that ending", path);
    array->shape[0] = size * 8 / ascsim_dtype_bits(dtype);
    return ascsim_array_bytes(array) == size ||
           fail(error, "%s: %zu bytes are no whole number of %s", path, size, ascsim_dtype_name(dtype));
}

static bool load_file(document *doc, const yaml_node_t *node, ascsim_dtype dtype, ascsim_array *array) {
    const char *name = NULL;
    if (!read_text(doc, node, "file", &name))
        return false;
    char *path = document_path(doc, name);
    ascsim_error cause;
    bool ok = text_ends_with(path, ".npy") ? ascsim_npy_load(path, dtype, array, &cause)
                                           : load_raw(path, dtype, array, &cause);
    ok = ok && (ascsim_array_elements(array) || fail(&cause, "%s: it holds no elements", path));
    free(path);
    return ok || document_fail(doc, node, "%s", cause.message);
}

static bool store_values(document *doc, const yaml_node_t *node, ascsim_array *array, uint32_t depth,
                         size_t *next) {
    if (depth == array->rank) {
        ascsim_value value;
        return read_value(doc, node, "a value", array->dtype, &value) &&
               (ascsim_array_set(array->data, (*next)++, value), true);
    }
    if (node->type != YAML_SEQUENCE_NODE || node_length(node) != array->shape[depth])
        return document_fail(doc, node, "this row must be a list of %" PRIu64 ", like the first",
                             array->shape[depth]);
    for (size_t i = 0; i < node_length(node); i++)
        if (!store_values(doc, node_item(doc, node, i), array, depth + 1, next))
            return false;
    return true;
}

/* One value or nested lists of them, which give the shape. */
static bool read_values(document *doc, const yaml_node_t *node, ascsim_array *array) {
    array->rank = 0;
    memset(array->shape, 0, sizeof array->shape);
    for (const yaml_node_t *row = node; row->type == YAML_SEQUENCE_NODE; row = node_item(doc, row, 0)) {
        if (!node_length(row) || array->rank == ASCSIM_MAX_RANK)
            return document_fail(doc, row, "values must be lists that are not empty, at most %d deep",
                                 ASCSIM_MAX_RANK);
        array->shape[array->rank++] = node_length(row);
    }
    if (ascsim_array_elements(array) > DOCUMENT_MAX_NODES)
        return document_fail(doc, node, "the rows of these values differ in length");
    return allocate(doc, node, array) && store_values(doc, node, array, 0, &(size_t){0});
}

static bool read_fill(document *doc, const yaml_node_t *node, ascsim_array *array) {
    ascsim_value value;
    if (!read_value(doc, node, "fill", array->dtype, &value) || !allocate(doc, node, array))
        return false;
    for (uint64_t i = 0, count = value.bits ? ascsim_array_elements(array) : 0; i < count; i++)
        ascsim_array_set(array->data, i, value);
    return true;
}

/* SplitMix64. Saved cases depend on these exact numbers. */
static double uniform(uint64_t *state) {
    uint64_t z = *state += 0x9E3779B97F4A7C15u;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9u;
    z = (z ^ z >> 27) * 0x94D049BB133111EBu;
    return (double)((z ^ z >> 31) >> 11) * 0x1p-53;
}

static bool read_random(document *doc, const yaml_node_t *node, ascsim_array *array) {
    bool whole = ascsim_dtype_is_integer(array->dtype), detailed = node->type == YAML_MAPPING_NODE;
    ascsim_value bounds[] = {ascsim_value_of(array->dtype, whole ? -128 : -1),
                             ascsim_value_of(array->dtype, whole ? 127 : 1)};
    uint32_t seed = 0;
    if ((detailed && !read_keys(doc, node, "random", "seed low high")) ||
        !read_count(doc, detailed ? node_find(doc, node, "seed") : node, "the seed", 0, &seed) ||
        !read_value(doc, node_find(doc, node, "low"), "low", array->dtype, &bounds[0]) ||
        !read_value(doc, node_find(doc, node, "high"), "high", array->dtype, &bounds[1]))
        return false;
    double low = ascsim_value_number(bounds[0]), range = ascsim_value_number(bounds[1]) - low;
    if (!(range >= 0) || !isfinite(range))
        return document_fail(doc, node, "random needs finite bounds with low at most high");
    if (!allocate(doc, node, array))
        return false;
    for (uint64_t i = 0, state = seed, count = ascsim_array_elements(array); i < count; i++)
        ascsim_array_set(array->data, i,
                         ascsim_value_of(array->dtype, low + (whole ? floor(uniform(&state) * (range + 1))
                                                                    : uniform(&state) * range)));
    return true;
}

bool read_tensor(document *doc, const yaml_node_t *node, bool is_output, case_tensor *t) {
    t->node = node;
    t->rtol = t->atol = -1;
    if (node_text(node)) {
        bool ok = (is_output && strcmp(node_text(node), "reference") == 0) ||
                  load_file(doc, node, ASCSIM_NO_TYPE, &t->array);
        t->dtype = t->array.dtype;
        return ok;
    }
    const yaml_node_t *shape = node_find(doc, node, "shape"), *file = node_find(doc, node, "file"),
                      *values = node_find(doc, node, "values");
    const yaml_node_t *fill = node_find(doc, node, "fill"), *random = node_find(doc, node, "random");
    if (!read_keys(doc, node, t->name,
                   is_output ? "dtype shape file values fill random rtol atol"
                             : "dtype shape file values fill random") ||
        !read_dtype(doc, node_find(doc, node, "dtype"), &t->array.dtype) ||
        (shape && !read_shape(doc, shape, &t->array)) ||
        !read_real(doc, node_find(doc, node, "rtol"), "rtol", 0, &t->rtol) ||
        !read_real(doc, node_find(doc, node, "atol"), "atol", 0, &t->atol))
        return false;
    int sources = !!file + !!values + !!fill + !!random;
    if (sources > 1 || (!sources && !is_output))
        return document_fail(doc, node, "%s needs exactly one of file, values, fill and random", t->name);
    if (sources && !file && (!t->array.dtype || (!values && !shape)))
        return document_fail(doc, node, "%s needs its %s", t->name, t->array.dtype ? "shape" : "dtype");
    ascsim_array stated = t->array;
    bool ok = file ? load_file(doc, file, stated.dtype, &t->array) &&
                         reshape(doc, file, &t->array, shape ? &stated : NULL)
              : values ? read_values(doc, values, &t->array) &&
                             reshape(doc, values, &t->array, shape ? &stated : NULL)
              : fill ? read_fill(doc, fill, &t->array)
                     : !random || read_random(doc, random, &t->array);
    t->dtype = t->array.dtype;
    return ok;
}

/* Appends `{TYPE: value or list}` as a C compiler would lay the member out. */
static bool add_member(document *doc, const yaml_node_t *node, FILE *out, size_t *alignment) {
    ascsim_array member = {0};
    if (node->type != YAML_MAPPING_NODE || node_length(node) != 1)
        return document_fail(
            doc, node,
            "each member of the tiling data states its type, as in {uint32: 2048} or {float: [1, 2]}");
    bool ok = read_dtype(doc, node_key(doc, node, 0), &member.dtype) &&
              read_values(doc, node_item(doc, node, 0), &member);
    size_t size = ok ? ceil_div(ascsim_dtype_bits(member.dtype), 8) : 1;
    *alignment = MAX(*alignment, size);
    while (ok && (size_t)ftell(out) % size)
        fputc(0, out);
    if (ok)
        fwrite(member.data, 1, ascsim_array_bytes(&member), out);
    free(member.data);
    return ok && (ftell(out) <= MAX_TILING_BYTES ||
                  document_fail(doc, node, "more than %d bytes of tiling data", MAX_TILING_BYTES));
}

bool read_tiling(document *doc, const yaml_node_t *node, ascsim_array *bytes) {
    if (node_text(node))
        return load_file(doc, node, text_ends_with(node_text(node), ".npy") ? ASCSIM_NO_TYPE : ASCSIM_UINT8,
                         bytes);
    char *data;
    size_t size, alignment = 1;
    FILE *out = must(open_memstream(&data, &size));
    bool ok = node_length(node) || document_fail(doc, node, "the tiling data has no members");
    for (size_t i = 0; ok && i < node_length(node); i++)
        ok = add_member(doc, node_item(doc, node, i), out, &alignment);
    while ((size_t)ftell(out) % alignment)
        fputc(0, out);
    fclose(out);
    *bytes = (ascsim_array){ASCSIM_UINT8, 1, {size}, data};
    return ok;
}
