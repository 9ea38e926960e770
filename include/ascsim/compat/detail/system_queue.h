/* TPipe, TBufPool, TQue and TBuf. */
#pragma once

#include "system_flags.h"
#include "tensor.h"

#include <tuple>

namespace AscendC {

enum class TBufState : uint8_t {
    FREE,
    OCCUPIED,
    ENQUE,
    DEQUE
};

struct TQueConfig {
    bool nd2nz = false, nz2nd = false, scmBlockGroup = false;
    uint32_t bufferLen = 0, bufferNumber = 0, consumerSize = 0;
    TPosition consumer[8] = {};
    bool enableStaticEvtId = false, enableLoopQueue = false;
};

constexpr TQueConfig GetTQueConfig(bool nd2nz, bool nz2nd, bool block_group, uint32_t length, uint32_t count,
                                   uint32_t consumers, const TPosition *, bool static_ids = false,
                                   bool loop = false) {
    return {nd2nz, nz2nd, block_group, length, count, consumers, {}, static_ids, loop};
}
constexpr TQueConfig GetTQueConfig(int32_t mask) {
    return {(mask & 1) != 0, (mask & 2) != 0, (mask & 4) != 0};
}
constexpr TQueConfig GetTQueConfig(const TQueConfig *config) {
    return *config;
}

} // namespace AscendC

namespace ascsim {

class Pool;

/* Everything about a queue that does not depend on its template arguments. */
class Queue {
    template <typename T> using Local = AscendC::LocalTensor<T>;
    using TPosition = AscendC::TPosition;

public:
    template <typename T> Local<T> AllocTensor(ASCSIM_AT) {
        return Local<T>(ascsim_alloc_tensor(at, &queue_, ASCSIM_UINT8), position_);
    }
    template <typename T> void AllocTensor(Local<T> &tensor, ASCSIM_AT) { tensor = AllocTensor<T>(at); }

    template <typename T> bool EnQue(const Local<T> &tensor, ASCSIM_AT) {
        ascsim_enque(at, &queue_, tensor.raw());
        return true;
    }
    template <TPosition src, TPosition dst, typename T> bool EnQue(const Local<T> &tensor, ASCSIM_AT) {
        ascsim_enque_along(at, &queue_, tensor.raw(), position_of(src), position_of(dst));
        return true;
    }

    template <typename T> Local<T> DeQue(ASCSIM_AT) {
        return Local<T>(ascsim_deque(at, &queue_, ASCSIM_UINT8), position_);
    }
    AscendC::TBufHandle DeQue(ASCSIM_AT) { return DeQue<uint8_t>(at).raw().data; }
    template <TPosition, TPosition, typename T> Local<T> DeQue(ASCSIM_AT) { return DeQue<T>(at); }
    template <typename T> void DeQue(Local<T> &tensor, ASCSIM_AT) {
        ascsim_deque_in_place(at, &queue_, tensor.raw());
    }

    template <typename T> void FreeTensor(const Local<T> &tensor, ASCSIM_AT) {
        ascsim_free_tensor(at, &queue_, tensor.raw());
    }
    void FreeAllEvent(ASCSIM_AT) { ascsim_queue_free_events(at, &queue_); }

    bool HasTensorInQue() const { return queue_.waiting > 0; }
    int32_t GetTensorCountInQue() const { return queue_.waiting; }
    bool HasIdleBuffer(ASCSIM_AT) const { return ascsim_queue_has_idle_buffer(at, &queue_); }
    template <typename T> AscendC::TBufState GetState(const Local<T> &tensor, ASCSIM_AT) const {
        return static_cast<AscendC::TBufState>(ascsim_tensor_state(at, tensor.raw()));
    }

protected:
    friend class Pool;
    ascsim_queue queue_ = {};
    TPosition position_ = TPosition::MAX;
};

} // namespace ascsim

