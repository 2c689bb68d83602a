// The maps between the reference element and physical space at one point. All follow from the
// inverse Jacobian K: the chain rule is its transpose, J / det J is its adjugate, and 1 / det J its
// determinant.
#pragma once

#include <sumfact/detail/kernels/operator/point_types.hpp>
#include <sumfact/detail/kernels/shape.hpp>

namespace sumfact::detail {

template <class Scalar, int Dim>
struct InverseJacobian {
  Scalar of[Dim]
           [Dim];  ///< (a, i): the derivative of reference coordinate a by physical coordinate i.

  /// Forward, this makes an input physical. The transpose takes an output back to the reference
  /// element, and also multiplies it by `dx`, which is 1 for an input.
  template <Flow flow, class Point>
  SUMFACT_INLINE void map(Scalar dx, [[maybe_unused]] Conformity conformity, Point& point) const {
    using Traits = PointTraits<Point>;
    if constexpr (!Traits::is_vector) {
      repeat<Traits::components>([&](int c) {
        if constexpr (Traits::gradients) {
          multiply<flow>(dx, Conformity::curl, point.grad[c]);
        }
        if constexpr (Traits::values) {
          point.value[c] *= dx;
        }
      });
    } else if constexpr (!Traits::gradients) {
      multiply<flow>(dx, conformity, point.value);
    } else {
      multiply<flow>(dx, Traits::conformity, point.value);
      if constexpr (Traits::conformity == Conformity::div) {
        point.div *= dx * determinant();
      } else if constexpr (Dim == 2) {
        point.curl[0] *= dx * determinant();
      } else {
        multiply<flow>(dx, Conformity::div, point.curl);
      }
    }
  }

  /// Replaces this matrix by its inverse, and returns the determinant that it had.
  SUMFACT_INLINE Scalar invert() {
    const InverseJacobian given = *this;
    const Scalar det = given.determinant();
    const Scalar scale = 1 / det;
    repeat<Dim * Dim>(
        [&](int k) { of[k / Dim][k % Dim] = scale * given.cofactor(k % Dim, k / Dim); });
    return det;
  }

 private:
  SUMFACT_INLINE Scalar cofactor([[maybe_unused]] int a, [[maybe_unused]] int i) const {
    if constexpr (Dim == 3) {
      return of[(a + 1) % 3][(i + 1) % 3] * of[(a + 2) % 3][(i + 2) % 3] -
             of[(a + 1) % 3][(i + 2) % 3] * of[(a + 2) % 3][(i + 1) % 3];
    } else if constexpr (Dim == 2) {
      return a == i ? of[1 - a][1 - i] : -of[1 - a][1 - i];
    } else {
      return 1;
    }
  }

  SUMFACT_INLINE Scalar determinant() const {
    Scalar sum = 0;
    repeat<Dim>([&](int i) { sum += of[0][i] * cofactor(0, i); });
    return sum;
  }

  /// Applies the Piola map of a conformity, or its transpose. A gradient lies in H(curl).
  template <Flow flow>
  SUMFACT_INLINE void multiply(Scalar scale, Conformity conformity, Scalar* vector) const {
    const auto entry = [&](int row, int column) {
      const int i = flow == Flow::forward ? row : column;
      const int a = flow == Flow::forward ? column : row;
      return conformity == Conformity::curl ? of[a][i] : cofactor(a, i);
    };
    Scalar given[Dim];
    copy_line<Dim>(vector, given);
    repeat<Dim>([&](int row) {
      Scalar sum = entry(row, 0) * given[0];
      repeat<Dim - 1>([&](int k) { sum += entry(row, k + 1) * given[k + 1]; });
      vector[row] = scale * sum;
    });
  }
};

}  // namespace sumfact::detail
