/* The plain form of the matrix product, for inputs of BITS bits: 8-bit integers, half, bfloat16 or float.
 *
 * A work-group takes a tile of C through a whole chain of records, DEPTH places of k at a time. Each
 * work-item holds 8 x 8 sums, as four blocks of 4 x 4, so every sum still grows in k order. */
#include "backend/opencl/kernels/floats.h"
#include "backend/opencl/kernels/task.h"

#define DEPTH 16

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

/* One row of A or column of B. Lines past the matrix repeat its last one, and their sums are dropped. */
typedef struct matrix_line {
    __global const uchar *start;
    uint piece_stride;
} matrix_line;

static inline matrix_line line_of(__global const uchar *matrix, mmad_lines lines, uint line, uint count) {
    return (matrix_line){matrix + mmad_offset(lines, 32, min(line, count - 1), 0), lines.piece_stride};
}

static inline packed fetch(matrix_line line, uint depth, uint k) {
    const uint byte = depth * (BITS / 8);
    return depth < k ? *(__global const packed *)(line.start + byte / 32 * line.piece_stride + byte % 32)
                     : (packed)0;
}

/* Puts 8 elements down a column of a panel, of which the first `valid` are within k. */
static inline void lay(__local number *column, uint width, number8 values, int valid, number past) {
    if (valid < 8)
        values = select((number8)past, values, (int8)(0, 1, 2, 3, 4, 5, 6, 7) < valid);
    UNROLLED (int i = 0; i < 8; i++)
        column[i * width] = ((number *)&values)[i];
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
#define ROW(i) (top + 4 * down + i % 4 + i / 4 * (PRODUCT_ROWS / 2))
#define COLUMN(j) (left + 4 * across + j * (PRODUCT_COLUMNS / 2))

ROUTINE {
    __local number4 a_panel[DEPTH][PRODUCT_ROWS / 4], b_panel[DEPTH][PRODUCT_COLUMNS / 4];
    const record head = THIS_TASK;
    const uint lane = get_local_id(0), across = lane % 8, down = lane / 8;
    const uint b_line = lane % PRODUCT_COLUMNS, b_depth = lane / PRODUCT_COLUMNS * 8;
    const uint wide = (head->n - 1) / PRODUCT_COLUMNS + 1, high = (head->m - 1) / PRODUCT_ROWS + 1;
    for (uint tile = THIS_SLICE; tile < wide * high; tile += slices) {
        const uint top = tile / wide * PRODUCT_ROWS, left = tile % wide * PRODUCT_COLUMNS;
        number4 sums[8][2];
        bool held = false;
        for (record op = head, next; op; op = next) {
            if (!held)
                FOR_EACH_SUM (i, j)
                    sums[i][j] = BITS == 8 ? 0 : start_of(memory, op, ROW(i), COLUMN(j));
            const matrix_line a = line_of(memory + op->head.address[MMAD_A], op->a, top + lane, op->m);
            const matrix_line b = line_of(memory + op->head.address[MMAD_B], op->b, left + b_line, op->n);
            const uint k = op->k, a_type = op->a_type, b_type = op->b_type;
            packed a_low = fetch(a, 0, k), a_high = fetch(a, 8, k), b_part = fetch(b, b_depth, k);
            for (uint depth = 0; depth < k; depth += DEPTH) {
                const int valid = k - depth;
                barrier(CLK_LOCAL_MEM_FENCE);
                lay((__local number *)a_panel[0] + lane, PRODUCT_ROWS, unpack(op, a_type, a_low), valid,
                    PAST_A);
                lay((__local number *)a_panel[8] + lane, PRODUCT_ROWS, unpack(op, a_type, a_high), valid - 8,
                    PAST_A);
                lay((__local number *)b_panel[b_depth] + b_line, PRODUCT_COLUMNS, unpack(op, b_type, b_part),
                    valid - (int)b_depth, 0);
                barrier(CLK_LOCAL_MEM_FENCE);
                a_low = fetch(a, depth + DEPTH, k);
                a_high = fetch(a, depth + DEPTH + 8, k);
                b_part = fetch(b, depth + DEPTH + b_depth, k);
                UNROLLED (int d = 0; d < DEPTH; d++) {
                    const number4 rows[2] = {a_panel[d][down], a_panel[d][down + PRODUCT_ROWS / 8]};
                    const number4 columns[2] = {b_panel[d][across], b_panel[d][across + PRODUCT_COLUMNS / 8]};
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
