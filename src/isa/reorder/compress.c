/* Instructions that pack chosen elements: GatherMask, DeInterleave and ProposalExtract. */
#include "uop/kinds/compress.h"
#include "isa/reorder/operands.h"

#include <string.h>

enum {
    PATTERN_WINDOW = 8192 /* bytes of a pattern that are read at a time */
};

static uint64_t source_bytes(const uop_compress *op) {
    return lane_offset(op->steps, op->size * 8, op->rows - !op->tail, op->length - 1) + op->size;
}

/* Runs a record that lacks only its flags. Returns whether the destination may overlap the source. */
static bool issue(const instruction *in, uop_compress *op, ascsim_tensor dst, ascsim_tensor src,
                  ascsim_tensor pattern) {
    if (!op->length || !(op->rows + op->tail))
        return false;
    uint64_t bytes = op->kept * op->size;
    uint64_t pattern_bytes =
        op->period ? 0 : (uint64_t)(op->rows - !op->tail) * op->pattern_step + (op->length + 7) / 8;
    bool overlap = tensors_overlap(dst, bytes, src, source_bytes(op));
    op->overwrites_pattern = tensors_overlap(dst, bytes, pattern, pattern_bytes);
    op->head.flags = overlap || !op->period ? UOP_SERIAL : 0;
    ISSUE(in, op, dst, src, pattern);
    return overlap;
}

static void keep_periodic(uop_compress *op, uint32_t period, uint32_t phase) {
    op->period = period;
    op->phase = phase;
    op->kept =
        (uint64_t)op->rows * compress_periodic_count(op, op->length) + compress_periodic_count(op, op->tail);
}

static uint64_t count_bits(const uint8_t *bytes, uint32_t bits) {
    uint64_t count = 0, word;
    for (uint32_t done = 0; done < bits; done += 64) {
        memcpy(&word, bytes + done / 8, sizeof word);
        count += (uint64_t)__builtin_popcountll(word & low_bits(MIN(bits - done, 64)));
    }
    return count;
}

static void keep_by_pattern(const instruction *in, uop_compress *op, ascsim_tensor pattern) {
    uint8_t window[PATTERN_WINDOW + sizeof(uint64_t)];
    uint32_t rows = op->rows + (op->tail != 0);
    uint64_t start = 0, end = 0;
    for (uint32_t row = 0; row < rows; row++)
        for (uint32_t done = 0, bits; done < compress_row_length(op, row); done += bits) {
            bits = MIN(compress_row_length(op, row) - done, PATTERN_WINDOW * 8);
            uint64_t first = (uint64_t)row * op->pattern_step + done / 8, last = first + (bits + 7) / 8;
            if (first < start || last > end) {
                uint64_t all =
                    (uint64_t)(rows - 1) * op->pattern_step + (compress_row_length(op, rows - 1) + 7) / 8;
                start = first;
                end = MAX(last, MIN(all, first + PATTERN_WINDOW));
                read_control(in, pattern, start, window, end - start);
            }
            op->kept += count_bits(window + (first - start), bits);
        }
}

static ascsim_dtype pattern_type(ascsim_tensor src) {
    return tensor_bits(src) <= 8 ? ASCSIM_UINT8 : tensor_bits(src) == 16 ? ASCSIM_UINT16 : ASCSIM_UINT32;
}

/* The rows that GatherMask chooses from. */
static uop_compress gather_mask_rows(const instruction *in, ascsim_tensor dst, ascsim_tensor src,
                                     ascsim_dtype pattern, ascsim_gather_mask_params params) {
    isa_require_types(in, src.dtype ? SIGNATURE(src.dtype, pattern, dst.dtype) : 0);
    require_blocks(in, "the destination", dst);
    require_blocks(in, "the source", src);
    isa_require_range(in, "reduceMode", params.mode, ASCSIM_GATHER_REPEATS, ASCSIM_GATHER_BY_REGISTER);
    isa_require_range(in, "repeatTimes", params.repeats, 0, UINT16_MAX);
    isa_require_range(in, "src0BlockStride", params.src_strides.block, 0, UINT8_MAX);
    isa_require_range(in, "src0RepeatStride", params.src_strides.repeat, 0, UINT16_MAX);
    vector_state *masks = &in->core->isa.vector;
    bool by_register = params.mode == ASCSIM_GATHER_BY_REGISTER;
    bool counted = by_register ? masks->counter_mode : params.mode == ASCSIM_GATHER_COUNTED;
    int64_t count = by_register ? (int64_t)masks->mask[0] : params.count;
    if (!by_register) {
        leave_mask(in, 0, (uint64_t)count);
        masks->counter_mode = false;
    }
    uop_compress op = {
        UOP_HEAD(compress), .size = element_bytes(src), .rows = (uint32_t)params.repeats,
        .steps = {params.src_strides.block * BLOCK_BYTES, params.src_strides.repeat * BLOCK_BYTES}};
    op.length = REPEAT_BYTES / op.size;
    if (!counted)
        return op;
    isa_require_range(in, "mask", count, 0, in->core->profile->buffer_bytes[ASCSIM_UB] * (int64_t)8);
    if (in->core->profile->gather_mask_counts_all) {
        op.rows = (uint32_t)count / op.length;
        op.tail = (uint32_t)count % op.length;
    } else {
        op.length = (uint32_t)count;
    }
    return op;
}

