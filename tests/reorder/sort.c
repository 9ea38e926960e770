#include "reorder/model.h"

#include <math.h>
#include <string.h>

static bool proposals;

typedef struct records {
    ascsim_dtype dtype;
    int size, bytes, score_at;
} records;

static records choose_records(model *m) {
    ascsim_dtype dtype = MODEL_PICK(m, ASCSIM_HALF, ASCSIM_FLOAT);
    int size = size_of(dtype);
    return (records){dtype, size, proposals ? 8 * size : 8, proposals ? 4 * size : 0};
}

static double score_at(const model *m, records r, int64_t at) {
    return ascsim_value_number(ascsim_array_get(m->bytes + at, r.dtype, 0));
}

static bool comes_before(double a, double b) {
    return isnan(a) ? !isnan(b) : a > b;
}

/* Scores with many ties, or random bits. `falling` sorts them. */
static void write_scores(model *m, records r, int64_t at, int spacing, int count, bool falling) {
    static const double few[] = {NAN, INFINITY, 3, 2.5, 0, -0.0, -1, -INFINITY};
    if (!falling && model_between(m, 0, 1))
        return;
    for (int i = 0, level = 0; i < count; i++) {
        level += model_between(m, 0, 2);
        double score = falling ? 40 - level : few[model_between(m, 0, 7)];
        model_set(m, at + i * spacing, r.size, ascsim_value_of(r.dtype, score).bits);
    }
}

static void group_round(model *m) {
    records r = choose_records(m);
    int repeats = model_between(m, 0, 9), group = proposals ? 16 : 32, spacing = proposals ? r.bytes : r.size;
    int dst = proposals ? MODEL_PICK(m, AT_DST, AT_SRC) : AT_DST;
    write_scores(m, r, AT_SRC + r.score_at, spacing, repeats * group, false);
    model_start(m);
    if (proposals)
        ascsim_sort_proposals(HERE, ub_at(dst, r.dtype), ub_at(AT_SRC, r.dtype), repeats);
    else
        ascsim_sort_pairs(HERE, ub_at(dst, r.dtype), ub_at(AT_SRC, r.dtype), ub_at(AT_THIRD, ASCSIM_UINT32),
                          repeats);
    for (int first = 0; first < repeats * group; first += group) {
        struct {
            double score;
            uint64_t words[4];
        } sorted[32], next = {0};
        for (int i = 0; i < group; i++) {
            int64_t at = AT_SRC + (first + i) * spacing;
            next.score = score_at(m, r, at + r.score_at);
            for (int word = 0; word < r.bytes / 8; word++)
                next.words[word] =
                    proposals ? model_get(m, at + 8 * word, 8)
                              : model_get(m, at, r.size) | model_get(m, AT_THIRD + 4 * (first + i), 4) << 32;
            int place = i;
            for (; place && comes_before(next.score, sorted[place - 1].score); place--)
                sorted[place] = sorted[place - 1];
            sorted[place] = next;
        }
        for (int byte = 0; byte < group * r.bytes; byte += 8)
            model_put(m, dst + first * r.bytes + byte, 8, sorted[byte / r.bytes].words[byte % r.bytes / 8]);
    }
}

/* Returns whether a list has just run out. */
static bool take_best(model *m, records r, int64_t to, int64_t *next, int64_t *left) {
    int best = -1;
    for (int list = 0; list < 4; list++)
        if (left[list] && (best < 0 || comes_before(score_at(m, r, next[list] + r.score_at),
                                                    score_at(m, r, next[best] + r.score_at))))
            best = list;
    model_move(m, to, next[best], r.bytes);
    next[best] += r.bytes;
    return --left[best] == 0;
}

