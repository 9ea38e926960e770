/* NDDMA: a strided copy of up to five dimensions, with padding on both sides of each. */
#include "isa/move/move.h"

enum {
    MAX_20_BITS = (1 << 20) - 1
};

/* The left padding, the data or the right padding of one dimension. */
typedef struct part {
    uint32_t count;
    int64_t dst_first, src_first; /* indexes */
    bool padding;
} part;

/* Splits dimension `d` into its three parts, and so on outwards, until `op` is one box of the result. */
static void copy_boxes(const transfer *t, const ascsim_nddma *p, uint32_t d, uop_copy *op, bool padding) {
    int64_t element = element_bytes(t->src);
    if (d == p->dims) {
        if (padding && !p->nearest)
            move_fill(&t->in, t->dst, op, p->pad_bits, (uint32_t)element * 8);
        else
            move_copy(t, op);
        return;
    }
    uint32_t left = p->all_left == ASCSIM_NDDMA_OWN_PADS ? p->left[d] : p->all_left;
    uint32_t right = p->all_right == ASCSIM_NDDMA_OWN_PADS ? p->right[d] : p->all_right;
    const part parts[] = {
        {p->size[d], left, 0, false}, {left, 0, 0, true}, {right, left + p->size[d], p->size[d] - 1, true}};
    int64_t dst_stride = p->dst_stride[d] * element;
    int64_t src_stride = (int64_t)(p->src_stride[d] & MAX_40_BITS) * element;
    for (const part *next = parts; next < parts + COUNT_OF(parts); next++) {
        if (!next->count)
            continue;
        uop_copy box = *op;
        box.head.address[0] += (uint64_t)(next->dst_first * dst_stride);
        box.head.address[1] += (uint64_t)next->src_first * (uint64_t)src_stride;
        copy_repeat(&box, next->count, dst_stride, next->padding ? 0 : src_stride);
        copy_boxes(t, p, d + 1, &box, padding || next->padding);
    }
}

static void check_padding(const transfer *t, const ascsim_nddma *p) {
    if (p->all_left != ASCSIM_NDDMA_OWN_PADS)
        isa_require_range(&t->in, "loopLpSize", p->all_left, 0, UINT8_MAX);
    if (p->all_right != ASCSIM_NDDMA_OWN_PADS)
        isa_require_range(&t->in, "loopRpSize", p->all_right, 0, UINT8_MAX);
    if (element_bytes(t->src) == 8 && (p->nearest || p->pad_bits))
        isa_fault(&t->in, RULE_PARAM_RANGE, "%s: NDDMA pads %s only with the constant 0", t->in.name,
                  ascsim_dtype_name((ascsim_dtype)t->src.dtype));
}

void ascsim_copy_nddma(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, const ascsim_nddma *layout) {
    transfer t;
    if (!move_begin(&t, at, "DataCopy", FORM_NDDMA, dst, src))
        return;
    isa_require_range(&t.in, "dim", layout->dims, 1, ASCSIM_NDDMA_DIMS);
    check_padding(&t, layout);
    bool empty = false;
    for (uint32_t d = 0; d < layout->dims; d++) {
        isa_require_range(&t.in, "loopSize", layout->size[d], 0, MAX_20_BITS);
        move_require_stride(&t.in, "loopDstStride", layout->size[d], layout->dst_stride[d], 0, MAX_20_BITS);
        move_require_stride(&t.in, "loopSrcStride", layout->size[d], (int64_t)layout->src_stride[d], 0,
                            MAX_40_BITS);
        empty |= !layout->size[d];
    }
    uop_copy op;
    copy_start(&op, 0, 0, element_bytes(src));
    if (!empty)
        copy_boxes(&t, layout, 0, &op, false);
}

void ascsim_nddma_invalidate(ascsim_site at) {
    instruction in;
    isa_begin(&in, at, "NdDmaDci", API_NdDmaDci, ASCSIM_CORE_BOTH, ASCSIM_PIPE_MTE2);
}
