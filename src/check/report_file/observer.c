/* --report. The file is replaced as a whole whenever there is a new finding, so it is complete at any time,
 * however the program ends. */
#include "report/destination.h"
#include "report/json.h"
#include "runtime/device.h"

#include <stdlib.h>
#include <string.h>

typedef struct report_file {
    destination base;
    const report_format *format;
    json_t *findings; /* of every device that has used the file */
} report_file;

typedef struct reporter {
    observer base;
    const ascsim_device *device;
    report_file *file;
    size_t *places; /* where each finding that the device has had is in the file's array */
    size_t place_count;
} reporter;

static bool write_file(const report_file *file, ascsim_error *error) {
    output_file output;
    if (!output_open(&output, file->base.path, error))
        return false;
    json_t *document = file->format->document(json_incref(file->findings));
    json_dumpf(document, output.stream, JSON_INDENT(2));
    fputc('\n', output.stream);
    json_decref(document);
    return output_commit(&output, error);
}

/* Adds the device's new findings, and brings the counts of the others up to date. */
static void update(reporter *r) {
    const finding_list *list = &r->device->findings;
    report_file *file = r->file;
    ascsim_error cause;
    pthread_mutex_lock(&file->base.lock);
    for (size_t i = 0; i < list->count; i++) {
        if (list->cleared + i == r->place_count) {
            *APPEND(r->places, r->place_count) = json_array_size(file->findings);
            json_array_append_new(file->findings, json_null());
        }
        json_array_set_new(file->findings, r->places[list->cleared + i],
                           file->format->finding(list->items[i]));
    }
    if (list->count && !write_file(file, &cause))
        destination_fail(&file->base, &cause);
    pthread_mutex_unlock(&file->base.lock);
}

static void notify(observer *self, const event *e) {
    (void)e;
    update((reporter *)self);
}

static void destroy(observer *self) {
    reporter *r = (reporter *)self;
    update(r);
    free(r->places);
    free(r);
}

bool report_file_observer(ascsim_device *device, const ascsim_options *options, observer **made,
                          ascsim_error *error) {
    static destination *files;
    if (!*options->report)
        return true;
    const report_format *format = text_ends_with(options->report, json_report.extension)    ? &json_report
                                  : text_ends_with(options->report, sarif_report.extension) ? &sarif_report
                                                                                            : NULL;
    if (!format)
        return fail(error, "%s: the name of a report must end in .json or .sarif", options->report);
    if (strcmp(options->report, options->trace) == 0)
        return fail(error, "%s: the report and the trace cannot be one file", options->report);
    report_file *file = (report_file *)destination_of(&files, options->report, sizeof *file);
    pthread_mutex_lock(&file->base.lock);
    file->format = format;
    file->findings = file->findings ? file->findings : must(json_array());
    bool writable = write_file(file, error);
    pthread_mutex_unlock(&file->base.lock);
    if (!writable)
        return false;
    reporter *r = NEW(reporter, 1);
    *r = (reporter){{1u << EVENT_FINDINGS, notify, destroy}, device, file};
    *made = &r->base;
    return true;
}
