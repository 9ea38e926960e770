/* Ordering between the pipes of a core, and between cores. */
#ifndef ASCSIM_SYNC_H
#define ASCSIM_SYNC_H

#include <ascsim/queue.h>

ASCSIM_BEGIN_API

/* SetFlag and WaitFlag: `to` goes on once `from` has finished what came before the set. A wait may come before
 * its set in program order; the work behind it is then put off until the set, as on the device. */
void ascsim_set_flag(ascsim_site at, ascsim_pipe from, ascsim_pipe to, int64_t id);
void ascsim_wait_flag(ascsim_site at, ascsim_pipe from, ascsim_pipe to, int64_t id);

/* A set directly followed by its wait, on an id that nothing else uses. */
void ascsim_order_pipes(ascsim_site at, ascsim_pipe from, ascsim_pipe to);

/* PipeBarrier. `pipe` may be ASCSIM_PIPE_ALL. */
void ascsim_pipe_barrier(ascsim_site at, ascsim_pipe pipe);

/* DataSyncBarrier: later instructions wait for earlier accesses to memory. */
void ascsim_data_sync_barrier(ascsim_site at);

/* The lowest event id of this pair of pipes that is not reserved. Alloc reserves it; fetch does not. */
int ascsim_alloc_event_id(ascsim_site at, ascsim_pipe from, ascsim_pipe to);
int ascsim_fetch_event_id(ascsim_site at, ascsim_pipe from, ascsim_pipe to);
void ascsim_release_event_id(ascsim_site at, ascsim_pipe from, ascsim_pipe to, int64_t id);

/* Mutex::Lock holds `pipe` up until the previous lock of `id` has been unlocked. */
void ascsim_mutex_lock(ascsim_site at, ascsim_pipe pipe, int64_t id);
void ascsim_mutex_unlock(ascsim_site at, ascsim_pipe pipe, int64_t id);
int ascsim_alloc_mutex_id(ascsim_site at);
void ascsim_release_mutex_id(ascsim_site at, int64_t id);

ASCSIM_END_API

#endif
