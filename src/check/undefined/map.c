/* Undefined bytes through element-wise operations. */
#include "uop/kinds/map.h"

#include "check/undefined/undefined.h"
#include "uop/kinds/function.h"
#include "uop/lanes_region.h"

#include <string.h>

enum {
    X = 1,
    Y,
    Z,
    GROUP = 8, /* elements that fill whole bytes, whatever their size */
    MOST_BYTES = REPEAT_BYTES * sizeof(uint64_t)
};

/* The tags of one repeat of each operand, without gaps. */
typedef struct repeat_tags {
    const uop_map *op;
    const uint8_t *memory;
    unsigned tainted;
    uint32_t repeat;
    tag of[MAP_OPERANDS][MOST_BYTES];
} repeat_tags;

static uint32_t bytes_of(const uop_map *op, int index, uint32_t elements) {
    return (elements * op->operand[index].bits + 7) / 8;
}

static uint64_t block_address(const uop_map *op, int index, uint32_t repeat, uint32_t block) {
    vector_steps steps = op->operand[index].steps;
    return op->head.address[index] + (uint64_t)repeat * steps.repeat + (uint64_t)block * steps.block;
}

static uint32_t active_bytes(const repeat_tags *r, int index, uint32_t block) {
    if (r->op->active.full && r->repeat < r->op->active.repeats &&
        (block + 1) * BLOCK_BYTES <= bytes_of(r->op, index, r->op->active.per_repeat))
        return UINT32_MAX;
    return lanes_block_bytes(&r->op->active, r->repeat, block, r->op->operand[index].bits);
}

static void fetch(repeat_tags *r, const tag *tags, int index) {
    const uop_map *op = r->op;
    uint32_t bytes = bytes_of(op, index, op->active.per_repeat);
    if (op->operand[index].form == MAP_POINT) {
        memset(r->of[index], first_undefined(tags + op->head.address[index], bytes_of(op, index, 1)), bytes);
        return;
    }
    for (uint32_t block = 0; block * BLOCK_BYTES < bytes; block++)
        if (active_bytes(r, index, block))
            memcpy(r->of[index] + block * BLOCK_BYTES, tags + block_address(op, index, r->repeat, block),
                   BLOCK_BYTES);
        else
            memset(r->of[index] + block * BLOCK_BYTES, TAG_DEFINED, BLOCK_BYTES);
}

static void put(const repeat_tags *r, tag *tags) {
    const uop_map *op = r->op;
    for (uint32_t block = 0; block * BLOCK_BYTES < bytes_of(op, 0, op->active.per_repeat); block++) {
        uint32_t active = active_bytes(r, 0, block);
        if (op->operand[0].bits == 1 && r->repeat < op->active.repeats)
            active = (uint32_t)low_bits(bytes_of(op, 0, op->active.per_repeat));
        tag *to = tags + block_address(op, 0, r->repeat, block);
        const tag *from = r->of[0] + block * BLOCK_BYTES;
        if (active == UINT32_MAX)
            memcpy(to, from, BLOCK_BYTES);
        for (; active != UINT32_MAX && active; active &= active - 1)
            to[__builtin_ctz(active)] = from[__builtin_ctz(active)];
    }
}

static const tag *element_tags(const repeat_tags *r, int index, uint32_t element) {
    static const tag defined[sizeof(uint64_t)];
    return r->tainted >> index & 1 ? r->of[index] + element * r->op->operand[index].bits / 8 : defined;
}

static tag element_tag(const repeat_tags *r, int index, uint32_t element) {
    return first_undefined(element_tags(r, index, element), bytes_of(r->op, index, 1));
}

static uint64_t value_of(const repeat_tags *r, int index, uint32_t element) {
    return map_fetch(r->memory, r->op, index, r->repeat, element);
}

/* 0 times an undefined float may be NaN, unless saturation makes that 0. */
static bool zero_absorbs(const uop_map *op) {
    element_rule rule = op->rule;
    return (rule.operation == ELEMENT_MUL || rule.operation == ELEMENT_MUL_HIGH ||
            rule.operation == ELEMENT_MUL_ADD) &&
           (ascsim_dtype_is_integer((ascsim_dtype)rule.type) ||
            (rule.type == ASCSIM_HALF && (rule.flags & FLAG_SATURATES)));
}

static bool cancels_itself(const uop_map *op) {
    return op->rule.operation == ELEMENT_SUB && ascsim_dtype_is_integer((ascsim_dtype)op->rule.type) &&
           op->head.address[X] == op->head.address[Y] &&
           !memcmp(&op->operand[X], &op->operand[Y], sizeof(map_operand));
}

