/* The forms of DataCopy that change the layout of what they move. */
#ifndef ASCSIM_MOVE_LAYOUT_H
#define ASCSIM_MOVE_LAYOUT_H

#include <ascsim/kernel.h>

ASCSIM_BEGIN_API

/* Nd2NzParams and Dn2NzParams. Each row is cut into blocks of 32 bytes, and the last is filled up with zeros.
 * Four-bit types count as bytes. */
typedef struct ascsim_nd2nz {
    uint32_t matrices, rows, columns;
    uint64_t src_matrix_stride, src_stride;    /* in elements; `src_stride` is srcDValue */
    uint32_t dst_block_stride, dst_row_stride; /* in blocks: dstNzC0Stride and dstNzNStride */
    uint32_t dst_matrix_stride;                /* in elements */
    bool small_c0;                             /* rows have 4 elements, and lie back to back */
} ascsim_nd2nz;

/* In ND2NZ's source a row is contiguous; in DN2NZ's, a column is. */
void ascsim_nd_to_nz(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, const ascsim_nd2nz *layout);
void ascsim_dn_to_nz(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, const ascsim_nd2nz *layout);

/* Nz2NdParamsFull. The source holds strips of 16 columns. */
typedef struct ascsim_nz2nd {
    uint32_t matrices, rows, columns;
    uint32_t src_matrix_stride;                 /* in units of 256 elements */
    uint32_t src_strip_stride;                  /* in units of 16 elements */
    uint32_t dst_row_stride, dst_matrix_stride; /* in elements */
} ascsim_nz2nd;

void ascsim_nz_to_nd(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, const ascsim_nz2nd *layout);

enum {
    ASCSIM_SLICE_DIMS = 8,
    ASCSIM_NDDMA_DIMS = 5,
    ASCSIM_NDDMA_OWN_PADS = 0xFFFF
};

/* SliceInfo, in one dimension of `size` elements: from `first` to `last`, pieces with `gap` elements between
 * them. A piece is `blocks` blocks of 32 bytes in dimension 0, the innermost, and one element in the rest. */
typedef struct ascsim_slice {
    uint32_t first, last, gap, blocks, size;
} ascsim_slice;

/* One entry for each dimension. `shape`, unless it is NULL, gives the sizes if the first slice's is 0. */
typedef struct ascsim_slices {
    const ascsim_slice *slices;
    const uint32_t *shape;
} ascsim_slices;

void ascsim_copy_slice(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_slices dst_slices,
                       ascsim_slices src_slices, uint32_t dims);

/* NdDmaParams and NdDmaConfig. Dimension 0 is the innermost, and all is in elements. */
typedef struct ascsim_nddma {
    uint32_t dims;
    uint64_t src_stride[ASCSIM_NDDMA_DIMS];
    uint32_t dst_stride[ASCSIM_NDDMA_DIMS], size[ASCSIM_NDDMA_DIMS];
    uint8_t left[ASCSIM_NDDMA_DIMS], right[ASCSIM_NDDMA_DIMS];
    uint32_t all_left, all_right; /* replace `left` and `right`, unless they are ASCSIM_NDDMA_OWN_PADS */
    bool nearest;                 /* pad with the element at the edge, and not with `pad_bits` */
    uint64_t pad_bits;
} ascsim_nddma;

void ascsim_copy_nddma(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, const ascsim_nddma *layout);

/* NdDmaDci. The cache that it clears is not simulated, so it only asks the profile. */
void ascsim_nddma_invalidate(ascsim_site at);

ASCSIM_END_API

#endif
