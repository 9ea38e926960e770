/* Making diagnostics. Each core collects its own; the launch then merges them in block order. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "base/base.h"

#include <ascsim/diagnostics.h>

typedef struct core core;

typedef enum rule_id {
#define RULE(identifier, ...) RULE_##identifier,
#include "report/rules.def"
#undef RULE
    RULE_COUNT
} rule_id;

typedef struct rule_info {
    const char *id;
    ascsim_severity severity;
    bool always_fatal;
    const char *summary;
} rule_info;

extern const rule_info rule_table[RULE_COUNT];

typedef ascsim_diagnostic finding;

typedef struct finding_list {
    finding **items;
    size_t count;
    size_t cleared; /* how many it held before these */
} finding_list;

/* The level of a rule that the options make an error in so many words, even where it would only warn. */
#define LEVEL_STRICT ((ascsim_severity)(ASCSIM_ERROR + 1))

/* What the options make of each rule. */
bool rule_levels_parse(ascsim_severity levels[RULE_COUNT], bool checks, bool werror, const char *overrides,
                       ascsim_error *error);

/* Records a finding, and the kernel goes on. Returns NULL if the rule is off, or if this core has reported it
 * at this line before; the calls that add detail accept NULL. */
finding *report(core *c, rule_id rule, ascsim_site site, const char *format, ...) PRINTF_LIKE(4, 5);

/* The same for a mild case of the rule: a warning, unless the options ask for errors. */
finding *report_warning(core *c, rule_id rule, ascsim_site site, const char *format, ...) PRINTF_LIKE(4, 5);

/* The same, but an error whatever the options say. */
finding *report_always(core *c, rule_id rule, ascsim_site site, const char *format, ...) PRINTF_LIKE(4, 5);

/* An error that is never NULL, for a fault that ends the core's work. Add detail, then call core_abort. */
finding *report_fault(core *c, rule_id rule, ascsim_site site, const char *format, ...) PRINTF_LIKE(4, 5);

/* An error in a host call. Returns false. */
bool report_host(ascsim_device *device, rule_id rule, ascsim_site site, const char *format, ...)
    PRINTF_LIKE(4, 5);

#define NO_SITE ((ascsim_site){NULL, 0})
void finding_note(finding *f, ascsim_site site, const char *format, ...) PRINTF_LIKE(3, 4);
void finding_help(finding *f, const char *format, ...) PRINTF_LIKE(2, 3);

/* Moves findings to the device, folding repeats and printing what is new. Returns false if any is an error.
 */
bool report_publish(ascsim_device *device, core **cores, size_t core_count);

/* "off", "warning" or "error". */
const char *severity_word(ascsim_severity severity);

/* Counts a printed finding, or a repeat of one, towards the verdict of the process. */
void verdict_add(const finding *f, bool is_new);

/* Prints and counts an error that belongs to no source line. */
void verdict_fail(const char *message);

#endif
