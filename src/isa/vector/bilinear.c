/* BilinearInterpolation: each block of the result is a weighted sum of blocks gathered by offset. */
#include "isa/vector/map.h"

typedef struct interpolation {
    ascsim_tensor dst, src, offsets, weights;
    ascsim_bilinear shape;
    vector_lanes active;
    uint32_t dst_block_step;
} interpolation;

static void add_term(const instruction *in, const interpolation *job, int64_t v, int64_t h) {
    int64_t term = v * job->shape.h_repeats + h;
    uint32_t offsets[REPEAT_BLOCKS];
    map_read_back(in, "src0Offset", ascsim_tensor_at(job->offsets, term * REPEAT_BLOCKS), BLOCK_BYTES,
                  offsets, sizeof offsets);
    for (uint32_t block = 0; block < REPEAT_BLOCKS; block++) {
        map_builder b;
        map_prepare(&b, in, NULL, BINARY_STRIDES,
                    (element_rule){h ? ELEMENT_MUL_ADD : ELEMENT_MUL, ASCSIM_HALF, ASCSIM_HALF,
                                   ASCSIM_ROUND_RINT, in->core->isa.saturate ? FLAG_SATURATES : 0});
        if (!lanes_of_block(&b.op.active, &job->active, block))
            continue;
        ascsim_tensor row = ascsim_tensor_at(job->dst, v * job->shape.v_offset);
        map_place(&b, SLOT_DST, ascsim_tensor_skip(row, (int64_t)block * job->dst_block_step), MAP_VECTOR, 16,
                  (vector_steps){BLOCK_BYTES, BLOCK_BYTES});
        isa_require_place(in, "the destination", b.tensors[SLOT_DST], ASCSIM_UB, BLOCK_BYTES);
        ascsim_tensor gathered = ascsim_tensor_skip(job->src, offsets[block]);
        isa_require_place(in, "a block that src0Offset selects", gathered, ASCSIM_UB, BLOCK_BYTES);
        map_place(&b, SLOT_X, gathered, MAP_VECTOR, 16, (vector_steps){BLOCK_BYTES, BLOCK_BYTES});
        map_point(&b, SLOT_Y,
                  ascsim_tensor_at(job->weights,
                                   job->shape.weight_per_block ? term * REPEAT_BLOCKS + block : term));
        if (h)
            map_accumulator(&b, SLOT_Z);
        map_issue(&b);
    }
}

void ascsim_bilinear_interpolation(ascsim_site at, ascsim_tensor dst, ascsim_tensor src,
                                   ascsim_tensor offsets, ascsim_tensor weights, const ascsim_walk *mask,
                                   ascsim_bilinear shape) {
    instruction in;
    if (!isa_begin(&in, at, "BilinearInterpolation", API_BilinearInterpolation, ASCSIM_CORE_VECTOR,
                   ASCSIM_PIPE_V))
        return;
    require_meaning(&in, dst.dtype, TYPE_BIT(HALF));
    require_same_type(&in, dst.dtype, src.dtype);
    require_same_type(&in, dst.dtype, weights.dtype);
    require_meaning(&in, offsets.dtype, TYPE_BIT(UINT32));
    isa_require_range(&in, "hRepeat", shape.h_repeats, 1, MAX_REPEATS);
    isa_require_range(&in, "vRepeat", shape.v_repeats, 1, MAX_REPEATS);
    isa_require_range(&in, "vROffset", shape.v_offset, 128, UINT16_MAX - 1);
    interpolation job = {dst, src, offsets, weights, shape};
    ascsim_walk once = *mask;
    once.repeats = 1;
    if (!walk_resolve(&in, &once, 16, 1, &job.active))
        return;
    isa_require_range(&in, "the mask's count", (int64_t)lanes_span(&job.active), 0, job.active.per_repeat);
    job.dst_block_step = walk_steps(&in, &once, 0, &job.active, 16, UINT16_MAX, UINT8_MAX).block;
    for (int64_t v = 0; v < shape.v_repeats; v++)
        for (int64_t h = 0; h < shape.h_repeats; h++)
            add_term(&in, &job, v, h);
}
