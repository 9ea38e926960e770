#include "uop/kinds/mmad.h"

#include "uop/fold.h"

typedef struct line_set {
    int operand;
    mmad_lines layout;
    uint32_t piece, lines, bytes; /* `bytes` is the length of a line */
} line_set;

/* Up to four regions: whole and partial groups of lines, by whole and partial pieces. Returns their end. */
static region *read_lines(region *r, const uop_mmad *op, line_set set) {
    uint32_t groups = set.lines / 16, pieces = set.bytes / set.piece;
    for (int last_group = 0; last_group < 2; last_group++) {
        for (int last_piece = 0; last_piece < 2; last_piece++) {
            uint32_t lines = last_group ? set.lines % 16 : groups ? 16 : 0;
            uint32_t run = last_piece ? set.bytes % set.piece : pieces ? set.piece : 0;
            if (!lines || !run)
                continue;
            int64_t offset = (int64_t)last_group * groups * set.layout.group_stride +
                             (int64_t)last_piece * pieces * set.layout.piece_stride;
            uint32_t count[] = {last_group ? 1 : groups, last_piece ? 1 : pieces};
            uint32_t stride[] = {set.layout.group_stride, set.layout.piece_stride};
            int inner = stride[1] < stride[0];
            region_fold(region_start(r, &op->head, set.operand, ACCESS_READ, offset, run), lines, set.piece);
            region_fold(region_fold(r++, count[inner], stride[inner]), count[!inner], stride[!inner]);
        }
    }
    return r;
}

static region *write_result(region *r, const uop_mmad *op, uint32_t size) {
    int access = op->start == MMAD_FROM_C ? ACCESS_READ | ACCESS_WRITE : ACCESS_WRITE;
    uint32_t groups = op->n / 16, rest = op->n % 16;
    if (groups)
        region_fold(region_start(r++, &op->head, MMAD_C, access, 0, op->m * 16 * size), groups, op->c_stride);
    if (rest)
        region_fold(region_start(r++, &op->head, MMAD_C, access, (int64_t)groups * op->c_stride, rest * size),
                    op->m, 16 * size);
    return r;
}

int mmad_footprint(const uop_mmad *op, region *regions) {
    if (!op->m || !op->n || !op->k)
        return 0;
    uint32_t size = ascsim_dtype_bits((ascsim_dtype)op->c_type) / 8;
    uint32_t bytes = (op->k * ascsim_dtype_bits((ascsim_dtype)op->a_type) + 7) / 8;
    region *r = write_result(regions, op, size);
    r = read_lines(r, op, (line_set){MMAD_A, op->a, 32, op->m, bytes});
    r = read_lines(r, op, (line_set){MMAD_B, op->b, 32, op->n, op->form == MMAD_SPARSE ? bytes / 2 : bytes});
    if (op->start == MMAD_FROM_BIAS)
        region_start(r++, &op->head, MMAD_BIAS, ACCESS_READ, 0, op->n * size);
    if (op->form == MMAD_SCALED) {
        r = read_lines(r, op, (line_set){MMAD_A_SCALES, op->a_scales, 2, op->m, op->k / 32});
        r = read_lines(r, op, (line_set){MMAD_B_SCALES, op->b_scales, 2, op->n, op->k / 32});
    } else if (op->form == MMAD_SPARSE) {
        mmad_lines indexes = {op->b.group_stride / 4, op->b.piece_stride / 4};
        r = read_lines(r, op, (line_set){MMAD_B_INDEXES, indexes, 8, op->n, (op->k + 7) / 8});
    }
    return (int)(r - regions);
}
