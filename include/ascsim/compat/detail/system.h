/* Synchronisation, buffers, and what a kernel can ask of its core. */
#pragma once

#include "system_queue.h"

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

} // namespace AscendC
