/* Running an operator beside its reference. */
#ifndef TESTS_OPS_HARNESS_H
#define TESTS_OPS_HARNESS_H

#include "base/base.h"
#include "support/support.h"

/* One operator on one device. Its arrays last until trial_judge. */
typedef struct trial {
    ascsim_device *device;
    test_rng *rng;
    ascsim_error error;
    ascsim_array got, wanted;
    ascsim_tolerance within; /* with none, the bytes must agree */
    void *inputs[3];
    size_t input_count;
} trial;

trial trial_start(ascsim_device *device, test_rng *rng, ascsim_dtype result, size_t count);

/* Any bits; or numbers: integers of the type's whole range, and floats of at most `size`. */
void *trial_bits(trial *t, ascsim_dtype dtype, size_t count);
void *trial_numbers(trial *t, ascsim_dtype dtype, size_t count, double size);

/* Expects the result, or else a refusal before any launch. No diagnostic may be reported, but for unlisted
 * calls if `may_be_unlisted`. Returns `ran`. */
bool trial_judge(trial *t, bool ran, bool may_be_unlisted);

/* Runs the operator `name` and its reference on these inputs. */
#define TRIAL_RAN(t, name, params, ...)                                                                      \
    (name((t)->device, params, __VA_ARGS__, (t)->got.data, &(t)->error) &&                                   \
     (name##_reference(params, __VA_ARGS__, (t)->wanted.data), true))

typedef struct image_shape {
    uint32_t batch, channels;
    ascsim_fmatrix map;
    ascsim_window window;
} image_shape;

image_shape random_image_shape(test_rng *rng);
size_t input_count(const image_shape *s);
size_t output_pixels(const image_shape *s);

/* Shapes at and beyond the limits of one instruction or one buffer. */
extern const image_shape extreme_shapes[];
extern const size_t extreme_shape_count;

/* Tries an operator on a random shape, and returns whether the product ran it. */
typedef bool random_check(ascsim_device *device, test_rng *rng, ascsim_dtype dtype);

/* Tries each type a few times on each product, with no ordering added by the compiler. `types` ends with
 * ASCSIM_NO_TYPE. `support` has a word for each product, with `y` for each type that it runs and else `-`. */
void check_every_product(random_check *check, const ascsim_dtype *types, const char *support);

/* Tries each type once on each way to execute. */
void check_every_target(random_check *check, const ascsim_dtype *types);

#endif
