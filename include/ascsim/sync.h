/* Ordering between the pipes of a core, and between cores. */
#ifndef ASCSIM_SYNC_H
#define ASCSIM_SYNC_H

#include <ascsim/print.h>
#include <ascsim/queue.h>
#include <ascsim/system.h>

ASCSIM_BEGIN_API

/* SetFlag and WaitFlag: `to` goes on once `from` has finished what came before the set. A wait may come
 * before its set in program order; the work behind it is then put off until the set, as on the device. */
void ascsim_set_flag(ascsim_site at, ascsim_pipe from, ascsim_pipe to, int64_t id);
void ascsim_wait_flag(ascsim_site at, ascsim_pipe from, ascsim_pipe to, int64_t id);

/* A set directly followed by its wait, on an id that nothing else uses. */
void ascsim_order_pipes(ascsim_site at, ascsim_pipe from, ascsim_pipe to);

/* asc_sync_mte2 and asc_sync_mte3: V and both transfer pipes wait for the earlier work of one of those two.
 */
void ascsim_finish_transfers(ascsim_site at, ascsim_pipe pipe, int64_t id);

/* PipeBarrier. `pipe` may be ASCSIM_PIPE_ALL. */
void ascsim_pipe_barrier(ascsim_site at, ascsim_pipe pipe);

/* DataSyncBarrier: later instructions wait for earlier accesses to memory. */
void ascsim_data_sync_barrier(ascsim_site at);

/* The lowest event id of this pair of pipes that is not reserved. Alloc reserves it; fetch does not. */
int ascsim_alloc_event_id(ascsim_site at, ascsim_pipe from, ascsim_pipe to);
int ascsim_fetch_event_id(ascsim_site at, ascsim_pipe from, ascsim_pipe to);
void ascsim_release_event_id(ascsim_site at, ascsim_pipe from, ascsim_pipe to, int64_t id);

/* Mutex::Lock holds `pipe` up until the previous lock of `id` has been unlocked. `any_id` also allows the
 * ids that the C++ library keeps for itself, as asc_lock does. */
void ascsim_mutex_lock(ascsim_site at, ascsim_pipe pipe, int64_t id, bool any_id);
void ascsim_mutex_unlock(ascsim_site at, ascsim_pipe pipe, int64_t id, bool any_id);
int ascsim_alloc_mutex_id(ascsim_site at);
void ascsim_release_mutex_id(ascsim_site at, int64_t id);

/* Who signals whom with a cross-core flag: the modes of CrossCoreSetFlag. */
typedef enum ascsim_cross_mode {
    ASCSIM_CROSS_ALL = 0,     /* all cube cores among themselves, or all vector cores */
    ASCSIM_CROSS_VECTORS = 1, /* the vector cores of one block */
    ASCSIM_CROSS_BLOCK = 2,   /* a cube core and both its vector cores, either way */
    ASCSIM_CROSS_PAIR =
        4 /* a cube core and one vector core; the cube core adds 16 to the id for the second */
} ascsim_cross_mode;

/* CrossCoreSetFlag signals once earlier work on `pipe` has finished. CrossCoreWaitFlag waits until all
 * senders have; on some products it ignores `mode` and `pipe`, and holds up the whole core. */
void ascsim_cross_core_set(ascsim_site at, ascsim_cross_mode mode, ascsim_pipe pipe, uint32_t id);
void ascsim_cross_core_wait(ascsim_site at, ascsim_cross_mode mode, ascsim_pipe pipe, uint32_t id);

/* The hardware SyncAll, among the vector cores or among all cores; and its form with a SyncAllConfig. */
void ascsim_sync_all(ascsim_site at, bool vectors_only);
void ascsim_sync_all_pipes(ascsim_site at, ascsim_pipe trigger, ascsim_pipe wait);

/* The software forms. `global` is a workspace of zeros that the cores share, and `local` is scratch in UB.
 * Cube cores skip them. With `vectors_only` each block counts once; otherwise each vector core does. */
void ascsim_sync_all_soft(ascsim_site at, ascsim_tensor global, ascsim_tensor local, int32_t cores,
                          bool vectors_only);
void ascsim_ib_set(ascsim_site at, ascsim_tensor global, ascsim_tensor local, int32_t block, int32_t id,
                   bool vectors_only);
void ascsim_ib_wait(ascsim_site at, ascsim_tensor global, ascsim_tensor local, int32_t block, int32_t id,
                    bool vectors_only);

/* InitDetermineComputeWorkspace, WaitPreBlock and NotifyNextBlock: the blocks take turns, in order. */
void ascsim_turns_init(ascsim_site at, ascsim_tensor global, ascsim_tensor local);
void ascsim_turn_wait(ascsim_site at, ascsim_tensor global, ascsim_tensor local);
void ascsim_turn_pass(ascsim_site at, ascsim_tensor global, ascsim_tensor local);

/* GroupBarrier: each of `waiters` cores goes on once all `arrivers` have arrived. Start the rest as zeros. */
typedef struct ascsim_group_barrier {
    void *workspace;
    uint32_t arrivers, waiters;
    uint32_t arrivals, waits;
} ascsim_group_barrier;

void ascsim_group_arrive(ascsim_site at, ascsim_group_barrier *barrier, uint32_t index);
void ascsim_group_wait(ascsim_site at, ascsim_group_barrier *barrier, uint32_t index);
uint64_t ascsim_group_workspace_bytes(const ascsim_group_barrier *barrier);

/* SetNextTaskStart and WaitPreTaskEnd. They let fused kernels overlap; here each launch ends before the next.
 */
void ascsim_set_next_task_start(ascsim_site at);
void ascsim_wait_pre_task_end(ascsim_site at);

ASCSIM_END_API

#endif
