/* Bursts of any number of bytes between global memory and a buffer, whichever call describes them. */
#ifndef ISA_MOVE_COPY_PAD_H
#define ISA_MOVE_COPY_PAD_H

#include "isa/move/move.h"

/* What rounds a burst up to a block. */
typedef enum filler_source {
    FILLER_FIRST_ELEMENT,
    FILLER_REGISTER,
    FILLER_UNDEFINED
} filler_source;

typedef struct padded_bursts {
    uint32_t count;
    int64_t length, src_pitch, dst_pitch; /* in bytes; a pitch goes from one burst's start to the next */
    int64_t left, right;                  /* in bytes */
    bool compact;                         /* only the last burst is rounded up */
    filler_source filler;
} padded_bursts;

/* Checks the number and length of the bursts, and returns them with their padding but without pitches. */
padded_bursts move_checked_bursts(const transfer *t, uint32_t count, uint32_t length, uint32_t left,
                                  uint32_t right);

void move_load_padded(const transfer *t, const padded_bursts *bursts);
void move_store_unaligned(const transfer *t, const padded_bursts *bursts);

/* The bursts that DataCopyPad's parameters describe when it reads UB. */
padded_bursts move_bursts_from_ub(const transfer *t, ascsim_byte_bursts bursts);

#endif
