/* Running one case on one product, and judging it. */
#include "ascsim/build.h"
#include "ascsim/test/case.h"
#include "base/journal.h"
#include "common/diagnostic_lines.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

typedef struct run {
    test_case *c;
    const ascsim_profile *profile;
    ascsim_array *got; /* one for each output */
    char *log;         /* the diagnostics, among whatever else was printed */
    bool failed;
} run;

static PRINTF_LIKE(3, 4) void complain(run *r, const yaml_node_t *node, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    printf("%s:%zu: error: ", r->c->doc->name, node->start_mark.line + 1);
    vprintf(format, arguments);
    putchar('\n');
    va_end(arguments);
    r->failed = true;
}

static char *diagnostics_text(const ascsim_device *device) {
    char *all;
    size_t size;
    FILE *out = must(open_memstream(&all, &size));
    for (size_t i = 0; ascsim_diagnostic_at(device, i); i++) {
        char *text = ascsim_diagnostic_text(ascsim_diagnostic_at(device, i));
        fputs(text, out);
        free(text);
    }
    fclose(out);
    return all;
}

/* The operator runs in this process, so the time limit is a SIGALRM that ends it. */
static bool run_operator(run *r, ascsim_error *error) {
    test_case *c = r->c;
    r->got[0] = c->op_result;
    ascsim_device *device = ascsim_array_allocate(&r->got[0], error)
                                ? ascsim_device_open(&(ascsim_options){.quiet = true}, error)
                                : NULL;
    if (!device)
        return false;
    double seconds = MIN(c->seconds, 1e9);
    setitimer(ITIMER_REAL,
              &(struct itimerval){
                  .it_value = {(time_t)seconds, (suseconds_t)((seconds - (double)(time_t)seconds) * 1e6)}},
              NULL);
    bool ran = c->op->run(c, device, r->got[0].data, error),
         reported = ascsim_diagnostic_count(device, ASCSIM_ERROR);
    bool unsupported = !ran && !reported && strstr(error->message, "[unsupported-");
    r->log = unsupported ? text_format("%s:%zu: error: %s\n", c->doc->name, c->node->start_mark.line + 1,
                                       error->message)
                         : diagnostics_text(device);
    ascsim_device_close(device);
    ascsim_array *expected = &c->outputs[0].array;
    if (ran && !expected->data) {
        *expected = c->op_result;
        ran = ascsim_array_allocate(expected, error) && c->op->run(c, NULL, expected->data, error);
    }
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    return ran || reported || unsupported ||
           fail(error, "%s:%zu: %s", c->doc->name, c->node->start_mark.line + 1, error->message);
}

static bool write_bytes(const char *path, const ascsim_array *array, ascsim_error *error) {
    output_file file;
    if (!output_open(&file, path, error))
        return false;
    fwrite(array->data, 1, ascsim_array_bytes(array), file.stream);
    return output_commit(&file, error);
}

/* The generated program's word for one argument. `path` is free for it to use. */
static bool add_argument(run *r, const char *name, const char *path, words *command, ascsim_error *error) {
    test_case *c = r->c;
    const case_tensor *input = case_find(c->inputs, c->input_count, name),
                      *output = case_find(c->outputs, c->output_count, name);
    ascsim_array *got = output ? &r->got[output - c->outputs] : NULL;
    if (got) {
        *got = input ? input->array : output->array;
        got->dtype = output->dtype;
        got->data = NULL;
    }
    if (input || (!output && strcmp(name, "tiling") == 0)) {
        words_format(command, "%s:%s", output ? "inout" : "in", path);
        return write_bytes(path, input ? &input->array : &c->tiling, error);
    }
    if (output)
        words_format(command, "out:%" PRIu64 ":%s", ascsim_array_bytes(got), path);
    else if (strcmp(name, "workspace") == 0)
        words_format(command, "scratch:%" PRId64,
                     MAX(32, ascsim_profile_number(r->profile, "buffers.system_workspace") + c->workspace));
    else
        words_add(command, name);
    return true;
}

/* One file a name, so that a tensor passed twice is read back from one place. */
static char *file_for(const test_case *c, const built_program *program, const char *name) {
    size_t index = 0;
    while (strcmp(c->arguments.items[index], name) != 0)
        index++;
    return text_format("%s/%zu.bin", program->folder, index);
}

static bool launch_kernel(run *r, const built_program *program, ascsim_error *error) {
    test_case *c = r->c;
    words command = {0};
    words_add(&command, program->path);
    words_format(&command, "%u", c->blocks);
    bool ok = true;
    for (size_t i = 0; ok && i < c->arguments.count; i++) {
        char *path = file_for(c, program, c->arguments.items[i]);
        ok = add_argument(r, c->arguments.items[i], path, &command, error);
        free(path);
    }
    process_result result = {0};
    ok = ok && process_run(&(process){command.items, .capture = true, .seconds = c->seconds}, &result, error);
    words_free(&command);
    r->log = result.output;
    if (!ok || result.status == EXIT_USAGE)
        return ok && fail(error, "%s:%zu: the arguments do not suit %s", c->doc->name,
                          c->node->start_mark.line + 1, c->kernel);
    if (result.timed_out)
        complain(r, c->node, "the kernel ran past its time limit of %g s", c->seconds);
    else if (result.signal)
        complain(r, c->node, "the kernel crashed: %s", strsignal(result.signal));
    else if (result.status && !strstr(r->log, ": error: "))
        complain(r, c->node, "the kernel's program exited with status %d", result.status);
    for (size_t i = 0; i < c->output_count; i++) {
        char *path = file_for(c, program, c->outputs[i].name);
        size_t size = 0;
        char *data = file_read(path, ASCSIM_MAX_ARRAY_BYTES, &size, NULL);
        r->got[i].data = size == ascsim_array_bytes(&r->got[i]) ? data : (free(data), NULL);
        free(path);
    }
    return true;
}

