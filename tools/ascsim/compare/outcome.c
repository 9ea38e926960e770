/* Running the work once, and reading its journal and diagnostics. */
#include "ascsim/compare/compare.h"
#include "common/diagnostic_lines.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_JOURNAL_BYTES ((size_t)16 << 30)

const journal_step no_steps;

static int by_time(const void *left, const void *right) {
    const journal_step *a = left, *b = right;
    const uint32_t keys[][2] = {
        {a->launch, b->launch}, {a->block, b->block}, {a->tick, b->tick}, {a->member, b->member}};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

static void take_record(outcome *o, const journal_head *head) {
    const void *record = head + 1;
    bool is_result = head->type >= JOURNAL_WRITTEN && head->type <= JOURNAL_OUTPUT;
    if (is_result && head->type > o->result_type) {
        o->result_type = (journal_type)head->type;
        o->result_count = 0;
    }
    if (is_result && head->type == o->result_type)
        *APPEND(o->results, o->result_count) = record;
    if (head->type == JOURNAL_INPUT)
        *APPEND(o->inputs, o->input_count) = record;
    if (head->type == JOURNAL_DETAIL)
        *APPEND(o->details, o->detail_count) = record;
    if (head->type == JOURNAL_PICTURE)
        *APPEND(o->pictures, o->picture_count) = record;
    for (size_t i = 0; head->type == JOURNAL_STEPS && i < head->bytes / sizeof(journal_step); i++)
        *APPEND(o->steps, o->step_count) = ((const journal_step *)record)[i];
}

/* A program that was killed may have left its last record short. */
static void read_journal(outcome *o, const char *path) {
    size_t size = 0;
    o->journal = file_read(path, MAX_JOURNAL_BYTES, &size, NULL);
    unlink(path);
    for (size_t at = 0; size - at >= sizeof(journal_head);) {
        const journal_head *head = (const journal_head *)(o->journal + at);
        if (head->bytes > size - at - sizeof *head)
            break;
        take_record(o, head);
        at += sizeof *head + head->bytes;
    }
    if (o->steps)
        qsort(o->steps, o->step_count, sizeof *o->steps, by_time);
}

static void read_diagnostics(outcome *o) {
    diagnostic_line found;
    for (const char *text = o->process.output; diagnostic_line_next(&text, &found);) {
        words_format(&o->diagnostics, "%.*s", found.length, found.start);
        const char *line = o->diagnostics.items[o->diagnostics.count - 1];
        if (!o->first_error && found.is_error)
            o->first_error = line;
        if (!o->unsupported && diagnostic_line_is_unsupported(&found))
            o->unsupported = line;
    }
}

/* JSON is also YAML, and quotes whatever the names hold. */
static char *write_trial_profile(const comparison *c, const contender *who, const alteration *change) {
    char *path = text_format("%s/trial.yaml", c->folder), *file = realpath(who->name, NULL);
    bool is_file = file && (strchr(who->name, '/') || strchr(who->name, '.'));
    json_t *profile = json_pack("{ssssss}", "extends", is_file ? file : ascsim_profile_id(who->profile), "id",
                                ascsim_profile_id(who->profile), "cores.count",
                                ascsim_profile_text(who->profile, "cores.count"));
    json_object_set_new(profile, change->key, json_string(change->value));
    json_dump_file(profile, path, JSON_INDENT(1));
    json_decref(profile);
    free(file);
    return path;
}

void outcome_run(const comparison *c, const contender *who, const alteration *change,
                 const journal_step *focus, outcome *out) {
    *out = (outcome){0};
    char *journal = text_format("%s/journal", c->folder),
         *trial = change ? write_trial_profile(c, who, change) : NULL;
    words environment = {0};
    WORDS_ADD(&environment, "ASCSIM_REPORT", "ASCSIM_TRACE");
    words_format(&environment, "ASCSIM_JOURNAL=%s", journal);
    words_format(&environment, "ASCSIM_PRODUCT=%s", trial ? trial : who->name);
    if (focus == &no_steps)
        words_add(&environment, JOURNAL_FOCUS_VARIABLE "=none");
    else if (focus)
        words_format(&environment, JOURNAL_FOCUS_VARIABLE "=%u,%u,%u,%u", focus->launch, focus->block,
                     focus->member, focus->tick);
    process request = {who->command.items, (const char *const *)environment.items, .capture = true,
                       .seconds = c->seconds};
    ascsim_error error;
    if (!process_run(&request, &out->process, &error))
        out->process = (process_result){.status = EXIT_USAGE, .output = text_copy(error.message)};
    read_journal(out, journal);
    read_diagnostics(out);
    if (trial)
        unlink(trial);
    words_free(&environment);
    free(trial);
    free(journal);
}

void outcome_free(outcome *o) {
    free(o->process.output);
    free(o->journal);
    free(o->inputs);
    free(o->results);
    free(o->details);
    free(o->pictures);
    free(o->steps);
    words_free(&o->diagnostics);
    *o = (outcome){0};
}

bool records_agree(const journal_data *const *a, size_t a_count, const journal_data *const *b,
                   size_t b_count) {
    for (size_t i = 0; a_count == b_count && i < a_count; i++)
        if (a[i]->hash != b[i]->hash || a[i]->bytes != b[i]->bytes)
            return false;
    return a_count == b_count;
}

/* The next line that the program itself printed. */
static const char *own_line(const outcome *o, const char *text, size_t *length) {
    for (bool in_diagnostic = false; *text; text += *length + (text[*length] == '\n')) {
        *length = strcspn(text, "\n");
        in_diagnostic =
            (in_diagnostic && text[0] == ' ') || strncmp(text, "ascsim: ", strlen("ascsim: ")) == 0;
        for (size_t i = 0; i < o->diagnostics.count; i++)
            in_diagnostic |= strncmp(text, o->diagnostics.items[i], strlen(o->diagnostics.items[i])) == 0;
        if (!in_diagnostic)
            return text;
    }
    *length = 0;
    return text;
}

static bool printed_the_same(const outcome *a, const outcome *b) {
    size_t a_length = 0, b_length = 0;
    for (const char *x = a->process.output, *y = b->process.output; *x || *y;) {
        x = own_line(a, x, &a_length);
        y = own_line(b, y, &b_length);
        if (a_length != b_length || memcmp(x, y, a_length) != 0)
            return false;
        x += a_length + (x[a_length] == '\n');
        y += b_length + (y[b_length] == '\n');
    }
    return true;
}

bool outcomes_agree(const outcome *a, const outcome *b) {
    return a->result_type == b->result_type &&
           records_agree(a->results, a->result_count, b->results, b->result_count) &&
           (a->result_type >= JOURNAL_DOWNLOAD || printed_the_same(a, b));
}
