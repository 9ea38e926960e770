/* Load2D, Mmad and the ways out of L0C in the vendor's C API. Cache modes change no result, and are ignored.
 */
#pragma once

#include "../../detail/cube_modes.h"
#include "../../detail/scalars.h"

#include <ascsim/cube.h>
#include <ascsim/sync.h>

namespace ascsim {

template <typename T> ascsim_tensor typed_at(const T *pointer) {
    return ascsim_pointer_tensor(pointer, dtype_of<T>);
}

inline ascsim_store_params store_params(uint32_t n, uint32_t m, uint32_t dst_stride, uint32_t src_stride,
                                        uint8_t unit_flag, uint64_t quant, uint8_t relu, bool split,
                                        bool nz2nd) {
    return {n,
            m,
            src_stride,
            dst_stride,
            nz2nd ? ASCSIM_STORE_ND : ASCSIM_STORE_NZ,
            static_cast<uint32_t>(quant),
            relu,
            unit_flag,
            0,
            0,
            0,
            false,
            split,
            false};
}

} // namespace ascsim

/* Defines `name`, and `name_sync`, which then waits for every pipe. */
#define ASCSIM_LIST(...) __VA_ARGS__
#define ASCSIM_CUBE(head, name, parameters, ...)                                                             \
    ASCSIM_LIST head void name(ASCSIM_LIST parameters, ASCSIM_AT) {                                          \
        __VA_ARGS__;                                                                                         \
    }                                                                                                        \
    ASCSIM_LIST head void name##_sync(ASCSIM_LIST parameters, ASCSIM_AT) {                                   \
        __VA_ARGS__;                                                                                         \
        ascsim_pipe_barrier(at, ASCSIM_PIPE_ALL);                                                            \
    }

#define ASCSIM_LOAD(name, parameters, function, ...)                                                         \
    ASCSIM_CUBE((template <typename T>), name, (T * dst, const T *src, ASCSIM_LIST parameters),              \
                function(at, ascsim::typed_at(dst), ascsim::typed_at(src), __VA_ARGS__))
#define ASCSIM_STEPS uint16_t start, uint32_t repeats, uint16_t src_stride, uint16_t dst_gap
#define ASCSIM_BLOCK                                                                                         \
    uint16_t m_start, uint16_t k_start, uint32_t m_step, uint32_t k_step, int16_t src_stride,                \
        uint16_t dst_stride

#define ASCSIM_LOADS(buffer, space)                                                                          \
    ASCSIM_LOAD(asc_copy_gm2##buffer, (ASCSIM_STEPS), ascsim_load2d,                                         \
                {start, repeats, src_stride, dst_gap, false, false})                                         \
    ASCSIM_LOAD(asc_copy_l12##buffer, (ASCSIM_STEPS), ascsim_load2d,                                         \
                {start, repeats, src_stride, dst_gap, false, false})                                         \
    ASCSIM_LOAD(asc_copy_l12##buffer, (ASCSIM_BLOCK), ascsim_load2d_v2,                                      \
                {m_start, k_start, m_step, k_step, src_stride, dst_stride, false, false})                    \
    ASCSIM_LOAD(asc_copy_l12##buffer##_transpose, (ASCSIM_BLOCK), ascsim_load2d_v2,                          \
                {m_start, k_start, m_step, k_step, src_stride, dst_stride, true, false})                     \
    ASCSIM_LOAD(asc_copy_l12##buffer##_trans, (ASCSIM_STEPS, uint16_t fifth, uint16_t sixth),                \
                ascsim_load_transposed_native, start, repeats, src_stride, dst_gap, fifth, sixth)            \
    ASCSIM_CUBE((inline), asc_copy_l12##buffer##_mx,                                                         \
                (uint64_t dst, const fp8_e8m0_t *src, uint16_t x_start, uint16_t y_start, uint32_t x_step,   \
                 uint32_t y_step, uint16_t src_stride, uint16_t dst_stride),                                 \
                ascsim_load_mx_scales(at, ascsim_matrix_of_scales(at, space, dst), ascsim::typed_at(src),    \
                                      {x_start, y_start, x_step, y_step, src_stride, dst_stride}))
