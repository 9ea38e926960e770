/* Undefined bytes through the vector unit. */
#include "undefined/harness.h"

static const ascsim_strides dense = {1, 8};

TWINS(junk_lanes_dropped_by_the_store, A2, NEVER_WRITTEN) {
    ascsim_tensor x = slot(CULPRIT(s), 0, ASCSIM_HALF);
    ascsim_tensor y = slot(HERE, 1, ASCSIM_FLOAT);
    load(s, x, 96);
    ascsim_unary(HERE, ASCSIM_EXP, x, x, ASCSIM_COUNT(128));
    ascsim_cast(HERE, y, x, ASCSIM_ROUND_NONE, ASCSIM_COUNT(128));
    store(s, y, s->faulty ? 104 : 96);
}

TWINS(junk_lanes_overwritten_under_a_mask, A2, NEVER_WRITTEN) {
    ascsim_tensor x = slot(CULPRIT(s), 0, ASCSIM_FLOAT);
    ascsim_walk walk = {ASCSIM_WALK_BITS, {0xAAAAAAAAAAAAAAAA}, 2, {dense}};
    ascsim_duplicate(HERE, x, ascsim_value_of(ASCSIM_FLOAT, 1), &walk);
    ascsim_binary(HERE, ASCSIM_ADD, x, x, x, ASCSIM_COUNT(128));
    walk.mask[0] = ~walk.mask[0] - s->faulty;
    ascsim_duplicate(HERE, x, ascsim_value_of(ASCSIM_FLOAT, 2), &walk);
    store(s, x, 128);
}

TWINS(accumulator_never_cleared, A2, NEVER_WRITTEN) {
    ascsim_tensor sum = slot(CULPRIT(s), 0, ASCSIM_FLOAT);
    ascsim_tensor x = slot(HERE, 1, ASCSIM_FLOAT);
    load(s, x, 64);
    if (!s->faulty)
        fill(sum, 0, 64);
    ascsim_binary(HERE, ASCSIM_MUL_ADD_DST, sum, x, x, ASCSIM_COUNT(64));
    store(s, sum, 64);
}

TWINS(only_an_integer_is_cleared_by_multiplication, A2, "can be NaN") {
    ascsim_dtype dtype = s->faulty ? ASCSIM_FLOAT : ASCSIM_INT32;
    ascsim_tensor x = slot(CULPRIT(s), 0, dtype);
    ascsim_binary_scalar(HERE, ASCSIM_MUL, x, x, ascsim_value_of(dtype, 0), ASCSIM_COUNT(64));
    store(s, x, 64);
}

TWINS(and_with_zero_clears, A2, NEVER_WRITTEN) {
    ascsim_tensor x = slot(CULPRIT(s), 0, ASCSIM_UINT16);
    ascsim_tensor mask = slot(HERE, 1, ASCSIM_UINT16);
    fill(mask, s->faulty, 128);
    ascsim_binary(HERE, ASCSIM_AND, x, x, mask, ASCSIM_COUNT(128));
    store(s, x, 128);
}

TWINS(junk_selected_away, A2, NEVER_WRITTEN) {
    ascsim_tensor x = slot(CULPRIT(s), 0, ASCSIM_FLOAT);
    ascsim_tensor place = slot(HERE, 1, ASCSIM_FLOAT), bits = slot(HERE, 2, ASCSIM_UINT8);
    fill(x, 3, 21);
    ascsim_create_index(HERE, place, ascsim_value_of(ASCSIM_FLOAT, 0), ASCSIM_COUNT(64));
    ascsim_compare_scalar(HERE, bits, place, &(ascsim_scalar){.value = ascsim_value_of(ASCSIM_FLOAT, 21)},
                          s->faulty ? ASCSIM_LE : ASCSIM_LT, ASCSIM_COUNT(64));
    ascsim_select_scalar(HERE, place, bits, x, &(ascsim_scalar){.value = {ASCSIM_FLOAT, 0}},
                         ASCSIM_SELECT_SCALAR, ASCSIM_COUNT(64));
    ascsim_reduce_all(HERE, ASCSIM_REDUCE_SUM, x, place, slot(HERE, 3, ASCSIM_FLOAT), ASCSIM_COUNT(64),
                      false);
    store(s, x, 8);
}

