/* Synchronisation, buffers, and what a kernel can ask of its core. */
#pragma once

#include "system_constants.h"
#include "system_cores.h"
#include "system_debug.h"
#include "system_queue.h"
#include "system_scalar.h"
#include "system_std.h"
#include "tensor_list.h"

inline uint8_t *GetSysWorkSpacePtr() {
    return static_cast<uint8_t *>(ascsim_system_workspace());
}
inline void SetSysWorkSpacePtr(uint8_t *workspace) {
    ascsim_set_system_workspace(workspace);
}

namespace AscendC {

inline int64_t GetBlockIdx() {
    return ascsim_task_index();
}
inline int64_t GetBlockNum() {
    return ascsim_block_count;
}
inline int64_t GetSubBlockIdx() {
    return ascsim_sub_block_index();
}
inline int64_t GetSubBlockNum() {
    return ascsim_sub_block_count();
}
inline int64_t GetTaskRatio() {
    return ascsim_sub_block_count();
}
inline int64_t GetTaskRation() {
    return ascsim_sub_block_count();
}
inline void InitSocState(ASCSIM_AT) {
    ascsim_init_soc_state(at);
}
inline int64_t GetSystemCycle() {
    return ascsim_system_cycle();
}
inline int64_t GetProgramCounter(ASCSIM_AT) {
    ascsim_not_implemented(at, "GetProgramCounter");
}
inline void GetArchVersion(uint32_t &, ASCSIM_AT) {
    ascsim_not_implemented(at, "GetArchVersion");
}
template <int count = 1> void Nop(ASCSIM_AT) {
    if (count > 0)
        pipe_barrier(PIPE_ALL, at);
}

using ::GetSysWorkSpacePtr;
inline void SetSysWorkspace(uint8_t *workspace) {
    ascsim_set_system_workspace(workspace);
}
inline void SetSysWorkSpace(uint8_t *workspace) {
    ascsim_set_system_workspace(workspace);
}
inline void SetSysWorkspaceForce(uint8_t *workspace) {
    ascsim_set_system_workspace(workspace);
}

/* The vendor's CPU debug mode reserves no part of the workspace. */
inline uint8_t *GetUserWorkspace(uint8_t *workspace) {
#ifdef ASCENDC_CPU_DEBUG
    return workspace;
#else
    return static_cast<uint8_t *>(ascsim_user_workspace(workspace));
#endif
}

enum class CacheLine : uint64_t {
    SINGLE_CACHE_LINE,
    ENTIRE_DATA_CACHE
};
enum class DcciDst : uint64_t {
    CACHELINE_ALL,
    CACHELINE_UB,
    CACHELINE_OUT,
    CACHELINE_ATOMIC
};

template <typename T, CacheLine extent, DcciDst target = DcciDst::CACHELINE_ALL>
void DataCacheCleanAndInvalid(const ascsim::Tensor<PrimT<T>> &tensor, ASCSIM_AT) {
    dcci(tensor.raw().data, static_cast<uint64_t>(extent), static_cast<uint64_t>(target), at);
}

/* Tells the vendor's debug build the bounds of an argument. ascsim knows those of every allocation. */
inline void OOMCheckAddrRange(const void *, uint64_t) {}

inline void *GetSsbufBaseAddr(ASCSIM_AT) {
    ascsim_not_implemented(at, "GetSsbufBaseAddr");
}

/* Hints about speed only. A preload is always finished. */
template <typename T> void DataCachePreload(const GlobalTensor<uint64_t> &, T) {}
inline void ICachePreLoad(int64_t) {}
inline int64_t GetICachePreloadStatus() {
    return 0;
}

template <typename T>
void DumpTensor(const ascsim::Tensor<T> &tensor, uint32_t label, uint32_t count, const ShapeInfo &shape = {},
                ASCSIM_AT) {
    if (ASCSIM_DUMPS)
        ascsim_dump_tensor(at, tensor.raw(), label, count, shape.shape, shape.shapeDim);
}

template <typename T>
void DumpAccChkPoint(const ascsim::Tensor<T> &tensor, uint32_t label, uint32_t first, uint32_t count,
                     ASCSIM_AT) {
    if (ASCSIM_DUMPS)
        ascsim_dump_tensor(at, ascsim_tensor_at(tensor.raw(), first), label, count, nullptr, 0);
}

} // namespace AscendC
