/* The SARIF report. */
#include "report/json.h"

#include <stdlib.h>
#include <string.h>

/* A path as a URI reference, which keeps every byte of it. */
static json_t *uri_of(const char *path) {
    static const char plain[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/";
    char *uri = NEW(char, sizeof "file://" + 3 * strlen(path));
    char *end = stpcpy(uri, *path == '/' ? "file://" : "");
    for (; *path; path++)
        end += sprintf(end, strchr(plain, *path) ? "%c" : "%%%02X", (unsigned char)*path);
    json_t *string = must(json_string(uri));
    free(uri);
    return string;
}

/* Viewers read brackets as links and braces as placeholders, unless they are escaped. */
static json_t *message_of(const char *text) {
    char *escaped = NEW(char, 2 * strlen(text) + 1), *end = escaped;
    for (; *text; text++) {
        if (strchr("[]{}", *text))
            *end++ = strchr("[]", *text) ? '\\' : *text;
        *end++ = *text;
    }
    json_t *message = must(json_pack("{so}", "text", json_text(escaped)));
    free(escaped);
    return message;
}

static json_t *location_of(ascsim_site site) {
    json_t *physical = must(json_pack("{s{so}}", "artifactLocation", "uri", uri_of(site.file)));
    if (site.line > 0)
        json_object_set_new(physical, "region", json_pack("{si}", "startLine", site.line));
    return must(json_pack("{so}", "physicalLocation", physical));
}

/* The message, then the notes that have no line of their own, then the cure. */
static json_t *full_message(const finding *f) {
    char *text;
    size_t size;
    FILE *out = must(open_memstream(&text, &size));
    fputs(f->message, out);
    for (size_t i = 0; i < f->note_count; i++)
        if (!f->notes[i].site.file)
            fprintf(out, "\nnote: %s", f->notes[i].text);
    if (f->help)
        fprintf(out, "\nhelp: %s", f->help);
    fclose(out);
    json_t *message = message_of(text);
    free(text);
    return message;
}

static json_t *render_finding(const finding *f) {
    json_t *related = json_array();
    for (size_t i = 0; i < f->note_count; i++) {
        if (!f->notes[i].site.file)
            continue;
        json_t *location = location_of(f->notes[i].site);
        json_object_set_new(location, "id", json_integer((json_int_t)i));
        json_object_set_new(location, "message", message_of(f->notes[i].text));
        json_array_append_new(related, location);
    }
    return must(json_pack("{ss ss so s[o] so sI so}", "ruleId", f->rule, "level", severity_word(f->severity),
                          "message", full_message(f), "locations", location_of(f->site), "relatedLocations",
                          related, "occurrenceCount", (json_int_t)f->seen, "properties", json_context(f)));
}

static json_t *render_document(json_t *results) {
    json_t *rules = json_array();
    for (const rule_info *rule = rule_table; rule < rule_table + RULE_COUNT; rule++)
        json_array_append_new(rules, json_pack("{ss s{ss} s{ss}}", "id", rule->id, "shortDescription", "text",
                                               rule->summary, "defaultConfiguration", "level",
                                               severity_word(rule->severity)));
    return must(json_pack("{ss ss s[{s{s{ss ss so}} so}]}", "$schema",
                          "https://json.schemastore.org/sarif-2.1.0.json", "version", "2.1.0", "runs", "tool",
                          "driver", "name", "ascsim", "version", ascsim_version(), "rules", rules, "results",
                          results));
}

const report_format sarif_report = {".sarif", render_finding, render_document};
