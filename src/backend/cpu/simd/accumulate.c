#include "uop/kinds/accumulate.h"
#include "backend/cpu/simd/runs.h"

/* LANES elements, as floats or as 32-bit integers. */
ALWAYS_INLINE vint32 widen(const uint8_t *elements, ascsim_dtype dtype) {
    switch (dtype) {
    case ASCSIM_HALF:
        return (vint32)floats_from_halves(*(const vuint16 *)elements);
    case ASCSIM_BFLOAT16:
        return (vint32)(__builtin_convertvector(*(const vuint16 *)elements, vuint32) << 16);
    case ASCSIM_INT8:
        return __builtin_convertvector(*(const vint8 *)elements, vint32);
    case ASCSIM_INT16:
        return __builtin_convertvector(*(const vint16 *)elements, vint32);
    default:
        return *(const vint32 *)elements;
    }
}

ALWAYS_INLINE void narrow(uint8_t *elements, ascsim_dtype dtype, vuint32 wide) {
    switch (dtype) {
    case ASCSIM_HALF:
        *(vuint16 *)elements = halves_from_floats((vfloat)wide);
        break;
    case ASCSIM_BFLOAT16:
        *(vuint16 *)elements = __builtin_convertvector((wide + 0x7FFF + (wide >> 16 & 1)) >> 16, vuint16);
        break;
    case ASCSIM_INT8:
        *(vuint8 *)elements = __builtin_convertvector(wide, vuint8);
        break;
    case ASCSIM_INT16:
        *(vuint16 *)elements = __builtin_convertvector(wide, vuint16);
        break;
    default:
        *(vuint32 *)elements = wide;
    }
}

/* Returns false, having changed nothing, if a NaN might come of it. */
ALWAYS_INLINE bool combine_vector(uint8_t *dst, const uint8_t *src, uint32_t op, ascsim_dtype dtype) {
    vint32 held = widen(dst, dtype), stored = widen(src, dtype), greater = held > stored;
    vuint32 result = (vuint32)held + (vuint32)stored;
    if (!ascsim_dtype_is_integer(dtype)) {
        vfloat x = (vfloat)held, y = (vfloat)stored;
        result = (vuint32)(x + y);
        if (any_lane((vint32)(result & 0x7FFFFFFF) > 0x7F800000))
            return false;
        greater = (x > y) | ((x == y) & greater);
    }
    if (op != ATOMIC_ADD) {
        vint32 keep = op == ATOMIC_MAX ? greater : ~greater;
        result = (vuint32)((held & keep) | (stored & ~keep));
    }
    narrow(dst, dtype, result);
    return true;
}

static void combine_elements(uint8_t *dst, const uint8_t *src, const uop_accumulate *op, uint64_t count) {
    ascsim_dtype dtype = (ascsim_dtype)op->dtype;
    uint32_t bits = ascsim_dtype_bits(dtype);
    for (uint64_t i = 0; i < count; i++)
        store_element(
            dst, bits, i,
            accumulate_element(op->op, dtype, load_element(dst, bits, i), load_element(src, bits, i)));
}

ALWAYS_INLINE void combine_runs(uint8_t *memory, const uop_accumulate *op, ascsim_dtype dtype, uint32_t how) {
    const uint64_t size = ascsim_dtype_bits(dtype) / 8, whole = op->run / (LANES * size) * LANES * size;
    odometer at = {0};
    do {
        uint8_t *dst = memory + op->head.address[0] + at.dst, *src = memory + op->head.address[1] + at.src;
        for (uint64_t i = 0; i < whole; i += LANES * size)
            if (!combine_vector(dst + i, src + i, how, dtype))
                combine_elements(dst + i, src + i, op, LANES);
        if (whole < op->run)
            combine_elements(dst + whole, src + whole, op, (op->run - whole) / size);
    } while (odometer_step(&at, &op->loops, 0, op->dst_stride, op->src_stride));
}

ALWAYS_INLINE void combine_type(uint8_t *memory, const uop_accumulate *op, ascsim_dtype dtype) {
    if (op->op == ATOMIC_ADD)
        combine_runs(memory, op, dtype, ATOMIC_ADD);
    else if (op->op == ATOMIC_MAX)
        combine_runs(memory, op, dtype, ATOMIC_MAX);
    else
        combine_runs(memory, op, dtype, ATOMIC_MIN);
}

FAST_PATH(accumulate) {
    const uop_accumulate *op = (const uop_accumulate *)head;
    switch (op->dtype) {
#define CASE(dtype)                                                                                          \
    case dtype:                                                                                              \
        combine_type(memory, op, dtype);                                                                     \
        return true;
        CASE(ASCSIM_INT8)
        CASE(ASCSIM_INT16)
        CASE(ASCSIM_INT32)
        CASE(ASCSIM_HALF)
        CASE(ASCSIM_BFLOAT16)
        CASE(ASCSIM_FLOAT)
    default:
        return false;
    }
}
