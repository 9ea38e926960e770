/* Load3D. */
#ifndef ASCSIM_LOAD3D_H
#define ASCSIM_LOAD3D_H

#include <ascsim/kernel.h>

#endif