ASCSIM_LOADS(l0a, ASCSIM_L0A)
ASCSIM_LOADS(l0b, ASCSIM_L0B)
ASCSIM_CUBE((template <typename T, typename Index>), asc_copy_l12l0b_sparse,
            (T * dst, const T *src, const Index *indexes, uint16_t start, uint32_t repeats),
            ascsim_load_sparse(at, ascsim::typed_at(dst), ascsim::typed_at(src), ascsim::typed_at(indexes),
                               start, repeats))
ASCSIM_CUBE((inline), asc_copy_l12l0c, (void *, const void *, uint16_t, uint16_t, uint16_t, uint16_t),
            ascsim_not_implemented(at, "asc_copy_l12l0c"))

/* `option` is kDirectionAlign or disableGemv: a product obeys one of them at most. */
#define ASCSIM_MMAD(name, form, parameters, option, ...)                                                     \
    ASCSIM_CUBE((template <typename C, typename A, typename B>), name,                                       \
                (C * c, const A *a, const B *b, uint16_t m, uint16_t k, uint16_t n, ASCSIM_LIST parameters,  \
                 bool from_bias, bool from_zero),                                                            \
                __VA_ARGS__;                                                                                 \
                ascsim_mmad(at, ascsim::typed_at(c), ascsim::typed_at(a), ascsim::typed_at(b),               \
                            {m, n, k, ascsim::mmad_start(from_zero, from_bias), form, unit_flag, option,     \
                             option, false}))
