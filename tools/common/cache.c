#include "common/cache.h"

#include "common/layout.h"
#include "common/process.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    CACHE_BYTES = 1 << 30,
    DAY = 24 * 60 * 60
};

/* 128-bit FNV-1a. The size goes in too, so that pieces cannot run together. */
void digest_add(digest *d, const void *bytes, size_t size) {
    const unsigned __int128 prime = (unsigned __int128)1 << 88 | 0x13B;
    unsigned __int128 state = (d->state ^ ~size) * prime;
    for (const uint8_t *p = bytes, *end = p + size; p < end; p++)
        state = (state ^ *p) * prime;
    d->state = state;
}

void digest_add_words(digest *d, const words *list) {
    for (size_t i = 0; i < list->count; i++)
        digest_add(d, list->items[i], strlen(list->items[i]));
}

void digest_add_program(digest *d, const char *name) {
    char *path = process_find(name);
    struct stat status;
    if (path && stat(path, &status) == 0) {
        int64_t facts[] = {(int64_t)status.st_ino, status.st_size, status.st_mtim.tv_sec,
                           status.st_mtim.tv_nsec};
        digest_add(d, path, strlen(path));
        digest_add(d, facts, sizeof facts);
    }
    free(path);
}

static char *folder;

static void find_folder(void) {
    const char *own = getenv("ASCSIM_CACHE"), *xdg = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    char *path = own && *own     ? text_format("%s/builds/", own)
                 : xdg && *xdg   ? text_format("%s/ascsim/builds/", xdg)
                 : home && *home ? text_format("%s/.cache/ascsim/builds/", home)
                                 : text_copy("");
    make_folders_for(path);
    folder = access(path, W_OK) == 0 ? realpath(path, NULL) : NULL;
    free(path);
}

const char *cache_folder(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_folder);
    return folder;
}

char *cache_path(const digest *key, const char *suffix) {
    return text_format("%s/%016" PRIx64 "%016" PRIx64 "%s", cache_folder(), (uint64_t)(key->state >> 64),
                       (uint64_t)key->state, suffix);
}

static bool copy_file(const char *from, const char *to) {
    size_t size;
    struct stat status;
    output_file file;
    char *data = stat(from, &status) == 0 ? file_read(from, CACHE_BYTES, &size, NULL) : NULL;
    bool ok = data && output_open(&file, to, NULL);
    if (ok) {
        fwrite(data, 1, size, file.stream);
        if (file.temporary)
            fchmod(fileno(file.stream), status.st_mode & 0777);
        ok = output_commit(&file, NULL);
    }
    free(data);
    return ok;
}

bool cache_touch(const char *entry) {
    return utimensat(AT_FDCWD, entry, NULL, 0) == 0;
}

bool cache_fetch(const char *entry, const char *to) {
    return cache_touch(entry) && copy_file(entry, to);
}

typedef struct kept_file {
    char *path;
    time_t used;
    off_t bytes;
} kept_file;

static int newest_first(const void *a, const void *b) {
    time_t left = ((const kept_file *)a)->used, right = ((const kept_file *)b)->used;
    return (left < right) - (left > right);
}

/* Removes the entries used longest ago beyond the size limit, and scratch folders that a killed run left. */
static void trim(void) {
    DIR *listing = opendir(cache_folder());
    kept_file *files = NULL;
    size_t count = 0;
    struct stat status;
    for (struct dirent *entry; listing && (entry = readdir(listing));) {
        if (entry->d_name[0] == '.' || fstatat(dirfd(listing), entry->d_name, &status, AT_SYMLINK_NOFOLLOW))
            continue;
        if (S_ISREG(status.st_mode))
            *APPEND(files, count) = (kept_file){text_format("%s/%s", cache_folder(), entry->d_name),
                                                status.st_mtime, status.st_size};
        else if (S_ISDIR(status.st_mode) && strncmp(entry->d_name, "ascsim-", 7) == 0 &&
                 status.st_mtime < time(NULL) - DAY)
            scratch_remove(text_format("%s/%s", cache_folder(), entry->d_name));
    }
    if (listing)
        closedir(listing);
    if (files)
        qsort(files, count, sizeof *files, newest_first);
    off_t total = 0;
    for (size_t i = 0; i < count; i++) {
        total += files[i].bytes;
        if (total > CACHE_BYTES)
            unlink(files[i].path);
        free(files[i].path);
    }
    free(files);
}

bool cache_store(const char *from, const char *entry) {
    /* A listing is slow in a full cache, so only one name in sixteen draws it. */
    if (*basename(entry) == '0' || text_ends_with(entry, ".gch"))
        trim();
    return copy_file(from, entry);
}
