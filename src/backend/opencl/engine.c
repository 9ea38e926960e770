#include "backend/opencl/engine.h"

#include "backend/opencl/program.h"

#include <inttypes.h>
#include <stdlib.h>

#define MIB ((uint64_t)1 << 20)

/* A CPU gains nothing from more independent work than its caches hold. */
static const uint64_t cpu_scratch_bytes = 32 * MIB, gpu_scratch_bytes = 3072 * MIB;
static const uint64_t spare_bytes = 128 * MIB; /* enough for the buffers of every core */

static bool check(engine *e, cl_int status, const char *doing) {
    e->failed = e->failed || !cl_succeeded(status, doing, &e->failure);
    return !e->failed;
}

bool engine_open(engine *e, const processor *p, ascsim_error *error) {
    cl_int status;
    e->processor = p;
    e->queue = clCreateCommandQueue(p->context, p->id, 0, &status);
    if (status == CL_SUCCESS)
        e->batch = clCreateBuffer(p->context, CL_MEM_READ_ONLY, STAGING_BYTES, NULL, &status);
    for (staging *s = e->stagings; s < e->stagings + STAGING_COUNT && status == CL_SUCCESS; s++) {
        s->buffer = clCreateBuffer(p->context, CL_MEM_ALLOC_HOST_PTR, STAGING_BYTES, NULL, &status);
        if (status == CL_SUCCESS)
            s->data = clEnqueueMapBuffer(e->queue, s->buffer, CL_TRUE, CL_MAP_WRITE, 0, STAGING_BYTES, 0,
                                         NULL, NULL, &status);
    }
    return cl_succeeded(status, "open the device", error);
}

static void release(cl_mem buffer) {
    if (buffer)
        clReleaseMemObject(buffer);
}

static void forget(cl_event *event) {
    if (*event)
        clReleaseEvent(*event);
    *event = NULL;
}

void engine_close(engine *e) {
    if (!e->queue)
        return;
    for (staging *s = e->stagings; s < e->stagings + STAGING_COUNT; s++) {
        if (s->data)
            clEnqueueUnmapMemObject(e->queue, s->buffer, s->data, 0, NULL, NULL);
        forget(&s->consumed);
    }
    forget(&e->started);
    clFinish(e->queue);
    for (size_t i = 0; i < STAGING_COUNT; i++)
        release(e->stagings[i].buffer);
    for (size_t i = 0; i < ROUTINE_COUNT; i++)
        if (e->kernels[i])
            clReleaseKernel(e->kernels[i]);
    release(e->memory);
    release(e->batch);
    clReleaseCommandQueue(e->queue);
}

static cl_int zero(engine *e, cl_mem buffer, uint64_t address, uint64_t bytes) {
    static const cl_uint4 zeros;
    return clEnqueueFillBuffer(e->queue, buffer, &zeros, sizeof zeros, address, bytes, 0, NULL, NULL);
}

/* Drivers allocate on first use, so only a finished command shows that there was room. */
static cl_int move_to_new_buffer(engine *e, uint64_t capacity) {
    cl_int status;
    cl_mem grown = clCreateBuffer(e->processor->context, CL_MEM_READ_WRITE, capacity, NULL, &status);
    if (status == CL_SUCCESS)
        status = e->top ? clEnqueueCopyBuffer(e->queue, e->memory, grown, 0, 0, e->top, 0, NULL, NULL)
                        : zero(e, grown, 0, sizeof(cl_uint4));
    if (status == CL_SUCCESS)
        status = clFinish(e->queue);
    release(status == CL_SUCCESS ? e->memory : grown);
    if (status == CL_SUCCESS) {
        e->memory = grown;
        e->capacity = capacity;
    }
    return status;
}

static cl_int reserve(engine *e, uint64_t bytes) {
    uint64_t ample = MIN(bytes + MAX(e->top / 2, spare_bytes), e->processor->about.memory_bytes);
    if (bytes <= e->capacity || move_to_new_buffer(e, ample) == CL_SUCCESS)
        return CL_SUCCESS;
    return move_to_new_buffer(e, bytes);
}

