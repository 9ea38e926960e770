/* The process's device: which product it is, and when it opens and closes. */
#include "host/host.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static ascsim_device *the_device;
static const char *kernel_product;
static uint32_t kernel_arch;

/* `ascsim run` names a file by which to tell this status from a program's own. */
void host_refuse(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("ascsim: error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    const char *sign = getenv("ASCSIM_REFUSAL");
    if (sign)
        close(open(sign, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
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
        host_refuse(
            "the kernels were compiled for %s and cannot run as %s, which is dav-%u; build them again "
            "for that product, or unset ASCSIM_PRODUCT",
            kernel_product, the_device->profile->id, the_device->profile->arch);
}

void ascsim_host_built_for(const char *product, int arch, int auto_sync) {
    arrange_exit();
    set_default("ASCSIM_PRODUCT", product);
    if (!auto_sync)
        set_default("ASCSIM_AUTO_SYNC", "off");
    if (!arch)
        return;
    if (kernel_arch && kernel_arch != (uint32_t)arch)
        host_refuse("this program has kernels for both %s and %s; build them all for one product",
                    kernel_product, product);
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
            host_refuse("%s", error.message);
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

void ascsim_host_not_implemented(ascsim_site at, const char *what) {
    host_unlock(
        report_host(host_lock(), RULE_NOT_IMPLEMENTED, at, "%s is not implemented in ascsim yet", what));
    exit(1);
}
