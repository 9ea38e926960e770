/* Fixpipe: from L0C to global memory, L1 or UB, with ReLU, quantisation and a change of layout.
 * Products without it use ascsim_data_copy_enhanced. */
#ifndef ASCSIM_CUBE_STORE_H
#define ASCSIM_CUBE_STORE_H

#include <ascsim/kernel.h>

ASCSIM_BEGIN_API

/* QuantMode_t: MODE(name, value, source type, result type, scales). Scales are NONE, ONE, or BY_COLUMN.
 * Int8 stands for uint8 too: bit 46 of the quantisation parameter chooses between them. */
#define ASCSIM_QUANT_MODES(MODE)                                                                             \
    MODE(NoQuant, 0, NO_TYPE, NO_TYPE, NONE)                                                                 \
    MODE(F322F16, 1, FLOAT, HALF, NONE)                                                                      \
    MODE(VQF322HIF8_PRE, 2, FLOAT, HIFLOAT8, BY_COLUMN)                                                      \
    MODE(QF322HIF8_PRE, 3, FLOAT, HIFLOAT8, ONE)                                                             \
    MODE(VQF322HIF8_PRE_HYBRID, 4, FLOAT, HIFLOAT8, BY_COLUMN)                                               \
    MODE(QF322HIF8_PRE_HYBRID, 5, FLOAT, HIFLOAT8, ONE)                                                      \
    MODE(VREQ8, 8, INT32, INT8, BY_COLUMN)                                                                   \
    MODE(REQ8, 9, INT32, INT8, ONE)                                                                          \
    MODE(VDEQF16, 10, INT32, HALF, BY_COLUMN)                                                                \
    MODE(DEQF16, 11, INT32, HALF, ONE)                                                                       \
    MODE(VQF322FP8_PRE, 12, FLOAT, FP8_E4M3FN, BY_COLUMN)                                                    \
    MODE(QF322FP8_PRE, 13, FLOAT, FP8_E4M3FN, ONE)                                                           \
    MODE(VQF322F32_PRE, 14, FLOAT, FLOAT, BY_COLUMN)                                                         \
    MODE(QF322F32_PRE, 15, FLOAT, FLOAT, ONE)                                                                \
    MODE(F322BF16, 16, FLOAT, BFLOAT16, NONE)                                                                \
    MODE(VQF322B8_PRE, 23, FLOAT, INT8, BY_COLUMN)                                                           \
    MODE(QF322B8_PRE, 24, FLOAT, INT8, ONE)                                                                  \
    MODE(VQF322F16_PRE, 31, FLOAT, HALF, BY_COLUMN)                                                          \
    MODE(QF322F16_PRE, 32, FLOAT, HALF, ONE)                                                                 \
    MODE(VQF322BF16_PRE, 33, FLOAT, BFLOAT16, BY_COLUMN)                                                     \
    MODE(QF322BF16_PRE, 34, FLOAT, BFLOAT16, ONE)                                                            \
    MODE(VQS322BF16_PRE, 35, INT32, BFLOAT16, BY_COLUMN)                                                     \
    MODE(QS322BF16_PRE, 36, INT32, BFLOAT16, ONE)

typedef enum ascsim_quant {
#define ASCSIM_MODE(name, value, ...) ASCSIM_QUANT_##name = value,
    ASCSIM_QUANT_MODES(ASCSIM_MODE)
#undef ASCSIM_MODE
} ascsim_quant;

/* In the order of CO2Layout. */
typedef enum ascsim_store_layout {
    ASCSIM_STORE_NZ, /* groups of 16 columns; of 32 for 8-bit results, and of 8 with `channel_split` */
    ASCSIM_STORE_ND, /* row by row */
    ASCSIM_STORE_DN  /* column by column */
} ascsim_store_layout;

/* In the order of ReluMode. A slope multiplies negative values, in place of any scale. */
typedef enum ascsim_relu {
    ASCSIM_RELU_NONE,
    ASCSIM_RELU_PLAIN,
    ASCSIM_RELU_ONE_SLOPE,
    ASCSIM_RELU_SLOPE_BY_COLUMN
} ascsim_relu;

