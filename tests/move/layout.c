#include "harness.h"

static void nd_to_nz(ascsim_tensor dst, ascsim_tensor src, const void *layout) {
    ascsim_nd_to_nz(HERE, dst, src, layout);
}

static void dn_to_nz(ascsim_tensor dst, ascsim_tensor src, const void *layout) {
    ascsim_dn_to_nz(HERE, dst, src, layout);
}

static void expect_nz(move_case *t, const ascsim_nd2nz *p, const uint8_t *source, bool transposed) {
    size_t c0 = p->small_c0 ? 4 : 32 / t->size;
    for (size_t m = 0; m < p->matrices; m++) {
        uint8_t *matrix = t->expected + m * p->dst_matrix_stride * t->size;
        if (p->small_c0)
            memset(matrix, 0, (p->rows * c0 * t->size + 31) / 32 * 32);
        for (size_t n = 0; n < p->rows; n++)
            for (size_t d = 0; d < (p->columns + c0 - 1) / c0 * c0; d++) {
                size_t from =
                    m * p->src_matrix_stride + (transposed ? d * p->src_stride + n : n * p->src_stride + d);
                size_t to = p->small_c0
                                ? n * c0 + d
                                : (d / c0 * p->dst_block_stride + n * p->dst_row_stride) * c0 + d % c0;
                for (size_t byte = 0; byte < t->size; byte++)
                    matrix[to * t->size + byte] = d < p->columns ? source[from * t->size + byte] : 0;
            }
    }
}

static ascsim_nd2nz pick_nz(move_case *t, bool transposed, bool small_c0) {
    ascsim_nd2nz p = {t->from == ASCSIM_UB ? 1 : pick(t, 1, 2), pick(t, 1, 20),
                      pick(t, 1, small_c0 ? 4 : 130 / (int64_t)t->size), .small_c0 = small_c0};
    p.src_stride = (transposed ? p.rows : p.columns) + pick(t, 0, 3);
    p.src_matrix_stride = pick(t, 0, 700);
    p.dst_row_stride = pick(t, 1, 2);
    p.dst_block_stride = p.rows * p.dst_row_stride + pick(t, 0, 3);
    p.dst_matrix_stride = 5 * p.dst_block_stride * 32 / (uint32_t)t->size;
    return p;
}

static void check_to_nz(move_case *t, int round) {
    bool transposed = round % 4 == 3;
    move_prepare(t, round % 4 == 2 ? ASCSIM_UB : ASCSIM_GM, round % 4 ? ASCSIM_L1 : ASCSIM_UB, pick_type(t));
    ascsim_nd2nz p = pick_nz(t, transposed, round % 2 && !pick(t, 0, 3));
    expect_nz(t, &p, t->source, transposed);
    move_check(t, transposed ? dn_to_nz : nd_to_nz, &p);
}

typedef struct unaligned_nz {
    ascsim_byte_bursts bursts;
    ascsim_nd2nz layout;
} unaligned_nz;

static void unaligned_to_nz(ascsim_tensor dst, ascsim_tensor src, const void *parameters) {
    const unaligned_nz *p = parameters;
    ascsim_copy_unaligned_nd2nz(HERE, dst, src, p->bursts, &p->layout);
}

static void check_unaligned_to_nz(move_case *t) {
    move_prepare(t, ASCSIM_UB, ASCSIM_L1, pick_type(t));
    unaligned_nz p = {.layout = pick_nz(t, false, false)};
    uint32_t row = p.layout.columns * (uint32_t)t->size, pitch = (uint32_t)(p.layout.src_stride * t->size);
    p.bursts = pick(t, 0, 1)
                   ? (ascsim_byte_bursts){p.layout.rows, row, pick(t, 0, 2), pitch - row, false, false}
                   : (ascsim_byte_bursts){
                         pick(t, 1, 9), pick(t, 1, 50) * 4, pick(t, 0, 2), pick(t, 0, 4), false, false};
    static uint8_t scratch[MOVE_BYTES];
    memset(scratch, UNDEFINED_BYTE, sizeof scratch);
    for (size_t i = 0; i < p.bursts.count; i++)
        memcpy(scratch + i * (p.bursts.length + p.bursts.dst_gap),
               t->source + i * ((p.bursts.length + 31) / 32 + p.bursts.src_gap) * 32, p.bursts.length);
    expect_nz(t, &p.layout, scratch, false);
    move_check(t, unaligned_to_nz, &p);
}

