/* Packing for Mmad. Every input type is widened to slots of 32 bits, each a float or a pair of int16, so that
 * one microkernel serves all. */
#ifndef BACKEND_CPU_SIMD_MMAD_PACK_H
#define BACKEND_CPU_SIMD_MMAD_PACK_H

#include "backend/cpu/simd/cube_vectors.h"
#include "uop/kinds/mmad.h"

enum {
    /* The columns of B that the microkernel takes at once. */
    PANEL = LANES == 16 ? 32 : 16
};

typedef uint32_t __attribute__((may_alias)) slot;

/* A or B, with what it takes to widen it. */
typedef struct factor {
    const uop_mmad *op;
    const uint8_t *data, *extra; /* `extra` is the scales or the indexes */
    mmad_lines lines, scale_lines;
    ascsim_dtype dtype;
    bool sparse;
    uint32_t pieces, piece_slots; /* of one line; each piece is widened whole */
    const float *values;          /* of each bit pattern, for floats of 8 bits or fewer */
} factor;

factor SIMD(mmad_factor_of)(const uint8_t *memory, const uop_mmad *op, bool left);

/* Widens `count` rows of A, from row `first`, which starts a fractal, into rows `pitch` slots apart. */
void SIMD(mmad_pack_rows)(slot *dst, size_t pitch, const factor *a, uint32_t first, uint32_t count);

/* Widens 16 columns of B, from column `first`, into the next 16 slots of each row of a panel. */
void SIMD(mmad_pack_columns)(slot *panel, const factor *b, uint32_t first);

/* At least `slots` slots of this thread's own, aligned to a cache line, and valid until the next call. */
slot *SIMD(mmad_scratch)(size_t slots);

#endif
