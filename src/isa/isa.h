/* What every instruction is made of: ask the profile, check the operands, lower to micro-operations. */
#ifndef ISA_ISA_H
#define ISA_ISA_H

#include "runtime/core.h"

#include <inttypes.h>

enum {
    BLOCK_BYTES = 32,
    FRACTAL_ROWS = 16,
    FRACTAL_BYTES = 512
};

/* The `api` of a call that every product has. */
#define API_EVERYWHERE API_COUNT

/* One call of the API. All its micro-operations share `serial`, and none of them races with another. */
struct instruction {
    core *core;
    ascsim_site site;
    const char *name; /* as users call it */
    api_id api;
    ascsim_pipe pipe;
    uint64_t serial;
    /* For the race checker: Mmad's and Fixpipe's unitFlag, and whether the hardware orders this Mmad with the
     * next one into the same place. */
    uint8_t unit_flag;
    bool self_ordering;
};

bool isa_begin_unusual(instruction *in, ascsim_core_kind unit);

/* Starts an instruction that runs on `unit` (ASCSIM_CORE_BOTH for any core). Faults if the product lacks it.
 * Returns false if it does nothing here: on the other kind of core, or as the product's no-op. */
static inline bool isa_begin(instruction *in, ascsim_site at, const char *name, api_id api,
                             ascsim_core_kind unit, ascsim_pipe pipe) {
    core *c = this_core(at);
    *in = (instruction){
        .core = c, .site = at, .name = name, .api = api, .pipe = pipe, .serial = ++c->instructions};
    if (UNLIKELY(!(c->kind & unit) ||
                 (api != API_EVERYWHERE && c->profile->apis[api].status != API_IS_LISTED)))
        return isa_begin_unusual(in, unit);
    return true;
}

/* Reports a fault at the instruction's line, and ends the core's work. */
__attribute__((noreturn)) void isa_fault(const instruction *in, rule_id rule, const char *format, ...)
    PRINTF_LIKE(3, 4);

__attribute__((noreturn)) void isa_refuse_types(const instruction *in, api_id api, uint32_t types);

/* Faults, naming the types that the product does have, unless it takes this type or SIGNATURE. */
static inline void isa_require_types(const instruction *in, uint32_t types) {
    if (UNLIKELY(!types || !api_accepts(&in->core->profile->apis[in->api], types)))
        isa_refuse_types(in, in->api, types);
}

/* `what` names the parameter as the vendor's page does. */
static inline void isa_require_range(const instruction *in, const char *what, int64_t value, int64_t low,
                                     int64_t high) {
    if (UNLIKELY(value < low || value > high))
        isa_fault(in, RULE_PARAM_RANGE, "%s: %s is %" PRId64 ", outside its range of %" PRId64 " to %" PRId64,
                  in->name, what, value, low, high);
}

__attribute__((noreturn)) void isa_refuse_place(const instruction *in, const char *role, ascsim_tensor tensor,
                                                ascsim_space space, uint32_t alignment);

/* Faults unless the operand is in `space` and starts at a multiple of `alignment`, a power of two.
 * `role` reads like "the destination". */
static inline void isa_require_place(const instruction *in, const char *role, ascsim_tensor tensor,
                                     ascsim_space space, uint32_t alignment) {
    if (UNLIKELY(tensor.space != space || ((uintptr_t)tensor.data & (alignment - 1))))
        isa_refuse_place(in, role, tensor, space, alignment);
}

/* Checks the bounds of `op`, shows it to the observers and hands it to the backend. `op->address[i]` is a
 * byte offset from `operands[i]` on entry, and again on return. A record that touches nothing is dropped. */
void isa_issue(const instruction *in, uop *op, const ascsim_tensor *operands, int count);

#define ISSUE(in, record, ...)                                                                               \
    isa_issue(in, &(record)->head, (const ascsim_tensor[]){__VA_ARGS__},                                     \
              (int)(sizeof((const ascsim_tensor[]){__VA_ARGS__}) / sizeof(ascsim_tensor)))

/* A checked access by the scalar pipe. `access` is ACCESS_READ or ACCESS_WRITE, with any SCALAR_ flags. */
void isa_scalar_access(const instruction *in, ascsim_tensor tensor, void *host, uint64_t bytes,
                       unsigned access);

/* Faults if the span leaves the operand's memory; reports it if it only leaves the tensor. */
void isa_check_bounds(const instruction *in, const ascsim_tensor *operand, uint64_t address, byte_span span,
                      unsigned access);

/* Adds to `f`, which may be NULL, where the operand's tensor came from. */
void isa_note_operand(const instruction *in, finding *f, const ascsim_tensor *operand);

static inline register_origin written_by(const instruction *in) {
    return (register_origin){in->site, in->core->runs};
}

/* Whether the running block has written the register. */
static inline bool is_fresh(const core *c, register_origin origin) {
    return origin.run == c->runs;
}

static inline uint32_t tensor_bits(ascsim_tensor tensor) {
    return ascsim_dtype_bits((ascsim_dtype)tensor.dtype);
}

#endif
