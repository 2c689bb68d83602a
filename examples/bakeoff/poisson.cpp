#include "problem.hpp"

namespace bakeoff {

using sumfact::Sizes;

/// `P` lists the nodes on an axis that get a GPU kernel of their own, for both kinds of points.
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

template <int Components>
sumfact::Operator<double> make_poisson(const Problem& problem) {
  return make_poisson_for<Components, 2, 3, 4, 5, 6, 7, 8, 9>(problem);
}

template sumfact::Operator<double> make_poisson<1>(const Problem&);
template sumfact::Operator<double> make_poisson<3>(const Problem&);

}  // namespace bakeoff
