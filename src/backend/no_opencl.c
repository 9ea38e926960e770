/* Stands where the OpenCL backend would, in a build without it. */
#include "backend/backend.h"
#include "base/base.h"

#include <ascsim/opencl.h>

const ascsim_opencl_device *ascsim_opencl_device_at(size_t index) {
    (void)index;
    return NULL;
}

const char *ascsim_opencl_advice(void) {
    return "this ascsim was built without OpenCL; install the OpenCL headers and loader "
           "(ocl-icd-opencl-dev on Debian), and configure with -DASCSIM_OPENCL=ON";
}

backend *opencl_backend_open(ascsim_device *device, const char *wanted, ascsim_error *error) {
    (void)device, (void)wanted;
    fail(error, "%s", ascsim_opencl_advice());
    return NULL;
}
