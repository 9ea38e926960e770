#include "check/trace/trace_file.h"

#include "report/destination.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static const char header[] =
    "{\"otherData\":{\"time\":\"logical order: each call takes one step, shown as a microsecond\"},\n"
    "\"traceEvents\":[\n"
    "{\"ph\":\"M\",\"pid\":0,\"name\":\"process_name\",\"args\":{\"name\":\"host (time is logical order)\"}}";
static const char footer[] = "\n]}\n";

struct trace_file {
    destination base;
    FILE *stream;
    uint32_t users, devices;
    off_t size; /* when it was last closed */
};

static bool cannot_write(const trace_file *file, ascsim_error *error) {
    return fail(error, "%s: cannot write it: %s", file->base.path, strerror(errno));
}

/* Later events overwrite the footer. A pipe cannot go back, so it gets its footer only at the end. */
static bool write_footer(trace_file *file, bool last) {
    off_t end = ftello(file->stream);
    if (end >= 0 || last)
        fputs(footer, file->stream);
    file->size = end + (off_t)strlen(footer);
    return fflush(file->stream) == 0 && !ferror(file->stream) &&
           (end < 0 || fseeko(file->stream, end, SEEK_SET) == 0);
}

/* Goes on with what an earlier device of this process left, if that is still there. */
static bool start(trace_file *file, ascsim_error *error) {
    struct stat status;
    bool resume = file->devices && stat(file->base.path, &status) == 0 && status.st_size == file->size;
    file->stream = fopen(file->base.path, resume ? "r+be" : "wbe");
    if (!file->stream)
        return cannot_write(file, error);
    if (resume)
        fseeko(file->stream, -(off_t)strlen(footer), SEEK_END);
    else
        fputs(header, file->stream);
    if (write_footer(file, false))
        return true;
    cannot_write(file, error);
    fclose(file->stream);
    return false;
}

trace_file *trace_file_open(const char *path, uint32_t *device_number, ascsim_error *error) {
    static destination *files;
    trace_file *file = (trace_file *)destination_of(&files, path, sizeof *file);
    pthread_mutex_lock(&file->base.lock);
    bool open = file->users || start(file, error);
    *device_number = file->devices;
    file->users += open;
    file->devices += open;
    pthread_mutex_unlock(&file->base.lock);
    return open ? file : NULL;
}

void trace_file_append(trace_file *file, const char *events, size_t bytes) {
    pthread_mutex_lock(&file->base.lock);
    fwrite(events, 1, bytes, file->stream);
    pthread_mutex_unlock(&file->base.lock);
}

static void complete(trace_file *file, bool leave) {
    ascsim_error cause;
    pthread_mutex_lock(&file->base.lock);
    file->users -= leave;
    if (!write_footer(file, !file->users) && !cannot_write(file, &cause))
        destination_fail(&file->base, &cause);
    if (!file->users)
        fclose(file->stream);
    pthread_mutex_unlock(&file->base.lock);
}

void trace_file_complete(trace_file *file) {
    complete(file, false);
}

void trace_file_close(trace_file *file) {
    complete(file, true);
}
