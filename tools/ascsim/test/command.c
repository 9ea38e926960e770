/* `ascsim test`: runs cases side by side, and reports them in order. */
#include "ascsim/test/suite.h"
#include "common/process.h"

#include <errno.h>
#include <omp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Set for the process of one run, to the index of its case. */
#define WORKER_VARIABLE "ASCSIM_TEST_CASE"

typedef struct settings {
    const char *junit, *shard, *jobs, *save, *verbose;
} settings;

static int work(const char *path, size_t index, const char *save) {
    document doc;
    ascsim_error error;
    test_case c = {0};
    if (!document_load(&doc, path, &error))
        return cli_error("%s", error.message);
    bool ok = (index < case_count(&doc) || fail(&error, "%s changed during the run", path)) &&
              case_read(&doc, index, &c);
    int status = ok ? case_run(&c, save) : cli_error("%s", error.message);
    case_free(&c);
    document_free(&doc);
    return status;
}

static void execute(suite_run *run, const char *save, int threads) {
    words command = {0}, environment = {0};
    WORDS_ADD(&command, "/proc/self/exe", "test");
    if (save)
        words_format(&command, "--save=%s", save);
    WORDS_ADD(&command, "--", run->file);
    WORDS_ADD(&environment, "ASCSIM_REPORT", "ASCSIM_TRACE");
    words_format(&environment, WORKER_VARIABLE "=%zu", run->index);
    words_format(&environment, "ASCSIM_PRODUCT=%s", run->product);
    words_format(&environment, "OMP_NUM_THREADS=%d", threads);
    process_result result = {EXIT_USAGE};
    ascsim_error error;
    double began = omp_get_wtime();
    if (!process_run(&(process){command.items, (const char *const *)environment.items, .capture = true},
                     &result, &error))
        result.output = text_format("%s\n", error.message);
    run->seconds = omp_get_wtime() - began;
    run->verdict = result.status == EXIT_CLEAN                          ? RUN_PASSED
                   : result.status == EXIT_USAGE                        ? RUN_BROKEN
                   : result.status == EXIT_UNSUPPORTED && run->may_skip ? RUN_SKIPPED
                                                                        : RUN_FAILED;
    run->output = result.signal == SIGALRM
                      ? text_format("%s%s:%zu: error: the case ran past its time limit of %g s\n",
                                    result.output, run->file, run->line, run->limit)
                  : result.signal ? text_format("%s%s:%zu: error: the case crashed: %s\n", result.output,
                                                run->file, run->line, strsignal(result.signal))
                                  : text_copy(result.output);
    free(result.output);
    words_free(&command);
    words_free(&environment);
}

static void print_run(const suite_run *run, bool verbose) {
    static const char *const labels[] = {"ok  ", "FAIL", "skip", "FAIL"};
    const char *reason = run->verdict == RUN_SKIPPED ? strstr(run->output, "error: ") : NULL;
    printf("%s %s on %s", labels[run->verdict], run->name, run->product);
    if (reason)
        printf(": %.*s", (int)strcspn(reason + strlen("error: "), "[\n") - 1, reason + strlen("error: "));
    putchar('\n');
    if (verbose || (run->verdict == RUN_PASSED ? strstr(run->output, ": warning: ") != NULL
                                               : run->verdict != RUN_SKIPPED))
        fputs(run->output, stdout);
}

static void execute_all(suite *s, const settings *chosen, int jobs) {
    bool progress = isatty(STDERR_FILENO);
    int threads = MAX(1, omp_get_max_threads() / jobs);
    size_t printed = 0, finished = 0;
#pragma omp parallel for schedule(dynamic) num_threads(jobs)
    for (size_t i = 0; i < s->count; i++) {
        execute(&s->runs[i], chosen->save, threads);
#pragma omp critical
        {
            s->runs[i].finished = true;
            s->tally[s->runs[i].verdict]++;
            if (progress)
                fputs("\r\033[K", stderr);
            while (printed < s->count && s->runs[printed].finished)
                print_run(&s->runs[printed++], chosen->verbose);
            fflush(stdout);
            if (progress && ++finished < s->count)
                fprintf(stderr, "%zu of %zu done, %zu failed", finished, s->count,
                        s->tally[RUN_FAILED] + s->tally[RUN_BROKEN]);
        }
    }
}

