/* `dst = a + b` and its kin, on whole tensors. */
#pragma once

#include "vector_scalar.h"

namespace ascsim {

/* An operator cannot take a call site, but the conversion of its right operand can. */
template <typename T> struct Located {
    using Operand = Located;
    Located(const AscendC::LocalTensor<T> &tensor, ASCSIM_AT) : raw(tensor.raw()), site(at) {}
    ascsim_tensor raw;
    Site site;
};

/* It covers the destination. The logic operators work on 32-bit integers as pairs of 16-bit ones. */
template <typename T> struct Arithmetic {
    template <typename D> void store(const AscendC::LocalTensor<D> &dst) const {
        bool pairs = (op == ASCSIM_AND || op == ASCSIM_OR) && sizeof(ElementOf<T>) == 4;
        auto view = [=](ascsim_tensor raw) { return pairs ? ascsim_tensor_as(raw, ASCSIM_UINT16) : raw; };
        ascsim_binary(right.site, op, view(dst.raw()), view(left), view(right.raw),
                      Walk(int64_t{dst.GetSize()} << pairs));
    }
    ascsim_op op;
    ascsim_tensor left;
    Located<T> right;
};

/* It covers the left operand. */
template <typename T> struct Comparison {
    template <typename D> void store(const AscendC::LocalTensor<D> &dst) const {
        ascsim_compare(right.site, dst.raw(), left.raw(), right.raw, comparison, Walk(left.GetSize()));
    }
    ascsim_comparison comparison;
    AscendC::LocalTensor<T> left;
    Located<T> right;
};

} // namespace ascsim

namespace AscendC {

#define ASCSIM_OPERATOR(symbol, Expression, ...)                                                             \
    template <typename T>                                                                                    \
    ascsim::Expression<T> operator symbol(const LocalTensor<T> &left,                                        \
                                          typename ascsim::Located<T>::Operand right) {                      \
        return {__VA_ARGS__, right};                                                                         \
    }
ASCSIM_OPERATOR(+, Arithmetic, ASCSIM_ADD, left.raw())
ASCSIM_OPERATOR(-, Arithmetic, ASCSIM_SUB, left.raw())
ASCSIM_OPERATOR(*, Arithmetic, ASCSIM_MUL, left.raw())
ASCSIM_OPERATOR(/, Arithmetic, ASCSIM_DIV, left.raw())
ASCSIM_OPERATOR(&, Arithmetic, ASCSIM_AND, left.raw())
ASCSIM_OPERATOR(|, Arithmetic, ASCSIM_OR, left.raw())
ASCSIM_OPERATOR(<, Comparison, ASCSIM_LT, left)
ASCSIM_OPERATOR(>, Comparison, ASCSIM_GT, left)
ASCSIM_OPERATOR(==, Comparison, ASCSIM_EQ, left)
ASCSIM_OPERATOR(<=, Comparison, ASCSIM_LE, left)
ASCSIM_OPERATOR(>=, Comparison, ASCSIM_GE, left)
ASCSIM_OPERATOR(!=, Comparison, ASCSIM_NE, left)
#undef ASCSIM_OPERATOR

} // namespace AscendC
