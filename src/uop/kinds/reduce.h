/* Sum, maximum or minimum of each group of neighbouring elements, or of all of them.
 * Operands: destination, source, result register.
 *
 * A result depends on the active elements of its group and on nothing else. */
#ifndef UOP_KINDS_REDUCE_H
#define UOP_KINDS_REDUCE_H

#include "numeric/convert.h"
#include "uop/lanes.h"

enum {
    REDUCE_SUM,
    REDUCE_MAX,
    REDUCE_MIN
};

/* How the repeats come together in one result. Within a repeat a sum is always a binary tree. */
enum {
    JOIN_NONE,
    JOIN_TREE,
    JOIN_IN_ORDER,
    JOIN_BY_LANE /* a tree over FOLDED_REPEATS repeats in each lane, then one over the lanes */
};

/* What one result is made of. An index beside a value has the value's width. */
enum {
    RESULT_VALUE_INDEX,
    RESULT_INDEX_VALUE,
    RESULT_VALUE,
    RESULT_INDEX,    /* 32 bits */
    RESULT_WIDE_SUM, /* 32 bits */
};

enum {
    FOLDED_REPEATS = 4,
    MAX_JOINED_REPEATS = 1 << 17,
    SUM_LEVELS = 25,
    RESULT_REGISTER_BYTES = 8
};

typedef struct uop_reduce {
    uop head;
    vector_lanes active;
    vector_steps steps;
    uint32_t dst_step; /* bytes from one repeat's results to the next one's */
    uint32_t group;    /* elements to a result: 2, a block's or a repeat's */
    uint8_t operation, dtype, join, layout;
    uint8_t fills_empty; /* a group with no active element gives the neutral value, and is not skipped */
    uint8_t saturate;
    /* The register takes the result over all repeats: the value, and from bit 32 the index of an extremum. */
    uint8_t sets_register;
} uop_reduce;

typedef struct reduce_result {
    uint64_t value;
    uint32_t index;
} reduce_result;

static inline uint32_t reduce_bits(const uop_reduce *op) {
    return ascsim_dtype_bits((ascsim_dtype)op->dtype);
}

static inline uint32_t reduce_result_bytes(const uop_reduce *op) {
    return op->layout >= RESULT_INDEX ? 4 : reduce_bits(op) / (op->layout == RESULT_VALUE ? 8 : 4);
}

/* The bytes that the results of one repeat span. */
static inline uint32_t reduce_repeat_bytes(const uop_reduce *op) {
    return reduce_result_bytes(op) << (leading_zeros64(op->group) - leading_zeros64(op->active.per_repeat));
}

/* Whether the results stay behind the source, so that no repeat can read one. */
static inline bool reduce_trails_source(const uop_reduce *op) {
    return op->head.address[0] <= op->head.address[1] && op->dst_step <= op->steps.repeat &&
           reduce_repeat_bytes(op) <= op->steps.repeat;
}

/* Bit i is set if the repeat writes its result i. */
static inline uint64_t reduce_written_groups(const uop_reduce *op, uint32_t repeat) {
    uint32_t shift = 63 - leading_zeros64(op->group), groups = op->active.per_repeat >> shift;
    if (repeat >= op->active.repeats && !op->fills_empty)
        return low_bits((op->active.tail + op->group - 1) >> shift);
    if (op->active.full || op->fills_empty || groups == 1)
        return low_bits(groups);
    uint64_t written = 0;
    for (uint32_t i = 0, first = 0; i < groups; i++, first += op->group)
        written |= (uint64_t)((op->active.mask[first / 64] >> (first % 64) & low_bits(op->group)) != 0) << i;
    return written;
}

