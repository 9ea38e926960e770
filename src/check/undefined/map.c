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
    return lanes_block_bytes(&r->op->active, r->repeat, block, r->op->operand[index].bits);
}

static void fetch(repeat_tags *r, const tag *tags, int index) {
    const uop_map *op = r->op;
    uint32_t bytes = bytes_of(op, index, op->active.per_repeat);
    if (op->operand[index].form == MAP_POINT) {
        memset(r->of[index], first_undefined(tags + op->head.address[index], bytes_of(op, index, 1)), bytes);
        return;
    }
    for (uint32_t block = 0; block * BLOCK_BYTES < bytes; block++) {
        uint32_t active = active_bytes(r, index, block);
        tag *to = r->of[index] + block * BLOCK_BYTES;
        const tag *from = tags + block_address(op, index, r->repeat, block);
        if (active == UINT32_MAX)
            memcpy(to, from, BLOCK_BYTES);
        for (uint32_t byte = 0; active != UINT32_MAX && byte < BLOCK_BYTES; byte++)
            to[byte] = active >> byte & 1 ? from[byte] : TAG_DEFINED;
    }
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

static void compute(repeat_tags *r) {
    const uop_map *op = r->op;
    uint32_t bits = op->operand[0].bits, together = bits < 8 ? 8 / bits : 1;
    memset(r->of[0], TAG_DEFINED, round_up(bytes_of(op, 0, op->active.per_repeat), BLOCK_BYTES));
    if (cancels_itself(op) || sources_are_defined(r, 0, op->active.per_repeat))
        return;
    for (uint32_t group = 0; group < op->active.per_repeat; group += GROUP) {
        if (sources_are_defined(r, group, GROUP))
            continue;
        for (uint32_t element = group; element < group + GROUP; element += together) {
            tag *out = r->of[0] + element * bits / 8;
            if (bits < 8)
                *out = shared_byte_tag(r, element, together);
            else if (lane_is_active(&op->active, r->repeat, element))
                result_tags(r, element, out);
        }
    }
}

void follow_map(flow *f, const uop_map *op) {
    if (op->operand[0].form == MAP_ABSENT)
        return;
    repeat_tags r;
    r.op = op;
    r.memory = f->checker->device->memory;
    r.tainted = f->tainted;
    for (int index = X; (op->head.flags & UOP_SERIAL) && index <= Z; index++)
        r.tainted |= (unsigned)(op->operand[index].form == MAP_VECTOR) << index;
    tag *tags = flow_open(f);
    for (r.repeat = 0; r.repeat < lanes_repeats(&op->active); r.repeat++) {
        for (int index = X; index <= Z; index++)
            if (r.tainted >> index & 1)
                fetch(&r, tags, index);
        compute(&r);
        put(&r, tags);
    }
    flow_close(f);
}

void follow_function(flow *f, const uop_function *op) {
    follow_map(f, &op->map);
}
