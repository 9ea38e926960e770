/* The JSON report. */
#include "report/json.h"

#include <string.h>

json_t *json_context(const finding *f) {
    static const char *const cores[] = {NULL, "cube", "vector", "both"};
    json_t *context = must(json_pack("{so}", "product", json_text(f->product)));
    if (f->kernel)
        json_object_update_new(context, json_pack("{so so sI sI sI}", "kernel", json_text(f->kernel), "core",
                                                  json_text(cores[f->core]), "block", (json_int_t)f->block,
                                                  "last_block", (json_int_t)f->last_block, "blocks",
                                                  (json_int_t)f->blocks));
    json_object_set_new(context, "seen", json_integer((json_int_t)f->seen));
    return context;
}

static json_t *remark(ascsim_site site, const char *text) {
    return must(site.file ? json_pack("{so si so}", "file", json_text(site.file), "line", site.line,
                                      "message", json_text(text))
                          : json_pack("{so}", "message", json_text(text)));
}

static json_t *render_finding(const finding *f) {
    json_t *object = must(json_pack("{ss ss}", "rule", f->rule, "severity", severity_word(f->severity)));
    json_t *notes = json_array();
    json_object_update_new(object, remark(f->site, f->message));
    json_object_update_new(object, json_context(f));
    for (size_t i = 0; i < f->note_count; i++)
        json_array_append_new(notes, remark(f->notes[i].site, f->notes[i].text));
    json_object_set_new(object, "notes", notes);
    json_object_set_new(object, "help", f->help ? json_text(f->help) : json_null());
    return object;
}

static json_t *render_document(json_t *findings) {
    json_int_t errors = 0, total = (json_int_t)json_array_size(findings);
    for (size_t i = 0; i < json_array_size(findings); i++)
        errors += strcmp(json_string_value(json_object_get(json_array_get(findings, i), "severity")),
                         severity_word(ASCSIM_ERROR)) == 0;
    return must(json_pack("{ss ss sI sI so}", "tool", "ascsim", "version", ascsim_version(), "errors", errors,
                          "warnings", total - errors, "diagnostics", findings));
}

const report_format json_report = {".json", render_finding, render_document};
