#include "backend/opencl/routine.h"

#include "backend/opencl/kernels/task.h"
#include "uop_kind_headers.h"

enum {
    GPU_LANES = 128,
    CPU_LANES = 4,
    PLAIN_SLICE_BYTES = 2048,
    TUNED_SLICE_BYTES = 8192,
    MAX_TUNED_BYTES = 1 << 30
};

#define KIND(name) #name,
static const char *const kind_names[] = {UOP_KINDS(KIND)};
#undef KIND

static const struct tuned_routine {
    uop_kind kind;
    const char *definitions;
} tuned[] = {
#define TUNED(name, kind, definitions) {UOP_##kind, definitions},
    TUNED_ROUTINES(TUNED)
#undef TUNED
};

static bool aligned(const uop *op, int operand, uint64_t other_bits, uint64_t alignment) {
    return (op->address[operand] | other_bits) % alignment == 0;
}

static bool in_whole_pixels(const uop_img2col *op) {
    const img2col_axis *k = &op->k;
    uint32_t pieces = k->piece < k->extent ? k->piece | k->step : 0;
    return !op->wrap && !op->remainder &&
           (k->start | k->extent | k->stored | k->size | pieces) * op->bits % 256 == 0 &&
           aligned(&op->head, 0, op->row_stride | op->column_stride, 32) && aligned(&op->head, 1, 0, 32) &&
           op->bits <= 32;
}

static uint32_t fractal_transpose_routine(const uop_fractal_transpose *op) {
    bool suits = op->bits == 16 && aligned(&op->head, 0, op->dst_stride[0] | op->dst_stride[1], 16) &&
                 aligned(&op->head, 1, op->src_stride[0] | op->src_stride[1], 4);
    return suits ? ROUTINE_transpose16 : UOP_fractal_transpose;
}

static uint64_t product_tiles(const uop_mmad *op, bool wide) {
    return ceil_div(wide ? op->n : op->m, PRODUCT_LONG_SIDE) *
           ceil_div(wide ? op->m : op->n, PRODUCT_SHORT_SIDE);
}

static uint32_t mmad_routine(const uop_mmad *op) {
    const uint64_t *address = op->head.address;
    uint64_t others =
        address[MMAD_A] | address[MMAD_B] | (op->start == MMAD_FROM_BIAS ? address[MMAD_BIAS] : 0);
    if (op->form != MMAD_PLAIN || !aligned(&op->head, MMAD_C, others, 32))
        return UOP_mmad;
    if (op->c_type == ASCSIM_INT32)
        return op->a_type == ASCSIM_INT4 ? UOP_mmad : ROUTINE_product8;
    if (op->a_type != op->b_type)
        return UOP_mmad;
    if (op->a_type == ASCSIM_HALF || op->a_type == ASCSIM_BFLOAT16)
        return product_tiles(op, true) < product_tiles(op, false) ? ROUTINE_wide_product16
                                                                  : ROUTINE_product16;
    return op->a_type == ASCSIM_FLOAT ? ROUTINE_product32 : UOP_mmad;
}

