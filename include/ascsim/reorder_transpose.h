/* Transposition within UB. */
#ifndef ASCSIM_REORDER_TRANSPOSE_H
#define ASCSIM_REORDER_TRANSPOSE_H

#include <ascsim/kernel.h>

ASCSIM_BEGIN_API

enum {
    ASCSIM_TRANSPOSE_ROWS = 16,
    ASCSIM_ADDRESS_REGISTERS = 8,
    ASCSIM_ADDRESSES_PER_REGISTER = 8
};

/* Transpose of 16 x 16 elements of 16 bits. It may be done in place. */
void ascsim_transpose(ascsim_site at, ascsim_tensor dst, ascsim_tensor src);

/* The values of TransposeType that the basic API acts on. */
typedef enum ascsim_transpose_type {
    ASCSIM_TRANSPOSE_NONE = 0,
    ASCSIM_TRANSPOSE_16X16 = 10,
    ASCSIM_TRANSPOSE_NCHW_TO_NHWC,
    ASCSIM_TRANSPOSE_NHWC_TO_NCHW
} ascsim_transpose_type;

typedef struct ascsim_transpose_params {
    int64_t n, c, h, w;
    int type; /* an ascsim_transpose_type */
} ascsim_transpose_params;

/* Transpose with TransposeParamsExt. What the product uses of `scratch` is undefined afterwards. */
void ascsim_transpose_layout(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_tensor scratch,
                             ascsim_transpose_params params);

/* TransDataTo5HDParams. Strides are in blocks; a single repeat starts one stride on from the given rows. The
 * halves of a block are for 8-bit types. */
typedef struct ascsim_rows_params {
    bool dst_high_half, src_high_half;
    int64_t repeats, dst_stride, src_stride;
} ascsim_rows_params;

/* TransDataTo5HD: the columns of 16 blocks, one after another, fill 16 other blocks. */
void ascsim_transpose_rows(ascsim_site at, const ascsim_tensor dst[ASCSIM_TRANSPOSE_ROWS],
                           const ascsim_tensor src[ASCSIM_TRANSPOSE_ROWS], ascsim_rows_params params);

/* The same with the rows as addresses from GetPhyAddr: in arrays, in uint64 tensors, or in an address
 * register and the one after it. */
void ascsim_transpose_addresses(ascsim_site at, ascsim_dtype dtype, const uint64_t dst[ASCSIM_TRANSPOSE_ROWS],
                                const uint64_t src[ASCSIM_TRANSPOSE_ROWS], ascsim_rows_params params);
void ascsim_transpose_listed(ascsim_site at, ascsim_dtype dtype, ascsim_tensor dst_list,
                             ascsim_tensor src_list, ascsim_rows_params params);
void ascsim_transpose_registers(ascsim_site at, ascsim_dtype dtype, int dst_register, int src_register,
                                ascsim_rows_params params);

/* asc_set_va_reg. `pointers` is an array of ASCSIM_ADDRESSES_PER_REGISTER pointers into UB. */
void ascsim_set_address_register(ascsim_site at, int number, const void *pointers);

ASCSIM_END_API

#endif
