/* The C API's synchronisation, system values, scalar arithmetic and cache control. */
#pragma once

#include "../../detail/system_constants.h"
#include "../../detail/system_debug.h"
#include "../../detail/system_scalar.h"

inline void asc_init(ASCSIM_AT) {
    ascsim_init_soc_state(at);
}

inline void asc_sync_notify(pipe_t from, pipe_t to, int64_t id, ASCSIM_AT) {
    set_flag(from, to, id, at);
}
inline void asc_sync_wait(pipe_t from, pipe_t to, int64_t id, ASCSIM_AT) {
    wait_flag(from, to, id, at);
}
inline void asc_sync_pipe(pipe_t pipe, ASCSIM_AT) {
    pipe_barrier(pipe, at);
}
inline void asc_sync(ASCSIM_AT) {
    pipe_barrier(PIPE_ALL, at);
}
inline void asc_sync_vec(ASCSIM_AT) {
    pipe_barrier(PIPE_ALL, at);
}
inline void asc_sync_mte2(int id, ASCSIM_AT) {
    ascsim_finish_transfers(at, ASCSIM_PIPE_MTE2, id);
}
inline void asc_sync_mte3(int id, ASCSIM_AT) {
    ascsim_finish_transfers(at, ASCSIM_PIPE_MTE3, id);
}
inline void asc_sync_data_barrier(mem_dsb_t kind, ASCSIM_AT) {
    dsb(kind, at);
}

#define ASCSIM_CROSS_CORE(scope, mode)                                                                       \
    inline void asc_sync_##scope##_arrive(pipe_t pipe, uint32_t id, ASCSIM_AT) {                             \
        ascsim_cross_core_set(at, mode, ascsim::pipe_of(pipe), id);                                          \
    }                                                                                                        \
    inline void asc_sync_##scope##_wait(pipe_t pipe, uint32_t id, ASCSIM_AT) {                               \
        ascsim_cross_core_wait(at, mode, ascsim::pipe_of(pipe), id);                                         \
    }
ASCSIM_CROSS_CORE(inter, ASCSIM_CROSS_ALL)
ASCSIM_CROSS_CORE(subblock, ASCSIM_CROSS_VECTORS)
ASCSIM_CROSS_CORE(block, ASCSIM_CROSS_BLOCK)
ASCSIM_CROSS_CORE(intra, ASCSIM_CROSS_PAIR)
#undef ASCSIM_CROSS_CORE

enum ascMutexExecuteMode {
    ASC_LOCK_BLOCK,
    ASC_LOCK_NON_BLOCK
};

inline void asc_lock(pipe_t pipe, int32_t id, ascMutexExecuteMode = ASC_LOCK_BLOCK, ASCSIM_AT) {
    ascsim_mutex_lock(at, ascsim::pipe_of(pipe), id, true);
}
inline void asc_unlock(pipe_t pipe, int32_t id, ascMutexExecuteMode = ASC_LOCK_BLOCK, ASCSIM_AT) {
    ascsim_mutex_unlock(at, ascsim::pipe_of(pipe), id, true);
}

#define ASCSIM_VALUE(name, value)                                                                            \
    inline int64_t asc_get_##name() {                                                                        \
        return value;                                                                                        \
    }
ASCSIM_VALUE(block_idx, ascsim_block_index)
ASCSIM_VALUE(block_num, ascsim_block_count)
ASCSIM_VALUE(sub_block_id, ascsim_sub_block_index())
ASCSIM_VALUE(sub_block_num, ascsim_sub_block_count())
ASCSIM_VALUE(core_id, ascsim_physical_core())
ASCSIM_VALUE(system_cycle, ascsim_system_cycle())
ASCSIM_VALUE(icache_preload_status, 0)
#undef ASCSIM_VALUE

#define ASCSIM_MISSING_VALUE(name)                                                                           \
    inline int64_t asc_get_##name(ASCSIM_AT) {                                                               \
        ascsim_not_implemented(at, "asc_get_" #name);                                                        \
    }
