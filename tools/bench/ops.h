/* The operators as the benchmark sees them. */
#ifndef BENCH_OPS_H
#define BENCH_OPS_H

#include "bench/bench.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The first member of each says its type. */
typedef union op_params {
    ascsim_dtype dtype;
    ascsim_conv2d_params conv2d;
    ascsim_matmul_params matmul;
    ascsim_img2col_params img2col;
    ascsim_pool2d_params pool2d;
    ascsim_pad_params pad;
    ascsim_add_params add;
    ascsim_softmax_params softmax;
} op_params;

enum {
    OP_X,
    OP_W,
    OP_BIAS,
    OP_Y,
    OP_ARRAYS
};

/* The arrays are all on the host, or all in global memory. */
typedef struct op_call {
    op_params p;
    ascsim_device *device;
    char *arrays[OP_ARRAYS];
} op_call;

typedef struct op_sizes {
    size_t host[OP_ARRAYS], device[OP_ARRAYS]; /* in bytes; 0 for an array that it does not take */
    ascsim_matmul_params product;              /* of a cube operator, the same work as a matrix product */
} op_sizes;

typedef struct op_kind {
    op_sizes (*sizes)(const op_params *p);
    bool (*launch)(const op_call *call), (*on_host)(const op_call *call);
    void (*reference)(const op_call *call);
    /* Shrinks the parameters to the part that gives the end of the result from the end of each input. The
     * references are too slow for more. */
    void (*keep_end)(op_params *p);
    bool rounds; /* it agrees with the reference only within rounding */
} op_kind;

extern const op_kind conv2d_kind, biased_conv2d_kind, matmul_kind, img2col_kind, pool2d_kind, pad_kind,
    add_kind, softmax_kind;

/* A 3x3 conv2d of half in Ascend C, for whole groups of channels that fit in L1. It takes an op_call. */
void ascend_c_conv2d(void *call);

#ifdef __cplusplus
}
#endif

#endif
