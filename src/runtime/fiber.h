/* A stack that a thread can enter and leave. While it has work, a fiber stays on one thread. */
#ifndef RUNTIME_FIBER_H
#define RUNTIME_FIBER_H

#include <stdbool.h>

typedef struct fiber fiber;

fiber *fiber_create(void);
void fiber_destroy(fiber *f);

/* Makes the next fiber_enter call `entry`, which must end with fiber_exit. */
void fiber_prepare(fiber *f, void (*entry)(void));
void fiber_enter(fiber *f);
void fiber_leave(fiber *f);
__attribute__((noreturn)) void fiber_exit(fiber *f);

/* The high end of the stack; whether an address lies in it; and whether one lies just below its low end. */
const void *fiber_stack_end(const fiber *f);
bool fiber_holds(const fiber *f, const void *address);
bool fiber_overflowed(const fiber *f, const void *address);

#endif
