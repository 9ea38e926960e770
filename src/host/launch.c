/* Launches as Ascend C writes them: a configuration, then a call of the kernel function. */
#include "host/host.h"

#include <stdatomic.h>

static _Thread_local ascsim_host_launch *pending;
static atomic_bool failed;

bool ascsim_host_take_failure(void) {
    return atomic_exchange(&failed, false);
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

void ascsim_host_enter(ascsim_site at, const ascsim_kernel *kernel, void *argument) {
    if (running_core) {
        kernel->entry(argument);
        return;
    }
    ascsim_device *device = host_lock();
    bool ok = pending || report_host(device, RULE_HOST_MISUSE, at,
                                     "%s is called like a function; launch it with <<<>>>", kernel->name);
    if (pending) {
        pending->entered = true;
        host_exchange_shared(pending->site, device, true);
        ok = ascsim_launch(pending->site, device, kernel, pending->blocks, argument);
        host_exchange_shared(pending->site, device, false);
    }
    if (!host_unlock(ok))
        failed = true;
}
