/* The process's device: which product it is, and when it opens and closes. */
#include "host/host.h"

#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static ascsim_device *the_device;
static const char *kernel_product;
static uint32_t kernel_arch;

static __attribute__((noreturn)) PRINTF_LIKE(1, 2) void give_up(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("ascsim: error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(2);
}

/* An exit in mid-launch leaves the device to the cores that still use it. */
static void close_device(void) {
    if (running_core || pthread_mutex_trylock(&lock) != 0)
        return;
    ascsim_device_close(the_device);
    the_device = NULL;
    pthread_mutex_unlock(&lock);
}

static void arrange_exit(void) {
    static bool arranged;
    if (!arranged) {
        ascsim_exit_on_errors();
        atexit(close_device);
    }
    arranged = true;
}

static void set_default(const char *variable, const char *value) {
    const char *set = getenv(variable);
    if (!set || !*set)
        setenv(variable, value, 1);
}

static void require_arch(void) {
    if (the_device && kernel_arch && the_device->profile->arch != kernel_arch)
        give_up("the kernels were compiled for %s (dav-%u) and cannot run as %s (dav-%u); build them again "
                "for that product, or unset ASCSIM_PRODUCT",
                kernel_product, kernel_arch, the_device->profile->id, the_device->profile->arch);
}

void ascsim_host_built_for(const char *product, int arch, int auto_sync) {
    arrange_exit();
    set_default("ASCSIM_PRODUCT", product);
    if (!auto_sync)
        set_default("ASCSIM_AUTO_SYNC", "off");
    if (!arch)
        return;
    if (kernel_arch && kernel_arch != (uint32_t)arch)
        give_up("this program has kernels for both %s and %s; build them all for one product", kernel_product,
                product);
    kernel_product = product;
    kernel_arch = (uint32_t)arch;
    require_arch();
}

ascsim_device *host_lock(void) {
    if (running_core) {
        report_fault(running_core, RULE_HOST_MISUSE, running_core->launch->site,
                     "this kernel calls the host's runtime");
        core_abort(running_core);
    }
    pthread_mutex_lock(&lock);
    if (!the_device) {
        ascsim_error error;
        arrange_exit();
        the_device = ascsim_device_open(NULL, &error);
        if (!the_device)
            give_up("%s", error.message);
        require_arch();
    }
    return the_device;
}

bool host_unlock(bool result) {
    pthread_mutex_unlock(&lock);
    return result;
}

ascsim_device *ascsim_host_device(void) {
    ascsim_device *device = host_lock();
    host_unlock(true);
    return device;
}
