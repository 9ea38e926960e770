/* Units and geometry that every operator uses. */
#ifndef OPS_COMMON_H
#define OPS_COMMON_H

#include "base/base.h"

#include <ascsim/ascsim.h>

#define HERE ASCSIM_HERE

enum {
    BLOCK = 32,
    FRACTAL_SIDE = 16,
    FRACTAL = 512,
    MAX_BURSTS = 4095
};

static inline uint32_t element_bytes(ascsim_dtype dtype) {
    return ascsim_dtype_bits(dtype) / 8;
}

static inline uint32_t c0_of(ascsim_dtype dtype) {
    return BLOCK / element_bytes(dtype);
}

static inline bool is_usual_float(ascsim_dtype dtype) {
    return dtype == ASCSIM_HALF || dtype == ASCSIM_BFLOAT16 || dtype == ASCSIM_FLOAT;
}

static inline bool is_usual_integer(ascsim_dtype dtype) {
    return dtype >= ASCSIM_INT8 && dtype <= ASCSIM_UINT64;
}

/* The type of a cube operator's result on the host. */
static inline ascsim_dtype host_result_type(ascsim_dtype dtype) {
    return ascsim_dtype_is_integer(dtype) ? ASCSIM_INT32 : ASCSIM_FLOAT;
}

/* Minus infinity, or the least integer. */
ascsim_value lowest_value(ascsim_dtype dtype);

/* How many input pixels `outputs` neighbouring outputs span. */
static inline uint64_t span(uint64_t outputs, uint64_t stride, uint64_t filter, uint64_t dilation) {
    return (outputs - 1) * stride + (filter - 1) * dilation + 1;
}

/* Whether the operator `name` can slide the window over such images. */
bool check_window(const char *name, uint32_t batch, uint32_t channels, const ascsim_fmatrix *map,
                  const ascsim_window *window, ascsim_error *error);

#endif
