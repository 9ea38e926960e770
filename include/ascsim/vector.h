/* Element-wise vector instructions. */
#ifndef ASCSIM_VECTOR_H
#define ASCSIM_VECTOR_H

#include <ascsim/kernel.h>

#endif
