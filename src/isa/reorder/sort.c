/* Sorting and merging of pairs and of region proposals. */
#include "uop/kinds/sort.h"
#include "isa/reorder/operands.h"
#include "uop/kinds/copy.h"

enum {
    PAIR_GROUP = 32,
    PROPOSAL_GROUP = 16,
    PROPOSAL_ELEMENTS = 8,
    PROPOSAL_SCORE = 4,
    PROPOSAL_LABEL = 5,
    MAX_LIST_LENGTH = 4095,
    ALL_LISTS = 15,
    SCAN_BYTES = 8192
};

/* A record for pairs or proposals with the scores of `tensor`. */
static uop_sort sort_of(const instruction *in, uint32_t form, ascsim_tensor tensor, bool proposals,
                        int64_t repeats) {
    if (tensor.dtype != ASCSIM_HALF && tensor.dtype != ASCSIM_FLOAT)
        isa_fault(in, RULE_UNSUPPORTED_DTYPE, "%s sorts half or float, not %s", in->name,
                  ascsim_dtype_name((ascsim_dtype)tensor.dtype));
    isa_require_range(in, "repeatTime", repeats, 0, MAX_REPEATS);
    uint32_t size = element_bytes(tensor);
    return (uop_sort){UOP_HEAD(sort),
                      .form = form,
                      .score_bits = size * 8,
                      .record = proposals ? PROPOSAL_ELEMENTS * size : PAIR_BYTES,
                      .score_at = proposals ? PROPOSAL_SCORE * size : 0,
                      .repeats = (uint32_t)repeats};
}

/* For a source of a group sort that has `size` bytes for each record. */
static void check_group_overlap(const instruction *in, uop_sort *op, ascsim_tensor dst, ascsim_tensor src,
                                uint32_t size) {
    uint32_t dst_step = op->length[0] * op->record, src_step = op->length[0] * size;
    if (!tensors_overlap(dst, (uint64_t)op->repeats * dst_step, src, (uint64_t)op->repeats * src_step))
        return;
    op->head.flags = UOP_SERIAL;
    if (feeds_stream(dst, (vector_steps){dst_step / REPEAT_BLOCKS, dst_step}, src, src_step, op->repeats))
        report_feedback(in);
}

void ascsim_sort_pairs(ascsim_site at, ascsim_tensor dst, ascsim_tensor scores, ascsim_tensor indexes,
                       int64_t repeats) {
    instruction in;
    if (!reorder_begin(&in, at, "Sort32", API_Sort32))
        return;
    isa_require_types(&in, SIGNATURE(scores.dtype, indexes.dtype, dst.dtype));
    require_blocks(&in, "the destination", dst);
    require_blocks(&in, "the score tensor", scores);
    require_blocks(&in, "the index tensor", indexes);
    uop_sort op = sort_of(&in, SORT_PAIRS, scores, false, repeats);
    op.length[0] = PAIR_GROUP;
    check_group_overlap(&in, &op, dst, scores, element_bytes(scores));
    check_group_overlap(&in, &op, dst, indexes, sizeof(uint32_t));
    ISSUE(&in, &op, dst, scores, indexes);
}

void ascsim_sort_proposals(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, int64_t repeats) {
    instruction in;
    if (!reorder_begin(&in, at, "RpSort16", API_RpSort16))
        return;
    require_operands(&in, dst, src);
    uop_sort op = sort_of(&in, SORT_RECORDS, src, true, repeats);
    op.length[0] = PROPOSAL_GROUP;
    check_group_overlap(&in, &op, dst, src, op.record);
    ISSUE(&in, &op, dst, src);
}

/* Returns the number of proposals. */
static uint32_t check_field_move(const instruction *in, ascsim_tensor dst, ascsim_tensor src, int64_t repeats,
                                 int64_t field) {
    require_operands(in, dst, src);
    isa_require_range(in, "repeatTime", repeats, 0, MAX_REPEATS);
    isa_require_range(in, "modeNumber", field, 0, PROPOSAL_LABEL);
    return (uint32_t)repeats * PROPOSAL_GROUP;
}

void ascsim_proposal_concat(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, int64_t repeats,
                            int64_t field) {
    instruction in;
    if (!reorder_begin(&in, at, "ProposalConcat", API_ProposalConcat))
        return;
    uint64_t count = check_field_move(&in, dst, src, repeats, field), size = element_bytes(src);
    uop_copy op = {UOP_HEAD(copy), .run = size};
    op.head.address[0] = (uint64_t)field * size;
    copy_repeat(&op, (uint32_t)count, PROPOSAL_ELEMENTS * (int64_t)size, (int64_t)size);
    if (tensors_overlap(dst, count * PROPOSAL_ELEMENTS * size, src, count * size)) {
        report_shared_memory(&in);
        op.head.flags = UOP_SERIAL;
    }
    ISSUE(&in, &op, dst, src);
}

void ascsim_proposal_extract(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, int64_t repeats,
                             int64_t field) {
    instruction in;
    if (!reorder_begin(&in, at, "ProposalExtract", API_ProposalExtract))
        return;
    uint32_t elements = check_field_move(&in, dst, src, repeats, field) * PROPOSAL_ELEMENTS;
    /* A source that only runs on into the destination is reported as leaving its tensor. */
    bool ahead = distance(src, dst) > 0 && distance(src, dst) < src.bytes;
    if (pick_periodic(&in, dst, src, elements, PROPOSAL_ELEMENTS, (uint32_t)field) && ahead)
        report_shared_memory(&in);
}

