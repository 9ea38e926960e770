/* Finding the cause of a difference by experiment. One product's program is run again with one profile field
 * taken from the other product, until it gives the other's results. The two runs of that one program then
 * line up instruction by instruction. */
#include "ascsim/compare/compare.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* One way to run the work, and the product that it stands for. */
typedef struct side {
    const contender *who;
    const alteration *change;
    const outcome *run;
} side;

static const char *id_of(const contender *who) {
    return ascsim_profile_id(who->profile);
}

/* Likeliest sections first; -1 for what only names the product or needs another compile. */
static int suspicion(const char *key) {
    static const char *const sections[] = {"load3d.", "copy.", "cube.", "float."};
    for (int i = 0; i < (int)COUNT_OF(sections); i++)
        if (strncmp(key, sections[i], strlen(sections[i])) == 0)
            return i;
    return !strchr(key, '.') || strncmp(key, "compile.", strlen("compile.")) == 0 ? -1
                                                                                  : (int)COUNT_OF(sections);
}

/* Looks for a field of `model` that gives `who` its results. Failing that, `partial` lists the fields that
 * change the results without drawing a new error. */
static bool find_cause(const comparison *c, const contender *who, const contender *model, alteration *change,
                       outcome *altered, words *partial) {
    for (int rank = 0; rank <= suspicion("any.other"); rank++)
        for (size_t i = 0; ascsim_profile_key_help(ascsim_profile_key(i)); i++) {
            *change = (alteration){ascsim_profile_key(i),
                                   ascsim_profile_text(model->profile, ascsim_profile_key(i))};
            if (suspicion(change->key) != rank ||
                strcmp(change->value, ascsim_profile_text(who->profile, change->key)) == 0)
                continue;
            outcome_run(c, who, change, &no_steps, altered);
            if (outcomes_agree(altered, &model->run)) {
                outcome_free(altered);
                outcome_run(c, who, change, NULL, altered);
                return true;
            }
            bool sound = altered->result_count && !altered->first_error &&
                         strncmp(change->key, "cube.l0a", strlen("cube.l0a")) != 0;
            if (partial && sound && !outcomes_agree(altered, &who->run))
                words_add(partial, change->key);
            outcome_free(altered);
        }
    return false;
}

static int by_block(const journal_step *a, const journal_step *b) {
    uint64_t x = (uint64_t)a->launch << 32 | a->block, y = (uint64_t)b->launch << 32 | b->block;
    return (x > y) - (x < y);
}

static int by_site(const journal_step *a, const journal_step *b) {
    int order = by_block(a, b);
    uint64_t x = a->site_hash + a->member, y = b->site_hash + b->member;
    return order ? order : (x > y) - (x < y);
}

static int by_site_then_time(const void *left, const void *right) {
    const journal_step *a = left, *b = right;
    int order = by_site(a, b);
    return order ? order : (a->tick > b->tick) - (a->tick < b->tick);
}

static journal_step *sorted_by_site(const outcome *o) {
    journal_step *steps = NEW(journal_step, o->step_count);
    for (size_t i = 0; i < o->step_count; i++)
        steps[i] = o->steps[i];
    qsort(steps, o->step_count, sizeof *steps, by_site_then_time);
    return steps;
}

/* Pairs the nth execution of a line in one run with the nth in the other, and finds the earliest unequal
 * pair. */
static bool first_divergence(const outcome *a, const outcome *b, journal_step found[2]) {
    journal_step *x = sorted_by_site(a), *y = sorted_by_site(b);
    bool any = false;
    for (size_t i = 0, j = 0; i < a->step_count && j < b->step_count;) {
        int order = by_site(&x[i], &y[j]), when = any ? by_block(&x[i], &found[0]) : -1;
        if (!order && x[i].hash != y[j].hash && (when < 0 || (!when && x[i].tick < found[0].tick))) {
            found[0] = x[i];
            found[1] = y[j];
            any = true;
        }
        i += order <= 0;
        j += order >= 0;
    }
    free(x);
    free(y);
    return any;
}

