/* Runs the same kernel by the plain definitions and on OpenCL, and compares all that it leaves. */
#ifndef TESTS_OPENCL_TWIN_H
#define TESTS_OPENCL_TWIN_H

#include "support/support.h"

#include "isa/isa.h"

typedef struct twin_launch {
    void (*kernel)(void *twin);
    uint32_t blocks;
    size_t bytes; /* of global memory, which starts as seeded noise */
    uint64_t seed;
    uint8_t *global; /* set for the kernel */
} twin_launch;

ascsim_device *opencl_device(void);
void expect_same_as_plain(twin_launch twin);

/* Hands a record to the backend as an instruction would. */
#define SUBMIT(record, ...)                                                                                  \
    do {                                                                                                     \
        instruction in;                                                                                      \
        isa_begin(&in, HERE, "test", API_EVERYWHERE, ASCSIM_CORE_BOTH, ASCSIM_PIPE_V);                       \
        ISSUE(&in, record, __VA_ARGS__);                                                                     \
    } while (0)

void copy_bytes(ascsim_tensor to, ascsim_tensor from, uint64_t bytes);

static inline ascsim_tensor local_bytes(ascsim_space space, uint64_t bytes) {
    return ascsim_local_tensor(HERE, space, 0, ASCSIM_UINT8, bytes);
}

static inline ascsim_tensor global_bytes(const void *memory) {
    return ascsim_global_tensor(memory, ASCSIM_UINT8);
}

#endif
