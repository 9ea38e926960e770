/* The img2col matrix, a piece at a time. For each tile of the output, the input under it goes to L1 as a
 * patch: a small feature map with a pad ring of its own. Load3D unfolds that into L0A. */
#ifndef OPS_UNFOLD_H
#define OPS_UNFOLD_H

#include "cube.h"

typedef struct unfolding {
    ascsim_img2col_params p;
    const void *x;
    uint32_t out_height, out_width, planes;
    uint32_t rows, columns; /* of a tile: whole rows of the output, or a part of one */
    ascsim_window window;   /* the whole filter or, if that is too large for a load, one tap of it */
    uint32_t planes_in_l1;  /* at a time */
    bool v1, with_stride;
} unfolding;

/* Chooses the tiles of `u->p`, and makes `plan->m` their height. Fails if the product has no such Load3D. */
bool unfold_plan(unfolding *u, cube_plan *plan, const ascsim_profile *profile, const char *name,
                 ascsim_error *error);

/* Sets the registers that every load reads. */
void unfold_start(const unfolding *u);

typedef struct pixel_tile {
    int64_t image, y, x;
    uint32_t rows, columns;
} pixel_tile;

int64_t unfold_tile_count(const unfolding *u);
pixel_tile unfold_tile(const unfolding *u, int64_t index);

/* It gives `depth` blocks of each of the tile's rows in the matrix, from block `start` on. */
typedef struct patch {
    pixel_tile tile;
    ascsim_tensor map; /* to be freed to the a1 queue */
    ascsim_fmatrix shape;
    uint32_t planes, depth;
    int64_t start;
} patch;

/* The blocks in a row of the matrix. */
int64_t unfold_depth(const unfolding *u);

/* `start` is 0, or where the patch before ends. */
patch unfold_load_patch(cube_core *core, const unfolding *u, pixel_tile tile, int64_t start);

/* Puts `depth` of the patch's blocks, from `first` on, into the a2 queue. */
void unfold_blocks(cube_core *core, const unfolding *u, const patch *from, uint32_t first, uint32_t depth);

#endif
