/* LocalTensor and GlobalTensor. Each wraps one ascsim_tensor, which `raw()` gives. */
#pragma once

#include "tensor_traits.h"

#include <ascsim/queue.h>

namespace ascsim {

/* A default argument of `tensor(index)`, so that it lasts to the end of the caller's expression. */
struct Loan : ascsim_loan {
    explicit Loan(Site::Tag) : ascsim_loan{} {}
    Loan(const Loan &) = delete;
    ~Loan() { ascsim_loan_end(this); }
};

/* An ascsim_tensor field by field, which compilers keep in registers; the C structure they copy through
 * memory. */
class Place {
public:
    Place(ascsim_tensor raw, ascsim_dtype dtype)
        : data_(raw.data), extent_(raw.bytes), kind_(dtype | raw.space << 8 | uint32_t{raw.buffer} << 16) {}

    ascsim_tensor raw() const {
        static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && sizeof(ascsim_tensor) == 16);
        const uint64_t words[] = {reinterpret_cast<uintptr_t>(data_), extent_ | uint64_t{kind_} << 32};
        ascsim_tensor raw;
        __builtin_memcpy(&raw, words, sizeof raw);
        return raw;
    }
    Place skip(int64_t bytes) const {
        ascsim_tensor rest =
            ascsim_tensor_skip({data_, {extent_}, 0, static_cast<uint8_t>(kind_ >> 8), 0}, bytes);
        return {rest.data, rest.bytes, kind_};
    }

private:
    Place(uint8_t *data, uint32_t extent, uint32_t kind) : data_(data), extent_(extent), kind_(kind) {}

    uint8_t *data_;
    uint32_t extent_, kind_;
};

/* Few tensors have a shape, so copying one copies its sizes only if there are any. */
struct OptionalShape : AscendC::ShapeInfo {
    OptionalShape() {}
    // NOLINTNEXTLINE(bugprone-copy-constructor-init)
    OptionalShape(const OptionalShape &other) : ShapeInfo() { *this = other; }
    OptionalShape &operator=(const OptionalShape &other) {
        shapeDim = originalShapeDim = 0;
        if (other.shapeDim || other.originalShapeDim)
            ShapeInfo::operator=(other);
        return *this;
    }
    using ShapeInfo::operator=;
};

/* What both kinds of tensor do. */
template <typename Element> class Tensor {
public:
    using PrimType = Element;

    ascsim_tensor raw() const { return place_.raw(); }

    Element GetValue(int64_t index, ASCSIM_AT) const {
        if constexpr (bits_of<Element> < 8) {
            return from_value<Element>(ascsim_get_value(at, raw(), index));
        } else {
            std::remove_cv_t<Element> value;
            ascsim_get_bytes(at, raw_at(index), &value, sizeof value);
            return value;
        }
    }
    template <typename S = Element> void SetValue(int64_t index, const S given, ASCSIM_AT) const {
        const std::remove_cv_t<Element> value = static_cast<std::remove_cv_t<Element>>(given);
        if constexpr (bits_of<Element> < 8)
            ascsim_set_value(at, raw(), index, to_value(value));
        else
            ascsim_set_bytes(at, raw_at(index), &value, sizeof value);
    }
    Element &operator()(int64_t index, Loan &&loan = Loan(Site::Tag::caller), ASCSIM_AT) const {
        return *static_cast<Element *>(ascsim_loan_begin(at, &loan, raw_at(index), sizeof(Element)));
    }

    void SetShapeInfo(const AscendC::ShapeInfo &info) { shapeInfo_ = info; }
    AscendC::ShapeInfo GetShapeInfo() const { return shapeInfo_; }

    OptionalShape shapeInfo_;

protected:
    explicit Tensor(ascsim_tensor raw) : place_(raw, dtype_of<Element>) {}

    static constexpr int64_t bytes_of(int64_t elements) {
        return bits_of<Element> < 8 ? elements / 2
                                    : static_cast<int64_t>(static_cast<uint64_t>(elements) * sizeof(Element));
    }
    ascsim_tensor raw_at(int64_t index) const { return place_.skip(bytes_of(index)).raw(); }
    Element *pointer(int64_t index) const {
        return static_cast<Element *>(ascsim_tensor_pointer(raw_at(index)));
    }

    Place place_;
};

