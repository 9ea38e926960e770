/* Load3D, a fractal at a time: 16 output pixels by one 32-byte block of matrix columns. */
#include "uop/kinds/img2col.h"
#include "backend/cpu/simd/map_lanes.h"
#include "backend/cpu/simd/squares.h"

enum {
    ROWS = 16,
    BLOCK = 32,
    BLOCKS_AT_ONCE = 128,
    FAR_OUTSIDE = 1 << 29
};

enum {
    PARTS = ROWS / LANES,
    ALL_ROWS = (1 << ROWS) - 1
};

/* The window corners of 16 matrix rows. A row past the matrix lies far outside the map, so it is padded. */
typedef struct corners {
    vint32 y[PARTS], x[PARTS];
    vuint32 pixel[PARTS];
    uint32_t first_pixel;
    bool adjacent; /* the 16 pixels follow one another */
} corners;

/* Walks the tile's rows, 16 at a time. */
typedef struct row_cursor {
    uint32_t m, left_in_piece, out_y, out_x;
    float per_column;
} row_cursor;

/* One tap of the filter on one plane. */
typedef struct tap {
    int32_t y, x;
    uint32_t offset; /* from a corner's pixel, in bytes */
} tap;

ALWAYS_INLINE void find_corners(const uop_img2col *op, uint32_t first, row_cursor *row, corners *at) {
    static const int32_t steps[ROWS] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    int32_t width = (int32_t)op->out_width;
    if (!row->left_in_piece) {
        uint32_t m = img2col_place(&op->m, first);
        *row = (row_cursor){m, op->m.piece, m / op->out_width, m % op->out_width, 1.0f / (float)width};
    }
    int32_t present = row->m < op->m.size ? (int32_t)MIN(row->left_in_piece, op->m.size - row->m) : 0;
    for (size_t part = 0; part < PARTS; part++) {
        vint32 step = *(const vint32 *)&steps[part * LANES], column = step + (int32_t)row->out_x;
        vint32 down = __builtin_convertvector(
            (__builtin_convertvector(column, vfloat) + 0.5f) * row->per_column, vint32);
        vint32 y = (down + (int32_t)row->out_y) * (int32_t)op->stride_h - (int32_t)op->top;
        at->x[part] = (column - down * width) * (int32_t)op->stride_w - (int32_t)op->left;
        at->y[part] = y + ((step >= present) & FAR_OUTSIDE);
        at->pixel[part] = (vuint32)y * op->width + (vuint32)at->x[part];
    }
    at->first_pixel =
        (row->out_y * op->stride_h - op->top) * op->width + row->out_x * op->stride_w - op->left;
    bool rows_abut = op->out_width == op->width && op->stride_h == 1;
    at->adjacent = op->stride_w == 1 && (rows_abut || row->out_x + ROWS <= op->out_width);
    row->m += ROWS;
    row->left_in_piece -= MIN(ROWS, row->left_in_piece);
    for (row->out_x += ROWS; row->out_x >= op->out_width; row->out_x -= op->out_width)
        row->out_y++;
}

static tap make_tap(const uop_img2col *op, uint32_t plane, uint32_t row, uint32_t column,
                    uint32_t pixel_bytes) {
    uint32_t y = row * op->dilation_h, x = column * op->dilation_w;
    return (tap){(int32_t)y, (int32_t)x,
                 plane * op->height * op->width * BLOCK + (y * op->width + x) * pixel_bytes};
}

ALWAYS_INLINE void move_piece(void *to, const void *from, uint32_t bytes) {
    if (bytes == BLOCK)
        *(vblock *)to = *(const vblock *)from;
    else
        memcpy(to, from, bytes);
}

ALWAYS_INLINE vint32 inside_map(const uop_img2col *op, const corners *at, int part, int32_t y, int32_t x) {
    return ((vuint32)(at->y[part] + y) < op->height) & ((vuint32)(at->x[part] + x) < op->width);
}

/* Copies `bytes` bytes of pixels to each of 16 rows. A padded row first takes other bytes of L1, which is
 * quicker than to choose: its neighbours' neighbour, or the map's first. Offsets are computed modulo 2^32;
 * those that are used are small. */
