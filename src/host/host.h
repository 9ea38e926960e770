/* What the parts of the host runtime share. */
#ifndef HOST_HOST_H
#define HOST_HOST_H

#include "runtime/core.h"

#include <ascsim/host.h>

/* Gives this thread sole use of the process's device until host_unlock. */
ascsim_device *host_lock(void);

/* Returns its argument. */
bool host_unlock(bool result);

/* Brings shared memory to the device before a launch, or back after it. */
void host_exchange_shared(ascsim_site at, ascsim_device *device, bool to_device);

#endif