typedef struct ascsim_store_params {
    uint32_t n, m;
    uint32_t src_stride; /* rows from one group of columns to the next */
    uint32_t dst_stride; /* NZ: blocks of 32 bytes between groups. ND, DN: elements between rows, columns */
    ascsim_store_layout layout;
    uint32_t quant; /* an ascsim_quant */
    uint32_t relu;  /* an ascsim_relu */
    uint8_t unit_flag;
    uint8_t dual_dst;  /* into UB: 1 shares the rows between the two vector cores, and 2 the columns */
    uint8_t sub_block; /* otherwise, whose UB */
    uint8_t
        elementwise; /* 1 adds the tensor of ascsim_set_fixpipe_addend to the result, and 2 subtracts it */
    bool clip, channel_split;
    /* An NZ `dst_stride` counts elements, as in FixpipeParamsArch3510. For ascsim_fixpipe, the profile's
     * cube.nz_stride_unit can also make it so. */
    bool stride_in_elements;
} ascsim_store_params;

/* What Fixpipe writes to the registers itself. */
typedef struct ascsim_fixpipe_setup {
    /* ND and DN: as for ascsim_set_fixpipe_matrices. */
    uint32_t matrices, src_matrix_stride, dst_matrix_stride;
    uint32_t src_row_stride; /* DN: in rows */
    uint64_t scale;          /* the quantisation parameter of a mode that has one */
    ascsim_tensor scales;    /* those of a mode that has one for each column: uint64, in L1 */
} ascsim_fixpipe_setup;

/* Fixpipe. It starts after earlier work on its pipe has finished. */
void ascsim_fixpipe(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_store_params params,
                    ascsim_fixpipe_setup setup);

/* The shape in the retired FixpipeParams: `count` groups of columns, each `length` blocks of 32 bytes in L0C.
 * `src_gap` counts fractals. With `nd`, the result has `nd_columns` columns and `dst_gap` is its row stride
 * in elements; otherwise that counts blocks. */
ascsim_store_params ascsim_store_of_bursts(ascsim_dtype result, uint32_t count, uint32_t length,
                                           uint32_t src_gap, uint32_t dst_gap, bool nd, uint32_t nd_columns);

/* DataCopy with DataCopyCO12DstParams: the same, with whatever the registers hold. */
void ascsim_data_copy_l0c(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_store_params params);

/* The same as the vendor's C API has it, which offers each path that Fixpipe does. */
void ascsim_store_l0c(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_store_params params);

/* SetFixpipeNz2ndFlag. `src_stride` is in the profile's cube.nd_stride_unit, and `dst_stride` in elements. */
void ascsim_set_fixpipe_matrices(ascsim_site at, uint64_t count, uint64_t src_stride, uint64_t dst_stride);

/* The source's row stride for DN, in rows. */
void ascsim_set_fixpipe_row_stride(ascsim_site at, uint32_t rows);

/* SetFixpipePreQuantFlag. */
void ascsim_set_fixpipe_scale(ascsim_site at, uint64_t parameter);

/* The slope of ASCSIM_RELU_ONE_SLOPE: a half or a float. */
void ascsim_set_fixpipe_slope(ascsim_site at, ascsim_value slope);

/* Where in the fixpipe buffer the slopes and the scales of each column start: offsets, or pointers. */
typedef struct ascsim_fixpipe_config {
    uint64_t slopes; /* in units of 64 bytes */
    uint64_t scales; /* in units of 128 bytes */
    bool clear_unit_flags;
} ascsim_fixpipe_config;

void ascsim_set_fixpipe_config(ascsim_site at, ascsim_fixpipe_config config);
ascsim_fixpipe_config ascsim_get_fixpipe_config(ascsim_site at);

/* SetFixPipeConfig. A tensor that is not in the fixpipe buffer, such as an empty one, stands for its start.
 */
void ascsim_set_fixpipe_tensors(ascsim_site at, ascsim_tensor slopes, ascsim_tensor scales,
                                bool clear_unit_flags);

/* SetFixPipeClipRelu: the low 16 bits are the highest result. */
void ascsim_set_fixpipe_clip(ascsim_site at, uint64_t ceiling);

/* SetFixPipeAddr: halves in L1, with `group_stride` blocks of 32 bytes between groups of 16 columns. */
void ascsim_set_fixpipe_addend(ascsim_site at, ascsim_tensor addend, uint32_t group_stride);

ASCSIM_END_API

#endif
