/* `ascsim compare`: the same work on several products, grouped by result, with the cause of each difference.
 */
#ifndef ASCSIM_COMPARE_COMPARE_H
#define ASCSIM_COMPARE_COMPARE_H

#include "ascsim/build.h"
#include "ascsim/cli.h"
#include "base/journal.h"

/* One run of the work. The records point into `journal`. */
typedef struct outcome {
    process_result process;
    char *journal;
    const journal_data **inputs, **results, **details;
    const journal_picture **pictures;
    journal_step *steps; /* in order of launch, block and tick */
    size_t input_count, result_count, detail_count, picture_count, step_count;
    journal_type result_type; /* with less than a download, printed text counts as a result too */
    words diagnostics;        /* the first line of each */
    const char *first_error, *unsupported;
} outcome;

typedef enum verdict {
    VERDICT_SAME,
    VERDICT_DIFFERENT,
    VERDICT_UNSUPPORTED,
    VERDICT_NOT_BUILT
} verdict;

typedef struct contender {
    const char *name; /* as given */
    ascsim_profile *profile;
    words command;
    built_program program;
    outcome run;
    verdict verdict;
    size_t group;
} contender;

/* Products with the same results. Group 0 is the one that the others are held against. */
typedef struct group {
    contender *first;
    words fields;       /* of the profile, which cause the difference */
    words explanation;  /* a sentence a line */
    outcome focused[2]; /* the first instruction that diverged, as in group 0 and as here */
} group;

typedef struct comparison {
    const char *subject;
    char *folder; /* for journals and trial profiles */
    double seconds;
    contender *contenders;
    group *groups;
    size_t contender_count, group_count;
} comparison;

/* A profile field with another value than the product's own. */
typedef struct alteration {
    const char *key, *value;
} alteration;

/* As a focus, asks for the results alone. */
extern const journal_step no_steps;

/* `change` and `focus` may be NULL. A program that cannot start counts as one that failed. */
void outcome_run(const comparison *c, const contender *who, const alteration *change,
                 const journal_step *focus, outcome *out);
void outcome_free(outcome *o);
bool outcomes_agree(const outcome *a, const outcome *b);
bool records_agree(const journal_data *const *a, size_t a_count, const journal_data *const *b,
                   size_t b_count);

/* Fills in why `g` differs from group 0. */
void group_explain(const comparison *c, group *g);

/* The cells of the table. The caller frees the reason. */
const char *contender_verdict(const contender *who);
char *contender_reason(const comparison *c, const contender *who);

void comparison_print(const comparison *c);
bool comparison_write_page(const comparison *c, output_file *file, ascsim_error *error);

#endif
