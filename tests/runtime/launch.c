#include "sync/harness.h"

#include <criterion/redirect.h>
#include <stdio.h>

static void record_identity(void *memory) {
    int64_t core = ascsim_core_type == ASCSIM_CORE_CUBE ? 2 : ascsim_sub_block_index();
    ascsim_write_uncached(
        HERE, (int32_t *)memory + (ascsim_block_index * 3 + core) * LINE,
        int32_value(ascsim_block_count * 10000 + ascsim_task_index() * 10 + ascsim_core_type));
}

Test(launch, every_core_of_every_block_runs_once) {
    const int32_t *result = PLAY(record_identity, .blocks = 100, .type = ASCSIM_KERNEL_MIX_1_2);
    for (int block = 0; block < 100; block++) {
        cr_assert_eq(result[(block * 3 + 1) * LINE], 1000000 + (block * 2 + 1) * 10 + ASCSIM_CORE_VECTOR);
        cr_assert_eq(result[(block * 3 + 2) * LINE], 1000000 + block * 10 + ASCSIM_CORE_CUBE);
    }
}

Test(launch, a_kernel_of_no_type_is_a_vector_kernel_where_cores_are_split) {
    cr_assert_eq(PLAY(record_identity)[0], 10000 + ASCSIM_CORE_VECTOR);
    cr_assert_eq(PLAY(record_identity, .product = "atlas-train")[0], 10000);
}

static void fail_before_a_barrier(void *memory) {
    (void)memory;
    if (ascsim_block_index == 3)
        ascsim_fail_assertion(HERE, "x < 3", "x is %d\n", &(ascsim_value){ASCSIM_INT8, 0xFD}, 1);
    ascsim_sync_all(HERE, true);
}

Test(launch, a_fault_hides_the_deadlock_that_follows_from_it) {
    PLAY(fail_before_a_barrier, "kernel-assert", "assertion 'x < 3' failed: x is -3 [", 8);
}

static void talk(void *memory) {
    (void)memory;
    printf("%d:", (int)ascsim_block_index);
    ascsim_sync_all(HERE, true);
    const ascsim_value values[] = {ascsim_value_of(ASCSIM_HALF, 1.5), {ASCSIM_UINT64, (uint64_t)1 << 40}};
    ascsim_print("%.1f,%x,%%,%d ", values, 2);
}

Test(launch, output_comes_in_block_order, .init = cr_redirect_stdout) {
    PLAY(talk, .blocks = 3);
    fflush(stdout);
#define ONCE "0:1.5,10000000000,%,%d 1:1.5,10000000000,%,%d 2:1.5,10000000000,%,%d "
    cr_assert_stdout_eq_str(ONCE ONCE ONCE);
}

/* A sanitizer reports these itself. */
#ifndef __SANITIZE_ADDRESS__
static volatile int64_t distance;

static void stray(void *memory) {
    ((volatile int32_t *)memory)[distance] = 1;
}

static void recurse(void *memory) {
    volatile char frame[4096] = {0};
    if (!distance)
        recurse(memory);
    frame[0] = frame[1];
}

Test(launch, a_crash_in_kernel_code_is_a_diagnostic) {
    PLAY(recurse, "out-of-bounds", "overflows its stack", 2);
    distance = WORDS;
    PLAY(stray, "out-of-bounds", "a raw pointer to byte 65536 of a GM allocation of 65536 bytes", 4);
}
#endif

Test(memory, bad_host_calls_are_errors) {
    ascsim_device *device = test_device("atlas-a2");
    char host[96] = {0};
    char *memory = ascsim_malloc(HERE, device, 40);
    cr_assert(ascsim_upload(HERE, device, memory, host, 64));
    cr_assert_not(ascsim_download(HERE, device, host, memory + 1, 64));
    expect_rule(device, "out-of-bounds", "do not fit in the 40 bytes");
    cr_assert_not(ascsim_free(HERE, device, memory + 32));
    expect_rule(device, "host-misuse", "not the start");
    cr_assert(ascsim_free(HERE, device, memory));
    cr_assert_not(ascsim_memset(HERE, device, memory, 0, 1));
    expect_rule(device, "out-of-bounds", "not in any allocation");
    cr_assert_not(ascsim_malloc(HERE, device, SIZE_MAX));
    expect_rule(device, "host-misuse", "cannot allocate");
    cr_assert_not(ascsim_launch(HERE, device, &(ascsim_kernel){"none", record_identity}, 0, NULL));
    expect_rule(device, "host-misuse", "blocks, not 0");
    ascsim_device_close(device);
}
