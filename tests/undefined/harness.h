/* Each test has a faulty kernel and a legal twin: one function, which `scene.faulty` steers. */
#ifndef TESTS_UNDEFINED_HARNESS_H
#define TESTS_UNDEFINED_HARNESS_H

#include "support/support.h"

enum {
    SCENE_BYTES = 4096
};

typedef struct scene {
    bool faulty;
    uint8_t *input; /* the host has filled it with bytes of 1 */
    uint8_t *output, *workspace;
    int culprit; /* the line that a note must point at, or 0 */
} scene;

/* Makes the current line the one to which the finding must trace the bytes. */
#define CULPRIT(s) ((s)->culprit = __LINE__, HERE)

/* 1 KiB of UB. */
static inline ascsim_tensor slot(ascsim_site at, int index, ascsim_dtype dtype) {
    return ascsim_local_tensor(at, ASCSIM_UB, (uint64_t)index * 1024, dtype, 8192 / ascsim_dtype_bits(dtype));
}

static inline ascsim_tensor global(const uint8_t *memory, ascsim_dtype dtype) {
    return ascsim_global_tensor(memory, dtype);
}

/* DataCopy between barriers. */
void copy(ascsim_tensor dst, ascsim_tensor src, uint64_t elements);
void barrier(void);

/* Sets the first elements of a tensor in UB. */
void fill(ascsim_tensor dst, double value, int64_t elements);

/* Loads the input into `dst`, or stores `src` as the output. */
void load(const scene *s, ascsim_tensor dst, uint64_t elements);
void store(const scene *s, ascsim_tensor src, uint64_t elements);

scene scene_open(ascsim_device *device, bool faulty);

/* Runs the kernel, reads the whole output, and frees the scene. */
void scene_play(ascsim_device *device, scene *s, void (*kernel)(void *));

/* On every target: the legal twin is silent, and the faulty one draws only `rule`, with `fragment`. */
void expect_twins_by(const char *rule, const char *product, void (*kernel)(void *), const char *fragment);
#define expect_twins(...) expect_twins_by("uninitialized", __VA_ARGS__)

#define A2 "atlas-a2"
#define NEVER_WRITTEN "this UB tensor that nothing had written"

/* Followed by the body of the kernel. */
#define TWINS(name, product, fragment)                                                                       \
    static void name##_kernel(scene *s);                                                                     \
    static void name##_entry(void *s) {                                                                      \
        name##_kernel(s);                                                                                    \
    }                                                                                                        \
    Test(undefined, name) {                                                                                  \
        expect_twins(product, name##_entry, fragment);                                                       \
    }                                                                                                        \
    static void name##_kernel(scene *s)

#endif
