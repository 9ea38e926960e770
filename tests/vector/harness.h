/* One instruction on a UB of seeded bytes, and the addressing that the vendor's pages describe. */
#ifndef TESTS_VECTOR_HARNESS_H
#define TESTS_VECTOR_HARNESS_H

#include "support/support.h"

enum {
    AREA_BYTES = 8192,
    AREAS = 4 /* the destination, two sources, and bits or parameters */
};

typedef struct trial trial;
struct trial {
    void (*issue)(const trial *t);
    ascsim_dtype types[AREAS];
    ascsim_walk walk;
    bool counter_mode;
    int variant; /* for `issue`: an operation or a mode */
    ascsim_value scalar;
    unsigned saturation; /* bits of the ascsim_saturation switches to turn over */
    uint8_t memory[AREAS][AREA_BYTES], expected[AREAS][AREA_BYTES];
};

ascsim_tensor operand(const trial *t, int area);

/* Fills every area with numbers of its type: ordinary ones, extremes and random bits. Picks a scalar too. */
void fill_areas(trial *t, test_rng *rng);

/* A walk of any form, or only of the count form, whose destination blocks are all different. */
void choose_walk(trial *t, test_rng *rng, bool count_only);

uint32_t elements_per_repeat(const trial *t);

/* Whether element `i` of all the repeats together takes part; and one past the last that may. */
bool takes_part(const trial *t, uint32_t i);
uint32_t element_limit(const trial *t);

/* Its index in the array that is an area. */
size_t index_in(const trial *t, int area, uint32_t i);
ascsim_value element(const trial *t, int area, uint32_t i);
void expect_element(trial *t, uint32_t i, ascsim_value value);

/* Runs the trial, which replaces `memory`. */
bool run_trial(ascsim_device *device, trial *t);

/* Runs it, and asserts that it is silent and leaves every area as `expected`. */
void check_trial(ascsim_device *device, trial *t);

#endif
