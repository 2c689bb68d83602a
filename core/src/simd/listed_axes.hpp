// Instantiates the products for one axis of the shape list. Only the sources that CMake generates
// from that list include this file.
#pragma once

#include "simd/contraction.hpp"

namespace sumfact::detail::simd {

/// Fills an array that is indexed by Form with the kernels for one size of table.
template <class Scalar, int Rows, int Columns>
void instantiate_forms(Multiply<Scalar>* by_form) {
  by_form[index_of(Form::general)] = multiply_fixed<Scalar, Rows, Columns, Form::general>;
  by_form[index_of(Form::even)] = multiply_fixed<Scalar, Rows, Columns, Form::even>;
  by_form[index_of(Form::odd)] = multiply_fixed<Scalar, Rows, Columns, Form::odd>;
}

/// Adds the kernels of both flows for the 1D shape `Listed::shape` to the registry.
template <class Listed>
void register_shape([[maybe_unused]] AxisRegistry& registry) {
  using Scalar = typename Listed::Scalar;
  constexpr int p = Listed::shape.nodes[0];
  constexpr int q = Listed::shape.points[0];
  // A longer line does not fit in registers, so fixing its size would gain nothing.
  if constexpr (Listed::shape.longest_line() <= max_axis_size) {
    AxisKernels<Scalar> listed{};
    instantiate_forms<Scalar, q, p>(listed.functions[index_of(Flow::forward)]);
    instantiate_forms<Scalar, p, q>(listed.functions[index_of(Flow::transposed)]);
    registry.add(Listed::shape, listed);
  }
}

}  // namespace sumfact::detail::simd