static uint32_t map_routine_of(uint8_t type, uint8_t result) {
#define MATCH(unused, from, to)                                                                              \
    if (type == ASCSIM_##from && result == ASCSIM_##to)                                                      \
        return ROUTINE_map_##from##_##to;
    MAP_TYPES(MATCH, )
#undef MATCH
    return UOP_map;
}

static uint32_t map_routine(const uop_map *op) {
    uint32_t routine = map_routine_of(op->rule.type, op->rule.result);
    if (routine == UOP_map || !op->active.full || op->active.tail % 4 || op->operand[0].form != MAP_VECTOR)
        return UOP_map;
    uint32_t type_bits = ascsim_dtype_bits(op->rule.type), result_bits = ascsim_dtype_bits(op->rule.result);
    for (int i = 0; i < MAP_OPERANDS; i++) {
        const map_operand *operand = &op->operand[i];
        uint32_t bits = i == 1 || i == 2 ? type_bits : result_bits;
        if (operand->form == MAP_ABSENT || (operand->form == MAP_SCALAR && operand->bits == bits))
            continue;
        if (operand->form != MAP_VECTOR || operand->bits != bits ||
            !steps_are_dense(&op->active, operand->steps, bits) || !aligned(&op->head, i, 0, 16))
            return UOP_map;
    }
    return routine;
}

/* The tuned routine relies on the first element of each repeat being active. */
static uint32_t reduce_routine(const uop_reduce *op) {
    uint32_t repeats = lanes_repeats(&op->active);
    bool has_total = op->join == JOIN_NONE ? op->sets_register : op->join != JOIN_BY_LANE;
    bool suits = has_total && op->group == op->active.per_repeat && op->active.mask[0] & 1 && repeats > 1 &&
                 repeats <= REDUCE_REPEATS;
    return suits ? ROUTINE_total : UOP_reduce;
}

static uint32_t best_routine(const uop *op) {
    switch (op->kind) {
    case UOP_copy:
        return ROUTINE_copy;
    case UOP_fill:
        return ROUTINE_fill;
    case UOP_img2col:
        return in_whole_pixels((const uop_img2col *)op) ? ROUTINE_pixels : UOP_img2col;
    case UOP_fractal_transpose:
        return fractal_transpose_routine((const uop_fractal_transpose *)op);
    case UOP_map:
        return map_routine((const uop_map *)op);
    case UOP_reduce:
        return reduce_routine((const uop_reduce *)op);
    case UOP_mmad:
        return mmad_routine((const uop_mmad *)op);
    default:
        return op->kind;
    }
}

static bool is_product(uint32_t routine) {
    return routine >= UOP_KIND_COUNT && tuned[routine - UOP_KIND_COUNT].kind == UOP_mmad;
}

routine_choice routine_choose(const uop *op, uint64_t bytes) {
    if (op->flags & UOP_SERIAL)
        return (routine_choice){op->kind, 1};
    uint32_t routine = bytes <= MAX_TUNED_BYTES ? best_routine(op) : op->kind;
    uint64_t slices =
        routine == op->kind ? ceil_div(bytes, PLAIN_SLICE_BYTES) : ceil_div(bytes, TUNED_SLICE_BYTES);
    if (routine == ROUTINE_total)
        slices = 1;
    if (is_product(routine))
        slices = product_tiles((const uop_mmad *)op, routine == ROUTINE_wide_product16);
    return (routine_choice){(uint16_t)routine, (uint16_t)MIN(slices, MAX_SLICES)};
}

bool routine_continues(uint32_t routine, const uop *previous, const uop *next) {
    const uop_mmad *a = (const uop_mmad *)previous, *b = (const uop_mmad *)next;
    return is_product(routine) && b->start == MMAD_FROM_C &&
           previous->address[MMAD_C] == next->address[MMAD_C] && a->m == b->m && a->n == b->n &&
           a->c_stride == b->c_stride && a->c_type == b->c_type;
}

size_t routine_lanes(const processor *p, uint32_t routine) {
    return is_product(routine) ? PRODUCT_LANES : p->is_cpu ? CPU_LANES : GPU_LANES;
}

char *routine_text(const processor *p, uint32_t routine) {
    const struct tuned_routine *t = routine < UOP_KIND_COUNT ? NULL : &tuned[routine - UOP_KIND_COUNT];
    const char *kind = kind_names[t ? t->kind : routine];
    return text_format(
        "#define ON_CPU %d\n#define LANES %zu\n#define RECORD uop_%s\n#define PLAIN_RUN %s_run\n%s\n"
        "#include \"uop/kinds/%s.h\"\n#include \"backend/opencl/kernels/%s.cl\"\n",
        p->is_cpu, routine_lanes(p, routine), kind, kind, t ? t->definitions : "", kind, t ? kind : "plain");
}
