/* Load3D, which unfolds a feature map in L1 into the img2col matrix in L0A or L0B, and its registers.
 *
 * The feature map is [C1][H][W][C0], where C0 elements make 32 bytes. The matrix has a row for each output
 * pixel and a column for each (C1, filter row, filter column, C0). A load reads the map's size, its pad ring
 * and the pad value from per-core registers, which keep their contents from one load to the next. */
#ifndef ASCSIM_LOAD3D_H
#define ASCSIM_LOAD3D_H

#include <ascsim/kernel.h>

ASCSIM_BEGIN_API

/* l1H, l1W and padList. */
typedef struct ascsim_fmatrix {
    uint32_t height, width;
    uint32_t left, right, top, bottom;
} ascsim_fmatrix;

/* The sliding window. `width` and `height` include the 256 that filterSizeW and filterSizeH add. */
typedef struct ascsim_window {
    uint32_t width, height, stride_w, stride_h, dilation_w, dilation_h;
} ascsim_window;

/* What a load writes to the registers before it reads them. */
typedef struct ascsim_load3d_setup {
    bool set_fmatrix; /* isSetFMatrix: write `fmatrix`; otherwise it is ignored */
    bool set_padding; /* isSetPadding: write `pad_bits` as a value of the data's type; otherwise ignored */
    ascsim_fmatrix fmatrix;
    uint32_t pad_bits;
} ascsim_load3d_setup;

/* Which part of the matrix Load3Dv2 moves. */
typedef struct ascsim_load3d_tile {
    ascsim_window window;
    uint32_t channels;
    uint32_t m_start, m_extent, k_start, k_extent;
    bool transpose;      /* enTranspose; L0B always transposes */
    bool second_fmatrix; /* fMatrixCtrl */
} ascsim_load3d_tile;

/* Which fractals Load3Dv1 moves. */
typedef struct ascsim_load3d_walk {
    ascsim_window window;
    uint32_t c1_index, fetch_filter_w, fetch_filter_h;
    int32_t left_top_w, left_top_h; /* the first window's corner, in the unpadded map */
    uint32_t jump_stride;
    uint32_t repeat_mode; /* 0 walks along K, 1 along M */
    uint32_t repeats;
    uint32_t c_size;
} ascsim_load3d_walk;

/* LoadDataRepeatParam. `stride` is in fractals. */
typedef struct ascsim_load3d_repeat {
    uint32_t stride, times;
    uint32_t mode; /* 0 repeats along M, 1 along K */
} ascsim_load3d_repeat;

/* LoadData with LoadData3DParamsV1 or V2, and LoadDataWithStride. */
void ascsim_load3d_v1(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, const ascsim_load3d_setup *setup,
                      const ascsim_load3d_walk *walk);
void ascsim_load3d_v2(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, const ascsim_load3d_setup *setup,
                      const ascsim_load3d_tile *tile);
void ascsim_load3d_v2_with_stride(ascsim_site at, ascsim_tensor dst, ascsim_tensor src,
                                  const ascsim_load3d_setup *setup, const ascsim_load3d_tile *tile);

/* LoadData with LoadData3DParamsV2Pro, which writes no register. ascsim_load3d_unpack_pro reads its words. */
void ascsim_load3d_v2_pro(ascsim_site at, ascsim_tensor dst, ascsim_tensor src,
                          const ascsim_load3d_tile *tile);
ascsim_load3d_tile ascsim_load3d_unpack_pro(uint64_t ext_config, uint64_t filter_config);

/* LoadData with the two words of a Load3DBitModeParam. */
void ascsim_load3d_bit_mode(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, uint64_t config0,
                            uint64_t config1);

/* SetLoadDataPaddingValue. It stores bits by the type of `value`, as the vendor's toolchain does for the
 * product, and converts nothing. Some products lose bits on the way. */
void ascsim_set_load_data_padding_value(ascsim_site at, ascsim_value value);

/* The raw pad register, which keeps all 32 bits on every product. ascsim_pad_register_for gives the contents
 * that pad data of the value's type with that value. */
void ascsim_set_pad_register(ascsim_site at, uint64_t bits, bool second);
uint32_t ascsim_pad_register_for(ascsim_value value);

/* SetFmatrix; `second` is FMATRIX_RIGHT. The raw register has the width in bits 15:0 and the height in 31:16,
 * then left, right, top and bottom. The vendor's structs for that word name the first two the other way
 * round, so a word in which they differ draws a warning. */
void ascsim_set_fmatrix(ascsim_site at, ascsim_fmatrix fmatrix, bool second);
void ascsim_set_fmatrix_bit_mode(ascsim_site at, uint64_t bits, bool second);
void ascsim_set_fmatrix_register(ascsim_site at, uint64_t bits, bool second);

/* SetLoadDataRepeat and SetLoadDataRepeatWithStride. The raw register has the stride in bits 15:0, the count
 * in 23:16, the mode in 24 and dstStride in 47:32. */
void ascsim_set_load_data_repeat(ascsim_site at, ascsim_load3d_repeat repeat);
void ascsim_set_load_data_repeat_with_stride(ascsim_site at, ascsim_load3d_repeat repeat,
                                             uint32_t dst_stride);
void ascsim_set_repeat_register(ascsim_site at, uint64_t bits, bool second);

/* SetLoadDataBoundary: source addresses wrap at this offset of L1, in bytes for v2 and in 32 bytes for v1.
 * 0 turns it off. */
void ascsim_set_load_data_boundary(ascsim_site at, uint32_t boundary);

ASCSIM_END_API

#endif
