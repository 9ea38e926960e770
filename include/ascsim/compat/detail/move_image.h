/* AIPP: SetAippFunctions and LoadImageToLocal. */
#pragma once

#include "tensor.h"

#include <ascsim/move_image.h>

namespace AscendC {

enum class AippInputFormat : uint8_t {
    YUV420SP_U8 = ASCSIM_YUV420SP,
    XRGB8888_U8 = ASCSIM_XRGB8888,
    RGB888_U8 = ASCSIM_RGB888,
    YUV400_U8 = ASCSIM_YUV400
};

template <typename T> struct AippPaddingParams {
    uint32_t paddingMode = 0;
    T paddingValueCh0{}, paddingValueCh1{}, paddingValueCh2{}, paddingValueCh3{};
};

struct AippSwapParams {
    bool isSwapRB = false, isSwapUV = false, isSwapAX = false;
};

struct AippSingleLineParams {
    bool isSingleLineCopy = false;
};

struct AippDataTypeConvParams {
    uint8_t dtcMeanCh0 = 0, dtcMeanCh1 = 0, dtcMeanCh2 = 0;
    half dtcMinCh0 = 0, dtcMinCh1 = 0, dtcMinCh2 = 0;
    half dtcVarCh0 = 1, dtcVarCh1 = 1, dtcVarCh2 = 1;
    uint32_t dtcRoundMode = 0;
};

template <typename T> struct AippChannelPaddingParams {
    uint32_t cPaddingMode = 0;
    T cPaddingValue{};
};

struct AippColorSpaceConvParams {
    bool isEnableCsc = false;
    int16_t cscMatrixR0C0 = 0, cscMatrixR0C1 = 0, cscMatrixR0C2 = 0;
    int16_t cscMatrixR1C0 = 0, cscMatrixR1C1 = 0, cscMatrixR1C2 = 0;
    int16_t cscMatrixR2C0 = 0, cscMatrixR2C1 = 0, cscMatrixR2C2 = 0;
    uint8_t cscBiasIn0 = 0, cscBiasIn1 = 0, cscBiasIn2 = 0;
    uint8_t cscBiasOut0 = 0, cscBiasOut1 = 0, cscBiasOut2 = 0;
};

template <typename T> struct AippParams {
    AippPaddingParams<T> paddingParams;
    AippSwapParams swapParams;
    AippSingleLineParams singleLineParams;
    AippDataTypeConvParams dtcParams;
    AippChannelPaddingParams<T> cPaddingParams;
    AippColorSpaceConvParams cscParams;
};

struct LoadImageToLocalParams {
    LoadImageToLocalParams() {}
    LoadImageToLocalParams(int64_t width, int64_t height, int64_t x, int64_t y, int64_t image_width,
                           int64_t top, int64_t bottom, int64_t left, int64_t right)
        : horizSize(width), vertSize(height), horizStartPos(x), vertStartPos(y), srcHorizSize(image_width),
          topPadSize(top), botPadSize(bottom), leftPadSize(left), rightPadSize(right) {}
    uint32_t horizSize = 0, vertSize = 0, horizStartPos = 0, vertStartPos = 0, srcHorizSize = 0;
    uint32_t topPadSize = 0, botPadSize = 0, leftPadSize = 0, rightPadSize = 0;
    uint8_t sid = 0;
};

template <typename T, typename U>
void SetAippFunctions(const GlobalTensor<T> &src0, const GlobalTensor<T> &src1, AippInputFormat format,
                      const AippParams<U> &config, ASCSIM_AT) {
    auto bits = [](auto value) { return static_cast<uint16_t>(ascsim::to_value(value).bits); };
    const auto &[pad, swap, line, dtc, channel, csc] = config;
    ascsim_aipp aipp = {src0.raw(),
                        src1.raw(),
                        static_cast<ascsim_image_format>(format),
                        ascsim::dtype_of<U>,
                        pad.paddingMode,
                        {bits(pad.paddingValueCh0), bits(pad.paddingValueCh1), bits(pad.paddingValueCh2),
                         bits(pad.paddingValueCh3)},
                        channel.cPaddingMode,
                        bits(channel.cPaddingValue),
                        swap.isSwapRB,
                        swap.isSwapUV,
                        swap.isSwapAX,
                        line.isSingleLineCopy,
                        {dtc.dtcMeanCh0, dtc.dtcMeanCh1, dtc.dtcMeanCh2},
                        {bits(dtc.dtcMinCh0), bits(dtc.dtcMinCh1), bits(dtc.dtcMinCh2)},
                        {bits(dtc.dtcVarCh0), bits(dtc.dtcVarCh1), bits(dtc.dtcVarCh2)},
                        csc.isEnableCsc,
                        {{csc.cscMatrixR0C0, csc.cscMatrixR0C1, csc.cscMatrixR0C2},
                         {csc.cscMatrixR1C0, csc.cscMatrixR1C1, csc.cscMatrixR1C2},
                         {csc.cscMatrixR2C0, csc.cscMatrixR2C1, csc.cscMatrixR2C2}},
                        {csc.cscBiasIn0, csc.cscBiasIn1, csc.cscBiasIn2},
                        {csc.cscBiasOut0, csc.cscBiasOut1, csc.cscBiasOut2}};
    ascsim_set_aipp(at, &aipp);
}

template <typename T, typename U>
void SetAippFunctions(const GlobalTensor<T> &src0, AippInputFormat format, const AippParams<U> &config,
                      ASCSIM_AT) {
    SetAippFunctions(src0, GlobalTensor<T>(), format, config, at);
}

template <typename T>
void LoadImageToLocal(const LocalTensor<T> &dst, const LoadImageToLocalParams &p, ASCSIM_AT) {
    ascsim_image_crop crop = {p.horizSize,  p.vertSize,   p.horizStartPos, p.vertStartPos, p.srcHorizSize,
                              p.topPadSize, p.botPadSize, p.leftPadSize,   p.rightPadSize};
    ascsim_load_image(at, dst.raw(), &crop);
}

} // namespace AscendC
