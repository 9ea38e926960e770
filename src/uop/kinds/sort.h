/* Orders records by falling score; equal scores keep their order. Operands: destination, then the sources. */
#ifndef UOP_KINDS_SORT_H
#define UOP_KINDS_SORT_H

#include "uop/uop.h"

enum {
    SORT_PAIRS,   /* joins each score with its 32-bit index, and sorts each group of those records */
    SORT_RECORDS, /* sorts each group of records */
    SORT_MERGE    /* takes the best of the first records of the lists, again and again */
};

enum {
    MERGE_LISTS = 4,
    PAIR_BYTES = 8,
    PAIR_INDEX_AT = 4,
    SORT_GROUP_BYTES = 512 /* at most */
};

typedef struct uop_sort {
    uop head;
    uint32_t form, score_bits;
    uint32_t record, score_at; /* the size of a record, and where its score is, in bytes */
    /* Every operand moves on by one repeat's records, or by their scores or indexes. */
    uint32_t repeats;
    uint32_t length[MERGE_LISTS]; /* of each list; a group has length[0] records */
} uop_sort;

static inline uint32_t sort_total(const uop_sort *op) {
    return op->length[0] + op->length[1] + op->length[2] + op->length[3];
}

/* Keys are in the order of the scores. NaN is above infinity, and -0 equals 0. */
static inline int32_t sort_key(uint32_t score, uint32_t bits) {
    int32_t infinity = bits == 16 ? 0x7C00 : 0x7F800000, magnitude = (int32_t)(score & low_bits(bits - 1));
    int32_t negative = -(int32_t)(score >> (bits - 1));
    return magnitude > infinity ? infinity + 1 : (magnitude ^ negative) - negative;
}

static inline int32_t sort_key_at(GLOBAL const uint8_t *score, uint32_t bits) {
    return sort_key((uint32_t)load_element(score, bits, 0), bits);
}

/* A byte of the record made of source element `index`. The bytes between a half and its index are 0. */
static inline uint8_t sort_record_byte(GLOBAL const uint8_t *data, const uop_sort *op, uint32_t index,
                                       uint32_t byte) {
    uint32_t score_bytes = op->score_bits / 8;
    if (op->form == SORT_RECORDS)
        return data[op->head.address[1] + index * op->record + byte];
    if (byte >= PAIR_INDEX_AT)
        return data[op->head.address[2] + index * 4 + byte - PAIR_INDEX_AT];
    return byte < score_bytes ? data[op->head.address[1] + index * score_bytes + byte] : 0;
}

/* A group is read whole before it is written. */
static inline void sort_group(GLOBAL const uint8_t *control, GLOBAL uint8_t *data, const uop_sort *op,
                              uint32_t first) {
    uint32_t count = op->length[0], spacing = op->form == SORT_PAIRS ? op->score_bits / 8 : op->record;
    GLOBAL const uint8_t *scores = control + op->head.address[1] + first * spacing + op->score_at;
    uint8_t sorted[SORT_GROUP_BYTES] = {0};
    for (uint32_t i = 0; i < count; i++) {
        int32_t key = sort_key_at(scores + i * spacing, op->score_bits);
        uint32_t rank = 0;
        for (uint32_t j = 0; j < count; j++)
            rank += sort_key_at(scores + j * spacing, op->score_bits) + (j < i) > key;
        for (uint32_t byte = 0; byte < op->record; byte++)
            sorted[rank * op->record + byte] = sort_record_byte(data, op, first + i, byte);
    }
    for (uint32_t byte = 0; byte < count * op->record; byte++)
        data[op->head.address[0] + first * op->record + byte] = sorted[byte];
}

static inline void sort_merge(GLOBAL const uint8_t *control, GLOBAL uint8_t *data, const uop_sort *op,
                              uint32_t first) {
    uint32_t taken[MERGE_LISTS] = {0};
    for (uint32_t place = first; place < first + sort_total(op); place++) {
        uint64_t from = 0;
        uint32_t best = 0;
        int32_t best_key = 0;
        for (uint32_t list = 0; list < MERGE_LISTS; list++) {
            if (taken[list] == op->length[list])
                continue;
            uint64_t next = op->head.address[1 + list] + (first + taken[list]) * op->record;
            int32_t key = sort_key_at(control + next + op->score_at, op->score_bits);
            if (!from || key > best_key) {
                from = next;
                best = list;
                best_key = key;
            }
        }
        taken[best]++;
        for (uint32_t byte = 0; byte < op->record; byte++)
            data[op->head.address[0] + place * op->record + byte] = data[from + byte];
    }
}

/* Moves bytes within `data` as the scores in `control` say, so it can also move a shadow of memory. */
static inline void sort_move(GLOBAL const uint8_t *control, GLOBAL uint8_t *data, const uop_sort *op,
                             uint32_t repeat) {
    if (op->form == SORT_MERGE)
        sort_merge(control, data, op, repeat * sort_total(op));
    else
        sort_group(control, data, op, repeat * sort_total(op));
}

static inline void sort_run(GLOBAL uint8_t *memory, const uop_sort *op, uint32_t lane, uint32_t lanes) {
    FOR_EACH_LANE (repeat, op->repeats)
        sort_move(memory, memory, op, (uint32_t)repeat);
}

#endif
