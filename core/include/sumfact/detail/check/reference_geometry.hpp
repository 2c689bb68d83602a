// The chain rule and the Piola maps as the reference applies them. The physics of a check gets maps
// that change nothing, so that a fault in how the engines invert or apply a Jacobian cannot hide.
#pragma once

#include <array>
#include <span>
#include <vector>

#include <sumfact/detail/kernels/operator/signature.hpp>
#include <sumfact/detail/operator/geometry.hpp>

namespace sumfact::detail {

using Matrix3 = std::array<double, 9>;  ///< Row-major.

/// Replaces a matrix with its inverse, and returns the determinant that it had.
double invert(Matrix3& matrix);

/// The Jacobians of consecutive elements. Planes are (plane, point), for all elements added.
class ReferenceGeometry {
 public:
  ReferenceGeometry(ElementSizes sizes, bool on_faces) : sizes_(sizes), on_faces_(on_faces) {}

  /// Appends an element, whose `jacobians` are (dir, axis, point). Returns its measures, as
  /// MapBuilder::add_sites takes them.
  std::vector<double> add(std::span<const double> jacobians);

  /// Applies the chain rule, or its transpose, to the gradients of a subfield. `planes` start with
  /// its.
  void map_gradients(const Quantities& field, Flow flow, std::span<double> planes) const;

  /// Likewise applies a Piola map across the subfields of a vector, to values and derivatives
  /// alike. That leaves out the derivative of the map itself, which cancels in a curl and in a
  /// divergence.
  void map_directions(const Quantities& direction, FunctionSpace space, Flow flow,
                      std::span<double> planes) const;

 private:
  /// Multiplies the vector whose entries are `step` planes apart by a matrix at each point.
  void multiply(const std::vector<Matrix3>& matrices, Flow flow, Index step,
                std::span<double> planes) const;

  ElementSizes sizes_;
  bool on_faces_;
  std::vector<Matrix3> covariant_;      // J^-T, as (element, point).
  std::vector<Matrix3> contravariant_;  // J / det J.
};

}  // namespace sumfact::detail
