/* Undefined bytes through copies and global memory, and what the checker cannot see written. */
#include "undefined/harness.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

static void sum_and_store(const scene *s, ascsim_tensor x, int64_t count) {
    ascsim_tensor sum = slot(HERE, 6, ASCSIM_FLOAT);
    barrier();
    fill(sum, 0, 8);
    ascsim_reduce_all(HERE, ASCSIM_REDUCE_SUM, sum, x, slot(HERE, 7, ASCSIM_FLOAT), ASCSIM_COUNT(count),
                      false);
    store(s, sum, 8);
}

TWINS(filler_is_the_first_element_only_without_padding, A2, "filler that this DataCopyPad left undefined") {
    ascsim_tensor x = slot(HERE, 0, ASCSIM_FLOAT), input = global(s->input, ASCSIM_FLOAT);
    ascsim_load_padded(CULPRIT(s), x, input, (ascsim_byte_bursts){1, 20},
                       (ascsim_copy_padding){.right = 3 * s->faulty});
    sum_and_store(s, x, 8);
}

TWINS(stored_filler, A2, "DataCopy leaves undefined bytes in global memory") {
    ascsim_tensor x = slot(HERE, 0, ASCSIM_FLOAT), input = global(s->input, ASCSIM_FLOAT);
    ascsim_load_padded(CULPRIT(s), x, input, (ascsim_byte_bursts){1, 20},
                       (ascsim_copy_padding){!s->faulty, 0, 3});
    store(s, x, 8);
}

TWINS(parked_in_a_workspace, A2, NEVER_WRITTEN) {
    ascsim_tensor x = slot(CULPRIT(s), 0, ASCSIM_FLOAT);
    ascsim_tensor y = slot(HERE, 1, ASCSIM_FLOAT), workspace = global(s->workspace, ASCSIM_FLOAT);
    fill(x, 1, 50);
    copy(workspace, x, 256);
    copy(y, workspace, 256);
    sum_and_store(s, y, 50 + s->faulty);
}

TWINS(stored_and_then_overwritten, A2, "32 bytes of this allocation are undefined, the first at offset 224") {
    ascsim_tensor x = slot(CULPRIT(s), 0, ASCSIM_FLOAT);
    store(s, x, 64);
    fill(x, 1, 64);
    store(s, x, s->faulty ? 56 : 64);
}

TWINS(tail_and_whole_blocks_make_one_finding, A2,
      "56 bytes of this allocation are undefined, the first at offset 200") {
    ascsim_tensor x = slot(CULPRIT(s), 0, ASCSIM_HALF);
    fill(x, 1, s->faulty ? 100 : 128);
    store(s, x, 128);
}

TWINS(workspace_never_written, A2, "this allocation that nothing had written") {
    ascsim_tensor x = slot(HERE, 0, ASCSIM_FLOAT), workspace = global(s->workspace, ASCSIM_FLOAT);
    ascsim_fill_global(HERE, workspace, 64 - s->faulty, ascsim_value_of(ASCSIM_FLOAT, 0));
    copy(x, workspace, 64);
    sum_and_store(s, x, 64);
}

TWINS(scalar_read_of_a_workspace, A2, "GetValue hands undefined bytes to scalar code") {
    ascsim_tensor workspace = global(s->workspace, ASCSIM_INT32);
    ascsim_set_value(HERE, workspace, 3, ascsim_value_of(ASCSIM_INT32, 0));
    ascsim_get_value(HERE, workspace, 3 + s->faulty);
}

static void add_to_output(const scene *s, ascsim_tensor x) {
    ascsim_set_atomic_add(HERE, ASCSIM_FLOAT);
    store(s, x, 64);
    store(s, x, 64);
    ascsim_set_atomic_none(HERE);
}