static tag arithmetic_tag(const repeat_tags *r, uint32_t element) {
    tag x = element_tag(r, X, element), y = element_tag(r, Y, element);
    if (!x != !y && zero_absorbs(r->op) &&
        !(value_of(r, x ? Y : X, element) & low_bits(r->op->operand[X].bits)))
        x = y = TAG_DEFINED;
    return x ? x : y ? y : element_tag(r, Z, element);
}

/* Operations on bits keep the bytes of an element apart, and a defined byte may decide the result alone. */
static void bitwise_tags(const repeat_tags *r, uint32_t element, tag *out) {
    const tag *x = element_tags(r, X, element), *y = element_tags(r, Y, element);
    uint8_t operation = r->op->rule.operation, deciding = operation == ELEMENT_AND ? 0 : UINT8_MAX;
    for (uint32_t byte = 0; byte < bytes_of(r->op, 0, 1); byte++) {
        out[byte] = x[byte] ? x[byte] : y[byte];
        if ((operation == ELEMENT_AND || operation == ELEMENT_OR) && !x[byte] != !y[byte] &&
            (uint8_t)(value_of(r, x[byte] ? Y : X, element) >> byte * 8) == deciding)
            out[byte] = TAG_DEFINED;
    }
}

static void result_tags(const repeat_tags *r, uint32_t element, tag *out) {
    uint32_t bytes = bytes_of(r->op, 0, 1);
    switch (r->op->rule.operation) {
    case ELEMENT_MOVE:
    case ELEMENT_NOT:
    case ELEMENT_AND:
    case ELEMENT_OR:
        bitwise_tags(r, element, out);
        break;
    case ELEMENT_SELECT:
        if (element_tag(r, Z, element))
            memset(out, element_tag(r, Z, element), bytes);
        else
            memcpy(out, element_tags(r, value_of(r, Z, element) ? X : Y, element), bytes);
        break;
    default:
        memset(out, arithmetic_tag(r, element), bytes);
    }
}

/* A byte that several results share is undefined only if all of them are: the others may be all that is used.
 */
static tag shared_byte_tag(const repeat_tags *r, uint32_t first, uint32_t count) {
    tag found = TAG_DEFINED;
    for (uint32_t element = first; element < first + count; element++) {
        if (!lane_is_active(&r->op->active, r->repeat, element))
            continue;
        result_tags(r, element, &found);
        if (!found)
            break;
    }
    return found;
}

static bool sources_are_defined(const repeat_tags *r, uint32_t first, uint32_t count) {
    for (int index = X; index <= Z; index++)
        if ((r->tainted >> index & 1) &&
            !all_defined(element_tags(r, index, first), bytes_of(r->op, index, count)))
            return false;
    return true;
}

typedef tag tag_vector __attribute__((vector_size(16), aligned(1), may_alias));
typedef uint64_t word_vector __attribute__((vector_size(16)));

/* For each byte, the first of two tags that is not TAG_DEFINED. */
static inline tag_vector either(tag_vector first, tag_vector second) {
    return first | (second & (tag_vector)(first == 0));
}

/* Gives an element's tag to those of its bytes that have none. */
static inline tag_vector spread(tag_vector tags, uint32_t bits) {
    static const uint64_t lower_halves[] = {0x00FF00FF00FF00FFu, 0x0000FFFF0000FFFFu, 0x00000000FFFFFFFFu};
    for (uint32_t half = 8, level = 0; half < bits; half *= 2, level++) {
        word_vector words = (word_vector)tags;
        uint64_t lower = lower_halves[level];
        tags = either(tags, (tag_vector)((words >> half & lower) | (words & lower) << half));
    }
    return tags;
}

static inline void join_width(tag *out, const tag *const sources[3], uint64_t bytes, uint32_t bits) {
    const tag_vector *x = (const void *)sources[0], *y = (const void *)sources[1],
                     *z = (const void *)sources[2];
    tag_vector *results = (void *)out;
    for (uint64_t block = 0; block * BLOCK_BYTES < bytes; block++) {
        uint64_t low = 2 * block, high = low + 1;
        word_vector any = (word_vector)(x[low] | x[high] | y[low] | y[high] | z[low] | z[high]);
        if (any[0] | any[1]) {
            results[low] = spread(either(either(x[low], y[low]), z[low]), bits);
            results[high] = spread(either(either(x[high], y[high]), z[high]), bits);
        } else {
            results[low] = results[high] = (tag_vector){TAG_DEFINED};
        }
    }
}