ASCSIM_MISSING_VALUE(program_counter)
ASCSIM_MISSING_VALUE(status)
ASCSIM_MISSING_VALUE(overflow_status)
ASCSIM_MISSING_VALUE(ffts_base_addr)
ASCSIM_MISSING_VALUE(phy_stack_base)
ASCSIM_MISSING_VALUE(sys_virtual_base)
ASCSIM_MISSING_VALUE(smmu_tag_version)
#undef ASCSIM_MISSING_VALUE

inline void asc_get_arch_ver(uint32_t &, ASCSIM_AT) {
    ascsim_not_implemented(at, "asc_get_arch_ver");
}
constexpr int64_t asc_get_vf_len() {
    return AscendC::GetVecLen();
}
inline void asc_set_ffts_base_addr(uint64_t address) {
    set_ffts_base_addr(address);
}

/* An address in UB. */
inline uint64_t asc_get_phy_buf_addr(uint64_t offset, ASCSIM_AT) {
    return reinterpret_cast<uintptr_t>(
        ascsim_tensor_pointer(ascsim_local_tensor(at, ASCSIM_UB, offset, ASCSIM_UINT8, 0)));
}

inline void asc_dcci_single(const void *memory, ASCSIM_AT) {
    ascsim_clean_cache(at, memory, false);
}
#define ASCSIM_CLEAN_ALL(name)                                                                               \
    inline void name(ASCSIM_AT) {                                                                            \
        ascsim_clean_cache(at, nullptr, true);                                                               \
    }
ASCSIM_CLEAN_ALL(asc_dcci_entire_all)
ASCSIM_CLEAN_ALL(asc_dcci_entire_out)
ASCSIM_CLEAN_ALL(asc_dcci_entire_atomic)
ASCSIM_CLEAN_ALL(asc_dci)
#undef ASCSIM_CLEAN_ALL

/* UB is never stale here, and a preload is a hint about speed only. */
inline void asc_ub_dcci_single(const void *) {}
inline void asc_dcci_entire_ub() {}
inline void asc_icache_preload(const void *, int64_t) {}
inline void asc_datacache_preload(const uint64_t *, int64_t) {}

inline int64_t asc_sflbits(int64_t value) {
    return AscendC::CountBitsCntSameAsSignBit(value);
}
inline int64_t asc_ffz(uint64_t value) {
    return AscendC::GetSFFValue<0>(value);
}
inline int64_t asc_ffs(uint64_t value) {
    return AscendC::GetSFFValue<1>(value);
}
inline int64_t asc_zero_bits_cnt(uint64_t value) {
    return AscendC::GetBitCount<0>(value);
}
inline int64_t asc_popc(uint64_t value) {
    return AscendC::GetBitCount<1>(value);
}
inline int64_t asc_clz(uint64_t value) {
    return AscendC::CountLeadingZero(value);
}
inline uint64_t asc_set_nthbit(uint64_t bits, int64_t index) {
    return bits | uint64_t{1} << (index & 63);
}
inline uint64_t asc_clear_nthbit(uint64_t bits, int64_t index) {
    return bits & ~(uint64_t{1} << (index & 63));
}

template <typename T> void asc_store_dev(T *memory, typename ascsim::Exactly<T>::type value, ASCSIM_AT) {
    AscendC::WriteGmByPassDCache(memory, value, at);
}

ASCSIM_SCALAR_ATOMIC(asc_atomic_add, ADD)
ASCSIM_SCALAR_ATOMIC(asc_atomic_sub, SUB)
ASCSIM_SCALAR_ATOMIC(asc_atomic_max, MAX)
ASCSIM_SCALAR_ATOMIC(asc_atomic_min, MIN)
ASCSIM_SCALAR_ATOMIC(asc_atomic_exch, EXCHANGE)
ASCSIM_SCALAR_ATOMIC(asc_atomic_and, AND)
ASCSIM_SCALAR_ATOMIC(asc_atomic_or, OR)
ASCSIM_SCALAR_ATOMIC(asc_atomic_xor, XOR)
ASCSIM_SCALAR_ATOMIC(asc_atomic_inc, INC)
ASCSIM_SCALAR_ATOMIC(asc_atomic_dec, DEC)

template <typename T>
T asc_atomic_cas(T *memory, typename ascsim::Exactly<T>::type expected,
                 typename ascsim::Exactly<T>::type value, ASCSIM_AT) {
    return AscendC::AtomicCas(memory, expected, value, at);
}