/* In place, the results must stay behind the elements that are still to be read. */
static bool overtakes_source(const uop_compress *op, int64_t dst_offset) {
    uint64_t row_bytes = (uint64_t)op->length * op->size, rows = op->rows + (op->tail != 0);
    uint64_t kept_bytes = op->period ? (uint64_t)compress_periodic_count(op, op->length) * op->size : 0;
    bool gapless = op->steps.block == BLOCK_BYTES && (rows == 1 || op->steps.repeat == row_bytes);
    return (dst_offset > 0 && gapless) || (!dst_offset && rows > 1 && kept_bytes > op->steps.repeat);
}

static uint64_t finish_gather_mask(const instruction *in, uop_compress *op, ascsim_tensor dst,
                                   ascsim_tensor src, ascsim_tensor pattern) {
    if (issue(in, op, dst, src, pattern) && overtakes_source(op, distance(src, dst)))
        report_shared_memory(in);
    reorder_state *state = &in->core->isa.reorder;
    state->kept_count = op->kept;
    state->kept_bytes = op->kept * op->size;
    state->kept_origin = written_by(in);
    return op->kept;
}

uint64_t ascsim_gather_mask(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_tensor pattern,
                            ascsim_gather_mask_params params) {
    instruction in;
    if (!reorder_begin(&in, at, "GatherMask", API_GatherMask))
        return 0;
    uop_compress op = gather_mask_rows(&in, dst, src, (ascsim_dtype)pattern.dtype, params);
    require_blocks(&in, "the pattern", pattern);
    isa_require_range(&in, "src1RepeatStride", params.pattern_stride, 0, UINT8_MAX);
    op.pattern_step = (uint32_t)params.pattern_stride * BLOCK_BYTES;
    keep_by_pattern(&in, &op, pattern);
    return finish_gather_mask(&in, &op, dst, src, pattern);
}

uint64_t ascsim_gather_mask_builtin(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, int64_t pattern,
                                    ascsim_gather_mask_params params) {
    static const struct {
        uint8_t period, phase;
    } patterns[] = {{2, 0}, {2, 1}, {4, 0}, {4, 1}, {4, 2}, {4, 3}, {1, 0}};
    instruction in;
    if (!reorder_begin(&in, at, "GatherMask", API_GatherMask))
        return 0;
    uop_compress op = gather_mask_rows(&in, dst, src, pattern_type(src), params);
    isa_require_range(&in, "src1Pattern", pattern, 1, in.core->profile->gather_mask_patterns);
    keep_periodic(&op, patterns[pattern - 1].period, patterns[pattern - 1].phase);
    return finish_gather_mask(&in, &op, dst, src, src);
}

uint64_t ascsim_last_kept_count(ascsim_site at) {
    instruction in;
    if (!reorder_begin_register(&in, at, "GetGatherMaskRemainCount", API_GatherMask))
        return 0;
    require_fresh(&in, in.core->isa.reorder.kept_origin, "GatherMask");
    return in.core->isa.reorder.kept_count;
}

uint64_t ascsim_kept_bytes(ascsim_site at) {
    instruction in;
    if (!reorder_begin_register(&in, at, "GetSpr", API_GetSpr))
        return 0;
    require_fresh(&in, in.core->isa.reorder.kept_origin, "ClearSpr or GatherMask");
    return in.core->isa.reorder.kept_bytes;
}

void ascsim_clear_kept_bytes(ascsim_site at) {
    instruction in;
    if (!reorder_begin_register(&in, at, "ClearSpr", API_GetSpr))
        return;
    in.core->isa.reorder.kept_bytes = 0;
    in.core->isa.reorder.kept_origin = written_by(&in);
}

bool pick_periodic(const instruction *in, ascsim_tensor dst, ascsim_tensor src, uint32_t elements,
                   uint32_t period, uint32_t phase) {
    uop_compress op = {UOP_HEAD(compress), .size = element_bytes(src), .rows = 1, .length = elements,
                       .steps = {BLOCK_BYTES}};
    keep_periodic(&op, period, phase);
    return issue(in, &op, dst, src, src);
}

/* Splits `sources` tensors of `count` elements each. */
static void deinterleave(ascsim_site at, const ascsim_tensor dst[2], const ascsim_tensor *src, int sources,
                         int64_t count) {
    instruction in;
    if (!reorder_begin(&in, at, "DeInterleave", API_DeInterleave))
        return;
    require_even_count(&in, count);
    for (int source = 0; source < sources; source++)
        for (uint32_t phase = 0; phase < 2; phase++) {
            require_operands(&in, dst[phase], src[source]);
            uint64_t bytes = (uint64_t)count * element_bytes(src[source]);
            if (tensors_overlap(dst[phase], bytes * sources / 2, src[source], bytes))
                report_shared_memory(&in);
            pick_periodic(&in, ascsim_tensor_skip(dst[phase], (int64_t)(source * bytes / 2)), src[source],
                          (uint32_t)count, 2, phase);
        }
}

void ascsim_deinterleave(ascsim_site at, ascsim_tensor dst0, ascsim_tensor dst1, ascsim_tensor src0,
                         ascsim_tensor src1, int64_t count) {
    deinterleave(at, (ascsim_tensor[]){dst0, dst1}, (ascsim_tensor[]){src0, src1}, 2, count);
}

void ascsim_deinterleave_one(ascsim_site at, ascsim_tensor dst0, ascsim_tensor dst1, ascsim_tensor src,
                             int64_t count) {
    deinterleave(at, (ascsim_tensor[]){dst0, dst1}, &src, 1, count);
}
