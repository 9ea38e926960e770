/* Copies, fills and the atomic mode in the vendor's C API. Cache modes change no result, and are ignored. */
#pragma once

#include "../../detail/scalars.h"

#include <ascsim/cube.h>
#include <ascsim/move_native.h>
#include <ascsim/sync.h>

enum class asc_load_l2_cache_mode : uint8_t {
    NORMAL_FIRST_VICTIM,
    NORMAL_LAST_VICTIM,
    NORMAL_PERSISTENT,
    NOTALLOC_KEEP = 4,
    NOTALLOC_CLEAN,
    NOTALLOC_DROP
};

enum class asc_store_l2_cache_mode : uint8_t {
    NORMAL_FIRST_VICTIM,
    NORMAL_LAST_VICTIM,
    NORMAL_PERSISTENT,
    NOTALLOC_CLEAN = 4
};

union asc_fill_value_config {
    uint64_t config = 0;
    __extension__ struct { uint16_t repeat, blk_num, dst_gap; };
};

union asc_store_atomic_config {
    uint64_t config = 0;
    __extension__ struct { uint64_t atomic_type : 3, atomic_op : 2; };
};

union asc_ndim_pad_count_config {
    uint64_t config = 0;
    __extension__ struct {
        uint8_t loop1_lp_count, loop1_rp_count, loop2_lp_count, loop2_rp_count;
        uint8_t loop3_lp_count, loop3_rp_count, loop4_lp_count, loop4_rp_count;
    };
};

constexpr asc_fill_value_config ASC_FILL_VALUE_DEFAULT_CFG{};
constexpr asc_store_atomic_config ASC_STORE_ATOMIC_DEFAULT_CFG{};
constexpr asc_ndim_pad_count_config ASC_DEFAULT_NDIM_PAD_COUNT_CONFIG{};

namespace ascsim {

inline ascsim_tensor bytes_at(const void *pointer) {
    return ascsim_pointer_tensor(pointer, ASCSIM_UINT8);
}

/* The 8-bit and 4-bit floats move as bytes, as does what a void pointer points to. */
template <typename T> ascsim_tensor moved_at(const T *pointer) {
    if constexpr (std::is_void_v<T>)
        return bytes_at(pointer);
    else
        return ascsim_pointer_tensor(pointer,
                                     sizeof(T) == 1 && std::is_class_v<T> ? ASCSIM_UINT8 : dtype_of<T>);
}

} // namespace ascsim

/* Defines `name`, and `name_sync`, which then waits for every pipe. `head` is `inline` or a template's head.
 */
#define ASCSIM_LIST(...) __VA_ARGS__
#define ASCSIM_MOVE(head, name, parameters, ...)                                                             \
    head void name(ASCSIM_LIST parameters, ASCSIM_AT) {                                                      \
        __VA_ARGS__;                                                                                         \
    }                                                                                                        \
    head void name##_sync(ASCSIM_LIST parameters, ASCSIM_AT) {                                               \
        __VA_ARGS__;                                                                                         \
        ascsim_pipe_barrier(at, ASCSIM_PIPE_ALL);                                                            \
    }
#define ASCSIM_MOVE_BYTES(name, parameters, ...)                                                             \
    ASCSIM_MOVE(inline, name, (void *to, const void *from, ASCSIM_LIST parameters),                          \
                ascsim_tensor dst = ascsim::bytes_at(to), src = ascsim::bytes_at(from);                      \
                __VA_ARGS__)
#define ASCSIM_MOVE_TYPED(name, parameters, ...)                                                             \
    ASCSIM_MOVE(template <typename T>, name, (T * to, const T *from, ASCSIM_LIST parameters),                \
                ascsim_tensor dst = ascsim::moved_at(to), src = ascsim::moved_at(from);                      \
                __VA_ARGS__)
#define ASCSIM_BURSTS uint32_t count, uint32_t length, uint32_t step1, uint32_t step2

