/* DataCopy, DataCopyPad, Fill and the atomic mode. */
#pragma once

#include "move_image.h"
#include "move_params.h"
#include "tensor.h"

namespace AscendC {

#define ASCSIM_PLAIN_COPIES(Dst, Src)                                                                        \
    template <typename T> void DataCopy(const Dst<T> &dst, const Src<T> &src, uint32_t count, ASCSIM_AT) {   \
        ascsim_data_copy(at, dst.raw(), src.raw(), count);                                                   \
    }                                                                                                        \
    template <typename T>                                                                                    \
    void DataCopy(const Dst<T> &dst, const Src<T> &src, const DataCopyParams &params, ASCSIM_AT) {           \
        ascsim_data_copy_bursts(at, dst.raw(), src.raw(), params.raw());                                     \
    }                                                                                                        \
    template <typename T, typename U>                                                                        \
    void DataCopy(const Dst<T> &dst, const Src<U> &src, const DataCopyParams &params,                        \
                  const DataCopyEnhancedParams &enhanced, ASCSIM_AT) {                                       \
        ascsim_copy_enhanced more = enhanced.raw();                                                          \
        ascsim_data_copy_enhanced(at, dst.raw(), src.raw(), params.raw(), &more);                            \
    }
ASCSIM_PLAIN_COPIES(LocalTensor, GlobalTensor)
ASCSIM_PLAIN_COPIES(GlobalTensor, LocalTensor)
ASCSIM_PLAIN_COPIES(LocalTensor, LocalTensor)
#undef ASCSIM_PLAIN_COPIES

template <typename T, typename U, typename = std::enable_if_t<!std::is_same_v<T, U>>>
void DataCopy(const LocalTensor<T> &dst, const LocalTensor<U> &src, const DataCopyParams &params, ASCSIM_AT) {
    ascsim_data_copy_bursts(at, dst.raw(), src.raw(), params.raw());
}

template <typename T, uint8_t subBlockId = 0>
void DataCopyL1ToUB(const LocalTensor<T> &dst, const LocalTensor<T> &src, uint32_t count, ASCSIM_AT) {
    ascsim_l1_to_ub(at, dst.raw(), src.raw(), count, subBlockId);
}

template <typename T, uint8_t subBlockId = 0>
void DataCopyL1ToUB(const LocalTensor<T> &dst, const LocalTensor<T> &src, const DataCopyParams &params,
                    ASCSIM_AT) {
    ascsim_l1_to_ub_bursts(at, dst.raw(), src.raw(), params.raw(), subBlockId);
}

#define ASCSIM_COPY_TO_NZ(Src)                                                                               \
    template <typename T, bool enableSmallC0 = false>                                                        \
    void DataCopy(const LocalTensor<T> &dst, const Src<T> &src, const Nd2NzParams &params, ASCSIM_AT) {      \
        ascsim_nd2nz layout = params.raw(enableSmallC0);                                                     \
        ascsim_nd_to_nz(at, dst.raw(), src.raw(), &layout);                                                  \
    }
ASCSIM_COPY_TO_NZ(GlobalTensor)
ASCSIM_COPY_TO_NZ(LocalTensor)
#undef ASCSIM_COPY_TO_NZ

/* Params is deduced, so that a braced list of eight numbers means Nd2NzParams. */
template <typename T, bool enableSmallC0 = false, typename Params,
          typename = std::enable_if_t<std::is_same_v<Params, Dn2NzParams>>>
void DataCopy(const LocalTensor<T> &dst, const GlobalTensor<T> &src, const Params &params, ASCSIM_AT) {
    ascsim_nd2nz layout = params.raw(enableSmallC0);
    ascsim_dn_to_nz(at, dst.raw(), src.raw(), &layout);
}

template <typename T>
void DataCopy(const GlobalTensor<T> &dst, const LocalTensor<T> &src, const Nz2NdParamsFull &params,
              ASCSIM_AT) {
    ascsim_nz2nd layout = params.raw();
    ascsim_nz_to_nd(at, dst.raw(), src.raw(), &layout);
}

template <typename T, template <typename> class Dst, template <typename> class Src>
void DataCopy(const Dst<T> &dst, const Src<T> &src, const SliceInfo dstSlices[], const SliceInfo srcSlices[],
              uint32_t dims = 1, ASCSIM_AT) {
    ascsim_copy_slice(at, dst.raw(), src.raw(),
                      {reinterpret_cast<const ascsim_slice *>(dstSlices), dst.GetShapeInfo().shape},
                      {reinterpret_cast<const ascsim_slice *>(srcSlices), src.GetShapeInfo().shape}, dims);
}

template <typename T, uint8_t dim, const NdDmaConfig &config = kDefaultNdDmaConfig>
void DataCopy(const LocalTensor<T> &dst, const GlobalTensor<T> &src, const MultiCopyParams<T, dim> &params,
              ASCSIM_AT) {
    const MultiCopyLoopInfo<dim> &loops = params.loopInfo;
    ascsim_nddma layout = {dim,
                           {},
                           {},
                           {},
                           {},
                           {},
                           config.loopLpSize,
                           config.loopRpSize,
                           config.isNearestValueMode,
                           ascsim::to_value(params.constantValue).bits};
    __builtin_memcpy(layout.src_stride, loops.loopSrcStride, sizeof loops.loopSrcStride);
    __builtin_memcpy(layout.dst_stride, loops.loopDstStride, sizeof loops.loopDstStride);
    __builtin_memcpy(layout.size, loops.loopSize, sizeof loops.loopSize);
    __builtin_memcpy(layout.left, loops.loopLpSize, sizeof loops.loopLpSize);
    __builtin_memcpy(layout.right, loops.loopRpSize, sizeof loops.loopRpSize);
    ascsim_copy_nddma(at, dst.raw(), src.raw(), &layout);
}

inline void NdDmaDci(ASCSIM_AT) {
    ascsim_nddma_invalidate(at);
}

#define ASCSIM_PADDED_COPIES(Params, PadParams)                                                              \
    template <typename T, PaddingMode mode = PaddingMode::Normal>                                            \
    void DataCopyPad(const LocalTensor<T> &dst, const GlobalTensor<T> &src, const Params &params,            \
                     const PadParams &padding, ASCSIM_AT) {                                                  \
        ascsim_load_padded(at, dst.raw(), src.raw(), params.raw(mode), padding.raw());                       \
    }                                                                                                        \
    template <typename T, PaddingMode mode = PaddingMode::Normal>                                            \
    void DataCopyPad(const GlobalTensor<T> &dst, const LocalTensor<T> &src, const Params &params,            \
                     ASCSIM_AT) {                                                                            \
        ascsim_store_unaligned(at, dst.raw(), src.raw(), params.raw(mode));                                  \
    }                                                                                                        \
    template <typename T>                                                                                    \
    void DataCopyPad(const LocalTensor<T> &dst, const LocalTensor<T> &src, const Params &params,             \
                     const Nd2NzParams &nd2nz, ASCSIM_AT) {                                                  \
        ascsim_nd2nz layout = nd2nz.raw(false);                                                              \
        ascsim_copy_unaligned_nd2nz(at, dst.raw(), src.raw(), params.raw(PaddingMode::Normal), &layout);     \
    }
ASCSIM_PADDED_COPIES(DataCopyParams, DataCopyPadParams)
ASCSIM_PADDED_COPIES(DataCopyExtParams, DataCopyPadExtParams<typename LocalTensor<T>::PrimType>)
#undef ASCSIM_PADDED_COPIES

template <typename T, TPosition = TPosition::MAX> void SetPadValue(T value, ASCSIM_AT) {
    ascsim_set_copy_pad_value(at, ascsim::to_value(value));
}

inline void SetLoopModePara(const LoopModeParams &params, DataCopyMVType type, ASCSIM_AT) {
    ascsim_loop_path path = static_cast<ascsim_loop_path>(type);
    ascsim_set_loop_sizes(at, path, params.loop1Size, params.loop2Size);
    ascsim_set_loop_strides(at, path, 0, params.loop1SrcStride, params.loop1DstStride);
    ascsim_set_loop_strides(at, path, 1, params.loop2SrcStride, params.loop2DstStride);
}

inline void ResetLoopModePara(DataCopyMVType type, ASCSIM_AT) {
    ascsim_set_loop_sizes(at, static_cast<ascsim_loop_path>(type), 1, 1);
}

#define ASCSIM_FILL(Name)                                                                                    \
    template <typename T, typename U = typename LocalTensor<T>::PrimType>                                    \
    void Name(const LocalTensor<T> &dst, const InitConstValueParams<U> &params, ASCSIM_AT) {                 \
        static_assert(std::is_same_v<U, typename LocalTensor<T>::PrimType>,                                  \
                      "the value has the tensor's type");                                                    \
        ascsim_fill(at, dst.raw(), {params.repeatTimes, params.blockNum, params.dstGap},                     \
                    ascsim::to_value(params.initValue));                                                     \
    }
ASCSIM_FILL(Fill)
ASCSIM_FILL(InitConstValue)
#undef ASCSIM_FILL

#define ASCSIM_FILL_GLOBAL(Name)                                                                             \
    template <typename T> void Name(const GlobalTensor<T> &dst, uint64_t size, T value = T(), ASCSIM_AT) {   \
        ascsim_fill_global(at, dst.raw(), size, ascsim::to_value(value));                                    \
    }
ASCSIM_FILL_GLOBAL(Fill)
ASCSIM_FILL_GLOBAL(InitGlobalMemory)
ASCSIM_FILL_GLOBAL(InitOutput)
#undef ASCSIM_FILL_GLOBAL

#define ASCSIM_SET_ATOMIC(Name, function)                                                                    \
    template <typename T> void Name(ASCSIM_AT) {                                                             \
        function(at, ascsim::dtype_of<T>);                                                                   \
    }
ASCSIM_SET_ATOMIC(SetAtomicAdd, ascsim_set_atomic_add)
ASCSIM_SET_ATOMIC(SetAtomicMax, ascsim_set_atomic_max)
ASCSIM_SET_ATOMIC(SetAtomicMin, ascsim_set_atomic_min)
ASCSIM_SET_ATOMIC(SetAtomicType, ascsim_set_atomic_type)
#undef ASCSIM_SET_ATOMIC

inline void DisableDmaAtomic(ASCSIM_AT) {
    ascsim_set_atomic_none(at);
}

inline void SetAtomicNone(ASCSIM_AT) {
    ascsim_set_atomic_none(at);
}

enum class AtomicDtype {
    ATOMIC_NONE,
    ATOMIC_F32,
    ATOMIC_F16,
    ATOMIC_S16,
    ATOMIC_S32,
    ATOMIC_S8,
    ATOMIC_BF16
};

enum class AtomicOp {
    ATOMIC_SUM
};

template <AtomicDtype type, AtomicOp op> void SetStoreAtomicConfig(ASCSIM_AT) {
    ascsim_set_store_atomic_config(at, static_cast<uint32_t>(type), static_cast<uint32_t>(op));
}

inline int64_t GetStoreAtomicConfig(ASCSIM_AT) {
    return static_cast<int64_t>(ascsim_get_store_atomic_config(at));
}

inline void GetStoreAtomicConfig(uint16_t &type, uint16_t &op, ASCSIM_AT) {
    uint64_t config = ascsim_get_store_atomic_config(at);
    type = config & 7;
    op = config >> 3 & 3;
}

} // namespace AscendC

/* The compiler's own spelling. */
inline void set_atomic_none(ASCSIM_AT) {
    ascsim_set_atomic_none(at);
}