/* What an inactive element counts as: 0, or the extreme that loses every comparison. */
static inline uint64_t reduce_neutral(const uop_reduce *op) {
    uint64_t all = low_bits(reduce_bits(op)), sign = all ^ all >> 1;
    if (op->operation == REDUCE_SUM)
        return 0;
    if (!ascsim_dtype_is_integer((ascsim_dtype)op->dtype))
        return format_of((ascsim_dtype)op->dtype).infinity | (op->operation == REDUCE_MAX ? sign : 0);
    return (op->operation == REDUCE_MAX ? 0 : all) ^
           (ascsim_dtype_is_signed((ascsim_dtype)op->dtype) ? sign : 0);
}

static inline uint64_t reduce_element(GLOBAL const uint8_t *memory, const uop_reduce *op, uint32_t repeat,
                                      uint32_t element) {
    uint32_t bits = reduce_bits(op);
    return load_element(memory + op->head.address[1] + lane_offset(op->steps, bits, repeat, element), bits,
                        0);
}

/* A float as a result of the operands' type. */
static inline uint64_t reduce_round(const uop_reduce *op, float value) {
    if (op->dtype == ASCSIM_HALF)
        return float_to_half(value, op->saturate);
    return value == value ? float_bits(value) : 0x7FFFFFFF;
}

static inline float reduce_widen(const uop_reduce *op, uint64_t bits) {
    return op->dtype == ASCSIM_HALF ? half_to_float((uint32_t)bits) : bits_float((uint32_t)bits);
}

static inline uint64_t reduce_add(const uop_reduce *op, uint64_t a, uint64_t b) {
    if (ascsim_dtype_is_integer((ascsim_dtype)op->dtype))
        return a + b;
    return reduce_round(op, reduce_widen(op, a) + reduce_widen(op, b));
}

/* Leaf `n` of the tree that starts at element `first` of `repeat`. */
static inline uint64_t reduce_leaf(GLOBAL const uint8_t *memory, const uop_reduce *op, uint32_t repeat,
                                   uint32_t first, uint32_t n) {
    bool by_lane = op->join == JOIN_BY_LANE;
    uint32_t element = first + (by_lane ? n / FOLDED_REPEATS : n % op->group);
    repeat += by_lane ? n % FOLDED_REPEATS : n / op->group;
    if (repeat >= lanes_repeats(&op->active) || !lane_is_active(&op->active, repeat, element))
        return 0;
    uint64_t bits = reduce_element(memory, op, repeat, element);
    return op->dtype == ASCSIM_INT16 ? (uint64_t)sign_extend(bits, 16) : bits;
}

/* pending[level] is the sum of 2^level leaves, waiting for its right neighbour. */
static inline uint64_t reduce_sum(GLOBAL const uint8_t *memory, const uop_reduce *op, uint32_t repeat,
                                  uint32_t repeats, uint32_t first) {
    uint64_t pending[SUM_LEVELS], sum = 0;
    uint32_t leaves = op->group * (op->join == JOIN_BY_LANE ? FOLDED_REPEATS : repeats), waiting = 0;
    for (uint32_t n = 0; n < leaves; n++) {
        uint32_t level = 0;
        sum = reduce_leaf(memory, op, repeat, first, n);
        while (n + 1 == leaves ? waiting != 0 : (waiting >> level & 1) != 0) {
            if (waiting >> level & 1)
                sum = reduce_add(op, pending[level], sum);
            waiting &= ~(1u << level);
            level += op->join != JOIN_IN_ORDER || 1u << level < op->group;
        }
        pending[level] = sum;
        waiting |= 1u << level;
    }
    return sum;
}

/* The greatest key wins. NaN beats every number, and 0 is above -0. */
static inline uint64_t reduce_key(const uop_reduce *op, uint64_t bits) {
    uint64_t all = low_bits(reduce_bits(op)), sign = all ^ all >> 1;
    if (!ascsim_dtype_is_integer((ascsim_dtype)op->dtype)) {
        if ((bits & ~sign) > format_of((ascsim_dtype)op->dtype).infinity)
            return all;
        bits ^= bits & sign ? all : sign;
    } else if (ascsim_dtype_is_signed((ascsim_dtype)op->dtype)) {
        bits ^= sign;
    }
    return op->operation == REDUCE_MAX ? bits : bits ^ all;
}

