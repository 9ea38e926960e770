/* Finding the cases. Each is read whole here, so that a bad one stops the command before anything runs. */
#include "ascsim/test/suite.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>

static void add_runs(suite *s, const test_case *c, size_t index) {
    const char *chosen = getenv("ASCSIM_PRODUCT");
    chosen = chosen && *chosen ? chosen : c->products.count ? NULL : "atlas-a2";
    for (size_t i = 0; i < (chosen ? 1 : c->products.count); i++)
        *APPEND(s->runs, s->count) = (suite_run){text_copy(c->doc->name),
                                                 text_copy(c->name),
                                                 text_copy(chosen ? chosen : c->products.items[i]),
                                                 index,
                                                 c->node->start_mark.line + 1,
                                                 c->all_products,
                                                 .limit = c->seconds};
}

/* A folder may also hold the profiles that its cases use. */
static bool is_profile(document *doc) {
    return (node_find(doc, doc->root, "extends") || node_find(doc, doc->root, "apis")) &&
           !node_find(doc, doc->root, "cases") && !node_find(doc, doc->root, "op") &&
           !node_find(doc, doc->root, "kernel");
}

static bool collect_file(suite *s, const char *path, bool named, ascsim_error *error) {
    document doc;
    if (!document_load(&doc, path, error))
        return false;
    bool wanted = named || !is_profile(&doc);
    size_t count = wanted ? case_count(&doc) : 0;
    bool ok = count || !wanted;
    for (size_t i = 0; ok && i < count; i++) {
        test_case c;
        ok = case_read(&doc, i, &c);
        if (ok)
            add_runs(s, &c, i);
        case_free(&c);
    }
    document_free(&doc);
    return ok;
}

static int by_name(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

bool suite_collect(suite *s, const char *path, ascsim_error *error) {
    FTS *walk = fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL | FTS_NOCHDIR, by_name);
    bool ok = walk || fail(error, "%s: cannot read it: %s", path, strerror(errno));
    for (FTSENT *entry; ok && (entry = fts_read(walk));) {
        bool named = entry->fts_level == FTS_ROOTLEVEL,
             folder = entry->fts_info == FTS_D || entry->fts_info == FTS_DP || entry->fts_info == FTS_DC;
        if (!named && entry->fts_name[0] == '.')
            fts_set(walk, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_DNR)
            ok = fail(error, "%s: cannot read it: %s", entry->fts_path, strerror(entry->fts_errno));
        else if (!folder && (named || text_ends_with(entry->fts_name, ".yaml") ||
                             text_ends_with(entry->fts_name, ".yml")))
            ok = collect_file(s, entry->fts_path, named, error);
    }
    if (walk)
        fts_close(walk);
    return ok;
}

static void run_free(suite_run *run) {
    free(run->file);
    free(run->name);
    free(run->product);
    free(run->output);
}

void suite_keep_shard(suite *s, size_t shard, size_t shards) {
    size_t kept = 0;
    for (size_t i = 0; i < s->count; i++) {
        if (i % shards == shard - 1)
            s->runs[kept++] = s->runs[i];
        else
            run_free(&s->runs[i]);
    }
    s->count = kept;
}

void suite_free(suite *s) {
    for (size_t i = 0; i < s->count; i++)
        run_free(&s->runs[i]);
    free(s->runs);
}
