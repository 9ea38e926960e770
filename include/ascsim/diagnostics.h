/* Diagnostics as data. */
#ifndef ASCSIM_DIAGNOSTICS_H
#define ASCSIM_DIAGNOSTICS_H

#include <ascsim/device.h>

ASCSIM_BEGIN_API

typedef enum ascsim_severity {
    ASCSIM_SILENT,
    ASCSIM_WARNING,
    ASCSIM_ERROR
} ascsim_severity;

/* A further line of a diagnostic. `site.file` is NULL if it points at no source line. */
typedef struct ascsim_note {
    ascsim_site site;
    const char *text;
} ascsim_note;

/* One finding. Repeats of a rule at one line are folded into the first, by block order. */
typedef struct ascsim_diagnostic {
    ascsim_severity severity;
    const char *rule; /* such as "pad-lossy" */
    ascsim_site site;
    const char *message;
    const char *help; /* the cure, or NULL */
    const ascsim_note *notes;
    size_t note_count;
    const char *product;
    const char *kernel; /* NULL for a finding on the host */
    ascsim_core_kind core;
    uint32_t block, last_block, blocks; /* the first and last block that showed it, and the launch's size */
    uint64_t seen;
} ascsim_diagnostic;

/* Finding `index` since the device was opened or last cleared, or NULL past the last. */
const ascsim_diagnostic *ascsim_diagnostic_at(const ascsim_device *device, size_t index);

/* The first finding of a rule, or NULL. */
const ascsim_diagnostic *ascsim_diagnostic_find(const ascsim_device *device, const char *rule);

size_t ascsim_diagnostic_count(const ascsim_device *device, ascsim_severity at_least);
void ascsim_diagnostics_clear(ascsim_device *device);

/* The id of rule `index`, such as "pipe-race", or NULL past the last. */
const char *ascsim_rule_id(size_t index);

/* A finding as it is printed, ending in a newline. The caller frees it. */
char *ascsim_diagnostic_text(const ascsim_diagnostic *diagnostic);

/* Makes the process end with a summary line, and with status 1 if any device that is not quiet reported an
 * error. Programs built by ascsim-cc do this by themselves. */
void ascsim_exit_on_errors(void);

ASCSIM_END_API

#endif