static void nz_to_nd(ascsim_tensor dst, ascsim_tensor src, const void *layout) {
    ascsim_nz_to_nd(HERE, dst, src, layout);
}

static void check_to_nd(move_case *t) {
    move_prepare(t, ASCSIM_UB, ASCSIM_GM, pick_type(t));
    ascsim_nz2nd p = {
        pick(t, 0, 2), pick(t, 1, 18), pick(t, 1, 64), pick(t, 1, 5), pick(t, 0, 20), pick(t, 64, 70), 1300};
    for (size_t m = 0; m < p.matrices; m++)
        for (size_t n = 0; n < p.rows; n++)
            for (size_t d = 0; d < p.columns; d++)
                memcpy(t->expected + (m * p.dst_matrix_stride + n * p.dst_row_stride + d) * t->size,
                       t->source +
                           (m * p.src_matrix_stride * 256 + (d / 16 * p.src_strip_stride + n) * 16 + d % 16) *
                               t->size,
                       t->size);
    move_check(t, nz_to_nd, &p);
}

static void nddma(ascsim_tensor dst, ascsim_tensor src, const void *layout) {
    ascsim_copy_nddma(HERE, dst, src, layout);
}

static void expect_nddma(move_case *t, const ascsim_nddma *p, int dim, size_t to, size_t from, bool outside) {
    if (dim < 0) {
        memcpy(t->expected + to * t->size,
               outside && !p->nearest ? (const void *)&p->pad_bits : t->source + from * t->size, t->size);
        return;
    }
    int64_t left = p->all_left == ASCSIM_NDDMA_OWN_PADS ? p->left[dim] : p->all_left, size = p->size[dim];
    for (int64_t i = -left; i < size + p->right[dim]; i++) {
        int64_t inside = i < 0 ? 0 : i < size ? i : size - 1;
        expect_nddma(t, p, dim - 1, to + (size_t)(i + left) * p->dst_stride[dim],
                     from + (size_t)inside * p->src_stride[dim], outside || inside != i);
    }
}

static void check_nddma(move_case *t) {
    static const int64_t most[] = {0, 200, 40, 9, 4, 2};
    move_prepare(t, ASCSIM_GM, ASCSIM_UB, pick_type(t));
    ascsim_nddma p = {.dims = pick(t, 1, 5),
                      .all_left = pick(t, 0, 3) ? ASCSIM_NDDMA_OWN_PADS : 1,
                      .all_right = ASCSIM_NDDMA_OWN_PADS,
                      .nearest = pick(t, 0, 1),
                      .pad_bits = test_next(&t->rng)};
    for (uint32_t d = 0, stride = pick(t, 1, 2); d < p.dims; d++) {
        p.size[d] = pick(t, 1, most[p.dims]);
        p.left[d] = (uint8_t)pick(t, 0, 1);
        p.right[d] = (uint8_t)pick(t, 0, p.dims > 3 ? 1 : 2);
        p.src_stride[d] = pick(t, 0, 1) ? pick(t, 0, 1) : pick(t, 2, 19);
        p.dst_stride[d] = stride;
        stride *= 1 + p.size[d] + p.right[d];
    }
    expect_nddma(t, &p, (int)p.dims - 1, 0, 0, false);
    move_check(t, nddma, &p);
}

typedef struct slice_copy {
    ascsim_slice local[ASCSIM_SLICE_DIMS], global[ASCSIM_SLICE_DIMS];
    uint32_t dims;
} slice_copy;

static void copy_slice(ascsim_tensor dst, ascsim_tensor src, const void *parameters) {
    const slice_copy *p = parameters;
    ascsim_slices local = {p->local, NULL}, global = {p->global, NULL};
    bool load = src.space == ASCSIM_GM;
    ascsim_copy_slice(HERE, dst, src, load ? local : global, load ? global : local, p->dims);
}

/* Whether the slices hold element `index`. */
static bool in_slices(const ascsim_slice *slices, uint32_t dims, size_t per_block, size_t index) {
    for (uint32_t d = 0; d < dims; index /= slices[d++].size) {
        size_t at = index % slices[d].size, piece = d ? 1 : slices[d].blocks * per_block;
        if (at < slices[d].first || at > slices[d].last ||
            (at - slices[d].first) % (piece + slices[d].gap) >= piece)
            return false;
    }
    return !index;
}

