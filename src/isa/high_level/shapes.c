/* The functions of the high-level API that change a shape: Broadcast, and reductions along one axis. */
#include "isa/reorder/operands.h"
#include "isa/vector/map.h"
#include "uop/kinds/copy.h"
#include "uop/kinds/reduce.h"

#include <ascsim/high_level.h>

int64_t ascsim_padded_pitch(ascsim_dtype dtype, int64_t columns) {
    uint64_t per_block = BLOCK_BYTES * 8 / MAX(ascsim_dtype_bits(dtype), 1);
    return (int64_t)(ceil_div((uint64_t)columns, per_block) * per_block);
}

static void require_alike(const instruction *in, ascsim_tensor dst, ascsim_tensor src, uint32_t types) {
    require_meaning(in, src.dtype, types);
    require_type(in, "the destination", dst, (ascsim_dtype)src.dtype);
    require_blocks(in, "the destination", dst);
    require_blocks(in, "the source", src);
}

void ascsim_broadcast_shape(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, int64_t rank, int64_t axis,
                            const uint32_t *dst_shape, const uint32_t *src_shape) {
    instruction in;
    if (!reorder_begin(&in, at, "Broadcast", API_EVERYWHERE))
        return;
    require_alike(&in, dst, src, NUMBER_TYPES | TYPE_BIT(BOOL));
    isa_require_range(&in, "dim", rank, 1, 2);
    isa_require_range(&in, "axis", axis, 0, 1);
    uop_copy op = {UOP_HEAD(copy), .run = element_bytes(src)};
    uint64_t dst_bytes = op.run, src_bytes = op.run;
    for (int64_t d = rank - 1; d >= 0; d--) {
        isa_require_range(&in, "a size in dstShape", dst_shape[d], 0,
                          in.core->profile->buffer_bytes[ASCSIM_UB]);
        if (src_shape[d] != 1 && src_shape[d] != dst_shape[d])
            isa_fault(&in, RULE_PARAM_RANGE, "Broadcast: srcShape[%d] is %u, but must be 1 or dstShape's %u",
                      (int)d, src_shape[d], dst_shape[d]);
        copy_repeat(&op, dst_shape[d], (int64_t)dst_bytes, src_shape[d] == 1 ? 0 : (int64_t)src_bytes);
        dst_bytes *= dst_shape[d];
        src_bytes *= src_shape[d];
    }
    if (rank == 2 && src_bytes > op.run && src_bytes < dst_bytes && src_shape[axis] != 1)
        isa_fault(&in, RULE_PARAM_RANGE, "Broadcast: axis is %d, but the shapes differ along the other",
                  (int)axis);
    copy_simplify(&op);
    if (tensors_overlap(dst, dst_bytes, src, src_bytes)) {
        op.head.flags = UOP_SERIAL;
        /* Each copy of a source that starts the destination leaves it as it is. */
        if (dst.data != src.data || (rank == 2 && src_shape[0] != 1 && src_bytes < dst_bytes))
            report_shared_memory(&in);
    }
    ISSUE(&in, &op, dst, src);
    mask_restore(in.core, at);
}

/* Returns false if there is nothing to do. */
static bool begin_reduction(instruction *in, ascsim_site at, ascsim_reduction reduction, ascsim_tensor dst,
                            ascsim_tensor src, ascsim_rows shape) {
    const char *name = reduction == ASCSIM_REDUCE_SUM   ? "Sum"
                       : reduction == ASCSIM_REDUCE_MAX ? "ReduceMax"
                                                        : "ReduceMin";
    if (!reorder_begin(in, at, name, API_Add))
        return false;
    int64_t most = in->core->profile->buffer_bytes[ASCSIM_UB];
    isa_require_range(in, "the reduction", reduction, ASCSIM_REDUCE_SUM, ASCSIM_REDUCE_MIN);
    isa_require_types(in, src.dtype);
    require_meaning(in, src.dtype, TYPE_BIT(HALF) | TYPE_BIT(FLOAT) | TYPE_BIT(INT32) | TYPE_BIT(UINT32));
    require_type(in, "the destination", dst, (ascsim_dtype)src.dtype);
    require_blocks(in, "the source", src);
    isa_require_range(in, "the number of rows", shape.rows, 0, most);
    isa_require_range(in, "the length of a row", shape.columns, 0, most);
    if (shape.rows > 1) {
        isa_require_range(in, "the padded length of a row", shape.pitch, shape.columns, most);
        if (shape.pitch != ascsim_padded_pitch((ascsim_dtype)src.dtype, shape.pitch))
            isa_fault(in, RULE_MISALIGNED, "%s: rows of %" PRId64 " elements are not padded to 32 bytes",
                      name, shape.pitch);
    }
    mask_restore(in->core, at);
    return shape.rows && shape.columns;
}

void ascsim_reduce_rows(ascsim_site at, ascsim_reduction reduction, ascsim_tensor dst, ascsim_tensor src,
                        ascsim_rows shape) {
    instruction in;
    if (!begin_reduction(&in, at, reduction, dst, src, shape))
        return;
    isa_require_place(&in, "the destination", dst, ASCSIM_UB, element_bytes(dst));
    uop_reduce op = {UOP_HEAD(reduce),
                     .steps = {BLOCK_BYTES, REPEAT_BYTES},
                     .group = REPEAT_BYTES / element_bytes(src),
                     .operation = reduction,
                     .dtype = src.dtype,
                     .join = JOIN_TREE,
                     .layout = RESULT_VALUE,
                     .saturate = in.core->isa.saturate && src.dtype == ASCSIM_HALF};
    lanes_of_count(&op.active, (uint32_t)shape.columns, op.group);
    for (int64_t row = 0; row < shape.rows; row++)
        ISSUE(&in, &op, ascsim_tensor_at(dst, row), ascsim_tensor_at(src, row * shape.pitch));
}

void ascsim_reduce_columns(ascsim_site at, ascsim_reduction reduction, ascsim_tensor dst, ascsim_tensor src,
                           ascsim_rows shape) {
    static const element_operation operations[] = {ELEMENT_ADD, ELEMENT_MAX, ELEMENT_MIN};
    instruction in;
    if (!begin_reduction(&in, at, reduction, dst, src, shape))
        return;
    const ascsim_walk walk = {ASCSIM_WALK_COUNT, {(uint64_t)shape.columns}};
    uint8_t flags = in.core->isa.saturate && src.dtype == ASCSIM_HALF ? FLAG_SATURATES : 0;
    for (int64_t row = 0; row < shape.rows; row++) {
        map_builder b;
        map_start(
            &b, &in, &walk, BINARY_STRIDES,
            (element_rule){row ? operations[reduction] : ELEMENT_MOVE, src.dtype, src.dtype, .flags = flags});
        map_vector(&b, SLOT_DST, dst, 0);
        map_vector(&b, SLOT_X, ascsim_tensor_at(src, row * shape.pitch), 1);
        if (row)
            map_accumulator(&b, SLOT_Y);
        map_issue(&b);
    }
}
