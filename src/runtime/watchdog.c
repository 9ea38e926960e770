/* A loop that spins through a raw pointer calls nothing, so only a timer can take the thread from it. A core
 * is made to yield when its registers and stack are just as they were at an earlier tick. */
#include "runtime/core.h"
#include "runtime/fiber.h"

#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

enum {
    TICK_NANOSECONDS = 4000000, /* of the thread's CPU time */
    TICK_SIGNAL = SIGVTALRM     /* which debuggers pass on silently */
};

/* Only the program's own code is interrupted, since a library that spins may be holding a lock. */
static uintptr_t code_start, code_end;
static bool installed;
static _Thread_local timer_t timer;
static _Thread_local bool armed;

static void on_tick(int number, siginfo_t *info, void *context) {
    (void)number, (void)info;
    core *c = running_core;
    if (!c || !fiber_holds(c->fiber, context) ||
        interrupted_address(context) - code_start >= code_end - code_start)
        return;
    int saved = errno;
    /* The interrupted registers lie on the stack, from `context` upwards. */
    core_tick(c, context);
    errno = saved;
}

static int find_code(struct dl_phdr_info *program, size_t size, void *unused) {
    (void)size, (void)unused;
    for (const ElfW(Phdr) *part = program->dlpi_phdr; part < program->dlpi_phdr + program->dlpi_phnum; part++)
        if (part->p_type == PT_LOAD && (part->p_flags & PF_X)) {
            code_start = program->dlpi_addr + part->p_vaddr;
            code_end = code_start + part->p_memsz;
        }
    return 1;
}

static void install(void) {
    struct sigaction ours = {.sa_sigaction = on_tick, .sa_flags = SA_SIGINFO | SA_RESTART | SA_NODEFER},
                     found;
    dl_iterate_phdr(find_code, NULL);
    installed = sigaction(TICK_SIGNAL, NULL, &found) == 0 && found.sa_handler == SIG_DFL &&
                sigaction(TICK_SIGNAL, &ours, NULL) == 0;
}

void watchdog_start(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install);
    struct sigevent tick = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = TICK_SIGNAL};
    tick._sigev_un._tid = gettid();
    armed = installed && timer_create(CLOCK_THREAD_CPUTIME_ID, &tick, &timer) == 0;
    if (armed)
        timer_settime(timer, 0, &(struct itimerspec){{0, TICK_NANOSECONDS}, {0, TICK_NANOSECONDS}}, NULL);
}

void watchdog_stop(void) {
    if (armed)
        timer_delete(timer);
}
