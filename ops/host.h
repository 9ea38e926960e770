/* The host's part of an operator: from row-major arrays to the device's layout and back. */
#ifndef OPS_HOST_H
#define OPS_HOST_H

#include "base/base.h"

#include <ascsim/ascsim.h>

#define HERE ASCSIM_HERE

enum { BLOCK = 32, FRACTAL_SIDE = 16, FRACTAL = 512 };

static inline uint32_t element_bytes(ascsim_dtype dtype) {
    return ascsim_dtype_bits(dtype) / 8;
}

static inline uint32_t c0_of(ascsim_dtype dtype) {
    return BLOCK / element_bytes(dtype);
}

/* The type of a cube operator's result on the host. */
static inline ascsim_dtype host_result_type(ascsim_dtype dtype) {
    return ascsim_dtype_is_integer(dtype) ? ASCSIM_INT32 : ASCSIM_FLOAT;
}

/* A host matrix of `lines` by `depth`, and its place on the device: groups of `group` along the depth, each
 * with all its lines. Strides count elements. */
typedef struct grouping {
    size_t lines, depth, line_stride, depth_stride;
    size_t group, group_stride;
} grouping;

void pack(void *packed, const void *host, ascsim_dtype dtype, grouping g);
void unpack(void *host, ascsim_dtype host_dtype, const void *packed, ascsim_dtype dtype, grouping g);

/* A host array that mirrors an allocation of global memory. It starts as zeros. */
typedef struct staged {
    uint8_t *host;
    void *global;
    size_t bytes;
} staged;

/* Returns false after a diagnostic. Call stage_close in any case. */
bool stage_open(staged *s, ascsim_device *device, double bytes);
bool stage_upload(const staged *s, ascsim_device *device);
bool stage_download(const staged *s, ascsim_device *device);
void stage_close(staged *s, ascsim_device *device);

/* Copies the device's first error diagnostic to `error`, and returns false. */
bool fail_with_diagnostic(const ascsim_device *device, ascsim_error *error);

/* Launches as many blocks as the product has cores, or `tiles` if that is fewer. */
bool launch_tiles(ascsim_device *device, ascsim_kernel kernel, uint64_t tiles, void *argument, ascsim_error *error);

/* A sum of products as the cube unit forms it. */
typedef struct accumulator {
    float real;
    int64_t whole;
} accumulator;

void accumulate(accumulator *sum, ascsim_value a, ascsim_value b);
ascsim_value accumulated(const accumulator *sum, ascsim_dtype dtype);

#endif