static void check_slice(move_case *t, bool load) {
    move_prepare(t, load ? ASCSIM_GM : ASCSIM_UB, load ? ASCSIM_UB : ASCSIM_GM, pick_type(t));
    uint32_t per_block = 32 / (uint32_t)t->size;
    slice_copy p = {.dims = pick(t, 1, 7)};
    for (uint32_t d = 0; d < p.dims; d++) {
        uint32_t blocks = d ? 1 : pick(t, 1, 2), piece = d ? 1 : blocks * per_block, count = pick(t, 1, 2);
        uint32_t slack = p.dims < 4 ? 2 : 0, first = pick(t, 0, slack), gap = pick(t, 0, d ? slack : 5);
        uint32_t last = first + count * (piece + gap) - gap - 1;
        p.global[d] = (ascsim_slice){first, last, gap, blocks, last + 1 + pick(t, 0, slack)};
        p.local[d] = (ascsim_slice){0, count * piece - 1, 0, blocks, count * piece};
    }
    for (size_t global = 0, local = 0; global < MOVE_BYTES / t->size; global++)
        if (in_slices(p.global, p.dims, per_block, global)) {
            memcpy(t->expected + (load ? local : global) * t->size,
                   t->source + (load ? global : local) * t->size, t->size);
            local++;
        }
    move_check(t, copy_slice, &p);
}

Test(layout, every_form_matches_a_reference) {
    FOR_EACH_TARGET (device, "ascend-950", "on") {
        move_case *t = move_open(device, 20);
        for (int round = 0; round < 60; round++)
            check_to_nz(t, round);
        for (int round = 0; round < 24; round++) {
            check_unaligned_to_nz(t);
            check_to_nd(t);
            check_nddma(t);
            check_slice(t, round % 2);
        }
    }
}

Test(layout, bad_calls_are_named) {
    ascsim_nd2nz wide = {1, 2, 16, 0, 65536, 2, 1, 0, false}, small = {1, 2, 5, 0, 5, 0, 0, 0, true};
    expect_finding("atlas-a2", ASCSIM_GM, ASCSIM_L1, ASCSIM_HALF, nd_to_nz, &wide, "param-range",
                   "srcDValue is 65536");
    expect_finding("ascend-950", ASCSIM_GM, ASCSIM_L1, ASCSIM_HALF, nd_to_nz, &wide, "out-of-bounds",
                   "GM allocation");
    expect_finding("ascend-950", ASCSIM_GM, ASCSIM_L1, ASCSIM_HALF, nd_to_nz, &small, "param-range",
                   "dValue is 5");
    expect_finding("atlas-a2", ASCSIM_GM, ASCSIM_L1, ASCSIM_HALF, dn_to_nz, &wide, "unsupported-api",
                   "dn2nz");
    expect_finding("ascend-950", ASCSIM_GM, ASCSIM_UB, ASCSIM_INT64, nddma,
                   &(ascsim_nddma){.dims = 1, .size = {4}, .nearest = true}, "param-range", "constant 0");
    expect_finding("atlas-a2", ASCSIM_GM, ASCSIM_L1, ASCSIM_HALF, nd_to_nz,
                   &(ascsim_nd2nz){1, 16, 32, 0, 32, 8, 1}, "undocumented", "more than once");
    expect_finding("ascend-950", ASCSIM_GM, ASCSIM_UB, ASCSIM_HALF, nddma,
                   &(ascsim_nddma){.dims = 3, .size = {1000000, 1000000, 1000000}}, "param-range",
                   "into a span of 2");
    slice_copy ragged = {{{0, 15, 0, 1, 16}}, {{0, 19, 0, 1, 20}}, 1},
               off = {{{4, 19, 0, 1, 20}}, {{0, 15, 0, 1, 16}}, 1};
    expect_finding("atlas-a2", ASCSIM_GM, ASCSIM_UB, ASCSIM_HALF, copy_slice, &ragged, "copy-truncated",
                   "last 4 elements");
    expect_finding("atlas-a2", ASCSIM_GM, ASCSIM_UB, ASCSIM_HALF, copy_slice, &off, "misaligned",
                   "start of the slice");
}
