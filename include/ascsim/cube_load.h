/* Loads of whole fractals. Positions, strides and gaps count fractals of 512 bytes unless stated. */
#ifndef ASCSIM_CUBE_LOAD_H
#define ASCSIM_CUBE_LOAD_H

#include <ascsim/kernel.h>

ASCSIM_BEGIN_API

/* LoadData2DParams. */
typedef struct ascsim_load2d_params {
    uint32_t start_index, repeats, src_stride, dst_gap;
    bool transpose; /* each fractal; for 16-bit elements from L1 */
    bool backwards; /* the source steps down */
} ascsim_load2d_params;

/* Load2D: from L1 or global memory to L0A or L0B, or from global memory to L1. */
void ascsim_load2d(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_load2d_params params);

/* LoadData2DParamsV2: a block of `m_step` by `k_step` fractals. On both sides, fractals that are neighbours
 * along m are adjacent, and the strides are along k. */
typedef struct ascsim_load2d_v2_params {
    uint32_t m_start, k_start, m_step, k_step;
    int32_t src_stride;
    uint32_t dst_stride;
    bool transpose; /* the whole block; from L1 */
    bool bit_mode;  /* the call is the BitMode overload, which profiles list apart */
} ascsim_load2d_v2_params;

/* Load2Dv2: from L1 to L0A or L0B, or from global memory to L1. */
void ascsim_load2d_v2(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_load2d_v2_params params);

/* LoadData2dTransposeParams and its V2. Each repeat transposes one square: 4, 2, 1 or 2 fractals of 4-, 8-,
 * 16- or 32-bit elements. The `part` gaps lie between the fractals of a square. */
typedef struct ascsim_load_transposed_params {
    uint32_t start_index, repeats, src_stride, dst_gap, dst_part_gap, src_part_gap;
    bool backwards;
    bool v2; /* `start_index` and `src_stride` count fractals; otherwise they count squares */
} ascsim_load_transposed_params;

/* LoadDataWithTranspose, from L1. */
void ascsim_load_transposed(ascsim_site at, ascsim_tensor dst, ascsim_tensor src,
                            ascsim_load_transposed_params params);

/* The same as the vendor's C API has it. Where there is a V2, that is meant, and the last two parameters are
 * `dst_part_gap` and `src_part_gap`; elsewhere they are `backwards` and `dst_part_gap`. */
void ascsim_load_transposed_native(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, uint32_t start_index,
                                   uint32_t repeats, uint32_t src_stride, uint32_t dst_gap, uint32_t fifth,
                                   uint32_t sixth);

/* LoadDataWithSparse: fractals of B from L1, each with 128 bytes of two-bit indexes. */
void ascsim_load_sparse(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_tensor indexes,
                        uint32_t start_index, uint32_t repeats);

/* LoadData2DMxParams, in blocks of 32 bytes. Blocks that are neighbours along y (the depth) are adjacent. */
typedef struct ascsim_mx_scale_params {
    uint32_t x_start, y_start, x_step, y_step, src_stride, dst_stride;
} ascsim_mx_scale_params;

/* Loads from L1 the scales of `matrix`, which is in L0A or L0B. */
void ascsim_load_mx_scales(ascsim_site at, ascsim_tensor matrix, ascsim_tensor scales,
                           ascsim_mx_scale_params params);

/* The matrix in `space` whose scales the vendor's C API calls `address`: a sixteenth of the matrix's pointer,
 * or of its offset. */
ascsim_tensor ascsim_matrix_of_scales(ascsim_site at, ascsim_space space, uint64_t address);

/* BroadCastVecToMM: each 16 elements of UB become 16 equal rows in L0C. `length` counts 16 elements,
 * `src_gap` blocks of 32 bytes, and `dst_gap` 256 elements. */
void ascsim_broadcast_to_l0c(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, int64_t count,
                             int64_t length, int64_t src_gap, int64_t dst_gap);

ASCSIM_END_API

#endif
