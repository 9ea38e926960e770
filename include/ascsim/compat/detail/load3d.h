/* Load3D and its registers. */
#pragma once

#include "tensor.h"

#include <ascsim/load3d.h>

namespace ascsim {

/* The type of padValue: raw bits for the 8-bit floats. */
template <typename T>
using PadValue = std::conditional_t<sizeof(T) == 1 && dtype_of<T> >= ASCSIM_HALF, uint8_t, T>;

inline ascsim_fmatrix to_fmatrix(uint32_t height, uint32_t width, const uint8_t pads[4]) {
    return {height, width, pads[0], pads[1], pads[2], pads[3]};
}

template <typename Config, typename Params>
ascsim_load3d_setup to_setup(const Config &config, const Params &p) {
    return {config.isSetFMatrix, config.isSetPadding, to_fmatrix(p.l1H, p.l1W, p.padList),
            static_cast<uint32_t>(to_value(p.padValue).bits)};
}

template <typename Params>
ascsim_window to_window(const Params &p, bool long_w = false, bool long_h = false) {
    return {p.filterW + 256u * long_w, p.filterH + 256u * long_h, p.strideW, p.strideH,
            p.dilationFilterW,         p.dilationFilterH};
}

template <typename Params> ascsim_load3d_tile to_tile(const Params &p) {
    return {to_window(p, p.filterSizeW, p.filterSizeH),
            p.channelSize,
            p.mStartPt,
            p.mExtension,
            p.kStartPt,
            p.kExtension,
            p.enTranspose,
            p.fMatrixCtrl};
}

} // namespace ascsim

namespace AscendC {

constexpr int32_t PAD_SIZE = 4;

enum class FmatrixMode : uint8_t {
    FMATRIX_LEFT,
    FMATRIX_RIGHT
};

struct IsResetLoad3dConfig {
    constexpr IsResetLoad3dConfig(bool fmatrix, bool padding)
        : isSetFMatrix(fmatrix), isSetPadding(padding) {}
    bool isSetFMatrix, isSetPadding;
};

inline constexpr IsResetLoad3dConfig IS_RESER_LOAD3D_DEFAULT_CONFIG = {true, true};

template <typename T> struct LoadData3DParamsV1 {
    LoadData3DParamsV1() = default;
    LoadData3DParamsV1(const uint8_t pads[PAD_SIZE], uint16_t height, uint16_t width, uint16_t c1,
                       uint8_t fetch_w, uint8_t fetch_h, int16_t corner_w, int16_t corner_h, uint8_t stride_w,
                       uint8_t stride_h, uint8_t filter_w, uint8_t filter_h, uint8_t dilation_w,
                       uint8_t dilation_h, uint8_t jump, uint8_t mode, uint16_t repeats, uint8_t c_size,
                       ascsim::PadValue<T> pad)
        : padList{pads[0], pads[1], pads[2], pads[3]}, l1H(height), l1W(width), c1Index(c1),
          fetchFilterW(fetch_w), fetchFilterH(fetch_h), leftTopW(corner_w), leftTopH(corner_h),
          strideW(stride_w), strideH(stride_h), filterW(filter_w), filterH(filter_h),
          dilationFilterW(dilation_w), dilationFilterH(dilation_h), jumpStride(jump), repeatMode(mode),
          repeatTime(repeats), cSize(c_size), padValue(pad) {}

    uint8_t padList[PAD_SIZE] = {};
    uint16_t l1H = 0, l1W = 0, c1Index = 0;
    uint8_t fetchFilterW = 0, fetchFilterH = 0;
    int16_t leftTopW = 0, leftTopH = 0;
    uint8_t strideW = 0, strideH = 0, filterW = 0, filterH = 0, dilationFilterW = 0, dilationFilterH = 0;
    uint8_t jumpStride = 0, repeatMode = 0;
    uint16_t repeatTime = 0;
    uint8_t cSize = 0;
    ascsim::PadValue<T> padValue{};
};

template <typename T> struct LoadData3DParamsV2 {
    LoadData3DParamsV2() = default;
    LoadData3DParamsV2(const uint8_t pads[PAD_SIZE], uint16_t height, uint16_t width, uint16_t channels,
                       uint16_t k_extent, uint16_t m_extent, uint16_t k_start, uint16_t m_start,
                       uint8_t stride_w, uint8_t stride_h, uint8_t filter_w, uint8_t filter_h,
                       uint8_t dilation_w, uint8_t dilation_h, bool transpose, bool small_k,
                       ascsim::PadValue<T> pad, bool long_w = false, bool long_h = false,
                       bool second_fmatrix = false)
        : padList{pads[0], pads[1], pads[2], pads[3]}, l1H(height), l1W(width), channelSize(channels),
          kExtension(k_extent), mExtension(m_extent), kStartPt(k_start), mStartPt(m_start), strideW(stride_w),
          strideH(stride_h), filterW(filter_w), filterH(filter_h), dilationFilterW(dilation_w),
          dilationFilterH(dilation_h), enTranspose(transpose), enSmallK(small_k), padValue(pad),
          filterSizeW(long_w), filterSizeH(long_h), fMatrixCtrl(second_fmatrix) {}

    uint8_t padList[PAD_SIZE] = {};
    uint16_t l1H = 0, l1W = 0, channelSize = 0, kExtension = 0, mExtension = 0, kStartPt = 0, mStartPt = 0;
    uint8_t strideW = 1, strideH = 1, filterW = 1, filterH = 1, dilationFilterW = 1, dilationFilterH = 1;
    bool enTranspose = false, enSmallK = false;
    ascsim::PadValue<T> padValue{};
    bool filterSizeW = false, filterSizeH = false, fMatrixCtrl = false;
};

struct LoadData3DParamsV2Pro {
    uint16_t channelSize = 0;
    bool enTranspose = false, enSmallK = false, filterSizeW = false, filterSizeH = false, fMatrixCtrl = false;
    uint64_t extConfig = 0, filterConfig = 0x010101010101;

