/* Loads of whole fractals. Repeat counts are wider than the vendor's, so that an excess can be reported. */
#pragma once

#include "tensor.h"

#include <ascsim/cube_load.h>

namespace AscendC {

/* 8-bit floats that have MX scales beside them in L0A or L0B. */
struct mx_fp8_e4m3_t {
    static constexpr ascsim_dtype dtype = ASCSIM_FP8_E4M3FN;
    uint8_t bits;
};

struct mx_fp8_e5m2_t {
    static constexpr ascsim_dtype dtype = ASCSIM_FP8_E5M2;
    uint8_t bits;
};

struct LoadData2DParams {
    LoadData2DParams() {}
    LoadData2DParams(int64_t start, int64_t repeats, int64_t src_stride, uint8_t stream, int64_t dst_gap,
                     bool transpose, uint8_t address_mode)
        : startIndex(start), repeatTimes(repeats), srcStride(src_stride), dstGap(dst_gap),
          ifTranspose(transpose), sid(stream), addrMode(address_mode) {}
    uint16_t startIndex = 0;
    uint32_t repeatTimes = 0;
    uint16_t srcStride = 0, dstGap = 0;
    bool ifTranspose = false;
    uint8_t sid = 0, addrMode = 0;

    ascsim_load2d_params raw() const {
        return {startIndex, repeatTimes, srcStride, dstGap, ifTranspose, addrMode != 0};
    }
};
using LoadData2dParams = LoadData2DParams;

struct LoadData2DParamsV2 {
    LoadData2DParamsV2() {}
    LoadData2DParamsV2(uint32_t m_start, uint32_t k_start, uint16_t m_step, uint16_t k_step,
                       int32_t src_stride, uint16_t dst_stride, bool transpose, uint8_t stream)
        : mStartPosition(m_start), kStartPosition(k_start), mStep(m_step), kStep(k_step),
          srcStride(src_stride), dstStride(dst_stride), ifTranspose(transpose), sid(stream) {}
    uint32_t mStartPosition = 0, kStartPosition = 0;
    uint16_t mStep = 0, kStep = 0;
    int32_t srcStride = 0;
    uint16_t dstStride = 0;
    bool ifTranspose = false;
    uint8_t sid = 0;

    ascsim_load2d_v2_params raw() const {
        return {mStartPosition, kStartPosition, mStep, kStep, srcStride, dstStride, ifTranspose, false};
    }
};

class Load2DBitModeParam {
public:
    Load2DBitModeParam() {}
    Load2DBitModeParam(const LoadData2DParamsV2 &params) {
        SetMStartPosition(params.mStartPosition);
        SetKStartPosition(params.kStartPosition);
        SetMStep(params.mStep);
        SetKStep(params.kStep);
        SetSrcStride(params.srcStride);
        SetDstStride(params.dstStride);
        SetIfTranspose(params.ifTranspose);
    }
    ASCSIM_BIT_FIELD(MStartPosition, uint32_t, config0, 0, 16)
    ASCSIM_BIT_FIELD(KStartPosition, uint32_t, config0, 16, 16)
    ASCSIM_BIT_FIELD(MStep, uint16_t, config0, 32, 8)
    ASCSIM_BIT_FIELD(KStep, uint16_t, config0, 40, 8)
    ASCSIM_BIT_FIELD(Config0, uint64_t, config0, 0, 64)
    ASCSIM_BIT_FIELD(SrcStride, int32_t, config1, 0, 16)
    ASCSIM_BIT_FIELD(DstStride, uint16_t, config1, 16, 16)
    ASCSIM_BIT_FIELD(Config1, uint64_t, config1, 0, 64)
    ASCSIM_BIT_FIELD(IfTranspose, bool, transposed, 0, 1)

    ascsim_load2d_v2_params raw() const {
        return {GetMStartPosition(),
                GetKStartPosition(),
                GetMStep(),
                GetKStep(),
                static_cast<int16_t>(GetSrcStride()),
                GetDstStride(),
                GetIfTranspose(),
                true};
    }

private:
    uint64_t config0 = 0, config1 = 0, transposed = 0;
};

struct LoadData2DMxParams {
    LoadData2DMxParams() {}
    LoadData2DMxParams(uint16_t x_start, uint16_t y_start, int64_t x_step, int64_t y_step,
                       uint16_t src_stride, uint16_t dst_stride)
        : xStartPosition(x_start), yStartPosition(y_start), xStep(x_step), yStep(y_step),
          srcStride(src_stride), dstStride(dst_stride) {}
    uint16_t xStartPosition = 0, yStartPosition = 0;
    uint32_t xStep = 0, yStep = 0;
    uint16_t srcStride = 0, dstStride = 0;

