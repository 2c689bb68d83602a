// The types that tell a fused kernel, at compile time, the sizes of its basis and what its physics
// takes and returns. See `make_operator`, `apply_operator` and Evaluator.
#pragma once

namespace sumfact {

/// Names the bases with P nodes and Q points on every axis, so that a kernel can be compiled with
/// those sizes as constants.
template <int P, int Q>
struct Sizes {
  static_assert(P >= 1 && Q >= 1, "sumfact: Sizes<P, Q> counts nodes and points, from 1");

  static constexpr int nodes = P;
  static constexpr int points = Q;
};

/// Takes the place of Sizes where the sizes are read from the basis at run time. They may then
/// differ between axes.
struct AnySizes {};

// The input and the output of an operator's physics at one quadrature point are each one of the
// three types below. As an input, it holds the field's values or derivatives. As an output, it
// holds what multiplies the test functions or their derivatives. `Dim` is the dimension of the
// basis.

/// The value of each component.
template <class Scalar, int Dim, int Components = 1>
struct Values {
  Scalar value[Components];
};

/// The derivatives of each component: `grad[c][d]` is along axis d of the reference element.
template <class Scalar, int Dim, int Components = 1>
struct Gradients {
  Scalar grad[Components][Dim];
};

/// The members of both Values and Gradients.
template <class Scalar, int Dim, int Components = 1>
struct ValuesAndGradients {
  Scalar value[Components];
  Scalar grad[Components][Dim];
};

}  // namespace sumfact
