#include "opencl/twin.h"

#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    BYTES = 200000
};

static void copy_upper_half_down(void *memory) {
    ascsim_tensor global = global_bytes(memory);
    copy_bytes(global, ascsim_tensor_skip(global, BYTES / 2), BYTES / 2);
}

Test(memory, the_host_may_use_raw_pointers_between_launches) {
    ascsim_device *device = opencl_device();
    uint8_t *memory = ascsim_malloc(HERE, device, BYTES), byte = 9;
    for (uint8_t round = 1; round <= 2; round++) {
        memory[BYTES - 1] = round;
        cr_assert(test_run(device, copy_upper_half_down, memory));
        cr_assert_eq(memory[BYTES / 2 - 1], round);
    }
    ascsim_upload(HERE, device, memory + BYTES / 2 - 1, &byte, 1);
    cr_assert_eq(memory[BYTES / 2 - 1], 9);
    memory[5] = 77;
    ascsim_download(HERE, device, &byte, memory + 5, 1);
    cr_assert_eq(byte, 77);
    ascsim_device_close(device);
}

Test(memory, system_calls_reach_exposed_memory) {
    ascsim_device *device = opencl_device();
    uint8_t *memory = ascsim_malloc(HERE, device, BYTES);
    device->backend->expose(device->backend, device_address(device, memory), BYTES);
    int ends[2];
    char text[6] = "";
    cr_assert(pipe(ends) == 0 && write(ends[1], "hello", 5) == 5);
    cr_assert_eq(read(ends[0], memory + BYTES / 2, 5), 5);
    cr_assert(test_run(device, copy_upper_half_down, memory));
    cr_assert_eq(write(ends[1], memory, 5), 5);
    cr_assert_eq(read(ends[0], text, 5), 5);
    cr_assert_str_eq(text, "hello");
    ascsim_device_close(device);
}

Test(memory, growth_keeps_contents_and_reused_memory_is_cleared) {
    ascsim_device *device = opencl_device();
    char text[6];
    void *kept = test_upload(device, "first", 6), *dropped = test_upload(device, "other", 6);
    ascsim_free(HERE, device, dropped);
    cr_assert_eq(ascsim_malloc(HERE, device, 200 << 20), dropped);
    ascsim_download(HERE, device, text, kept, 6);
    cr_assert_str_eq(text, "first");
    ascsim_download(HERE, device, text, dropped, 6);
    cr_assert_arr_eq(text, (char[6]){0}, 6);
    ascsim_device_close(device);
}

Test(memory, a_problem_too_large_for_the_device_is_an_error_and_no_more) {
    ascsim_device *device = opencl_device();
    cr_assert_null(ascsim_malloc(HERE, device, DEVICE_MEMORY_BYTES - (1 << 20)));
    expect_rule(device, "host-misuse", "too large for the OpenCL device");
    cr_assert(test_run(device, copy_upper_half_down, ascsim_malloc(HERE, device, BYTES)));
    ascsim_device_close(device);
}

static void leave_quietly(int number) {
    _exit(number);
}

Test(memory, other_faults_reach_the_programs_own_handler, .exit_code = SIGSEGV) {
    if (!ASCSIM_HAVE_OPENCL)
        leave_quietly(SIGSEGV);
    ascsim_device *device = opencl_device();
    signal(SIGSEGV, leave_quietly);
    uint8_t *memory = ascsim_malloc(HERE, device, BYTES);
    if (test_run(device, copy_upper_half_down, memory) && *(volatile uint8_t *)memory == 0)
        *(volatile uint8_t *)mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) = 1;
}

#if ASCSIM_HAVE_OPENCL && !defined(__SANITIZE_ADDRESS__)
static void store_through(void *pointer) {
    *(volatile int *)pointer = 1;
}

Test(memory, a_wild_pointer_is_still_reported_in_a_kernel_and_fatal_on_the_host, .signal = SIGSEGV) {
    ascsim_device *device = opencl_device();
    cr_assert_not(test_run(device, store_through, NULL));
    expect_rule(device, "out-of-bounds", "raw pointer");
    store_through(mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
}
#endif
