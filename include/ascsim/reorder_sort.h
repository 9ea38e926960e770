/* Sorting by falling score. Equal scores keep their order, and NaN comes first.
 *
 * A pair has 8 bytes: a score, and from byte 4 a uint32 index. A proposal has 8 elements: x1, y1, x2, y2,
 * score, label and two more. Each product sorts one of the two. */
#ifndef ASCSIM_REORDER_SORT_H
#define ASCSIM_REORDER_SORT_H

#include <ascsim/kernel.h>

ASCSIM_BEGIN_API

enum {
    ASCSIM_MERGE_LISTS = 4
};

/* Sort32: each repeat makes 32 sorted pairs. */
void ascsim_sort_pairs(ascsim_site at, ascsim_tensor dst, ascsim_tensor scores, ascsim_tensor indexes,
                       int64_t repeats);

/* RpSort16: each repeat sorts 16 proposals. It may be done in place. */
void ascsim_sort_proposals(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, int64_t repeats);

/* ProposalConcat and ProposalExtract: each repeat writes or reads one field, 0 to 5, of 16 proposals. */
void ascsim_proposal_concat(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, int64_t repeats,
                            int64_t field);
void ascsim_proposal_extract(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, int64_t repeats,
                             int64_t field);

/* MrgSortSrcList with MrgSort4Info. */
typedef struct ascsim_merge_params {
    ascsim_tensor lists[ASCSIM_MERGE_LISTS];
    int64_t lengths[ASCSIM_MERGE_LISTS];
    bool stop_when_exhausted; /* stop as soon as one list is used up */
    int64_t valid;            /* the lists in use, as bits: 3, 7 or 15 */
    int64_t repeats;          /* above 1 only for four lists of one length that follow one another */
} ascsim_merge_params;

/* MrgSort and MrgSort4: merge sorted lists. */
void ascsim_merge_pairs(ascsim_site at, ascsim_tensor dst, const ascsim_merge_params *params);
void ascsim_merge_proposals(ascsim_site at, ascsim_tensor dst, const ascsim_merge_params *params);

typedef struct ascsim_merge_counts {
    uint16_t taken[ASCSIM_MERGE_LISTS];
} ascsim_merge_counts;

/* GetMrgSortResult: how many records the last merge took from each list. */
ascsim_merge_counts ascsim_last_merge_counts(ascsim_site at);

ASCSIM_END_API

#endif
