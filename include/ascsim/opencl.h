/* The OpenCL devices that the `opencl` backend can run on. Nothing else in the library loads a driver. */
#ifndef ASCSIM_OPENCL_H
#define ASCSIM_OPENCL_H

#include <ascsim/types.h>

ASCSIM_BEGIN_API

typedef struct ascsim_opencl_device {
    char name[256], platform[256], version[256];
    const char *type; /* "GPU", "CPU" or "accelerator" */
    uint32_t compute_units;
    uint64_t memory_bytes; /* the most that a simulated device can hold there */
    const char *lacks;     /* what it would need to give the CPU's results; NULL if it is usable */
    bool is_default;
} ascsim_opencl_device;

/* Device `index`, as the `device` option counts them from 0, or NULL after the last. */
const ascsim_opencl_device *ascsim_opencl_device_at(size_t index);

/* Why there is no device, or why a GPU that seems present is not among them, and the cure. NULL if neither.
 */
const char *ascsim_opencl_advice(void);

ASCSIM_END_API

#endif
