/* The rules and their levels. */
#include "report/report.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    CLASS_CHECK,
    CLASS_FAULT
};

const rule_info rule_table[RULE_COUNT] = {
#define RULE(identifier, id, severity, class, summary) {id, ASCSIM_##severity, CLASS_##class, summary},
#include "report/rules.def"
#undef RULE
};

static bool apply_override(ascsim_severity levels[RULE_COUNT], char *setting, ascsim_error *error) {
    static const char *const words[] = {"off", "warning", "error"};
    const char *id = strsep(&setting, "=");
    suggestion nearest = {.wanted = id};
    for (int rule = 0; rule < RULE_COUNT; rule++) {
        suggestion_offer(&nearest, rule_table[rule].id);
        if (strcasecmp(rule_table[rule].id, id) != 0)
            continue;
        for (size_t level = 0; setting && level < COUNT_OF(words); level++)
            if (strcasecmp(words[level], setting) == 0) {
                levels[rule] = (ascsim_severity)level;
                return !rule_table[rule].always_fatal || level == ASCSIM_ERROR ||
                       fail(error, "%s stops the kernel, so it is always an error", id);
            }
        return fail(error, "write %s=off, %s=warning or %s=error", id, id, id);
    }
    return fail(error, "unknown rule '%s'%s", id, suggestion_text(&nearest));
}

bool rule_levels_parse(ascsim_severity levels[RULE_COUNT], bool checks, bool werror, const char *overrides,
                       ascsim_error *error) {
    for (int rule = 0; rule < RULE_COUNT; rule++)
        levels[rule] = werror ? ASCSIM_ERROR : rule_table[rule].severity;
    char *settings = text_copy(overrides), *rest;
    bool ok = true;
    for (char *one = strtok_r(settings, ", ", &rest); ok && one; one = strtok_r(NULL, ", ", &rest))
        ok = apply_override(levels, one, error);
    free(settings);
    for (int rule = 0; !checks && rule < RULE_COUNT; rule++)
        levels[rule] = ASCSIM_SILENT;
    return ok;
}
