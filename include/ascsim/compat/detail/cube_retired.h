/* What the vendor has retired: the first Fixpipe, and Conv2D and Gemm, which stop when called. */
#pragma once

#include "cube_store.h"

namespace AscendC {

struct QuantParams {
    QuantParams(QuantMode_t mode = NoQuant, uint64_t scale = 0) : quantPre(mode), deqScalar(scale) {}
    QuantMode_t quantPre;
    uint64_t deqScalar;
};

template <typename T = int32_t> struct FixpipeParams {
    FixpipeParams() {}
    FixpipeParams(uint16_t count, uint16_t length, uint16_t src_gap, uint32_t dst_gap)
        : cburstNum(count), burstLen(length), srcStride(src_gap), dstStride(dst_gap) {}
    uint16_t cburstNum = 1, burstLen = 1, srcStride = 0;
    uint32_t dstStride = 0;
    QuantParams quantParams;
    bool reluEn = false;
    Nz2NdParams nz2ndParams;
    uint8_t unitFlag = 0;

    void store(ascsim_site at, ascsim_tensor dst, ascsim_tensor src, ascsim_tensor scales) const {
        ascsim_store_params params =
            ascsim_store_of_bursts(static_cast<ascsim_dtype>(dst.dtype), cburstNum, burstLen, srcStride,
                                   dstStride, nz2ndParams.nz2ndEn, nz2ndParams.originalNSize);
        params.quant = quantParams.quantPre;
        params.relu = reluEn;
        params.unit_flag = unitFlag;
        ascsim_fixpipe(at, dst, src, params,
                       ascsim::fixpipe_setup(nz2ndParams, quantParams.deqScalar, scales));
    }
};

template <typename T, typename U, template <typename> class Destination>
void Fixpipe(const Destination<T> &dst, const LocalTensor<U> &src, const FixpipeParams<U> &params,
             ASCSIM_AT) {
    params.store(at, dst.raw(), src.raw(), {});
}

template <typename T, typename U, template <typename> class Destination>
void Fixpipe(const Destination<T> &dst, const LocalTensor<U> &src, const LocalTensor<uint64_t> &scales,
             const FixpipeParams<U> &params, ASCSIM_AT) {
    params.store(at, dst.raw(), src.raw(), scales.raw());
}

enum class LoopMode : uint8_t {
    MODE_NM,
    MODE_MN,
    MODE_KM,
    MODE_KN
};

struct GemmTiling {
    LoopMode loopMode = LoopMode::MODE_NM;
};

struct Conv2dTilling : GemmTiling {};

struct Conv2dParams {
    Conv2dParams() {}
    Conv2dParams(const uint32_t (&)[2], const uint32_t (&)[2], const uint32_t (&)[2], uint32_t, uint32_t,
                 const uint32_t (&)[4], const uint32_t (&)[2], uint32_t, bool, ASCSIM_AT) {
        ascsim_not_implemented(at, "Conv2D");
    }
    uint32_t imgShape[2] = {}, kernelShape[2] = {}, stride[2] = {}, cin = 0, cout = 0, padList[4] = {},
             dilation[2] = {}, initY = 0;
    bool partialSum = false;
};

template <typename T> Conv2dTilling GetConv2dTiling(const Conv2dParams &, ASCSIM_AT) {
    ascsim_not_implemented(at, "GetConv2dTiling");
}

template <typename T, typename U>
void Conv2D(const LocalTensor<T> &, const LocalTensor<U> &, const LocalTensor<U> &, const Conv2dParams &,
            const Conv2dTilling &, ASCSIM_AT) {
    ascsim_not_implemented(at, "Conv2D");
}

template <typename T, typename U>
void Conv2D(const LocalTensor<T> &, const LocalTensor<T> &, const LocalTensor<U> &, const LocalTensor<U> &,
            const Conv2dParams &, const Conv2dTilling &, ASCSIM_AT) {
    ascsim_not_implemented(at, "Conv2D");
}

template <typename T> GemmTiling GetGemmTiling(uint32_t, uint32_t, uint32_t, ASCSIM_AT) {
    ascsim_not_implemented(at, "GetGemmTiling");
}

template <typename T, typename U, typename S>
void Gemm(const LocalTensor<T> &, const LocalTensor<U> &, const LocalTensor<S> &, uint32_t, uint32_t,
          uint32_t, GemmTiling, bool = true, int32_t = 0, ASCSIM_AT) {
    ascsim_not_implemented(at, "Gemm");
}

} // namespace AscendC
