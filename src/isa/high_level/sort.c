/* Sort and its companions, over Sort32 and MrgSort. */
#include "uop/kinds/sort.h"
#include "isa/reorder/operands.h"
#include "uop/kinds/copy.h"

#include <ascsim/high_level.h>
#include <ascsim/sync.h>

enum {
    GROUP = 32
};

void ascsim_require_sorted_pairs(ascsim_site at) {
    if (this_core(at)->profile->apis[API_Sort32].status == API_IS_ABSENT)
        ascsim_not_implemented(at, "The high-level Sort of proposals");
}

uint32_t ascsim_sorted_elements(ascsim_site at, ascsim_dtype dtype, uint32_t records) {
    ascsim_require_sorted_pairs(at);
    return records * (PAIR_BYTES * 8 / MAX(ascsim_dtype_bits(dtype), 1));
}

static void copy_pairs(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, int64_t count) {
    instruction in;
    uop_copy op = {UOP_HEAD(copy), .run = (uint64_t)count * PAIR_BYTES};
    op.head.flags = tensors_overlap(dst, op.run, src, op.run) ? UOP_SERIAL : 0;
    if (reorder_begin(&in, at, "Sort", API_EVERYWHERE))
        ISSUE(&in, &op, dst, src);
}

/* Merges each four neighbouring lists of `length` pairs. */
static void merge_round(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, int64_t length, int64_t total) {
    for (int64_t first = 0; first < total; first += length * MERGE_LISTS) {
        ascsim_merge_params params = {.repeats = 1};
        for (int64_t list = 0, start = first; list < MERGE_LISTS && start < total; list++, start += length) {
            params.lists[list] = ascsim_tensor_skip(src, start * PAIR_BYTES);
            params.lengths[list] = MIN(length, total - start);
            params.valid |= 1 << list;
        }
        ascsim_tensor place = ascsim_tensor_skip(dst, first * PAIR_BYTES);
        if (params.valid == 1)
            copy_pairs(at, place, params.lists[0], params.lengths[0]);
        else
            ascsim_merge_pairs(at, place, &params);
    }
}

void ascsim_sort(ascsim_site at, ascsim_tensor dst, ascsim_tensor scores, ascsim_tensor indexes,
                 ascsim_tensor scratch, int64_t repeats, bool fully) {
    instruction in;
    if (!reorder_begin(&in, at, "Sort", API_EVERYWHERE))
        return;
    ascsim_require_sorted_pairs(at);
    ascsim_sort_pairs(at, dst, scores, indexes, repeats);
    if (!fully || repeats <= 1)
        return;
    require_blocks(&in, "the temporary tensor", scratch);
    const ascsim_tensor places[] = {dst, scratch};
    int side = 0;
    for (int64_t length = GROUP; length < repeats * GROUP; length *= MERGE_LISTS, side = !side) {
        ascsim_pipe_barrier(at, ASCSIM_PIPE_V);
        merge_round(at, places[!side], places[side], length, repeats * GROUP);
    }
    ascsim_pipe_barrier(at, ASCSIM_PIPE_V);
    if (side)
        copy_pairs(at, dst, scratch, repeats * GROUP);
}

static void extract_field(const instruction *in, ascsim_tensor dst, ascsim_tensor sorted, uint32_t offset,
                          uint32_t count) {
    uop_copy op = {UOP_HEAD(copy), .run = element_bytes(dst)};
    require_blocks(in, "a destination", dst);
    op.head.address[1] = offset;
    copy_repeat(&op, count, (int64_t)op.run, PAIR_BYTES);
    op.head.flags =
        tensors_overlap(dst, count * op.run, sorted, (uint64_t)count * PAIR_BYTES) ? UOP_SERIAL : 0;
    ISSUE(in, &op, dst, sorted);
}

void ascsim_sort_extract(ascsim_site at, ascsim_tensor scores, ascsim_tensor indexes, ascsim_tensor sorted,
                         int64_t repeats) {
    instruction in;
    ascsim_require_sorted_pairs(at);
    if (!reorder_begin(&in, at, "Extract", API_MrgSort))
        return;
    require_operands(&in, scores, sorted);
    require_type(&in, "the index tensor", indexes, ASCSIM_UINT32);
    isa_require_range(&in, "repeatTime", repeats, 0, MAX_REPEATS);
    extract_field(&in, scores, sorted, 0, (uint32_t)repeats * GROUP);
    extract_field(&in, indexes, sorted, PAIR_INDEX_AT, (uint32_t)repeats * GROUP);
}
