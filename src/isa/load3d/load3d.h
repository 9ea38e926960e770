/* What Load3D's files share, and what its observers see. */
#ifndef ISA_LOAD3D_LOAD3D_H
#define ISA_LOAD3D_LOAD3D_H

#include "isa/isa.h"
#include "uop/kinds/img2col.h"

#include <ascsim/load3d.h>

enum {
    REPEAT_ONCE = 0x10000
};

/* The registers that a load reads. */
struct load3d_facts {
    const uop_img2col *op; /* NULL if the load moves nothing */
    ascsim_dtype dtype;
    bool set_padding;
    const load3d_register *fmatrix, *boundary;
    const load3d_register *repeat; /* NULL for v1 */
    const pad_register *padding;
};

/* Does what isSetFMatrix and isSetPadding ask for. */
void load3d_apply_setup(const instruction *in, const ascsim_load3d_setup *setup, ascsim_dtype dtype);

/* The 32 bits that repeat along a padded row of `bits`-bit data. */
static inline uint32_t pad_pattern(uint64_t register_bits, uint32_t bits) {
    return bits == 32 ? (uint32_t)register_bits : (uint32_t)(register_bits & 0xFFFF) * 0x10001u;
}

/* Whether the tile has an element in the pad ring. */
bool load3d_emits_padding(const uop_img2col *op);

/* The profile field that decides what a typed write of this value stores, or NULL if none does. */
const char *pad_field_for(ascsim_dtype dtype);

/* The steps that v1 and v2 share. */
bool load3d_begin(instruction *in, ascsim_site at, const char *name, api_id api, ascsim_tensor dst,
                  ascsim_tensor src);
load3d_facts load3d_registers(const instruction *in, ascsim_dtype dtype, bool second);
void load3d_geometry(const instruction *in, uop_img2col *op, const load3d_facts *facts,
                     const ascsim_window *window);
void load3d_finish(const instruction *in, uop_img2col *op, load3d_facts *facts, ascsim_tensor dst,
                   ascsim_tensor src, uint32_t boundary_unit);

#endif
