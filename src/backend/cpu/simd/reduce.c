/* Reductions a chunk of repeats at a time: each level of the tree is one pass that joins neighbours. */
#include "uop/kinds/reduce.h"
#include "backend/cpu/simd/block_masks.h"
#include "backend/cpu/simd/map_lanes.h"
#include "backend/cpu/simd/runs.h"

enum {
    CHUNK = 32,           /* repeats */
    SLOTS = 64,           /* 32-bit words in a repeat */
    MOST_TREE_SUMS = 1024 /* repeats whose sums are joined here */
};

/* What a pass does with two neighbours. */
typedef enum joining {
    ADD_FLOATS,
    ADD_HALVES,
    ADD_HALVES_SATURATING,
    ADD_INTEGERS,
    GREATER_KEY
} joining;

typedef struct chunk {
    uint32_t first, repeats;
    const uint8_t *elements; /* without gaps, and with the neutral value in inactive lanes */
    block_masks masks;
    _Alignas(64) uint8_t staged[CHUNK * REPEAT_BYTES];
    _Alignas(64) int32_t keys[CHUNK * SLOTS];
    _Alignas(64) float work[CHUNK * SLOTS];
    _Alignas(64) uint8_t values[CHUNK * REPEAT_BYTES / 2];
    uint32_t indexes[CHUNK];
} chunk;

static void stage(chunk *c, const uint8_t *src, const uop_reduce *op) {
    uint32_t bits = reduce_bits(op);
    const vblock neutral = (vblock){0} + reduce_neutral(op) * (bits == 16 ? 0x0001000100010001 : 0x100000001);
    const vector_steps steps = op->steps;
    vblock *staged = (vblock *)c->staged;
    for (uint32_t repeat = c->first; repeat < c->first + c->repeats; repeat++, src += steps.repeat) {
        if (repeat == c->first || repeat == op->active.repeats)
            block_masks_of(&c->masks, &op->active, repeat, bits / 8);
        const uint32_t used = c->masks.used;
#pragma GCC unroll 8
        for (size_t block = 0; block < REPEAT_BLOCKS; block++, staged++)
            if (used >> block & 1)
                *staged = neutral ^
                          ((neutral ^ *(const vblock *)(src + block * steps.block)) & c->masks.bytes[block]);
            else
                *staged = neutral;
    }
    c->elements = c->staged;
}

/* Moves on to the next repeats. Returns false at the end. */
static bool next_chunk(chunk *c, const uint8_t *memory, const uop_reduce *op) {
    const vector_lanes *active = &op->active;
    c->first += c->repeats;
    c->repeats = MIN(lanes_repeats(active) - c->first, CHUNK);
    if (!c->repeats)
        return false;
    c->elements = memory + op->head.address[1] + (uint64_t)c->first * op->steps.repeat;
    bool dense = op->steps.block == 32 && (op->steps.repeat == REPEAT_BYTES || c->repeats == 1);
    if (active->full && dense && c->first < active->repeats && op->join != JOIN_BY_LANE)
        c->repeats = MIN(c->repeats, active->repeats - c->first);
    else
        stage(c, c->elements, op);
    return true;
}

ALWAYS_INLINE vfloat join(vfloat a, vfloat b, joining how) {
    if (how == GREATER_KEY)
        return (vfloat)lanes_max(a, b);
    if (how == ADD_INTEGERS)
        return (vfloat)((vuint32)a + (vuint32)b);
    vfloat sum = a + b;
    if (how == ADD_HALVES_SATURATING) {
        vint32 magnitude = (vint32)sum & INT32_MAX, largest = (vint32)splat(65504.0f);
        sum =
            (vfloat)(((vint32)sum - lanes_max(magnitude - largest, (vint32){0})) & (magnitude <= 0x7F800000));
    }
    if (how == ADD_FLOATS)
        return sum;
    return floats_from_halves(halves_from_floats(sum));
}

ALWAYS_INLINE vfloat join_neighbours(vfloat a, vfloat b, joining how) {
    return IN_ORDER(join(EVEN(a, b), ODD(a, b), how));
}

