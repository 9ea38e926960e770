/* The names that the vendor's compiler builds in: pipes, event ids and the running block. */
#pragma once

#include "base.h"

#include <ascsim/sync.h>

enum pipe_t {
    PIPE_S = ASCSIM_PIPE_S,
    PIPE_V = ASCSIM_PIPE_V,
    PIPE_M = ASCSIM_PIPE_M,
    PIPE_MTE1 = ASCSIM_PIPE_MTE1,
    PIPE_MTE2 = ASCSIM_PIPE_MTE2,
    PIPE_MTE3 = ASCSIM_PIPE_MTE3,
    PIPE_FIX = ASCSIM_PIPE_FIX,
    PIPE_ALL = ASCSIM_PIPE_ALL
};

enum event_t : int { EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7 };

/* Real variables, not macros, so that a kernel may have locals of the same names. */
extern __thread int64_t block_idx __asm__("ascsim_block_index");
extern __thread int64_t block_num __asm__("ascsim_block_count");

namespace AscendC {
constexpr int32_t MIX = 0, AIC = ASCSIM_CORE_CUBE, AIV = ASCSIM_CORE_VECTOR;
}

/* ascsim-cc defines this where it compiles a file once for each kind of core. */
#ifdef ASCSIM_FIXED_CORE
constexpr int32_t g_coreType = AscendC::ASCSIM_FIXED_CORE;
#else
extern __thread int32_t g_coreType __asm__("ascsim_core_type");
#endif

#define ASCEND_IS_AIC (::g_coreType == ASCSIM_CORE_CUBE)
#define ASCEND_IS_AIV (::g_coreType == ASCSIM_CORE_VECTOR)
#define ASCEND_IS_NOT_AIC (!ASCEND_IS_AIC)
#define ASCEND_IS_NOT_AIV (!ASCEND_IS_AIV)

namespace ascsim {

constexpr ascsim_pipe pipe_of(pipe_t pipe) {
    return static_cast<ascsim_pipe>(pipe);
}

} // namespace ascsim

inline int64_t get_block_idx() {
    return ascsim_block_index;
}
inline int64_t get_block_num() {
    return ascsim_block_count;
}
inline int64_t get_subblockid() {
    return ascsim_sub_block_index();
}
inline int64_t get_subblockdim() {
    return ascsim_sub_block_count();
}
inline void pipe_barrier(pipe_t pipe, ASCSIM_AT) {
    ascsim_pipe_barrier(at, ascsim::pipe_of(pipe));
}
inline void set_flag(pipe_t from, pipe_t to, int64_t id, ASCSIM_AT) {
    ascsim_set_flag(at, ascsim::pipe_of(from), ascsim::pipe_of(to), id);
}
inline void wait_flag(pipe_t from, pipe_t to, int64_t id, ASCSIM_AT) {
    ascsim_wait_flag(at, ascsim::pipe_of(from), ascsim::pipe_of(to), id);
}
