/* Registers outlive a kernel, so each remembers who wrote it. */
#ifndef ISA_REGISTER_H
#define ISA_REGISTER_H

#include <ascsim/kernel.h>

typedef struct core core;

typedef struct register_origin {
    ascsim_site site;
    uint64_t run; /* the core's `runs` at the time; 0 if it was never written */
} register_origin;

#endif