    ascsim_mx_scale_params raw() const {
        return {xStartPosition, yStartPosition, xStep, yStep, srcStride, dstStride};
    }
};

struct LoadData2dTransposeParams {
    LoadData2dTransposeParams() {}
    LoadData2dTransposeParams(uint16_t start, int64_t repeats, uint16_t src_stride, uint16_t dst_gap,
                              uint16_t dst_part_gap, uint8_t address_mode = 0)
        : startIndex(start), repeatTimes(repeats), srcStride(src_stride), dstGap(dst_gap),
          dstFracGap(dst_part_gap), addrMode(address_mode) {}
    uint16_t startIndex = 0;
    uint32_t repeatTimes = 0;
    uint16_t srcStride = 0, dstGap = 0, dstFracGap = 0;
    uint8_t addrMode = 0;

    ascsim_load_transposed_params raw() const {
        return {startIndex, repeatTimes, srcStride, dstGap, dstFracGap, 0, addrMode != 0, false};
    }
};

struct LoadData2dTransposeParamsV2 {
    LoadData2dTransposeParamsV2() {}
    LoadData2dTransposeParamsV2(uint16_t start, int64_t repeats, uint16_t src_stride, uint16_t dst_gap,
                                uint16_t dst_part_gap, uint16_t src_part_gap, uint8_t address_mode = 0)
        : startIndex(start), repeatTimes(repeats), srcStride(src_stride), dstGap(dst_gap),
          dstFracGap(dst_part_gap), srcFracGap(src_part_gap), addrMode(address_mode) {}
    uint16_t startIndex = 0;
    uint32_t repeatTimes = 0;
    uint16_t srcStride = 0, dstGap = 0, dstFracGap = 0, srcFracGap = 0;
    uint8_t addrMode = 0;

    ascsim_load_transposed_params raw() const {
        return {startIndex, repeatTimes, srcStride, dstGap, dstFracGap, srcFracGap, addrMode != 0, true};
    }
};

#define ASCSIM_LOAD(name, Source, Params, function)                                                          \
    template <typename T>                                                                                    \
    void name(const LocalTensor<T> &dst, const Source<T> &src, const Params &params, ASCSIM_AT) {            \
        function(at, dst.raw(), src.raw(), params.raw());                                                    \
    }
ASCSIM_LOAD(LoadData, LocalTensor, LoadData2DParams, ascsim_load2d)
ASCSIM_LOAD(LoadData, GlobalTensor, LoadData2DParams, ascsim_load2d)
ASCSIM_LOAD(LoadData, LocalTensor, LoadData2DParamsV2, ascsim_load2d_v2)
ASCSIM_LOAD(LoadData, GlobalTensor, LoadData2DParamsV2, ascsim_load2d_v2)
ASCSIM_LOAD(LoadDataWithTranspose, LocalTensor, LoadData2dTransposeParams, ascsim_load_transposed)
ASCSIM_LOAD(LoadDataWithTranspose, LocalTensor, LoadData2dTransposeParamsV2, ascsim_load_transposed)
#undef ASCSIM_LOAD

template <TPosition DstPos, TPosition SrcPos, typename T>
void LoadData(const LocalTensor<T> &dst, const LocalTensor<T> &src, const Load2DBitModeParam &params,
              ASCSIM_AT) {
    ascsim_load2d_v2(at, dst.raw(), src.raw(), params.raw());
}

template <typename T, typename U = T>
void LoadData(const LocalTensor<U> &dst, const LocalTensor<T> &src, const LocalTensor<fp8_e8m0_t> &scales,
              const LoadData2DParamsV2 &params, const LoadData2DMxParams &scale_params, ASCSIM_AT) {
    ascsim_load2d_v2(at, dst.raw(), src.raw(), params.raw());
    ascsim_load_mx_scales(at, dst.raw(), scales.raw(), scale_params.raw());
}

template <typename T = int8_t, typename U = uint8_t>
void LoadDataWithSparse(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<U> &indexes,
                        const LoadData2DParams &params, ASCSIM_AT) {
    ascsim_load_sparse(at, dst.raw(), src.raw(), indexes.raw(), params.startIndex, params.repeatTimes);
}

template <typename T, typename U>
void BroadCastVecToMM(const LocalTensor<T> &dst, const LocalTensor<U> &src, int64_t count, int64_t length,
                      int64_t src_gap, int64_t dst_gap, ASCSIM_AT) {
    ascsim_broadcast_to_l0c(at, dst.raw(), src.raw(), count, length, src_gap, dst_gap);
}

template <typename T = int8_t> void LoadUnzipIndex(const GlobalTensor<T> &, uint32_t, ASCSIM_AT) {
    ascsim_not_implemented(at, "LoadUnzipIndex");
}

template <typename T> void LoadDataUnzip(const LocalTensor<T> &, const GlobalTensor<T> &, ASCSIM_AT) {
    ascsim_not_implemented(at, "LoadDataUnzip");
}

} // namespace AscendC
