/* Reductions, gathers, transposition and sorting in the vendor's C API. */
#pragma once

#include "../../detail/vector_mask.h"

#include <ascsim/reorder.h>
#include <ascsim/sync.h>

enum ub_addr8_t {
    VA0,
    VA1,
    VA2,
    VA3,
    VA4,
    VA5,
    VA6,
    VA7
};

constexpr uint32_t ASC_C_API_MRGSORT_ELEMENT_LEN = ASCSIM_MERGE_LISTS;

namespace ascsim {

template <typename T> ascsim_tensor tensor_at(const T *pointer) {
    return ascsim_pointer_tensor(pointer, dtype_of<T>);
}

inline Walk by_mask_register(int64_t repeat, ascsim_strides dst, ascsim_strides src = {1, 8}) {
    return Walk(false, 0, repeat, dst, src);
}

/* A pattern_mode of 0 takes the pattern from `pattern`. */
template <typename T>
void gather_mask(ascsim_site at, T *dst, const T *src, const T *pattern, int64_t mode,
                 ascsim_gather_mask_params params) {
    if (mode)
        ascsim_gather_mask_builtin(at, tensor_at(dst), tensor_at(src), mode, params);
    else
        ascsim_gather_mask(at, tensor_at(dst), tensor_at(src), tensor_at(pattern), params);
}

inline void merge_pairs(ascsim_site at, ascsim_tensor dst, const ascsim_merge_params &params) {
    ascsim_merge_pairs(at, dst, &params);
}

} // namespace ascsim

#define ASCSIM_PARAMETERS(...) __VA_ARGS__, ASCSIM_AT
#define ASCSIM_TYPED template <typename T>
#define ASCSIM_DST_SRC ascsim::tensor_at(dst), ascsim::tensor_at(src)

/* Defines `name`, and `name_sync`, which then waits for every pipe. */
#define ASCSIM_REORDER_CALL(head, name, parameters, ...)                                                     \
    head void name(ASCSIM_PARAMETERS parameters) {                                                           \
        __VA_ARGS__;                                                                                         \
    }                                                                                                        \
    head void name##_sync(ASCSIM_PARAMETERS parameters) {                                                    \
        __VA_ARGS__;                                                                                         \
        ascsim_pipe_barrier(at, ASCSIM_PIPE_ALL);                                                            \
    }

/* The call that ends the list may use `walk`. */
#define ASCSIM_REDUCTION(name, ...)                                                                          \
    ASCSIM_REORDER_CALL(ASCSIM_TYPED, name, (T * dst, const T *src, int64_t count),                          \
                        const ascsim::Walk walk(count);                                                      \
                        __VA_ARGS__)                                                                         \
    template <typename T>                                                                                    \
    void name(T *dst, const T *src, int64_t repeat, int64_t dst_repeat_stride, int64_t src_block_stride,     \
              int64_t src_repeat_stride, ASCSIM_AT) {                                                        \
        const ascsim::Walk walk =                                                                            \
            ascsim::by_mask_register(repeat, {1, dst_repeat_stride}, {src_block_stride, src_repeat_stride}); \
        __VA_ARGS__;                                                                                         \
    }

