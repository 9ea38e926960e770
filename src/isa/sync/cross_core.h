/* What all ordering between teams shares. */
#ifndef ISA_SYNC_CROSS_CORE_H
#define ISA_SYNC_CROSS_CORE_H

#include "isa/sync/pipes.h"

/* Tells the backend of a hand-over: the sender before it signals, the receiver after it has waited. */
void hand_over_begin(core *c);
void hand_over_end(core *c);

#endif