/* Joins each `group` of the `count` values at `from`. The results start at `work`. */
ALWAYS_INLINE void join_groups(float *work, const void *from, uint32_t count, uint32_t group, joining how) {
    for (; group > 1; group /= 2, count /= 2, from = work) {
        const vfloat *in = from;
        /* A last odd vector is joined with itself, since nothing has been written after it. */
        size_t pairs = count / (2 * LANES);
#pragma GCC unroll 2
        for (size_t i = 0; i < pairs; i++)
            ((vfloat *)work)[i] = join_neighbours(in[2 * i], in[2 * i + 1], how);
        if (count % (2 * LANES))
            ((vfloat *)work)[pairs] =
                join_neighbours(in[2 * pairs], in[2 * pairs + (count % (2 * LANES) > LANES)], how);
    }
}

/* Writes the results of a chunk, whose values are packed. */
static void store_results(uint8_t *memory, const uop_reduce *op, const chunk *c) {
    uint8_t *dst = memory + op->head.address[0] + (uint64_t)c->first * op->dst_step;
    const size_t bits = reduce_bits(op), bytes = reduce_repeat_bytes(op), step = op->dst_step;
    const bool whole = op->group == op->active.per_repeat;
    const bool all =
        whole || op->fills_empty || (op->active.full && c->first + c->repeats <= op->active.repeats);
    if (all && op->layout == RESULT_VALUE && step == bytes) {
        memcpy(dst, c->values, c->repeats * bytes);
    } else if (whole) {
        const uop_reduce local = *op;
        for (uint32_t r = 0; r < c->repeats; r++)
            reduce_store(dst + r * step, &local,
                         (reduce_result){load_element(c->values, bits, r),
                                         op->layout == RESULT_VALUE ? 0 : c->indexes[r]});
    } else {
        uint64_t written = 0;
        for (uint32_t r = 0; r < c->repeats; r++, dst += step) {
            if (r == 0 || c->first + r == op->active.repeats)
                written = reduce_written_groups(op, c->first + r);
            if (written && !(written & (written + 1)))
                copy_bytes(dst, c->values + r * bytes, (size_t)__builtin_popcountll(written) * bits / 8);
            else
                for (uint64_t rest = written; rest; rest &= rest - 1)
                    store_element(dst, bits, (uint64_t)__builtin_ctzll(rest),
                                  load_element(c->values + r * bytes, bits, (uint64_t)__builtin_ctzll(rest)));
        }
    }
}

ALWAYS_INLINE vfloat load_vector(const uint8_t *elements, size_t vector, joining how) {
    if (how == ADD_FLOATS)
        return ((const vfloat *)elements)[vector];
    return floats_from_halves(((const vuint16 *)elements)[vector]);
}

/* Leaves the sum of each group in `work`. */
ALWAYS_INLINE void sum_groups(chunk *c, const uop_reduce *op, joining how) {
    const size_t vectors = (how == ADD_FLOATS ? SLOTS : 2 * SLOTS) / LANES;
    const uint8_t *elements = c->elements;
    vfloat *work = (vfloat *)c->work;
    if (op->join == JOIN_BY_LANE) {
        memset(c->staged + c->repeats * REPEAT_BYTES, 0, (FOLDED_REPEATS - c->repeats) * REPEAT_BYTES);
        for (size_t i = 0; i < vectors; i++)
            work[i] = join(join(load_vector(elements, i, how), load_vector(elements, i + vectors, how), how),
                           join(load_vector(elements, i + 2 * vectors, how),
                                load_vector(elements, i + 3 * vectors, how), how),
                           how);
    } else {
        const size_t pairs = c->repeats * vectors / 2;
#pragma GCC unroll 2
        for (size_t i = 0; i < pairs; i++)
            work[i] = join_neighbours(load_vector(elements, 2 * i, how),
                                      load_vector(elements, 2 * i + 1, how), how);
    }
    bool folded = op->join == JOIN_BY_LANE;
    join_groups(c->work, c->work, folded ? op->group : c->repeats * op->active.per_repeat / 2,
                folded ? op->group : op->group / 2, how);
}

