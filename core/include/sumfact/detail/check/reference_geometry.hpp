// The chain rule and the Piola maps as the reference applies them. The physics of a check gets maps
// that change nothing, so that a fault in how the engines invert or apply a Jacobian cannot hide.
#pragma once

#include <array>
#include <span>
#include <vector>

#include <sumfact/detail/basis/arguments.hpp>
#include <sumfact/detail/kernels/operator/maps.hpp>
#include <sumfact/detail/kernels/operator/signature.hpp>
#include <sumfact/detail/kernels/shape.hpp>

namespace sumfact::detail {

using Matrix3 = std::array<double, 9>;  ///< Row-major.

inline constexpr Matrix3 identity_matrix{1, 0, 0, 0, 1, 0, 0, 0, 1};

/// Replaces a matrix with its inverse, and returns the determinant that it had.
double invert(Matrix3& matrix);

/// The maps that the physics of a check gets. They tell it where it is, and leave its fields alone.
struct ReferenceMaps {
  std::vector<MapHandle> handles;
  std::vector<double> entries;
  int check_offset;  ///< As in Maps.
};

/// The Jacobians of consecutive elements. Planes are (plane, point), for all elements added.
class ReferenceGeometry {
 public:
  ReferenceGeometry(ElementSizes sizes, MeshPart part) : sizes_(sizes), part_(part) {}

  /// Appends an element with these `positions` (dir, point) and `jacobians` (dir, axis, point).
  /// The Jacobians are rotated by `rotation`.
  void add(std::span<const double> positions, std::span<const double> jacobians,
           const Matrix3& rotation);

  /// On faces, these must be the first sides.
  ReferenceMaps maps() const;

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
  MeshPart part_;
  std::vector<double> positions_;       // (element, dir, point)
  std::vector<double> determinants_;    // (element, point)
  std::vector<Matrix3> covariant_;      // J^-T, likewise.
  std::vector<Matrix3> contravariant_;  // J / det J.
};

}  // namespace sumfact::detail
