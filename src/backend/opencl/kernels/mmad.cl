/* The plain form of the matrix product, for inputs of BITS bits: 8-bit integers, half, bfloat16 or float.
 *
 * A work-group takes a tile of C through a whole chain of records, DEPTH places of k at a time. Each
 * work-item holds 8 x 8 sums, as four blocks of 4 x 4, so every sum still grows in k order. */
#include "backend/opencl/kernels/floats.h"
#include "backend/opencl/kernels/task.h"

#define DEPTH 16
#ifdef WIDE
enum {
    ROWS = PRODUCT_SHORT_SIDE,
    COLUMNS = PRODUCT_LONG_SIDE
};
#else
enum {
    ROWS = PRODUCT_LONG_SIDE,
    COLUMNS = PRODUCT_SHORT_SIDE
};
#endif

typedef __global const uop_mmad *record;

/* A `packed` is 8 elements as memory holds them. Beyond k, A has PAST_A and B has zero: a product that leaves
 * every sum as it is. */
#if BITS == 8
typedef int number;
typedef int4 number4;
typedef int8 number8;
typedef uchar8 packed;
#define PAST_A 0
#define multiply_add(a, b, sum) ((a) * (b) + (sum))
#else
typedef float number;
typedef float4 number4;
typedef float8 number8;
#if BITS == 16
typedef ushort8 packed;
#else
typedef uint8 packed;
#endif
#define PAST_A -0.0f
#define multiply_add(a, b, sum) fma((float4)(a), b, sum)
#endif

static inline number8 unpack(record op, uint dtype, packed bits) {
#if BITS == 8
    return dtype == ASCSIM_INT8 ? convert_int8(as_char8(bits)) : convert_int8(bits);
#elif BITS == 16
    return dtype == ASCSIM_HALF ? (float8)(halves_to_floats(bits.lo), halves_to_floats(bits.hi))
                                : as_float8(convert_uint8(bits) << 16);
#else
    const uop_mmad mode = {.dropped_bits = op->dropped_bits, .ties_to_zero = op->ties_to_zero};
    if (mode.dropped_bits)
        UNROLLED (int i = 0; i < 8; i++)
            ((uint *)&bits)[i] = mmad_round_hf32(&mode, ((uint *)&bits)[i]);
    return as_float8(bits);
#endif
}

/* A work-item's part in bringing DEPTH places of `width` rows of A, or columns of B, to a panel in local
 * memory: 8 or 16 places of one line. Lines past the matrix repeat its last one, and their sums are dropped.
 */
typedef struct feed {
    __global const uchar *line;
    uint piece_stride, dtype;
    packed fetched[2];
} feed;

#define FOR_EACH_PART(part, place, width)                                                                    \
    UNROLLED (int part = 0, place = (uint)get_local_id(0) / (width)*8; part < (width) / 64;                  \
              part++, place += 8)

static inline feed feed_of(__global const uchar *matrix, mmad_lines lines, uint dtype, uint line,
                           uint count) {
    return (feed){matrix + mmad_offset(lines, 32, min(line, count - 1), 0), lines.piece_stride, dtype};
}

static inline void fetch(feed *f, uint width, uint depth, uint k) {
    FOR_EACH_PART (part, place, width) {
        const uint byte = (depth + place) * (BITS / 8);
        __global const uchar *from = f->line + byte / 32 * f->piece_stride + byte % 32;
        f->fetched[part] = depth + place < k ? *(__global const packed *)from : (packed)0;
    }
}

/* The first `valid` places are within k. */
static inline void lay(const feed *f, record op, __local number *panel, uint width, int valid, number past) {
    FOR_EACH_PART (part, place, width) {
        number8 values = unpack(op, f->dtype, f->fetched[part]);
        if (valid < place + 8)
            values = select((number8)past, values, (int8)(0, 1, 2, 3, 4, 5, 6, 7) + place < valid);
        UNROLLED (int i = 0; i < 8; i++)
            panel[(place + i) * width + (uint)get_local_id(0) % width] = ((number *)&values)[i];
    }
}

/* Where four columns of C are, from a multiple of four. */
static inline __global uchar *result_at(__global uchar *memory, record op, uint row, uint column) {
    return memory + op->head.address[MMAD_C] + (ulong)(column / 16) * op->c_stride +
           (row * 16 + column % 16) * (op->c_type == ASCSIM_HALF ? 2 : 4);
}

/* Alignment keeps the columns past n within the same buffer. */
static inline number4 start_of(__global uchar *memory, record op, uint row, uint column) {
    if (op->start == MMAD_FROM_ZERO || row >= op->m || column >= op->n)
        return 0;
    const bool narrow = op->c_type == ASCSIM_HALF;
    __global const uchar *from = op->start == MMAD_FROM_C
                                     ? result_at(memory, op, row, column)
                                     : memory + op->head.address[MMAD_BIAS] + column * (narrow ? 2 : 4);
#if BITS != 8
    if (narrow)
        return halves_to_floats(*(__global const ushort4 *)from);
#endif
    return *(__global const number4 *)from;
}