ALWAYS_INLINE void pack_sums(chunk *c, uint32_t count, joining how) {
    for (size_t i = 0; i * LANES < count; i++) {
        vfloat sums = ((const vfloat *)c->work)[i];
        sums =
            (vfloat)pick_int(((vint32)sums & INT32_MAX) > 0x7F800000, (vint32){0} + INT32_MAX, (vint32)sums);
        if (how == ADD_FLOATS)
            ((vfloat *)c->values)[i] = sums;
        else
            ((vuint16 *)c->values)[i] = halves_from_floats(sums);
    }
}

/* The tree over the repeats is filled up with -0, which changes no sum. */
ALWAYS_INLINE float join_sums(float *sums, uint32_t count, bool in_order, joining how) {
    if (in_order) {
        vfloat total = splat(sums[0]);
        for (uint32_t i = 1; i < count; i++)
            total = join(total, splat(sums[i]), how);
        return total[0];
    }
    uint32_t leaves = count == 1 ? 1 : 2u << (31 - __builtin_clz(count - 1));
    for (uint32_t i = count; i < MAX(leaves, LANES); i++)
        sums[i] = -0.0f;
    join_groups(sums, sums, leaves, leaves, how);
    return sums[0];
}

ALWAYS_INLINE void sum_all(uint8_t *memory, const uop_reduce *op, chunk *c, joining how) {
    float sums[MOST_TREE_SUMS];
    while (next_chunk(c, memory, op)) {
        sum_groups(c, op, how);
        if (op->join == JOIN_NONE) {
            pack_sums(c, c->repeats * op->active.per_repeat >> __builtin_ctz(op->group), how);
            store_results(memory, op, c);
        } else {
            memcpy(sums + c->first, c->work, (op->join == JOIN_BY_LANE ? 1 : c->repeats) * sizeof(float));
        }
    }
    if (op->join != JOIN_NONE) {
        float total =
            join_sums(sums, op->join == JOIN_BY_LANE ? 1 : c->first, op->join == JOIN_IN_ORDER, how);
        reduce_store_total(memory, op, (reduce_result){reduce_round(op, total)});
    }
}

/* Integers wrap, so the order does not matter. Only whole repeats of them are summed. */
static void sum_integers(uint8_t *memory, const uop_reduce *op, chunk *c) {
    const bool narrow = reduce_bits(op) == 16;
    const uint32_t sign = op->dtype == ASCSIM_INT16 ? 0x8000 : 0;
    while (next_chunk(c, memory, op)) {
        const vuint32 *words = (const vuint32 *)c->elements;
        for (uint32_t r = 0; r < c->repeats; r++) {
            vuint32 sums = {0};
#pragma GCC unroll 16
            for (int i = 0; i < SLOTS / LANES; i++, words++)
                if (narrow)
                    sums += ((*words & 0xFFFF) ^ sign) + (*words >> 16 ^ sign) - 2 * sign;
                else
                    sums += *words;
            ((vuint32 *)c->work)[r] = sums;
        }
        join_groups(c->work, c->work, c->repeats * LANES, LANES, ADD_INTEGERS);
        for (uint64_t r = 0; r < c->repeats; r++)
            memcpy(memory + op->head.address[0] + (c->first + r) * op->dst_step, &c->work[r],
                   sizeof(uint32_t));
    }
}

/* 64-bit integers, which only the count form takes. */
static void reduce_wide(uint8_t *memory, const uop_reduce *op) {
    const mem64 *elements = (const mem64 *)(memory + op->head.address[1]);
    const uint32_t count = op->active.repeats * op->active.per_repeat + op->active.tail;
    const uint64_t flip = reduce_key(op, 0);
    reduce_result total = {elements[0]};
    if (op->operation == REDUCE_SUM) {
#pragma GCC unroll 4
        for (uint32_t i = 1; i < count; i++)
            total.value += elements[i];
    } else {
        for (uint32_t i = 1; i < count; i++)
            if ((elements[i] ^ flip) > (total.value ^ flip))
                total = (reduce_result){elements[i], i};
    }
    reduce_store_total(memory, op, total);
}

