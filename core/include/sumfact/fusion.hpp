// The types that tell a fused kernel, at compile time, the sizes of its basis and what its physics
// takes and returns. See `make_operator`, `apply_operator` and Evaluator.
#pragma once

namespace sumfact {

/// Names the bases with P nodes and Q points on every axis, so that a kernel can be compiled with
/// those sizes as constants.
template <int P, int Q>
struct Sizes {
  static_assert(P >= 1 && Q >= 1, "sumfact: Sizes<P, Q> counts nodes and points, from 1");

  static constexpr int nodes = P;   ///< The degree plus one.
  static constexpr int points = Q;  ///< The quadrature points of an axis.
};

/// Among the sizes that a field or an operator lists, this stands for Sizes<P, P + MorePoints> with
/// each P from FirstP to LastP. It is for programs that choose their degree at run time.
template <int FirstP, int LastP, int MorePoints = 1>
struct SizeRange {
  static_assert(
      FirstP >= 1 && LastP >= FirstP && FirstP + MorePoints >= 1,
      "sumfact: SizeRange<FirstP, LastP, MorePoints> counts nodes and points, from 1 and upwards");
};

/// Takes the place of Sizes where the sizes are read from the basis at run time. They may then
/// differ between axes.
struct AnySizes {};

// The inputs and the outputs of an operator's physics at one point are each one of the
// six types below. As an input, it holds the field's values or derivatives. As an output, it
// holds what multiplies the test functions or their derivatives. `Dim` is the dimension of the
// basis.

/// The value of each component.
template <class Scalar, int Dim, int Components = 1>
struct Values {
  Scalar value[Components];  ///< By component.
};

/// The derivatives of each component: `grad[c][d]` is along axis d of the reference element, or on
/// a Geometry along physical coordinate d.
template <class Scalar, int Dim, int Components = 1>
struct Gradients {
  Scalar grad[Components][Dim];  ///< By component, and then direction.
};

/// The members of both Values and Gradients.
template <class Scalar, int Dim, int Components = 1>
struct ValuesAndGradients {
  Scalar value[Components];      ///< By component.
  Scalar grad[Components][Dim];  ///< By component, and then direction.
};

/// The value of a field on a VectorBasis of either conformity. On a Geometry, this and the next two
/// are physical: the library applies the Piola maps.
template <class Scalar, int Dim>
struct Vectors {
  Scalar value[Dim];  ///< The vector.
};

/// For H(curl). In 2D, `curl[0]` is d/dx of value[1] minus d/dy of value[0].
template <class Scalar, int Dim>
struct VectorsAndCurls {
  Scalar value[Dim];              ///< The vector.
  Scalar curl[Dim == 3 ? 3 : 1];  ///< Its curl.
};

/// For H(div).
template <class Scalar, int Dim>
struct VectorsAndDivergences {
  Scalar value[Dim];  ///< The vector.
  Scalar div;         ///< Its divergence.
};

/// On an interior face, the physics has each field on both sides.
template <class Point>
struct Sides {
  Point minus;  ///< In the first element of the pair, out of which the normal points.
  Point plus;   ///< In the second element.
};

/// What the physics of an operator on a Geometry is told of its point.
template <class Scalar, int Dim>
struct Site {
  int element;         ///< On an interior face, the first of the pair.
  int point;           ///< Among the quadrature points of the element, or of its side.
  int face;            ///< The row in the list of faces, or -1 in a cell.
  Scalar x[Dim];       ///< The position.
  Scalar normal[Dim];  ///< The unit vector out of `element`, or 0 in a cell.
  Scalar dx;  ///< The weight times |det J|, or times the surface measure on a face. The library
              ///< multiplies the outputs by it.

  /// The derivative of each reference coordinate of `element` by each physical one, as [axis][dir].
  Scalar inverse_jacobian[Dim][Dim] = {};
};

}  // namespace sumfact
