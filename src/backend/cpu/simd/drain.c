/* The drain works on pieces: 16 columns of one row. */
#include "uop/kinds/drain.h"
#include "backend/cpu/simd/cube_vectors.h"

#include <float.h>

enum {
    PIECE = 16,
    PIECE_VECTORS = PIECE / LANES,
    BAND = 256, /* columns whose parameters are decoded at once */
    ROWS_AT_ONCE = 4
};

#define LARGEST_BFLOAT 0x1.FEp127f

/* Some columns: where their pieces go, and their quantisation words field by field. */
typedef struct band {
    uint32_t first, columns;
    int64_t dst_offsets[BAND / PIECE];
    _Alignas(64) float scale[BAND], offset[BAND], low[BAND];
    _Alignas(64) int32_t shift[BAND];
} band;

/* Returns whether any word shifts. */
static bool decode_words(band *b, const uint8_t *memory, const uop_drain *op) {
    bool shifts = false;
    for (uint32_t i = 0; i < round_up(b->columns, PIECE); i++) {
        uint64_t word = drain_word(memory, op, b->first + MIN(i, b->columns - 1));
        b->scale[i] = op->scaling ? bits_float((uint32_t)word) : 1;
        b->offset[i] = (float)sign_extend(word >> 37, 9);
        b->low[i] = word >> QUANT_SIGN_BIT & 1 ? -128 : 0;
        b->shift[i] = word >> QUANT_SHIFT_BIT & 1 ? (int32_t)(word >> 32 & 15) + 1 : 0;
        shifts |= b->shift[i] != 0;
    }
    return shifts;
}

ALWAYS_INLINE vfloat load_floats(const uint8_t *piece, size_t v, ascsim_dtype dtype) {
    return dtype == ASCSIM_HALF       ? floats_from_halves(((const vuint16 *)piece)[v])
           : dtype == ASCSIM_BFLOAT16 ? floats_from_bfloats(((const vuint16 *)piece)[v])
                                      : ((const vfloat *)piece)[v];
}

