// The chain rule as the reference applies it. The physics of a check gets maps that leave gradients
// as they are, so that a fault in how the engines invert or apply a Jacobian cannot hide.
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

/// The Jacobians of consecutive elements.
class ReferenceGeometry {
 public:
  explicit ReferenceGeometry(ElementSizes sizes) : sizes_(sizes) {}

  /// Appends an element, whose `jacobians` are (dir, axis, point). Returns |det J| at each point.
  std::vector<double> add(std::span<const double> jacobians);

  /// These map the gradients in `planes`, which are (plane, point) for all elements added.
  void to_physical(const FieldSet& inputs, std::span<double> planes) const {
    map_gradients(inputs, true, planes);
  }

  void to_reference(const FieldSet& outputs, std::span<double> planes) const {
    map_gradients(outputs, false, planes);
  }

 private:
  void map_gradients(const FieldSet& side, bool transposed, std::span<double> planes) const;

  ElementSizes sizes_;
  std::vector<Matrix3> inverses_;  // (element, point)
};

}  // namespace sumfact::detail
