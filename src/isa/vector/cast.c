/* Cast, Truncate, CastDequant and the dequantisation register. */
#include "isa/vector/map.h"

enum {
    DEQ_TABLE_WORDS = 16
};

static const char *const mode_names[ASCSIM_ROUND_COUNT] = {"CAST_NONE", "CAST_RINT",  "CAST_FLOOR",
                                                           "CAST_CEIL", "CAST_ROUND", "CAST_TRUNC",
                                                           "CAST_ODD",  "CAST_HYBRID"};

static bool begin_deq(instruction *in, ascsim_site at) {
    return isa_begin(in, at, "SetDeqScale", API_SetDeqScale, ASCSIM_CORE_BOTH, ASCSIM_PIPE_S) &&
           (in->core->kind & ASCSIM_CORE_VECTOR);
}

static void write_deq(const instruction *in, deq_form form, uint64_t bits) {
    vector_state *state = &in->core->isa.vector;
    state->deq_form = form;
    state->deq_bits = bits;
    state->deq_origin = written_by(in);
}

static uint64_t deq_word(const instruction *in, float scale, int64_t offset, bool to_signed) {
    isa_require_range(in, "offset", offset, -256, 511);
    return float_bits(scale) | ((uint64_t)offset & 0x1FF) << DEQ_OFFSET_BIT |
           (uint64_t)to_signed << DEQ_SIGNED_BIT;
}

void ascsim_set_deq_scale_half(ascsim_site at, ascsim_value scale) {
    instruction in;
    if (!begin_deq(&in, at))
        return;
    require_meaning(&in, scale.dtype, TYPE_BIT(HALF));
    write_deq(&in, DEQ_HALF, scale.bits);
}

void ascsim_set_deq_scale(ascsim_site at, float scale, int64_t offset, bool to_signed) {
    instruction in;
    if (begin_deq(&in, at))
        write_deq(&in, DEQ_WORD, deq_word(&in, scale, offset, to_signed));
}

/* The vendor's library orders its scalar stores with the vector pipe, so they count as that pipe's. */
void ascsim_set_deq_table(ascsim_site at, ascsim_tensor table, const float scales[16],
                          const int16_t offsets[16], const bool to_signed[16]) {
    instruction in;
    if (!begin_deq(&in, at))
        return;
    in.pipe = ASCSIM_PIPE_V;
    isa_require_place(&in, "the table", table, ASCSIM_UB, BLOCK_BYTES);
    table = ascsim_tensor_as(table, ASCSIM_UINT64);
    for (int i = 0; i < DEQ_TABLE_WORDS; i++)
        map_store_word(&in, ascsim_tensor_at(table, i), deq_word(&in, scales[i], offsets[i], to_signed[i]));
    write_deq(&in, DEQ_TABLE, 0);
    in.core->isa.vector.deq_table = table;
}

/* There is no sensible result without the right form of the register, so its absence is a fault. */
static const vector_state *read_deq(const instruction *in, deq_form form) {
    static const char *const setters[] = {[DEQ_HALF] = "SetDeqScale(half)",
                                          [DEQ_WORD] = "SetDeqScale(scale, offset, signMode)",
                                          [DEQ_TABLE] = "SetDeqScale(tensor, vdeqInfo)"};
    const vector_state *state = &in->core->isa.vector;
    bool usable = state->deq_origin.run && state->deq_form == form;
    if (usable && is_fresh(in->core, state->deq_origin))
        return state;
    finding *f = (usable ? report : report_fault)(in->core, RULE_STALE_STATE, in->site,
                                                  "%s needs a scale from %s, which this kernel has not set",
                                                  in->name, setters[form]);
    if (state->deq_origin.run)
        finding_note(f, state->deq_origin.site, "the register was last set here");
    if (!usable)
        core_abort(in->core);
    return state;
}

ascsim_value deq_half_scale(const instruction *in) {
    return (ascsim_value){ASCSIM_HALF, read_deq(in, DEQ_HALF)->deq_bits};
}

static void convert_elements(const instruction *in, element_operation operation, ascsim_tensor dst,
                             ascsim_tensor src, ascsim_round mode, const ascsim_walk *walk) {
    element_rule rule = {operation, src.dtype, dst.dtype, mode, conversion_flags(in->core, dst.dtype)};
    map_builder b;
    if (!map_start(&b, in, walk, UNARY_STRIDES(walk), rule))
        return;
    if (tensor_bits(dst) == 4) {
        uint64_t unpaired = b.op.active.tail % 2;
        for (int word = 0; word < MASK_WORDS; word++)
            unpaired |= (b.op.active.mask[word] ^ b.op.active.mask[word] >> 1) & 0x5555555555555555;
        if (unpaired)
            isa_fault(in, RULE_PARAM_RANGE,
                      "%s to %s must write whole bytes, so its count or mask must be even", in->name,
                      ascsim_dtype_name(dst.dtype));
    }
    map_vector(&b, SLOT_DST, dst, 0);
    map_vector(&b, SLOT_X, src, 1);
    if (operation == ELEMENT_SCALE)
        map_constant(&b, SLOT_Z, deq_half_scale(in));
    map_issue(&b);
}

static __attribute__((noreturn, cold)) void refuse_mode(const instruction *in, ascsim_dtype from,
                                                        ascsim_dtype to, ascsim_round mode, uint32_t modes) {
    char list[128] = "";
    for (int other = 0, used = 0; other < ASCSIM_ROUND_COUNT; other++)
        if (modes >> other & 1)
            used += snprintf(list + used, sizeof list - used, "%s%s", used ? ", " : "", mode_names[other]);
    isa_fault(in, RULE_UNSUPPORTED_DTYPE, "%s from %s to %s on %s does not take %s; it takes %s", in->name,
              ascsim_dtype_name(from), ascsim_dtype_name(to), in->core->profile->id, mode_names[mode], list);
}

