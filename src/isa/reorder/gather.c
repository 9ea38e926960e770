/* Gather, Gatherb and Scatter. Their offsets are read and checked first, so no backend meets a wild one. */
#include "uop/kinds/gather.h"
#include "isa/reorder/operands.h"

#include <stdlib.h>
#include <string.h>

enum {
    SCAN_OFFSETS = 2048, /* read at a time; a multiple of every repeat's length */
    SCAN_LANES = 8,
    SHORT_INDEXES = 65536
};

typedef struct indexed_move {
    const instruction *in;
    uop_gather op;
    ascsim_tensor walked, picked, offsets;
} indexed_move;

/* Takes the offsets of elements `first` onwards. An inactive element has that of an active one. */
typedef void offset_visitor(const indexed_move *move, const uint32_t *offsets, uint32_t first, uint32_t count,
                            void *context);

static bool is_active(const vector_lanes *active, uint32_t index) {
    return lane_is_active(active, index >> __builtin_ctz(active->per_repeat),
                          index & (active->per_repeat - 1));
}

static void visit_offsets(const indexed_move *move, offset_visitor *visit, void *context) {
    const vector_lanes *active = &move->op.active;
    uint32_t offsets[SCAN_OFFSETS], end = active->repeats * active->per_repeat + active->tail, model = 0;
    while (!is_active(active, end - 1))
        end--;
    while (!is_active(active, model))
        model++;
    for (uint32_t first = 0; first < end; first += SCAN_OFFSETS) {
        uint32_t count = MIN(end - first, SCAN_OFFSETS);
        read_control(move->in, move->offsets, (uint64_t)first * 4, offsets, (uint64_t)count * 4);
        for (uint32_t i = 0; !active->full && i < count; i++)
            offsets[i] = is_active(active, first + i) ? offsets[i] : offsets[model];
        for (uint32_t i = count; i % SCAN_LANES; i++)
            offsets[i] = offsets[model];
        visit(move, offsets, first, count, context);
    }
}

/* Columns of signed numbers let any compiler use vectors. An offset of 2^31 or more comes out negative. */
typedef struct offset_range {
    int32_t lowest[SCAN_LANES], highest[SCAN_LANES], bits[SCAN_LANES];
} offset_range;

static void widen_range(const indexed_move *move, const uint32_t *offsets, uint32_t first, uint32_t count,
                        void *context) {
    offset_range range = *(offset_range *)context;
    uint32_t base = move->op.base;
    (void)first;
    for (const uint32_t *row = offsets; row < offsets + count; row += SCAN_LANES)
        for (int lane = 0; lane < SCAN_LANES; lane++) {
            int32_t offset = (int32_t)(base + row[lane]);
            range.lowest[lane] = MIN(range.lowest[lane], offset);
            range.highest[lane] = MAX(range.highest[lane], offset);
            range.bits[lane] |= offset;
        }
    *(offset_range *)context = range;
}

/* The bytes from the picked operand to the end of UB. */
static int64_t room_in_buffer(const indexed_move *move) {
    const core *c = move->in->core;
    return (int64_t)(c->base[ASCSIM_UB] + c->profile->buffer_bytes[ASCSIM_UB] -
                     device_address(c->device, move->picked.data));
}

static void refuse_bad_offset(const indexed_move *move, const uint32_t *offsets, uint32_t first,
                              uint32_t count, void *context) {
    const instruction *in = move->in;
    (void)context;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t offset = move->op.base + offsets[i], size = move->op.size;
        if (!is_active(&move->op.active, first + i))
            continue;
        if ((int64_t)offset + size > room_in_buffer(move))
            isa_fault(in, RULE_OUT_OF_BOUNDS,
                      "%s: offset %u points at byte %u of the %s, but UB ends %" PRId64
                      " bytes after its start",
                      in->name, first + i, offset,
                      move->op.form == SCATTER_BY_OFFSETS ? "destination" : "source", room_in_buffer(move));
        if (offset % size) {
            finding_help(report_fault(in->core, RULE_MISALIGNED, in->site,
                                      "%s: offset %u points at byte %u, which is no multiple of %u", in->name,
                                      first + i, offset, size),
                         "offsets count bytes, not elements");
            core_abort(in->core);
        }
    }
}

