// Makes the products that apply the tables of a tensor basis.
#pragma once

#include <sumfact/basis_1d.hpp>
#include <sumfact/detail/kernels/sweep.hpp>

#include "simd/contraction.hpp"

namespace sumfact::detail::simd {

/// The product that applies one table of an axis to `lines` lines of each item, whose entries lie
/// `inner` apart. The caller sets its tiles. If the table is the identity and the product
/// overwrites, `multiply` is null, since the input can serve as the output.
template <class Scalar>
Product<Scalar> product_of(const Basis1D& axis, Factor factor, Flow flow, int lines, int inner,
                           Update update);

}  // namespace sumfact::detail::simd
