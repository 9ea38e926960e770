/* The summary line and the exit status of a process. */
#include "report/report.h"

#include <stdatomic.h>
#include <stdlib.h>

static atomic_size_t errors, warnings;

void verdict_add(const finding *f) {
    atomic_fetch_add(f->severity == ASCSIM_ERROR ? &errors : &warnings, 1);
}

static void pronounce(int status, void *unused) {
    (void)unused;
    size_t error_count = errors, warning_count = warnings;
    fflush(NULL);
    if (error_count || warning_count)
        fprintf(stderr, "ascsim: %zu error%s, %zu warning%s\n", error_count, error_count == 1 ? "" : "s",
                warning_count, warning_count == 1 ? "" : "s");
    if (error_count && !status)
        _Exit(1);
}

void ascsim_exit_on_errors(void) {
    static atomic_flag installed = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&installed))
        on_exit(pronounce, NULL);
}
