/* Model operators, written in C on the public API. Each is tiled for any shape, and has a plain reference.
 *
 * ascsim_NAME takes row-major host arrays, as NumPy and PyTorch hold them. It returns false, with the reason
 * in `error`, if the product cannot run it or a diagnostic was an error. ascsim_NAME_launch is the kernel
 * alone, on global memory in the device's layout, where C0 is the number of elements in 32 bytes and C1 is
 * the number of channels over C0, rounded up. */
#ifndef ASCSIM_OPS_H
#define ASCSIM_OPS_H

#include <ascsim/device.h>
#include <ascsim/load3d.h>

ASCSIM_BEGIN_API

/* Some products move only whole blocks or fractals, so each array of a launch is followed by this many bytes
 * of zeros. Those after a result may be overwritten. */
enum {
    ASCSIM_OP_SLACK = 512
};

/* What the product sums products of `dtype` in; ASCSIM_NO_TYPE if it has no such Mmad. */
ascsim_dtype ascsim_accumulator_type(const ascsim_profile *profile, ascsim_dtype dtype);

/* The height and width of what a sliding window gives, or 0 where it does not fit. */
uint32_t ascsim_output_height(const ascsim_fmatrix *map, const ascsim_window *window);
uint32_t ascsim_output_width(const ascsim_fmatrix *map, const ascsim_window *window);

typedef struct ascsim_conv2d_params {
    ascsim_dtype dtype; /* half, bfloat16, float or int8 */
    uint32_t batch, channels, out_channels;
    ascsim_fmatrix map; /* the image's size, and the padding on each side */
    ascsim_window window;
    uint32_t pad_bits; /* the pad value; for int8, usually the zero point */
} ascsim_conv2d_params;

/* x is [N][C][H][W] and w is [Cout][C][Kh][Kw]. bias is [Cout] or NULL, and y is [N][Cout][Ho][Wo]; these two
 * hold int32 for int8, and else float. */
bool ascsim_conv2d(ascsim_device *device, const ascsim_conv2d_params *params, const void *x, const void *w,
                   const void *bias, void *y, ascsim_error *error);
void ascsim_conv2d_reference(const ascsim_conv2d_params *params, const void *x, const void *w,
                             const void *bias, void *y);

/* x is [N][C1][H][W][C0], w is [C1][Kh][Kw][Cout rounded up to 16][C0], and y is [N][Cout/16][Ho][Wo][16], of
 * the accumulator type. Channels that only round up are zeros. */
bool ascsim_conv2d_launch(ascsim_device *device, const ascsim_conv2d_params *params, const void *x,
                          const void *w, void *y, ascsim_error *error);

/* Adds a bias of the accumulator type, [Cout rounded up to 16], to that y. */
bool ascsim_conv2d_bias_launch(ascsim_device *device, const ascsim_conv2d_params *params, const void *bias,
                               void *y, ascsim_error *error);

typedef struct ascsim_matmul_params {
    ascsim_dtype dtype; /* half, bfloat16, float or int8 */
    uint32_t m, n, k;
} ascsim_matmul_params;

/* a is [M][K], b is [K][N], and c is [M][N], of int32 for int8 and else of float. */
bool ascsim_matmul(ascsim_device *device, const ascsim_matmul_params *params, const void *a, const void *b,
                   void *c, ascsim_error *error);
void ascsim_matmul_reference(const ascsim_matmul_params *params, const void *a, const void *b, void *c);

/* a is [K1][M rounded up to 16][C0], b is [K1][N rounded up to 16][C0], and c is [N/16][M][16]. */
bool ascsim_matmul_launch(ascsim_device *device, const ascsim_matmul_params *params, const void *a,
                          const void *b, void *c, ascsim_error *error);

typedef struct ascsim_img2col_params {
    ascsim_dtype dtype; /* any of 8, 16 or 32 bits */
    uint32_t batch, channels;
    ascsim_fmatrix map;
    ascsim_window window;
    uint32_t pad_bits;
} ascsim_img2col_params;