/* The first of the extreme elements. Its index counts elements from the start of `repeat`, gaps between
 * repeats included. */
static inline reduce_result reduce_extremum(GLOBAL const uint8_t *memory, const uop_reduce *op,
                                            uint32_t repeat, uint32_t repeats, uint32_t first) {
    reduce_result best = {reduce_neutral(op), 0};
    bool found = false;
    for (uint32_t r = 0; r < repeats; r++)
        for (uint32_t element = first; element < first + op->group; element++) {
            if (!lane_is_active(&op->active, repeat + r, element))
                continue;
            uint64_t bits = reduce_element(memory, op, repeat + r, element);
            if (!found || reduce_key(op, bits) > reduce_key(op, best.value)) {
                best.value = bits;
                best.index = r * (op->steps.repeat * 8 / reduce_bits(op)) + element;
            }
            found = true;
        }
    if (!ascsim_dtype_is_integer((ascsim_dtype)op->dtype))
        best.value = reduce_round(op, reduce_widen(op, best.value));
    return best;
}

static inline reduce_result reduce_group(GLOBAL const uint8_t *memory, const uop_reduce *op, uint32_t repeat,
                                         uint32_t repeats, uint32_t first) {
    if (op->operation != REDUCE_SUM)
        return reduce_extremum(memory, op, repeat, repeats, first);
    reduce_result sum = {reduce_sum(memory, op, repeat, repeats, first), 0};
    return sum;
}

static inline void reduce_store(GLOBAL uint8_t *dst, const uop_reduce *op, reduce_result result) {
    uint32_t bits = op->layout >= RESULT_INDEX ? 32 : reduce_bits(op);
    if (op->layout != RESULT_INDEX)
        store_element(dst, bits, op->layout == RESULT_INDEX_VALUE, result.value);
    if (op->layout != RESULT_VALUE && op->layout != RESULT_WIDE_SUM)
        store_element(dst, bits, op->layout == RESULT_VALUE_INDEX, result.index);
}

/* Stores the result over all repeats wherever it is wanted. */
static inline void reduce_store_total(GLOBAL uint8_t *memory, const uop_reduce *op, reduce_result total) {
    if (op->sets_register)
        store_element(memory + op->head.address[2], 64, 0, total.value | (uint64_t)total.index << 32);
    if (op->join != JOIN_NONE)
        reduce_store(memory + op->head.address[0], op, total);
}

/* A repeat reads all its elements before it writes. Only a result of a whole repeat has an index. */
static inline void reduce_one_repeat(GLOBAL uint8_t *memory, const uop_reduce *op, uint32_t repeat) {
    GLOBAL uint8_t *dst = memory + op->head.address[0] + (uint64_t)repeat * op->dst_step;
    uint32_t values[REPEAT_BYTES / 4], groups = op->active.per_repeat / op->group;
    uint64_t written = reduce_written_groups(op, repeat);
    reduce_result result = {0, 0};
    for (uint32_t i = 0; i < groups; i++) {
        result = reduce_group(memory, op, repeat, 1, i * op->group);
        values[i] = (uint32_t)result.value;
    }
    for (uint32_t i = 0; i < groups; i++) {
        result.value = values[i];
        if (written >> i & 1)
            reduce_store(dst + i * reduce_result_bytes(op), op, result);
    }
}

static inline void reduce_run(GLOBAL uint8_t *memory, const uop_reduce *op, uint32_t lane, uint32_t lanes) {
    uint32_t repeats = lanes_repeats(&op->active);
    if (lane == 0 && (op->sets_register || op->join != JOIN_NONE))
        reduce_store_total(memory, op, reduce_group(memory, op, 0, repeats, 0));
    FOR_EACH_LANE (repeat, op->join == JOIN_NONE ? repeats : 0)
        reduce_one_repeat(memory, op, (uint32_t)repeat);
}

#endif
