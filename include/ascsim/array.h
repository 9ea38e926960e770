/* Host arrays for tests: .npy files, and comparison with a tolerance. */
#ifndef ASCSIM_ARRAY_H
#define ASCSIM_ARRAY_H

#include <ascsim/types.h>

ASCSIM_BEGIN_API

enum {
    ASCSIM_MAX_RANK = 8
};
#define ASCSIM_MAX_ARRAY_BYTES ((uint64_t)1 << 34)

/* Row-major and little-endian. */
typedef struct ascsim_array {
    ascsim_dtype dtype;
    uint32_t rank;
    uint64_t shape[ASCSIM_MAX_RANK];
    void *data;
} ascsim_array;

/* These saturate, so that a shape which is too large never looks small. */
uint64_t ascsim_array_elements(const ascsim_array *array);
uint64_t ascsim_array_bytes(const ascsim_array *array);

/* Such as "[2, 3]". */
ascsim_text ascsim_array_shape_text(const ascsim_array *array);

/* Gives an array that has its type and shape zeroed data, which the caller frees with free(). */
bool ascsim_array_allocate(ascsim_array *array, ascsim_error *error);

/* Reads a .npy file in either order and byte order. With a `dtype`, the numbers are converted to it; for a
 * type that NumPy lacks, such as bfloat16, raw or integer items of its size are taken as bit patterns. */
bool ascsim_npy_load(const char *path, ascsim_dtype dtype, ascsim_array *array, ascsim_error *error);
bool ascsim_npy_parse(const void *bytes, size_t size, ascsim_dtype dtype, ascsim_array *array,
                      ascsim_error *error);

/* A type that NumPy lacks is saved as float, which holds it exactly. */
bool ascsim_npy_save(const char *path, const ascsim_array *array, ascsim_error *error);

/* An element matches if |got - expected| <= atol + rtol * |expected|. NaN matches NaN. */
typedef struct ascsim_tolerance {
    double rtol, atol;
} ascsim_tolerance;

/* Exact for integers, and about one unit in the last place for the narrow floats. */
ascsim_tolerance ascsim_default_tolerance(ascsim_dtype dtype);

/* The arrays may differ in type. After a mismatch, `why` says how many elements differ, which is the worst,
 * and any pattern in their places. `blocks`, if above 1, lets it tell that they lie in one block's share. */
bool ascsim_arrays_match(const ascsim_array *got, const ascsim_array *expected, ascsim_tolerance tolerance,
                         uint32_t blocks, ascsim_error *why);

ASCSIM_END_API

#endif
