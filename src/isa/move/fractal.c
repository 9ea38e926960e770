/* Copies between plain matrices and the fractal layout NZ. */
#include "isa/move/copy_pad.h"

enum {
    MAX_ROWS = 16384,
    SMALL_C0 = 4,
    STRIP_COLUMNS = 16
};

/* A conversion to NZ, in bytes. */
typedef struct nz_geometry {
    uint32_t matrices, rows;
    int64_t element, row_bytes, block;
    int64_t src_element, src_row, src_matrix;
    int64_t dst_block, dst_row, dst_matrix;
} nz_geometry;

static void check_to_nz(const instruction *in, const ascsim_nd2nz *p, bool transposed, int64_t element) {
    bool wide = in->core->profile->copy_wide_fields;
    int64_t max_src_stride = wide ? MAX_40_BITS : UINT16_MAX;
    isa_require_range(in, transposed ? "dnNum" : "ndNum", p->matrices, 0, MAX_BURSTS);
    isa_require_range(in, "nValue", p->rows, 0, MAX_ROWS);
    isa_require_range(in, "dValue", p->columns, 0, p->small_c0 ? SMALL_C0 : wide ? MAX_21_BITS : UINT16_MAX);
    move_require_stride(in, "srcDValue", transposed ? p->columns : p->rows, (int64_t)p->src_stride, 0,
                        max_src_stride);
    if (p->matrices > 1) {
        isa_require_range(in, transposed ? "srcDnMatrixStride" : "srcNdMatrixStride",
                          (int64_t)p->src_matrix_stride, 0, max_src_stride);
        isa_require_range(in, "dstNzMatrixStride", p->dst_matrix_stride, 0,
                          wide ? (int64_t)UINT16_MAX * BLOCK_BYTES / element : UINT16_MAX);
        move_require_multiple(in, RULE_MISALIGNED, "dstNzMatrixStride", p->dst_matrix_stride * element,
                              BLOCK_BYTES);
    }
    if (p->small_c0 && !wide)
        isa_fault(in, RULE_UNSUPPORTED_API, "%s has no enableSmallC0", in->core->profile->id);
    if (!p->small_c0) {
        move_require_stride(in, "dstNzNStride", p->rows, p->dst_row_stride, 1, MAX_ROWS);
        move_require_stride(in, "dstNzC0Stride", (uint32_t)ceil_div(p->columns * element, BLOCK_BYTES),
                            p->dst_block_stride, 1, MAX_ROWS);
    }
}

/* Returns false if there is nothing to move. */
static bool measure(nz_geometry *g, const transfer *t, const ascsim_nd2nz *p, bool transposed) {
    int64_t element = element_bytes(t->src);
    if (!p->matrices || !p->rows || !p->columns)
        return false;
    check_to_nz(&t->in, p, transposed, element);
    int64_t src_stride = (int64_t)(p->src_stride & MAX_40_BITS) * element;
    *g = (nz_geometry){.matrices = p->matrices,
                       .rows = p->rows,
                       .element = element,
                       .row_bytes = p->columns * element,
                       .block = p->small_c0 ? SMALL_C0 * element : BLOCK_BYTES,
                       .src_element = transposed ? src_stride : element,
                       .src_row = transposed ? element : src_stride,
                       .src_matrix = (int64_t)(p->src_matrix_stride & MAX_40_BITS) * element,
                       .dst_block = (int64_t)p->dst_block_stride * BLOCK_BYTES,
                       .dst_row = p->small_c0 ? SMALL_C0 * element : (int64_t)p->dst_row_stride * BLOCK_BYTES,
                       .dst_matrix = p->dst_matrix_stride * element};
    return true;
}

static uop_copy *for_rows(const nz_geometry *g, uop_copy *op) {
    copy_repeat(op, g->rows, g->dst_row, g->src_row);
    copy_repeat(op, g->matrices, g->dst_matrix, g->src_matrix);
    return op;
}

/* The first `bytes` bytes of `count` blocks of every row, from block `first` on. */
static void copy_blocks(const transfer *t, const nz_geometry *g, int64_t first, int64_t count,
                        int64_t bytes) {
    if (!count || !bytes)
        return;
    int64_t src_block = g->block / g->element * g->src_element;
    uop_copy op;
    copy_start(&op, first * g->dst_block, first * src_block, g->element);
    copy_repeat(&op, (uint32_t)(bytes / g->element), g->element, g->src_element);
    copy_repeat(&op, (uint32_t)count, g->dst_block, src_block);
    move_copy(t, for_rows(g, &op));
}

/* On the way to UB the vendor's page promises zeros, but its headers leave another filler. */
static void fill_tails(const transfer *t, const nz_geometry *g) {
    int64_t tail = g->row_bytes % g->block, matrix_end = g->rows * g->block;
    if (tail) {
        uop_copy op;
        copy_start(&op, g->row_bytes / g->block * g->dst_block + tail, 0, g->block - tail);
        if (t->dst.space == ASCSIM_UB && g->block == BLOCK_BYTES)
            move_fill_undefined(&t->in, t->dst, for_rows(g, &op));
        else
            move_fill(&t->in, t->dst, for_rows(g, &op), 0, 8);
    }
    if (matrix_end % BLOCK_BYTES) {
        uop_copy op;
        copy_start(&op, matrix_end, 0, BLOCK_BYTES - matrix_end % BLOCK_BYTES);
        copy_repeat(&op, g->matrices, g->dst_matrix, 0);
        move_fill(&t->in, t->dst, &op, 0, 8);
    }
}

