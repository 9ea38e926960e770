#include "base/base.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

char *file_read(const char *path, size_t limit, size_t *size, ascsim_error *error) {
    FILE *stream = fopen(path, "rbe");
    if (!stream) {
        fail(error, "%s: cannot read it: %s", path, strerror(errno));
        return NULL;
    }
    char *data = NULL;
    size_t used = 0;
    for (size_t room = 1 << 16; used <= limit && !feof(stream) && !ferror(stream); room *= 2) {
        data = must(realloc(data, room + 1));
        used += fread(data + used, 1, room - used, stream);
    }
    bool ok = ferror(stream) ? fail(error, "%s: cannot read it: %s", path, strerror(errno))
              : used > limit ? fail(error, "%s: larger than the limit of %zu KiB", path, limit >> 10)
                             : true;
    fclose(stream);
    if (!ok || !data) {
        free(data);
        return NULL;
    }
    data[used] = 0;
    if (size)
        *size = used;
    return data;
}

bool output_open(output_file *file, const char *path, ascsim_error *error) {
    /* A device, pipe or link, such as /dev/stdout, is written through and never replaced. */
    struct stat status;
    bool replace = lstat(path, &status) != 0 || S_ISREG(status.st_mode);
    *file = (output_file){.path = text_copy(path)};
    if (replace)
        file->temporary = text_format("%s.%ld.tmp", path, (long)gettid());
    file->stream = fopen(replace ? file->temporary : path, "wbe");
    if (file->stream)
        return true;
    fail(error, "%s: cannot write it: %s", path, strerror(errno));
    output_discard(file);
    return false;
}

bool output_commit(output_file *file, ascsim_error *error) {
    bool ok = !ferror(file->stream);
    ok = fclose(file->stream) == 0 && ok;
    file->stream = NULL;
    if (!ok || (file->temporary && rename(file->temporary, file->path) != 0))
        ok = fail(error, "%s: cannot write it: %s", file->path, strerror(errno));
    output_discard(file);
    return ok;
}

void output_discard(output_file *file) {
    if (file->stream)
        fclose(file->stream);
    if (file->temporary)
        unlink(file->temporary);
    free(file->temporary);
    free(file->path);
    *file = (output_file){0};
}
