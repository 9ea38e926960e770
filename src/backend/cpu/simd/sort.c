#include "uop/kinds/sort.h"
#include "backend/cpu/simd/simd.h"

enum {
    MOST_RECORDS = 32
};

ALWAYS_INLINE vint32 keys_of(vint32 scores, uint32_t bits) {
    int32_t infinity = bits == 16 ? 0x7C00 : 0x7F800000;
    vint32 magnitude = scores & (int32_t)low_bits(bits - 1), nan = magnitude > infinity;
    vint32 negative = (vint32)((vuint32)scores << (32 - bits)) >> 31;
    return (nan & (infinity + 1)) | (~nan & ((magnitude ^ negative) - negative));
}

/* A record's rank is the number of greater keys, plus the number of equal keys before it. */
ALWAYS_INLINE void rank_keys(int32_t *ranks, const int32_t *keys, int count) {
    static const int32_t places[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const int vectors = count / LANES;
    vint32 mine[MOST_RECORDS / LANES], rank[MOST_RECORDS / LANES];
#pragma GCC unroll 8
    for (int v = 0; v < vectors; v++) {
        mine[v] = ((const vint32 *)keys)[v] - 1;
        rank[v] = (vint32){0};
    }
#pragma GCC unroll 8
    for (int own = 0; own < vectors; own++)
        for (int lane = 0; lane < LANES; lane++) {
            /* From its own turn on, an equal key no longer comes first. */
            mine[own] -= *(const vint32 *)places == lane;
#pragma GCC unroll 8
            for (int v = 0; v < vectors; v++)
                rank[v] -= keys[own * LANES + lane] > mine[v];
        }
#pragma GCC unroll 8
    for (int v = 0; v < vectors; v++)
        ((vint32 *)ranks)[v] = rank[v];
}

ALWAYS_INLINE void sort_pairs(uint8_t *memory, const uop_sort *op, uint32_t bits) {
    mem32 *dst = (mem32 *)(memory + op->head.address[0]);
    const uint8_t *src = memory + op->head.address[1], *src_indexes = memory + op->head.address[2];
    for (uint32_t repeat = op->repeats; repeat--;) {
        int32_t scores[MOST_RECORDS], keys[MOST_RECORDS], ranks[MOST_RECORDS];
        uint32_t indexes[MOST_RECORDS];
        memcpy(indexes, src_indexes, sizeof indexes);
#pragma GCC unroll 8
        for (int v = 0; v < MOST_RECORDS / LANES; v++) {
            ((vint32 *)scores)[v] = bits == 16 ? __builtin_convertvector(((const vuint16 *)src)[v], vint32)
                                               : ((const vint32 *)src)[v];
            ((vint32 *)keys)[v] = keys_of(((vint32 *)scores)[v], bits);
        }
        rank_keys(ranks, keys, MOST_RECORDS);
#pragma GCC unroll 8
        for (int i = 0; i < MOST_RECORDS; i++)
            ((mem64 *)dst)[ranks[i]] = (uint32_t)scores[i] | (uint64_t)indexes[i] << 32;
        dst += 2 * MOST_RECORDS;
        src += MOST_RECORDS * bits / 8;
        src_indexes += sizeof indexes;
    }
}

/* A proposal has as many bytes as its score has bits. */
ALWAYS_INLINE void sort_proposals(uint8_t *memory, const uop_sort *op, size_t bits) {
    enum {
        COUNT = 16
    };
    for (size_t at = 0; at < op->repeats * bits * COUNT; at += COUNT * bits) {
        uint8_t records[SORT_GROUP_BYTES];
        int32_t keys[COUNT], ranks[COUNT];
        memcpy(records, memory + op->head.address[1] + at, COUNT * bits);
        for (size_t i = 0; i < COUNT; i++)
            keys[i] = (int32_t)load_element(records + i * bits + op->score_at, bits, 0);
        for (int v = 0; v < COUNT / LANES; v++)
            ((vint32 *)keys)[v] = keys_of(((vint32 *)keys)[v], bits);
        rank_keys(ranks, keys, COUNT);
        for (size_t i = 0; i < COUNT; i++)
            memcpy(memory + op->head.address[0] + at + ranks[i] * bits, records + i * bits, bits);
    }
}

/* A ticket orders records by key, then by list and place, and says where its record is. */
enum {
    TICKET_PLACE_BITS = 14,
    LIST_PLACES = 1 << (TICKET_PLACE_BITS - 2)
};

#define NO_TICKET INT64_MIN

/* The tickets of a list, followed by NO_TICKET. */
ALWAYS_INLINE void write_tickets(int64_t *tickets, const uint8_t *scores, uint32_t list, uint32_t length,
                                 size_t record, uint32_t bits) {
    for (uint32_t i = 0; i < length; i++) {
        int64_t key = sort_key_at(scores + i * record, bits);
        *tickets++ =
            key * (1 << TICKET_PLACE_BITS) + ((1 << TICKET_PLACE_BITS) - 1 - (list * LIST_PLACES + i));
    }
    *tickets = NO_TICKET;
}

/* One step of a merge of two lists of tickets, without a branch. */
ALWAYS_INLINE int64_t take_better(const int64_t **a, const int64_t **b) {
    int64_t x = **a, y = **b;
    *a += x > y;
    *b += x <= y;
    return MAX(x, y);
}

/* Merging two lists at a time takes the same records in the same order as choosing among four. */
ALWAYS_INLINE void merge_lists(uint8_t *memory, const uop_sort *op, size_t start, size_t record,
                               uint32_t bits) {
    int64_t lists[MERGE_LISTS * LIST_PLACES], halves[MERGE_LISTS * LIST_PLACES];
    const int64_t *next[MERGE_LISTS];
    const uint8_t *sources[MERGE_LISTS];
    int64_t *free_place = lists;
    for (uint32_t list = 0; list < MERGE_LISTS; list++) {
        sources[list] = memory + op->head.address[1 + list] + start;
        next[list] = free_place;
        write_tickets(free_place, sources[list] + op->score_at, list, op->length[list], record, bits);
        free_place += op->length[list] + 1;
    }
    uint32_t first_count = op->length[0] + op->length[1], second_count = op->length[2] + op->length[3], i = 0;
    int64_t *first = halves, *second = halves + first_count + 1;
    for (; i < MIN(first_count, second_count); i++) {
        first[i] = take_better(&next[0], &next[1]);
        second[i] = take_better(&next[2], &next[3]);
    }
    for (; i < first_count; i++)
        first[i] = take_better(&next[0], &next[1]);
    for (; i < second_count; i++)
        second[i] = take_better(&next[2], &next[3]);
    first[first_count] = second[second_count] = NO_TICKET;

    const int64_t *a = first, *b = second;
    uint8_t *dst = memory + op->head.address[0] + start;
    for (i = 0; i < first_count + second_count; i++, dst += record) {
        size_t place = ~(size_t)take_better(&a, &b) % (1 << TICKET_PLACE_BITS);
        memcpy(dst, sources[place / LIST_PLACES] + place % LIST_PLACES * record, record);
    }
}

ALWAYS_INLINE void sort_with(uint8_t *memory, const uop_sort *op, uint32_t bits) {
    if (op->form == SORT_PAIRS)
        sort_pairs(memory, op, bits);
    else if (op->form == SORT_RECORDS)
        sort_proposals(memory, op, bits);
    for (size_t repeat = 0; op->form == SORT_MERGE && repeat < op->repeats; repeat++) {
        size_t start = repeat * sort_total(op) * op->record;
        if (op->record == PAIR_BYTES)
            merge_lists(memory, op, start, PAIR_BYTES, bits);
        else
            merge_lists(memory, op, start, bits, bits);
    }
}

FAST_PATH(sort) {
    const uop_sort *op = (const uop_sort *)head;
    if (op->form == SORT_MERGE && (head->flags & UOP_SERIAL))
        return false;
    if (op->score_bits == 16)
        sort_with(memory, op, 16);
    else
        sort_with(memory, op, 32);
    return true;
}