/* "N of M ... differ", with the first of them; NULL if the kept bytes are equal. */
static char *describe_data(const journal_data *a, const journal_data *b, const char *const ids[2]) {
    if (a->dtype != b->dtype && a->bytes && b->bytes && a->bytes != b->bytes)
        return text_format("the type is %s on %s, but %s on %s", ascsim_dtype_name(a->dtype), ids[0],
                           ascsim_dtype_name(b->dtype), ids[1]);
    if (a->bytes != b->bytes)
        return text_format("%" PRIu64 " bytes on %s, but %" PRIu64 " on %s", a->bytes, ids[0], b->bytes,
                           ids[1]);
    ascsim_dtype dtype = a->dtype == b->dtype && a->dtype ? a->dtype : ASCSIM_UINT8;
    size_t total = a->kept * 8 / ascsim_dtype_bits(dtype), count = 0, first = 0;
    for (size_t i = 0; i < total; i++)
        if (ascsim_array_get(a + 1, dtype, i).bits != ascsim_array_get(b + 1, dtype, i).bits && !count++)
            first = i;
    if (!count)
        return NULL;
    return text_format("%zu of %s%zu %s values differ; number %zu is %s on %s, but %s on %s", count,
                       a->kept < a->bytes ? "the first " : "", total, ascsim_dtype_name(dtype), first,
                       ascsim_value_text(ascsim_array_get(a + 1, dtype, first)).text, ids[0],
                       ascsim_value_text(ascsim_array_get(b + 1, dtype, first)).text, ids[1]);
}

static void describe_results(const outcome *a, const outcome *b, const char *const ids[2], words *lines) {
    for (size_t i = 0; i < MIN(a->result_count, b->result_count); i++)
        if (!records_agree(a->results + i, 1, b->results + i, 1)) {
            char *data = describe_data(a->results[i], b->results[i], ids);
            words_format(lines, "result: in %s%s at %s:%d, %s",
                         a->result_type == JOURNAL_OUTPUT     ? "the output "
                         : a->result_type == JOURNAL_DOWNLOAD ? "the memory copied back"
                                                              : "the memory allocated",
                         a->results[i]->site.name, a->results[i]->site.file, a->results[i]->site.line,
                         data ? data : "a later part differs");
            free(data);
            return;
        }
    if (a->result_count != b->result_count)
        words_format(lines, "result: the program gives %zu buffers on %s, but %zu on %s", a->result_count,
                     ids[0], b->result_count, ids[1]);
    else
        words_add(lines, "result: the program prints something else");
}

static ascsim_text pad_text(const journal_data *d) {
    ascsim_value first = ascsim_array_get(&(uint64_t){d->pad}, d->dtype, 0),
                 second = ascsim_array_get(&(uint64_t){d->pad}, d->dtype, 1);
    ascsim_text text = ascsim_value_text(first);
    if (ascsim_pad_register_for(first) != d->pad)
        snprintf(text.text, sizeof text.text, "%.20s and %.20s by turns", ascsim_value_text(first).text,
                 ascsim_value_text(second).text);
    return text;
}

static void describe_step(const comparison *c, group *g, const side sides[2], const char *const ids[2]) {
    journal_step steps[2];
    if (!first_divergence(sides[0].run, sides[1].run, steps)) {
        words_add(&g->explanation, "first: no instruction that both ran wrote different bytes");
        return;
    }
    for (int i = 0; i < 2; i++)
        outcome_run(c, sides[i].who, sides[i].change, &steps[i], &g->focused[i]);
    for (size_t i = 0; i < MIN(g->focused[0].detail_count, g->focused[1].detail_count); i++) {
        const journal_data *a = g->focused[0].details[i], *b = g->focused[1].details[i];
        char *data = describe_data(a, b, ids);
        if (!data)
            continue;
        words_format(&g->explanation, "first: %s at %s:%d, in block %u of launch %u", a->site.name,
                     a->site.file, a->site.line, steps[0].block, steps[0].launch + 1);
        if (a->is_padded && b->is_padded && a->pad != b->pad)
            words_format(&g->explanation, "values: it pads with %s on %s, but with %s on %s",
                         pad_text(a).text, ids[0], pad_text(b).text, ids[1]);
        words_format(&g->explanation, "values: in what it writes to %s, %s",
                     ascsim_space_name(a->bytes ? a->space : b->space), data);
        free(data);
        return;
    }
    words_add(&g->explanation,
              "first: an instruction diverged, but did not when run again; is the program repeatable?");
}

