/* What executes micro-operations. Addresses are offsets into the device's one memory, which holds every
 * allocation and every core's buffers. Calls that take a core come from that core's thread, several threads
 * at once; the rest come from the host, between launches. */
#ifndef BACKEND_BACKEND_H
#define BACKEND_BACKEND_H

#include "uop/region.h"

#include <ascsim/device.h>

typedef struct core core;
typedef struct launch launch;
typedef struct backend backend;

struct backend {
    const char *name;

    /* Executes `op` after everything that this core has submitted. Its regions are within bounds. If `c` is
     * NULL, it follows everything that any core has submitted. */
    void (*submit)(backend *self, core *c, const uop *op, const region *regions, int region_count);

    /* A scalar access by core `c`, in order with its micro-operations; or by the host, if `c` is NULL. */
    void (*read)(backend *self, core *c, uint64_t address, void *host, uint64_t bytes);
    void (*write)(backend *self, core *c, uint64_t address, const void *host, uint64_t bytes);

    void (*destroy)(backend *self);

    /* The rest may be NULL. */

    /* A range of whole pages comes into use, holding zeros, or goes out of use. */
    bool (*allocated)(backend *self, uint64_t address, uint64_t bytes, ascsim_error *error);
    void (*freed)(backend *self, uint64_t address, uint64_t bytes);

    /* Keeps an allocation where system calls too can reach it between launches, until it is freed. */
    void (*expose)(backend *self, uint64_t address, uint64_t bytes);

    /* When `end` returns, all work is done. It also reports any failure since the previous `end`. */
    void (*begin)(backend *self, const launch *l);
    bool (*end)(backend *self, const launch *l, ascsim_error *error);

    /* What a core submitted before a `release` precedes what any core submits after a later `acquire`.
     * Within a team, the order of submission already holds. */
    void (*release)(backend *self, core *c);
    void (*acquire)(backend *self, core *c);
};

/* `memory` is where the host sees address 0. Each returns NULL on failure. */
backend *cpu_backend_open(uint8_t *memory, const char *simd, ascsim_error *error);
backend *opencl_backend_open(ascsim_device *device, const char *wanted, ascsim_error *error);

#endif
