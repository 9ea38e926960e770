/* Arithmetic on half, bfloat16 and float. */
#include "backend/cpu/simd/map_kernel.h"

#define REAL vfloat
#define WORD vuint32
#define SIGNED vint32
#define NAMED(name) floats_##name
#define CHOOSE choose
#define CONSTANT splat
#define TO_WORD(x) ((vuint32)(x))
#define TO_REAL(x) ((vfloat)(x))
#define FROM_SIGNED floats_from_ints
#define FMA vector_fma
#define SQRT lanes_sqrt
#include "numeric/float_ops.h"

ALWAYS_INLINE vfloat rounded_product(ascsim_dtype dtype, vfloat x, bool saturate) {
    if (dtype == ASCSIM_HALF)
        return floats_from_halves(saturate ? nearest_halves(x, true) : halves_from_floats(x));
    return dtype == ASCSIM_BFLOAT16 ? (vfloat)((vuint32)nearest_bfloat16s(x) << 16) : x;
}

ALWAYS_INLINE void float_steps(map_call call, element_operation operation, ascsim_dtype dtype,
                               ascsim_dtype result, unsigned flags) {
    float least = least_normal(dtype);
#pragma GCC unroll 2
    for (size_t i = 0; i < call.count; i += LANES) {
        vfloat x = load_floats(dtype, AT(call.x, dtype, i));
        vfloat y = operation == ELEMENT_INDEX ? floats_from_ints(LANE_NUMBERS + (int32_t)(call.position + i))
                                              : load_floats(dtype, AT(call.y, dtype, i));
        if (flags & FLAG_FLUSHES) {
            x = floats_flush(x, least);
            y = floats_flush(y, least);
        }
        vfloat value = floats_apply(operation, x, y);
        if (operation == ELEMENT_MUL_ADD)
            value = rounded_product(result, value, flags & FLAG_SATURATES) +
                    load_floats(result, AT(call.z, result, i));
        if (flags & FLAG_THEN_RELU)
            value = floats_relu(value);
        if (flags & FLAG_FLUSHES)
            value = floats_flush(value, least);
        store_floats(result, OUT(call, result, i), value, flags & FLAG_SATURATES);
    }
}

/* Most calls have no flags, and get a loop that tests none. */
ALWAYS_INLINE void float_loop(map_call call, element_operation operation, ascsim_dtype dtype,
                              ascsim_dtype result) {
    if (call.rule.flags || dtype == ASCSIM_BFLOAT16)
        float_steps(call, operation, dtype, result, call.rule.flags);
    else
        float_steps(call, operation, dtype, result, 0);
}

/* Real and imaginary parts are in neighbouring lanes. The sums are those of complex_result. */
ALWAYS_INLINE void complex_loop(map_call call, ascsim_dtype part) {
    typedef uint64_t vpairs __attribute__((vector_size(VECTOR_BYTES)));
    const uint64_t real_sign = 0x80000000, real_part = UINT32_MAX;
    for (size_t i = 0; i < 2 * call.count; i += LANES) {
        vfloat x = load_floats(part, AT(call.x, part, i)), y = load_floats(part, AT(call.y, part, i));
        vfloat a = (vfloat)((vpairs)x << 32 | ((vpairs)x & real_part)),
               b = (vfloat)((vpairs)x >> 32 | ((vpairs)x & ~real_part));
        vfloat swapped = (vfloat)((vpairs)y << 32 | (vpairs)y >> 32), value = x + y;
        if (call.rule.operation == ELEMENT_SUB)
            value = x - y;
        else if (call.rule.operation == ELEMENT_MUL)
            value = a * y + (vfloat)((vpairs)(b * swapped) ^ real_sign);
        else if (call.rule.operation == ELEMENT_DIV)
            value = (b * swapped + (vfloat)((vpairs)(a * y) ^ real_sign << 32)) / (y * y + swapped * swapped);
        store_floats(part, OUT(call, part, i), value, call.rule.flags & FLAG_SATURATES);
    }
}

KERNEL(complex32, complex_loop, ASCSIM_HALF)
KERNEL(complex64, complex_loop, ASCSIM_FLOAT)

// clang-format off
#define BASIC_OPERATIONS(X) X(ADD) X(SUB) X(MUL) X(MAX) X(MIN) X(MUL_ADD)
#define OTHER_OPERATIONS(X) \
    X(INDEX) X(DIV) X(LEAKY) X(ABS) X(ABS_SUB) X(NEG) X(RELU) X(EXP) X(EXP_SUB) X(LN) X(SQRT) X(RSQRT)

#define OF_TYPE(name, type) KERNEL(name##_##type, float_loop, ELEMENT_##name, ASCSIM_##type, ASCSIM_##type)
#define BASIC(name) OF_TYPE(name, HALF) OF_TYPE(name, BFLOAT16) OF_TYPE(name, FLOAT)
#define OTHER(name) OF_TYPE(name, HALF) OF_TYPE(name, FLOAT)
BASIC_OPERATIONS(BASIC)
OTHER_OPERATIONS(OTHER)
KERNEL(widening_mul_add, float_loop, ELEMENT_MUL_ADD, ASCSIM_HALF, ASCSIM_FLOAT)
KERNEL(widening_exp_sub, float_loop, ELEMENT_EXP_SUB, ASCSIM_HALF, ASCSIM_FLOAT)

#define BASIC_ROW(name) [ELEMENT_##name] = {name##_HALF, name##_BFLOAT16, name##_FLOAT},
#define OTHER_ROW(name) [ELEMENT_##name] = {name##_HALF, NULL, name##_FLOAT},
static map_kernel *const kernels[ELEMENT_OPERATIONS][3] = {BASIC_OPERATIONS(BASIC_ROW) OTHER_OPERATIONS(OTHER_ROW)};
// clang-format on

map_kernel *SIMD(float_kernel)(element_rule rule) {
    if (is_complex((ascsim_dtype)rule.type) && rule.operation != ELEMENT_ABS)
        return rule.type == ASCSIM_COMPLEX32 ? complex32 : complex64;
    if (rule.type < ASCSIM_HALF || rule.type > ASCSIM_FLOAT)
        return NULL;
    if (rule.result != ASCSIM_FLOAT || rule.type == ASCSIM_FLOAT)
        return kernels[rule.operation][rule.type - ASCSIM_HALF];
    if (rule.type != ASCSIM_HALF)
        return NULL;
    return rule.operation == ELEMENT_MUL_ADD   ? widening_mul_add
           : rule.operation == ELEMENT_EXP_SUB ? widening_exp_sub
                                               : NULL;
}

void SIMD(scale_kernel)(const map_call *given) {
    map_call call = *given;
    vfloat scale = load_floats(ASCSIM_HALF, call.z.data);
    for (size_t i = 0; i < call.count; i += LANES) {
        vuint32 sum =
            *(const vuint32 *)AT(call.x, ASCSIM_INT32, i) + *(const vuint32 *)AT(call.y, ASCSIM_INT32, i);
        vfloat value = floats_from_ints(sum) * scale;
        store_floats(ASCSIM_HALF, OUT(call, ASCSIM_HALF, i),
                     call.rule.flags & FLAG_THEN_RELU ? floats_relu(value) : value,
                     call.rule.flags & FLAG_SATURATES);
    }
}
