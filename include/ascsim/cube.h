/* The cube path: loads into L0A and L0B, matrix products, and the ways out of L0C.
 *
 * A fractal is 16 lines of 32 bytes. Its lines are rows of A in L0A, and columns of B in L0B. L0B keeps the
 * fractals of one depth together. L0A keeps those of 16 rows together (Zz) or those of one depth (Nz), as the
 * profile's cube.l0a_layout says. L0C holds groups of 16 columns, each with all its rows. */
#ifndef ASCSIM_CUBE_H
#define ASCSIM_CUBE_H

#include <ascsim/cube_load.h>
#include <ascsim/cube_store.h>

ASCSIM_BEGIN_API

/* What the product is added to. */
typedef enum ascsim_mmad_start {
    ASCSIM_FROM_ZERO,
    ASCSIM_FROM_C,
    ASCSIM_FROM_BIAS /* ascsim_mmad reads it from the start of the bias table */
} ascsim_mmad_start;

typedef enum ascsim_mmad_form {
    ASCSIM_MMAD_PLAIN,
    ASCSIM_MMAD_MX,    /* MmadMx: uses the scales that ascsim_load_mx_scales put beside A and B */
    ASCSIM_MMAD_SPARSE /* MmadWithSparse: B comes from ascsim_load_sparse, and `k` is the depth of A */
} ascsim_mmad_form;

typedef struct ascsim_mmad_params {
    uint32_t m, n, k;
    ascsim_mmad_start start;
    ascsim_mmad_form form;
    uint8_t unit_flag;
    bool k_direction_align; /* the rows of a float A are padded to 16 elements, not to 8 */
    bool disable_gemv;      /* with m of 1, A is in fractals and not one plain row */
    bool bit_mode;          /* the call is one of the BitMode overloads, which profiles list apart */
} ascsim_mmad_params;

/* Mmad: C = start + A x B. Elements beyond m, n and k are neither read nor written.
 *
 * Floats are a chain of fused multiply-adds in float, in k order, rounded at its end if C is half. Integers
 * are summed exactly and then saturate. */
void ascsim_mmad(ascsim_site at, ascsim_tensor c, ascsim_tensor a, ascsim_tensor b,
                 ascsim_mmad_params params);

/* Mmad with a bias operand, for which `params.start` is ASCSIM_FROM_BIAS. A bias in L0C stands for C itself.
 */
void ascsim_mmad_bias(ascsim_site at, ascsim_tensor c, ascsim_tensor a, ascsim_tensor b, ascsim_tensor bias,
                      ascsim_mmad_params params);

/* SetHF32Mode and SetHF32TransMode: whether Mmad first rounds float inputs to HF32, and where ties go. */
void ascsim_set_hf32(ascsim_site at, bool on);
void ascsim_set_hf32_rounding(ascsim_site at, bool ties_to_zero);

/* Whether Mmad takes 8-bit floats as hifloat8, whatever their type. */
void ascsim_set_hifloat8_mode(ascsim_site at, bool on);

/* SetMMRowMajor and SetMMColumnMajor. The order in which results appear does not change them. */
void ascsim_set_mmad_order(ascsim_site at, bool row_major);

ASCSIM_END_API

#endif
