/* Data movement between global memory, UB and L1, with its padding.
 *
 * The operands' spaces choose the path. A store to global memory obeys the atomic mode. Fields are wider than
 * the device's, so that a value which would not fit is reported and not narrowed. */
#ifndef ASCSIM_MOVE_H
#define ASCSIM_MOVE_H

#include <ascsim/kernel.h>
#include <ascsim/move_atomic.h>
#include <ascsim/move_image.h>
#include <ascsim/move_layout.h>

ASCSIM_BEGIN_API

/* DataCopyParams: `count` bursts of `length` blocks of 32 bytes, with gaps in the same unit. Towards the bias
 * table and the fixpipe buffer, `length` and `dst_gap` count that buffer's own units. */
typedef struct ascsim_bursts {
    uint32_t count, length, src_gap, dst_gap;
} ascsim_bursts;

/* DataCopyEnhancedParams. Only copies into or out of L0C read it. */
typedef struct ascsim_copy_enhanced {
    uint8_t block_mode, deq_scale, sid_store_mode, pad_mode; /* numbered as BlockMode, DeqScale and pad_t */
    bool relu;
    uint64_t deq_value, pad_value, deq_tensor_address;
} ascsim_copy_enhanced;

/* DataCopy of `elements` elements. As on the device, the length is rounded down to 32 bytes. */
void ascsim_data_copy(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, uint64_t elements);

/* DataCopy with DataCopyParams. The bias table takes half and bfloat16 as float. */
void ascsim_data_copy_bursts(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_bursts bursts);
void ascsim_data_copy_enhanced(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_bursts bursts,
                               const ascsim_copy_enhanced *enhanced);

/* DataCopyL1ToUB: writes at `dst`'s offset in the UB of the block's vector core `sub_block`. */
void ascsim_l1_to_ub(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, uint64_t elements,
                     uint32_t sub_block);
void ascsim_l1_to_ub_bursts(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_bursts bursts,
                            uint32_t sub_block);

/* DataCopyExtParams: `count` bursts of `length` bytes. A gap is in bytes in global memory. On chip it is in
 * blocks of 32 bytes, and follows the burst and its padding, rounded up to a block. */
typedef struct ascsim_byte_bursts {
    uint32_t count, length;
    int64_t src_gap, dst_gap;
    bool compact;      /* PaddingMode::Compact: on chip, the bursts lie back to back */
    bool short_fields; /* they came in a DataCopyParams, whose fields have 16 bits */
} ascsim_byte_bursts;

/* DataCopyPadExtParams. */
typedef struct ascsim_copy_padding {
    bool set_value;       /* isPad: first write `bits` to the copy pad register, where they stay */
    uint32_t left, right; /* elements on each side of a burst, taken from that register */
    uint64_t bits;
} ascsim_copy_padding;

/* DataCopyPad from global memory. What rounds each burst up to 32 bytes depends on the product. */
void ascsim_load_padded(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_byte_bursts bursts,
                        ascsim_copy_padding padding);

/* DataCopyPad to global memory: writes the bursts' bytes and no others. */
void ascsim_store_unaligned(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_byte_bursts bursts);

/* DataCopyPad from UB to L1: as an unaligned store to a scratch area, then ND2NZ from there. */
void ascsim_copy_unaligned_nd2nz(ascsim_site at, ascsim_tensor dst, ascsim_tensor src,
                                 ascsim_byte_bursts bursts, const ascsim_nd2nz *layout);

/* SetPadValue: writes the copy pad register of a vector core. */
void ascsim_set_copy_pad_value(ascsim_site at, ascsim_value value);

/* Loop mode repeats each DataCopy and DataCopyPad on one path under two more loops, the inner one first.
 * Sizes of 1 turn it off. Strides are in bytes. */
typedef enum ascsim_loop_path {
    ASCSIM_LOOP_UB_TO_GM,
    ASCSIM_LOOP_GM_TO_UB,
    ASCSIM_LOOP_GM_TO_L1,
    ASCSIM_LOOP_PATH_COUNT
} ascsim_loop_path;

void ascsim_set_loop_sizes(ascsim_site at, ascsim_loop_path path, uint64_t inner, uint64_t outer);
void ascsim_set_loop_strides(ascsim_site at, ascsim_loop_path path, uint32_t loop, uint64_t src_stride,
                             uint64_t dst_stride);

/* InitConstValueParams: `repeats` runs of `blocks` blocks, `gap` blocks apart. A block has 32 bytes in L1,
 * and 512 in L0A and L0B. */
typedef struct ascsim_fill_runs {
    uint32_t repeats, blocks, gap;
} ascsim_fill_runs;

/* Fill, formerly InitConstValue. It repeats the bits of `value`. */
void ascsim_fill(ascsim_site at, ascsim_tensor dst, ascsim_fill_runs runs, ascsim_value value);

/* InitGlobalMemory and InitOutput: sets `elements` elements of global memory. */
void ascsim_fill_global(ascsim_site at, ascsim_tensor dst, uint64_t elements, ascsim_value value);

ASCSIM_END_API

#endif
