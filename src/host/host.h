/* What the parts of the host runtime share. */
#ifndef HOST_HOST_H
#define HOST_HOST_H

#include "runtime/core.h"

#include <ascsim/host.h>

/* Gives this thread sole use of the process's device until host_unlock. */
ascsim_device *host_lock(void);

/* Returns its argument. */
bool host_unlock(bool result);

/* Prints an error that is no diagnostic, and ends the process with status 2. */
__attribute__((noreturn)) void host_refuse(const char *format, ...) PRINTF_LIKE(1, 2);

/* Tells the observers that the host may have written its shared memory, or may now read it. */
void host_publish_shared(ascsim_site at, ascsim_device *device, event_kind access);

/* Whether the launch just ended had the tiling key that it needed. */
bool host_check_tiling_key(ascsim_site at, ascsim_device *device, const char *kernel);

/* Block-local variables: room for them in a launch, and their first values as a block begins. */
void block_locals_begin_launch(ascsim_device *device);
void block_locals_end_launch(ascsim_device *device);
void block_locals_reset(void);

#endif
