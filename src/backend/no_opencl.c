/* Stands where the OpenCL backend would, in a build without it. */
#include "backend/backend.h"
#include "base/base.h"

backend *opencl_backend_open(uint8_t *memory, const char *device, ascsim_error *error) {
    (void)memory, (void)device;
    fail(error, "this ascsim was built without OpenCL; install the OpenCL headers and loader "
                "(ocl-icd-opencl-dev on Debian), and configure with -DASCSIM_OPENCL=ON");
    return NULL;
}
