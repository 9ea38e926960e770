/* A YAML file, checked against the limits that every format shares and read with its line numbers. */
#ifndef BASE_DOCUMENT_H
#define BASE_DOCUMENT_H

#include "base/base.h"

#include <yaml.h>

enum {
    DOCUMENT_MAX_BYTES = 4 << 20,
    DOCUMENT_MAX_DEPTH = 32,
    DOCUMENT_MAX_NODES = 1000000, /* with every alias expanded */
    DOCUMENT_MAX_ANCHORS = 1000,
    DOCUMENT_MAX_KEYS = 2000, /* in one mapping */
};

typedef struct document {
    yaml_document_t yaml;
    yaml_node_t *root;
    const char *name; /* borrowed; the file's path, for messages */
    ascsim_error *error;
} document;

/* On success there is one non-empty document, every key is text, and no mapping repeats a key. */
bool document_parse(document *doc, const char *name, const char *text, size_t size, ascsim_error *error);
bool document_load(document *doc, const char *path, ascsim_error *error);
void document_free(document *doc);

/* Sets the error to "FILE:LINE: ..." and returns false. */
bool document_fail(const document *doc, const yaml_node_t *node, const char *format, ...) PRINTF_LIKE(3, 4);

/* The text of a scalar; NULL for any other node, and for no node. */
const char *node_text(const yaml_node_t *node);

/* The number of items in a sequence or pairs in a mapping. */
size_t node_length(const yaml_node_t *node);

/* Item `index` of a sequence, or the value of pair `index` of a mapping. */
yaml_node_t *node_item(document *doc, const yaml_node_t *node, size_t index);
yaml_node_t *node_key(document *doc, const yaml_node_t *mapping, size_t index);

/* The value under `key`, or NULL. */
yaml_node_t *node_find(document *doc, const yaml_node_t *mapping, const char *key);

/* The path of a file that the document names, which is relative to the document's own folder. */
char *document_path(const document *doc, const char *path);

#endif
