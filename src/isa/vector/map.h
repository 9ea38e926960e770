/* Lowering an element-wise instruction to a map record: start it, give it operands, issue it. */
#ifndef ISA_VECTOR_MAP_H
#define ISA_VECTOR_MAP_H

#include "isa/vector/walk.h"
#include "uop/kinds/map.h"

#include <ascsim/vector.h>

typedef enum map_slot {
    SLOT_DST,
    SLOT_X,
    SLOT_Y,
    SLOT_Z
} map_slot;

/* The largest strides that an instruction's parameters hold. */
typedef struct stride_limits {
    int64_t block, repeat;
} stride_limits;

#define BINARY_STRIDES ((stride_limits){UINT8_MAX, UINT8_MAX})
#define UNARY_STRIDES(walk)                                                                                  \
    ((stride_limits){UINT16_MAX, !walk_is_count(walk) && (walk)->long_strides ? UINT16_MAX : UINT8_MAX})

typedef struct map_builder {
    const instruction *in;
    const ascsim_walk *walk;
    stride_limits limits;
    unsigned may_feed; /* as bits, the slots that may read what an earlier repeat wrote */
    uop_map op;
    ascsim_tensor tensors[MAP_OPERANDS];
} map_builder;

/* Sets the record's head and rule, with every operand absent. The caller then fills `op.active`. */
HOT void map_prepare(map_builder *b, const instruction *in, const ascsim_walk *walk, stride_limits limits,
                     element_rule rule) {
    b->in = in;
    b->walk = walk;
    b->limits = limits;
    b->may_feed = 0;
    b->op.head = (uop)UOP_HEAD(map);
    b->op.rule = rule;
    b->op.scalar[0] = b->op.scalar[1] = b->op.dense = 0;
    for (int slot = 0; slot < MAP_OPERANDS; slot++) {
        b->op.operand[slot] = (map_operand){.form = MAP_ABSENT};
        b->tensors[slot] = (ascsim_tensor){.space = ASCSIM_UB};
    }
}

/* map_prepare, with the elements that the walk selects. Returns false if there are none. */
HOT bool map_start(map_builder *b, const instruction *in, const ascsim_walk *walk, stride_limits limits,
                   element_rule rule) {
    uint32_t widest =
        MAX(ascsim_dtype_bits((ascsim_dtype)rule.type), ascsim_dtype_bits((ascsim_dtype)rule.result));
    walk_require_form(in, walk, (ascsim_dtype)rule.type);
    map_prepare(b, in, walk, limits, rule);
    if (!walk_resolve(in, walk, MAX(widest, 8), MAX_REPEATS, &b->op.active))
        return false;
    b->op.dense = b->op.active.full ? lanes_span(&b->op.active) : 0;
    return true;
}

HOT void map_place(map_builder *b, map_slot slot, ascsim_tensor tensor, map_form form, uint32_t bits,
                   vector_steps steps) {
    b->tensors[slot] = tensor;
    b->op.operand[slot] = (map_operand){steps, (uint16_t)form, (uint16_t)bits};
    if (b->op.dense && form == MAP_VECTOR && !steps_are_dense(&b->op.active, steps, bits))
        b->op.dense = 0;
}

void map_strided(map_builder *b, map_slot slot, ascsim_tensor tensor, int index);

/* A tensor that moves by the strides at `index` of the walk. */
HOT void map_vector(map_builder *b, map_slot slot, ascsim_tensor tensor, int index) {
    static const char *const roles[] = {"the destination", "the first source", "the second source"};
    uint32_t bits = tensor_bits(tensor);
    isa_require_place(b->in, roles[index], tensor, ASCSIM_UB, BLOCK_BYTES);
    if (b->walk->form != ASCSIM_WALK_COUNT) {
        map_strided(b, slot, tensor, index);
        return;
    }
    b->tensors[slot] = tensor;
    b->op.operand[slot] =
        (map_operand){{BLOCK_BYTES, b->op.active.per_repeat * bits / 8}, MAP_VECTOR, (uint16_t)bits};
}

/* The destination again, as a source. */
static inline void map_accumulator(map_builder *b, map_slot slot) {
    b->tensors[slot] = b->tensors[SLOT_DST];
    b->op.operand[slot] = b->op.operand[SLOT_DST];
    b->may_feed |= 1u << slot;
}

