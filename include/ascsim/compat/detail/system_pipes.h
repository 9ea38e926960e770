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

enum event_t : int {
    EVENT_ID0,
    EVENT_ID1,
    EVENT_ID2,
    EVENT_ID3,
    EVENT_ID4,
    EVENT_ID5,
    EVENT_ID6,
    EVENT_ID7
};

enum mem_dsb_t {
    DSB_ALL,
    DSB_DDR,
    DSB_UB,
    DSB_SEQ
};
enum cache_line_t {
    SINGLE_CACHE_LINE,
    ENTIRE_DATA_CACHE
};
enum dcci_dst_t {
    CACHELINE_ALL,
    CACHELINE_UB,
    CACHELINE_OUT,
    CACHELINE_ATOMIC
};

/* Real variables, not macros, so that a kernel may have locals of the same names. */
extern __thread int64_t block_idx __asm__("ascsim_block_index");
extern __thread int64_t block_num __asm__("ascsim_block_count");

namespace AscendC {
enum class EngineType : int32_t {
    AIC = ASCSIM_CORE_CUBE,
    AIV = ASCSIM_CORE_VECTOR
};
constexpr int32_t MIX = 0, AIC = ASCSIM_CORE_CUBE, AIV = ASCSIM_CORE_VECTOR;
} // namespace AscendC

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
inline void dsb(mem_dsb_t, ASCSIM_AT) {
    ascsim_data_sync_barrier(at);
}
inline void dcci(const volatile void *memory, uint64_t extent, uint64_t target = CACHELINE_ALL, ASCSIM_AT) {
    if (target != CACHELINE_UB)
        ascsim_clean_cache(at, const_cast<const void *>(memory), extent == ENTIRE_DATA_CACHE);
}
inline int64_t get_coreid() {
    return ascsim_physical_core();
}
inline int64_t get_sys_cnt() {
    return ascsim_system_cycle();
}

/* The message holds the mode in bits 4 and 5, and the id in bits 8 to 11. */
inline void ffts_cross_core_sync(pipe_t pipe, uint64_t message, ASCSIM_AT) {
    ascsim_cross_core_set(at, static_cast<ascsim_cross_mode>(message >> 4 & 3), ascsim::pipe_of(pipe),
                          message >> 8 & 15);
}
inline void wait_flag_dev(pipe_t pipe, uint32_t id, ASCSIM_AT) {
    ascsim_cross_core_wait(at, ASCSIM_CROSS_ALL, ascsim::pipe_of(pipe), id);
}
inline void wait_flag_dev(uint32_t id, ASCSIM_AT) {
    wait_flag_dev(PIPE_S, id, at);
}
inline void set_intra_block(pipe_t pipe, uint32_t id, ASCSIM_AT) {
    ascsim_cross_core_set(at, ASCSIM_CROSS_PAIR, ascsim::pipe_of(pipe), id);
}
inline void wait_intra_block(pipe_t pipe, uint32_t id, ASCSIM_AT) {
    ascsim_cross_core_wait(at, ASCSIM_CROSS_PAIR, ascsim::pipe_of(pipe), id);
}

/* Cross-core flags need no memory here. */
inline void set_ffts_base_addr(uint64_t) {}
