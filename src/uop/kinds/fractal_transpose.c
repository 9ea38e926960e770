#include "uop/kinds/fractal_transpose.h"

#include "uop/fold.h"

static void squares(region *r, const uop_fractal_transpose *op, int operand, int access, int64_t part,
                    const int64_t *stride) {
    region_fold(region_start(r, &op->head, operand, access, 0, 512), square_parts(op->bits), part);
    region_fold(region_fold(r, op->count[0], stride[0]), op->count[1], stride[1]);
}

int fractal_transpose_footprint(const uop_fractal_transpose *op, region *regions) {
    if (!op->count[0] || !op->count[1])
        return 0;
    squares(&regions[0], op, 0, ACCESS_WRITE, op->dst_part, op->dst_stride);
    squares(&regions[1], op, 1, ACCESS_READ, op->src_part, op->src_stride);
    return 2;
}
