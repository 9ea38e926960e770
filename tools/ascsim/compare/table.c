/* A comparison as text. */
#include "ascsim/compare/compare.h"

#include <stdlib.h>
#include <string.h>

const char *contender_verdict(const contender *who) {
    static const char *const names[] = {"same", "different", "unsupported", "not built"};
    return names[who->verdict];
}

/* A diagnostic's text without its place and severity. */
static const char *message_of(const char *diagnostic) {
    const char *severity = strstr(diagnostic, ": error: ");
    return severity ? severity + strlen(": error: ") : diagnostic;
}

char *contender_reason(const comparison *c, const contender *who) {
    const outcome *run = &who->run;
    if (who->verdict == VERDICT_NOT_BUILT) {
        const char *log = who->program.log ? who->program.log : "", *error = strstr(log, "error: ");
        return text_format("%.*s", (int)strcspn(error ? error : log, "\n"), error ? error : log);
    }
    if (who->verdict == VERDICT_UNSUPPORTED)
        return text_format("%.*s", (int)(strrchr(run->unsupported, '[') - 1 - message_of(run->unsupported)),
                           message_of(run->unsupported));
    const words *fields = &c->groups[who->group].fields;
    if (fields->count)
        return text_format("%s is %s", fields->items[0], ascsim_profile_text(who->profile, fields->items[0]));
    if (run->process.timed_out)
        return text_format("ran past the limit of %g s", c->seconds);
    if (run->first_error)
        return text_copy(message_of(run->first_error));
    if (run->process.signal)
        return text_format("the program died: %s", strsignal(run->process.signal));
    return run->process.status ? text_format("the program exited with status %d", run->process.status)
                               : text_copy("");
}

static void print_members(const comparison *c, size_t index) {
    const char *separator = "";
    for (const contender *who = c->contenders; who < c->contenders + c->contender_count; who++)
        if (who->verdict <= VERDICT_DIFFERENT && who->group == index) {
            printf("%s%s", separator, who->name);
            separator = ", ";
        }
}

static void print_diagnostics(const comparison *c) {
    words printed = {0};
    for (const contender *who = c->contenders; who < c->contenders + c->contender_count; who++)
        for (size_t i = 0; who->verdict <= VERDICT_DIFFERENT && i < who->run.diagnostics.count; i++) {
            const char *line = who->run.diagnostics.items[i];
            if (words_have(&printed, line))
                continue;
            fprintf(stderr, "%s%s\n  on", printed.count ? "" : "\n", line);
            words_add(&printed, line);
            for (const contender *also = who; also < c->contenders + c->contender_count; also++)
                if (words_have(&also->run.diagnostics, line))
                    fprintf(stderr, " %s", also->name);
            fputc('\n', stderr);
        }
    words_free(&printed);
}

void comparison_print(const comparison *c) {
    int width = (int)strlen("product");
    for (size_t i = 0; i < c->contender_count; i++)
        width = MAX(width, (int)strlen(c->contenders[i].name));
    printf("%-*s  group  verdict      why\n", width, "product");
    for (const contender *who = c->contenders; who < c->contenders + c->contender_count; who++) {
        char *reason = contender_reason(c, who);
        printf("%-*s  %-5c  %-*s%s\n", width, who->name,
               who->verdict <= VERDICT_DIFFERENT ? 'A' + (int)who->group : '-', *reason ? 13 : 0,
               contender_verdict(who), reason);
        free(reason);
    }
    for (size_t i = 1; i < c->group_count; i++) {
        printf("\nGroup %c (", 'A' + (int)i);
        print_members(c, i);
        fputs(") differs from group A:\n", stdout);
        for (size_t line = 0; line < c->groups[i].explanation.count; line++)
            printf("  %s\n", c->groups[i].explanation.items[line]);
    }
    fflush(stdout);
    print_diagnostics(c);
}
