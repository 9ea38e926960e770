/* Running another program. Several threads may do so at once. */
#ifndef COMMON_PROCESS_H
#define COMMON_PROCESS_H

#include "common/words.h"

typedef struct process {
    char *const *argv;              /* ends with NULL; argv[0] is looked up on PATH */
    const char *const *environment; /* NAME=VALUE to set and NAME to unset, ending with NULL; or NULL */
    const char *directory;          /* where it starts; NULL for here */
    bool capture;                   /* keep what it prints, and give it no input */
    double seconds;                 /* kill it after this long; 0 for never */
} process;

typedef struct process_result {
    int status; /* its exit status; 128 plus the signal if one ended it */
    int signal;
    bool timed_out;
    char *output; /* if captured: the first 16 MiB of standard output and error, in order. Free it. */
} process_result;

/* Waits for the program, which also ends if the caller does. False only if it could not be started. */
bool process_run(const process *request, process_result *result, ascsim_error *error);

/* The file that PATH gives for a program's name, or NULL. The caller frees it. */
char *process_find(const char *name);

#endif