static void measure_offsets(indexed_move *move) {
    offset_range range = {0};
    for (int lane = 0; lane < SCAN_LANES; lane++)
        range.lowest[lane] = INT32_MAX;
    visit_offsets(move, widen_range, &range);
    int32_t lowest = INT32_MAX, highest = 0, bits = 0;
    for (int lane = 0; lane < SCAN_LANES; lane++) {
        lowest = MIN(lowest, range.lowest[lane]);
        highest = MAX(highest, range.highest[lane]);
        bits |= range.bits[lane];
    }
    if (lowest < 0 || (bits & (move->op.size - 1)) || (int64_t)highest + move->op.size > room_in_buffer(move))
        visit_offsets(move, refuse_bad_offset, NULL);
    move->op.lowest = (uint32_t)lowest;
    move->op.highest = (uint32_t)highest;
}

static void check_reach(const indexed_move *move) {
    const instruction *in = move->in;
    const uop_gather *op = &move->op;
    if (in->core->profile->gather_short_indexes && op->size <= 2 && op->highest >= op->base &&
        op->highest - op->base >= SHORT_INDEXES * op->size)
        finding_help(report(in->core, RULE_PARAM_RANGE, in->site,
                            "%s: an offset is %u, but for this type %s takes at most %u", in->name,
                            op->highest - op->base, in->core->profile->id, SHORT_INDEXES * op->size - 1),
                     "move the common part of the offsets into the base address");
}

/* For each element between the lowest and highest offset: the last repeat that picks it, plus one. */
typedef struct pick_table {
    uint32_t *last_repeat;
    bool repeated;
} pick_table;

static void note_picks(const indexed_move *move, const uint32_t *offsets, uint32_t first, uint32_t count,
                       void *context) {
    pick_table *table = context;
    const uop_gather *op = &move->op;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *slot = &table->last_repeat[(op->base + offsets[i] - op->lowest) >> __builtin_ctz(op->size)];
        if (!is_active(&op->active, first + i))
            continue;
        table->repeated |= *slot != 0;
        *slot = ((first + i) >> __builtin_ctz(op->active.per_repeat)) + 1;
    }
}

static void check_shared_elements(const indexed_move *move, const pick_table *table) {
    const uop_gather *op = &move->op;
    bool shared = false, feedback = false;
    for (uint32_t repeat = 0; repeat < lanes_repeats(&op->active); repeat++)
        for (uint32_t element = 0; element < op->active.per_repeat; element++) {
            int64_t offset = distance(move->picked, move->walked) +
                             (int64_t)lane_offset(op->steps, op->size * 8, repeat, element);
            if (offset < op->lowest || offset > op->highest || !lane_is_active(&op->active, repeat, element))
                continue;
            uint32_t picker = table->last_repeat[(offset - op->lowest) / op->size];
            shared |= picker != 0;
            feedback |= op->form == SCATTER_BY_OFFSETS ? picker && picker <= repeat : picker > repeat + 1;
        }
    if (shared)
        report_in_place(move->in, feedback);
}

static void check_picks(const indexed_move *move, bool overlap) {
    const uop_gather *op = &move->op;
    pick_table table = {NEW(uint32_t, (op->highest - op->lowest) / op->size + 1)};
    visit_offsets(move, note_picks, &table);
    if (overlap)
        check_shared_elements(move, &table);
    if (op->form == SCATTER_BY_OFFSETS && table.repeated)
        report(move->in->core, RULE_UNDOCUMENTED, move->in->site,
               "Scatter: two offsets are equal, so the device's result is unpredictable; here the later one "
               "wins");
    free(table.last_repeat);
}

