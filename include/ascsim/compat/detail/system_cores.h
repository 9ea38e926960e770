/* Ordering between cores. */
#pragma once

#include "system_pipes.h"
#include "tensor.h"

namespace AscendC {

struct SyncAllConfig {
    pipe_t triggerPipe, waitPipe;
};
inline constexpr SyncAllConfig DEFAULT_SYNC_ALL_CONFIG = {PIPE_ALL, PIPE_ALL};

template <uint8_t mode, pipe_t pipe> void CrossCoreSetFlag(uint16_t id, ASCSIM_AT) {
    ascsim_cross_core_set(at, static_cast<ascsim_cross_mode>(mode), ascsim::pipe_of(pipe), id);
}

template <uint8_t mode = 0, pipe_t pipe = PIPE_S> void CrossCoreWaitFlag(uint16_t id, ASCSIM_AT) {
    ascsim_cross_core_wait(at, static_cast<ascsim_cross_mode>(mode), ascsim::pipe_of(pipe), id);
}

template <pipe_t pipe> void NotifyEvent(uint16_t id, ASCSIM_AT) {
    CrossCoreSetFlag<ASCSIM_CROSS_BLOCK, pipe>(id, at);
}

template <pipe_t pipe = PIPE_S> void WaitEvent(uint16_t id, ASCSIM_AT) {
    CrossCoreWaitFlag<ASCSIM_CROSS_BLOCK, pipe>(id, at);
}

inline void SetSyncBaseAddr(uint64_t address) {
    set_ffts_base_addr(address);
}

template <bool isAIVOnly = true, const SyncAllConfig &config = DEFAULT_SYNC_ALL_CONFIG>
void SyncAll(ASCSIM_AT) {
    if (isAIVOnly && (config.triggerPipe != PIPE_ALL || config.waitPipe != PIPE_ALL))
        ascsim_sync_all_pipes(at, ascsim::pipe_of(config.triggerPipe), ascsim::pipe_of(config.waitPipe));
    else
        ascsim_sync_all(at, isAIVOnly);
}

template <bool isAIVOnly = true>
void SyncAll(const GlobalTensor<int32_t> &global, const LocalTensor<int32_t> &local, int32_t cores = 0,
             ASCSIM_AT) {
    ascsim_sync_all_soft(at, global.raw(), local.raw(), cores, isAIVOnly);
}

template <bool isAIVOnly = true>
void IBSet(const GlobalTensor<int32_t> &global, const LocalTensor<int32_t> &local, int32_t block, int32_t id,
           ASCSIM_AT) {
    ascsim_ib_set(at, global.raw(), local.raw(), block, id, isAIVOnly);
}

template <bool isAIVOnly = true>
void IBWait(const GlobalTensor<int32_t> &global, const LocalTensor<int32_t> &local, int32_t block, int32_t id,
            ASCSIM_AT) {
    ascsim_ib_wait(at, global.raw(), local.raw(), block, id, isAIVOnly);
}

#define ASCSIM_TURN_CALL(Name, function)                                                                     \
    inline void Name(const GlobalTensor<int32_t> &global, const LocalTensor<int32_t> &local, ASCSIM_AT) {    \
        function(at, global.raw(), local.raw());                                                             \
    }
ASCSIM_TURN_CALL(InitDetermineComputeWorkspace, ascsim_turns_init)
ASCSIM_TURN_CALL(WaitPreBlock, ascsim_turn_wait)
ASCSIM_TURN_CALL(NotifyNextBlock, ascsim_turn_pass)
#undef ASCSIM_TURN_CALL

enum class PipeMode : uint8_t {
    SCALAR_MODE,
    MTE3_MODE,
    MAX
};

template <PipeMode> class GroupBarrier {
public:
    GroupBarrier(uint8_t *workspace, uint32_t arrivers, uint32_t waiters)
        : barrier_{workspace, arrivers, waiters, 0, 0} {}
    void Arrive(uint32_t index, ASCSIM_AT) { ascsim_group_arrive(at, &barrier_, index); }
    void Wait(uint32_t index, ASCSIM_AT) { ascsim_group_wait(at, &barrier_, index); }
    uint64_t GetWorkspaceLen() const { return ascsim_group_workspace_bytes(&barrier_); }

private:
    ascsim_group_barrier barrier_;
};

template <pipe_t = PIPE_MTE3, pipe_t = PIPE_FIX, bool = false> void SetNextTaskStart(ASCSIM_AT) {
    ascsim_set_next_task_start(at);
}

template <bool = false> void WaitPreTaskEnd(ASCSIM_AT) {
    ascsim_wait_pre_task_end(at);
}

template <EngineType engine, auto function, typename... Arguments> void Async(Arguments... arguments) {
    if (g_coreType == static_cast<int32_t>(engine))
        function(arguments...);
}

} // namespace AscendC
