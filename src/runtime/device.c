/* Opening and closing a device. */
#include "observer_list.h"
#include "runtime/core.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>

#define OBSERVER(name) observer_factory name##_observer;
OBSERVERS(OBSERVER)
#undef OBSERVER

static observer_factory *const factories[] = {
#define OBSERVER(name) name##_observer,
    OBSERVERS(OBSERVER) NULL
#undef OBSERVER
};

const char *ascsim_version(void) {
    return ASCSIM_VERSION;
}

const char *ascsim_space_name(ascsim_space space) {
    static const char *const names[] = {"GM",         "UB",         "L1",         "L0A",
                                        "L0B",        "L0C",        "bias table", "fixpipe buffer",
                                        "L0A scales", "L0B scales", "registers"};
    return (unsigned)space < COUNT_OF(names) ? names[space] : "no memory";
}

const char *ascsim_pipe_name(ascsim_pipe pipe) {
    static const char *const names[] = {"S", "V", "M", "MTE1", "MTE2", "MTE3", "FIX", "ALL"};
    return (unsigned)pipe < COUNT_OF(names) ? names[pipe] : "no pipe";
}

static void settle(const char **option, const char *variable, const char *fallback) {
    const char *set = getenv(variable);
    if (!*option)
        *option = set && *set ? set : fallback;
}

static bool parse_switch(const char *name, const char *text, bool *value, ascsim_error *error) {
    return text_to_bool(text, value) || fail(error, "%s is '%s', but must be on or off", name, text);
}

static bool open_backend(ascsim_device *device, const ascsim_options *options, ascsim_error *error) {
    if (strcasecmp(options->backend, "cpu") == 0)
        device->backend = cpu_backend_open(device->memory, options->simd, error);
    else if (strcasecmp(options->backend, "opencl") == 0)
        device->backend = opencl_backend_open(device, options->device, error);
    else
        fail(error, "unknown backend '%s'; the backends are cpu and opencl", options->backend);
    return device->backend;
}

static bool start(ascsim_device *device, const ascsim_options *options, ascsim_error *error) {
    bool werror;
    device->quiet = options->quiet;
    if (!parse_switch("checks", options->checks, &device->checks, error) ||
        !parse_switch("werror", options->werror, &werror, error) ||
        !parse_switch("auto-sync", options->auto_sync, &device->auto_sync, error) ||
        !rule_levels_parse(device->levels, device->checks, werror, options->rules, error))
        return false;
    device->profile = ascsim_profile_load(options->product, error);
    if (!device->profile)
        return false;
    device->core_count = (size_t)device->profile->cores * (1 + device->profile->vectors_per_cube);
    device->cores = NEW(core *, device->core_count);
    void *memory =
        mmap(NULL, DEVICE_MEMORY_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
        return fail(error, "cannot reserve address space for the device: %s; lift `ulimit -v`",
                    strerror(errno));
    device->memory = memory;
    if (!open_backend(device, options, error))
        return false;
    for (observer_factory *const *factory = factories; *factory; factory++) {
        observer *made = NULL;
        if (!(*factory)(device, options, &made, error))
            return false;
        if (made) {
            device->observers[device->observer_count++] = made;
            device->wanted_events |= made->wanted;
        }
    }
    return true;
}

ascsim_device *ascsim_device_open(const ascsim_options *given, ascsim_error *error) {
    ascsim_options options = given ? *given : (ascsim_options){0};
    settle(&options.product, "ASCSIM_PRODUCT", "atlas-a2");
    settle(&options.backend, "ASCSIM_BACKEND", "cpu");
    settle(&options.device, "ASCSIM_DEVICE", "");
    settle(&options.simd, "ASCSIM_SIMD", "");
    settle(&options.checks, "ASCSIM_CHECKS", "on");
    settle(&options.werror, "ASCSIM_WERROR", "off");
    settle(&options.rules, "ASCSIM_RULES", "");
    settle(&options.auto_sync, "ASCSIM_AUTO_SYNC", "on");
    settle(&options.report, "ASCSIM_REPORT", "");
    settle(&options.trace, "ASCSIM_TRACE", "");
    settle(&options.journal, "ASCSIM_JOURNAL", "");
    ascsim_device *device = NEW(ascsim_device, 1);
    if (start(device, &options, error))
        return device;
    ascsim_device_close(device);
    return NULL;
}

void ascsim_device_close(ascsim_device *device) {
    if (!device)
        return;
    for (size_t i = 0; i < device->observer_count; i++)
        device->observers[i]->destroy(device->observers[i]);
    if (device->backend)
        device->backend->destroy(device->backend);
    for (size_t i = 0; i < device->core_count; i++)
        core_destroy(device->cores[i]);
    if (device->memory)
        munmap(device->memory, DEVICE_MEMORY_BYTES);
    ascsim_diagnostics_clear(device);
    ascsim_profile_free(device->profile);
    free(device->cores);
    free(device->allocations);
    free(device->by_address);
    free(device);
}

const ascsim_profile *ascsim_device_profile(const ascsim_device *device) {
    return device->profile;
}

const char *ascsim_device_backend(const ascsim_device *device) {
    return device->backend->name;
}

void device_notify(ascsim_device *device, const event *e) {
    for (size_t i = 0; i < device->observer_count; i++)
        if (device->observers[i]->wanted >> e->kind & 1)
            device->observers[i]->notify(device->observers[i], e);
}