#define ASCSIM_PLAIN_MOVE(name, ...)                                                                         \
    ASCSIM_MOVE_BYTES(name, (uint32_t size), ascsim_native_copy(at, dst, src, size))                         \
    ASCSIM_MOVE_BYTES(name, (ASCSIM_BURSTS), __VA_ARGS__)
ASCSIM_PLAIN_MOVE(asc_copy_gm2ub, ascsim_native_copy_bursts(at, dst, src, count, length, step1, step2))
ASCSIM_PLAIN_MOVE(asc_copy_ub2gm, ascsim_native_copy_bursts(at, dst, src, count, length, step1, step2))
ASCSIM_PLAIN_MOVE(asc_copy_ub2ub, ascsim_data_copy_bursts(at, dst, src, {count, length, step1, step2}))
ASCSIM_PLAIN_MOVE(asc_copy_ub2l1, ascsim_data_copy_bursts(at, dst, src, {count, length, step1, step2}))
ASCSIM_PLAIN_MOVE(asc_copy_gm2l1, ascsim_data_copy_bursts(at, dst, src, {count, length, step1, step2}))
ASCSIM_MOVE_BYTES(asc_copy_l12gm, (ASCSIM_BURSTS),
                  ascsim_data_copy_bursts(at, dst, src, {count, length, step1, step2}))
ASCSIM_MOVE_BYTES(asc_copy_l12ub, (bool sub_block, ASCSIM_BURSTS),
                  ascsim_l1_to_ub_bursts(at, dst, src, {count, length, step1, step2}, sub_block))

ASCSIM_MOVE_BYTES(asc_copy_l12fb, (uint32_t size),
                  ascsim_native_copy(at, ascsim_tensor_as(dst, ASCSIM_UINT64),
                                     ascsim_tensor_as(src, ASCSIM_UINT64), size))
ASCSIM_MOVE_BYTES(asc_copy_l12fb, (ASCSIM_BURSTS),
                  ascsim_native_copy_to_fixpipe(at, dst, src, {count, length, step1, step2}))
ASCSIM_MOVE(template <typename T>, asc_copy_l12bt, (uint64_t dst, const T *src, uint32_t size),
            ascsim_native_copy(at, ascsim_native_bias_table(at, dst),
                               ascsim_native_bias_source(ascsim::moved_at(src), false), size))
ASCSIM_MOVE(template <typename T>, asc_copy_l12bt,
            (uint64_t dst, const T *src, uint16_t convert, ASCSIM_BURSTS),
            ascsim_data_copy_bursts(at, ascsim_native_bias_table(at, dst),
                                    ascsim_native_bias_source(ascsim::moved_at(src), convert),
                                    {count, length, step1, step2}))

#define ASCSIM_UNALIGNED_MOVE(name)                                                                          \
    ASCSIM_MOVE_TYPED(name, (uint32_t size),                                                                 \
                      ascsim_native_copy_gaps(at, dst, src, {1, size, 0, 0, false, false}, 0, 0))            \
    ASCSIM_MOVE_TYPED(                                                                                       \
        name,                                                                                                \
        (uint32_t count, uint32_t length, uint32_t left, uint32_t right, uint32_t src_gap,                   \
         uint32_t dst_gap),                                                                                  \
        ascsim_native_copy_gaps(at, dst, src, {count, length, src_gap, dst_gap, false, false}, left, right))
ASCSIM_UNALIGNED_MOVE(asc_copy_gm2ub_align)
ASCSIM_UNALIGNED_MOVE(asc_copy_ub2gm_align)

#define ASCSIM_PITCHED_LOAD(name, Cache)                                                                     \
    ASCSIM_MOVE_TYPED(                                                                                       \
        name,                                                                                                \
        (uint32_t count, uint32_t length, uint32_t left, uint32_t right, bool constant, Cache,               \
         uint64_t src_pitch, uint64_t dst_pitch),                                                            \
        ascsim_pitched_bursts bursts = {count, length, src_pitch, dst_pitch, left, right, constant};         \
        ascsim_native_copy_pitches(at, dst, src, &bursts))
