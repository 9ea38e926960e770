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

const char *ascsim_rule_id(size_t index) {
    return index < RULE_COUNT ? rule_table[index].id : NULL;
}

const char *severity_word(ascsim_severity severity) {
    static const char *const words[] = {"off", "warning", "error"};
    return words[severity];
}

static bool apply_override(ascsim_severity levels[RULE_COUNT], char *setting, ascsim_error *error) {
    const char *id = strsep(&setting, "=");
    suggestion nearest = {.wanted = id};
    for (int rule = 0; rule < RULE_COUNT; rule++) {
        suggestion_offer(&nearest, rule_table[rule].id);
        if (strcasecmp(rule_table[rule].id, id) != 0)
            continue;
        for (ascsim_severity level = ASCSIM_SILENT; setting && level <= ASCSIM_ERROR; level++)
            if (strcasecmp(severity_word(level), setting) == 0) {
                levels[rule] = level == ASCSIM_ERROR ? LEVEL_STRICT : level;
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
        levels[rule] = werror ? LEVEL_STRICT : rule_table[rule].severity;
    char *settings = text_copy(overrides), *rest;
    bool ok = true;
    for (char *one = strtok_r(settings, ", ", &rest); ok && one; one = strtok_r(NULL, ", ", &rest))
        ok = apply_override(levels, one, error);
    free(settings);
    for (int rule = 0; !checks && rule < RULE_COUNT; rule++)
        levels[rule] = ASCSIM_SILENT;
    return ok;
}
