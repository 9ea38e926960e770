/* Reductions and rearrangements of 8 KiB, call to return: beside Add on the same bytes or, for gathers and
 * sorts, beside a plain C loop. A result is right if the plain definition gives the same bytes. */
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    BYTES = 8192,
    REPEATS = BYTES / 256,
    AREA = 4 * BYTES
};

typedef struct work {
    const struct row *row;
    ascsim_tensor dst, src, table, scratch;
    uint32_t size, count; /* of an element, and the elements in BYTES */
    bool timed;
    double seconds, add_seconds;
    uint8_t *global; /* the source, the table and the result, each of AREA bytes */
} work;

typedef enum table_kind {
    ANY_BITS,
    ELEMENT_OFFSETS,
    BLOCK_OFFSETS,
    SORTED_PAIRS
} table_kind;

typedef struct row {
    const char *name, *product;
    ascsim_dtype dtype;
    void (*run)(const work *w);
    int variant;
    table_kind table;
    bench_work *ceiling; /* NULL for Add */
} row;

#define AT ASCSIM_HERE
#define ALL ASCSIM_COUNT(w->count)

/* A ragged mask, over every other block. */
#define RAGGED(dst_stride)                                                                                   \
    (&(ascsim_walk){ASCSIM_WALK_FIRST, {256 / w->size - 5}, REPEATS, {{1, dst_stride}, {2, 16}}})

static void pairs(const work *w) {
    ascsim_reduce_pairs(AT, ASCSIM_REDUCE_SUM, w->dst, w->src, ALL);
}

static void blocks(const work *w) {
    ascsim_reduce_blocks(AT, w->row->variant, w->dst, w->src, ALL);
}

static void ragged_blocks(const work *w) {
    ascsim_reduce_blocks(AT, w->row->variant, w->dst, w->src, RAGGED(1));
}

static void repeats(const work *w) {
    ascsim_reduce_repeats(AT, w->row->variant, w->dst, w->src, ALL, ASCSIM_ONLY_VALUE);
}

static void ragged_repeats(const work *w) {
    ascsim_reduce_repeats(AT, w->row->variant, w->dst, w->src, RAGGED(1), ASCSIM_ONLY_VALUE);
}

static void indexed_repeats(const work *w) {
    ascsim_reduce_repeats(AT, w->row->variant, w->dst, w->src, ALL, ASCSIM_VALUE_INDEX);
}

static void everything(const work *w) {
    ascsim_reduce_all(AT, w->row->variant, w->dst, w->src, w->scratch, ASCSIM_COUNT(w->count - 3), true);
}

static void broadcast(const work *w) {
    ascsim_broadcast_blocks(AT, w->dst, w->src, REPEATS, (ascsim_strides){1, 8}, true);
}

static void copy(const work *w) {
    ascsim_masked_copy(AT, w->dst, w->src, RAGGED(8));
}

static void padding(const work *w) {
    ascsim_vector_padding(AT, w->dst, w->src, ASCSIM_PAD_REFLECT, true, ALL);
}

static void interleave(const work *w) {
    (w->row->variant ? ascsim_deinterleave : ascsim_interleave)(AT, w->dst, ascsim_tensor_skip(w->dst, BYTES),
                                                                w->src, ascsim_tensor_skip(w->src, BYTES),
                                                                w->count / 2);
}

static void gather_mask(const work *w) {
    ascsim_gather_mask_params params = {.repeats = REPEATS, .src_strides = {1, 8}, .pattern_stride = 1};
    if (w->row->variant)
        ascsim_gather_mask_builtin(AT, w->dst, w->src, w->row->variant, params);
    else
        ascsim_gather_mask(AT, w->dst, w->src, w->table, params);
}

static void gather(const work *w) {
    (w->row->variant ? ascsim_scatter : ascsim_gather)(AT, w->dst, w->src, w->table, 0, ALL);
}

