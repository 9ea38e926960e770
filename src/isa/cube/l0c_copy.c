/* The vector pipe's copies between L0C and UB, on the products that have no Fixpipe. */
#include "isa/cube/l0c_copy.h"

#include "isa/cube/cube.h"
#include "uop/kinds/copy.h"
#include "uop/kinds/drain.h"

enum {
    MODE_MATRIX = 1,
    MODE_VECTOR = 2,
    QUANT_RELU_BIT = 47,
    STORE_SECOND_HALVES = 1,
    STORE_WHOLE_BLOCKS = 2
};

typedef enum deq_scale {
    DEQ_NONE,
    DEQ,
    VDEQ,
    DEQ8,
    VDEQ8,
    DEQ16,
    VDEQ16
} deq_scale;

static bool scale_fits(deq_scale scale, ascsim_dtype from, ascsim_dtype to) {
    bool whole = from == ASCSIM_INT32;
    switch (scale) {
    case DEQ_NONE:
        return from == to ? ascsim_dtype_bits(to) == 32 || to == ASCSIM_HALF
                          : (from == ASCSIM_FLOAT && to == ASCSIM_HALF) ||
                                (from == ASCSIM_HALF && to == ASCSIM_FLOAT);
    case DEQ:
    case VDEQ:
        return to == ASCSIM_HALF && (whole || (scale == DEQ && from == ASCSIM_HALF));
    case DEQ8:
    case VDEQ8:
        return whole && (to == ASCSIM_INT8 || to == ASCSIM_UINT8);
    default:
        return whole && (to == ASCSIM_HALF || to == ASCSIM_INT16);
    }
}

/* `address` is what GetPhyAddr gave, or an offset into UB. */
static ascsim_tensor scales_at(const instruction *in, uint64_t address, ascsim_dtype dtype) {
    ascsim_tensor scales = address < in->core->profile->buffer_bytes[ASCSIM_UB]
                               ? cube_buffer(in->core, ASCSIM_UB, address, dtype)
                               : ascsim_pointer_tensor((const void *)(uintptr_t)address, dtype);
    isa_require_place(in, "deqTensorAddr", scales, ASCSIM_UB, BLOCK_BYTES);
    return scales;
}

/* Returns the scales of each column, or else `src`. */
static ascsim_tensor lower_scale(const instruction *in, uop_drain *op, ascsim_tensor src,
                                 const ascsim_copy_enhanced *enhanced) {
    static const char *const names[] = {"DEQ_NONE", "DEQ", "VDEQ", "DEQ8", "VDEQ8", "DEQ16", "VDEQ16"};
    deq_scale scale = (deq_scale)enhanced->deq_scale;
    isa_require_range(in, "deqScale", scale, DEQ_NONE, src.space == ASCSIM_L0C ? VDEQ16 : DEQ_NONE);
    if (!scale_fits(scale, op->src.dtype, op->dst.dtype))
        isa_fault(in, RULE_UNSUPPORTED_DTYPE, "DataCopy: deqScale is %s, which does not turn %s into %s",
                  names[scale], ascsim_dtype_name(op->src.dtype), ascsim_dtype_name(op->dst.dtype));
    bool one_word = scale == DEQ8 || scale == DEQ16;
    if (enhanced->relu || (one_word && enhanced->deq_value >> QUANT_RELU_BIT & 1))
        op->relu = scale ? DRAIN_RELU_AFTER_SCALE : DRAIN_RELU;
    op->word_mask = UINT64_MAX;
    if (one_word || scale == DEQ) {
        op->scaling = DRAIN_ONE_WORD;
        op->word = one_word ? enhanced->deq_value | (uint64_t)(op->dst.dtype == ASCSIM_INT8) << QUANT_SIGN_BIT
                            : float_bits(half_to_float((uint16_t)enhanced->deq_value));
    } else if (scale) {
        op->scaling = scale == VDEQ ? DRAIN_HALF_BY_COLUMN : DRAIN_WORD_BY_COLUMN;
        return scales_at(in, enhanced->deq_tensor_address, scale == VDEQ ? ASCSIM_HALF : ASCSIM_UINT64);
    }
    return src;
}

/* A burst is one group of columns. In L0C it has `length` fractals, of which vector mode takes the first
 * rows. */
static drain_layout l0c_layout(ascsim_tensor tensor, bool matrix, int64_t length, int64_t gap) {
    int64_t size = tensor_bits(tensor) / 8, fractal = size * FRACTAL_ROWS * FRACTAL_ROWS;
    return (drain_layout){
        0,           (length + gap) * fractal, matrix ? FRACTAL_ROWS * size : fractal, size, FRACTAL_ROWS,
        tensor.dtype};
}

