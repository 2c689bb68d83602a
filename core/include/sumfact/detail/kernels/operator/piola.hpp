// Takes fields between the reference element and physical space at one point, by the chain rule and
// the Piola maps.
#pragma once

#include <sumfact/detail/kernels/operator/point_types.hpp>
#include <sumfact/detail/kernels/shape.hpp>
#include <sumfact/tensor.hpp>

namespace sumfact::detail {

/// A kernel fills in all three members, and its compiler drops those that no field uses. They are
/// not derived from each other here, since that cancels digits on a thin element.
template <class Scalar, int Dim>
struct Piola {
  using Matrix = Tensor<Scalar, Dim, Dim>;

  Matrix covariant;      ///< The inverse transpose of J, for gradients and fields in H(curl).
  Matrix contravariant;  ///< J / det J, for curls and fields in H(div).
  Scalar density;        ///< 1 / det J, for divergences and the curl in 2D.

  /// Forward, this makes an input physical. The transpose takes an output back to the reference
  /// element, and also multiplies it by `dx`, which is 1 for an input.
  template <Flow flow, class Point>
  SUMFACT_INLINE void map(Scalar dx, [[maybe_unused]] Conformity conformity, Point& point) const {
    using Traits = PointTraits<Point>;
    if constexpr (!Traits::is_vector) {
      repeat<Traits::components>([&](int c) {
        if constexpr (Traits::derivatives.has_gradient()) {
          map_vector<flow>(dx, Conformity::curl, point.grad[c]);
        }
        if constexpr (Traits::derivatives.has_value()) {
          point.value[c] *= dx;
        }
      });
    } else if constexpr (!Traits::derivatives.has_gradient()) {
      map_vector<flow>(dx, conformity, point.value);
    } else {
      map_vector<flow>(dx, Traits::conformity, point.value);
      if constexpr (Traits::conformity == Conformity::div) {
        point.div *= dx * density;
      } else if constexpr (Dim == 2) {
        point.curl[0] *= dx * density;
      } else {
        map_vector<flow>(dx, Conformity::div, point.curl);
      }
    }
  }

 private:
  /// On an element of size h, the contravariant map and the vector that it gives both scale as
  /// 1 / h^2. Their product could overflow, so `dx` is applied to the vector first.
  template <Flow flow>
  SUMFACT_INLINE void map_vector(Scalar dx, Conformity conformity, Scalar (&vector)[Dim]) const {
    if (conformity == Conformity::curl) {
      assign(vector, dx * (applied<flow>(covariant) * as_tensor(vector)));
    } else {
      assign(vector, applied<flow>(contravariant) * (dx * as_tensor(vector)));
    }
  }

  template <Flow flow>
  SUMFACT_INLINE static Matrix applied(const Matrix& matrix) {
    return flow == Flow::forward ? matrix : transpose(matrix);
  }
};

}  // namespace sumfact::detail