/* How elements, in the top bits of a word, become signed keys of which the greatest wins. */
typedef struct key_rule {
    int32_t flip, magnitude, infinity;
} key_rule;

static key_rule key_rule_of(const uop_reduce *op) {
    int32_t all = reduce_bits(op) == 16 ? -0x10000 : -1;
    if (!ascsim_dtype_is_integer((ascsim_dtype)op->dtype))
        return (key_rule){op->operation == REDUCE_MIN ? INT32_MIN : 0, all & INT32_MAX,
                          op->dtype == ASCSIM_HALF ? 0x7C000000 : 0x7F800000};
    return (key_rule){(op->operation == REDUCE_MIN ? all : 0) ^
                      (ascsim_dtype_is_signed((ascsim_dtype)op->dtype) ? 0 : INT32_MIN)};
}

ALWAYS_INLINE vint32 key_of(vint32 element, key_rule rule) {
    vint32 flipped = element ^ rule.flip, nan = (element & rule.magnitude) > rule.infinity;
    return pick_int(nan, (vint32){0} + rule.magnitude, flipped ^ (flipped >> 31 & rule.magnitude));
}

/* One key for each word. Of two 16-bit elements it is the winner's, with bit 0 set if that is the first. */
ALWAYS_INLINE vint32 word_key(vint32 word, key_rule rule, bool narrow) {
    if (!narrow)
        return key_of(word, rule);
    typedef int16_t both __attribute__((vector_size(VECTOR_BYTES)));
    const int16_t magnitude = (int16_t)(rule.magnitude >> 16);
    both flipped = (both)word ^ (int16_t)(rule.flip >> 16),
         nan = ((both)word & magnitude) > (int16_t)(rule.infinity >> 16);
    vint32 keys = (vint32)((nan & magnitude) | (~nan & (flipped ^ (flipped >> 15 & magnitude))));
    return lanes_max((vuint32)keys << 16 | 1, keys & -0x10000);
}

/* Leaves the keys in `keys`, and the greatest of each group in `work`. */
ALWAYS_INLINE void compare_groups(chunk *c, key_rule rule, bool whole, bool narrow) {
    const vint32 *words = (const vint32 *)c->elements;
    const uint32_t repeats = c->repeats;
    vint32 *keys = (vint32 *)c->keys;
    for (uint32_t r = 0; r < repeats; r++) {
        vint32 best = (vint32){0} + INT32_MIN;
#pragma GCC unroll 16
        for (int i = 0; i < SLOTS / LANES; i++) {
            vint32 key = *keys++ = word_key(*words++, rule, narrow);
            best = lanes_max(best, key);
        }
        ((vint32 *)c->work)[r] = best;
    }
    if (whole)
        join_groups(c->work, c->work, repeats * LANES, LANES, GREATER_KEY);
    else
        join_groups(c->work, c->keys, repeats * SLOTS, SLOTS / REPEAT_BLOCKS, GREATER_KEY);
}

ALWAYS_INLINE int32_t best_key(const chunk *c, uint32_t r, bool narrow) {
    return (int32_t)((const mem32 *)c->work)[r] | narrow;
}

/* An inactive lane can tie with the winner only if all do, and then the first active lane wins. */
ALWAYS_INLINE uint32_t winner_index(const chunk *c, const uop_reduce *op, uint32_t r, bool narrow) {
    const int32_t *keys = c->keys + r * SLOTS, best = best_key(c, r, narrow);
    uint64_t matches = 0;
#pragma GCC unroll 16
    for (int i = 0; i < SLOTS; i += LANES)
        matches |= (uint64_t)lane_bits((*(const vint32 *)(keys + i) | (int32_t)narrow) == best) << i;
    uint32_t slot = (uint32_t)__builtin_ctzll(matches), index = narrow ? 2 * slot + !(keys[slot] & 1) : slot;
    const uint64_t *mask = op->active.mask;
    return MAX(index, (uint32_t)(mask[0] ? __builtin_ctzll(mask[0]) : 64 + __builtin_ctzll(mask[1])));
}

