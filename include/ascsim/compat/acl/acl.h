/* The host runtime of the vendor's toolkit, for C and C++. There is one device, and all work finishes before
 * the call that starts it returns, so contexts, streams and events are mere handles. */
#pragma once

#include <ascsim/host.h>

typedef int aclError;
typedef void *aclrtStream, *aclrtContext, *aclrtEvent;
typedef uint16_t aclFloat16;

#define ACL_SUCCESS 0
#define ACL_ERROR_NONE 0
#define ACL_ERROR_INVALID_PARAM 100000
#define ACL_ERROR_BAD_ALLOC 200000
#define ACL_ERROR_FAILURE 500000
#define ACL_ERROR_RT_INVALID_DEVICEID 107001
#define ACL_ERROR_RT_AICORE_EXCEPTION 507015
#define ACL_EVENT_SYNC 0x1u
#define ACL_EVENT_TIME_LINE 0x8u
#define ACL_STREAM_FAST_LAUNCH 0x1u
#define ACL_STREAM_FAST_SYNC 0x2u

// clang-format off
typedef enum aclDataType {
    ACL_DT_UNDEFINED = -1, ACL_FLOAT, ACL_FLOAT16, ACL_INT8, ACL_INT32, ACL_UINT8, ACL_INT16 = 6, ACL_UINT16,
    ACL_UINT32, ACL_INT64, ACL_UINT64, ACL_DOUBLE, ACL_BOOL, ACL_STRING, ACL_COMPLEX64 = 16, ACL_COMPLEX128,
    ACL_BF16 = 27, ACL_INT4 = 29, ACL_UINT1, ACL_COMPLEX32 = 33
} aclDataType;
typedef enum aclFormat {
    ACL_FORMAT_UNDEFINED = -1, ACL_FORMAT_NCHW, ACL_FORMAT_NHWC, ACL_FORMAT_ND, ACL_FORMAT_NC1HWC0,
    ACL_FORMAT_FRACTAL_Z, ACL_FORMAT_FRACTAL_NZ = 29, ACL_FORMAT_NCDHW, ACL_FORMAT_NCL = 47
} aclFormat;
typedef enum aclrtMemMallocPolicy {
    ACL_MEM_MALLOC_HUGE_FIRST, ACL_MEM_MALLOC_HUGE_ONLY, ACL_MEM_MALLOC_NORMAL_ONLY,
    ACL_MEM_MALLOC_HUGE_FIRST_P2P, ACL_MEM_MALLOC_HUGE_ONLY_P2P, ACL_MEM_MALLOC_NORMAL_ONLY_P2P,
    ACL_MEM_TYPE_LOW_BAND_WIDTH = 0x100, ACL_MEM_TYPE_HIGH_BAND_WIDTH = 0x1000
} aclrtMemMallocPolicy;
typedef enum aclrtMemcpyKind {
    ACL_MEMCPY_HOST_TO_HOST, ACL_MEMCPY_HOST_TO_DEVICE, ACL_MEMCPY_DEVICE_TO_HOST,
    ACL_MEMCPY_DEVICE_TO_DEVICE, ACL_MEMCPY_DEFAULT
} aclrtMemcpyKind;
typedef enum aclrtRunMode { ACL_DEVICE, ACL_HOST } aclrtRunMode;
typedef enum aclrtLastErrLevel { ACL_RT_THREAD_LEVEL } aclrtLastErrLevel;

static inline aclError ascsim_acl_status(bool ok) { return ok ? ACL_SUCCESS : ACL_ERROR_INVALID_PARAM; }
static inline aclError ascsim_acl_wait(void) {
    return ascsim_host_take_failure() ? ACL_ERROR_RT_AICORE_EXCEPTION : ACL_SUCCESS;
}
static inline aclError ascsim_acl_select(int32_t device) {
    return ascsim_host_device() && device >= 0 ? ACL_SUCCESS : ACL_ERROR_RT_INVALID_DEVICEID;
}