/* How many records of a list come before the first key below `bound`. Also gives the least key among them. */
static uint32_t scan_list(const instruction *in, const uop_sort *op, ascsim_tensor list, uint32_t length,
                          int32_t bound, int32_t *least) {
    uint8_t records[SCAN_BYTES];
    *least = INT32_MAX;
    for (uint32_t first = 0, count; first < length; first += count) {
        count = MIN(length - first, SCAN_BYTES / op->record);
        read_control(in, list, (uint64_t)first * op->record, records, (uint64_t)count * op->record);
        for (uint32_t i = 0; i < count; i++) {
            int32_t key = sort_key_at(records + i * op->record + op->score_at, op->score_bits);
            if (key < bound)
                return first + i;
            *least = MIN(*least, key);
        }
    }
    return length;
}

/* Cuts the lists to what a merge has taken when the first one runs out. That is the list whose least key is
 * greatest, and another list has by then given every record that comes before that key. */
static void stop_at_exhaustion(const instruction *in, uop_sort *op, const ascsim_tensor *lists) {
    int32_t last_key = INT32_MIN, least;
    int exhausted = 0;
    for (int list = 0; list < MERGE_LISTS; list++)
        if (scan_list(in, op, lists[list], op->length[list], INT32_MIN, &least) && least > last_key) {
            last_key = least;
            exhausted = list;
        }
    for (int list = 0; list < MERGE_LISTS; list++)
        if (list != exhausted)
            op->length[list] =
                scan_list(in, op, lists[list], op->length[list], last_key + (list > exhausted), &least);
}

static bool may_repeat(const uop_sort *op, const ascsim_merge_params *params) {
    bool regular = params->valid == ALL_LISTS && !params->stop_when_exhausted;
    for (int list = 1; list < MERGE_LISTS; list++)
        regular &= op->length[list] == op->length[0] &&
                   distance(params->lists[list - 1], params->lists[list]) == op->length[0] * op->record;
    return regular;
}

static void take_lists(const instruction *in, uop_sort *op, const ascsim_merge_params *params) {
    if (params->valid == 1)
        report(in->core, RULE_UNDOCUMENTED, in->site,
               "%s: a validBit of 1 is not documented; here it copies the list", in->name);
    else if (params->valid != 3 && params->valid != 7 && params->valid != ALL_LISTS)
        isa_fault(in, RULE_PARAM_RANGE, "%s: validBit is %" PRId64 ", but must be 3, 7 or 15", in->name,
                  params->valid);
    for (int list = 0; params->valid >> list & 1; list++) {
        isa_require_range(in, "an entry of elementLengths", params->lengths[list], 0, MAX_LIST_LENGTH);
        op->length[list] = (uint32_t)params->lengths[list];
        if (op->length[list])
            isa_require_place(in, "a source list", params->lists[list], ASCSIM_UB, op->record);
        else if (params->stop_when_exhausted)
            report(in->core, RULE_UNDOCUMENTED, in->site,
                   "%s: list %d is empty, and the merge is to stop when one runs out; here that list is left "
                   "out",
                   in->name, list + 1);
    }
    if (op->repeats > 1 && !may_repeat(op, params)) {
        report(in->core, RULE_UNDOCUMENTED, in->site,
               "%s: repeatTimes needs four lists of one length that follow one another, and no "
               "ifExhaustedSuspension; here it merges once",
               in->name);
        op->repeats = 1;
    }
}

static void merge(const instruction *in, ascsim_tensor dst, const ascsim_merge_params *params,
                  bool proposals) {
    isa_require_types(in, dst.dtype);
    uop_sort op = sort_of(in, SORT_MERGE, dst, proposals, params->repeats);
    isa_require_place(in, "the destination", dst, ASCSIM_UB, proposals ? op.record : BLOCK_BYTES);
    take_lists(in, &op, params);
    if (!op.repeats)
        return;
    if (params->stop_when_exhausted)
        stop_at_exhaustion(in, &op, params->lists);

    reorder_state *state = &in->core->isa.reorder;
    ascsim_tensor operands[1 + MERGE_LISTS] = {dst};
    uint64_t step = (uint64_t)sort_total(&op) * op.record;
    for (int list = 0; list < MERGE_LISTS; list++) {
        state->merged.taken[list] = (uint16_t)op.length[list];
        operands[1 + list] = op.length[list] ? params->lists[list] : dst;
        if (op.length[list] && tensors_overlap(dst, op.repeats * step, params->lists[list],
                                               (op.repeats - 1) * step + op.length[list] * op.record))
            op.head.flags = UOP_SERIAL;
    }
    state->merged_origin = written_by(in);
    if (op.head.flags)
        report_shared_memory(in);
    isa_issue(in, &op.head, operands, COUNT_OF(operands));
}

void ascsim_merge_pairs(ascsim_site at, ascsim_tensor dst, const ascsim_merge_params *params) {
    instruction in;
    if (reorder_begin(&in, at, "MrgSort", API_MrgSort))
        merge(&in, dst, params, false);
}

void ascsim_merge_proposals(ascsim_site at, ascsim_tensor dst, const ascsim_merge_params *params) {
    instruction in;
    if (reorder_begin(&in, at, "MrgSort4", API_MrgSort4))
        merge(&in, dst, params, true);
}

ascsim_merge_counts ascsim_last_merge_counts(ascsim_site at) {
    instruction in;
    if (!reorder_begin_register(&in, at, "GetMrgSortResult", API_GetMrgSortResult))
        return (ascsim_merge_counts){0};
    require_fresh(&in, in.core->isa.reorder.merged_origin, "MrgSort or MrgSort4");
    return in.core->isa.reorder.merged;
}
