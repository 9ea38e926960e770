#include "vector.h"

#include <string.h>

enum {
    BUFFERS_IN_UB = 8,
    LARGEST_BUFFER = 16 << 10
};

static bool is_unlisted(const ascsim_profile *profile, const char *api) {
    char key[64];
    snprintf(key, sizeof key, "apis.%s", api);
    return strcmp(ascsim_profile_text(profile, key), "unlisted") == 0;
}

/* An unlisted call is trusted only with the types that the oldest vector units have. */
static bool offers(const ascsim_profile *profile, const char *api, const ascsim_dtype *types, size_t count,
                   bool or_unlisted) {
    for (size_t i = 0; i < count; i++)
        or_unlisted &= types[i] == ASCSIM_HALF || types[i] == ASCSIM_FLOAT || types[i] == ASCSIM_INT16 ||
                       types[i] == ASCSIM_INT32 || (count == 2 && element_bytes(types[i]) == 1);
    return ascsim_profile_supports(profile, api, types, count) || (or_unlisted && is_unlisted(profile, api));
}

/* The first call that the product lacks for the plan, or NULL. */
static const char *missing_call(const ascsim_profile *profile, const vector_plan *plan,
                                const vector_needs *needs, bool or_unlisted) {
    for (size_t i = 0; i < COUNT_OF(needs->apis) && needs->apis[i]; i++)
        if (!offers(profile, needs->apis[i], &plan->work, 1, or_unlisted))
            return needs->apis[i];
    bool converts = plan->work == plan->dtype ||
                    (offers(profile, "Cast", (ascsim_dtype[]){plan->dtype, plan->work}, 2, or_unlisted) &&
                     offers(profile, "Cast", (ascsim_dtype[]){plan->work, plan->dtype}, 2, or_unlisted));
    return converts ? NULL : "Cast";
}

bool vector_plan_start(vector_plan *plan, const ascsim_profile *profile, ascsim_dtype dtype,
                       const vector_needs *needs, ascsim_error *error) {
    bool duplicates_words = ascsim_profile_supports(profile, "Duplicate", &(ascsim_dtype){ASCSIM_UINT32}, 1);
    const char *missing = NULL;
    for (int or_unlisted = 0; or_unlisted < 2; or_unlisted++)
        for (size_t i = 0; i < COUNT_OF(needs->work) && needs->work[i]; i++) {
            *plan =
                (vector_plan){dtype, needs->work[i],
                              vector_buffer_bytes(profile) / element_bytes(needs->work[i]), duplicates_words};
            missing = missing_call(profile, plan, needs, or_unlisted);
            if (!missing)
                return true;
        }
    return fail(error, "%s has no %s for %s, which %s needs [unsupported-dtype]", ascsim_profile_id(profile),
                missing, ascsim_dtype_name(dtype), needs->name);
}

uint32_t vector_buffer_bytes(const ascsim_profile *profile) {
    uint32_t share = ascsim_profile_buffer_bytes(profile, ASCSIM_UB) / BUFFERS_IN_UB;
    return MAX(MIN(share, LARGEST_BUFFER) / FRACTAL, 1) * FRACTAL;
}

ascsim_dtype wider_type(ascsim_dtype dtype) {
    return dtype == ASCSIM_BFLOAT16                        ? ASCSIM_FLOAT
           : dtype == ASCSIM_INT8 || dtype == ASCSIM_UINT8 ? ASCSIM_HALF
                                                           : dtype;
}

bool vector_launch(ascsim_device *device, const char *name, void (*kernel)(void *), uint64_t tiles,
                   void *argument, ascsim_error *error) {
    return launch_tiles(device, (ascsim_kernel){name, kernel, ASCSIM_KERNEL_VECTOR},
                        ceil_div(tiles, TILES_A_BLOCK), argument, error);
}

void vector_open(ascsim_pool *tpipe) {
    *tpipe = (ascsim_pool){0};
    ascsim_init_soc_state(HERE);
    ascsim_tpipe_open(HERE, tpipe);
}

void vector_close(ascsim_pool *tpipe) {
    ascsim_tpipe_close(HERE, tpipe, true);
}

