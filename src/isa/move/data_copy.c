/* DataCopy by element count and by bursts. */
#include "isa/isa.h"
#include "uop/kinds/copy.h"

#include <ascsim/move.h>

typedef struct copy_path {
    ascsim_space from, to;
    api_id by_count, by_bursts;
    ascsim_core_kind unit;
    ascsim_pipe pipe;
} copy_path;

static const copy_path paths[] = {
    {ASCSIM_GM, ASCSIM_UB, API_DataCopy_gm_ub_count, API_DataCopy_gm_ub_strided, ASCSIM_CORE_VECTOR,
     ASCSIM_PIPE_MTE2},
    {ASCSIM_UB, ASCSIM_GM, API_DataCopy_gm_ub_count, API_DataCopy_gm_ub_strided, ASCSIM_CORE_VECTOR,
     ASCSIM_PIPE_MTE3},
    {ASCSIM_UB, ASCSIM_UB, API_DataCopy_ub_to_ub_count, API_DataCopy_ub_to_ub_strided, ASCSIM_CORE_VECTOR,
     ASCSIM_PIPE_V},
    {ASCSIM_GM, ASCSIM_L1, API_DataCopy_gm_to_l1_count, API_DataCopy_gm_to_l1_strided, ASCSIM_CORE_CUBE,
     ASCSIM_PIPE_MTE2},
    {ASCSIM_UB, ASCSIM_L1, API_DataCopy_ub_to_l1_count, API_DataCopy_ub_to_l1_strided, ASCSIM_CORE_VECTOR,
     ASCSIM_PIPE_MTE3},
    {ASCSIM_L1, ASCSIM_GM, API_DataCopy_l1_to_gm_count, API_DataCopy_l1_to_gm_strided, ASCSIM_CORE_CUBE,
     ASCSIM_PIPE_MTE3},
};

static bool begin_copy(instruction *in, ascsim_site at, ascsim_tensor dst, ascsim_tensor src, bool by_count) {
    for (const copy_path *path = paths; path < paths + COUNT_OF(paths); path++) {
        if (path->from != src.space || path->to != dst.space)
            continue;
        if (!isa_begin(in, at, "DataCopy", by_count ? path->by_count : path->by_bursts, path->unit,
                       path->pipe))
            return false;
        isa_require_types(in, src.dtype);
        isa_require_place(in, "the destination", dst, path->to, path->to == ASCSIM_GM ? 1 : BLOCK_BYTES);
        isa_require_place(in, "the source", src, path->from, path->from == ASCSIM_GM ? 1 : BLOCK_BYTES);
        return true;
    }
    isa_begin(in, at, "DataCopy", API_EVERYWHERE, ASCSIM_CORE_BOTH, ASCSIM_PIPE_S);
    isa_fault(in, RULE_UNSUPPORTED_API, "this form of DataCopy has no path from %s to %s",
              ascsim_space_name((ascsim_space)src.space), ascsim_space_name((ascsim_space)dst.space));
}

void ascsim_data_copy(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, uint64_t elements) {
    instruction in;
    if (!begin_copy(&in, at, dst, src, true))
        return;
    isa_require_range(&in, "count", (int64_t)elements, 0, UINT32_MAX);
    uint64_t bytes = elements * tensor_bits(src) / 8;
    uop_copy op = {UOP_HEAD(copy), .run = bytes / BLOCK_BYTES * BLOCK_BYTES};
    if (op.run != bytes)
        finding_help(report(in.core, RULE_COPY_TRUNCATED, at,
                            "DataCopy moves only %" PRIu64 " of the %" PRIu64 " bytes asked for", op.run,
                            bytes),
                     "round the count up to a multiple of 32 bytes, or use DataCopyPad");
    ISSUE(&in, &op, dst, src);
}

void ascsim_data_copy_bursts(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_bursts bursts) {
    instruction in;
    if (!begin_copy(&in, at, dst, src, false))
        return;
    isa_require_range(&in, "blockCount", bursts.count, 0, 4095);
    isa_require_range(&in, "blockLen", bursts.length, 0, UINT16_MAX);
    int64_t run = (int64_t)bursts.length * BLOCK_BYTES;
    uop_copy op = {UOP_HEAD(copy), .run = run};
    copy_repeat(&op, bursts.count, run + (int64_t)bursts.dst_gap * BLOCK_BYTES,
                run + (int64_t)bursts.src_gap * BLOCK_BYTES);
    ISSUE(&in, &op, dst, src);
}