/* x is [N][C][H][W], and y is [N][C][Kh][Kw][Ho][Wo], as from PyTorch's unfold. Every bit is kept. */
bool ascsim_img2col(ascsim_device *device, const ascsim_img2col_params *params, const void *x, void *y,
                    ascsim_error *error);
void ascsim_img2col_reference(const ascsim_img2col_params *params, const void *x, void *y);

/* x is [N][C1][H][W][C0], and y is [N][C1][Kh][Kw][Ho][Wo][C0]. */
bool ascsim_img2col_launch(ascsim_device *device, const ascsim_img2col_params *params, const void *x, void *y,
                           ascsim_error *error);

typedef enum ascsim_pooling {
    ASCSIM_POOL_MAX,           /* pads with the type's lowest value, which for a float is -inf */
    ASCSIM_POOL_AVERAGE,       /* pads with zeros, and counts them */
    ASCSIM_POOL_AVERAGE_INSIDE /* counts only the image's pixels; a window without any gives 0 */
} ascsim_pooling;

typedef struct ascsim_pool2d_params {
    ascsim_dtype dtype; /* half, bfloat16 or float; for a maximum also an integer */
    ascsim_pooling pooling;
    uint32_t batch, channels;
    ascsim_fmatrix map;
    ascsim_window window;
} ascsim_pool2d_params;

/* x is [N][C][H][W], and y is [N][C][Ho][Wo]. An average is formed in float. */
bool ascsim_pool2d(ascsim_device *device, const ascsim_pool2d_params *params, const void *x, void *y,
                   ascsim_error *error);
void ascsim_pool2d_reference(const ascsim_pool2d_params *params, const void *x, void *y);

/* x is [N][C1][H][W][C0], and y is [N][C1][Ho][Wo][C0]. */
bool ascsim_pool2d_launch(ascsim_device *device, const ascsim_pool2d_params *params, const void *x, void *y,
                          ascsim_error *error);

typedef struct ascsim_pad_params {
    ascsim_value value; /* also gives the type: any of 8 bits or more */
    uint32_t planes;
    ascsim_fmatrix map;
} ascsim_pad_params;

/* x is [planes][H][W], and y is [planes][top + H + bottom][left + W + right], on the device too. */
bool ascsim_pad(ascsim_device *device, const ascsim_pad_params *params, const void *x, void *y,
                ascsim_error *error);
void ascsim_pad_reference(const ascsim_pad_params *params, const void *x, void *y);
bool ascsim_pad_launch(ascsim_device *device, const ascsim_pad_params *params, const void *x, void *y,
                       ascsim_error *error);

typedef struct ascsim_add_params {
    ascsim_dtype dtype; /* half, bfloat16, float or an integer, which wraps */
    uint64_t count;
} ascsim_add_params;

/* a, b and c have `count` elements each, on the device too. c may be a or b. */
bool ascsim_add(ascsim_device *device, const ascsim_add_params *params, const void *a, const void *b, void *c,
                ascsim_error *error);
void ascsim_add_reference(const ascsim_add_params *params, const void *a, const void *b, void *c);
bool ascsim_add_launch(ascsim_device *device, const ascsim_add_params *params, const void *a, const void *b,
                       void *c, ascsim_error *error);

typedef struct ascsim_softmax_params {
    ascsim_dtype dtype; /* half, bfloat16 or float */
    uint32_t rows, length;
} ascsim_softmax_params;

/* x and y are [rows][length]. It computes in float, or in half where the product lists no Cast. */
bool ascsim_softmax(ascsim_device *device, const ascsim_softmax_params *params, const void *x, void *y,
                    ascsim_error *error);
void ascsim_softmax_reference(const ascsim_softmax_params *params, const void *x, void *y);

/* x and y are [rows][length rounded up to C0]. What only rounds up is zeros in x, and means nothing in y,
 * which may be x. */
bool ascsim_softmax_launch(ascsim_device *device, const ascsim_softmax_params *params, const void *x, void *y,
                           ascsim_error *error);

ASCSIM_END_API

#endif
