// What a fused kernel is told at compile time.
#pragma once

namespace sumfact {

/// P nodes and Q points on every axis.
template <int P, int Q>
struct Sizes {
  static_assert(P >= 1 && Q >= 1, "sumfact: Sizes<P, Q> counts nodes and points, from 1");

  static constexpr int nodes = P;
  static constexpr int points = Q;
};

/// Sizes that are read at run time, and may differ between axes.
struct AnySizes {};

// What goes into, or comes out of, the physics at one point. Gradients are along the axes of the
// reference element.

template <class Scalar, int Dim, int Components = 1>
struct Values {
  Scalar value[Components];
};

template <class Scalar, int Dim, int Components = 1>
struct Gradients {
  Scalar grad[Components][Dim];
};

template <class Scalar, int Dim, int Components = 1>
struct ValuesAndGradients {
  Scalar value[Components];
  Scalar grad[Components][Dim];
};

}  // namespace sumfact
