/* A kernel's own code runs natively, so a wild pointer or a division by zero in it raises a signal. */
#include "runtime/core.h"
#include "runtime/fiber.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <ucontext.h>

enum {
    HANDLER_STACK_BYTES = 128 << 10,
    NULL_PAGE_BYTES = 1 << 20
};

static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE};
static struct sigaction previous[COUNT_OF(signals)];
static pthread_key_t stack_key;
static bool guarding;

/* Present if the program has AddressSanitizer, whose report is the better one. */
extern void __asan_init(void) __attribute__((weak));

uintptr_t interrupted_address(const void *context) {
#if defined(__x86_64__)
    return (uintptr_t)((const ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
#elif defined(__aarch64__)
    return (uintptr_t)((const ucontext_t *)context)->uc_mcontext.pc;
#else
    return (void)context, 0;
#endif
}

static finding *report_pointer(core *c, const void *pointer) {
    ascsim_site at = c->launch->site;
    uint64_t address = device_address(c->device, pointer);
    const allocation *a = memory_before(c->device, address);
    if (fiber_overflowed(c->fiber, pointer))
        return report_fault(c, RULE_OUT_OF_BOUNDS, at, "the kernel launched here overflows its stack");
    if ((uintptr_t)pointer < NULL_PAGE_BYTES)
        return report_fault(c, RULE_OUT_OF_BOUNDS, at,
                            "the kernel launched here uses address %#" PRIxPTR
                            " through a raw pointer: a null pointer, or an offset cast to one",
                            (uintptr_t)pointer);
    if (!a || a->on_chip || address >= round_up(allocation_end(a), ALLOCATION_GRAIN) + ALLOCATION_GRAIN)
        return report_fault(c, RULE_OUT_OF_BOUNDS, at,
                            "the kernel launched here uses a raw pointer to memory that is not allocated");
    finding *f = report_fault(c, RULE_OUT_OF_BOUNDS, at,
                              "the kernel launched here uses a raw pointer to byte %" PRIu64
                              " of a GM allocation of %" PRIu64 " bytes",
                              address - a->address, a->bytes);
    finding_note(f, a->site, "the memory was allocated here");
    return f;
}

static void pass_on(size_t which, siginfo_t *info, void *context) {
    const struct sigaction *action = &previous[which];
    if (action->sa_flags & SA_SIGINFO) {
        action->sa_sigaction(signals[which], info, context);
    } else if (action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN) {
        action->sa_handler(signals[which]);
    } else {
        signal(signals[which], SIG_DFL);
        raise(signals[which]);
    }
}

static void on_signal(int number, siginfo_t *info, void *context) {
    core *c = running_core;
    if (!c || info->si_code <= 0) {
        size_t which = 0;
        while (signals[which] != number)
            which++;
        pass_on(which, info, context);
        return;
    }
    finding *f = number == SIGFPE ? report_fault(c, RULE_PARAM_RANGE, c->launch->site,
                                                 "the kernel launched here divides an integer by zero")
                                  : report_pointer(c, info->si_addr);
    Dl_info object;
    struct link_map *map;
    uintptr_t counter = interrupted_address(context);
    if (dladdr1((void *)counter, &object, (void **)&map, RTLD_DL_LINKMAP))
        finding_note(f, NO_SITE, "the instruction is at %#" PRIxPTR " in %s", counter - map->l_addr,
                     object.dli_fname);
    finding_help(f, "build with -g, then run it in gdb or give that address to addr2line to see the line");
    core_abort(c);
}

static void drop_stack(void *stack) {
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    free(stack);
}

static void install(void) {
    struct sigaction ours = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    guarding = !__asan_init && pthread_key_create(&stack_key, drop_stack) == 0;
    for (size_t i = 0; guarding && i < COUNT_OF(signals); i++)
        sigaction(signals[i], &ours, &previous[i]);
}

void crash_guard_process(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install);
}

/* The handler needs a stack of its own to report that a fiber's is full. */
void crash_guard_thread(void) {
    static _Thread_local bool guarded;
    stack_t stack;
    if (guarding && !guarded && sigaltstack(NULL, &stack) == 0 && (stack.ss_flags & SS_DISABLE)) {
        stack = (stack_t){.ss_sp = must(malloc(HANDLER_STACK_BYTES)), .ss_size = HANDLER_STACK_BYTES};
        sigaltstack(&stack, NULL);
        pthread_setspecific(stack_key, stack.ss_sp);
    }
    guarded = true;
}
