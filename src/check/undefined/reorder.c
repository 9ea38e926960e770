/* Undefined bytes through reductions, gathers and sorts. Where the data decides what goes where, the data is
 * read as it is before the operation. */
#include "check/undefined/undefined.h"
#include "uop/kinds/compress.h"
#include "uop/kinds/gather.h"
#include "uop/kinds/reduce.h"
#include "uop/kinds/sort.h"

#include <string.h>

static tag group_tag(const tag *tags, const uop_reduce *op, uint32_t repeat, uint32_t first) {
    uint32_t bits = reduce_bits(op), per_block = BLOCK_BYTES * 8 / bits;
    for (uint32_t element = first; element < first + op->group; element++) {
        if (!lane_is_active(&op->active, repeat, element))
            continue;
        const tag *at = tags + op->head.address[1] + lane_offset(op->steps, bits, repeat, element);
        if (element % per_block == 0 && all_defined(at, BLOCK_BYTES))
            element += per_block - 1;
        else if (!all_defined(at, bits / 8))
            return first_undefined(at, bits / 8);
    }
    return TAG_DEFINED;
}

void follow_reduce(flow *f, const uop_reduce *op) {
    tag *tags = flow_open(f), total = TAG_DEFINED, results[REPEAT_BYTES / 4];
    uint32_t groups = op->active.per_repeat / op->group, size = reduce_result_bytes(op);
    for (uint32_t repeat = 0; repeat < lanes_repeats(&op->active); repeat++) {
        for (uint32_t i = 0; i < groups; i++)
            results[i] = group_tag(tags, op, repeat, i * op->group);
        total = total ? total : first_undefined(results, groups);
        uint64_t written = op->join == JOIN_NONE ? reduce_written_groups(op, repeat) : 0;
        for (uint64_t i = 0; i < groups; i++)
            if (written >> i & 1)
                memset(tags + op->head.address[0] + (uint64_t)repeat * op->dst_step + i * size, results[i],
                       size);
    }
    if (op->join != JOIN_NONE)
        memset(tags + op->head.address[0], total, size);
    if (op->sets_register)
        memset(tags + op->head.address[2], total, RESULT_REGISTER_BYTES);
    flow_close(f);
}

static tag offsets_tag(const tag *tags, const uop_gather *op) {
    tag found = TAG_DEFINED;
    for (uint32_t i = 0; !found && i < lanes_span(&op->active); i++)
        if (lane_is_active(&op->active, i / op->active.per_repeat, i % op->active.per_repeat))
            found = first_undefined(tags + op->head.address[2] + (uint64_t)i * 4, 4);
    return found;
}

/* An undefined offset is a fault even if its element is dropped later, since it may point anywhere. */
void follow_gather(flow *f, const uop_gather *op) {
    tag *tags = flow_open(f);
    bool by_offsets = op->form == GATHER_BY_OFFSETS || op->form == SCATTER_BY_OFFSETS;
    tag offsets = by_offsets && (f->tainted >> 2 & 1) ? offsets_tag(tags, op) : TAG_DEFINED;
    if (offsets)
        verdict_used(f, offsets);
    for (uint32_t repeat = 0; repeat < lanes_repeats(&op->active); repeat++)
        gather_move(f->checker->device->memory, tags, op, repeat);
    flow_close(f);
}

/* Finds the first undefined byte of the pattern, and how many elements are kept before it. */
static tag pattern_tag(const uint8_t *memory, const tag *tags, const uop_compress *op, uint64_t *kept) {
    for (uint32_t row = 0; row <= op->rows; row++) {
        uint64_t pattern = op->head.address[2] + (uint64_t)row * op->pattern_step;
        for (uint32_t i = 0; i < compress_row_length(op, row); i++) {
            if (tags[pattern + i / 8])
                return tags[pattern + i / 8];
            *kept += memory[pattern + i / 8] >> (i % 8) & 1;
        }
    }
    return TAG_DEFINED;
}

void follow_compress(flow *f, const uop_compress *op) {
    const uint8_t *memory = f->checker->device->memory;
    tag *tags = flow_open(f);
    uint64_t sure = 0;
    tag pattern = f->tainted >> 2 & 1 ? pattern_tag(memory, tags, op, &sure) : TAG_DEFINED;
    compress_move(memory, tags, op, 0, 1);
    if (pattern && sure < op->kept)
        memset(tags + op->head.address[0] + sure * op->size, pattern, (op->kept - sure) * op->size);
    flow_close(f);
}

static tag scores_tag(const tag *tags, const uop_sort *op, uint32_t repeat) {
    uint32_t size = op->score_bits / 8, spacing = op->form == SORT_PAIRS ? size : op->record;
    uint64_t first = (uint64_t)repeat * sort_total(op);
    tag found = TAG_DEFINED;
    for (int list = 0; list < MERGE_LISTS; list++)
        for (uint32_t i = 0; !found && i < op->length[list]; i++)
            found = first_undefined(tags + op->head.address[1 + list] + (first + i) * spacing + op->score_at,
                                    size);
    return found;
}

/* One undefined score leaves the place of every record in doubt. */
void follow_sort(flow *f, const uop_sort *op) {
    tag *tags = flow_open(f);
    uint64_t bytes = (uint64_t)sort_total(op) * op->record;
    for (uint32_t repeat = 0; repeat < op->repeats; repeat++) {
        tag scores = scores_tag(tags, op, repeat);
        if (scores)
            memset(tags + op->head.address[0] + repeat * bytes, scores, bytes);
        else
            sort_move(f->checker->device->memory, tags, op, repeat);
    }
    flow_close(f);
}
