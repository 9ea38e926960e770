/* What the cube instructions share. */
#ifndef ISA_CUBE_CUBE_H
#define ISA_CUBE_CUBE_H

#include "isa/isa.h"

#include <ascsim/cube.h>

/* An operand that an instruction finds for itself: one of the core's buffers, from `offset` to its end. */
static inline ascsim_tensor cube_buffer(const core *c, ascsim_space space, uint64_t offset,
                                        ascsim_dtype dtype) {
    ascsim_tensor whole = {
        c->device->memory + c->base[space], {c->profile->buffer_bytes[space]}, dtype, space, 0};
    return ascsim_tensor_skip(whole, (int64_t)offset);
}

static inline uint64_t cube_offset(const core *c, ascsim_tensor tensor) {
    return device_address(c->device, tensor.data) - c->base[tensor.space];
}

/* The MX scales of a matrix in L0A or L0B. */
static inline ascsim_tensor cube_scales_of(const core *c, ascsim_tensor matrix) {
    return cube_buffer(c, matrix.space == ASCSIM_L0A ? ASCSIM_L0A_MX : ASCSIM_L0B_MX,
                       cube_offset(c, matrix) / 16, ASCSIM_FP8_E8M0);
}

/* The indexes of a sparse matrix in L0B. No product has both these and scales, so they share a space. */
static inline ascsim_tensor cube_indexes_of(const core *c, ascsim_tensor matrix) {
    return cube_buffer(c, ASCSIM_L0B_MX, cube_offset(c, matrix) / 4, ASCSIM_UINT8);
}

static inline void cube_require_multiple(const instruction *in, const char *what, uint64_t value,
                                         uint32_t unit) {
    if (UNLIKELY(value % unit))
        isa_fault(in, RULE_PARAM_RANGE, "%s: %s is %" PRIu64 ", which is not a multiple of %u", in->name,
                  what, value, unit);
}

static inline void cube_take_unit_flag(instruction *in, uint8_t unit_flag) {
    if (UNLIKELY(unit_flag == 1 || unit_flag > 3))
        isa_fault(in, RULE_PARAM_RANGE, "%s: unitFlag is %u, but must be 0, 2 or 3", in->name, unit_flag);
    in->unit_flag = unit_flag;
}

/* Faults: this call cannot move data between these two places on any product. */
__attribute__((noreturn)) void cube_refuse_path(ascsim_site at, const char *name, ascsim_tensor dst,
                                                ascsim_tensor src);

#endif
