/* --report and --trace. */
#include "report/json.h"
#include "support/support.h"

#include <string.h>
#include <unistd.h>

static char folder[] = "/tmp/ascsim-report-XXXXXX";

static void enter_folder(void) {
    cr_assert(mkdtemp(folder) && chdir(folder) == 0);
}

/* Each test writes one file, so anything more is a temporary file left behind. */
static void leave_folder(void) {
    cr_assert(chdir(folder) == 0);
    unlink("out.json");
    unlink("out.SARIF");
    cr_assert(rmdir(folder) == 0, "%s is not empty", folder);
}

TestSuite(files, .init = enter_folder, .fini = leave_folder);

static const char odd_path[] = "/src/\xE5\x8D\xB7 \"a\"\\\xB5\n.cpp";
static const char odd_path_as_text[] = "/src/\\xE5\\x8D\\xB7 \"a\"\\\\xB5\n.cpp";

typedef struct job {
    void *global;
    bool ordered;
} job;

static void copy_through(void *argument) {
    const job *j = argument;
    ascsim_tensor ub = ascsim_local_tensor(ascsim_site_at(odd_path, 10), ASCSIM_UB, 512, ASCSIM_HALF, 64);
    ascsim_tensor gm =
        ascsim_tensor_at(ascsim_global_tensor(j->global, ASCSIM_HALF), 128 * ascsim_block_index);
    test_poke(ub, (uint8_t[128]){0}, 128);
    ascsim_data_copy(ascsim_site_at(odd_path, 11), ub, gm, 64);
    if (j->ordered) {
        ascsim_set_flag(ascsim_site_at(odd_path, 12), ASCSIM_PIPE_MTE2, ASCSIM_PIPE_MTE3, 1);
        ascsim_wait_flag(ascsim_site_at(odd_path, 13), ASCSIM_PIPE_MTE2, ASCSIM_PIPE_MTE3, 1);
    }
    ascsim_data_copy(ascsim_site_at(odd_path, 14), ascsim_tensor_at(gm, 64), ub, 64);
}

static void launch_copy(ascsim_device *device, bool ordered) {
    job j = {test_upload(device, (uint8_t[768]){0}, 768), ordered};
    cr_assert_eq(
        ascsim_launch(HERE, device, &(ascsim_kernel){"copy[{0}]", copy_through, ASCSIM_KERNEL_VECTOR}, 3, &j),
        ordered, "%s", test_diagnostics(device));
}

static json_t *load(const char *path) {
    json_error_t error;
    json_t *document = json_load_file(path, JSON_REJECT_DUPLICATES, &error);
    cr_assert(document, "%s:%d: %s", path, error.line, error.text);
    return document;
}

/* Follows a path of keys and indexes, such as "runs.0.results". */
static json_t *at(json_t *value, const char *path) {
    char steps[128], *rest;
    snprintf(steps, sizeof steps, "%s", path);
    for (char *step = strtok_r(steps, ".", &rest); step; step = strtok_r(NULL, ".", &rest))
        value = json_is_array(value) ? json_array_get(value, strtoul(step, NULL, 10))
                                     : json_object_get(value, step);
    return value;
}

static const char *text_at(json_t *value, const char *path) {
    return json_is_string(at(value, path)) ? json_string_value(at(value, path)) : "";
}

static json_int_t number_at(json_t *value, const char *path) {
    return json_is_integer(at(value, path)) ? json_integer_value(at(value, path)) : -1;
}

Test(files, a_report_is_valid_from_the_start_and_gathers_every_device) {
    ascsim_device *first = test_device_with((ascsim_options){.report = "out.json"});
    json_t *report = load("out.json");
    cr_assert(number_at(report, "errors") == 0 && json_is_array(at(report, "diagnostics")));
    json_decref(report);

    ascsim_device *second = test_device_with((ascsim_options){.product = "ascend-950", .report = "out.json"});
    cr_assert(chdir("/") == 0);
    launch_copy(first, false);
    launch_copy(second, false);
    launch_copy(first, false);
    ascsim_diagnostics_clear(second);
    ascsim_malloc(HERE, second, 0);
    ascsim_device_close(first);
    ascsim_device_close(second);
    cr_assert(chdir(folder) == 0);

    report = load("out.json");
    cr_assert_eq(number_at(report, "errors"), 3);
    json_t *race = at(report, "diagnostics.0");
    cr_assert_str_eq(text_at(race, "rule"), "pipe-race");
    cr_assert_str_eq(text_at(race, "file"), odd_path_as_text);
    cr_assert_str_eq(text_at(race, "core"), "vector");
    cr_assert(number_at(race, "line") == 14 && number_at(race, "notes.1.line") == 11);
    cr_assert(number_at(race, "seen") == 6 && number_at(race, "last_block") == 2);
    cr_assert_str_eq(text_at(report, "diagnostics.1.product"), "ascend-950");
    cr_assert_str_eq(text_at(report, "diagnostics.2.rule"), "host-misuse");
    json_decref(report);
}

