/* Turns a fault on a closed page of a mirror into the opening of that page. Other faults go to whichever
 * handler of SIGSEGV was there before. */
#ifndef OPENCL_PAGER_H
#define OPENCL_PAGER_H

#include "backend/opencl/mirror.h"

bool pager_watch(mirror *m, ascsim_error *error);
void pager_forget(const mirror *m);

/* Takes the signal back, if the program or a driver has installed a handler since. */
void pager_claim_signal(void);

#endif
