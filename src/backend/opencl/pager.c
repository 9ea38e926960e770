/* The signal handler only passes the address to a thread of ours, since it may be on a small stack and cannot
 * safely call a driver. */
#include "backend/opencl/pager.h"

#include "runtime/device.h"

#include <errno.h>
#include <semaphore.h>
#include <signal.h>

enum {
    MAX_MIRRORS = 256, /* about as many as fit in the address space */
    PASSED_ON = -1     /* in si_errno, which SIGSEGV does not use */
};

static struct {
    pthread_mutex_t lock; /* over all but a request */
    _Atomic(mirror *) mirrors[MAX_MIRRORS];
    _Atomic(uintptr_t) views[MAX_MIRRORS];
    struct sigaction oldest, latest; /* of the handlers that ours has replaced */
    bool claimed;
    bool started;

    sem_t vacant, asked, answered;
    struct {
        mirror *mirror;
        uint64_t address;
        page_state state;
    } request;
} pager = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void await(sem_t *semaphore) {
    while (sem_wait(semaphore) != 0)
        continue;
}

static void *serve(void *unused) {
    for (;;) {
        await(&pager.asked);
        mirror_open(pager.request.mirror, pager.request.address, 1, pager.request.state);
        sem_post(&pager.answered);
    }
    return unused;
}

/* A fault does not portably say whether it was a store, so a store to a closed page faults twice. */
static bool resolve(uintptr_t pointer) {
    for (size_t i = 0; i < MAX_MIRRORS; i++) {
        uintptr_t view = pager.views[i];
        if (!view || pointer - view >= DEVICE_MEMORY_BYTES)
            continue;
        mirror *m = pager.mirrors[i];
        page_state state = mirror_state(m, pointer - view);
        if (state == PAGE_UNUSED)
            return false;
        await(&pager.vacant);
        pager.request.mirror = m;
        pager.request.address = pointer - view;
        pager.request.state = state >= PAGE_READABLE ? PAGE_WRITABLE : PAGE_READABLE;
        sem_post(&pager.asked);
        await(&pager.answered);
        sem_post(&pager.vacant);
        return true;
    }
    return false;
}

/* The latest handler may itself have replaced ours, and so pass the signal back. */
static void pass_on(siginfo_t *info, void *context) {
    const struct sigaction *next = info->si_errno == PASSED_ON ? &pager.oldest : &pager.latest;
    info->si_errno = PASSED_ON;
    if (next->sa_handler == SIG_DFL || next->sa_handler == SIG_IGN) {
        signal(SIGSEGV, SIG_DFL);
        raise(SIGSEGV);
    } else if (next->sa_flags & SA_SIGINFO) {
        next->sa_sigaction(SIGSEGV, info, context);
    } else {
        next->sa_handler(SIGSEGV);
    }
}

static void on_fault(int number, siginfo_t *info, void *context) {
    (void)number;
    int saved = errno;
    bool resolved = info->si_code > 0 && resolve((uintptr_t)info->si_addr);
    errno = saved;
    if (!resolved)
        pass_on(info, context);
}

void pager_claim_signal(void) {
    struct sigaction ours = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER},
                     found;
    pthread_mutex_lock(&pager.lock);
    if (sigaction(SIGSEGV, &ours, &found) == 0 && found.sa_sigaction != on_fault) {
        pager.oldest = pager.claimed ? pager.oldest : found;
        pager.latest = found;
        pager.claimed = true;
    }
    pthread_mutex_unlock(&pager.lock);
}

static bool start(void) {
    pthread_t thread;
    sem_init(&pager.vacant, 0, 1);
    sem_init(&pager.asked, 0, 0);
    sem_init(&pager.answered, 0, 0);
    return pthread_create(&thread, NULL, serve, NULL) == 0 && pthread_detach(thread) == 0;
}

bool pager_watch(mirror *m, ascsim_error *error) {
    pthread_mutex_lock(&pager.lock);
    pager.started = pager.started || start();
    size_t slot = 0;
    while (slot < MAX_MIRRORS && pager.views[slot])
        slot++;
    bool ok = pager.started && slot < MAX_MIRRORS;
    if (ok) {
        pager.mirrors[slot] = m;
        pager.views[slot] = (uintptr_t)m->view;
    }
    pthread_mutex_unlock(&pager.lock);
    pager_claim_signal();
    return ok || fail(error, "cannot open another OpenCL device: too many devices or threads");
}

void pager_forget(const mirror *m) {
    pthread_mutex_lock(&pager.lock);
    for (size_t i = 0; i < MAX_MIRRORS; i++)
        if (pager.mirrors[i] == m)
            pager.views[i] = 0;
    pthread_mutex_unlock(&pager.lock);
}