bool engine_allocate(engine *e, uint64_t address, uint64_t bytes, ascsim_error *error) {
    const ascsim_opencl_device *about = &e->processor->about;
    uint64_t end = address + bytes;
    if (end > about->memory_bytes)
        return fail(error,
                    "the problem is too large for the OpenCL device: it needs %" PRIu64
                    " MiB in all, and %s allows %" PRIu64 " MiB; use the cpu backend or a smaller problem",
                    ceil_div(end, MIB), about->name, about->memory_bytes / MIB);
    uint64_t top = MAX(e->top, end), scratch = e->processor->is_cpu ? cpu_scratch_bytes : gpu_scratch_bytes;
    /* Scratch memory is taken now, so that no launch stops for it. With less of it, a launch is only slower.
     */
    scratch = MIN(scratch, MIN(about->memory_bytes / 4, about->memory_bytes - top));
    cl_int status;
    while ((status = reserve(e, top + scratch)) != CL_SUCCESS && scratch)
        scratch = scratch > cpu_scratch_bytes ? scratch / 4 : 0;
    if (!cl_succeeded(status, "make room", error))
        return false;
    e->top = top;
    e->scratch_limit = scratch;
    return cl_succeeded(zero(e, e->memory, address, bytes), "clear memory", error);
}

void engine_read(engine *e, uint64_t address, void *host, uint64_t bytes) {
    check(e, clEnqueueReadBuffer(e->queue, e->memory, CL_TRUE, address, bytes, host, 0, NULL, NULL),
          "read from the device");
}

void engine_write(engine *e, uint64_t address, const void *host, uint64_t bytes) {
    check(e, clEnqueueWriteBuffer(e->queue, e->memory, CL_TRUE, address, bytes, host, 0, NULL, NULL),
          "write to the device");
}

void engine_finish(engine *e) {
    check(e, clFinish(e->queue), "finish its work");
}

static bool is_pending(cl_event event) {
    cl_int state = CL_COMPLETE;
    if (event)
        clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    return state > CL_COMPLETE;
}

uint8_t *engine_stage(engine *e) {
    if (is_pending(e->stagings[e->current].consumed))
        e->current = (e->current + 1) % STAGING_COUNT;
    staging *s = &e->stagings[e->current];
    cl_int status = s->consumed ? clWaitForEvents(1, &s->consumed) : CL_SUCCESS;
    forget(&s->consumed);
    return check(e, status, "finish a batch") ? s->data : NULL;
}

void engine_send(engine *e, size_t bytes) {
    staging *s = &e->stagings[e->current];
    check(e, clEnqueueWriteBuffer(e->queue, e->batch, CL_FALSE, 0, bytes, s->data, 0, NULL, &s->consumed),
          "send a batch");
}

static cl_kernel kernel_of(engine *e, uint32_t routine) {
    if (!e->kernels[routine]) {
        char *text = routine_text(e->processor, routine);
        cl_program program = program_get(e->processor, text, &e->failure);
        free(text);
        cl_int status = CL_SUCCESS;
        e->failed = !program;
        e->kernels[routine] = program ? clCreateKernel(program, "run", &status) : NULL;
        check(e, status, "create a kernel");
    }
    return e->kernels[routine];
}

void engine_run(engine *e, uint32_t routine, uint32_t first, uint32_t count, uint32_t slices) {
    cl_kernel kernel = e->failed ? NULL : kernel_of(e, routine);
    if (!kernel)
        return;
    size_t lanes = routine_lanes(e->processor, routine), items = lanes * count * slices;
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &e->memory);
    clSetKernelArg(kernel, 1, sizeof(cl_mem), &e->batch);
    clSetKernelArg(kernel, 2, sizeof first, &first);
    clSetKernelArg(kernel, 3, sizeof slices, &slices);
    check(e, clEnqueueNDRangeKernel(e->queue, kernel, 1, NULL, &items, &lanes, 0, NULL, NULL),
          "run a kernel");
}

void engine_start(engine *e) {
    forget(&e->started);
    clEnqueueMarkerWithWaitList(e->queue, 0, NULL, &e->started);
    check(e, clFlush(e->queue), "start its work");
}

bool engine_is_idle(const engine *e) {
    return !is_pending(e->started);
}

bool engine_take_failure(engine *e, ascsim_error *error) {
    bool ok = !e->failed || fail(error, "%s", e->failure.message);
    e->failed = false;
    return ok;
}
