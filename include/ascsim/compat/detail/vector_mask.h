/* The mask calls, the repeat parameters, and how a call's arguments become an ascsim_walk. */
#pragma once

#include "scalars.h"

#include <ascsim/vector_mask.h>

namespace AscendC {

enum class MaskMode : uint8_t {
    NORMAL,
    COUNTER
};

constexpr uint64_t MASK_PLACEHOLDER = 0;
constexpr uint64_t MASK_PLACEHOLDER_LIST[2] = {0, 0};

/* The strides are wider than the vendor's, so that one out of range is reported and not cut short. */
struct UnaryRepeatParams {
    constexpr UnaryRepeatParams() = default;
    constexpr UnaryRepeatParams(int32_t dst_block, int32_t src_block, int32_t dst_repeat, int32_t src_repeat,
                                bool half_block = false)
        : dstBlkStride(dst_block), srcBlkStride(src_block), dstRepStride(dst_repeat),
          srcRepStride(src_repeat), halfBlock(half_block) {}
    uint32_t blockNumber = 8;
    int32_t dstBlkStride = 1, srcBlkStride = 1, dstRepStride = 8, srcRepStride = 8;
    bool repeatStrideMode = false, strideSizeMode = false, halfBlock = false;
};

struct BinaryRepeatParams {
    constexpr BinaryRepeatParams() = default;
    constexpr BinaryRepeatParams(int32_t dst_block, int32_t src0_block, int32_t src1_block,
                                 int32_t dst_repeat, int32_t src0_repeat, int32_t src1_repeat)
        : dstBlkStride(dst_block), src0BlkStride(src0_block), src1BlkStride(src1_block),
          dstRepStride(dst_repeat), src0RepStride(src0_repeat), src1RepStride(src1_repeat) {}
    uint32_t blockNumber = 8;
    int32_t dstBlkStride = 1, src0BlkStride = 1, src1BlkStride = 1;
    int32_t dstRepStride = 8, src0RepStride = 8, src1RepStride = 8;
    bool repeatStrideMode = false, strideSizeMode = false;
};

template <typename T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(uint64_t maskHigh, uint64_t maskLow, ASCSIM_AT) {
    ascsim_set_vector_mask(at, maskHigh, maskLow);
}

template <typename T, MaskMode mode = MaskMode::NORMAL> void SetVectorMask(int32_t len, ASCSIM_AT) {
    if (mode == MaskMode::COUNTER)
        ascsim_set_vector_mask(at, 0, static_cast<uint64_t>(len));
    else
        ascsim_set_vector_mask_first(at, ascsim::dtype_of<T>, len);
}

inline void ResetMask(ASCSIM_AT) {
    ascsim_reset_mask(at);
}

inline void SetMaskCount(ASCSIM_AT) {
    ascsim_set_mask_count(at);
}

inline void SetMaskNorm(ASCSIM_AT) {
    ascsim_set_mask_norm(at);
}

} // namespace AscendC

/* The compiler's own spellings. */
inline void set_vector_mask(uint64_t high, uint64_t low, ASCSIM_AT) {
    ascsim_set_vector_mask(at, high, low);
}

inline void set_mask_count(ASCSIM_AT) {
    ascsim_set_mask_count(at);
}

inline void set_mask_norm(ASCSIM_AT) {
    ascsim_set_mask_norm(at);
}

namespace ascsim {

/* A `mask` parameter: a number of elements or an array of bits, so that one overload serves both forms.
 * The array is read only when the call sets the mask, and one of a single word serves 32-bit types. */
struct Mask {
    template <typename T, typename = std::enable_if_t<std::is_convertible_v<T, uint64_t>>>
    Mask(T elements) : first(static_cast<uint64_t>(elements)) {}
    template <typename T, typename = std::enable_if_t<std::is_convertible_v<T, const uint64_t *>>, int = 0>
    Mask(T &&bits) : words(bits), single(std::extent_v<std::remove_reference_t<T>> == 1) {}
    const uint64_t *words = nullptr;
    uint64_t first = 0;
    bool single = false;
};

/* It converts to the pointer that the C API takes, and lasts until the end of the call. */
struct Walk : ascsim_walk {
    explicit Walk(int64_t count, bool set_mask = true) {
        form = set_mask ? ASCSIM_WALK_COUNT : ASCSIM_WALK_COUNT_REGISTER;
        mask[0] = static_cast<uint64_t>(count);
    }
    Walk(bool set_mask, Mask given, int64_t times, ascsim_strides dst, ascsim_strides src0 = {1, 8},
         ascsim_strides src1 = {1, 8})
        : ascsim_walk{ASCSIM_WALK_FIRST, {given.first, 0}, times, {dst, src0, src1}, false} {
        if (!set_mask) {
            form = ASCSIM_WALK_REGISTER;
        } else if (given.words) {
            form = ASCSIM_WALK_BITS;
            mask[0] = given.words[0];
            mask[1] = given.single ? 0 : given.words[1];
        }
    }
    Walk(bool set_mask, Mask given, int64_t times, const AscendC::UnaryRepeatParams &p)
        : Walk(set_mask, given, times, {p.dstBlkStride, p.dstRepStride}, {p.srcBlkStride, p.srcRepStride}) {}
    Walk(bool set_mask, Mask given, int64_t times, const AscendC::BinaryRepeatParams &p)
        : Walk(set_mask, given, times, {p.dstBlkStride, p.dstRepStride}, {p.src0BlkStride, p.src0RepStride},
               {p.src1BlkStride, p.src1RepStride}) {}
    operator const ascsim_walk *() const { return this; }
};

} // namespace ascsim
