#include "common/layout.h"

#include <dlfcn.h>
#include <errno.h>
#include <ftw.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static layout found;

static char *resolved(const char *path) {
    char *real = realpath(path, NULL);
    return real ? real : text_copy(path);
}

static char *folder_of(const char *path) {
    return text_format("%.*s", (int)MAX(basename(path) - path - 1, 0), path);
}

static char *beside_programs(const char *relative) {
    char *path = text_format("%s/%s", found.programs, relative), *real = realpath(path, NULL);
    free(path);
    return real;
}

static void find_layout(void) {
    char *self = resolved("/proc/self/exe");
    found.programs = folder_of(self);
    free(self);
    found.headers = beside_programs(ASCSIM_BIN_TO_INCLUDE);
    found.headers = found.headers ? found.headers : text_format("%s/../include", found.programs);

    Dl_info loaded = {0};
    found.library = resolved(dladdr(ascsim_version(), &loaded) ? loaded.dli_fname : "libascsim.so");
    found.libraries = folder_of(found.library);

    const char *chosen = getenv("ASCSIM_CXX");
    found.compiler = text_copy(chosen && *chosen                     ? chosen
                               : access(ASCSIM_BUILD_CXX, X_OK) == 0 ? ASCSIM_BUILD_CXX
                                                                     : "c++");
}

const layout *layout_get(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_layout);
    return &found;
}

char *scratch_create(const char *parent, ascsim_error *error) {
    parent = parent ? parent : getenv("TMPDIR");
    parent = parent && *parent ? parent : "/tmp";
    char *folder = text_format("%s/ascsim-XXXXXX", parent);
    if (mkdtemp(folder))
        return folder;
    fail(error, "%s: cannot make a folder there: %s", parent, strerror(errno));
    free(folder);
    return NULL;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

void scratch_remove(char *folder) {
    enum {
        OPEN_FOLDERS = 8
    };
    if (folder)
        nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
    free(folder);
}

void make_folders_for(char *path) {
    for (char *slash = path; *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = 0;
        mkdir(path, 0700);
        *slash = '/';
    }
}
