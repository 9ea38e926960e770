#include "base/document.h"

#include <stdlib.h>
#include <string.h>

bool document_fail(const document *doc, const yaml_node_t *node, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *cause = text_vformat(format, arguments);
    va_end(arguments);
    fail(doc->error, "%s:%zu: %s", doc->name, node->start_mark.line + 1, cause);
    free(cause);
    return false;
}

const char *node_text(const yaml_node_t *node) {
    return node && node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value : NULL;
}

size_t node_length(const yaml_node_t *node) {
    if (node->type == YAML_SEQUENCE_NODE)
        return node->data.sequence.items.top - node->data.sequence.items.start;
    return node->type == YAML_MAPPING_NODE ? node->data.mapping.pairs.top - node->data.mapping.pairs.start
                                           : 0;
}

yaml_node_t *node_item(document *doc, const yaml_node_t *node, size_t index) {
    return yaml_document_get_node(&doc->yaml, node->type == YAML_SEQUENCE_NODE
                                                  ? node->data.sequence.items.start[index]
                                                  : node->data.mapping.pairs.start[index].value);
}

yaml_node_t *node_key(document *doc, const yaml_node_t *mapping, size_t index) {
    return yaml_document_get_node(&doc->yaml, mapping->data.mapping.pairs.start[index].key);
}

yaml_node_t *node_find(document *doc, const yaml_node_t *mapping, const char *key) {
    for (size_t i = 0; mapping->type == YAML_MAPPING_NODE && i < node_length(mapping); i++)
        if (strcmp(node_text(node_key(doc, mapping, i)), key) == 0)
            return node_item(doc, mapping, i);
    return NULL;
}

char *document_path(const document *doc, const char *path) {
    const char *slash = strrchr(doc->name, '/');
    int folder = slash && path[0] != '/' ? (int)(slash - doc->name) + 1 : 0;
    return text_format("%.*s%s", folder, doc->name, path);
}

/* No-break spaces come with text that is copied from a web page. */
static const char *no_break_hint(const yaml_parser_t *parser) {
    const unsigned char *start = parser->input.string.start;
    size_t size = (size_t)(parser->input.string.end - start);
    if (memmem(start, size, ":\u00A0", 3))
        return "; a colon in the file is followed by a no-break space, not a plain one";
    return "";
}

static bool syntax_error(const document *doc, const yaml_parser_t *parser, const char *text) {
    size_t line = parser->problem_mark.line + 1;
    if (parser->error == YAML_READER_ERROR) {
        for (size_t i = 0; i < parser->problem_offset; i++)
            line += text[i] == '\n';
        return fail(doc->error, "%s:%zu: %s; save the file as UTF-8", doc->name, line, parser->problem);
    }
    bool tab = parser->buffer.pointer && parser->buffer.pointer[0] == '\t';
    return fail(doc->error, "%s:%zu: not valid YAML: %s%s%s%s", doc->name, line,
                parser->problem ? parser->problem : "out of memory", parser->context ? " " : "",
                parser->context ? parser->context : "",
                tab ? "; indent with spaces, not tabs" : no_break_hint(parser));
}

static void start_parser(yaml_parser_t *parser, const char *text, size_t size) {
    must(yaml_parser_initialize(parser) ? parser : NULL);
    yaml_parser_set_input_string(parser, (const unsigned char *)text, size);
}

