#include "runtime/fiber.h"

#include "base/base.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>

/* Weak, since a program may have AddressSanitizer even if this library was built without it. */
// NOLINTBEGIN(bugprone-reserved-identifier)
__attribute__((weak)) void __sanitizer_start_switch_fiber(void **saved, const void *bottom, size_t size);
__attribute__((weak)) void __sanitizer_finish_switch_fiber(void *saved, const void **bottom, size_t *size);
__attribute__((weak)) void __asan_unpoison_memory_region(const volatile void *start, size_t size);
// NOLINTEND(bugprone-reserved-identifier)

#define IF_PRESENT(function, ...) (function ? function(__VA_ARGS__) : (void)0)
#define SWITCH_BEGIN(...) IF_PRESENT(__sanitizer_start_switch_fiber, __VA_ARGS__)
#define SWITCH_END(...) IF_PRESENT(__sanitizer_finish_switch_fiber, __VA_ARGS__)

enum {
    STACK_BYTES = 2 << 20,
    GUARD_BYTES = 1 << 20
};

struct fiber {
    ucontext_t inside, outside;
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

static void trampoline(void) {
    fiber *f = entering;
    SWITCH_END(NULL, &f->outer_stack, &f->outer_size);
    f->entry();
}

void fiber_prepare(fiber *f, void (*entry)(void)) {
    f->entry = entry;
    /* A core that was ended early has left its frames marked. */
    IF_PRESENT(__asan_unpoison_memory_region, f->mapping + GUARD_BYTES, STACK_BYTES);
    getcontext(&f->inside);
    f->inside.uc_stack = (stack_t){.ss_sp = f->mapping + GUARD_BYTES, .ss_size = STACK_BYTES};
    makecontext(&f->inside, trampoline, 0);
}

void fiber_enter(fiber *f) {
    void *saved = NULL;
    entering = f;
    SWITCH_BEGIN(&saved, f->mapping + GUARD_BYTES, STACK_BYTES);
    swapcontext(&f->outside, &f->inside);
    SWITCH_END(saved, NULL, NULL);
}

void fiber_leave(fiber *f) {
    void *saved = NULL;
    SWITCH_BEGIN(&saved, f->outer_stack, f->outer_size);
    swapcontext(&f->inside, &f->outside);
    SWITCH_END(saved, &f->outer_stack, &f->outer_size);
}

void fiber_exit(fiber *f) {
    SWITCH_BEGIN(NULL, f->outer_stack, f->outer_size);
    setcontext(&f->outside);
    abort();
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
