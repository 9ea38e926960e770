/* The results as JUnit XML. */
#include "ascsim/test/suite.h"
#include "base/json.h"

#include <string.h>

/* XML takes valid UTF-8 only, and no control characters. */
static void put_text(FILE *out, const char *text, size_t limit) {
    json_t *valid = json_text(text);
    for (const unsigned char *byte = (const unsigned char *)json_string_value(valid);
         *byte && (limit || (*byte & 0xC0) == 0x80); byte++, limit -= limit > 0) {
        if (strchr("<>&\"", *byte))
            fprintf(out, "&#%d;", *byte);
        else
            fputc(*byte < ' ' && *byte != '\n' && *byte != '\t' ? '?' : *byte, out);
    }
    json_decref(valid);
}

static void put_attribute(FILE *out, const char *name, const char *text, size_t length) {
    fprintf(out, " %s=\"", name);
    put_text(out, text, length);
    fputc('"', out);
}

static void put_case(FILE *out, const suite_run *run) {
    static const char *const elements[] = {"system-out", "failure", "skipped", "error"};
    fputs("    <testcase", out);
    put_attribute(out, "classname", run->file, SIZE_MAX);
    fputs(" name=\"", out);
    put_text(out, run->name, SIZE_MAX);
    fputs(" on ", out);
    put_text(out, run->product, SIZE_MAX);
    fprintf(out, "\" line=\"%zu\" time=\"%.3f\"", run->line, run->seconds);
    put_attribute(out, "file", run->file, SIZE_MAX);
    fprintf(out, "><%s", elements[run->verdict]);
    const char *error = strstr(run->output, "error: "),
               *message = error ? error + strlen("error: ") : run->output;
    if (run->verdict != RUN_PASSED)
        put_attribute(out, "message", message, strcspn(message, "\n"));
    fputc('>', out);
    put_text(out, run->output, SIZE_MAX);
    fprintf(out, "</%s></testcase>\n", elements[run->verdict]);
}

bool suite_write_junit(const suite *s, output_file *file, ascsim_error *error) {
    double seconds = 0;
    for (size_t i = 0; i < s->count; i++)
        seconds += s->runs[i].seconds;
    fprintf(file->stream,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
            "  <testsuite name=\"ascsim\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\" "
            "time=\"%.3f\">\n",
            s->count, s->tally[RUN_FAILED], s->tally[RUN_BROKEN], s->tally[RUN_SKIPPED], seconds);
    for (size_t i = 0; i < s->count; i++)
        put_case(file->stream, &s->runs[i]);
    fputs("  </testsuite>\n</testsuites>\n", file->stream);
    return output_commit(file, error);
}