namespace AscendC {

template <TPosition src, TPosition dst, int32_t depth, auto mask = 0> class TQueBind : public ascsim::Queue {
public:
    static constexpr TQueConfig config = GetTQueConfig(mask);
    bool VacantInQue() const { return GetTensorCountInQue() < depth; }

    /* A TQue names one position for both ends. */
    static ascsim_route route() {
        ascsim_route ends =
            src == dst ? ascsim_route_of(ascsim::position_of(src), depth)
                       : ascsim_route{ascsim::position_of(src), ascsim::position_of(dst), 0, false, false};
        return {ends.src, ends.dst, depth, config.nd2nz, config.scmBlockGroup};
    }

    /* How a user's own pool gives the queue its buffers. */
    void InitStartBufHandle(TBufHandle, uint8_t count, uint32_t) {
        queue_ = {};
        queue_.count = count;
    }
    template <typename Custom>
    void InitBufHandle(Custom *pool, uint32_t index, TBufHandle, uint32_t address, uint32_t bytes,
                       ASCSIM_AT) {
        if (!queue_.serial)
            pool->pool().InitBuffer(*this, queue_.count, 0, at);
        ascsim_queue_place(at, &queue_, index, address, bytes);
    }
};

template <TPosition position, int32_t depth, auto mask = 0>
class TQue : public TQueBind<position, position, depth, mask> {};

template <TPosition position, int32_t depth = 1, auto mask = 0>
using TSCM = TQueBind<position, TPosition::TSCM, depth, mask>;

template <TPosition position = TPosition::LCM> class TBuf {
public:
    template <typename T> LocalTensor<T> Get() const { return LocalTensor<T>(buffer_, position); }
    template <typename T> LocalTensor<T> Get(uint32_t elements) const {
        LocalTensor<T> tensor = Get<T>();
        tensor.SetSize(elements);
        return tensor;
    }
    template <typename T> LocalTensor<T> GetWithOffset(uint32_t elements, uint32_t offset, ASCSIM_AT) const {
        LocalTensor<T> tensor(ascsim_buffer_part(at, buffer_, offset, ascsim::unit_dtype<PrimT<T>>,
                                                 ascsim::units_of<PrimT<T>>(elements)),
                              position);
        tensor.SetSize(elements);
        return tensor;
    }

    /* A TBuf can stand in for a queue, but orders nothing. */
    template <typename T> LocalTensor<T> AllocTensor() const { return Get<T>(); }
    template <typename T> LocalTensor<T> DeQue() const { return Get<T>(); }
    template <typename T> void EnQue(const LocalTensor<T> &) const {}
    template <typename T> void FreeTensor(const LocalTensor<T> &) const {}

    void InitStartBufHandle(TBufHandle, uint8_t, uint32_t) {}
    void InitBufHandle(const void *, uint32_t, TBufHandle, uint32_t address, uint32_t bytes, ASCSIM_AT) {
        buffer_ = LocalTensor<uint8_t>(position, address, bytes, at).raw();
    }

private:
    friend class ascsim::Pool;
    ascsim_tensor buffer_ = {nullptr, {0}, ASCSIM_UINT8, ASCSIM_UB, 0};
};

} // namespace AscendC

namespace ascsim {

/* What TPipe and TBufPool share. */
class Pool : public ascsim_pool {
public:
    template <typename Que> bool InitBuffer(Que &que, int64_t count, uint32_t bytes, ASCSIM_AT) {
        return init_queue(at, que, Que::route(), count, bytes);
    }
    /* Each place is a tuple of an address and a length. */
    template <typename Que, typename... Places,
              typename = std::enable_if_t<(sizeof(std::tuple_size<Places>) && ...)>>
    bool InitBuffer(Que &que, const Places &...places) {
        uint32_t index = 0;
        init_queue(made_at_, que, Que::route(), sizeof...(places), 0);
        (ascsim_queue_place(made_at_, &que.queue_, index++, std::get<0>(places), std::get<1>(places)), ...);
        return true;
    }
    template <AscendC::TPosition position>
    bool InitBuffer(AscendC::TBuf<position> &buffer, uint32_t bytes, ASCSIM_AT) {
        buffer.buffer_ = ascsim_pool_buffer(at, this, position_of(position), bytes);
        return true;
    }
    template <typename Part> bool InitBufPool(Part &pool, uint32_t bytes, ASCSIM_AT) {
        ascsim_pool_open(at, this, &pool.pool(), position_of(Part::poolPos), bytes, Part::capacity, nullptr);
        return true;
    }
    template <typename Part, typename Shared, typename = decltype(Shared::poolPos)>
    bool InitBufPool(Part &pool, uint32_t bytes, Shared &shared, ASCSIM_AT) {
        ascsim_pool_open(at, this, &pool.pool(), position_of(Part::poolPos), bytes, Part::capacity,
                         &shared.pool());
        return true;
    }
    void Reset(ASCSIM_AT) { ascsim_pool_reset(at, this); }
    Pool &pool() { return *this; }

protected:
    explicit Pool(ascsim_site at) : ascsim_pool{}, made_at_(at) {}

    bool init_queue(ascsim_site at, Queue &que, ascsim_route route, int64_t count, uint32_t bytes) {
        ascsim_queue_init(at, this, &que.queue_, route, count, bytes);
        que.position_ = static_cast<AscendC::TPosition>(ascsim_route_position(route.src, route.dst));
        return true;
    }

    ascsim_site made_at_;
};

} // namespace ascsim

namespace AscendC {

template <TPosition position, uint32_t buffer_limit = 4> class TBufPool : public ascsim::Pool {
public:
    static constexpr TPosition poolPos = position;
    static constexpr uint32_t capacity = buffer_limit;
    TBufPool(ASCSIM_AT) : Pool(at) {}
    ~TBufPool() { ascsim_pool_reset(made_at_, this); }
};

class TPipe : public ascsim::Pool {
public:
    TPipe(ASCSIM_AT) : Pool(at) {
        ascsim_init_soc_state(at);
        Init(at);
    }
    ~TPipe() { ascsim_tpipe_close(made_at_, this, true); }