ALWAYS_INLINE void gather(uint8_t *restrict out, const uint8_t *restrict map, const uop_img2col *op,
                          const corners *at, tap t, const vblock *pad, uint32_t pixel_bytes, uint32_t bytes) {
    vint32 inside[PARTS];
    uint32_t padded = 0, first = at->first_pixel * pixel_bytes + t.offset;
    for (int part = 0; part < PARTS; part++) {
        inside[part] = inside_map(op, at, part, t.y, t.x);
        padded |= lane_bits(inside[part]) << (part * LANES);
    }
    padded ^= ALL_ROWS;
    if (pixel_bytes == BLOCK && at->adjacent && padded != ALL_ROWS && (int32_t)first >= 0) {
        const uint8_t *from = map + first;
#pragma GCC unroll 32
        for (size_t i = 0; i < (size_t)ROWS * BLOCK; i += VECTOR_BYTES)
            *(vuint32 *)(out + i) = *(const vuint32 *)(from + i);
    } else {
        vuint32 offsets[PARTS];
        for (int part = 0; part < PARTS; part++)
            offsets[part] = (at->pixel[part] * pixel_bytes + t.offset) & (vuint32)inside[part];
        /* Loading each offset beats extracting it from its vector. */
        const volatile mem32 *offset = (const volatile mem32 *)offsets;
#pragma GCC unroll 16
        for (size_t i = 0; i < ROWS; i++)
            move_piece(out + i * BLOCK, map + offset[i], bytes);
    }
    for (; padded; padded &= padded - 1)
        move_piece(out + (size_t)__builtin_ctz(padded) * BLOCK, pad, bytes);
}

/* How many taps from `t` on can move as one piece: a power of two that no edge of the map divides. */
ALWAYS_INLINE uint32_t taps_in_piece(const uop_img2col *op, const corners *at, tap t, uint32_t most) {
    uint32_t count = op->dilation_w == 1 ? 1u << (31 - __builtin_clz(MIN(most, op->width))) : 1;
    for (; count > 1; count /= 2) {
        vint32 divided = {0};
        for (int part = 0; part < PARTS; part++)
            divided |=
                inside_map(op, at, part, t.y, t.x) ^ inside_map(op, at, part, t.y, t.x + (int32_t)count - 1);
        if (!any_lane(divided))
            break;
    }
    return count;
}

/* A block of the packed last plane, or past the matrix: several taps side by side, then zeros. */
static void gather_packed(uint8_t *out, const uint8_t *map, const uop_img2col *op, const corners *at,
                          uint32_t k, const vblock *pad) {
    uint32_t bytes = op->remainder * op->bits / 8, taps = op->filter_h * op->filter_w;
    uint32_t index = k < op->k.size ? (k - op->planes * taps * (256 / op->bits)) / op->remainder : taps;
    if (index == taps || (taps - index) * bytes < BLOCK)
        memset(out, 0, (size_t)ROWS * BLOCK);
    uint32_t row = index / op->filter_w, column = index % op->filter_w;
    for (uint32_t left = index < taps ? MIN((uint32_t)BLOCK >> __builtin_ctz(bytes), taps - index) : 0;
         left;) {
        tap t = make_tap(op, op->planes, row, column, bytes);
        uint32_t count = taps_in_piece(op, at, t, MIN(left, op->filter_w - column)), piece = count * bytes;
        if (piece == 4)
            gather(out, map, op, at, t, pad, bytes, 4);
        else if (piece == 8)
            gather(out, map, op, at, t, pad, bytes, 8);
        else if (piece == 16)
            gather(out, map, op, at, t, pad, bytes, 16);
        else
            gather(out, map, op, at, t, pad, bytes, BLOCK);
        out += piece;
        left -= count;
        column = column + count < op->filter_w ? column + count : 0;
        row += column == 0;
    }
}

/* Stores the fractal whose corner is tile row `i`, column `j`. Each pass turns two squares of 16-byte rows:
 * the left and the right halves of some rows of the fractal. */