ASCSIM_PITCHED_LOAD(asc_copy_gm2l1_align, uint8_t)

#define ASCSIM_MOVES_WITH_CACHE_MODE(Load, Store)                                                            \
    ASCSIM_PITCHED_LOAD(asc_copy_gm2ub_align, Load)                                                          \
    ASCSIM_MOVE_TYPED(asc_copy_ub2gm_align,                                                                  \
                      (uint32_t count, uint32_t length, Store, uint64_t dst_pitch, uint64_t src_pitch),      \
                      ascsim_pitched_bursts bursts = {count, length, src_pitch, dst_pitch, 0, 0, false};     \
                      ascsim_native_copy_pitches(at, dst, src, &bursts))                                     \
    ASCSIM_MOVE_TYPED(                                                                                       \
        asc_ndim_copy_gm2ub,                                                                                 \
        (uint32_t size0, uint32_t size1, uint32_t size2, uint32_t size3, uint32_t size4, uint32_t left,      \
         uint32_t right, bool constant, Load),                                                               \
        ascsim_nddma_sizes sizes = {{size0, size1, size2, size3, size4}, left, right, !constant};            \
        ascsim_native_copy_nddma(at, dst, src, &sizes))
ASCSIM_MOVES_WITH_CACHE_MODE(asc_load_l2_cache_mode, asc_store_l2_cache_mode)
ASCSIM_MOVES_WITH_CACHE_MODE(uint8_t, uint8_t)

#define ASCSIM_CHANNEL_MOVE(mode)                                                                            \
    ASCSIM_MOVE_BYTES(asc_copy_gm2l1_pad##mode, (uint32_t size),                                             \
                      ascsim_native_copy_channels(at, dst, src, {1, size / 32, 0, 0}, mode, false))          \
    ASCSIM_MOVE_BYTES(asc_copy_gm2l1_pad##mode, (ASCSIM_BURSTS),                                             \
                      ascsim_native_copy_channels(at, dst, src, {count, length, step1, step2}, mode, false))
ASCSIM_CHANNEL_MOVE(1)
ASCSIM_CHANNEL_MOVE(2)
ASCSIM_CHANNEL_MOVE(3)
ASCSIM_CHANNEL_MOVE(4)
ASCSIM_CHANNEL_MOVE(5)
ASCSIM_CHANNEL_MOVE(6)
ASCSIM_CHANNEL_MOVE(7)
ASCSIM_CHANNEL_MOVE(8)
ASCSIM_MOVE_BYTES(asc_copy_gm2l1,
                  (uint32_t count, uint32_t length, uint32_t mode, uint32_t src_pitch, uint32_t dst_pitch),
                  ascsim_native_copy_channels(at, dst, src, {count, length, src_pitch, dst_pitch}, mode,
                                              true))

ASCSIM_MOVE_TYPED(asc_copy_gm2l1_nd2nz,
                  (uint32_t matrices, uint32_t rows, uint32_t columns, uint32_t src_matrix, uint32_t src_row,
                   uint32_t dst_block, uint32_t dst_row, uint32_t dst_matrix),
                  ascsim_nd2nz layout = {matrices, rows, columns, src_matrix, src_row, dst_block, dst_row,
                                         dst_matrix, false};
                  ascsim_nd_to_nz(at, dst, src, &layout))

/* With pointers to an element type, asc_copy_gm2l1 is Load2D. */
#define ASCSIM_FRACTAL_MOVE(T)                                                                               \
    ASCSIM_MOVE(                                                                                             \
        inline, asc_copy_gm2l1,                                                                              \
        (T * dst, const T *src, uint32_t start, uint32_t repeats, uint32_t src_stride, uint32_t dst_gap),    \
        ascsim_load2d(at, ascsim::moved_at(dst), ascsim::moved_at(src),                                      \
                      {start, repeats, src_stride, dst_gap, false, false}))