/* With no field to blame, the code chose differently: by the types that the diverging call has, or under #if.
 */
static void blame_the_code(group *g, const contender *const pair[2]) {
    const outcome *a = &g->focused[0], *b = &g->focused[1];
    bool retyped = a->detail_count && b->detail_count && a->details[0]->dtype != b->details[0]->dtype;
    char *key = retyped ? text_format("apis.%s", a->details[0]->site.name) : NULL;
    const char *const candidates[] = {key, "compile.arch"};
    for (size_t i = !key || !ascsim_profile_text(pair[0]->profile, key);
         !g->fields.count && i < COUNT_OF(candidates); i++)
        if (strcmp(ascsim_profile_text(pair[0]->profile, candidates[i]),
                   ascsim_profile_text(pair[1]->profile, candidates[i])) != 0)
            words_add(&g->fields, candidates[i]);
    free(key);
}

static void describe_fields(group *g, const contender *const pair[2]) {
    for (size_t i = 0; i < g->fields.count; i++) {
        const char *key = g->fields.items[i];
        words_format(&g->explanation, "cause: %s is %s on %s, but %s on %s. %s", key,
                     ascsim_profile_text(pair[0]->profile, key), id_of(pair[0]),
                     ascsim_profile_text(pair[1]->profile, key), id_of(pair[1]),
                     strcmp(key, "compile.arch") == 0
                         ? "No other field explains it, so look at the code that depends on the architecture."
                     : ascsim_profile_key_help(key) ? ascsim_profile_key_help(key)
                                                    : "The code chooses its types by this.");
    }
}

static bool is_repeatable(const comparison *c, const contender *who) {
    outcome again;
    outcome_run(c, who, NULL, &no_steps, &again);
    bool same = outcomes_agree(&again, &who->run);
    outcome_free(&again);
    return same;
}

void group_explain(const comparison *c, group *g) {
    const contender *const pair[2] = {c->groups[0].first, g->first};
    const char *const ids[2] = {id_of(pair[0]), id_of(pair[1])};
    const outcome *a = &pair[0]->run, *b = &pair[1]->run;
    describe_results(a, b, ids, &g->explanation);
    if (!is_repeatable(c, pair[1])) {
        words_format(&g->explanation,
                     "cause: the program is not repeatable: two runs on %s differ too. Give its random "
                     "inputs a fixed seed.",
                     ids[1]);
        return;
    }
    side sides[2] = {{pair[0], NULL, a}, {pair[1], NULL, b}};
    alteration change;
    outcome altered = {0};
    if (find_cause(c, pair[1], pair[0], &change, &altered, &g->fields))
        sides[0] = (side){pair[1], &change, &altered};
    else if (find_cause(c, pair[0], pair[1], &change, &altered, NULL))
        sides[1] = (side){pair[0], &change, &altered};
    if (sides[0].change || sides[1].change) {
        words_free(&g->fields);
        g->fields = (words){0};
        words_add(&g->fields, change.key);
    }
    describe_step(c, g, sides, ids);
    blame_the_code(g, pair);
    describe_fields(g, pair);
    if (a->result_type != JOURNAL_OUTPUT &&
        !records_agree(a->inputs, a->input_count, b->inputs, b->input_count))
        words_add(&g->explanation,
                  "note: the host already gives the first launch different memory on the two products");
    outcome_free(&altered);
}