ALWAYS_INLINE void store_transposed(uint8_t *dst, const uint8_t *fractal, const uop_img2col *op, uint32_t i,
                                    uint32_t j, uint32_t size) {
    const size_t side = 16 / size, to_right_half = size == 1 ? op->row_stride : side * BLOCK;
    dst += (size_t)(j / 16) * op->row_stride + (size_t)(j % 16) * BLOCK;
    for (uint32_t pass = 0; pass < size && i < op->m.stored; pass++, i += side, fractal += side * BLOCK) {
        uint8_t *out = dst + (size_t)(i * size / BLOCK) * op->column_stride + i * size % BLOCK;
        for (size_t half = 0; half < 2; half += SQUARES) {
            square_row rows[16];
#pragma GCC unroll 16
            for (size_t r = 0; r < side; r++)
                memcpy(&rows[r], fractal + r * BLOCK + half * 16, sizeof rows[r]);
            transpose_square_rows(rows, (int)size);
#pragma GCC unroll 16
            for (size_t r = 0; r < side; r++)
                store_squares(out + half * to_right_half + r * BLOCK, out + to_right_half + r * BLOCK,
                              rows[r]);
        }
    }
}

/* The taps of `count` blocks from tile column `j` on; a block outside the full planes gets y = -1. */
static void find_taps(const uop_img2col *op, uint32_t j, uint32_t count, tap *taps) {
    uint32_t c0 = 256 / op->bits, plane = 0, row = 0, column = 0, left_in_piece = 0;
    for (uint32_t b = 0; b < count; b++, j += c0, left_in_piece -= MIN(c0, left_in_piece)) {
        if (!left_in_piece) {
            uint32_t k = img2col_place(&op->k, j), block = k / c0;
            left_in_piece = op->k.piece - j % op->k.piece;
            column = block % op->filter_w;
            row = block / op->filter_w % op->filter_h;
            plane = k < op->k.size ? block / op->filter_w / op->filter_h : op->planes;
        } else if (++column == op->filter_w) {
            column = 0;
            row = row + 1 < op->filter_h ? row + 1 : 0;
            plane += row == 0;
        }
        taps[b] = plane < op->planes ? make_tap(op, plane, row, column, BLOCK) : (tap){.y = -1};
    }
}

/* `transposed_size` is the bytes of an element, or 0 for a tile that is stored as it is. */
ALWAYS_INLINE void load_tile(uint8_t *dst, const uint8_t *map, const uop_img2col *op,
                             uint32_t transposed_size) {
    uint32_t c0 = 256 / op->bits, blocks = op->k.stored / c0;
    const vblock pad_block = (vblock){0} + op->pad * 0x100000001u, *pad = &pad_block;
    tap taps[BLOCKS_AT_ONCE];
    _Alignas(64) uint8_t fractal[ROWS * BLOCK];
    for (uint32_t first = 0; first < blocks; first += BLOCKS_AT_ONCE) {
        uint32_t count = MIN(blocks - first, BLOCKS_AT_ONCE);
        find_taps(op, first * c0, count, taps);
        row_cursor row = {0};
        for (uint32_t i = 0; i < op->m.stored; i += ROWS) {
            corners at;
            find_corners(op, i, &row, &at);
            for (uint32_t b = first; b < first + count; b++) {
                uint8_t *out = transposed_size ? fractal
                                               : dst + (size_t)(i / ROWS) * op->row_stride +
                                                     (size_t)b * op->column_stride;
                if (taps[b - first].y >= 0)
                    gather(out, map, op, &at, taps[b - first], pad, BLOCK, BLOCK);
                else
                    gather_packed(out, map, op, &at, img2col_place(&op->k, b * c0), pad);
                if (transposed_size)
                    store_transposed(dst, fractal, op, i, b * c0, transposed_size);
            }
        }
    }
}

FAST_PATH(img2col) {
    const uop_img2col record = *(const uop_img2col *)head, *op = &record;
    uint32_t c0 = 256 / op->bits;
    bool whole_blocks =
        op->k.piece % c0 == 0 || (op->k.piece == op->k.extent && op->k.start + op->k.extent >= op->k.size);
    bool whole_rows = op->m.piece % ROWS == 0 || op->m.piece == op->m.extent;
    if (!whole_rows || head->flags & UOP_SERIAL || op->wrap || op->k.start % c0 || op->k.stored % c0 ||
        !whole_blocks)
        return false;
    uint8_t *dst = memory + head->address[0], *map = memory + head->address[1];
    if (!op->transposed)
        load_tile(dst, map, op, 0);
    else if (op->bits == 8)
        load_tile(dst, map, op, 1);
    else if (op->bits == 16)
        load_tile(dst, map, op, 2);
    else
        load_tile(dst, map, op, 4);
    return true;
}
