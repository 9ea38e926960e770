/* The host's side: a simulated device, its global memory, and kernel launches.
 * One host thread at a time may use a device. */
#ifndef ASCSIM_DEVICE_H
#define ASCSIM_DEVICE_H

#include <ascsim/profile.h>

ASCSIM_BEGIN_API

typedef struct ascsim_device ascsim_device;

/* A field left NULL takes its environment variable (ASCSIM_PRODUCT and so on), and then its default. */
typedef struct ascsim_options {
    const char *product;   /* as for ascsim_profile_load; "atlas-a2" */
    const char *backend;   /* "cpu" or "opencl"; "cpu" */
    const char *device;    /* which OpenCL device: its number, or part of its name; the first GPU */
    const char *simd;      /* "plain", "avx2", "avx512" or "neon"; the best that this CPU runs */
    const char *checks;    /* "on" or "off"; "on" */
    const char *werror;    /* "on" makes every warning an error; "off" */
    const char *rules;     /* levels by rule, as in "pad-lossy=error,unlisted-api=off" */
    const char *auto_sync; /* "off" models a build with --cce-auto-sync=off; "on" */
    const char *report;    /* a .json or .sarif file for the diagnostics */
    const char *trace;     /* a file for a Chrome trace */
    const char *journal;   /* a file for the record that `ascsim compare` reads */
    bool quiet;            /* keep diagnostics as data, and print nothing */
} ascsim_options;

/* `options` may be NULL. Returns NULL on failure; a backend that cannot start is never replaced by another.
 */
ascsim_device *ascsim_device_open(const ascsim_options *options, ascsim_error *error);
void ascsim_device_close(ascsim_device *device);
const ascsim_profile *ascsim_device_profile(const ascsim_device *device);

/* What runs the kernels, such as "cpu (avx2)". */
const char *ascsim_device_backend(const ascsim_device *device);

/* Global memory. It counts as undefined until written, and its size is rounded up to 32 bytes. Each call
 * reports its failure as a diagnostic, and returns NULL or false. */
void *ascsim_malloc(ascsim_site at, ascsim_device *device, size_t bytes);
bool ascsim_free(ascsim_site at, ascsim_device *device, void *memory);
bool ascsim_upload(ascsim_site at, ascsim_device *device, void *memory, const void *host, size_t bytes);
bool ascsim_download(ascsim_site at, ascsim_device *device, void *host, const void *memory, size_t bytes);
bool ascsim_memset(ascsim_site at, ascsim_device *device, void *memory, int byte, size_t bytes);

/* Whether `pointer` lies in a live allocation of this device. */
bool ascsim_is_global(const ascsim_device *device, const void *pointer);

/* Which cores run a block, on products with separate cube and vector cores. Elsewhere one core does all. */
typedef enum ascsim_kernel_type {
    ASCSIM_KERNEL_ANY, /* one core that has both units */
    ASCSIM_KERNEL_VECTOR,
    ASCSIM_KERNEL_CUBE,
    ASCSIM_KERNEL_MIX_1_2, /* __mix__(1, 2): a cube core and two vector cores */
    ASCSIM_KERNEL_MIX_1_1,
    ASCSIM_KERNEL_MIX_1_0,
    ASCSIM_KERNEL_MIX_0_1
} ascsim_kernel_type;

typedef enum ascsim_core_kind {
    ASCSIM_CORE_CUBE = 1,
    ASCSIM_CORE_VECTOR = 2,
    ASCSIM_CORE_BOTH = ASCSIM_CORE_CUBE | ASCSIM_CORE_VECTOR
} ascsim_core_kind;

typedef struct ascsim_kernel {
    const char *name; /* for diagnostics */
    void (*entry)(void *argument);
    ascsim_kernel_type type;
} ascsim_kernel;

/* Runs `blocks` blocks to their end. Returns false if the launch drew an error diagnostic. */
bool ascsim_launch(ascsim_site at, ascsim_device *device, const ascsim_kernel *kernel, uint32_t blocks,
                   void *argument);

/* How many blocks of this type the product runs at once. */
uint32_t ascsim_core_count(const ascsim_profile *profile, ascsim_kernel_type type);

ASCSIM_END_API

#endif