#define ASCSIM_ACL(name, parameters, result) static inline aclError name parameters { return result; }
#define ASCSIM_ACL_GIVE(place, value) ascsim_acl_status((place) && (*(place) = (value), true))
#define ASCSIM_ACL_HANDLE(place) ASCSIM_ACL_GIVE(place, ascsim_host_handle())

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
ASCSIM_ACL(aclInit, (const char *configuration), ascsim_acl_select(0))
ASCSIM_ACL(aclFinalize, (void), ACL_SUCCESS)
ASCSIM_ACL(aclrtSetDevice, (int32_t device), ascsim_acl_select(device))
ASCSIM_ACL(aclrtResetDevice, (int32_t device), ascsim_acl_select(device))
ASCSIM_ACL(aclrtResetDeviceForce, (int32_t device), ascsim_acl_select(device))
ASCSIM_ACL(aclrtGetDevice, (int32_t *device), ASCSIM_ACL_GIVE(device, 0))
ASCSIM_ACL(aclrtGetDeviceCount, (uint32_t *count), ASCSIM_ACL_GIVE(count, 1))
ASCSIM_ACL(aclrtGetRunMode, (aclrtRunMode *mode), ASCSIM_ACL_GIVE(mode, ACL_HOST))
ASCSIM_ACL(aclrtCreateContext, (aclrtContext *context, int32_t device), ASCSIM_ACL_HANDLE(context))
ASCSIM_ACL(aclrtGetCurrentContext, (aclrtContext *context), ASCSIM_ACL_GIVE(context, ascsim_host_device()))
ASCSIM_ACL(aclrtSetCurrentContext, (aclrtContext context), ascsim_acl_status(context))
ASCSIM_ACL(aclrtDestroyContext, (aclrtContext context), ascsim_acl_status(context))
ASCSIM_ACL(aclrtCreateStream, (aclrtStream *stream), ASCSIM_ACL_HANDLE(stream))
ASCSIM_ACL(aclrtCreateStreamWithConfig, (aclrtStream *stream, uint32_t priority, uint32_t flags),
           ASCSIM_ACL_HANDLE(stream))
ASCSIM_ACL(aclrtDestroyStream, (aclrtStream stream), ascsim_acl_status(stream))
ASCSIM_ACL(aclrtDestroyStreamForce, (aclrtStream stream), ascsim_acl_status(stream))
ASCSIM_ACL(aclrtSynchronizeStream, (aclrtStream stream), ascsim_acl_wait())
ASCSIM_ACL(aclrtSynchronizeStreamWithTimeout, (aclrtStream stream, int32_t timeout), ascsim_acl_wait())
ASCSIM_ACL(aclrtSynchronizeDevice, (void), ascsim_acl_wait())
ASCSIM_ACL(aclrtGetLastError, (aclrtLastErrLevel level), ascsim_acl_wait())
ASCSIM_ACL(aclrtCreateEvent, (aclrtEvent *event), ASCSIM_ACL_HANDLE(event))
ASCSIM_ACL(aclrtCreateEventWithFlag, (aclrtEvent *event, uint32_t flags), ASCSIM_ACL_HANDLE(event))
ASCSIM_ACL(aclrtCreateEventExWithFlag, (aclrtEvent *event, uint32_t flags), ASCSIM_ACL_HANDLE(event))
ASCSIM_ACL(aclrtDestroyEvent, (aclrtEvent event), ascsim_acl_status(event))
ASCSIM_ACL(aclrtRecordEvent, (aclrtEvent event, aclrtStream stream),
           ascsim_acl_status(ascsim_host_mark_time(event)))
