/* Transpose and TransDataTo5HD. */
#pragma once

#include "tensor.h"

#include <ascsim/reorder_transpose.h>

#include <utility>

namespace AscendC {

constexpr int32_t NCHW_CONV_ADDR_LIST_SIZE = ASCSIM_TRANSPOSE_ROWS;

enum class TransposeType : uint8_t {
    TRANSPOSE_TYPE_NONE = ASCSIM_TRANSPOSE_NONE,
    TRANSPOSE_NZ2ND_0213,
    TRANSPOSE_NZ2NZ_0213,
    TRANSPOSE_NZ2NZ_012_WITH_N,
    TRANSPOSE_NZ2ND_012_WITH_N,
    TRANSPOSE_NZ2ND_012_WITHOUT_N,
    TRANSPOSE_NZ2NZ_012_WITHOUT_N,
    TRANSPOSE_ND2ND_ONLY,
    TRANSPOSE_ND_UB_GM,
    TRANSPOSE_GRAD_ND_UB_GM,
    TRANSPOSE_ND2ND_B16 = ASCSIM_TRANSPOSE_16X16,
    TRANSPOSE_NCHW2NHWC = ASCSIM_TRANSPOSE_NCHW_TO_NHWC,
    TRANSPOSE_NHWC2NCHW = ASCSIM_TRANSPOSE_NHWC_TO_NCHW,
    TRANSPOSE_ND2ND_021,
    TRANSPOSE_ND2ND_102,
    TRANSPOSE_ND2ND_210,
    TRANSPOSE_ND2NZ_WITH_INTLV
};

struct TransposeParamsExt {
    constexpr TransposeParamsExt() = default;
    constexpr TransposeParamsExt(int32_t n, int32_t c, int32_t h, int32_t w, TransposeType type)
        : nSize(n), cSize(c), hSize(h), wSize(w), transposeType(type) {}
    int32_t nSize = 0, cSize = 0, hSize = 0, wSize = 0;
    TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;
};

struct TransDataTo5HDParams {
    constexpr TransDataTo5HDParams() = default;
    constexpr TransDataTo5HDParams(bool dst_high, bool src_high, int32_t times, int32_t dst_repeat,
                                   int32_t src_repeat)
        : dstHighHalf(dst_high), srcHighHalf(src_high), repeatTimes(times), dstRepStride(dst_repeat),
          srcRepStride(src_repeat) {}
    ascsim_rows_params raw() const {
        return {dstHighHalf, srcHighHalf, repeatTimes, dstRepStride, srcRepStride};
    }
    bool dstHighHalf = false, srcHighHalf = false;
    int32_t repeatTimes = 1, dstRepStride = 0, srcRepStride = 0;
};

} // namespace AscendC

namespace ascsim {

template <typename T, int... row>
void transpose_rows(ascsim_site at, const T *dst, const T *src, ascsim_rows_params params,
                    std::integer_sequence<int, row...>) {
    const ascsim_tensor to[] = {dst[row].raw()...}, from[] = {src[row].raw()...};
    ascsim_transpose_rows(at, to, from, params);
}

} // namespace ascsim

namespace AscendC {

template <typename T> void Transpose(const LocalTensor<T> &dst, const LocalTensor<T> &src, ASCSIM_AT) {
    ascsim_transpose(at, dst.raw(), src.raw());
}

template <typename T>
void Transpose(const LocalTensor<T> &dst, const LocalTensor<T> &src,
               const LocalTensor<uint8_t> &sharedTmpBuffer, const TransposeParamsExt &params, ASCSIM_AT) {
    ascsim_transpose_layout(
        at, dst.raw(), src.raw(), sharedTmpBuffer.raw(),
        {params.nSize, params.cSize, params.hSize, params.wSize, static_cast<int>(params.transposeType)});
}

template <typename T>
void TransDataTo5HD(const LocalTensor<T> (&dstList)[NCHW_CONV_ADDR_LIST_SIZE],
                    const LocalTensor<T> (&srcList)[NCHW_CONV_ADDR_LIST_SIZE],
                    const TransDataTo5HDParams &params, ASCSIM_AT) {
    ascsim::transpose_rows(at, dstList, srcList, params.raw(),
                           std::make_integer_sequence<int, NCHW_CONV_ADDR_LIST_SIZE>());
}

template <typename T>
void TransDataTo5HD(const uint64_t dstList[NCHW_CONV_ADDR_LIST_SIZE],
                    const uint64_t srcList[NCHW_CONV_ADDR_LIST_SIZE], const TransDataTo5HDParams &params,
                    ASCSIM_AT) {
    ascsim_transpose_addresses(at, ascsim::dtype_of<PrimT<T>>, dstList, srcList, params.raw());
}

template <typename T>
void TransDataTo5HD(const LocalTensor<uint64_t> &dst, const LocalTensor<uint64_t> &src,
                    const TransDataTo5HDParams &params, ASCSIM_AT) {
    ascsim_transpose_listed(at, ascsim::dtype_of<PrimT<T>>, dst.raw(), src.raw(), params.raw());
}

} // namespace AscendC
