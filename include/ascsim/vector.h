/* Element-wise vector instructions. */
#ifndef ASCSIM_VECTOR_H
#define ASCSIM_VECTOR_H

#include <ascsim/vector_mask.h>

#endif
