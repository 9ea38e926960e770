/* The table of a core's buffers, which pools fill and queues use. */
#ifndef ISA_SYNC_BUFFERS_H
#define ISA_SYNC_BUFFERS_H

#include "isa/sync/pipes.h"

/* The buffer that a tensor was made from, or NULL. */
static inline buffer_slot *slot_of(const core *c, ascsim_tensor tensor) {
    size_t index = (size_t)tensor.buffer - 1;
    return index < c->isa.sync.slot_count ? &c->isa.sync.slots[index] : NULL;
}

/* Takes `count` buffers of `bytes` each from the pool. They are neighbours in the table; returns the first.
 */
buffer_slot *pool_take(const instruction *in, ascsim_pool *pool, ascsim_route route, int64_t count,
                       int64_t bytes);

/* Waits for the flag that the buffer's last EnQue or FreeTensor has set, if it is still pending. */
void slot_await(core *c, ascsim_site at, const char *name, buffer_slot *slot);

/* Reports the use of a queue's buffer after FreeTensor. */
void buffers_require_live(const instruction *in, ascsim_tensor tensor);

/* Reports buffers that are still in a queue: those of one pool, or with 0 of all. */
void buffers_report_leftovers(core *c, uint32_t pool);

#endif
