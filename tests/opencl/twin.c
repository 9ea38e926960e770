#include "opencl/twin.h"

#include "uop/kinds/copy.h"

#include <stdlib.h>

ascsim_device *opencl_device(void) {
    if (!ASCSIM_HAVE_OPENCL)
        cr_skip_test("built without OpenCL");
    return test_device_with((ascsim_options){.backend = "opencl", .checks = "off"});
}

void copy_bytes(ascsim_tensor to, ascsim_tensor from, uint64_t bytes) {
    uop_copy op = {UOP_HEAD(copy), .run = bytes};
    SUBMIT(&op, to, from);
}

static uint8_t *result_on(ascsim_device *device, twin_launch twin) {
    uint8_t *bytes = NEW(uint8_t, twin.bytes);
    test_rng rng = test_seed(twin.seed);
    test_random_bytes(&rng, bytes, twin.bytes);
    twin.global = test_upload(device, bytes, twin.bytes);
    ascsim_launch(HERE, device, &(ascsim_kernel){"test", twin.kernel, ASCSIM_KERNEL_ANY}, twin.blocks, &twin);
    ascsim_download(HERE, device, bytes, twin.global, twin.bytes);
    expect_clean(device);
    ascsim_device_close(device);
    return bytes;
}

void expect_same_as_plain(twin_launch twin) {
    uint8_t *got = result_on(opencl_device(), twin);
    uint8_t *wanted = result_on(
        test_device_with((ascsim_options){.backend = "cpu", .simd = "plain", .checks = "off"}), twin);
    size_t same = 0;
    while (same < twin.bytes && got[same] == wanted[same])
        same++;
    cr_assert_eq(same, twin.bytes, "seed %" PRIu64 ": byte %zu is 0x%02x, not 0x%02x", twin.seed, same,
                 got[same % twin.bytes], wanted[same % twin.bytes]);
    free(got);
    free(wanted);
}