TWINS(compare_of_whole_repeats_steers_a_shorter_select, A2, NEVER_WRITTEN) {
    ascsim_tensor x = slot(CULPRIT(s), 0, ASCSIM_FLOAT);
    ascsim_tensor y = slot(HERE, 1, ASCSIM_FLOAT), bits = slot(HERE, 2, ASCSIM_UINT8);
    fill(x, 3, 20);
    fill(y, 4, 64);
    ascsim_compare(HERE, bits, x, y, ASCSIM_LT, ASCSIM_COUNT(64));
    ascsim_select(HERE, y, bits, y, y, ASCSIM_SELECT_TENSORS, ASCSIM_COUNT(s->faulty ? 32 : 20));
    store(s, y, 64);
}

TWINS(reduction_under_a_mask, A2, "GetValue hands undefined bytes to scalar code") {
    ascsim_tensor x = slot(CULPRIT(s), 0, ASCSIM_FLOAT);
    ascsim_tensor sums = slot(HERE, 1, ASCSIM_FLOAT);
    fill(x, 1, 64 + 13);
    ascsim_reduce_repeats(HERE, ASCSIM_REDUCE_SUM, sums, x,
                          &(ascsim_walk){ASCSIM_WALK_FIRST, {13 + s->faulty}, 3, {{1, 1}, dense}},
                          ASCSIM_ONLY_VALUE);
    ascsim_get_value(HERE, sums, 0);
    ascsim_get_value(HERE, sums, 1);
}

TWINS(result_register, A2, NEVER_WRITTEN) {
    ascsim_tensor x = slot(CULPRIT(s), 0, ASCSIM_HALF);
    fill(x, 1, 128 - s->faulty);
    ascsim_reduce_repeats(HERE, ASCSIM_REDUCE_MAX, slot(HERE, 1, ASCSIM_HALF), x,
                          &(ascsim_walk){ASCSIM_WALK_FIRST, {128}, 1, {{1, 1}, dense}}, ASCSIM_VALUE_INDEX);
    ascsim_last_extremum(HERE, ASCSIM_HALF, NULL);
}

TWINS(work_tensor_holds_no_result, "atlas-infer-aicore", "the work tensor of this ReduceMax") {
    ascsim_tensor x = slot(HERE, 0, ASCSIM_HALF), y = slot(HERE, 1, ASCSIM_HALF);
    load(s, x, 512);
    load(s, y, 512);
    ascsim_reduce_all(CULPRIT(s), ASCSIM_REDUCE_MAX, x, x, s->faulty ? y : slot(HERE, 2, ASCSIM_HALF),
                      ASCSIM_COUNT(512), false);
    store(s, y, 512);
}

static ascsim_tensor offsets_to(uint32_t first) {
    uint32_t offsets[8];
    for (uint32_t i = 0; i < 8; i++)
        offsets[i] = (first + 8 * i) * 4;
    ascsim_tensor tensor = slot(HERE, 2, ASCSIM_UINT32);
    test_poke(tensor, offsets, sizeof offsets);
    return tensor;
}

TWINS(gather_picks_defined_elements, A2, NEVER_WRITTEN) {
    ascsim_tensor x = slot(CULPRIT(s), 0, ASCSIM_FLOAT);
    ascsim_tensor y = slot(HERE, 1, ASCSIM_FLOAT);
    ascsim_duplicate(HERE, x, ascsim_value_of(ASCSIM_FLOAT, 1),
                     &(ascsim_walk){ASCSIM_WALK_BITS, {0x0101010101010101}, 1, {dense}});
    ascsim_gather(HERE, y, x, offsets_to(s->faulty), 0, ASCSIM_COUNT(8));
    store(s, y, 8);
}

TWINS(gather_by_undefined_offsets, A2, "Gather takes undefined bytes as offsets") {
    ascsim_tensor offsets = slot(CULPRIT(s), 0, ASCSIM_UINT32);
    ascsim_tensor x = slot(HERE, 1, ASCSIM_FLOAT);
    fill(x, 1, 64);
    fill(offsets, 0, 10);
    ascsim_gather(HERE, slot(HERE, 2, ASCSIM_FLOAT), x, offsets, 0, ASCSIM_COUNT(10 + s->faulty));
}

