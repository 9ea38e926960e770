/* Mmad: A is packed once, B a panel at a time, and one microkernel keeps a tile of C in registers over the
 * whole of k, so that each element's chain runs in the defined order. */
#include "backend/cpu/simd/mmad_pack.h"

#include <float.h>
#include <omp.h>

enum {
    TILE_ROWS = LANES == 16 ? 8 : 6,
    TILE_VECTORS = PANEL / LANES,
    GROUP_VECTORS = 16 / LANES,
    ROW_BYTES = 16 * sizeof(float),
    /* About ten microseconds of multiplications. */
    WORK_FOR_A_THREAD = 1 << 19
};

#define SLOWEST_SECONDS_A_PRODUCT 1e-10

/* Adds to each lane the products of its two pairs of int16. On NEON a product must fit in 16 bits. */
#if defined(__AVX512F__)
#define add_pair_products(sum, a, b) ((sum) + (vint32)_mm512_madd_epi16((__m512i)(a), (__m512i)(b)))
#elif defined(__AVX2__)
#define add_pair_products(sum, a, b) ((sum) + (vint32)_mm256_madd_epi16((__m256i)(a), (__m256i)(b)))
#else
#define add_pair_products(sum, a, b)                                                                         \
    ((vint32)vpadalq_s16((int32x4_t)(sum), vmulq_s16((int16x8_t)(a), (int16x8_t)(b))))
#endif

/* 32-bit elements in groups of 16 columns. Strides are in bytes. */
typedef struct grid {
    uint8_t *data;
    size_t row, group;
} grid;

typedef struct product {
    const uop_mmad *op;
    factor a, b;
    uint8_t *c, *bias;
    const slot *packed_a;
    size_t pitch, depth; /* of packed A, and of k, in slots */
    bool integer;
} product;

/* All rows of C, for one panel of B. */
typedef struct strip {
    const product *p;
    const slot *panel;
    grid start, result;
} strip;

ALWAYS_INLINE vint32 *vector_at(grid g, size_t row, size_t vector) {
    return (vint32 *)(g.data + row * g.row + vector / GROUP_VECTORS * g.group) + vector % GROUP_VECTORS;
}

/* `flip` is the sign bit for an unsigned start, and otherwise 0. */
ALWAYS_INLINE vint32 add_saturating(vint32 start, vint32 sum, int32_t flip) {
    start ^= flip;
    vint32 total = (vint32)((vuint32)start + (vuint32)sum);
    return pick_int(((start ^ total) & (sum ^ total)) >> 31, (start >> 31) ^ INT32_MAX, total) ^ flip;
}

static __attribute__((noinline)) void settle_tile(const strip *s, size_t first, size_t rows, size_t vectors) {
    for (size_t row = first; row < first + rows; row++) {
        for (size_t v = 0; v < vectors; v++) {
            vint32 *at = vector_at(s->result, row, v);
            *at = (vint32)settled((vfloat)*at, s->p->op->saturate, FLT_MAX);
        }
    }
}

#define FOR_EACH_SUM(r, v)                                                                                   \
    FOR_EACH_UNROLLED (r, rows)                                                                              \
        FOR_EACH_UNROLLED (v, vectors)

/* Keeps the compiler from reordering the steps of a tile, which would spill its sums. */
#if defined(__AVX2__)
#define KEEP_IN_REGISTER(value) __asm__ volatile("" : "+v"(value))
#else
#define KEEP_IN_REGISTER(value) __asm__ volatile("" : "+w"(value))
#endif

ALWAYS_INLINE void multiply_floats(const strip *s, size_t first, size_t rows, size_t vectors) {
    const size_t pitch = s->p->pitch;
    const slot *a = s->p->packed_a + first * pitch, *b = s->panel, *end = a + s->p->depth;
    const grid start = s->start, result = {s->result.data + first * ROW_BYTES, ROW_BYTES, s->result.group};
    vfloat sums[TILE_ROWS][TILE_VECTORS], total = {0};
    FOR_EACH_SUM (r, v)
        sums[r][v] = *(const vfloat *)vector_at(start, first + r, v);
#pragma GCC unroll 2
    for (; a != end; a++, b += PANEL) {
        FOR_EACH_SUM (r, v) {
            sums[r][v] = vector_fma(splat(bits_float(a[r * pitch])), ((const vfloat *)b)[v], sums[r][v]);
            KEEP_IN_REGISTER(sums[r][v]);
        }
    }
    FOR_EACH_SUM (r, v) {
        *(vfloat *)vector_at(result, r, v) = sums[r][v];
        total += sums[r][v];
    }
    /* If any sum is infinite or NaN, so is the total. */
    if (UNLIKELY(any_lane(((vint32)total & 0x7F800000) == 0x7F800000)))
        settle_tile(s, first, rows, vectors);
}

