/* Collecting findings and folding their repeats. */
#include "runtime/core.h"

#include <stdlib.h>
#include <string.h>

static finding *find_repeat(const finding_list *list, const char *rule, ascsim_severity severity,
                            ascsim_site site) {
    for (size_t i = 0; i < list->count; i++) {
        finding *f = list->items[i];
        if (f->rule == rule && f->severity == severity && f->site.line == site.line &&
            strcmp(f->site.file, site.file) == 0)
            return f;
    }
    return NULL;
}

static PRINTF_LIKE(5, 0) finding *new_finding(ascsim_device *device, rule_id rule, ascsim_severity severity,
                                              ascsim_site site, const char *format, va_list arguments) {
    finding *f = NEW(finding, 1);
    *f = (finding){.severity = severity,
                   .rule = rule_table[rule].id,
                   .site = site,
                   .message = text_vformat(format, arguments),
                   .product = device->profile->id,
                   .seen = 1};
    return f;
}

static PRINTF_LIKE(6, 0) finding *core_finding(core *c, rule_id rule, ascsim_severity severity, bool fold,
                                               ascsim_site site, const char *format, va_list arguments) {
    if (severity == ASCSIM_SILENT)
        return NULL;
    site.file = site.file ? site.file : "<unknown>";
    finding *f = fold ? find_repeat(&c->findings, rule_table[rule].id, severity, site) : NULL;
    if (f) {
        f->seen++;
        f->last_block = MAX(f->last_block, c->block);
        return NULL;
    }
    f = new_finding(c->device, rule, severity, site, format, arguments);
    f->kernel = text_copy(c->launch->kernel.name);
    f->core = c->kind;
    f->block = f->last_block = c->block;
    f->blocks = c->launch->blocks;
    return *APPEND(c->findings.items, c->findings.count) = f;
}

#define DEFINE_REPORT(name, severity, fold)                                                                  \
    finding *name(core *c, rule_id rule, ascsim_site site, const char *format, ...) {                        \
        va_list arguments;                                                                                   \
        va_start(arguments, format);                                                                         \
        finding *f = core_finding(c, rule, severity, fold, site, format, arguments);                         \
        va_end(arguments);                                                                                   \
        return f;                                                                                            \
    }

static ascsim_severity level_of(const core *c, rule_id rule, ascsim_severity highest) {
    ascsim_severity level = c->device->levels[rule];
    return level == LEVEL_STRICT ? ASCSIM_ERROR : MIN(level, highest);
}

DEFINE_REPORT(report, level_of(c, rule, ASCSIM_ERROR), true)
DEFINE_REPORT(report_warning, level_of(c, rule, ASCSIM_WARNING), true)
DEFINE_REPORT(report_always, ASCSIM_ERROR, true)
DEFINE_REPORT(report_fault, ASCSIM_ERROR, false)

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

/* Gives the finding to the device, or folds it into one that the device has. */
static void merge(ascsim_device *device, finding *f) {
    finding *first = find_repeat(&device->findings, f->rule, f->severity, f->site);
    if (!device->quiet)
        verdict_add(f, !first);
    if (!first) {
        *APPEND(device->findings.items, device->findings.count) = f;
        return;
    }
    first->seen += f->seen;
    if (f->last_block < first->blocks)
        first->last_block = MAX(first->last_block, f->last_block);
    finding_free(f);
}

static void announce_from(ascsim_device *device, size_t first) {
    for (size_t i = first; !device->quiet && i < device->findings.count; i++) {
        char *text = ascsim_diagnostic_text(device->findings.items[i]);
        fflush(stdout);
        fputs(text, stderr);
        free(text);
    }
    if (first < device->findings.count)
        NOTIFY(device, EVENT_FINDINGS, .core = NULL);
}

typedef struct ranked_finding {
    finding *finding;
    size_t rank;
} ranked_finding;

static int by_block(const void *left, const void *right) {
    const ranked_finding *a = left, *b = right;
    if (a->finding->block != b->finding->block)
        return a->finding->block < b->finding->block ? -1 : 1;
    return a->rank < b->rank ? -1 : a->rank > b->rank;
}

bool report_publish(ascsim_device *device, core **cores, size_t core_count) {
    ranked_finding *all = NULL;
    size_t count = 0, known = device->findings.count;
    for (size_t i = 0; i < core_count; i++) {
        finding_list *list = &cores[i]->findings;
        for (size_t j = 0; j < list->count; j++) {
            ranked_finding next = {list->items[j], count};
            *APPEND(all, count) = next;
        }
        free(list->items);
        *list = (finding_list){0};
    }
    if (!count)
        return true;
    qsort(all, count, sizeof *all, by_block);
    bool clean = true;
    for (size_t i = 0; i < count; i++) {
        clean &= all[i].finding->severity != ASCSIM_ERROR;
        merge(device, all[i].finding);
    }
    free(all);
    announce_from(device, known);
    return clean;
}

bool report_host(ascsim_device *device, rule_id rule, ascsim_site site, const char *format, ...) {
    size_t known = device->findings.count;
    va_list arguments;
    va_start(arguments, format);
    site.file = site.file ? site.file : "<unknown>";
    merge(device, new_finding(device, rule, ASCSIM_ERROR, site, format, arguments));
    va_end(arguments);
    announce_from(device, known);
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
    device->findings = (finding_list){.cleared = device->findings.cleared + device->findings.count};
}
