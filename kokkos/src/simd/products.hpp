// From the tables of a basis to the products that apply them.
#pragma once

#include <sumfact/basis_1d.hpp>
#include <sumfact/detail/sweep.hpp>

#include "simd/contraction.hpp"

namespace sumfact::detail::simd {

/// One table of an axis, for lines that are `inner` apart. The identity has no `multiply`.
template <class Scalar>
Product<Scalar> product_of(const Basis1D& axis, Factor factor, Flow flow, int lines, int inner);

}  // namespace sumfact::detail::simd
