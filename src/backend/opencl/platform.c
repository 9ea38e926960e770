#include "backend/opencl/platform.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_PLATFORMS = 16,
    MAX_PROCESSORS = 64
};

static struct {
    processor processors[MAX_PROCESSORS];
    size_t count;
    ascsim_error advice;
} found;

/* The libraries that GPU vendors ship, each of which the loader uses only once an .icd file names it. */
static const struct gpu_driver {
    const char *vendor, *library, *icd;
} gpu_drivers[] = {
    {"NVIDIA", "libnvidia-opencl.so.1", "nvidia.icd"},
    {"AMD", "libamdocl64.so", "amdocl64.icd"},
    {"Intel", "libigdrcl.so", "intel.icd"},
};

bool cl_succeeded(cl_int status, const char *doing, ascsim_error *error) {
    if (status == CL_SUCCESS)
        return true;
    const char *cause = status == CL_MEM_OBJECT_ALLOCATION_FAILURE ? "the OpenCL device is out of memory"
                        : status == CL_OUT_OF_HOST_MEMORY          ? "the host is out of memory"
                        : status == CL_OUT_OF_RESOURCES ? "the OpenCL device faulted or ran out of resources"
                        : status == CL_DEVICE_NOT_AVAILABLE ? "the OpenCL device is not available"
                                                            : "the driver refused";
    return fail(error, "OpenCL could not %s: %s (status %d)", doing, cause, status);
}

static uint64_t device_number(cl_device_id id, cl_device_info what) {
    uint64_t value = 0;
    clGetDeviceInfo(id, what, sizeof value, &value, NULL);
    return value;
}

static const char *shortcoming(const processor *p) {
    uint64_t floats = device_number(p->id, CL_DEVICE_SINGLE_FP_CONFIG);
    char profile[32] = "";
    clGetDeviceInfo(p->id, CL_DEVICE_PROFILE, sizeof profile - 1, profile, NULL);
    if (strncmp(p->about.version, "OpenCL 1.2", 10) < 0 || strcmp(profile, "FULL_PROFILE") != 0)
        return "the full profile of OpenCL 1.2";
    if (!device_number(p->id, CL_DEVICE_COMPILER_AVAILABLE))
        return "a compiler";
    if (!device_number(p->id, CL_DEVICE_ENDIAN_LITTLE))
        return "little-endian memory";
    if (!(floats & CL_FP_DENORM))
        return "subnormal floats";
    if (!(floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT))
        return "correctly rounded division and square root";
    return NULL;
}

static void describe(processor *p, cl_platform_id platform, cl_device_id id) {
    ascsim_opencl_device *about = &p->about;
    uint64_t type = device_number(id, CL_DEVICE_TYPE);
    p->id = id;
    p->is_cpu = type & CL_DEVICE_TYPE_CPU;
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof about->platform - 1, about->platform, NULL);
    clGetDeviceInfo(id, CL_DEVICE_NAME, sizeof about->name - 1, about->name, NULL);
    clGetDeviceInfo(id, CL_DEVICE_VERSION, sizeof about->version - 1, about->version, NULL);
    clGetDeviceInfo(id, CL_DRIVER_VERSION, sizeof p->driver - 1, p->driver, NULL);
    about->type = p->is_cpu ? "CPU" : type & CL_DEVICE_TYPE_GPU ? "GPU" : "accelerator";
    about->compute_units = (uint32_t)device_number(id, CL_DEVICE_MAX_COMPUTE_UNITS);
    about->memory_bytes = device_number(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    about->lacks = shortcoming(p);
}

static bool has_platform_of(const char *vendor) {
    for (size_t i = 0; i < found.count; i++)
        if (!found.processors[i].is_cpu && strcasestr(found.processors[i].about.platform, vendor))
            return true;
    return false;
}

static bool advise_on_drivers(void) {
    for (const struct gpu_driver *d = gpu_drivers; d < gpu_drivers + COUNT_OF(gpu_drivers); d++) {
        if (has_platform_of(d->vendor))
            continue;
        bool loaded = dlopen(d->library, RTLD_LAZY | RTLD_NOLOAD);
        if (loaded)
            fail(&found.advice,
                 "%s's OpenCL driver is registered, but finds no GPU; check that its kernel "
                 "module is loaded and that this user or container may use the GPU",
                 d->vendor);
        else if (dlopen(d->library, RTLD_LAZY))
            fail(&found.advice,
                 "%s's OpenCL driver (%s) is installed, but not registered. As root, run\n"
                 "  mkdir -p /etc/OpenCL/vendors && echo %s >/etc/OpenCL/vendors/%s\n"
                 "or write that file in a folder of your own, and name the folder in OCL_ICD_VENDORS",
                 d->vendor, d->library, d->library, d->icd);
        if (*found.advice.message)
            return true;
    }
    return false;
}

