/* Fixpipe, DataCopy from L0C, and their registers. */
#pragma once

#include "cube_modes.h"
#include "tensor.h"

namespace AscendC {

enum class CO2Layout : uint8_t {
    NZ = ASCSIM_STORE_NZ,
    ROW_MAJOR = ASCSIM_STORE_ND,
    COLUMN_MAJOR = ASCSIM_STORE_DN
};

enum class ReluMode {
    NO_RELU,
    NORMAL_RELU,
    SCALAR_RELU,
    VECTOR_RELU
};

enum class ClipReluMode {
    NOCLIP_RELU,
    CLIP_RELU
};

struct FixpipeConfig {
    constexpr FixpipeConfig(CO2Layout layout, bool to_ub = false, bool = false)
        : format(layout), isToUB(to_ub) {}
    CO2Layout format;
    bool isToUB;
};

inline constexpr FixpipeConfig CFG_NZ = {CO2Layout::NZ};
inline constexpr FixpipeConfig CFG_ROW_MAJOR = {CO2Layout::ROW_MAJOR};
inline constexpr FixpipeConfig CFG_COLUMN_MAJOR = {CO2Layout::COLUMN_MAJOR};

struct Nz2NdParams {
    Nz2NdParams() {}
    Nz2NdParams(uint16_t count, uint16_t src_stride, uint32_t dst_stride)
        : ndNum(count), srcNdStride(src_stride), dstNdStride(dst_stride) {}
    Nz2NdParams(bool on, uint16_t count, uint16_t src_stride, uint16_t dst_stride, uint16_t columns)
        : ndNum(count), srcNdStride(src_stride), dstNdStride(dst_stride), nz2ndEn(on),
          originalNSize(columns) {}
    uint16_t ndNum = 1, srcNdStride = 0;
    uint32_t dstNdStride = 0;
    bool nz2ndEn = false;
    uint16_t originalNSize = 0;
};

struct Nz2DnParams {
    Nz2DnParams() {}
    Nz2DnParams(uint16_t count, uint16_t src_stride, uint32_t dst_stride, uint16_t row_stride)
        : dnNum(count), srcNzMatrixStride(src_stride), dstDnMatrixStride(dst_stride),
          srcNzC0Stride(row_stride) {}
    uint16_t dnNum = 1, srcNzMatrixStride = 0;
    uint32_t dstDnMatrixStride = 0;
    uint16_t srcNzC0Stride = 0;
};

template <CO2Layout format> struct TransformParams {
    using PARAMS =
        std::conditional_t<format == CO2Layout::NZ, uint8_t,
                           std::conditional_t<format == CO2Layout::ROW_MAJOR, Nz2NdParams, Nz2DnParams>>;
};

} // namespace AscendC

namespace ascsim {

/* What the vendor's Fixpipe structures have in common. */
struct FixpipeShape {
    FixpipeShape() {}
    FixpipeShape(uint16_t n, uint16_t m, uint16_t src_stride, uint32_t dst_stride)
        : nSize(n), mSize(m), srcStride(src_stride), dstStride(dst_stride) {}
    uint16_t nSize = 0, mSize = 0, srcStride = 0;
    uint32_t dstStride = 0;
    QuantMode_t quantPre = NoQuant;
    uint8_t unitFlag = 0;

    ascsim_store_params shape(AscendC::CO2Layout layout, uint32_t relu, bool split) const {
        return {nSize,    mSize, srcStride, dstStride, static_cast<ascsim_store_layout>(layout),
                quantPre, relu,  unitFlag,  0,         0,
                0,        false, split,     false};
    }
};

inline ascsim_fixpipe_setup fixpipe_setup(uint8_t, uint64_t scale, ascsim_tensor scales) {
    return {1, 0, 0, 0, scale, scales};
}

inline ascsim_fixpipe_setup fixpipe_setup(const AscendC::Nz2NdParams &p, uint64_t scale,
                                          ascsim_tensor scales) {
    return {p.ndNum, p.srcNdStride, p.dstNdStride, 0, scale, scales};
}

inline ascsim_fixpipe_setup fixpipe_setup(const AscendC::Nz2DnParams &p, uint64_t scale,
                                          ascsim_tensor scales) {
    return {p.dnNum, p.srcNzMatrixStride, p.dstDnMatrixStride, p.srcNzC0Stride, scale, scales};
}

} // namespace ascsim

namespace AscendC {

struct FixpipeParamsV220 : ascsim::FixpipeShape {
    FixpipeParamsV220() {}
    FixpipeParamsV220(uint16_t n, uint16_t m, uint16_t src_stride, uint32_t dst_stride, bool relu)
        : FixpipeShape(n, m, src_stride, dst_stride), reluEn(relu) {}
    FixpipeParamsV220(uint16_t n, uint16_t m, uint16_t src_stride, uint32_t dst_stride, bool relu,
                      QuantMode_t quant, int64_t scale, uint16_t matrices, uint16_t src_matrix_stride,
                      uint32_t dst_matrix_stride, uint8_t unit_flag, bool split = false)
        : FixpipeShape(n, m, src_stride, dst_stride), deqScalar(scale), ndNum(matrices),
          srcNdStride(src_matrix_stride), dstNdStride(dst_matrix_stride), reluEn(relu),
          isChannelSplit(split) {
        quantPre = quant;
        unitFlag = unit_flag;
    }
    uint64_t deqScalar = 0;
    uint16_t ndNum = 1, srcNdStride = 0;
    uint32_t dstNdStride = 0;
    bool reluEn = false, isChannelSplit = false;

