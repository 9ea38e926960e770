/* The cube path. */
#ifndef ASCSIM_CUBE_H
#define ASCSIM_CUBE_H

#include <ascsim/kernel.h>

#endif
