// The operators of the bake-off problems. `P` lists the nodes on an axis that get a GPU kernel of
// their own.
#pragma once

#include "problem.hpp"

namespace bakeoff {

using sumfact::Sizes;

template <int Components, class Scalar = double>
struct Mass {
  using Point = sumfact::Values<Scalar, 3, Components>;

  FactorsOf<Scalar> factors;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int e, PointIndex q, const Point& u, Point& v) const {
    for (int c = 0; c < Components; ++c) {
      v.value[c] = factors(e, 0, q) * u.value[c];
    }
  }
};

template <int Components, class Scalar = double>
struct Diffusion {
  using Point = sumfact::Gradients<Scalar, 3, Components>;

  FactorsOf<Scalar> factors;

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

template <class Physics, class... Listed, class Scalar>
sumfact::Operator<Scalar> make_with(const Discretization<Scalar>& given, Form form) {
  using Point = typename Physics::Point;
  const Physics physics{given.factors};
  if (form == Form::one_basis) {
    return sumfact::make_operator<Point, Point, Listed...>(Exec(), given.basis, given.restriction,
                                                           physics, given.factors);
  }
  const auto u = sumfact::field<Point, Listed...>(given.basis, given.restriction);
  return sumfact::make_operator(Exec(), sumfact::inputs(u), sumfact::outputs(u), physics,
                                given.factors);
}

template <int Components, int... P, class Scalar>
sumfact::Operator<Scalar> make_mass_for(const Discretization<Scalar>& given, Form form) {
  // Float is the multigrid's, which has as many points as nodes.
  constexpr int more = sizeof(Scalar) == sizeof(double) ? 1 : 0;
  return make_with<Mass<Components, Scalar>, Sizes<P, P + more>...>(given, form);
}

template <int Components, int... P, class Scalar>
sumfact::Operator<Scalar> make_poisson_for(const Discretization<Scalar>& given, Form form) {
  return make_with<Diffusion<Components, Scalar>, Sizes<P, P + 1>..., Sizes<P, P>...>(given, form);
}

}  // namespace bakeoff
