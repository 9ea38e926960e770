#ifndef ISA_CUBE_L0C_COPY_H
#define ISA_CUBE_L0C_COPY_H

#include <ascsim/move.h>

/* DataCopy with DataCopyEnhancedParams, where one operand is in L0C. */
void cube_copy_l0c(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_bursts bursts,
                   const ascsim_copy_enhanced *enhanced);

#endif
