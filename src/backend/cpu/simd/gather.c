#include "uop/kinds/gather.h"
#include "backend/cpu/simd/block_masks.h"
#include "backend/cpu/simd/squares.h"
#include "uop/kinds/fill.h"

typedef void mover(uint8_t *memory, const uop_gather *op);

ALWAYS_INLINE void move_element(uint8_t *walked, uint8_t *picked, bool scatter, size_t size) {
    memcpy(scatter ? picked : walked, scatter ? walked : picked, size);
}

ALWAYS_INLINE void move_by_offsets(uint8_t *memory, const uop_gather *op, bool scatter, size_t size) {
    const vector_lanes active = op->active;
    const vector_steps steps = op->steps;
    const uint32_t base = op->base;
    const mem32 *offsets = (const mem32 *)(memory + op->head.address[2]);
    uint8_t *walked = memory + op->head.address[scatter], *picked = memory + op->head.address[!scatter];
    size_t spacing = size == 32 ? steps.block : size;
    for (uint32_t repeat = 0; repeat < lanes_repeats(&active); repeat++) {
        if (active.full) {
            size_t count = repeat < active.repeats ? active.per_repeat : active.tail;
#pragma GCC unroll 8
            for (size_t i = 0; i < count; i++)
                move_element(walked + i * spacing, picked + (uint32_t)(base + offsets[i]), scatter, size);
        } else {
            for (size_t first = 0; first < active.per_repeat; first += 64)
                for (uint64_t bits = active.mask[first / 64]; bits; bits &= bits - 1) {
                    size_t i = first + (size_t)__builtin_ctzll(bits);
                    move_element(walked + i * spacing, picked + (uint32_t)(base + offsets[i]), scatter, size);
                }
        }
        walked += steps.repeat;
        offsets += active.per_repeat;
    }
}

ALWAYS_INLINE void broadcast(uint8_t *memory, const uop_gather *op, uint32_t size) {
    uint8_t *dst = memory + op->head.address[0];
    const uint8_t *src = memory + op->head.address[1];
    const vector_steps steps = op->steps;
    for (uint32_t repeats = op->active.repeats; repeats--; dst += steps.repeat, src += REPEAT_BLOCKS * size) {
        uint64_t held[REPEAT_BLOCKS];
#pragma GCC unroll 8
        for (size_t block = 0; block < REPEAT_BLOCKS; block++)
            held[block] = load_element(src, size * 8, block);
#pragma GCC unroll 8
        for (size_t block = 0; block < REPEAT_BLOCKS; block++)
            if (size == 2)
                *(block16 *)(dst + block * steps.block) = (block16){0} + (uint16_t)held[block];
            else if (size == 4)
                *(block32 *)(dst + block * steps.block) = (block32){0} + (uint32_t)held[block];
            else
                *(vblock *)(dst + block * steps.block) = (vblock){0} + fill_pattern(held[block], size * 8);
    }
}

ALWAYS_INLINE void interleave(uint8_t *memory, const uop_gather *op, size_t size) {
    uint8_t *dst = memory + op->head.address[0];
    const uint8_t *a = memory + op->head.address[1], *b = memory + op->head.address[2];
    size_t bytes = ((size_t)op->active.repeats * op->active.per_repeat + op->active.tail) / 2 * size,
           done = 0;
    for (; done + sizeof(square_row) <= bytes; done += sizeof(square_row)) {
        square_row x, y;
        memcpy(&x, a + done, sizeof x);
        memcpy(&y, b + done, sizeof y);
        square_row low = ZIP_LOW(x, y, size), high = ZIP_HIGH(x, y, size);
#pragma GCC unroll 2
        for (size_t square = 0; square < SQUARES; square++) {
            memcpy(dst + 2 * done + 32 * square, (const uint8_t *)&low + 16 * square, 16);
            memcpy(dst + 2 * done + 32 * square + 16, (const uint8_t *)&high + 16 * square, 16);
        }
    }
    for (; done < bytes; done += size) {
        memcpy(dst + 2 * done, a + done, size);
        memcpy(dst + 2 * done + size, b + done, size);
    }
}

