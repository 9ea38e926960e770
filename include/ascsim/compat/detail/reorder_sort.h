/* Sorting and merging. */
#pragma once

#include "tensor.h"

#include <ascsim/reorder_sort.h>

namespace AscendC {

constexpr uint8_t MRG_SORT_ELEMENT_LEN = ASCSIM_MERGE_LISTS;

struct MrgSort4Info {
    MrgSort4Info() = default;
    MrgSort4Info(const uint16_t lengths[MRG_SORT_ELEMENT_LEN], bool stop, uint16_t valid, int32_t times)
        : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]}, ifExhaustedSuspension(stop),
          validBit(valid), repeatTimes(times) {}
    uint16_t elementLengths[MRG_SORT_ELEMENT_LEN] = {};
    bool ifExhaustedSuspension = false;
    uint16_t validBit = 0;
    int32_t repeatTimes = 1;
};

template <typename T> struct MrgSortSrcList {
    MrgSortSrcList() = default;
    MrgSortSrcList(const LocalTensor<T> &first, const LocalTensor<T> &second, const LocalTensor<T> &third,
                   const LocalTensor<T> &fourth)
        : src1(first), src2(second), src3(third), src4(fourth) {}
    ascsim_merge_params raw(const MrgSort4Info &info) const {
        const uint16_t *lengths = info.elementLengths;
        return {{src1.raw(), src2.raw(), src3.raw(), src4.raw()},
                {lengths[0], lengths[1], lengths[2], lengths[3]},
                info.ifExhaustedSuspension,
                info.validBit,
                info.repeatTimes};
    }
    LocalTensor<T> src1, src2, src3, src4;
};

template <typename T>
void Sort32(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<uint32_t> &src1,
            int64_t repeatTime, ASCSIM_AT) {
    ascsim_sort_pairs(at, dst.raw(), src0.raw(), src1.raw(), repeatTime);
}

template <typename T>
void RpSort16(const LocalTensor<T> &dst, const LocalTensor<T> &src, int64_t repeatTime, ASCSIM_AT) {
    ascsim_sort_proposals(at, dst.raw(), src.raw(), repeatTime);
}

template <typename T>
void ProposalConcat(const LocalTensor<T> &dst, const LocalTensor<T> &src, int64_t repeatTime,
                    int64_t modeNumber, ASCSIM_AT) {
    ascsim_proposal_concat(at, dst.raw(), src.raw(), repeatTime, modeNumber);
}

template <typename T>
void ProposalExtract(const LocalTensor<T> &dst, const LocalTensor<T> &src, int64_t repeatTime,
                     int64_t modeNumber, ASCSIM_AT) {
    ascsim_proposal_extract(at, dst.raw(), src.raw(), repeatTime, modeNumber);
}

template <typename T>
void MrgSort(const LocalTensor<T> &dst, const MrgSortSrcList<T> &src, const MrgSort4Info &params, ASCSIM_AT) {
    const ascsim_merge_params raw = src.raw(params);
    ascsim_merge_pairs(at, dst.raw(), &raw);
}

template <typename T>
void MrgSort4(const LocalTensor<T> &dst, const MrgSortSrcList<T> &src, const MrgSort4Info &params,
              ASCSIM_AT) {
    const ascsim_merge_params raw = src.raw(params);
    ascsim_merge_proposals(at, dst.raw(), &raw);
}

inline void GetMrgSortResult(uint16_t &mrgSortList1, uint16_t &mrgSortList2, uint16_t &mrgSortList3,
                             uint16_t &mrgSortList4, ASCSIM_AT) {
    const ascsim_merge_counts counts = ascsim_last_merge_counts(at);
    mrgSortList1 = counts.taken[0];
    mrgSortList2 = counts.taken[1];
    mrgSortList3 = counts.taken[2];
    mrgSortList4 = counts.taken[3];
}

} // namespace AscendC