static void issue(indexed_move *move) {
    const instruction *in = move->in;
    uop_gather *op = &move->op;
    require_type(in, "the offset tensor", move->offsets, ASCSIM_UINT32);
    require_blocks(in, "the offset tensor", move->offsets);
    measure_offsets(move);
    check_reach(move);

    bool scatter = op->form == SCATTER_BY_OFFSETS;
    ascsim_tensor hull = ascsim_tensor_skip(move->picked, op->lowest);
    uint64_t hull_bytes = op->highest - op->lowest + op->size;
    uint64_t bytes = walked_bytes(&op->active, op->steps, op->size);
    uint64_t offset_bytes = ((uint64_t)op->active.repeats * op->active.per_repeat + op->active.tail) * 4;
    bool overlap = tensors_overlap(move->walked, bytes, hull, hull_bytes);
    bool on_offsets = tensors_overlap(scatter ? hull : move->walked, scatter ? hull_bytes : bytes,
                                      move->offsets, offset_bytes);
    op->in_place = overlap || on_offsets;
    if (on_offsets && !scatter &&
        feeds_stream(move->walked, op->steps, move->offsets, op->active.per_repeat * 4,
                     lanes_repeats(&op->active)))
        report_feedback(in);
    if (in->core->device->checks && (scatter || overlap))
        check_picks(move, overlap);
    op->head.flags = scatter || op->in_place || repeats_may_collide(&op->active, op->steps) ? UOP_SERIAL : 0;
    ISSUE(in, op, scatter ? move->picked : move->walked, scatter ? move->walked : move->picked,
          move->offsets);
}

static void move_elements(const instruction *in, bool scatter, ascsim_tensor dst, ascsim_tensor src,
                          ascsim_tensor offsets, uint32_t base, const ascsim_walk *walk) {
    require_operands(in, dst, src);
    walk_require_form(in, walk, (ascsim_dtype)src.dtype);
    uint32_t size = element_bytes(src);
    indexed_move move = {in,
                         {UOP_HEAD(gather), .form = scatter ? SCATTER_BY_OFFSETS : GATHER_BY_OFFSETS,
                          .size = size, .base = base},
                         scatter ? src : dst,
                         scatter ? dst : src,
                         offsets};
    /* A repeat of 8-bit elements has only four blocks. */
    if (!walk_resolve(in, walk, MAX(size, 2) * 8, MAX_REPEATS, &move.op.active))
        return;
    move.op.steps =
        walk_steps(in, walk, scatter, &move.op.active, size * 8, 1, scatter ? UINT8_MAX : UINT16_MAX);
    move.op.steps.block = BLOCK_BYTES;
    issue(&move);
}

void ascsim_gather(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_tensor offsets, uint32_t base,
                   const ascsim_walk *walk) {
    instruction in;
    if (reorder_begin(&in, at, "Gather", API_Gather))
        move_elements(&in, false, dst, src, offsets, base, walk);
}

void ascsim_scatter(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_tensor offsets,
                    uint32_t base, const ascsim_walk *walk) {
    instruction in;
    if (reorder_begin(&in, at, "Scatter", API_Scatter))
        move_elements(&in, true, dst, src, offsets, base, walk);
}

void ascsim_gather_blocks(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_tensor offsets,
                          int64_t repeats, ascsim_strides dst_strides) {
    instruction in;
    if (!reorder_begin(&in, at, "Gatherb", API_Gatherb))
        return;
    require_operands(&in, dst, src);
    indexed_move move = {
        &in, {UOP_HEAD(gather), .form = GATHER_BY_OFFSETS, .size = BLOCK_BYTES}, dst, src, offsets};
    if (whole_blocks(&in, repeats, dst_strides, UINT8_MAX, REPEAT_BLOCKS, &move.op.active, &move.op.steps))
        issue(&move);
}
