// A user's operator, which gets both the column kernel and the tile kernel.
#pragma once

#include <sumfact/operator.hpp>

template <int Dim, class Scalar>
sumfact::Operator<Scalar> make_diffusion(const sumfact::TensorBasis<Scalar>& basis,
                                         const sumfact::Restriction<>& restriction,
                                         const Kokkos::View<Scalar**, Kokkos::LayoutRight>& data) {
  using Point = sumfact::Gradients<Scalar, Dim>;
  const auto physics = KOKKOS_LAMBDA(int e, int q, const Point& u, Point& v) {
    for (int d = 0; d < Dim; ++d) {
      v.grad[0][d] = data(e, q) * u.grad[0][d];
    }
  };
  return sumfact::make_operator<Point, Point, sumfact::Sizes<4, 5>>(
      Kokkos::DefaultExecutionSpace(), basis, restriction, physics, data);
}

#define SUMFACT_SAMPLE(Dim, Scalar)                                       \
  template sumfact::Operator<Scalar> make_diffusion<Dim>(                 \
      const sumfact::TensorBasis<Scalar>&, const sumfact::Restriction<>&, \
      const Kokkos::View<Scalar**, Kokkos::LayoutRight>&);