static void gather_blocks(const work *w) {
    ascsim_gather_blocks(AT, w->dst, w->src, w->table, REPEATS, (ascsim_strides){1, 8});
}

static void squares(const work *w) {
    for (int64_t at = 0; at < BYTES; at += 512)
        ascsim_transpose(AT, ascsim_tensor_skip(w->dst, at), ascsim_tensor_skip(w->src, at));
}

static void channels_last(const work *w) {
    uint64_t dst[16], src[16];
    for (uint64_t i = 0; i < 16; i++) {
        dst[i] = (uintptr_t)w->dst.data + 32 * i;
        src[i] = (uintptr_t)w->src.data + 512 * i;
    }
    ascsim_transpose_addresses(AT, w->row->dtype, dst, src, (ascsim_rows_params){false, false, 16, 16, 1});
    if (w->size == 1)
        ascsim_transpose_addresses(AT, w->row->dtype, dst, src, (ascsim_rows_params){true, true, 16, 16, 1});
}

static void layout(const work *w) {
    ascsim_transpose_layout(AT, w->dst, w->src, w->scratch,
                            (ascsim_transpose_params){1, 16, 16, 32 / w->size, w->row->variant});
}

static void field(const work *w) {
    (w->row->variant ? ascsim_proposal_extract : ascsim_proposal_concat)(AT, w->dst, w->src, w->count / 128,
                                                                         4);
}

static void sort_pairs(const work *w) {
    ascsim_sort_pairs(AT, w->dst, w->src, w->table, BYTES / 4 / 32);
}

static void sort_proposals(const work *w) {
    ascsim_sort_proposals(AT, w->dst, w->src, w->count / 128);
}

/* Proposals of float take the same table, of which they see every fourth score. */
static void merge(const work *w) {
    bool proposals = w->row->variant == 2;
    ascsim_merge_params params = {.stop_when_exhausted = w->row->variant == 1, .valid = 15, .repeats = 1};
    for (int list = 0; list < 4; list++) {
        params.lists[list] = ascsim_tensor_as(ascsim_tensor_skip(w->table, list * BYTES / 4), ASCSIM_FLOAT);
        params.lengths[list] = BYTES / 4 / (proposals ? 32 : 8);
    }
    (proposals ? ascsim_merge_proposals : ascsim_merge_pairs)(AT, w->dst, &params);
}

static struct {
    float source[BYTES / 4], result[BYTES / 4];
    uint32_t places[BYTES / 4];
} host;

static void take_loop(void *context) {
    for (uint32_t i = 0; i < ((work *)context)->count; i++)
        ((volatile float *)host.result)[i % (BYTES / 4)] = host.source[host.places[i % (BYTES / 4)]];
}

static int falling(const void *a, const void *b) {
    return (*(const float *)a < *(const float *)b) - (*(const float *)a > *(const float *)b);
}

static void qsort_loop(void *context) {
    const work *w = context;
    size_t count = w->row->run == sort_pairs                     ? BYTES / 4
                   : w->row->run == merge && w->row->variant < 2 ? BYTES / 8
                                                                 : BYTES / 32;
    size_t group = w->row->run == merge ? count : w->row->run == sort_pairs ? 32 : 16;
    memcpy(host.result, host.source, count * sizeof(float));
    for (size_t first = 0; first < count; first += group)
        qsort(host.result + first, group, sizeof(float), falling);
}

#define A2 "atlas-a2"
#define A950 "ascend-950"
#define INFER "atlas-infer-aicore"
#define HALF_AND_FLOAT(name, product, ...)                                                                   \
    {name, product, ASCSIM_HALF, __VA_ARGS__}, {                                                             \
        name, product, ASCSIM_FLOAT, __VA_ARGS__                                                             \
    }

