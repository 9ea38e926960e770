/* The runs of one `ascsim test`: each is one case on one product, in a process of its own. */
#ifndef ASCSIM_TEST_SUITE_H
#define ASCSIM_TEST_SUITE_H

#include "ascsim/test/case.h"

typedef enum run_verdict {
    RUN_PASSED,
    RUN_FAILED,
    RUN_SKIPPED,
    RUN_BROKEN,
    RUN_VERDICT_COUNT
} run_verdict;

typedef struct suite_run {
    char *file, *name, *product;
    size_t index, line;
    bool may_skip;
    run_verdict verdict;
    bool finished;
    double limit, seconds;
    char *output;
} suite_run;

typedef struct suite {
    suite_run *runs;
    size_t count, tally[RUN_VERDICT_COUNT];
} suite;

/* Adds the runs of a case file, or of every .yaml and .yml file below a folder, in order of name. */
bool suite_collect(suite *s, const char *path, ascsim_error *error);
void suite_keep_shard(suite *s, size_t shard, size_t shards);
void suite_free(suite *s);

bool suite_write_junit(const suite *s, output_file *file, ascsim_error *error);

#endif