static bool run_kernel(run *r, ascsim_error *error) {
    test_case *c = r->c;
    built_program program;
    bool ok = build_program(&(build_request){c->sources.items, c->sources.count, c->flags.items,
                                             c->flags.count, .kernel = c->kernel},
                            &program, error) &&
              launch_kernel(r, &program, error);
    build_release(&program);
    return ok;
}

static bool expects(const run *r, const expected_diagnostic *wanted, const diagnostic_line *seen) {
    return (!wanted->products.count || words_have(&wanted->products, ascsim_profile_id(r->profile))) &&
           (!seen ||
            (strcmp(wanted->rule, seen->rule) == 0 && (!wanted->line || wanted->line == seen->line)));
}

/* Returns whether the outputs mean anything: after an error, even an expected one, they do not. */
static bool judge_diagnostics(run *r, bool *unsupported) {
    const test_case *c = r->c;
    bool *met = NEW(bool, c->diagnostic_count), sound = true;
    diagnostic_line seen;
    for (const char *text = r->log; diagnostic_line_next(&text, &seen);) {
        bool expected = false;
        for (size_t i = 0; i < c->diagnostic_count; i++)
            if (expects(r, &c->diagnostics[i], &seen))
                expected = met[i] = true;
        sound &= !seen.is_error;
        r->failed |= seen.is_error && !expected;
        *unsupported |= !expected && diagnostic_line_is_unsupported(&seen);
    }
    for (size_t i = 0; !*unsupported && i < c->diagnostic_count; i++)
        if (!met[i] && expects(r, &c->diagnostics[i], NULL))
            complain(r, c->node,
                     c->diagnostics[i].line
                         ? "the diagnostic %s was expected at line %u, but not reported there"
                         : "the diagnostic %s was expected, but not reported",
                     c->diagnostics[i].rule, c->diagnostics[i].line);
    free(met);
    return sound;
}

static void judge_output(run *r, const case_tensor *wanted, const ascsim_array *got) {
    if (!got->data) {
        complain(r, wanted->node, "%s was not produced", wanted->name);
        return;
    }
    if (!wanted->array.data)
        return;
    const case_operator *op = r->c->op;
    ascsim_tolerance within =
        op && op->tolerance ? op->tolerance(r->c, r->profile) : ascsim_default_tolerance(got->dtype);
    if (wanted->rtol >= 0 || wanted->atol >= 0)
        within = (ascsim_tolerance){MAX(wanted->rtol, 0), MAX(wanted->atol, 0)};
    ascsim_error why;
    if (!ascsim_arrays_match(got, &wanted->array, within, r->c->blocks, &why))
        complain(r, wanted->node, "%s: %s", wanted->name, why.message);
}

static bool save_output(const run *r, const char *folder, size_t index, ascsim_error *error) {
    char *path = text_format("%s/%s-%s-%s.npy", folder, r->c->name, ascsim_profile_id(r->profile),
                             r->c->outputs[index].name);
    for (char *slash; (slash = strchr(path + strlen(folder) + 1, '/'));)
        *slash = '_';
    bool ok = !r->got[index].data || ascsim_npy_save(path, &r->got[index], error);
    free(path);
    return ok;
}

/* For `ascsim compare`: an output as the case sees it, whatever its layout was on the device. */
static void journal_output(const run *r, size_t index) {
    enum {
        MAX_KEPT = 64 << 20
    };
    const ascsim_array *got = &r->got[index];
    const case_tensor *output = &r->c->outputs[index];
    FILE *file = got->data && getenv("ASCSIM_JOURNAL") ? fopen(getenv("ASCSIM_JOURNAL"), "abe") : NULL;
    if (!file)
        return;
    uint64_t bytes = ascsim_array_bytes(got);
    ascsim_site at = {r->c->doc->name, (int)output->node->start_mark.line + 1};
    journal_data record = {journal_site_of(at, output->name), journal_hash(0, got->data, bytes), bytes,
                           MIN(bytes, MAX_KEPT), got->dtype};
    journal_put(file, JOURNAL_OUTPUT, &record, sizeof record, got->data, record.kept);
    fclose(file);
}

int case_run(test_case *c, const char *save) {
    ascsim_error error;
    ascsim_profile *profile = ascsim_profile_load(getenv("ASCSIM_PRODUCT"), &error);
    run r = {c, profile, NEW(ascsim_array, c->output_count)};
    bool ok = profile && (c->op ? run_operator(&r, &error) : run_kernel(&r, &error)), unsupported = false;
    fputs(r.log ? r.log : "", stdout);
    bool sound = ok && !r.failed && judge_diagnostics(&r, &unsupported);
    for (size_t i = 0; i < c->output_count; i++) {
        if (sound)
            judge_output(&r, &c->outputs[i], &r.got[i]);
        ok = ok && (!save || unsupported || save_output(&r, save, i, &error));
        journal_output(&r, i);
        free(r.got[i].data);
    }
    free(r.got);
    free(r.log);
    ascsim_profile_free(profile);
    return !ok           ? cli_error("%s", error.message)
           : unsupported ? EXIT_UNSUPPORTED
           : r.failed    ? EXIT_FOUND
                         : EXIT_CLEAN;
}
