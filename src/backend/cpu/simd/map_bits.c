/* Moving, comparing and selecting. */
#include "backend/cpu/simd/map_kernel.h"

static void move(const map_call *given) {
    map_call call = *given;
    size_t bytes = call.count * ascsim_dtype_bits((ascsim_dtype)call.rule.type) / 8;
#pragma GCC unroll 4
    for (size_t i = 0; i < bytes; i += VECTOR_BYTES)
        *(vint32 *)(call.dst + i) = *(const vint32 *)AT(call.x, ASCSIM_UINT8, i);
}

ALWAYS_INLINE uint32_t compare_lanes(ascsim_dtype dtype, const uint8_t *left, const uint8_t *right,
                                     vint32 if_less, vint32 if_equal) {
    if (ascsim_dtype_bits(dtype) == 64) {
        uint32_t bits = 0;
        for (int lane = 0; lane < LANES; lane++) {
            uint64_t x = load_element(left, 64, lane), y = load_element(right, 64, lane);
            bits |= ((integer_less(dtype == ASCSIM_INT64, x, y) & if_less[0]) | ((x == y) & if_equal[0]))
                    << lane;
        }
        return bits;
    }
    if (ascsim_dtype_is_integer(dtype)) {
        int32_t bias = dtype == ASCSIM_UINT32 ? INT32_MIN : 0;
        vint32 x = load_ints(dtype, left) ^ bias, y = load_ints(dtype, right) ^ bias;
        return lane_bits(((x < y) & if_less) | ((x == y) & if_equal));
    }
    vfloat x = load_floats(dtype, left), y = load_floats(dtype, right);
    return lane_bits(((x < y) & if_less) | ((x == y) & if_equal));
}

/* Every comparison is "less" or "equal" or both, of x and y or of y and x, or else the opposite of "equal".
 */
ALWAYS_INLINE void compare_loop(map_call call, ascsim_dtype dtype) {
    enum {
        STEP = MAX(LANES, 8)
    };
    bool opposite = call.rule.outcomes & OUTCOME_UNORDERED, swap = call.rule.outcomes & OUTCOME_GREATER;
    map_source left = swap ? call.y : call.x, right = swap ? call.x : call.y;
    vint32 if_less = splat_int(!opposite && call.rule.outcomes != OUTCOME_EQUAL ? -1 : 0);
    vint32 if_equal = splat_int(opposite || (call.rule.outcomes & OUTCOME_EQUAL) ? -1 : 0);
    uint32_t flip = opposite ? UINT32_MAX : 0;
    for (size_t i = 0; i < call.count; i += STEP) {
        uint32_t bits = flip;
        for (size_t part = 0; part < STEP; part += LANES)
            bits ^=
                compare_lanes(dtype, AT(left, dtype, i + part), AT(right, dtype, i + part), if_less, if_equal)
                << part;
        memcpy(call.dst + i / 8, &bits, STEP / 8);
    }
}

/* All ones in each element of one vector whose bit is set. */
ALWAYS_INLINE vint32 element_mask(uint32_t width, uint64_t bits) {
    typedef uint16_t vhalves __attribute__((vector_size(VECTOR_BYTES)));
    if (width >= 32)
        return (splat_int(bits) & (splat_int(1) << (LANE_NUMBERS >> (width / 64)))) != 0;
    if (width == 16) {
        vuint32 pairs = (vuint32)splat_int(bits) >> (vuint32)(LANE_NUMBERS * 2);
        return (vint32)((vhalves)((pairs & 1) | (pairs << 15 & 0x10000)) != 0);
    }
    vuint32 quads = (vuint32)load_nibbles((const uint8_t *)&bits) * 0x00204081 & 0x01010101;
    return (vint32)((quads << 8) - quads);
}

ALWAYS_INLINE void select_loop(map_call call, ascsim_dtype dtype) {
    const size_t per_vector = VECTOR_BYTES * 8 / ascsim_dtype_bits(dtype);
    for (size_t i = 0; i < call.count; i += per_vector) {
        uint64_t bits = 0;
        memcpy(&bits, call.z.data + i / 8, (per_vector + 7) / 8);
        vint32 mask = element_mask(ascsim_dtype_bits(dtype), bits >> (i % 8));
        vint32 x = *(const vint32 *)AT(call.x, dtype, i), y = *(const vint32 *)AT(call.y, dtype, i);
        *(vint32 *)OUT(call, dtype, i) = (x & mask) | (y & ~mask);
    }
}

// clang-format off
#define UNSIGNED_TYPES(X) X(UINT8) X(UINT16) X(UINT32) X(UINT64)
#define COMPARED_TYPES(X) UNSIGNED_TYPES(X) X(INT8) X(INT16) X(INT32) X(INT64) X(HALF) X(BFLOAT16) X(FLOAT)
#define COMPARE(type) KERNEL(compare_##type, compare_loop, ASCSIM_##type)
#define SELECT(type) KERNEL(select_##type, select_loop, ASCSIM_##type)
COMPARED_TYPES(COMPARE)
UNSIGNED_TYPES(SELECT)

#define COMPARE_ENTRY(type) [ASCSIM_##type] = compare_##type,
#define SELECT_ENTRY(type) select_##type,
static map_kernel *const comparers[ASCSIM_DTYPE_COUNT] = {COMPARED_TYPES(COMPARE_ENTRY)};
static map_kernel *const selectors[] = {UNSIGNED_TYPES(SELECT_ENTRY)};
// clang-format on

map_kernel *SIMD(bits_kernel)(element_rule rule) {
    if (rule.operation == ELEMENT_SELECT)
        return selectors[__builtin_ctz(ascsim_dtype_bits((ascsim_dtype)rule.type) / 8)];
    return rule.operation == ELEMENT_COMPARE ? comparers[rule.type] : move;
}