#define ASCSIM_REPEAT_REDUCTION(name, TYPE, ORDER)                                                           \
    ASCSIM_REDUCTION(asc_repeat_reduce_##name, ascsim_reduce_repeats(at, TYPE, ASCSIM_DST_SRC, walk, ORDER))

#define ASCSIM_EXTREMUM(name, TYPE)                                                                          \
    ASCSIM_REDUCTION(asc_datablock_reduce_##name, ascsim_reduce_blocks(at, TYPE, ASCSIM_DST_SRC, walk))      \
    ASCSIM_REPEAT_REDUCTION(name##_value_index, TYPE, ASCSIM_VALUE_INDEX)                                    \
    ASCSIM_REPEAT_REDUCTION(name##_index_value, TYPE, ASCSIM_INDEX_VALUE)                                    \
    ASCSIM_REPEAT_REDUCTION(name##_only_value, TYPE, ASCSIM_ONLY_VALUE)                                      \
    ASCSIM_REPEAT_REDUCTION(name##_only_index, TYPE, ASCSIM_ONLY_INDEX)                                      \
    template <typename T> void asc_get_reduce_##name##_cnt(T &value, uint32_t &index, ASCSIM_AT) {           \
        value = ascsim::from_value<T>(ascsim_last_extremum(at, ascsim::dtype_of<T>, &index));                \
    }

ASCSIM_REDUCTION(asc_pair_reduce_sum, ascsim_reduce_pairs(at, ASCSIM_REDUCE_SUM, ASCSIM_DST_SRC, walk))
ASCSIM_REDUCTION(asc_datablock_reduce_sum, ascsim_reduce_blocks(at, ASCSIM_REDUCE_SUM, ASCSIM_DST_SRC, walk))
ASCSIM_REPEAT_REDUCTION(sum, ASCSIM_REDUCE_SUM, ASCSIM_ONLY_VALUE)
ASCSIM_EXTREMUM(max, ASCSIM_REDUCE_MAX)
ASCSIM_EXTREMUM(min, ASCSIM_REDUCE_MIN)

ASCSIM_REORDER_CALL(ASCSIM_TYPED, asc_copy, (T * dst, const T *src, int64_t count),
                    ascsim_masked_copy(at, ASCSIM_DST_SRC, ascsim::Walk(count)))

template <typename T>
void asc_copy(T *dst, const T *src, int64_t repeat, int64_t dst_block_stride, int64_t src_block_stride,
              int64_t dst_repeat_stride, int64_t src_repeat_stride, ASCSIM_AT) {
    ascsim_masked_copy(at, ASCSIM_DST_SRC,
                       ascsim::by_mask_register(repeat, {dst_block_stride, dst_repeat_stride},
                                                {src_block_stride, src_repeat_stride}));
}

ASCSIM_REORDER_CALL(ASCSIM_TYPED, asc_gather, (T * dst, const T *src, const uint32_t *offsets, int64_t count),
                    ascsim_gather(at, ASCSIM_DST_SRC, ascsim::tensor_at(offsets), 0, ascsim::Walk(count)))

template <typename T>
void asc_gather(T *dst, const T *src, const uint32_t *offsets, int64_t dst_repeat_stride, int64_t repeat,
                ASCSIM_AT) {
    ascsim_gather(at, ASCSIM_DST_SRC, ascsim::tensor_at(offsets), 0,
                  ascsim::by_mask_register(repeat, {1, dst_repeat_stride}));
}

ASCSIM_REORDER_CALL(ASCSIM_TYPED, asc_gather_datablock,
                    (T * dst, const T *src, const uint32_t *offsets, int64_t dst_repeat_stride,
                     int64_t dst_block_stride, int64_t repeat),
                    ascsim_gather_blocks(at, ASCSIM_DST_SRC, ascsim::tensor_at(offsets), repeat,
                                         {dst_block_stride, dst_repeat_stride}))

ASCSIM_REORDER_CALL(ASCSIM_TYPED, asc_brcb,
                    (T * dst, const T *src, int64_t dst_block_stride, int64_t dst_repeat_stride,
                     int64_t repeat),
                    ascsim_broadcast_blocks(at, ASCSIM_DST_SRC, repeat, {dst_block_stride, dst_repeat_stride},
                                            false))

ASCSIM_REORDER_CALL(ASCSIM_TYPED, asc_reduce, (T * dst, const T *src, const T *pattern, int64_t count),
                    ascsim::gather_mask(at, dst, src, pattern, 0,
                                        {ASCSIM_GATHER_COUNTED, count, 1, {1, 8}, 0});
                    ascsim_reset_mask(at))

template <typename T>
void asc_reduce(T *dst, const T *src, const std::decay_t<T> *pattern, int64_t repeat,
                int64_t src_block_stride, int64_t pattern_mode, int64_t src_repeat_stride,
                int64_t pattern_repeat_stride, ASCSIM_AT) {
    ascsim::gather_mask(
        at, dst, src, pattern, pattern_mode,
        {ASCSIM_GATHER_BY_REGISTER, 0, repeat, {src_block_stride, src_repeat_stride}, pattern_repeat_stride});
}

inline int64_t asc_get_rsvd_count(ASCSIM_AT) {
    return static_cast<int64_t>(ascsim_last_kept_count(at));
}

inline int64_t asc_get_squeeze_status(ASCSIM_AT) {
    return static_cast<int64_t>(ascsim_kept_bytes(at));
}

/* The vendor's page does not say how its strides apply. */
template <typename T>
void asc_squeeze(T *, const T *, const T *, int, int, int, int, int, int, int, ASCSIM_AT) {
    ascsim_not_implemented(at, "asc_squeeze on UB (asc_reduce does the same work)");
}

ASCSIM_REORDER_CALL(ASCSIM_TYPED, asc_transpose, (T * dst, const T *src),
                    ascsim_transpose(at, ASCSIM_DST_SRC))

template <typename T> void asc_set_va_reg(ub_addr8_t number, T *const *addresses, ASCSIM_AT) {
    ascsim_set_address_register(at, number, addresses);
}

ASCSIM_REORDER_CALL(inline, asc_transto5hd_b8,
                    (ub_addr8_t dst, ub_addr8_t src, int64_t repeat, int64_t dst_stride, int64_t src_stride,
                     bool dst_high_half, bool src_high_half),
                    ascsim_transpose_registers(at, ASCSIM_UINT8, dst, src,
                                               {dst_high_half, src_high_half, repeat, dst_stride,
                                                src_stride}))

#define ASCSIM_WIDE_ROWS(bits)                                                                               \
    ASCSIM_REORDER_CALL(                                                                                     \
        inline, asc_transto5hd_b##bits,                                                                      \
        (ub_addr8_t dst, ub_addr8_t src, int64_t repeat, int64_t dst_stride, int64_t src_stride),            \
        ascsim_transpose_registers(at, ASCSIM_UINT##bits, dst, src,                                          \
                                   {false, false, repeat, dst_stride, src_stride}))
ASCSIM_WIDE_ROWS(16)
ASCSIM_WIDE_ROWS(32)

ASCSIM_REORDER_CALL(ASCSIM_TYPED, asc_bitsort,
                    (T * dst, const T *src, const uint32_t *indexes, int64_t repeat),
                    ascsim_sort_pairs(at, ASCSIM_DST_SRC, ascsim::tensor_at(indexes), repeat))

ASCSIM_REORDER_CALL(ASCSIM_TYPED, asc_mrgsort4,
                    (T * dst, T *const *src, int64_t repeat, int64_t length0, int64_t length1,
                     int64_t length2, int64_t length3, bool if_exhausted_suspension, int64_t valid_bit),
                    ascsim::merge_pairs(at, ascsim::tensor_at(dst),
                                        {{ascsim::tensor_at(src[0]), ascsim::tensor_at(src[1]),
                                          ascsim::tensor_at(src[2]), ascsim::tensor_at(src[3])},
                                         {length0, length1, length2, length3},
                                         if_exhausted_suspension,
                                         valid_bit,
                                         repeat}))

inline void asc_get_vms4_sr(uint16_t sorted_num[ASC_C_API_MRGSORT_ELEMENT_LEN], ASCSIM_AT) {
    const ascsim_merge_counts counts = ascsim_last_merge_counts(at);
    __builtin_memcpy(sorted_num, counts.taken, sizeof counts.taken);
}

#undef ASCSIM_WIDE_ROWS
#undef ASCSIM_EXTREMUM
#undef ASCSIM_REPEAT_REDUCTION
#undef ASCSIM_REDUCTION
#undef ASCSIM_REORDER_CALL
#undef ASCSIM_DST_SRC
#undef ASCSIM_TYPED
#undef ASCSIM_PARAMETERS