static void merge_round(model *m) {
    records r = choose_records(m);
    ascsim_merge_params p = {.repeats = MODEL_PICK(m, 0, 1, 1, 1, 1, 3), .valid = 15};
    int common = model_between(m, 1, 30), total = 0;
    if (p.repeats <= 1) {
        p.valid = MODEL_PICK(m, 3, 7, 15);
        p.stop_when_exhausted = model_between(m, 0, 1);
    }
    int64_t starts[4] = {0};
    for (int list = 0; p.valid >> list & 1; list++) {
        p.lengths[list] = p.repeats > 1 ? common : model_between(m, p.stop_when_exhausted, 90);
        starts[list] = AT_SRC + (p.repeats > 1 ? total * r.bytes : (3 - list) * 4000);
        p.lists[list] = ub_at(starts[list], r.dtype);
        write_scores(m, r, starts[list] + r.score_at, r.bytes, (int)p.lengths[list], model_between(m, 0, 5));
        total += (int)p.lengths[list];
    }
    model_start(m);
    (proposals ? ascsim_merge_proposals : ascsim_merge_pairs)(HERE, ub_at(AT_DST, r.dtype), &p);
    for (int repeat = 0; repeat < p.repeats; repeat++) {
        int64_t next[4], left[4];
        for (int list = 0; list < 4; list++) {
            next[list] = starts[list] + repeat * total * r.bytes;
            left[list] = p.lengths[list];
        }
        for (int i = 0; i < total; i++)
            if (take_best(m, r, AT_DST + (repeat * total + i) * r.bytes, next, left) && p.stop_when_exhausted)
                break;
        for (int list = 0; p.stop_when_exhausted && list < 4; list++)
            model_expect(m, "a list's count", ascsim_last_merge_counts(HERE).taken[list],
                         p.lengths[list] - left[list]);
    }
}

static void field_round(model *m) {
    records r = choose_records(m);
    int repeats = model_between(m, 0, 9), field = model_between(m, 0, 5), extract = model_between(m, 0, 1);
    model_start(m);
    (extract ? ascsim_proposal_extract : ascsim_proposal_concat)(HERE, ub_at(AT_DST, r.dtype),
                                                                 ub_at(AT_SRC, r.dtype), repeats, field);
    for (int i = 0; i < 16 * repeats; i++) {
        int64_t packed = i * r.size, spread = i * r.bytes + field * r.size;
        for (int byte = 0; extract && byte < r.bytes; byte += 8)
            model_get(m, AT_SRC + i * r.bytes + byte, 8);
        model_move(m, AT_DST + (extract ? packed : spread), AT_SRC + (extract ? spread : packed), r.size);
    }
}

static void any_round(model *m) {
    static void (*const rounds[])(model *) = {merge_round, merge_round, group_round, field_round};
    rounds[model_between(m, 0, 2 + proposals)](m);
}

Test(sort, pairs_match_a_plain_reference) {
    model_check("atlas-a2", 250, any_round);
}

Test(sort, proposals_match_a_plain_reference) {
    proposals = true;
    model_check("atlas-infer-aicore", 250, any_round);
}

enum {
    GAP_IN_LISTS,
    LONG_LIST,
    INTO_A_LIST,
    UNEVEN_REPEATS,
    LEGAL
};

static void misuse(void *argument) {
    int which = *(int *)argument;
    ascsim_merge_params p = {{ub_at(AT_SRC, ASCSIM_FLOAT), ub_at(AT_SRC + 264, ASCSIM_FLOAT)},
                             {which == LONG_LIST ? 4096 : 32, 32},
                             .valid = which == GAP_IN_LISTS ? 5 : 3,
                             .repeats = which == UNEVEN_REPEATS ? 2 : 1};
    ascsim_merge_pairs(HERE, ub_at(which == INTO_A_LIST ? AT_SRC : AT_DST, ASCSIM_FLOAT), &p);
}

Test(sort, misuse_is_named_and_its_twins_are_silent) {
    expect_from("atlas-a2", misuse, GAP_IN_LISTS, "param-range", "validBit is 5");
    expect_from("atlas-a2", misuse, LONG_LIST, "param-range", "4096");
    expect_from("atlas-a2", misuse, INTO_A_LIST, "operand-overlap", "MrgSort");
    expect_from("atlas-a2", misuse, UNEVEN_REPEATS, "undocumented", "merges once");
    expect_from("atlas-train", misuse, LEGAL, "unsupported-api", "MrgSort");
    expect_from("atlas-a2", misuse, LEGAL, NULL, NULL);
}