#define ASCSIM_MMADS(name)                                                                                   \
    ASCSIM_MMAD(name, ASCSIM_MMAD_PLAIN, (uint8_t unit_flag, bool option), option, )                         \
    ASCSIM_MMAD(name, ASCSIM_MMAD_PLAIN,                                                                     \
                (uint8_t feature_offset, uint8_t, uint8_t unit_flag, bool option, bool weight_offset),       \
                option,                                                                                      \
                if (feature_offset || weight_offset) ascsim_not_implemented(at, #name " with offsets"))
ASCSIM_MMADS(asc_mmad)
ASCSIM_MMADS(asc_mmad_s4)
ASCSIM_MMAD(asc_mmad_mx, ASCSIM_MMAD_MX, (uint8_t unit_flag, bool option), option, )
ASCSIM_MMAD(asc_mmad_sparse, ASCSIM_MMAD_SPARSE, (uint8_t unit_flag), false, )

#define ASCSIM_STORE(name, before, after, ...)                                                               \
    ASCSIM_CUBE((template <typename T, typename U>), name,                                                   \
                (T * dst, const U *src, uint16_t n, uint16_t m, uint32_t dst_stride, uint16_t src_stride,    \
                 ASCSIM_LIST before uint8_t unit_flag, uint64_t quant, uint8_t relu, bool split,             \
                 bool nz2nd ASCSIM_LIST after),                                                              \
                ascsim_store_params params = ascsim::store_params(n, m, dst_stride, src_stride, unit_flag,   \
                                                                  quant, relu, split, nz2nd);                \
                __VA_ARGS__; ascsim_store_l0c(at, ascsim::typed_at(dst), ascsim::typed_at(src), params))
/* The longer forms count an NZ stride in elements, and have a second stage. */
#define ASCSIM_LONG_STORE(name, before, after, ...)                                                          \
    ASCSIM_STORE(name, (ASCSIM_LIST before uint8_t clip, ),                                                  \
                 (, uint64_t quant_post, uint8_t relu_post, bool clip_post, uint8_t elementwise,             \
                  bool dequantise_addend, bool pad_c0 ASCSIM_LIST after),                                    \
                 if (quant_post || relu_post || clip_post || elementwise || dequantise_addend || pad_c0)     \
                     ascsim_not_implemented(at, "the post-processing stage of " #name);                      \
                 params.stride_in_elements = true; params.clip = clip; __VA_ARGS__)
#define ASCSIM_LAYOUTS (, bool broadcast, bool nz2dn)
#define ASCSIM_TAKE_LAYOUT                                                                                   \
    if (broadcast)                                                                                           \
        ascsim_not_implemented(at, "broadcast_en, on the way out of L0C");                                   \
    params.layout = nz2dn ? ASCSIM_STORE_DN : params.layout
ASCSIM_STORE(asc_copy_l0c2gm, (), (), )
ASCSIM_STORE(asc_copy_l0c2l1, (), (), )
ASCSIM_LONG_STORE(asc_copy_l0c2l1, (), (), )
ASCSIM_LONG_STORE(asc_copy_l0c2l1, (uint8_t, ), ASCSIM_LAYOUTS, ASCSIM_TAKE_LAYOUT)
ASCSIM_LONG_STORE(asc_copy_l0c2gm, (uint8_t, ), ASCSIM_LAYOUTS, ASCSIM_TAKE_LAYOUT)
ASCSIM_LONG_STORE(asc_copy_l0c2ub, (uint8_t dual_dst, bool sub_block, ), ASCSIM_LAYOUTS, ASCSIM_TAKE_LAYOUT;
                  params.dual_dst = dual_dst; params.sub_block = sub_block)

#define ASCSIM_SETTER(name, parameters, ...)                                                                 \
    inline void name(ASCSIM_LIST parameters ASCSIM_AT) {                                                     \
        __VA_ARGS__;                                                                                         \
    }
ASCSIM_SETTER(asc_enable_hf32, (), ascsim_set_hf32(at, true))
ASCSIM_SETTER(asc_set_fp32_mode, (), ascsim_set_hf32(at, false))
ASCSIM_SETTER(asc_enable_hf32_trans, (uint32_t mode, ), ascsim_set_hf32_rounding(at, mode))
ASCSIM_SETTER(asc_enable_hif8, (), ascsim_set_hifloat8_mode(at, true))
ASCSIM_SETTER(asc_enable_fp8, (), ascsim_set_hifloat8_mode(at, false))
ASCSIM_SETTER(asc_set_mmad_direction_m, (), ascsim_set_mmad_order(at, false))
ASCSIM_SETTER(asc_set_mmad_direction_n, (), ascsim_set_mmad_order(at, true))
ASCSIM_SETTER(asc_set_l0c_copy_prequant, (uint64_t word, ), ascsim_set_fixpipe_scale(at, word))
ASCSIM_SETTER(asc_set_l0c_copy_params, (uint16_t count, uint16_t src_stride, uint32_t dst_stride, ),
              ascsim_set_fixpipe_matrices(at, count, src_stride, dst_stride))
ASCSIM_SETTER(asc_set_l0c2gm_nz2nd, (uint64_t count, uint64_t src_stride, uint64_t dst_stride, ),
              ascsim_set_fixpipe_matrices(at, count, src_stride, dst_stride))
ASCSIM_SETTER(asc_set_l0c2gm_config, (uint64_t slopes, uint64_t scales, bool clear_unit_flags, ),
              ascsim_set_fixpipe_config(at, {slopes, scales, clear_unit_flags}))
ASCSIM_SETTER(asc_set_l0c2gm_channel_para, (uint64_t word, ), ascsim_set_fixpipe_row_stride(at, word >> 48))
ASCSIM_SETTER(asc_set_l0c2gm_relu_alpha, (uint64_t word, ),
              ascsim_set_fixpipe_slope(at, {ASCSIM_FLOAT, uint32_t(word)}))
ASCSIM_SETTER(asc_set_l0c2gm_lrelu_alpha, (const half &slope, ),
              ascsim_set_fixpipe_slope(at, ascsim::to_value(slope)))
ASCSIM_SETTER(asc_set_l0c2gm_lrelu_alpha, (const float &slope, ),
              ascsim_set_fixpipe_slope(at, ascsim::to_value(slope)))
ASCSIM_SETTER(asc_set_l0c2gm_quant_post, (uint64_t, ),
              ascsim_not_implemented(at, "asc_set_l0c2gm_quant_post"))

inline uint64_t asc_get_l0c2gm_relu(ASCSIM_AT) {
    return ascsim_get_fixpipe_config(at).slopes;
}
inline uint64_t asc_get_l0c2gm_prequant(ASCSIM_AT) {
    return ascsim_get_fixpipe_config(at).scales;
}
inline uint64_t asc_get_l0c2gm_unitflag(ASCSIM_AT) {
    return ascsim_get_fixpipe_config(at).clear_unit_flags;
}

#undef ASCSIM_LIST
#undef ASCSIM_CUBE
#undef ASCSIM_LOAD
#undef ASCSIM_STEPS
#undef ASCSIM_BLOCK
#undef ASCSIM_LOADS
#undef ASCSIM_MMAD
#undef ASCSIM_MMADS
#undef ASCSIM_STORE
#undef ASCSIM_LONG_STORE
#undef ASCSIM_LAYOUTS
#undef ASCSIM_TAKE_LAYOUT
#undef ASCSIM_SETTER
