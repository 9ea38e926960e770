/* What the vector operators share: the choice of a type to compute in, and the ways in and out of UB. */
#ifndef OPS_VECTOR_H
#define OPS_VECTOR_H

#include "host.h"

enum {
    REPEAT = 256,
    TILES_A_BLOCK = 8 /* at least, so that its loads, arithmetic and stores overlap */
};

typedef struct vector_plan {
    ascsim_dtype dtype, work; /* in global memory, and while computing */
    uint32_t tile;            /* the elements of a buffer: whole repeats */
    bool duplicates_words;    /* whether Duplicate takes 32-bit elements */
} vector_plan;

/* What an operator asks of a product. */
typedef struct vector_needs {
    const char *name;
    const char *apis[6];  /* its calls */
    ascsim_dtype work[2]; /* the types that it can compute in, best first */
} vector_needs;

/* Prefers a type for which the product lists every call. Failing that it takes unlisted calls, which warn. */
bool vector_plan_start(vector_plan *plan, const ascsim_profile *profile, ascsim_dtype dtype,
                       const vector_needs *needs, ascsim_error *error);

/* The size of a buffer, of which UB holds eight. */
uint32_t vector_buffer_bytes(const ascsim_profile *profile);

/* A wider type that more products have and that holds each value of this one, or else the type itself. */
ascsim_dtype wider_type(ascsim_dtype dtype);

/* Launches a vector kernel on enough blocks for `tiles` tiles. */
bool vector_launch(ascsim_device *device, const char *name, void (*kernel)(void *), uint64_t tiles,
                   void *argument, ascsim_error *error);

void vector_open(ascsim_pool *tpipe);
void vector_close(ascsim_pool *tpipe);
ascsim_tensor vector_buffer(ascsim_pool *tpipe, ascsim_dtype dtype, int64_t elements);

/* Some products overlap vector instructions, so one that depends on another needs this between them. */
static inline void vector_barrier(void) {
    ascsim_pipe_barrier(HERE, ASCSIM_PIPE_V);
}

/* Sets `count` elements to the bits of `value`, and perhaps the rest of their last repeat. */
void vector_fill(const vector_plan *plan, ascsim_tensor dst, ascsim_value value, int64_t count);

/* The same on any product, for a kernel without a plan. */
void fill_by_halves(ascsim_tensor dst, ascsim_value value, int64_t count);

/* A double-buffered way for tiles into or out of UB, which converts them to or from the work type. */
typedef struct vector_port {
    const vector_plan *plan;
    ascsim_queue queue;
    ascsim_tensor held, wide;
} vector_port;

void port_open(vector_port *port, ascsim_pool *tpipe, const vector_plan *plan, ascsim_position position);

/* In: take a buffer, copy to it and receive it, or do all three with port_load. Release it after use. */
ascsim_tensor port_take(vector_port *port);
ascsim_tensor port_receive(vector_port *port, int64_t count);
ascsim_tensor port_load(vector_port *port, const void *array, int64_t first, int64_t count);
void port_release(vector_port *port);

/* Out: compute into the tensor that port_result gives, then store it. */
ascsim_tensor port_result(vector_port *port);
void port_store(vector_port *port, void *array, int64_t first, int64_t count);

#endif
