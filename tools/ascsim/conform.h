/* One vector of a conformance file: a single Load3D on a fresh core, and the checksum of what it leaves. */
#ifndef ASCSIM_CONFORM_H
#define ASCSIM_CONFORM_H

#include "ascsim/cli.h"

typedef struct conform_vector {
    char *name, *product;
    size_t line;
    bool v1, unsupported;
    ascsim_dtype dtype;
    ascsim_space dst;
    bool has_padding, has_fmatrix, has_repeat, with_stride, second_fmatrix;
    ascsim_value padding;
    ascsim_fmatrix fmatrix;
    ascsim_load3d_repeat repeat;
    uint32_t dst_stride;
    ascsim_load3d_setup setup;
    ascsim_load3d_tile tile;
    ascsim_load3d_walk walk;
    uint32_t src_bytes, src_seed, dst_bytes, dst_crc32;
} conform_vector;

/* Reads one line of JSON. The caller frees `name` and `product`, also after a failure. */
bool conform_vector_parse(const char *text, size_t size, conform_vector *vector, ascsim_error *error);

#endif
