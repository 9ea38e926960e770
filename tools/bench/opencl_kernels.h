/* Ordinary tiled Ascend C kernels, for timing the two backends. */
#ifndef BENCH_OPENCL_KERNELS_H
#define BENCH_OPENCL_KERNELS_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct kernel_arguments {
    void *x, *y, *out;
    uint32_t size;
    uint32_t variant; /* the rows of a Load3D tile (112 or 224), or the stage of ResNet-50 (0 to 3) */
} kernel_arguments;

enum {
    STREAM_TILE = 8192,
    UNFOLD_SIDE = 56,
    UNFOLD_CHANNELS = 64,
    UNFOLD_RESULT_BYTES = 1024
};

/* out = x + y, for `size` tiles of halves. */
void stream_kernel(void *arguments);

/* The same with the first element of each tile of y, which scalar code reads. */
void read_back_kernel(void *arguments);

/* The float product of two row-major half matrices of side `size`, a multiple of 256. */
void matmul_kernel(void *arguments);

/* Unfolds `size` images of x through a 3x3 window, and multiplies only the last fractal of each by y. */
void unfold_kernel(void *arguments);

#ifdef __cplusplus
}
#endif

#endif