void ascsim_cast(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_round mode,
                 const ascsim_walk *walk) {
    instruction in;
    if (!isa_begin(&in, at, "Cast", API_Cast, ASCSIM_CORE_VECTOR, ASCSIM_PIPE_V))
        return;
    ascsim_dtype from = src.dtype, to = dst.dtype;
    isa_require_range(&in, "roundMode", mode, 0, ASCSIM_ROUND_COUNT - 1);
    require_meaning(&in, from, ALL_TYPES);
    require_meaning(&in, to, is_complex(from) ? COMPLEX_TYPES : ALL_TYPES & ~COMPLEX_TYPES);
    const api_entry *entry = &in.core->profile->apis[API_Cast];
    if (from == ASCSIM_INT32 && to == ASCSIM_HALF && api_find_signature(entry, SIGNATURE(from, to, to))) {
        convert_elements(&in, ELEMENT_SCALE, dst, src, ASCSIM_ROUND_RINT, walk);
        return;
    }
    const api_signature *signature = api_find_signature(entry, SIGNATURE(from, to));
    if (!signature)
        isa_require_types(&in, SIGNATURE(from, to));
    else if (signature->modes && !(signature->modes >> mode & 1))
        refuse_mode(&in, from, to, mode, signature->modes);
    convert_elements(&in, from == to ? ELEMENT_ROUND : ELEMENT_CONVERT, dst, src, mode, walk);
}

void ascsim_truncate(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_round mode,
                     const ascsim_walk *walk) {
    instruction in;
    if (!isa_begin(&in, at, "Truncate", API_Truncate, ASCSIM_CORE_VECTOR, ASCSIM_PIPE_V))
        return;
    require_meaning(&in, src.dtype, FLOAT_TYPES);
    isa_require_types(&in, src.dtype);
    require_same_type(&in, dst.dtype, src.dtype);
    isa_require_range(&in, "roundMode", mode, ASCSIM_ROUND_RINT, ASCSIM_ROUND_TRUNC);
    convert_elements(&in, ELEMENT_ROUND, dst, src, mode, walk);
}

/* The results fill half blocks, so a block is a repeat here. Unless the blocks are adjacent, each of the
 * eight in a repeat of the walk has a record of its own. */
static void quantize_blocks(const instruction *in, ascsim_tensor dst, ascsim_tensor src, bool by_table,
                            bool second_half, const ascsim_walk *walk) {
    map_builder whole;
    if (!map_start(&whole, in, walk, UNARY_STRIDES(walk),
                   (element_rule){ELEMENT_QUANTIZE, ASCSIM_INT16, dst.dtype}))
        return;
    map_vector(&whole, SLOT_DST, ascsim_tensor_as(dst, ASCSIM_INT16), 0);
    map_vector(&whole, SLOT_X, src, 1);
    map_check_overlap(&whole);
    uint32_t adjacent = whole.op.head.flags & UOP_SERIAL ? 0 : (uint32_t)whole.op.dense;
    const vector_state *state = read_deq(in, by_table ? DEQ_TABLE : DEQ_WORD);
    if (by_table)
        map_place(&whole, SLOT_Y, state->deq_table, MAP_VECTOR, 64, (vector_steps){BLOCK_BYTES, 0});
    else
        map_constant(&whole, SLOT_Y, (ascsim_value){ASCSIM_UINT64, state->deq_bits});
    map_builder b = whole;
    b.op.dense = 0;
    b.tensors[SLOT_DST] = dst;
    b.op.operand[SLOT_DST].bits = 8;
    b.may_feed = ~0u;
    if (adjacent) {
        lanes_of_count(&b.op.active, adjacent, BLOCK_BYTES / 2);
        b.op.operand[SLOT_DST].steps = b.op.operand[SLOT_X].steps = (vector_steps){BLOCK_BYTES, BLOCK_BYTES};
        b.op.head.address[SLOT_DST] = second_half * BLOCK_BYTES / 2;
        map_issue(&b);
        return;
    }
    for (uint32_t block = 0; block < REPEAT_BLOCKS; block++) {
        if (!lanes_of_block(&b.op.active, &whole.op.active, block))
            continue;
        b.op.head.address[SLOT_DST] =
            block * b.op.operand[SLOT_DST].steps.block + second_half * BLOCK_BYTES / 2;
        b.op.head.address[SLOT_X] = (uint64_t)block * b.op.operand[SLOT_X].steps.block;
        map_issue(&b);
    }
}

void ascsim_cast_dequant(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, bool by_table,
                         bool second_half, const ascsim_walk *walk) {
    instruction in;
    if (!isa_begin(&in, at, "CastDequant", API_CastDequant, ASCSIM_CORE_VECTOR, ASCSIM_PIPE_V))
        return;
    require_meaning(&in, src.dtype, TYPE_BIT(INT16) | TYPE_BIT(INT32));
    require_meaning(&in, dst.dtype,
                    src.dtype == ASCSIM_INT32 ? TYPE_BIT(HALF) : TYPE_BIT(INT8) | TYPE_BIT(UINT8));
    isa_require_types(&in, SIGNATURE(src.dtype, dst.dtype));
    if (src.dtype == ASCSIM_INT32)
        convert_elements(&in, ELEMENT_SCALE, dst, src, ASCSIM_ROUND_RINT, walk);
    else
        quantize_blocks(&in, dst, src, by_table, second_half, walk);
}
