/* The copies of the vendor's C API, which are the hardware's instructions as they are. Where one name takes
 * gaps on some products and pitches on others, the profile field copy.wide_fields decides. A pitch goes from
 * the start of one burst to the start of the next. */
#ifndef ASCSIM_MOVE_NATIVE_H
#define ASCSIM_MOVE_NATIVE_H

#include <ascsim/move.h>

ASCSIM_BEGIN_API

/* The forms that take a size in bytes. It is rounded down to 32, unless the path moves bytes on this product.
 */
void ascsim_native_copy(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, uint64_t bytes);

/* asc_copy_gm2ub and asc_copy_ub2gm. With narrow fields all is in blocks, and `step1` and `step2` are the
 * gaps of the source and the destination. With wide ones all is in bytes, and they are the pitches in global
 * memory and in UB. */
void ascsim_native_copy_bursts(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, uint32_t count,
                               uint32_t length, uint32_t step1, uint32_t step2);

/* asc_copy_gm2ub_align and asc_copy_ub2gm_align with gaps: DataCopyPad that leaves the pad register alone. */
void ascsim_native_copy_gaps(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_byte_bursts bursts,
                             uint32_t left, uint32_t right);

/* The `_align` copies with pitches. Bursts that lie back to back on chip are rounded up only once, at the
 * end. */
typedef struct ascsim_pitched_bursts {
    uint32_t count, length; /* `length` and the pitches are in bytes */
    uint64_t src_pitch, dst_pitch;
    uint32_t left, right; /* elements */
    bool constant_filler; /* round up with the pad register, and not with the first element */
} ascsim_pitched_bursts;

void ascsim_native_copy_pitches(ascsim_site at, ascsim_tensor dst, ascsim_tensor src,
                                const ascsim_pitched_bursts *bursts);

/* Writes the copy pad register of a core that has the buffer `space`. */
void ascsim_native_set_pad_bits(ascsim_site at, ascsim_space space, uint32_t bits);

/* asc_copy_gm2l1 and its `_pad` forms. Modes 1 to 5 spread 1, 2, 4, 8 or 16 bytes to each block, and leave
 * the rest of it undefined. Modes 6 to 8 keep 4, 8 or 16 bytes of each block. With `pitches`, the gaps of
 * `bursts` are pitches in blocks. */
void ascsim_native_copy_channels(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_bursts bursts,
                                 uint32_t mode, bool pitches);

/* The operands of asc_copy_l12bt, for DataCopy: the bias table from an offset on, and the source as the
 * instruction reads it. Unless it converts, all but bfloat16 moves as 32-bit words. */
ascsim_tensor ascsim_native_bias_table(ascsim_site at, uint64_t address);
ascsim_tensor ascsim_native_bias_source(ascsim_tensor src, bool from_half);

/* asc_copy_l12fb. With wide fields its unit is 64 bytes. */
void ascsim_native_copy_to_fixpipe(ascsim_site at, ascsim_tensor dst, ascsim_tensor src,
                                   ascsim_bursts bursts);

/* The register that describes the destination of the next ND2NZ or DN2NZ: from bit 0, 16 bits each of
 * matrices and of the strides, in blocks, between rows, between the blocks of a row, and between matrices. */
void ascsim_native_set_nz_register(ascsim_site at, uint64_t bits);

typedef struct ascsim_nz_source {
    uint32_t rows, columns;
    uint64_t pitch, matrix_pitch; /* in bytes */
    bool transposed, small_c0;
} ascsim_nz_source;

void ascsim_native_copy_to_nz(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_nz_source source);

/* NDDMA's registers. `counts` has a byte each for the left and the right padding of dimensions 1 to 4. */
void ascsim_native_set_nddma_strides(ascsim_site at, uint32_t dim, uint64_t dst_stride, uint64_t src_stride);
void ascsim_native_set_nddma_pad_counts(ascsim_site at, uint64_t counts);
void ascsim_native_set_nddma_pad_bits(ascsim_site at, uint64_t bits);

typedef struct ascsim_nddma_sizes {
    uint32_t size[ASCSIM_NDDMA_DIMS];
    uint32_t left, right; /* of dimension 0 */
    bool nearest;
} ascsim_nddma_sizes;

void ascsim_native_copy_nddma(ascsim_site at, ascsim_tensor dst, ascsim_tensor src,
                              const ascsim_nddma_sizes *sizes);

/* asc_set_store_atomic_config_v2: the same register as the first form, with its own numbers and a type of 4
 * bits. */
void ascsim_native_set_store_atomic_v2(ascsim_site at, uint32_t type, uint32_t op);

ASCSIM_END_API

#endif