    LoadData3DParamsV2Pro() = default;
    LoadData3DParamsV2Pro(uint16_t channels, bool transpose, bool small_k, bool long_w, bool long_h,
                          bool second_fmatrix, uint64_t extents, uint64_t filter)
        : channelSize(channels), enTranspose(transpose), enSmallK(small_k), filterSizeW(long_w),
          filterSizeH(long_h), fMatrixCtrl(second_fmatrix), extConfig(extents), filterConfig(filter) {}
};

class Load3DBitModeParam {
public:
    Load3DBitModeParam() = default;
    template <typename T> Load3DBitModeParam(const LoadData3DParamsV2<T> &p) {
        SetKExtension(p.kExtension), SetMExtension(p.mExtension), SetKStartPt(p.kStartPt),
            SetMStartPt(p.mStartPt);
        SetStrideW(p.strideW), SetStrideH(p.strideH), SetFilterW(p.filterW), SetFilterH(p.filterH);
        SetDilationFilterW(p.dilationFilterW), SetDilationFilterH(p.dilationFilterH);
        SetFilterSizeW(p.filterSizeW), SetFilterSizeH(p.filterSizeH);
        SetTranspose(p.enTranspose), SetFMatrixCtrl(p.fMatrixCtrl), SetChannelSize(p.channelSize);
    }
    // clang-format off
    ASCSIM_BIT_FIELD(Config0, uint64_t, extents_, 0, 64)
    ASCSIM_BIT_FIELD(KExtension, uint16_t, extents_, 0, 16)
    ASCSIM_BIT_FIELD(MExtension, uint16_t, extents_, 16, 16)
    ASCSIM_BIT_FIELD(KStartPt, uint16_t, extents_, 32, 16)
    ASCSIM_BIT_FIELD(MStartPt, uint16_t, extents_, 48, 16)
    ASCSIM_BIT_FIELD(Config1, uint64_t, filter_, 0, 64)
    ASCSIM_BIT_FIELD(StrideW, uint8_t, filter_, 0, 6)
    ASCSIM_BIT_FIELD(StrideH, uint8_t, filter_, 6, 6)
    ASCSIM_BIT_FIELD(FilterW, uint8_t, filter_, 12, 8)
    ASCSIM_BIT_FIELD(FilterH, uint8_t, filter_, 20, 8)
    ASCSIM_BIT_FIELD(DilationFilterW, uint8_t, filter_, 28, 8)
    ASCSIM_BIT_FIELD(DilationFilterH, uint8_t, filter_, 36, 8)
    ASCSIM_BIT_FIELD(FilterSizeW, bool, filter_, 44, 1)
    ASCSIM_BIT_FIELD(FilterSizeH, bool, filter_, 45, 1)
    ASCSIM_BIT_FIELD(Transpose, bool, filter_, 46, 1)
    ASCSIM_BIT_FIELD(FMatrixCtrl, bool, filter_, 47, 1)
    ASCSIM_BIT_FIELD(ChannelSize, uint16_t, filter_, 48, 16)
    // clang-format on

private:
    uint64_t extents_ = 0, filter_ = 0;
};

/* As in the vendor's toolchain, l1H lands where the register keeps the width, and a V2 struct's padList is
 * not copied. */
class SetFMatrixBitModeParams {
public:
    SetFMatrixBitModeParams() = default;
    template <typename T> SetFMatrixBitModeParams(const LoadData3DParamsV2<T> &p) {
        SetL1H(p.l1H), SetL1W(p.l1W);
    }
    // clang-format off
    ASCSIM_BIT_FIELD(Config0, uint64_t, word_, 0, 64)
    ASCSIM_BIT_FIELD(L1H, uint16_t, word_, 0, 16)
    ASCSIM_BIT_FIELD(L1W, uint16_t, word_, 16, 16)
    // clang-format on
    void SetPadList(const uint8_t pads[PAD_SIZE]) {
        __builtin_memcpy(reinterpret_cast<char *>(&word_) + 4, pads, PAD_SIZE);
    }
    uint8_t GetPadList(uint32_t index) const { return static_cast<uint8_t>(word_ >> (32 + 8 * index)); }

private:
    uint64_t word_ = 0;
};

/* Releases up to 9.0 gave this a dstStride too; plain LoadData works out its own. */
struct LoadDataRepeatParam {
    LoadDataRepeatParam() = default;
    LoadDataRepeatParam(uint16_t stride, uint16_t times, uint8_t mode, uint16_t dst_stride = 0)
        : repeatStride(stride), repeatTime(times), repeatMode(mode), dstStride(dst_stride) {}
    uint16_t repeatStride = 0, repeatTime = 1;
    uint8_t repeatMode = 0, reserved = 0;
    uint16_t dstStride = 0;
};

struct LoadDataRepeatParamWithStride : LoadDataRepeatParam {
    using LoadDataRepeatParam::LoadDataRepeatParam;
};

template <typename T, const IsResetLoad3dConfig &config = IS_RESER_LOAD3D_DEFAULT_CONFIG,
          typename U = typename LocalTensor<T>::PrimType>
void LoadData(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LoadData3DParamsV1<U> &p,
              ASCSIM_AT) {
    ascsim_load3d_setup setup = ascsim::to_setup(config, p);
    ascsim_load3d_walk walk = {ascsim::to_window(p), p.c1Index,    p.fetchFilterW, p.fetchFilterH, p.leftTopW,
                               p.leftTopH,           p.jumpStride, p.repeatMode,   p.repeatTime,   p.cSize};
    ascsim_load3d_v1(at, dst.raw(), src.raw(), &setup, &walk);
}

template <typename T, const IsResetLoad3dConfig &config = IS_RESER_LOAD3D_DEFAULT_CONFIG,
          typename U = typename LocalTensor<T>::PrimType>
void LoadData(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LoadData3DParamsV2<U> &p,
              ASCSIM_AT) {
    ascsim_load3d_setup setup = ascsim::to_setup(config, p);
    ascsim_load3d_tile tile = ascsim::to_tile(p);
    ascsim_load3d_v2(at, dst.raw(), src.raw(), &setup, &tile);
}

template <typename T, const IsResetLoad3dConfig &config = IS_RESER_LOAD3D_DEFAULT_CONFIG,
          typename U = typename LocalTensor<T>::PrimType>
void LoadDataWithStride(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LoadData3DParamsV2<U> &p,
                        ASCSIM_AT) {
    ascsim_load3d_setup setup = ascsim::to_setup(config, p);
    ascsim_load3d_tile tile = ascsim::to_tile(p);
    ascsim_load3d_v2_with_stride(at, dst.raw(), src.raw(), &setup, &tile);
}

template <typename T>
void LoadData(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LoadData3DParamsV2Pro &p,
              ASCSIM_AT) {
    ascsim_load3d_tile tile = ascsim_load3d_unpack_pro(p.extConfig, p.filterConfig);
    tile.window.width += 256u * p.filterSizeW;
    tile.window.height += 256u * p.filterSizeH;
    tile.channels = p.channelSize;
    tile.transpose = p.enTranspose;
    tile.second_fmatrix = p.fMatrixCtrl;
    ascsim_load3d_v2_pro(at, dst.raw(), src.raw(), &tile);
}

template <TPosition Dst, TPosition Src, typename T>
void LoadData(const LocalTensor<T> &dst, const LocalTensor<T> &src, const Load3DBitModeParam &p, ASCSIM_AT) {
    ascsim_load3d_bit_mode(at, dst.raw(), src.raw(), p.GetConfig0(), p.GetConfig1());
}

template <typename T> void SetLoadDataPaddingValue(const T value, ASCSIM_AT) {
    ascsim_set_load_data_padding_value(at, ascsim::to_value(value));
}

inline void SetFmatrix(uint16_t height, uint16_t width, const uint8_t pads[PAD_SIZE], FmatrixMode mode,
                       ASCSIM_AT) {
    ascsim_set_fmatrix(at, ascsim::to_fmatrix(height, width, pads), mode == FmatrixMode::FMATRIX_RIGHT);
}

inline void SetFmatrix(const SetFMatrixBitModeParams &p, FmatrixMode mode, ASCSIM_AT) {
    ascsim_set_fmatrix_bit_mode(at, p.GetConfig0(), mode == FmatrixMode::FMATRIX_RIGHT);
}

inline void SetLoadDataBoundary(uint32_t boundary, ASCSIM_AT) {
    ascsim_set_load_data_boundary(at, boundary);
}

inline void SetLoadDataRepeat(const LoadDataRepeatParam &p, ASCSIM_AT) {
    ascsim_set_load_data_repeat(at, {p.repeatStride, p.repeatTime, p.repeatMode});
}

inline void SetLoadDataRepeatWithStride(const LoadDataRepeatParamWithStride &p, ASCSIM_AT) {
    ascsim_set_load_data_repeat_with_stride(at, {p.repeatStride, p.repeatTime, p.repeatMode}, p.dstStride);
}

} // namespace AscendC

#include "../c_api/detail/load3d.h"
