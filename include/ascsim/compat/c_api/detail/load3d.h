/* Load3D and its registers in the vendor's C API. */
#pragma once

#include "../../detail/scalars.h"

#include <ascsim/load3d.h>
#include <ascsim/sync.h>

/* This word goes to the register as it is, so l1_height lands where the register keeps the width. */
union asc_l13d_fmatrix_config {
    uint64_t config = 0;
    __extension__ struct {
        uint16_t l1_height, l1_width;
        uint8_t padding_left_size, padding_right_size, padding_top_size, padding_bottom_size;
    };
};

union asc_load3d_v2_config {
    uint64_t config = 0x10000;
    __extension__ struct { uint64_t rpt_stride : 16, rpt_time : 8, rpt_mode : 1; };
};

inline void asc_set_l13d_fmatrix(const asc_l13d_fmatrix_config &fmatrix, ASCSIM_AT) {
    ascsim_set_fmatrix_register(at, fmatrix.config, false);
}

inline void asc_set_l13d_fmatrix_b(const asc_l13d_fmatrix_config &fmatrix, ASCSIM_AT) {
    ascsim_set_fmatrix_register(at, fmatrix.config, true);
}

inline void asc_set_l13d_rpt(const asc_load3d_v2_config &repeat, ASCSIM_AT) {
    ascsim_set_repeat_register(at, repeat.config, false);
}

inline void asc_set_l3d_rpt_b(uint64_t bits, ASCSIM_AT) {
    ascsim_set_repeat_register(at, bits, true);
}

inline void asc_set_l13d_size(uint64_t boundary, ASCSIM_AT) {
    ascsim_set_load_data_boundary(at, static_cast<uint32_t>(boundary));
}

template <typename T> void asc_set_l13d_padding(T bits, ASCSIM_AT) {
    ascsim_set_pad_register(at, ascsim::to_value(bits).bits, false);
}

inline void asc_set_l12l0_padding_val(uint64_t bits, ASCSIM_AT) {
    ascsim_set_pad_register(at, bits, true);
}

/* The pointer says which of L0A and L0B is meant. */
#define ASCSIM_LOAD3D(name, afterwards)                                                                      \
    template <typename T>                                                                                    \
    void name(T *dst, T *src, uint16_t k_extent, uint16_t m_extent, uint16_t k_start, uint16_t m_start,      \
              uint8_t stride_w, uint8_t stride_h, uint8_t filter_w, uint8_t filter_h, uint8_t dilation_w,    \
              uint8_t dilation_h, bool long_w, bool long_h, bool transpose, bool second_fmatrix,             \
              uint16_t channels, ASCSIM_AT) {                                                                \
        ascsim_window window = {                                                                             \
            filter_w + 256u * long_w, filter_h + 256u * long_h, stride_w, stride_h, dilation_w, dilation_h}; \
        ascsim_load3d_tile tile = {window,  channels, m_start,   m_extent,                                   \
                                   k_start, k_extent, transpose, second_fmatrix};                            \
        ascsim_load3d_v2_pro(at, ascsim_pointer_tensor(dst, ascsim::dtype_of<T>),                            \
                             ascsim_pointer_tensor(src, ascsim::dtype_of<T>), &tile);                        \
        afterwards;                                                                                          \
    }

ASCSIM_LOAD3D(asc_copy_l12l0a, )
ASCSIM_LOAD3D(asc_copy_l12l0b, )
ASCSIM_LOAD3D(asc_copy_l12l0a_sync, ascsim_pipe_barrier(at, ASCSIM_PIPE_ALL))
ASCSIM_LOAD3D(asc_copy_l12l0b_sync, ascsim_pipe_barrier(at, ASCSIM_PIPE_ALL))
#undef ASCSIM_LOAD3D
