/* Lists of tensors, which operators with a varying number of inputs are given. */
#pragma once

#include "tensor.h"

#include <ascsim/system.h>

namespace AscendC {

template <typename T> class TensorDesc {
public:
    void SetShapeAddr(uint64_t *shape) { shape_ = shape; }
    uint64_t GetDim() const { return dims_; }
    uint64_t GetIndex() const { return index_; }
    uint64_t GetShape(uint32_t dim) const { return shape_[dim]; }
    T *GetDataPtr() const { return data_; }
    GlobalTensor<T> GetDataObj() const {
        return GlobalTensor<T>(ascsim_global_tensor(data_, ascsim::dtype_of<T>), elements_);
    }

private:
    friend class ListTensorDesc;
    uint64_t *shape_ = nullptr, elements_ = 0;
    uint32_t dims_ = 0, index_ = 0;
    T *data_ = nullptr;
};

class ListTensorDesc {
public:
    ListTensorDesc() = default;
    ListTensorDesc(const void *memory, uint32_t = 0, uint32_t = 0, ASCSIM_AT) { Init(memory, 0, 0, at); }
    void Init(const void *memory, uint32_t = 0, uint32_t = 0, ASCSIM_AT) {
        list_ = ascsim_list_open(at, memory);
    }

    uint32_t GetSize() const { return list_.count; }
    template <typename T> T *GetDataPtr(uint32_t index, ASCSIM_AT) const {
        return static_cast<T *>(ascsim_list_data(at, &list_, index));
    }
    template <typename T> void GetDesc(TensorDesc<T> &desc, uint32_t index, ASCSIM_AT) const {
        desc.data_ = GetDataPtr<T>(index, at);
        desc.elements_ = ascsim_list_shape(at, &list_, index, desc.shape_);
        desc.dims_ = list_.dims;
        desc.index_ = index;
    }

private:
    ascsim_tensor_list list_ = {};
};

} // namespace AscendC