ALWAYS_INLINE void pack_extrema(chunk *c, uint32_t count, key_rule rule, bool saturate, bool narrow) {
    for (size_t i = 0; i * LANES < count; i++) {
        vint32 key = ((const vint32 *)c->work)[i], value = key ^ (key >> 31 & rule.magnitude) ^ rule.flip;
        vint32 magnitude = value & rule.magnitude, nan = magnitude > rule.infinity;
        if (saturate)
            value = ~nan & (value + ((magnitude == rule.infinity) & -0x10000));
        else
            value = pick_int(nan, (vint32){0} + rule.magnitude, value);
        if (narrow)
            ((vuint16 *)c->values)[i] = __builtin_convertvector((vuint32)value >> 16, vuint16);
        else
            ((vint32 *)c->values)[i] = value;
    }
}

ALWAYS_INLINE void compare_all(uint8_t *memory, const uop_reduce *op, chunk *c, bool narrow) {
    const key_rule rule = key_rule_of(op);
    const bool whole = op->group == op->active.per_repeat,
               wants_total = op->sets_register || op->join != JOIN_NONE;
    reduce_result total = {0};
    int64_t total_key = INT64_MIN;
    while (next_chunk(c, memory, op)) {
        compare_groups(c, rule, whole, narrow);
        pack_extrema(c, c->repeats * (whole ? 1 : REPEAT_BLOCKS), rule, op->saturate, narrow);
        uint32_t winner = CHUNK;
        for (uint32_t r = 0; wants_total && r < c->repeats; r++) {
            winner = best_key(c, r, narrow) > total_key ? r : winner;
            total_key = MAX(total_key, best_key(c, r, narrow));
        }
        if (winner < CHUNK)
            total = (reduce_result){load_element(c->values, narrow ? 16 : 32, winner),
                                    (c->first + winner) * (op->steps.repeat / (narrow ? 2 : 4)) +
                                        winner_index(c, op, winner, narrow)};
        if (op->join != JOIN_NONE)
            continue;
        for (uint32_t r = 0; op->layout != RESULT_VALUE && r < c->repeats; r++)
            c->indexes[r] = winner_index(c, op, r, narrow);
        store_results(memory, op, c);
    }
    reduce_store_total(memory, op, total);
}

static bool has_fast_path(const uop_reduce *op) {
    const uint32_t repeats = lanes_repeats(&op->active);
    if ((op->head.flags & UOP_SERIAL) && repeats > 1 && !reduce_trails_source(op))
        return false;
    if (reduce_bits(op) == 64)
        return op->active.full && steps_are_dense(&op->active, op->steps, 64);
    if (op->operation != REDUCE_SUM)
        return op->group != 2;
    return ascsim_dtype_is_integer((ascsim_dtype)op->dtype) ? op->layout == RESULT_WIDE_SUM
                                                            : repeats <= MOST_TREE_SUMS;
}

FAST_PATH(reduce) {
    const uop_reduce *op = (const uop_reduce *)head;
    const uint32_t bits = reduce_bits(op);
    const bool sum = op->operation == REDUCE_SUM;
    if (!has_fast_path(op))
        return false;
    chunk c;
    c.first = c.repeats = 0;
    if (bits == 64)
        reduce_wide(memory, op);
    else if (op->layout == RESULT_WIDE_SUM)
        sum_integers(memory, op, &c);
    else if (!sum && bits == 16)
        compare_all(memory, op, &c, true);
    else if (!sum)
        compare_all(memory, op, &c, false);
    else if (bits == 32)
        sum_all(memory, op, &c, ADD_FLOATS);
    else if (op->saturate)
        sum_all(memory, op, &c, ADD_HALVES_SATURATING);
    else
        sum_all(memory, op, &c, ADD_HALVES);
    return true;
}
