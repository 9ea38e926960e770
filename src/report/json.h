/* Diagnostics as JSON and as SARIF 2.1.0. Every call returns a new reference. */
#ifndef REPORT_JSON_H
#define REPORT_JSON_H

#include "base/json.h"
#include "report/report.h"

typedef struct report_format {
    const char *extension;
    json_t *(*finding)(const finding *f);
    json_t *(*document)(json_t *findings); /* takes the array's reference */
} report_format;

extern const report_format json_report, sarif_report;

/* The product, kernel, core, blocks and count of a finding, as an object. */
json_t *json_context(const finding *f);

#endif
