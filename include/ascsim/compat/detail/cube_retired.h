/* Conv2D and Gemm, which the vendor has retired. Kernels that name them compile, and stop at the first call.
 */
#pragma once

#include "tensor.h"

namespace AscendC {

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