TWINS(atomic_add_to_memory_never_cleared, A2, "warning: DataCopy leaves undefined bytes") {
    ascsim_tensor x = slot(HERE, 0, ASCSIM_FLOAT);
    ascsim_fill_global(HERE, global(s->output, ASCSIM_FLOAT), 64 - s->faulty,
                       ascsim_value_of(ASCSIM_FLOAT, 0));
    load(s, x, 64);
    add_to_output(s, x);
}

TWINS(atomic_add_of_junk, A2, NEVER_WRITTEN) {
    ascsim_tensor x = slot(CULPRIT(s), 0, ASCSIM_FLOAT);
    ascsim_fill_global(HERE, global(s->output, ASCSIM_FLOAT), 64, ascsim_value_of(ASCSIM_FLOAT, 0));
    load(s, x, s->faulty ? 56 : 64);
    add_to_output(s, x);
}

TWINS(raw_pointer_into_ub, A2, NEVER_WRITTEN) {
    ascsim_tensor other = slot(CULPRIT(s), 0, ASCSIM_FLOAT);
    ascsim_tensor x = slot(HERE, 1, ASCSIM_FLOAT);
    float *raw = ascsim_tensor_pointer(ascsim_tensor_at(x, 32));
    ascsim_binary(HERE, ASCSIM_ADD, x, other, other, ASCSIM_COUNT(64));
    memset(raw - 32, 0, 64 * sizeof *raw);
    store(s, s->faulty ? other : x, 64);
}

TWINS(raw_stores_to_global_memory, A2, "this allocation that nothing had written") {
    ascsim_tensor x = slot(HERE, 0, ASCSIM_INT32);
    for (int32_t i = 0; !s->faulty && i < 64; i++)
        ((int32_t *)s->workspace)[i] = i / 32;
    ascsim_get_value(HERE, global(s->workspace, ASCSIM_INT32), s->faulty ? 0 : 1);
    if (s->faulty)
        return;
    copy(x, global(s->workspace, ASCSIM_INT32), 8);
    store(s, x, 8);
}

TWINS(raw_zeros_and_a_cache_clean, A2, "this allocation that nothing had written") {
    ascsim_tensor x = slot(HERE, 0, ASCSIM_INT32);
    memset(s->workspace, 0, 64);
    ascsim_clean_cache(HERE, s->workspace, false);
    copy(x, global(s->workspace, ASCSIM_INT32), s->faulty ? 32 : 16);
    store(s, x, s->faulty ? 32 : 16);
}

TWINS(reference_may_have_stored_what_was_there, A2, NEVER_WRITTEN) {
    ascsim_tensor x = slot(CULPRIT(s), 0, ASCSIM_INT32);
    ascsim_loan loan;
    *(int32_t *)ascsim_loan_begin(HERE, &loan, x, 4) = 0;
    ascsim_loan_end(&loan);
    ascsim_get_value(HERE, x, s->faulty);
}

static void store_one_result(void *argument) {
    scene *s = argument;
    ascsim_tensor x = slot(CULPRIT(s), 0, ASCSIM_FLOAT);
    fill(x, 1, s->faulty ? 3 : 2);
    store(s, x, 8);
}

Test(undefined, tail_that_the_host_reads_is_a_warning_unless_it_follows_one_result) {
    expect_twins_by("uninitialized-tail", A2, store_one_result, "20 bytes of this allocation are undefined");
}

/* 13 floats, of which a whole number of blocks is loaded. */
static void double_or_sum(void *argument) {
    const scene *s = argument;
    ascsim_tensor x = slot(HERE, 0, ASCSIM_FLOAT);
    load(s, x, 16);
    ascsim_binary(HERE, ASCSIM_ADD, x, x, x, ASCSIM_COUNT(16));
    if (s->faulty)
        sum_and_store(s, x, 16);
    else
        store(s, x, 16);
}

