/* A map kernel applies one rule to dense arrays. map.c brings strides, masks and tails down to those. */
#ifndef BACKEND_CPU_SIMD_MAP_KERNEL_H
#define BACKEND_CPU_SIMD_MAP_KERNEL_H

#include "backend/cpu/simd/map_lanes.h"
#include "uop/kinds/map.h"

enum {
    MAP_SOURCES = MAP_OPERANDS - 1,
    QUANTIZE_GROUP = 16
};

/* An array, or with `moves` 0 one vector of copies of a scalar. */
typedef struct map_source {
    const uint8_t *data;
    size_t moves;
} map_source;

/* `count` is a multiple of 8, of LANES, and of the elements of the widest operand in one vector. */
typedef struct map_call {
    uint8_t *dst;
    union {
        struct {
            map_source x, y, z;
        };
        map_source sources[MAP_SOURCES];
    };
    size_t count;
    uint32_t position; /* of the first element */
    element_rule rule;
} map_call;

typedef void map_kernel(const map_call *call);

/* Kernels that run one after another. */
typedef struct map_chain {
    int length;
    map_kernel *kernels[4];
} map_chain;

/* Returns false if there is no kernel. */
static inline bool chain_add(map_chain *chain, map_kernel *kernel) {
    chain->kernels[chain->length++] = kernel;
    return kernel != NULL;
}

ALWAYS_INLINE size_t byte_of(ascsim_dtype dtype, size_t index) {
    return ascsim_dtype_bits(dtype) < 8 ? index / 2 : index * (ascsim_dtype_bits(dtype) / 8);
}

/* Where element `index` is. */
#define AT(source, dtype, index) ((source).data + (byte_of(dtype, index) & (source).moves))
#define OUT(call, dtype, index) ((call).dst + byte_of(dtype, index))

/* A kernel that is a loop with constant arguments. The loop takes the call by value, to keep it in registers.
 */
#define KERNEL(name, loop, ...)                                                                              \
    static void name(const map_call *call) {                                                                 \
        loop(*call, __VA_ARGS__);                                                                            \
    }

/* Each returns NULL for a rule that it has no kernel for. Arithmetic gives the source type, or float. */
map_kernel *SIMD(float_kernel)(element_rule rule);
map_kernel *SIMD(integer_kernel)(element_rule rule);
map_kernel *SIMD(bits_kernel)(element_rule rule);

/* Appends the kernels that convert from `from` to the rule's result. Returns false if there are none. */
bool SIMD(add_conversion)(map_chain *chain, element_rule rule, ascsim_dtype from);
map_kernel SIMD(scale_kernel);

/* Each QUANTIZE_GROUP elements use the same start of y, and their results start a block of their own. */
map_kernel SIMD(quantize_kernel);

#endif
