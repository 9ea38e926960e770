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

/* Unless the kernel has `stated` its type, ascsim_host_set_kernel_type overrides it. */
void ascsim_host_enter(ascsim_site at, const ascsim_kernel *kernel, bool stated, void *argument);
void ascsim_host_set_kernel_type(ascsim_kernel_type type);

/* A source that is compiled once for each kind of core has two versions of a kernel. The cube cores' version
 * registers under `identity`, and the other enters with the same. Both take an argument of `bytes` bytes. */
bool ascsim_host_add_cube_version(const char *identity, size_t bytes, void (*entry)(void *argument));
void ascsim_host_enter_versions(ascsim_site at, const ascsim_kernel *kernel, bool stated, void *argument,
                                const char *identity, size_t bytes);

/* The tiling key: what was set last, or else ASCSIM_TILING_KEY. A launch whose kernel compares it with other
 * keys fails if it has no key and so matches none. */
void ascsim_host_set_tiling_key(uint64_t key);
uint64_t ascsim_tiling_key(void);
bool ascsim_tiling_key_is(uint64_t key);

/* GET_TILING_DATA: copies from `offset` bytes into the tiling data in global memory. */
void ascsim_read_tiling(ascsim_site at, void *to, const void *tiling, size_t offset, size_t bytes);

/* The place of an array such as `__ubuf__ half a[128]` in the running core's buffer. `identity` is any
 * address that stands for the declaration, or NULL for all the room that is left. */
void *ascsim_static_array(ascsim_site at, ascsim_space space, const void *identity, size_t bytes);

/* Gives each block its own copy of a thread-local variable, starting from its present value. */
void ascsim_host_block_local(void *(*address)(void), size_t bytes);

/* A kernel function whose parameters are known only at run time. */
typedef struct ascsim_parameter {
    bool is_pointer;
    ascsim_dtype dtype; /* of a scalar; ASCSIM_NO_TYPE for a pointer or a struct */
    size_t bytes;
} ascsim_parameter;

typedef struct ascsim_signature {
    const ascsim_parameter *parameters;
    size_t count;
    void (*function)(void);
    void (*call)(void (*function)(void), void *const *values);
} ascsim_signature;

/* A number; else the `bytes` bytes of an object at `pointer`; else a pointer, which may lead to a struct. */
typedef struct ascsim_argument {
    ascsim_value number;
    const void *pointer;
    size_t bytes;
} ascsim_argument;

/* Converts the arguments and launches the kernel. False if they do not suit it. */
bool ascsim_host_call(ascsim_site at, const ascsim_signature *kernel, uint32_t blocks,
                      const ascsim_argument *arguments, size_t count);

/* A main() that launches the kernel once. Its command line is the number of blocks, then for each parameter
 * in:FILE, out:BYTES:FILE, inout:FILE, scratch:BYTES, null or a number. Returns the exit status. */
int ascsim_host_main(const ascsim_signature *kernel, const char *name, int argc, char **argv);

/* PlatformAscendC's answers: the usable size of a buffer, and the blocks that cover `slices` vector cores. */
uint64_t ascsim_host_buffer_bytes(ascsim_site at, ascsim_space space);
uint32_t ascsim_blocks_for_slices(uint32_t slices, uint32_t cubes, uint32_t vectors);

/* Reports a host call that ascsim lacks, and ends the process with status 1. */
__attribute__((noreturn)) void ascsim_host_not_implemented(ascsim_site at, const char *what);

ASCSIM_END_API

#endif
