/* The races between cores that a launch has shown: one for each pair of lines, chosen and reported in an
 * order that does not depend on which core ran first. */
#include "check/races/races.h"

#include <stdlib.h>
#include <string.h>

/* The earliest flag word of one core that another seems to poll. */
struct awaited_word {
    uint64_t time;
    size_t clash;
};

static bool looks_polled(const memory_access *read, const memory_access *write) {
    return (read->traits & TRAIT_POLLS && write->traits & TRAIT_FLAG_WORD) ||
           (read->traits & TRAIT_MAY_POLL && write->traits & TRAIT_HANDS_OVER);
}

/* A shared cache line is blamed on its scalar store, and anything else on its read. */
static int blame_rank(const memory_access *a) {
    return a->traits & TRAIT_WHOLE_LINE ? 2 : !is_write(a);
}

static int by_place(const party *a, const party *b) {
    ORDER_BY(a, b, access.block);
    ORDER_BY(a, b, core_index);
    return 0;
}

static int by_first_sight(const clash *a, const clash *b) {
    int order = by_place(&a->blamed, &b->blamed);
    order = order ? order : by_place(&a->other, &b->other);
    return order ? order : (a->address > b->address) - (a->address < b->address);
}

static int compare_texts(const char *a, const char *b) {
    return a == b ? 0 : strcmp(a ? a : "", b ? b : "");
}

static int by_line(const memory_access *a, const memory_access *b) {
    ORDER_BY(a, b, site.line);
    ORDER_BY(a, b, pipe);
    int order = (a->traits & ~TRAITS_OF_POLLS) - (b->traits & ~TRAITS_OF_POLLS);
    order = order ? order : compare_texts(a->site.file, b->site.file);
    return order ? order : compare_texts(a->name, b->name);
}

static int by_lines(const void *left, const void *right) {
    const clash *a = left, *b = right;
    int order = by_line(&a->blamed.access, &b->blamed.access);
    order = order ? order : by_line(&a->other.access, &b->other.access);
    return order ? order : a->excused - b->excused;
}

static size_t keep_first(race_checker *checker, clash found) {
    size_t index = 0;
    while (index < checker->clash_count && by_lines(&checker->clashes[index], &found) != 0)
        index++;
    if (index == checker->clash_count)
        *APPEND(checker->clashes, checker->clash_count) = found;
    clash *known = &checker->clashes[index];
    known->last_block = found.last_block = MAX(known->last_block, found.last_block);
    if (by_first_sight(&found, known) < 0)
        *known = found;
    return index;
}

void clashes_add(race_checker *checker, party a, party b, uint64_t address) {
    int rank = blame_rank(&a.access) - blame_rank(&b.access);
    clash found = (rank ? rank : by_place(&a, &b)) > 0 ? (clash){a, b, address} : (clash){b, a, address};
    const memory_access *read = &found.blamed.access, *write = &found.other.access;
    found.last_block = read->block;
    found.excused = looks_polled(read, write) || looks_polled(write, read);
    size_t index = keep_first(checker, found);
    /* A counter that many cores add to may be awaited up to any value. */
    if (!found.excused || (read->traits | write->traits) & TRAIT_ATOMIC)
        return;
    if (!checker->awaited)
        checker->awaited = NEW(awaited_word, (size_t)checker->core_count * checker->core_count);
    awaited_word *word =
        &checker->awaited[found.blamed.core_index * checker->core_count + found.other.core_index];
    if (!word->time || write->time < word->time)
        *word = (awaited_word){write->time, index};
}

/* A core that ended without seeing any of another's flag words was not waiting for them. */
static void withdraw_excuses(race_checker *checker) {
    const awaited_word *word = checker->awaited;
    for (uint32_t reader = 0; word && reader < checker->core_count; reader++)
        for (uint32_t writer = 0; writer < checker->core_count; writer++, word++) {
            const watched_core *w = checker->running[reader];
            if (w->core->state == CORE_DONE && word->time > knowledge_of(w->polled, writer, ASCSIM_PIPE_S))
                checker->clashes[word->clash].excused = false;
        }
}

/* A read that races anyway needs no word about its cached copy. */
static bool is_implied(const race_checker *checker, const clash *x) {
    for (const clash *y = checker->clashes; x->blamed.access.traits & TRAIT_OLD_COPY && y < x; y++)
        if (!y->excused && y->blamed.access.site.line == x->blamed.access.site.line &&
            y->other.access.site.line == x->other.access.site.line)
            return true;
    return false;
}

void clashes_report(race_checker *checker) {
    if (!checker->clash_count)
        return;
    withdraw_excuses(checker);
    qsort(checker->clashes, checker->clash_count, sizeof(clash), by_lines);
    for (const clash *x = checker->clashes; x < checker->clashes + checker->clash_count; x++)
        if (!x->excused && !is_implied(checker, x))
            explain_clash(checker, x);
    free(checker->clashes);
    free(checker->awaited);
    checker->clashes = NULL;
    checker->awaited = NULL;
    checker->clash_count = 0;
}
