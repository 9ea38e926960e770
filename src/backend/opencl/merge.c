#include "backend/opencl/merge.h"

#include "uop/kinds/copy.h"
#include "uop/kinds/fractal_transpose.h"

/* The first two members set the strides. */
static bool take_step(const uop *last, uint32_t members, const uop *next, int64_t *dst_stride,
                      int64_t *src_stride) {
    int64_t dst = (int64_t)(next->address[0] - last->address[0]),
            src = (int64_t)(next->address[1] - last->address[1]);
    if (members > 1)
        return dst == members * *dst_stride && src == members * *src_stride;
    *dst_stride = dst;
    *src_stride = src;
    return true;
}

static bool merge_copies(uop_copy *last, uint32_t members, const uop_copy *next) {
    uint32_t dims = next->loops.dims;
    if (last->run != next->run || dims == UOP_DIMS || last->loops.dims != dims + (members > 1))
        return false;
    for (uint32_t d = 0; d < dims; d++)
        if (last->loops.count[d] != next->loops.count[d] || last->dst_stride[d] != next->dst_stride[d] ||
            last->src_stride[d] != next->src_stride[d])
            return false;
    if (!take_step(&last->head, members, &next->head, &last->dst_stride[dims], &last->src_stride[dims]))
        return false;
    last->loops.dims = dims + 1;
    last->loops.count[dims] = members + 1;
    return true;
}

static bool merge_transpositions(uop_fractal_transpose *last, uint32_t members,
                                 const uop_fractal_transpose *next) {
    if (last->count[1] != members || next->count[1] != 1 || last->bits != next->bits ||
        last->count[0] != next->count[0] || last->dst_stride[0] != next->dst_stride[0] ||
        last->src_stride[0] != next->src_stride[0] || last->dst_part != next->dst_part ||
        last->src_part != next->src_part ||
        !take_step(&last->head, members, &next->head, &last->dst_stride[1], &last->src_stride[1]))
        return false;
    last->count[1]++;
    return true;
}

bool merge_records(uop *last, uint32_t members, const uop *next) {
    if (last->kind != next->kind || (last->flags | next->flags) & ~UOP_HINTS)
        return false;
    if (next->kind == UOP_copy)
        return merge_copies((uop_copy *)last, members, (const uop_copy *)next);
    return next->kind == UOP_fractal_transpose &&
           merge_transpositions((uop_fractal_transpose *)last, members, (const uop_fractal_transpose *)next);
}
