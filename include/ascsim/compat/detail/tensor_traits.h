/* Positions, shapes and the type traits that tensors are described with. */
#pragma once

#include "scalars.h"

#ifndef K_MAX_SHAPE_DIM
#define K_MAX_SHAPE_DIM 8
#endif

namespace AscendC {

enum class TPosition : int32_t {
    GM,
    A1,
    A2,
    B1,
    B2,
    C1,
    C2,
    CO1,
    CO2,
    VECIN,
    VECOUT,
    VECCALC,
    LCM = VECCALC,
    SPM,
    SHM = SPM,
    TSCM,
    C2PIPE2GM,
    C2PIPE2LOCAL,
    MAX
};
using QuePosition = TPosition;

enum class Hardware : uint8_t {
    GM,
    UB,
    L1,
    L0A,
    L0B,
    L0C,
    BIAS,
    FIXBUF,
    MAX
};
enum class DataFormat : uint8_t {
    ND,
    NZ,
    NCHW,
    NC1HWC0,
    NHWC,
    NCDHW,
    NDC1HWC0,
    FRACTAL_Z_3D
};
enum class CacheMode {
    CACHE_MODE_DISABLE,
    CACHE_MODE_NORMAL,
    CACHE_MODE_LAST,
    CACHE_MODE_PERSISTENT = 4
};
enum class CacheRwMode {
    READ = 1,
    WRITE,
    RW
};

template <typename T, typename U> struct IsSameType : std::is_same<T, U> {};
template <bool condition, typename T, typename U> using Conditional = std::conditional<condition, T, U>;

template <typename T, typename... Types> constexpr bool SupportType() {
    return (std::is_same_v<T, Types> || ...);
}

template <typename T, int... sizes> constexpr bool SupportBytes() {
    return ((sizeof(T) == sizes) || ...);
}

template <typename T, TPosition position = TPosition::GM, typename Layout = void> struct TensorTrait {
    using LiteType = T;
    using LiteLayoutType = Layout;
    static constexpr TPosition tPos = position;
};

} // namespace AscendC

namespace ascsim {

template <typename T> struct Primitive { using type = T; };
template <typename T, AscendC::TPosition position, typename Layout>
struct Primitive<AscendC::TensorTrait<T, position, Layout>> {
    using type = T;
};

template <typename T>
inline constexpr int64_t bits_of = dtype_of<T> == ASCSIM_INT4 || dtype_of<T> == ASCSIM_FP4_E2M1 ||
                                           dtype_of<T> == ASCSIM_FP4_E1M2
                                       ? 4
                                       : 8 * sizeof(T);

constexpr ascsim_position position_of(AscendC::TPosition position) {
    return static_cast<ascsim_position>(position);
}

inline ascsim_space space_of(AscendC::TPosition position) {
    return ascsim_position_space(position_of(position));
}

} // namespace ascsim

namespace AscendC {

template <typename T> using PrimT = typename ascsim::Primitive<T>::type;
template <typename T> using SizeOfBits = std::integral_constant<uint32_t, ascsim::bits_of<T>>;

struct ShapeInfo {
    ShapeInfo() {}
    ShapeInfo(uint8_t dims, const uint32_t sizes[], uint8_t original_dims, const uint32_t original_sizes[],
              DataFormat format)
        : shapeDim(dims < K_MAX_SHAPE_DIM ? dims : K_MAX_SHAPE_DIM),
          originalShapeDim(original_dims < K_MAX_SHAPE_DIM ? original_dims : K_MAX_SHAPE_DIM),
          dataFormat(format) {
        __builtin_memcpy(shape, sizes, shapeDim * sizeof *sizes);
        __builtin_memcpy(originalShape, original_sizes, originalShapeDim * sizeof *sizes);
    }
    ShapeInfo(uint8_t dims, const uint32_t sizes[], DataFormat format = DataFormat::ND)
        : ShapeInfo(dims, sizes, dims, sizes, format) {}

    uint8_t shapeDim = 0, originalShapeDim = 0;
    DataFormat dataFormat = DataFormat::ND;
    uint32_t shape[K_MAX_SHAPE_DIM], originalShape[K_MAX_SHAPE_DIM];
};

inline uint64_t GetShapeSize(const ShapeInfo &info) {
    uint64_t size = 1;
    for (int dim = 0; dim < info.shapeDim; dim++)
        size *= info.shape[dim];
    return size;
}

} // namespace AscendC