static const row rows[] = {
    HALF_AND_FLOAT("ReducePairElem", A2, pairs),
    HALF_AND_FLOAT("ReduceDataBlock sum", A2, blocks, ASCSIM_REDUCE_SUM),
    HALF_AND_FLOAT("ReduceDataBlock max", A2, blocks, ASCSIM_REDUCE_MAX),
    HALF_AND_FLOAT("ReduceDataBlock max, ragged and strided", A2, ragged_blocks, ASCSIM_REDUCE_MAX),
    HALF_AND_FLOAT("ReduceRepeat sum", A2, repeats, ASCSIM_REDUCE_SUM),
    HALF_AND_FLOAT("ReduceRepeat sum, ragged and strided", A2, ragged_repeats, ASCSIM_REDUCE_SUM),
    HALF_AND_FLOAT("ReduceRepeat max", A2, repeats, ASCSIM_REDUCE_MAX),
    HALF_AND_FLOAT("ReduceRepeat min with index", A2, indexed_repeats, ASCSIM_REDUCE_MIN),
    {"ReduceRepeat sum, saturating", INFER, ASCSIM_HALF, repeats, ASCSIM_REDUCE_SUM},
    {"ReduceRepeat sum", A950, ASCSIM_INT32, repeats, ASCSIM_REDUCE_SUM},
    HALF_AND_FLOAT("ReduceSum", A2, everything, ASCSIM_REDUCE_SUM),
    HALF_AND_FLOAT("ReduceMax with index", A2, everything, ASCSIM_REDUCE_MAX),
    {"ReduceMin with index", A950, ASCSIM_INT16, everything, ASCSIM_REDUCE_MIN},
    {"ReduceMax with index", A950, ASCSIM_INT64, everything, ASCSIM_REDUCE_MAX},
    HALF_AND_FLOAT("Brcb", A2, broadcast),
    HALF_AND_FLOAT("Copy, ragged and strided", A2, copy),
    HALF_AND_FLOAT("VectorPadding", INFER, padding),
    HALF_AND_FLOAT("Interleave", A950, interleave),
    HALF_AND_FLOAT("DeInterleave", A950, interleave, 1),
    HALF_AND_FLOAT("GatherMask, one in two", A2, gather_mask, 2),
    HALF_AND_FLOAT("GatherMask, one in four", A2, gather_mask, 3),
    {"GatherMask by pattern", A2, ASCSIM_FLOAT, gather_mask, 0, ANY_BITS, take_loop},
    HALF_AND_FLOAT("Gather", A2, gather, 0, ELEMENT_OFFSETS, take_loop),
    HALF_AND_FLOAT("Scatter", A950, gather, 1, ELEMENT_OFFSETS, take_loop),
    {"Gatherb", A950, ASCSIM_FLOAT, gather_blocks, 0, BLOCK_OFFSETS},
    {"Transpose, 16 calls", A2, ASCSIM_HALF, squares},
    HALF_AND_FLOAT("Transpose NCHW to NHWC", A2, layout, ASCSIM_TRANSPOSE_NCHW_TO_NHWC),
    HALF_AND_FLOAT("TransDataTo5HD", A2, channels_last),
    {"TransDataTo5HD, both halves", A950, ASCSIM_INT8, channels_last},
    HALF_AND_FLOAT("ProposalConcat", INFER, field),
    HALF_AND_FLOAT("ProposalExtract", INFER, field, 1),
    HALF_AND_FLOAT("Sort32 of 2048", A2, sort_pairs, 0, ANY_BITS, qsort_loop),
    {"RpSort16 of 256", INFER, ASCSIM_FLOAT, sort_proposals, 0, ANY_BITS, qsort_loop},
    {"MrgSort of 1024", A2, ASCSIM_FLOAT, merge, 0, SORTED_PAIRS, qsort_loop},
    {"MrgSort of 1024, until a list ends", A2, ASCSIM_FLOAT, merge, 1, SORTED_PAIRS, qsort_loop},
    {"MrgSort4 of 256", INFER, ASCSIM_FLOAT, merge, 2, SORTED_PAIRS, qsort_loop},
};

static void run_row(void *context) {
    ((work *)context)->row->run(context);
}

