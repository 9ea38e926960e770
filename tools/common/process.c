#include "common/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    OUTPUT_LIMIT = 16 << 20,
    POLL_MILLISECONDS = 20
};

static double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return (double)t.tv_sec + (double)t.tv_nsec * 1e-9;
}

static bool is_changed(const char *setting, const char *const *changes) {
    size_t length = strcspn(setting, "=");
    for (; changes && *changes; changes++)
        if (strcspn(*changes, "=") == length && strncmp(*changes, setting, length) == 0)
            return true;
    return false;
}

static words environment_with(const char *const *changes) {
    words all = {0};
    for (char **setting = environ; *setting; setting++)
        if (!is_changed(*setting, changes))
            words_add(&all, *setting);
    for (; changes && *changes; changes++)
        if (strchr(*changes, '=') && !is_changed(*changes, changes + 1))
            words_add(&all, *changes);
    return all;
}

/* Runs in the child, which tells the parent of a failure by writing errno to `failure`. */
static __attribute__((noreturn)) void become(const process *request, char **environment, int output,
                                             int failure) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (request->capture) {
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        dup2(output, STDOUT_FILENO);
        dup2(output, STDERR_FILENO);
    }
    if (!request->directory || chdir(request->directory) == 0)
        execvpe(request->argv[0], request->argv, environment ? environment : (char *[]){NULL});
    int cause = errno;
    _exit(write(failure, &cause, sizeof cause) < 0 ? 126 : 127);
}

/* Takes what has arrived, waiting a little for it. Returns false if nothing has. */
static bool collect(struct pollfd *source, FILE *kept, int milliseconds) {
    char chunk[1 << 16];
    if (poll(source, 1, source->fd < 0 ? MIN(milliseconds, 1) : milliseconds) <= 0)
        return false;
    ssize_t size = read(source->fd, chunk, sizeof chunk);
    if (size == 0)
        source->fd = -1;
    if (size > 0 && ftell(kept) < OUTPUT_LIMIT)
        fwrite(chunk, 1, (size_t)size, kept);
    return size > 0;
}

static void await(const process *request, pid_t child, int output, process_result *result) {
    size_t size;
    FILE *kept = request->capture ? must(open_memstream(&result->output, &size)) : NULL;
    struct pollfd source = {.fd = kept ? output : -1, .events = POLLIN};
    double deadline = now() + request->seconds;
    int status = 0;
    for (;;) {
        bool timing = request->seconds > 0 && !result->timed_out;
        pid_t ended = waitpid(child, &status, timing || source.fd >= 0 ? WNOHANG : 0);
        if (ended == child || (ended < 0 && errno != EINTR))
            break;
        collect(&source, kept, POLL_MILLISECONDS);
        if (timing && now() > deadline)
            result->timed_out = kill(child, SIGKILL) == 0;
    }
    while (kept && collect(&source, kept, 0) && ftell(kept) < OUTPUT_LIMIT)
        continue;
    if (kept)
        fclose(kept);
    result->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    result->status = result->signal ? 128 + result->signal : WEXITSTATUS(status);
}

bool process_run(const process *request, process_result *result, ascsim_error *error) {
    *result = (process_result){.status = 127};
    int output[2] = {-1, -1}, failure[2] = {-1, -1};
    words environment = environment_with(request->environment);
    fflush(stdout);
    pid_t child = pipe2(output, O_CLOEXEC) == 0 && pipe2(failure, O_CLOEXEC) == 0 ? fork() : -1;
    if (child == 0)
        become(request, environment.items, output[1], failure[1]);
    int cause = child < 0 ? errno : 0;
    words_free(&environment);
    close(output[1]);
    close(failure[1]);
    if (child > 0 && read(failure[0], &cause, sizeof cause) > 0)
        waitpid(child, NULL, 0);
    else if (child > 0)
        await(request, child, output[0], result);
    close(output[0]);
    close(failure[0]);
    return !cause || fail(error, "cannot run %s: %s", request->argv[0], strerror(cause));
}

char *process_find(const char *name) {
    if (strchr(name, '/'))
        return access(name, X_OK) == 0 ? text_copy(name) : NULL;
    const char *folders = getenv("PATH");
    for (folders = folders ? folders : "/usr/bin:/bin"; *folders; folders += *folders == ':') {
        int length = (int)strcspn(folders, ":");
        char *path = text_format("%.*s%s%s", length, folders, length ? "/" : "", name);
        if (access(path, X_OK) == 0)
            return path;
        free(path);
        folders += length;
    }
    return NULL;
}
