/* Setting L1, L0A, L0B or global memory to one value. */
#include "isa/move/move.h"
#include "isa/sync/pipes.h"

static void require_fillable(const instruction *in, ascsim_tensor dst) {
    const ascsim_profile *profile = in->core->profile;
    bool l0 = dst.space == ASCSIM_L0A || dst.space == ASCSIM_L0B;
    isa_require_place(in, "the destination", dst, l0 ? (ascsim_space)dst.space : ASCSIM_L1,
                      l0 ? FRACTAL_BYTES : BLOCK_BYTES);
    if (profile->fill_spaces == (l0 ? FILL_L1 : FILL_L0))
        isa_fault(in, RULE_UNSUPPORTED_API, "%s cannot write %s on %s", in->name,
                  ascsim_space_name((ascsim_space)dst.space), profile->id);
}

static void require_value(const instruction *in, ascsim_value value) {
    if (!ascsim_dtype_bits(value.dtype))
        isa_fault(in, RULE_UNSUPPORTED_DTYPE, "%s: the value has no type", in->name);
}

void ascsim_fill(ascsim_site at, ascsim_tensor dst, ascsim_fill_runs runs, ascsim_value value) {
    instruction in;
    bool l1 = dst.space == ASCSIM_L1;
    if (!isa_begin(&in, at, "Fill", API_Fill, ASCSIM_CORE_CUBE, l1 ? ASCSIM_PIPE_MTE2 : ASCSIM_PIPE_MTE1))
        return;
    isa_require_types(&in, dst.dtype);
    require_fillable(&in, dst);
    require_value(&in, value);
    isa_require_range(&in, "repeatTimes", runs.repeats, 0, INT16_MAX);
    int64_t block = l1 ? BLOCK_BYTES : FRACTAL_BYTES, run = FRACTAL_BYTES, gap = 0;
    if (!in.core->profile->fill_whole_fractals) {
        isa_require_range(&in, "blockNum", runs.blocks, 0, INT16_MAX);
        move_require_stride(&in, "dstGap", runs.repeats, runs.gap, 0, INT16_MAX);
        run = runs.blocks * block;
        gap = runs.gap * block;
    }
    uop_copy shape;
    copy_start(&shape, 0, 0, run);
    copy_repeat(&shape, runs.repeats, run + gap, 0);
    move_fill(&in, dst, &shape, value.bits, ascsim_dtype_bits(value.dtype));
}

void ascsim_fill_global(ascsim_site at, ascsim_tensor dst, uint64_t elements, ascsim_value value) {
    instruction in;
    if (!isa_begin(&in, at, "InitGlobalMemory", API_EVERYWHERE, ASCSIM_CORE_VECTOR, ASCSIM_PIPE_MTE3))
        return;
    isa_require_place(&in, "the destination", dst, ASCSIM_GM, 1);
    require_value(&in, value);
    isa_require_range(&in, "size", (int64_t)elements, 0, MAX_40_BITS);
    if (in.core->isa.move.atomic.dtype)
        ascsim_not_implemented(at, "InitGlobalMemory while the atomic mode is on");
    flag_pass(in.core, at, in.name, ASCSIM_PIPE_V, ASCSIM_PIPE_MTE3);
    uop_copy shape;
    copy_start(&shape, 0, 0, (int64_t)elements * tensor_bits(dst) / 8);
    move_fill(&in, dst, &shape, value.bits, ascsim_dtype_bits(value.dtype));
    pipes_barrier(in.core, at, in.name, in.pipe);
}
