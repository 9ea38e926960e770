/* Brings a map record down to kernel calls on dense arrays. */
#include "backend/cpu/simd/map_kernel.h"
#include "uop/lanes_region.h"

enum {
    CHAIN_ELEMENTS = 512,
    SCALAR_BYTES = LANES * 8
};

typedef struct job {
    const uop_map *op;
    uint8_t *memory;
    map_chain chain;
    map_call call;
    uint32_t granule; /* kernels take multiples of this many elements */
} job;

static inline bool make_chain(map_chain *chain, element_rule rule) {
    ascsim_dtype dtype = (ascsim_dtype)rule.type;
    chain->length = 0;
    if (rule.operation >= ELEMENT_INDEX) {
        bool whole = ascsim_dtype_is_integer(dtype);
        return chain_add(chain, whole ? SIMD(integer_kernel)(rule) : SIMD(float_kernel)(rule)) &&
               (rule.result == dtype || (!whole && rule.result == ASCSIM_FLOAT) ||
                SIMD(add_conversion)(chain, rule, dtype));
    }
    if (rule.operation == ELEMENT_CONVERT || rule.operation == ELEMENT_ROUND)
        return SIMD(add_conversion)(chain, rule, dtype);
    return chain_add(chain, rule.operation == ELEMENT_SCALE      ? SIMD(scale_kernel)
                            : rule.operation == ELEMENT_QUANTIZE ? SIMD(quantize_kernel)
                                                                 : SIMD(bits_kernel)(rule));
}

/* Each kernel after the first takes the one before as its x, a stretch at a time. */
static void run_chain(const job *j) {
    _Alignas(VECTOR_BYTES) uint8_t between[2][CHAIN_ELEMENTS * 8];
    for (size_t done = 0; done < j->call.count; done += CHAIN_ELEMENTS) {
        map_call call = j->call;
        call.count = MIN(call.count - done, CHAIN_ELEMENTS);
        for (int i = 0; i < MAP_SOURCES; i++)
            call.sources[i].data += done * j->op->operand[i + 1].bits / 8 & call.sources[i].moves;
        for (int k = 0; k < j->chain.length; k++) {
            bool last = k == j->chain.length - 1;
            call.dst = last ? j->call.dst + done * j->op->operand[0].bits / 8 : between[k % 2];
            j->chain.kernels[k](&call);
            call.x = (map_source){call.dst, SIZE_MAX};
        }
    }
}

ALWAYS_INLINE void run(const job *j) {
    if (j->chain.length == 1)
        j->chain.kernels[0](&j->call);
    else
        run_chain(j);
}

/* How one operand's repeats lie in memory. Unless `in_place`, a repeat passes through a buffer. */
typedef struct route {
    uint8_t *start;
    size_t block, repeat;
    uint32_t blocks;
    bool in_place;
} route;

static inline route route_of(const job *j, int index, uint32_t reach, uint32_t first_repeat) {
    map_operand operand = j->op->operand[index];
    uint32_t blocks = (reach * operand.bits + 255) / 256;
    return (route){j->memory + j->op->head.address[index] + (size_t)first_repeat * operand.steps.repeat,
                   operand.steps.block, operand.steps.repeat, blocks,
                   (operand.steps.block == 32 || blocks == 1) &&
                       j->call.count * operand.bits <= blocks * 256};
}

/* What of each block of the destination is written. */
typedef struct write_mask {
    uint32_t bytes[REPEAT_BLOCKS];
    vblock spread[REPEAT_BLOCKS];
} write_mask;

ALWAYS_INLINE void store_blocks(const route *to, const vblock *result, const write_mask *mask) {
    uint8_t *place = to->start;
    for (uint32_t b = 0; b < to->blocks; b++, place += to->block)
        if (mask->bytes[b] == UINT32_MAX)
            *(vblock *)place = result[b];
        else if (mask->bytes[b])
            *(vblock *)place = (result[b] & mask->spread[b]) | (*(vblock *)place & ~mask->spread[b]);
}

/* A destination of less than a block to a repeat: comparison bits, or the half blocks of CastDequant. */
static void store_short(const job *j, uint8_t *place, const uint8_t *result, uint32_t repeat,
                        uint32_t bytes) {
    const vector_lanes *active = &j->op->active;
    if (j->op->operand[0].bits != 1) {
        for (; bytes; bytes &= bytes - 1)
            place[__builtin_ctz(bytes)] = result[__builtin_ctz(bytes)];
        return;
    }
    uint32_t elements = repeat < active->repeats ? active->per_repeat : active->tail;
    for (uint32_t i = 0; i * 8 < elements; i++)
        place[i] =
            result[i] & (uint8_t)(active->mask[i / 8] >> (i % 8 * 8) & low_bits(MIN(elements - i * 8, 8)));
}