ALWAYS_INLINE void store_floats(uint8_t *piece, size_t v, ascsim_dtype dtype, vfloat value, bool saturate) {
    if (dtype == ASCSIM_HALF) {
        ((vuint16 *)piece)[v] = halves_from_floats(settled(value, saturate, LARGEST_HALF));
    } else if (dtype == ASCSIM_BFLOAT16) {
        value = saturate ? bounded(value, -LARGEST_BFLOAT, LARGEST_BFLOAT) : value;
        vuint32 bits = (vuint32)value, rounded = (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
        ((vuint16 *)piece)[v] = low_halves(pick_int(nan_lanes(value), (vint32){0} + 0x7FFF, (vint32)rounded));
    } else {
        ((vfloat *)piece)[v] = settled(value, saturate, FLT_MAX);
    }
}

/* As drain_value. `at` is the vector's first column in the band. */
ALWAYS_INLINE vfloat load_value(const uint8_t *piece, size_t v, const uop_drain *op, const band *b,
                                size_t at) {
    vfloat value = load_floats(piece, v, op->src.dtype == ASCSIM_HALF ? ASCSIM_HALF : ASCSIM_FLOAT);
    if (op->src.dtype == ASCSIM_INT32) {
        vint32 shift = *(const vint32 *)&b->shift[at];
        value = __builtin_convertvector((vint32)value >> shift, vfloat);
        value = pick_float(shift != 0, within(value, -32768, 32767), value);
    }
    vfloat scaled = value * *(const vfloat *)&b->scale[at];
    if (op->relu == DRAIN_LEAKY_RELU)
        return pick_float(value < 0, value * bits_float(op->slope), scaled);
    if (op->relu == DRAIN_RELU)
        return (vfloat)((vint32)scaled & ~(value < 0));
    if (op->relu == DRAIN_RELU_AFTER_SCALE)
        return (vfloat)((vint32)scaled & ~(scaled < 0));
    return scaled;
}

/* The same without a branch, for a 32-bit source with no shift and at most a plain ReLU. */
ALWAYS_INLINE vfloat scale_value(vfloat value, const uop_drain *op, const band *b, size_t at) {
    float lowest = op->relu ? 0 : -__builtin_inff();
    return (vfloat)((vint32)(value * *(const vfloat *)&b->scale[at]) & ~(value < lowest));
}

/* As drain_byte. Adding 1.5 * 2^23 rounds to an integer, and leaves it in the low bits. */
ALWAYS_INLINE void store_bytes(uint8_t *piece, size_t v, vfloat value, const band *b, size_t at) {
    const float rounder = 0x1.8p23f;
    vfloat low = *(const vfloat *)&b->low[at];
    vfloat above_low = bounded(value, -256, 255) + rounder + (*(const vfloat *)&b->offset[at] - low);
    vint32 result = (vint32)(within(above_low, rounder, rounder + 255) + low) & 255;
    ((vuint8 *)piece)[v] = low_bytes(result);
}

/* How a piece is computed. All but the last are shortcuts. */
typedef enum recipe {
    MOVE,
    CAST,
    SCALE_FLOATS,
    SCALE_INTEGERS,
    GENERAL
} recipe;

ALWAYS_INLINE void compute_piece(uint8_t *dst, const uint8_t *src, const uop_drain *op, const band *b,
                                 size_t at, recipe how, ascsim_dtype dtype) {
    if (how == MOVE) {
        FOR_EACH_UNROLLED (i, ascsim_dtype_bits(dtype) / 16)
            ((vblock *)dst)[i] = ((const vblock *)src)[i];
        return;
    }
    FOR_EACH_UNROLLED (v, PIECE_VECTORS) {
        if (dtype == ASCSIM_INT32) {
            vint32 whole = ((const vint32 *)src)[v];
            ((vint32 *)dst)[v] = whole & (whole > 0);
            continue;
        }
        vfloat value =
            how == GENERAL ? load_value(src, v, op, b, at + v * LANES) : load_floats(src, v, ASCSIM_FLOAT);
        if (how == SCALE_INTEGERS)
            value = __builtin_convertvector((vint32)value, vfloat);
        if (how == SCALE_INTEGERS || how == SCALE_FLOATS)
            value = scale_value(value, op, b, at + v * LANES);
        if (dtype == ASCSIM_INT8)
            store_bytes(dst, v, value, b, at + v * LANES);
        else
            store_floats(dst, v, dtype, value, op->saturate);
    }
}

ALWAYS_INLINE void add_piece(uint8_t *dst, const uint8_t *piece, ascsim_dtype dtype) {
    FOR_EACH_UNROLLED (v, PIECE_VECTORS) {
        if (dtype == ASCSIM_INT32)
            ((vuint32 *)dst)[v] += ((const vuint32 *)piece)[v];
        else
            store_floats(dst, v, dtype, load_floats(dst, v, dtype) + load_floats(piece, v, dtype), false);
    }
}

/* Stores a piece that is ragged, is not contiguous in the destination, or goes through an atomic. */
ALWAYS_INLINE void scatter_piece(uint8_t *dst, const uint8_t *piece, const uop_drain *op, uint32_t count,
                                 ascsim_dtype dtype) {
    const uint32_t bits = ascsim_dtype_bits(dtype);
    bool contiguous = op->dst.column == bits / 8 && op->dst.width >= count;
    if (contiguous && op->atomic == ATOMIC_ADD && count == PIECE && bits > 8) {
        add_piece(dst, piece, dtype);
    } else if (contiguous && !op->atomic) {
        memcpy(dst, piece, count * bits / 8);
    } else if (op->dst.width >= count && !op->atomic) {
        for (uint32_t i = 0; i < count; i++)
            store_element(dst + i * op->dst.column, bits, 0, load_element(piece, bits, i));
    } else if (op->dst.width == PIECE / 2 && count == PIECE && !op->atomic) {
        memcpy(dst, piece, bits);
        memcpy(dst + op->dst.group, piece + bits, bits);
    } else {
        for (uint32_t i = 0; i < count; i++)
            drain_store(dst + drain_offset(&op->dst, 0, 0, i), op, 0, (uint32_t)load_element(piece, bits, i));
    }
}

/* Up to 16 pieces from consecutive rows, on their way to a destination that cannot take them directly. */
typedef struct tile {
    _Alignas(64) uint8_t pieces[PIECE][PIECE * sizeof(float)];
    uint32_t rows, columns;
} tile;

ALWAYS_INLINE void scatter_typed(uint8_t *dst, const tile *t, const uop_drain *op, ascsim_dtype dtype) {
    const size_t size = ascsim_dtype_bits(dtype) / 8, side = 16 / size;
    if (size == 1 || op->dst.row != (int64_t)size || op->atomic || t->rows < PIECE || t->columns < PIECE) {
        for (uint32_t i = 0; i < t->rows; i++)
            scatter_piece(dst + i * op->dst.row, t->pieces[i], op, t->columns, dtype);
        return;
    }
    for (size_t column = 0; column < PIECE; column += side)
        for (size_t row = 0; row < PIECE; row += 2 * side)
            transpose_two(dst + column * op->dst.column + row * size, op->dst.column,
                          &t->pieces[row][column * size], &t->pieces[row + side][column * size],
                          sizeof t->pieces[0], size);
}

static void scatter_tile(uint8_t *dst, const tile *t, const uop_drain *op) {
    switch (op->dst.dtype) {
#define SCATTER(type)                                                                                        \
    case type:                                                                                               \
        scatter_typed(dst, t, op, type);                                                                     \
        break;
        SCATTER(ASCSIM_FLOAT)
        SCATTER(ASCSIM_INT32)
        SCATTER(ASCSIM_HALF)
        SCATTER(ASCSIM_BFLOAT16)
#undef SCATTER
    default:
        scatter_typed(dst, t, op, ASCSIM_INT8);
    }
}

/* Takes only a few rows at a time if they are long in the destination, so that it is written nearly in order.
 */
ALWAYS_INLINE void drain_band(uint8_t *dst, const uint8_t *src, const uop_drain *record, const band *b,
                              recipe how, ascsim_dtype dtype) {
    const uop_drain op = *record;
    const int64_t size = ascsim_dtype_bits(dtype) / 8;
    const uint32_t step = op.dst.row > 2 * size * PIECE ? ROWS_AT_ONCE : PIECE, columns = b->columns;
    const bool contiguous = op.dst.column == size && op.dst.width >= PIECE && !op.atomic;
    src += b->first / PIECE * op.src.group;
    tile t;
    for (uint32_t row = 0; row < op.rows; row += step) {
        for (uint32_t at = 0; at < columns; at += PIECE) {
            uint8_t *to = dst + b->dst_offsets[at / PIECE] + row * op.dst.row;
            const uint8_t *from = src + at / PIECE * op.src.group + row * op.src.row;
            uint32_t rows = MIN(step, op.rows - row);
            bool direct = contiguous && columns - at >= PIECE;
            uint8_t *out = direct ? to : t.pieces[0];
            int64_t pitch = direct ? op.dst.row : (int64_t)sizeof t.pieces[0];
            for (uint32_t i = 0; i < rows; i++)
                compute_piece(out + i * pitch, from + i * op.src.row, &op, b, at, how, dtype);
            if (direct)
                continue;
            t.rows = rows;
            t.columns = MIN(columns - at, PIECE);
            scatter_tile(to, &t, record);
        }
    }
}

typedef void band_function(uint8_t *dst, const uint8_t *src, const uop_drain *op, const band *b);

#define TO_FLOATS(VARIANT, how) VARIANT(how, FLOAT) VARIANT(how, HALF) VARIANT(how, BFLOAT16)
// clang-format off
#define VARIANTS(VARIANT) \
    VARIANT(MOVE, FLOAT) VARIANT(MOVE, INT32) VARIANT(MOVE, HALF) VARIANT(CAST, HALF) \
    VARIANT(CAST, BFLOAT16) TO_FLOATS(VARIANT, SCALE_FLOATS) VARIANT(SCALE_FLOATS, INT8) \
    VARIANT(SCALE_INTEGERS, HALF) VARIANT(SCALE_INTEGERS, BFLOAT16) VARIANT(SCALE_INTEGERS, INT8) \
    TO_FLOATS(VARIANT, GENERAL) VARIANT(GENERAL, INT8) VARIANT(GENERAL, INT32)
// clang-format on

#define DEFINE(how, type)                                                                                    \
    static void how##_##type(uint8_t *dst, const uint8_t *src, const uop_drain *op, const band *b) {         \
        drain_band(dst, src, op, b, how, ASCSIM_##type);                                                     \
    }
VARIANTS(DEFINE)

#define ENTRY(how, type) [how][ASCSIM_##type] = how##_##type,
static band_function *const variants[GENERAL + 1][ASCSIM_DTYPE_COUNT] = {VARIANTS(ENTRY)};

static band_function *choose_variant(const uop_drain *op, bool shifts) {
    bool plain = !op->scaling && !op->relu, usual = op->relu <= DRAIN_RELU && !shifts;
    recipe how = plain && op->dst.dtype == op->src.dtype  ? MOVE
                 : plain && op->src.dtype == ASCSIM_FLOAT ? CAST
                 : usual && op->src.dtype == ASCSIM_FLOAT ? SCALE_FLOATS
                 : usual && op->src.dtype == ASCSIM_INT32 ? SCALE_INTEGERS
                                                          : GENERAL;
    ascsim_dtype dtype = op->dst.dtype == ASCSIM_UINT8 ? ASCSIM_INT8 : (ascsim_dtype)op->dst.dtype;
    return variants[how][dtype] ? variants[how][dtype] : variants[GENERAL][dtype];
}

FAST_PATH(drain) {
    const uop_drain *op = (const uop_drain *)head;
    bool source_has_pieces = op->src.width == PIECE && op->src.column * 8 == ascsim_dtype_bits(op->src.dtype);
    if (!source_has_pieces || !choose_variant(op, false) || head->flags & UOP_SERIAL || op->ceiling ||
        op->addend_sign)
        return false;
    band b;
    for (b.first = 0; b.first < op->columns; b.first += BAND) {
        b.columns = MIN(op->columns - b.first, BAND);
        for (uint32_t at = 0; at < b.columns; at += PIECE)
            b.dst_offsets[at / PIECE] = drain_offset(&op->dst, 0, 0, b.first + at);
        bool needs_words = op->scaling || op->relu || op->src.dtype == ASCSIM_HALF;
        band_function *run = choose_variant(op, needs_words && decode_words(&b, memory, op));
        for (uint32_t matrix = 0; matrix < op->matrices; matrix++)
            run(memory + head->address[DRAIN_DST] + matrix * op->dst.matrix,
                memory + head->address[DRAIN_SRC] + matrix * op->src.matrix, op, &b);
    }
    return true;
}
