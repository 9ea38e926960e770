/* A unit test in C: what does a load pad with, and what does the checker say? */
#include <criterion/criterion.h>

#include <ascsim/criterion.h>

static void load_padded(void *corner) {
    float image[16 * 8] = {0};
    ascsim_tensor map = ascsim_local_tensor(ASCSIM_HERE, ASCSIM_L1, 0, ASCSIM_FLOAT, 16 * 8);
    ascsim_tensor tile = ascsim_local_tensor(ASCSIM_HERE, ASCSIM_L0A, 0, ASCSIM_FLOAT, 16 * 8);
    ascsim_probe_write(ASCSIM_HERE, map, image, sizeof image);

    ascsim_load3d_setup ring = {.set_fmatrix = true, .set_padding = false, .fmatrix = {4, 4, 1, 1, 1, 1}};
    ascsim_load3d_tile first_tap = {
        .window = {3, 3, 1, 1, 1, 1}, .channels = 8, .m_extent = 16, .k_extent = 8};
    ascsim_set_load_data_repeat(ASCSIM_HERE, (ascsim_load3d_repeat){.times = 1});
    ascsim_set_load_data_padding_value(ASCSIM_HERE, ascsim_value_of(ASCSIM_FLOAT, 1));
    ascsim_load3d_v2(ASCSIM_HERE, tile, map, &ring, &first_tap);
    ascsim_probe_read(ASCSIM_HERE, corner, tile, sizeof(float));
}

static ascsim_device *run_on(const char *product, float *corner) {
    ascsim_error error;
    ascsim_device *device = ascsim_device_open(&(ascsim_options){.product = product, .quiet = true}, &error);
    cr_assert(device, "%s", error.message);
    ascsim_launch(ASCSIM_HERE, device, &(ascsim_kernel){"load_padded", load_padded, ASCSIM_KERNEL_CUBE}, 1,
                  corner);
    return device;
}

Test(padding, survives_on_a2) {
    float corner;
    ascsim_device *device = run_on("atlas-a2", &corner);
    ascsim_assert_clean(device);
    cr_assert_eq(corner, 1);
    ascsim_device_close(device);
}

Test(padding, is_lost_on_950) {
    float corner;
    ascsim_device *device = run_on("ascend-950", &corner);
    ascsim_assert_reported(device, "pad-lossy");
    cr_assert_eq(corner, 0);
    ascsim_device_close(device);
}