/* Repeats `first` to `end`, which all have the same active elements, up to `reach`. */
static void run_repeats(job *j, uint32_t first, uint32_t end, uint32_t reach) {
    const uop_map *op = j->op;
    uint32_t bits = op->operand[0].bits;
    j->call.count = (reach + j->granule - 1) & -j->granule;
    _Alignas(VECTOR_BYTES) vblock buffers[MAP_OPERANDS][REPEAT_BLOCKS];

    route to = route_of(j, 0, reach, first), from[MAP_SOURCES];
    write_mask mask;
    bool is_short = bits == 1 || op->active.per_repeat * bits < 256;
    bool leading = op->active.full || (bits > 1 && lanes_leading(&op->active));
    to.in_place = to.in_place && leading && reach == j->call.count && !(op->head.flags & UOP_SERIAL);
    for (uint32_t b = 0; b < to.blocks && !to.in_place; b++) {
        mask.bytes[b] = lanes_block_bytes(&op->active, first, b, bits);
        if (mask.bytes[b] != UINT32_MAX)
            spread_bits(&mask.spread[b], mask.bytes[b]);
    }
    for (int i = 0; i < MAP_SOURCES; i++)
        from[i] = op->operand[i + 1].form == MAP_VECTOR
                      ? route_of(j, i + 1, reach, first)
                      : (route){(uint8_t *)j->call.sources[i].data, .in_place = true};

    for (uint32_t repeat = first; repeat < end; repeat++, to.start += to.repeat) {
#pragma GCC unroll 3
        for (int i = 0; i < MAP_SOURCES; i++) {
            if (!from[i].in_place)
                for (uint32_t b = 0; b < from[i].blocks; b++)
                    buffers[i + 1][b] = *(const vblock *)(from[i].start + b * from[i].block);
            j->call.sources[i].data = from[i].in_place ? from[i].start : (const uint8_t *)buffers[i + 1];
            from[i].start += from[i].repeat;
        }
        j->call.dst = to.in_place ? to.start : (uint8_t *)buffers[0];
        j->call.position = repeat * op->active.per_repeat;
        run(j);
        if (!to.in_place && is_short)
            store_short(j, to.start, (const uint8_t *)buffers[0], repeat, mask.bytes[0]);
        else if (!to.in_place)
            store_blocks(&to, buffers[0], &mask);
    }
}

static inline map_source copies_of(uint64_t element, uint32_t bits, uint8_t *room) {
    typedef uint64_t vwords __attribute__((vector_size(VECTOR_BYTES), may_alias));
    for (element &= low_bits(bits); bits < 64; bits *= 2)
        element |= element << bits;
    for (size_t i = 0; i < SCALAR_BYTES; i += VECTOR_BYTES)
        *(vwords *)(room + i) = (vwords){0} + element;
    return (map_source){room, 0};
}

/* The elements that one kernel call can take, as `dense` counts them. */
static inline uint64_t adjacent_elements(const uop_map *op) {
    bool in_blocks = op->rule.operation == ELEMENT_QUANTIZE && op->active.full &&
                     op->operand[0].steps.repeat == 32 && op->operand[1].steps.repeat == 32;
    return in_blocks ? lanes_span(&op->active) : op->dense;
}

FAST_PATH(map) {
    static _Alignas(VECTOR_BYTES) const uint8_t zeros[SCALAR_BYTES];
    const uop_map *op = (const uop_map *)head;
    const vector_lanes *active = &op->active;
    job j;
    if (op->operand[0].form == MAP_ABSENT || !make_chain(&j.chain, op->rule))
        return false;

    _Alignas(VECTOR_BYTES) uint8_t scalars[MAP_SOURCES][SCALAR_BYTES];
    bool serial = head->flags & UOP_SERIAL;
    uint64_t adjacent = adjacent_elements(op);
    bool dense = adjacent && !serial;
#pragma GCC unroll 3
    for (int i = 0; i < MAP_SOURCES; i++) {
        map_operand operand = op->operand[i + 1];
        const uint8_t *place = memory + head->address[i + 1];
        if (operand.form == MAP_VECTOR) {
            j.call.sources[i] = (map_source){place, SIZE_MAX};
        } else if (operand.form == MAP_SCALAR && operand.bits == 1) {
            j.call.sources[i] = (map_source){(const uint8_t *)op->scalar, 0};
            dense = false;
        } else if (operand.form == MAP_SCALAR) {
            j.call.sources[i] = copies_of(op->scalar[0], operand.bits, scalars[i]);
        } else if (operand.form == MAP_POINT) {
            if (serial)
                return false;
            j.call.sources[i] = copies_of(load_element(place, operand.bits, 0), operand.bits, scalars[i]);
        } else {
            j.call.sources[i] = (map_source){zeros, 0};
        }
    }
    j.op = op;
    j.memory = memory;
    j.call.rule = op->rule;
    j.granule = MAX(MAX(LANES, 8), active->per_repeat / (REPEAT_BYTES / VECTOR_BYTES));
    uint32_t tail = active->tail;
    if (dense) {
        tail = tail & (j.granule - 1) ? tail : 0;
        j.call.dst = memory + head->address[0];
        j.call.count = adjacent - tail;
        j.call.position = 0;
        if (j.call.count)
            run(&j);
    } else if (active->repeats) {
        run_repeats(&j, 0, active->repeats, lanes_reach(active));
    }
    if (tail)
        run_repeats(&j, active->repeats, active->repeats + 1, tail);
    return true;
}
