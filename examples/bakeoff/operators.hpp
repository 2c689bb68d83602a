// The operators of the bake-off problems. `P` lists the nodes on an axis that get a GPU kernel of
// their own.
#pragma once

#include "problem.hpp"

namespace bakeoff {

using sumfact::Sizes;

template <int Components, int... P>
sumfact::Operator<double> make_mass_for(const Problem& problem) {
  using Point = sumfact::Values<double, 3, Components>;
  const Factors factors = problem.factors;
  const auto physics = KOKKOS_LAMBDA(int e, PointIndex q, const Point& u, Point& v) {
    for (int c = 0; c < Components; ++c) {
      v.value[c] = factors(e, 0, q) * u.value[c];
    }
  };
  return sumfact::make_operator<Point, Point, Sizes<P, P + 1>...>(
      Exec(), problem.basis, problem.restriction, physics, factors);
}

template <int Components, int... P>
sumfact::Operator<double> make_poisson_for(const Problem& problem) {
  using Point = sumfact::Gradients<double, 3, Components>;
  const Factors factors = problem.factors;
  const auto physics = KOKKOS_LAMBDA(int e, PointIndex q, const Point& u, Point& v) {
    for (int c = 0; c < Components; ++c) {
      for (int a = 0; a < 3; ++a) {
        v.grad[c][a] = factors(e, voigt(a, 0), q) * u.grad[c][0] +
                       factors(e, voigt(a, 1), q) * u.grad[c][1] +
                       factors(e, voigt(a, 2), q) * u.grad[c][2];
      }
    }
  };
  return sumfact::make_operator<Point, Point, Sizes<P, P + 1>..., Sizes<P, P>...>(
      Exec(), problem.basis, problem.restriction, physics, factors);
}

}  // namespace bakeoff
