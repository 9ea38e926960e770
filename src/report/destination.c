#include "report/destination.h"

#include "report/report.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *absolute(const char *path) {
    char *folder = *path == '/' ? NULL : getcwd(NULL, 0);
    char *whole = folder ? text_format("%s/%s", folder, path) : text_copy(path);
    free(folder);
    return whole;
}

destination *destination_of(destination **list, const char *path, size_t size) {
    static pthread_mutex_t lists_lock = PTHREAD_MUTEX_INITIALIZER;
    char *whole = absolute(path);
    pthread_mutex_lock(&lists_lock);
    while (*list && strcmp((*list)->path, whole) != 0)
        list = &(*list)->next;
    if (!*list) {
        *list = new_array(1, size);
        (*list)->path = text_copy(whole);
        pthread_mutex_init(&(*list)->lock, NULL);
    }
    destination *found = *list;
    pthread_mutex_unlock(&lists_lock);
    free(whole);
    return found;
}

void destination_fail(destination *d, const ascsim_error *cause) {
    if (!d->failed)
        verdict_fail(cause->message);
    d->failed = true;
}