static inline void map_constant(map_builder *b, map_slot slot, ascsim_value value) {
    uint32_t bits = ascsim_dtype_bits(value.dtype);
    b->op.operand[slot] = (map_operand){.form = MAP_SCALAR, .bits = (uint16_t)bits};
    b->op.scalar[0] = value.bits & low_bits(bits);
}

/* A tensor's first element. */
void map_point(map_builder *b, map_slot slot, ascsim_tensor tensor);

/* x and y of a flexible-scalar form, in the order that `scalar` asks for. */
void map_vector_and_scalar(map_builder *b, ascsim_tensor src, const ascsim_scalar *scalar);

__attribute__((noreturn)) void refuse_mixed_types(const instruction *in, ascsim_dtype first,
                                                  ascsim_dtype second);

static inline void require_same_type(const instruction *in, ascsim_dtype first, ascsim_dtype second) {
    if (UNLIKELY(first != second))
        refuse_mixed_types(in, first, second);
}

/* Sets of types, as masks of 1 << dtype. */
#define TYPE_BIT(name) (1u << ASCSIM_##name)
#define INTEGER_TYPES (2 * TYPE_BIT(UINT64) - TYPE_BIT(INT8))
#define FLOAT_TYPES (TYPE_BIT(HALF) | TYPE_BIT(BFLOAT16) | TYPE_BIT(FLOAT))
#define NUMBER_TYPES (INTEGER_TYPES | FLOAT_TYPES)
#define COMPLEX_TYPES (TYPE_BIT(COMPLEX32) | TYPE_BIT(COMPLEX64))
#define ALL_TYPES (TYPE_BIT(DTYPE_COUNT) - TYPE_BIT(BOOL))

/* A profile may list any type for a call, or none; these are the ones for which the call means something. */
static inline void require_meaning(const instruction *in, ascsim_dtype dtype, uint32_t types) {
    if (UNLIKELY(dtype >= ASCSIM_DTYPE_COUNT || !(types >> dtype & 1)))
        isa_fault(in, RULE_UNSUPPORTED_DTYPE, "%s does not take %s", in->name, ascsim_dtype_name(dtype));
}

/* Reports operands that overlap as the device forbids, and marks the record serial if its order matters. */
void map_check_overlap(map_builder *b);

/* Whether each dense source is either clear of the destination or exactly in its place. */
HOT bool map_is_simple(const map_builder *b) {
    const uop_map *op = &b->op;
    uint64_t dst_bits = op->operand[SLOT_DST].bits;
    if (!op->dense)
        return false;
#pragma GCC unroll 3
    for (int slot = SLOT_X; slot < MAP_OPERANDS; slot++) {
        uint64_t bits = op->operand[slot].bits,
                 ahead = ((uintptr_t)b->tensors[slot].data - (uintptr_t)b->tensors[SLOT_DST].data) * 8;
        if (op->operand[slot].form == MAP_POINT ||
            (op->operand[slot].form == MAP_VECTOR &&
             (ahead ? ahead < op->dense * dst_bits || -ahead < op->dense * bits : bits != dst_bits)))
            return false;
    }
    return true;
}

HOT void map_issue(map_builder *b) {
    if (!map_is_simple(b))
        map_check_overlap(b);
    isa_issue(b->in, &b->op.head, b->tensors, MAP_OPERANDS);
}

/* Reads the first bytes of a tensor in UB into the host, as the instruction's own read. */
void map_read_back(const instruction *in, const char *role, ascsim_tensor tensor, uint32_t alignment,
                   void *host, uint32_t bytes);

/* Reads bytes of UB into the host once the vector pipe has got here. No observer hears of it. */
void vector_peek(const instruction *in, const uint8_t *place, void *host, uint32_t bytes);

/* Writes 8 bytes to UB, as the instruction's own write. */
void map_store_word(const instruction *in, ascsim_tensor place, uint64_t word);

/* The whole of Copy after its start and its type check. A 4-bit type is counted in bytes. In counter mode the
 * mask is the number of elements in each repeat. */
void map_copy(const instruction *in, ascsim_tensor dst, ascsim_tensor src, const ascsim_walk *walk,
              int64_t max_block_stride, int64_t max_repeat_stride);

static inline bool ctrl_is_set(const core *c, ctrl_bit bit) {
    return c->isa.vector.ctrl >> bit & 1;
}

/* The rule flags that the control register gives to a conversion. */
uint8_t conversion_flags(const core *c, ascsim_dtype to);

/* The half that int32 results are scaled by. */
ascsim_value deq_half_scale(const instruction *in);

#endif
