/* Kernels as lists of steps, so that a test can change them and reason about them. */
#ifndef TESTS_CHECK_PROGRAM_H
#define TESTS_CHECK_PROGRAM_H

#include "base/base.h"
#include "support/support.h"

enum {
    MAX_STEPS = 256,
    MAX_BUFFERS = 16,
    MAX_OPERANDS = 3,
    PAD_BITS = 0x3C00
};

typedef enum step_kind {
    STEP_NONE,
    /* Work. Operand 0 is written, and the others are read. */
    STEP_COPY,
    STEP_ADD, /* of halves, under the mask register */
    STEP_LOAD2D,
    STEP_LOAD3D, /* of a map of 4 x 8 x 16 halves under a 3 x 3 window, by the registers */
    STEP_MMAD,   /* 32 x 16 results */
    STEP_MMAD_ON,
    STEP_FIXPIPE,
    /* Order. */
    STEP_SET,
    STEP_WAIT,
    STEP_BARRIER,
    STEP_CROSS_SET,
    STEP_CROSS_WAIT,
    /* Registers. */
    STEP_MASK,
    STEP_RESET_MASK,
    STEP_PAD,
    STEP_FMATRIX
} step_kind;

/* In global memory, a buffer is an allocation. */
typedef struct buffer {
    ascsim_space space;
    ascsim_dtype dtype;
    uint32_t address, bytes;
} buffer;

/* An operand touches exactly these bytes of its buffer. */
typedef struct operand {
    uint32_t buffer, offset, bytes;
} operand;

typedef struct step {
    step_kind kind;
    uint32_t core;
    ascsim_pipe pipe, peer; /* the pipe that it runs on, and the other one of a flag */
    uint32_t id;
    operand operands[MAX_OPERANDS];
} step;

typedef struct program {
    const char *name;
    ascsim_kernel_type type;
    uint32_t blocks, cores_per_block;
    buffer buffers[MAX_BUFFERS];
    uint32_t buffer_count, result; /* the buffer that holds the result */
    step steps[MAX_STEPS];
    uint32_t step_count;
} program;

program vector_program(void);
program cube_program(void);
program mixed_program(void);

/* Runs it on fresh memory, and returns a hash of the result. */
uint64_t program_run(const program *p, ascsim_device *device);

/* The wait that takes the set at `index`, or -1. */
int program_wait_of(const program *p, uint32_t index, uint32_t waiting_core);

/* What the steps themselves prove, by a graph of them and with no use of the checker. */
typedef enum proof {
    PROOF_SOUND,
    PROOF_BROKEN, /* a flag without its partner, a wait for ever, an operand out of place, a register not set
                   */
    PROOF_RACY    /* none of those, but two steps that touch the same bytes in no fixed order */
} proof;

proof program_prove(const program *p);

#endif
