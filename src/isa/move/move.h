/* What the move instructions share. Each describes its bytes as a uop_copy, and hands that to move_copy or
 * move_fill. */
#ifndef ISA_MOVE_MOVE_H
#define ISA_MOVE_MOVE_H

#include "isa/isa.h"
#include "uop/kinds/copy.h"

#include <ascsim/move.h>

#include <string.h>

enum {
    MAX_BURSTS = 4095
};

#define MAX_21_BITS (((int64_t)1 << 21) - 1)
#define MAX_40_BITS (((int64_t)1 << 40) - 1)

typedef enum copy_form {
    FORM_COUNT,
    FORM_BURSTS,
    FORM_PAD,
    FORM_PAD_COMPACT,
    FORM_ND2NZ,
    FORM_DN2NZ,
    FORM_NZ2ND,
    FORM_SLICE,
    FORM_NDDMA,
    COPY_FORMS
} copy_form;

/* A copy instruction and its operands. */
typedef struct transfer {
    instruction in;
    union {
        struct {
            ascsim_tensor dst, src;
        };
        ascsim_tensor operands[2];
    };
} transfer;

bool move_begin_transfer(transfer *t, ascsim_site at, const char *name, copy_form form);

/* Starts a copy on the path between the operands' spaces, and checks their types and places. Returns false if
 * it does nothing on this core. */
static inline bool move_begin(transfer *t, ascsim_site at, const char *name, copy_form form,
                              ascsim_tensor dst, ascsim_tensor src) {
    t->dst = dst;
    t->src = src;
    return move_begin_transfer(t, at, name, form);
}

/* The bytes of an element. Four-bit types move in pairs. */
static inline int64_t element_bytes(ascsim_tensor tensor) {
    return MAX(tensor_bits(tensor) / 8, 1);
}

/* Starts a copy of `run` bytes, at these byte offsets from the operands. Filling the record in place and by
 * parts takes a fraction of the time of an initializer or a returned struct. */
static inline uop_copy *copy_start(uop_copy *op, int64_t dst_offset, int64_t src_offset, int64_t run) {
    op->head = (uop)UOP_HEAD(copy);
    op->head.address[0] = (uint64_t)dst_offset;
    op->head.address[1] = (uint64_t)src_offset;
    op->run = (uint64_t)run;
    op->loops = (uop_loops){0};
    memset(op->dst_stride, 0, sizeof op->dst_stride);
    memset(op->src_stride, 0, sizeof op->src_stride);
    return op;
}

/* A stride is out of range only if a second step uses it. */
static inline void move_require_stride(const instruction *in, const char *what, uint32_t steps,
                                       int64_t stride, int64_t low, int64_t high) {
    if (steps > 1)
        isa_require_range(in, what, stride, low, high);
}

/* Faults unless `bytes`, which the parameter `what` amounts to, is a multiple of `unit`. */
void move_require_multiple(const instruction *in, rule_id rule, const char *what, int64_t bytes,
                           int64_t unit);

/* The flags of a micro-operation that writes as `shape` does. Reports writes that surely meet. */
uint16_t move_order_writes(const instruction *in, const uop_copy *shape, bool atomic);

/* Issues the copy, simplifying it on the way. A store to global memory obeys the atomic mode. */
void move_copy(const transfer *t, uop_copy *op);

/* DataCopyParams, where the length and the destination's gap count units of `unit` bytes. */
void move_copy_bursts(const transfer *t, ascsim_bursts bursts, int64_t unit);

/* A copy of at most one loop to the bias table, described as if elements kept their width. */
void move_to_bias_table(const transfer *t, uop_copy *op);

/* Fills what `shape` would write, with one element of `bits` bits. It uses `shape` up. */
void move_fill(const instruction *in, ascsim_tensor dst, uop_copy *shape, uint64_t element, uint32_t bits);
void move_fill_undefined(const instruction *in, ascsim_tensor dst, uop_copy *shape);

/* Wraps the copy in the two loops of loop mode, if that is on for its path. */
void move_apply_loop_mode(const transfer *t, uop_copy *op);

/* Warns if the register was written, but not by the running block. */
void move_warn_if_stale(const instruction *in, register_origin origin, const char *what);

/* The atomic_op that a store to `dst` obeys, for a micro-operation that applies it to `dst`'s type by itself.
 * Unless that is ATOMIC_NONE, `op` is marked UOP_ATOMIC. */
uint32_t move_atomic_op(const instruction *in, uop *op, ascsim_tensor dst);

/* move_copy, for a store to global memory while the atomic mode is on. */
void move_accumulate(const transfer *t, const uop_copy *op);

#endif