static drain_layout ub_layout(ascsim_tensor tensor, uint32_t rows, int64_t gap, uint8_t store_mode) {
    int64_t size = tensor_bits(tensor) / 8;
    int64_t row = size == 1 && store_mode != STORE_WHOLE_BLOCKS ? BLOCK_BYTES : FRACTAL_ROWS * size;
    return (drain_layout){
        0,           (int64_t)round_up(rows * row, BLOCK_BYTES) + gap * BLOCK_BYTES, row, size, FRACTAL_ROWS,
        tensor.dtype};
}

static void require_l0c(const instruction *in, const char *role, ascsim_tensor tensor) {
    isa_require_place(in, role, tensor, ASCSIM_L0C,
                      MAX(FRACTAL_ROWS * FRACTAL_ROWS * tensor_bits(tensor) / 8, 1));
}

void cube_copy_l0c(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_bursts bursts,
                   const ascsim_copy_enhanced *enhanced) {
    bool out = src.space == ASCSIM_L0C, matrix = enhanced->block_mode == MODE_MATRIX;
    if ((out ? dst : src).space != ASCSIM_UB)
        cube_refuse_path(at, "DataCopy", dst, src);
    instruction in;
    if (!isa_begin(&in, at, "DataCopy", out ? API_DataCopy_l0c_to_ub : API_DataCopy_ub_to_l0c,
                   ASCSIM_CORE_CUBE, ASCSIM_PIPE_V))
        return;
    isa_require_types(&in, SIGNATURE(src.dtype, dst.dtype));
    require_l0c(&in, out ? "the source" : "the destination", out ? src : dst);
    isa_require_place(&in, out ? "the destination" : "the source", out ? dst : src, ASCSIM_UB, BLOCK_BYTES);
    if (!matrix && enhanced->block_mode != MODE_VECTOR)
        isa_fault(&in, RULE_PARAM_RANGE,
                  "DataCopy with L0C: blockMode must be BLOCK_MODE_MATRIX or BLOCK_MODE_VECTOR");
    isa_require_range(&in, "blockCount", bursts.count, 0, 4095);
    isa_require_range(&in, "blockLen", bursts.length, 0, UINT16_MAX);
    isa_require_range(&in, "sidStoreMode", enhanced->sid_store_mode, 0, STORE_WHOLE_BLOCKS);
    uop_drain op = {UOP_HEAD(drain),
                    .matrices = 1,
                    .rows = bursts.length * (matrix ? FRACTAL_ROWS : 1),
                    .columns = bursts.count * FRACTAL_ROWS,
                    .round = ASCSIM_ROUND_RINT,
                    .saturate = in.core->isa.saturate && dst.dtype != ASCSIM_FLOAT};
    op.src = out ? l0c_layout(src, matrix, bursts.length, bursts.src_gap)
                 : ub_layout(src, op.rows, bursts.src_gap, 0);
    op.dst = out ? ub_layout(dst, op.rows, bursts.dst_gap, enhanced->sid_store_mode)
                 : l0c_layout(dst, matrix, bursts.length, bursts.dst_gap);
    if (tensor_bits(dst) == 8 && enhanced->sid_store_mode == STORE_SECOND_HALVES)
        op.head.address[DRAIN_DST] = BLOCK_BYTES / 2;
    ascsim_tensor scales = lower_scale(&in, &op, src, enhanced);
    ISSUE(&in, &op, dst, src, scales);
}

void ascsim_broadcast_to_l0c(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, int64_t count,
                             int64_t length, int64_t src_gap, int64_t dst_gap) {
    instruction in;
    if (!isa_begin(&in, at, "BroadCastVecToMM", API_BroadCastVecToMM, ASCSIM_CORE_CUBE, ASCSIM_PIPE_V))
        return;
    isa_require_types(&in, dst.dtype);
    if (src.dtype != dst.dtype)
        isa_fault(&in, RULE_UNSUPPORTED_DTYPE,
                  "BroadCastVecToMM: the source holds %s, but the destination %s",
                  ascsim_dtype_name(src.dtype), ascsim_dtype_name(dst.dtype));
    require_l0c(&in, "the destination", dst);
    isa_require_place(&in, "the source", src, ASCSIM_UB, BLOCK_BYTES);
    isa_require_range(&in, "blockCount", count, 1, UINT8_MAX);
    isa_require_range(&in, "blockLen", length, 1, UINT8_MAX);
    isa_require_range(&in, "srcGap", src_gap, 0, UINT8_MAX);
    isa_require_range(&in, "dstGap", dst_gap, 0, UINT8_MAX);
    int64_t row = FRACTAL_ROWS * tensor_bits(dst) / 8, fractal = FRACTAL_ROWS * row;
    uop_copy op = {UOP_HEAD(copy), .run = row};
    copy_repeat(&op, FRACTAL_ROWS, row, 0);
    copy_repeat(&op, length, fractal, row);
    copy_repeat(&op, count, (length + dst_gap) * fractal, length * row + src_gap * BLOCK_BYTES);
    ISSUE(&in, &op, dst, src);
}