ascsim_tensor vector_buffer(ascsim_pool *tpipe, ascsim_dtype dtype, int64_t elements) {
    return ascsim_tensor_as(
        ascsim_pool_buffer(HERE, tpipe, ASCSIM_AT_VECCALC, elements * element_bytes(dtype)), dtype);
}

/* Some products duplicate only half, so a wider value is written 16 bits at a time, under a mask. */
void fill_by_halves(ascsim_tensor dst, ascsim_value value, int64_t count) {
    uint32_t size = element_bytes(value.dtype), parts = size / 2;
    uint64_t bits = size == 1 ? value.bits * 0x101 : value.bits;
    ascsim_tensor halves = ascsim_tensor_as(dst, ASCSIM_HALF);
    vector_barrier();
    ascsim_duplicate(HERE, halves, (ascsim_value){ASCSIM_HALF, (uint16_t)bits},
                     ASCSIM_COUNT(ceil_div(count * size, 2)));
    for (uint32_t part = 1; part < parts; part++) {
        uint16_t piece = (uint16_t)(bits >> 16 * part);
        if (piece == (uint16_t)bits)
            continue;
        uint64_t mask = UINT64_MAX / ((1u << parts) - 1) << part;
        vector_barrier();
        ascsim_duplicate(
            HERE, halves, (ascsim_value){ASCSIM_HALF, piece},
            &(ascsim_walk){
                ASCSIM_WALK_BITS, {mask, mask}, (int64_t)ceil_div(count * size, REPEAT), {{1, 8}}});
    }
    vector_barrier();
}

void vector_fill(const vector_plan *plan, ascsim_tensor dst, ascsim_value value, int64_t count) {
    if (element_bytes(value.dtype) != 4 || !plan->duplicates_words) {
        fill_by_halves(dst, value, count);
        return;
    }
    vector_barrier();
    ascsim_duplicate(HERE, ascsim_tensor_as(dst, ASCSIM_UINT32), (ascsim_value){ASCSIM_UINT32, value.bits},
                     ASCSIM_COUNT(count));
    vector_barrier();
}

static bool converts(const vector_port *port) {
    return port->plan->work != port->plan->dtype;
}

void port_open(vector_port *port, ascsim_pool *tpipe, const vector_plan *plan, ascsim_position position) {
    *port = (vector_port){plan};
    ascsim_queue_init(HERE, tpipe, &port->queue, ascsim_route_of(position, 1), 2,
                      (int64_t)plan->tile * element_bytes(plan->dtype));
    if (converts(port))
        port->wide = vector_buffer(tpipe, plan->work, plan->tile);
}

ascsim_tensor port_take(vector_port *port) {
    return port->held = ascsim_alloc_tensor(HERE, &port->queue, port->plan->dtype);
}

static void pass_on(vector_port *port) {
    ascsim_enque(HERE, &port->queue, port->held);
    port->held = ascsim_deque(HERE, &port->queue, port->plan->dtype);
}

ascsim_tensor port_receive(vector_port *port, int64_t count) {
    pass_on(port);
    if (!converts(port))
        return port->held;
    vector_barrier();
    ascsim_cast(HERE, port->wide, port->held, ASCSIM_ROUND_NONE, ASCSIM_COUNT(count));
    vector_barrier();
    return port->wide;
}

ascsim_tensor port_load(vector_port *port, const void *array, int64_t first, int64_t count) {
    ascsim_data_copy(HERE, port_take(port),
                     ascsim_tensor_at(ascsim_global_tensor(array, port->plan->dtype), first), count);
    return port_receive(port, count);
}

void port_release(vector_port *port) {
    ascsim_free_tensor(HERE, &port->queue, port->held);
}

ascsim_tensor port_result(vector_port *port) {
    port_take(port);
    return converts(port) ? port->wide : port->held;
}

void port_store(vector_port *port, void *array, int64_t first, int64_t count) {
    ascsim_dtype dtype = port->plan->dtype;
    if (converts(port)) {
        vector_barrier();
        ascsim_cast(HERE, port->held, port->wide,
                    dtype == ASCSIM_BFLOAT16 ? ASCSIM_ROUND_RINT : ASCSIM_ROUND_NONE, ASCSIM_COUNT(count));
        vector_barrier();
    }
    pass_on(port);
    ascsim_data_copy(HERE, ascsim_tensor_at(ascsim_global_tensor(array, dtype), first), port->held, count);
    port_release(port);
}