#define SIZED_MOVERS(size)                                                                                   \
    static void gather_##size(uint8_t *memory, const uop_gather *op) {                                       \
        move_by_offsets(memory, op, false, size);                                                            \
    }                                                                                                        \
    static void scatter_##size(uint8_t *memory, const uop_gather *op) {                                      \
        move_by_offsets(memory, op, true, size);                                                             \
    }                                                                                                        \
    static void broadcast_##size(uint8_t *memory, const uop_gather *op) {                                    \
        broadcast(memory, op, size);                                                                         \
    }                                                                                                        \
    static void interleave_##size(uint8_t *memory, const uop_gather *op) {                                   \
        interleave(memory, op, size);                                                                        \
    }
SIZED_MOVERS(1)
SIZED_MOVERS(2)
SIZED_MOVERS(4)
SIZED_MOVERS(8)

static void gather_32(uint8_t *memory, const uop_gather *op) {
    move_by_offsets(memory, op, false, 32);
}

/* A block as a table of bytes. An index of 128 or more gives 0. */
ALWAYS_INLINE void look_up(vblock *result, const uint8_t *block, const uint8_t *indexes) {
#if defined(__AVX2__)
    __m256i index = _mm256_loadu_si256((const void *)indexes);
    __m256i low = _mm256_shuffle_epi8(load_squares(block, block), index);
    __m256i high = _mm256_shuffle_epi8(load_squares(block + 16, block + 16), index);
    *result = (vblock)_mm256_blendv_epi8(low, high, _mm256_slli_epi16(index, 3));
#else
    for (int half = 0; half < 32; half += 16)
        vst1q_u8((uint8_t *)result + half, vqtbl2q_u8(vld1q_u8_x2(block), vld1q_u8(indexes + half)));
#endif
}

static void within_blocks(uint8_t *memory, const uop_gather *op) {
    uint8_t indexes[32];
    for (int32_t byte = 0, size = (int32_t)op->size, picked = op->first * size; byte < 32;
         picked += op->direction * size)
        for (int32_t i = 0; i < size; i++)
            indexes[byte++] = picked >= 0 && picked < 32 ? (uint8_t)(picked + i) : 0x80;
    const vector_steps to = op->steps, from = op->src_steps;
    uint8_t *dst = memory + op->head.address[0], *src = memory + op->head.address[1];
    block_masks masks;
    block_masks_of(&masks, &op->active, 0, op->size);
    for (uint32_t repeat = 0; repeat < lanes_repeats(&op->active);
         repeat++, dst += to.repeat, src += from.repeat) {
        if (repeat == op->active.repeats)
            block_masks_of(&masks, &op->active, repeat, op->size);
        for (uint32_t used = masks.used; used; used &= used - 1) {
            size_t block = (size_t)__builtin_ctz(used);
            vblock result, *place = (vblock *)(dst + block * to.block);
            look_up(&result, src + block * from.block, indexes);
            *place ^= (*place ^ result) & masks.bytes[block];
        }
    }
}

FAST_PATH(gather) {
    static mover *const movers[][6] = {
        [GATHER_BY_OFFSETS] = {gather_1, gather_2, gather_4, gather_8, NULL, gather_32},
        [SCATTER_BY_OFFSETS] = {scatter_1, scatter_2, scatter_4, scatter_8},
        [GATHER_BROADCAST] = {broadcast_1, broadcast_2, broadcast_4, broadcast_8},
        [GATHER_INTERLEAVE] = {interleave_1, interleave_2, interleave_4, interleave_8},
        [GATHER_IN_BLOCK] = {NULL, within_blocks, within_blocks}};
    const uop_gather *op = (const uop_gather *)head;
    mover *move = movers[op->form][__builtin_ctz(op->size)];
    if (!move || (op->in_place && op->form != GATHER_BROADCAST))
        return false;
    move(memory, op);
    return true;
}