    ascsim_store_params raw(CO2Layout layout) const { return shape(layout, reluEn, isChannelSplit); }
    ascsim_fixpipe_setup setup(ascsim_tensor scales) const {
        return {ndNum, srcNdStride, dstNdStride, 1, deqScalar, scales};
    }
};
using FixpipeParamsM300 = FixpipeParamsV220;
using FixpipeParamsM310 = FixpipeParamsV220;

/* The vendor's library reads none of the first four fields. */
template <CO2Layout format = CO2Layout::ROW_MAJOR> struct FixpipeParamsArch3510 : ascsim::FixpipeShape {
    using FixpipeShape::FixpipeShape;
    ReluMode preReluMode = ReluMode::NO_RELU;
    ClipReluMode preClipReluMode = ClipReluMode::NOCLIP_RELU;
    uint64_t reluScalar = 0, vectorRelu = 0, deqScalar = 0;
    uint8_t dualDstCtl = 0;
    bool reluEn = false, subBlockId = false, isChannelSplit = false;
    typename TransformParams<format>::PARAMS params{};

    ascsim_store_params raw(CO2Layout layout) const {
        ascsim_store_params store = shape(layout, reluEn, isChannelSplit);
        store.dual_dst = dualDstCtl;
        store.sub_block = subBlockId;
        store.stride_in_elements = true;
        return store;
    }
    ascsim_fixpipe_setup setup(ascsim_tensor scales) const {
        return ascsim::fixpipe_setup(params, deqScalar, scales);
    }
};

template <CO2Layout format = CO2Layout::ROW_MAJOR> struct FixpipeParamsC310 : FixpipeParamsArch3510<format> {
    using FixpipeParamsArch3510<format>::FixpipeParamsArch3510;
};

struct DataCopyCO12DstParams : ascsim::FixpipeShape {
    DataCopyCO12DstParams() {}
    DataCopyCO12DstParams(uint16_t n, uint16_t m, uint32_t dst_stride, uint16_t src_stride, QuantMode_t quant,
                          uint8_t relu, bool split, bool nz2nd)
        : FixpipeShape(n, m, src_stride, dst_stride), reluPre(relu), channelSplit(split), nz2ndEn(nz2nd) {
        quantPre = quant;
    }
    uint8_t sid = 0, clipReluPre = 0, eltWiseOp = 0, reluPre = 0;
    bool channelSplit = false, nz2ndEn = false;

    ascsim_store_params raw() const {
        ascsim_store_params store =
            shape(nz2ndEn ? CO2Layout::ROW_MAJOR : CO2Layout::NZ, reluPre, channelSplit);
        store.clip = clipReluPre;
        store.elementwise = eltWiseOp;
        return store;
    }
};

#define ASCSIM_FIXPIPES(Destination, Params)                                                                 \
    template <typename T, typename U, const FixpipeConfig &config = CFG_ROW_MAJOR>                           \
    void Fixpipe(const Destination<T> &dst, const LocalTensor<U> &src, const Params &params, ASCSIM_AT) {    \
        ascsim_fixpipe(at, dst.raw(), src.raw(), params.raw(config.format), params.setup({}));               \
    }                                                                                                        \
    template <typename T, typename U, const FixpipeConfig &config = CFG_ROW_MAJOR, typename S = uint64_t>    \
    void Fixpipe(const Destination<T> &dst, const LocalTensor<U> &src, const LocalTensor<S> &scales,         \
                 const Params &params, ASCSIM_AT) {                                                          \
        ascsim_fixpipe(at, dst.raw(), src.raw(), params.raw(config.format), params.setup(scales.raw()));     \
    }
#define ASCSIM_STORES(Destination)                                                                           \
    ASCSIM_FIXPIPES(Destination, FixpipeParamsV220)                                                          \
    ASCSIM_FIXPIPES(Destination, FixpipeParamsArch3510<config.format>)                                       \
    template <typename T, typename U>                                                                        \
    void DataCopy(const Destination<T> &dst, const LocalTensor<U> &src, const DataCopyCO12DstParams &params, \
                  ASCSIM_AT) {                                                                               \
        ascsim_data_copy_l0c(at, dst.raw(), src.raw(), params.raw());                                        \
    }
ASCSIM_STORES(GlobalTensor)
ASCSIM_STORES(LocalTensor)
#undef ASCSIM_STORES
#undef ASCSIM_FIXPIPES

template <typename T>
void SetFixPipeConfig(const LocalTensor<T> &slopes, const LocalTensor<T> &scales,
                      bool clear_unit_flags = false, ASCSIM_AT) {
    ascsim_set_fixpipe_tensors(at, slopes.raw(), scales.raw(), clear_unit_flags);
}

template <typename T, bool setRelu = false>
void SetFixPipeConfig(const LocalTensor<T> &data, bool clear_unit_flags = false, ASCSIM_AT) {
    ascsim_tensor none = {};
    ascsim_set_fixpipe_tensors(at, setRelu ? data.raw() : none, setRelu ? none : data.raw(),
                               clear_unit_flags);
}

inline void SetFixpipeNz2ndFlag(uint16_t count, uint16_t src_stride, uint32_t dst_stride, ASCSIM_AT) {
    ascsim_set_fixpipe_matrices(at, count, src_stride, dst_stride);
}

inline void SetFixpipePreQuantFlag(uint64_t parameter, ASCSIM_AT) {
    ascsim_set_fixpipe_scale(at, parameter);
}
inline void SetFixPipeClipRelu(uint64_t ceiling, ASCSIM_AT) {
    ascsim_set_fixpipe_clip(at, ceiling);
}

template <typename T> void SetFixPipeAddr(const LocalTensor<T> &addend, uint16_t group_stride, ASCSIM_AT) {
    ascsim_set_fixpipe_addend(at, addend.raw(), group_stride);
}

} // namespace AscendC