ASCSIM_FRACTAL_MOVE(int8_t)
ASCSIM_FRACTAL_MOVE(uint8_t)
ASCSIM_FRACTAL_MOVE(half)
ASCSIM_FRACTAL_MOVE(bfloat16_t)
ASCSIM_FRACTAL_MOVE(int32_t)
ASCSIM_FRACTAL_MOVE(uint32_t)
ASCSIM_FRACTAL_MOVE(float)
ASCSIM_MOVE(template <typename T>, asc_copy_gm2l1,
            (T *, const T *, uint32_t, uint32_t, uint32_t, uint32_t, uint32_t, uint8_t, uint8_t),
            ascsim_not_implemented(at, "asc_copy_gm2l1 in its 2D form with decomp_mode"))

#define ASCSIM_NZ_MOVE(name, transposed)                                                                     \
    ASCSIM_MOVE_TYPED(                                                                                       \
        name,                                                                                                \
        (uint64_t pitch, uint8_t, uint32_t rows, uint32_t columns, uint64_t matrix_pitch, bool small_c0),    \
        ascsim_native_copy_to_nz(at, dst, src, {rows, columns, pitch, matrix_pitch, transposed, small_c0}))
ASCSIM_NZ_MOVE(asc_copy_gm2l1_nd2nz, false)
ASCSIM_NZ_MOVE(asc_copy_gm2l1_dn2nz, true)

ASCSIM_MOVE(template <typename T>, asc_load_image_to_cbuf,
            (T * dst, uint32_t width, uint32_t height, uint32_t x, uint32_t y, uint32_t image_width,
             uint32_t top, uint32_t bottom, uint32_t left, uint32_t right),
            ascsim_image_crop crop = {width, height, x, y, image_width, top, bottom, left, right};
            ascsim_load_image(at, ascsim::moved_at(dst), &crop))

#define ASCSIM_FILL_WITH(name, Value)                                                                        \
    ASCSIM_MOVE(template <typename T>, name, (T * dst, Value value, const asc_fill_value_config &runs),      \
                ascsim_fill(at, ascsim::moved_at(dst), {runs.repeat, runs.blk_num, runs.dst_gap},            \
                            ascsim::to_value(value)))
#define ASCSIM_FILL(name)                                                                                    \
    ASCSIM_FILL_WITH(name, half) ASCSIM_FILL_WITH(name, bfloat16_t) ASCSIM_FILL_WITH(name, uint32_t)
ASCSIM_FILL(asc_fill_l1)
ASCSIM_FILL(asc_fill_l0a)
ASCSIM_FILL(asc_fill_l0b)

template <typename T> void asc_set_copy_pad_val(T value, ASCSIM_AT) {
    ascsim_set_copy_pad_value(at, ascsim::to_value(value));
}

inline void asc_set_gm2ub_pad(uint32_t bits, ASCSIM_AT) {
    ascsim_native_set_pad_bits(at, ASCSIM_UB, bits);
}

inline void asc_set_gm2l1_pad(uint32_t bits, ASCSIM_AT) {
    ascsim_native_set_pad_bits(at, ASCSIM_L1, bits);
}

inline void asc_set_gm2l1_nz_para(uint64_t bits, ASCSIM_AT) {
    ascsim_native_set_nz_register(at, bits);
}

#define ASCSIM_LOOP_MODE(name, path)                                                                         \
    inline void asc_set_##name##_loop_size(uint64_t inner, uint64_t outer, ASCSIM_AT) {                      \
        ascsim_set_loop_sizes(at, path, inner, outer);                                                       \
    }                                                                                                        \
    inline void asc_set_##name##_loop1_stride(uint64_t src, uint64_t dst, ASCSIM_AT) {                       \
        ascsim_set_loop_strides(at, path, 0, src, dst);                                                      \
    }                                                                                                        \
    inline void asc_set_##name##_loop2_stride(uint64_t src, uint64_t dst, ASCSIM_AT) {                       \
        ascsim_set_loop_strides(at, path, 1, src, dst);                                                      \
    }
