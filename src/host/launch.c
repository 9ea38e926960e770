/* Launches as Ascend C writes them: a configuration, then a call of the kernel function. */
#include "host/host.h"

#include <stdatomic.h>
#include <string.h>

static _Thread_local ascsim_host_launch *pending;
static atomic_bool failed;
static bool type_is_set;
static ascsim_kernel_type set_type;

typedef void kernel_entry(void *argument);

typedef struct cube_version {
    const char *identity;
    size_t bytes;
    kernel_entry *entry;
} cube_version;

static cube_version *cube_versions;
static size_t cube_version_count;

typedef struct kernel_call {
    kernel_entry *entry, *cube_entry;
    void *argument;
} kernel_call;

bool ascsim_host_take_failure(void) {
    return atomic_exchange(&failed, false);
}

void ascsim_host_set_kernel_type(ascsim_kernel_type type) {
    host_lock();
    set_type = type;
    type_is_set = host_unlock(true);
}

void ascsim_host_launch_begin(ascsim_host_launch *request) {
    host_lock();
    host_unlock(true);
    request->entered = false;
    request->outer = pending;
    pending = request;
}

void ascsim_host_launch_end(ascsim_host_launch *request) {
    pending = request->outer;
    if (!request->entered)
        host_unlock(
            report_host(host_lock(), RULE_HOST_MISUSE, request->site,
                        "the function launched here is not a __global__ function that ascsim-cc compiled"));
}

static void dispatch(void *argument) {
    const kernel_call *call = argument;
    kernel_entry *entry = running_core->kind == ASCSIM_CORE_CUBE ? call->cube_entry : call->entry;
    if (!entry) {
        report_fault(running_core, RULE_HOST_MISUSE, running_core->launch->site,
                     "this kernel runs on a cube core, but the source does not define it alike for one");
        core_abort(running_core);
    }
    entry(call->argument);
}

static void run_block(void *argument) {
    block_locals_reset();
    dispatch(argument);
}

static bool launch_pending(ascsim_device *device, const ascsim_kernel *kernel, bool stated,
                           kernel_call *call) {
    ascsim_kernel whole = {kernel->name, run_block, type_is_set && !stated ? set_type : kernel->type};
    pending->entered = true;
    host_publish_shared(pending->site, device, EVENT_HOST_WRITE);
    block_locals_begin_launch(device);
    bool ok = ascsim_launch(pending->site, device, &whole, pending->blocks, call);
    block_locals_end_launch(device);
    host_publish_shared(pending->site, device, EVENT_HOST_READ);
    return host_check_tiling_key(pending->site, device, kernel->name) && ok;
}

static void enter(ascsim_site at, const ascsim_kernel *kernel, bool stated, kernel_call call) {
    if (running_core) {
        dispatch(&call);
        return;
    }
    ascsim_device *device = host_lock();
    if (!host_unlock(pending
                         ? launch_pending(device, kernel, stated, &call)
                         : report_host(device, RULE_HOST_MISUSE, at,
                                       "%s is called like a function; launch it with <<<>>>", kernel->name)))
        failed = true;
}

void ascsim_host_enter(ascsim_site at, const ascsim_kernel *kernel, bool stated, void *argument) {
    enter(at, kernel, stated, (kernel_call){kernel->entry, kernel->entry, argument});
}

bool ascsim_host_add_cube_version(const char *identity, size_t bytes, kernel_entry *entry) {
    *APPEND(cube_versions, cube_version_count) = (cube_version){identity, bytes, entry};
    return true;
}

void ascsim_host_enter_versions(ascsim_site at, const ascsim_kernel *kernel, bool stated, void *argument,
                                const char *identity, size_t bytes) {
    kernel_call call = {kernel->entry, NULL, argument};
    for (size_t i = 0; i < cube_version_count; i++)
        if (cube_versions[i].bytes == bytes && strcmp(cube_versions[i].identity, identity) == 0)
            call.cube_entry = cube_versions[i].entry;
    enter(at, kernel, stated, call);
}
