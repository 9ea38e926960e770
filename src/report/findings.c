/* Collecting findings and folding their repeats. */
#include "runtime/core.h"

#include <stdlib.h>
#include <string.h>

static finding *find_repeat(const finding_list *list, const char *rule, ascsim_site site) {
    for (size_t i = 0; i < list->count; i++) {
        finding *f = list->items[i];
        if (f->rule == rule && f->site.line == site.line && strcmp(f->site.file, site.file) == 0)
            return f;
    }
    return NULL;
}

static PRINTF_LIKE(6, 0) finding *new_finding(ascsim_device *device, finding_list *list, rule_id rule,
                                              ascsim_severity severity, ascsim_site site, const char *format,
                                              va_list arguments) {
    finding *f = NEW(finding, 1);
    *f = (finding){.severity = severity,
                   .rule = rule_table[rule].id,
                   .site = site,
                   .message = text_vformat(format, arguments),
                   .product = device->profile->id,
                   .seen = 1};
    return *APPEND(list->items, list->count) = f;
}

static PRINTF_LIKE(6, 0) finding *core_finding(core *c, rule_id rule, ascsim_severity severity, bool fold,
                                               ascsim_site site, const char *format, va_list arguments) {
    site.file = site.file ? site.file : "<unknown>";
    finding *f = fold ? find_repeat(&c->findings, rule_table[rule].id, site) : NULL;
    if (f) {
        f->seen++;
        f->last_block = c->block;
        return NULL;
    }
    f = new_finding(c->device, &c->findings, rule, severity, site, format, arguments);
    f->kernel = text_copy(c->launch->kernel.name);
    f->core = c->kind;
    f->block = f->last_block = c->block;
    f->blocks = c->launch->blocks;
    return f;
}

finding *report(core *c, rule_id rule, ascsim_site site, const char *format, ...) {
    ascsim_severity severity = c->device->levels[rule];
    if (severity == ASCSIM_SILENT)
        return NULL;
    va_list arguments;
    va_start(arguments, format);
    finding *f = core_finding(c, rule, severity, true, site, format, arguments);
    va_end(arguments);
    return f;
}

finding *report_fault(core *c, rule_id rule, ascsim_site site, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    finding *f = core_finding(c, rule, ASCSIM_ERROR, false, site, format, arguments);
    va_end(arguments);
    return f;
}

void finding_note(finding *f, ascsim_site site, const char *format, ...) {
    if (!f)
        return;
    va_list arguments;
    va_start(arguments, format);
    ascsim_note *notes = (ascsim_note *)f->notes;
    *APPEND(notes, f->note_count) = (ascsim_note){site, text_vformat(format, arguments)};
    f->notes = notes;
    va_end(arguments);
}

void finding_help(finding *f, const char *format, ...) {
    if (!f)
        return;
    va_list arguments;
    va_start(arguments, format);
    free((char *)f->help);
    f->help = text_vformat(format, arguments);
    va_end(arguments);
}

static void finding_free(finding *f) {
    for (size_t i = 0; i < f->note_count; i++)
        free((char *)f->notes[i].text);
    free((ascsim_note *)f->notes);
    free((char *)f->message);
    free((char *)f->help);
    free((char *)f->kernel);
    free(f);
}

/* Empties `list` into the device. Returns false if it held an error. */
static bool merge(ascsim_device *device, finding_list *list) {
    bool clean = true;
    for (size_t i = 0; i < list->count; i++) {
        finding *f = list->items[i], *first = find_repeat(&device->findings, f->rule, f->site);
        clean &= f->severity != ASCSIM_ERROR;
        if (first && first->severity == f->severity) {
            first->seen += f->seen;
            first->last_block = MAX(first->last_block, f->last_block);
            finding_free(f);
        } else {
            *APPEND(device->findings.items, device->findings.count) = f;
        }
    }
    free(list->items);
    *list = (finding_list){0};
    return clean;
}

static void print_from(const ascsim_device *device, size_t first) {
    for (size_t i = first; !device->quiet && i < device->findings.count; i++) {
        char *text = ascsim_diagnostic_text(device->findings.items[i]);
        fflush(stdout);
        fputs(text, stderr);
        free(text);
        verdict_add(device->findings.items[i]);
    }
}

bool report_publish(ascsim_device *device, core **cores, size_t core_count) {
    size_t known = device->findings.count;
    bool clean = true;
    for (size_t i = 0; i < core_count; i++)
        clean &= merge(device, &cores[i]->findings);
    print_from(device, known);
    return clean;
}

bool report_host(ascsim_device *device, rule_id rule, ascsim_site site, const char *format, ...) {
    size_t known = device->findings.count;
    finding_list list = {0};
    va_list arguments;
    va_start(arguments, format);
    site.file = site.file ? site.file : "<unknown>";
    new_finding(device, &list, rule, ASCSIM_ERROR, site, format, arguments);
    va_end(arguments);
    merge(device, &list);
    print_from(device, known);
    return false;
}

const ascsim_diagnostic *ascsim_diagnostic_at(const ascsim_device *device, size_t index) {
    return index < device->findings.count ? device->findings.items[index] : NULL;
}

const ascsim_diagnostic *ascsim_diagnostic_find(const ascsim_device *device, const char *rule) {
    for (size_t i = 0; i < device->findings.count; i++)
        if (strcmp(device->findings.items[i]->rule, rule) == 0)
            return device->findings.items[i];
    return NULL;
}

size_t ascsim_diagnostic_count(const ascsim_device *device, ascsim_severity at_least) {
    size_t count = 0;
    for (size_t i = 0; i < device->findings.count; i++)
        count += device->findings.items[i]->severity >= at_least;
    return count;
}

void ascsim_diagnostics_clear(ascsim_device *device) {
    for (size_t i = 0; i < device->findings.count; i++)
        finding_free(device->findings.items[i]);
    free(device->findings.items);
    device->findings = (finding_list){0};
}
