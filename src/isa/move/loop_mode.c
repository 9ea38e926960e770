/* Loop mode: two outer loops around the bursts of DataCopy and DataCopyPad. */
#include "isa/move/move.h"

/* NULL on a core that lacks the path. */
static loop_register *begin_setting(instruction *in, ascsim_site at, ascsim_loop_path path) {
    if (!isa_begin(in, at, "SetLoopModePara", API_SetLoopModePara, ASCSIM_CORE_BOTH, ASCSIM_PIPE_S))
        return NULL;
    isa_require_range(in, "the path", path, 0, ASCSIM_LOOP_PATH_COUNT - 1);
    return &in->core->isa.move.loops[path];
}

void ascsim_set_loop_sizes(ascsim_site at, ascsim_loop_path path, uint64_t inner, uint64_t outer) {
    instruction in;
    loop_register *loops = begin_setting(&in, at, path);
    if (!loops)
        return;
    isa_require_range(&in, "loop1Size", (int64_t)inner, 0, MAX_21_BITS);
    isa_require_range(&in, "loop2Size", (int64_t)outer, 0, MAX_21_BITS);
    loops->size[0] = (uint32_t)inner;
    loops->size[1] = (uint32_t)outer;
    loops->on = inner != 1 || outer != 1;
    loops->origin = written_by(&in);
}

void ascsim_set_loop_strides(ascsim_site at, ascsim_loop_path path, uint32_t loop, uint64_t src_stride,
                             uint64_t dst_stride) {
    instruction in;
    loop_register *loops = begin_setting(&in, at, path);
    if (!loops)
        return;
    isa_require_range(&in, "the loop", loop, 0, 1);
    loops->src_stride[loop] = (int64_t)src_stride;
    loops->dst_stride[loop] = (int64_t)dst_stride;
}

static void check_strides(const transfer *t, const loop_register *loops, int loop) {
    static const char *const names[2][2] = {{"loop1SrcStride", "loop1DstStride"},
                                            {"loop2SrcStride", "loop2DstStride"}};
    const int64_t strides[2] = {loops->src_stride[loop], loops->dst_stride[loop]};
    int local = t->src.space == ASCSIM_GM;
    isa_require_range(&t->in, names[loop][!local], strides[!local], 0, MAX_40_BITS);
    isa_require_range(&t->in, names[loop][local], strides[local], 0, MAX_21_BITS);
    move_require_multiple(&t->in, RULE_MISALIGNED, names[loop][local], strides[local], BLOCK_BYTES);
}

void move_apply_loop_mode(const transfer *t, uop_copy *op) {
    bool load = t->src.space == ASCSIM_GM, store = t->dst.space == ASCSIM_GM && t->src.space == ASCSIM_UB;
    const loop_register *loops =
        &t->in.core->isa.move.loops[store                       ? ASCSIM_LOOP_UB_TO_GM
                                    : t->dst.space == ASCSIM_UB ? ASCSIM_LOOP_GM_TO_UB
                                                                : ASCSIM_LOOP_GM_TO_L1];
    if (!loops->on || !(load || store))
        return;
    move_warn_if_stale(&t->in, loops->origin, "loop mode");
    for (int loop = 0; loop < 2; loop++) {
        if (loops->size[loop] > 1)
            check_strides(t, loops, loop);
        copy_repeat(op, loops->size[loop], loops->dst_stride[loop], loops->src_stride[loop]);
    }
}
