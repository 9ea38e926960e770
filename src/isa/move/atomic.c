/* The atomic mode, and the stores that obey it. */
#include "isa/move/move.h"
#include "uop/kinds/accumulate.h"

enum {
    CONFIG_TYPE_BITS = 3
};

/* ATOMIC_NONE keeps the operation. */
static void set_mode(ascsim_site at, const char *name, api_id api, atomic_op op, ascsim_dtype dtype) {
    instruction in;
    if (!isa_begin(&in, at, name, api, ASCSIM_CORE_BOTH, ASCSIM_PIPE_S))
        return;
    isa_require_types(&in, dtype);
    if (dtype != ASCSIM_HALF && dtype != ASCSIM_BFLOAT16 && dtype != ASCSIM_FLOAT && dtype != ASCSIM_INT8 &&
        dtype != ASCSIM_INT16 && dtype != ASCSIM_INT32)
        isa_refuse_types(&in, api, dtype);
    atomic_register *mode = &in.core->isa.move.atomic;
    *mode = (atomic_register){op ? op : mode->op ? mode->op : ATOMIC_ADD, dtype, written_by(&in)};
}

void ascsim_set_atomic_add(ascsim_site at, ascsim_dtype dtype) {
    set_mode(at, "SetAtomicAdd", API_SetAtomicAdd, ATOMIC_ADD, dtype);
}

void ascsim_set_atomic_max(ascsim_site at, ascsim_dtype dtype) {
    set_mode(at, "SetAtomicMax", API_SetAtomicMax, ATOMIC_MAX, dtype);
}

void ascsim_set_atomic_min(ascsim_site at, ascsim_dtype dtype) {
    set_mode(at, "SetAtomicMin", API_SetAtomicMin, ATOMIC_MIN, dtype);
}

void ascsim_set_atomic_type(ascsim_site at, ascsim_dtype dtype) {
    set_mode(at, "SetAtomicType", API_SetAtomicType, ATOMIC_NONE, dtype);
}

void ascsim_set_atomic_none(ascsim_site at) {
    instruction in;
    if (isa_begin(&in, at, "DisableDmaAtomic", API_DisableDmaAtomic, ASCSIM_CORE_BOTH, ASCSIM_PIPE_S))
        in.core->isa.move.atomic.dtype = ASCSIM_NO_TYPE;
}

void ascsim_set_store_atomic_config(ascsim_site at, uint32_t type, uint32_t op) {
    instruction in;
    if (!isa_begin(&in, at, "SetStoreAtomicConfig", API_SetStoreAtomicConfig, ASCSIM_CORE_BOTH,
                   ASCSIM_PIPE_S))
        return;
    isa_require_range(&in, "type", type, 0, 6);
    isa_require_range(&in, "op", op, 0, 0);
    in.core->isa.move.store_atomic_config = type | op << CONFIG_TYPE_BITS;
}

uint64_t ascsim_get_store_atomic_config(ascsim_site at) {
    instruction in;
    isa_begin(&in, at, "GetStoreAtomicConfig", API_GetStoreAtomicConfig, ASCSIM_CORE_BOTH, ASCSIM_PIPE_S);
    return in.core->isa.move.store_atomic_config;
}

/* Integers of one width add alike, whatever their sign. */
static bool mode_fits(const atomic_register *mode, ascsim_tensor dst) {
    return mode->dtype == dst.dtype ||
           (ascsim_dtype_is_integer(mode->dtype) && ascsim_dtype_is_integer((ascsim_dtype)dst.dtype) &&
            ascsim_dtype_bits(mode->dtype) == tensor_bits(dst));
}

uint32_t move_atomic_op(const instruction *in, uop *op, ascsim_tensor dst) {
    const atomic_register *mode = &in->core->isa.move.atomic;
    if (dst.space != ASCSIM_GM || !mode->dtype)
        return ATOMIC_NONE;
    move_warn_if_stale(in, mode->origin, "atomic mode");
    if (!mode_fits(mode, dst))
        isa_fault(in, RULE_UNSUPPORTED_DTYPE, "%s stores %s, but the atomic mode is set for %s", in->name,
                  ascsim_dtype_name((ascsim_dtype)dst.dtype), ascsim_dtype_name(mode->dtype));
    op->flags |= UOP_ATOMIC;
    return mode->op;
}

void move_accumulate(const transfer *t, const uop_copy *op) {
    const instruction *in = &t->in;
    const atomic_register *mode = &in->core->isa.move.atomic;
    move_warn_if_stale(in, mode->origin, "atomic mode");
    if (!mode_fits(mode, t->dst) && t->dst.dtype != ASCSIM_UINT8)
        finding_note(report(in->core, RULE_STALE_STATE, in->site,
                            "%s stores %s, but the atomic mode combines the bytes as %s", in->name,
                            ascsim_dtype_name((ascsim_dtype)t->dst.dtype), ascsim_dtype_name(mode->dtype)),
                     mode->origin.site, "the mode was set here");
    uint64_t places = ((uintptr_t)t->dst.data + op->head.address[0]) | op->head.address[1] | op->run |
                      any_stride_bits(&op->loops, op->dst_stride) |
                      any_stride_bits(&op->loops, op->src_stride);
    if (aligned_word(places) < ascsim_dtype_bits(mode->dtype) / 8)
        isa_fault(in, RULE_MISALIGNED, "%s: an atomic store needs whole, aligned elements of %s", in->name,
                  ascsim_dtype_name(mode->dtype));
    uop_accumulate sum = {op->head, op->run, op->loops, .op = mode->op, .dtype = mode->dtype};
    sum.head.kind = UOP_accumulate;
    sum.head.size = sizeof sum;
    sum.head.flags |= UOP_ATOMIC;
    memcpy(sum.dst_stride, op->dst_stride, sizeof sum.dst_stride);
    memcpy(sum.src_stride, op->src_stride, sizeof sum.src_stride);
    ISSUE(in, &sum, t->dst, t->src);
}
