/* The process's own device, which acl/acl.h and <<<>>> use. Any thread may make these calls. */
#ifndef ASCSIM_HOST_H
#define ASCSIM_HOST_H

#include <ascsim/kernel.h>

ASCSIM_BEGIN_API

/* Opens the device on first use, with the options of the environment, and closes it at exit. If it cannot be
 * opened, or is not of the architecture that the kernels were compiled for, the process ends with status 2.
 */
ascsim_device *ascsim_host_device(void);

/* ascsim-cc has each object call this at start-up. The first product is the default of the process. `arch` is
 * the architecture that the object's kernels need, or 0 if it has none. */
void ascsim_host_built_for(const char *product, int arch, int auto_sync);

typedef enum ascsim_memory_kind {
    ASCSIM_MEMORY_HOST,
    ASCSIM_MEMORY_DEVICE,
    ASCSIM_MEMORY_SHARED /* global memory that the host reads and writes directly between launches */
} ascsim_memory_kind;

/* Which side each pointer of a copy must be on. */
typedef enum ascsim_direction {
    ASCSIM_HOST_TO_HOST,
    ASCSIM_HOST_TO_DEVICE,
    ASCSIM_DEVICE_TO_HOST,
    ASCSIM_DEVICE_TO_DEVICE,
    ASCSIM_ANY_DIRECTION
} ascsim_direction;

/* Each reports its failure as a diagnostic and returns false. `room` is the size of the destination. */
bool ascsim_host_allocate(ascsim_site at, ascsim_memory_kind kind, size_t bytes, void **memory);
bool ascsim_host_release(ascsim_site at, ascsim_memory_kind kind, void *memory);
bool ascsim_host_copy(ascsim_site at, void *to, size_t room, const void *from, size_t bytes,
                      ascsim_direction direction);
bool ascsim_host_fill(ascsim_site at, void *to, size_t room, int byte, size_t bytes);

/* Whether a launch has failed since the last call: what waiting for a stream would tell. */
bool ascsim_host_take_failure(void);

/* The message of the latest error diagnostic, or NULL. */
const char *ascsim_host_last_error(void);

/* A new handle for a stream, context or event. It can hold a moment of the host's clock, and the time between
 * two such moments is that of the simulation, which says nothing of the hardware's. */
void *ascsim_host_handle(void);
bool ascsim_host_mark_time(void *handle);
bool ascsim_host_elapsed(const void *start, const void *end, float *milliseconds);

/* What stands between <<< and >>>. Between begin and end the host calls a kernel function, which calls
 * ascsim_host_enter to have its body run on the cores. */
typedef struct ascsim_host_launch {
    ascsim_site site;
    uint32_t blocks;
    bool entered;
    struct ascsim_host_launch *outer;
} ascsim_host_launch;

void ascsim_host_launch_begin(ascsim_host_launch *request);
void ascsim_host_launch_end(ascsim_host_launch *request);
void ascsim_host_enter(ascsim_site at, const ascsim_kernel *kernel, void *argument);

/* The place of an array such as `__ubuf__ half a[128]` in the running core's buffer. `identity` is any
 * address that stands for the declaration, or NULL for the room that follows all such arrays. */
void *ascsim_static_array(ascsim_site at, ascsim_space space, const void *identity, size_t bytes);

ASCSIM_END_API

#endif