TWINS(scatter_defines_only_its_targets, "ascend-950", NEVER_WRITTEN) {
    ascsim_tensor y = slot(CULPRIT(s), 0, ASCSIM_FLOAT);
    ascsim_tensor x = slot(HERE, 1, ASCSIM_FLOAT);
    fill(x, 1, 8);
    ascsim_scatter(HERE, y, x, offsets_to(0), 0, ASCSIM_COUNT(8));
    barrier();
    ascsim_get_value(HERE, y, 16 + s->faulty);
}

TWINS(gather_mask_drops_junk, A2, NEVER_WRITTEN) {
    ascsim_tensor x = slot(CULPRIT(s), 0, ASCSIM_FLOAT);
    ascsim_tensor y = slot(HERE, 1, ASCSIM_FLOAT), pattern = slot(HERE, 2, ASCSIM_UINT32);
    ascsim_duplicate(HERE, x, ascsim_value_of(ASCSIM_FLOAT, 1),
                     &(ascsim_walk){ASCSIM_WALK_BITS, {0x0F0F0F0F0F0F0F0F}, 1, {dense}});
    fill(pattern, s->faulty ? 0xF0F0F0F0 : 0x0F0F0F0F, 2);
    ascsim_gather_mask(HERE, y, x, pattern, (ascsim_gather_mask_params){.repeats = 1, .src_strides = dense});
    store(s, y, 32);
}

TWINS(gather_mask_by_an_undefined_pattern, A2, NEVER_WRITTEN) {
    ascsim_tensor pattern = slot(CULPRIT(s), 0, ASCSIM_UINT32);
    ascsim_tensor x = slot(HERE, 1, ASCSIM_FLOAT), y = slot(HERE, 2, ASCSIM_FLOAT);
    fill(x, 1, 64);
    fill(ascsim_tensor_skip(pattern, 32), 0xFFFFFFFF, 2);
    if (!s->faulty)
        fill(pattern, 0, 2);
    ascsim_gather_mask(HERE, y, x, pattern,
                       (ascsim_gather_mask_params){.repeats = 2, .src_strides = {1, 0}, .pattern_stride = 1});
    store(s, y, 64);
}

TWINS(sort_needs_every_score_but_not_every_index, A2, NEVER_WRITTEN) {
    ascsim_tensor scores = slot(CULPRIT(s), 0, ASCSIM_FLOAT);
    ascsim_tensor indexes = slot(HERE, 1, ASCSIM_UINT32), pairs = slot(HERE, 2, ASCSIM_FLOAT);
    fill(scores, -1000, 32 - s->faulty);
    fill(scores, 5, 20);
    fill(indexes, 7, 20);
    ascsim_sort_pairs(HERE, pairs, scores, indexes, 1);
    store(s, pairs, 40);
}

TWINS(merge_of_lists, A2, NEVER_WRITTEN) {
    ascsim_tensor second = slot(CULPRIT(s), 0, ASCSIM_FLOAT);
    ascsim_tensor first = slot(HERE, 1, ASCSIM_FLOAT), merged = slot(HERE, 2, ASCSIM_FLOAT);
    fill(first, 2, 64);
    fill(second, 1, 16);
    ascsim_merge_pairs(
        HERE, merged, &(ascsim_merge_params){{first, second}, {32, 8 + s->faulty}, .valid = 3, .repeats = 1});
    store(s, merged, 16);
}

TWINS(transposed_junk_rows_become_columns, A2, NEVER_WRITTEN) {
    ascsim_tensor x = slot(CULPRIT(s), 0, ASCSIM_HALF);
    ascsim_tensor y = slot(HERE, 1, ASCSIM_HALF);
    load(s, x, 3 * 16);
    ascsim_transpose(HERE, y, x);
    barrier();
    ascsim_store_unaligned(HERE, global(s->output, ASCSIM_HALF), y,
                           (ascsim_byte_bursts){.count = 16, .length = s->faulty ? 8 : 6});
}
