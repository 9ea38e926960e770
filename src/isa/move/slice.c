/* DataCopy of slices of a tensor of up to eight dimensions. */
#include "isa/move/move.h"

/* One operand's slices, in bytes. */
typedef struct slice_walk {
    int64_t start, stride[ASCSIM_SLICE_DIMS];
    uint32_t count[ASCSIM_SLICE_DIMS];
} slice_walk;

static slice_walk measure(const instruction *in, ascsim_tensor tensor, ascsim_slices given, uint32_t dims) {
    slice_walk walk = {0};
    int64_t step = element_bytes(tensor);
    for (uint32_t d = 0; d < dims; d++) {
        const ascsim_slice *s = &given.slices[d];
        uint32_t size = given.slices[0].size || !given.shape ? s->size : given.shape[d];
        isa_require_range(in, "burstLen", s->blocks, 1, d ? 1 : UINT16_MAX);
        isa_require_range(in, "endIndex", s->last, s->first, size || d + 1 < dims ? size : UINT32_MAX);
        isa_require_range(in, "the bytes that the slices span", (int64_t)MIN((double)step * s->last, 0x1p62),
                          0, MAX_40_BITS);
        int64_t piece = d ? 1 : (int64_t)s->blocks * BLOCK_BYTES / step;
        int64_t reach = (int64_t)s->last - s->first + 1 + s->gap;
        walk.count[d] = (uint32_t)(reach / (piece + s->gap));
        walk.stride[d] = walk.count[d] > 1 ? (piece + s->gap) * step : 0;
        walk.start += s->first * step;
        if (!d && reach % (piece + s->gap) > s->gap)
            report(in->core, RULE_COPY_TRUNCATED, in->site,
                   "%s drops the last %" PRId64 " elements of the slice, which are less than burstLen",
                   in->name, reach % (piece + s->gap) - s->gap);
        if (tensor.space == ASCSIM_UB) {
            move_require_multiple(in, RULE_MISALIGNED, "the start of the slice in UB", walk.start,
                                  BLOCK_BYTES);
            move_require_multiple(in, RULE_MISALIGNED, "a stride of the slice in UB", walk.stride[d],
                                  BLOCK_BYTES);
        }
        step = (int64_t)MIN((double)step * size, 0x1p41);
    }
    return walk;
}

/* Steps through the dimensions that one micro-operation cannot hold. */
static void copy_dims(const transfer *t, const slice_walk *dst, const slice_walk *src, uint32_t dims,
                      uop_copy op) {
    if (dims <= UOP_DIMS) {
        for (uint32_t d = 0; d < dims; d++)
            copy_repeat(&op, src->count[d], dst->stride[d], src->stride[d]);
        move_copy(t, &op);
        return;
    }
    for (uint32_t i = 0; i < src->count[dims - 1]; i++) {
        copy_dims(t, dst, src, dims - 1, op);
        op.head.address[0] += (uint64_t)dst->stride[dims - 1];
        op.head.address[1] += (uint64_t)src->stride[dims - 1];
    }
}

void ascsim_copy_slice(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_slices dst_slices,
                       ascsim_slices src_slices, uint32_t dims) {
    transfer t;
    if (!move_begin(&t, at, "DataCopy", FORM_SLICE, dst, src))
        return;
    isa_require_range(&t.in, "dimValue", dims, 1, ASCSIM_SLICE_DIMS);
    isa_require_range(&t.in, "the destination's burstLen", dst_slices.slices[0].blocks,
                      src_slices.slices[0].blocks, src_slices.slices[0].blocks);
    slice_walk to = measure(&t.in, dst, dst_slices, dims), from = measure(&t.in, src, src_slices, dims);
    for (uint32_t d = 0; d < dims; d++)
        if (to.count[d] < from.count[d] || (d && to.count[d] != from.count[d]))
            isa_fault(&t.in, RULE_PARAM_RANGE,
                      "%s: in dimension %u the source has %u pieces, but the destination has %u", t.in.name,
                      d, from.count[d], to.count[d]);
    uop_copy op;
    copy_dims(&t, &to, &from, dims,
              *copy_start(&op, to.start, from.start, (int64_t)src_slices.slices[0].blocks * BLOCK_BYTES));
}