    void Init(ASCSIM_AT) { ascsim_tpipe_open(at, this); }
    void Destroy(ASCSIM_AT) { ascsim_tpipe_close(at, this, true); }
    void DestroyWithoutPipeAll(ASCSIM_AT) { ascsim_tpipe_close(at, this, false); }

    template <HardEvent event> static TEventID AllocEventID(ASCSIM_AT) {
        return ascsim_alloc_event_id(at, ascsim::event_of(event).from, ascsim::event_of(event).to);
    }
    template <HardEvent event> static void ReleaseEventID(int32_t id, ASCSIM_AT) {
        ascsim_release_event_id(at, ascsim::event_of(event).from, ascsim::event_of(event).to, id);
    }
    static TEventID FetchEventID(HardEvent event, ASCSIM_AT) {
        return ascsim_fetch_event_id(at, ascsim::event_of(event).from, ascsim::event_of(event).to);
    }
    template <HardEvent event> static TEventID FetchEventID(ASCSIM_AT) { return FetchEventID(event, at); }

    static MutexID AllocMutexID(ASCSIM_AT) { return AscendC::AllocMutexID(at); }
    static void ReleaseMutexID(int32_t id, ASCSIM_AT) { AscendC::ReleaseMutexID(id, at); }

    template <TPosition position, typename T>
    LocalTensor<T> GetAbsAddr(int32_t offset, int32_t elements, ASCSIM_AT) const {
        return LocalTensor<T>(position, offset, elements, at);
    }

    /* Room to spill UB into: a workspace, or a part of L1. `how` is a count or a DataCopyParams. */
    template <typename T> void InitSpmBuffer(const GlobalTensor<T> &workspace, int32_t) {
        spill_ = workspace.raw();
    }
    void InitSpmBuffer(int32_t bytes, ASCSIM_AT) {
        spill_ = ascsim_pool_buffer(at, this, ASCSIM_AT_A1, bytes);
    }
    template <typename T, typename How>
    void WriteSpmBuffer(const LocalTensor<T> &tensor, const How &how, int32_t offset = 0, ASCSIM_AT) {
        spill_copy(at, GlobalTensor<T>(spill_)[offset], tensor, how);
    }
    template <typename T, typename How>
    void ReadSpmBuffer(const LocalTensor<T> &tensor, const How &how, int32_t offset = 0, ASCSIM_AT) {
        spill_copy(at, tensor, GlobalTensor<T>(spill_)[offset], how);
    }

private:
    template <typename Dst, typename Src, typename How>
    static void spill_copy(ascsim::Site at, const Dst &dst, const Src &src, const How &how) {
        pipe_barrier(PIPE_ALL, at);
        DataCopy(dst, src, how, at);
        pipe_barrier(PIPE_ALL, at);
    }

    ascsim_tensor spill_ = {};
};

template <typename T, TPosition position> bool PopStackBuffer(LocalTensor<T> &tensor, ASCSIM_AT) {
    tensor = LocalTensor<T>(ascsim_stack_buffer(at, ascsim::position_of(position)), position);
    return true;
}

} // namespace AscendC

/* Makes a user's class a pool. It chooses the addresses, and a TBufPool inside it keeps the buffers. */
#define EXTERN_IMPL_BUFPOOL(name, position, buffer_limit)                                                    \
public:                                                                                                      \
    static constexpr ::AscendC::TPosition poolPos = position;                                                \
    static constexpr uint32_t capacity = buffer_limit;                                                       \
    ::ascsim::Pool &pool() {                                                                                 \
        return ascsim_pool_;                                                                                 \
    }                                                                                                        \
    void Init() {}                                                                                           \
    void Reset(ASCSIM_AT) {                                                                                  \
        ascsim_pool_.Reset(at);                                                                              \
    }                                                                                                        \
    ::AscendC::TBufHandle GetBufHandle(uint8_t) {                                                            \
        return nullptr;                                                                                      \
    }                                                                                                        \
    uint32_t GetCurAddr() {                                                                                  \
        return ascsim_pool_.next[::ascsim::space_of(position)];                                              \
    }                                                                                                        \
    void SetCurAddr(uint32_t address, ASCSIM_AT) {                                                           \
        ascsim_pool_seek(at, &ascsim_pool_, ::ascsim::position_of(position), address);                       \
    }                                                                                                        \
    uint8_t GetCurBufSize() {                                                                                \
        return ascsim_pool_.buffers;                                                                         \
    }                                                                                                        \
    void SetCurBufSize(uint8_t) {}                                                                           \
                                                                                                             \
private:                                                                                                     \
    ::AscendC::TBufPool<position, buffer_limit> ascsim_pool_

inline AscendC::TPipe *GetTPipePtr() {
    return static_cast<AscendC::TPipe *>(ascsim_this_tpipe());
}

namespace AscendC {
using ::GetTPipePtr;
}
