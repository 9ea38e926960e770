/* The summary line and the exit status of a process. */
#include "report/report.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef struct tally {
    size_t findings;
    uint64_t seen;
} tally;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static tally errors, warnings;
static char *suspect; /* the first kernel that drew an error */
static bool more_suspects;

void verdict_add(const finding *f, bool is_new) {
    pthread_mutex_lock(&lock);
    tally *t = f->severity == ASCSIM_ERROR ? &errors : &warnings;
    t->findings += is_new;
    t->seen += f->seen;
    if (t == &errors && f->kernel) {
        suspect = suspect ? suspect : text_copy(f->kernel);
        more_suspects |= strcmp(suspect, f->kernel) != 0;
    }
    pthread_mutex_unlock(&lock);
}

void verdict_fail(const char *message) {
    fprintf(stderr, "ascsim: error: %s\n", message);
    verdict_add(&(finding){.severity = ASCSIM_ERROR, .seen = 1}, true);
}

static void print_tally(tally t, const char *noun) {
    fprintf(stderr, "%zu %s%s", t.findings, noun, t.findings == 1 ? "" : "s");
    if (t.seen > t.findings)
        fprintf(stderr, " (seen %" PRIu64 " times)", t.seen);
}

static void pronounce(int status, void *unused) {
    (void)unused;
    fflush(NULL);
    if (!errors.findings && !warnings.findings)
        return;
    fputs("ascsim: ", stderr);
    print_tally(errors, "error");
    fputs(", ", stderr);
    print_tally(warnings, "warning");
    if (suspect)
        fprintf(stderr, "; the output of %s%s may differ on hardware", suspect,
                more_suspects ? " and other kernels" : "");
    fputc('\n', stderr);
    if (errors.findings && !status)
        _Exit(1);
}

void ascsim_exit_on_errors(void) {
    static bool installed;
    pthread_mutex_lock(&lock);
    if (!installed)
        on_exit(pronounce, NULL);
    installed = true;
    pthread_mutex_unlock(&lock);
}