static void convert_to_nz(const transfer *t, const nz_geometry *g) {
    int64_t whole = g->row_bytes / g->block;
    copy_blocks(t, g, 0, whole, g->block);
    copy_blocks(t, g, whole, 1, g->row_bytes % g->block);
    fill_tails(t, g);
}

static void copy_to_nz(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, const ascsim_nd2nz *layout,
                       bool transposed) {
    transfer t;
    nz_geometry g;
    if (!move_begin(&t, at, "DataCopy", transposed ? FORM_DN2NZ : FORM_ND2NZ, dst, src))
        return;
    if (src.space == ASCSIM_UB)
        isa_require_range(&t.in, "ndNum", layout->matrices, 1, 1);
    if (measure(&g, &t, layout, transposed))
        convert_to_nz(&t, &g);
}

void ascsim_nd_to_nz(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, const ascsim_nd2nz *layout) {
    copy_to_nz(at, dst, src, layout, false);
}

void ascsim_dn_to_nz(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, const ascsim_nd2nz *layout) {
    copy_to_nz(at, dst, src, layout, true);
}

/* Moves a row whose bytes the scratch area would hold in several bursts, or not at all, a piece at a time. */
static void copy_row_by_pieces(const transfer *t, const nz_geometry *g, const padded_bursts *bursts,
                               uint32_t row) {
    for (int64_t done = 0; done < g->row_bytes;) {
        int64_t place = row * g->src_row + done;
        int64_t burst = bursts->count > 1 ? place / bursts->dst_pitch : 0;
        int64_t offset = place - burst * bursts->dst_pitch;
        int64_t bytes = MIN(g->row_bytes - done, g->block - done % g->block);
        bool stored = burst < bursts->count && offset < bursts->length;
        if (stored || bursts->count > 1)
            bytes = MIN(bytes, (stored ? bursts->length : bursts->dst_pitch) - offset);
        uop_copy op;
        copy_start(&op, row * g->dst_row + done / g->block * g->dst_block + done % g->block,
                   burst * bursts->src_pitch + offset, bytes);
        if (stored)
            move_copy(t, &op);
        else
            move_fill_undefined(&t->in, t->dst, &op);
        done += bytes;
    }
}

void ascsim_copy_unaligned_nd2nz(ascsim_site at, ascsim_tensor dst, ascsim_tensor src,
                                 ascsim_byte_bursts bursts, const ascsim_nd2nz *layout) {
    transfer t;
    nz_geometry g;
    if (!move_begin(&t, at, "DataCopyPad", FORM_PAD, dst, src))
        return;
    isa_require_place(&t.in, "the destination", dst, ASCSIM_L1, BLOCK_BYTES);
    isa_require_place(&t.in, "the source", src, ASCSIM_UB, BLOCK_BYTES);
    isa_require_range(&t.in, "ndNum", layout->matrices, 1, 1);
    isa_require_range(&t.in, "blockCount", bursts.count, 1, MAX_BURSTS);
    isa_require_range(&t.in, "blockLen", bursts.length, 1, MAX_21_BITS);
    padded_bursts stored = move_bursts_from_ub(&t, bursts);
    if (!measure(&g, &t, layout, false))
        return;
    if (g.src_row == stored.dst_pitch && g.rows <= stored.count && g.row_bytes <= stored.length) {
        g.src_row = stored.src_pitch;
        convert_to_nz(&t, &g);
        return;
    }
    for (uint32_t row = 0; row < g.rows; row++)
        copy_row_by_pieces(&t, &g, &stored, row);
    fill_tails(&t, &g);
}

/* The first `columns` columns of `count` strips, from strip `first` on. */
static void store_strips(const transfer *t, const ascsim_nz2nd *p, uint32_t first, uint32_t count,
                         uint32_t columns) {
    int64_t element = element_bytes(t->src), strip = STRIP_COLUMNS * element;
    int64_t src_strip = p->src_strip_stride * strip;
    uop_copy op;
    copy_start(&op, first * strip, first * src_strip, columns * element);
    copy_repeat(&op, count, strip, src_strip);
    copy_repeat(&op, p->rows, p->dst_row_stride * element, strip);
    copy_repeat(&op, p->matrices, p->dst_matrix_stride * element,
                p->src_matrix_stride * strip * FRACTAL_ROWS);
    move_copy(t, &op);
}

void ascsim_nz_to_nd(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, const ascsim_nz2nd *layout) {
    transfer t;
    if (!move_begin(&t, at, "DataCopy", FORM_NZ2ND, dst, src))
        return;
    const instruction *in = &t.in;
    isa_require_range(in, "ndNum", layout->matrices, 0, MAX_BURSTS);
    isa_require_range(in, "nValue", layout->rows, 1, 8192);
    isa_require_range(in, "dValue", layout->columns, 1, 8192);
    isa_require_range(in, "srcNStride", layout->src_strip_stride, 0, 4096);
    move_require_stride(in, "dstDStride", layout->rows, layout->dst_row_stride, 1, UINT16_MAX);
    move_require_stride(in, "srcNdMatrixStride", layout->matrices, layout->src_matrix_stride, 1, 512);
    move_require_stride(in, "dstNdMatrixStride", layout->matrices, layout->dst_matrix_stride, 1, UINT16_MAX);
    uint32_t whole = layout->columns / STRIP_COLUMNS;
    store_strips(&t, layout, 0, whole, STRIP_COLUMNS);
    store_strips(&t, layout, whole, 1, layout->columns % STRIP_COLUMNS);
}
