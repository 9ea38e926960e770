/* DataCopy. */
#pragma once

#include "tensor.h"

#include <ascsim/move.h>

namespace AscendC {

struct DataCopyParams {
    DataCopyParams() = default;
    DataCopyParams(uint16_t count, uint16_t length, uint16_t src_gap, uint16_t dst_gap)
        : blockCount(count), blockLen(length), srcStride(src_gap), dstStride(dst_gap) {}
    uint16_t blockCount = 1, blockLen = 0, srcStride = 0, dstStride = 0;
};

template <typename T, template <typename> class Dst, template <typename> class Src>
void DataCopy(const Dst<T> &dst, const Src<T> &src, uint32_t count, ASCSIM_AT) {
    ascsim_data_copy(at, dst.raw(), src.raw(), count);
}

template <typename T, template <typename> class Dst, template <typename> class Src>
void DataCopy(const Dst<T> &dst, const Src<T> &src, const DataCopyParams &params, ASCSIM_AT) {
    ascsim_data_copy_bursts(at, dst.raw(), src.raw(),
                            {params.blockCount, params.blockLen, params.srcStride, params.dstStride});
}

} // namespace AscendC
