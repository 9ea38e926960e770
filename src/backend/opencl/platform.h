/* Finding and choosing OpenCL devices. */
#ifndef OPENCL_PLATFORM_H
#define OPENCL_PLATFORM_H

#include "base/base.h"

#include <ascsim/opencl.h>

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

/* A real device. It lasts as long as the process, and all simulated devices on it share its context. */
typedef struct processor {
    ascsim_opencl_device about;
    cl_device_id id;
    char driver[256];
    bool is_cpu;
    cl_context context;
} processor;

/* The device that `wanted` numbers or names, or the default if it is empty; NULL on failure. */
processor *processor_choose(const char *wanted, ascsim_error *error);

/* Whether `status` is success. If not, `error` says what OpenCL could not do: `doing` reads like "run a
 * kernel". */
bool cl_succeeded(cl_int status, const char *doing, ascsim_error *error);

#endif
