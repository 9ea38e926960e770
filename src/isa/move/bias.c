/* Copies to the bias table, which holds 32-bit elements. */
#include "isa/move/move.h"
#include "uop/kinds/drain.h"

/* A bfloat16 is the upper half of a float. */
static void widen_bfloat16(const transfer *t, uint32_t elements, uint32_t bursts, int64_t dst_pitch,
                           int64_t src_pitch) {
    uop_copy upper;
    copy_start(&upper, 2, 0, 2);
    copy_repeat(&upper, elements, 4, 2);
    copy_repeat(&upper, bursts, dst_pitch, src_pitch);
    uop_copy lower = upper;
    lower.head.address[0] = 0;
    move_copy(t, &upper);
    move_fill(&t->in, t->dst, &lower, 0, 8);
}

/* A drain takes its source in groups of 16 columns, which is a block of halves. */
static void widen_half(const transfer *t, uint32_t elements, uint32_t bursts, int64_t dst_pitch,
                       int64_t src_pitch) {
    uop_drain op = {UOP_HEAD(drain),
                    .dst = {.row = dst_pitch, .group = 64, .column = 4, .width = 16, .dtype = ASCSIM_FLOAT},
                    .src = {.row = src_pitch, .group = 32, .column = 2, .width = 16, .dtype = ASCSIM_HALF},
                    .matrices = 1,
                    .rows = bursts,
                    .columns = elements};
    ISSUE(&t->in, &op, t->dst, t->src);
}

void move_to_bias_table(const transfer *t, uop_copy *op) {
    bool narrow = t->src.dtype == ASCSIM_HALF || t->src.dtype == ASCSIM_BFLOAT16;
    ascsim_dtype wanted = narrow ? ASCSIM_FLOAT : (ascsim_dtype)t->src.dtype;
    if (t->dst.dtype != wanted)
        isa_fault(&t->in, RULE_UNSUPPORTED_DTYPE, "%s: a bias of %s needs a destination of %s, not %s",
                  t->in.name, ascsim_dtype_name((ascsim_dtype)t->src.dtype), ascsim_dtype_name(wanted),
                  ascsim_dtype_name((ascsim_dtype)t->dst.dtype));
    uint32_t bursts = (uint32_t)loops_total(&op->loops);
    if (!narrow)
        move_copy(t, op);
    else if (op->run && bursts)
        (t->src.dtype == ASCSIM_HALF ? widen_half : widen_bfloat16)(
            t, (uint32_t)(op->run / 2), bursts, op->dst_stride[0] + (int64_t)op->run, op->src_stride[0]);
}
