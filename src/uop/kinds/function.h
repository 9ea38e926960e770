/* A function of the high-level API on each element. It reads and writes as its map does, which counts its
 * elements from the first and has a type of at least 8 bits; the map's operation is not used. */
#ifndef UOP_KINDS_FUNCTION_H
#define UOP_KINDS_FUNCTION_H

#include "numeric/functions.h"
#include "uop/kinds/map.h"

typedef struct uop_function {
    union {
        uop head;
        uop_map map;
    };
    uint64_t name;      /* a function_name */
    uint64_t parameter; /* a float's bits, or an integer for integer operands */
} uop_function;

static inline uint64_t function_element(const uop_function *op, uint64_t x, uint64_t y) {
    ascsim_dtype dtype = (ascsim_dtype)op->map.rule.type;
    function_name name = (function_name)op->name;
    bool counts = op->map.operand[2].form == MAP_POSITION;
    if (ascsim_dtype_is_integer(dtype))
        return whole_function(name, ascsim_dtype_is_signed(dtype), extend(dtype, x),
                              counts ? y : extend(dtype, y), op->parameter);
    float value = real_function(name, widen(dtype, x), counts ? (float)(uint32_t)y : widen(dtype, y),
                                bits_float((uint32_t)op->parameter));
    return narrow(dtype, value, op->map.rule.flags & FLAG_SATURATES);
}

static inline void function_run(GLOBAL uint8_t *memory, const uop_function *op, uint32_t lane,
                                uint32_t lanes) {
    const uop_map *map = &op->map;
    FOR_EACH_LANE (i, lanes_span(&map->active)) {
        uint32_t repeat = (uint32_t)i / map->active.per_repeat,
                 element = (uint32_t)i % map->active.per_repeat;
        store_element(memory + map->head.address[0], map->operand[0].bits, i,
                      function_element(op, map_fetch(memory, map, 1, repeat, element),
                                       map_fetch(memory, map, 2, repeat, element)));
    }
}

#endif
