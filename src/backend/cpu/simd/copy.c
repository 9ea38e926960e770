/* A copy is sorted and merged into as few loops as it allows. The two innermost form a plane, for which one
 * of a few kernels is picked. */
#include "uop/kinds/copy.h"
#include "backend/cpu/simd/runs.h"
#include "backend/cpu/simd/squares.h"

#include <stdlib.h>

/* `rows` rows of `columns` runs, as the destination has them. */
typedef struct plane {
    int64_t columns, dst_column, src_column;
    int64_t rows, dst_row, src_row;
    size_t run;
} plane;

typedef void plane_kernel(uint8_t *dst, const uint8_t *src, const plane *p);

ALWAYS_INLINE void copy_plane(uint8_t *dst, const uint8_t *src, plane p, size_t run) {
    for (int64_t row = 0; row < p.rows; row++) {
        uint8_t *to = dst + row * p.dst_row;
        const uint8_t *from = src + row * p.src_row;
#pragma GCC unroll 4
        for (int64_t column = 0; column < p.columns; column++)
            memmove(to + column * p.dst_column, from + column * p.src_column, run);
    }
}

static void copy_any(uint8_t *dst, const uint8_t *src, const plane *shape) {
    plane p = *shape;
    for (int64_t row = 0; row < p.rows; row++)
        for (int64_t column = 0; column < p.columns; column++)
            copy_bytes(dst + row * p.dst_row + column * p.dst_column,
                       src + row * p.src_row + column * p.src_column, p.run);
}

/* Each row repeats one element. */
static void broadcast(uint8_t *dst, const uint8_t *src, const plane *shape) {
    plane p = *shape;
    uint32_t bits = (uint32_t)p.run * 8;
    uint64_t ones = 1;
    for (uint32_t filled = bits; filled < 64; filled *= 2)
        ones |= ones << filled;
    for (int64_t row = 0; row < p.rows; row++)
        fill_bytes(dst + row * p.dst_row, load_element(src + row * p.src_row, bits, 0) * ones,
                   p.columns * p.run);
}

/* Every other element. A vector reads the gap after its last one, so a row's last element moves alone. */
#define EVERY_OTHER(size, narrow, wide)                                                                      \
    static void every_other_##size(uint8_t *dst, const uint8_t *src, const plane *shape) {                   \
        typedef narrow __attribute__((vector_size(16), aligned(1), may_alias)) elements;                     \
        typedef wide __attribute__((vector_size(32), aligned(1), may_alias)) pairs;                          \
        plane p = *shape;                                                                                    \
        int64_t last = (p.columns - 1) * (size);                                                             \
        for (int64_t row = 0; row < p.rows; row++) {                                                         \
            uint8_t *to = dst + row * p.dst_row;                                                             \
            const uint8_t *from = src + row * p.src_row;                                                     \
            for (int64_t next = 0; next < last; next += 16) {                                                \
                int64_t byte = MIN(next, last - 16);                                                         \
                *(elements *)(to + byte) =                                                                   \
                    __builtin_convertvector(*(const pairs *)(from + 2 * byte), elements);                    \
            }                                                                                                \
            memmove(to + last, from + 2 * last, size);                                                       \
        }                                                                                                    \
    }
EVERY_OTHER(1, uint8_t, uint16_t)
EVERY_OTHER(2, uint16_t, uint32_t)
EVERY_OTHER(4, uint32_t, uint64_t)

ALWAYS_INLINE void transpose_squares(uint8_t *dst, const uint8_t *src, int64_t dst_row, int64_t src_column,
                                     int size) {
    const int64_t side = 16 / size;
    square_row rows[16];
#pragma GCC unroll 16
    for (int64_t i = 0; i < side; i++)
        rows[i] = load_squares(src + i * src_column, src + (i + (SQUARES - 1) * side) * src_column);
    transpose_square_rows(rows, size);
#pragma GCC unroll 16
    for (int64_t i = 0; i < side; i++)
        memcpy(dst + i * dst_row, &rows[i], sizeof(square_row));
}

/* Columns are contiguous in the destination and rows in the source. The last tile of each overlaps the one
 * before. Bands of columns keep the source's cache lines in use. */
ALWAYS_INLINE void transpose_plane(uint8_t *dst, const uint8_t *src, plane p, int size) {
    const int64_t height = 16 / size, width = SQUARES * height, band = 64 / size;
    for (int64_t start = 0; start < p.columns; start += band)
        for (int64_t next_row = 0; next_row < p.rows; next_row += height)
            for (int64_t next = start; next < MIN(start + band, p.columns); next += width) {
                int64_t row = MIN(next_row, p.rows - height), column = MIN(next, p.columns - width);
                transpose_squares(dst + row * p.dst_row + column * size,
                                  src + column * p.src_column + row * size, p.dst_row, p.src_column, size);
            }
}

/* The same for blocks, as in ND2NZ: four at a time fill whole cache lines. */
static void transpose_blocks(uint8_t *dst, const uint8_t *src, const plane *shape) {
    plane p = *shape;
    for (int64_t next = 0; next < p.columns; next += 4) {
        int64_t column = MIN(next, p.columns - 4);
        for (int64_t row = 0; row < p.rows; row++) {
            vblock *to = (vblock *)(dst + row * p.dst_row) + column;
            const uint8_t *from = src + column * p.src_column + row * 32;
#pragma GCC unroll 4
            for (int64_t i = 0; i < 4; i++)
                to[i] = *(const vblock *)(from + i * p.src_column);
        }
    }
}

