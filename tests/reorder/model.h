/* Runs instructions beside a plain model of UB, and compares both the bytes and the footprints. */
#ifndef TESTS_REORDER_MODEL_H
#define TESTS_REORDER_MODEL_H

#include "support/support.h"

enum {
    MODEL_BYTES = 65536,
    /* Places for operands, each of AREA bytes. */
    AREA = 16384,
    AT_DST = 0,
    AT_SRC = AREA,
    AT_THIRD = 2 * AREA,
    AT_FOURTH = 3 * AREA
};

typedef struct model {
    test_rng rng;
    uint8_t bytes[MODEL_BYTES];
    uint8_t used[MODEL_BYTES];    /* the accesses of the reference, for each byte */
    uint8_t claimed[MODEL_BYTES]; /* those of the micro-operations */
    char failure[256];
} model;

/* A round prepares `bytes`, which start out random, calls model_start, runs the instruction, and then does
 * the same with model_get and model_put. */
void model_check(const char *product, int rounds, void (*round)(model *m));
void model_start(model *m);

uint64_t model_get(model *m, int64_t at, int size);
void model_put(model *m, int64_t at, int size, uint64_t value);
void model_move(model *m, int64_t to, int64_t from, int size);

/* Sets bytes before the start. */
void model_set(model *m, int64_t at, int size, uint64_t value);

/* For bytes that an instruction leaves unspecified, and for a result that is no part of UB. */
void model_ignore(model *m, int64_t at, int64_t bytes);
void model_expect(model *m, const char *what, uint64_t actual, uint64_t expected);

int model_between(model *m, int low, int high);

#define MODEL_PICK(m, ...)                                                                                   \
    ((const int[]){__VA_ARGS__})[model_between(m, 0, sizeof((const int[]){__VA_ARGS__}) / sizeof(int) - 1)]

ascsim_tensor ub_at(int64_t at, ascsim_dtype dtype);

static inline int size_of(ascsim_dtype dtype) {
    return (int)ascsim_dtype_bits(dtype) / 8;
}

/* A walk in any form, with strides that stay within an area. In the count form it has the strides and repeats
 * that the count implies. */
ascsim_walk model_walk(model *m, int per_repeat);
bool walk_selects(const ascsim_walk *walk, int per_repeat, int repeat, int element);
int64_t walk_offset(ascsim_strides strides, int size, int repeat, int element);

/* Runs `kernel` on the product and expects this diagnostic, or with a NULL rule none. */
void expect_from(const char *product, void (*kernel)(void *), int argument, const char *rule,
                 const char *fragment);

#endif