Test(files, sarif_keeps_every_byte_of_a_path) {
    ascsim_device *device = test_device_with((ascsim_options){.report = "out.SARIF"});
    launch_copy(device, false);
    json_t *report = load("out.SARIF"), *result = at(report, "runs.0.results.0");
    cr_assert_str_eq(text_at(report, "version"), "2.1.0");
    cr_assert_eq(json_array_size(at(report, "runs.0.tool.driver.rules")), RULE_COUNT);
    cr_assert_str_eq(text_at(result, "ruleId"), "pipe-race");
    cr_assert_str_eq(text_at(result, "level"), "error");
    cr_assert_str_eq(text_at(result, "locations.0.physicalLocation.artifactLocation.uri"),
                     "file:///src/%E5%8D%B7%20%22a%22%5C%B5%0A.cpp");
    cr_assert_eq(number_at(result, "relatedLocations.1.physicalLocation.region.startLine"), 11);
    cr_assert(strstr(text_at(result, "message.text"), "help: put SetFlag<HardEvent::MTE2_MTE3>"));
    json_decref(report);
    ascsim_device_close(device);
}

Test(files, what_cannot_be_written_is_refused_at_once) {
    static const struct {
        ascsim_options options;
        const char *reason;
    } cases[] = {{{.report = "out.txt"}, "must end in .json or .sarif"},
                 {{.report = "missing/out.json"}, "cannot write it"},
                 {{.trace = "missing/out.json"}, "cannot write it"},
                 {{.trace = "."}, "cannot write it"},
                 {{.report = "out.json", .trace = "out.json"}, "cannot be one file"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ascsim_error error;
        cr_assert_null(ascsim_device_open(&cases[i].options, &error));
        cr_assert(strstr(error.message, cases[i].reason), "%s", error.message);
    }
}

/* The first event of a phase and name, at `line` unless that is -1. Counts all that match. */
static json_t *find_event(json_t *trace, const char *phase, const char *name, int line, size_t *count) {
    json_t *events = at(trace, "traceEvents"), *first = NULL;
    *count = 0;
    for (size_t i = json_array_size(events); i-- > 0;) {
        json_t *e = json_array_get(events, i);
        if (!strcmp(text_at(e, "ph"), phase) && !strcmp(text_at(e, "name"), name) &&
            number_at(e, "args.line") == line) {
            first = e;
            ++*count;
        }
    }
    cr_assert(first, "the trace has no %s event %s", phase, name);
    return first;
}

Test(files, a_trace_has_tracks_arrows_lines_and_peaks) {
    for (size_t devices = 1; devices <= 2; devices++) {
        ascsim_device *device = test_device_with((ascsim_options){.checks = "off", .trace = "out.json"});
        json_decref(load("out.json"));
        launch_copy(device, true);
        json_t *trace = load("out.json");
        size_t count;
        json_t *in = find_event(trace, "X", "DataCopy", 11, &count);
        cr_assert_eq(count, 3 * devices);
        cr_assert_str_eq(text_at(in, "args.file"), odd_path_as_text);
        json_t *out = find_event(trace, "X", "DataCopy", 14, &count);
        json_t *start = find_event(trace, "s", "flag", -1, &count);
        json_t *end = find_event(trace, "f", "flag", -1, &count);
        cr_assert_eq(number_at(start, "id"), number_at(end, "id"));
        cr_assert_neq(number_at(in, "tid"), number_at(out, "tid"));
        cr_assert(number_at(start, "tid") == number_at(in, "tid") &&
                  number_at(end, "tid") == number_at(out, "tid"));
        cr_assert(number_at(in, "ts") < number_at(start, "ts") &&
                  number_at(start, "ts") < number_at(end, "ts") &&
                  number_at(end, "ts") < number_at(out, "ts"));
        cr_assert_eq(number_at(find_event(trace, "C", "UB peak (of 196608)", -1, &count), "args.bytes"), 640);
        cr_assert(strstr(text_at(trace, "otherData.time"), "logical"));
        json_decref(trace);
        ascsim_device_close(device);
    }
}
