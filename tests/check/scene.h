/* Tiny kernels with one fault each. The same kernel with its cure, or its legal twin, must be silent. */
#ifndef TESTS_CHECK_SCENE_H
#define TESTS_CHECK_SCENE_H

#include "base/base.h"
#include "support/support.h"

#include <ascsim/system.h>

enum {
    SCENE_BYTES = 1 << 18
};

/* Every buffer and `global` start as zeros. */
typedef struct stage {
    uint8_t *global;
    bool legal;
} stage;

typedef struct scene {
    const char *name;
    void (*kernel)(const stage *s);
    const char *rule, *fragment; /* what the faulty form draws, and nothing else */
    ascsim_kernel_type type;
    uint32_t blocks;       /* 0 for 1 */
    const char *product;   /* NULL for atlas-a2 */
    const char *auto_sync; /* NULL for on */
} scene;

#define SCENE(kernel, ...)                                                                                   \
    { #kernel, kernel, __VA_ARGS__ }

/* Runs both forms of each scene, on one thread and on several; the findings must be the same. */
void play(const scene *scenes, size_t count);

/* The diagnostics of one form of a scene on a fresh device. The caller frees them. */
char *perform(const scene *s, bool legal, const char *backend, int threads);

#define GM(dtype, offset) ascsim_global_tensor(s->global + (offset), ASCSIM_##dtype)
#define LOCAL(space, dtype, offset, elements)                                                                \
    ascsim_local_tensor(HERE, ASCSIM_##space, offset, ASCSIM_##dtype, elements)
#define UB(offset) LOCAL(UB, HALF, offset, 256)

#define ORDER(from, to) ascsim_order_pipes(HERE, ASCSIM_PIPE_##from, ASCSIM_PIPE_##to)
#define BARRIER(pipe) ascsim_pipe_barrier(HERE, ASCSIM_PIPE_##pipe)
#define COPY(dst, src, elements) ascsim_data_copy(HERE, dst, src, elements)
#define ABS(dst, src, elements) ascsim_unary(HERE, ASCSIM_ABS, dst, src, ASCSIM_COUNT(elements))
#define GET(tensor, index) ascsim_get_value(HERE, tensor, index).bits
#define PUT(tensor, index, number)                                                                           \
    ascsim_set_value(HERE, tensor, index, ascsim_value_of(ASCSIM_INT32, number))

#endif