ASCSIM_LOOP_MODE(gm2ub, ASCSIM_LOOP_GM_TO_UB)
ASCSIM_LOOP_MODE(ub2gm, ASCSIM_LOOP_UB_TO_GM)
ASCSIM_LOOP_MODE(gm2l1, ASCSIM_LOOP_GM_TO_L1)

#define ASCSIM_NDDMA_STRIDES(dim)                                                                            \
    inline void asc_set_ndim_loop##dim##_stride(uint64_t dst, uint64_t src, ASCSIM_AT) {                     \
        ascsim_native_set_nddma_strides(at, dim, dst, src);                                                  \
    }
ASCSIM_NDDMA_STRIDES(0)
ASCSIM_NDDMA_STRIDES(1)
ASCSIM_NDDMA_STRIDES(2)
ASCSIM_NDDMA_STRIDES(3)
ASCSIM_NDDMA_STRIDES(4)

inline void asc_set_ndim_pad_count(const asc_ndim_pad_count_config &counts, ASCSIM_AT) {
    ascsim_native_set_nddma_pad_counts(at, counts.config);
}

template <typename T> void asc_set_ndim_pad_value(T value, ASCSIM_AT) {
    ascsim_native_set_nddma_pad_bits(at, ascsim::to_value(value).bits);
}

inline void asc_ndim_copy_dci(ASCSIM_AT) {
    ascsim_nddma_invalidate(at);
}

#define ASCSIM_ATOMIC(op, type, dtype)                                                                       \
    inline void asc_set_atomic_##op##_##type(ASCSIM_AT) {                                                    \
        ascsim_set_atomic_##op(at, dtype);                                                                   \
    }
#define ASCSIM_ATOMICS(type, dtype)                                                                          \
    ASCSIM_ATOMIC(add, type, dtype) ASCSIM_ATOMIC(max, type, dtype) ASCSIM_ATOMIC(min, type, dtype)
ASCSIM_ATOMICS(int8, ASCSIM_INT8)
ASCSIM_ATOMICS(int16, ASCSIM_INT16)
ASCSIM_ATOMICS(int, ASCSIM_INT32)
ASCSIM_ATOMICS(float16, ASCSIM_HALF)
ASCSIM_ATOMICS(bfloat, ASCSIM_BFLOAT16)
ASCSIM_ATOMICS(float, ASCSIM_FLOAT)

inline void asc_set_atomic_none(ASCSIM_AT) {
    ascsim_set_atomic_none(at);
}

inline void asc_set_store_atomic_config_v1(uint16_t type, uint16_t op, ASCSIM_AT) {
    ascsim_set_store_atomic_config(at, type, op);
}

inline void asc_set_store_atomic_config_v2(uint16_t type, uint16_t op, ASCSIM_AT) {
    ascsim_native_set_store_atomic_v2(at, type, op);
}

inline void asc_get_store_atomic_config(asc_store_atomic_config &config, ASCSIM_AT) {
    config.config = ascsim_get_store_atomic_config(at);
}

#undef ASCSIM_LIST
#undef ASCSIM_MOVE
#undef ASCSIM_MOVE_BYTES
#undef ASCSIM_MOVE_TYPED
#undef ASCSIM_BURSTS
#undef ASCSIM_PLAIN_MOVE
#undef ASCSIM_UNALIGNED_MOVE
#undef ASCSIM_PITCHED_LOAD
#undef ASCSIM_MOVES_WITH_CACHE_MODE
#undef ASCSIM_CHANNEL_MOVE
#undef ASCSIM_FRACTAL_MOVE
#undef ASCSIM_NZ_MOVE
#undef ASCSIM_FILL_WITH
#undef ASCSIM_FILL
#undef ASCSIM_LOOP_MODE
#undef ASCSIM_NDDMA_STRIDES
#undef ASCSIM_ATOMIC
#undef ASCSIM_ATOMICS
