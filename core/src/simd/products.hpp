// From the tables of a basis to the products that apply them.
#pragma once

#include <sumfact/basis_1d.hpp>
#include <sumfact/detail/kernels/sweep.hpp>

#include "simd/contraction.hpp"

namespace sumfact::detail::simd {

/// One table of an axis, applied to `lines` lines whose entries are `inner` apart. A table that is
/// the identity gets no `multiply` if it overwrites, since its input can stand for its output.
template <class Scalar>
Product<Scalar> product_of(const Basis1D& axis, Factor factor, Flow flow, int lines, int inner,
                           Update update);

}  // namespace sumfact::detail::simd
