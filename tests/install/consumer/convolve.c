/* A padded convolution through the C API: one pixel of 2 in a ring of 5s, under a 3x3 filter of ones. */
#include <ascsim/ops.h>

#include <stdio.h>

int main(void) {
    const ascsim_conv2d_params params = {ASCSIM_INT8, 1, 1, 1, {1, 1, 1, 1, 1, 1}, {3, 3, 1, 1, 1, 1}, 5};
    const int8_t x[] = {2}, w[] = {1, 1, 1, 1, 1, 1, 1, 1, 1};
    int32_t y = 0;
    ascsim_error error;
    ascsim_device *device = ascsim_device_open(NULL, &error);
    if (device && ascsim_conv2d(device, &params, x, w, NULL, &y, &error))
        printf("sum %d\n", y);
    else
        puts(error.message);
    ascsim_device_close(device);
    return y != 42;
}
