/* Checkers and tracers only watch: the runtime and the instructions tell them what happens, as events.
 * An event with a core comes on that core's thread, so several can come at once. */
#ifndef CHECK_OBSERVER_H
#define CHECK_OBSERVER_H

#include "uop/region.h"

#include <ascsim/diagnostics.h>
#include <ascsim/kernel.h>

typedef struct core core;
typedef struct launch launch;
typedef struct instruction instruction;
typedef struct load3d_facts load3d_facts;

typedef enum event_kind {
    /* On the host. */
    EVENT_ALLOCATE,     /* memory: global memory, or all the buffers of one core */
    EVENT_FREE,         /* memory */
    EVENT_HOST_WRITE,   /* memory; `source` is not 0 for a copy within global memory */
    EVENT_HOST_READ,    /* memory; with SCALAR_BARE_POINTER, the host only may read or write it */
    EVENT_LAUNCH_BEGIN, /* launch */
    EVENT_LAUNCH_END,   /* launch; its cores can still take findings */
    EVENT_FINDINGS,     /* the device has findings that it did not have before */
    /* On a core. */
    EVENT_BLOCK_BEGIN,
    EVENT_BLOCK_END,
    EVENT_UOP,         /* work, before it is executed */
    EVENT_UOP_DONE,    /* work, after it was submitted */
    EVENT_SCALAR,      /* memory: a read or write by the scalar pipe, before it happens */
    EVENT_CACHE_CLEAN, /* memory; 0 bytes stands for the whole cache */
    EVENT_TENSOR,      /* memory: a local tensor or queue buffer comes into being */
    EVENT_POINTER,     /* memory: kernel code may from now on reach it through a raw pointer */
    EVENT_FLAG_SET,    /* flag */
    EVENT_FLAG_WAIT,   /* flag */
    EVENT_BARRIER,     /* `pipe`, which may be ASCSIM_PIPE_ALL */
    EVENT_SIGNAL,      /* token: stands for all earlier work on `pipe`, or on all pipes */
    EVENT_AWAIT,       /* token: `pipe`, or all pipes, go on only after that signal, which has happened */
    EVENT_LOAD3D,      /* load3d: the registers that a load is about to use */
    EVENT_BAD_OPERAND, /* operand: a finding to which observers add what they know of the place */
    EVENT_KIND_COUNT
} event_kind;

/* All it takes to follow what each pipe does, and in which order. */
#define EVENTS_OF_ORDER                                                                                      \
    (1u << EVENT_LAUNCH_BEGIN | 1u << EVENT_LAUNCH_END | 1u << EVENT_BLOCK_END | 1u << EVENT_UOP |           \
     1u << EVENT_SCALAR | 1u << EVENT_CACHE_CLEAN | 1u << EVENT_TENSOR | 1u << EVENT_FLAG_SET |              \
     1u << EVENT_FLAG_WAIT | 1u << EVENT_BARRIER | 1u << EVENT_SIGNAL | 1u << EVENT_AWAIT)

enum {
    SCALAR_ATOMIC = 4,
    SCALAR_BYPASSES_CACHE = 8,
    SCALAR_BARE_POINTER = 16,
    SCALAR_MAYBE_WRITE = 32 /* a read through a reference, which may have stored the same value instead */
};                          /* beside ACCESS_READ and ACCESS_WRITE */

typedef struct event {
    event_kind kind;
    ascsim_pipe pipe;
    core *core;
    ascsim_site site;
    const char *name; /* of the call */
    union {
        struct {
            uint64_t address, bytes, source;
            ascsim_space space;
            ascsim_dtype dtype;
            unsigned access;
        } memory;
        const launch *launch;
        struct {
            const instruction *instruction;
            const uop *op;
            const ascsim_tensor *operands;
            const region *regions;
            int region_count;
        } work;
        struct {
            ascsim_pipe from, to;
            uint32_t id;
        } flag;
        struct {
            uint64_t id;        /* unique in the launch: the sender's index << 48, plus a serial number */
            uint32_t receivers; /* in a signal: at most this many awaits will name it */
            bool stays_on_core; /* in a signal: no other core will await it */
        } token;
        const load3d_facts *load3d;
        struct {
            ascsim_diagnostic *finding;
            uint64_t address;
            ascsim_space space;
        } operand;
    };
} event;

typedef struct observer observer;
struct observer {
    uint32_t wanted; /* a mask of 1 << event_kind */
    void (*notify)(observer *self, const event *e);
    void (*destroy)(observer *self);
};

/* The folder check/NAME/ defines `NAME_observer`. It leaves `*made` NULL if the options do not call for it.
 */
typedef bool observer_factory(ascsim_device *device, const ascsim_options *options, observer **made,
                              ascsim_error *error);

#endif
