/* Model operators, written in C on the public API. Each is tiled for any shape, and has a plain reference.
 *
 * ascsim_NAME takes row-major host arrays, as NumPy and PyTorch hold them. It returns false, with the reason in
 * `error`, if the product cannot run it or a diagnostic was an error. ascsim_NAME_launch is the kernel alone,
 * on global memory in the device's layout, where C0 is the number of elements in 32 bytes. */
#ifndef ASCSIM_OPS_H
#define ASCSIM_OPS_H

#include <ascsim/device.h>
#include <ascsim/load3d.h>

ASCSIM_BEGIN_API

/* Some products load whole fractals only, so the inputs of a cube launch are followed by this many bytes. */
enum { ASCSIM_OP_SLACK = 512 };

/* What the product sums products of `dtype` in; ASCSIM_NO_TYPE if it has no such Mmad. */
ascsim_dtype ascsim_accumulator_type(const ascsim_profile *profile, ascsim_dtype dtype);

typedef struct ascsim_conv2d_params {
    ascsim_dtype dtype; /* half, bfloat16, float or int8 */
    uint32_t batch, channels, out_channels;
    ascsim_fmatrix map; /* the image's size, and the padding on each side */
    ascsim_window window;
    uint32_t pad_bits; /* the pad value; for int8, usually the zero point */
} ascsim_conv2d_params;

/* The output's height and width, or 0 where the filter does not fit. */
uint32_t ascsim_output_height(const ascsim_fmatrix *map, const ascsim_window *window);
uint32_t ascsim_output_width(const ascsim_fmatrix *map, const ascsim_window *window);

/* x is [N][C][H][W], w is [Cout][C][Kh][Kw], and y is [N][Cout][Ho][Wo], of int32 for int8 and else of float. */
bool ascsim_conv2d(ascsim_device *device, const ascsim_conv2d_params *params, const void *x, const void *w, void *y,
                   ascsim_error *error);
void ascsim_conv2d_reference(const ascsim_conv2d_params *params, const void *x, const void *w, void *y);

/* x is [N][C1][H][W][C0], w is [C1][Kh][Kw][Cout rounded up to 16][C0], and y is [N][Cout/16][Ho][Wo][16], of
 * the accumulator type. Channels that only round up are zeros. */
bool ascsim_conv2d_launch(ascsim_device *device, const ascsim_conv2d_params *params, const void *x, const void *w,
                          void *y, ascsim_error *error);

typedef struct ascsim_matmul_params {
    ascsim_dtype dtype; /* half, bfloat16, float or int8 */
    uint32_t m, n, k;
} ascsim_matmul_params;

/* a is [M][K], b is [K][N], and c is [M][N], of int32 for int8 and else of float. */
bool ascsim_matmul(ascsim_device *device, const ascsim_matmul_params *params, const void *a, const void *b, void *c,
                   ascsim_error *error);
void ascsim_matmul_reference(const ascsim_matmul_params *params, const void *a, const void *b, void *c);

/* a is [K1][M rounded up to 16][C0], b is [K1][N rounded up to 16][C0], and c is [N/16][M][16]. */
bool ascsim_matmul_launch(ascsim_device *device, const ascsim_matmul_params *params, const void *a, const void *b,
                          void *c, ascsim_error *error);

ASCSIM_END_API

#endif
