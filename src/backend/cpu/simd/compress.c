#include "uop/kinds/compress.h"
#include "backend/cpu/simd/simd.h"

/* Each period is read as one wide integer that starts at the chosen element. Returns how many it did. */
#define NARROWER(name, Element, Period)                                                                      \
    static size_t name(uint8_t *dst, const uint8_t *src, size_t periods, uint32_t phase) {                   \
        enum {                                                                                               \
            COUNT = VECTOR_BYTES / sizeof(Element)                                                           \
        };                                                                                                   \
        typedef Element narrow __attribute__((vector_size(COUNT * sizeof(Element)), aligned(1), may_alias)); \
        typedef Period wide __attribute__((vector_size(COUNT * sizeof(Period)), aligned(1), may_alias));     \
        size_t done = 0;                                                                                     \
        for (; done + COUNT + (phase != 0) <= periods; done += COUNT)                                        \
            *(narrow *)(dst + done * sizeof(Element)) = __builtin_convertvector(                             \
                *(const wide *)(src + done * sizeof(Period) + phase * sizeof(Element)), narrow);             \
        return done;                                                                                         \
    }
NARROWER(halve_1, uint8_t, uint16_t)
NARROWER(halve_2, uint16_t, uint32_t)
NARROWER(halve_4, uint32_t, uint64_t)

/* Packs the chosen ones of `length` elements that follow one another, and returns the end of the result. */
ALWAYS_INLINE uint8_t *pack_periodic(uint8_t *dst, const uint8_t *src, const uop_compress *op,
                                     uint32_t length, size_t size) {
    size_t count = compress_periodic_count(op, length), done = 0, spacing = op->period * size;
    if (op->period == 1)
        return (uint8_t *)memmove(dst, src, count * size) + count * size;
    if (op->period == 2 && size < 8)
        done = (size == 1 ? halve_1 : size == 2 ? halve_2 : halve_4)(dst, src, length / 2, op->phase);
    src += op->phase * size;
#pragma GCC unroll 8
    for (; done < count; done++)
        memmove(dst + done * size, src + done * spacing, size);
    return dst + count * size;
}

/* The same for elements whose bits start at bit `first` of the pattern, a multiple of 4. */
ALWAYS_INLINE uint8_t *pack_by_bits(uint8_t *dst, const uint8_t *src, const uint8_t *pattern, uint32_t first,
                                    uint32_t length, size_t size) {
    for (uint32_t done = 0; done < length; done += 64, src += 64 * size) {
        uint32_t count = MIN(length - done, 64);
        uint64_t bits = 0;
        if (count == 64)
            memcpy(&bits, pattern + (first + done) / 8, sizeof bits);
        else
            memcpy(&bits, pattern + (first + done) / 8, (first % 8 + count + 7) / 8);
        for (bits = bits >> (first % 8) & low_bits(count); bits; bits &= bits - 1, dst += size)
            memmove(dst, src + (size_t)__builtin_ctzll(bits) * size, size);
    }
    return dst;
}

ALWAYS_INLINE void pack_rows(uint8_t *memory, const uop_compress *op, size_t size) {
    uint8_t *dst = memory + op->head.address[0];
    uint32_t stretch = op->steps.block == 32 ? UINT32_MAX : 32 / size;
    for (uint32_t row = 0; row <= op->rows; row++) {
        const uint8_t *src = memory + op->head.address[1] + (uint64_t)row * op->steps.repeat;
        const uint8_t *pattern = memory + op->head.address[2] + (uint64_t)row * op->pattern_step;
        uint32_t length = compress_row_length(op, row);
        for (uint32_t first = 0, count; first < length; first += count, src += op->steps.block) {
            count = MIN(length - first, stretch);
            dst = op->period ? pack_periodic(dst, src, op, count, size)
                             : pack_by_bits(dst, src, pattern, first, count, size);
        }
    }
}

FAST_PATH(compress) {
    uop_compress op = *(const uop_compress *)head;
    bool gapless =
        op.steps.block == 32 && (op.rows + (op.tail != 0) == 1 || op.steps.repeat == op.length * op.size);
    if (op.overwrites_pattern || op.period * op.size > 32 ||
        (op.period && (head->flags & UOP_SERIAL) && !(gapless && head->address[0] <= head->address[1])))
        return false;
    if (op.period && gapless && op.length % op.period == 0) {
        op.length = op.rows * op.length + op.tail;
        op.rows = 1;
        op.tail = 0;
    }
    if (op.size == 1)
        pack_rows(memory, &op, 1);
    else if (op.size == 2)
        pack_rows(memory, &op, 2);
    else if (op.size == 4)
        pack_rows(memory, &op, 4);
    else
        pack_rows(memory, &op, 8);
    return true;
}
