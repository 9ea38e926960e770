/* The less common operands of a map, and the instructions that only move or make elements. */
#include "isa/vector/map.h"
#include "isa/sync/pipes.h"
#include "uop/kinds/fill.h"

void refuse_mixed_types(const instruction *in, ascsim_dtype first, ascsim_dtype second) {
    isa_fault(in, RULE_UNSUPPORTED_DTYPE, "%s needs operands of one type, but is given %s and %s", in->name,
              ascsim_dtype_name(first), ascsim_dtype_name(second));
}

void map_strided(map_builder *b, map_slot slot, ascsim_tensor tensor, int index) {
    uint32_t bits = tensor_bits(tensor);
    map_place(b, slot, tensor, MAP_VECTOR, bits,
              walk_steps(b->in, b->walk, index, &b->op.active, bits, b->limits.block, b->limits.repeat));
}

void map_point(map_builder *b, map_slot slot, ascsim_tensor tensor) {
    uint32_t bits = tensor_bits(tensor);
    isa_require_place(b->in, "the scalar", tensor, ASCSIM_UB, MAX(bits / 8, 1));
    map_place(b, slot, tensor, MAP_POINT, bits, (vector_steps){BLOCK_BYTES, 0});
}

void map_vector_and_scalar(map_builder *b, ascsim_tensor src, const ascsim_scalar *scalar) {
    map_slot slot = scalar->comes_first ? SLOT_X : SLOT_Y;
    require_same_type(b->in, src.dtype, scalar->is_point ? scalar->point.dtype : scalar->value.dtype);
    map_vector(b, scalar->comes_first ? SLOT_Y : SLOT_X, src, 1);
    if (scalar->is_point)
        map_point(b, slot, scalar->point);
    else
        map_constant(b, slot, scalar->value);
}

void vector_peek(const instruction *in, const uint8_t *place, void *host, uint32_t bytes) {
    core *c = in->core;
    while (UNLIKELY(c->isa.sync.held_pipes >> ASCSIM_PIPE_V & 1))
        pipes_stall(c, in->site,
                    "ascsim needs the values of this call's operands here, so it waits for the vector pipe");
    c->device->backend->read(c->device->backend, c, device_address(c->device, place), host, bytes);
}

void map_read_back(const instruction *in, const char *role, ascsim_tensor tensor, uint32_t alignment,
                   void *host, uint32_t bytes) {
    isa_require_place(in, role, tensor, ASCSIM_UB, alignment);
    map_builder b;
    map_prepare(&b, in, NULL, BINARY_STRIDES, (element_rule){ELEMENT_MOVE, ASCSIM_UINT8, ASCSIM_UINT8});
    lanes_of_count(&b.op.active, bytes, REPEAT_BYTES);
    map_place(&b, SLOT_X, tensor, MAP_VECTOR, 8, (vector_steps){BLOCK_BYTES, REPEAT_BYTES});
    isa_issue(in, &b.op.head, b.tensors, MAP_OPERANDS);
    vector_peek(in, tensor.data, host, bytes);
}

void map_store_word(const instruction *in, ascsim_tensor place, uint64_t word) {
    uop_fill op = {UOP_HEAD(fill), .run = sizeof word, .pattern = word};
    ISSUE(in, &op, place);
}

static ascsim_tensor in_whole_bytes(ascsim_tensor tensor) {
    return tensor_bits(tensor) == 4 ? ascsim_tensor_as(tensor, ASCSIM_UINT8) : tensor;
}

void map_copy(const instruction *in, ascsim_tensor dst, ascsim_tensor src, const ascsim_walk *walk,
              int64_t max_block_stride, int64_t max_repeat_stride) {
    require_meaning(in, dst.dtype, ALL_TYPES);
    require_same_type(in, dst.dtype, src.dtype);
    dst = in_whole_bytes(dst);
    src = in_whole_bytes(src);
    map_builder b;
    bool by_rows = in->core->isa.vector.counter_mode && !walk_is_count(walk);
    if (!map_start(&b, in, walk, (stride_limits){max_block_stride, max_repeat_stride},
                   (element_rule){ELEMENT_MOVE, src.dtype, src.dtype}))
        return;
    map_vector(&b, SLOT_DST, dst, 0);
    map_vector(&b, SLOT_X, src, 1);
    if (!by_rows) {
        map_issue(&b);
        return;
    }
    isa_require_range(in, "repeatTime", walk->repeats, 0, MAX_REPEATS);
    b.op.dense = 0;
    for (int64_t row = 0; row < walk->repeats; row++) {
        for (int slot = SLOT_DST; slot <= SLOT_X; slot++) {
            int64_t stride = row ? walk->strides[slot].repeat : 0;
            isa_require_range(in, "a repeat stride", stride, 0, max_repeat_stride);
            b.op.operand[slot].steps.repeat = b.op.operand[slot].steps.block * REPEAT_BLOCKS;
            b.op.head.address[slot] = (uint64_t)(row * stride * BLOCK_BYTES);
        }
        map_issue(&b);
    }
}

/* Starts an instruction that has a destination and no vector source. */
static bool start_maker(map_builder *b, instruction *in, element_operation operation, ascsim_tensor dst,
                        ascsim_dtype source, const ascsim_walk *walk) {
    require_meaning(in, dst.dtype, operation == ELEMENT_INDEX ? NUMBER_TYPES : ALL_TYPES);
    isa_require_types(in, dst.dtype);
    require_same_type(in, dst.dtype, source);
    walk_require_form(in, walk, dst.dtype);
    dst = in_whole_bytes(dst);
    if (!map_start(b, in, walk, UNARY_STRIDES(walk), (element_rule){operation, dst.dtype, dst.dtype}))
        return false;
    map_vector(b, SLOT_DST, dst, 0);
    return true;
}

void ascsim_duplicate(ascsim_site at, ascsim_tensor dst, ascsim_value scalar, const ascsim_walk *walk) {
    instruction in;
    map_builder b;
    if (!isa_begin(&in, at, "Duplicate", API_Duplicate, ASCSIM_CORE_VECTOR, ASCSIM_PIPE_V) ||
        !start_maker(&b, &in, ELEMENT_MOVE, dst, scalar.dtype, walk))
        return;
    map_constant(&b, SLOT_X, (ascsim_value){b.op.rule.type, scalar.bits});
    map_issue(&b);
}

void ascsim_duplicate_first(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, const ascsim_walk *walk) {
    instruction in;
    map_builder b;
    if (!isa_begin(&in, at, "Duplicate", API_Duplicate_tensor, ASCSIM_CORE_VECTOR, ASCSIM_PIPE_V))
        return;
    in.api = API_Duplicate;
    if (!start_maker(&b, &in, ELEMENT_MOVE, dst, src.dtype, walk))
        return;
    map_point(&b, SLOT_X, in_whole_bytes(src));
    b.may_feed = 1u << SLOT_X;
    map_issue(&b);
}

void ascsim_create_index(ascsim_site at, ascsim_tensor dst, ascsim_value first, const ascsim_walk *walk) {
    instruction in;
    map_builder b;
    if (!isa_begin(&in, at, "CreateVecIndex", API_CreateVecIndex, ASCSIM_CORE_VECTOR, ASCSIM_PIPE_V) ||
        !start_maker(&b, &in, ELEMENT_INDEX, dst, first.dtype, walk))
        return;
    map_constant(&b, SLOT_X, first);
    b.op.operand[SLOT_Y] = (map_operand){.form = MAP_POSITION, .bits = 32};
    map_issue(&b);
}
