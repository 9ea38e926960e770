/* How the arguments of the vendor's C functions become operands and walks. */
#pragma once

#include "../../detail/vector_mask.h"

#include <ascsim/sync.h>

namespace ascsim {

template <typename T> ascsim_tensor ub(const T *pointer) {
    return ascsim_pointer_tensor(pointer, dtype_of<T>);
}

inline Walk kept_count(int64_t count) {
    Walk walk(count);
    walk.form = ASCSIM_WALK_COUNT_KEPT;
    return walk;
}

inline Walk by_register(int64_t repeats, ascsim_strides dst, ascsim_strides src0 = {1, 8},
                        ascsim_strides src1 = {1, 8}) {
    Walk walk(false, 0, repeats, dst, src0, src1);
    walk.long_strides = true;
    return walk;
}

} // namespace ascsim
