/* Building OpenCL programs from the sources embedded in the library. */
#ifndef OPENCL_PROGRAM_H
#define OPENCL_PROGRAM_H

#include "backend/opencl/platform.h"

/* The program that `text` makes, in which #include names embedded files. It is built once for each process,
 * from the cache on disk if it is there. On failure, returns NULL with the compiler's log in `error`. */
cl_program program_get(const processor *p, const char *text, ascsim_error *error);

#endif