ASCSIM_ACL(aclrtResetEvent, (aclrtEvent event, aclrtStream stream), ascsim_acl_status(event))
ASCSIM_ACL(aclrtSynchronizeEvent, (aclrtEvent event), ascsim_acl_status(event))
ASCSIM_ACL(aclrtStreamWaitEvent, (aclrtStream stream, aclrtEvent event), ascsim_acl_status(event))
ASCSIM_ACL(aclrtEventElapsedTime, (float *milliseconds, aclrtEvent start, aclrtEvent end),
           ascsim_acl_status(ascsim_host_elapsed(start, end, milliseconds)))

/* Each of these is a macro, so that diagnostics blame the caller's line, and a function, for its address. */
#define aclrtMalloc(...) ascsim_acl_allocate(ASCSIM_HERE, ASCSIM_MEMORY_DEVICE, __VA_ARGS__)
#define aclrtMallocAlign32(...) aclrtMalloc(__VA_ARGS__)
#define aclrtMallocHost(...) ascsim_acl_allocate(ASCSIM_HERE, ASCSIM_MEMORY_HOST, __VA_ARGS__, 0)
#define aclrtFree(...) ascsim_acl_status(ascsim_host_release(ASCSIM_HERE, ASCSIM_MEMORY_DEVICE, __VA_ARGS__))
#define aclrtFreeHost(...) ascsim_acl_status(ascsim_host_release(ASCSIM_HERE, ASCSIM_MEMORY_HOST, __VA_ARGS__))
#define aclrtMemcpy(...) ascsim_acl_copy(ASCSIM_HERE, __VA_ARGS__, NULL)
#define aclrtMemcpyAsync(...) ascsim_acl_copy(ASCSIM_HERE, __VA_ARGS__)
#define aclrtMemset(...) ascsim_acl_fill(ASCSIM_HERE, __VA_ARGS__, NULL)
#define aclrtMemsetAsync(...) ascsim_acl_fill(ASCSIM_HERE, __VA_ARGS__)

ASCSIM_ACL(ascsim_acl_allocate, (ascsim_site at, ascsim_memory_kind kind, void **memory, size_t bytes, int policy),
           ascsim_host_allocate(at, kind, bytes, memory) ? ACL_SUCCESS : ACL_ERROR_BAD_ALLOC)
ASCSIM_ACL(ascsim_acl_copy, (ascsim_site at, void *to, size_t room, const void *from, size_t bytes,
                             aclrtMemcpyKind kind, aclrtStream stream),
           ascsim_acl_status(ascsim_host_copy(at, to, room, from, bytes, (ascsim_direction)kind)))
ASCSIM_ACL(ascsim_acl_fill, (ascsim_site at, void *to, size_t room, int32_t byte, size_t bytes, aclrtStream stream),
           ascsim_acl_status(ascsim_host_fill(at, to, room, byte, bytes)))
ASCSIM_ACL((aclrtMalloc), (void **memory, size_t bytes, aclrtMemMallocPolicy policy),
           aclrtMalloc(memory, bytes, policy))
ASCSIM_ACL((aclrtMallocHost), (void **memory, size_t bytes), aclrtMallocHost(memory, bytes))
ASCSIM_ACL((aclrtFree), (void *memory), aclrtFree(memory))
ASCSIM_ACL((aclrtFreeHost), (void *memory), aclrtFreeHost(memory))
ASCSIM_ACL((aclrtMemcpy), (void *to, size_t room, const void *from, size_t bytes, aclrtMemcpyKind kind),
           aclrtMemcpy(to, room, from, bytes, kind))
#pragma GCC diagnostic pop
// clang-format on

static inline const char *aclrtGetSocName(void) {
    return ascsim_profile_soc(ascsim_device_profile(ascsim_host_device()));
}

static inline const char *aclGetRecentErrMsg(void) {
    return ascsim_host_last_error();
}

static inline float aclFloat16ToFloat(aclFloat16 bits) {
    ascsim_value value = {ASCSIM_HALF, bits};
    return (float)ascsim_value_number(value);
}

static inline aclFloat16 aclFloatToFloat16(float number) {
    return (aclFloat16)ascsim_value_of(ASCSIM_HALF, number).bits;
}
