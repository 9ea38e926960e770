/* A fiber is made with ucontext, and switched with _longjmp, which needs no system call. The fortified
 * _longjmp refuses to change stacks. */
#undef _FORTIFY_SOURCE

#include "runtime/fiber.h"

#include "base/base.h"

#include <setjmp.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>

/* Weak, since a program may have AddressSanitizer even if this library was built without it. */
__attribute__((weak)) void __sanitizer_start_switch_fiber(void **saved, const void *bottom, size_t size);
__attribute__((weak)) void __sanitizer_finish_switch_fiber(void *saved, const void **bottom, size_t *size);
__attribute__((weak)) void __asan_unpoison_memory_region(const volatile void *start, size_t size);

#define IF_PRESENT(function, ...) (function ? function(__VA_ARGS__) : (void)0)
#define SWITCH_BEGIN(...) IF_PRESENT(__sanitizer_start_switch_fiber, __VA_ARGS__)
#define SWITCH_END(...) IF_PRESENT(__sanitizer_finish_switch_fiber, __VA_ARGS__)

enum {
    STACK_BYTES = 2 << 20,
    GUARD_BYTES = 1 << 20
};

struct fiber {
    ucontext_t first;
    jmp_buf start, inside, outside;
    bool has_start, suspended;
    char *mapping;
    void (*entry)(void);
    const void *outer_stack;
    size_t outer_size;
};

static _Thread_local fiber *entering;

fiber *fiber_create(void) {
    fiber *f = NEW(fiber, 1);
    void *mapping = mmap(NULL, GUARD_BYTES + STACK_BYTES, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    f->mapping = must(mapping == MAP_FAILED ? NULL : mapping);
    mprotect(f->mapping, GUARD_BYTES, PROT_NONE);
    return f;
}

void fiber_destroy(fiber *f) {
    munmap(f->mapping, GUARD_BYTES + STACK_BYTES);
    free(f);
}

/* This frame lasts as long as the fiber, which returns to it for each new piece of work. */
static void trampoline(void) {
    fiber *volatile f = entering;
    f->has_start = true;
    _setjmp(f->start);
    SWITCH_END(NULL, &f->outer_stack, &f->outer_size);
    f->entry();
}

static __attribute__((noreturn)) void enter_first_time(fiber *f) {
    entering = f;
    getcontext(&f->first);
    f->first.uc_stack = (stack_t){.ss_sp = f->mapping + GUARD_BYTES, .ss_size = STACK_BYTES};
    makecontext(&f->first, trampoline, 0);
    setcontext(&f->first);
    abort();
}

void fiber_prepare(fiber *f, void (*entry)(void)) {
    f->entry = entry;
    f->suspended = false;
    /* A core that was ended early has left its frames marked. */
    IF_PRESENT(__asan_unpoison_memory_region, f->mapping + GUARD_BYTES, STACK_BYTES);
}

void fiber_enter(fiber *f) {
    void *saved = NULL;
    SWITCH_BEGIN(&saved, f->mapping + GUARD_BYTES, STACK_BYTES);
    if (!_setjmp(f->outside)) {
        if (!f->has_start)
            enter_first_time(f);
        _longjmp(f->suspended ? f->inside : f->start, 1);
    }
    SWITCH_END(saved, NULL, NULL);
}

void fiber_leave(fiber *f) {
    void *saved = NULL;
    f->suspended = true;
    SWITCH_BEGIN(&saved, f->outer_stack, f->outer_size);
    if (!_setjmp(f->inside))
        _longjmp(f->outside, 1);
    SWITCH_END(saved, &f->outer_stack, &f->outer_size);
}

void fiber_exit(fiber *f) {
    SWITCH_BEGIN(NULL, f->outer_stack, f->outer_size);
    _longjmp(f->outside, 1);
}

const void *fiber_stack_end(const fiber *f) {
    return f->mapping + GUARD_BYTES + STACK_BYTES;
}

bool fiber_holds(const fiber *f, const void *address) {
    return (uintptr_t)address - (uintptr_t)(f->mapping + GUARD_BYTES) < STACK_BYTES;
}

bool fiber_overflowed(const fiber *f, const void *address) {
    return (uintptr_t)address - (uintptr_t)f->mapping < GUARD_BYTES;
}
