/* Files that every device of a process adds to, such as a report or a trace. */
#ifndef REPORT_DESTINATION_H
#define REPORT_DESTINATION_H

#include "base/base.h"

#include <pthread.h>

typedef struct destination {
    struct destination *next;
    char *path; /* absolute, so the program may change its folder */
    pthread_mutex_t lock;
    bool failed;
} destination;

/* The record of `path` in `*list`, which lasts as long as the process. A new one has `size` bytes, of which
 * those after the `destination` are zero. */
destination *destination_of(destination **list, const char *path, size_t size);

/* Says once that the file could not be written, and makes the process fail. */
void destination_fail(destination *d, const ascsim_error *cause);

#endif