ALWAYS_INLINE void multiply_integers(const strip *s, size_t first, size_t rows, size_t vectors) {
    const size_t pitch = s->p->pitch;
    const slot *a = s->p->packed_a + first * pitch, *b = s->panel, *end = a + s->p->depth;
    const grid start = s->start, result = {s->result.data + first * ROW_BYTES, ROW_BYTES, s->result.group};
    vint32 sums[TILE_ROWS][TILE_VECTORS];
    FOR_EACH_SUM (r, v)
        sums[r][v] = (vint32){0};
#pragma GCC unroll 2
    for (; a != end; a++, b += PANEL) {
        FOR_EACH_SUM (r, v) {
            sums[r][v] =
                add_pair_products(sums[r][v], splat(bits_float(a[r * pitch])), ((const vint32 *)b)[v]);
            KEEP_IN_REGISTER(sums[r][v]);
        }
    }
    if (s->p->op->start != MMAD_FROM_ZERO) {
        int32_t flip = s->p->op->c_type == ASCSIM_UINT32 ? INT32_MIN : 0;
        FOR_EACH_SUM (r, v)
            sums[r][v] = add_saturating(*vector_at(start, first + r, v), sums[r][v], flip);
    }
    FOR_EACH_SUM (r, v)
        *vector_at(result, r, v) = sums[r][v];
}

/* A few rows on their own would leave the multipliers waiting, so the last two tiles share what is left. */
static size_t next_tile_rows(size_t left) {
    return left <= TILE_ROWS ? left : left >= TILE_ROWS + 4 ? TILE_ROWS : (left + 1) / 2;
}

ALWAYS_INLINE void multiply_tiles(const strip *s, size_t vectors, bool integer) {
    for (size_t row = 0, rows, m = s->p->op->m; row < m; row += rows) {
        rows = next_tile_rows(m - row);
        FOR_EACH_UNROLLED (fewer, TILE_ROWS) {
            if (rows == TILE_ROWS - fewer && integer)
                multiply_integers(s, row, TILE_ROWS - fewer, vectors);
            else if (rows == TILE_ROWS - fewer)
                multiply_floats(s, row, TILE_ROWS - fewer, vectors);
        }
    }
}

static void multiply_strip(const strip *s, uint32_t columns) {
    if (PANEL > 16 && columns <= 16 && s->p->integer)
        multiply_tiles(s, GROUP_VECTORS, true);
    else if (PANEL > 16 && columns <= 16)
        multiply_tiles(s, GROUP_VECTORS, false);
    else if (s->p->integer)
        multiply_tiles(s, TILE_VECTORS, true);
    else
        multiply_tiles(s, TILE_VECTORS, false);
}

/* Half sums and ragged columns go through a copy in whole groups of 32-bit elements. */
static void load_halves(grid staged, grid from, size_t rows, uint32_t columns) {
    for (uint32_t group = 0; group * 16 < columns; group++) {
        for (size_t row = 0; row < rows; row++) {
            const uint8_t *src = from.data + group * from.group + row * from.row;
            vfloat *dst = (vfloat *)vector_at(staged, row, group * GROUP_VECTORS);
            FOR_EACH_UNROLLED (v, GROUP_VECTORS)
                dst[v] = floats_from_halves(((const vuint16 *)src)[v]);
        }
    }
}

static void store_staged(grid to, grid staged, size_t rows, uint32_t columns, bool halves, bool saturate) {
    for (uint32_t group = 0; group * 16 < columns; group++) {
        size_t width = MIN(columns - group * 16, 16);
        for (size_t row = 0; row < rows; row++) {
            uint8_t *dst = to.data + group * to.group + row * to.row;
            const vfloat *src = (const vfloat *)vector_at(staged, row, group * GROUP_VECTORS);
            if (!halves) {
                memcpy(dst, src, width * sizeof(float));
                continue;
            }
            vuint16 ragged[GROUP_VECTORS], *out = width == 16 ? (vuint16 *)dst : ragged;
            FOR_EACH_UNROLLED (v, GROUP_VECTORS)
                out[v] = halves_from_floats(saturate ? within(src[v], -LARGEST_HALF, LARGEST_HALF) : src[v]);
            if (width < 16)
                memcpy(dst, ragged, width * sizeof(uint16_t));
        }
    }
}

static size_t panel_slots(const product *p) {
    return (size_t)p->b.pieces * p->b.piece_slots * PANEL;
}

