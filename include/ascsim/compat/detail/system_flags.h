/* Flags, barriers and mutexes within one core. */
#pragma once

#include "system_pipes.h"

// clang-format off
#define ASCSIM_HARD_EVENTS(EVENT) \
    EVENT(MTE2, MTE1) EVENT(MTE1, MTE2) EVENT(MTE1, M) EVENT(M, MTE1) EVENT(MTE2, V) EVENT(V, MTE2) \
    EVENT(MTE3, V) EVENT(V, MTE3) EVENT(M, V) EVENT(V, M) EVENT(V, V) EVENT(MTE3, MTE1) EVENT(MTE1, MTE3) \
    EVENT(MTE1, V) EVENT(MTE2, M) EVENT(M, MTE2) EVENT(V, MTE1) EVENT(M, FIX) EVENT(FIX, M) \
    EVENT(MTE3, MTE2) EVENT(MTE2, MTE3) EVENT(S, V) EVENT(V, S) EVENT(S, MTE2) EVENT(MTE2, S) \
    EVENT(S, MTE3) EVENT(MTE3, S) EVENT(MTE2, FIX) EVENT(FIX, MTE2) EVENT(FIX, S) EVENT(M, S) \
    EVENT(FIX, MTE3) EVENT(MTE1, FIX) EVENT(FIX, MTE1) EVENT(FIX, FIX) EVENT(FIX, V) EVENT(V, FIX)
// clang-format on

namespace AscendC {

enum class HardEvent : uint8_t {
#define ASCSIM_EVENT(from, to) from##_##to,
    ASCSIM_HARD_EVENTS(ASCSIM_EVENT)
#undef ASCSIM_EVENT
    MAX
};

enum class MemDsbT : uint8_t {
    ALL,
    DDR,
    UB,
    SEQ
};

using TEventID = int8_t;
using MutexID = uint8_t;

} // namespace AscendC

namespace ascsim {

struct Event {
    ascsim_pipe from, to;
};

inline constexpr Event events[] = {
#define ASCSIM_EVENT(from, to) {ASCSIM_PIPE_##from, ASCSIM_PIPE_##to},
    ASCSIM_HARD_EVENTS(ASCSIM_EVENT)
#undef ASCSIM_EVENT
        {ASCSIM_PIPE_ALL, ASCSIM_PIPE_ALL}};

constexpr Event event_of(AscendC::HardEvent event) {
    return events[static_cast<int>(event < AscendC::HardEvent::MAX ? event : AscendC::HardEvent::MAX)];
}

} // namespace ascsim

namespace AscendC {

template <HardEvent event> void SetFlag(int32_t id, ASCSIM_AT) {
    constexpr ascsim::Event pipes = ascsim::event_of(event);
    ascsim_set_flag(at, pipes.from, pipes.to, id);
}

template <HardEvent event> void WaitFlag(int32_t id, ASCSIM_AT) {
    constexpr ascsim::Event pipes = ascsim::event_of(event);
    ascsim_wait_flag(at, pipes.from, pipes.to, id);
}

template <pipe_t pipe> void PipeBarrier(ASCSIM_AT) {
    pipe_barrier(pipe, at);
}

template <MemDsbT> void DataSyncBarrier(ASCSIM_AT) {
    ascsim_data_sync_barrier(at);
}

template <pipe_t from, pipe_t to> class TQueSync {
public:
    void SetFlag(int32_t id, ASCSIM_AT) { set_flag(from, to, id, at); }
    void WaitFlag(int32_t id, ASCSIM_AT) { wait_flag(from, to, id, at); }
};

class Mutex {
public:
    template <pipe_t pipe> static void Lock(int32_t id, ASCSIM_AT) {
        ascsim_mutex_lock(at, ascsim::pipe_of(pipe), id, false);
    }
    template <pipe_t pipe> static void Unlock(int32_t id, ASCSIM_AT) {
        ascsim_mutex_unlock(at, ascsim::pipe_of(pipe), id, false);
    }
};

inline MutexID AllocMutexID(ASCSIM_AT) {
    return ascsim_alloc_mutex_id(at);
}

inline void ReleaseMutexID(int32_t id, ASCSIM_AT) {
    ascsim_release_mutex_id(at, id);
}

} // namespace AscendC