/* The first usable GPU or accelerator, or else the first usable CPU. */
static processor *default_processor(void) {
    processor *best = NULL;
    for (processor *p = found.processors; p < found.processors + found.count; p++)
        if (!p->about.lacks && (!best || (best->is_cpu && !p->is_cpu)))
            best = p;
    return best;
}

static void advise(cl_uint platform_count) {
    const processor *best = default_processor();
    if ((best && !best->is_cpu) || advise_on_drivers())
        return;
    for (const processor *p = found.processors; p < found.processors + found.count; p++)
        if (p->about.lacks && (!best || !p->is_cpu))
            fail(&found.advice, "%s cannot give the CPU's results: it lacks %s", p->about.name,
                 p->about.lacks);
    const char *folder = getenv("OCL_ICD_VENDORS");
    if (!found.count)
        fail(&found.advice,
             "%s %s; install your GPU's OpenCL driver, or PoCL to run OpenCL on the CPU (pocl-opencl-icd on "
             "Debian)",
             platform_count ? "no device was found by the OpenCL platforms in"
                            : "no OpenCL platform is registered in",
             folder && *folder ? folder : "/etc/OpenCL/vendors");
}

static void discover(void) {
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count;
    if (clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count) != CL_SUCCESS)
        platform_count = 0;
    for (cl_uint i = 0; i < MIN(platform_count, MAX_PLATFORMS); i++) {
        cl_device_id ids[MAX_PROCESSORS];
        cl_uint count;
        if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, MAX_PROCESSORS, ids, &count) != CL_SUCCESS)
            continue;
        for (cl_uint j = 0; j < count && found.count < MAX_PROCESSORS; j++)
            describe(&found.processors[found.count++], platforms[i], ids[j]);
    }
    processor *best = default_processor();
    if (best)
        best->about.is_default = true;
    advise(platform_count);
}

static void discover_once(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, discover);
}

const ascsim_opencl_device *ascsim_opencl_device_at(size_t index) {
    discover_once();
    return index < found.count ? &found.processors[index].about : NULL;
}

const char *ascsim_opencl_advice(void) {
    discover_once();
    return *found.advice.message ? found.advice.message : NULL;
}

static processor *find(const char *wanted) {
    if (!*wanted)
        return default_processor();
    if (!wanted[strspn(wanted, "0123456789")] && strlen(wanted) <= 2)
        return strtoul(wanted, NULL, 10) < found.count ? &found.processors[strtoul(wanted, NULL, 10)] : NULL;
    for (processor *p = found.processors; p < found.processors + found.count; p++)
        if (strcasestr(p->about.name, wanted) || strcasestr(p->about.platform, wanted) ||
            strcasecmp(p->about.type, wanted) == 0)
            return p;
    return NULL;
}

static bool connect(processor *p, ascsim_error *error) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    cl_int status = CL_SUCCESS;
    pthread_mutex_lock(&lock);
    if (!p->context)
        p->context = clCreateContext(NULL, 1, &p->id, NULL, NULL, &status);
    pthread_mutex_unlock(&lock);
    return cl_succeeded(status, "open the device", error);
}

processor *processor_choose(const char *wanted, ascsim_error *error) {
    const char *advice = ascsim_opencl_advice();
    processor *p = find(wanted);
    if (!p && advice && (!*wanted || !found.count))
        fail(error, "%s", advice);
    else if (!p)
        fail(error, "there is no OpenCL device '%s' (`ascsim devices` lists them)%s%s", wanted,
             advice ? "; " : "", advice ? advice : "");
    else if (p->about.lacks)
        fail(error, "%s cannot give the CPU's results: it lacks %s", p->about.name, p->about.lacks);
    if (!p || p->about.lacks || !connect(p, error))
        return NULL;
    if (advice && !*wanted)
        fprintf(stderr, "ascsim: warning: OpenCL runs on the CPU (%s): %s\n", p->about.name, advice);
    return p;
}