/* `own` has room for a panel and a staged strip. */
static void multiply_panel(const product *p, slot *own, uint32_t first) {
    static const _Alignas(64) uint8_t zeros[ROW_BYTES];
    const uop_mmad *op = p->op;
    uint32_t columns = MIN(op->n - first, PANEL);
    for (uint32_t column = 0; column < columns; column += 16)
        SIMD(mmad_pack_columns)(own + column, &p->b, first + column);
    bool halves = op->c_type == ASCSIM_HALF;
    size_t size = halves ? 2 : 4;
    grid c = {p->c + (size_t)first / 16 * op->c_stride, 16 * size, op->c_stride};
    grid start = op->start == MMAD_FROM_C      ? c
                 : op->start == MMAD_FROM_BIAS ? (grid){p->bias + first * size, 0, 16 * size}
                                               : (grid){(uint8_t *)zeros, 0, 0};
    if (!halves && columns % 16 == 0) {
        multiply_strip(&(strip){p, own, start, c}, columns);
        return;
    }
    grid staged = {(uint8_t *)(own + panel_slots(p)), ROW_BYTES, op->m * ROW_BYTES};
    if (halves && op->start != MMAD_FROM_ZERO) {
        load_halves(staged, start, op->m, columns);
        start = staged;
    }
    multiply_strip(&(strip){p, own, start, staged}, columns);
    store_staged(c, staged, op->m, columns, halves, op->saturate);
}

static void pack_group(const product *p, slot *packed, uint32_t first) {
    SIMD(mmad_pack_rows)(packed + first * p->pitch, p->pitch, &p->a, first, MIN(p->op->m - first, 16));
}

/* On a busy machine a team can wait milliseconds for one of its threads. After such a wait, this thread works
 * alone until this time. */
static _Thread_local double alone_until;

static uint64_t work_of(const uop_mmad *op) {
    return (uint64_t)op->m * op->n * op->k;
}

/* Inside a parallel region, the other threads are running other cores. */
static int useful_threads(const uop_mmad *op) {
    uint64_t shares = MIN(work_of(op) / WORK_FOR_A_THREAD, ceil_div(op->n, PANEL));
    if (shares < 2 || omp_in_parallel() || omp_get_wtime() < alone_until)
        return 1;
    return (int)MIN(shares, (uint64_t)omp_get_max_threads());
}

/* `packed` has room for A, and then `own` slots for each thread. */
static void multiply_in_team(const product *p, slot *packed, size_t own, int threads) {
    const uop_mmad *op = p->op;
    double began = omp_get_wtime();
#pragma omp parallel num_threads(threads)
    {
#pragma omp for schedule(static)
        for (uint32_t row = 0; row < op->m; row += 16)
            pack_group(p, packed, row);
#pragma omp for schedule(static) nowait
        for (uint32_t column = 0; column < op->n; column += PANEL)
            multiply_panel(p, packed + p->pitch * op->m + own * omp_get_thread_num(), column);
    }
    double ended = omp_get_wtime(), lost = ended - began - (double)work_of(op) * SLOWEST_SECONDS_A_PRODUCT;
    if (lost > 0)
        alone_until = ended + 20 * lost;
}

FAST_PATH(mmad) {
    const uop_mmad *op = (const uop_mmad *)head;
    product p = {.op = op,
                 .a = SIMD(mmad_factor_of)(memory, op, true),
                 .b = SIMD(mmad_factor_of)(memory, op, false),
                 .c = memory + head->address[MMAD_C],
                 .bias = memory + head->address[MMAD_BIAS],
                 .integer = ascsim_dtype_is_integer((ascsim_dtype)op->c_type)};
    bool wide_products =
        op->form == MMAD_SPARSE || (op->a_type == ASCSIM_UINT8 && op->b_type == ASCSIM_UINT8);
    if ((LANES == 4 && wide_products) || (op->form == MMAD_SCALED && !p.a.values))
        return false;
    p.depth = p.integer ? (op->k + 1) / 2 : op->k;
    /* An odd number of cache lines keeps the rows of a tile in different sets. */
    p.pitch = round_up((size_t)p.a.pieces * p.a.piece_slots, 16) | 16;
    int threads = useful_threads(op);
    size_t shared = p.pitch * op->m, own = panel_slots(&p) + (size_t)op->m * PANEL;
    slot *scratch = SIMD(mmad_scratch)(shared + own * threads);
    p.packed_a = scratch;
    if (threads > 1) {
        multiply_in_team(&p, scratch, own, threads);
        return true;
    }
    for (uint32_t row = 0; row < op->m; row += 16)
        pack_group(&p, scratch, row);
    for (uint32_t column = 0; column < op->n; column += PANEL)
        multiply_panel(&p, scratch + shared, column);
    return true;
}
