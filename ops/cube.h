/* What the cube operators share on a core: the queues, the right operand's way in, and the result's way out.
 * Depths count blocks of 32 bytes. */
#ifndef OPS_CUBE_H
#define OPS_CUBE_H

#include "host.h"

/* The largest tile, and what the product offers. */
typedef struct cube_plan {
    ascsim_dtype dtype, accumulator;
    uint32_t m, n, depth;
    uint32_t a1_bytes; /* of each of the left operand's two buffers in L1 */
    bool has_fixpipe, has_l1_copy, l0a_is_nz;
} cube_plan;

/* Fails if the product has no Mmad for the type. */
bool cube_plan_start(cube_plan *plan, const ascsim_profile *profile, const char *name, ascsim_dtype dtype,
                     uint64_t m, uint32_t n, ascsim_error *error);

/* Chooses the depth, once `m` is final. */
void cube_plan_depth(cube_plan *plan, const ascsim_profile *profile, uint64_t total_depth);

typedef struct cube_core {
    const cube_plan *plan;
    ascsim_pool tpipe;
    ascsim_queue a1, b1, a2, b2, co1, co2;
} cube_core;

void cube_open(cube_core *core, const cube_plan *plan);
void cube_close(cube_core *core);

/* Copies `count` runs of `blocks` blocks, `src_stride` blocks apart in global memory, back to back into L1.
 */
void cube_copy_in(const cube_core *core, ascsim_tensor dst, ascsim_tensor src, uint32_t count,
                  uint32_t blocks, uint64_t src_stride);

/* Adds to `c` the product of the tile in the a2 queue and `n` columns of `b`, which is
 * [depth][b_columns][C0]. */
void cube_multiply(cube_core *core, ascsim_tensor c, ascsim_tensor b, uint32_t b_columns, uint32_t m,
                   uint32_t n, uint32_t depth, bool first);

/* Without a Fixpipe: copies `c` to a new tensor of the co2 queue, as [n/16][m rounded up to 16][16]. */
ascsim_tensor cube_to_ub(cube_core *core, ascsim_tensor c, uint32_t m, uint32_t n);

/* Stores `c`, from the co1 queue, into `dst`, which is [n/16][dst_rows][16], and frees it. */
void cube_store(cube_core *core, ascsim_tensor dst, uint64_t dst_rows, ascsim_tensor c, uint32_t m,
                uint32_t n);

#endif