/* A whole number from 1 up, followed by `after`; or 0. */
static size_t positive(const char **text, char after) {
    char *end;
    long number = strtol(*text, &end, 10);
    *text = end + (*end != 0);
    return *end == after && number > 0 && number <= 1000000 ? (size_t)number : 0;
}

/* A device that cannot open is one error of usage, and not one failure for each case. */
static bool check_device_options(ascsim_error *error) {
    ascsim_device *device =
        ascsim_device_open(&(ascsim_options){.report = "", .trace = "", .journal = "", .quiet = true}, error);
    ascsim_device_close(device);
    return device;
}

static int run_suite(suite *s, const settings *chosen, const cli_arguments *arguments) {
    const char *shard_text = chosen->shard, *jobs_text = chosen->jobs;
    size_t shard = positive(&shard_text, '/'), shards = positive(&shard_text, 0);
    size_t jobs = jobs_text ? positive(&jobs_text, 0) : (size_t)omp_get_max_threads();
    if (!shard || shard > shards)
        return cli_error("--shard is '%s', but must be I/N with I from 1 to N", chosen->shard);
    if (!jobs)
        return cli_error("--jobs is '%s', but must be a number from 1 up", chosen->jobs);
    ascsim_error error;
    bool ok = check_device_options(&error);
    for (size_t i = 0; ok && i < arguments->operand_count; i++)
        ok = suite_collect(s, arguments->operands[i], &error);
    ok = ok && (s->count || fail(&error, "no cases found: a case is a .yaml or .yml file"));
    ok = ok && (!chosen->save || mkdir(chosen->save, 0777) == 0 || errno == EEXIST ||
                fail(&error, "%s: %s", chosen->save, strerror(errno)));
    output_file junit = {0};
    if (!ok || (chosen->junit && !output_open(&junit, chosen->junit, &error)))
        return cli_error("%s", error.message);
    output_discard(&junit); /* it was opened only to fail early */
    suite_keep_shard(s, shard, shards);
    execute_all(s, chosen, (int)MAX(1, MIN(jobs, s->count)));
    printf("%zu passed, %zu failed, %zu skipped\n", s->tally[RUN_PASSED],
           s->tally[RUN_FAILED] + s->tally[RUN_BROKEN], s->tally[RUN_SKIPPED]);
    if (chosen->junit &&
        !(output_open(&junit, chosen->junit, &error) && suite_write_junit(s, &junit, &error)))
        return cli_error("%s", error.message);
    if (shards == 1 && s->tally[RUN_SKIPPED] == s->count) {
        cli_error("every case was skipped, so nothing was tested");
        return EXIT_FOUND;
    }
    return s->tally[RUN_BROKEN] ? EXIT_USAGE : s->tally[RUN_FAILED] ? EXIT_FOUND : EXIT_CLEAN;
}

static int test(const cli_command *self, int argc, char **argv) {
    settings chosen = {.shard = "1/1"};
    const char *product = NULL;
    const cli_option options[] = {
        {"junit", "FILE", "write the results as JUnit XML", &chosen.junit},
        {"shard", "I/N", "run only the Ith of N equal shares, counting from 1", &chosen.shard},
        {"jobs", "N", "how many cases run at once (default: one for each processor)", &chosen.jobs},
        {"save", "FOLDER", "save every output there as CASE-PRODUCT-OUTPUT.npy", &chosen.save},
        {"verbose", NULL, "also show what passing cases print", &chosen.verbose},
        {"product", "NAME", "run every case on this product, in place of its own list", &product},
        {0}};
    const cli_arguments *arguments = cli_parse(self, argc, argv, options, CLI_RUN_OPTIONS);
    if (!arguments->operand_count)
        return cli_error("test needs case files, or folders of them");
    if (product)
        setenv("ASCSIM_PRODUCT", product, 1);
    const char *worker = getenv(WORKER_VARIABLE);
    if (worker)
        return work(arguments->operands[0], strtoul(worker, NULL, 10), chosen.save);
    suite s = {0};
    int status = run_suite(&s, &chosen, arguments);
    suite_free(&s);
    return status;
}

const cli_command test_command = {"test", "[OPTIONS] CASE.yaml or FOLDER...",
                                  "run operator tests that are written as YAML cases", test};