static void copy_blocks(uint8_t *dst, const uint8_t *src, const plane *shape) {
    plane p = *shape;
    for (int64_t row = 0; row < p.rows; row++)
#pragma GCC unroll 4
        for (int64_t column = 0; column < p.columns; column++)
            *(vblock *)(dst + row * p.dst_row + column * p.dst_column) =
                *(const vblock *)(src + row * p.src_row + column * p.src_column);
}

#define ELEMENT_KERNELS(size)                                                                                \
    static void copy_##size(uint8_t *dst, const uint8_t *src, const plane *p) {                              \
        copy_plane(dst, src, *p, size);                                                                      \
    }                                                                                                        \
    static void transpose_##size(uint8_t *dst, const uint8_t *src, const plane *p) {                         \
        transpose_plane(dst, src, *p, size);                                                                 \
    }
ELEMENT_KERNELS(1)
ELEMENT_KERNELS(2)
ELEMENT_KERNELS(4)
ELEMENT_KERNELS(8)

static plane_kernel *pick_kernel(const plane *p) {
    static plane_kernel *const copies[] = {[1] = copy_1, [2] = copy_2, [4] = copy_4, [8] = copy_8};
    static plane_kernel *const transposes[] = {
        [1] = transpose_1, [2] = transpose_2, [4] = transpose_4, [8] = transpose_8};
    int64_t run = (int64_t)p->run;
    bool dense = p->dst_column == run, transposed = dense && p->src_row == run;
    if (run == 32)
        return transposed && p->columns >= 4 ? transpose_blocks : copy_blocks;
    if (run > 8 || !copies[run])
        return copy_any;
    if (dense && !p->src_column)
        return broadcast;
    if (dense && p->src_column == 2 * run && run < 8 && p->columns * run > 16)
        return run == 1 ? every_other_1 : run == 2 ? every_other_2 : every_other_4;
    return transposed && p->rows * run >= 16 && p->columns * run >= (int64_t)sizeof(square_row)
               ? transposes[run]
               : copies[run];
}

static void swap_loops(uop_copy *op, uint32_t a, uint32_t b) {
    uint32_t count = op->loops.count[a];
    int64_t dst_stride = op->dst_stride[a], src_stride = op->src_stride[a];
    op->loops.count[a] = op->loops.count[b];
    op->dst_stride[a] = op->dst_stride[b];
    op->src_stride[a] = op->src_stride[b];
    op->loops.count[b] = count;
    op->dst_stride[b] = dst_stride;
    op->src_stride[b] = src_stride;
}

/* Puts the loops in the destination's order, except that one which is contiguous in the source comes second.
 */
static void arrange_loops(uop_copy *op) {
    for (uint32_t sorted = 1; sorted < op->loops.dims; sorted++)
        for (uint32_t d = sorted; d && llabs(op->dst_stride[d]) < llabs(op->dst_stride[d - 1]); d--)
            swap_loops(op, d, d - 1);
    copy_simplify(op);
    for (uint32_t d = 2; d < op->loops.dims; d++)
        if (op->src_stride[d] == (int64_t)op->run)
            swap_loops(op, 1, d);
    while (op->loops.dims < 2)
        copy_repeat(op, 1, 0, 0);
}

static __attribute__((noinline)) void copy_loops(uint8_t *dst, const uint8_t *src, const uop_copy *given) {
    uop_copy op;
    op.run = given->run;
    op.loops.dims = 0;
    for (uint32_t d = 0; d < given->loops.dims; d++)
        copy_repeat(&op, given->loops.count[d], given->dst_stride[d], given->src_stride[d]);
    arrange_loops(&op);
    plane p = {op.loops.count[0],
               op.dst_stride[0],
               op.src_stride[0],
               op.loops.count[1],
               op.dst_stride[1],
               op.src_stride[1],
               op.run};
    plane_kernel *kernel = pick_kernel(&p);
    odometer at = {0};
    do
        kernel(dst + at.dst, src + at.src, &p);
    while (odometer_step(&at, &op.loops, 2, op.dst_stride, op.src_stride));
}

enum {
    LINE = 64,
    READ_AHEAD = 2048,
    STREAMED_RUN = 4096 /* from here on, finish_stores is repaid */
};

/* Reading ahead goes on past the run, into the tile that a kernel usually takes next. */
static void copy_from_far(uint8_t *dst, const uint8_t *src, size_t run) {
    for (size_t next = 0; next < run; next += LINE) {
        size_t at = MIN(next, run - LINE);
        __builtin_prefetch(src + at + READ_AHEAD);
        for (size_t i = at; i < at + LINE; i += VECTOR_BYTES)
            *(vuint32 *)(dst + i) = *(const vuint32 *)(src + i);
    }
}

/* Whole cache lines go straight to memory, which saves reading them first. */
static void copy_to_far(uint8_t *dst, const uint8_t *src, size_t run) {
    size_t first = -(uintptr_t)dst % LINE, end = run - (run - first) % LINE;
    memcpy(dst, src, first);
    for (size_t i = first; i < end; i += VECTOR_BYTES)
        store_past_caches(dst + i, *(const vuint32 *)(src + i));
    memcpy(dst + end, src + end, run - end);
    finish_stores();
}

FAST_PATH(copy) {
    const uop_copy *op = (const uop_copy *)head;
    uint8_t *dst = memory + head->address[0], *src = memory + head->address[1];
    if (head->flags & UOP_SERIAL && (op->loops.dims || dst > src))
        return false;
    if (op->loops.dims)
        copy_loops(dst, src, op);
    else if (head->flags == UOP_FAR_READ && op->run >= LIBRARY_RUN)
        copy_from_far(dst, src, op->run);
    else if (head->flags == UOP_FAR_WRITE && op->run >= STREAMED_RUN)
        copy_to_far(dst, src, op->run);
    else
        memmove(dst, src, op->run);
    return true;
}