static void run_add(void *context) {
    const work *w = context;
    ascsim_binary(AT, ASCSIM_ADD, ascsim_tensor_as(w->scratch, w->row->dtype), w->src,
                  ascsim_tensor_skip(w->src, BYTES), ALL);
}

static void kernel(void *argument) {
    work *w = argument;
    ascsim_tensor *areas[] = {&w->src, &w->table, &w->dst, &w->scratch};
    for (int64_t i = 0; i < 4; i++) {
        ascsim_dtype dtype = areas[i] == &w->table ? ASCSIM_UINT32 : w->row->dtype;
        *areas[i] = ascsim_local_tensor(AT, ASCSIM_UB, i * AREA, dtype, AREA * 8 / ascsim_dtype_bits(dtype));
        if (i < 3)
            ascsim_data_copy(AT, *areas[i], ascsim_global_tensor(w->global + i * AREA, dtype),
                             AREA * 8 / ascsim_dtype_bits(dtype));
    }
    if (w->timed) {
        w->seconds = bench_best(run_row, w);
        w->add_seconds = w->row->ceiling ? 0 : bench_best(run_add, w);
    }
    run_row(w);
    ascsim_data_copy(AT, ascsim_global_tensor(w->global + 2 * AREA, w->row->dtype), w->dst, AREA / w->size);
}

static void fill_table(uint32_t *table, const work *w) {
    table_kind kind = w->row->table;
    uint32_t unit = kind == BLOCK_OFFSETS ? 32 : w->size;
    bench_fill(table, ASCSIM_FLOAT, AREA / 4, 2);
    for (uint32_t i = 0; (kind == ELEMENT_OFFSETS || kind == BLOCK_OFFSETS) && i < BYTES / unit; i++)
        table[i] = i * 725 * unit % BYTES;
    for (size_t list = 0; kind == SORTED_PAIRS && list < 4; list++)
        qsort(table + list * BYTES / 16, BYTES / 32, 8, falling);
}

/* Runs the row on a device, and closes it. */
static bool run_on(ascsim_device *device, work *w, uint8_t *result) {
    static uint32_t input[3][AREA / 4];
    bench_fill(input[0], w->row->dtype, AREA / w->size, 1);
    fill_table(input[1], w);
    w->global = device ? ascsim_malloc(AT, device, sizeof input) : NULL;
    bool ran = w->global && ascsim_upload(AT, device, w->global, input, sizeof input) &&
               ascsim_launch(AT, device, &(ascsim_kernel){w->row->name, kernel}, 1, w) &&
               ascsim_download(AT, device, result, w->global + 2 * AREA, AREA);
    ascsim_device_close(device);
    return ran;
}

BENCH_SUITE(reorder) {
    bench_fill(host.source, ASCSIM_FLOAT, BYTES / 4, 1);
    for (uint32_t i = 0; i < BYTES / 4; i++)
        host.places[i] = i * 725 % (BYTES / 4);
    for (const row *r = rows; r < rows + sizeof rows / sizeof *rows; r++) {
        static uint8_t result[AREA], expected[AREA];
        work w = {r, .size = ascsim_dtype_bits(r->dtype) / 8};
        w.count = BYTES / w.size;
        ascsim_options plain = {.product = r->product, .backend = "cpu", .simd = "plain", .checks = "off"};
        bool right = run_on(ascsim_device_open(&plain, NULL), &w, expected);
        w.timed = true;
        right &=
            run_on(bench_device(r->product, NULL, false), &w, result) && memcmp(result, expected, AREA) == 0;
        char name[96];
        snprintf(name, sizeof name, "%s, %s", r->name, ascsim_dtype_name(r->dtype));
        if (r->ceiling)
            bench_row(name, w.seconds, r->ceiling == qsort_loop ? "qsort" : "C gather loop",
                      bench_best(r->ceiling, &w), 0, right);
        else
            bench_row(name, w.seconds, "Add", w.add_seconds, 0.25, right);
    }
}
