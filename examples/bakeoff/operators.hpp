// The operators of the bake-off problems. `P` lists the nodes on an axis that get a GPU kernel of
// their own.
#pragma once

#include "problem.hpp"

namespace bakeoff {

using sumfact::Sizes;

template <int Components>
struct Mass {
  using Point = sumfact::Values<double, 3, Components>;

  Factors factors;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int e, PointIndex q, const Point& u, Point& v) const {
    for (int c = 0; c < Components; ++c) {
      v.value[c] = factors(e, 0, q) * u.value[c];
    }
  }
};

template <int Components>
struct Diffusion {
  using Point = sumfact::Gradients<double, 3, Components>;

  Factors factors;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int e, PointIndex q, const Point& u, Point& v) const {
    for (int c = 0; c < Components; ++c) {
      for (int a = 0; a < 3; ++a) {
        v.grad[c][a] = factors(e, voigt(a, 0), q) * u.grad[c][0] +
                       factors(e, voigt(a, 1), q) * u.grad[c][1] +
                       factors(e, voigt(a, 2), q) * u.grad[c][2];
      }
    }
  }
};

template <class Physics, class... Listed>
sumfact::Operator<double> make_with(const Problem& problem, Form form) {
  using Point = typename Physics::Point;
  const Physics physics{problem.factors};
  if (form == Form::one_basis) {
    return sumfact::make_operator<Point, Point, Listed...>(
        Exec(), problem.basis, problem.restriction, physics, problem.factors);
  }
  const auto u = sumfact::field<Point, Listed...>(problem.basis, problem.restriction);
  return sumfact::make_operator(Exec(), sumfact::inputs(u), sumfact::outputs(u), physics,
                                problem.factors);
}

template <int Components, int... P>
sumfact::Operator<double> make_mass_for(const Problem& problem, Form form) {
  return make_with<Mass<Components>, Sizes<P, P + 1>...>(problem, form);
}

template <int Components, int... P>
sumfact::Operator<double> make_poisson_for(const Problem& problem, Form form) {
  return make_with<Diffusion<Components>, Sizes<P, P + 1>..., Sizes<P, P>...>(problem, form);
}

}  // namespace bakeoff