Test(undefined, rounded_up_load_may_be_stored_but_not_summed) {
    static const float values[13];
    for (int padded = 0; padded < 2; padded++)
        for (int faulty = 0; faulty < 2; faulty++) {
            ascsim_device *device = test_device(A2);
            scene s = scene_open(device, faulty);
            s.input = ascsim_malloc(HERE, device, padded ? 64 : sizeof values);
            ascsim_upload(HERE, device, s.input, values, sizeof values);
            float result[16];
            test_run(device, double_or_sum, &s);
            ascsim_download(HERE, device, result, s.output, sizeof result);
            if (faulty)
                expect_rule(device, "uninitialized",
                            padded ? "nothing had written" : "past the end of this allocation");
            expect_clean(device);
            ascsim_device_close(device);
        }
}

static void park_junk(void *argument) {
    const scene *s = argument;
    copy(global(s->workspace, ASCSIM_FLOAT), slot(HERE, 0, ASCSIM_FLOAT), 64);
}

Test(undefined, without_any_download_freeing_reports) {
    ascsim_device *device = test_device(A2);
    scene s = scene_open(device, false);
    scene_play(device, &s, park_junk);
    expect_clean(device);
    s = scene_open(device, false);
    test_run(device, park_junk, &s);
    ascsim_free(HERE, device, s.workspace);
    expect_rule(device, "uninitialized", "256 bytes of this allocation");
    ascsim_device_close(device);
}

static void clear_through_a_pointer(void *argument) {
    memset(((scene *)argument)->workspace, 0, 256);
}

static void copy_workspace(void *argument) {
    const scene *s = argument;
    copy(slot(HERE, 0, ASCSIM_FLOAT), global(s->workspace, ASCSIM_FLOAT), 64);
    store(s, slot(HERE, 0, ASCSIM_FLOAT), 64);
}

Test(undefined, workspace_outlives_a_launch) {
    ascsim_device *device = test_device(A2);
    scene s = scene_open(device, false);
    test_run(device, clear_through_a_pointer, &s);
    scene_play(device, &s, copy_workspace);
    expect_clean(device);
    s = scene_open(device, false);
    test_run(device, park_junk, &s);
    scene_play(device, &s, copy_workspace);
    expect_rule(device, "uninitialized", NEVER_WRITTEN);
    ascsim_device_close(device);
}

enum {
    BLOCKS = 120,
    SLICE = 6
};

/* Neighbours share granules. Blocks from 70 on count on what an earlier block left in UB. */
static void store_slices(void *argument) {
    const scene *s = argument;
    ascsim_tensor x = slot(HERE, 0, ASCSIM_HALF);
    if (ascsim_block_index < 70)
        fill(x, 1, SLICE / 2);
    barrier();
    ascsim_store_unaligned(HERE, global(s->output + ascsim_block_index * SLICE, ASCSIM_HALF), x,
                           (ascsim_byte_bursts){1, SLICE});
}

Test(undefined, each_block_starts_undefined_with_any_thread_count) {
    char *first = NULL;
    for (int threads = 1; threads <= 5; threads += 2) {
        omp_set_num_threads(threads);
        ascsim_device *device = test_device(A2);
        scene s = scene_open(device, true);
        uint8_t result[SCENE_BYTES];
        ascsim_launch(HERE, device, &(ascsim_kernel){"slices", store_slices, ASCSIM_KERNEL_VECTOR}, BLOCKS,
                      &s);
        ascsim_download(HERE, device, result, s.output, sizeof result);
        first = first ? first : strdup(test_diagnostics(device));
        cr_assert(strcmp(first, test_diagnostics(device)) == 0, "%s", test_diagnostics(device));
        const ascsim_diagnostic *found = ascsim_diagnostic_at(device, 0);
        cr_assert(found && found->block == 70 && found->last_block == BLOCKS - 1);
        expect_rule(device, "uninitialized",
                    "300 bytes of this allocation are undefined, the first at offset 420");
        ascsim_device_close(device);
    }
    free(first);
}