/* libyaml's loader takes quadratic time in depth and in anchors, so both are counted before it runs. */
static bool check_stream(const document *doc, const char *text, size_t size) {
    yaml_parser_t parser;
    start_parser(&parser, text, size);
    int depth = 0, anchors = 0, documents = 0;
    bool ok = true;
    for (bool more = true; ok && more;) {
        yaml_event_t event;
        if (!yaml_parser_parse(&parser, &event)) {
            ok = syntax_error(doc, &parser, text);
            break;
        }
        bool opens = event.type == YAML_SEQUENCE_START_EVENT || event.type == YAML_MAPPING_START_EVENT;
        bool scalar = event.type == YAML_SCALAR_EVENT;
        depth += opens - (event.type == YAML_SEQUENCE_END_EVENT || event.type == YAML_MAPPING_END_EVENT);
        anchors += (opens && event.data.mapping_start.anchor) || (scalar && event.data.scalar.anchor);
        documents += event.type == YAML_DOCUMENT_START_EVENT;
        size_t line = event.start_mark.line + 1;
        if (depth > DOCUMENT_MAX_DEPTH)
            ok =
                fail(doc->error, "%s:%zu: nested deeper than %d levels", doc->name, line, DOCUMENT_MAX_DEPTH);
        else if (anchors > DOCUMENT_MAX_ANCHORS)
            ok = fail(doc->error, "%s:%zu: more than %d anchors", doc->name, line, DOCUMENT_MAX_ANCHORS);
        else if (documents > 1 && (opens || (scalar && event.data.scalar.length)))
            ok = fail(doc->error, "%s:%zu: a second YAML document; a file holds one", doc->name, line);
        more = event.type != YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    return ok;
}

static bool check_expansion(document *doc, const yaml_node_t *node, int depth, size_t *budget) {
    size_t cost = 1 + (node_text(node) ? node->data.scalar.length / 64 : 0);
    if (depth > DOCUMENT_MAX_DEPTH || *budget < cost)
        return document_fail(doc, node, "more than %d values or %d levels, with aliases expanded",
                             DOCUMENT_MAX_NODES, DOCUMENT_MAX_DEPTH);
    *budget -= cost;
    for (size_t i = 0; i < node_length(node); i++)
        if (!check_expansion(doc, node_item(doc, node, i), depth + 1, budget))
            return false;
    return true;
}

static bool check_node(document *doc, const yaml_node_t *node) {
    if (node_text(node) && strlen(node_text(node)) != node->data.scalar.length)
        return document_fail(doc, node, "text with a NUL character in it");
    if (node->type != YAML_MAPPING_NODE)
        return true;
    if (node_length(node) > DOCUMENT_MAX_KEYS)
        return document_fail(doc, node, "a mapping with more than %d keys", DOCUMENT_MAX_KEYS);
    for (size_t i = 0; i < node_length(node); i++) {
        const yaml_node_t *key = node_key(doc, node, i);
        if (!node_text(key))
            return document_fail(doc, key, "a key must be plain text");
        for (size_t j = 0; j < i; j++) {
            const yaml_node_t *earlier = node_key(doc, node, j);
            if (earlier->data.scalar.length == key->data.scalar.length &&
                strcmp(node_text(earlier), node_text(key)) == 0)
                return document_fail(doc, key, "'%s' is given twice; the first is on line %zu",
                                     node_text(key), earlier->start_mark.line + 1);
        }
    }
    return true;
}

bool document_parse(document *doc, const char *name, const char *text, size_t size, ascsim_error *error) {
    *doc = (document){.name = name, .error = error};
    if (!check_stream(doc, text, size))
        return false;
    yaml_parser_t parser;
    start_parser(&parser, text, size);
    bool ok = yaml_parser_load(&parser, &doc->yaml) || syntax_error(doc, &parser, text);
    yaml_parser_delete(&parser);
    if (!ok)
        return false;
    doc->root = yaml_document_get_root_node(&doc->yaml);
    size_t budget = DOCUMENT_MAX_NODES;
    if (!doc->root || (node_text(doc->root) && !*node_text(doc->root)))
        ok = fail(error, "%s: the file is empty", name);
    else
        ok = check_expansion(doc, doc->root, 0, &budget);
    for (const yaml_node_t *node = doc->yaml.nodes.start; ok && node < doc->yaml.nodes.top; node++)
        ok = check_node(doc, node);
    if (!ok)
        document_free(doc);
    return ok;
}

bool document_load(document *doc, const char *path, ascsim_error *error) {
    size_t size;
    char *text = file_read(path, DOCUMENT_MAX_BYTES, &size, error);
    bool ok = text && document_parse(doc, path, text, size, error);
    free(text);
    return ok;
}

void document_free(document *doc) {
    yaml_document_delete(&doc->yaml);
    doc->root = NULL;
}
