// Instantiates the contractions of one listed axis. Only the generated sources include this.
#pragma once

#include "simd/contraction.hpp"

namespace sumfact::detail::simd {

template <class Scalar, int Rows, int Columns>
void instantiate_forms(Multiply<Scalar>* by_form) {
  by_form[index_of(Form::general)] = multiply_fixed<Scalar, Rows, Columns, Form::general>;
  by_form[index_of(Form::even)] = multiply_fixed<Scalar, Rows, Columns, Form::even>;
  by_form[index_of(Form::odd)] = multiply_fixed<Scalar, Rows, Columns, Form::odd>;
}

template <class Listed>
void register_shape([[maybe_unused]] AxisRegistry& registry) {
  using Scalar = typename Listed::Scalar;
  constexpr int p = Listed::shape.nodes[0];
  constexpr int q = Listed::shape.points[0];
  // A longer line does not fit in registers, so constants would gain nothing.
  if constexpr (Listed::shape.longest_line() <= max_axis_size) {
    AxisKernels<Scalar> listed{};
    instantiate_forms<Scalar, q, p>(listed.functions[index_of(Flow::forward)]);
    instantiate_forms<Scalar, p, q>(listed.functions[index_of(Flow::transposed)]);
    registry.add(Listed::shape, listed);
  }
}

}  // namespace sumfact::detail::simd
