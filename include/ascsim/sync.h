/* Synchronisation. */
#ifndef ASCSIM_SYNC_H
#define ASCSIM_SYNC_H

#include <ascsim/kernel.h>

#endif