/* A structure is allocated as so many bytes. */
template <typename T> inline constexpr bool is_plain_element = dtype_of<T> != ASCSIM_NO_TYPE;
template <typename T>
inline constexpr ascsim_dtype unit_dtype = is_plain_element<T> ? dtype_of<T> : ASCSIM_UINT8;
template <typename T> constexpr uint64_t units_of(uint64_t elements) {
    return is_plain_element<T> ? elements : elements * sizeof(T);
}

} // namespace ascsim

namespace AscendC {

using TTagType = int32_t;
using TBufHandle = uint8_t *;

struct TBuffAddr {
    uint32_t dataLen, bufferAddr;
    TBufHandle bufferHandle;
    uint8_t logicPos;
};

template <typename T> class LocalTensor : public ascsim::Tensor<PrimT<T>> {
    using Element = PrimT<T>;
    using Base = ascsim::Tensor<Element>;

public:
    LocalTensor() : Base({nullptr, {0}, 0, ASCSIM_UB, 0}) {}
    LocalTensor(TPosition position, uint32_t address, uint32_t elements, ASCSIM_AT)
        : LocalTensor(ascsim_local_tensor(at, ascsim::space_of(position), address,
                                          ascsim::unit_dtype<Element>, ascsim::units_of<Element>(elements)),
                      position, Base::bytes_of(elements)) {}
    explicit LocalTensor(ascsim_tensor raw, TPosition position = TPosition::VECCALC)
        : LocalTensor(raw, position, raw.bytes) {}
    LocalTensor(ascsim_tensor raw, TPosition position, uint32_t length)
        : Base(raw), length_(length), position_(position) {}

    /* `dst = a + b` and its kin. */
    template <typename Expression, typename = decltype(&Expression::template store<T>)>
    const LocalTensor &operator=(const Expression &expression) const {
        expression.template store<T>(*this);
        return *this;
    }

    LocalTensor operator[](uint32_t offset) const {
        uint32_t skipped = Base::bytes_of(offset);
        return {this->raw_at(offset), position_, skipped < length_ ? length_ - skipped : 0};
    }
    template <typename U> LocalTensor<U> ReinterpretCast() const { return {this->raw(), position_, length_}; }
    void SetAddr(const TBuffAddr &address, ASCSIM_AT) {
        *this = LocalTensor<uint8_t>(static_cast<TPosition>(address.logicPos), address.bufferAddr,
                                     address.dataLen, at)
                    .template ReinterpretCast<T>();
    }
    /* A tensor placed by hand: InitBuffer, then `address_.logicPos = position`, which ascsim-cc turns into
     * address(). */
    void InitBuffer(uint32_t offset, uint32_t elements) {
        *this = LocalTensor({nullptr, {offset}, 0, ASCSIM_UB, 0}, position_, Base::bytes_of(elements));
    }
    auto address(ASCSIM_AT) {
        struct Position {
            LocalTensor &tensor;
            ascsim::Site at;
            void operator=(uint8_t position) const { // NOLINT(misc-unconventional-assign-operator)
                ascsim_tensor raw = tensor.raw();
                tensor.SetAddr({tensor.length_,
                                raw.data ? static_cast<uint32_t>(ascsim_tensor_address(raw)) : raw.bytes,
                                nullptr, position},
                               at);
            }
        };
        struct Address {
            Position logicPos;
        };
        return Address{{*this, at}};
    }
    template <typename S> void SetAddrWithOffset(const LocalTensor<S> &source, uint32_t offset) {
        *this = source[offset].template ReinterpretCast<T>();
    }

    /* An address in this process. As in the vendor's builds, it is a pointer only in CPU debug mode. */
#ifdef ASCENDC_CPU_DEBUG
    Element *GetPhyAddr(uint32_t offset = 0) const {
        return this->pointer(offset);
    }
#else
    uint64_t GetPhyAddr(uint32_t offset = 0) const {
        return reinterpret_cast<uintptr_t>(this->pointer(offset));
    }
#endif

    int32_t GetPosition() const {
        return static_cast<int32_t>(position_);
    }
    uint32_t GetSize() const {
        return uint64_t{length_} * 8 / ascsim::bits_of<Element>;
    }
    uint32_t GetLength() const {
        return length_;
    }
    void SetSize(uint32_t elements) {
        length_ = Base::bytes_of(elements);
    }
    void SetBufferLen(uint32_t bytes) {
        length_ = bytes;
    }
    void SetUserTag(TTagType tag, ASCSIM_AT) {
        *ascsim_tensor_tag(at, this->raw()) = tag;
    }
    TTagType GetUserTag(ASCSIM_AT) const {
        return *ascsim_tensor_tag(at, this->raw());
    }

private:
    uint32_t length_ = 0; /* what GetSize tells; the bounds that are checked are those of raw() */
    TPosition position_ = TPosition::VECCALC;
};

template <typename T> class GlobalTensor : public ascsim::Tensor<PrimT<T>> {
    using Element = PrimT<T>;
    using Base = ascsim::Tensor<Element>;

public:
    GlobalTensor() : Base({nullptr, {0}, 0, ASCSIM_GM, 0}) {}
    explicit GlobalTensor(ascsim_tensor raw, uint64_t elements = 0) : Base(raw), bufferSize_(elements) {}

    void SetGlobalBuffer(Element *memory, uint64_t elements = 0) {
        this->place_ = {
            ascsim_global_tensor(const_cast<std::remove_cv_t<Element> *>(memory), ascsim::dtype_of<Element>),
            ascsim::dtype_of<Element>};
        bufferSize_ = elements;
    }

    GlobalTensor operator[](uint64_t offset) const {
        return GlobalTensor(this->raw_at(offset), offset < bufferSize_ ? bufferSize_ - offset : 0);
    }
    template <typename U> GlobalTensor<U> ReinterpretCast() const {
        return GlobalTensor<U>(this->raw(),
                               bufferSize_ * ascsim::bits_of<Element> / ascsim::bits_of<PrimT<U>>);
    }

    const Element *GetPhyAddr() const { return this->pointer(0); }
    Element *GetPhyAddr(uint64_t offset) const { return this->pointer(offset); }
    uint64_t GetSize() const { return bufferSize_; }

    /* A hint about speed only. */
    template <CacheRwMode = CacheRwMode::RW> void SetL2CacheHint(CacheMode) {}

    uint64_t bufferSize_ = 0;
};

template <Hardware memory = Hardware::UB> class LocalMemAllocator {
public:
    uint32_t GetCurAddr() const { return next_; }

    template <TPosition position, typename T> LocalTensor<T> Alloc(uint32_t elements, ASCSIM_AT) {
        using Element = PrimT<T>;
        ascsim_tensor raw =
            ascsim_bump_tensor(at, static_cast<ascsim_space>(memory), &next_, ascsim::unit_dtype<Element>,
                               ascsim::units_of<Element>(elements));
        return {raw, position, static_cast<uint32_t>(elements * ascsim::bits_of<Element> / 8)};
    }
    template <TPosition position, typename T, uint32_t elements> LocalTensor<T> Alloc(ASCSIM_AT) {
        return Alloc<position, T>(elements, at);
    }
    template <typename T> LocalTensor<T> Alloc(uint32_t elements, ASCSIM_AT) {
        constexpr TPosition usual_positions[] = {TPosition::GM, TPosition::VECCALC,  TPosition::A1,
                                                 TPosition::A2, TPosition::B2,       TPosition::CO1,
                                                 TPosition::C2, TPosition::C2PIPE2GM};
        return Alloc<usual_positions[static_cast<int>(memory)], T>(elements, at);
    }
    template <typename T, uint32_t elements> LocalTensor<T> Alloc(ASCSIM_AT) {
        return Alloc<T>(elements, at);
    }

private:
    uint32_t next_ = 0;
};

} // namespace AscendC
