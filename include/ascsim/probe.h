/* For unit tests: what a debugger could do to a core, and no instruction can. Call these inside a kernel. */
#ifndef ASCSIM_PROBE_H
#define ASCSIM_PROBE_H

#include <ascsim/kernel.h>

ASCSIM_BEGIN_API

/* Write or read the bytes of any memory, L0A and L0C included, after all pipes have finished. */
void ascsim_probe_write(ascsim_site at, ascsim_tensor tensor, const void *host, size_t bytes);
void ascsim_probe_read(ascsim_site at, void *host, ascsim_tensor tensor, size_t bytes);

/* Puts this core's registers as they are before any kernel has run. Call it before any other instruction. */
void ascsim_probe_reset_registers(void);

ASCSIM_END_API

#endif
