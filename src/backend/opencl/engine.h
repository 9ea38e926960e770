/* One simulated device's share of an OpenCL device: an in-order queue, and one buffer that holds all its
 * memory. The first failure is kept until it is taken, and meanwhile no work runs. Calls must not overlap. */
#ifndef OPENCL_ENGINE_H
#define OPENCL_ENGINE_H

#include "backend/opencl/routine.h"

enum {
    STAGING_BYTES = 20 << 20,
    STAGING_COUNT = 2
};

/* Host memory that the driver can copy from while the host goes on. */
typedef struct staging {
    cl_mem buffer;
    uint8_t *data;
    cl_event consumed;
} staging;

typedef struct engine {
    const processor *processor;
    cl_command_queue queue;
    cl_kernel kernels[ROUTINE_COUNT];

    cl_mem memory;
    uint64_t capacity;
    uint64_t top;           /* the end of all allocations so far, and the start of scratch memory */
    uint64_t scratch_limit; /* the most that one batch may use */

    cl_mem batch;
    staging stagings[STAGING_COUNT];
    uint32_t current;
    cl_event started; /* the end of what engine_start last started */

    bool failed;
    ascsim_error failure;
} engine;

bool engine_open(engine *e, const processor *p, ascsim_error *error);
void engine_close(engine *e);

/* Makes room for a range, and zeroes it. A failure here is not kept. */
bool engine_allocate(engine *e, uint64_t address, uint64_t bytes, ascsim_error *error);

/* These follow all enqueued work, and return when they are done. */
void engine_read(engine *e, uint64_t address, void *host, uint64_t bytes);
void engine_write(engine *e, uint64_t address, const void *host, uint64_t bytes);
void engine_finish(engine *e);

/* Where to put the next batch: STAGING_BYTES bytes, or NULL after a failure. It may wait for earlier batches.
 */
uint8_t *engine_stage(engine *e);

/* Enqueues the upload of the staged batch. */
void engine_send(engine *e, size_t bytes);

/* Enqueues `count` tasks of the batch last sent. `first` is where their offsets start, in 32-bit words. */
void engine_run(engine *e, uint32_t routine, uint32_t first, uint32_t count, uint32_t slices);

/* Has the device start on what is enqueued. */
void engine_start(engine *e);
bool engine_is_idle(const engine *e);

/* Returns false, with the cause, if something has failed since the last call. */
bool engine_take_failure(engine *e, ascsim_error *error);

#endif
