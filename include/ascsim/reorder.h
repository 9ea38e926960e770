/* Vector instructions that combine or rearrange lanes. */
#ifndef ASCSIM_REORDER_H
#define ASCSIM_REORDER_H

#include <ascsim/kernel.h>

#endif
