/* The `operand-overlap` rule. A repeat reads its sources and then writes, and repeats overlap in time. So a
 * source may be the very elements that are written, or be overwritten by a later repeat, but nothing between.
 */
#include "isa/vector/map.h"
#include "uop/lanes_region.h"

/* An operand as byte positions. */
typedef struct track {
    int64_t start, block, repeat;
    int64_t length; /* of one repeat, from its start to the end of its last active element */
    uint32_t bits, blocks;
    bool point;
} track;

static inline track track_of(const map_builder *b, int slot, uint32_t reach) {
    const map_operand *operand = &b->op.operand[slot];
    bool point = operand->form == MAP_POINT;
    uint32_t last = ((point ? 1 : reach) * operand->bits - 1) / 8;
    return (track){.start = (int64_t)((uintptr_t)b->tensors[slot].data + b->op.head.address[slot]),
                   .block = operand->steps.block,
                   .repeat = operand->steps.repeat,
                   .length =
                       operand->steps.block || last < BLOCK_BYTES
                           ? (int64_t)(last / BLOCK_BYTES) * operand->steps.block + last % BLOCK_BYTES + 1
                           : BLOCK_BYTES,
                   .bits = operand->bits,
                   .blocks = last / BLOCK_BYTES + 1,
                   .point = point};
}

static uint64_t bytes_of(const vector_lanes *active, const track *t, uint32_t repeat, uint32_t block) {
    return t->point ? low_bits((uint32_t)t->length) : lanes_block_bytes(active, repeat, block, t->bits);
}

/* Whether repeat `reading` of the source has bytes of repeat `writing` of the destination. Within one repeat,
 * a block that is its own source does not count. */
static bool repeats_clash(const vector_lanes *active, const track *dst, uint32_t writing, const track *src,
                          uint32_t reading) {
    int64_t apart = src->start + reading * src->repeat - dst->start - writing * dst->repeat;
    if (apart >= dst->length || -apart >= src->length)
        return false;
    for (uint32_t d = 0; d < dst->blocks; d++)
        for (uint32_t s = 0; s < src->blocks; s++) {
            int64_t shift = apart + s * src->block - d * dst->block;
            if (shift <= -BLOCK_BYTES || shift >= BLOCK_BYTES ||
                (reading == writing && s == d && !src->point))
                continue;
            uint64_t written = bytes_of(active, dst, writing, d), read = bytes_of(active, src, reading, s);
            if (shift < 0 ? (written << -shift) & read : written & (read << shift))
                return true;
        }
    return false;
}

/* The first repeat before `reading` that writes what it reads, or else `reading`. */
static uint32_t earlier_writer(const vector_lanes *active, const track *dst, const track *src,
                               uint32_t reading) {
    int64_t first = src->start + reading * src->repeat - dst->start;
    if (!reading || first + src->length <= 0 || first >= (reading - 1) * dst->repeat + dst->length)
        return reading;
    int64_t low = dst->repeat ? MAX(first - dst->length, 0) / dst->repeat : 0;
    int64_t high = dst->repeat ? (first + src->length) / dst->repeat : 0;
    for (int64_t writing = low; writing <= high && writing < reading; writing++)
        if (repeats_clash(active, dst, (uint32_t)writing, src, reading))
            return (uint32_t)writing;
    return reading;
}

static void explain(finding *f, const track *dst, const track *src) {
    finding_note(f, NO_SITE, "the source starts %" PRId64 " bytes %s the destination",
                 src->start < dst->start ? dst->start - src->start : src->start - dst->start,
                 src->start < dst->start ? "before" : "after");
    finding_help(f, "write the result to another tensor, or exactly over the source");
}

/* A result of another width may replace its source within a repeat: converting in place is usual. */
static void report_overlap(const map_builder *b, const track *dst, const track *src) {
    const instruction *in = b->in;
    const vector_lanes *active = &b->op.active;
    for (uint32_t reading = 0; reading < lanes_repeats(active); reading++) {
        uint32_t writing = earlier_writer(active, dst, src, reading);
        if (writing < reading) {
            explain(report(in->core, RULE_OPERAND_OVERLAP, in->site,
                           "%s: repeat %u overwrites the source of repeat %u", in->name, writing, reading),
                    dst, src);
            return;
        }
        if (dst->bits == src->bits && repeats_clash(active, dst, reading, src, reading)) {
            explain(report(in->core, RULE_OPERAND_OVERLAP, in->site,
                           "%s: a source and the destination overlap in part, in repeat %u", in->name,
                           reading),
                    dst, src);
            return;
        }
    }
}

static bool same_elements(const track *a, const track *b, int64_t later) {
    return a->start == b->start && a->bits == b->bits && a->block == b->block && !b->point &&
           (a->repeat == b->repeat || !later);
}

/* Repeats that lie among one another meet only if some number of block strides is one of repeat strides. */
static bool repeats_meet(const track *t, int64_t later) {
    for (int64_t blocks = 1; t->repeat && blocks < t->blocks; blocks++)
        if (blocks * t->block % t->repeat == 0 && blocks * t->block / t->repeat <= later)
            return true;
    return !t->repeat;
}

void map_check_overlap(map_builder *b) {
    const vector_lanes *active = &b->op.active;
    int64_t later = (int64_t)lanes_repeats(active) - 1;
    uint32_t reach = lanes_reach(active);
    b->op.head.flags = 0;
    if (later < 0 || !reach)
        return;
    track dst = track_of(b, SLOT_DST, reach);
    bool one_place = dst.blocks > 1 && !dst.block;
    bool rewrites = one_place || (later && dst.repeat < dst.length && repeats_meet(&dst, later));
    if (UNLIKELY(one_place))
        report(b->in->core, RULE_UNDOCUMENTED, b->in->site,
               "%s: with dstBlkStride 0 the blocks of a repeat overwrite one another; here the last one wins",
               b->in->name);
    if (rewrites)
        b->op.head.flags = UOP_SERIAL;
    for (int slot = SLOT_X; slot < MAP_OPERANDS; slot++) {
        if (b->op.operand[slot].form != MAP_VECTOR && b->op.operand[slot].form != MAP_POINT)
            continue;
        track src = track_of(b, slot, reach);
        if (src.start >= dst.start + later * dst.repeat + dst.length ||
            dst.start >= src.start + later * src.repeat + src.length ||
            (!rewrites && same_elements(&dst, &src, later)))
            continue;
        b->op.head.flags = UOP_SERIAL;
        if (b->in->core->device->checks && !(b->may_feed >> slot & 1) &&
            lanes_span(active) <= (uint64_t)b->in->core->profile->buffer_bytes[ASCSIM_UB] * 8)
            report_overlap(b, &dst, &src);
    }
}
