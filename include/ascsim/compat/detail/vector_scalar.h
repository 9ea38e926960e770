/* Calls that take a tensor and a scalar, in either order, where the scalar may be a tensor's first element.
 */
#pragma once

#include "tensor.h"
#include "vector_mask.h"

#include <ascsim/vector.h>

namespace AscendC {

struct BinaryDefaultType {};

struct BinaryConfig {
    int8_t scalarTensorIndex = 1;
};

inline constexpr BinaryConfig DEFAULT_BINARY_CONFIG = {1};

} // namespace AscendC

namespace ascsim {

template <typename T> inline constexpr bool is_local_tensor = false;
template <typename T> inline constexpr bool is_local_tensor<AscendC::LocalTensor<T>> = true;

/* A parameter of a tensor's element type, to which the argument converts. */
template <typename T> using ElementOf = typename Primitive<T>::type;

/* Two sources, sorted into the tensor and the scalar. `point` says which is the scalar if both are tensors.
 */
struct Sources {
    template <typename A, typename B> Sources(const A &a, const B &b, int point) : scalar() {
        if constexpr (is_local_tensor<A> && is_local_tensor<B>) {
            tensor = point ? a.raw() : b.raw();
            scalar.point = point ? b.raw() : a.raw();
            scalar.is_point = true;
            scalar.comes_first = !point;
        } else if constexpr (is_local_tensor<A>) {
            tensor = a.raw();
            scalar.value = to_value<typename A::PrimType>(b);
        } else {
            tensor = b.raw();
            scalar.value = to_value<typename B::PrimType>(a);
            scalar.comes_first = true;
        }
    }
    ascsim_tensor tensor;
    ascsim_scalar scalar;
};

inline void with_scalar(Site at, ascsim_op op, ascsim_tensor dst, const Sources &sources, const Walk &walk) {
    ascsim_binary_flexible(at, op, dst, sources.tensor, &sources.scalar, walk);
}

} // namespace ascsim
