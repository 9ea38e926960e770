/* Runs each test in a process of its own. */
#include <criterion/criterion.h>

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SKIPPED = 77
};

static standalone_test *tests;
static bool failed;

void standalone_register(standalone_test *test) {
    test->next = tests;
    tests = test;
}

void standalone_fail(bool fatal, const char *file, int line, const char *condition, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s:%d: not true: %s\n  ", file, line, condition);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    failed = true;
    if (fatal)
        _Exit(1);
}

void standalone_skip(void) {
    _Exit(SKIPPED);
}

int main(void) {
    int passed = 0, failures = 0, skipped = 0;
    for (const standalone_test *test = tests; test; test = test->next) {
        pid_t child = fork();
        if (child == 0) {
            if (test->init)
                test->init();
            test->body();
            exit(failed);
        }
        int status = 0;
        bool ended = child > 0 && waitpid(child, &status, 0) == child;
        if (ended && WIFEXITED(status) && WEXITSTATUS(status) == SKIPPED) {
            skipped++;
        } else if (ended && (WIFEXITED(status) ? !test->signal && WEXITSTATUS(status) == test->exit_code
                                               : WTERMSIG(status) == test->signal)) {
            passed++;
        } else {
            failures++;
            fprintf(stderr, "FAILED: %s\n", test->name);
        }
    }
    printf("%d passed, %d failed, %d skipped\n", passed, failures, skipped);
    return failures || !passed;
}