#define STORE_FIRST(count, type, to, bits)                                                                   \
    do {                                                                                                     \
        __global type *place = (__global type *)(to);                                                        \
        if ((count) >= 4) {                                                                                  \
            *(__global type##4 *)place = (bits);                                                             \
        } else {                                                                                             \
            place[0] = (bits).s0;                                                                            \
            place[(count) > 1] = (count) > 1 ? (bits).s1 : (bits).s0;                                        \
            place[(count)-1] = (count) > 2 ? (bits).s2 : (count) > 1 ? (bits).s1 : (bits).s0;                \
        }                                                                                                    \
    } while (0)

static inline void finish(__global uchar *memory, record op, uint row, uint column, number4 sum) {
    if (row >= op->m || column >= op->n)
        return;
    __global uchar *to = result_at(memory, op, row, column);
#if BITS == 8
    const uint4 bits = as_uint4(add_sat(start_of(memory, op, row, column), sum));
#else
    if (op->c_type == ASCSIM_HALF) {
        const ushort4 halves = floats_to_halves(sum, op->saturate);
        STORE_FIRST(op->n - column, ushort, to, halves);
        return;
    }
    const uint4 bits = floats_to_bits(sum, op->saturate);
#endif
    STORE_FIRST(op->n - column, uint, to, bits);
}

static inline record next_of(record op) {
    const ulong distance = ((__global const task_link *)op)[-1].next;
    return distance ? (record)((__global const uchar *)op + distance) : 0;
}

/* Whether storing a record's result and loading it again would change no sum, but for the bits of a NaN. */
static inline bool stays_exact(record op) {
    return op->c_type == ASCSIM_FLOAT && !op->saturate;
}

#define FOR_EACH_SUM(i, j)                                                                                   \
    UNROLLED (int i = 0; i < 8; i++)                                                                         \
        UNROLLED (int j = 0; j < 2; j++)
#define ROW(i) (top + 4 * down + i % 4 + i / 4 * (ROWS / 2))
#define COLUMN(j) (left + 4 * across + j * (COLUMNS / 2))

ROUTINE {
    __local number4 a_panel[DEPTH][ROWS / 4], b_panel[DEPTH][COLUMNS / 4];
    const record head = THIS_TASK;
    const uint lane = get_local_id(0), across = lane % (COLUMNS / 8), down = lane / (COLUMNS / 8);
    const uint wide = (head->n - 1) / COLUMNS + 1, high = (head->m - 1) / ROWS + 1;
    for (uint tile = THIS_SLICE; tile < wide * high; tile += slices) {
        const uint top = tile / wide * ROWS, left = tile % wide * COLUMNS;
        number4 sums[8][2];
        bool held = false;
        for (record op = head, next; op; op = next) {
            if (!held)
                FOR_EACH_SUM (i, j)
                    sums[i][j] = BITS == 8 ? 0 : start_of(memory, op, ROW(i), COLUMN(j));
            feed a = feed_of(memory + op->head.address[MMAD_A], op->a, op->a_type, top + lane % ROWS, op->m);
            feed b =
                feed_of(memory + op->head.address[MMAD_B], op->b, op->b_type, left + lane % COLUMNS, op->n);
            const uint k = op->k;
            fetch(&a, ROWS, 0, k);
            fetch(&b, COLUMNS, 0, k);
            for (uint depth = 0; depth < k; depth += DEPTH) {
                barrier(CLK_LOCAL_MEM_FENCE);
                lay(&a, op, (__local number *)a_panel, ROWS, k - depth, PAST_A);
                lay(&b, op, (__local number *)b_panel, COLUMNS, k - depth, 0);
                barrier(CLK_LOCAL_MEM_FENCE);
                fetch(&a, ROWS, depth + DEPTH, k);
                fetch(&b, COLUMNS, depth + DEPTH, k);
                UNROLLED (int d = 0; d < DEPTH; d++) {
                    const number4 rows[2] = {a_panel[d][down], a_panel[d][down + ROWS / 8]};
                    const number4 columns[2] = {b_panel[d][across], b_panel[d][across + COLUMNS / 8]};
                    FOR_EACH_SUM (i, j)
                        sums[i][j] = multiply_add(((const number *)rows)[i], columns[j], sums[i][j]);
                }
            }
            next = next_of(op);
            held = next && stays_exact(op);
            if (!held)
                FOR_EACH_SUM (i, j)
                    finish(memory, op, ROW(i), COLUMN(j), sums[i][j]);
        }
    }
}