/* Whole blocks of an operation that `joins_plainly`, given where in `tags` each operand starts. */
static void join(const repeat_tags *r, tag *tags, const uint64_t *starts, uint64_t bytes) {
    tag *out = tags + starts[0];
    const tag *sources[3];
    for (int index = X; index <= Z; index++)
        sources[index - X] = tags + starts[r->tainted >> index & 1 ? index : __builtin_ctz(r->tainted)];
    uint32_t bits = r->op->operand[0].bits;
    if (bits == 16)
        join_width(out, sources, bytes, 16);
    else if (bits == 32)
        join_width(out, sources, bytes, 32);
    else
        join_width(out, sources, bytes, bits);
}

/* Whether each result is undefined just if one of its sources is, whatever their values. */
static bool ignores_values(const uop_map *op) {
    uint8_t operation = op->rule.operation;
    return operation != ELEMENT_MOVE && operation != ELEMENT_NOT && operation != ELEMENT_AND &&
           operation != ELEMENT_OR && operation != ELEMENT_SELECT && !zero_absorbs(op) && !cancels_itself(op);
}

static bool joins_plainly(const repeat_tags *r) {
    for (int index = X; index <= Z; index++)
        if ((r->tainted >> index & 1) && r->op->operand[index].bits != r->op->operand[0].bits)
            return false;
    return r->op->operand[0].bits >= 8 && ignores_values(r->op);
}

/* The tag of a whole group of results, or TAG_DEFINED if they have to be taken one by one. */
static tag group_tag(const repeat_tags *r, uint32_t group) {
    for (int index = X; ignores_values(r->op) && index <= Z; index++) {
        const tag *tags = element_tags(r, index, group);
        uint32_t bytes = bytes_of(r->op, index, GROUP);
        if (tags[0] && same_tags(tags, bytes) == bytes)
            return tags[0];
    }
    return TAG_DEFINED;
}

static void compute_by_elements(repeat_tags *r) {
    const uop_map *op = r->op;
    uint32_t bits = op->operand[0].bits, together = bits < 8 ? 8 / bits : 1;
    memset(r->of[0], TAG_DEFINED, round_up(bytes_of(op, 0, op->active.per_repeat), BLOCK_BYTES));
    if (cancels_itself(op) || sources_are_defined(r, 0, op->active.per_repeat))
        return;
    for (uint32_t group = 0; group < op->active.per_repeat; group += GROUP) {
        if (sources_are_defined(r, group, GROUP))
            continue;
        tag whole = group_tag(r, group);
        memset(r->of[0] + group * bits / 8, whole, bytes_of(op, 0, GROUP));
        for (uint32_t element = group; !whole && element < group + GROUP; element += together) {
            tag *out = r->of[0] + element * bits / 8;
            if (bits < 8)
                *out = shared_byte_tag(r, element, together);
            else if (lane_is_active(&op->active, r->repeat, element))
                result_tags(r, element, out);
        }
    }
}

/* How many repeats at the start lie in one piece in every operand that matters. */
static uint32_t dense_repeats(const repeat_tags *r) {
    const uop_map *op = r->op;
    for (int index = 0; index <= Z; index++)
        if (((r->tainted | 1) >> index & 1) &&
            (op->operand[index].form != MAP_VECTOR ||
             !steps_are_dense(&op->active, op->operand[index].steps, op->operand[index].bits)))
            return 0;
    return op->active.full && !(op->head.flags & UOP_SERIAL) ? op->active.repeats : 0;
}

void follow_map(flow *f, const uop_map *op) {
    static const uint64_t fetched_at[MAP_OPERANDS] = {0, X * MOST_BYTES, Y * MOST_BYTES, Z * MOST_BYTES};
    if (op->operand[0].form == MAP_ABSENT)
        return;
    repeat_tags r;
    r.op = op;
    r.memory = f->checker->device->memory;
    r.tainted = f->tainted;
    for (int index = X; (op->head.flags & UOP_SERIAL) && index <= Z; index++)
        r.tainted |= (unsigned)(op->operand[index].form == MAP_VECTOR) << index;
    tag *tags = flow_open(f);
    bool plain = joins_plainly(&r);
    uint32_t repeat_bytes = bytes_of(op, 0, op->active.per_repeat);
    r.repeat = plain && repeat_bytes % BLOCK_BYTES == 0 ? dense_repeats(&r) : 0;
    if (r.repeat)
        join(&r, tags, op->head.address, (uint64_t)r.repeat * repeat_bytes);
    for (; r.repeat < lanes_repeats(&op->active); r.repeat++) {
        for (int index = X; index <= Z; index++)
            if (r.tainted >> index & 1)
                fetch(&r, tags, index);
        if (plain)
            join(&r, (tag *)r.of, fetched_at, repeat_bytes);
        else
            compute_by_elements(&r);
        put(&r, tags);
    }
    flow_close(f);
}

void follow_function(flow *f, const uop_function *op) {
    follow_map(f, &op->map);
}
