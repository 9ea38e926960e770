/* Data movement between global memory, UB and L1. */
#ifndef ASCSIM_MOVE_H
#define ASCSIM_MOVE_H

#include <ascsim/kernel.h>

ASCSIM_BEGIN_API

/* DataCopyParams: `count` bursts of `length` blocks of 32 bytes, with gaps in the same unit. */
typedef struct ascsim_bursts {
    uint32_t count, length, src_gap, dst_gap;
} ascsim_bursts;

/* DataCopy of `elements` elements. As on the device, the length is rounded down to 32 bytes. */
void ascsim_data_copy(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, uint64_t elements);

/* DataCopy with DataCopyParams. */
void ascsim_data_copy_bursts(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_bursts bursts);

ASCSIM_END_API

#endif
